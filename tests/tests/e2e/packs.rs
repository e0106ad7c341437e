//! Packs: many operations in one broker message, each of which fares as if it had come alone.

use anyhow::ensure;
use onceward_producer::{Operation, Outbox};
use onceward_tests::{
    FUSSY, KIND, Pair, QUICK, Received, Service, Worker, assert_contains, each, eventually,
    eventually_eq,
};
use serde_json::{Value, json};

use crate::ONCEWARD;

const PATIENT: &str = "backoff_min = '50ms'\nbackoff_max = '500ms'\nmax_attempts = 2\n";

/// A pair whose relay runs and sends packs of up to `size`. Its consumer has asked for packs and
/// has been stopped, and its ledger is empty.
async fn packing(send: &str, receive: &str, size: i32) -> (Pair, Worker) {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    receiver.install_fussy().await;
    pair.send_with(send);
    pair.receive_with(FUSSY, receive);
    let (relay, mut consumer) = pair.start().await;
    let mut round = 0;
    eventually("operations have travelled in a pack", async || {
        round += 1;
        let ids = [format!("warm-{round}-a"), format!("warm-{round}-b")];
        enqueue(sender, ids.each_ref().map(|id| Operation::bytes(KIND, id, "{}"))).await;
        sender.wait_for_deliveries("completed", 2 * round).await;
        ensure!(sender.count("onceward.attempt where carriage = 'pack'").await > 0);
        Ok(())
    })
    .await;
    consumer.terminate().await;
    // The size that the consumer asked for depends on how busy this machine is.
    sender.execute(&format!("update onceward.pack_size set members = {size}")).await;
    receiver.execute("truncate ledger").await;
    (pair, relay)
}

async fn enqueue(sender: &Service, operations: impl IntoIterator<Item = Operation>) {
    let (outbox, mut tx) = (Outbox::new(sender.name()), sender.pool().begin().await.unwrap());
    for operation in operations {
        outbox.enqueue(&mut tx, operation).await.unwrap();
    }
    tx.commit().await.unwrap();
}

/// The operations `a1`, `a2` and so on, with these payloads and one ordering key.
fn run(payloads: &[&str]) -> Vec<Operation> {
    let operation =
        |(n, payload)| Operation::bytes(KIND, format!("a{n}"), payload).ordering_key("a");
    (1..).zip(payloads.iter().copied()).map(operation).collect()
}

/// Takes the next pack with members out of the receiver's queue.
async fn take_pack(receiver: &Service) -> Received {
    let amqp = receiver.amqp().await;
    eventually("a pack is in the queue", async || {
        let is_pack = |it: &Received| it.routing_key == "onceward.pack" && it.body.len() > 5;
        amqp.get(&receiver.packs_queue()).await.filter(is_pack).ok_or(anyhow::anyhow!("none"))
    })
    .await
}

async fn put_back(receiver: &Service, pack: &Received) {
    let (amqp, properties) = (receiver.amqp().await, pack.properties.clone());
    amqp.publish(&pack.exchange, &pack.routing_key, properties, &pack.body).await;
}

async fn wait_until_finished(sender: &Service) {
    let open = "onceward.delivery where state in ('pending', 'sent')";
    eventually_eq("unfinished deliveries", 0, async || sender.count(open).await).await;
    sender.cli(&["audit"]).await.success();
}

#[tokio::test]
async fn a_poison_member_is_kept_as_if_it_had_come_alone_and_costs_the_others_nothing() {
    let (pair, _relay) = packing(PATIENT, "group = 16", 256).await;
    let Pair { sender, receiver } = &pair;
    let poison = |id| Operation::bytes(KIND, id, "not JSON").header("tenant", "Zoë");
    let healthy = (1..=40).map(|n| Operation::bytes(KIND, format!("op-{n}"), "{}"));
    enqueue(sender, healthy.chain([poison("packed")])).await;
    let pack = take_pack(receiver).await;
    put_back(receiver, &pack).await;
    enqueue(sender, [poison("alone")]).await;

    let _consumer = receiver.start("consume").await;
    receiver.wait_for_effects(40).await;
    wait_until_finished(sender).await;
    assert_eq!(sender.count("onceward.attempt where number > 1").await, 0);
    let carriage = |id| {
        format!(
            "onceward.attempt a join onceward.operation o on o.key = a.operation where carriage = 'pack' and id = '{id}'"
        )
    };
    assert_eq!(
        [sender.count(&carriage("packed")).await, sender.count(&carriage("alone")).await],
        [1, 0]
    );

    // What differs between any two operations is left out of the comparison.
    let stored = "select jsonb_build_array(queue, exchange, routing_key, body, properties::jsonb
            #- '{message_id}' #- '{headers,onceward-id,string}' #- '{headers,onceward-enqueued,string}'
            #- '{headers,onceward-first-sent,string}' #- '{headers,x-delivery-count}')
        from onceward.error_message order by record";
    let stored: Vec<Value> = sqlx::query_scalar(stored).fetch_all(receiver.pool()).await.unwrap();
    assert_eq!(stored.len(), 2);
    assert_eq!(stored[0], stored[1]);
    assert_eq!(stored[0][4]["headers"]["tenant"], json!({"string": "Zoë"}));
}

#[tokio::test]
async fn only_the_member_that_aborts_the_process_is_parked() {
    let (pair, _relay) = packing(PATIENT, "", 256).await;
    let Pair { sender, receiver } = &pair;
    pair.enqueue(-1..=10).await;
    put_back(receiver, &take_pack(receiver).await).await;
    let start = || receiver.spawn_plain(&["abortive-consumer", receiver.name()]);
    let mut process = start();
    eventually("the member is parked", async || {
        if process.exit_status().is_some() {
            process = start();
        }
        ensure!(sender.count("onceward.delivery where state in ('pending', 'sent')").await == 0);
        Ok(())
    })
    .await;
    receiver.wait_for_effects(11).await;
    let [record] = &receiver.errors().await[..] else { panic!("not one record") };
    assert_eq!([&record["id"], &record["reason"]], ["op--1", "crash"]);
    assert_eq!(sender.count("onceward.attempt where number > 1").await, 0);
}

#[tokio::test]
async fn a_damaged_pack_is_kept_whole_and_checks_bring_its_members_back() {
    let (pair, _relay) = packing(QUICK, "", 256).await;
    let Pair { sender, receiver } = &pair;
    pair.enqueue(1..=20).await;
    let mut pack = take_pack(receiver).await;
    *pack.body.last_mut().unwrap() ^= 1;
    put_back(receiver, &pack).await;

    let _consumer = receiver.start("consume").await;
    receiver.wait_for_effects(20).await;
    wait_until_finished(sender).await;
    let [record] = &receiver.errors().await[..] else { panic!("not one record") };
    assert_eq!(receiver.body(record).await, pack.body);
    assert_contains!(receiver.record(record).await["error"], "a pack of operations cannot be used");

    receiver.cli(&["erase", sender.name(), "op-7"]).await.success();
    assert_eq!(receiver.count("onceward.error_message where body <> ''").await, 0);
}

#[tokio::test]
async fn a_check_does_not_overtake_a_backlog_of_packs() {
    let (pair, _relay) = packing(QUICK, "", 2).await;
    let Pair { sender, receiver } = &pair;
    let gate = receiver.close_gate().await;
    pair.enqueue(1..=200).await;
    let _consumer = receiver.start("consume").await;
    let asked = "onceward.receiver where unanswered >= 2";
    eventually_eq("checks wait for an answer", 1, async || sender.count(asked).await).await;
    drop(gate);

    receiver.wait_for_effects(200).await;
    wait_until_finished(sender).await;
    assert_eq!(sender.count("onceward.attempt where number > 1").await, 0);
}

/// A consumer that may not declare the deleted queue stands in for one that is older than packs.
#[tokio::test]
async fn after_a_rollback_the_packed_backlog_comes_again_alone_and_has_spent_nothing() {
    let (pair, _relay) = packing(&format!("{QUICK}max_attempts = 2"), "", 256).await;
    let Pair { sender, receiver } = &pair;
    pair.enqueue(1..=20).await;
    take_pack(receiver).await;
    enqueue(sender, run(&["{}"; 5])).await;
    take_pack(receiver).await;
    receiver.amqp().await.delete_queue(&receiver.packs_queue()).await;
    receiver.configure(&format!("declare = false\n[receive.'{KIND}']\nsql = '{FUSSY}'"));

    let _consumer = receiver.start("consume").await;
    receiver.wait_for_effects(25).await;
    wait_until_finished(sender).await;
    let in_order: Vec<_> =
        receiver.effects().await.into_iter().filter(|id| id.starts_with('a')).collect();
    assert_eq!(in_order, ["a1", "a2", "a3", "a4", "a5"]);
    assert_eq!(sender.count("onceward.attempt where number = 2 and carriage is null").await, 25);
    assert_eq!(sender.count("onceward.delivery where spent <> 1").await, 0);
    let doctor = receiver.cli(&["doctor"]).await.success();
    assert_contains!(doctor.stdout, "operations travel alone");
    receiver.assert_nothing_ever_failed().await;
}

#[tokio::test]
async fn checks_still_get_an_answer_when_the_relay_can_no_longer_reach_the_queue_of_packs() {
    let (pair, _relay) = packing(QUICK, "", 256).await;
    let Pair { sender, receiver } = &pair;
    receiver.configure(&format!("declare = false\n[receive.'{KIND}']\nsql = '{FUSSY}'"));
    pair.enqueue(1..=20).await;
    take_pack(receiver).await;
    let amqp = receiver.amqp().await;
    amqp.delete_exchange(&receiver.packs_queue()).await;
    amqp.purge(&receiver.packs_queue()).await;

    let _consumer = receiver.start("consume").await;
    receiver.wait_for_effects(20).await;
    wait_until_finished(sender).await;
}

#[tokio::test]
async fn a_type_that_must_not_be_packed_travels_alone() {
    let (pair, mut relay) = packing("", "", 256).await;
    let Pair { sender, receiver } = &pair;
    let packed = async || sender.count("onceward.attempt where carriage is not null").await;
    let (before, _consumer) = (packed().await, receiver.start("consume").await);
    for (round, terms) in [(0, "pack = false"), (1, "max_attempts = 1")] {
        relay.terminate().await;
        pair.send_with(terms);
        relay = sender.start("relay").await;
        for batch in 3 * round..3 * round + 3 {
            pair.enqueue(10 * batch + 1..=10 * batch + 10).await;
            receiver.wait_for_effects(10 * batch + 10).await;
        }
    }
    assert_eq!(packed().await, before);
}

#[tokio::test]
async fn a_run_stops_at_the_first_that_does_not_settle_and_the_rest_spend_nothing() {
    for receive in ["", "group = 4"] {
        let (pair, _relay) = packing(PATIENT, receive, 256).await;
        let Pair { sender, receiver } = &pair;
        let (no, once) = (r#"{"reject": "no"}"#, r#"{"fail_attempts": 1}"#);
        // The seventh fails at its second attempt, which is the first that reaches its handler.
        let payloads = ["{}", no, "{}", once, "{}", "{}", r#"{"fail_attempts": 2}"#, "{}"];
        enqueue(sender, run(&payloads)).await;
        let sent = async || sender.count("onceward.attempt where carriage = 'run'").await;
        eventually_eq("followers that have left", 7, sent).await;

        let _consumer = receiver.start("consume").await;
        wait_until_finished(sender).await;
        assert_eq!(receiver.effects().await, ["a1", "a3", "a4", "a5", "a6", "a7", "a8"]);
        let outcomes = sender.delivery("a7").await;
        assert_eq!(each(&outcomes["attempts"], "outcome"), ["absent", "transient", "completed"]);
    }
}

#[tokio::test]
async fn a_run_ends_before_an_operation_that_must_not_leave_with_it() {
    let (pair, _relay) = packing(PATIENT, "", 256).await;
    let Pair { sender, receiver } = &pair;
    let large = format!(r#"{{"text": "{}"}}"#, "x".repeat(20_000));
    let mut operations = run(&["{}", "{}", &large, "{}", "{}", "{}", "{}"]);
    operations[5] = Operation::bytes("no.agreement", "a6", "{}").ordering_key("a");
    enqueue(sender, operations).await;

    let _consumer = receiver.start("consume").await;
    sender.wait_for_state("a5", "completed").await;
    assert_eq!(receiver.effects().await, ["a1", "a2", "a3", "a4", "a5"]);
    assert_eq!(sender.count("onceward.attempt where carriage = 'run'").await, 2);
    assert_eq!(sender.delivery("a7").await["waiting_for"], "a6");
}

#[tokio::test]
async fn a_skipped_follower_that_is_cancelled_stays_out_when_its_pack_comes_again() {
    let (pair, _relay) = packing(PATIENT, "group = 4", 256).await;
    let Pair { sender, receiver } = &pair;
    receiver.execute("alter table ledger add constraint mistake check (op <> 'a2')").await;
    enqueue(sender, run(&["{}"; 4])).await;
    let pack = take_pack(receiver).await;
    put_back(receiver, &pack).await;
    let _consumer = receiver.start("consume").await;
    sender.wait_for_state("a2", "failed").await;
    assert_eq!(sender.wait_for_state("a3", "pending").await["waiting_for"], "a2");
    sender.cli(&["ops", "cancel", "a3"]).await.success();
    sender.wait_for_state("a3", "cancelled").await;

    // While the relay is held back, only the second copy of the pack can run the last operation.
    sender.cli(&["pause", "--type", KIND]).await.success();
    receiver.execute("alter table ledger drop constraint mistake").await;
    let key = receiver.wait_for_record("a2").await["key"].to_string();
    receiver.cli(&["errors", "replay", &key]).await.success();
    receiver.wait_for_effects(2).await;
    put_back(receiver, &pack).await;
    receiver.wait_for_effects(3).await;
    sender.cli(&["resume", "--type", KIND]).await.success();
    wait_until_finished(sender).await;
    assert_eq!(receiver.effects().await, ["a1", "a2", "a4"]);
}
