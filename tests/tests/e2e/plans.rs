//! The relay's statements. A plan is made once, on empty or skewed tables, and must stay good
//! whatever the tables hold later. The statements that bypass the retry rule must agree with it.

use onceward_protocol::rule::{State, StateReason};
use onceward_testkit::unstable::Server;
use onceward_tests::{BOOK, KIND, Pair, Service, eventually_eq, servers};
use strum::VariantNames;

use crate::ONCEWARD;

const OPERATIONS: i64 = 4000;

/// The tables and indexes of which ended sessions have read more than `most` rows.
pub(crate) async fn overread(service: &Service, most: i64) -> Vec<(String, i64)> {
    let reads = "select * from (
            select indexrelname::text, idx_tup_read as rows from pg_stat_user_indexes
            union all select relname::text, seq_tup_read from pg_stat_user_tables where schemaname = 'onceward'
        ) reads where rows > $1";
    sqlx::query_as(reads).bind(most).fetch_all(service.pool()).await.unwrap()
}

#[tokio::test]
async fn no_statement_reads_more_rows_for_each_operation_as_young_tables_grow_or_when_they_are_skewed()
 {
    // Its own server: on the shared one, another test's open transaction keeps dead rows readable.
    let postgres = Server::postgres(&[]).await.unwrap();
    for (is_analysed, terms) in [(false, ""), (true, "group = 64")] {
        let pair = Pair::at(postgres.url(), servers().await.amqp_url(), ONCEWARD).await;
        let Pair { sender, receiver } = &pair;
        pair.receive_with(BOOK, terms);
        if is_analysed {
            tokio::join!(sender.execute("vacuum analyze"), receiver.execute("vacuum analyze"));
        }
        let (mut relay, mut consumer) = pair.start().await;
        let enqueue = async |from: i64, to: i64| {
            let name = sender.name();
            let some_ordered = format!(
                "select onceward.enqueue('{name}', '{KIND}', 'op-' || n, '{{}}',
                    ordering_key => case when n % 2 = 0 then 'key-' || n / 4 end)
                 from generate_series({from}, {to}) n"
            );
            sender.execute(&some_ordered).await;
            let effects = async || receiver.count("ledger").await;
            eventually_eq("the effects", to, effects).await;
        };
        enqueue(1, 20).await;
        enqueue(21, OPERATIONS).await;
        relay.terminate().await;
        consumer.terminate().await;

        // A scan for each operation would read millions.
        for service in [sender, receiver] {
            assert_eq!(overread(service, 100 * OPERATIONS).await, []);
        }
        assert_ne!(overread(sender, OPERATIONS).await, [], "the statistics have not arrived");
    }
    skewed_statistics(postgres.url()).await;
}

/// Analyses tables in which nearly every row has one ordering key, and nearly every unrouted row
/// one type. Then it takes other operations through routing, ordering, sending and receipts.
async fn skewed_statistics(postgres: &str) {
    const STUCK: i64 = 10_000;
    let pair = Pair::at(postgres, servers().await.amqp_url(), ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    pair.receive_with(BOOK, "group = 64");
    let enqueue = async |kind: &str, prefix: &str, count: i64, more: &str| {
        let name = sender.name();
        let all = format!(
            "select count(onceward.enqueue('{name}', '{kind}', '{prefix}' || n, '{{}}', {more}))
             from generate_series(1, {count}) n"
        );
        sender.execute(&all).await;
    };
    enqueue(KIND, "stuck-", STUCK, "ordering_key => 'stuck', not_before => now() + '1 day'").await;
    enqueue("no.agreement", "heap-", STUCK, "ordering_key => 'heap'").await;
    let mut relay = sender.start("relay").await;
    eventually_eq("all are routed", STUCK, async || sender.count("onceward.delivery").await).await;
    relay.terminate().await;
    sender.execute("analyze; select pg_stat_reset()").await;

    let (mut relay, _consumer) = pair.start().await;
    enqueue(KIND, "op-", 1500, "ordering_key => case when n > 500 then 'key-' || n % 500 end")
        .await;
    eventually_eq("the effects", 1500, async || receiver.count("ledger").await).await;
    relay.terminate().await;
    // One scan for each key would read five million rows.
    assert_eq!(overread(sender, 100 * STUCK).await, []);
    assert_ne!(overread(sender, 1000).await, [], "the statistics have not arrived");
}

/// A delivery and its attempts, without what identifies them, and with times as offsets.
async fn shape(sender: &Service, id: &str) -> serde_json::Value {
    let shape = "select to_jsonb(d) - array['operation', 'line', 'turn', 'changed_at', 'due_at',
                'first_sent_at', 'budget_from', 'lease_ends_at']
            || jsonb_build_object(
                'times', array[due_at - first_sent_at, budget_from - first_sent_at, lease_ends_at - first_sent_at],
                'attempts', (
                    select jsonb_agg(to_jsonb(a) - array['operation', 'at', 'ended_at']
                        || jsonb_build_object('at', at - first_sent_at, 'has_ended', ended_at = changed_at))
                    from onceward.attempt a where a.operation = o.key))
        from onceward.operation o join onceward.delivery d on d.operation = o.key where o.id = $1";
    sqlx::query_scalar(shape).bind(id).fetch_one(sender.pool()).await.unwrap()
}

#[tokio::test]
async fn the_two_statements_that_bypass_the_rule_write_what_the_rule_does() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    pair.send_with("timeout = '1h'");
    pair.receive_with("select 7", "");
    let _relay = sender.start("relay").await;
    // Each state in which a sent delivery can meet the receipt of its first attempt.
    let states = [
        "spent = 1",
        "in_doubt = true, attempt = 2",
        "why = 'cancelling', detail = 'x'",
        "why = 'resolving'",
    ];
    for n in 0..states.len() {
        // An ordered operation takes neither short way.
        let both = format!(
            "select onceward.enqueue('{}', '{KIND}', id, '{{}}', ordering_key => key)
             from (values ('short-{n}', null), ('rule-{n}', 'key-{n}')) operations (id, key)",
            sender.name()
        );
        sender.execute(&both).await;
    }
    let assert_alike = async |state| {
        sender.wait_for_deliveries(state, 2 * states.len() as i64).await;
        for n in 0..states.len() {
            let by_rule = shape(sender, &format!("rule-{n}")).await;
            assert_eq!(shape(sender, &format!("short-{n}")).await, by_rule);
        }
    };
    assert_alike("sent").await;
    // A row that has been locked and rewritten has a value in `xmax`.
    assert_eq!(sender.count("onceward.delivery where xmax = 0").await, states.len() as i64);

    for (n, change) in states.iter().enumerate() {
        let both = format!("(select key from onceward.operation where id like '%-{n}')");
        sender
            .execute(&format!("update onceward.delivery set {change} where operation in {both}"))
            .await;
    }
    let _consumer = receiver.start("consume").await;
    assert_alike("completed").await;
}

#[tokio::test]
async fn the_database_refuses_an_unknown_state_and_takes_every_known_one() {
    let service = Service::new(ONCEWARD, "shop").await.install().await;
    service.execute("insert into onceward.delivery (operation, route) values (1, 1)").await;
    let known = [
        ("state", State::VARIANTS),
        ("why", StateReason::VARIANTS),
        ("turn", &["waiting", "holding"]),
    ];
    for (column, values) in known {
        for value in values {
            service.execute(&format!("update onceward.delivery set {column} = '{value}'")).await;
        }
        let unknown = sqlx::AssertSqlSafe(format!("update onceward.delivery set {column} = 'x'"));
        let error = sqlx::query(unknown).execute(service.pool()).await.unwrap_err();
        assert!(error.as_database_error().unwrap().is_check_violation(), "{error}");
    }
}
