//! The brake: a paused type waits, the others go on, and nothing is parked or spent.

use anyhow::ensure;
use onceward_tests::{Answer, BOOK, HttpServer, KIND, Pair, Service, eventually, eventually_eq};

use crate::ONCEWARD;

const OTHER: &str = "order.cancel";

async fn two_types() -> Pair {
    let pair = Pair::new(ONCEWARD).await;
    let terms = "max_attempts = 1\ntimeout = '500ms'";
    pair.sender.configure(&format!("[send.'*']\nto = ['{}']\n{terms}", pair.receiver.name()));
    pair.receive_with(BOOK, &format!("[receive.'{OTHER}']\nsql = '''{BOOK}'''"));
    pair
}

#[tokio::test]
async fn a_sender_holds_back_a_paused_type() {
    let pair = two_types().await;
    let (sender, _workers) = (&pair.sender, pair.start().await);
    sender.cli(&["pause", "--type", KIND, "--dry-run"]).await.success();
    assert_eq!(sender.json(&["status"]).await["pauses"], serde_json::json!([]));
    sender.cli(&["pause", "--type", KIND, "--to", pair.receiver.name()]).await.success();
    pair.enqueue(1..=5).await;
    sender.enqueue_many(OTHER, 6..=6).await;
    pair.completed(1).await;
    let delivery = sender.delivery("op-1").await;
    assert_eq!([&delivery["state"], &delivery["reason"]], ["pending", "paused"]);

    sender.cli(&["resume", "--type", OTHER]).await.exited(1);
    sender.cli(&["resume"]).await.success();
    pair.completed(6).await;
}

#[tokio::test]
async fn a_receiver_sets_a_paused_type_aside_and_tells_checks_to_wait() {
    let pair = two_types().await;
    let (Pair { sender, receiver }, (_relay, mut consumer)) = (&pair, pair.start().await);
    receiver.cli(&["pause", "--type", KIND]).await.success();
    pair.enqueue(1..=100).await;
    sender.enqueue_many(OTHER, 101..=101).await;
    pair.completed(1).await;
    eventually_eq("the answer to a check", "in_progress", async || {
        sender.delivery("op-1").await["checks"][0]["answer"].clone()
    })
    .await;
    assert!(receiver.errors().await.is_empty());

    consumer.kill();
    receiver.cli(&["resume", "--type", KIND]).await.success();
    let _consumer = receiver.start("consume").await;
    pair.completed(101).await;
    eventually_eq("messages set aside", 0, async || receiver.count("onceward.deferred").await)
        .await;
}

#[tokio::test]
async fn a_deadline_does_not_run_during_a_pause() {
    let server = HttpServer::answering([
        Answer::status(503).header("Retry-After", "60"),
        Answer::status(200),
    ])
    .await;
    let sender = Service::new(ONCEWARD, "shop").await.install().await;
    sender.configure(&format!(
        "[send.charge]\nurl = '{}'\nreplay = 'idempotent'\ndeadline = '1h'",
        server.url("/")
    ));
    let _relay = sender.start("relay").await;
    sender.enqueue("charge", "c-1", "{}").await;
    eventually("the first attempt has ended", async || {
        ensure!(sender.delivery("c-1").await["reason"] == "unknown");
        Ok(())
    })
    .await;
    sender.cli(&["pause"]).await.success();
    // As if the pause had lasted for two hours.
    sender
        .execute(
            "update onceward.pause set since = since - interval '2h';
        update onceward.delivery set budget_from = budget_from - interval '2h', due_at = now()",
        )
        .await;
    sender.cli(&["resume"]).await.success();
    sender.wait_for_state("c-1", "completed").await;
}
