//! The stored progress of bulk decisions.
//!
//! A job's row is its only state, so any process can go on with it. Each batch reads the row, does
//! its work, and then updates the row in the same transaction, on the condition that nobody else
//! has changed it. If somebody has, the batch is rolled back and tried again.

use std::collections::BTreeMap;
use std::time::Duration;

use onceward_protocol::{Time, policy, text};
use sqlx::types::Json;
use sqlx::{AssertSqlSafe, PgConnection};

use crate::agreement::Side;
use crate::decision::{self, Signature, Subject};

/// How many members a sweep or a count reads at a time.
pub const WINDOW: i64 = 2000;
/// The action under which taking a replay back is logged.
pub const STOP: &str = "stop replay";

const SELECT: &str = "select *, now(), onceward._job_mark(number) as mark from onceward.job";

/// Whether a due time is one at which a job holds its members. See `onceward._job_mark`.
pub fn is_mark(due_at: Time) -> bool {
    due_at.timestamp() > 221_845_392_000
}

/// A row of `onceward.job`, where the columns are explained.
#[derive(Clone, Debug, sqlx::FromRow)]
#[allow(missing_docs)]
pub struct Job {
    pub number: i64,
    pub key: String,
    pub at: Time,
    pub services: Vec<String>,
    side: String,
    pub action: String,
    pub decided_by: String,
    pub note: Option<String>,
    pub filter: Json<Vec<(String, String)>>,
    pub error: Option<String>,
    pub finished_at: Option<Time>,
    pub is_saving: bool,
    pub request: Option<String>,
    pub after_key: i64,
    pub after_route: i32,
    pub touched_at: Time,
    pub matched: i64,
    pub changed: i64,
    pub asking_receiver: i64,
    pub skipped: Json<BTreeMap<String, i64>>,
    first_decision: Option<i64>,
    pub last_decision: Option<i64>,
    pub spacing_seconds: f64,
    pub is_paced: bool,
    pub sweep: Option<String>,
    swept_to: i64,
    pub stopped_by: Option<String>,
    pub withdrawn: i64,
    pub counted_to: i64,
    pub counted: i64,
    pub counted_unsettled: i64,
    /// The due time at which its members are held.
    pub mark: Time,
    /// The database's time when it was read.
    pub now: Time,
}

/// A job that is about to be stored.
#[allow(missing_docs)]
pub struct NewJob<'a> {
    pub key: &'a str,
    pub service: Option<&'a str>,
    pub side: Side,
    pub action: &'a str,
    pub signature: &'a Signature,
    pub filter: Vec<(String, String)>,
    pub request: Option<String>,
    pub matched: i64,
    pub skipped: &'a BTreeMap<String, i64>,
    pub spacing: Duration,
    pub is_paced: bool,
}

/// What one batch has done.
#[derive(Default)]
pub struct Batch {
    /// What it changed.
    pub subjects: Vec<Subject>,
    /// How many of those become final only when their receiver has answered.
    pub asking_receiver: i64,
    /// How many it left alone, for each reason.
    pub skipped: BTreeMap<String, i64>,
}

/// What has become of a window of members.
#[derive(Clone, Copy, sqlx::FromRow)]
pub struct Counted {
    /// The key of the last one's decision, unless there are none.
    pub last: Option<i64>,
    /// How many there are.
    pub members: i64,
    /// How many still wait for a worker.
    pub waiting: i64,
    /// How many wait for a person again.
    pub unsettled: i64,
}

impl NewJob<'_> {
    /// Stores it.
    pub async fn insert(self, db: &mut PgConnection) -> sqlx::Result<Job> {
        sqlx::query_as(
            "insert into onceward.job (key, services, side, action, decided_by, note, filter, request,
                matched, skipped, spacing_seconds, is_paced)
             values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
             returning *, now(), onceward._job_mark(number) as mark",
        )
        .bind(self.key)
        .bind(self.service.as_slice())
        .bind(self.side.as_str())
        .bind(self.action)
        .bind(text::error(&self.signature.by))
        .bind(self.signature.note.as_deref().map(text::error))
        .bind(Json(&self.filter))
        .bind(&self.request)
        .bind(self.matched)
        .bind(Json(self.skipped))
        .bind(self.spacing.as_secs_f64())
        .bind(self.is_paced)
        .fetch_one(db)
        .await
    }
}

/// A job by its key. With a `service`, it must cover only that one.
pub async fn find(
    db: &mut PgConnection,
    service: Option<&str>,
    key: &str,
) -> sqlx::Result<Option<Job>> {
    let find = format!("{SELECT} where key = $2 and ($1::text is null or services = array[$1])");
    sqlx::query_as(AssertSqlSafe(find)).bind(service).bind(key).fetch_optional(db).await
}

/// The newest jobs that matched more than one, or only those of them that are unfinished.
pub async fn list(
    db: &mut PgConnection,
    service: Option<&str>,
    only_unfinished: bool,
    limit: i64,
) -> sqlx::Result<Vec<Job>> {
    let unfinished = if only_unfinished { "and finished_at is null" } else { "" };
    let list = format!(
        "{SELECT} where matched > 1 and ($1::text is null or services = array[$1]) {unfinished}
         order by number desc limit $2"
    );
    sqlx::query_as(AssertSqlSafe(list)).bind(service).bind(limit).fetch_all(db).await
}

/// Lets the next members of a service's paced replays go. Workers call it about once a second.
pub async fn release(db: &mut PgConnection, service: &str, side: Side) -> sqlx::Result<()> {
    let release = sqlx::query("select onceward._release_replays($1, $2)");
    release.bind(service).bind(side.as_str()).execute(db).await.map(drop)
}

/// The sides, with their services, on which a paced replay holds members.
pub async fn holding(
    db: &mut PgConnection,
    service: Option<&str>,
) -> sqlx::Result<Vec<(String, String)>> {
    sqlx::query_as(
        "select distinct side, name from onceward.job, unnest(services) name
         where has_held_members and stopped_by is null and name = coalesce($1, name)",
    )
    .bind(service)
    .fetch_all(db)
    .await
}

impl Job {
    /// Whether it is about deliveries or about error records.
    pub fn side(&self) -> Side {
        if self.side == Side::Send.as_str() { Side::Send } else { Side::Receive }
    }

    /// The due time of the replay at this place in the next batch.
    pub fn due_at(&self, place: usize) -> Time {
        if self.is_paced {
            return self.mark;
        }
        let seconds = self.spacing_seconds * (self.changed as f64 + place as f64);
        policy::after(self.at, Duration::try_from_secs_f64(seconds).unwrap_or(policy::LONGEST))
    }

    /// The decision key after which its members start, or go on if they were read up to `read_to`.
    pub fn members_after(&self, read_to: i64) -> i64 {
        read_to.max(self.first_decision.map_or(0, |first| first - 1))
    }

    /// Where the sweep goes on.
    pub fn sweep_after(&self) -> i64 {
        self.members_after(self.swept_to)
    }

    /// Whether the sweep takes replays back, as opposed to holding them.
    pub fn is_stopping(&self) -> bool {
        self.sweep.as_deref() == Some("stop")
    }

    /// Reads the row again.
    pub async fn reload(&mut self, db: &mut PgConnection) -> sqlx::Result<()> {
        *self = find(db, None, &self.key).await?.ok_or(sqlx::Error::RowNotFound)?;
        Ok(())
    }

    /// Logs a batch that ended at `position`. Returns false if it must be rolled back.
    pub async fn save(
        &self,
        tx: &mut PgConnection,
        batch: &Batch,
        position: (i64, i32),
    ) -> sqlx::Result<bool> {
        let signature = Signature {
            by: self.decided_by.clone(),
            note: self.note.clone(),
            job: Some(self.number),
        };
        let (first, last) = decision::insert(tx, &signature, &self.action, &batch.subjects).await?;
        let mut skipped = self.skipped.0.clone();
        for (why, count) in &batch.skipped {
            *skipped.entry(why.clone()).or_default() += count;
        }
        let saved = sqlx::query(
            "update onceward.job
             set after_key = $6, after_route = $7, touched_at = clock_timestamp(), changed = changed + $8,
                asking_receiver = asking_receiver + $9, skipped = $10, has_held_members = is_paced,
                first_decision = coalesce(first_decision, $11), last_decision = coalesce($12, last_decision),
                services = array(select distinct unnest(services || $13))
             where number = $1 and is_saving and (after_key, after_route, changed, is_paced) = ($2, $3, $4, $5)",
        )
        .bind(self.number)
        .bind(self.after_key)
        .bind(self.after_route)
        .bind(self.changed)
        .bind(self.is_paced)
        .bind(position.0)
        .bind(position.1)
        .bind(batch.subjects.len() as i64)
        .bind(batch.asking_receiver)
        .bind(Json(skipped))
        .bind(first)
        .bind(last)
        .bind(Vec::from_iter(batch.subjects.iter().map(|subject| subject.service.as_str())));
        Ok(saved.execute(tx).await?.rows_affected() > 0)
    }

    /// Notes that no more batches will be saved, because all are or because of an error.
    pub async fn end_saving(&self, db: &mut PgConnection, error: Option<&str>) -> sqlx::Result<()> {
        let end = "update onceward.job set is_saving = false, request = null, error = $2
            where number = $1 and is_saving";
        sqlx::query(end).bind(self.number).bind(error.map(text::error)).execute(db).await.map(drop)
    }

    /// Gives a replay another rate. If it had none, a sweep has to hold the members that still wait.
    pub async fn set_spacing(&self, tx: &mut PgConnection, spacing: Duration) -> sqlx::Result<()> {
        sqlx::query(
            "update onceward.job
             set spacing_seconds = $2, next_at = least(next_at, now() + make_interval(secs => $2 + 1)),
                sweep = case when is_paced then sweep else 'hold' end, is_paced = true,
                touched_at = now(), finished_at = null
             where number = $1 and stopped_by is null",
        )
        .bind(self.number)
        .bind(spacing.as_secs_f64())
        .execute(tx)
        .await
        .map(drop)
    }

    /// Ends the saving and the releasing at once. For a replay, a sweep then takes back the rest.
    pub async fn stop(&self, tx: &mut PgConnection, by: &str, is_replay: bool) -> sqlx::Result<()> {
        sqlx::query(
            "update onceward.job
             set stopped_by = $2, is_saving = false, request = null, has_held_members = false,
                sweep = case when $3 then 'stop' end, swept_to = 0, touched_at = now(), finished_at = null
             where number = $1 and stopped_by is null",
        )
        .bind(self.number)
        .bind(text::error(by))
        .bind(is_replay)
        .execute(tx)
        .await
        .map(drop)
    }

    /// Notes that the sweep has reached the decision `last`, or its end if that is `None`, and logs
    /// what it took back. Returns false if the transaction must be rolled back.
    pub async fn save_sweep(
        &self,
        tx: &mut PgConnection,
        last: Option<i64>,
        withdrawn: &[Subject],
    ) -> sqlx::Result<bool> {
        let signature = Signature {
            by: self.stopped_by.clone().unwrap_or_default(),
            note: None,
            job: Some(self.number),
        };
        decision::insert(tx, &signature, STOP, withdrawn).await?;
        let saved = sqlx::query(
            "update onceward.job
             set swept_to = coalesce($4, swept_to), sweep = case when $4 is not null then sweep end,
                withdrawn = withdrawn + $5, has_held_members = sweep = 'hold', touched_at = clock_timestamp()
             where number = $1 and (sweep, swept_to) = ($2, $3)",
        );
        let saved = saved.bind(self.number).bind(&self.sweep).bind(self.swept_to).bind(last);
        Ok(saved.bind(withdrawn.len() as i64).execute(tx).await?.rows_affected() > 0)
    }

    /// Remembers a window in which no member waits, so that it is not counted again.
    pub async fn fold(&mut self, db: &mut PgConnection, window: Counted) -> sqlx::Result<()> {
        let before = self.counted_to;
        self.counted_to = window.last.unwrap_or(before);
        self.counted += window.members;
        self.counted_unsettled += window.unsettled;
        let fold = sqlx::query(
            "update onceward.job set counted_to = $3, counted = $4, counted_unsettled = $5
             where number = $1 and counted_to = $2",
        );
        let fold = fold.bind(self.number).bind(before).bind(self.counted_to);
        fold.bind(self.counted).bind(self.counted_unsettled).execute(db).await.map(drop)
    }

    /// Notes that nothing is left for anyone to do.
    pub async fn finish(&mut self, db: &mut PgConnection) -> sqlx::Result<()> {
        self.finished_at = Some(self.now);
        let finish = "update onceward.job set finished_at = now()
            where number = $1 and finished_at is null and not is_saving and sweep is null";
        sqlx::query(finish).bind(self.number).execute(db).await.map(drop)
    }
}
