//! A database that is full, read-only or short of connections costs a message nothing.

use anyhow::ensure;
use onceward_testkit::unstable::Server;
use onceward_tests::{
    BOOK, FUSSY, KIND, Pair, QUICK, SHOP, Service, Worker, assert_contains, eventually,
    eventually_eq, servers,
};
use url::Url;

use crate::ONCEWARD;

/// A short handler timeout also shortens the time after which a message is blamed for an error.
const BLAME_SOON: &str = "[consume]\nhandler_timeout = '2s'\nconcurrency = 4";

async fn receiver(sql: &str, more: &str) -> Service {
    let pair = Pair::new(ONCEWARD).await;
    pair.receiver.install_fussy().await;
    pair.receive_with(sql, more);
    pair.receiver
}

fn database(service: &Service) -> &str {
    service.database_url().rsplit('/').next().unwrap()
}

async fn wait_until_unhealthy(service: &Service, consumer: &Worker, cause: &str) {
    eventually(&format!("the consumer and the doctor report {cause:?}"), async || {
        let (status, problems) = consumer.get("/healthz").await?;
        ensure!(status == 503 && problems.contains(cause), "{status}: {problems}");
        let doctor = service.cli(&["doctor"]).await;
        ensure!(doctor.code == Some(1) && doctor.stdout.contains(cause), "{doctor}");
        Ok(())
    })
    .await;
}

/// Makes each insert into `table` fail with the SQLSTATE in `column`, and counts that as a run.
async fn fail_inserts(service: &Service, table: &str, column: &str) {
    let trigger = format!(
        "create function fail() returns trigger language plpgsql as $$ begin
            perform nextval('runs');
            raise exception 'the server is in trouble' using errcode = new.{column};
         end $$;
         create trigger fail before insert on {table} for each row
         when (new.{column} ~ '^[0-9A-Z]{{5}}$') execute function fail()"
    );
    service.execute(&trigger).await;
}

async fn wait_for_runs(service: &Service, runs: i64) {
    eventually_eq("enough runs have failed", true, async || service.runs().await >= runs).await;
}

#[tokio::test]
async fn a_failure_of_our_own_statement_is_an_outage_that_holds_up_no_other_message() {
    let receiver = receiver(BOOK, BLAME_SOON).await;
    fail_inserts(&receiver, "onceward.inbox", "id").await;
    let mut consumer = receiver.start("consume").await;
    // A full disk, no memory, temp_file_limit, statement_timeout, lock_timeout and a revoked right.
    for code in ["53100", "53200", "53400", "57014", "55P03", "42501"] {
        receiver.publish(code, "{}").await;
    }
    receiver.publish("healthy", "{}").await;
    receiver.wait_for_effects(1).await;
    wait_until_unhealthy(&receiver, &consumer, "the server is in trouble").await;
    wait_for_runs(&receiver, 6 * 6).await;

    receiver.execute("drop function fail cascade").await;
    receiver.wait_for_effects(7).await;
    receiver.assert_nothing_ever_failed().await;
    consumer.ready().await;
}

#[tokio::test]
async fn a_full_disk_under_a_handler_is_an_outage_also_in_a_group() {
    let receiver = receiver(BOOK, &format!("group = 8\n{BLAME_SOON}")).await;
    fail_inserts(&receiver, "ledger", "op").await;
    receiver.cli(&["topology"]).await.success();
    receiver.publish("53100", "{}").await;
    receiver.publish_many(5).await;
    let consumer = receiver.start("consume").await;
    receiver.wait_for_effects(5).await;
    wait_until_unhealthy(&receiver, &consumer, "the server is in trouble").await;
    wait_for_runs(&receiver, 9).await;

    receiver.execute("drop function fail cascade").await;
    receiver.wait_for_effects(6).await;
    receiver.assert_nothing_ever_failed().await;
}

#[tokio::test]
async fn what_only_a_handler_brings_about_is_still_its_failure() {
    let handler = "select case $1
        when 'spills' then (select count(*)::text from generate_series(1, 1000000 + length($1)))
        when 'dawdles' then pg_sleep(60)::text
        when 'spoils-the-inbox' then set_config('test.is_spoilt', 'on', true) end";
    let receiver = receiver(handler, BLAME_SOON).await;
    let refuses = "alter table onceward.inbox
        add check (current_setting('test.is_spoilt', true) is distinct from 'on')";
    receiver.execute(refuses).await;
    let name = database(&receiver);
    let limits = format!(
        "alter database {name} set temp_file_limit = 0; alter database {name} set work_mem = '1MB';
         alter database {name} set statement_timeout = '1s'"
    );
    receiver.execute(&limits).await;
    let _consumer = receiver.start("consume").await;
    let cases = [
        ("spills", "transient", "53400"),
        ("dawdles", "transient", "57014"),
        ("spoils-the-inbox", "handler_error", "23514"),
    ];
    for (id, ..) in cases {
        receiver.publish(id, "{}").await;
    }
    for (id, reason, code) in cases {
        let record = receiver.wait_for_record(id).await;
        assert_eq!((&record["reason"], &record["failure_count"]), (&reason.into(), &1.into()));
        assert_contains!(record["error"], code);
    }
}

#[tokio::test]
async fn messages_that_may_be_at_fault_do_not_take_the_executor_from_the_others() {
    let pair = Pair::new(ONCEWARD).await;
    let receiver = &pair.receiver;
    let hog = "create table hog_sessions (pid int);
        create sequence last_hog_runs;
        create function hog(id text) returns void language plpgsql as $$ begin
            if id = 'hog-20' then perform nextval('last_hog_runs'); end if;
            if id like 'hog-%' then raise out_of_memory; end if;
            insert into hog_sessions values (pg_backend_pid());
        end $$";
    receiver.execute(hog).await;
    pair.receive_with("select hog($1)", "[consume]\nhandler_timeout = '2s'\nconcurrency = 1");
    let _consumer = receiver.start("consume").await;
    // These are more than the prefetch of 8, so the last message waits in the broker behind them.
    let hogs = (1..=20).map(|n| format!("hog-{n}"));
    let ids = ["first".to_owned()].into_iter().chain(hogs).chain(["last".to_owned()]);
    receiver.publish_all(ids.map(|id| (onceward_tests::properties(SHOP, KIND, &id), "{}"))).await;

    receiver.wait_for_errors(20).await;
    eventually_eq("both are applied", 2, async || receiver.count("hog_sessions").await).await;
    let sessions = receiver.count("(select distinct pid from hog_sessions) pids").await;
    assert_eq!(sessions, 1, "the executor has reconnected");
    // By then the error was known to last, so the consumer did not wait for it to pass.
    assert_eq!(receiver.count("last_hog_runs where last_value = 5").await, 1);
}

#[tokio::test]
async fn a_locked_inbox_costs_nothing_under_the_timeouts_of_a_dba() {
    let receiver = receiver(BOOK, BLAME_SOON).await;
    let mut maintenance = receiver.pool().begin().await.unwrap();
    let name = database(&receiver);
    let limits = format!(
        "alter database {name} set lock_timeout = '20ms';
         alter database {name} set idle_session_timeout = '2s'"
    );
    receiver.execute(&limits).await;
    let consumer = receiver.start("consume").await;
    sqlx::raw_sql("lock onceward.inbox in share mode").execute(&mut *maintenance).await.unwrap();
    receiver.publish_many(3).await;
    wait_until_unhealthy(&receiver, &consumer, "cannot be settled: PostgreSQL: canceling").await;

    maintenance.rollback().await.unwrap();
    receiver.wait_for_effects(3).await;
    receiver.assert_nothing_ever_failed().await;
}

#[tokio::test]
async fn a_locked_inbox_that_outlasts_the_handler_timeout_costs_nothing() {
    let receiver = receiver(BOOK, BLAME_SOON).await;
    let consumer = receiver.start("consume").await;
    let mut maintenance = receiver.pool().begin().await.unwrap();
    sqlx::raw_sql("lock onceward.inbox in share mode").execute(&mut *maintenance).await.unwrap();
    receiver.publish("op-1", "{}").await;
    consumer.wait_for_log("holds a lock on one of Onceward's tables").await;

    maintenance.rollback().await.unwrap();
    receiver.wait_for_effects(1).await;
    receiver.assert_nothing_ever_failed().await;
}

#[tokio::test]
async fn a_consumer_with_fewer_connections_than_tasks_is_slower_but_complete() {
    let mut pair = Pair::new(ONCEWARD).await;
    pair.send_with(QUICK);
    let role = database(&pair.receiver).to_owned();
    let create = format!(
        "create role {role} login password 'limited' connection limit 4;
         grant all on ledger, ledger_id_seq to {role}"
    );
    pair.receiver.execute(&create).await;
    pair.receiver.cli(&["migrate", "--grant", &format!("worker={role}")]).await.success();
    let mut url = Url::parse(pair.receiver.database_url()).unwrap();
    url.set_username(&role).and(url.set_password(Some("limited"))).unwrap();
    pair.receiver.set_env("DATABASE_URL", url.as_str());
    let (_relay, mut consumer) = pair.start().await;
    pair.receiver.reset_env("DATABASE_URL");

    pair.enqueue(1..=200).await;
    pair.completed(200).await;
    pair.receiver.assert_nothing_ever_failed().await;
    consumer.kill();
    pair.receiver.execute(&format!("drop owned by {role}; drop role {role}")).await;
}

/// One test, because it needs a server of its own: the setting and the statistics are server-wide.
#[tokio::test]
async fn on_a_server_of_its_own() {
    let postgres = Server::postgres(&[]).await.unwrap();
    let pair = async || Pair::at(postgres.url(), servers().await.amqp_url(), ONCEWARD).await;
    a_database_that_is_set_read_only_is_not_written_to(&pair().await.receiver).await;
    skewed_statistics_slow_no_statement(&pair().await).await;
}

async fn a_database_that_is_set_read_only_is_not_written_to(receiver: &Service) {
    let mut consumer = receiver.start("consume").await;
    receiver.publish_many(20).await;
    receiver.wait_for_effects(20).await;

    // A reload reaches the sessions that are already open.
    receiver.execute("alter system set default_transaction_read_only = on").await;
    receiver.execute("select pg_reload_conf()").await;
    // A busy executor looks at that setting once a second, and an idle one before its next message.
    let busy =
        "pg_stat_activity where datname = current_database() and application_name = 'onceward'
        and current_setting('default_transaction_read_only') = 'on'
        and query_start > pg_conf_load_time() + interval '1100ms'";
    eventually_eq("the consumer has gone on for a second", true, async || {
        receiver.count(busy).await > 0
    })
    .await;
    receiver.publish_many(40).await;
    wait_until_unhealthy(receiver, &consumer, "read-only").await;
    assert_eq!(receiver.count("ledger").await, 20);

    receiver.execute("alter system reset default_transaction_read_only").await;
    receiver.execute("select pg_reload_conf()").await;
    receiver.wait_for_effects(40).await;
    receiver.assert_nothing_ever_failed().await;
    consumer.ready().await;
}

/// Nearly all rows have one sender, one type and one state, and none of them can be worked on.
async fn skewed_statistics_slow_no_statement(pair: &Pair) {
    const HEAP: i64 = 10_000;
    const MESSAGES: i64 = 300;
    let receiver = &pair.receiver;
    receiver.install_fussy().await;
    let retries = "retry_owner = 'receiver'\nbackoff_min = '1ms'\nbackoff_max = '1ms'";
    pair.receive_with(FUSSY, retries);
    let name = receiver.name();
    let heaps = format!(
        "insert into onceward.pause values ('{name}', 'receive', 'heap', '*', now(), 'test');
         insert into onceward.inbox (receiver, sender, id, type, sha256, state)
         select '{name}', '{SHOP}', 'old-' || n, 'heap', sha256(''), 'completed' from generate_series(1, {HEAP}) n;
         insert into onceward.deferred (receiver, sender, id, type, taken, queue, exchange, routing_key, properties, body)
         select receiver, sender, 'same', type, 0, '', '', '', '', '' from onceward.inbox;
         insert into onceward.error_record (receiver, sender, id, type, sha256, identified, wants_receipts,
            state, closed_at, owner, reason, error, error_group)
         select receiver, sender, 'same', type, sha256, true, false, 'resolved', now(), 'nobody', 'transient', '', ''
         from onceward.inbox;
         analyze"
    );
    receiver.execute(&heaps).await;
    let mut consumer = receiver.start("consume").await;
    let failing = r#"{"fail_runs": 300}"#;
    let message = |n| (onceward_tests::properties(SHOP, KIND, &format!("op-{n}")), failing);
    receiver.publish_all((1..=MESSAGES).map(message)).await;
    receiver.wait_for_effects(MESSAGES).await;
    consumer.terminate().await;

    // A scan for each message, or for each batch of replays, would read far more.
    let reads = |most: i64| {
        format!(
            "(select idx_tup_read from pg_stat_user_indexes where schemaname = 'onceward'
              union all select seq_tup_read from pg_stat_user_tables where schemaname = 'onceward'
             ) reads (rows) where rows > {most}"
        )
    };
    assert_eq!(receiver.count(&reads(10 * HEAP)).await, 0);
    assert_ne!(receiver.count(&reads(MESSAGES)).await, 0, "the statistics have not arrived");
}

#[tokio::test]
async fn a_row_that_cannot_be_read_is_parked_and_holds_up_no_other() {
    let receiver = receiver(FUSSY, "").await;
    let mut consumer = receiver.start("consume").await;
    for id in ["bad-record", "good-record"] {
        receiver.publish(id, r#"{"fail_runs": 2}"#).await;
    }
    receiver.wait_for_errors(2).await;
    receiver.publish("bad-inbox-row", "{}").await;
    receiver.wait_for_effects(1).await;
    receiver.json(&["pause", "--type", KIND]).await;
    for id in ["bad-paused", "good-paused"] {
        receiver.publish(id, "{}").await;
    }
    eventually_eq("both wait", 2, async || receiver.count("onceward.deferred").await).await;
    receiver.json(&["errors", "replay", "--all", "--yes"]).await;
    let damage = "update onceward.deferred set properties = 'damaged' where id = 'bad-paused';
        update onceward.error_message set properties = 'damaged'
        where record in (select key from onceward.error_record where id = 'bad-record');
        update onceward.inbox set sha256 = 'damaged'";
    receiver.execute(damage).await;
    receiver.json(&["resume"]).await;
    receiver.publish("bad-inbox-row", "{}").await;

    receiver.wait_for_effects(3).await;
    let parked = "onceward.error_record where state = 'open' and reason = 'undecodable' and replay_at is null";
    eventually_eq("all three are parked", 3, async || receiver.count(parked).await).await;
    eventually_eq("none waits", 0, async || receiver.count("onceward.deferred").await).await;
    consumer.ready().await;
}

/// A failover to a standby that lacks a row looks like this to a consumer that holds the row's key.
#[tokio::test]
async fn a_key_that_has_gone_to_another_row_is_not_acted_on() {
    let receiver = receiver(FUSSY, "").await;
    let mut consumer = receiver.start("consume").await;
    receiver.json(&["pause", "--type", KIND]).await;
    receiver.publish("op-1", "{}").await;
    eventually_eq("it waits", 1, async || receiver.count("onceward.deferred").await).await;
    let gate = receiver.close_gate().await;
    receiver.json(&["resume"]).await;
    receiver.wait_for_blocked(1).await;

    receiver.execute("update onceward.deferred set id = 'op-2', due_at = 'infinity'").await;
    gate.rollback().await.unwrap();
    receiver.wait_for_effects(1).await;
    assert!(consumer.terminate().await.success());
    assert_eq!(receiver.count("onceward.deferred where id = 'op-2'").await, 1);
}

#[tokio::test]
async fn a_purge_whose_batch_is_too_much_for_the_server_goes_on_in_smaller_ones() {
    let receiver = receiver(BOOK, "").await;
    let name = receiver.name();
    let old_rows = format!(
        "insert into onceward.inbox (receiver, sender, id, type, sha256, state, settled_at)
         select '{name}', '', n, 'old', sha256(''), 'completed', '2000-01-01' from generate_series(1, 1000) n;
         create function run_out_of_time() returns trigger language plpgsql as $$ begin
            if (select count(*) > 300 from deleted) then raise query_canceled; end if;
            return null;
         end $$;
         create trigger run_out_of_time after delete on onceward.inbox referencing old table as deleted
         execute function run_out_of_time()"
    );
    receiver.execute(&old_rows).await;
    let _consumer = receiver.start("consume").await;
    eventually_eq("the inbox is purged", 0, async || receiver.count("onceward.inbox").await).await;
}
