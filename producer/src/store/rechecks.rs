//! What a sender knows of its receivers' databases, and the recheck of completed deliveries.
//!
//! Receipts name the database that they come from. When the name changes, the sender asks about
//! its newest completions again, a page at a time, until it meets a long run that is intact. Those
//! that the receiver no longer has stay listed as lost until `reconcile` sends them again.
//! The tombstones of the same period need no person, so the sender simply asks for them again.

use std::collections::BTreeMap;

use onceward_protocol::Time;
use onceward_protocol::identity::{Fingerprint, Hash};
use onceward_protocol::receipt::{
    Database, Origin, Question, RECHECK, RENEWAL, Receipt, Receipts, Status,
};
use onceward_protocol::rule::DeliveryEvent;
use sqlx::{Connection, PgConnection};

/// A recheck ends when this many completions in a row are intact.
const INTACT_RUN: i64 = 1000;
/// Each page scans the deliveries, so pages start at the first size and grow to the second.
const PAGE_SIZES: (i64, i64) = (2000, 128_000);
/// How many questions of a recheck may be out at a time.
const QUESTIONS_OUT: i64 = 4000;

/// What is known of the database behind one receiver's name.
#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Findings {
    /// The service that sends.
    pub sender: String,
    /// The name that it sends to.
    pub receiver: String,
    /// How many completed operations it is known to have lost.
    pub lost: i64,
    /// A recheck is under way, so that number may still change.
    pub is_counting: bool,
    /// Another database now answers for the receiver, and the recheck has not yet counted what was
    /// lost.
    pub is_suspect: bool,
    /// Two databases are alive under the receiver's name.
    pub is_doubled: bool,
    /// Another database sends to it under the sender's name.
    pub has_other_sender: bool,
    /// When it last applied an operation that the sender had settled otherwise, if that was lately.
    pub overruled_at: Option<Time>,
}

/// The findings of one sender, or of all. A receiver that never names its database has none.
pub async fn findings(db: &mut PgConnection, sender: Option<&str>) -> sqlx::Result<Vec<Findings>> {
    sqlx::query_as(include_str!("sql/receiver_findings.sql")).bind(sender).fetch_all(db).await
}

/// This database and its time, for a check to carry. Also returns since when it has been running.
async fn own_origin(db: &mut PgConnection) -> sqlx::Result<(Origin, Time)> {
    let (incarnation, at, since) = sqlx::query_as(
        "select onceward._lineage() || '.' || extract(epoch from pg_postmaster_start_time()), now(),
            greatest(pg_postmaster_start_time(), onceward._went_back_at())",
    )
    .fetch_one(db)
    .await?;
    Ok((Origin { incarnation, at }, since))
}

/// Notes the databases that these messages name, and stores the answers to a recheck. Call it
/// after the completions in the messages are committed, so that a recheck which starts sees them.
pub(crate) async fn hear(
    db: &mut PgConnection,
    sender: &str,
    messages: &[&Receipts],
) -> sqlx::Result<()> {
    let mut last_heard = None;
    for message in messages {
        let mut asked_at = None;
        if let Some(origin) = &message.origin {
            let (own, running_since) = own_origin(db).await?;
            if origin.incarnation != own.incarnation {
                // An earlier incarnation of this database may have asked before it ended.
                if origin.at > running_since + chrono::Duration::seconds(5) {
                    note_other_sender(db, sender, &message.receiver).await?;
                } else {
                    // The receiver is back after this database has restarted, so ask it afresh.
                    probe_now(db, sender, &message.receiver).await?;
                }
                continue;
            }
            asked_at = Some(origin.at);
        }
        if let Some(database) = &message.database {
            let is_repeat = last_heard.replace((&message.receiver, database))
                == Some((&message.receiver, database));
            if asked_at.is_some() || !is_repeat {
                hear_database(db, sender, &message.receiver, database, asked_at).await?;
            }
        }
        if matches!(message.check, Some(RECHECK | RENEWAL)) && !message.receipts.is_empty() {
            store_answers(db, sender, message).await?;
        }
    }
    Ok(())
}

async fn hear_database(
    db: &mut PgConnection,
    sender: &str,
    receiver: &str,
    database: &Database,
    asked_at: Option<Time>,
) -> sqlx::Result<()> {
    // Nearly every message names the database that is known already, and that needs no write.
    let has_changed: Option<bool> = sqlx::query_scalar(
        "select r.incarnation is distinct from $3 or not exists (
            select from onceward.receiver_database b
            where (b.sender, b.receiver, b.incarnation) = ($1, $2, $3)
                and b.last_heard_at > now() - interval '1 second')
         from onceward.receiver r where r.sender = $1 and r.name = $2",
    )
    .bind(sender)
    .bind(receiver)
    .bind(&database.incarnation)
    .fetch_optional(&mut *db)
    .await?;
    if has_changed.is_some_and(|has_changed| has_changed || asked_at.is_some()) {
        sqlx::query(include_str!("sql/hear_database.sql"))
            .bind(sender)
            .bind(receiver)
            .bind(&database.lineage)
            .bind(&database.incarnation)
            .bind(asked_at)
            .execute(db)
            .await?;
    }
    Ok(())
}

async fn note_other_sender(
    db: &mut PgConnection,
    sender: &str,
    receiver: &str,
) -> sqlx::Result<()> {
    let note = "update onceward.receiver set other_sender_heard_at = now() where sender = $1 and name = $2";
    sqlx::query(note).bind(sender).bind(receiver).execute(db).await.map(drop)
}

async fn store_answers(
    db: &mut PgConnection,
    sender: &str,
    message: &Receipts,
) -> sqlx::Result<()> {
    let is_renewal = message.check == Some(RENEWAL);
    // No tombstone can be written while a handler runs, so such a request stays open and is repeated.
    let is_answer = |it: &&Receipt| !is_renewal || it.answer().status != Status::InProgress;
    let answers = message.receipts.iter().filter(is_answer).map(|receipt| {
        let is_lost = match DeliveryEvent::from_answer(&receipt.answer(), Time::UNIX_EPOCH) {
            DeliveryEvent::InProgress
            | DeliveryEvent::Absent { .. }
            | DeliveryEvent::Transient { .. }
            | DeliveryEvent::Parked
            | DeliveryEvent::Held => true,
            // The answer "too old" means that the inbox row was purged before the backup was taken.
            // The backup therefore has the operation's effects.
            _ => false,
        };
        (receipt.id.as_str(), is_lost)
    });
    let (ids, is_lost): (Vec<&str>, Vec<bool>) = answers.unzip();
    // `|| ''` keeps the planner off the index by receiver, which would visit all of its rows.
    sqlx::query(
        "update onceward.recheck c set is_answered = true, is_lost = a.is_lost and not c.is_tombstone
         from unnest($3::text[], $4::boolean[]) a (id, is_lost), lateral (
            select key from onceward.operation where sender = $1 and id = a.id limit 1
         ) o
         where c.operation = o.key and c.receiver || '' = $2 and c.is_tombstone = $5",
    )
    .bind(sender)
    .bind(&message.receiver)
    .bind(ids)
    .bind(is_lost)
    .bind(is_renewal)
    .execute(db)
    .await?;
    Ok(())
}

/// A probe, a recheck or a renewal to send: the receiver, and the check's number, origin and questions.
pub(crate) type Asking = (String, i64, Origin, Vec<Question>);

/// A row of `ask_again.sql`.
type Listed = (String, String, [u8; 32], i32, Time, i32, bool);

/// Commits the probes that are due, and the next questions of each recheck that is under way.
pub(crate) async fn ask(db: &mut PgConnection, sender: &str) -> sqlx::Result<Vec<Asking>> {
    let due: Vec<(String, bool)> = sqlx::query_as(
        "select name, recheck_cursor < recheck_started_at is true from onceward.receiver
         where sender = $1 and incarnation is not null
            and (next_probe_at <= now() or recheck_started_at is not null)",
    )
    .bind(sender)
    .fetch_all(&mut *db)
    .await?;
    if due.is_empty() {
        return Ok(Vec::new());
    }
    let (origin, _) = own_origin(db).await?;
    let mut askings = Vec::new();
    let probes: Vec<(String, bool)> = sqlx::query_as(include_str!("sql/begin_probes.sql"))
        .bind(sender)
        .fetch_all(&mut *db)
        .await?;
    for (receiver, has_changed) in probes {
        // The broker gives each message to one consumer. We send several copies so that, if two
        // databases are alive under this name, each is likely to get one.
        let copies = if has_changed { 4 } else { 1 };
        askings
            .extend(std::iter::repeat_n((receiver, RECHECK, origin.clone(), Vec::new()), copies));
    }
    for (receiver, _) in due.into_iter().filter(|(_, has_page)| *has_page) {
        let rows: Vec<Listed> = sqlx::query_as(include_str!("sql/ask_again.sql"))
            .bind(sender)
            .bind(&receiver)
            .bind(QUESTIONS_OUT)
            .fetch_all(&mut *db)
            .await?;
        let mut by_number = BTreeMap::<i64, Vec<Question>>::new();
        for (id, kind, sha256, attempt, first_sent, reopens, is_tombstone) in rows {
            let fingerprint = Fingerprint { kind, sha256: Hash(sha256) };
            let questions =
                by_number.entry(if is_tombstone { RENEWAL } else { RECHECK }).or_default();
            questions.push(Question { id, fingerprint, attempt, first_sent, reopens });
        }
        for (number, questions) in by_number {
            let checks = questions.chunks(onceward_protocol::receipt::MAX_QUESTIONS);
            askings.extend(
                checks.map(|part| (receiver.clone(), number, origin.clone(), part.to_vec())),
            );
        }
    }
    Ok(askings)
}

/// Moves one receiver's recheck on if its page has been answered: lists the next page, or ends it.
/// While two databases are alive it waits, because either of them might answer.
pub(crate) async fn advance(
    db: &mut PgConnection,
    sender: &str,
    receiver: &str,
) -> sqlx::Result<()> {
    let mut tx = db.begin().await?;
    let lock = "select pg_try_advisory_xact_lock(hashtextextended('onceward.recheck/' || $1 || '/' || $2, 0))";
    if !sqlx::query_scalar::<_, bool>(lock).bind(sender).bind(receiver).fetch_one(&mut *tx).await? {
        return tx.rollback().await;
    }
    let ready: Option<(Time, Option<Time>, bool)> = sqlx::query_as(
        "select recheck_cursor, recheck_floor, recheck_cursor = recheck_started_at from onceward.receiver
         where sender = $1 and name = $2 and recheck_started_at is not null
            and not onceward._receiver_is_doubled($1, $2)
            and (recheck_cursor = recheck_started_at or not exists (
                select from onceward.recheck where sender = $1 and receiver = $2 and not is_answered))",
    )
    .bind(sender)
    .bind(receiver)
    .fetch_optional(&mut *tx)
    .await?;
    let Some((cursor, floor, is_first_page)) = ready else { return tx.rollback().await };

    let (page_size, intact_run): (i64, i64) = sqlx::query_as(include_str!("sql/end_page.sql"))
        .bind(sender)
        .bind(receiver)
        .bind(floor)
        .bind(cursor)
        .fetch_one(&mut *tx)
        .await?;
    let mut next = None;
    if is_first_page || intact_run < INTACT_RUN {
        // No index orders deliveries by when they completed, so one scan is the best plan.
        sqlx::raw_sql("set local enable_seqscan = on").execute(&mut *tx).await?;
        next = sqlx::query_scalar::<_, Option<Time>>(include_str!("sql/list_completions.sql"))
            .bind(sender)
            .bind(receiver)
            .bind(cursor)
            .bind((4 * page_size).clamp(PAGE_SIZES.0, PAGE_SIZES.1))
            .fetch_one(&mut *tx)
            .await?;
    }
    if is_first_page {
        // What an earlier database had lost may be back, as when a newer backup has been found.
        sqlx::query(
            "update onceward.recheck set is_answered = false, asked_at = default
             where sender = $1 and receiver = $2 and is_lost",
        )
        .bind(sender)
        .bind(receiver)
        .execute(&mut *tx)
        .await?;
    }
    // The receiver's row is locked only now, because the scan may take long. If the cursor has
    // moved meanwhile, the database has changed again, and this page is of no use.
    let moved = sqlx::query(
        "update onceward.receiver
         set recheck_cursor = $4,
            recheck_started_at = case when $4 is not null then recheck_started_at end,
            recheck_floor = case when $4 is not null then recheck_floor end
         where sender = $1 and name = $2 and recheck_cursor = $3",
    )
    .bind(sender)
    .bind(receiver)
    .bind(cursor)
    .bind(next)
    .execute(&mut *tx)
    .await?;
    if moved.rows_affected() == 0 { tx.rollback().await } else { tx.commit().await }
}

/// Has a receiver probed at once. Returns the time of the request, or nothing if the receiver has
/// never named its database.
pub(crate) async fn probe_now(
    db: &mut PgConnection,
    sender: &str,
    receiver: &str,
) -> sqlx::Result<Option<Time>> {
    let probe = "update onceward.receiver set next_probe_at = now(), unanswered_probes = 0
        where sender = $1 and name = $2 and incarnation is not null returning now()";
    sqlx::query_scalar(probe).bind(sender).bind(receiver).fetch_optional(db).await
}

/// Whether the receiver has answered a check that was made at the given time or later.
pub(crate) async fn has_answered_since(
    db: &mut PgConnection,
    sender: &str,
    receiver: &str,
    since: Time,
) -> sqlx::Result<bool> {
    let answered = "select exists (
        select from onceward.receiver_database where sender = $1 and receiver = $2 and alive_at >= $3)";
    sqlx::query_scalar(answered).bind(sender).bind(receiver).bind(since).fetch_one(db).await
}
