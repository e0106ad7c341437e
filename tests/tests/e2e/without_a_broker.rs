//! The testkit's helpers, used as a service's own tests would use them.

use std::time::Duration;

use onceward_consumer::{Consumer, Failure, Message, Tx};
use onceward_producer::{Operation, Outbox};
use onceward_testkit::{Outcome, Sent, deliver, deliver_twice, enqueued};
use onceward_tests::{KIND, Service};
use serde_json::json;

use crate::ONCEWARD;

/// Writes a row, and then does as the payload says.
async fn submit(tx: &mut Tx<'_>, order: Message<String>) -> Result<Option<String>, Failure> {
    sqlx::query("insert into ledger (op) values ($1)").bind(order.id()).execute(&mut **tx).await?;
    match order.as_str() {
        "reject" => return Err(Failure::reject("credit limit")),
        "later" => return Err(Failure::retry_later("stock locked", Duration::from_secs(5))),
        "panic" => panic!("oops"),
        "commit" => _ = sqlx::raw_sql("commit").execute(&mut **tx).await?,
        _ => {}
    }
    Ok(order.header("tenant"))
}

fn consumer(service: &Service) -> Consumer {
    Consumer::new("billing", service.pool().clone()).handle(KIND, submit)
}

fn order(id: &str, payload: &str) -> Sent {
    Sent::json("orders", KIND, id, payload).unwrap()
}

#[tokio::test]
async fn what_was_enqueued_can_be_read_and_delivered_twice_to_one_effect() {
    let service = Service::new(ONCEWARD, "both").await.install().await;
    let mut tx = service.pool().begin().await.unwrap();
    let operation = Operation::json(KIND, "order-014", "fine").unwrap().header("tenant", "eu");
    Outbox::new("orders").enqueue(&mut tx, operation).await.unwrap();
    let mut expected = order("order-014", "fine");
    expected.headers.insert("tenant".into(), "eu".into());
    assert_eq!(enqueued(&mut *tx, "orders").await.unwrap(), [expected.clone()]);
    assert_eq!(enqueued(service.pool(), "orders").await.unwrap(), []);
    tx.commit().await.unwrap();
    assert_eq!(enqueued(service.pool(), "billing").await.unwrap(), []);

    let sent = enqueued(service.pool(), "orders").await.unwrap().remove(0);
    let outcomes = deliver_twice(&consumer(&service), &sent).await.unwrap();
    assert_eq!(outcomes, [Outcome::Completed(json!("eu")), Outcome::Duplicate]);
    let changed = deliver(&consumer(&service), &order("order-014", "changed")).await.unwrap();
    assert!(
        matches!(&changed, Outcome::Failed { reason, .. } if reason == "conflict"),
        "{changed:?}"
    );
    assert_eq!(service.effects().await, ["order-014"]);
}

#[tokio::test]
async fn a_handler_meets_the_real_guards_and_error_store() {
    let service = Service::new(ONCEWARD, "billing").await.install().await;
    let consumer = consumer(&service);
    let outcomes = deliver_twice(&consumer, &order("no", "reject")).await.unwrap();
    assert_eq!(outcomes, [Outcome::Rejected("credit limit".into()), Outcome::Duplicate]);

    let failures = [
        (order("1", "later"), "transient", "stock locked", Some(Duration::from_secs(5))),
        (order("2", "panic"), "panic", "oops", None),
        (order("3", "commit"), "handler_error", "must not commit", None),
        (Sent::bytes("orders", KIND, "4", "not JSON"), "invalid", "is not JSON", None),
        (Sent::bytes("orders", "unknown", "5", ""), "no_handler", "unknown", None),
    ];
    for (sent, expected, words, wait) in failures {
        let outcome = deliver(&consumer, &sent).await.unwrap();
        let Outcome::Failed { reason, error, retry_after, .. } = &outcome else {
            panic!("{outcome:?}")
        };
        assert!(reason == expected && error.contains(words) && *retry_after == wait, "{outcome:?}");
    }
    assert_eq!(service.count("ledger").await, 0);
    assert_eq!(service.json_lines(&["errors", "list", "--service", "billing"]).await.len(), 5);

    let mended = Consumer::new("billing", service.pool().clone())
        .handle(KIND, async |_: &mut Tx<'_>, _: Message<String>| Ok(()));
    assert_eq!(
        deliver(&mended, &order("1", "later")).await.unwrap(),
        Outcome::Completed(json!(null))
    );
}

#[tokio::test]
async fn a_delivery_that_cannot_be_made_says_why() {
    let service = Service::new(ONCEWARD, "billing").await;
    let refusal = async |sent| deliver(&consumer(&service), &sent).await.unwrap_err().to_string();
    assert!(refusal(order("1", "fine")).await.contains("schema is not installed"));
    assert!(refusal(order("", "fine")).await.contains("no ID"));
    assert!(refusal(Sent::bytes("two words", KIND, "1", "")).await.contains("letters"));
}
