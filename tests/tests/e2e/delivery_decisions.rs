//! People's decisions at a sender: replay, cancel, resolve, reopen and compensate.

use onceward_tests::{Answer, HttpServer, KIND, Pair, QUICK, Service, eventually_eq};
use serde_json::json;

use crate::ONCEWARD;

async fn enqueue_with_ordering_key(sender: &Service, id: &str, payload: &str) {
    let name = sender.name();
    sender
        .execute(&format!(
            "select onceward.enqueue('{name}', '{KIND}', '{id}', '{payload}', 'line')"
        ))
        .await;
}

#[tokio::test]
async fn only_the_receivers_tombstone_makes_a_resolve_final_and_frees_the_key() {
    let pair = Pair::new(ONCEWARD).await;
    pair.send_with(QUICK);
    let (Pair { sender, receiver }, (_relay, mut consumer)) = (&pair, pair.start().await);
    enqueue_with_ordering_key(sender, "first", r#"{"total": "bad"}"#).await;
    enqueue_with_ordering_key(sender, "second", r#"{"total": 2}"#).await;
    sender.wait_for_state("first", "failed").await;
    let key = receiver.wait_for_errors(1).await[0]["key"].to_string();
    consumer.terminate().await;

    let resolved =
        sender.json(&["ops", "resolve", "first", "--as", "applied", "--by", "finance"]).await;
    assert_eq!(resolved["asking_receiver"], 1);
    sender.cli(&["ops", "replay", "first"]).await.exited(1);
    sender.enqueue(KIND, "free", r#"{"total": 3}"#).await;
    sender.wait_for_state("free", "sent").await;
    let (first, second) = (sender.delivery("first").await, sender.delivery("second").await);
    assert_eq!(
        [&first["state"], &first["reason"], &second["waiting_for"]],
        ["failed", "resolving", "first"]
    );

    let _consumer = receiver.start("consume").await;
    let first = sender.wait_for_state("first", "completed").await;
    assert_eq!([&first["reason"], &first["decisions"][0]["by"]], ["by_hand", "finance"]);
    receiver.wait_for_effects(2).await;
    receiver.wait_for_inbox(sender.name(), "first", "cancelled").await;
    for verb in ["replay", "restore"] {
        receiver.cli(&["errors", verb, &key]).await.exited(1);
    }
}

#[tokio::test]
async fn a_copy_that_arrives_after_its_cancellation_takes_no_effect() {
    let pair = Pair::new(ONCEWARD).await;
    let (Pair { sender, receiver }, _relay) = (&pair, pair.sender.start("relay").await);
    pair.enqueue(1..=1).await;
    let (amqp, queue) = (receiver.amqp().await, receiver.queue());
    eventually_eq("it is queued", Some(1), async || amqp.depth(&queue).await).await;
    let delayed = amqp.get(&queue).await.unwrap();
    sender.cli(&["ops", "cancel", "op-1"]).await.success();
    let mut consumer = receiver.start("consume").await;
    sender.wait_for_state("op-1", "cancelled").await;

    receiver.publish_all([(delayed.properties, delayed.body)]).await;
    pair.enqueue(2..=2).await;
    sender.wait_for_state("op-2", "completed").await;
    assert!(consumer.terminate().await.success());
    receiver.assert_all_acknowledged().await;
    assert_eq!(receiver.effects().await, ["op-2"]);
}

#[tokio::test]
async fn a_cancel_that_comes_too_late_reports_the_effect_and_a_forced_one_is_unverified() {
    let pair = Pair::new(ONCEWARD).await;
    pair.receiver.configure(&format!("[consume]\nconcurrency = 1\n[receive.'{KIND}']\nsql = '''select pg_advisory_xact_lock(1)'''"));
    pair.send_with(QUICK);
    let (Pair { sender, receiver }, _workers) = (&pair, pair.start().await);
    let mut gate = receiver.pool().begin().await.unwrap();
    sqlx::query("select pg_advisory_xact_lock(1)").execute(&mut *gate).await.unwrap();
    pair.enqueue(1..=1).await;
    receiver.wait_for_inbox(sender.name(), "op-1", "in_progress").await;
    pair.enqueue(2..=3).await;
    sender.wait_for_deliveries("sent", 3).await;

    sender.cli(&["ops", "cancel", "op-1", "op-2"]).await.success();
    sender.cli(&["ops", "resolve", "op-3", "--as", "cancelled", "--force"]).await.success();
    assert_eq!(sender.wait_for_state("op-3", "cancelled").await["reason"], "unverified");
    sender.wait_for_state("op-2", "cancelled").await;
    assert_eq!(sender.delivery("op-1").await["state"], "sent");

    gate.commit().await.unwrap();
    for id in ["op-1", "op-3"] {
        sender.wait_for_state(id, "completed").await;
    }
    receiver.wait_for_inbox(sender.name(), "op-2", "cancelled").await;
}

#[tokio::test]
async fn what_never_left_is_cancelled_at_once_even_without_an_agreement() {
    let pair = Pair::new(ONCEWARD).await;
    let (sender, name) = (&pair.sender, pair.sender.name());
    sender
        .execute(&format!(
            "select onceward.enqueue('{name}', 'no.agreement', 'stray', '1', 'line')"
        ))
        .await;
    sender
        .execute(&format!(
            "select onceward.enqueue('{name}', '{KIND}', 'later', '1', 'line', now() + '1 day')"
        ))
        .await;
    enqueue_with_ordering_key(sender, "behind", r#"{"total": 1}"#).await;
    let _workers = pair.start().await;
    assert_eq!(sender.json(&["ops", "cancel", "--all", "--dry-run"]).await["matched"], 3);
    assert_eq!(sender.json(&["ops", "cancel", "stray", "later"]).await["changed"], 2);
    pair.completed(1).await;
    assert_eq!(sender.json(&["status"]).await["outbox"]["cancelled"], 2);
    assert_eq!(sender.delivery("stray").await["decisions"][0]["action"], "cancel");
    assert_eq!(pair.receiver.effects().await, ["behind"]);
}

#[tokio::test]
async fn a_cancel_counts_an_operation_that_is_routed_while_it_counts() {
    let pair = Pair::new(ONCEWARD).await;
    let (sender, (mut relay, _consumer)) = (&pair.sender, pair.start().await);
    pair.enqueue(1..=1).await;
    pair.completed(1).await;
    assert!(relay.terminate().await.success());
    pair.enqueue(2..=2).await;

    // This transaction does a relay's work, at the moment when the count reaches `unrouted`.
    let mut routing = sender.pool().begin().await.unwrap();
    let route = "lock table onceward.unrouted;
        with taken as (delete from onceward.unrouted returning operation)
        insert into onceward.delivery (operation, route, due_at)
        select operation, (select route from onceward.delivery), now() from taken";
    sqlx::raw_sql(route).execute(&mut *routing).await.unwrap();
    let commit = async {
        sender.wait_for_blocked(1).await;
        routing.commit().await.unwrap();
    };
    let (counted, ()) = tokio::join!(sender.json(&["ops", "cancel", "--all", "--dry-run"]), commit);
    assert_eq!(counted["matched"], 1);
}

#[tokio::test]
async fn a_bulk_replay_leaves_alone_a_request_that_it_could_double() {
    let server = HttpServer::answering([
        Answer::drop_connection(),
        Answer::status(401),
        Answer::status(200),
    ])
    .await;
    let sender = Service::new(ONCEWARD, "shop").await.install().await;
    sender.configure(&format!("[send.charge]\nurl = '{}'", server.url("/charges")));
    let _relay = sender.start("relay").await;
    for (id, state) in [("doubtful", "uncertain"), ("refused", "failed")] {
        sender.enqueue("charge", id, "{}").await;
        sender.wait_for_state(id, state).await;
    }
    let report = sender.json(&["ops", "replay", "--all", "--yes", "--wait"]).await;
    assert_eq!([&report["matched"], &report["changed"]], [2, 1]);
    assert_eq!(sender.delivery("refused").await["attempts"][1]["reason"], "operator");
    sender.cli(&["ops", "cancel", "doubtful"]).await.exited(1);
    sender.cli(&["ops", "resolve", "doubtful", "--as", "applied"]).await.success();
    sender.wait_for_deliveries("completed", 2).await;
    let requests = server.requests();
    let keys: Vec<_> =
        requests.iter().map(|request| request.header("idempotency-key").unwrap()).collect();
    assert_eq!(keys, ["doubtful", "refused", "refused"]);
}

#[tokio::test]
async fn a_wrong_rejection_can_be_reopened_again_and_again_until_it_takes_effect_once() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    receiver
        .execute(
            "create table limits as select 0 as credit;
        create function book(op text) returns void language plpgsql as $$ begin
            if (select credit from limits) = 0 then perform onceward.reject('credit limit'); end if;
            insert into ledger (op) values (book.op);
        end $$",
        )
        .await;
    pair.receive_with("select book($1)", "");
    let _workers = pair.start().await;
    pair.enqueue(1..=1).await;
    sender.wait_for_state("op-1", "rejected").await;
    sender.cli(&["ops", "replay", "op-1"]).await.exited(1);
    let reopened = sender.cli(&["ops", "reopen", "op-1", "--wait"]).await.success();
    assert!(reopened.stderr.contains("Order no longer holds"), "{reopened}");
    assert_eq!(sender.delivery("op-1").await["attempts"][1]["outcome"], "rejected");

    receiver.execute("update limits set credit = 1").await;
    sender.cli(&["ops", "reopen", "op-1", "--wait"]).await.success();
    pair.completed(1).await;
    sender.cli(&["ops", "reopen", "op-1"]).await.exited(1);
    receiver.cli(&["inbox", "reopen", sender.name(), "op-1"]).await.exited(1);
}

#[tokio::test]
async fn a_compensation_needs_an_authority_from_the_agreement_and_is_linked_both_ways() {
    let pair = Pair::new(ONCEWARD).await;
    let (sender, _consumer) = (&pair.sender, pair.receiver.start("consume").await);
    pair.send_with("compensators = ['finance-lead']");
    let mut relay = sender.start("relay").await;
    pair.enqueue(1..=1).await;
    pair.completed(1).await;
    sender.write("refund.json", r#"{"total": -1}"#);
    let compensate =
        ["ops", "compensate", "op-1", KIND, "refund-1", "refund.json", "--by", "finance-lead"];
    let refused = sender.cli(&compensate).await.exited(1);
    assert!(refused.stderr.contains("may not authorise"), "{refused}");

    let token =
        sender.cli(&["token", "create", "finance-lead", "--role", "operator"]).await.success();
    for (token, is_allowed) in [(token.stdout.trim(), true), ("made-up", false)] {
        let mut rehearsal = sender.command(&[&compensate[..], &["--dry-run"]].concat());
        assert_eq!(
            rehearsal.env("ONCEWARD_TOKEN", token).output().unwrap().status.success(),
            is_allowed
        );
    }

    let role: String =
        sqlx::query_scalar("select session_user::text").fetch_one(sender.pool()).await.unwrap();
    relay.terminate().await;
    pair.send_with(&format!("compensators = ['{role}']"));
    let _relay = sender.start("relay").await;
    let mistyped = ["ops", "compensate", "op-1", "refnud", "refund-1", "refund.json", "--dry-run"];
    let warned = sender.cli(&mistyped).await.success();
    assert!(warned.stderr.contains("\"refnud\"; check its spelling"), "{warned}");
    let first = sender.json(&compensate).await;
    assert_eq!((&first["new"], first["warnings"].as_array().unwrap().len()), (&true.into(), 0));
    assert_eq!(sender.json(&compensate).await["new"], false);
    pair.completed(2).await;
    assert_eq!(sender.operation("op-1").await["compensated_by"], json!(["refund-1"]));
    assert_eq!(sender.operation("refund-1").await["compensates"], "op-1");
}
