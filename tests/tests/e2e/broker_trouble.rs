//! A broker that is partitioned, slow to be read, or set up in a way that loses messages.

use onceward_tests::{
    Answer, BOOK, HttpServer, KIND, Pair, Proxy, SHOP, Service, assert_contains, eventually_eq,
    properties, table,
};
use serde_json::json;

use crate::ONCEWARD;

/// A node that is cut off from its cluster takes new connections, and its heartbeats go on, but
/// requests get no answer. Silenced connections with a long heartbeat look the same to a worker.
#[tokio::test]
async fn workers_move_off_a_node_that_accepts_connections_but_stops_answering() {
    let (mut tracked, mut events) = tokio::join!(Pair::new(ONCEWARD), Pair::new(ONCEWARD));
    // This relay has no subscription, so only a missing confirm can tell it to move.
    let exchange = events.receiver.queue();
    events.sender.configure(&format!("[send.'{KIND}']\nexchange = '{exchange}'"));
    events.receiver.cli(&["topology"]).await.success();
    let broker = tracked.sender.amqp_url();
    let (first, second) = tokio::join!(Proxy::to(broker), Proxy::to(broker));
    let urls = format!("{}?heartbeat=600,{}", first.url(), second.url());
    for service in [&mut tracked.sender, &mut tracked.receiver, &mut events.sender] {
        service.set_env("AMQP_URL", &urls);
    }
    let ((relay, consumer), event_relay) =
        tokio::join!(tracked.start(), events.sender.start("relay"));
    assert_eq!(second.accepted(), 0);

    first.black_hole_existing();
    events.enqueue(1..=1).await;
    event_relay.unready().await;
    for worker in [&event_relay, &relay, &consumer] {
        worker.wait_for_log("may be cut off from its cluster").await;
    }
    // Three connections have timed out. Idle publishers follow them, with no timeout of their own.
    eventually_eq("idle publishers move", true, async || second.accepted() > 3).await;
    // The rest of a cluster would drop the cut-off node's consumers. This broker has to be told.
    first.cut();
    tracked.enqueue(1..=5).await;
    tracked.completed(5).await;
    events.sender.wait_for_deliveries("published", 1).await;
    assert!(!first.is_in_use() && second.is_in_use());
}

#[tokio::test]
async fn a_stream_is_refused_by_name_wherever_a_queue_is_named() {
    let pair = Pair::new(ONCEWARD).await;
    let (receiver, amqp) = (&pair.receiver, pair.receiver.amqp().await);
    let (listened, own) = (receiver.scratch().broker_name("events"), receiver.queue());
    let refused = async |arguments: &[&str], stream: &str| {
        let output = receiver.cli(arguments).await.exited(1);
        let shown = output.stdout + &output.stderr;
        assert_contains!(shown, &format!("{stream} is a RabbitMQ stream"));
    };
    for stream in [&listened, &own] {
        amqp.declare_queue(stream, table(&[("x-queue-type", "stream")])).await;
    }
    pair.receive_with(BOOK, &format!("[[listen]]\nqueue = '{listened}'"));

    let consumer = receiver.spawn(&["consume"]);
    for stream in [&listened, &own] {
        consumer.wait_for_log(&format!("{stream} is a RabbitMQ stream")).await;
        refused(&["doctor"], stream).await;
    }
    assert_eq!(consumer.healthz().await, Some(503));
    refused(&["topology"], &own).await;
    refused(&["errors", "import", "--queue", &listened, "--dry-run"], &listened).await;
}

#[tokio::test]
async fn doctor_fails_on_any_overflow_policy_but_reject_publish() {
    let pair = Pair::new(ONCEWARD).await;
    let (receiver, listened) = (&pair.receiver, pair.receiver.scratch().broker_name("legacy"));
    pair.receive_with(BOOK, &format!("[[listen]]\nqueue = '{listened}'"));
    for (overflow, is_safe) in
        [("reject-publish", true), ("reject-publish-dlx", false), ("drop-head", false)]
    {
        let queue = json!({"durable": true, "policy": "capped",
            "arguments": {"x-overflow": "reject-publish"},
            "effective_policy_definition": {"max-length": 5, "overflow": overflow}});
        let api = HttpServer::start(move |request| match request.path.ends_with("/bindings") {
            true => Answer::status(200).body("[]"),
            false => Answer::status(200).body(queue.to_string()),
        })
        .await;
        let report = receiver.cli(&["doctor", "--json", "--management-url", &api.url("/")]).await;
        let findings = report.json()["findings"].as_array().unwrap().clone();
        for name in [&receiver.queue(), &listened] {
            let has_failed = findings.iter().any(|it| {
                let detail = it["detail"].as_str().unwrap();
                it["status"] == "failed" && detail.contains(&format!("{overflow:?} on {name},"))
            });
            assert_eq!(has_failed, !is_safe, "{report}");
        }
    }
}

#[tokio::test]
async fn prune_unbinds_only_the_types_that_are_no_longer_handled() {
    let service = Service::new(ONCEWARD, "billing").await.install().await;
    let [kept, removed, never_run] =
        ["kept", "removed", "never-run"].map(|kind| format!("{}.{kind}", service.name()));
    let handle = |kinds: &[&String]| {
        let table = |kind| format!("[receive.'{kind}']\nsql = '''{BOOK}'''\n");
        service.configure(&kinds.iter().map(table).collect::<String>());
    };
    let amqp = service.amqp().await;
    let publish = async |kind: &String, id: &str| {
        amqp.publish("onceward", kind, properties(SHOP, kind, id), br#"{"total": 1}"#).await;
    };
    handle(&[&kept, &removed, &never_run]);
    service.cli(&["topology"]).await.success();
    handle(&[&kept, &removed]);
    let mut consumer = service.start("consume").await;
    publish(&never_run, "parked").await;
    eventually_eq("error records", 1, async || service.count("onceward.error_record").await).await;

    service.configure("[send.a]\nto = ['nobody']");
    assert_contains!(service.cli(&["topology", "--prune"]).await.exited(2).stderr, "[receive]");
    handle(&[&kept]);
    let unbound = async |arguments: &[&str]| -> Vec<String> {
        let lines = service.json_lines(arguments).await;
        lines.iter().filter_map(|line| Some(line["unbind"].as_str()?.to_owned())).collect()
    };
    // The running consumer still handles `removed`.
    assert_eq!(unbound(&["topology", "--prune", "--print"]).await, [never_run.as_str()]);
    consumer.terminate().await;

    // A consumer of release 0.1.0 reports no posts, and so could handle any type.
    let old_consumer = format!(
        "insert into onceward.worker (instance, name, service, role, problems)
         values (1, 'old', '{}', 'consumer', '{{}}')",
        service.name()
    );
    service.execute(&old_consumer).await;
    assert_contains!(service.cli(&["topology", "--prune"]).await.exited(1).stderr, "0.1.0");
    service.execute("delete from onceward.worker where instance = 1").await;

    let stale = [never_run.clone(), removed.clone()];
    assert_eq!(unbound(&["topology", "--prune", "--print"]).await, stale);
    publish(&removed, "queued").await;
    assert_eq!(unbound(&["topology", "--prune"]).await, stale);

    // Another queue takes every type, so that each publish is confirmed as routed.
    let witness = format!("{}.dead", service.queue());
    for kind in [&removed, &never_run, &kept] {
        amqp.bind(&witness, "onceward", kind).await;
        publish(kind, kind).await;
    }
    let queued = amqp.drain(&service.queue()).await;
    assert_eq!(Vec::from_iter(queued.iter().map(|it| &it.routing_key)), [&removed, &kept]);
    assert_eq!(service.count("onceward.error_record where state = 'open'").await, 1);
}
