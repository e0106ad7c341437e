//! The audit passes real histories, however troubled, and fails those that were tampered with.

use onceward_tests::{
    Amqp, Answer, HttpServer, KIND, Pair, QUICK, Service, eventually_eq, properties,
};
use serde_json::Value;

use crate::ONCEWARD;

/// Fails its first call for each operation from `op-4` on.
const FLAKY: &str = "select case when ($2->>'total')::int > 3 and ($3->>'attempt')::int = 1
    then onceward.retry_later('busy') end";

/// The report of an audit that must pass.
async fn clean(service: &Service) -> Value {
    let report = service.json(&["audit"]).await;
    assert!(report["ok"] == true && report["violations"] == Value::Array(Vec::new()), "{report:#}");
    report
}

/// Each violation as "rule ID", from an audit that must fail.
async fn violations(service: &Service) -> Vec<String> {
    let report = service.cli(&["audit", "--json"]).await.exited(1).json();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let named = report["violations"].as_array().unwrap().iter();
    let mut named: Vec<_> = named.map(|it| text(&it["rule"]) + " " + &text(&it["id"])).collect();
    named.sort();
    named.dedup();
    named
}

async fn wait_for_depth(amqp: &Amqp, queue: &str, least: u32) {
    eventually_eq("the messages are queued", true, async || amqp.depth(queue).await >= Some(least))
        .await;
}

/// `op-1` to `op-3` are lost by the broker, time out and are replayed. `op-4` to `op-7` fail once.
/// No worker is left running.
async fn troubled_history() -> Pair {
    let pair = Pair::new(ONCEWARD).await;
    pair.send_with(QUICK);
    pair.receive_with(FLAKY, "");
    let (amqp, queue) = (Amqp::connect(pair.sender.amqp_url()).await, pair.receiver.queue());
    let _relay = pair.sender.start("relay").await;
    pair.enqueue(1..=3).await;
    wait_for_depth(&amqp, &queue, 3).await;
    amqp.purge(&queue).await;
    let _consumer = pair.receiver.start("consume").await;
    pair.enqueue(4..=7).await;
    // An audit beside live traffic must not take work in progress for a broken log.
    eventually_eq("all complete", 7, async || {
        clean(&pair.sender).await;
        pair.sender.json(&["status"]).await["outbox"]["completed"].take()
    })
    .await;
    pair
}

/// Puts the key of an operation in place of `{ID}`.
async fn tamper(service: &Service, id: &str, sql: &str) {
    let key = format!("(select key from onceward.operation where id = '{id}')");
    service.execute(&sql.replace("{ID}", &key)).await;
}

#[tokio::test]
async fn lost_messages_timeouts_and_retries_leave_a_clean_history_on_both_sides() {
    let pair = troubled_history().await;
    let examined = clean(&pair.sender).await["examined"].take();
    assert_eq!(examined["deliveries"], 7);
    assert!(examined["timeouts"].as_u64() >= Some(3), "{examined}");
    assert!(examined["repeats"].as_u64() >= Some(7), "{examined}");
    let examined = clean(&pair.receiver).await["examined"].take();
    assert!(examined["inbox_rows"] == 7 && examined["error_records"] == 4, "{examined}");

    // A receiver that lost its inbox gets everything again, after a check.
    pair.receiver.execute("truncate onceward.inbox").await;
    let _workers = pair.start().await;
    pair.sender.cli(&["reconcile", "--since", "1h", "--wait"]).await.success();
    assert_eq!(pair.sender.count("onceward.attempt where reason = 'lost_by_receiver'").await, 7);
    clean(&pair.sender).await;
}

#[tokio::test]
async fn each_planted_fault_fails_the_audit_which_names_the_operation() {
    let Pair { sender, .. } = troubled_history().await;
    let mut expected = Vec::new();
    for (rule, id, fault) in [
        ("missing_check", "op-1", "delete from onceward.evidence where operation = {ID}"),
        (
            "missing_check",
            "op-2",
            "update onceward.evidence set first_at = now() where operation = {ID}",
        ),
        (
            "missing_check",
            "op-3",
            "update onceward.attempt set reason = 'operator' where operation = {ID} and number = 2",
        ),
        (
            "overlap",
            "op-4",
            "update onceward.attempt set ended_at = now() where operation = {ID} and number = 1",
        ),
        (
            "changed_hash",
            "op-5",
            "update onceward.attempt set sha256 = sha256('x') where operation = {ID} and number = 2",
        ),
        ("changed_hash", "op-6", "update onceward.operation set payload = 'x' where key = {ID}"),
        ("incomplete_log", "op-7", "delete from onceward.attempt where operation = {ID}"),
        (
            "incomplete_log",
            "op-2",
            "update onceward.attempt set outcome = null where operation = {ID} and number = 1",
        ),
        (
            "incomplete_log",
            "op-5",
            "delete from onceward.attempt where operation = {ID} and number = 1",
        ),
        ("no_agreement", "op-6", "update onceward.attempt set post = 99 where operation = {ID}"),
    ] {
        tamper(&sender, id, fault).await;
        expected.push(format!("{rule} {id}"));
        expected.sort();
        assert_eq!(violations(&sender).await, expected, "after: {fault}");
    }

    let shown = sender.cli(&["audit", "--limit", "1"]).await.exited(1);
    assert!(shown.stdout.contains("op-4") && shown.stdout.contains("raise --limit"), "{shown}");
    let later = sender.json(&["audit", "--since", "1ms"]).await;
    assert_eq!(later["examined"]["deliveries"], 0);
    sender.cli(&["audit", "--since", "2999-01-01"]).await.exited(2);
}

#[tokio::test]
async fn a_step_in_use_without_an_agreement_fails_the_audit_on_either_side() {
    let pair = Pair::new(ONCEWARD).await;
    let _workers = pair.start().await;
    pair.enqueue(1..=1).await;
    pair.completed(1).await;
    pair.sender.enqueue("order.cancel", "cancel-1", "{}").await;
    assert_eq!(violations(&pair.sender).await, ["no_agreement cancel-1"]);
    pair.receiver.execute("update onceward.inbox set type = 'order.cancel'").await;
    assert_eq!(violations(&pair.receiver).await, ["no_agreement op-1"]);
}

#[tokio::test]
async fn a_bridge_that_strips_the_senders_claim_makes_two_owners_and_both_audits_say_so() {
    let pair = Pair::new(ONCEWARD).await;
    pair.send_with(QUICK);
    let own_retries = "retry_owner = 'receiver'\nmax_attempts = 1000\nbackoff_min = '50ms'";
    pair.receive_with("select onceward.retry_later('busy')", own_retries);
    let (amqp, queue) = (Amqp::connect(pair.sender.amqp_url()).await, pair.receiver.queue());
    let mut relay = pair.sender.start("relay").await;
    pair.enqueue(1..=1).await;
    wait_for_depth(&amqp, &queue, 1).await;
    relay.terminate().await;
    let body = amqp.drain(&queue).await.remove(0).body;
    amqp.publish("", &queue, properties(pair.sender.name(), KIND, "op-1"), &body).await;

    let _consumer = pair.receiver.start("consume").await;
    let tries_by = async |owner: &str| {
        let tries = format!("onceward.failure where tried_by = '{owner}'");
        eventually_eq(&tries, true, async || pair.receiver.count(&tries).await > 0).await;
    };
    tries_by("receiver").await;
    clean(&pair.receiver).await;
    let _relay = pair.sender.start("relay").await;
    tries_by("sender").await;
    assert_eq!(violations(&pair.sender).await, ["two_owners op-1"]);
    assert_eq!(violations(&pair.receiver).await, ["two_owners op-1"]);
}

#[tokio::test]
async fn an_http_replay_needs_a_check_only_where_there_is_one_and_a_person_needs_a_decision() {
    let service = Service::new(ONCEWARD, "shop").await.install().await;
    let mut seen = Vec::new();
    let endpoint = HttpServer::start(move |request| {
        let is_first = !seen.contains(&request.path);
        seen.push(request.path.clone());
        Answer::status(match request.method.as_str() {
            "GET" => 404,
            _ if is_first => 500,
            _ => 200,
        })
    })
    .await;
    let step = |kind: &str, more: &str| {
        format!("[send.{kind}]\nurl = '{}'\n{QUICK}{more}\n", endpoint.url(&format!("/{kind}")))
    };
    let checked = format!(
        "replay = 'if_absent'\nsettle = '1ms'\nstatus_url = '{}'",
        endpoint.url("/{id}/status")
    );
    service.configure(
        &[step("never", ""), step("keyed", "replay = 'idempotent'"), step("asked", &checked)]
            .concat(),
    );
    let _relay = service.start("relay").await;
    for kind in ["never", "keyed", "asked"] {
        service.enqueue(kind, kind, "{}").await;
    }
    service.wait_for_state("never", "uncertain").await;
    service.cli(&["ops", "replay", "never", "--by", "on-call", "--yes"]).await.success();
    service.wait_for_deliveries("completed", 3).await;
    service.cli(&["erase", service.name(), "keyed", "--yes"]).await.success();
    assert_eq!(clean(&service).await["examined"]["repeats"], 3);

    service
        .execute("delete from onceward.evidence; update onceward.attempt set reason = 'unknown' where number = 2")
        .await;
    assert_eq!(violations(&service).await, ["missing_check asked", "missing_check never"]);
}
