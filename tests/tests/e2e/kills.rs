//! Workers that are killed or told to stop, in the middle of their work.

use std::time::Duration;

use anyhow::ensure;
use onceward_tests::{BOOK, Pair, Service, eventually_within};

use crate::ONCEWARD;

/// For work that takes a while on a busy machine.
const LONG: Duration = Duration::from_secs(300);

async fn reach(receiver: &Service, effects: i64) {
    eventually_within(LONG, &format!("{effects} effects"), async || {
        let count = receiver.count("ledger").await;
        ensure!(count >= effects, "{count}");
        Ok(())
    })
    .await;
}

#[tokio::test]
async fn twenty_thousand_operations_take_effect_once_through_twenty_kills() {
    const KILLS: i64 = 20;
    const BATCH: i64 = 1000;
    let pair = Pair::new(ONCEWARD).await;
    pair.send_with("timeout = '3s'\nbackoff_min = '50ms'\nbackoff_max = '1s'");
    // Most SQL handlers run in one call, which the server finishes after a kill. A CALL does not, so
    // the kill rolls it back, and leaves the gap in the ledger's numbers that is asserted below.
    let handlers = ["call book($1, $2)", BOOK];
    let procedure = format!("create procedure book(text, jsonb) language sql as $${BOOK}$$");
    pair.receiver.execute(&procedure).await;
    pair.receive_with(handlers[0], "group = 8");
    let roles = [(&pair.sender, "relay"), (&pair.receiver, "consume")];
    let start = |place: usize| roles[place % 2].0.spawn(&[roles[place % 2].1]);
    let mut workers = [0, 1, 2, 3].map(start);

    for kill in 0..KILLS {
        let (place, before) = (kill as usize % workers.len(), kill * BATCH);
        workers[place].ready().await;
        // Fed in batches, so that a relay still has work in hand when its turn comes.
        let done = pair.receiver.count("ledger").await;
        pair.enqueue(before + 1..=before + BATCH).await;
        match place % 2 {
            // Not a wait: it moves the kill through routing, logging and publishing.
            0 => tokio::time::sleep(Duration::from_millis(kill as u64 * 15)).await,
            _ => reach(&pair.receiver, (done + 50).max(before - BATCH / 2)).await,
        }
        assert_eq!(workers[place].exit_status(), None);
        workers[place].kill();
        pair.receive_with(handlers[place / 2], "group = 8");
        workers[place] = start(place);
    }

    reach(&pair.receiver, KILLS * BATCH).await;
    pair.completed(KILLS * BATCH).await;
    for worker in &mut workers {
        worker.ready().await;
        assert!(worker.terminate().await.success());
    }
    assert_eq!(pair.receiver.count("ledger where op = 'op-' || total").await, 20_000);
    assert!(pair.receiver.count("ledger where id > 20000").await > 0, "no kill met a handler");
    pair.receiver.assert_nothing_ever_failed().await;
}

#[tokio::test]
async fn ten_shutdowns_while_slow_messages_drain_lose_and_park_nothing() {
    let pair = Pair::new(ONCEWARD).await;
    let receiver = &pair.receiver;
    receiver.execute("create sequence runs").await;
    pair.receive_with(
        "insert into ledger (op, total) select $1, nextval('runs') from pg_sleep(0.1)",
        "[consume]\nconcurrency = 2",
    );
    receiver.cli(&["topology"]).await.success();
    receiver.publish_many(500).await;

    for signal in ["TERM", "INT"].repeat(5) {
        let done = receiver.count("ledger").await;
        let mut consumer = receiver.spawn(&["consume"]);
        reach(receiver, done + 1).await;
        consumer.signal(signal);
        assert_eq!(consumer.wait().await.code(), Some(0));
    }
    assert!(receiver.count("ledger").await < 500, "the shutdowns came too late to matter");
    pair.receive_with("insert into ledger (op, total) values ($1, nextval('runs'))", "");
    let mut last = receiver.start("consume").await;
    receiver.wait_for_effects(500).await;
    assert!(last.terminate().await.success());

    assert_eq!(receiver.count("runs where last_value = 500").await, 1, "a handler was cut short");
    receiver.assert_all_acknowledged().await;
    receiver.assert_nothing_ever_failed().await;
}

#[tokio::test]
async fn a_draining_consumer_is_not_ready_and_finishes_its_handler() {
    let pair = Pair::new(ONCEWARD).await;
    let receiver = &pair.receiver;
    pair.receive_with("insert into ledger (op) select $1 from pg_advisory_xact_lock(1)", "");
    let gate = receiver.close_gate().await;
    let (_relay, mut consumer) = pair.start().await;
    pair.enqueue(1..=1).await;
    receiver.wait_for_inbox(pair.sender.name(), "op-1", "in_progress").await;

    consumer.signal("TERM");
    consumer.unready().await;
    assert_eq!(consumer.healthz().await, Some(200));
    gate.rollback().await.unwrap();
    assert_eq!(consumer.wait().await.code(), Some(0));
    // No consumer is left to answer a check, so this takes the receipt.
    pair.completed(1).await;
}
