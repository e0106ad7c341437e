//! The application cancels an operation in its own transaction. True must mean that it never leaves.

use futures_util::future::join_all;
use onceward_producer::{Operation, Outbox, Tx};
use onceward_tests::{KIND, Pair, Service, assert_contains, eventually_eq};
use serde_json::json;

use crate::ONCEWARD;

fn order(id: &str) -> Operation {
    Operation::json(KIND, id, &json!({"total": 12})).unwrap()
}

async fn enqueue(sender: &Service, operations: impl IntoIterator<Item = Operation>) {
    let mut tx = sender.pool().begin().await.unwrap();
    Outbox::new(sender.name()).enqueue_many(&mut tx, operations).await.unwrap();
    tx.commit().await.unwrap();
}

/// Returns the answer with its transaction, which is still open.
async fn begin_cancel(sender: &Service, id: &str) -> (bool, Tx<'static>) {
    let mut tx = sender.pool().begin().await.unwrap();
    (Outbox::new(sender.name()).cancel(&mut tx, id).await.unwrap(), tx)
}

async fn cancel(sender: &Service, id: &str) -> bool {
    let (answer, tx) = begin_cancel(sender, id).await;
    tx.commit().await.unwrap();
    answer
}

async fn routed(sender: &Service) {
    eventually_eq("all are routed", 0, async || sender.count("onceward.unrouted").await).await;
}

#[tokio::test]
async fn a_cancellation_is_logged_frees_its_key_and_reaches_on_outcome_for_each_destination() {
    let Pair { sender, receiver } = &Pair::new(ONCEWARD).await;
    let (billing, other) = (receiver.name(), sender.scratch().service("other"));
    sender.configure(&format!(
        "[send.'{KIND}']\nto = ['{billing}']\n[send.timer]\nto = ['{billing}', '{other}']\non_outcome = 'ended'
         [receive.ended]\nsql = \"insert into ledger (op) values (concat_ws(' ', $2->>'id', $2->>'destination', $2->>'state'))\""
    ));
    let day = std::time::Duration::from_secs(86_400);
    let timer = |id: &str| Operation::bytes("timer", id, "{}").delay(day).ordering_key("k");
    enqueue(
        sender,
        [timer("unrouted"), timer("head"), timer("waiting"), order("last").ordering_key("k")],
    )
    .await;
    assert!(cancel(sender, "unrouted").await);

    let _workers =
        tokio::join!(sender.start("relay"), sender.start("consume"), receiver.start("consume"));
    eventually_eq("it has its turn", "delayed", async || {
        sender.delivery("head").await["reason"].take()
    })
    .await;
    for id in ["waiting", "head", "head", "unrouted"] {
        assert!(cancel(sender, id).await, "{id}");
    }

    sender.wait_for_state("last", "completed").await;
    assert_eq!(receiver.effects().await, ["last"]);
    sender.wait_for_effects(5).await;
    let mut outcomes = sender.effects().await;
    outcomes.sort();
    let expected = [
        ("head", billing),
        ("head", &other),
        ("unrouted", "nowhere"),
        ("waiting", billing),
        ("waiting", &other),
    ];
    assert_eq!(outcomes, expected.map(|(id, to)| format!("{id} {to} cancelled")));
    let decisions = sender.json_lines(&["decisions"]).await;
    assert_eq!(Vec::from_iter(decisions.iter().map(|it| &it["action"])), ["cancel"; 5]);
    assert_contains!(decisions[0]["by"].as_str().unwrap(), "database role ");
    sender.cli(&["audit"]).await.success();
}

#[tokio::test]
async fn it_is_too_late_once_any_destination_has_had_an_attempt_and_then_nothing_changes() {
    let Pair { sender, receiver } = &Pair::new(ONCEWARD).await;
    let paused = sender.scratch().service("paused");
    sender.configure(&format!("[send.'{KIND}']\nto = ['{}', '{paused}']", receiver.name()));
    sender.cli(&["pause", "--to", &paused]).await.success();
    let _relay = sender.start("relay").await;
    enqueue(sender, [order("half")]).await;
    sender.wait_for_deliveries("sent", 1).await;

    // The receipt is recorded while this transaction is still open.
    let (answer, open) = begin_cancel(sender, "half").await;
    assert!(!answer);
    let _consumer = receiver.start("consume").await;
    sender.wait_for_deliveries("completed", 1).await;
    open.commit().await.unwrap();
    for id in ["half", "unknown", "a\0b"] {
        assert!(!cancel(sender, id).await, "{id}");
    }
    assert_eq!(sender.count("onceward.delivery where state = 'pending'").await, 1);
}

#[tokio::test]
async fn an_open_cancellation_holds_up_only_its_own_key_and_a_rollback_undoes_it() {
    let pair = Pair::new(ONCEWARD).await;
    let sender = &pair.sender;
    sender.cli(&["pause"]).await.success();
    let mut relay = sender.start("relay").await;
    enqueue(sender, [order("a1").ordering_key("a"), order("a2").ordering_key("a")]).await;
    routed(sender).await;
    relay.terminate().await;
    enqueue(sender, [order("b1").ordering_key("b"), order("b2").ordering_key("b"), order("free")])
        .await;

    let open = [begin_cancel(sender, "a1").await, begin_cancel(sender, "b1").await];
    sender.cli(&["resume"]).await.success();
    let _workers = pair.start().await;
    pair.completed(1).await;
    assert_eq!(pair.receiver.effects().await, ["free"]);
    for (answer, tx) in open {
        assert!(answer);
        tx.rollback().await.unwrap();
    }
    pair.completed(5).await;
    let effects = pair.receiver.effects().await;
    for key in ["a", "b"] {
        let of_key = Vec::from_iter(effects.iter().filter_map(|id| id.strip_prefix(key)));
        assert_eq!(of_key, ["1", "2"], "{key}");
    }
}

#[tokio::test]
async fn an_open_cancellation_of_the_next_in_line_does_not_hold_up_the_router() {
    let pair = Pair::new(ONCEWARD).await;
    let sender = &pair.sender;
    let _relay = sender.start("relay").await;
    enqueue(sender, [order("a1").ordering_key("a")]).await;
    sender.wait_for_state("a1", "sent").await;
    enqueue(sender, [order("a2").ordering_key("a")]).await;
    routed(sender).await;

    let (answer, open) = begin_cancel(sender, "a2").await;
    assert!(answer);
    let _consumer = pair.receiver.start("consume").await;
    pair.completed(1).await;
    enqueue(sender, [order("b1").ordering_key("b")]).await;
    pair.completed(2).await;
    open.rollback().await.unwrap();
    pair.completed(3).await;
}

#[tokio::test]
async fn in_a_race_with_the_relay_exactly_those_that_were_too_late_take_effect() {
    let pair = Pair::new(ONCEWARD).await;
    let sender = &pair.sender;
    let _workers = pair.start().await;
    // Each caller waits longer after an answer of true, and less long after false. So it keeps to
    // the moment at which the relay takes the operation.
    let caller = async |caller: u64| {
        let (mut too_late, mut pause) = (Vec::new(), std::time::Duration::from_millis(4));
        for round in 0..30 {
            let id = format!("{caller}-{round}");
            let operation = match caller % 3 {
                0 => order(&id),
                1 => order(&id).ordering_key(&id),
                _ => order(&id).delay(std::time::Duration::from_millis(10)),
            };
            enqueue(sender, [operation]).await;
            tokio::time::sleep(pause).await;
            if cancel(sender, &id).await {
                pause = pause * 3 / 2;
            } else {
                pause /= 2;
                too_late.push(id);
            }
        }
        too_late
    };
    let mut too_late = join_all((0..6).map(caller)).await.concat();

    pair.completed(too_late.len() as i64).await;
    sender.wait_for_deliveries("cancelled", 6 * 30 - too_late.len() as i64).await;
    let mut effects = pair.receiver.effects().await;
    effects.sort();
    too_late.sort();
    assert_eq!(effects, too_late);
    assert_eq!(sender.count("onceward.attempt").await, too_late.len() as i64);
}
