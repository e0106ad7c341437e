//! Run marks, which count how often a message has started without finishing.
//!
//! They are written under the operation's lock, so a run that is still going on elsewhere is not
//! taken for a crash.

use onceward_protocol::envelope::Envelope;
use sqlx::{Connection, PgConnection};

/// A mark must survive a crash of this process, but not one of the database, so its commit need not
/// wait for the disk.
const BEGIN: &str =
    "begin isolation level read committed, read write; set local synchronous_commit = off";

/// Commits a mark unless there already is one, and returns the number of earlier runs. Returns
/// `None` if another session has the operation's lock.
pub(crate) async fn create(
    db: &mut PgConnection,
    receiver: &str,
    message: &Envelope,
) -> sqlx::Result<Option<i32>> {
    let sql = "with marked as (
            insert into onceward.run_mark as m (receiver, sender, id)
            select $1, $2, $3 where pg_try_advisory_xact_lock(onceward._operation_lock($1, $2, $3))
            on conflict (receiver, sender, id) do update set runs = m.runs
            returning runs, marked_at = now() as is_new
        )
        select case when is_new then 0 else runs end from marked";
    commit(db, sql, receiver, message).await
}

/// Counts one more run, and commits. Returns false if another session has the operation's lock.
pub(crate) async fn add_run(
    db: &mut PgConnection,
    receiver: &str,
    message: &Envelope,
) -> sqlx::Result<bool> {
    let sql = "insert into onceward.run_mark as m (receiver, sender, id)
        select $1, $2, $3 where pg_try_advisory_xact_lock(onceward._operation_lock($1, $2, $3))
        on conflict (receiver, sender, id) do update set runs = m.runs + 1, marked_at = now()
        returning runs";
    Ok(commit(db, sql, receiver, message).await?.is_some())
}

async fn commit(
    db: &mut PgConnection,
    sql: &'static str,
    receiver: &str,
    message: &Envelope,
) -> sqlx::Result<Option<i32>> {
    let mut tx = db.begin_with(BEGIN).await?;
    let runs = sqlx::query_scalar(sql)
        .bind(receiver)
        .bind(&message.sender)
        .bind(&message.id)
        .fetch_optional(&mut *tx)
        .await?;
    tx.commit().await?;
    Ok(runs)
}

pub(crate) async fn remove(
    tx: &mut PgConnection,
    receiver: &str,
    message: &Envelope,
) -> sqlx::Result<()> {
    let delete = sqlx::query(
        "delete from onceward.run_mark where receiver = $1 and sender = $2 and id = $3",
    );
    delete.bind(receiver).bind(&message.sender).bind(&message.id).execute(tx).await?;
    Ok(())
}
