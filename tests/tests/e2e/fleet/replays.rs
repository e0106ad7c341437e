//! Replays under control, and the warning before one that could double an effect.

use std::time::Duration;

use onceward_tests::{
    Answer, HttpServer, Pair, Service, assert_contains, eventually_eq, http_client,
};
use serde_json::{Value, json};

use super::get_json;
use crate::ONCEWARD;

/// Waits until a job's schedule would be far behind, if time in which nothing ran were made up for.
async fn fall_behind(service: &Service) {
    let old_jobs = async || service.count("onceward.job where at < now() - interval '5s'").await;
    eventually_eq("the job is 5 seconds old", 1, old_jobs).await;
}

/// A receiver that has parked `count` messages, and can now apply them.
async fn parked(count: i64) -> (Pair, (onceward_tests::Worker, onceward_tests::Worker)) {
    let pair = Pair::new(ONCEWARD).await;
    pair.receiver.execute("alter table ledger add at timestamptz default clock_timestamp(), add constraint bad check (false)").await;
    let workers = pair.start().await;
    pair.enqueue(1..=count).await;
    pair.sender.wait_for_deliveries("failed", count).await;
    pair.receiver.execute("alter table ledger drop constraint bad").await;
    (pair, workers)
}

#[tokio::test]
async fn a_replays_rate_holds_after_a_pause_at_the_receiver() {
    let (pair, _workers) = parked(60).await;
    let receiver = &pair.receiver;
    receiver.cli(&["pause"]).await.success();
    let started = receiver.json(&["errors", "replay", "--all", "--rate", "10/s", "--yes"]).await;
    let job = started["job"].as_str().unwrap();
    fall_behind(receiver).await;
    assert_contains!(
        receiver.cli(&["jobs", "show", job]).await.stdout,
        "at 10 a second: 60 left, about 6 seconds"
    );
    receiver.cli(&["resume"]).await.success();
    eventually_eq("half are applied", true, async || receiver.count("ledger").await >= 30).await;
    assert!(
        receiver.count("ledger where at < (select min(at) from ledger) + interval '500ms'").await
            < 30
    );

    receiver.cli(&["jobs", "rate", job, "1000/s"]).await.success();
    pair.completed(60).await;
    assert_eq!(receiver.json(&["jobs", "show", job]).await["state"], "done");
    assert_contains!(receiver.cli(&["jobs", "stop", job]).await.exited(1).stderr, "has ended");
    assert_eq!(receiver.cli(&["decisions"]).await.stdout.matches("replay").count(), 1);
    assert_eq!(receiver.json_lines(&["decisions", "--job", job]).await.len(), 60);
}

#[tokio::test]
async fn a_replay_whose_handler_is_running_is_not_counted_as_taken_back_but_never_starts_again() {
    let (pair, (_relay, mut consumer)) = parked(20).await;
    let receiver = &pair.receiver;
    let mut blocker = receiver.pool().begin().await.unwrap();
    sqlx::query("lock table ledger in share mode").execute(&mut *blocker).await.unwrap();
    let started = receiver.json(&["errors", "replay", "--all", "--rate", "1000/s", "--yes"]).await;
    receiver.wait_for_blocked(8).await;
    let stopped = receiver.json(&["jobs", "stop", started["job"].as_str().unwrap()]).await;
    assert_eq!([&stopped["withdrawn"], &stopped["waiting"], &stopped["failed_again"]], [12, 8, 0]);

    consumer.kill();
    blocker.rollback().await.unwrap();
    let failed_again = async || {
        receiver.json(&["jobs", "show", started["job"].as_str().unwrap()]).await["failed_again"]
            .take()
    };
    eventually_eq("the handlers have ended", json!(8), failed_again).await;
    assert_eq!(receiver.count("onceward.error_record where replay_at is not null").await, 0);
}

#[tokio::test]
async fn a_server_that_is_killed_halfway_finishes_the_decision_when_it_starts_again() {
    let (pair, _workers) = parked(510).await;
    let receiver = &pair.receiver;
    let token =
        receiver.json(&["token", "create", "on-call", "--role", "operator"]).await["token"].take();
    let (token, mut server) = (token.as_str().unwrap(), receiver.start("serve").await);
    // The last record's row lock holds the server in its second batch.
    let hold = "begin; select from onceward.error_record order by key desc limit 1 for update";
    let holder = receiver.pool().begin_with(hold).await.unwrap();
    let replay =
        http_client().post(server.url("/v1/decisions/errors/replay")).body(r#"{"all": true}"#);
    let path = replay.bearer_auth(token).send().await.unwrap().headers()["location"]
        .to_str()
        .unwrap()
        .to_owned();
    receiver.wait_for_effects(500).await;
    server.kill();
    drop(holder);

    let server = receiver.start("serve").await;
    pair.completed(510).await;
    eventually_eq("the job", "done", async || {
        get_json(&server, token, &path).await["state"].take()
    })
    .await;
    assert_eq!(get_json(&server, token, "/v1/jobs").await["items"][0]["changed"], 510);
}

#[tokio::test]
async fn a_senders_replay_keeps_its_rate_after_an_outage_and_can_be_slowed_and_taken_back() {
    let endpoint = HttpServer::answering([Answer::status(401)]).await;
    let sender = Service::new(ONCEWARD, "shop").await.install().await;
    sender.configure(&format!("[send.charge]\nurl = '{}'", endpoint.url("/charges")));
    let mut relay = sender.start("relay").await;
    sender.enqueue_many("charge", 1..=100).await;
    sender.wait_for_deliveries("failed", 100).await;
    relay.terminate().await;
    endpoint.script(|_| Answer::status(200));

    // It begins with no rate, so that setting one has to hold what is already due.
    let started = sender.json(&["ops", "replay", "--all", "--yes"]).await;
    let job = started["job"].as_str().unwrap();
    sender.cli(&["jobs", "rate", job, "10/s"]).await.success();
    fall_behind(&sender).await;
    let _relay = sender.start("relay").await;
    eventually_eq("some are sent", true, async || endpoint.requests().len() >= 120).await;
    let requests = endpoint.requests();
    assert!(requests[119].at - requests[100].at > Duration::from_millis(500));

    let stopped = sender.json(&["jobs", "stop", job]).await;
    let withdrawn = stopped["withdrawn"].as_i64().unwrap();
    assert!(
        stopped["state"] == "stopped" && stopped["failed_again"] == 0 && withdrawn > 0,
        "{stopped}"
    );
    sender.wait_for_deliveries("completed", 100 - withdrawn).await;
    assert_eq!(
        sender.count("onceward.delivery where state = 'failed' and why = 'refused'").await,
        withdrawn
    );
    sender.cli(&["ops", "replay", "--all", "--yes", "--wait"]).await.success();
    assert_eq!(endpoint.requests().len(), 200);
    sender.cli(&["audit"]).await.success();
}

#[tokio::test]
async fn stopping_replays_puts_each_delivery_back_as_it_was_before_the_first_of_them() {
    let endpoint = HttpServer::answering([Answer::status(503)]).await;
    let sender = Service::new(ONCEWARD, "shop").await.install().await;
    let to = format!("url = '{}'\nbreaker = false", endpoint.url("/"));
    sender.configure(&format!(
        "[send.mail]\n{to}\n[send.charge]\n{to}\nreplay = 'idempotent'\nbackoff_min = '1h'\nbackoff_max = '1h'"
    ));
    let mut relay = sender.start("relay").await;
    for n in 1..=3 {
        sender.enqueue("mail", &format!("mail-{n}"), "{}").await;
        sender.enqueue("charge", &format!("charge-{n}"), "{}").await;
    }
    let answered = async || sender.count("onceward.attempt where outcome is not null").await;
    eventually_eq("answered attempts", 6, answered).await;
    relay.terminate().await;
    let standing = async || {
        let read = "select state, why, due_at::text from onceward.delivery order by operation";
        let read = sqlx::query_as::<_, (String, String, Option<String>)>(read);
        read.fetch_all(sender.pool()).await.unwrap()
    };
    let before = standing().await;

    let mut jobs = Vec::new();
    for states in ["uncertain,pending", "pending"] {
        let replay = ["ops", "replay", "--all", "--force", "--yes", "--rate", "1/m", "--state"];
        jobs.push(sender.json(&[&replay[..], &[states]].concat()).await["job"].take());
    }
    for job in jobs {
        let stopped = sender.cli(&["jobs", "stop", job.as_str().unwrap()]).await.success();
        assert!(!stopped.stderr.contains("WARN"), "{stopped}");
    }
    assert_eq!(standing().await, before);
}

#[tokio::test]
async fn sending_a_request_in_doubt_again_warns_and_asks_only_on_a_terminal() {
    let endpoint = HttpServer::answering([Answer::drop_connection()]).await;
    let sender = Service::new(ONCEWARD, "shop").await.install().await;
    sender.configure(&format!("[send.charge]\nurl = '{}'", endpoint.url("/charges")));
    let _relay = sender.start("relay").await;
    sender.enqueue("charge", "charge-1", "{}").await;
    sender.wait_for_state("charge-1", "uncertain").await;
    let look_up = format!("Look up `charge-1` at {}", endpoint.url("/charges"));
    assert_contains!(sender.cli(&["ops", "show", "charge-1"]).await.stdout, &look_up);
    let forecast = sender.cli(&["ops", "replay", "charge-1", "--dry-run"]).await.success().stdout;
    assert!(forecast.contains("may happen twice") && forecast.contains(&look_up), "{forecast}");

    let on_a_terminal = "import os, pty, subprocess, sys\n\
        ours, theirs = pty.openpty()\n\
        os.write(ours, b'n\\n')\n\
        sys.exit(subprocess.run(sys.argv[1:], stdin=theirs).returncode)";
    let mut python = tokio::process::Command::new("python3");
    python.args(["-c", on_a_terminal, ONCEWARD, "ops", "replay", "charge-1"]);
    let declined = python.env("DATABASE_URL", sender.database_url()).output().await.unwrap();
    let asked = String::from_utf8_lossy(&declined.stderr);
    assert!(
        !declined.status.success() && asked.contains("may happen twice") && asked.contains("[y/N]"),
        "{asked}"
    );
    assert_eq!(sender.delivery("charge-1").await["decisions"], Value::Array(Vec::new()));

    endpoint.script(|_| Answer::status(200));
    let replayed = sender.cli(&["ops", "replay", "charge-1", "--wait"]).await.success().stdout;
    assert_contains!(replayed, "may happen twice");
    assert_eq!(endpoint.requests().len(), 2);
}

#[tokio::test]
async fn the_advice_names_the_key_and_the_url_that_the_request_really_had() {
    let endpoint = HttpServer::answering([Answer::drop_connection()]).await;
    let sender = Service::new(ONCEWARD, "shop").await.install().await;
    let step = |path, key| format!("[send.charge]\nurl = '{}'\nkey = '{key}'", endpoint.url(path));
    sender.configure(&step("/shops/{header.shop}/charges", "{header.shop}:{id}"));
    let mut relay = sender.start("relay").await;
    let enqueue =
        r#"select onceward.enqueue($1, 'charge', 'café 1', '{}', headers => '{"shop": "north"}')"#;
    sqlx::query(enqueue).bind(sender.name()).execute(sender.pool()).await.unwrap();
    sender.wait_for_state("café 1", "uncertain").await;
    let key = endpoint.requests()[0].header("idempotency-key").unwrap().to_owned();
    assert_eq!(key, "north:caf%C3%A9%201");
    let look_up = format!("Look up `{key}` at {}", endpoint.url("/shops/north/charges"));
    assert_contains!(sender.cli(&["ops", "show", "café 1"]).await.stdout, &look_up);

    relay.terminate().await;
    sender.configure(&step("/payments", "pay-{id}"));
    let _relay = sender.start("relay").await;
    sender.enqueue("charge", "later", "{}").await;
    sender.wait_for_state("later", "uncertain").await;
    let later = json!([{"key": "pay-later", "destination": endpoint.url("/payments")}]);
    assert_eq!(sender.delivery("later").await["look_up"], later);
    assert_contains!(sender.cli(&["ops", "show", "café 1"]).await.stdout, &look_up);
    assert_contains!(sender.cli(&["ops", "replay", "café 1", "--dry-run"]).await.stdout, &look_up);

    // A refusal of the replay says nothing about the first request.
    endpoint.script(|_| Answer::status(401));
    sender.cli(&["ops", "replay", "café 1"]).await.success();
    assert_eq!(sender.wait_for_state("café 1", "uncertain").await["reason"], "refused");
    let both = format!("{look_up} and `pay-caf%C3%A9%201` at {}", endpoint.url("/payments"));
    assert_contains!(sender.cli(&["ops", "show", "café 1"]).await.stdout, &both);

    sender.cli(&["erase", sender.name(), "café 1", "--yes"]).await.success();
    let shown = sender.cli(&["ops", "show", "café 1"]).await.stdout;
    assert_contains!(shown, &both.replace("north", "~erased~"));
    assert!(!shown.contains("After `ops replay`"), "{shown}");
}
