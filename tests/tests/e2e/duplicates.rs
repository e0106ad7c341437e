//! One ID, more than one message.

use anyhow::ensure;
use onceward_tests::{BOOK, KIND, SHOP, Service, eventually, eventually_eq};
use serde_json::json;

use crate::rust_handlers::receiver;

fn configure(service: &Service, sql: &str) {
    service
        .configure(&format!("[receive.'{KIND}']\nsql = '''{sql}'''\n[consume]\nconcurrency = 1"));
}

/// Two consumers hold one ID while the first run waits at a gate. That run then does `ending`.
async fn race(ending: &str) {
    let service = receiver().await;
    service
        .execute(&format!(
            "create sequence runs;
             create function submit(op text) returns void language plpgsql as $$
             begin
                insert into ledger (op) values (op);
                if nextval('runs') = 1 then perform pg_advisory_xact_lock(1); {ending}; end if;
             end $$"
        ))
        .await;
    configure(&service, "select submit($1)");
    let gate = service.close_gate().await;
    let mut consumers = [service.start("consume").await, service.start("consume").await];
    service.publish("twin", "{}").await;
    service.publish("twin", "{}").await;

    let (amqp, queue) = (service.amqp().await, service.queue());
    eventually_eq("both are handed out", Some(0), async || amqp.depth(&queue).await).await;
    service.wait_for_blocked(1).await;
    assert_eq!(service.json(&["inbox", "show", SHOP, "twin"]).await["state"], "in_progress");
    assert_eq!(service.count("runs where last_value = 1").await, 1, "the twin started beside it");
    gate.rollback().await.unwrap();

    service.wait_for_inbox(SHOP, "twin", "completed").await;
    for consumer in &mut consumers {
        assert!(consumer.terminate().await.success());
    }
    service.assert_all_acknowledged().await;
    assert_eq!(service.effects().await, ["twin"]);
    assert!(service.errors().await.is_empty());
}

#[tokio::test]
async fn two_consumers_with_one_id_make_one_effect() {
    race("null").await;
}

#[tokio::test]
async fn if_the_first_of_two_rolls_back_the_second_does_the_work() {
    race("perform onceward.retry_later('deadlock')").await;
}

#[tokio::test]
async fn a_repeat_is_dropped_but_another_id_or_sender_is_another_operation() {
    let service = receiver().await;
    configure(&service, "insert into ledger (op) values ($3->>'sender' || '/' || $1)");
    let consumer = service.start("consume").await;
    let copies =
        [(SHOP, "a"), (SHOP, "a"), (SHOP, "A"), ("till", "a"), ("till", "a"), (SHOP, "last")];
    let copy = |(sender, id)| (onceward_tests::properties(sender, KIND, id), "same");
    service.publish_all(copies.map(copy)).await;

    service.wait_for_inbox(SHOP, "last", "completed").await;
    assert_eq!(service.effects().await, ["shop/a", "shop/A", "till/a", "shop/last"]);
    assert!(service.errors().await.is_empty());
    eventually("the repeats are counted", async || {
        let metrics = consumer.metrics().await;
        let is_count = |line: &str| line.starts_with("onceward_duplicates") && line.ends_with(" 2");
        ensure!(metrics.lines().any(is_count), "{metrics}");
        Ok(())
    })
    .await;
}

#[tokio::test]
async fn a_changed_payload_is_a_conflict_and_the_first_result_stands() {
    let service = receiver().await;
    configure(&service, BOOK);
    let _consumer = service.start("consume").await;
    service.publish("x", r#"{"total": 1}"#).await;
    service.publish("x", r#"{"total": 2}"#).await;

    let record = service.wait_for_record("x").await;
    assert_eq!(record["reason"], "conflict");
    assert_eq!(service.body(&record).await, br#"{"total": 2}"#);
    // Not even a person can apply it on top of the first.
    service.cli(&["errors", "replay", &record["key"].to_string(), "--wait"]).await.exited(1);
    assert_eq!(
        (service.count("ledger").await, service.count("ledger where total = 1").await),
        (1, 1)
    );
    assert_eq!(service.json(&["inbox", "show", SHOP, "x"]).await["result"], 1);
}

#[tokio::test]
async fn two_payloads_under_a_failing_id_are_both_kept() {
    let service = receiver().await;
    configure(&service, "select 1 / 0");
    let _consumer = service.start("consume").await;
    service.publish("x", "first").await;
    service.publish("x", "second").await;

    let records = service.wait_for_errors(2).await;
    let reasons: Vec<_> = records.iter().map(|record| &record["reason"]).collect();
    assert_eq!(reasons, [&json!("conflict"), &json!("handler_error")]);
    assert_eq!(service.body(&records[0]).await, b"second");
    assert_eq!(service.body(&records[1]).await, b"first");
}
