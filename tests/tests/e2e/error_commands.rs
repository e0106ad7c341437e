//! `errors list`, `show`, `body` and `replay`, and what `status` makes of the error store.

use onceward_tests::{BOOK, KIND, Pair, SHOP, assert_contains, properties};
use serde_json::{Value, json};

use crate::ONCEWARD;

/// A handler that fails until the table `prices` exists.
async fn broken() -> Pair {
    let pair = Pair::new(ONCEWARD).await;
    pair.receive_with("insert into ledger (op) select $1 from prices", "");
    pair
}

const REPAIR: &str = "create table prices as select 1";

#[tokio::test]
async fn a_parked_operation_is_replayed_once_its_handler_is_fixed_and_the_sender_learns_of_it() {
    let pair = broken().await;
    let Pair { sender, receiver } = &pair;
    let _workers = pair.start().await;
    pair.enqueue(1..=1).await;
    let record = receiver.wait_for_record("op-1").await;
    let key = &record["key"].to_string();
    let identity = [&record["sender"], &record["type"], &record["state"], &record["reason"]];
    assert_eq!(identity, [sender.name(), KIND, "open", "handler_error"]);
    sender.wait_for_deliveries("failed", 1).await;
    assert_contains!(sender.cli(&["status"]).await.success().stdout, "ops list --state failed");
    assert_eq!(receiver.json(&["status"]).await["errors"]["open"], 1);
    assert_contains!(
        receiver.cli(&["status"]).await.success().stdout,
        "1 message: onceward errors list"
    );

    let in_vain = receiver.cli(&["errors", "replay", key, "--wait"]).await.exited(1);
    assert_contains!(in_vain.stderr, "1 failed again");
    receiver.execute(REPAIR).await;
    receiver
        .json(&["errors", "replay", key, "--wait", "--by", "on-call", "--note", "prices are in"])
        .await;

    pair.completed(1).await;
    assert_eq!(receiver.json(&["status"]).await["errors"]["open"], 0);
    let closed = receiver.record(&record).await;
    assert_eq!((&closed["state"], &closed["failure_count"]), (&json!("resolved"), &json!(2)));
    let words = receiver.cli(&["errors", "show", key]).await.success().stdout;
    for part in ["decided by on-call", "prices are in", "\"prices\" does not exist"] {
        assert_contains!(words, part);
    }
    assert_contains!(
        receiver.cli(&["errors", "replay", key]).await.exited(1).stderr,
        "is resolved"
    );
}

#[tokio::test]
async fn a_bulk_replay_needs_consent_and_waits_in_the_database_for_a_consumer() {
    let Pair { receiver, sender: _sender } = broken().await;
    let mut consumer = receiver.start("consume").await;
    receiver.publish_many(30).await;
    receiver.publish_all([(properties(SHOP, "order.refund", "refund-1"), "{}")]).await;
    receiver.wait_for_errors(31).await;
    consumer.terminate().await;
    receiver.execute(REPAIR).await;

    let replay = |more| [&["errors", "replay", "--all", "--type", KIND][..], more].concat();
    assert_contains!(receiver.cli(&replay(&[])).await.exited(2).stderr, "add --yes");
    assert_eq!(receiver.json(&replay(&["--dry-run"])).await["matched"], 30);
    assert_eq!(receiver.json(&["status"]).await["errors"]["replaying"], 0);
    let (first, second) = (replay(&["--yes"]), replay(&["--yes"]));
    tokio::join!(receiver.json(&first), receiver.json(&second));
    assert_contains!(receiver.cli(&["status"]).await.stdout, "no consumer is running");
    let waiting = receiver.spawn_plain(&[
        "errors",
        "replay",
        "--all",
        "--type",
        "order.refund",
        "--yes",
        "--wait",
    ]);
    waiting.wait_for_log("no consumer is running").await;
    drop(waiting);
    let misspelt = receiver.cli(&["errors", "list", "--service", "biling"]).await.success();
    assert_contains!(misspelt.stderr, "no worker of biling has ever used this database");

    let _consumers = [receiver.start("consume").await, receiver.start("consume").await];
    assert_eq!(receiver.wait_for_errors(1).await[0]["id"], "refund-1");
    receiver.wait_for_effects(30).await;
}

#[tokio::test]
async fn lists_are_filtered_and_an_unknown_key_is_refused() {
    let Pair { receiver, sender: _sender } = Pair::new(ONCEWARD).await;
    receiver
        .configure(&format!("[receive.'{KIND}']\nsql = '''{BOOK}'''\n[consume]\nconcurrency = 1"));
    let _consumer = receiver.start("consume").await;
    let messages = [
        (properties(SHOP, KIND, "a"), "100% not json"),
        (properties("till", KIND, "b"), "not json"),
        (properties(SHOP, "order.refund", "c"), "{}"),
    ];
    receiver.publish_all(messages).await;
    receiver.wait_for_errors(3).await;

    let cases: [(&[&str], &[&str]); 8] = [
        (&[], &["c", "b", "a"]),
        (&["--limit", "1"], &["c"]),
        (&["--reason", "invalid"], &["b", "a"]),
        (&["--sender", "till"], &["b"]),
        (&["--type", "order.refund", "--since", "1h"], &["c"]),
        (&["--contains", "%"], &["a"]),
        (&["--until", "1h"], &[]),
        (&["--state", "resolved"], &[]),
    ];
    for (filter, expected) in cases {
        let records = receiver.json_lines(&[&["errors", "list"], filter].concat()).await;
        let ids: Vec<Value> = records.into_iter().map(|mut record| record["id"].take()).collect();
        assert_eq!(ids, expected, "{filter:?}");
    }
    for command in ["show", "body", "replay"] {
        let refused = receiver.cli(&["errors", command, "999"]).await.exited(1);
        assert_contains!(refused.stderr, "no error record 999");
        assert_eq!(refused.stdout, "");
    }
}
