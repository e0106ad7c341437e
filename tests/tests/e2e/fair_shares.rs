//! No type starves another at a receiver, however slow it is and however long its backlog.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use onceward_consumer::{Consumer, Failure, Message, Raw, Receive, Tx};
use onceward_tests::{
    BOOK, FUSSY, KIND, Pair, Running, assert_contains, eventually_eq, properties,
};
use tokio::sync::watch;

use crate::ONCEWARD;

/// A pair whose receiver also handles `report`, with [`FUSSY`], and has a backlog of 200 of those.
async fn with_reports(terms: &str) -> Pair {
    let pair = Pair::new(ONCEWARD).await;
    let receiver = &pair.receiver;
    receiver.install_fussy().await;
    receiver.configure(&format!(
        "[receive.'{KIND}']\nsql = '''{BOOK}'''\n[receive.report]\nsql = '{FUSSY}'\n{terms}"
    ));
    receiver.cli(&["topology"]).await.success();
    let report = |n| (properties("shop", "report", &format!("report-{n}")), "{}");
    receiver.publish_all((1..=200).map(report)).await;
    pair
}

#[tokio::test]
async fn a_quick_type_passes_a_backlog_whose_handlers_hang() {
    let pair = with_reports("").await;
    let receiver = &pair.receiver;
    let gate = receiver.close_gate().await;
    let _workers = pair.start().await;
    pair.enqueue(1..=10).await;
    pair.completed(10).await;
    receiver.wait_for_blocked(7).await;
    assert_contains!(receiver.json(&["status"]).await["warnings"][0], "has set aside a backlog");

    drop(gate);
    receiver.wait_for_effects(210).await;
    let set_aside = async || receiver.count("onceward.deferred").await;
    eventually_eq("messages that are set aside", 0, set_aside).await;
    receiver.assert_nothing_ever_failed().await;
}

#[tokio::test]
async fn a_quick_type_passes_the_backlogs_of_many_slow_ones() {
    let pair = Pair::new(ONCEWARD).await;
    let (receiver, kinds) = (&pair.receiver, ["a", "b", "c", "d", "e", "f"]);
    receiver.install_fussy().await;
    let slow = kinds.map(|kind| format!("[receive.{kind}]\nsql = '{FUSSY}'\n")).concat();
    receiver.configure(&format!("[receive.'{KIND}']\nsql = '''{BOOK}'''\n{slow}"));
    receiver.cli(&["topology"]).await.success();
    let report = |n: usize| (properties("shop", kinds[n % 6], &format!("report-{n}")), "{}");
    receiver.publish_all((1..=180).map(report)).await;
    let gate = receiver.close_gate().await;
    let _workers = pair.start().await;
    pair.enqueue(1..=10).await;
    pair.completed(10).await;
    drop(gate);
    receiver.wait_for_effects(190).await;
}

#[tokio::test]
async fn a_type_uses_no_more_handlers_than_its_concurrency() {
    let pair = with_reports("concurrency = 2").await;
    let receiver = &pair.receiver;
    let gate = receiver.close_gate().await;
    let _workers = pair.start().await;
    pair.enqueue(1..=10).await;
    pair.completed(10).await;
    assert_eq!(receiver.runs().await, 2);
    drop(gate);
    receiver.wait_for_effects(210).await;
}

#[tokio::test]
async fn a_quick_type_passes_hanging_batches_of_another_under_the_same_handler() {
    let pair = Pair::new(ONCEWARD).await;
    let receiver = &pair.receiver;
    let ((open, gate), full_batches) = (watch::channel(false), Arc::new(AtomicUsize::new(0)));
    let counted = full_batches.clone();
    let book = async move |tx: &mut Tx<'_>, batch: Vec<Message<Raw>>| {
        if batch[0].kind() == "report" {
            gate.clone().wait_for(|is_open| *is_open).await.map_err(Failure::error)?;
            counted.fetch_add(usize::from(batch.len() == 10), Ordering::Relaxed);
        }
        let ids = Vec::from_iter(batch.iter().map(|message| message.id()));
        sqlx::query("insert into ledger (op) select unnest($1)")
            .bind(ids)
            .execute(&mut **tx)
            .await?;
        Ok::<_, Failure>(())
    };
    let consumer = Consumer::new(receiver.name(), receiver.pool().clone()).concurrency(3);
    let consumer = consumer.handle_batch("*", Receive::new().group(10), book);
    let consumer = Running::consumer(consumer, receiver.amqp_url()).await;
    let report = |n| (properties("shop", "report", &format!("report-{n}")), "{}");
    receiver.publish_all((1..=300).map(report)).await;
    let _relay = pair.sender.start("relay").await;
    pair.enqueue(1..=10).await;
    pair.completed(10).await;

    open.send_replace(true);
    receiver.wait_for_effects(310).await;
    let set_aside = async || receiver.count("onceward.deferred").await;
    eventually_eq("messages that are set aside", 0, set_aside).await;
    // Only two batches had started before the backlog was set aside.
    assert!(full_batches.load(Ordering::Relaxed) > 2);
    receiver.assert_nothing_ever_failed().await;
    consumer.stop().await;
}
