//! Function destinations: what each answer proves, the three replay rules, and who may call them.

use std::future::pending;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use onceward_producer::{Attempt, Call, Check, Effect, Relay, Retry, Status, Step};
use onceward_tests::{Answer, HttpServer, Running, Service, assert_contains, each, eventually_eq};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::ONCEWARD;
use crate::http_destinations::stop;
use crate::http_requests::enqueue_with;

const BUY: &str = "label.buy";
const HOUR: Duration = Duration::from_secs(3600);

#[derive(Deserialize)]
struct Parcel {
    grams: u32,
}

async fn shipping() -> Service {
    Service::new(ONCEWARD, "shipping").await.install().await
}

fn step(call: Call) -> Step {
    let retry = Retry::new().max_attempts(3).backoff_min(Duration::from_millis(20));
    Step::new().call(call).retry(retry.backoff_max(Duration::from_millis(100)))
}

async fn start(sender: &Service, step: Step) -> Running {
    let relay = Relay::new(sender.name(), sender.pool().clone()).send(BUY, step);
    Running::relay(relay, sender.amqp_url()).await
}

#[tokio::test]
async fn each_answer_proves_only_what_it_can_and_a_panic_or_a_timeout_proves_nothing() {
    let (sender, calls) = (shipping().await, Arc::new(Mutex::new(Vec::new())));
    let seen = calls.clone();
    let buy = async move |parcel: Attempt<Parcel>| {
        seen.lock().unwrap().push(parcel.key().to_owned());
        match parcel.id() {
            "applied" => Effect::applied(json!({"grams": parcel.grams})),
            "rejected" => Effect::rejected("too heavy"),
            "busy" => Effect::not_applied("hush: try later"),
            "refused" => Effect::refused("hush: wrong account"),
            "unknown" => Effect::unknown("hush: broken pipe"),
            "panic" => panic!("hush: a bug"),
            _ => pending().await,
        }
    };
    let _relay = start(&sender, step(Call::new(buy)).timeout(Duration::from_secs(3))).await;
    let unknown = json!(["replay_not_allowed", ["unknown"]]);
    let exhausted = json!(["exhausted", ["not_applied", "not_applied", "not_applied"]]);
    let table = [
        ("applied", "completed", json!([null, ["completed"]]), "answered applied"),
        ("rejected", "rejected", json!([null, ["rejected"]]), "answered rejected"),
        ("busy", "failed", exhausted, "try later"),
        ("refused", "failed", json!(["refused", ["refused"]]), "wrong account"),
        ("unknown", "uncertain", unknown.clone(), "broken pipe"),
        ("panic", "uncertain", unknown.clone(), "panicked: hush: a bug"),
        ("hang", "uncertain", unknown, "timed out"),
        ("no-parcel", "failed", json!(["refused", ["refused"]]), "missing field `grams`"),
    ];
    for (id, ..) in &table {
        sender.enqueue(BUY, id, if *id == "no-parcel" { "{}" } else { r#"{"grams": 7}"# }).await;
    }
    for (id, state, stopped, detail) in table {
        let delivery = sender.wait_for_state(id, state).await;
        assert_eq!(stop(&delivery), stopped, "{id}");
        assert_eq!(delivery["destination"], "call:label.buy");
        assert_contains!(delivery["detail"], detail);
        assert!(!delivery["attempts"].to_string().contains("hush"), "{delivery:#}");
    }
    assert_eq!(sender.delivery("applied").await["result"], json!({"grams": 7}));
    assert_eq!(sender.delivery("rejected").await["result"], "too heavy");
    assert_eq!(calls.lock().unwrap().len(), 6 + 3);

    sender.cli(&["ops", "replay", "refused", "--yes"]).await.success();
    eventually_eq("it is called again", 10, async || calls.lock().unwrap().len()).await;
    sender.cli(&["audit"]).await.success();
}

#[tokio::test]
async fn under_idempotent_only_a_conclusive_rejection_settles_a_doubt() {
    let sender = shipping().await;
    let buy = async |attempt: Attempt<()>| match (attempt.number(), attempt.key()) {
        (1, _) => Effect::unknown("no answer"),
        (_, "applied") => Effect::applied(String::from_utf8_lossy(attempt.bytes())),
        (_, "stored") => Effect::rejected_with(json!({"code": 7})).conclusive(),
        _ => Effect::rejected("a request with this key is running"),
    };
    let _relay = start(&sender, step(Call::raw(buy).idempotent(HOUR))).await;
    for (id, state, result) in [
        ("applied", "completed", json!("[1,  2]")),
        ("stored", "rejected", json!({"code": 7})),
        ("running", "uncertain", Value::Null),
    ] {
        sender.enqueue(BUY, id, "[1,  2]").await;
        let delivery = sender.wait_for_state(id, state).await;
        assert_eq!((&delivery["result"], &delivery["spent"]), (&result, &json!(2)));
    }
}

#[tokio::test]
async fn under_if_absent_the_status_function_decides_whether_to_call_again() {
    let sender = shipping().await;
    let buy = async |attempt: Attempt<()>| match attempt.number() {
        1 => Effect::unknown("no answer"),
        _ => Effect::applied("the second"),
    };
    let find = async |check: Check| match check.header("fate") {
        Some("bought") => Status::applied("the first"),
        _ => Status::absent(),
    };
    let call = Call::raw(buy).status(find).if_absent(Duration::from_millis(1));
    let _relay = start(&sender, step(call).timeout(Duration::from_secs(3))).await;
    for fate in ["bought", "lost"] {
        enqueue_with(&sender, BUY, fate, json!({"fate": fate})).await;
    }
    assert_eq!(sender.wait_for_state("bought", "completed").await["result"], "the first");
    let lost = sender.wait_for_state("lost", "completed").await;
    assert_eq!(each(&lost["attempts"], "reason"), ["", "absent"]);
    sender.cli(&["audit"]).await.success();
}

#[tokio::test]
async fn a_call_whose_relay_dies_is_uncertain_and_is_not_made_again() {
    let (sender, calls) = (shipping().await, Arc::new(Mutex::new(0)));
    let counted = calls.clone();
    let hangs = Call::raw(async move |_| {
        *counted.lock().unwrap() += 1;
        pending::<Effect>().await
    });
    let step = || step(hangs.clone()).timeout(Duration::from_secs(3));
    // Ending its runtime drops all of its tasks and connections at once, as a kill would.
    let process = tokio::runtime::Runtime::new().unwrap();
    let (name, amqp_url) = (sender.name().to_owned(), sender.amqp_url().to_owned());
    let (options, first_step) = ((*sender.pool().connect_options()).clone(), step());
    process.spawn(async move {
        let relay = Relay::new(name, sqlx::PgPool::connect_with(options).await.unwrap());
        relay.send(BUY, first_step).run(&amqp_url, pending::<()>()).await
    });
    sender.enqueue(BUY, "label-1", "{}").await;
    eventually_eq("it is called", 1, async || *calls.lock().unwrap()).await;
    process.shutdown_background();

    let _relay = start(&sender, step()).await;
    let delivery = sender.wait_for_state("label-1", "uncertain").await;
    assert_eq!(stop(&delivery), json!(["replay_not_allowed", ["unknown"]]));
    assert_eq!(*calls.lock().unwrap(), 1);
    sender.cli(&["audit"]).await.success();
}

#[tokio::test]
async fn a_relay_without_the_function_leaves_its_operations_alone_even_with_a_wildcard() {
    let (sender, api) = (shipping().await, HttpServer::answering([Answer::status(201)]).await);
    let label = || step(Call::raw(async |_| Effect::applied(())));
    start(&sender, label()).await.stop().await;
    sender.configure(&format!("[send.'*']\nurl = '{}'", api.url("/")));
    let _other = sender.start("relay").await;
    sender.enqueue(BUY, "label-1", "{}").await;
    sender.enqueue("other", "other-1", "{}").await;
    sender.wait_for_state("other-1", "completed").await;
    let warnings = sender.json(&["status"]).await["warnings"].to_string();
    assert_contains!(warnings, "configured to send label.buy");

    let _relay = start(&sender, label()).await;
    assert_eq!(
        sender.wait_for_state("label-1", "completed").await["destination"],
        "call:label.buy"
    );
    assert_eq!(api.requests().len(), 1);
}
