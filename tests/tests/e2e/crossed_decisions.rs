//! Decisions and changes that cross each other, or that wait before they take effect.

use onceward_tests::{
    Answer, Attempt, FakeSender, HttpServer, KIND, Pair, QUICK, Service, eventually_eq,
};

use serde_json::Value;

use crate::ONCEWARD;

const POISON: &str = r#"{"total": "bad"}"#;

async fn parked(pair: &Pair, id: &str) -> String {
    pair.sender.enqueue(KIND, id, POISON).await;
    pair.sender.wait_for_state(id, "failed").await;
    pair.receiver.wait_for_errors(1).await[0]["key"].to_string()
}

async fn charging(url: &str, terms: &str) -> Service {
    let sender = Service::new(ONCEWARD, "shop").await.install().await;
    sender.configure(&format!("[send.charge]\nurl = '{url}'\n{terms}"));
    sender
}

#[tokio::test]
async fn what_is_resolved_by_hand_can_never_be_replayed_whatever_the_receiver_decided_before() {
    let pair = Pair::new(ONCEWARD).await;
    let (Pair { sender, receiver }, (mut relay, mut consumer)) = (&pair, pair.start().await);
    for (id, decisions) in [("discarded", &["discard"][..]), ("restored", &["discard", "restore"])]
    {
        let key = parked(&pair, id).await;
        relay.terminate().await;
        for decision in decisions {
            receiver.cli(&["errors", decision, &key]).await.success();
        }
        eventually_eq("unsent notices", 0, async || receiver.count("onceward.notice").await).await;
        consumer.terminate().await;
        sender.cli(&["ops", "resolve", id, "--as", "applied"]).await.success();
        (relay, consumer) = pair.start().await;

        assert_eq!(sender.wait_for_state(id, "completed").await["reason"], "by_hand");
        for decision in ["restore", "replay"] {
            receiver.cli(&["errors", decision, &key]).await.exited(1);
        }
    }
    let logged = receiver.json_lines(&["decisions", "discarded"]).await;
    assert_eq!(logged.last().unwrap()["action"], "discard");
    assert_eq!(logged[0]["action"], "cancel");
}

#[tokio::test]
async fn an_amendment_cancels_even_an_original_that_is_too_old_and_is_erased_with_it() {
    let pair = Pair::new(ONCEWARD).await;
    let (Pair { sender, receiver }, _workers) = (&pair, pair.start().await);
    let mark = format!(
        "insert into onceward.purge_mark values ('{}', '{}', now() + '1h')",
        receiver.name(),
        sender.name()
    );
    receiver.execute(&mark).await;
    pair.enqueue(1..=1).await;
    sender.wait_for_state("op-1", "uncertain").await;
    let key = receiver.wait_for_errors(1).await[0]["key"].to_string();
    let copy =
        receiver.json(&["errors", "amend", &key, "op-1b", "--keep-body"]).await["key"].to_string();
    let cancelled = sender.wait_for_state("op-1", "cancelled").await;
    assert!(cancelled["detail"].as_str().unwrap().contains("amended"), "{cancelled}");
    receiver.wait_for_effects(1).await;
    assert_eq!(sender.json(&["ops", "replay", "op-1", "--dry-run"]).await["changed"], 0);

    receiver.cli(&["erase", sender.name(), "op-1"]).await.success();
    assert_eq!(receiver.cli(&["errors", "body", &copy]).await.success().stdout, "");
}

#[tokio::test]
async fn a_pause_that_outlasts_the_inbox_window_parks_nothing() {
    let pair = Pair::new(ONCEWARD).await;
    let (Pair { sender, receiver }, _workers) = (&pair, pair.start().await);
    receiver.cli(&["pause"]).await.success();
    pair.enqueue(1..=1).await;
    eventually_eq("messages set aside", 1, async || receiver.count("onceward.deferred").await)
        .await;
    let mark = format!(
        "insert into onceward.purge_mark values ('{}', '{}', now())",
        receiver.name(),
        sender.name()
    );
    receiver.execute(&mark).await;
    receiver.cli(&["resume"]).await.success();
    pair.completed(1).await;
}

#[tokio::test]
async fn a_reopened_operation_goes_before_the_later_one_that_fails_for_want_of_it() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    receiver
        .execute(
            "create table closed as select 1;
            create function book(id text) returns void language plpgsql as $$ begin
                if id = 'open' and exists (select from closed) then perform onceward.reject('no'); end if;
                if id = 'deposit' and not exists (select from ledger) then raise 'no account'; end if;
                insert into ledger (op) values (book.id);
            end $$",
        )
        .await;
    pair.receive_with("select book($1)", "");
    let _workers = pair.start().await;
    for id in ["open", "deposit"] {
        sender
            .execute(&format!(
                "select onceward.enqueue('{}', '{KIND}', '{id}', '1', 'account')",
                sender.name()
            ))
            .await;
    }
    sender.wait_for_state("deposit", "failed").await;
    receiver.execute("delete from closed").await;
    for command in [["ops", "reopen", "open", "--wait"], ["ops", "replay", "deposit", "--wait"]] {
        sender.cli(&command).await.success();
    }
    assert_eq!(receiver.effects().await, ["open", "deposit"]);
}

#[tokio::test]
async fn a_replay_that_was_safe_when_ordered_does_not_leave_after_the_dedup_window() {
    let server = HttpServer::answering([Answer::status(500)]).await;
    let sender = charging(&server.url("/"), "replay = 'idempotent'\nmax_attempts = 1").await;
    let _relay = sender.start("relay").await;
    sender.enqueue("charge", "c-1", "{}").await;
    sender.wait_for_state("c-1", "uncertain").await;
    sender.cli(&["pause"]).await.success();
    assert_eq!(sender.json(&["ops", "replay", "--all", "--yes"]).await["changed"], 1);
    sender
        .execute("update onceward.delivery set first_sent_at = first_sent_at - interval '2 days'")
        .await;
    sender.cli(&["resume"]).await.success();
    assert_eq!(sender.wait_for_state("c-1", "uncertain").await["reason"], "dedup_window_over");
    assert_eq!(server.requests().len(), 1);
}

#[tokio::test]
async fn a_request_in_doubt_is_not_repeated_to_another_url_and_an_old_relay_stands_down() {
    let server = HttpServer::answering([
        Answer::status(503).header("Retry-After", "600"),
        Answer::status(200),
    ])
    .await;
    let terms = format!("replay = 'idempotent'\n{QUICK}");
    let sender = charging(&server.url("/old"), &terms).await;
    let _old = sender.start("relay").await;
    sender.enqueue("charge", "c-1", "{}").await;
    eventually_eq("the reason", "unknown", async || sender.delivery("c-1").await["reason"].take())
        .await;

    sender.configure(&format!("[send.charge]\nurl = '{}'\n{terms}", server.url("/new")));
    let _new = sender.start("relay").await;
    eventually_eq("the new URL is in force", server.url("/new"), async || {
        sender.delivery("c-1").await["destination"].take()
    })
    .await;
    sender.execute("update onceward.delivery set due_at = now()").await;
    let stopped = sender.wait_for_state("c-1", "uncertain").await;
    assert_eq!(
        [&stopped["reason"], &stopped["attempts"][0]["destination"]],
        ["url_changed", &server.url("/old")]
    );

    sender.cli(&["ops", "replay", "c-1", "--wait"]).await.success();
    assert_eq!(
        server.requests().iter().map(|request| &request.path).collect::<Vec<_>>(),
        ["/old", "/new"]
    );
}

#[tokio::test]
async fn an_outcome_reaches_a_sql_handler_whatever_the_response_held() {
    let bodies = [&b"\0"[..], br#"{"a": "\u0000"}"#, br#""\ud800""#];
    let server = HttpServer::answering(bodies.map(|body| Answer::status(200).body(body))).await;
    let told =
        "on_outcome = 'told'\n[receive.told]\nsql = \"insert into ledger (op) values ($2->>'id')\"";
    let sender = charging(&server.url("/"), told).await;
    let _workers = tokio::join!(sender.start("relay"), sender.start("consume"));
    sender.enqueue_many("charge", 1..=3).await;
    sender.wait_for_effects(3).await;
}

#[tokio::test]
async fn after_a_restore_a_sender_does_not_take_its_log_for_proof_that_nothing_left() {
    let pair = Pair::new(ONCEWARD).await;
    let (sender, (mut relay, _consumer)) = (&pair.sender, pair.start().await);
    pair.enqueue(1..=1).await;
    pair.completed(1).await;
    relay.terminate().await;
    // As in a backup from just after the enqueue.
    sender
        .execute(
            "truncate onceward.operation, onceward.delivery, onceward.attempt, onceward.evidence",
        )
        .await;
    pair.enqueue(1..=1).await;
    sender.cli(&["reconcile", "--restored-sender", "--yes"]).await.success();
    assert_eq!(sender.json(&["ops", "cancel", "op-1"]).await["asking_receiver"], 1);
    let _relay = sender.start("relay").await;
    pair.completed(1).await;
}

#[tokio::test]
async fn a_parked_operation_leads_to_its_record_and_wrong_words_are_refused() {
    let pair = Pair::new(ONCEWARD).await;
    let (Pair { sender, receiver }, _workers) = (&pair, pair.start().await);
    let key = parked(&pair, "op-1").await;
    let shown = sender.cli(&["ops", "show", "op-1"]).await.stdout;
    assert!(shown.contains(&format!("errors list --service {}", receiver.name())), "{shown}");
    let refusal = receiver.cli(&["errors", "replay", "op-1"]).await.exited(2).stderr;
    assert!(refusal.contains("--contains ID"), "{refusal}");
    assert_eq!(receiver.json_lines(&["errors", "list", "--contains", "op-1"]).await.len(), 1);
    sender.cli(&["ops", "list", "--reason", "praked"]).await.exited(2);
    assert_eq!(sender.json_lines(&["ops", "list", "--reason", "parked"]).await.len(), 1);

    let commands = [(receiver, ["errors", "replay", &key]), (sender, ["ops", "cancel", "op-1"])];
    for (service, command) in commands {
        let fields = |report: Value| Vec::from_iter(report.as_object().unwrap().keys().cloned());
        let rehearsed = service.json(&[&command[..], &["--dry-run"]].concat()).await;
        assert_eq!(fields(rehearsed), fields(service.json(&command).await));
    }
}

#[tokio::test]
async fn mistyped_names_and_sql_are_pointed_out() {
    let pair = Pair::new(ONCEWARD).await;
    pair.receive_with("insrt into ledger", "");
    pair.receiver.start("consume").await.wait_for_log("cannot prepare this handler").await;

    let (sender, absent) = (&pair.sender, pair.sender.scratch().service("biling"));
    sender.configure(&format!("[send.'{KIND}']\nto = ['{absent}']\ntimeout = '100ms'"));
    let _relay = sender.start("relay").await;
    pair.enqueue(1..=1).await;
    sender.execute("select onceward.enqueue('ordres', 't', 'x', '1')").await;
    eventually_eq("both warnings", true, async || {
        let warnings = sender.json(&["status"]).await["warnings"].to_string();
        warnings.contains("has never answered") && warnings.contains("operations of ordres")
    })
    .await;
}

#[tokio::test]
async fn a_discarded_conflict_stays_out_for_a_whole_window_of_its_own() {
    let fake = FakeSender::start(ONCEWARD, "").await;
    let (first, rival) = (Attempt::first("op-1", r#"{"total": 1}"#), Attempt::first("op-1", "{}"));
    assert_eq!(fake.send(&first).await["state"], "completed");
    assert_eq!(fake.send(&rival).await["reason"], "conflict");
    let receiver = &fake.receiver;
    let age = "update onceward.inbox set settled_at = now() - '15d'::interval, first_sent_at = now() - '15d'::interval";
    receiver.execute(age).await;

    let key = receiver.wait_for_errors(1).await[0]["key"].to_string();
    receiver.cli(&["errors", "discard", &key]).await.success();
    receiver.cli(&["purge"]).await.success();
    fake.publish(&rival.number(2)).await;
    assert_eq!(receiver.wait_for_errors(1).await[0]["reason"], "conflict");
    assert_eq!(receiver.effects().await, ["op-1"]);
}
