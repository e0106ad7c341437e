//! Typed handlers in a Rust service: results, state, follow-ups, and each way of failing.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use onceward_consumer::{Consumer, Failure, Message, Raw, Tx};
use onceward_producer::{Operation, Outbox, Relay, Step};
use onceward_tests::{KIND, Pair, QUICK, Running, SHOP, Service, assert_contains, properties};
use serde::Deserialize;
use serde_json::{Value, json};
use sqlx::postgres::PgPoolOptions;

use crate::ONCEWARD;

#[derive(Deserialize)]
struct Order {
    total: i32,
}

pub(crate) fn consumer(service: &Service) -> Consumer {
    Consumer::new(service.name(), service.pool().clone())
}

pub(crate) async fn book(tx: &mut Tx<'_>, op: &str) -> sqlx::Result<i64> {
    let insert = sqlx::query_scalar("insert into ledger (op) values ($1) returning id");
    insert.bind(op).fetch_one(&mut **tx).await
}

pub(crate) async fn receiver() -> Service {
    Service::new(ONCEWARD, "billing").await.install().await
}

#[tokio::test]
async fn a_result_commits_with_its_effect_and_a_rejection_leaves_none() {
    async fn submit(tx: &mut Tx<'_>, order: Message<Order>) -> Result<Value, Failure> {
        let invoice = book(tx, order.id()).await?;
        if order.total > 1 {
            return Err(Failure::reject("over the credit limit"));
        }
        Ok(json!({"booked": invoice > 0, "from": order.sender(), "attempt": order.attempt()}))
    }
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    let _consumer =
        Running::consumer(consumer(receiver).handle(KIND, submit), receiver.amqp_url()).await;
    let _relay = sender.start("relay").await;
    pair.enqueue(1..=2).await;

    let result = json!({"booked": true, "from": sender.name(), "attempt": 1});
    assert_eq!(sender.wait_for_state("op-1", "completed").await["result"], result);
    assert_eq!(receiver.json(&["inbox", "show", sender.name(), "op-1"]).await["result"], result);
    assert_eq!(sender.wait_for_state("op-2", "rejected").await["result"], "over the credit limit");
    receiver.wait_for_inbox(sender.name(), "op-2", "rejected").await;
    assert_eq!(receiver.effects().await, ["op-1"]);
    assert!(receiver.errors().await.is_empty());
}

#[tokio::test]
async fn a_closure_with_state_enqueues_one_follow_up_however_often_it_runs() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    let (outbox, runs) = (Outbox::new(receiver.name()), Arc::new(AtomicU32::new(0)));
    let counted = runs.clone();
    let submit = async move |tx: &mut Tx<'_>, order: Message<Order>| {
        let mail = Operation::json("mail.send", order.derive_id("mail"), &order.total);
        let enqueued = outbox.enqueue(tx, mail.map_err(Failure::error)?).await;
        enqueued.map_err(Failure::error)?;
        match counted.fetch_add(1, Ordering::Relaxed) {
            0 => Err(Failure::transient("the stock is locked")),
            _ => Ok(()),
        }
    };
    let mail = async |tx: &mut Tx<'_>, mail: Message<Raw>| Ok(book(tx, mail.id()).await?);
    let consumer = consumer(receiver).handle(KIND, submit).handle("mail.send", mail);
    let _consumer = Running::consumer(consumer, receiver.amqp_url()).await;
    let own_relay = Relay::new(receiver.name(), receiver.pool().clone());
    let own_relay = own_relay.send("mail.send", Step::new().to(receiver.name()));
    let _own_relay = Running::relay(own_relay, receiver.amqp_url()).await;
    pair.send_with(QUICK);
    let _relay = sender.start("relay").await;

    pair.enqueue(1..=1).await;
    receiver.wait_for_deliveries("completed", 1).await;
    assert_eq!(receiver.effects().await, [format!("{}/op-1/mail", sender.name())]);
    assert_eq!(runs.load(Ordering::Relaxed), 2);
    assert!(receiver.errors().await.is_empty(), "success closes the record");
}

#[tokio::test]
async fn each_failure_is_rolled_back_and_kept_under_its_reason_and_the_queue_moves_on() {
    async fn submit(tx: &mut Tx<'_>, order: Message<Order>) -> Result<(), Failure> {
        book(tx, order.id()).await?;
        match order.id() {
            "panics" => panic!("no price for {}", order.total),
            "errs" => Err(Failure::error("no tax rate")),
            "refuses" => Err(Failure::invalid("no such currency")),
            "waits" => Err(Failure::retry_later("the stock is locked", Duration::MAX)),
            "divides" => Ok(sqlx::query("select 1 / 0").execute(&mut **tx).await.map(drop)?),
            _ => Ok(()),
        }
    }
    let service = receiver().await;
    let consumer = consumer(&service).concurrency(1).handle(KIND, submit);
    let running = Running::consumer(consumer, service.amqp_url()).await;
    let order = r#"{"total": 12}"#;
    let cases = [
        ("panics", KIND, order, "panic", "no price for 12"),
        ("errs", KIND, order, "handler_error", "no tax rate"),
        ("refuses", KIND, order, "invalid", "no such currency"),
        ("waits", KIND, order, "transient", "the stock is locked"),
        ("divides", KIND, order, "handler_error", "division by zero (SQLSTATE 22012)"),
        ("misshapen", KIND, r#"{"sum": 12}"#, "invalid", "missing field `total`"),
        (
            "unknown",
            "order.refund",
            order,
            "no_handler",
            "no handler for the type \"order.refund\"",
        ),
    ];
    service.publish_all(cases.map(|(id, kind, body, ..)| (properties(SHOP, kind, id), body))).await;
    service.publish("good", format!("\u{feff}{order}")).await;

    service.wait_for_inbox(SHOP, "good", "completed").await;
    assert_eq!(service.effects().await, ["good"]);
    for (id, _, body, reason, error) in cases {
        let record = service.wait_for_record(id).await;
        assert_eq!(
            (&record["reason"], &record["failure_count"]),
            (&json!(reason), &json!(1)),
            "{id}"
        );
        assert_contains!(record["error"], error);
        assert_eq!(service.body(&record).await, body.as_bytes());
    }
    running.stop().await;
    service.assert_all_acknowledged().await;
}

#[tokio::test]
async fn a_handler_that_never_returns_is_rolled_back_and_its_locks_are_released() {
    async fn submit(tx: &mut Tx<'_>, order: Message<Raw>) -> Result<(), Failure> {
        book(tx, order.id()).await?;
        sqlx::query("select pg_advisory_xact_lock(hashtext($1))")
            .bind(order.id())
            .execute(&mut **tx)
            .await?;
        match order.id() {
            "hangs-in-rust" => std::future::pending().await,
            "hangs-in-sql" => {
                Ok(sqlx::query("select pg_sleep(3600)").execute(&mut **tx).await.map(drop)?)
            }
            _ => Ok(()),
        }
    }
    let service = receiver().await;
    let consumer = consumer(&service).concurrency(1).handler_timeout(Duration::from_secs(3));
    let _consumer = Running::consumer(consumer.handle(KIND, submit), service.amqp_url()).await;
    for id in ["hangs-in-rust", "hangs-in-sql", "good"] {
        service.publish(id, "").await;
    }
    for id in ["hangs-in-rust", "hangs-in-sql"] {
        let record = service.wait_for_record(id).await;
        assert_eq!(record["reason"], "transient");
        assert_contains!(record["error"], "timed out after 3s");
        service
            .execute(&format!(
                "set local lock_timeout = '60s'; select pg_advisory_xact_lock(hashtext('{id}'))"
            ))
            .await;
    }
    service.wait_for_inbox(SHOP, "good", "completed").await;
    assert_eq!(service.effects().await, ["good"]);
}

#[tokio::test]
async fn with_a_small_pool_and_many_handlers_every_failure_is_kept_with_its_real_error() {
    let service = receiver().await;
    let pool =
        PgPoolOptions::new().max_connections(2).connect_lazy(service.database_url()).unwrap();
    let own = pool.clone();
    // The service's own use of its pool must not starve, nor be made read-only.
    let fail = async move |_: &mut Tx<'_>, order: Message<Raw>| -> Result<(), Failure> {
        sqlx::query("update ledger set total = 0").execute(&own).await?;
        Err(Failure::error(format!("no price for {}", order.id())))
    };
    let consumer = Consumer::new(service.name(), pool).concurrency(16).handle(KIND, fail);
    let _consumer = Running::consumer(consumer, service.amqp_url()).await;
    service.publish_many(64).await;
    for record in service.wait_for_errors(64).await {
        assert_eq!(record["error"], format!("no price for {}", record["id"].as_str().unwrap()));
    }
}

#[tokio::test]
async fn an_oversized_result_is_cut_and_flagged() {
    let pair = Pair::new(ONCEWARD).await;
    let submit = async |tx: &mut Tx<'_>, order: Message<Raw>| {
        book(tx, order.id()).await?;
        Ok("🦀\0\"".repeat(100_000))
    };
    let consumer = consumer(&pair.receiver).handle(KIND, submit);
    let _consumer = Running::consumer(consumer, pair.receiver.amqp_url()).await;
    let _relay = pair.sender.start("relay").await;
    pair.enqueue(1..=1).await;
    let delivery = pair.sender.wait_for_state("op-1", "completed").await;
    assert_eq!(delivery["result_cut"], true);
    assert!((1000..=64 << 10).contains(&delivery["result"].to_string().len()));
    assert_eq!(pair.receiver.effects().await, ["op-1"]);
}
