//! Whatever a handler does to its transaction, its effects commit with the inbox row or not at all.

use onceward_consumer::{Consumer, Failure, Message, Raw, Receive, Tx};
use onceward_tests::{KIND, Running, SHOP, assert_contains, properties};
use sqlx::{Connection, Executor};

use crate::rust_handlers::{book, consumer, receiver};

/// Writes, makes the mistake that the message's ID names, writes again, and hides every error.
async fn careless(tx: &mut Tx<'_>, message: Message<Raw>) -> Result<(), Failure> {
    let id = message.id();
    book(tx, id).await?;
    match id {
        "fails a nested begin" => {
            let _ = tx.begin_with("begin").await;
        }
        "fails a nested begin after an error" => {
            let _ = tx.execute("select 1 / 0").await;
            let _ = tx.begin().await;
        }
        "fails a begin in its savepoint, and commits that" => {
            let mut savepoint = tx.begin().await?;
            let _ = savepoint.begin_with("begin").await;
            book(&mut savepoint, id).await?;
            let _ = savepoint.commit().await;
        }
        "leaks a savepoint" => std::mem::forget(tx.begin().await?),
        "recovers in a savepoint" => {
            let mut savepoint = tx.begin().await?;
            assert!(savepoint.execute("insert into seats values (1)").await.is_err());
            savepoint.rollback().await?;
            tx.begin().await?.commit().await?;
            tx.execute("set constraints all immediate").await?;
        }
        _ => {
            let sql = String::from_utf8_lossy(message.bytes()).into_owned();
            let _ = sqlx::raw_sql(sqlx::AssertSqlSafe(sql)).execute(&mut **tx).await;
        }
    }
    let _ = book(tx, id).await;
    Ok(())
}

/// Each mistake is followed by a sound message, on the one connection that the consumer has.
///
/// The inbox row is written before a handler that has no result, and after any other.
async fn assert_nothing_is_saved(id: &str, sql: &str, error: &str) {
    let with_result =
        async |tx: &mut Tx<'_>, message: Message<Raw>| careless(tx, message).await.map(|()| "done");
    tokio::join!(
        assert_of(|consumer| consumer.handle(KIND, careless), id, sql, error),
        assert_of(|consumer| consumer.handle(KIND, with_result), id, sql, error),
    );
}

async fn assert_of(
    add_handler: impl FnOnce(Consumer) -> Consumer,
    id: &str,
    sql: &str,
    error: &str,
) {
    let service = receiver().await;
    let tables = "create table seats (number int unique); insert into seats values (1);
        create table tickets (seat int references seats (number) deferrable initially deferred)";
    service.execute(tables).await;
    let consumer = add_handler(consumer(&service).concurrency(1));
    let _consumer = Running::consumer(consumer, service.amqp_url()).await;
    let sound = "recovers in a savepoint";
    service.publish(id, sql).await;
    service.publish(sound, "").await;

    service.wait_for_inbox(SHOP, sound, "completed").await;
    assert_eq!(service.effects().await, [sound, sound]);
    service.wait_for_inbox(SHOP, id, "parked").await;
    let record = service.wait_for_record(id).await;
    assert_eq!(record["reason"], "handler_error");
    assert_contains!(record["error"], error);
}

const ENDED: &str = "ended its own transaction";

#[tokio::test]
async fn a_swallowed_unique_violation_is_a_failure() {
    let error = "went on after a failed SQL statement";
    assert_nothing_is_saved("swallows", "insert into seats values (1)", error).await;
}

#[tokio::test]
async fn a_commit_by_the_handler_saves_nothing() {
    assert_nothing_is_saved("commits", "commit", ENDED).await;
}

#[tokio::test]
async fn a_rollback_by_the_handler_saves_nothing() {
    assert_nothing_is_saved("rolls back", "rollback", ENDED).await;
}

#[tokio::test]
async fn a_new_transaction_is_not_taken_for_the_one_that_holds_the_lock() {
    assert_nothing_is_saved("starts again", "rollback and chain", ENDED).await;
}

#[tokio::test]
async fn a_failed_nested_begin_saves_nothing() {
    assert_nothing_is_saved("fails a nested begin", "", ENDED).await;
    assert_nothing_is_saved("fails a nested begin after an error", "", ENDED).await;
}

#[tokio::test]
async fn a_savepoint_whose_commit_turns_into_a_real_one_saves_nothing() {
    assert_nothing_is_saved("fails a begin in its savepoint, and commits that", "", ENDED).await;
}

#[tokio::test]
async fn a_savepoint_that_is_left_open_is_not_taken_for_a_commit() {
    assert_nothing_is_saved("leaks a savepoint", "", "left a savepoint open").await;
}

#[tokio::test]
async fn a_transaction_that_the_handler_made_read_only_is_reported_as_that() {
    let service = receiver().await;
    let freezes = async |tx: &mut Tx<'_>, message: Message<Raw>| {
        tx.execute(if message.id() == "rolls back" {
            "rollback"
        } else {
            "set local transaction_read_only = on"
        })
        .await?;
        if message.id() != "reads" {
            book(tx, message.id()).await?;
        }
        Ok(())
    };
    let consumer = consumer(&service).handle(KIND, freezes);
    let _consumer = Running::consumer(consumer, service.amqp_url()).await;
    for (id, error) in [
        ("reads", "made its transaction read-only"),
        ("writes", "cannot execute INSERT in a read-only transaction"),
        ("rolls back", ENDED),
    ] {
        service.publish(id, "").await;
        assert_contains!(service.wait_for_record(id).await["error"], error);
    }
}

#[tokio::test]
async fn the_guard_is_back_after_a_sql_handler_has_run_without_it() {
    let service = receiver().await;
    let consumer = consumer(&service).concurrency(1).handle(KIND, careless);
    let consumer = consumer.handle_sql("quick", Receive::new(), "select");
    let _consumer = Running::consumer(consumer, service.amqp_url()).await;
    let messages = [("quick", "first"), (KIND, "rolls back")];
    service.publish_all(messages.map(|(kind, id)| (properties(SHOP, kind, id), "rollback"))).await;

    assert_contains!(service.wait_for_record("rolls back").await["error"], ENDED);
    assert!(service.effects().await.is_empty());
}

#[tokio::test]
async fn a_deferred_constraint_that_fails_at_commit_is_the_handlers_failure() {
    let error = "violates foreign key constraint";
    assert_nothing_is_saved("defers", "insert into tickets values (2)", error).await;
}
