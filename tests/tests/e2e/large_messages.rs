//! Large messages keep a worker's memory bounded, whatever its prefetch limit, and none is requeued.

use onceward_tests::{BOOK, KIND, Pair, Proxy, SHOP, Worker, eventually_eq, properties, table};

use crate::ONCEWARD;

async fn peak_megabytes(worker: &Worker, until: impl Future) -> u64 {
    let mut peak = 0;
    let watch = async {
        loop {
            let mut ps = tokio::process::Command::new("ps");
            let output = ps.args(["-o", "rss=", "-p", &worker.pid().to_string()]).output().await;
            let kibibytes = String::from_utf8(output.unwrap().stdout).unwrap();
            peak = peak.max(kibibytes.trim().parse::<u64>().unwrap() * 1024 / 1_000_000);
            tokio::time::sleep(std::time::Duration::from_millis(50)).await;
        }
    };
    tokio::select! {
        _ = until => peak,
        () = watch => unreachable!(),
    }
}

#[tokio::test]
async fn a_queue_of_the_largest_messages_keeps_workers_under_512_mb() {
    let count = std::env::var("ONCEWARD_TEST_MESSAGES").map_or(80, |it| it.parse().unwrap());
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    pair.send_with("timeout = '1h'");
    // Grouping raises the prefetch limit so far that it alone would let all the messages in.
    let measure = "insert into ledger (op, total) select $1, length($4) from pg_sleep(0.3)";
    pair.receive_with(measure, "group = 64");
    let enqueue = format!(
        "select onceward.enqueue('{}', '{KIND}', 'op-' || n, convert_to(repeat('x', 8 << 20), 'UTF8'))
         from generate_series(1, {count}) n",
        sender.name()
    );
    sender.execute(&enqueue).await;
    let (amqp, queue) = (receiver.amqp().await, receiver.queue());

    let relay = sender.start("relay").await;
    let queued = async {
        for least in (0..count).step_by(40).chain([count]) {
            eventually_eq("the queue fills", true, async || {
                amqp.depth(&queue).await >= Some(least)
            })
            .await;
        }
    };
    let relay_peak = peak_megabytes(&relay, queued).await;
    let consumer = receiver.start("consume").await;
    let handled = async {
        for least in (0..count).step_by(40) {
            eventually_eq("effects", true, async || receiver.count("ledger").await >= least.into())
                .await;
        }
        pair.completed(count.into()).await;
    };
    let consumer_peak = peak_megabytes(&consumer, handled).await;

    println!("peak memory: relay {relay_peak} MB, consumer {consumer_peak} MB");
    assert!(relay_peak < 512 && consumer_peak < 512);
    assert_eq!(receiver.count("ledger where total = 8 << 20").await, i64::from(count));
}

#[tokio::test]
async fn a_backlog_of_heavy_headers_past_the_memory_limit_holds_up_neither_the_start_nor_the_work()
{
    const MESSAGES: u32 = 40;
    let pair = Pair::new(ONCEWARD).await;
    let receiver = &pair.receiver;

    receiver.cli(&["topology"]).await.success();
    let headers = table(&[("ballast", &"x".repeat(120_000))]);
    let heavy =
        |n| (properties(SHOP, KIND, &format!("op-{n}")).with_headers(headers.clone()), "{}");
    // This queue is subscribed to first.
    let dead = format!("{}.dead", receiver.queue());
    receiver.amqp().await.publish_all("", &dead, (0..MESSAGES).map(heavy)).await;

    let consumer = receiver.start("consume").await;
    receiver.wait_for_effects(MESSAGES.into()).await;
    assert!(!consumer.log().contains("WARN"), "{}", consumer.log());
}

/// RabbitMQ resets a connection that is not read for 30 seconds, and counts that as a delivery.
#[tokio::test]
async fn the_socket_is_read_while_handlers_are_busy_and_no_message_is_requeued() {
    const MESSAGES: u32 = 16;
    let mut pair = Pair::new(ONCEWARD).await;
    let (amqp, queue) = (pair.receiver.amqp().await, pair.receiver.scratch().broker_name("legacy"));
    // This queue drops a message the first time that it is requeued.
    let mut arguments = table(&[("x-queue-type", "quorum")]);
    arguments.insert("x-delivery-limit".into(), 0.into());
    amqp.declare_queue(&queue, arguments).await;
    let body = format!(r#"{{"total": 1, "pad": "{}"}}"#, "x".repeat(5 << 20));
    let message = |n| (properties(SHOP, KIND, &format!("op-{n}")), &body);
    amqp.publish_all("", &queue, (0..MESSAGES).map(message)).await;

    let proxy = Proxy::to(pair.receiver.amqp_url()).await;
    pair.receiver.set_env("AMQP_URL", proxy.url());
    pair.receive_with(BOOK, &format!("[[listen]]\nqueue = '{queue}'"));
    let _consumer = {
        let mut blocker = pair.receiver.pool().begin().await.unwrap();
        sqlx::query("lock table ledger in share mode").execute(&mut *blocker).await.unwrap();
        let consumer = pair.receiver.spawn(&["consume"]);
        eventually_eq("the consumer has read every message", true, async || {
            proxy.bytes_to_clients() >= MESSAGES as usize * body.len()
        })
        .await;
        blocker.rollback().await.unwrap();
        consumer
    };
    pair.receiver.wait_for_effects(MESSAGES.into()).await;
}
