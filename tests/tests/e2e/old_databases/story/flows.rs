//! Packs, limits, functions, cancellations, paced replays and unfinished erasures.

use anyhow::ensure;
use onceward_producer::{Attempt, Call, Effect, Relay, Step};
use onceward_tests::{KIND, Running, eventually, eventually_eq};
use serde_json::{Value, json};

use crate::old_databases::shop::{LABELS, NAME, ORDER, Shop};

/// A second sender in the same database, whose relay does not run after the dump.
pub(super) async fn call_a_function(shop: &Shop) {
    let buy = async |label: Attempt<Value>| match label.id() {
        "label-unknown" => Effect::unknown("the carrier hung up"),
        id => Effect::applied(json!({"tracking": id})),
    };
    let relay = Relay::new(LABELS, shop.pool().clone());
    let relay = relay.send("label.buy", Step::new().call(Call::new(buy)));
    let relay = Running::relay(relay, shop.amqp_url()).await;
    let reaches = async |id, state| {
        shop.execute(&format!("select onceward.enqueue('{LABELS}', 'label.buy', '{id}', '{{}}')"))
            .await;
        let it = format!("onceward.outcome('{LABELS}', '{id}') where state = '{state}'");
        eventually_eq(&it, 1, async || shop.count(&it).await).await;
    };
    reaches("label-purged", "completed").await;
    shop.write("forgetful.toml", "[retention]\noperations = '1ms'\nattempt_logs = '1ms'");
    shop.cli(&["purge", "--service", LABELS, "--config", "forgetful.toml"]).await.success();
    reaches("label-bought", "completed").await;
    reaches("label-unknown", "uncertain").await;
    relay.stop().await;
    shop.execute(&format!(
        "select onceward.enqueue('{LABELS}', 'label.void', 'label-called-off', '{{}}');
        select onceward.cancel('{LABELS}', 'label-called-off')"
    ))
    .await;
}

pub(super) async fn travel_in_a_pack(shop: &Shop) {
    let mut round = 0;
    eventually("a key's operations have travelled in one pack", async || {
        round += 1;
        let ids = [1, 2].map(|place| format!("packed-{round}-{place}"));
        let enqueue = |id| {
            format!("select onceward.enqueue('{NAME}', '{KIND}', '{id}', '{{}}', ordering_key => 'customer/9');")
        };
        shop.execute(&ids.each_ref().map(enqueue).concat()).await;
        shop.reaches(&ids[1], "completed").await;
        ensure!(shop.count("onceward.attempt where carriage = 'run'").await > 0);
        Ok(())
    })
    .await;
}

/// Five failures open a tenant's breaker, and the next operation waits in that tenant's queue.
pub(super) async fn open_a_breaker(shop: &Shop) {
    for id in ["a", "b", "c", "d", "e"].map(|letter| format!("hook-500-{letter}")) {
        shop.enqueue_binary("hook.send", &id, "").await;
        shop.reaches(&id, "uncertain/replay_not_allowed").await;
    }
    let open = async || shop.count("onceward.flow where open_since is not null").await;
    eventually_eq("open breakers", 1, open).await;
    shop.enqueue_binary("hook.send", "hook-held", "").await;
    eventually_eq("queued deliveries", 1, async || shop.count("onceward.queued").await).await;
}

pub(super) async fn park_for_a_paced_replay(shop: &Shop) {
    for id in ["paced-1", "paced-2", "paced-3"] {
        shop.publish_as_partner("order.paced", id, ORDER.as_bytes()).await;
        shop.wait_for_record(id).await;
    }
}

/// No consumer handles the type, so the second replay waits for ever.
pub(super) async fn leave_a_replay_and_an_erasure_unfinished(shop: &Shop) {
    let replay = ["errors", "replay", "--all", "--type", "order.paced", "--rate", "1/s", "--yes"];
    for change in ["stop JOB", "rate JOB 2/s"] {
        let job = shop.json(&[&replay[..], &["--by", "on-call"]].concat()).await["job"].take();
        shop.decide(&format!("jobs {}", change.replace("JOB", job.as_str().unwrap()))).await;
    }
    let erase = ["erase", "--all", "--contains", "delayed", "--yes", "--by", "on-call"];
    shop.cli(&erase).await.exited(1);
}
