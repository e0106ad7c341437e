//! Ordering keys: commit order at each destination, whatever fails, waits or dies on the way.

use std::time::Duration;

use onceward_producer::{Operation, Outbox};
use onceward_tests::{Answer, FUSSY, HttpServer, KIND, Pair, Proxy, QUICK, Service, each};

use crate::ONCEWARD;

/// A pair that sends every type, and handles it with [`FUSSY`].
async fn fussy_pair() -> Pair {
    let pair = Pair::new(ONCEWARD).await;
    pair.sender.configure(&format!("[send.'*']\nto = ['{}']\n{QUICK}", pair.receiver.name()));
    pair.receiver.install_fussy().await;
    pair.receiver.configure(&format!("[receive.'*']\nsql = '{FUSSY}'"));
    pair
}

/// An operation on the key that its ID starts with.
fn keyed(kind: &str, id: &str, payload: &str) -> Operation {
    Operation::bytes(kind, id, payload).ordering_key(&id[..1])
}

async fn enqueue(sender: &Service, operations: impl IntoIterator<Item = Operation>) {
    let (outbox, mut tx) = (Outbox::new(sender.name()), sender.pool().begin().await.unwrap());
    for operation in operations {
        outbox.enqueue(&mut tx, operation).await.unwrap();
    }
    tx.commit().await.unwrap();
}

async fn effects_on(receiver: &Service, key: char) -> Vec<String> {
    receiver.effects().await.into_iter().filter(|id| id.starts_with(key)).collect()
}

#[tokio::test]
async fn order_holds_across_types_retries_consumers_and_a_relay_killed_mid_batch() {
    let mut pair = fussy_pair().await;
    let proxy = Proxy::to(pair.sender.amqp_url()).await;
    pair.sender.set_env("AMQP_URL", proxy.url());
    let mut doomed = pair.sender.start("relay").await;
    pair.sender.reset_env("AMQP_URL");
    let Pair { sender, receiver } = &pair;
    let _consumers = tokio::join!(receiver.start("consume"), receiver.start("consume"));

    proxy.black_hole();
    let keys = 'a'..='j';
    let operation = |(n, key): (usize, char)| {
        // The first attempt at each head is lost, and the second fails.
        let payload = ["{\"fail_attempts\": 2}", "{}", "{\"fail_attempts\": 1}", "{}", "{}"][n];
        keyed([KIND, "order.amend"][n % 2], &format!("{key}{n}"), payload)
    };
    enqueue(sender, (0..5).flat_map(|n| keys.clone().map(move |key| (n, key))).map(operation))
        .await;
    sender.wait_for_deliveries("sent", 10).await;
    doomed.kill();
    let _relays = tokio::join!(sender.start("relay"), sender.start("relay"));

    pair.completed(50).await;
    for key in keys {
        assert_eq!(effects_on(receiver, key).await, [0, 1, 2, 3, 4].map(|n| format!("{key}{n}")));
    }
    assert_eq!(
        each(&sender.delivery("a0").await["attempts"], "reason"),
        ["", "absent", "transient"]
    );
}

#[tokio::test]
async fn a_delayed_or_stopped_operation_visibly_holds_its_own_key_and_no_other() {
    let pair = fussy_pair().await;
    let Pair { sender, receiver } = &pair;
    let _workers = pair.start().await;
    receiver.execute("alter table ledger add constraint mistake check (op <> 'a1')").await;
    let heads = [
        keyed(KIND, "a1", "{}"),
        keyed(KIND, "b1", "{}").delay(Duration::from_secs(3600)),
        keyed(KIND, "c1", "{}").delay(Duration::from_secs(1)),
        keyed(KIND, "d1", r#"{"reject": "a rejection is final"}"#),
    ];
    let followers = ["a2", "b2", "c2", "d2"].map(|id| keyed("order.amend", id, "{}"));
    enqueue(sender, heads.into_iter().chain(followers)).await;
    sender.wait_for_state("a1", "failed").await;
    pair.completed(3).await;
    assert_eq!(effects_on(receiver, 'c').await, ["c1", "c2"]);
    assert_eq!(effects_on(receiver, 'd').await, ["d2"]);
    for (id, holder) in [("a2", "a1"), ("b2", "b1")] {
        let delivery = sender.delivery(id).await;
        assert_eq!([&delivery["reason"], &delivery["waiting_for"]], ["waiting_for_turn", holder]);
        assert!(each(&delivery["attempts"], "at").is_empty());
        let replay = sender.cli(&["ops", "replay", id]).await.exited(1);
        let words = "Nothing was changed.\nLeft 1 alone: it waits for its turn";
        assert!(replay.stdout.starts_with(words), "{replay}");
    }

    let key = receiver.wait_for_errors(1).await[0]["key"].to_string();
    receiver.execute("alter table ledger drop constraint mistake").await;
    receiver.cli(&["errors", "replay", &key]).await.success();
    pair.completed(5).await;
    assert_eq!(effects_on(receiver, 'a').await, ["a1", "a2"]);
}

#[tokio::test]
async fn an_enqueue_waits_for_its_key_so_that_order_is_commit_order() {
    let pair = fussy_pair().await;
    let Pair { sender, receiver } = &pair;
    let _workers = pair.start().await;
    let mut first = sender.pool().begin().await.unwrap();
    Outbox::new(sender.name()).enqueue(&mut first, keyed(KIND, "a1", "{}")).await.unwrap();
    let commit_first = async {
        sender.wait_for_blocked(1).await;
        enqueue(sender, [keyed(KIND, "b1", "{}")]).await;
        receiver.wait_for_effects(1).await;
        first.commit().await.unwrap();
    };
    tokio::join!(enqueue(sender, [keyed(KIND, "a2", "{}")]), commit_first);
    pair.completed(3).await;
    assert_eq!(receiver.effects().await, ["b1", "a1", "a2"]);
}

#[tokio::test]
async fn an_operation_with_no_agreement_holds_its_key_until_it_has_one() {
    let pair = fussy_pair().await;
    let Pair { sender, receiver } = &pair;
    pair.send_with("");
    let (mut relay, _consumer) = pair.start().await;
    let operations = [("order.amend", "a1"), (KIND, "a2"), (KIND, "b1")];
    enqueue(sender, operations.map(|(kind, id)| keyed(kind, id, "{}"))).await;
    sender.wait_for_state("b1", "completed").await;
    assert_eq!(sender.delivery("a2").await["waiting_for"], "a1");

    relay.terminate().await;
    pair.send_with(&format!("[send.'order.amend']\nto = ['{}']", receiver.name()));
    let _relay = sender.start("relay").await;
    pair.completed(3).await;
    assert_eq!(receiver.effects().await, ["b1", "a1", "a2"]);
}

#[tokio::test]
async fn an_endpoint_gets_a_key_in_order_whatever_another_destination_does() {
    let api = HttpServer::answering([503, 503, 201].map(Answer::status)).await;
    let pair = Pair::new(ONCEWARD).await;
    let url = api.url("/orders");
    pair.send_with(&format!("url = '{url}'\nreplay = 'idempotent'\nbackoff_min = '50ms'"));
    let sender = &pair.sender;
    // The receiver is down throughout.
    let _relays = tokio::join!(sender.start("relay"), sender.start("relay"));
    enqueue(sender, ["a1", "a2", "a3"].map(|id| keyed(KIND, id, "{}"))).await;
    sender.wait_for_deliveries("completed", 3).await;

    let requests = api.requests();
    let keys: Vec<_> = requests.iter().filter_map(|it| it.header("idempotency-key")).collect();
    assert_eq!(keys, ["a1", "a1", "a1", "a2", "a3"]);
    sender.wait_for_deliveries("pending", 2).await;
}
