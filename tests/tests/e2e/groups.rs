//! Messages that share a transaction.

use onceward_consumer::{Failure, Message, Receive, Tx};
use onceward_tests::{Amqp, BOOK, KIND, Pair, Running, eventually_eq, properties};
use serde::Deserialize;

use crate::ONCEWARD;
use crate::rust_handlers::{book, consumer, receiver};

/// A pair whose ledger shows which transaction wrote each row.
async fn grouping() -> Pair {
    let pair = Pair::new(ONCEWARD).await;
    pair.receiver
        .execute("alter table ledger add xact text default pg_current_xact_id()::text")
        .await;
    pair.receive_with(BOOK, "group = 16");
    pair
}

#[tokio::test]
async fn members_share_a_transaction_and_each_has_its_own_result() {
    let pair = grouping().await;
    let note_the_text = "alter table onceward.inbox add written_by text default current_query();
        alter table ledger add written_by text default current_query()";
    pair.receiver.execute(note_the_text).await;
    let _workers = pair.start().await;
    pair.enqueue(1..=400).await;
    pair.completed(400).await;

    let in_one_call =
        "ledger l join onceward.inbox i on i.id = l.op and i.written_by = l.written_by
        group by xact having count(*) > 1";
    assert!(pair.receiver.count(&format!("(select from {in_one_call}) groups")).await > 0);
    let transactions = "(select count(*) as members from ledger group by xact) t";
    assert!(pair.receiver.count(transactions).await < 400);
    assert_eq!(pair.receiver.count(&format!("{transactions} where members > 16")).await, 0);
    for operation in pair.sender.json_lines(&["ops", "list", "--limit", "40"]).await {
        let (id, row) = (operation["id"].as_str().unwrap(), &operation["deliveries"][0]["result"]);
        assert_eq!(
            pair.receiver.count(&format!("ledger where op = '{id}' and id = {row}")).await,
            1
        );
    }
}

#[tokio::test]
async fn poison_and_twins_in_a_group_cost_the_other_members_nothing() {
    let pair = grouping().await;
    let receiver = &pair.receiver;
    receiver.cli(&["topology"]).await.success();
    let message = |n: u32| {
        let body = if n.is_multiple_of(40) { r#"{"total": "poison"}"# } else { r#"{"total": 1}"# };
        (properties("shop", KIND, &format!("m-{n}")), body)
    };
    let twice_if = |n: u32| std::iter::repeat_n(message(n), if n % 40 == 7 { 2 } else { 1 });
    let amqp = Amqp::connect(receiver.amqp_url()).await;
    amqp.publish_all(&receiver.queue(), KIND, (1..=200).flat_map(twice_if)).await;
    let _consumer = receiver.start("consume").await;

    receiver.wait_for_effects(195).await;
    receiver.wait_for_errors(5).await;
    let records = receiver.json_lines(&["errors", "list", "--state", "all"]).await;
    assert_eq!(records.iter().map(|record| &record["failure_count"]).collect::<Vec<_>>(), [1; 5]);
}

#[tokio::test]
async fn the_members_around_poison_still_run_in_groups() {
    let pair = grouping().await;
    let receiver = &pair.receiver;
    receiver.execute("alter table ledger add check (total % 50 <> 0)").await;
    receiver.cli(&["topology"]).await.success();
    receiver.publish_many(400).await;
    let _consumer = receiver.start("consume").await;

    receiver.wait_for_effects(392).await;
    receiver.wait_for_errors(8).await;
    // Had each poison sent its fifteen neighbours off alone, there would be 120 of these.
    let alone = receiver.count("(select from ledger group by xact having count(*) = 1) t").await;
    assert!(alone < 60, "{alone} messages had a transaction to themselves");
}

#[tokio::test]
async fn groups_of_two_consumers_that_contend_for_rows_charge_nobody() {
    let pair = grouping().await;
    let Pair { sender, receiver } = &pair;
    receiver
        .execute("create table accounts as select generate_series(0, 9) as id, 0 as balance")
        .await;
    let credit = "update accounts set balance = balance + 1 where id = abs(hashtext($1) % 10)";
    pair.receive_with(&format!("with credited as ({credit}) {BOOK}"), "group = 16");
    let _workers = (pair.start().await, receiver.start("consume").await);
    pair.enqueue(1..=2000).await;

    pair.completed(2000).await;
    assert_eq!(receiver.count("accounts, generate_series(1, balance)").await, 2000);
    assert_eq!(receiver.count("onceward.error_record").await, 0);
    assert_eq!(sender.count("onceward.attempt").await, 2000);
    assert!(receiver.count("(select distinct xact from ledger) t").await < 1000);
}

#[tokio::test]
async fn a_member_that_waits_for_a_lock_holds_up_no_other() {
    let pair = grouping().await;
    let receiver = &pair.receiver;
    let waits = "insert into ledger (op) select $1 from pg_advisory_xact_lock(($2->>'total')::int)";
    pair.receive_with(waits, "group = 16");
    let mut holder = receiver.pool().begin().await.unwrap();
    sqlx::query("select pg_advisory_xact_lock(20)").execute(&mut *holder).await.unwrap();
    let _workers = pair.start().await;
    pair.enqueue(1..=100).await;

    pair.completed(99).await;
    holder.rollback().await.unwrap();
    pair.completed(100).await;
    assert_eq!(receiver.count("onceward.error_record").await, 0);
}

#[tokio::test]
async fn slow_members_are_not_timed_out_for_sharing_a_transaction() {
    let pair = grouping().await;
    let slow = "insert into ledger (op) select $1 from pg_sleep(0.4)";
    pair.receive_with(slow, "group = 16\n[consume]\nhandler_timeout = '5s'");
    let _workers = pair.start().await;
    pair.enqueue(1..=48).await;

    pair.completed(48).await;
    assert_eq!(pair.receiver.count("onceward.error_record").await, 0);
    // Each run that was rolled back has left a gap, and a group that timed out would leave twelve.
    assert_eq!(pair.receiver.count("ledger where id > 48 + 24").await, 0);
}

#[tokio::test]
async fn a_slow_commit_does_not_shrink_the_groups() {
    let pair = grouping().await;
    let slow_commit = "
        create function dawdle() returns trigger language plpgsql as $$ begin
            if current_setting('test.slept', true) is distinct from 'yes' then
                perform pg_sleep(0.15), set_config('test.slept', 'yes', true);
            end if;
            return null;
        end $$;
        create constraint trigger dawdle after insert on ledger initially deferred
        for each row execute function dawdle()";
    pair.receiver.execute(slow_commit).await;
    let _workers = pair.start().await;
    pair.enqueue(1..=800).await;

    pair.completed(800).await;
    assert!(pair.receiver.count("(select distinct xact from ledger) t").await < 400);
}

#[tokio::test]
async fn a_handler_that_catches_errors_never_commits_for_having_met_its_groups_lock_timeout() {
    let pair = grouping().await;
    let receiver = &pair.receiver;
    let credit = "
        create table account as select 0 as balance;
        create function credit(op text) returns void language plpgsql as $$ begin
            insert into ledger (op) values (op);
            begin
                update account set balance = balance + 1;
            exception when others then null;
            end;
        end $$";
    receiver.execute(credit).await;
    pair.receive_with("select credit($1)", "group = 16");
    receiver.cli(&["topology"]).await.success();
    receiver.publish_many(40).await;
    let mut holder = receiver.pool().begin().await.unwrap();
    sqlx::query("select from account for update").execute(&mut *holder).await.unwrap();
    let _consumer = receiver.start("consume").await;

    // Only a run alone waits this long.
    let waiting = "pg_stat_activity where datname = current_database()
        and wait_event_type = 'Lock' and query_start < now() - interval '1.5s'";
    eventually_eq("handlers that wait alone", 8, async || receiver.count(waiting).await).await;
    holder.rollback().await.unwrap();
    receiver.wait_for_effects(40).await;
    assert_eq!(receiver.count("account where balance = 40").await, 1);
}

#[derive(Deserialize)]
struct Order {
    total: i32,
}

#[tokio::test]
async fn a_batch_handler_gives_each_message_its_result_and_only_the_guilty_their_failures() {
    async fn book(tx: &mut Tx<'_>, orders: Vec<Message<Order>>) -> Result<Vec<i32>, Failure> {
        let ids: Vec<&str> = orders.iter().map(Message::id).collect();
        let insert = sqlx::query("insert into ledger (op) select unnest($1)");
        insert.bind(ids).execute(&mut **tx).await?;
        let result = |order: &Message<Order>| match order.total {
            70 => Err(Failure::reject("over the credit limit")),
            140 => panic!("a bug"),
            total => Ok(2 * total),
        };
        orders.iter().map(result).collect()
    }
    let pair = grouping().await;
    let Pair { sender, receiver } = &pair;
    let batches = consumer(receiver).handle_batch(KIND, Receive::new(), book);
    let _consumer = Running::consumer(batches, receiver.amqp_url()).await;
    pair.enqueue(1..=300).await;
    sender.enqueue(KIND, "garbled", "{").await;
    let _relay = sender.start("relay").await;

    pair.completed(298).await;
    assert!(receiver.count("(select distinct xact from ledger) t").await < 150);
    assert_eq!(
        receiver.count("onceward.inbox where result = (2 * substr(id, 4)::int)::text").await,
        298
    );
    assert_eq!(sender.wait_for_state("op-70", "rejected").await["result"], "over the credit limit");
    assert_eq!(receiver.wait_for_record("op-140").await["reason"], "panic");
    assert_eq!(receiver.wait_for_record("garbled").await["reason"], "invalid");
    assert_eq!(receiver.count("onceward.failure").await, 2);
}

#[tokio::test]
async fn a_batch_handler_that_returns_too_few_results_commits_nothing() {
    let forgetful = async |tx: &mut Tx<'_>, orders: Vec<Message<Order>>| {
        book(tx, orders[0].id()).await?;
        Ok(Vec::<i32>::new())
    };
    let receiver = receiver().await;
    let batches = consumer(&receiver).handle_batch(KIND, Receive::new(), forgetful);
    let _consumer = Running::consumer(batches, receiver.amqp_url()).await;
    receiver.publish_many(3).await;

    let records = receiver.wait_for_errors(3).await;
    assert!(records[0]["error"].as_str().unwrap().contains("0 results for 1 messages"));
    assert!(receiver.effects().await.is_empty());
}
