//! Lost messages, lost receipts and absent receivers, all healed with no person involved.

use std::time::{Duration, Instant};

use onceward_testkit::Servers;
use onceward_tests::{
    Amqp, BOOK, FUSSY, KIND, Pair, QUICK, Service, between, each, eventually, eventually_eq,
};
use serde_json::Value;

use crate::ONCEWARD;

const MANY: i64 = 2000;

/// A pair whose broker has confirmed [`MANY`] operations. No worker runs.
async fn confirmed() -> (Pair, Amqp) {
    let pair = Pair::new(ONCEWARD).await;
    pair.send_with("timeout = '5s'\nbackoff_min = '50ms'");
    pair.enqueue(1..=MANY).await;
    let mut relay = pair.sender.start("relay").await;
    pair.sender.wait_for_deliveries("sent", MANY).await;
    assert!(relay.terminate().await.success());
    let amqp = Amqp::connect(pair.sender.amqp_url()).await;
    (pair, amqp)
}

/// Asserts that there are `count` operations, and shows each with its first delivery to `check`.
async fn for_each_log(sender: &Service, count: i64, check: impl Fn(&Value, &Value)) {
    let operations = sender.json_lines(&["ops", "list"]).await;
    assert_eq!(operations.len() as i64, count);
    operations.iter().for_each(|operation| check(operation, &operation["deliveries"][0]));
}

#[tokio::test]
async fn a_purged_queue_is_noticed_by_checks_and_every_operation_takes_effect_once() {
    let (pair, amqp) = confirmed().await;
    assert!(i64::from(amqp.purge(&pair.receiver.queue()).await) >= MANY);

    let _workers = pair.start().await;
    pair.completed(MANY).await;
    for_each_log(&pair.sender, MANY, |operation, delivery| {
        let (attempts, check) = (&delivery["attempts"], &delivery["checks"][0]);
        assert_eq!(each(attempts, "reason"), ["", "absent"], "{operation:#}");
        assert_eq!(each(attempts, "sha256"), [operation["sha256"].as_str().unwrap(); 2]);
        assert_eq!([&attempts[0]["outcome"], &check["answer"]], ["unknown", "absent"]);
        assert!(between(&attempts[0]["at"], &check["at"]) > Duration::ZERO);
        assert!(between(&check["at"], &attempts[1]["at"]) > Duration::ZERO);
    })
    .await;
}

#[tokio::test]
async fn purged_receipts_are_recovered_by_checks_with_no_replay() {
    let (pair, amqp) = confirmed().await;
    let mut consumer = pair.receiver.start("consume").await;
    pair.receiver.wait_for_effects(MANY).await;
    assert!(consumer.terminate().await.success());
    assert!(amqp.purge(&format!("{}.receipts", pair.sender.queue())).await > 0);

    let _workers = pair.start().await;
    pair.completed(MANY).await;
    for_each_log(&pair.sender, MANY, |operation, delivery| {
        assert_eq!(each(&delivery["attempts"], "outcome"), ["unknown"], "{operation:#}");
        assert_eq!(each(&delivery["checks"], "answer"), ["completed"], "{operation:#}");
        assert!(delivery["result"].is_u64(), "{operation:#}");
    })
    .await;
}

#[tokio::test]
async fn a_receiver_that_is_down_for_ten_timeouts_costs_no_replay_and_finds_few_checks() {
    let pair = Pair::new(ONCEWARD).await;
    pair.send_with("timeout = '500ms'\ndeadline = '1s'\nbackoff_min = '10ms'");
    let _relays = tokio::join!(pair.sender.start("relay"), pair.sender.start("relay"));
    let started = Instant::now();
    pair.enqueue(1..=20).await;
    let long_overdue = "onceward.attempt where outcome = 'unknown' and at < now() - interval '5s'";
    eventually_eq("ten timeouts pass", 20, async || pair.sender.count(long_overdue).await).await;

    let amqp = Amqp::connect(pair.sender.amqp_url()).await;
    let checks = amqp.depth(&pair.receiver.queue()).await.unwrap() - 20;
    // After 1, 2, 4 and 8 timeouts, and so on if this machine is slow.
    let most = (started.elapsed().as_millis() / 500).ilog2() + 1;
    assert!((1..=most).contains(&checks), "{checks} checks");

    let _consumer = pair.receiver.start("consume").await;
    pair.completed(20).await;
    for_each_log(&pair.sender, 20, |operation, delivery| {
        assert_eq!(each(&delivery["attempts"], "outcome"), ["unknown"], "{operation:#}");
        assert_eq!(delivery["spent"], 1);
    })
    .await;
}

#[tokio::test]
async fn each_of_several_receivers_is_tracked_and_replayed_on_its_own() {
    let Pair { sender, receiver: sound } = Pair::new(ONCEWARD).await;
    let other = async |label, sql| {
        let service = Service::new(ONCEWARD, label).await.install().await;
        service.install_fussy().await;
        service.configure(&format!("[receive.'{KIND}']\nsql = '''{sql}'''"));
        service
    };
    let (failing, robbed) = tokio::join!(other("failing", FUSSY), other("robbed", BOOK));
    let names = [sound.name(), failing.name(), robbed.name()];
    sender.configure(&format!("[send.'{KIND}']\nto = {names:?}\n{QUICK}"));
    let _workers =
        tokio::join!(sender.start("relay"), sound.start("consume"), failing.start("consume"));
    sender.enqueue(KIND, "op-1", r#"{"fail_attempts": 2}"#).await;

    let amqp = Amqp::connect(sender.amqp_url()).await;
    eventually_eq("one copy is stolen", Some("op-1".to_owned()), async || {
        amqp.get(&robbed.queue()).await?.header("onceward-id")
    })
    .await;
    sender.wait_for_deliveries("completed", 2).await;
    let _consumer = robbed.start("consume").await;
    sender.wait_for_deliveries("completed", 3).await;

    let operation = sender.operation("op-1").await;
    let expected: [(_, &[&str]); 3] =
        [(&sound, &[""]), (&failing, &["", "transient", "transient"]), (&robbed, &["", "absent"])];
    for (receiver, reasons) in expected {
        let mut deliveries = operation["deliveries"].as_array().unwrap().iter();
        let delivery = deliveries.find(|it| it["destination"] == receiver.name()).unwrap();
        assert_eq!(each(&delivery["attempts"], "reason"), reasons, "{delivery:#}");
        assert_eq!(receiver.effects().await, ["op-1"]);
    }
}

#[tokio::test]
async fn a_memory_alarm_stops_only_publishing_is_shown_and_spends_no_budget() {
    let servers = Servers::private().start().await.unwrap();
    let watermark = async |fraction| {
        servers.rabbitmqctl(&["set_vm_memory_high_watermark", fraction]).await.unwrap()
    };
    let pair = Pair::on(&servers, ONCEWARD).await;
    pair.receiver.install_fussy().await;
    pair.receive_with(FUSSY, "[consume]\nconcurrency = 1\nhandler_timeout = '10m'");
    pair.send_with(&format!("{QUICK}max_attempts = 1"));
    let gate = pair.receiver.close_gate().await;
    let (mut relay, _consumer) = pair.start().await;
    pair.enqueue(1..=20).await;
    let amqp = Amqp::connect(servers.amqp_url()).await;
    eventually("more wait than the consumer can hold", async || {
        anyhow::ensure!(amqp.depth(&pair.receiver.queue()).await >= Some(16));
        Ok(())
    })
    .await;

    watermark("0.0000001").await;
    eventually("the alarm is raised", async || {
        let alarms = servers.rabbitmqctl(&["eval", "rabbit_alarm:get_alarms()."]).await?;
        anyhow::ensure!(alarms.contains("memory"), "{alarms}");
        Ok(())
    })
    .await;
    pair.enqueue(21..=40).await;
    gate.rollback().await.unwrap();
    // Past its prefetch only if its acks get through.
    pair.receiver.wait_for_effects(20).await;
    eventually("status says that the relay is blocked", async || {
        let status = pair.sender.json(&["status"]).await;
        anyhow::ensure!(status["warnings"].to_string().contains("blocked"), "{status:#}");
        Ok(())
    })
    .await;
    assert!(relay.terminate().await.success());

    let _relay = pair.sender.spawn(&["relay"]);
    watermark("0.6").await;
    pair.completed(40).await;
}
