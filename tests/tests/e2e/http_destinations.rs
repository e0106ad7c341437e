//! HTTP destinations: what each status proves, the three replay rules, and what is kept secret.

use std::time::{Duration, Instant};

use anyhow::ensure;
use onceward_tests::{
    Answer, HttpServer, Proxy, Request, Service, Worker, between, each, eventually, eventually_eq,
};
use serde_json::{Value, json};

use crate::ONCEWARD;

const CHARGE: &str = "card.charge";
const PAYLOAD: &str = r#"{"cents": 1200,  "cents": 1e2}"#;

/// A sender of charges to `url`. `terms` are further lines of the step's table.
async fn sender_to(url: &str, terms: &str) -> Service {
    let sender = Service::new(ONCEWARD, "billing").await.install().await;
    let backoff = "backoff_min = '20ms'\nbackoff_max = '100ms'";
    sender.configure(&format!("[send.'{CHARGE}']\nurl = '{url}'\n{backoff}\n{terms}"));
    sender
}

/// Starts a relay, and enqueues a charge under each ID.
pub(crate) async fn charging(api: &HttpServer, terms: &str, ids: &[&str]) -> (Worker, Service) {
    let sender = sender_to(&api.url("/charges"), terms).await;
    let relay = sender.start("relay").await;
    for id in ids {
        sender.enqueue(CHARGE, id, PAYLOAD).await;
    }
    (relay, sender)
}

fn if_absent(api: &HttpServer, more: &str) -> String {
    format!("replay = 'if_absent'\nstatus_url = '{}'\n{more}", api.url("/charges/{id}"))
}

pub(crate) fn posts(api: &HttpServer) -> Vec<Request> {
    api.requests().into_iter().filter(|request| request.method == "POST").collect()
}

pub(crate) fn key(request: &Request) -> &str {
    request.header("idempotency-key").expect("a key")
}

/// The delivery's reason, and the outcome of each of its attempts.
pub(crate) fn stop(delivery: &Value) -> Value {
    json!([delivery["reason"], each(&delivery["attempts"], "outcome")])
}

#[tokio::test]
async fn each_status_proves_only_what_it_can_and_no_redirect_is_followed() {
    let api = HttpServer::start(|request| {
        let status = key(request).parse().unwrap();
        Answer::status(status).header("Location", "/elsewhere").body(format!("[{status}]"))
    })
    .await;
    let table: [(&str, &[&str]); 4] = [
        ("completed", &["200", "201", "202"]),
        ("uncertain", &["500", "502", "503", "408", "409", "423", "424", "429", "499", "303"]),
        ("failed", &["401", "403", "404", "405", "411", "413", "415", "421", "431", "307"]),
        ("rejected", &["400", "402", "422"]),
    ];
    let ids: Vec<_> = table.iter().flat_map(|(_, ids)| *ids).copied().collect();
    let (_relay, sender) = charging(&api, "", &ids).await;
    for (state, ids) in table {
        for id in ids {
            let delivery = sender.wait_for_state(id, state).await;
            assert_eq!(each(&delivery["attempts"], "detail"), [format!("HTTP {id}")]);
            let has_result = matches!(state, "completed" | "rejected");
            let result = has_result.then(|| [id.parse::<u16>().unwrap()]);
            assert_eq!(delivery["result"], json!(result));
        }
    }
    assert_eq!(api.requests().len(), ids.len());
}

#[tokio::test]
async fn a_result_is_the_json_that_the_endpoint_meant_however_it_was_encoded() {
    const GZIPPED: &[u8] =
        b"\x1f\x8b\x08\0\0\0\0\0\x02\x03\x8b\x36\x8f\x05\0\x3e\x95\x75\x1a\x03\0\0\0";
    let api = HttpServer::start(|request| match key(request) {
        "marked" => Answer::status(200).body("\u{feff}[7]"),
        "gzipped" => Answer::status(200).header("Content-Encoding", "gzip").body(GZIPPED),
        _ => Answer::status(200).header("Content-Encoding", "br").body([0x0b, 0x01, 0x80]),
    })
    .await;
    let (_relay, sender) = charging(&api, "", &["marked", "gzipped", "brotli"]).await;
    for id in ["marked", "gzipped"] {
        assert_eq!(sender.wait_for_state(id, "completed").await["result"], json!([7]));
    }
    let unreadable = sender.wait_for_state("brotli", "completed").await;
    assert_eq!(unreadable["result"], Value::Null);
    assert!(each(&unreadable["attempts"], "detail")[0].contains("the body is not stored"));
    assert_eq!(api.requests()[0].header("accept-encoding"), Some("identity"));
}

#[tokio::test]
async fn under_never_a_dropped_response_or_a_timeout_is_one_request_and_uncertain() {
    let api = HttpServer::start(|request| match key(request) {
        "dropped" => Answer::drop_connection(),
        _ => Answer::hang(),
    })
    .await;
    let (_relay, sender) = charging(&api, "timeout = '3s'", &["dropped", "hung"]).await;
    for id in ["dropped", "hung"] {
        let delivery = sender.wait_for_state(id, "uncertain").await;
        assert_eq!(stop(&delivery), json!(["replay_not_allowed", ["unknown"]]));
        assert_eq!(delivery["due_at"], Value::Null);
    }
    assert_eq!(api.requests().len(), 2);
}

#[tokio::test]
async fn under_never_a_request_whose_relay_was_killed_is_not_repeated() {
    let api = HttpServer::answering([Answer::hang()]).await;
    let (mut relay, sender) = charging(&api, "timeout = '3s'", &["ch-1"]).await;
    eventually_eq("the request arrives", 1, async || api.requests().len()).await;
    relay.kill();
    let _relay = sender.start("relay").await;
    let delivery = sender.wait_for_state("ch-1", "uncertain").await;
    assert_eq!(stop(&delivery), json!(["replay_not_allowed", ["unknown"]]));
    assert_eq!(api.requests().len(), 1);
}

#[tokio::test]
async fn under_if_absent_a_dropped_response_is_one_request_and_completed() {
    let status = [Answer::status(202), Answer::status(503), Answer::status(200).body("\"ch_7\"")];
    let api = HttpServer::answering([Answer::drop_connection()].into_iter().chain(status)).await;
    let (_relay, sender) = charging(&api, &if_absent(&api, ""), &["invoice-17/rev-3"]).await;
    let delivery = sender.wait_for_state("invoice-17/rev-3", "completed").await;
    assert_eq!(delivery["result"], "ch_7");
    assert_eq!(each(&delivery["checks"], "answer"), ["in_progress", "unknown", "completed"]);
    assert_eq!(posts(&api).len(), 1);
    assert_eq!(api.requests()[1].path, "/charges/invoice-17%2Frev-3");
}

#[tokio::test]
async fn under_if_absent_a_404_counts_only_once_the_lease_has_ended_and_settled() {
    let mut answers = [Answer::status(503)].into_iter();
    let api = HttpServer::start(move |request| match request.method.as_str() {
        "POST" => answers.next().unwrap_or(Answer::status(201)),
        _ => Answer::status(404),
    })
    .await;
    let terms = if_absent(&api, "timeout = '3s'\nsettle = '1s'");
    let (_relay, sender) = charging(&api, &terms, &["ch-1"]).await;
    let delivery = sender.wait_for_state("ch-1", "completed").await;
    let (attempts, absent) = (&delivery["attempts"], &delivery["checks"][0]);
    assert_eq!(each(attempts, "reason"), ["", "absent"]);
    assert!(between(&attempts[0]["at"], &absent["last_at"]) >= Duration::from_secs(4));
    assert!(between(&absent["last_at"], &attempts[1]["at"]) > Duration::ZERO);
    assert_eq!(posts(&api).len(), 2);
}

#[tokio::test]
async fn a_relay_that_is_held_up_past_its_lease_does_not_write_the_request() {
    let api = HttpServer::start(|request| {
        Answer::status(if request.method == "POST" { 201 } else { 404 })
    })
    .await;
    let terms = if_absent(&api, "timeout = '3s'\nsettle = '1ms'");
    let (_relay, sender) = charging(&api, &terms, &[]).await;
    // It is routed before the table is locked, because the lock would hold up routing too.
    let later =
        sqlx::query("select onceward.enqueue($1, $2, 'ch-1', $3, not_before => now() + '1h')");
    later.bind(sender.name()).bind(CHARGE).bind(PAYLOAD).execute(sender.pool()).await.unwrap();
    eventually_eq("it is routed", 1, async || sender.count("onceward.delivery").await).await;
    let mut obstacle = sender.pool().begin().await.unwrap();
    sqlx::query("lock onceward.attempt in share mode").execute(&mut *obstacle).await.unwrap();
    sender.execute("update onceward.delivery set due_at = now()").await;
    let overdue = "pg_stat_activity where datname = current_database()
        and wait_event_type = 'Lock' and xact_start < now() - interval '3s'";
    eventually_eq("the lease has ended", 1, async || sender.count(overdue).await).await;
    obstacle.rollback().await.unwrap();

    let delivery = sender.wait_for_state("ch-1", "completed").await;
    assert_eq!(each(&delivery["attempts"], "at").len(), 2, "{delivery:#}");
    assert_eq!(posts(&api).len(), 1);
}

#[tokio::test]
async fn under_idempotent_a_dropped_response_brings_the_same_key_and_bytes_again() {
    let answers = [Answer::drop_connection(), Answer::status(409), Answer::status(201)];
    let api = HttpServer::answering(answers).await;
    let (_relay, sender) = charging(&api, "replay = 'idempotent'", &["ch-1"]).await;
    let delivery = sender.wait_for_state("ch-1", "completed").await;
    assert_eq!(each(&delivery["attempts"], "outcome"), ["unknown", "unknown", "completed"]);
    let requests = api.requests();
    let sent: Vec<_> = requests.iter().map(|request| (key(request), &request.body[..])).collect();
    assert_eq!(sent, [("ch-1", PAYLOAD.as_bytes()); 3]);
    assert_eq!(requests[0].header("content-type"), Some("application/json"));
}

#[tokio::test]
async fn retry_after_is_only_a_wait_and_stops_at_once_past_the_deadline_or_dedup_window() {
    let mut seen = Vec::new();
    let api = HttpServer::start(move |request| {
        let wait = |value| Answer::status(429).header("Retry-After", value);
        seen.push(key(request).to_owned());
        match key(request) {
            id if seen.iter().filter(|other| *other == id).count() > 1 => Answer::status(201),
            "seconds" => wait("1"),
            "decimal" => wait("1.0"),
            "date" => wait("Tue, 01 Sep 2026 10:00:01 GMT")
                .header("Date", "Tue, 01 Sep 2026 10:00:00 GMT"),
            "past-deadline" => wait("7200"),
            _ => wait("90000"),
        }
    })
    .await;
    let terms = "replay = 'idempotent'\ndedup_window = '24h'\ndeadline = '1h'";
    let ids = ["seconds", "decimal", "date", "past-deadline", "past-window"];
    let (_relay, sender) = charging(&api, terms, &ids).await;
    for id in ["seconds", "decimal", "date"] {
        let attempts = &sender.wait_for_state(id, "completed").await["attempts"];
        assert!(between(&attempts[0]["ended_at"], &attempts[1]["at"]) >= Duration::from_secs(1));
    }
    for (id, reason) in [("past-deadline", "deadline"), ("past-window", "dedup_window_over")] {
        let delivery = sender.wait_for_state(id, "uncertain").await;
        assert_eq!(stop(&delivery), json!([reason, ["unknown"]]));
    }
    assert_eq!(api.requests().len(), 8);
}

#[tokio::test]
async fn a_refused_connection_is_repeated_even_under_never_and_spends_no_budget() {
    // Bound but not listening: connections are refused, and no other test can take the port.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let sender =
        sender_to(&format!("http://{}/", socket.local_addr().unwrap()), "max_attempts = 1").await;
    let _relay = sender.start("relay").await;
    sender.enqueue(CHARGE, "ch-1", PAYLOAD).await;
    eventually("three attempts are refused", async || {
        let delivery = sender.delivery("ch-1").await;
        let outcomes = each(&delivery["attempts"], "outcome");
        ensure!(outcomes.starts_with(&["never_arrived"; 3]), "{delivery:#}");
        Ok(())
    })
    .await;

    let api = axum::Router::new().fallback(async |_: String| "ok");
    tokio::spawn(axum::serve(socket.listen(8).unwrap(), api).into_future());
    assert_eq!(sender.wait_for_state("ch-1", "completed").await["spent"], 1);
}

#[tokio::test]
async fn an_old_relay_that_reconnects_during_a_deploy_does_not_bring_its_terms_back() {
    let api = HttpServer::answering([Answer::status(201)]).await;
    let mut sender = sender_to(&api.url("/charges"), "replay = 'idempotent'").await;
    let proxy = Proxy::to(sender.database_url()).await;
    sender.set_env("DATABASE_URL", proxy.url());
    let mut old = sender.start("relay").await;
    sender.reset_env("DATABASE_URL");
    sender.configure(&format!("[send.'{CHARGE}']\nurl = '{}'", api.url("/charges")));
    let mut new = sender.start("relay").await;

    new.freeze();
    proxy.cut();
    sender.enqueue(CHARGE, "by-the-old", PAYLOAD).await;
    sender.wait_for_state("by-the-old", "completed").await;
    old.terminate().await;
    new.thaw();

    api.script(|_| Answer::drop_connection());
    sender.enqueue(CHARGE, "by-the-new", PAYLOAD).await;
    let delivery = sender.wait_for_state("by-the-new", "uncertain").await;
    assert_eq!(stop(&delivery), json!(["replay_not_allowed", ["unknown"]]));
}

#[tokio::test]
async fn a_replay_that_is_waiting_does_not_leave_once_the_terms_forbid_it() {
    let api = HttpServer::answering([Answer::status(503).header("Retry-After", "3600")]).await;
    let (mut relay, sender) = charging(&api, "replay = 'idempotent'", &["ch-1"]).await;
    let reason = async || sender.delivery("ch-1").await["reason"].take();
    eventually_eq("a replay is waiting", "unknown", reason).await;
    relay.terminate().await;
    sender.configure(&format!("[send.'{CHARGE}']\nurl = '{}'", api.url("/charges")));
    let _relay = sender.start("relay").await;

    sender.execute("update onceward.delivery set due_at = now()").await;
    let delivery = sender.wait_for_state("ch-1", "uncertain").await;
    assert_eq!(stop(&delivery), json!(["replay_not_allowed", ["unknown"]]));
}

#[tokio::test]
async fn two_relays_share_one_rate_limit() {
    let api = HttpServer::answering([Answer::status(201)]).await;
    let (_first, sender) = charging(&api, "rate_limit = '5/s'", &[]).await;
    let _second = sender.start("relay").await;
    let started = Instant::now();
    sender.enqueue_many(CHARGE, 1..=15).await;
    sender.wait_for_deliveries("completed", 15).await;
    // A request may be late, but the nth can never be early. The limiter may catch up by 50 ms.
    for (earlier, request) in (0..).zip(api.requests()) {
        let since = request.at - started + Duration::from_millis(50);
        assert!(since >= earlier * Duration::from_millis(200), "request {earlier} after {since:?}");
    }
}

#[tokio::test]
async fn secrets_reach_the_endpoint_and_neither_they_nor_bodies_reach_any_log() {
    let api = HttpServer::answering([
        Answer::status(500).body("hush-error-page"),
        Answer::drop_connection(),
        Answer::status(200).body("hush-result"),
    ])
    .await;
    let status_url = api.url("/charges/{id}?key=hush-status");
    let terms = format!("status_url = '{status_url}'\nheaders_env = {{ X-Token = 'PAY_TOKEN' }}");
    let url = api.url("/charges?key=hush-query").replace("//", "//user:hush-password@");
    let mut sender = sender_to(&url, &terms).await;
    assert!(sender.cli(&["relay"]).await.exited(2).stderr.contains("PAY_TOKEN"));

    sender.set_env("PAY_TOKEN", "hush-token");
    sender.set_env("RUST_LOG", "debug");
    let relay = sender.start("relay").await;
    sender.enqueue(CHARGE, "ch-1", "hush-payload").await;
    let mut delivery = sender.wait_for_state("ch-1", "completed").await;
    let requests = api.requests();
    assert_eq!(requests[0].path, "/charges?key=hush-query");
    assert!(requests.iter().all(|request| request.header("x-token") == Some("hush-token")));

    assert_eq!(delivery["result"].take(), "hush-result");
    let posts = "select json_agg(post)::text from onceward.agreement_post post";
    let posts = sqlx::query_scalar(posts).fetch_one(sender.pool()).await.unwrap();
    for text in [delivery.to_string(), posts, relay.log(), relay.metrics().await] {
        assert!(!text.contains("hush"), "{text}");
    }
}

#[tokio::test]
async fn every_final_or_stopped_delivery_reaches_on_outcome_once_and_in_order() {
    let api = HttpServer::start(|request| match request.header("idempotency-key") {
        Some("paid") => Answer::status(201).body(r#"{"charge": "ch_7"}"#),
        Some("declined") => Answer::status(402).body("no funds"),
        Some("forbidden") => Answer::status(403),
        Some(_) => Answer::drop_connection(),
        None => Answer::status(404),
    })
    .await;
    let terms = format!(
        "status_url = '{}'\non_outcome = 'card.charged'
        [receive.'card.charged']\nsql = 'insert into outcomes (outcome) values ($2)'",
        api.url("/charges/{id}")
    );
    let (_relay, sender) = charging(&api, &terms, &["paid", "declined", "forbidden", "lost"]).await;
    sender.wait_for_state("lost", "uncertain").await;
    api.script(|_| Answer::status(200).body(r#"{"charge": "ch_8"}"#));
    assert!(sender.json(&["reconcile"]).await["to_check"].as_i64() >= Some(1));
    sender.wait_for_state("lost", "completed").await;

    sender.execute("create table outcomes (n serial, outcome jsonb)").await;
    let _consumer = sender.start("consume").await;
    sender.wait_for_deliveries("completed", 2 + 5).await;
    let outcomes =
        "select jsonb_agg(jsonb_build_array(outcome->'id', outcome->'state', outcome->'result')
        order by outcome->>'id', n) from outcomes";
    let outcomes: Value = sqlx::query_scalar(outcomes).fetch_one(sender.pool()).await.unwrap();
    let expected = json!([
        ["declined", "rejected", "no funds"],
        ["forbidden", "failed", null],
        ["lost", "uncertain", null],
        ["lost", "completed", {"charge": "ch_8"}],
        ["paid", "completed", {"charge": "ch_7"}],
    ]);
    assert_eq!(outcomes, expected);
}
