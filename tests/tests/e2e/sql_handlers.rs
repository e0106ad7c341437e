//! Handlers that are one SQL statement: what they are given, and what becomes of their answer.

use onceward_tests::{
    BOOK, KIND, Pair, QUICK, SHOP, Service, Worker, assert_contains, properties, table,
};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::ONCEWARD;
use crate::rust_handlers::receiver;

/// The ways in which a statement can run, which must not differ in what comes of it.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    /// In one call, as a first attempt does.
    OneCall,
    /// With the others of its group, in one call.
    Group,
    /// As a statement by itself, as a repeat does.
    ByItself,
}

async fn in_every_way(test: impl AsyncFn(Way)) {
    tokio::join!(test(Way::OneCall), test(Way::Group), test(Way::ByItself));
}

/// Starts a consumer with a type for each statement, and sends each one message named after it.
async fn run_each(
    service: &Service,
    way: Way,
    cases: impl Iterator<Item = (&str, &[u8])>,
) -> Worker {
    let cases: Vec<_> = cases.enumerate().map(|(n, case)| (format!("case-{n}"), case)).collect();
    let group = if way == Way::Group { 3 } else { 1 };
    let tables = cases.iter().map(|(name, (sql, _))| {
        format!("[receive.{name}]\ngroup = {group}\nsql = '''\n{sql}\n'''\n")
    });
    service.configure(&format!("[consume]\nconcurrency = 1\n{}", tables.collect::<String>()));
    service.cli(&["topology"]).await.success();
    let attempt = table(&[("onceward-attempt", if way == Way::ByItself { "2" } else { "1" })]);
    let messages = cases.iter().flat_map(|(name, (_, body))| {
        let ids = (1..group).map(move |n| format!("{name}-company-{n}")).chain([name.clone()]);
        ids.map(|id| (properties(SHOP, name, &id).with_headers(attempt.clone()), *body))
    });
    service.publish_all(messages).await;
    service.start("consume").await
}

async fn outcome(service: &Service, n: usize) -> Value {
    onceward_tests::eventually("the message is settled", async || {
        let standing = service.json(&["inbox", "show", SHOP, &format!("case-{n}")]).await;
        anyhow::ensure!(standing["state"] != "absent" && standing["state"] != "in_progress");
        Ok(standing)
    })
    .await
}

#[tokio::test]
async fn the_first_column_of_any_type_is_the_result() {
    let types = "create type mood as enum ('calm'); create domain cents as int;
        create type priced as (item text, price numeric);
        create procedure twice(inout n int) language sql as 'select 2 * n'";
    let uuid = "0198c6d2-7b1e-7c3a-9f00-5d2e8a41b7c9";
    let cases = [
        ("select", Value::Null),
        ("select 1 where false", Value::Null),
        ("select null::int", Value::Null),
        ("select pg_sleep(0)", Value::Null),
        ("insert into ledger (op) values ($1)", Value::Null),
        ("select n, 'other' from generate_series(7, 9) n", json!(7)),
        ("select 'a \"b\" é'", json!("a \"b\" é")),
        ("select true;", json!(true)),
        ("select 2::smallint", json!(2)),
        ("select 9223372036854775807", json!(i64::MAX)),
        ("select 12.50::numeric", json!(12.5)),
        ("select 'NaN'::float8", json!("NaN")),
        ("select '0198c6d2-7b1e-7c3a-9f00-5d2e8a41b7c9'::uuid", json!(uuid)),
        ("select date '2026-01-02'", json!("2026-01-02")),
        ("select '\\x00ff'::bytea", json!("\\x00ff")),
        ("select array[[1, null], [3, 4]]", json!([[1, null], [3, 4]])),
        ("select 'calm'::mood", json!("calm")),
        ("select array['calm'::mood]", json!(["calm"])),
        ("select 5::cents", json!(5)),
        ("select ('tea', 2)::priced", json!({"item": "tea", "price": 2})),
        ("select int4range(1, 3)", json!("[1,3)")),
        ("select 'ledger'::regclass", json!("ledger")),
        ("select 'ab'::char(3)", json!("ab ")),
        ("select E'{\"a\":\\n [1]}'::json", json!({"a": [1]})),
        ("select jsonb_build_object('a', 1)", json!({"a": 1})),
        ("select 1 as \"a:b\" -- a comment", json!(1)),
        ("select 1, 2", json!(1)),
        ("select '\"\\u0000\"'::json", json!("\0")),
        (
            "with made as (insert into ledger (op) values ($1) returning 1) select count(*) from made",
            json!(1),
        ),
        ("select repeat('x', 70000)", json!("x".repeat(65532))),
        (
            r#"select ('"\u0000' || repeat('x', 70000) || '"')::json"#,
            json!(format!(r#""\u0000{}"#, "x".repeat(65523))),
        ),
        ("call twice(4)", json!(8)),
        ("do $$ begin end $$", Value::Null),
    ];
    in_every_way(async |way| {
        let service = receiver().await;
        service.execute(types).await;
        let _consumer =
            run_each(&service, way, cases.iter().map(|(sql, _)| (*sql, &b""[..]))).await;
        for (n, (sql, result)) in cases.iter().enumerate() {
            let outcome = outcome(&service, n).await;
            assert_eq!(
                (&outcome["state"], &outcome["result"]),
                (&json!("completed"), result),
                "{way:?}: {sql}\n{outcome:#}"
            );
            assert_eq!(outcome["result_cut"] == true, sql.contains("repeat"), "{way:?}: {sql}");
        }
        let groups = "(select from onceward.inbox group by settled_at having count(*) > 1) shared";
        assert_eq!(service.count(groups).await > 0, way == Way::Group);
    })
    .await;
}

#[tokio::test]
async fn any_parameter_may_be_unused_and_a_payload_need_be_json_only_if_it_is_read_as_json() {
    let cases: [(&str, &[u8], Value); 6] = [
        ("select $1", b"\xff", json!("case-0")),
        ("select $2->'a'", b"{\"a\": 1}", json!(1)),
        ("select $2", "\u{feff}[]".as_bytes(), json!([])),
        ("select $3->>'sender'", b"<xml/>", json!(SHOP)),
        ("select encode($4, 'hex')", b"\0\xff", json!("00ff")),
        ("select '$2' -- not $2", b"text", json!("$2")),
    ];
    in_every_way(async |way| {
        let service = receiver().await;
        let _consumer =
            run_each(&service, way, cases.iter().map(|(sql, body, _)| (*sql, *body))).await;
        for (n, (sql, _, result)) in cases.iter().enumerate() {
            let outcome = outcome(&service, n).await;
            assert_eq!(outcome["result"], *result, "{way:?}: {sql}\n{outcome:#}");
        }
    })
    .await;
}

#[tokio::test]
async fn a_failed_statement_is_kept_under_the_reason_that_its_sqlstate_gives() {
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    let read_only = "select set_config('transaction_read_only', 'on', true)";
    let tickets = "create table tickets (
        id int primary key, follows int references tickets deferrable initially deferred)";
    let cases: [(&str, &[u8], &str, &str); 15] = [
        (BOOK, b"not json", "invalid", "not the JSON that the handler expects"),
        (BOOK, b"", "invalid", "not the JSON that the handler expects"),
        (BOOK, br#"{"total": "twelve"}"#, "invalid", "22P02"),
        (BOOK, br#"{"note": "\u0000"}"#, "invalid", "22P05"),
        (BOOK, br#"{"note": "\ud800"}"#, "invalid", "surrogate"),
        (BOOK, deep.as_bytes(), "handler_error", "stack depth"),
        ("insert into missing values ($1)", b"", "handler_error", "\"missing\" does not exist"),
        ("select 1; select 2", b"", "handler_error", "multiple commands"),
        ("select (1, 2)", b"", "handler_error", "wrap it in to_jsonb()"),
        ("select int4multirange(int4range(1, 3))", b"", "handler_error", "wrap it in to_jsonb()"),
        ("commit", b"", "handler_error", "must not commit"),
        ("insert into tickets values (1, 2)", b"", "handler_error", "violates foreign key"),
        (read_only, b"", "handler_error", "made its transaction read-only"),
        (
            &format!("select from ({read_only}) s"),
            b"",
            "handler_error",
            "made its transaction read-only",
        ),
        (
            "select 1 / (3 - n) from generate_series(1, 3) n",
            b"",
            "handler_error",
            "division by zero",
        ),
    ];
    in_every_way(async |way| {
        let service = receiver().await;
        service.execute(tickets).await;
        let _consumer =
            run_each(&service, way, cases.iter().map(|(sql, body, ..)| (*sql, *body))).await;
        for (n, (sql, _, reason, error)) in cases.iter().enumerate() {
            let record = service.wait_for_record(&format!("case-{n}")).await;
            assert_eq!(record["reason"], *reason, "{way:?}: {sql}\n{}", record["error"]);
            assert_contains!(record["error"], error);
        }
        assert_eq!(service.count("ledger").await + service.count("onceward.inbox").await, 0);
    })
    .await;
}

#[tokio::test]
async fn metadata_describes_the_message() {
    let service = receiver().await;
    service.configure(&format!("[receive.'{KIND}']\nsql = 'select $3'"));
    let _consumer = service.start("consume").await;
    let properties = properties(SHOP, KIND, "case-0")
        .with_content_type("text/plain".into())
        .with_headers(table(&[("tenant", "north\0")]));
    service.publish_all([(properties, "tea")]).await;
    let metadata = outcome(&service, 0).await["result"].take();
    let expected = json!({
        "id": "case-0", "sender": SHOP, "type": KIND, "sha256": hex::encode(Sha256::digest("tea")),
        "content_type": "text/plain",
    });
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(metadata[name], *value, "{name}");
    }
    assert_eq!(metadata["headers"]["tenant"], "north␀");
}

#[tokio::test]
async fn reject_and_retry_later_roll_back_and_reach_the_sender() {
    let pair = Pair::new(ONCEWARD).await;
    let function =
        "create function submit(op text, attempt int) returns void language plpgsql as $$
        begin
            insert into ledger (op) values (op);
            if op = 'op-1' then perform onceward.reject('credit limit'); end if;
            if attempt = 1 then perform onceward.retry_later('stock locked', '2 seconds'); end if;
        end $$";
    pair.receiver.execute(function).await;
    pair.receive_with("select submit($1, ($3->>'attempt')::int)", "");
    pair.send_with(QUICK);
    let _workers = pair.start().await;
    pair.enqueue(1..=2).await;

    assert_eq!(pair.sender.wait_for_state("op-1", "rejected").await["result"], "credit limit");
    let attempts = pair.sender.wait_for_state("op-2", "completed").await["attempts"].take();
    let waited = sqlx::query_scalar::<_, bool>("select $2::timestamptz - $1::timestamptz >= '2s'")
        .bind(attempts[0]["at"].as_str())
        .bind(attempts[1]["at"].as_str());
    assert!(waited.fetch_one(pair.sender.pool()).await.unwrap(), "{attempts:#}");
    assert_eq!(pair.receiver.effects().await, ["op-2"]);
}

#[tokio::test]
async fn a_handler_that_changes_its_sessions_defaults_does_not_harm_the_next() {
    let pair = Pair::new(ONCEWARD).await;
    let meddles = "insert into ledger (op) values ($1 || current_setting('transaction_isolation'))
        returning case when $1 = 'op-1' then set_config('default_transaction_read_only', 'on', false)
            else set_config('default_transaction_isolation', 'serializable', false) end";
    pair.receive_with(meddles, "[consume]\nconcurrency = 1");
    let _consumer = pair.receiver.start("consume").await;
    pair.receiver.publish_many(4).await;
    pair.receiver.wait_for_effects(4).await;
    assert_eq!(pair.receiver.count("ledger where op like '%read committed'").await, 4);
}

#[tokio::test]
async fn a_column_that_changes_its_type_under_a_running_consumer_parks_nothing() {
    let pair = Pair::new(ONCEWARD).await;
    pair.receive_with(BOOK, "[consume]\nconcurrency = 1");
    pair.send_with(QUICK);
    let _workers = pair.start().await;
    pair.enqueue(1..=1).await;
    pair.completed(1).await;
    pair.receiver.execute("alter table ledger alter id type numeric").await;
    pair.enqueue(2..=3).await;
    pair.completed(3).await;
}
