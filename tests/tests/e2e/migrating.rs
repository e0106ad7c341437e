//! `migrate` beside other migrations, replicas and backups, and workers on the wrong schema.

use futures_util::future::join_all;
use onceward_tests::{BOOK, KIND, Service, assert_contains};
use sqlx::migrate::Migrator;

use crate::ONCEWARD;

async fn bare() -> Service {
    let service = Service::new(ONCEWARD, "orders").await;
    let name = service.name();
    service.configure(&format!(
        "[send.'{KIND}']\nto = ['{name}']\n[receive.'{KIND}']\nsql = '''{BOOK}'''"
    ));
    service
}

/// Installs every migration but the last, from `migrate --print`, and returns the last.
async fn install_previous_release(service: &Service) -> String {
    let whole = service.cli(&["migrate", "--print"]).await.success().stdout;
    let previous = (whole.matches("insert into onceward.migration").count() - 1).to_string();
    let last = service.cli(&["migrate", "--print", "--after", &previous]).await.success().stdout;
    service.execute(whole.strip_suffix(&last).unwrap()).await;
    last
}

async fn assert_refused(service: &Service, remedy: &str) {
    for command in ["relay", "consume", "status"] {
        assert_contains!(service.cli(&[command]).await.exited(1).stderr, remedy);
    }
}

#[tokio::test]
async fn ours_and_the_applications_own_migrations_run_in_either_order_and_twice() {
    for order in [["ours", "theirs"], ["theirs", "ours"]] {
        let service = bare().await;
        let file = service.write("1_orders.sql", "create table orders (id text)");
        let theirs = Migrator::new(file.parent().unwrap()).await.unwrap();
        for whose in order.repeat(2) {
            match whose {
                "ours" => drop(onceward_producer::migrate(service.pool()).await.unwrap()),
                _ => theirs.run(service.pool()).await.unwrap(),
            }
        }
        assert!(service.enqueue(KIND, "op-1", "{}").await);
        assert_eq!(service.count("_sqlx_migrations").await, 1);
        assert_eq!(service.count("pg_tables where schemaname = 'public'").await, 2);
    }
}

#[tokio::test]
async fn of_replicas_that_migrate_at_once_one_does_the_work_and_all_succeed() {
    let service = bare().await;
    let strict = "do $$ begin execute format(
        'alter database %I set default_transaction_isolation = serializable', current_database()); end $$";
    service.execute(strict).await;
    let reports = join_all((0..6).map(|_| service.json(&["migrate"]))).await;
    let busy: Vec<_> = reports.iter().filter(|report| report["applied"] != 0).collect();
    assert!(matches!(busy[..], [only] if only["applied"] == only["version"]), "{reports:?}");
}

#[tokio::test]
async fn a_replica_starts_beside_a_running_backup() {
    let service = bare().await.install().await;
    // What pg_dump holds for as long as it runs.
    let mut backup =
        service.pool().begin_with("begin isolation level repeatable read").await.unwrap();
    let lock = "do $$ begin execute (select format('lock table %s in access share mode',
        string_agg('onceward.' || tablename, ', ')) from pg_tables where schemaname = 'onceward'); end $$";
    sqlx::raw_sql(lock).execute(&mut *backup).await.unwrap();

    assert_eq!(service.json(&["migrate"]).await["applied"], 0);
    let _workers = tokio::join!(service.start("relay"), service.start("consume"));
    service.enqueue_many(KIND, 1..=3).await;
    service.wait_for_effects(3).await;
    backup.rollback().await.unwrap();
}

#[tokio::test]
async fn an_upgrade_gives_way_to_a_lock_and_finishes_when_it_is_free() {
    let service = bare().await;
    install_previous_release(&service).await;
    let mut holder = service.pool().begin().await.unwrap();
    sqlx::query("lock table onceward.migration in share mode").execute(&mut *holder).await.unwrap();

    let mut migrate = service.spawn_plain(&["migrate"]);
    migrate.wait_for_log("waiting for other sessions").await;
    assert!(service.enqueue(KIND, "op-1", "{}").await);
    holder.rollback().await.unwrap();
    assert!(migrate.wait().await.success());
    assert_contains!(migrate.log(), "Applied 1 migration");
    assert_eq!(service.json(&["status"]).await["outbox"]["pending"], 1);
}

#[tokio::test]
async fn the_printed_sql_installs_and_upgrades_as_migrate_does() {
    let service = bare().await;
    let last = install_previous_release(&service).await;
    service.execute(&last).await;
    assert_eq!(service.json(&["migrate"]).await["applied"], 0);
    assert!(service.enqueue(KIND, "op-1", "{}").await);
}

#[tokio::test]
async fn a_missing_or_old_schema_is_refused_with_what_to_run() {
    let service = bare().await;
    assert_refused(&service, "not installed in this database; run `onceward migrate`").await;
    install_previous_release(&service).await;
    assert_refused(&service, "; run `onceward migrate`").await;
}

#[tokio::test]
async fn a_newer_schema_is_used_only_if_it_says_that_it_is_compatible() {
    let service = bare().await.install().await;
    let later = "insert into onceward.migration (version, compatible_from, sha256)
        select max(version) + 1, max(version), '' from onceward.migration";
    service.execute(later).await;
    assert_eq!(service.json(&["migrate"]).await["applied"], 0);
    drop(service.start("relay").await);

    service.execute(later).await;
    assert_refused(&service, "upgrade Onceward").await;
    assert_contains!(service.cli(&["migrate"]).await.exited(1).stderr, "upgrade Onceward");
}

#[tokio::test]
async fn a_schema_from_another_build_is_refused() {
    let service = bare().await.install().await;
    service.execute("update onceward.migration set sha256 = 'other' where version = 2").await;
    assert_refused(&service, "migration 2 in this database is not the one").await;
}

/// A service whose database has been made again, in another encoding.
async fn encoded(encoding: &str) -> Service {
    let (service, other) = tokio::join!(bare(), bare());
    let options = service.pool().connect_options();
    let name = options.get_database().unwrap();
    other.execute(&format!("drop database {name}")).await;
    let create = format!("create database {name} template template0 locale 'C' encoding");
    other.execute(&format!("{create} '{encoding}'")).await;
    service
}

#[tokio::test]
async fn a_database_that_cannot_hold_every_id_is_refused() {
    let service = encoded("LATIN1").await;
    assert_contains!(service.cli(&["migrate"]).await.exited(1).stderr, "encoding is LATIN1");
    service.execute(&service.cli(&["migrate", "--print"]).await.stdout).await;
    assert_refused(&service, "encoding is LATIN1").await;
}

#[tokio::test]
async fn a_database_with_no_encoding_holds_any_id() {
    let service = encoded("SQL_ASCII").await.install().await;
    let _workers = tokio::join!(service.start("relay"), service.start("consume"));
    service.enqueue(KIND, "good-🦀", "{}").await;
    service.enqueue(KIND, "bad-🦀", r#"{"total": "🦀"}"#).await;
    service.wait_for_state("good-🦀", "completed").await;
    service.wait_for_state("bad-🦀", "failed").await;
    assert_contains!(service.wait_for_record("bad-🦀").await["error"], "🦀");
}

#[tokio::test]
async fn a_database_with_no_encoding_refuses_names_that_are_not_utf8() {
    let service = encoded("SQL_ASCII").await.install().await;
    let latin1 = r"convert_from('\x6dfc6c6c6572', 'SQL_ASCII')";
    for (field, arguments) in [
        ("type", format!("{latin1}, 'a', '{{}}'::text")),
        ("id", format!("'a', {latin1}, '{{}}'::text")),
        ("ordering_key", format!("'a', 'a', '{{}}'::text, ordering_key => {latin1}")),
        (
            "headers",
            format!("'a', 'a', '{{}}'::text, headers => jsonb_build_object('h', {latin1})"),
        ),
    ] {
        let sql = format!("select onceward.enqueue('orders', {arguments})");
        let error =
            sqlx::query(sqlx::AssertSqlSafe(sql)).execute(service.pool()).await.unwrap_err();
        assert_contains!(error.to_string(), &format!("{field} cannot be read as UTF-8"));
    }
}
