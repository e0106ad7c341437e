//! One key, type, row or queue that is in trouble holds up nothing else.

use anyhow::ensure;
use onceward_tests::{Amqp, Answer, HttpServer, KIND, Pair, Service, eventually, eventually_eq};

use crate::ONCEWARD;

async fn wait_for_warning(sender: &Service, words: &str, is_expected: bool) {
    eventually(&format!("a warning with {words:?}: {is_expected}"), async || {
        let warnings = sender.json(&["status"]).await["warnings"].to_string();
        ensure!(warnings.contains(words) == is_expected, "{warnings}");
        Ok(())
    })
    .await;
}

#[tokio::test]
async fn a_misdeclared_queue_holds_up_only_its_own_receiver() {
    let pair = Pair::new(ONCEWARD).await;
    let legacy = pair.sender.scratch().service("legacy");
    let (amqp, queue) = (Amqp::connect(pair.sender.amqp_url()).await, format!("onceward.{legacy}"));
    amqp.declare_queue(&queue, Default::default()).await;
    pair.send_with(&format!("[send.report]\nto = ['{legacy}']"));
    pair.sender.enqueue("report", "report-1", "{}").await;
    let _workers = pair.start().await;
    pair.enqueue(1..=10).await;
    pair.completed(10).await;
    wait_for_warning(&pair.sender, &format!("to {legacy} wait"), true).await;
    assert_eq!(pair.sender.delivery("report-1").await["state"], "pending");

    amqp.delete_queue(&queue).await;
    pair.sender.wait_for_state("report-1", "sent").await;
    wait_for_warning(&pair.sender, &format!("to {legacy} wait"), false).await;
}

#[tokio::test]
async fn thousands_of_types_are_all_delivered_and_do_not_grow_the_metrics() {
    const TYPES: i64 = 2100;
    let pair = Pair::new(ONCEWARD).await;
    let (sender, archive) = (&pair.sender, pair.sender.scratch().service("archive"));
    pair.send_with(&format!("[send.'*']\nto = ['{archive}']\ntimeout = '1h'"));
    // The delayed ones are found by the search for due work, which has more than one page here.
    let enqueue = format!(
        "select count(onceward.enqueue('{}', 'account.' || n, 't-' || n, '{{}}',
            not_before => case when n % 10 = 9 then now() end))
         from generate_series(1, {TYPES}) n",
        sender.name()
    );
    sender.execute(&enqueue).await;
    pair.enqueue(1..=1).await;
    let (relay, _consumer) = pair.start().await;
    pair.completed(1).await;
    sender.wait_for_deliveries("sent", TYPES).await;

    let metrics = relay.metrics().await;
    let series = metrics.lines().filter(|it| it.starts_with("onceward_attempts_total")).count();
    assert!(series <= 2 * 501 && metrics.contains(r#"type="*""#), "{series} series");
    // Its name comes after all the others, but it has a step of its own.
    let sent_earlier = "onceward.attempt where at < (
        select min(first_sent_at) from onceward.delivery where state = 'completed')";
    assert!(sender.count(sent_earlier).await < TYPES / 2);
}

#[tokio::test]
async fn text_that_is_not_utf_8_stops_only_its_own_operation() {
    let mut sender = Service::new(ONCEWARD, "shop").await;
    let admin = Service::new(ONCEWARD, "admin").await;
    let database = sender.database_url().rsplit('/').next().unwrap().split('?').next().unwrap();
    admin.execute(&format!("drop database \"{database}\"")).await;
    admin
        .execute(&format!(
            "create database \"{database}\" template template0 locale 'C' encoding 'SQL_ASCII'"
        ))
        .await;
    sender = sender.install().await;
    let endpoint = HttpServer::start(|_| Answer::status(200)).await;
    sender.configure(&format!("[send.'*']\nurl = {:?}", endpoint.url("/")));
    // As release 0.1.0 stored them.
    let store = async |id: &str, kind: &str, header: &str| {
        let latin = |text: &str| format!("convert_from('{text}', 'SQL_ASCII')");
        let insert = format!(
            "with o as (
                insert into onceward.operation (sender, id, type, content_type, sha256, payload, headers)
                values ('{}', {}, {}, 'text/plain', sha256(''), '', jsonb_build_object('h', {}))
                returning key, sender, type)
            insert into onceward.unrouted (operation, sender, type) select * from o",
            sender.name(), latin(id), latin(kind), latin(header)
        );
        sender.execute(&insert).await;
    };
    store(r"m\374ller", KIND, "").await;
    let _relay = sender.start("relay").await;
    store("bad-type", r"gr\374n", "").await;
    sender.wait_for_deliveries("failed", 2).await;
    store("bad-header", KIND, r"\374").await;
    sender.enqueue(KIND, "grün", "{}").await;
    sender.wait_for_state("grün", "completed").await;

    for id in [r"m\374ller", "bad-type", "bad-header"] {
        let delivery = sender.wait_for_state(id, "failed").await;
        assert!(delivery["detail"].as_str().unwrap().contains("not valid UTF-8"), "{delivery}");
    }
    assert_eq!(
        (sender.json_lines(&["ops", "list"]).await.len(), endpoint.requests().len()),
        (4, 1)
    );
    sender.cli(&["ops", "replay", "bad-header"]).await.success();
    sender.wait_for_state("bad-header", "completed").await;
}

#[tokio::test]
async fn a_damaged_hash_or_header_is_refused_and_in_an_old_row_holds_up_nothing() {
    let pair = Pair::new(ONCEWARD).await;
    let sender = &pair.sender;
    pair.enqueue(1..=5).await;
    let damages = ["sha256 = 'x'", r#"headers = '{"a": 1}'"#, "headers = '[]'"];
    let updates =
        Vec::from_iter(damages.iter().zip(1..).map(|(damage, key)| {
            format!("update onceward.operation set {damage} where key = {key}")
        }));
    for update in &updates {
        let refused =
            sqlx::query(sqlx::AssertSqlSafe(update.as_str())).execute(sender.pool()).await;
        assert_eq!(refused.unwrap_err().into_database_error().unwrap().code().unwrap(), "23514");
    }

    let as_before_the_checks = "drop trigger refuse_damage on onceward.operation";
    sender.execute(as_before_the_checks).await;
    for update in &updates {
        sender.execute(update).await;
    }
    let _workers = pair.start().await;
    sender.wait_for_deliveries("completed", 5).await;
}

#[tokio::test]
async fn a_relay_that_cannot_get_at_due_work_is_unhealthy_and_doctor_fails() {
    let stall = async |lock: &str, is_routed: bool| {
        let sender = Service::new(ONCEWARD, "shop").await.install().await;
        let endpoint = HttpServer::start(|_| Answer::status(200)).await;
        sender.configure(&format!("[send.'{KIND}']\nurl = {:?}", endpoint.url("/")));
        let mut relay = sender.start("relay").await;
        if is_routed {
            sender.cli(&["pause"]).await.success();
            sender.enqueue(KIND, "op-1", "{}").await;
            eventually_eq("it is routed", 1, async || sender.count("onceward.delivery").await)
                .await;
        }
        let mut tx = sender.pool().begin().await.unwrap();
        let lock = sqlx::AssertSqlSafe(lock.replace("SENDER", sender.name()));
        sqlx::query(lock).execute(&mut *tx).await.unwrap();
        sender.execute("delete from onceward.pause").await;
        sender.enqueue(KIND, "op-1", "{}").await;

        eventually_eq("the relay is unhealthy", Some(503), async || relay.healthz().await).await;
        wait_for_warning(&sender, "is not making progress", true).await;
        let doctor = sender.cli(&["doctor"]).await.exited(1);
        assert!(doctor.stdout.contains("another database session holds"), "{doctor}");
        tx.rollback().await.unwrap();
        sender.wait_for_state("op-1", "completed").await;
        relay.ready().await;
        wait_for_warning(&sender, "is not making progress", false).await;
    };
    tokio::join!(
        stall("select pg_advisory_xact_lock(hashtextextended('onceward.route/SENDER', 0))", false),
        stall("select from onceward.delivery for update", true),
    );
}
