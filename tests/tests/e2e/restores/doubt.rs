//! A restore never doubles an outside effect, whether or not anybody declares it.

use std::collections::BTreeSet;

use lapin::types::{AMQPValue, FieldTable};
use onceward_consumer::{Failure, Message, Receive, Tx};
use onceward_tests::{
    Amqp, Answer, BOOK, HttpServer, KIND, Pair, QUICK, Running, Service, eventually_eq, properties,
    table,
};
use serde_json::Value;

use super::{dump, restore, wait_for_warning};
use crate::ONCEWARD;
use crate::rust_handlers::consumer;

/// A handler that books its message, and enqueues each of `kinds` with an ID that is derived from it.
fn book_and_enqueue(service: &Service, kinds: &[&str]) -> String {
    let name = service.name();
    let calls = kinds
        .iter()
        .map(|kind| format!("onceward.enqueue('{name}', '{kind}', '{kind}-' || $1, $2::text)"));
    format!(
        "with booked as (insert into ledger (op) values ($1)) select {}",
        Vec::from_iter(calls).join(" and ")
    )
}

fn posts(api: &HttpServer, path: &str) -> usize {
    api.requests().iter().filter(|it| it.method == "POST" && it.path == path).count()
}

#[tokio::test]
async fn a_handler_that_runs_again_repeats_each_request_only_as_its_replay_rule_allows() {
    let api = HttpServer::answering([Answer::status(200)]).await;
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    pair.send_with(QUICK);
    let steps = format!(
        "[send.never]\nurl = '{}'\n
         [send.keyed]\nurl = '{}'\nreplay = 'idempotent'\ndedup_window = '1h'\n
         [send.asked]\nurl = '{asked}'\nreplay = 'if_absent'\nstatus_url = '{asked}/{{id}}'\nsettle = '1s'\n",
        api.url("/never"),
        api.url("/keyed"),
        asked = api.url("/asked"),
    );
    pair.receive_with(&book_and_enqueue(receiver, &["never", "keyed", "asked"]), &steps);
    let backup = dump(receiver).await;
    let (_relay, mut consumer) = pair.start().await;
    let mut charging = receiver.start("relay").await;
    pair.enqueue(1..=5).await;
    pair.completed(5).await;
    receiver.wait_for_deliveries("completed", 15).await;
    tokio::join!(consumer.terminate(), charging.terminate());
    restore(receiver, &backup).await;

    // Nobody tells the receiver. A new operation comes before the lost ones, and flows as usual.
    let _workers = tokio::join!(receiver.start("consume"), receiver.start("relay"));
    wait_for_warning(sender, "has lost 5 completed operations").await;
    pair.enqueue(6..=6).await;
    sender.wait_for_state("op-6", "completed").await;
    sender.cli(&["reconcile", "--to", receiver.name(), "--wait"]).await.success();
    pair.completed(6).await;
    receiver.wait_for_deliveries("completed", 13).await;
    receiver.wait_for_deliveries("uncertain", 5).await;
    assert_eq!(["/never", "/keyed", "/asked"].map(|path| posts(&api, path)), [6, 11, 6]);
    assert_eq!(receiver.delivery("never-op-1").await["reason"], "sender_restored");

    // A person who has looked it up may still send it, and it is not put in doubt again.
    receiver.cli(&["ops", "replay", "never-op-1"]).await.success();
    receiver.wait_for_state("never-op-1", "completed").await;
    for service in [sender, receiver] {
        service.cli(&["audit"]).await.success();
    }
}

#[tokio::test]
async fn a_late_copy_of_a_first_attempt_repeats_no_request_after_a_restore() {
    let api = HttpServer::answering([Answer::status(200)]).await;
    let pair = Pair::new(ONCEWARD).await;
    let (Pair { sender, receiver }, _relay) = (&pair, pair.sender.start("relay").await);
    let step = format!("[send.charge]\nurl = '{}'", api.url("/charge"));
    pair.receive_with(&book_and_enqueue(receiver, &["charge"]), &step);
    let backup = dump(receiver).await;
    pair.enqueue(1..=1).await;
    let (amqp, queue) = (receiver.amqp().await, receiver.queue());
    eventually_eq("it is queued", Some(1), async || amqp.depth(&queue).await).await;
    let first = amqp.get(&queue).await.unwrap();
    let copy = || [(first.properties.clone(), first.body.clone())];

    receiver.publish_all(copy()).await;
    let mut workers = tokio::join!(receiver.start("consume"), receiver.start("relay"));
    sender.wait_for_state("op-1", "completed").await;
    receiver.wait_for_deliveries("completed", 1).await;
    tokio::join!(workers.0.terminate(), workers.1.terminate());
    restore(receiver, &backup).await;

    // The broker does not call this a redelivery, as when a node that was cut off passes it on.
    let _workers = tokio::join!(receiver.start("consume"), receiver.start("relay"));
    wait_for_warning(sender, "has lost 1 completed operation").await;
    receiver.publish_all(copy()).await;
    receiver.wait_for_deliveries("uncertain", 1).await;
    assert_eq!(posts(&api, "/charge"), 1);
}

#[tokio::test]
async fn doubt_passes_through_other_services_and_through_on_outcome() {
    let api = HttpServer::answering([Answer::status(200)]).await;
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender: orders, receiver: billing } = &pair;
    let ledger = Service::new(ONCEWARD, "ledger").await.install().await;
    pair.send_with(QUICK);
    // The IDs are random, so the service downstream cannot tell a repeat by itself.
    let random = |service: &Service, kind: &str| {
        format!(
            "select onceward.enqueue('{}', '{kind}', gen_random_uuid()::text, '{{}}'::text)",
            service.name()
        )
    };
    let url = api.url("/charge");
    pair.receive_with(
        &random(billing, "post"),
        &format!("[send.post]\nto = ['{}']", ledger.name()),
    );
    ledger.configure(&format!(
        "[receive.post]\nsql = \"{}\"\n[send.note]\nto = ['{}']\non_outcome = 'noted'\n
         [receive.note]\nsql = 'select 1'\n[receive.noted]\nsql = \"{}\"\n[send.charge]\nurl = '{url}'",
        random(&ledger, "note"),
        ledger.name(),
        random(&ledger, "charge"),
    ));
    let backup = dump(billing).await;
    let (_relay, mut consumer) = pair.start().await;
    let mut relay = billing.start("relay").await;
    let _ledger_workers = tokio::join!(ledger.start("consume"), ledger.start("relay"));
    pair.enqueue(1..=3).await;
    ledger.wait_for_deliveries("completed", 9).await;
    tokio::join!(consumer.terminate(), relay.terminate());
    restore(billing, &backup).await;

    let _workers = tokio::join!(billing.start("consume"), billing.start("relay"));
    orders.cli(&["reconcile", "--to", billing.name(), "--wait"]).await.success();
    pair.enqueue(4..=4).await;
    ledger.wait_for_deliveries("uncertain", 3).await;
    ledger.wait_for_deliveries("completed", 18).await;
    assert_eq!(posts(&api, "/charge"), 4);
    // Each of the seven runs caused a note, its outcome and a charge.
    assert_eq!(ledger.count("onceward.cause where receiver is not null").await, 14);
    assert_eq!(ledger.count("onceward.cause where receiver is null").await, 7);
}

#[tokio::test]
async fn a_sender_notices_its_own_restore_and_doubts_only_what_was_in_the_backup() {
    let api = HttpServer::answering([Answer::status(200)]).await;
    let sender = Service::new(ONCEWARD, "orders").await.install().await;
    sender.configure(&format!("[send.charge]\nurl = '{}'", api.url("/charge")));
    sender.enqueue("charge", "old", "{}").await;
    let backup = dump(&sender).await;
    let mut relay = sender.start("relay").await;
    sender.wait_for_state("old", "completed").await;
    relay.terminate().await;
    restore(&sender, &backup).await;

    // It is enqueued before any worker has seen the restored database.
    sender.cli_with_input(&["send", "charge", "new"], b"{}").await.success();
    let _relay = sender.start("relay").await;
    sender.wait_for_state("new", "completed").await;
    sender.wait_for_state("old", "uncertain").await;
    assert_eq!(posts(&api, "/charge"), 2);
}

#[tokio::test]
async fn when_both_sides_are_restored_a_first_attempt_is_still_known_for_a_repeat() {
    let api = HttpServer::answering([Answer::status(200)]).await;
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    let step = format!("[send.charge]\nurl = '{}'", api.url("/charge"));
    pair.receive_with(&book_and_enqueue(receiver, &["charge"]), &step);
    pair.enqueue(1..=1).await;
    let backups = tokio::join!(dump(sender), dump(receiver));
    let (mut relay, mut consumer) = pair.start().await;
    let mut charging = receiver.start("relay").await;
    receiver.wait_for_deliveries("completed", 1).await;
    tokio::join!(relay.terminate(), consumer.terminate(), charging.terminate());
    tokio::join!(restore(sender, &backups.0), restore(receiver, &backups.1));

    let _workers = (pair.start().await, receiver.start("relay").await);
    receiver.wait_for_deliveries("uncertain", 1).await;
    assert_eq!(posts(&api, "/charge"), 1);
}

#[tokio::test]
async fn an_outcome_from_the_forgotten_history_is_not_heard_beside_the_new_one() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    pair.send_with(
        "on_outcome = 'done'\n[receive.done]\nsql = \"insert into ledger (op) values ($2->>'id')\"",
    );
    sender.cli(&["topology"]).await.success();
    let backup = dump(sender).await;
    let (mut relay, _consumer) = pair.start().await;
    sender.enqueue("elsewhere", "takes-a-key", "{}").await;
    pair.enqueue(1..=1).await;
    // The sender's consumer is not running, so the outcome waits in its queue.
    sender.wait_for_deliveries("sent", 1).await;
    sender.wait_for_state("op-1", "completed").await;
    sender.wait_for_deliveries("sent", 1).await;
    relay.terminate().await;
    restore(sender, &backup).await;

    let _workers = tokio::join!(sender.start("relay"), sender.start("consume"));
    pair.enqueue(1..=1).await;
    sender.wait_for_deliveries("completed", 2).await;
    assert_eq!(sender.effects().await, ["op-1"]);
    assert_eq!(receiver.effects().await, ["op-1"]);
}

#[tokio::test]
async fn a_forgotten_outcome_that_comes_after_the_new_one_is_no_conflict() {
    let sender = Service::new(ONCEWARD, "orders").await.install().await;
    sender.configure("[receive.done]\nsql = 'insert into ledger (op) values ($1)'");
    let backup = dump(&sender).await;
    let before: String = sqlx::query_scalar("select to_json(now()) #>> '{}'")
        .fetch_one(sender.pool())
        .await
        .unwrap();
    restore(&sender, &backup).await;
    let consumer = sender.start("consume").await;

    let (id, amqp) = ("op-1/outcome/1.1.1", Amqp::connect(sender.amqp_url()).await);
    let send = async |body: &'static str, enqueued: &str| {
        let mut headers = FieldTable::default();
        let receipts = format!("onceward.{}.receipts", sender.name());
        for (name, value) in [
            ("onceward-attempt", "1"),
            ("onceward-enqueued", enqueued),
            ("onceward-receipts", &receipts),
        ] {
            headers.insert(name.into(), AMQPValue::LongString(value.into()));
        }
        let message = (properties(sender.name(), "done", id).with_headers(headers), body);
        amqp.publish_all(&sender.queue(), "done", [message]).await;
    };
    send(r#"{"attempts": 2}"#, "9000-01-01T00:00:00Z").await;
    sender.wait_for_effects(1).await;
    send(r#"{"attempts": 1}"#, &before).await;
    consumer.wait_for_log("dropped an outcome from before the database went back").await;
    sender.assert_nothing_ever_failed().await;
}

#[tokio::test]
async fn each_member_of_a_group_is_the_cause_of_what_it_enqueues() {
    let pair = Pair::new(ONCEWARD).await;
    let receiver = &pair.receiver;
    pair.receive_with(&book_and_enqueue(receiver, &["next"]), "group = 16");
    let _workers = pair.start().await;
    pair.enqueue(1..=200).await;
    pair.completed(200).await;

    let causes = "onceward.cause c join onceward.operation o on o.key = c.operation";
    assert_eq!(receiver.count(&format!("{causes} where o.id = 'next-' || c.id")).await, 200);
    assert!(receiver.count("(select distinct handled_at from onceward.cause) groups").await < 200);
    assert_eq!(receiver.count("onceward.operation where headers is not null").await, 0);
    receiver.assert_nothing_ever_failed().await;
}

#[tokio::test]
async fn an_old_message_stays_in_doubt_in_a_batch_with_messages_that_carry_no_time() {
    let Pair { receiver, .. } = Pair::new(ONCEWARD).await;
    receiver.cli(&["topology"]).await.success();
    receiver.execute("update onceward.lineage set went_back_at = now() - interval '2 days'").await;
    let old = table(&[("onceward-first-sent", "2020-01-01T00:00:00Z")]);
    let messages = (1..=20).flat_map(|n| {
        let dated = properties("shop", KIND, &format!("old-{n}")).with_headers(old.clone());
        [(dated, "{}"), (properties("shop", KIND, &format!("undated-{n}")), "{}")]
    });
    receiver.publish_all(messages).await;

    let follow_up = async |tx: &mut Tx<'_>, batch: Vec<Message<Value>>| {
        let enqueue = sqlx::query(
            "with booked as (insert into ledger (op, total) select unnest($1), cardinality($1))
             select onceward.enqueue('billing', 'next', id, '{}'::text) from unnest($1) id",
        );
        enqueue.bind(Vec::from_iter(batch.iter().map(Message::id))).execute(&mut **tx).await?;
        Ok::<_, Failure>(vec![(); batch.len()])
    };
    let batches = consumer(&receiver).handle_batch(KIND, Receive::new(), follow_up);
    let _consumer = Running::consumer(batches, receiver.amqp_url()).await;
    receiver.wait_for_effects(40).await;

    assert!(receiver.count("ledger where total > 2").await > 0, "no batch was mixed");
    let doubtful = "onceward.operation where headers -> 'onceward-doubt-since' is not null";
    assert_eq!(receiver.count(&format!("{doubtful} and id like 'old-%'")).await, 20);
}

#[tokio::test]
async fn a_move_that_is_declared_lossless_puts_nothing_in_doubt() {
    let api = HttpServer::answering([Answer::status(200)]).await;
    let sender = Service::new(ONCEWARD, "orders").await.install().await;
    sender.configure(&format!("[send.'{KIND}']\nurl = '{}'", api.url("/charge")));
    sender.enqueue_many(KIND, 1..=3).await;
    let declare = ["reconcile", "--nothing-lost", "--yes"];
    assert!(sender.cli(&declare).await.exited(1).stderr.contains("no move to declare"));
    restore(&sender, &dump(&sender).await).await;

    sender.cli(&declare).await.success();
    let _relay = sender.start("relay").await;
    sender.wait_for_deliveries("completed", 3).await;
    eventually_eq("each is requested once", 3, async || {
        BTreeSet::from_iter(api.requests().into_iter().map(|request| request.body)).len()
    })
    .await;
}

#[tokio::test]
async fn on_outcome_hears_only_once_of_a_completion_that_was_lost_and_brought_back() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    pair.send_with(
        "on_outcome = 'done'\n[receive.done]\nsql = \"insert into ledger (op) values ($2->>'id')\"",
    );
    let backup = dump(receiver).await;
    let ((_relay, mut consumer), _own) = tokio::join!(pair.start(), sender.start("consume"));
    pair.enqueue(1..=3).await;
    sender.wait_for_deliveries("completed", 6).await;
    consumer.terminate().await;
    restore(receiver, &backup).await;

    let _consumer = receiver.start("consume").await;
    assert_eq!(sender.json(&["reconcile", "--to", receiver.name(), "--wait"]).await["lost"], 3);
    receiver.wait_for_effects(3).await;
    assert_eq!(sender.count("onceward.operation where type = 'done'").await, 3);
}

#[tokio::test]
async fn a_delay_longer_than_the_forgotten_time_ends_a_doubt() {
    let sender = Service::new(ONCEWARD, "billing").await.install().await;
    let name = sender.name();
    let next = |id: &str, delay: &str| {
        format!(
            "onceward.enqueue('{name}', 'next', '{id}', '{{}}'::text, not_before => now() + '{delay}')"
        )
    };
    sender.configure(&format!(
        "[send.renew]\nto = ['{name}']\n[receive.renew]\nsql = \"select {} and {}\"",
        next("soon", "1 millisecond"),
        next("next-month", "30 days"),
    ));
    sender.enqueue("renew", "renew-1", "{}").await;
    restore(&sender, &dump(&sender).await).await;

    // It may have left already, so it cannot be cancelled as if it had not.
    sender.cli(&["ops", "cancel", "renew-1"]).await.exited(1);
    let _workers = tokio::join!(sender.start("relay"), sender.start("consume"));
    sender.wait_for_state("renew-1", "completed").await;
    let doubtful = "onceward.operation where headers -> 'onceward-doubt-since' is not null";
    assert_eq!(sender.count(&format!("{doubtful} and id = 'soon'")).await, 1);
    assert_eq!((sender.count(doubtful).await, sender.count("onceward.operation").await), (1, 3));
}

#[tokio::test]
async fn a_restored_sender_does_not_pass_off_as_new_what_its_receiver_has_purged() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    pair.enqueue(1..=1).await;
    let backup = dump(sender).await;
    let (mut relay, _consumer) = pair.start().await;
    pair.completed(1).await;
    relay.terminate().await;
    pair.receive_with(BOOK, "[retention]\ninbox = '1ms'");
    receiver.cli(&["purge"]).await.success();
    restore(sender, &backup).await;

    let _relay = sender.start("relay").await;
    assert_eq!(sender.wait_for_state("op-1", "uncertain").await["reason"], "too_old");
    assert_eq!(receiver.effects().await, ["op-1"]);
}

#[tokio::test]
async fn the_application_cannot_cancel_what_a_forgotten_history_may_have_sent() {
    let pair = Pair::new(ONCEWARD).await;
    let sender = &pair.sender;
    sender.cli(&["pause"]).await.success();
    let mut relay = sender.start("relay").await;
    super::enqueue(sender, (1, 1), "null").await;
    super::enqueue(sender, (2, 2), "now() + interval '1 day'").await;
    sender.wait_for_deliveries("pending", 2).await;
    eventually_eq("both are routed", 0, async || sender.count("onceward.unrouted").await).await;
    relay.terminate().await;
    super::enqueue(sender, (3, 3), "null").await;
    super::enqueue(sender, (4, 4), "now() + interval '1 day'").await;
    restore(sender, &dump(sender).await).await;

    let cancel =
        "select array_agg(onceward.cancel($1, 'op-' || n) order by n) from generate_series(1, 4) n";
    let answers = sqlx::query_scalar::<_, Vec<bool>>(cancel).bind(sender.name());
    assert_eq!(answers.fetch_one(sender.pool()).await.unwrap(), [false, true, false, true]);
}
