//! Flow control: `max_in_flight`, `rate_limit`, `limit_by` and the circuit breaker.

use std::time::Duration;

use anyhow::ensure;
use onceward_testkit::unstable::Server;
use onceward_tests::{
    Answer, HttpServer, KIND, Pair, Service, Worker, assert_contains, eventually, eventually_eq,
    servers,
};
use serde_json::{Value, json};

use crate::ONCEWARD;
use crate::console::Console;
use crate::http_destinations::key;
use crate::plans::overread;

const BY_TENANT: &str = "limit_by = 'header:tenant'";
const SENT: &str = "onceward.delivery where state = 'sent'";

fn configure(sender: &Service, api: &HttpServer, terms: &str) {
    sender.configure(&format!("[send.'{KIND}']\nurl = '{}'\n{terms}", api.url("/")));
}

async fn sender_to(api: &HttpServer, terms: &str) -> Service {
    let sender = Service::new(ONCEWARD, "shop").await.install().await;
    configure(&sender, api, terms);
    sender
}

/// Enqueues `PREFIX-1` and so on. `tenant` is SQL, in which `n` is that number.
async fn enqueue_as(sender: &Service, kind: &str, prefix: &str, count: i64, tenant: &str) {
    let name = sender.name();
    let all = format!(
        "select count(onceward.enqueue('{name}', '{kind}', '{prefix}-' || n, '{{}}',
            headers => jsonb_build_object('tenant', {tenant}))) from generate_series(1, {count}) n"
    );
    sender.execute(&all).await;
}

async fn enqueue_for(sender: &Service, tenant: &str, count: i64) {
    enqueue_as(sender, KIND, tenant, count, &format!("'{tenant}'")).await;
}

async fn wait_for_count(sender: &Service, from: &str, count: i64) {
    eventually_eq(from, count, async || sender.count(from).await).await;
}

async fn two_relays(sender: &Service) -> (Worker, Worker) {
    tokio::join!(sender.start("relay"), sender.start("relay"))
}

/// The most attempts that the log shows without an outcome at one time, for any one tenant.
async fn most_in_flight(sender: &Service) -> i64 {
    // A transaction's time is that of its start, so a neighbour may seem to end a moment too late.
    let most = "with a as (select a.*, o.headers ->> 'tenant' as tenant
            from onceward.attempt a join onceward.operation o on o.key = a.operation)
        select max((select count(*) from a b where b.tenant is not distinct from a.tenant
            and b.at <= a.at and b.ended_at > a.at + interval '200ms')) from a";
    sqlx::query_scalar(most).fetch_one(sender.pool()).await.unwrap()
}

#[tokio::test]
async fn max_in_flight_keeps_a_backlog_in_the_outbox_and_other_types_go_by() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    pair.send_with(&format!("max_in_flight = 5\n[send.urgent]\nto = ['{}']", receiver.name()));
    let _relays = two_relays(sender).await;
    // Half of them share ordering keys, so that they could leave in runs.
    pair.enqueue(1..=30).await;
    let ordered = format!(
        "select onceward.enqueue('{}', '{KIND}', 'ordered-' || n, '{{}}', ordering_key => (n % 3)::text)
         from generate_series(1, 30) n",
        sender.name()
    );
    sender.execute(&ordered).await;
    wait_for_count(sender, SENT, 5).await;
    sender.enqueue("urgent", "now", "{}").await;
    sender.wait_for_state("now", "sent").await;
    assert_eq!(sender.count(SENT).await, 5 + 1);
    assert_eq!(sender.delivery("op-30").await["reason"], "held_back");

    let _consumer = receiver.start("consume").await;
    eventually("all complete", async || {
        let limited =
            format!("{SENT} and route in (select key from onceward.route where type <> 'urgent')");
        assert!(sender.count(&limited).await <= 5);
        ensure!(receiver.count("ledger").await == 60);
        Ok(())
    })
    .await;
    pair.completed(60).await;
}

#[tokio::test]
async fn two_relays_share_the_rate_of_each_tenant_at_a_receiver() {
    let pair = Pair::new(ONCEWARD).await;
    pair.send_with(&format!("rate_limit = '5/s'\n{BY_TENANT}"));
    let sender = &pair.sender;
    let _workers = tokio::join!(two_relays(sender), pair.receiver.start("consume"));
    enqueue_as(sender, KIND, "op", 60, "(n % 10)::text").await;
    pair.completed(60).await;
    // The limiter may catch up by 50 ms.
    let gaps = "(select at - lag(at) over (partition by headers order by at) as gap
        from onceward.attempt a join onceward.operation o on o.key = a.operation) gaps";
    assert_eq!(sender.count(&format!("{gaps} where gap < '150ms'")).await, 0);
    let first = "onceward.attempt where at = (select min(at) from onceward.attempt)";
    assert_eq!(sender.count(first).await, 10, "the tenants do not share one rate");
}

#[tokio::test]
async fn each_tenant_has_its_own_max_in_flight_at_a_receiver() {
    let pair = Pair::new(ONCEWARD).await;
    pair.send_with(&format!("max_in_flight = 2\n{BY_TENANT}"));
    let sender = &pair.sender;
    let _relays = two_relays(sender).await;
    enqueue_for(sender, "big", 40).await;
    wait_for_count(sender, SENT, 2).await;
    enqueue_as(sender, KIND, "long", 3, "repeat('é', 1000) || n").await;
    pair.enqueue(1..=3).await;
    wait_for_count(sender, SENT, 2 + 3 + 2).await;
    let status = sender.json(&["status"]).await;
    assert!(status["oldest_unresolved_seconds"].as_f64().unwrap() < 3600.0, "{status:#}");
    assert_eq!(
        (&status["holdups"][0]["reason"], &status["holdups"][0]["count"]),
        (&json!("held_back"), &json!(39))
    );

    let _consumer = pair.receiver.start("consume").await;
    pair.completed(46).await;
    assert_eq!(most_in_flight(sender).await, 2);
    assert_eq!(sender.count("onceward.queued").await, 0);
}

#[tokio::test]
async fn tenants_take_turns_and_one_that_hangs_delays_no_other() {
    let api = HttpServer::answering([Answer::status(201)]).await;
    let sender = sender_to(&api, &format!("concurrency = 1\n{BY_TENANT}")).await;
    for (tenant, count) in [("a", 6), ("b", 2), ("c", 3)] {
        enqueue_for(&sender, tenant, count).await;
    }
    let mut relay = sender.start("relay").await;
    sender.wait_for_deliveries("completed", 11).await;
    let order = Vec::from_iter(api.requests().iter().map(key).map(str::to_owned)).join(" ");
    assert_eq!(order, "a-1 b-1 c-1 a-2 b-2 c-2 a-3 c-3 a-4 a-5 a-6");
    relay.terminate().await;

    api.script(
        |it| if key(it).starts_with("hangs") { Answer::hang() } else { Answer::status(201) },
    );
    configure(&sender, &api, &format!("timeout = '10m'\n{BY_TENANT}"));
    let _relay = sender.start("relay").await;
    enqueue_for(&sender, "hangs", 100).await;
    wait_for_count(&sender, SENT, 8).await;
    enqueue_for(&sender, "d", 20).await;
    sender.wait_for_deliveries("completed", 11 + 20).await;
    assert_eq!(sender.count(SENT).await, 8);
}

#[tokio::test]
async fn an_open_cancellation_does_not_hold_up_the_rest_of_its_tenant() {
    let pair = Pair::new(ONCEWARD).await;
    pair.send_with(&format!("max_in_flight = 1\n{BY_TENANT}"));
    let sender = &pair.sender;
    enqueue_for(sender, "a", 3).await;
    let _relay = sender.start("relay").await;
    sender.wait_for_state("a-1", "sent").await;
    wait_for_count(sender, "onceward.queued", 2).await;

    let mut tx = sender.pool().begin().await.unwrap();
    let cancel = sqlx::query_scalar::<_, bool>("select onceward.cancel($1, 'a-2')");
    assert!(cancel.bind(sender.name()).fetch_one(&mut *tx).await.unwrap());
    let _consumer = pair.receiver.start("consume").await;
    sender.wait_for_state("a-3", "completed").await;
    tx.rollback().await.unwrap();
    pair.completed(3).await;
}

#[tokio::test]
async fn what_is_queued_survives_cancellations_a_pause_and_every_change_of_terms() {
    let api = HttpServer::answering([Answer::status(201)]).await;
    let sender = Service::new(ONCEWARD, "shop").await.install().await;
    let restart = async |relay: Option<Worker>, step: &str, terms: &str| {
        if let Some(mut relay) = relay {
            relay.terminate().await;
        }
        sender.configure(&format!("[send.'{step}']\nurl = '{}'\n{terms}", api.url("/")));
        Some(sender.start("relay").await)
    };
    for kind in ["cancelled", "paused", "live"] {
        enqueue_as(&sender, kind, kind, 20, "'one'").await;
    }
    let slow = format!("rate_limit = '1/h'\n{BY_TENANT}");
    let relay = restart(None, "*", &slow).await;
    wait_for_count(&sender, "onceward.queued", 59).await;
    sender.wait_for_deliveries("completed", 1).await;
    sender.cli(&["ops", "cancel", "--all", "--type", "cancelled", "--yes"]).await.success();
    sender.cli(&["pause", "--type", "paused"]).await.success();

    // The type moves to a step of its own, and so to other queues.
    let relay = restart(relay, "live", &slow).await;
    sender.wait_for_deliveries("completed", 2).await;
    let relay = restart(relay, "*", &format!("rate_limit = '100/s'\n{BY_TENANT}")).await;
    sender.wait_for_deliveries("completed", 1 + 20).await;
    assert!(!api.requests().iter().any(|it| key(it).starts_with("paused")));
    let relay = restart(relay, "*", &slow).await;
    sender.cli(&["resume", "--type", "paused"]).await.success();
    eventually("they are queued", async || {
        ensure!(sender.count("onceward.queued").await >= 19);
        Ok(())
    })
    .await;

    let relay = restart(relay, "*", "").await;
    sender.wait_for_deliveries("completed", 1 + 20 + 20).await;
    assert_eq!(api.requests().len(), 41);
    sender.execute("update onceward.flow set idle_since = now() - interval '2 hours'").await;
    let _relay = restart(relay, "*", "").await;
    wait_for_count(&sender, "onceward.flow", 0).await;
    assert_eq!(sender.count("onceward.queued").await, 0);
}

#[tokio::test]
async fn a_turn_reads_no_more_rows_behind_a_backlog_or_among_many_values() {
    const MANY: i64 = 3000;
    // Its own server: on the shared one, another test's open transaction keeps dead rows readable.
    let postgres = Server::postgres(&[]).await.unwrap();
    let pair = Pair::at(postgres.url(), servers().await.amqp_url(), ONCEWARD).await;
    let sender = &pair.sender;
    pair.send_with(&format!("max_in_flight = 1\ntimeout = '1h'\n{BY_TENANT}"));
    sender.execute("vacuum analyze").await;
    let mut relay = sender.start("relay").await;
    enqueue_for(sender, "big", MANY).await;
    enqueue_as(sender, KIND, "small", MANY, "n::text").await;
    wait_for_count(sender, "onceward.attempt", 1 + MANY).await;
    relay.terminate().await;
    // A scan for each round would read millions.
    let flow_reads = async |most| {
        let mut reads = overread(sender, most).await;
        reads.retain(|(name, _)| {
            ["flow", "queued", "delivery_due"].iter().any(|it| name.starts_with(it))
        });
        reads
    };
    assert_eq!(flow_reads(20 * MANY).await, []);

    sender.execute("vacuum analyze").await;
    sender.execute("select pg_stat_reset()").await;
    let mut relay = sender.start("relay").await;
    for late in 1..=10 {
        enqueue_for(sender, &format!("late{late}"), 1).await;
        sender.wait_for_state(&format!("late{late}-1"), "sent").await;
    }
    relay.terminate().await;
    // The search for idle flows reads each once, when the relay starts.
    assert_eq!(flow_reads(2 * MANY).await, []);
    assert_ne!(flow_reads(0).await, [], "the statistics have not arrived");
}

async fn breakers(sender: &Service) -> Value {
    sender.json(&["status"]).await["breakers"].take()
}

#[tokio::test]
async fn an_outage_opens_the_breaker_and_those_that_it_holds_are_sent_once_afterwards() {
    let api = HttpServer::answering([Answer::status(503)]).await;
    let sender = sender_to(&api, "backoff_min = '500ms'\nbackoff_max = '2s'").await;
    let ((relay, _other), console) = tokio::join!(two_relays(&sender), Console::of(&sender));
    sender.enqueue_many(KIND, 1..=200).await;
    eventually("the metric shows it", async || {
        let open =
            format!("onceward_breakers_open{{service=\"{}\",type=\"{KIND}\"}} 1", sender.name());
        ensure!(relay.metrics().await.contains(&open));
        Ok(())
    })
    .await;
    let status = sender.json(&["status"]).await;
    assert_eq!(status["breakers"][0]["destination"], api.url("/"));
    assert_contains!(status["warnings"][0], "the circuit breaker of");
    assert_eq!(status["holdups"][0]["reason"], "held_back");
    assert_contains!(console.front_page().await, "circuit breaker of");
    let before = api.requests().len();
    eventually("it probes", async || {
        ensure!(api.requests().len() > before);
        Ok(())
    })
    .await;

    api.script(|_| Answer::status(201));
    wait_for_count(&sender, "onceward.delivery where state in ('completed', 'uncertain')", 200)
        .await;
    let uncertain = sender.count("onceward.delivery where state = 'uncertain'").await;
    assert!((5..=50).contains(&uncertain), "{uncertain} are uncertain");
    assert_eq!(api.requests().len(), 200);
    let status = sender.json(&["status"]).await;
    assert_eq!((&status["breakers"], &status["warnings"]), (&json!([]), &json!([])));
}

#[tokio::test]
async fn a_repeat_that_the_breaker_holds_spends_neither_attempts_nor_its_deadline() {
    let api = HttpServer::answering([Answer::status(503)]).await;
    let terms = "replay = 'idempotent'\nbackoff_min = '2m'\ndeadline = '1h'\nmax_attempts = 2";
    let sender = sender_to(&api, terms).await;
    let _relay = sender.start("relay").await;
    sender.enqueue_many(KIND, 1..=5).await;
    wait_for_count(&sender, "onceward.flow where open_since is not null", 1).await;

    // Two hours pass, and the next probe is due.
    api.script(|_| Answer::status(201));
    sender
        .execute(
            "update onceward.delivery set due_at = due_at - interval '2h', budget_from = budget_from - interval '2h';
             update onceward.flow set state = jsonb_set(state, '{breaker,open,probe_at}', to_jsonb(now()))",
        )
        .await;
    sender.wait_for_deliveries("completed", 5).await;
    assert_eq!(api.requests().len(), 10);
}

#[tokio::test]
async fn one_bad_operation_or_one_tenants_outage_holds_up_nobody_else() {
    let api =
        HttpServer::start(|it| Answer::status(if key(it).starts_with("ok") { 201 } else { 500 }))
            .await;
    let quick =
        "replay = 'idempotent'\nbackoff_min = '1ms'\nbackoff_max = '1ms'\nmax_attempts = 12";
    let sender = sender_to(&api, quick).await;
    let mut relay = sender.start("relay").await;
    sender.enqueue(KIND, "bad", "{}").await;
    sender.wait_for_state("bad", "uncertain").await;
    assert_eq!(breakers(&sender).await, json!([]));
    relay.terminate().await;

    let slow = "backoff_min = '5m'";
    configure(&sender, &api, &format!("{slow}\nmax_in_flight = 1\n{BY_TENANT}"));
    let mut relay = sender.start("relay").await;
    enqueue_for(&sender, "down", 20).await;
    let values = async || breakers(&sender).await[0]["values"].clone();
    eventually_eq("its breaker opens", json!(["down"]), values).await;
    enqueue_for(&sender, "ok", 10).await;
    sender.wait_for_deliveries("completed", 10).await;
    sender.wait_for_deliveries("uncertain", 1 + 5).await;
    relay.terminate().await;

    configure(&sender, &api, &format!("{slow}\nbreaker = false"));
    let _relay = sender.start("relay").await;
    sender.wait_for_deliveries("uncertain", 1 + 20).await;
    assert_eq!(breakers(&sender).await, json!([]));
}

#[tokio::test]
async fn a_row_of_bad_operations_does_not_hold_up_the_good_ones_behind_it() {
    let api =
        HttpServer::start(|it| Answer::status(if key(it).starts_with("ok") { 201 } else { 500 }))
            .await;
    for limits in ["", BY_TENANT] {
        // If the probes worked through the bad ones first, their waits would add up to hours.
        let terms = format!("backoff_min = '200ms'\nconcurrency = 1\n{limits}");
        let sender = sender_to(&api, &terms).await;
        enqueue_as(&sender, KIND, "bad", 30, "'acme'").await;
        enqueue_as(&sender, KIND, "ok", 10, "'acme'").await;
        let _relay = sender.start("relay").await;
        sender.wait_for_deliveries("completed", 10).await;
    }
}

#[tokio::test]
async fn a_full_flow_still_checks_and_a_killed_relays_attempts_free_their_places() {
    let api = HttpServer::start(|request| match (request.method.as_str(), &*request.path) {
        ("GET", _) => Answer::status(200),
        _ if key(request) == "a-1" => Answer::hang(),
        _ => Answer::status(201).after(Duration::from_millis(5)),
    })
    .await;
    let terms = format!("status_url = '{}'\ntimeout = '2s'\nmax_in_flight = 1", api.url("/{id}"));
    let run = async |more: &str| {
        let sender = sender_to(&api, &format!("{terms}\n{more}")).await;
        let mut relay = sender.start("relay").await;
        enqueue_for(&sender, "a", 3).await;
        sender.wait_for_state("a-1", "sent").await;
        relay.kill();
        let _relay = sender.start("relay").await;
        sender.wait_for_deliveries("completed", 3).await;
        assert_eq!(most_in_flight(&sender).await, 1);
    };
    tokio::join!(run(""), run(BY_TENANT));
}

#[tokio::test]
async fn a_limit_that_cannot_work_is_refused_by_name() {
    let pair = Pair::new(ONCEWARD).await;
    for (terms, complaint) in [
        ("max_in_flight = 0", "max_in_flight must be at least 1"),
        ("limit_by = 'tenant'", "as in \"header:tenant\""),
        ("limit_by = 'header: tenant'", "as in \"header:tenant\""),
        ("breaker = true", "breaker needs a url"),
    ] {
        pair.send_with(terms);
        assert_contains!(
            pair.sender.cli(&["topology", "--print"]).await.exited(2).stderr,
            complaint
        );
    }
}
