//! People's decisions at a receiver: replay, discard, restore, amend, and what the sender learns.

use futures_util::future::join_all;
use lapin::BasicProperties;
use onceward_tests::{Amqp, KIND, Pair, QUICK, Service, eventually_eq, properties, table};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::ONCEWARD;

/// Fails for as long as the table `broken` has a row.
const BREAKABLE: &str = "insert into ledger (op, total)
    select $1, ($2->>'total')::int / (1 - (select count(*) from broken)) returning id";

async fn broken_pair(terms: &str) -> Pair {
    let pair = Pair::new(ONCEWARD).await;
    pair.receiver.execute("create table broken as select 1 as reason").await;
    pair.receive_with(BREAKABLE, "");
    pair.send_with(terms);
    pair
}

async fn only_key(receiver: &Service) -> String {
    receiver.wait_for_errors(1).await[0]["key"].to_string()
}

/// Publishes what the sender's relay would, as the given attempt of `op-1`.
async fn attempt(pair: &Pair, number: u32) {
    let (sender, body) = (pair.sender.name(), br#"{"total": 1}"#);
    let headers = table(&[
        ("onceward-id", "op-1"),
        ("onceward-attempt", &number.to_string()),
        ("onceward-sha256", &hex::encode(Sha256::digest(body))),
        ("onceward-receipts", &format!("onceward.{sender}.receipts")),
    ]);
    let properties = properties(sender, KIND, "x").with_headers(headers);
    let amqp = Amqp::connect(pair.sender.amqp_url()).await;
    amqp.publish(&pair.receiver.queue(), KIND, properties, body).await;
}

/// Waits until the sender has heard `answer` about an attempt.
async fn heard(pair: &Pair, number: u32, answer: &str) {
    let is_it = |entry: &Value| entry["attempt"] == number && entry["answer"] == answer;
    eventually_eq(&format!("attempt {number} is answered {answer}"), true, async || {
        pair.sender.delivery("op-1").await["late"].as_array().unwrap().iter().any(is_it)
    })
    .await;
}

#[tokio::test]
async fn a_decision_makes_the_operator_the_one_owner_and_the_sender_learns_its_outcome() {
    let pair = broken_pair("").await;
    let (Pair { sender, receiver }, _workers) = (&pair, pair.start().await);
    pair.enqueue(1..=1).await;
    let key = only_key(receiver).await;
    receiver
        .cli(&["errors", "replay", &key, "--wait", "--by", "on-call", "--note", "first try"])
        .await
        .exited(1);
    eventually_eq("the sender's reason", "held", async || {
        sender.delivery("op-1").await["reason"].take()
    })
    .await;

    receiver.execute("delete from broken").await;
    sender.cli(&["ops", "replay", "op-1", "--wait"]).await.exited(1);
    assert_eq!(sender.delivery("op-1").await["attempts"][1]["outcome"], "held");
    assert_eq!(receiver.count("ledger").await, 0);

    receiver.cli(&["errors", "replay", &key, "--wait"]).await.success();
    pair.completed(1).await;
    let record = receiver.json(&["errors", "show", &key]).await;
    assert_eq!(record["state"], "resolved");
    let first = &record["decisions"][0];
    assert_eq!(
        [&first["action"], &first["by"], &first["note"]],
        ["replay", "on-call", "first try"]
    );
}

#[tokio::test]
async fn a_discard_keeps_late_attempts_out_and_only_a_restore_brings_it_back() {
    let pair = broken_pair("").await;
    let (Pair { sender, receiver }, _workers) = (&pair, pair.start().await);
    pair.enqueue(1..=1).await;
    let key = only_key(receiver).await;
    receiver.execute("delete from broken").await;
    receiver.cli(&["errors", "discard", &key]).await.success();
    sender.wait_for_state("op-1", "cancelled").await;
    attempt(&pair, 2).await;
    heard(&pair, 2, "cancelled").await;
    receiver.cli(&["errors", "replay", &key]).await.exited(1);
    assert_eq!(receiver.cli(&["errors", "body", &key]).await.success().stdout, r#"{"total": 1}"#);
    assert_eq!(receiver.count("ledger").await, 0);

    let restored = receiver.cli(&["errors", "restore", &key]).await.success();
    assert!(restored.stderr.contains("Order no longer holds"), "{restored}");
    sender.wait_for_state("op-1", "failed").await;
    receiver.cli(&["errors", "replay", &key]).await.success();
    pair.completed(1).await;
}

#[tokio::test]
async fn an_amendment_takes_the_place_of_its_original_for_good() {
    let pair = broken_pair("").await;
    let (Pair { sender, receiver }, _workers) = (&pair, pair.start().await);
    pair.enqueue(1..=1).await;
    let key = only_key(receiver).await;
    receiver.execute("delete from broken").await;
    receiver.write("fixed.json", r#"{"total": 7}"#);
    receiver.cli(&["errors", "amend", &key, "op-1", "fixed.json"]).await.exited(1);
    let amended = receiver.json(&["errors", "amend", &key, "op-1/rev-2", "fixed.json"]).await;
    receiver.cli(&["errors", "amend", &key, "op-1/rev-3", "fixed.json"]).await.exited(1);
    receiver.cli(&["errors", "restore", &key]).await.exited(1);

    attempt(&pair, 2).await;
    heard(&pair, 2, "cancelled").await;
    sender.wait_for_state("op-1", "cancelled").await;
    receiver.wait_for_effects(1).await;
    assert_eq!(receiver.count("ledger where op = 'op-1/rev-2' and total = 7").await, 1);
    assert_eq!(receiver.json(&["errors", "show", &key]).await["amended_by"], amended["key"]);
}

#[tokio::test]
async fn a_message_without_an_id_can_be_given_one() {
    let pair = Pair::new(ONCEWARD).await;
    let (receiver, _consumer) = (&pair.receiver, pair.receiver.start("consume").await);
    let amqp = Amqp::connect(receiver.amqp_url()).await;
    amqp.publish(&receiver.queue(), KIND, BasicProperties::default(), br#"{"total": 3}"#).await;
    receiver
        .cli(&["errors", "amend", &only_key(receiver).await, "given-1", "--keep-body"])
        .await
        .success();
    receiver.wait_for_effects(1).await;
    assert_eq!(receiver.effects().await, ["given-1"]);
}

#[tokio::test]
async fn decisions_raced_against_a_senders_attempts_never_contradict_it() {
    const EACH: i64 = 30;
    const VERBS: [&str; 6] = ["discard", "replay", "cancel", "resolve", "restore", "amend"];
    let pair = broken_pair(&format!("{QUICK}max_attempts = 1000")).await;
    pair.receiver.execute("create function book(op text) returns bigint language plpgsql as $$
        declare number bigint;
        begin
            if exists (select from broken) or random() < 0.7 then perform onceward.retry_later('busy'); end if;
            insert into ledger (op) values (book.op) returning id into number;
            return number;
        end $$").await;
    pair.receive_with("select book($1)", "");
    let (Pair { sender, receiver }, _workers) = (&pair, pair.start().await);
    for keyword in VERBS {
        let enqueue = format!(
            "select onceward.enqueue('{}', '{KIND}', '{keyword}-' || n, '0') from generate_series(1, {EACH}) n",
            sender.name()
        );
        sender.execute(&enqueue).await;
    }
    let total = VERBS.len() as i64 * EACH;
    let records = receiver.wait_for_errors(total as usize).await;
    let all = async |service: &Service, command: &[&str], word| {
        service.cli(&[command, &["--all", "--yes", "--contains", word]].concat()).await.success()
    };
    // Its notices and the sender's last attempts are still on their way when it is taken back.
    all(receiver, &["errors", "discard"], "restore").await;

    receiver.execute("delete from broken").await;
    let amend = async |record: &Value| {
        let (key, id) = (record["key"].to_string(), record["id"].as_str().unwrap().to_owned());
        let copy = id.replace("amend", "replay-copy");
        let output = receiver.cli(&["errors", "amend", &key, &copy, "--keep-body"]).await;
        assert!(matches!(output.code, Some(0 | 1)), "{output}");
        (id, copy, output.code == Some(0))
    };
    let originals = records.iter().filter(|it| it["id"].as_str().unwrap().starts_with("amend"));
    let (amendments, ..) = tokio::join!(
        join_all(originals.take(8).map(amend)),
        all(receiver, &["errors", "discard"], "discard"),
        all(receiver, &["errors", "replay"], "replay"),
        all(receiver, &["errors", "restore"], "restore"),
        all(sender, &["ops", "cancel"], "cancel"),
        all(sender, &["ops", "resolve", "--as", "applied", "--state", "pending,sent"], "resolve"),
    );
    let copies = amendments.iter().filter(|(.., is_made)| *is_made).count() as i64;
    let ends = (total, 2 * EACH + copies, EACH as usize);
    eventually_eq("final deliveries, replayed effects and completed restores", ends, async || {
        all(receiver, &["errors", "replay"], "replay").await;
        all(receiver, &["errors", "replay"], "restore").await;
        let outbox = sender.json(&["status"]).await["outbox"].take();
        let restored = ["ops", "list", "--state", "completed", "--contains", "restore"];
        (
            outbox["completed"].as_i64().unwrap() + outbox["cancelled"].as_i64().unwrap(),
            receiver.count("ledger where op ~ '^(replay|restore)-'").await,
            sender.json_lines(&restored).await.len(),
        )
    })
    .await;

    // One that was resolved by hand must not have been applied as well.
    let completed = sender.json_lines(&["ops", "list", "--state", "completed"]).await;
    let applied = completed.iter().filter(|it| it["deliveries"][0]["reason"] != "by_hand");
    let mut expected: Vec<_> = applied.map(|it| it["id"].as_str().unwrap()).collect();
    let mut effects = receiver.effects().await;
    for (original, copy, is_made) in &amendments {
        assert_eq!(effects.contains(original), !is_made, "{original}");
        expected.extend(is_made.then_some(copy.as_str()));
    }
    expected.sort_unstable();
    effects.sort_unstable();
    assert_eq!(expected, effects);
    assert!((effects.len() as i64) < total, "no discard, cancel or resolve won its race");
}

#[tokio::test]
async fn two_operators_replaying_an_event_reach_only_the_consumer_that_failed_once() {
    let pair = broken_pair("").await;
    let (Pair { sender, receiver: failing }, sound) =
        (&pair, Service::new(ONCEWARD, "shipping").await.install().await);
    let kind = sender.scratch().broker_name("event");
    sender.configure(&format!("[send.'{kind}']\nexchange = 'onceward'"));
    failing.configure(&format!("[receive.'{kind}']\nsql = '''{BREAKABLE}'''"));
    sound.configure(&format!("[receive.'{kind}']\nsql = 'insert into ledger (op) values ($1)'"));
    let (_first, _second, other) =
        tokio::join!(failing.start("consume"), failing.start("consume"), sound.start("consume"));
    let _relay = sender.start("relay").await;
    sender.enqueue_many(&kind, 1..=1).await;
    let key = only_key(failing).await;
    sound.wait_for_effects(1).await;

    failing.execute("delete from broken").await;
    let replay = ["errors", "replay", "--all", "--yes", "--wait"];
    let (one, two) = tokio::join!(failing.json(&replay), failing.json(&replay));
    assert_eq!(one["changed"].as_i64().unwrap() + two["changed"].as_i64().unwrap(), 1);
    failing.wait_for_effects(1).await;
    assert_eq!(failing.json(&["errors", "show", &key]).await["state"], "resolved");
    sender.enqueue_many(&kind, 2..=2).await;
    sound.wait_for_effects(2).await;
    let metrics = other.metrics().await;
    assert!(
        metrics.contains(&format!(
            "onceward_duplicates_dropped_total{{service=\"{}\"}} 0",
            sound.name()
        )),
        "{metrics}"
    );
}

#[tokio::test]
async fn a_record_stays_one_and_bounded_however_large_its_headers_errors_and_history() {
    let pair = Pair::new(ONCEWARD).await;
    let receiver = &pair.receiver;
    receiver.execute("create function rant() returns void language plpgsql as $$ begin raise '%', repeat('é', 500000); end $$").await;
    pair.receive_with("select rant()", "");
    let _consumer = receiver.start("consume").await;
    let padding = "x".repeat(130_900);
    let huge = properties("shop", KIND, "big").with_headers(table(&[("padding", &padding)]));
    let amqp = Amqp::connect(receiver.amqp_url()).await;
    amqp.publish_all(&receiver.queue(), KIND, std::iter::repeat_n((huge, b"{}"), 60)).await;
    let key = only_key(receiver).await;
    let failures = async || receiver.errors().await[0]["failure_count"].take();
    eventually_eq("failures", 60, failures).await;
    for _ in 0..50 {
        receiver.cli(&["errors", "replay", &key, "--wait"]).await.exited(1);
    }

    let record = receiver.json(&["errors", "show", &only_key(receiver).await]).await;
    assert_eq!(
        (&record["failure_count"], record["failures"].as_array().unwrap().len()),
        (&json!(110), 100)
    );
    assert_eq!(record["failures"][0]["number"], 1);
    assert!(record["error"].as_str().unwrap().len() <= 4096);
    assert_eq!(record["properties"]["headers"]["padding"], json!({"string": padding}));
}

#[tokio::test]
async fn one_cause_is_one_group_and_a_throttled_replay_outlives_its_command() {
    let pair = Pair::new(ONCEWARD).await;
    let (Pair { sender, receiver }, _workers) = (&pair, pair.start().await);
    receiver.execute("alter table ledger add constraint small check (total < 0)").await;
    pair.enqueue(1..=20).await;
    sender.enqueue(KIND, "garbled", "{").await;
    receiver.wait_for_errors(21).await;
    let groups = receiver.json_lines(&["errors", "groups"]).await;
    assert_eq!(groups.iter().map(|group| &group["count"]).collect::<Vec<_>>(), [20, 1]);

    receiver
        .execute("alter table ledger drop constraint small, add at timestamptz default now()")
        .await;
    let replay = [
        "errors",
        "replay",
        "--all",
        "--group",
        groups[0]["group"].as_str().unwrap(),
        "--rate",
        "10/s",
    ];
    receiver.cli(&replay).await.exited(2);
    assert_eq!(receiver.json(&[&replay[..], &["--dry-run"]].concat()).await["matched"], 20);
    assert_eq!(receiver.json(&["status"]).await["errors"]["replaying"], 0);
    receiver.execute("create table started as select now() as at").await;
    receiver.cli(&[&replay[..], &["--yes"]].concat()).await.success();
    pair.completed(20).await;
    assert!(
        receiver.count("ledger, started where ledger.at < started.at + interval '1s'").await <= 10
    );
    assert_eq!(receiver.wait_for_errors(1).await[0]["id"], "garbled");
}

#[tokio::test]
async fn a_bulk_replay_that_is_killed_halfway_is_finished_by_the_next_and_doubles_nothing() {
    let pair = broken_pair("").await;
    let (Pair { sender, receiver }, _workers) = (&pair, pair.start().await);
    pair.enqueue(1..=700).await;
    sender.wait_for_deliveries("failed", 700).await;
    receiver.execute("delete from broken").await;

    // The last record's row lock holds the command in its second batch.
    let mut holder = receiver.pool().begin().await.unwrap();
    let lock = "select from onceward.error_record order by key desc limit 1 for update";
    sqlx::query(lock).execute(&mut *holder).await.unwrap();
    let mut first = receiver.spawn_plain(&["errors", "replay", "--all", "--yes"]);
    receiver.wait_for_effects(500).await;
    first.kill();
    holder.rollback().await.unwrap();

    assert_eq!(
        receiver.json(&["errors", "replay", "--all", "--yes", "--wait"]).await["changed"],
        200
    );
    pair.completed(700).await;
}
