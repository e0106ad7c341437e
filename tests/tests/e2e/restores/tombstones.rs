//! A restored receiver has lost the tombstones that kept cancelled and resolved operations out.

use onceward_tests::{Pair, Worker, assert_contains, each, eventually_eq};
use serde_json::json;
use tempfile::NamedTempFile;

use super::{dump, restore, wait_for_warning};
use crate::ONCEWARD;

/// Parks two operations, takes a backup, and then cancels one and resolves the other as applied.
async fn settle_by_hand_after_a_backup(pair: &Pair) -> (NamedTempFile, (Worker, Worker)) {
    let Pair { sender, receiver } = pair;
    receiver.execute("alter table ledger add constraint bug check (total > 2)").await;
    let workers = pair.start().await;
    pair.enqueue(1..=2).await;
    sender.wait_for_deliveries("failed", 2).await;
    receiver.execute("alter table ledger drop constraint bug").await;
    let backup = dump(receiver).await;
    sender.cli(&["ops", "cancel", "op-1", "--wait"]).await.success();
    sender.cli(&["ops", "resolve", "op-2", "--as", "applied", "--wait"]).await.success();
    (backup, workers)
}

#[tokio::test]
async fn the_sender_puts_them_back_by_itself() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    let (backup, (_relay, mut consumer)) = settle_by_hand_after_a_backup(&pair).await;
    consumer.terminate().await;
    restore(receiver, &backup).await;
    assert_eq!(receiver.count("onceward.error_record where state = 'open'").await, 2);

    let _consumer = receiver.start("consume").await;
    let reconcile = ["reconcile", "--to", receiver.name(), "--wait"];
    assert_eq!(sender.json(&reconcile).await["lost"], 0);
    assert_eq!(receiver.count("onceward.inbox where state = 'cancelled'").await, 2);
    assert_eq!(receiver.count("onceward.error_record where closed_by = 'sender'").await, 2);

    // After a mere restart they are asked for again, which changes and logs nothing.
    receiver.execute("vacuum full onceward.inbox").await;
    sender.cli(&reconcile).await.success();
    assert_eq!(receiver.count("onceward.decision where action = 'cancel'").await, 2);
    assert_eq!(sender.count("onceward.delivery where why = 'by_hand'").await, 2);
    assert_eq!(sender.json(&["status"]).await["warnings"], json!([]));
    assert!(receiver.effects().await.is_empty());
}

#[tokio::test]
async fn one_that_a_running_handler_keeps_out_is_asked_for_again() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    let (backup, (mut relay, mut consumer)) = settle_by_hand_after_a_backup(&pair).await;
    tokio::join!(relay.terminate(), consumer.terminate());
    restore(receiver, &backup).await;
    pair.receive_with(
        "select onceward.retry_later(waited::text) from pg_advisory_xact_lock_shared(1) waited",
        "",
    );
    let gate = receiver.close_gate().await;
    let _consumer = receiver.start("consume").await;
    receiver.cli(&["errors", "replay", "--all", "--yes"]).await.success();
    receiver.wait_for_blocked(2).await;

    let _relay = sender.start("relay").await;
    eventually_eq("the requests that came at a bad time", 2, async || {
        sender.execute("update onceward.receiver set next_probe_at = now()").await;
        sender.count("onceward.evidence where answer = 'in_progress'").await
    })
    .await;
    gate.rollback().await.unwrap();
    eventually_eq("the tombstones", 2, async || {
        // This saves the wait before a question is repeated.
        sender.execute("update onceward.recheck set asked_at = default").await;
        receiver.count("onceward.inbox where state = 'cancelled'").await
    })
    .await;
}

#[tokio::test]
async fn a_discard_that_is_lost_and_then_replayed_is_reported() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    receiver.execute("alter table ledger add constraint bug check (total > 1)").await;
    let (_relay, mut consumer) = pair.start().await;
    pair.enqueue(1..=1).await;
    sender.wait_for_state("op-1", "failed").await;
    receiver.execute("alter table ledger drop constraint bug").await;
    let backup = dump(receiver).await;
    receiver.cli(&["errors", "discard", "--all", "--yes"]).await.success();
    sender.wait_for_state("op-1", "cancelled").await;
    consumer.terminate().await;
    restore(receiver, &backup).await;

    let _consumer = receiver.start("consume").await;
    receiver.cli(&["errors", "replay", "--all", "--yes"]).await.success();
    wait_for_warning(sender, "had recorded as cancelled").await;
    assert_contains!(sender.delivery("op-1").await["decisions"][0]["detail"], "had been cancelled");
}

#[tokio::test]
async fn a_whole_page_of_them_does_not_hide_the_lost_operations_before_it() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    let backup = dump(receiver).await;
    let (_relay, mut consumer) = pair.start().await;
    pair.enqueue(1..=5).await;
    pair.completed(5).await;
    // Each of these looks as if it had been sent, and then cancelled.
    sender.cli(&["pause", "--side", "send"]).await.success();
    pair.enqueue(6..=2100).await;
    eventually_eq("all are routed", 2100, async || sender.count("onceward.delivery").await).await;
    sender.cli(&["ops", "cancel", "--all", "--state", "pending", "--yes"]).await.success();
    sender.wait_for_deliveries("cancelled", 2095).await;
    sender.execute("update onceward.delivery set attempt = 1 where state = 'cancelled'").await;
    let reconcile = ["reconcile", "--to", receiver.name(), "--dry-run", "--wait"];
    assert_eq!(sender.json(&reconcile).await["lost"], 0);
    consumer.terminate().await;
    restore(receiver, &backup).await;

    let _consumer = receiver.start("consume").await;
    assert_eq!(sender.json(&reconcile).await["lost"], 5);
    assert_eq!(receiver.count("onceward.inbox where state = 'cancelled'").await, 2095);
}

#[tokio::test]
async fn what_is_applied_before_they_are_back_is_reported_even_if_its_receipt_is_lost() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    let (backup, (mut relay, mut consumer)) = settle_by_hand_after_a_backup(&pair).await;
    tokio::join!(relay.terminate(), consumer.terminate());
    restore(receiver, &backup).await;
    let _consumer = receiver.start("consume").await;
    receiver.cli(&["errors", "replay", "--all", "--yes"]).await.success();
    receiver.wait_for_effects(2).await;
    let (amqp, receipts) = (sender.amqp().await, onceward_protocol::names::receipts(sender.name()));
    eventually_eq("a receipt is taken out of the queue", true, async || {
        let message = amqp.get(&receipts).await;
        message.is_some_and(|it| String::from_utf8_lossy(&it.body).contains("completed"))
    })
    .await;

    let _relay = sender.start("relay").await;
    sender.cli(&["reconcile", "--to", receiver.name(), "--wait"]).await.success();
    let warning = wait_for_warning(sender, "had recorded as cancelled").await;
    assert_contains!(warning, "applied_after_all");
    for (id, decided) in [("op-1", "cancel"), ("op-2", "resolve as applied")] {
        let delivery = sender.delivery(id).await;
        assert_eq!(delivery["state"], "completed");
        assert_eq!(each(&delivery["decisions"], "action"), [decided, "applied_after_all"]);
    }
}
