//! The JSON API, and its description.

use std::collections::BTreeSet;

use onceward_tests::{BOOK, KIND, Pair, Service};
use reqwest::Method;
use serde_json::{Value, json};

use super::{Console, POISON, fixed_consumer, poisoned, send, token};
use crate::ONCEWARD;

#[tokio::test]
async fn reads_answer_as_the_commands_do() {
    let (Pair { sender, receiver }, _workers) = &poisoned(3).await;
    let (orders, billing) = tokio::join!(Console::of(sender), Console::of(receiver));
    let same = async |console: &Console, path: &str, service: &Service, command: &[&str]| {
        assert_eq!(console.get(path).await.is(200).json(), service.json(command).await);
    };
    let name = sender.name();
    same(&billing, "/v1/errors/2", receiver, &["errors", "show", "2"]).await;
    same(
        &billing,
        &format!("/v1/inbox/{name}/poison-1"),
        receiver,
        &["inbox", "show", name, "poison-1"],
    )
    .await;
    same(&billing, "/v1/inbox?id=..", receiver, &["inbox", "show", "", ".."]).await;
    let operation = orders.get(&format!("/v1/operations/{name}/poison-1")).await.json();
    assert_eq!(
        operation["deliveries"][0]["attempts"],
        sender.delivery("poison-1").await["attempts"]
    );
    assert_eq!(
        orders.get("/v1/status").await.json()["outbox"],
        sender.json(&["status"]).await["outbox"]
    );
    assert_eq!(
        billing.get("/v1/errors/export").await.text,
        receiver.cli(&["errors", "export"]).await.stdout
    );

    let first = billing.get("/v1/errors?limit=2").await.json();
    let second = billing.get(first["next"].as_str().unwrap()).await.json();
    let items = [&first, &second].map(|page| page["items"].as_array().unwrap().clone()).concat();
    assert_eq!((items, &second["next"]), (receiver.errors().await, &Value::Null));
}

#[tokio::test]
async fn bad_requests_get_a_problem_that_names_the_cause() {
    let service = Service::new(ONCEWARD, "billing").await.install().await;
    let console = Console::of(&service).await;
    for (path, status, cause) in [
        ("/v1/errors?reson=invalid", 400, "reason"),
        ("/v1/errors?reason=bad", 400, "handler_error"),
        ("/v1/errors?type=a&type=b", 400, "only once"),
        ("/v1/errors?since=yesterday", 400, "2h"),
        ("/v1/errors?limit=0", 400, "1 to 1000"),
        ("/v1/errors/export?contains=%00", 400, "NUL"),
        ("/v1/errors/seven", 400, "seven"),
        ("/v1/errors/7", 404, "record 7"),
        ("/v1/nothing", 404, "nothing at this address"),
    ] {
        console.get(path).await.fails_with(status, cause);
    }
    send(console.form("/login", &"x".repeat(5000))).await.is(413).says("4096 bytes");
    for (decision, body, status, cause) in [
        ("errors/discard", json!({}), 400, "`all`"),
        ("errors/discard?key=", json!({}), 400, "`all`"),
        ("errors/discard?typ=x", json!({"all": true}), 400, "typ"),
        ("errors/discard", json!({"all": true, "dryrun": true}), 400, "dry_run"),
        ("errors/discard", json!({"all": true, "by": "another"}), 400, "not known"),
        ("errors/discard", json!([]), 400, "JSON object"),
        ("errors/replay?key=7", json!({}), 404, "no error record 7"),
        ("operations/cancel?id=x", json!({"dry_run": true}), 404, "no operation"),
        ("errors/replay?key=7", json!({"rate": "fast"}), 400, "10/s"),
        ("operations/resolve?id=x", json!({}), 400, "`as`"),
    ] {
        console.post(&format!("/v1/decisions/{decision}"), body).await.fails_with(status, cause);
    }
}

#[tokio::test]
async fn decisions_on_records_are_counted_first_and_signed_with_the_tokens_name() {
    let (pair, (_relay, mut consumer)) = poisoned(3).await;
    let console = Console::of(&pair.receiver).await;
    let replay = "/v1/decisions/errors/replay?reason=invalid";
    assert_eq!(console.post(replay, json!({"dry_run": true})).await.is(200).json()["matched"], 3);
    console.post(replay, json!({"all": true, "expected": 2})).await.fails_with(409, "3 match");
    assert_eq!(console.run("errors/replay?key=1", json!({})).await["failed_again"], 1);

    console
        .post("/v1/decisions/errors/discard?key=1&key=9", json!({}))
        .await
        .fails_with(404, "record 9");
    console.run("errors/discard?key=1", json!({"note": "a test order"})).await;
    pair.sender.wait_for_state("poison-1", "cancelled").await;
    let decisions = pair.receiver.json(&["errors", "show", "1"]).await["decisions"].take();
    assert_eq!(decisions.as_array().unwrap().len(), 2);
    assert_eq!(
        (&decisions[1]["by"], &decisions[1]["note"]),
        (&json!("on-call"), &json!("a test order"))
    );
    console
        .post("/v1/decisions/errors/discard?key=1", json!({}))
        .await
        .fails_with(409, "1 left alone");
    let job = console.run("errors/restore?key=1&key=2", json!({})).await;
    assert_eq!((&job["changed"], job["skipped"].as_object().unwrap().len()), (&json!(1), 1));

    let amendment = json!({"new_id": "cured", "payload": r#"{"total": 12}"#});
    described(&console, "errors/amend", "key=2", amendment).await;
    pair.receiver.wait_for_effects(1).await;

    consumer.terminate().await;
    let _consumer = fixed_consumer(&pair).await;
    let job = console
        .run("errors/replay?reason=invalid", json!({"all": true, "expected": 2, "rate": "100/s"}))
        .await;
    assert_eq!([&job["changed"], &job["failed_again"]], [2, 0]);
    pair.receiver.wait_for_effects(3).await;

    described(
        &console,
        "data/erase",
        &format!("sender={}&id=poison-3", pair.sender.name()),
        json!({}),
    )
    .await;
    assert_eq!(console.get("/v1/errors/3/body").await.is(200).bytes, b"");
}

#[tokio::test]
async fn a_sender_can_resolve_with_the_result_that_was_found() {
    let (Pair { sender, .. }, _workers) = &poisoned(1).await;
    let (console, resolve) = (Console::of(sender).await, "operations/resolve?id=poison-1");
    let garbled = json!({"as": "applied", "result": "{"});
    console.post(&format!("/v1/decisions/{resolve}"), garbled).await.fails_with(400, "not JSON");
    console.run(resolve, json!({"as": "applied", "result": "[7]"})).await;
    assert_eq!(sender.wait_for_state("poison-1", "completed").await["result"], json!([7]));
}

#[tokio::test]
async fn a_sender_can_replay_resolve_pause_and_cancel() {
    let (Pair { sender, .. }, _workers) = &poisoned(1).await;
    let console = Console::of(sender).await;
    assert_eq!(console.run("operations/replay?id=poison-1", json!({})).await["failed_again"], 1);
    console.run("operations/resolve?state=failed", json!({"all": true, "as": "cancelled"})).await;
    sender.wait_for_state("poison-1", "cancelled").await;

    let paused =
        described(&console, "traffic/pause", "", json!({"side": "send", "type": KIND})).await;
    assert_eq!(paused["paused"][0]["by"], "on-call");
    console.get("/").await.says("is paused, by on-call").says("/decide/traffic/resume");
    sender.enqueue_many(KIND, 1..=2).await;
    console.run("operations/cancel?id=op-1", json!({})).await;
    described(&console, "traffic/resume", "", json!({})).await;
    sender.wait_for_state("op-2", "completed").await;
    assert_eq!(sender.delivery("op-1").await["state"], "cancelled");
    assert_eq!(paused["warnings"], json!([]));

    sender.enqueue(KIND, "poison-2", POISON).await;
    sender.wait_for_state("poison-2", "failed").await;
    let both = "id=op-2&id=poison-2";
    let count = described(&console, "operations/replay", both, json!({"dry_run": true})).await;
    assert_eq!(
        [&count["matched"], &count["changed"], &count["skipped"]["it is already final"]],
        [2, 1, 1]
    );
    let asked = console.get(&format!("/decide/operations/replay?{both}")).await;
    asked.says("Replay 1 delivery").says("already final");
    for (query, status, cause) in
        [("id=op-2", 409, "already final"), ("id=poison-2&id=typo", 404, "typo")]
    {
        let path = format!("/v1/decisions/operations/replay?{query}");
        console.post(&path, json!({})).await.fails_with(status, cause);
    }

    let mistyped = json!({"type": "ordr.submit", "to": "biling"});
    let warnings = described(&console, "traffic/pause", "", mistyped).await["warnings"].to_string();
    assert!(warnings.contains("ordr.submit") && warnings.contains("biling"), "{warnings}");
    let form = console.form("/decide/traffic/pause", "type=ordr").bearer_auth(&console.token);
    send(form).await.is(200).says("check its spelling");
    for (kind, is_known) in [(KIND, true), ("ordr", false)] {
        let output = sender.cli(&["pause", "--type", kind]).await.success();
        assert_eq!(output.stderr.contains("check its spelling"), !is_known, "{output}");
    }
}

#[tokio::test]
async fn a_rejection_is_reopened_and_only_a_named_token_may_compensate() {
    let pair = Pair::new(ONCEWARD).await;
    pair.send_with("compensators = ['finance-lead']");
    pair.receive_with("select onceward.reject('credit limit')", "");
    let (_relay, mut consumer) = pair.start().await;
    let (mut orders, billing) =
        tokio::join!(Console::of(&pair.sender), Console::of(&pair.receiver));
    pair.enqueue(1..=2).await;
    pair.sender.wait_for_deliveries("rejected", 2).await;

    described(
        &billing,
        "inbox/reopen",
        &format!("sender={}&id=op-2", pair.sender.name()),
        json!({}),
    )
    .await;
    pair.receiver.wait_for_inbox(pair.sender.name(), "op-2", "absent").await;
    consumer.terminate().await;
    pair.receive_with(BOOK, "");
    let _consumer = pair.receiver.start("consume").await;
    orders.run("operations/reopen?id=op-1", json!({})).await;
    pair.completed(1).await;

    let refund = json!({"type": KIND, "new_id": "refund-1", "payload": r#"{"total": -1}"#});
    orders
        .post("/v1/decisions/operations/compensate?id=op-1", refund.clone())
        .await
        .fails_with(409, "finance-lead");
    orders.token = token(&pair.sender, "finance-lead", "operator").await;
    described(&orders, "operations/compensate", "id=op-1", refund).await;
    pair.completed(2).await;
    orders.get("/operation?id=op-1").await.says("id=refund-1").says("compensate by finance-lead");
    orders.get("/operation?id=refund-1").await.says("id=op-1");
}

#[tokio::test]
async fn the_description_and_the_real_routes_agree() {
    let (Pair { sender, receiver }, _workers) = &poisoned(1).await;
    let (orders, billing) = tokio::join!(Console::of(sender), Console::of(receiver));
    let spec = billing.get("/openapi.json").await.is(200).json();
    let job = billing.run("errors/replay?key=1", json!({})).await;
    let roles = [
        ("sender", token(receiver, "shop", "sender").await),
        ("reader", token(receiver, "auditor", "reader").await),
    ];

    for (template, methods) in spec["paths"].as_object().unwrap() {
        let key = if template.starts_with("/v1/jobs") { job["key"].as_str().unwrap() } else { "1" };
        let path = template
            .replace("{sender}", sender.name())
            .replace("{id}", "poison-1")
            .replace("{key}", key);
        let console = if path.starts_with("/v1/operations") { &orders } else { &billing };
        let path =
            if path == "/v1/inbox" || path == "/v1/search" { path + "?id=poison-1" } else { path };
        for method in [Method::GET, Method::POST, Method::PUT, Method::DELETE] {
            // The body keeps a decision from being carried out.
            let request = || billing.anonymous(method.clone(), &path).body("[]");
            let Some(operation) = methods.get(method.as_str().to_lowercase()) else {
                send(request().bearer_auth(&billing.token)).await.is(405);
                continue;
            };
            let allowed = operation["security"].as_array().unwrap();
            assert_eq!(send(request()).await.status == 401, !allowed.is_empty(), "{path}");
            for (role, token) in &roles {
                let is_allowed = allowed.is_empty() || allowed.contains(&json!({"token": [role]}));
                assert_eq!(
                    send(request().bearer_auth(token)).await.status != 403,
                    is_allowed,
                    "{path} as {role}"
                );
            }
            let (reply, answer) = match method == Method::GET {
                true => (console.get(&path).await.is(200), "200"),
                false => (console.post(&path, json!([])).await.is(400), "default"),
            };
            let media = reply.header("content-type").split(';').next().unwrap();
            let content = operation["responses"][answer]["content"]
                .get(media)
                .unwrap_or_else(|| panic!("{path} gave {media}"));
            if let Some(schema) = content.get("schema") {
                conforms(&spec, schema, &reply.json());
            }
        }
    }
}

/// Makes a decision, and holds its answer to the description.
async fn described(console: &Console, decision: &str, query: &str, body: Value) -> Value {
    let (spec, path) =
        (console.get("/openapi.json").await.json(), format!("/v1/decisions/{decision}"));
    let answer = console.post(&format!("{path}?{query}"), body).await.is(200).json();
    conforms(
        &spec,
        &spec["paths"][path]["post"]["responses"]["200"]["content"]["application/json"]["schema"],
        &answer,
    );
    answer
}

/// Stricter than JSON Schema: a field that is not described fails too.
fn conforms(spec: &Value, schema: &Value, value: &Value) {
    if let Some(reference) = schema["$ref"].as_str() {
        return conforms(spec, spec.pointer(&reference[1..]).expect("a known schema"), value);
    }
    let Some(kinds) = schema.as_object().expect("a schema").get("type") else { return };
    let is = |kind: &str| {
        kinds == kind || kinds.as_array().is_some_and(|kinds| kinds.contains(&json!(kind)))
    };
    let fits = match value {
        Value::Null => is("null"),
        Value::Bool(_) => is("boolean"),
        Value::Number(number) => is("number") || is("integer") && number.is_i64(),
        Value::String(_) => is("string"),
        Value::Array(_) => is("array"),
        Value::Object(_) => is("object"),
    };
    assert!(fits, "{value} is not {kinds}");
    for item in value.as_array().into_iter().flatten() {
        conforms(spec, &schema["items"], item);
    }
    let Some(fields) = value.as_object() else { return };
    if let Some(described) = schema["properties"].as_object() {
        assert_eq!(BTreeSet::from_iter(fields.keys()), BTreeSet::from_iter(described.keys()));
    }
    for (name, field) in fields {
        conforms(
            spec,
            schema["properties"].get(name).unwrap_or(&schema["additionalProperties"]),
            field,
        );
    }
}
