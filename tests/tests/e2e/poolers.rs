//! Behind PgBouncer: right results, or a refusal at the start.

use futures_util::future::join_all;
use onceward_producer::{Enqueued, Operation, Outbox};
use onceward_testkit::enqueued;
use onceward_tests::{KIND, Pair, Pooler, Service};
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{AssertSqlSafe, Connection, PgConnection, Row};

use crate::ONCEWARD;

#[tokio::test]
async fn migrating_and_enqueueing_work_in_transaction_mode() {
    let mut service = Service::new(ONCEWARD, "orders").await;
    let pooler = Pooler::before(&service).await;
    service.set_env("DATABASE_URL", &pooler.url("transaction"));
    // Twice, since a named statement would collide with the one that the first run left behind.
    for new in [1, 0] {
        service.cli(&["migrate"]).await.success();
        service.write("ops", r#"{"type": "a", "id": "lines", "payload": "lines"}"#);
        assert_eq!(service.json(&["send", "--lines", "ops"]).await["new"], new);
        service.write("payload", r#""one""#);
        assert_eq!(service.json(&["send", "a", "one", "payload"]).await["new"], new);
    }

    let options: PgConnectOptions = pooler.url("transaction").parse().unwrap();
    let (options, outbox) = (options.extra_float_digits(None), Outbox::new(service.name()));
    let client = async |client: u32| {
        let mut db = PgConnection::connect_with(&options).await.unwrap();
        for round in 0..20 {
            let id = format!("{client}-{}", round / 2);
            let mut tx = db.begin().await.unwrap();
            let operation = Operation::json(KIND, &id, &id).unwrap().ordering_key("shared");
            let is_new = outbox.enqueue(&mut tx, operation).await.unwrap() == Enqueued::New;
            tx.commit().await.unwrap();
            let sql = format!(
                r#"select onceward.enqueue('{}', 'a', 'sql-{id}', '"sql-{id}"')"#,
                service.name()
            );
            let row = sqlx::raw_sql(AssertSqlSafe(sql)).fetch_one(&mut db).await.unwrap();
            assert_eq!([is_new, row.get(0)], [round % 2 == 0; 2], "{id}");
            assert!(outbox.outcome(&mut db, &id).await.unwrap().is_some());
        }
    };
    join_all((0..8).map(client)).await;

    let sent = enqueued(service.pool(), service.name()).await.unwrap();
    assert_eq!(sent.len(), 2 + 8 * 10 * 2);
    assert!(sent.iter().all(|sent| sent.decode::<String>().unwrap() == sent.id));
}

#[tokio::test]
async fn the_psycopg_example_works_in_transaction_mode() {
    let service = Service::new(ONCEWARD, "orders").await.install().await;
    service.execute("create table orders (id text, total int)").await;
    let pooler = Pooler::before(&service).await;
    // By default psycopg names a statement at its sixth use, with the same name on each connection.
    let script = "import os, sys
sys.path.append('examples/python')
os.environ['DATABASE_URL'] = sys.argv[1]
from shop import connect, place_order
both = [connect(), connect()]
for n in range(40):
    place_order(both[n % 2], str(n), 1)";
    service.python(&["-Bc", script, &pooler.url("transaction")]).await.success();
    assert_eq!(
        (service.count("onceward.operation").await, service.count("orders").await),
        (40, 40)
    );
}

#[tokio::test]
async fn workers_and_commands_refuse_transaction_mode_and_work_in_session_mode() {
    let mut pair = Pair::new(ONCEWARD).await;
    let poolers = [Pooler::before(&pair.sender).await, Pooler::before(&pair.receiver).await];
    let services = [(&mut pair.sender, "relay"), (&mut pair.receiver, "consume")];
    for ((service, worker), pooler) in services.into_iter().zip(&poolers) {
        for mode in ["transaction", "statement"] {
            service.set_env("DATABASE_URL", &pooler.url(mode));
            for command in
                [&[worker][..], &["status"], &["doctor"], &["serve", "--listen", "127.0.0.1:0"]]
            {
                let output = service.cli(command).await.exited(2);
                assert!(output.stderr.contains(&format!("{mode} mode")), "{output}");
            }
        }
        let output = service.cli_with_input(&["send", "a", "b"], b"1").await.exited(1);
        assert!(output.stderr.contains("pool_mode to transaction"), "{output}");
        service.set_env("DATABASE_URL", &pooler.url("session"));
    }

    // They left no setting on the connection that the application gets next.
    let options: PgConnectOptions = poolers[0].url("transaction").parse().unwrap();
    let mut db =
        PgConnection::connect_with(&options.clone().extra_float_digits(None)).await.unwrap();
    let changed =
        "select count(*) from pg_settings where source = 'session' and name ~ 'jit|enable'";
    assert_eq!(sqlx::raw_sql(changed).fetch_one(&mut db).await.unwrap().get::<i64, _>(0), 0);

    // sqlx's defaults do not get past PgBouncer's, and waiting would not help.
    let consumer = onceward_consumer::Consumer::new(
        "billing",
        PgPoolOptions::new().connect_lazy_with(options),
    )
    .handle_sql(KIND, onceward_consumer::Receive::new(), "select 1");
    let run = consumer.run(pair.receiver.amqp_url(), tokio::time::sleep(onceward_tests::DEADLINE));
    assert!(run.await.unwrap_err().to_string().contains("pooler"));

    let _workers = pair.start().await;
    pair.enqueue(1..=20).await;
    pair.completed(20).await;
}

#[tokio::test]
async fn a_transaction_pooler_that_logs_in_with_our_own_settings_is_refused_too() {
    let Pair { mut receiver, sender: _sender } = Pair::new(ONCEWARD).await;
    let pooler = Pooler::before(&receiver).await;
    receiver.set_env("DATABASE_URL", &pooler.url("disguised"));
    for command in ["consume", "status"] {
        let output = receiver.cli(&[command]).await.exited(2);
        assert!(output.stderr.contains("transaction mode"), "{output}");
    }
}
