//! Metrics, and trace context from the enqueue to the handler and beyond.

use onceward_consumer::{Consumer, Failure, Message, Raw, Tx};
use onceward_producer::{Operation, Outbox};
use onceward_tests::{
    Amqp, Answer, FUSSY, HttpServer, KIND, Pair, Running, Service, Worker, eventually_eq,
    properties,
};
use opentelemetry::trace::{TraceContextExt, TracerProvider};
use opentelemetry_sdk::trace::SdkTracerProvider;
use tracing::instrument::WithSubscriber;
use tracing::{Dispatch, Instrument};
use tracing_opentelemetry::OpenTelemetrySpanExt;
use tracing_subscriber::prelude::*;

use crate::ONCEWARD;

const TRACE: &str = "0af7651916cd43dd8448eb211c80319c";
const PARENT: &str = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";

/// The sum of the series of a metric whose labels contain `label`. `None` if there is none.
async fn metric(worker: &Worker, name: &str, label: &str) -> Option<f64> {
    let (text, start) = (worker.metrics().await, format!("onceward_{name}{{"));
    let series = text.lines().filter(|line| line.starts_with(&start) && line.contains(label));
    series.filter_map(|line| line.rsplit(' ').next()?.parse().ok()).reduce(|a: f64, b| a + b)
}

#[tokio::test]
async fn the_metrics_start_at_zero_and_count_what_happened() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    receiver.install_fussy().await;
    pair.receive_with(FUSSY, "");
    pair.send_with("max_attempts = 2\nbackoff_min = '20ms'\ntimeout = '1h'");
    let (relay, consumer) = pair.start().await;
    let expected = [
        (&relay, "attempts_total", "first", 4.0),
        (&relay, "attempts_total", "repeat", 2.0),
        (&relay, "outcomes_total", "completed", 2.0),
        (&relay, "outcomes_total", "rejected", 1.0),
        (&relay, "outcomes_total", "failed", 1.0),
        (&relay, "budgets_exhausted_total", "", 1.0),
        (&relay, "deliveries", "completed", 2.0),
        (&relay, "deliveries", "failed", 1.0),
        (&relay, "deliveries", "pending", 0.0),
        (&consumer, "duplicates_dropped_total", "", 1.0),
        (&consumer, "conflicts_total", "", 1.0),
        (&consumer, "errors_open", "", 2.0),
        (&consumer, "enqueue_to_effect_seconds_count", "", 2.0),
    ];
    for (worker, name, label, _) in expected {
        eventually_eq(name, Some(0.0), async || metric(worker, name, label).await).await;
    }

    sender.enqueue(KIND, "plain", "{}").await;
    sender.enqueue(KIND, "retried", r#"{"fail_attempts": 1}"#).await;
    sender.enqueue(KIND, "hopeless", r#"{"fail_attempts": 9}"#).await;
    sender.enqueue(KIND, "declined", r#"{"reject": "no"}"#).await;
    pair.completed(2).await;
    let copies = ["{}", "[]"].map(|body| (properties(sender.name(), KIND, "plain"), body));
    Amqp::connect(sender.amqp_url()).await.publish_all(&receiver.queue(), "", copies).await;

    for (worker, name, label, value) in expected {
        let description = format!("{name} {label}");
        eventually_eq(&description, Some(value), async || metric(worker, name, label).await).await;
    }
    assert!(metric(&relay, "oldest_unresolved_seconds", "").await > Some(0.0));
    assert!(metric(&consumer, "enqueue_to_effect_seconds_sum", "").await > Some(0.0));
}

/// A pair whose receiver notes each `traceparent` in its ledger, and enqueues a request to `api`.
async fn chain(api: &HttpServer) -> Pair {
    let pair = Pair::new(ONCEWARD).await;
    let note = "insert into ledger (op) select $3->'headers'->>'traceparent'";
    pair.receive_with(
        &format!("{note} from onceward.enqueue('{}', 'charge', $1, $4)", pair.receiver.name()),
        &format!(
            "[send.charge]\nurl = '{}'\non_outcome = 'charged'\n[receive.charged]\nsql = '''{note}'''",
            api.url("/charges")
        ),
    );
    pair
}

async fn enqueue_in_trace(sender: &Service) {
    let enqueue = "select onceward.enqueue($1, $2, 'order-1', '{}',
        headers => jsonb_build_object('traceparent', $3::text, 'tracestate', 'shop=7'))";
    let enqueue = sqlx::query(enqueue).bind(sender.name()).bind(KIND).bind(PARENT);
    enqueue.execute(sender.pool()).await.unwrap();
}

fn sent_parents(api: &HttpServer) -> Vec<Option<String>> {
    api.requests().iter().map(|request| request.header("traceparent").map(Into::into)).collect()
}

#[tokio::test]
async fn a_trace_from_sql_reaches_the_handler_its_follow_up_and_the_outcome_with_no_exporter() {
    let api = HttpServer::answering([Answer::status(201)]).await;
    let pair = chain(&api).await;
    let _workers = tokio::join!(pair.start(), pair.receiver.start("relay"));
    enqueue_in_trace(&pair.sender).await;
    eventually_eq("what both handlers saw", [PARENT; 2], async || pair.receiver.effects().await)
        .await;
    assert_eq!(sent_parents(&api), [Some(PARENT.to_owned())]);
    assert_eq!(api.requests()[0].header("tracestate"), Some("shop=7"));
}

#[tokio::test]
async fn a_rust_enqueue_joins_the_callers_span_and_so_does_a_rust_handlers_follow_up() {
    let api = HttpServer::answering([Answer::status(201)]).await;
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    receiver.configure(&format!("[send.charge]\nurl = '{}'", api.url("/charges")));
    let follow_ups = Outbox::new(receiver.name());
    let charge = async move |tx: &mut Tx<'_>, order: Message<Raw>| {
        let charge = Operation::bytes("charge", order.derive_id("charge"), "{}");
        follow_ups.enqueue(tx, charge).await.map(drop).map_err(Failure::error)
    };
    let consumer = Consumer::new(receiver.name(), receiver.pool().clone()).handle(KIND, charge);
    let consumer = Running::consumer(consumer, receiver.amqp_url()).await;
    let _relays = tokio::join!(sender.start("relay"), receiver.start("relay"));

    let provider = SdkTracerProvider::builder().build();
    let layer = tracing_opentelemetry::layer().with_tracer(provider.tracer("shop"));
    let traced = Dispatch::new(tracing_subscriber::registry().with(layer));
    // While there is only one, another test's thread could switch a span off for everybody.
    let _second = Dispatch::new(tracing_subscriber::registry());
    let checkout = async {
        let (span, mut tx) =
            (tracing::info_span!("checkout"), sender.pool().begin().await.unwrap());
        let (outbox, order) = (Outbox::new(sender.name()), Operation::bytes(KIND, "order-1", "{}"));
        outbox.enqueue(&mut tx, order).instrument(span.clone()).await.unwrap();
        tx.commit().await.unwrap();
        span.context().span().span_context().trace_id()
    };
    let trace = checkout.with_subscriber(traced).await;

    eventually_eq("the follow-up is sent", 1, async || api.requests().len()).await;
    let parent = sent_parents(&api).remove(0).expect("a traceparent");
    assert!(parent.starts_with(&format!("00-{trace}-")), "{parent} is not in {trace}");
    consumer.stop().await;
}

#[tokio::test]
async fn spans_are_exported_over_otlp_in_the_callers_trace_with_the_messaging_names() {
    let api = HttpServer::answering([Answer::status(201)]).await;
    let collector = HttpServer::answering([Answer::status(200)]).await;
    let mut pair = chain(&api).await;
    for service in [&mut pair.sender, &mut pair.receiver] {
        service.set_env("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.url(""));
    }
    let ((mut relay, mut consumer), mut onward) =
        tokio::join!(pair.start(), pair.receiver.start("relay"));
    enqueue_in_trace(&pair.sender).await;
    pair.receiver.wait_for_deliveries("completed", 2).await;
    for worker in [&mut relay, &mut consumer, &mut onward] {
        assert!(worker.terminate().await.success());
    }

    let exports = collector.requests();
    assert!(exports.iter().all(|export| export.path == "/v1/traces"));
    let body: Vec<u8> = exports.into_iter().flat_map(|export| export.body).collect();
    let count = |bytes: &[u8]| body.windows(bytes.len()).filter(|window| *window == bytes).count();
    // Two sends, two handlers and the request.
    assert_eq!(count(&hex::decode(TRACE).unwrap()), 5);
    let queue = pair.receiver.queue();
    let names = [
        "messaging.system",
        "messaging.operation.type",
        "messaging.destination.name",
        "messaging.message.id",
        "messaging.rabbitmq.destination.routing_key",
        "http.request.method",
        &format!("send {queue}:{KIND}"),
        &format!("process {queue}:{KIND}"),
    ];
    for name in names {
        assert!(count(name.as_bytes()) > 0, "no span has {name}");
    }
    // The handler's parent is the send span: once as that span's ID, and once as a parent.
    let seen = &pair.receiver.effects().await[0];
    assert_eq!(count(&hex::decode(&seen[36..52]).unwrap()), 2, "{seen}");
}

#[tokio::test]
async fn the_standard_variables_name_the_service_or_turn_the_export_off() {
    let api = HttpServer::answering([Answer::status(201)]).await;
    let export_with = async |variables: &[(&str, &str)]| {
        let collector = HttpServer::answering([Answer::status(200)]).await;
        let mut sender = Pair::new(ONCEWARD).await.sender;
        sender.configure(&format!("[send.charge]\nurl = '{}'", api.url("/charges")));
        sender.set_env("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.url(""));
        variables.iter().for_each(|(name, value)| sender.set_env(name, value));
        let mut relay = sender.start("relay").await;
        sender.enqueue("charge", "charge-1", "{}").await;
        sender.wait_for_deliveries("completed", 1).await;
        assert!(relay.terminate().await.success());
        let body = Vec::from_iter(collector.requests().into_iter().flat_map(|export| export.body));
        (String::from_utf8_lossy(&body).into_owned(), relay.log())
    };
    let ((disabled, _), (none, _), (named, _), (exported, log)) = tokio::join!(
        export_with(&[("OTEL_SDK_DISABLED", "TRUE")]),
        export_with(&[("OTEL_TRACES_EXPORTER", "none")]),
        export_with(&[
            ("OTEL_SERVICE_NAME", "counter"),
            ("OTEL_RESOURCE_ATTRIBUTES", "service.name=overruled"),
        ]),
        export_with(&[
            ("OTEL_RESOURCE_ATTRIBUTES", "service.name=till"),
            ("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc"),
        ]),
    );
    assert_eq!([disabled, none], ["", ""]);
    assert!(named.contains("counter") && !named.contains("overruled"), "{named}");
    for name in ["till", "http.response.status_code", "server.address", "server.port"] {
        assert!(exported.contains(name), "the export lacks {name}");
    }
    assert!(log.contains("this protocol is not supported"), "{log}");
}
