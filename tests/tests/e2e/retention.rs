//! Purging on both sides: what goes, what stays, and the mark that makes forgetting safe.

use std::time::Duration;

use anyhow::ensure;
use onceward_tests::{
    Amqp, Attempt, BOOK, FUSSY, FakeSender, KIND, Pair, each, eventually_eq, eventually_within,
};
use serde_json::json;

use crate::ONCEWARD;

const AGE_INBOX: &str = "update onceward.inbox set settled_at = '2020-06-01Z'";

async fn fussy_pair() -> Pair {
    let pair = Pair::new(ONCEWARD).await;
    pair.receiver.install_fussy().await;
    pair.receive_with(FUSSY, "");
    pair.send_with("backoff_min = '50ms'");
    pair
}

/// Moves all that either side has recorded so many days into the past.
async fn age(pair: &Pair, days: u32) {
    let ago = format!("- interval '{days} days'");
    let sent = format!(
        "update onceward.operation set enqueued_at = enqueued_at {ago};
         update onceward.delivery set changed_at = changed_at {ago}"
    );
    let received = format!(
        "update onceward.inbox set settled_at = settled_at {ago}, first_sent_at = first_sent_at {ago};
         update onceward.error_record set closed_at = closed_at {ago},
            first_failed_at = first_failed_at {ago}, last_failed_at = last_failed_at {ago}"
    );
    tokio::join!(pair.sender.execute(&sent), pair.receiver.execute(&received));
}

#[tokio::test]
async fn each_record_goes_after_its_own_window_and_nothing_unresolved_ever_does() {
    let pair = fussy_pair().await;
    let Pair { sender, receiver } = &pair;
    let workers = pair.start().await;
    sender.enqueue(KIND, "plain", "{}").await;
    sender.enqueue(KIND, "repeated", r#"{"fail_attempts": 1}"#).await;
    sender.enqueue(KIND, "parked", r#"{"break": "no such account"}"#).await;
    sender.enqueue("unagreed", "unrouted", "{}").await;
    pair.completed(2).await;
    sender.wait_for_state("parked", "failed").await;
    drop(workers);

    // On days 6, 8, 15, 36 and 1036: operations, inbox rows and closed error records.
    let steps =
        [(6, [0, 0, 0]), (2, [1, 0, 0]), (7, [0, 2, 0]), (21, [1, 0, 1]), (1000, [0, 0, 0])];
    for (days, expected) in steps {
        age(&pair, days).await;
        let (sent, received) = tokio::join!(sender.json(&["purge"]), receiver.json(&["purge"]));
        let purged = json!([sent["operations"], received["inbox"], received["errors"]]);
        assert_eq!(purged, json!(expected), "after {days} more days");
    }
    let left = sender.json_lines(&["ops", "list"]).await.into();
    assert_eq!(each(&left, "id"), ["unrouted", "parked"]);
    assert_eq!(sender.count("onceward.attempt").await, 1);
    assert_eq!(receiver.wait_for_errors(1).await[0]["id"], "parked");
}

#[tokio::test]
async fn the_mark_stops_neither_an_open_failure_nor_a_foreign_message_nor_follows_a_wrong_clock() {
    let sender = FakeSender::start(ONCEWARD, "").await;
    let failing = Attempt::first("failing", r#"{"fail_attempts": 1}"#).first_sent_in(2019);
    sender.send(&failing).await;
    sender.send(&Attempt::first("old", "{}").first_sent_in(2020)).await;
    sender.send(&Attempt::first("wrong-clock", "{}").first_sent_in(2999)).await;
    sender.receiver.execute(AGE_INBOX).await;
    assert_eq!(sender.receiver.json(&["purge"]).await["inbox"], 1);

    let unknown = Attempt::first("unknown", "{}").first_sent_in(2019);
    assert_eq!(sender.send(&unknown).await["reason"], "too_old");
    assert_eq!(sender.check(&failing.number(2)).await["state"], "absent");
    for attempt in [failing.number(2), Attempt::first("today", "{}")] {
        assert_eq!(sender.send(&attempt).await["state"], "completed");
    }
    sender.publish_foreign("foreign", "{}").await;
    sender.receiver.wait_for_inbox(&sender.name, "foreign", "completed").await;
}

#[tokio::test]
async fn a_repeat_that_races_the_purge_sees_either_its_row_or_the_mark() {
    let sender = FakeSender::start(ONCEWARD, "").await;
    let receiver = &sender.receiver;
    sender.send(&Attempt::first("older", "{}").first_sent_in(2019)).await;
    receiver.execute(AGE_INBOX).await;
    receiver.json(&["purge"]).await;
    let old = Attempt::first("old", "{}").first_sent_in(2020);
    sender.send(&old).await;
    receiver.execute(AGE_INBOX).await;

    // Holds the purge after it has deleted the row, and before it has moved the mark.
    let mut obstacle = receiver.pool().begin().await.unwrap();
    let lock = sqlx::query("select from onceward.purge_mark for update");
    lock.execute(&mut *obstacle).await.unwrap();
    let repeat_meanwhile = async {
        receiver.wait_for_blocked(1).await;
        assert_eq!(sender.send(&old.number(2)).await["state"], "completed");
        obstacle.rollback().await.unwrap();
    };
    let (purged, ()) = tokio::join!(receiver.json(&["purge"]), repeat_meanwhile);
    assert_eq!(purged["inbox"], 1);
    assert_eq!(sender.send(&old.number(3)).await["reason"], "too_old");
    assert_eq!(receiver.effects().await, ["older", "old"]);
}

#[tokio::test]
async fn a_short_inbox_window_is_warned_of_and_ends_as_uncertain_not_as_a_second_effect() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    pair.receive_with(BOOK, "[retention]\ninbox = '1s'");
    let mut relay = sender.start("relay").await;
    pair.enqueue(1..=1).await;
    sender.wait_for_state("op-1", "sent").await;
    relay.terminate().await;
    let _consumer = receiver.start("consume").await;
    let (amqp, receipts) =
        (Amqp::connect(sender.amqp_url()).await, format!("{}.receipts", sender.queue()));
    eventually_eq("the receipt is lost", 1, async || amqp.purge(&receipts).await).await;
    receiver.wait_for_inbox(sender.name(), "op-1", "absent").await;

    let relay = sender.start("relay").await;
    sender.cli(&["reconcile"]).await.success();
    let delivery = sender.wait_for_state("op-1", "uncertain").await;
    assert_eq!(delivery["reason"], "too_old");
    assert_eq!(each(&delivery["attempts"], "at").len(), 1);
    assert_eq!(receiver.effects().await, ["op-1"]);
    relay.wait_for_log("inbox window is shorter than our deadline").await;
    let warnings = sender.json(&["status"]).await["warnings"].to_string();
    assert!(warnings.contains("window of 1s, shorter than the deadline of 3d"), "{warnings}");
}

#[tokio::test]
async fn three_replicas_purge_a_million_rows_beside_live_traffic_and_spare_the_unresolved() {
    let pair = fussy_pair().await;
    let Pair { sender, receiver } = &pair;
    let workers = pair.start().await;
    sender.enqueue(KIND, "parked", r#"{"break": "no such account"}"#).await;
    sender.wait_for_state("parked", "failed").await;
    drop(workers);
    age(&pair, 100).await;
    let operations = format!(
        "with old as (
            insert into onceward.operation (enqueued_at, sender, id, type, content_type, sha256, payload)
            select '2020-01-01Z', '{}', 'old-' || n, '{KIND}', 'text/plain', sha256(''), ''
            from generate_series(1, 100000) n
            returning key
        ), deliveries as (
            insert into onceward.delivery (operation, route, attempt, state, changed_at)
            select old.key, r.key, 1, 'completed', '2020-01-01Z' from old, onceward.route r
        )
        insert into onceward.attempt (operation, route, number, post, at, sha256, worker, outcome)
        select old.key, r.key, 1, 1, '2020-01-01Z', '', '', 'completed' from old, onceward.route r",
        sender.name()
    );
    let inbox = format!(
        "insert into onceward.inbox (receiver, sender, id, settled_at, first_sent_at, type, sha256, state)
         select '{}', 'gone', (1000000 + n)::text, at, at, '', '', 'completed'
         from generate_series(1, 700000) n, lateral (select to_timestamp(1500000000 + n) as at) t",
        receiver.name()
    );
    tokio::join!(sender.execute(&operations), receiver.execute(&inbox));

    let replicas = (0..3).flat_map(|_| [sender.spawn(&["relay"]), receiver.spawn(&["consume"])]);
    let replicas: Vec<_> = replicas.collect();
    let last_operation =
        format!("onceward.operation where (sender, id) = ('{}', 'old-100000')", sender.name());
    let last_row = format!(
        "onceward.inbox where (receiver, sender, id) = ('{}', 'gone', '1700000')",
        receiver.name()
    );
    let mut live = 0;
    eventually_within(Duration::from_secs(300), "the newest expired rows go", async || {
        live += 1;
        pair.enqueue(live..=live).await;
        ensure!(sender.count(&last_operation).await + receiver.count(&last_row).await == 0);
        Ok(())
    })
    .await;
    pair.completed(live).await;
    eventually_eq("inbox rows", live, async || receiver.count("onceward.inbox").await).await;
    for table in ["operation", "delivery", "attempt"] {
        assert_eq!(sender.count(&format!("onceward.{table}")).await, live + 1, "{table}");
    }
    assert_eq!(sender.delivery("parked").await["state"], "failed");
    assert_eq!(receiver.errors().await.len(), 1);
    assert!(replicas.iter().all(|replica| !replica.log().contains("deadlock")));
}
