//! Operations from the shop's relay to its own consumer.

use anyhow::Context;
use onceward_tests::{KIND, Received, Worker, eventually, eventually_eq};

use crate::old_databases::shop::{NAME, ORDER, Shop};

/// A lost message, a purged inbox and a restored one. Returns the consumer, still running.
pub(super) async fn lose_and_forget(shop: &Shop) -> Worker {
    let mut stragglers = Vec::new();
    for id in ["too-old", "despite-age"] {
        stragglers.push(intercept(shop, id).await);
    }
    let forgotten = intercept(shop, "forgotten").await;

    // Paused, so that no check finds the stragglers absent and has them sent again.
    shop.decide("pause --side send").await;
    let mut consumer = shop.start("consume").await;
    shop.publish_all([(forgotten.properties, forgotten.body)]).await;
    shop.reaches("forgotten", "completed").await;
    shop.configure_with("'1ms'", "/second");
    shop.cli(&["purge"]).await.success();
    shop.configure_as_usual("/second");
    shop.publish_all(stragglers.into_iter().map(|it| (it.properties, it.body))).await;
    shop.decide("resume").await;
    for id in ["too-old", "despite-age"] {
        shop.reaches(id, "uncertain/too_old").await;
    }

    consumer.terminate().await;
    intercept(shop, "absent").await;
    let late_copy = intercept(shop, "overruled").await;
    shop.decide("ops cancel overruled").await;
    let consumer = shop.start("consume").await;
    shop.reaches("absent", "completed").await;
    shop.reaches("overruled", "cancelled/by_hand").await;
    shop.execute("delete from onceward.inbox where id = 'overruled'").await;
    shop.publish_all([(late_copy.properties, late_copy.body)]).await;
    shop.reaches("overruled", "completed").await;
    shop.decide("ops replay despite-age").await;

    let lost = ["lost-by-receiver", "lost-and-erased"];
    for id in lost {
        shop.enqueue(KIND, id, ORDER).await;
        shop.reaches(id, "completed").await;
    }
    shop.decide(&format!("erase {NAME} lost-and-erased --yes")).await;
    // As a restore from an earlier backup would leave it.
    shop.execute(
        "delete from onceward.inbox where id ^@ 'lost'; delete from ledger where op ^@ 'lost'",
    )
    .await;
    shop.decide("reconcile --since 1h --wait").await;
    shop.reaches("lost-by-receiver", "completed").await;
    shop.reaches("lost-and-erased", "failed/erased").await;
    consumer
}

/// A loss that the sender has noticed and counted, and that nobody has repaired.
pub(super) async fn lose_unrepaired(shop: &Shop) {
    shop.enqueue(KIND, "lost-and-noticed", ORDER).await;
    shop.reaches("lost-and-noticed", "completed").await;
    // As a crash that loses the last commit would leave it.
    shop.execute(
        "delete from onceward.inbox where id = 'lost-and-noticed'; delete from ledger where op = 'lost-and-noticed';
        update onceward.receiver_database set incarnation = 'earlier', lineage = 'earlier';
        update onceward.receiver set incarnation = 'earlier' where incarnation is not null",
    )
    .await;
    shop.enqueue(KIND, "after-the-loss", ORDER).await;
    let lost = async || shop.count("onceward.recheck where is_lost").await > 0;
    eventually_eq("the loss is counted", true, lost).await;
}

/// Enqueues an operation, and takes its first attempt out of the queue.
async fn intercept(shop: &Shop, id: &str) -> Received {
    shop.enqueue(KIND, id, ORDER).await;
    let amqp = shop.amqp().await;
    eventually(&format!("{id} is in the queue"), async || {
        let message = amqp.get(&shop.queue()).await;
        message
            .filter(|it| it.header("onceward-id").is_some_and(|it| it == id))
            .context("it is not")
    })
    .await
}

pub(super) async fn end_in_every_way(shop: &Shop) {
    let broken = [
        "parked",
        "replayed",
        "held",
        "discarded",
        "discarded-unannounced",
        "cancelled",
        "cancelling",
        "resolved",
        "resolving",
    ];
    let endings: [(&[&str], _, _); 6] = [
        (&["completed", "erased"], "work", "completed"),
        (&["result-cut"], "ramble", "completed"),
        (&["rejected", "reopened"], "reject", "rejected"),
        (&["exhausted"], "wait", "failed/exhausted"),
        (&["invalid"], "misread", "failed/parked"),
        (&broken, "break", "failed/parked"),
    ];
    for (ids, act, standing) in endings {
        shop.script(ids, act).await;
        for id in ids {
            shop.enqueue(KIND, id, ORDER).await;
            shop.reaches(id, standing).await;
        }
    }

    shop.mend("reopened").await;
    shop.decide("ops reopen reopened").await;
    shop.mend("replayed").await;
    shop.decide_on_record("replay", "replayed").await;
    shop.decide_on_record("discard", "discarded").await;
    shop.decide_on_record("discard", "held").await;
    shop.reaches("held", "cancelled").await;
    shop.decide_on_record("restore", "held").await;
    shop.decide("ops cancel cancelled").await;
    shop.decide("ops resolve resolved --as applied").await;
    shop.decide(&format!("erase {NAME} erased --yes")).await;
    for (id, standing) in [
        ("reopened", "completed"),
        ("replayed", "completed"),
        ("discarded", "cancelled"),
        ("held", "failed/held"),
        ("cancelled", "cancelled/by_hand"),
        ("resolved", "completed/by_hand"),
    ] {
        shop.reaches(id, standing).await;
    }
}
