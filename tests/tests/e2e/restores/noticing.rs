//! A sender finds out by itself that a receiver's database has gone back, or is there twice.

use anyhow::ensure;
use onceward_tests::{BOOK, KIND, Pair, QUICK, Service, eventually, eventually_eq};
use serde_json::json;

use super::{dump, enqueue, restore, wait_for_warning};
use crate::ONCEWARD;

async fn wait_for_no_warning(service: &Service) {
    eventually_eq("the warnings", json!([]), async || {
        service.json(&["status"]).await["warnings"].take()
    })
    .await;
}

/// Waits until the sender has heard of so many databases, and has rechecked the last.
async fn wait_for_recheck(sender: &Service, databases: i64) {
    eventually("the recheck is done", async || {
        ensure!(sender.count("onceward.receiver_database").await == databases);
        ensure!(sender.count("onceward.receiver where recheck_started_at is not null").await == 0);
        Ok(())
    })
    .await;
}

#[tokio::test]
async fn a_loss_of_several_pages_is_counted_reported_and_brought_back() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    pair.receive_with(BOOK, "group = 64");
    let (relay, mut consumer) = pair.start().await;
    pair.enqueue(1..=100).await;
    pair.completed(100).await;
    let backup = dump(receiver).await;
    pair.enqueue(101..=3300).await;
    pair.completed(3300).await;
    consumer.terminate().await;
    restore(receiver, &backup).await;

    let _consumer = receiver.start("consume").await;
    pair.enqueue(3301..=3310).await;
    let warning = wait_for_warning(sender, "has lost 3200 completed operations").await;
    assert!(
        warning.contains(&format!("`onceward reconcile --to {}`", receiver.name())),
        "{warning}"
    );
    sender.cli(&["doctor"]).await.exited(1);
    eventually("the metric counts them", async || {
        let metrics = relay.metrics().await;
        let is_it =
            |line: &str| line.starts_with("onceward_lost_by_receiver{") && line.ends_with(" 3200");
        ensure!(metrics.lines().any(is_it), "{metrics}");
        Ok(())
    })
    .await;

    let reconcile = async |flag| sender.json(&["reconcile", "--to", receiver.name(), flag]).await;
    assert_eq!(reconcile("--dry-run").await["lost"], 3200);
    assert_eq!(receiver.effects().await.len(), 110);
    assert_eq!(reconcile("--wait").await["lost"], 3200);
    pair.completed(3310).await;
    wait_for_no_warning(sender).await;
}

#[tokio::test]
async fn an_idle_sender_notices_too_and_purges_nothing_that_is_lost() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    let backup = dump(receiver).await;
    let (mut relay, mut consumer) = pair.start().await;
    enqueue(sender, (1, 9), "null").await;
    pair.completed(9).await;
    consumer.terminate().await;
    // As if a receipt from before the sender's own restore had completed it before any attempt.
    let unattempted =
        "update onceward.delivery set attempt = 0, first_sent_at = null where operation = 3;
        delete from onceward.attempt where operation = 3";
    sender.execute(unattempted).await;
    restore(receiver, &backup).await;
    let _consumer = receiver.start("consume").await;
    wait_for_warning(sender, "has lost 9 completed operations").await;

    relay.terminate().await;
    pair.send_with("[retention]\noperations = '1ms'\nattempt_logs = '1ms'");
    sender.cli(&["purge"]).await.success();
    pair.send_with("");
    let mistyped = sender.cli(&["reconcile", "--to", "biling"]).await;
    assert!(mistyped.stderr.contains("check its spelling"), "{}", mistyped.stderr);
    // No relay runs, so the receiver cannot be asked whether that is all.
    let report = sender.json(&["reconcile", "--to", receiver.name()]).await;
    assert_eq!([&report["lost"], &report["still_counting"]], [&json!(9), &json!(true)]);
    let _relay = sender.start("relay").await;
    pair.completed(9).await;
}

#[tokio::test]
async fn a_new_incarnation_that_has_lost_nothing_raises_no_alarm() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    let (relay, _consumer) = pair.start().await;
    pair.enqueue(1..=20).await;
    pair.completed(20).await;
    wait_for_recheck(sender, 1).await;

    // Like a restart of the server, this changes the incarnation and not the lineage.
    receiver.execute("vacuum full onceward.inbox").await;
    assert_eq!(sender.json(&["reconcile", "--to", receiver.name(), "--wait"]).await["lost"], 0);
    wait_for_recheck(sender, 2).await;
    assert_eq!(sender.json(&["status"]).await["warnings"], json!([]));
    assert!(!relay.log().contains("has lost"), "{}", relay.log());
    assert_eq!(sender.count("onceward.attempt").await, 20);
}

#[tokio::test]
async fn two_live_databases_under_a_receivers_name_are_reported_and_nothing_is_sent_again() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    let staging = Service::new(ONCEWARD, "staging").await.install().await.named(receiver.name());
    staging.configure(&format!("[receive.'{KIND}']\nsql = \"{BOOK}\""));
    let _workers = (pair.start().await, staging.start("consume").await);
    pair.enqueue(1..=100).await;

    wait_for_warning(sender, "two live databases answer to the name").await;
    sender.cli(&["doctor"]).await.exited(1);
    let refused = sender.cli(&["reconcile", "--to", receiver.name()]).await.exited(1);
    assert!(refused.stderr.contains("two live databases"), "{}", refused.stderr);
}

#[tokio::test]
async fn two_live_databases_under_a_senders_name_are_reported() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    pair.send_with(QUICK);
    let staging = Service::new(ONCEWARD, "staging").await.install().await.named(sender.name());
    staging.configure(&format!("[send.'{KIND}']\nto = ['{}']\n{QUICK}", receiver.name()));
    let _workers = (pair.start().await, staging.start("relay").await);
    pair.enqueue(1..=5).await;
    staging.enqueue_many(KIND, 6..=10).await;

    eventually("one of them warns", async || {
        // This has one of them probe now, rather than every ten seconds.
        sender.execute("update onceward.receiver set next_probe_at = now()").await;
        let mut warnings = String::new();
        for service in [sender, &staging] {
            warnings += &service.json(&["status"]).await["warnings"].to_string();
        }
        ensure!(warnings.contains("two live databases send to"), "{warnings}");
        Ok(())
    })
    .await;
}

#[tokio::test]
async fn a_copy_without_its_sequences_keeps_the_order_of_a_key() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    let on_one_key = |first: i32, last: i32| {
        format!(
            "select onceward.enqueue('{}', '{KIND}', 'op-' || n, jsonb_build_object('total', n), ordering_key => 'k')
             from generate_series({first}, {last}) n",
            sender.name()
        )
    };
    sender
        .execute(&format!("select setval('onceward.operation_key_seq', 100); {}", on_one_key(1, 5)))
        .await;
    restore(sender, &dump(sender).await).await;
    // Logical replication leaves sequences at their start, and the application connects anew.
    let moved =
        "alter sequence onceward.operation_key_seq restart; set onceward.session_is_checked = ''";
    sender.execute(&format!("{moved}; {}", on_one_key(6, 9))).await;

    let _workers = pair.start().await;
    pair.completed(9).await;
    assert_eq!(receiver.effects().await, Vec::from_iter((1..=9).map(|n| format!("op-{n}"))));
}
