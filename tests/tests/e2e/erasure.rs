//! Erasure removes an operation's data from every table, and keeps what deduplication needs.

use onceward_tests::{KIND, Pair, Service, eventually_eq};

use crate::ONCEWARD;

const SECRET: &str = "customer-4711";

/// The tables in which the secret can be found, as text or as bytes.
async fn traces(service: &Service) -> Vec<String> {
    let tables = "select tablename::text from pg_tables where schemaname = 'onceward' order by 1";
    let mut found = Vec::new();
    for table in sqlx::query_scalar::<_, String>(tables).fetch_all(service.pool()).await.unwrap() {
        if service
            .count(&format!(
                "onceward.{table} t where t::text ~ '{SECRET}|{}'",
                hex::encode(SECRET)
            ))
            .await
            > 0
        {
            found.push(table);
        }
    }
    found
}

#[tokio::test]
async fn nothing_of_an_erased_operation_is_left_and_it_is_never_sent_or_applied_again() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    pair.send_with("on_outcome = 'told'\n[receive.told]\nsql = 'select $2'");
    pair.receive_with(
        "insert into ledger (op, total) values ($1, ($2->>'total')::int) returning $2->>'name'",
        "",
    );
    let payloads = [
        ("good", format!(r#"{{"total": 1, "name": "{SECRET}"}}"#)),
        ("bad", format!(r#"{{"total": "{SECRET}"}}"#)),
    ];
    for (id, payload) in &payloads {
        let headers = format!(r#"{{"customer": "{SECRET}"}}"#);
        sender.execute(&format!("select onceward.enqueue('{}', '{KIND}', '{id}', '{payload}', headers => '{headers}')", sender.name())).await;
    }
    let unsent = sender.cli(&["erase", sender.name(), "good"]).await.exited(1);
    assert!(unsent.stderr.contains("still on its way"), "{unsent}");
    let _workers = (pair.start().await, sender.start("consume").await);
    sender.wait_for_deliveries("completed", 3).await;
    assert_eq!(traces(sender).await, ["delivery", "inbox", "operation"]);
    assert_eq!(traces(receiver).await, ["error_message", "error_record", "failure", "inbox"]);

    for (id, payload) in &payloads {
        sender.cli(&["erase", sender.name(), id]).await.success();
        assert!(!sender.enqueue(KIND, id, payload).await);
    }
    sender.cli(&["ops", "replay", "bad"]).await.exited(1);
    receiver.cli(&["erase", sender.name(), "good", "--dry-run"]).await.success();
    assert_eq!(traces(receiver).await.len(), 4);
    for (id, _) in &payloads {
        receiver.cli(&["erase", sender.name(), id]).await.success();
    }
    sender.wait_for_state("bad", "cancelled").await;
    assert_eq!((traces(sender).await, traces(receiver).await), (vec![], vec![]));
    receiver.wait_for_inbox(sender.name(), "good", "completed").await;
    receiver.cli(&["erase", sender.name(), "never-seen"]).await.exited(1);
}

#[tokio::test]
async fn a_late_receipt_that_waits_for_an_erasure_stores_no_result() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    pair.send_with("on_outcome = 'told'\ntimeout = '1h'");
    pair.receive_with("select $2->>'name'", "");
    let _relay = sender.start("relay").await;
    sender.enqueue(KIND, "late", &format!(r#"{{"name": "{SECRET}"}}"#)).await;
    sender.wait_for_state("late", "sent").await;
    sender.execute("update onceward.delivery set state = 'uncertain', why = 'too_old'").await;

    // The erasure locks the delivery, and is then held up just before it commits.
    let mut gate = sender.pool().begin().await.unwrap();
    sqlx::query("lock table onceward.decision").execute(&mut *gate).await.unwrap();
    let waiting =
        "pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
    let race = async {
        eventually_eq("the erasure waits", 1, async || sender.count(waiting).await).await;
        let consumer = receiver.start("consume").await;
        eventually_eq("the receipt waits too", 2, async || sender.count(waiting).await).await;
        gate.commit().await.unwrap();
        consumer
    };
    let erase = ["erase", sender.name(), "late"];
    let (erased, _consumer) = tokio::join!(sender.cli(&erase), race);
    erased.success();

    sender.wait_for_state("late", "completed").await;
    assert_eq!(sender.count("onceward.operation where type = 'told'").await, 1);
    assert_eq!(traces(sender).await, Vec::<String>::new());
}
