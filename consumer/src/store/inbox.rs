//! The inbox: one row for each settled operation, and the lock that guards each ID.

use chrono::SecondsFormat;
use onceward_protocol::admission::{InboxState, Record};
use onceward_protocol::envelope::Envelope;
use onceward_protocol::identity::{Fingerprint, Hash};
use onceward_protocol::receipt::{Answer, Status};
use onceward_protocol::result::StoredResult;
use onceward_runtime::row::{column, parsed_if_set, stored_result};
use onceward_runtime::trace::TraceContext;
use serde::Serialize;
use sqlx::postgres::PgRow;
use sqlx::types::Json;
use sqlx::{PgConnection, Row};

use super::literal::{Bytes, Literal};

/// What is known of one operation, or `None` if another session has its lock. It is an error if the
/// operation's rows cannot be decoded, which leaves the other operations of a batch unaffected.
pub(crate) type Lookup = sqlx::Result<Option<InboxState>>;

/// Takes the operation's lock until the transaction ends, and reads what is known of it.
pub(crate) async fn lock(tx: &mut PgConnection, receiver: &str, message: &Envelope) -> Lookup {
    let mut found = look_up(tx, receiver, &[&message.sender], &[&message.id], false).await?;
    found.pop().map_or(Ok(None), if_locked)
}

/// [`lock`] for several messages in one round trip. It takes a cheaper way if nothing is known of
/// any of them, which is so for nearly every first delivery. The same round trip sets the cause of
/// whatever the transaction enqueues.
pub(crate) async fn lock_all(
    tx: &mut PgConnection,
    receiver: &str,
    messages: &[&Envelope],
    cause: &(impl Serialize + Sync),
) -> sqlx::Result<Vec<Lookup>> {
    let sender = &messages[0].sender;
    if messages.iter().all(|message| message.sender == *sender && message.attempt <= Some(1)) {
        let claim = sqlx::query_scalar(
            "select onceward._claim($1, $2, $3, $4), set_config('onceward.cause', $5::text, true)",
        )
        .bind(receiver)
        .bind(sender)
        .bind(column(messages, |it| it.id.as_str()))
        .bind(messages.iter().filter_map(|message| message.first_sent).min())
        .bind(Json(cause));
        if claim.fetch_one(&mut *tx).await? {
            return Ok(column(messages, |_| Ok(Some(InboxState::default()))));
        }
    } else {
        set_cause(tx, cause).await?;
    }
    lock_known(tx, receiver, messages).await
}

/// [`lock_all`] for messages of which something is known, with the cause already set.
pub(crate) async fn lock_known(
    tx: &mut PgConnection,
    receiver: &str,
    messages: &[&Envelope],
) -> sqlx::Result<Vec<Lookup>> {
    let (senders, ids) =
        (column(messages, |it| it.sender.as_str()), column(messages, |it| it.id.as_str()));
    Ok(look_up(tx, receiver, &senders, &ids, false).await?.into_iter().map(if_locked).collect())
}

/// A message that runs alone, and of which the database most likely knows nothing.
pub(crate) struct FirstDelivery<'a> {
    pub(crate) receiver: &'a str,
    pub(crate) message: &'a Envelope,
    pub(crate) trace: Option<&'a TraceContext>,
}

impl FirstDelivery<'_> {
    /// The statement that takes the operation's lock, sets the cause and the trace, and says whether
    /// the handler may run. With `writes_row`, it then writes the inbox row too.
    pub(crate) fn claim(&self, cause: &str, writes_row: bool) -> String {
        format!(
            "select onceward._claim_one({}, {}, {}, {})",
            self.identity(writes_row),
            Literal(Some(cause)),
            Literal(self.trace.map(TraceContext::traceparent)),
            Literal(self.trace.and_then(TraceContext::short_tracestate)),
        )
    }

    /// The statement that writes the inbox row. A result that could quote the payload must stay out
    /// of its text, so that is sent ahead as a parameter, at the cost of a round trip.
    pub(crate) async fn complete(
        &self,
        tx: &mut PgConnection,
        result: Option<&StoredResult>,
    ) -> sqlx::Result<String> {
        let is_bare = |json: &str| json.parse::<i64>().is_ok() || json.parse::<bool>().is_ok();
        let json = match result {
            Some(StoredResult { json, .. }) if !is_bare(json) => {
                let send = sqlx::query("select set_config('onceward.result', $1, true) is null");
                send.bind(json).execute(tx).await?;
                "current_setting('onceward.result')".to_owned()
            }
            _ => Literal(result.map(|result| result.json.as_str())).to_string(),
        };
        let is_cut = result.is_some_and(|result| result.cut);
        Ok(format!("select onceward._complete_one({}, {json}, {is_cut})", self.identity(true)))
    }

    /// The first six arguments of both functions.
    fn identity(&self, has_hash: bool) -> String {
        let Envelope { sender, id, fingerprint, first_sent, .. } = self.message;
        let first_sent = first_sent.map(|at| at.to_rfc3339_opts(SecondsFormat::Micros, true));
        format!(
            "{}, {}, {}, {}, {}, {}",
            Literal(Some(self.receiver)),
            Literal(Some(sender)),
            Literal(Some(id)),
            Literal(Some(&fingerprint.kind)),
            Literal(first_sent.as_deref()),
            Bytes(has_hash.then_some(&fingerprint.sha256.0)),
        )
    }
}

/// Makes `cause` the cause of what the transaction enqueues from now on.
pub(crate) async fn set_cause(
    tx: &mut PgConnection,
    cause: &(impl Serialize + Sync),
) -> sqlx::Result<()> {
    let set = sqlx::query("select set_config('onceward.cause', $1::text, true)");
    set.bind(Json(cause)).execute(tx).await.map(drop)
}

fn if_locked(found: sqlx::Result<(bool, InboxState)>) -> Lookup {
    found.map(|(is_locked, known)| is_locked.then_some(known))
}

/// Says whether no session has the operation's lock, and what is known of it. Changes nothing.
pub(crate) async fn peek(
    db: &mut PgConnection,
    receiver: &str,
    sender: &str,
    id: &str,
) -> sqlx::Result<(bool, InboxState)> {
    peek_all(db, receiver, sender, &[id]).await?.pop().unwrap_or(Err(sqlx::Error::RowNotFound))
}

/// [`peek`] for several IDs in one round trip, with a separate result for each.
pub(crate) async fn peek_all(
    db: &mut PgConnection,
    receiver: &str,
    sender: &str,
    ids: &[&str],
) -> sqlx::Result<Vec<sqlx::Result<(bool, InboxState)>>> {
    look_up(db, receiver, &vec![sender; ids.len()], ids, true).await
}

async fn look_up(
    db: &mut PgConnection,
    receiver: &str,
    senders: &[&str],
    ids: &[&str],
    shared: bool,
) -> sqlx::Result<Vec<sqlx::Result<(bool, InboxState)>>> {
    let query = sqlx::query("select * from onceward._look_up($1, $2, $3, $4)");
    query.bind(receiver).bind(senders).bind(ids).bind(shared).map(read).fetch_all(db).await
}

fn read(row: PgRow) -> sqlx::Result<(bool, InboxState)> {
    let settled = match parsed_if_set::<Status>(&row, "state")? {
        Some(status) => {
            let fingerprint =
                Fingerprint { kind: row.try_get("type")?, sha256: Hash(row.try_get("sha256")?) };
            Some((fingerprint, Answer { result: stored_result(&row)?, ..status.into() }))
        }
        None => None,
    };
    let records: Option<Json<Vec<Record>>> = row.try_get("records")?;
    let known = InboxState {
        settled,
        records: records.unwrap_or_default().0,
        purged_up_to: row.try_get("purged_up_to")?,
        rejected_attempt: row.try_get("attempt")?,
        paused: row.try_get("paused")?,
        deferred: row.try_get("deferred")?,
    };
    Ok((row.try_get("locked")?, known))
}

/// Sets the trace that the transaction's follow-up operations join, also those enqueued from SQL.
pub(crate) async fn set_trace(
    tx: &mut PgConnection,
    trace: Option<&TraceContext>,
) -> sqlx::Result<()> {
    let set = "select set_config('onceward.traceparent', coalesce($1, ''), true),
        set_config('onceward.tracestate', coalesce($2, ''), true)";
    let set = sqlx::query(set).bind(trace.map(TraceContext::traceparent));
    set.bind(trace.and_then(TraceContext::short_tracestate)).execute(tx).await.map(drop)
}

/// Where a handler's transaction has last enqueued something.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum EnqueuedIn {
    Handler,
    /// In a deferred trigger, which runs once all the members of a group have.
    Commit,
}

impl EnqueuedIn {
    /// Reads the setting `onceward.enqueued_in`.
    pub(crate) fn read(setting: Option<&str>) -> Option<Self> {
        match setting? {
            "handler" => Some(Self::Handler),
            "commit" => Some(Self::Commit),
            _ => None,
        }
    }
}

/// The last step of a handler's transaction before the commit. It lifts the guard against commits,
/// and writes the inbox rows with their results.
pub(crate) async fn complete(
    tx: &mut PgConnection,
    receiver: &str,
    done: &[(&Envelope, Option<&StoredResult>)],
) -> sqlx::Result<Option<EnqueuedIn>> {
    let complete = "select current_setting('onceward.enqueued_in', true),
        onceward._complete($1, $2, $3, $4, $5, $6, $7, $8)";
    let setting: Option<String> = sqlx::query_scalar(complete)
        .bind(receiver)
        .bind(column(done, |(message, _)| message.sender.as_str()))
        .bind(column(done, |(message, _)| message.id.as_str()))
        .bind(column(done, |(message, _)| message.fingerprint.kind.as_str()))
        .bind(column(done, |(message, _)| message.fingerprint.sha256.0))
        .bind(column(done, |(message, _)| message.first_sent))
        .bind(column(done, |(_, result)| result.map(|result| result.json.as_str())))
        .bind(column(done, |(_, result)| result.is_some_and(|result| result.cut)))
        .fetch_one(tx)
        .await?;
    Ok(EnqueuedIn::read(setting.as_deref()))
}

/// Settles an operation without effects: as rejected, or with a tombstone.
pub(crate) async fn settle(
    tx: &mut PgConnection,
    receiver: &str,
    message: &Envelope,
    status: Status,
    result: Option<&StoredResult>,
) -> sqlx::Result<()> {
    sqlx::query(
        "insert into onceward.inbox (receiver, sender, id, type, sha256, first_sent_at, state, result, attempt, result_cut)
         values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
    )
    .bind(receiver)
    .bind(&message.sender)
    .bind(&message.id)
    .bind(&message.fingerprint.kind)
    .bind(message.fingerprint.sha256.0)
    .bind(message.first_sent)
    .bind(<&str>::from(status))
    .bind(result.map(|result| &result.json))
    .bind(message.attempt.filter(|_| status == Status::Rejected))
    .bind(result.is_some_and(|result| result.cut))
    .execute(tx)
    .await?;
    Ok(())
}

/// Forgets a rejection, so that the operation can run again. Returns whether there was one.
pub(crate) async fn reopen(
    tx: &mut PgConnection,
    receiver: &str,
    sender: &str,
    id: &str,
) -> sqlx::Result<bool> {
    let forget = "delete from onceward.inbox where (receiver, sender, id) = ($1, $2, $3) and state = 'rejected'";
    Ok(sqlx::query(forget).bind(receiver).bind(sender).bind(id).execute(tx).await?.rows_affected()
        > 0)
}

/// Waits for the operations' locks. It takes them in a fixed order, so that two callers cannot deadlock.
pub(crate) async fn wait_for_locks(
    tx: &mut PgConnection,
    operations: &[(&str, &str, &str)],
) -> sqlx::Result<()> {
    sqlx::query(
        "select pg_advisory_xact_lock(lock) from (
            select distinct onceward._operation_lock(receiver, sender, id) as lock
            from unnest($1::text[], $2::text[], $3::text[]) o (receiver, sender, id) order by 1
         ) locks",
    )
    .bind(column(operations, |(receiver, ..)| *receiver))
    .bind(column(operations, |(_, sender, _)| *sender))
    .bind(column(operations, |(.., id)| *id))
    .execute(tx)
    .await?;
    Ok(())
}

/// Whether the session that has the operation's lock is running a statement.
pub(crate) async fn is_running_statement(
    db: &mut PgConnection,
    receiver: &str,
    message: &Envelope,
) -> sqlx::Result<bool> {
    let holder = sqlx::query_scalar(
        "select exists (
            select from pg_locks join pg_stat_activity using (pid)
            where locktype = 'advisory' and granted and datname = current_database()
                and (classid::bigint << 32 | objid::bigint) = onceward._operation_lock($1, $2, $3)
                and state = 'active' and wait_event_type is distinct from 'Client')",
    );
    holder.bind(receiver).bind(&message.sender).bind(&message.id).fetch_one(db).await
}

/// Whether the session that has the operation's lock is waiting for one of Onceward's own tables.
pub(crate) async fn is_waiting_for_own_table(
    db: &mut PgConnection,
    receiver: &str,
    message: &Envelope,
) -> sqlx::Result<bool> {
    let waits = sqlx::query_scalar(
        "select exists (
            select from pg_locks held join pg_locks awaited using (pid, database)
                join pg_class c on c.oid = awaited.relation
            where held.locktype = 'advisory' and held.granted and not awaited.granted
                and (held.classid::bigint << 32 | held.objid::bigint) = onceward._operation_lock($1, $2, $3)
                and database = (select oid from pg_database where datname = current_database())
                and c.relnamespace = 'onceward'::regnamespace)",
    );
    waits.bind(receiver).bind(&message.sender).bind(&message.id).fetch_one(db).await
}

/// Waits until no other exclusive group of this handler is running, in any consumer.
pub(crate) async fn wait_for_other_groups(
    tx: &mut PgConnection,
    receiver: &str,
    kind: &str,
) -> sqlx::Result<()> {
    let wait = sqlx::query("select onceward._take_turn($1, $2)");
    wait.bind(receiver).bind(kind).execute(tx).await.map(drop)
}
