//! What an outcome tells its handler, also of a delivery that a person has resolved.

use std::sync::{Arc, Mutex};

use onceward_consumer::{Consumer, Message, Outcome, OutcomeState};
use onceward_testkit::{Ending, deliver, enqueued};
use onceward_tests::{
    Answer, FUSSY, HttpServer, KIND, Pair, Running, Service, assert_contains, eventually_eq,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::ONCEWARD;
use crate::rust_handlers::{consumer, receiver};

#[derive(Deserialize)]
struct Charge {
    cents: i64,
}

type Heard = Arc<Mutex<Vec<Value>>>;

/// A consumer that notes what it is told about each charge.
fn listener(service: &Service) -> (Consumer, Heard) {
    let heard = Heard::default();
    let notes = heard.clone();
    let consumer =
        consumer(service).handle("charged", async move |_, told: Message<Outcome<Charge>>| {
            let cents = told.request.as_ref().map(|charge| charge.cents);
            let note = json!([
                told.id,
                told.state.to_string(),
                told.status,
                told.result,
                cents,
                told.header("tenant")
            ]);
            notes.lock().unwrap().push(note);
            Ok(())
        });
    (consumer, heard)
}

async fn wait_until_heard(heard: &Heard, note: Value) {
    eventually_eq(&note.to_string(), true, async || heard.lock().unwrap().contains(&note)).await;
}

#[tokio::test]
async fn an_outcome_has_the_request_its_headers_and_the_status_and_the_testkit_makes_the_same() {
    let api = HttpServer::start(|request| match request.header("idempotency-key") {
        Some("lost") => Answer::drop_connection(),
        Some("declined") => Answer::status(402).body(r#"{"code": "no_funds"}"#),
        _ => Answer::status(201),
    })
    .await;
    let service = receiver().await;
    service.configure(&format!("[send.charge]\nurl = '{}'\non_outcome = 'charged'", api.url("/")));
    let enqueue = format!(
        r#"select onceward.enqueue('{}', 'charge', id, payload, headers => '{{"tenant": "north"}}')
        from (values ('declined', '{{"cents": 12}}'), ('lost', '{{"cents": 13}}'), ('xml', '<cents/>'),
            ('large', '{{"cents": 14}}' || repeat(' ', 1 << 20))) charges (id, payload)"#,
        service.name()
    );
    service.execute(&enqueue).await;
    let (consumer, heard) = listener(&service);
    let _workers =
        tokio::join!(Running::consumer(consumer, service.amqp_url()), service.start("relay"));

    let declined = json!(["declined", "rejected", 402, {"code": "no_funds"}, 12, "north"]);
    wait_until_heard(&heard, declined.clone()).await;
    wait_until_heard(&heard, json!(["xml", "completed", 201, null, null, "north"])).await;
    wait_until_heard(&heard, json!(["large", "completed", 201, null, null, "north"])).await;
    wait_until_heard(&heard, json!(["lost", "uncertain", null, null, 13, "north"])).await;

    for (arguments, refusal) in [
        (["lost", "--as", "applied", "--result", "ch_7"], "not JSON"),
        (["lost", "--as", "cancelled", "--result", "7"], "only what is resolved as applied"),
        (["--all", "--as", "applied", "--result", "7"], "name one ID"),
    ] {
        assert_contains!(
            service.cli(&[&["ops", "resolve"], &arguments[..]].concat()).await.exited(2).stderr,
            refusal
        );
    }
    let resolve =
        ["ops", "resolve", "lost", "--as", "applied", "--result", r#"{"charge": "ch_7"}"#];
    service.json(&[&resolve[..], &["--dry-run"]].concat()).await;
    assert_eq!(service.delivery("lost").await["result"], Value::Null);
    service.json(&resolve).await;
    wait_until_heard(&heard, json!(["lost", "completed", null, {"charge": "ch_7"}, 13, "north"]))
        .await;
    service.json(&["ops", "resolve", "declined", "--as", "applied", "--result", "8"]).await;
    wait_until_heard(&heard, json!(["declined", "completed", null, 8, 12, "north"])).await;

    let (consumer, heard) = listener(&service);
    let ending =
        Ending::new(OutcomeState::Rejected).status(402).result(json!({"code": "no_funds"}));
    let charge = &enqueued(service.pool(), service.name()).await.unwrap()[0];
    deliver(&consumer, &charge.outcome("charged", ending)).await.unwrap();
    assert_eq!(*heard.lock().unwrap(), [declined]);
}

#[tokio::test]
async fn a_found_result_waits_for_the_receivers_tombstone_and_yields_to_the_receivers_own() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    receiver.install_fussy().await;
    pair.receive_with(FUSSY, "");
    pair.send_with("on_outcome = 'charged'\ntimeout = '1h'");
    let (consumer, heard) = listener(sender);
    let _listener = Running::consumer(consumer, sender.amqp_url()).await;
    let (_relay, _consumer) = pair.start().await;
    sender.enqueue(KIND, "parked", r#"{"cents": 1, "break": "a bug"}"#).await;
    sender.wait_for_state("parked", "failed").await;
    sender.json(&["ops", "resolve", "parked", "--as", "applied", "--result", "\"by hand\""]).await;
    wait_until_heard(&heard, json!(["parked", "completed", null, "by hand", 1, null])).await;
    assert_eq!(sender.delivery("parked").await["result"], "by hand");

    let gate = receiver.close_gate().await;
    sender.enqueue(KIND, "running", r#"{"cents": 2}"#).await;
    receiver.wait_for_blocked(1).await;
    sender.json(&["ops", "resolve", "running", "--as", "applied", "--result", "\"by hand\""]).await;
    gate.rollback().await.unwrap();
    assert!(sender.wait_for_state("running", "completed").await["result"].is_number());
}

#[tokio::test]
async fn an_event_with_optional_subscribers_is_published_though_nobody_listens() {
    let service = receiver().await;
    let (amqp, name) = (service.amqp().await, service.scratch().broker_name("events"));
    amqp.declare_exchange(&name, lapin::ExchangeKind::Fanout).await;
    service.configure("[send.optional]\nto = ['billing']\nsubscribers = 'optional'");
    assert_contains!(
        service.cli(&["relay"]).await.exited(2).stderr,
        "subscribers needs an exchange"
    );
    service.configure(&format!(
        "[send.optional]\nexchange = '{name}'\nsubscribers = 'optional'
         [send.required]\nexchange = '{name}'\nsubscribers = 'required'
         [send.no-exchange]\nexchange = '{name}-missing'\nsubscribers = 'optional'"
    ));
    for kind in ["optional", "required", "no-exchange"] {
        service.enqueue(kind, kind, "{}").await;
    }
    let _relay = service.start("relay").await;

    let published = service.wait_for_state("optional", "published").await;
    assert_eq!(published["attempts"][0]["detail"], "nobody subscribes to it");
    for id in ["required", "no-exchange"] {
        let outcome = async || service.delivery(id).await["attempts"][0]["outcome"].take();
        eventually_eq(id, json!("never_arrived"), outcome).await;
    }
}
