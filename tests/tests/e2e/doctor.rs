//! The doctor passes a sound set-up, names each fault with its remedy, and changes nothing.

use std::process::Stdio;
use std::time::Duration;

use anyhow::ensure;
use onceward_testkit::Servers;
use onceward_testkit::unstable::free_port;
use onceward_tests::{
    Amqp, Answer, DEADLINE, HttpServer, KIND, Pair, Proxy, Service, eventually, eventually_within,
    http_client, table,
};
use serde_json::{Value, json};
use url::Url;

use crate::ONCEWARD;

/// One run's findings.
#[derive(Debug)]
struct Diagnosis {
    code: Option<i32>,
    findings: Vec<Value>,
}

impl Diagnosis {
    async fn of(service: &Service, options: &[&str]) -> Self {
        let output = service.cli(&[&["doctor", "--json"], options].concat()).await;
        assert!(
            !output.stdout.contains("hunter2") && !output.stderr.contains("hunter2"),
            "{output}"
        );
        let report = output.json();
        let findings = report["findings"].as_array().unwrap().clone();
        assert_eq!(report["ok"] == true, output.code == Some(0), "{output}");
        assert_eq!(report["ok"] == false, findings.iter().any(|it| it["status"] == "failed"));
        assert!(findings.iter().all(|it| it["status"] == "ok" || it["remedy"].is_string()));
        Self { code: output.code, findings }
    }

    /// Whether one finding has this check and status, and all these words.
    fn has(&self, check: &str, status: &str, words: &[&str]) -> bool {
        self.findings.iter().any(|finding| {
            let text = format!("{} {}", finding["detail"].as_str().unwrap(), finding["remedy"]);
            finding["check"] == check
                && finding["status"] == status
                && words.iter().all(|word| text.contains(word))
        })
    }

    #[track_caller]
    fn says(&self, check: &str, status: &str, words: &[&str]) -> &Self {
        assert!(self.has(check, status, words), "no {status} {check} with {words:?} in {self:#?}");
        self
    }
}

async fn wait_for_finding(service: &Service, check: &str, status: &str, words: &[&str]) {
    eventually(&format!("{check} is {status} with {words:?}"), async || {
        let diagnosis = Diagnosis::of(service, &[]).await;
        ensure!(diagnosis.has(check, status, words), "{diagnosis:#?}");
        Ok(())
    })
    .await;
}

#[tokio::test]
async fn a_sound_set_up_passes_and_is_told_that_policies_were_not_checked() {
    let pair = Pair::new(ONCEWARD).await;
    let _workers = pair.start().await;
    pair.enqueue(1..=3).await;
    pair.completed(3).await;
    for service in [&pair.sender, &pair.receiver] {
        let diagnosis = Diagnosis::of(service, &[]).await;
        for check in ["schema", "coverage", "windows", "queues"] {
            diagnosis.says(check, "ok", &[]);
        }
        diagnosis.says("policies", "skipped", &["not checked", "--management-url", "rabbitmqctl"]);
        diagnosis.says("bindings", "skipped", &["--management-url"]);
    }
}

#[tokio::test]
async fn it_names_missing_and_wrong_queues_and_creates_none() {
    let pair = Pair::new(ONCEWARD).await;
    let (amqp, queue) = (Amqp::connect(pair.receiver.amqp_url()).await, pair.receiver.queue());
    Diagnosis::of(&pair.receiver, &[]).await.says("queues", "warning", &[&queue, "topology"]);
    pair.receiver.configure("declare = false\n[receive.x]\nsql = 'select 1'");
    Diagnosis::of(&pair.receiver, &[]).await.says("queues", "failed", &["missing", &queue]);
    assert!(amqp.depth(&queue).await.is_none() && !amqp.has_exchange(&queue).await);

    amqp.declare_queue(&queue, table(&[("x-queue-type", "quorum")])).await;
    let diagnosis = Diagnosis::of(&pair.receiver, &[]).await;
    diagnosis.says("queues", "failed", &[&queue, "inequivalent arg", "delete it"]);
    assert_eq!(diagnosis.code, Some(1));
}

#[tokio::test]
async fn it_names_a_missing_schema_and_goes_on_when_a_server_is_away() {
    let mut service = Service::new(ONCEWARD, "bare").await;
    service.configure("[receive.x]\nsql = 'select 1'");
    let diagnosis = Diagnosis::of(&service, &[]).await;
    diagnosis.says("schema", "failed", &["onceward migrate"]).says("coverage", "skipped", &[]);
    assert_eq!(diagnosis.code, Some(1));

    let (database, broker) =
        (Proxy::to(service.database_url()).await, Proxy::to(service.amqp_url()).await);
    database.refuse();
    broker.refuse();
    service.set_env("DATABASE_URL", database.url());
    service.set_env("AMQP_URL", broker.url());
    let diagnosis = Diagnosis::of(&service, &[]).await;
    diagnosis.says("schema", "failed", &["PostgreSQL"]).says("queues", "failed", &["RabbitMQ"]);
    assert_eq!(diagnosis.code, Some(3));
}

#[tokio::test]
async fn it_names_operations_that_no_agreement_or_running_relay_covers() {
    let Pair { sender, receiver } = Pair::new(ONCEWARD).await;
    sender.enqueue(KIND, "op-1", "{}").await;
    Diagnosis::of(&sender, &[]).await.says("coverage", "failed", &["no agreement", KIND]);
    let mut relay = sender.start("relay").await;
    sender.wait_for_state("op-1", "sent").await;
    Diagnosis::of(&sender, &[]).await.says("coverage", "ok", &[]);
    sender.cli(&["pause", "--type", KIND]).await.success();
    Diagnosis::of(&sender, &[]).await.says("coverage", "warning", &[KIND, "onceward resume"]);
    relay.terminate().await;

    // The step keeps its thread, but the only relay has dropped it.
    sender.configure(&format!("[send.other]\nto = ['{}']", receiver.name()));
    let _relay = sender.start("relay").await;
    let words = ["no running relay", KIND, receiver.name(), "1 operation"];
    Diagnosis::of(&sender, &[]).await.says("coverage", "failed", &words);
}

#[tokio::test]
async fn it_names_unhandled_outcomes_idle_replays_and_a_worker_that_is_held_up() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    pair.send_with("on_outcome = 'told'");
    Diagnosis::of(sender, &[]).await.says("coverage", "warning", &[KIND, "told", "[receive"]);
    pair.send_with("on_outcome = 'told'\n[receive.'*']\nsql = 'select'");
    Diagnosis::of(sender, &[]).await.says("coverage", "ok", &[]);

    let mut consumer = receiver.start("consume").await;
    receiver.publish("bad", "{").await;
    receiver.wait_for_errors(1).await;
    consumer.terminate().await;
    receiver.cli(&["errors", "replay", "--all", "--yes"]).await.success();
    wait_for_finding(receiver, "coverage", "failed", &["no consumer", "1 replay waits"]).await;

    let queue = receiver.scratch().broker_name("legacy");
    pair.receive_with(
        "select",
        &format!("[consume]\nown_queue = false\n[[listen]]\nqueue = '{queue}'"),
    );
    Diagnosis::of(receiver, &[]).await.says("queues", "failed", &[&queue, "[[listen]]"]);
    let _consumer = receiver.spawn(&["consume"]);
    wait_for_finding(receiver, "coverage", "failed", &["is held up", &queue]).await;
    receiver.amqp().await.declare_queue(&queue, table(&[])).await;
    Diagnosis::of(receiver, &[]).await.says("queues", "ok", &[]);
}

#[tokio::test]
async fn it_names_windows_that_do_not_fit() {
    let pair = Pair::new(ONCEWARD).await;
    pair.receive_with("select 1", "[retention]\ninbox = '1h'\nattempt_logs = '10d'");
    let _workers = pair.start().await;
    pair.enqueue(1..=1).await;
    let words = [pair.receiver.name(), "1h", "3d", "retention.inbox"];
    wait_for_finding(&pair.sender, "windows", "failed", &words).await;
    Diagnosis::of(&pair.receiver, &[]).await.says("windows", "warning", &["10d", "attempt_logs"]);
}

/// `ONCEWARD_TEST_OPERATIONS` sets how many pass while the snapshot is held.
#[tokio::test]
async fn delivery_goes_on_under_an_old_snapshot_and_the_doctor_names_its_session() {
    let size = std::env::var("ONCEWARD_TEST_OPERATIONS");
    let count: i64 = size.map_or(1000, |size| size.parse().expect("a number"));
    let pair = Pair::new(ONCEWARD).await;
    let _workers = pair.start().await;
    let mut blockers = Vec::new();
    for service in [&pair.sender, &pair.receiver] {
        let mut tx =
            service.pool().begin_with("begin isolation level repeatable read").await.unwrap();
        let pid: i32 =
            sqlx::query_scalar("select pg_backend_pid()").fetch_one(&mut *tx).await.unwrap();
        blockers.push((service, tx, pid));
    }
    for first in (1..=count).step_by(10_000) {
        pair.enqueue(first..=count.min(first + 9_999)).await;
    }
    let timeout = DEADLINE + Duration::from_millis(10 * count.unsigned_abs());
    eventually_within(timeout, "every effect is there", async || {
        let effects = pair.receiver.count("ledger").await;
        // Counting is not free, and the workers need the time.
        tokio::time::sleep(Duration::from_micros(10 * (count - effects).unsigned_abs())).await;
        ensure!(effects >= count, "{effects}");
        Ok(())
    })
    .await;
    pair.completed(count).await;

    for (service, tx, pid) in blockers {
        let (strict, remedy) =
            (["--max-snapshot-age", "1ms"], format!("pg_terminate_backend({pid})"));
        let words = [&format!("session {pid} "), "idle in transaction", &remedy];
        Diagnosis::of(service, &strict).await.says("snapshots", "failed", &words);
        tx.rollback().await.unwrap();
        assert!(!Diagnosis::of(service, &strict).await.has("snapshots", "failed", &words));
    }
}

#[tokio::test]
async fn a_management_url_that_leads_elsewhere_is_never_taken_for_a_clean_broker() {
    let Pair { receiver, .. } = Pair::new(ONCEWARD).await;
    let (api, elsewhere) = (
        HttpServer::answering([Answer::status(401)]).await,
        HttpServer::answering([Answer::status(200)]).await,
    );
    let url = api.url("/rabbit/").replace("//", "//monitor:hunter2@");
    let diagnose = async || Diagnosis::of(&receiver, &["--management-url", &url]).await;
    diagnose().await.says("policies", "failed", &["401", "management tag"]);
    let request = api.requests().remove(0);
    assert!(
        request.method == "GET" && request.path.starts_with("/rabbit/api/queues/"),
        "{request:?}"
    );

    api.script(|_| Answer::status(404));
    diagnose().await.says("policies", "skipped", &["no report on"]);
    api.script(|_| Answer::status(200).body("{}"));
    diagnose().await.says("policies", "failed", &["not a queue"]);
    let lossy = json!({"delivery-limit": -1, "dead-letter-strategy": "at-most-once"});
    let queue = json!({"durable": true, "policy": "p", "effective_policy_definition": lossy});
    api.script(move |_| Answer::status(200).body(queue.to_string()));
    diagnose()
        .await
        .says("policies", "warning", &["delivery-limit = -1", "3.10"])
        .says("policies", "warning", &["at-most-once", "lose messages"])
        .says("bindings", "failed", &["not a list of bindings"]);
    api.script(|_| Answer::drop_connection());
    assert_eq!(diagnose().await.code, Some(3));
    let location = elsewhere.url("/");
    api.script(move |_| Answer::status(302).header("Location", &location));
    diagnose().await.says("policies", "failed", &["302"]);
    assert!(elsewhere.requests().is_empty());
    receiver.cli(&["doctor", "--management-url", "rabbit"]).await.exited(2);
}

#[tokio::test]
async fn it_names_unsafe_settings_other_blockers_and_discarding_policies_on_real_servers() {
    let port = free_port().unwrap();
    let servers = Servers::private()
        .postgres_setting("fsync", "off")
        .postgres_setting("synchronous_commit", "off")
        .postgres_setting("full_page_writes", "off")
        .postgres_setting("autovacuum", "off")
        .postgres_setting("max_prepared_transactions", "1")
        .postgres_setting("wal_level", "logical")
        .rabbitmq_conf("collect_statistics_interval = 500")
        .rabbitmq_management(port);
    let servers = servers.start().await.unwrap();
    let Pair { mut receiver, .. } = Pair::on(&servers, ONCEWARD).await;
    receiver.cli(&["topology"]).await.success();
    receiver.execute("alter table onceward.inbox set unlogged").await;
    receiver.execute("select pg_create_logical_replication_slot('forgotten', 'pgoutput')").await;
    receiver
        .execute(
            "begin; insert into ledger (op) values ('x'); prepare transaction 'it''s half done'",
        )
        .await;
    let diagnosis = Diagnosis::of(&receiver, &["--max-snapshot-age", "1ms"]).await;
    receiver.execute("rollback prepared 'it''s half done'").await;
    receiver.execute("select pg_drop_replication_slot('forgotten')").await;
    diagnosis
        .says("durability", "failed", &["fsync is off", "set fsync = on"])
        .says("durability", "warning", &["synchronous_commit is off"])
        .says("durability", "warning", &["full_page_writes is off"])
        .says("durability", "warning", &["autovacuum is off"])
        .says("durability", "failed", &["alter table onceward.inbox set logged"])
        .says("snapshots", "failed", &["rollback prepared 'it''s half done'"])
        .says("snapshots", "warning", &["inactive replication slot 'forgotten'"]);
    let waived = Diagnosis::of(&receiver, &["--waive", "fsync"]).await;
    waived.says("durability", "skipped", &["waived: fsync is off"]).says(
        "durability",
        "failed",
        &["set logged"],
    );
    assert!(!waived.has("durability", "failed", &["fsync"]));

    let mut suspect = receiver.pool().begin().await.unwrap();
    sqlx::query("select pg_current_xact_id()").execute(&mut *suspect).await.unwrap();
    let churn = "insert into onceward.moved_key (sender, ordering_key)
        select 'a', n from generate_series(1, 10000) n; delete from onceward.moved_key;
        select pg_stat_force_next_flush()";
    receiver.execute(churn).await;

    let broker = Url::parse(servers.amqp_url()).unwrap();
    let api =
        format!("http://{}:{}@127.0.0.1:{port}", broker.username(), broker.password().unwrap());
    receiver.set_env("ONCEWARD_MANAGEMENT_URL", &api);
    wait_for_finding(&receiver, "policies", "ok", &[]).await;
    Diagnosis::of(&receiver, &[]).await.says("bindings", "ok", &[]);
    let binding = format!("{api}/api/bindings/%2F/e/onceward/q/{}/{KIND}", receiver.queue());
    http_client().delete(binding).send().await.unwrap().error_for_status().unwrap();
    Diagnosis::of(&receiver, &[]).await.says("bindings", "warning", &[KIND, "onceward topology"]);

    let definition = json!({"delivery-limit": 5, "message-ttl": 60_000, "expires": 3_600_000, "max-length": 9, "overflow": "drop-head"});
    let policy = json!({"pattern": "^onceward", "apply-to": "queues", "definition": definition});
    let put = http_client()
        .put(format!("{api}/api/policies/%2F/tidy"))
        .header("content-type", "application/json");
    put.body(policy.to_string()).send().await.unwrap().error_for_status().unwrap();
    wait_for_finding(&receiver, "policies", "failed", &[&format!("{},", receiver.queue())]).await;
    let diagnosis = Diagnosis::of(&receiver, &[]).await;
    for setting in ["delivery-limit = 5", "message-ttl = 60000", "expires = 3600000", "drop-head"] {
        diagnosis.says("policies", "failed", &["\"tidy\"", setting]);
    }
    diagnosis.says("policies", "warning", &["max-length = 9"]);

    // A policy of its own, since one with a delivery-limit does not apply to a classic queue.
    let policy = json!({"pattern": "^legacy", "definition": {"message-ttl": 60_000}});
    let put = http_client().put(format!("{api}/api/policies/%2F/old"));
    let put = put.header("content-type", "application/json").body(policy.to_string());
    put.send().await.unwrap().error_for_status().unwrap();
    let mut capped = table(&[]);
    capped.insert("x-max-length".into(), 7.into());
    receiver.amqp().await.declare_queue("legacy", capped).await;
    receiver.configure("[receive.x]\nsql = 'select'\n[[listen]]\nqueue = 'legacy'");
    wait_for_finding(&receiver, "policies", "warning", &["message-ttl", "legacy"]).await;
    Diagnosis::of(&receiver, &[]).await.says(
        "policies",
        "warning",
        &["x-max-length = 7", "oldest"],
    );

    wait_for_finding(&receiver, "snapshots", "warning", &["session", "dead rows"]).await;
    suspect.rollback().await.unwrap();

    // To the server, this is a standby that has connected.
    let standby = format!("{}?replication=true", servers.postgres().url());
    let mut psql = tokio::process::Command::new("psql");
    let psql = psql.arg(standby).stdin(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
    wait_for_finding(&receiver, "durability", "warning", &["no standby is synchronous"]).await;
    drop(psql);
    receiver.execute("alter table onceward.inbox set logged").await;
    receiver.execute("copy (select where false) to program 'touch standby.signal'").await;
    servers.postgres().restart().await.unwrap();
    Diagnosis::of(&receiver, &[]).await.says("durability", "failed", &["is a standby", "primary"]);
}
