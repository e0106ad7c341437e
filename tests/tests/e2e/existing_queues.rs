//! `[[listen]]`: other people's queues and clients, and what people can do with their messages.

use lapin::BasicProperties;
use onceward_consumer::{Consumer, Failure, Format, Listen, Message, Tx};
use onceward_tests::{Running, Service, assert_contains, eventually_eq, table};
use serde_json::{Value, json};

use crate::ONCEWARD;

const PUBLISH: &str = "tests/python/publish.py";
const TRACE_ID: &str = "0af7651916cd43dd8448eb211c80319c";

/// Writes `sender|id|type`, and the total wherever the payload has it. One handler runs at a time,
/// so a later message's effect proves that the earlier ones are settled.
const HANDLER: &str = "[receive.'*']
sql = '''insert into ledger (op, total, trace) values (concat_ws('|', $3->>'sender', $1, $3->>'type'),
    coalesce($2->>'total', $2->1->>'total', $2->'kwargs'->>'total')::int, current_setting('onceward.traceparent', true))'''
[consume]
concurrency = 1";

/// A service, and somebody else's queue.
struct Legacy {
    service: Service,
    queue: String,
}

impl Legacy {
    /// `keys` continue the `[[listen]]` table. The queue has not been declared.
    async fn undeclared(keys: &str) -> Self {
        let service = Service::new(ONCEWARD, "billing").await.install().await;
        service.execute("alter table ledger add trace text").await;
        let legacy = Self { queue: service.scratch().broker_name("legacy"), service };
        legacy.listen_with(keys);
        legacy
    }

    async fn new(keys: &str, arguments: &[(&str, &str)]) -> Self {
        let legacy = Self::undeclared(keys).await;
        legacy.service.amqp().await.declare_queue(&legacy.queue, table(arguments)).await;
        legacy
    }

    fn listen_with(&self, keys: &str) {
        self.service.configure(&format!("[[listen]]\nqueue = '{}'\n{keys}\n{HANDLER}", self.queue));
    }

    async fn publish(&self, properties: BasicProperties, body: &str) {
        self.service.amqp().await.publish("", &self.queue, properties, body.as_bytes()).await;
    }

    async fn publish_with(&self, client: &str) {
        self.service.python(&[PUBLISH, client, &self.queue]).await.success();
    }

    async fn effects_become(&self, expected: &[&str]) {
        eventually_eq("the effects", expected, async || self.service.effects().await).await;
        assert_eq!(self.service.count("ledger where total is null").await, 0);
        self.service.wait_for_errors(0).await;
    }
}

fn headers(entries: &[(&str, &str)]) -> BasicProperties {
    BasicProperties::default().with_headers(table(entries))
}

fn masstransit(id: &str, total: Value, headers: Value) -> (BasicProperties, String) {
    let body = json!({
        "messageId": id,
        "messageType": ["urn:message:Sales:Placed"],
        "message": {"total": total},
        "sentTime": id,
        "headers": headers,
    });
    let properties = BasicProperties::default().with_message_id(id.into());
    (properties.with_content_type("application/vnd.masstransit+json".into()), body.to_string())
}

#[tokio::test]
async fn pika_publishes_to_a_quorum_queue_whose_own_arguments_stand() {
    let legacy = Legacy::new("", &[("x-queue-type", "quorum"), ("x-overflow", "drop-head")]).await;
    legacy.publish_with("pika").await;
    let mut consumer = legacy.service.start("consume").await;
    legacy.effects_become(&["shop|m-1|placed", "shop|m-2|placed"]).await;
    assert!(consumer.terminate().await.success());
    let amqp = legacy.service.amqp().await;
    eventually_eq("no consumer", Some(0), async || amqp.consumers(&legacy.queue).await).await;
    assert_eq!(amqp.depth(&legacy.queue).await, Some(0));
}

#[tokio::test]
async fn a_celery_task_sent_twice_runs_once_and_its_retry_runs_too() {
    let legacy = Legacy::undeclared("format = 'celery'").await;
    legacy.publish_with("celery").await;
    let _consumer = legacy.service.start("consume").await;
    legacy.effects_become(&["|t-1|shop.bill", "|t-1/retry-1|shop.bill", "|t-2|shop.bill"]).await;
}

#[tokio::test]
async fn a_cloudevent_takes_effect_once_for_each_source_however_the_sdk_encodes_it() {
    let legacy = Legacy::new("format = 'cloudevents'", &[]).await;
    legacy.publish_with("cloudevents").await;
    let _consumer = legacy.service.start("consume").await;
    legacy.effects_become(&["/shop|e-1|placed", "/till|e-1|placed"]).await;
    assert_eq!(legacy.service.count(&format!("ledger where trace ~ '{TRACE_ID}'")).await, 2);
}

#[tokio::test]
async fn amqp_tools_publish_with_the_id_in_the_body_and_the_type_in_a_header() {
    let keys = "id_from = 'body:/order/id'\ntype_from = 'header:x-kind'\nsender = 'cron'";
    let legacy = Legacy::new(keys, &[]).await;
    for id in [7, 7, 8] {
        let body = json!({"order": {"id": id}, "total": 1}).to_string();
        legacy
            .service
            .amqp_publish(&["-r", &legacy.queue, "-H", "x-kind: placed", "-b", &body])
            .await;
    }
    let _consumer = legacy.service.start("consume").await;
    legacy.effects_become(&["cron|7|placed", "cron|8|placed"]).await;
}

#[tokio::test]
async fn a_missing_queue_is_reported_stops_nothing_else_and_is_taken_up_when_it_appears() {
    let legacy = Legacy::undeclared("id_from = 'header:x-id'\ntype_from = 'header:x-id'").await;
    let (service, amqp) = (&legacy.service, legacy.service.amqp().await);
    let mut consumer = service.spawn(&["consume"]);
    consumer.wait_for_log("never declares an existing queue").await;
    let (status, report) = consumer.get("/healthz").await.unwrap();
    assert_eq!(status, 503);
    assert_contains!(report, &legacy.queue);
    eventually_eq("a consumer", Some(1), async || amqp.consumers(&service.queue()).await).await;
    service.publish("own", r#"{"total": 1}"#).await;
    legacy.effects_become(&["shop|own|order.submit"]).await;
    assert_eq!(amqp.depth(&legacy.queue).await, None);

    amqp.declare_queue(&legacy.queue, table(&[])).await;
    consumer.ready().await;
    legacy.publish(headers(&[("x-id", "a")]), r#"{"total": 1}"#).await;
    legacy.effects_become(&["shop|own|order.submit", "|a|a"]).await;

    amqp.delete_queue(&legacy.queue).await;
    consumer.unready().await;
}

#[tokio::test]
async fn records_without_an_id_heal_once_the_format_is_set_and_their_copies_take_no_effect() {
    let legacy = Legacy::new("", &[]).await;
    let service = &legacy.service;
    for id in ["a", "a", "b"] {
        let properties = headers(&[("_watermill_message_uuid", id), ("name", "placed")]);
        legacy.publish(properties, r#"{"total": 1}"#).await;
    }
    let mut consumer = service.start("consume").await;
    let records = service.wait_for_errors(3).await;
    assert_eq!(records[0]["reason"], "no_id");
    assert_contains!(records[0]["error"], r#"format = "watermill" would have fitted"#);
    assert!(consumer.terminate().await.success());

    legacy.listen_with("format = 'watermill'");
    let _consumer = service.start("consume").await;
    service.json(&["errors", "replay", "--all", "--yes", "--wait"]).await;
    legacy.effects_become(&["|a|placed", "|b|placed"]).await;
    for (record, id) in records.iter().zip(["b", "a", "a"]) {
        let healed = service.record(record).await;
        assert_eq!([&healed["state"], &healed["id"], &healed["type"]], ["resolved", id, "placed"]);
    }
}

#[tokio::test]
async fn a_record_filed_under_the_wrong_type_is_replayed_under_the_right_one() {
    let legacy = Legacy::new("", &[]).await;
    let service = &legacy.service;
    let configure = |format: &str| {
        let (queue, handler) = (&legacy.queue, HANDLER.replace("'*'", "'shop.Order'"));
        service
            .configure(&format!("[[listen]]\nqueue = '{queue}'\nformat = '{format}'\n{handler}"));
    };
    configure("amqp");
    let order = headers(&[("__TypeId__", "shop.Order")]).with_message_id("a".into());
    legacy.publish(order, r#"{"total": 1}"#).await;
    let mut consumer = service.start("consume").await;
    assert_eq!(service.wait_for_record("a").await["reason"], "no_handler");
    assert!(consumer.terminate().await.success());

    configure("spring");
    let _consumer = service.start("consume").await;
    service.json(&["errors", "replay", "--all", "--yes", "--wait"]).await;
    legacy.effects_become(&["|a|shop.Order"]).await;
}

#[tokio::test]
async fn an_envelope_is_kept_whole_and_can_be_amended_paused_and_imported() {
    let legacy = Legacy::new("format = 'masstransit'", &[]).await;
    let (service, amqp) = (&legacy.service, legacy.service.amqp().await);
    let _consumer = service.start("consume").await;
    let mut expected = vec!["|a/rev-2|urn:message:Sales:Placed"];

    let (properties, body) = masstransit("a", json!("twelve"), json!({}));
    legacy.publish(properties, &body).await;
    let record = service.wait_for_record("a").await;
    assert_eq!(service.body(&record).await, body.as_bytes());
    service.write("fixed.json", body.replace(r#""twelve""#, "12"));
    let amend = ["errors", "amend", &record["key"].to_string(), "a/rev-2", "fixed.json"];
    service.write("bare.toml", format!("service = '{}'", service.name()));
    let misread = service.cli(&[&amend[..], &["--config", "bare.toml"]].concat()).await.exited(1);
    assert_contains!(misread.stderr, "under another [[listen]]");
    service.json(&amend).await;
    legacy.effects_become(&expected).await;

    service.json(&["pause", "--type", "urn:message:Sales:Placed"]).await;
    for (id, headers) in [("b", json!({})), ("b2", json!({"MT-OriginalMessageId": "b"}))] {
        let (properties, body) = masstransit(id, json!(1), headers);
        legacy.publish(properties, &body).await;
    }
    eventually_eq("both wait", 2, async || service.count("onceward.deferred").await).await;
    service.json(&["resume", "--type", "urn:message:Sales:Placed"]).await;
    eventually_eq("none waits", 0, async || service.count("onceward.deferred").await).await;
    expected.push("|b|urn:message:Sales:Placed");
    legacy.effects_become(&expected).await;

    let dead = service.scratch().broker_name("dead");
    amqp.declare_queue(&dead, table(&[])).await;
    amqp.publish_all("", &dead, ["b", "c"].map(|id| masstransit(id, json!(1), json!({})))).await;
    service.json(&["errors", "import", "--queue", &dead, "--like", &legacy.queue]).await;
    service.json(&["errors", "replay", "--all", "--yes", "--wait"]).await;
    expected.push("|c|urn:message:Sales:Placed");
    legacy.effects_become(&expected).await;
}

#[tokio::test]
async fn a_rust_consumer_that_only_listens_declares_nothing() {
    async fn book(tx: &mut Tx<'_>, order: Message<Value>) -> Result<(), Failure> {
        let insert = sqlx::query("insert into ledger (op, total) values ($1, $2)");
        insert.bind(order.id()).bind(order["total"].as_i64()).execute(&mut **tx).await?;
        Ok(())
    }
    let legacy = Legacy::new("", &[]).await;
    let service = &legacy.service;
    let consumer = Consumer::new(service.name(), service.pool().clone())
        .own_queue(false)
        .listen(Listen::new(&legacy.queue).format(Format::Debezium))
        .handle("placed", book);
    let running = Running::consumer(consumer, service.amqp_url()).await;
    let converted = headers(&[("id", r#""a""#), ("eventType", r#""placed""#)]);
    legacy.publish(converted, r#""{\"total\": 1}""#).await;
    legacy.effects_become(&["a"]).await;
    running.stop().await;
    assert_eq!(service.amqp().await.depth(&service.queue()).await, None);
}

#[tokio::test]
async fn a_mistake_in_a_listen_table_is_wrong_usage() {
    let legacy = Legacy::undeclared("format = 'kafka'").await;
    assert_contains!(legacy.service.cli(&["consume"]).await.exited(2).stderr, "`watermill`");
    legacy.listen_with("id_from = 'x-id'");
    assert_contains!(legacy.service.cli(&["consume"]).await.exited(2).stderr, "header:x-id");
}

#[tokio::test]
async fn a_compressed_or_pickled_task_is_parked_with_its_cause() {
    let legacy = Legacy::undeclared("format = 'celery'").await;
    legacy.publish_with("opaque-celery").await;
    let _consumer = legacy.service.start("consume").await;
    for (id, cause) in [("compressed", "compression = "), ("pickled", "x-python-serialize")] {
        assert_contains!(legacy.service.wait_for_record(id).await["error"], cause);
    }
}
