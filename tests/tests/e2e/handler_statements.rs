//! The statements that Onceward puts around a handler: how many, with what text, and in which role.

use onceward_consumer::{Consumer, Failure, Message, Raw, Receive, Tx};
use onceward_tests::{Running, SHOP, Service, eventually_eq, properties};
use sqlx::Executor;
use sqlx::postgres::PgPoolOptions;

use crate::rust_handlers::{book, consumer, receiver};

/// The text of the round trips that wrote the operation's inbox row and its effect. The server would
/// log that text if the statement failed.
async fn round_trips(service: &Service, id: &str) -> (String, String) {
    let texts =
        "select i.written_by, l.written_by from onceward.inbox i join ledger l on l.op = i.id
        where i.id = $1";
    sqlx::query_as(texts).bind(id).fetch_one(service.pool()).await.unwrap()
}

#[tokio::test]
async fn a_first_delivery_shares_its_round_trips_and_keeps_payloads_out_of_their_text() {
    let service = receiver().await;
    let note_the_text = "alter table onceward.inbox add written_by text default current_query();
        alter table ledger add written_by text default current_query()";
    service.execute(note_the_text).await;
    let sql = "insert into ledger (op) values ($1) returning $2";
    let consumer = consumer(&service)
        .handle("unit", async |tx, it: Message<Raw>| Ok(book(tx, it.id()).await.map(drop)?))
        .handle("number", async |tx, it: Message<Raw>| Ok(book(tx, it.id()).await?))
        .handle("echo", async |tx, it: Message<String>| {
            book(tx, it.id()).await?;
            Ok(it.into_payload())
        })
        .handle_sql("sql", Receive::new(), sql);
    let _consumer = Running::consumer(consumer, service.amqp_url()).await;
    let id = |kind: &str| format!("{kind}: it's \\ \"é\"; --");
    let kinds = ["unit", "number", "echo", "sql"];
    service.publish_all(kinds.map(|kind| (properties(SHOP, kind, &id(kind)), "\"secret\""))).await;
    service.wait_for_effects(4).await;

    for kind in kinds {
        let (inbox, effect) = round_trips(&service, &id(kind)).await;
        let is_shared = match kind {
            "unit" => inbox.starts_with("begin"),
            "sql" => inbox == effect,
            _ => inbox.ends_with("commit"),
        };
        assert!(is_shared && !(inbox.clone() + &effect).contains("secret"), "{kind}: {inbox}");
    }
    assert_eq!(service.count("onceward.inbox where result = '\"secret\"'").await, 2);
}

#[tokio::test]
async fn a_handler_may_take_a_role_that_knows_nothing_of_onceward() {
    const EACH: i64 = 12;
    let service = receiver().await;
    let database = service.database_url().rsplit('/').next().unwrap();
    let (worker, tenant) = (format!("{database}_worker"), format!("{database}_tenant"));
    let setup = format!(
        "create role {worker}; create role {tenant};
         grant all on ledger, ledger_id_seq to {tenant};
         alter table ledger add session int default pg_backend_pid();
         alter table onceward.inbox add check (current_user = '{worker}');
         create function become_tenant() returns void language sql as 'set local role {tenant}';
         create function book(op text) returns text language plpgsql as $$ begin
            perform become_tenant();
            insert into ledger (op) values (op);
            return current_user;
         end $$;
         create function check_role() returns trigger language plpgsql as $$ begin
            assert current_user = '{tenant}';
            return null;
         end $$;
         create constraint trigger check_role after insert on ledger initially deferred
         for each row execute function check_role()"
    );
    service.execute(&setup).await;
    service.cli(&["migrate", "--grant", &format!("worker={worker}")]).await.success();
    // The worker's own role is not the one that it logged in with.
    let set_role = format!("set role {worker}");
    let pool = PgPoolOptions::new().after_connect(move |connection, _| {
        let set_role = sqlx::AssertSqlSafe(set_role.clone());
        Box::pin(async move { connection.execute(set_role).await.map(drop) })
    });
    async fn in_rust(tx: &mut Tx<'_>, order: Message<Raw>) -> Result<i64, Failure> {
        tx.execute("select become_tenant()").await?;
        Ok(book(tx, order.id()).await?)
    }
    let (alone, grouped) = (Receive::new, || Receive::new().group(4));
    let consumer =
        Consumer::new(service.name(), pool.connect_lazy(service.database_url()).unwrap())
            .concurrency(1)
            .handle("unit", async |tx, order: Message<Raw>| in_rust(tx, order).await.map(drop))
            .handle("rust", in_rust)
            .handle_with("rust-group", grouped(), in_rust)
            .handle_sql("no-result", alone(), "select from book($1)")
            .handle_sql("sql", alone(), "select set_config('role', book($1), false)")
            .handle_sql("sql-group", grouped(), "select book($1)");
    let consumer = Running::consumer(consumer, service.amqp_url()).await;
    let kinds = ["unit", "rust", "rust-group", "no-result", "sql", "sql-group"];
    let of_kind =
        |kind| (0..EACH).map(move |n| (properties(SHOP, kind, &format!("{kind}-{n}")), ""));
    service.publish_all(kinds.into_iter().flat_map(of_kind)).await;

    eventually_eq("all are applied", 6 * EACH, async || service.count("onceward.inbox").await)
        .await;
    assert_eq!(service.count("ledger").await, 6 * EACH);
    let groups = "(select distinct type from onceward.inbox group by type, settled_at having count(*) > 1) t";
    assert_eq!(service.count(groups).await, 2);
    let sessions = service.count("(select distinct session from ledger) s").await;
    assert_eq!(sessions, 1, "a role outlasted its handler, and cost the connection");
    service.assert_nothing_ever_failed().await;
    consumer.stop().await;
    service
        .execute(&format!("drop owned by {worker}, {tenant}; drop role {worker}, {tenant}"))
        .await;
}
