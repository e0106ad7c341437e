//! Middleware, headers that follow-ups inherit, and rejections with a body.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use onceward_consumer::{Failure, FailureKind, Handled, Message, Next, Raw, Receive, Tx};
use onceward_producer::{Operation, Outbox};
use onceward_testkit::{Outcome, Sent, deliver, enqueued};
use onceward_tests::{
    KIND, Pair, Running, SHOP, Service, assert_contains, eventually_eq, properties, table,
};
use serde_json::json;

use crate::ONCEWARD;
use crate::rust_handlers::{book, consumer, receiver};

const TENANTS: [&str; 2] = ["north", "south"];

async fn set_tenant(
    tx: &mut Tx<'_>,
    message: Message<Raw>,
    next: Next,
) -> Result<Handled, Failure> {
    let tenant = message.header("tenant").ok_or_else(|| Failure::invalid("it names no tenant"))?;
    sqlx::query("select set_config('app.tenant', $1, true)")
        .bind(tenant)
        .execute(&mut **tx)
        .await?;
    next.run(tx).await
}

/// Publishes twelve messages of each type, in runs of three for one tenant. An ID starts with its tenant.
async fn publish_for_tenants(service: &Service, kinds: &[&str]) -> i64 {
    let messages = kinds.iter().flat_map(|kind| {
        (0..12).map(move |n| {
            let tenant = TENANTS[n / 3 % 2];
            let headers = table(&[("tenant", tenant), ("region", "eu"), ("secret", "s")]);
            (properties(SHOP, kind, &format!("{tenant}/{kind}/{n}")).with_headers(headers), "{}")
        })
    });
    service.publish_all(messages).await;
    12 * kinds.len() as i64
}

#[tokio::test]
async fn middleware_wraps_the_handler_in_its_transaction_and_sees_its_failure() {
    let service = receiver().await;
    let seen = Arc::new(Mutex::new(Vec::new()));
    let noted = seen.clone();
    let consumer = consumer(&service)
        .around(async move |tx, _, next| {
            book(tx, "outer").await?;
            let handled = next.run(tx).await;
            noted.lock().unwrap().push(handled.as_ref().err().map(Failure::kind));
            let handled = handled?;
            book(tx, "outer, after").await?;
            Ok(handled)
        })
        .around(async |tx, message, next| match message.id() {
            "barred" => Err(Failure::reject_with(json!({"code": 403}))),
            _ => book(tx, "inner").await.map(|_| next)?.run(tx).await,
        })
        .handle(KIND, async |tx, order: Message<i32>| {
            book(tx, "handler").await?;
            match *order {
                1 => Err(Failure::transient("later")),
                2 => Err(Failure::error("a bug")),
                total => Ok(total),
            }
        });
    let outcome = async |id, body: &str| {
        deliver(&consumer, &Sent::bytes(SHOP, KIND, id, body)).await.unwrap()
    };

    assert_eq!(outcome("barred", "7").await, Outcome::Rejected(r#"{"code":403}"#.into()));
    for body in ["1", "2", "garbled"] {
        assert!(matches!(outcome(body, body).await, Outcome::Failed { .. }));
    }
    assert_eq!(outcome("sound", "7").await, Outcome::Completed(7.into()));
    assert_eq!(outcome("sound", "7").await, Outcome::Duplicate);
    use FailureKind::{Error, Invalid, Rejected, Transient};
    assert_eq!(
        *seen.lock().unwrap(),
        [Some(Rejected), Some(Transient), Some(Error), Some(Invalid), None]
    );
    let effects = sqlx::query_scalar::<_, String>("select op from ledger order by id");
    assert_eq!(
        effects.fetch_all(service.pool()).await.unwrap(),
        ["outer", "inner", "handler", "outer, after"]
    );
}

#[tokio::test]
async fn every_kind_of_handler_runs_for_its_own_messages_tenant() {
    let service = receiver().await;
    service
        .execute("alter table ledger add tenant text default current_setting('app.tenant', true)")
        .await;
    let one = async |tx: &mut Tx<'_>, order: Message<Raw>| Ok(book(tx, order.id()).await?);
    let largest_call = Arc::new(Mutex::new(0));
    let largest = largest_call.clone();
    let many = async move |tx: &mut Tx<'_>, orders: Vec<Message<Raw>>| {
        largest.lock().map(|mut largest| *largest = orders.len().max(*largest)).unwrap();
        let insert = sqlx::query("insert into ledger (op) select unnest($1)");
        insert.bind(Vec::from_iter(orders.iter().map(Message::id))).execute(&mut **tx).await?;
        Ok(Vec::from_iter(orders.iter().map(|order| order.id().to_owned())))
    };
    let (sql, group) = ("insert into ledger (op) values ($1)", || Receive::new().group(8));
    let consumer = consumer(&service)
        .concurrency(1)
        .around(set_tenant)
        .handle("rust", one)
        .handle_with("rust-group", group(), one)
        .handle_batch("batch", group(), many)
        .handle_sql("sql", Receive::new(), sql)
        .handle_sql("sql-group", group(), sql);
    let _consumer = Running::consumer(consumer, service.amqp_url()).await;
    let count =
        publish_for_tenants(&service, &["rust", "rust-group", "batch", "sql", "sql-group"]).await;
    service.publish_all([(properties(SHOP, "sql", "nobody's"), "{}")]).await;

    assert_contains!(service.wait_for_record("nobody's").await["error"], "names no tenant");
    service.wait_for_effects(count).await;
    assert_eq!(service.count("ledger where starts_with(op, tenant || '/')").await, count);
    assert_eq!(service.count("onceward.inbox where result = to_json(id)::text").await, 12);
    assert!(*largest_call.lock().unwrap() > 1, "no batch had company");
}

/// Each follow-up has its cause's ID, which starts with the tenant, and sets its own region.
async fn assert_follow_ups_inherit(service: &Service, count: i64) {
    eventually_eq("the follow-ups", count, async || service.count("onceward.operation").await)
        .await;
    for sent in enqueued(service.pool(), service.name()).await.unwrap() {
        let expected = [("tenant", sent.id.split('/').next().unwrap()), ("region", "own")];
        let expected = BTreeMap::from(expected.map(|(name, value)| (name.into(), value.into())));
        assert_eq!(sent.headers, expected, "{}", sent.id);
    }
}

#[tokio::test]
async fn what_a_rust_handler_enqueues_inherits_the_propagated_headers() {
    let service = receiver().await;
    let outbox = Outbox::new(service.name());
    let many = async move |tx: &mut Tx<'_>, orders: Vec<Message<Raw>>| {
        for order in orders {
            outbox
                .enqueue(tx, Operation::bytes("next", order.id(), "").header("region", "own"))
                .await?;
        }
        Ok(())
    };
    let for_one = many.clone();
    let one = async move |tx: &mut Tx<'_>, order: Message<Raw>| for_one(tx, vec![order]).await;
    let consumer = consumer(&service)
        .concurrency(1)
        .propagate(["tenant", "region", "absent"])
        .handle("alone", one.clone())
        .handle_with("group", Receive::new().group(8), one)
        .handle_batch("batch", Receive::new(), many);
    let _consumer = Running::consumer(consumer, service.amqp_url()).await;
    let count = publish_for_tenants(&service, &["alone", "group", "batch"]).await;
    assert_follow_ups_inherit(&service, count).await;
}

#[tokio::test]
async fn what_a_sql_handler_enqueues_inherits_them_within_the_limit_on_headers() {
    let service = receiver().await;
    let name = service.name();
    let sql = format!(
        r#"select onceward.enqueue('{name}', 'next', $1, $2, headers => '{{"region": "own"}}')"#
    );
    let handlers = format!(
        "[receive.alone]\nsql = '''{sql}'''\n[receive.group]\ngroup = 8\nsql = '''{sql}'''"
    );
    service.configure(&format!("[consume]\npropagate = ['onceward-id']\n{handlers}"));
    assert_contains!(service.cli(&["consume"]).await.exited(2).stderr, "is empty or reserved");

    service.configure(&format!(
        "[consume]\nconcurrency = 1\npropagate = ['tenant', 'region']\n{handlers}"
    ));
    let _consumer = service.start("consume").await;
    let count = publish_for_tenants(&service, &["alone", "group"]).await;
    let huge = table(&[("tenant", &"x".repeat(40_000))]);
    service.publish_all([(properties(SHOP, "alone", "huge").with_headers(huge), "{}")]).await;
    assert_contains!(service.wait_for_record("huge").await["error"], "the limit is 32768");
    assert_follow_ups_inherit(&service, count).await;
    let own_causes =
        "onceward.cause c join onceward.operation o on o.key = c.operation and o.id = c.id";
    assert_eq!(service.count(own_causes).await, count);
}

#[tokio::test]
async fn what_a_deferred_trigger_enqueues_inherits_from_its_own_message() {
    const PLACE: &str = "insert into placed values ($1)";
    let service = receiver().await;
    let trigger = format!(
        r#"create table placed (id text);
        create function follow_up() returns trigger language plpgsql as $$ begin
            perform onceward.enqueue('{}', 'next', new.id, '{{}}', headers => '{{"region": "own"}}');
            return null;
        end $$;
        create constraint trigger follow_up after insert on placed deferrable initially deferred
            for each row execute function follow_up()"#,
        service.name()
    );
    service.execute(&trigger).await;
    let many = async |tx: &mut Tx<'_>, orders: Vec<Message<Raw>>| {
        for order in orders {
            sqlx::query(PLACE).bind(order.id()).execute(&mut **tx).await?;
        }
        Ok::<_, Failure>(())
    };
    let one = async move |tx: &mut Tx<'_>, order: Message<Raw>| many(tx, vec![order]).await;
    let consumer = consumer(&service)
        .concurrency(1)
        .propagate(["tenant", "region"])
        .handle_sql("sql", Receive::new().group(8), PLACE)
        .handle_with("group", Receive::new().group(8), one)
        .handle_batch("batch", Receive::new(), many);
    let _consumer = Running::consumer(consumer, service.amqp_url()).await;
    let count = publish_for_tenants(&service, &["sql", "group", "batch"]).await;
    assert_follow_ups_inherit(&service, count).await;
}

#[tokio::test]
async fn a_rejections_body_reaches_the_sender_as_json() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    let reject = "select case $1 when 'jsonb' then onceward.reject($2)
        when 'json' then onceward.reject(convert_from($4, 'UTF8')::json)
        when 'large' then onceward.reject(jsonb_build_array(repeat('x', 70000)))
        else onceward.reject('[1]') end";
    pair.receive_with(reject, "");
    let _workers = pair.start().await;
    for id in ["jsonb", "json", "large", "text"] {
        sender.enqueue(KIND, id, r#"{"short_by": 12}"#).await;
    }

    for (id, result) in [
        ("jsonb", json!({"short_by": 12})),
        ("json", json!({"short_by": 12})),
        ("text", json!("[1]")),
    ] {
        assert_eq!(sender.wait_for_state(id, "rejected").await["result"], result);
        assert_eq!(receiver.json(&["inbox", "show", sender.name(), id]).await["result"], result);
    }
    assert_eq!(sender.wait_for_state("large", "rejected").await["result_cut"], true);
    assert_eq!(receiver.count("onceward.inbox where result_cut").await, 1);
}
