//! The application reads an operation's outcome, or waits for it, if it has been granted that.

use std::time::Duration;

use onceward_producer::{Outbox, OutcomeError, State};
use onceward_tests::{Answer, HttpServer, KIND, Pair, Service, assert_contains};
use serde_json::{Value, json};
use sqlx::AssertSqlSafe;

use crate::ONCEWARD;

const PATIENCE: Duration = Duration::from_secs(60);
const BOOK_OR_REJECT: &str = "select case when ($2->>'total')::int > 100
    then to_jsonb(onceward.reject('too much')::text) else jsonb_build_object('booked', $1) end";

#[tokio::test]
async fn a_wait_ends_with_the_outcome_or_with_where_the_operation_stands() {
    let pair = Pair::new(ONCEWARD).await;
    pair.receive_with(BOOK_OR_REJECT, "");
    let (outbox, pool) = (Outbox::new(pair.sender.name()), pair.sender.pool());
    let payloads = [("it's é", "1"), ("large", "101"), ("poison", "\"x\"")];
    for (id, total) in payloads {
        pair.sender.enqueue(KIND, id, &format!(r#"{{"total": {total}}}"#)).await;
    }
    let early = outbox.wait(pool, "large", Duration::from_millis(20)).await.unwrap();
    assert_eq!((early.is_settled(), early.state()), (false, State::Pending));
    let [only] = early.deliveries() else { panic!("{early:?}") };
    assert_eq!((only.destination(), only.reason()), (None, Some("no_agreement")));
    for id in ["unknown", "a\0b"] {
        assert!(outbox.outcome(pool, id).await.unwrap().is_none());
        let unknown = outbox.wait(pool, id, Duration::MAX).await;
        assert!(matches!(unknown, Err(OutcomeError::UnknownId { .. })), "{unknown:?}");
    }

    // Spawning shows that the future may be used in a web server's handler.
    let waiting = tokio::spawn({
        let (outbox, pool) = (outbox.clone(), pool.clone());
        async move { outbox.wait(&pool, "it's é", PATIENCE).await.unwrap() }
    });
    let _workers = pair.start().await;
    let booked = waiting.await.unwrap();
    assert_eq!((booked.is_settled(), booked.state()), (true, State::Completed));
    assert_eq!(booked.result::<Value>().unwrap(), Some(json!({"booked": "it's é"})));
    assert_eq!(booked.deliveries()[0].destination(), Some(pair.receiver.name()));
    let rejected = outbox.wait(pool, "large", PATIENCE).await.unwrap();
    assert_eq!(rejected.state(), State::Rejected);
    assert_contains!(rejected.result::<Value>().unwrap().unwrap().to_string(), "too much");
    let parked = outbox.wait(pool, "poison", PATIENCE).await.unwrap();
    assert_eq!((parked.state(), parked.deliveries()[0].reason()), (State::Failed, Some("parked")));
}

#[tokio::test]
async fn it_is_not_settled_before_every_destination_is_and_any_result_can_be_read() {
    let api = HttpServer::answering([Answer::status(200).body(r#"["\u0000"]"#)]).await;
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    let silent = sender.scratch().service("silent");
    sender.configure(&format!(
        "[send.'{KIND}']\nto = ['{}', '{silent}']\n[send.call]\nurl = '{}'",
        receiver.name(),
        api.url("/")
    ));
    let _workers = pair.start().await;
    pair.enqueue(1..=1).await;
    sender.enqueue("call", "17", "{}").await;
    sender.wait_for_deliveries("completed", 2).await;
    sender.wait_for_deliveries("sent", 1).await;

    let half =
        Outbox::new(sender.name()).wait(sender.pool(), "op-1", Duration::ZERO).await.unwrap();
    assert_eq!((half.is_settled(), half.state()), (false, State::Sent));
    assert_eq!(half.deliveries()[0].result::<i64>().unwrap(), Some(1));
    let result = sqlx::query_scalar::<_, Value>("select result from onceward.outcome($1, 17)");
    assert_eq!(result.bind(sender.name()).fetch_one(sender.pool()).await.unwrap(), r#"["\u0000"]"#);
}

#[tokio::test]
async fn the_commands_wait_and_exit_0_only_if_it_has_taken_effect() {
    let pair = Pair::new(ONCEWARD).await;
    pair.receive_with(BOOK_OR_REJECT, "");
    let sender = &pair.sender;
    let send = async |id, total: i32, more: &[&str]| {
        let (arguments, payload) =
            (["send", "--wait", KIND, id], json!({"total": total}).to_string());
        sender.cli_with_input(&[&arguments, more].concat(), payload.as_bytes()).await
    };
    let early = send("small", 1, &["--timeout", "50ms"]).await.exited(1);
    assert_contains!(early.stderr, "may still take effect");

    let show = sender.json(&["ops", "show", "small", "--wait"]);
    let (shown, _workers) = tokio::join!(show, pair.start());
    assert_eq!(shown["deliveries"][0]["state"], "completed");
    let sent = send("other", 2, &["--json"]).await.success().json();
    assert_eq!((&sent["new"], &sent["state"]), (&json!(1), &json!("completed")));
    assert_eq!(sent["deliveries"][0]["result"], json!({"booked": "other"}));
    let rejected = send("large", 101, &[]).await.exited(1);
    assert_contains!(rejected.stdout, "too much");
    sender.cli(&["ops", "show", "large", "--wait"]).await.exited(1);
}

#[tokio::test]
async fn a_producer_from_before_the_upgrade_may_cancel_but_sees_no_result_until_it_is_granted() {
    let service = Service::new(ONCEWARD, "orders").await;
    let script = service.cli(&["migrate", "--print"]).await.success().stdout;
    let later = service.cli(&["migrate", "--print", "--after", "5"]).await.success().stdout;
    let role = service.name();
    let grant = ["migrate", "--print", "--after", "999", &format!("--grant=reader={role}")]
        .map(str::to_owned);
    let grant = service.cli(&grant.each_ref().map(String::as_str)).await.success().stdout;

    // Roles belong to the whole server, so all of this is rolled back.
    let mut tx = service.pool().begin().await.unwrap();
    let upgrade = format!(
        r#"{}; create role "{role}"; create role "{role}-stranger";
        grant usage on schema onceward to "{role}", "{role}-stranger";
        grant execute on function onceward.enqueue(text, text, text, bytea, text, timestamptz, jsonb, text) to "{role}";
        {later}"#,
        script.strip_suffix(&later).unwrap()
    );
    sqlx::raw_sql(AssertSqlSafe(upgrade)).execute(&mut *tx).await.unwrap();
    let calls = [
        "enqueue('s', 't', 17, '{}')",
        "enqueue_many('s', '{t}', '{a}', array['{}'])",
        "cancel('s', 17)",
        "outcome('s', '17')",
        "outcome('s', 17)",
    ];
    for (suffix, grant, expected) in [
        ("-stranger", "", [false; 5]),
        ("", "", [true, true, true, false, false]),
        ("", &grant, [true; 5]),
    ] {
        sqlx::raw_sql(AssertSqlSafe(grant)).execute(&mut *tx).await.unwrap();
        for (call, is_allowed) in calls.into_iter().zip(expected) {
            let sql =
                format!(r#"savepoint s; set local role "{role}{suffix}"; select onceward.{call}"#);
            let refusal = sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut *tx).await.err();
            let code = refusal
                .map(|error| error.as_database_error().unwrap().code().unwrap().into_owned());
            assert_eq!(code.as_deref(), (!is_allowed).then_some("42501"), "{suffix} {call}");
            sqlx::raw_sql("rollback to s").execute(&mut *tx).await.unwrap();
        }
    }
}
