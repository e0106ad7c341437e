//! What the relay puts on the wire, when, and what it makes of the broker's answers.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::ensure;
use lapin::ExchangeKind;
use onceward_producer::{Operation, Outbox, Relay, Step};
use onceward_tests::{
    KIND, Pair, QUICK, Running, Service, assert_contains, eventually, eventually_eq, table,
};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::ONCEWARD;

async fn enqueue(service: &Service, operation: Operation) {
    let mut tx = service.pool().begin().await.unwrap();
    Outbox::new(service.name()).enqueue(&mut tx, operation).await.unwrap();
    tx.commit().await.unwrap();
}

#[tokio::test]
async fn the_wire_carries_the_payload_untouched_with_its_identity() {
    let Pair { sender, receiver } = Pair::new(ONCEWARD).await;
    let (payload, uuid) = (b"\0\xff{ ", "0198c6d2-7b1e-7c3a-9f00-5d2e8a41b7c9");
    let trace = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";
    let operation =
        Operation::bytes(KIND, "order-014", payload).content_type("application/x-order");
    enqueue(&sender, operation.header("tenant", "north").header("traceparent", trace)).await;
    enqueue(&sender, Operation::bytes(KIND, uuid, "")).await;

    // The receiver has never run: its queue is there all the same.
    let relay = Relay::new(sender.name(), sender.pool().clone());
    let relay = relay.send(KIND, Step::new().to(receiver.name()).timeout(Duration::from_secs(600)));
    let _relay = Running::relay(relay, sender.amqp_url()).await;
    let (amqp, queue) = (receiver.amqp().await, receiver.queue());
    eventually_eq("both are queued", Some(2), async || amqp.depth(&queue).await).await;
    let messages = amqp.drain(&queue).await;
    let find = |id| messages.iter().find(|it| it.header("onceward-id").unwrap() == id).unwrap();

    let (message, hash) = (find("order-014"), hex::encode(Sha256::digest(payload)));
    let properties = &message.properties;
    assert_eq!((&message.exchange, &message.body[..]), (&queue, &payload[..]));
    assert_eq!(*properties.delivery_mode(), Some(2));
    assert_eq!(*properties.app_id(), Some(sender.name().into()));
    assert_eq!(*properties.kind(), Some(KIND.into()));
    assert_eq!(*properties.content_type(), Some("application/x-order".into()));
    assert_eq!(message.header("onceward-attempt").unwrap(), "1");
    assert_eq!(message.header("onceward-sha256").unwrap(), hash);
    assert_eq!(message.header("tenant").unwrap(), "north");
    assert_eq!(message.header("traceparent").unwrap()[..35], trace[..35]);
    let derived = properties.message_id().clone().unwrap();
    assert_eq!(derived.as_str().split('-').map(str::len).collect::<Vec<_>>(), [8, 4, 4, 4, 12]);
    assert_eq!(*find(uuid).properties.message_id(), Some(uuid.into()));

    // A confirm is no proof of an effect.
    let delivery = sender.delivery("order-014").await;
    assert_eq!(
        (&delivery["state"], &delivery["attempts"][0]["sha256"]),
        (&json!("sent"), &json!(hash))
    );
}

#[tokio::test]
async fn the_longest_names_and_the_largest_payload_arrive_intact() {
    let pair = Pair::new(ONCEWARD).await;
    let names = ["x".repeat(255), "€".repeat(85)];
    let handler = "insert into ledger (op, total) select $1, length($4)
        where $3->>'type' = $1 and $3->'headers'->>$1 = $1";
    let handlers = names.iter().map(|name| format!("[receive.'{name}']\nsql = '''{handler}'''\n"));
    pair.receiver.configure(&handlers.collect::<String>());
    pair.sender.configure(&format!("[send.'*']\nto = ['{}']", pair.receiver.name()));
    for name in &names {
        enqueue(&pair.sender, Operation::bytes(name, name, vec![7; 8 << 20]).header(name, name))
            .await;
    }
    let _workers = pair.start().await;
    pair.completed(2).await;
    assert_eq!(pair.receiver.count("ledger where total = 8388608").await, 2);
    assert_eq!(BTreeSet::from_iter(pair.receiver.effects().await), BTreeSet::from(names));
}

#[tokio::test]
async fn a_delayed_operation_leaves_at_its_time_and_holds_up_no_other() {
    let pair = Pair::new(ONCEWARD).await;
    let _workers = pair.start().await;
    let order = |id| Operation::json(KIND, id, &json!({"total": 1})).unwrap();
    enqueue(&pair.sender, order("tomorrow").delay(Duration::from_secs(86_400))).await;
    enqueue(&pair.sender, order("soon").delay(Duration::from_secs(2))).await;
    enqueue(&pair.sender, order("now")).await;

    pair.completed(2).await;
    let soon = pair.sender.operation("soon").await;
    let is_on_time = sqlx::query_scalar::<_, bool>("select $1::timestamptz >= $2::timestamptz")
        .bind(soon["deliveries"][0]["attempts"][0]["at"].as_str())
        .bind(soon["not_before"].as_str());
    assert!(is_on_time.fetch_one(pair.sender.pool()).await.unwrap(), "{soon:#}");
    let tomorrow = pair.sender.delivery("tomorrow").await;
    assert_eq!((&tomorrow["state"], &tomorrow["attempts"]), (&json!("pending"), &json!([])));
}

#[tokio::test]
async fn a_type_with_no_agreement_waits_visibly_until_a_relay_has_one() {
    let pair = Pair::new(ONCEWARD).await;
    pair.sender.enqueue("order.refund", "refund-1", r#"{"total": 5}"#).await;
    pair.enqueue(1..=1).await;
    let handler = format!("[receive.'order.refund']\nsql = '''{}'''", onceward_tests::BOOK);
    pair.receive_with(onceward_tests::BOOK, &handler);
    let _workers = pair.start().await;
    pair.completed(1).await;

    let status = pair.sender.json(&["status"]).await;
    assert_eq!(status["outbox"]["pending"], 1);
    assert_eq!(status["holdups"][0]["reason"], "no_agreement");
    assert_contains!(
        pair.sender.cli(&["status"]).await.success().stdout,
        "order.refund has no agreement"
    );

    // The old relay still runs, as in a rolling deploy.
    pair.send_with(&format!("[send.'order.refund']\nto = ['{}']", pair.receiver.name()));
    let _newer = pair.sender.start("relay").await;
    pair.completed(2).await;
}

#[tokio::test]
async fn of_pipelined_publishes_exactly_the_routable_ones_count_as_published() {
    let service = Service::new(ONCEWARD, "events").await.install().await;
    let (amqp, name) = (service.amqp().await, service.scratch().broker_name("events"));
    // Routing by header makes routable and unroutable messages share one channel.
    amqp.declare_exchange(&name, ExchangeKind::Headers).await;
    amqp.declare_queue(&name, table(&[])).await;
    let bind = async |lane| {
        let (channel, name) = (amqp.channel().await, name.as_str());
        let arguments = table(&[("lane", lane)]);
        let bound =
            channel.queue_bind(name.into(), name.into(), "".into(), Default::default(), arguments);
        bound.await.unwrap();
    };
    let queued = async || -> Vec<String> {
        amqp.drain(&name).await.iter().map(|it| it.header("onceward-id").unwrap()).collect()
    };
    let ids =
        |is_third| (1..=1000).filter(move |n| (n % 3 == 0) == is_third).map(|n| format!("op-{n}"));
    bind("false").await;
    service.configure(&format!(
        "[send.event]\nexchange = '{name}'\nmax_attempts = 1\nbackoff_max = '2s'"
    ));
    service
        .execute(&format!(
            "select onceward.enqueue('{}', 'event', 'op-' || n, '{{}}',
                headers => jsonb_build_object('lane', (n % 3 = 0)::text))
             from generate_series(1, 1000) n",
            service.name()
        ))
        .await;
    let _relay = service.start("relay").await;

    service.wait_for_deliveries("published", 667).await;
    let published = service.json_lines(&["ops", "list", "--state", "published"]).await;
    let published = published.iter().map(|it| it["id"].as_str().unwrap().to_owned());
    assert_eq!(BTreeSet::from_iter(published), ids(false).collect());
    assert_eq!(BTreeSet::from_iter(queued().await), ids(false).collect());
    eventually("status says why the rest wait", async || {
        let words = service.cli(&["status"]).await.stdout;
        ensure!(words.contains("unroutable: no queue is bound"), "{words}");
        Ok(())
    })
    .await;

    bind("true").await;
    service.wait_for_deliveries("published", 1000).await;
    let late = queued().await;
    assert_eq!((late.len(), BTreeSet::from_iter(late)), (333, ids(true).collect()));
}

#[tokio::test]
async fn an_event_on_the_shared_exchange_reaches_the_consumers_of_its_type() {
    let pair = Pair::new(ONCEWARD).await;
    let kind = format!("{}.placed", pair.sender.name());
    pair.sender.configure(&format!("[send.'{kind}']\nexchange = 'onceward'\n{QUICK}"));
    pair.receiver.configure(&format!("[receive.'{kind}']\nsql = '''{}'''", onceward_tests::BOOK));
    let _workers = pair.start().await;
    pair.sender.enqueue_many(&kind, 1..=3).await;
    pair.receiver.wait_for_effects(3).await;
    pair.sender.wait_for_deliveries("published", 3).await;
}
