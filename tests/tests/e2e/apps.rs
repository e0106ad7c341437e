//! Handlers and destinations in an app, under real workers. The app is `tests/python/apps/billing.py`.

use std::fs;
use std::process::Command;

use anyhow::{Context, ensure};
use onceward_tests::{
    KIND, Moment, Pair, Proxy, SHOP, Service, app_table, assert_contains, each, eventually,
    eventually_eq, properties, table,
};
use serde_json::{Value, json};

use crate::ONCEWARD;

async fn pair(more: &str) -> Pair {
    let pair = Pair::new(ONCEWARD).await;
    pair.receiver.configure(&format!("{}\n{more}", app_table("billing").await));
    pair
}

/// The words that the app has written to one of its files.
fn traces(service: &Service, file: &str) -> Vec<String> {
    let text = fs::read_to_string(service.folder().join(file)).unwrap_or_default();
    text.split_whitespace().map(Into::into).collect()
}

fn count(service: &Service, file: &str, word: &str) -> usize {
    traces(service, file).iter().filter(|it| *it == word).count()
}

/// Waits until the app has noted the processes that hang, and returns their IDs.
async fn hung(service: &Service) -> Vec<String> {
    let noted = async || Some(traces(service, "hung")).filter(|it| !it.is_empty()).context("none");
    eventually("the app hangs", noted).await
}

async fn wait_until_gone(processes: &[String]) {
    eventually("the app's processes are gone", async || {
        let ps = Command::new("ps").args(["-o", "stat=", "-p", &processes.join(",")]).output()?;
        let states = String::from_utf8(ps.stdout)?;
        ensure!(states.split_whitespace().all(|state| state.starts_with('Z')), "{states}");
        Ok(())
    })
    .await;
}

async fn wait_for_warning(service: &Service, words: &str, is_expected: bool) {
    eventually(&format!("a warning with {words:?}: {is_expected}"), async || {
        let warnings = service.json(&["status"]).await["warnings"].to_string();
        ensure!(warnings.contains(words) == is_expected, "{warnings}");
        Ok(())
    })
    .await;
}

#[tokio::test]
async fn each_way_in_which_a_handler_ends_reaches_its_sender_and_a_fix_is_replayed() {
    let pair = pair("[receive.'order.submit']\nconcurrency = 2").await;
    pair.send_with("backoff_min = '50ms'");
    let (sender, receiver) = (&pair.sender, &pair.receiver);
    let sql =
        |sql: Value, swallow| json!({"do": "sql", "sql": sql, "swallow": swallow}).to_string();
    let write = "insert into ledger (op) values ('stray')";
    let parked = [
        ("no-json", "{".to_owned(), "invalid", "not JSON"),
        ("no-number", r#"{"total": "x"}"#.to_owned(), "invalid", "InvalidTextRepresentation in"),
        ("commits", sql(json!(["commit"]), false), "handler_error", "must not commit"),
        ("swallows", sql(json!(["select 1 / 0"]), true), "handler_error", "went on after a failed"),
        (
            "rolls-back",
            sql(json!(["rollback", write, "commit"]), true),
            "handler_error",
            "ended its",
        ),
        ("crash", r#"{"do": "crash"}"#.to_owned(), "crash", "SIGKILL"),
        ("bug-1", r#"{"do": "bug", "item": "cups"}"#.to_owned(), "handler_error", "Traceback"),
        ("bug-2", r#"{"do": "bug", "item": "pots"}"#.to_owned(), "handler_error", "'pots'"),
        ("bug-3", r#"{"do": "other bug", "item": "pots"}"#.to_owned(), "handler_error", "KeyError"),
    ];
    for (id, payload, ..) in &parked {
        sender.enqueue(KIND, id, payload).await;
    }
    for id in ["reject", "retry", "crash once", "large"] {
        sender.enqueue(KIND, &id.replace(' ', "-"), &json!({"do": id}).to_string()).await;
    }
    let in_order = format!(
        "select onceward.enqueue('{}', '{KIND}', 'op-' || n, jsonb_build_object('total', n), 'key')
         from generate_series(1, 40) n",
        sender.name()
    );
    sender.execute(&in_order).await;
    let (_relay, consumer) = pair.start().await;

    sender.wait_for_deliveries("failed", parked.len() as i64).await;
    pair.completed(43).await;
    assert_eq!(sender.delivery("op-7").await["result"], json!({"total": 7}));
    assert_eq!(sender.delivery("large").await["result_cut"], true);
    assert_eq!(sender.wait_for_state("reject", "rejected").await["result"], json!({"limit": 10}));
    let outcomes = async |id| each(&sender.delivery(id).await["attempts"], "outcome").join(" ");
    assert_eq!(outcomes("retry").await, "transient completed");
    assert_eq!(outcomes("crash-once").await, "completed", "one death costs no attempt");
    let ordered = receiver.effects().await.into_iter().filter(|op| op.starts_with("op-"));
    assert!(ordered.eq((1..=40).map(|n| format!("op-{n}"))));
    assert_eq!(count(receiver, "runs", "crash"), 3);

    let records = receiver.wait_for_errors(parked.len()).await;
    let record = |id: &str| records.iter().find(|it| it["id"] == id).unwrap();
    for (id, _, reason, words) in &parked {
        assert_eq!(record(id)["reason"], *reason, "{id}");
        assert_contains!(record(id)["error"], *words);
    }
    assert_eq!(record("bug-1")["group"], record("bug-2")["group"]);
    assert_ne!(record("bug-2")["group"], record("bug-3")["group"]);
    assert!(!consumer.log().contains("pots"), "a payload is in the log");

    receiver.write("fixed", "");
    let group = record("bug-1")["group"].as_str().unwrap();
    receiver
        .cli(&["errors", "replay", "--all", "--group", group, "--yes", "--wait"])
        .await
        .success();
    pair.completed(45).await;
    assert_eq!(receiver.errors().await.len(), parked.len() - 2);
    assert_eq!(receiver.count("onceward.run_mark").await, 0);
}

#[tokio::test]
async fn copies_pauses_and_follow_ups_work_as_for_any_handler() {
    let Pair { receiver, .. } = &pair("[consume]\npropagate = ['tenant']\nconcurrency = 2").await;
    let topology = receiver.cli(&["topology"]).await.success().stdout;
    assert_contains!(topology, "label.bought");
    let _consumer = receiver.start("consume").await;

    receiver.cli(&["pause", "--type", KIND]).await.success();
    for _ in 0..3 {
        receiver.publish("op-1", r#"{"total": 1}"#).await;
    }
    receiver.publish("op-1", r#"{"total": 2}"#).await;
    eventually_eq("the messages set aside", 4, async || receiver.count("onceward.deferred").await)
        .await;
    assert!(traces(receiver, "runs").is_empty());
    receiver.cli(&["resume", "--type", KIND]).await.success();
    assert_eq!(receiver.wait_for_record("op-1").await["reason"], "conflict");
    receiver.wait_for_effects(1).await;

    let trace = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
    let since = "2026-01-02T12:00:00.000000Z";
    let headers = [("tenant", "é"), ("traceparent", trace), ("onceward-doubt-since", since)];
    let order = properties(SHOP, KIND, "op-2").with_headers(table(&headers));
    receiver.publish_all([(order, r#"{"do": "follow up"}"#)]).await;
    receiver.wait_for_effects(2).await;
    let inherited = format!(
        "onceward.operation o join onceward.cause c on c.operation = o.key
         where (o.id, c.sender, c.id) = ('shop/op-2/label', 'shop', 'op-2')
            and headers ->> 'tenant' = 'é' and headers ->> 'traceparent' = '{trace}'
            and headers ->> 'onceward-doubt-since' = '{since}'"
    );
    assert_eq!(receiver.count(&inherited).await, 1);
    assert_eq!(traces(receiver, "runs"), ["op-1", "op-2"]);
}

#[tokio::test]
async fn a_handler_is_killed_at_its_timeout_and_with_its_consumer_but_drains_at_sigterm() {
    let pair = pair("[consume]\nhandler_timeout = '2s'").await;
    pair.send_with("backoff_min = '50ms'");
    let (sender, receiver) = (&pair.sender, &pair.receiver);
    let (_relay, mut consumer) = pair.start().await;
    sender.enqueue(KIND, "slow", r#"{"do": "hang"}"#).await;
    wait_until_gone(&hung(receiver).await).await;
    let slow = sender.wait_for_state("slow", "completed").await;
    assert_eq!(each(&slow["attempts"], "outcome"), ["transient", "completed"]);
    assert!(consumer.terminate().await.success());

    receiver.configure(&app_table("billing").await);
    let (mut consumer, gate) = (receiver.start("consume").await, receiver.close_gate().await);
    sender.enqueue(KIND, "draining", r#"{"do": "gate"}"#).await;
    receiver.wait_for_blocked(1).await;
    consumer.signal("TERM");
    consumer.wait_for_log("draining").await;
    drop(gate);
    assert!(consumer.wait().await.success());
    assert_eq!(receiver.effects().await, ["slow", "draining"]);
    receiver.assert_all_acknowledged().await;

    receiver.write("hung", "");
    let mut consumer = receiver.start("consume").await;
    sender.enqueue(KIND, "orphan", r#"{"do": "hang"}"#).await;
    let processes = hung(receiver).await;
    consumer.kill();
    wait_until_gone(&processes).await;
    eventually_eq("the handler's locks", 0, async || {
        let held = "pg_locks l join pg_database d on d.oid = l.database
            where locktype = 'advisory' and datname = current_database()";
        receiver.count(held).await
    })
    .await;
}

#[tokio::test]
async fn an_app_that_cannot_start_or_connect_is_reported_and_costs_no_attempt() {
    let mut pair = pair("[consume]\nconcurrency = 1").await;
    let proxy = Proxy::to(pair.receiver.database_url()).await;
    pair.receiver.set_env("APP_DATABASE_URL", proxy.url());
    let (sender, receiver) = (&pair.sender, &pair.receiver);
    let broken = receiver.write("broken", "");
    let (_relay, mut consumer) = (sender.start("relay").await, receiver.spawn(&["consume"]));
    pair.enqueue(1..=2).await;
    wait_for_warning(receiver, "ImportError: no module named prices", true).await;
    assert_contains!(consumer.get("/healthz").await.unwrap().1, "the app cannot start");
    fs::remove_file(&broken).unwrap();
    pair.completed(2).await;
    wait_for_warning(receiver, "ImportError", false).await;

    // The process dies, and no other can start in its place.
    receiver.write("broken", "");
    sender.enqueue(KIND, "op-3", r#"{"do": "crash once"}"#).await;
    wait_for_warning(receiver, "ImportError", true).await;
    fs::remove_file(&broken).unwrap();
    pair.completed(3).await;

    for (number, moment) in [(4, Moment::Commit), (5, Moment::Committed)] {
        let cut = proxy.cut_at(moment, "complete_handler");
        tokio::join!(cut, pair.enqueue(number..=number));
        pair.completed(number).await;
    }
    assert_eq!([4, 5].map(|n| count(receiver, "runs", &format!("op-{n}"))), [2, 1]);

    consumer.ready().await;
    proxy.refuse();
    pair.enqueue(6..=6).await;
    wait_for_warning(receiver, "the app cannot begin a transaction", true).await;
    proxy.heal();
    pair.completed(6).await;
    consumer.ready().await;
    receiver.assert_nothing_ever_failed().await;
    assert_eq!(sender.count("onceward.delivery where attempt > 1").await, 0);
}

#[tokio::test]
async fn a_worker_that_is_stopped_while_its_app_cannot_start_is_no_longer_listed() {
    let service = Service::new(ONCEWARD, "shipping").await.install().await;
    service.configure(&format!("{}\n[send.'label.buy']\ncall = true", app_table("billing").await));
    service.write("broken", "");
    for command in ["consume", "relay"] {
        let mut worker = service.spawn(&[command]);
        wait_for_warning(&service, "ImportError", true).await;
        assert!(worker.terminate().await.success());
        assert_eq!(service.json(&["status"]).await["workers"], json!([]), "{command}");
    }
}

#[tokio::test]
async fn a_wrong_set_up_is_refused_at_the_start_and_an_apps_word_is_not_believed() {
    let Pair { sender, mut receiver } = pair("").await;
    let empty = Service::new(ONCEWARD, "empty").await;
    // Every owner of a database may take this role, which has no rights until it is granted some.
    let separator = if receiver.database_url().contains('?') { '&' } else { '?' };
    let narrow =
        format!("{}{separator}options=-crole%3Dpg_database_owner", receiver.database_url());
    for (url, words) in [
        (sender.database_url(), "another database than its consumer"),
        (empty.database_url(), "another database than its consumer"),
        (&narrow, "--grant app=ROLE"),
    ] {
        receiver.set_env("APP_DATABASE_URL", url);
        assert_contains!(receiver.cli(&["consume"]).await.exited(2).stderr, words);
    }
    receiver.cli(&["migrate", "--grant", "app=pg_database_owner"]).await.success();
    receiver.execute("grant all on ledger, ledger_id_seq to pg_database_owner").await;
    let mut consumer = receiver.start("consume").await;
    receiver.publish("op-1", r#"{"do": "follow up"}"#).await;
    receiver.wait_for_effects(1).await;
    assert!(consumer.terminate().await.success());

    let app = app_table("billing").await;
    let without_handlers = r#"[app]
        command = ["sh", "-c", """echo '{"protocol": 1, "handlers": []}' >&0; read -r _"""]"#;
    for (worker, toml, words) in [
        ("consume", format!("{app}\n[receive.typo]"), "the app has no handler for that type"),
        ("consume", format!("{app}\n[receive.'{KIND}']\nsql = 'select'"), "two handlers"),
        ("consume", format!("{app}\n[receive.'{KIND}']\ngroup = 8"), "group needs sql"),
        ("consume", "[app]\ncommand = []".to_owned(), "needs a program"),
        ("consume", without_handlers.to_owned(), "onceward_handlers.py"),
        ("relay", "[send.a]\ncall = true".to_owned(), "call needs an [app]"),
        ("relay", format!("{app}\n[send.typo]\ncall = true"), "the app has no destination"),
        (
            "relay",
            format!("{app}\n[send.'label.buy']\ncall = true\nreplay = 'if_absent'"),
            "needs a status function",
        ),
    ] {
        receiver.configure(&toml);
        assert_contains!(receiver.cli(&[worker]).await.exited(2).stderr, words);
    }

    receiver.configure(&app_table("liar").await);
    let _consumer = receiver.start("consume").await;
    receiver.publish("op-2", "{}").await;
    assert_contains!(receiver.wait_for_record("op-2").await["error"], "the inbox has no row");
}

#[tokio::test]
async fn a_function_in_the_app_is_called_again_only_when_that_is_safe() {
    let service = Service::new(ONCEWARD, "shipping").await.install().await;
    let step =
        "call = true\nconcurrency = 2\nbreaker = false\nbackoff_min = '50ms'\ntimeout = '3s'";
    service.configure(&format!(
        "{}\n[send.'label.buy']\n{step}\non_outcome = 'label.bought'
         [send.'label.checked']\n{step}\nreplay = 'if_absent'\nsettle = '10ms'",
        app_table("billing").await
    ));
    let _workers = tokio::join!(service.start("relay"), service.start("consume"));
    let with_tenant = r#"'label.buy', 'plain', '{}', headers => '{"tenant": "eu"}'::jsonb"#;
    service.execute(&format!("select onceward.enqueue('{}', {with_tenant})", service.name())).await;
    let plain = service.wait_for_state("plain", "completed").await;
    assert_eq!(plain["destination"], "call:label.buy");
    assert_eq!(plain["result"], json!({"label": 1}));
    service.wait_for_effects(1).await;
    assert_eq!(service.effects().await, ["plain completed eu"]);

    service.enqueue("label.buy", "no-json", "{").await;
    for id in ["busy", "raise", "crash", "hang"] {
        service.enqueue("label.buy", id, &json!({"do": id}).to_string()).await;
    }
    for id in ["found", "absent"] {
        service.enqueue("label.checked", id, r#"{"do": "crash"}"#).await;
    }
    for (id, state, calls, words) in [
        ("no-json", "failed", 0, "not JSON"),
        ("busy", "completed", 2, r#"{"label":2}"#),
        ("raise", "uncertain", 1, "the carrier hung up"),
        ("crash", "uncertain", 1, "SIGKILL"),
        ("hang", "uncertain", 1, "timed out"),
        ("found", "completed", 1, r#"{"label":"found"}"#),
        ("absent", "completed", 2, r#"{"label":2}"#),
    ] {
        assert_contains!(service.wait_for_state(id, state).await.to_string(), words);
        assert_eq!(count(&service, "calls", id), calls, "{id}");
    }
    wait_until_gone(&hung(&service).await).await;
    service.cli(&["audit"]).await.success();
}
