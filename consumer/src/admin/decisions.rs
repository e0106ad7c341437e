//! People's decisions on error records: replay, discard and restore.
//!
//! Each decision takes the operation's lock and makes the operator the record's only owner, so the
//! sender's further attempts are answered `held`. Each batch commits by itself. Stopping halfway
//! therefore loses nothing, and starting again does only the rest.

use onceward_runtime::decision::Subject;
use onceward_runtime::job::{Batch, Job};
use sqlx::{Connection, PgConnection, Postgres, QueryBuilder};

use super::records::{self, Filter, StateFilter};
use crate::store::discards::{self, Changed};
use crate::store::{self, inbox};

/// Each record takes a slot in PostgreSQL's shared table of locks.
const BATCH: i64 = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Asks the running consumers to handle the message again, at the job's rate.
    Replay,
    /// Keeps the record, leaves a tombstone and cancels the sender's delivery.
    Discard,
    /// Undoes a discard. Later operations with the same ordering key may have run in the meantime.
    Restore,
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Self::Replay => "replay",
            Self::Discard => "discard",
            Self::Restore => "restore",
        }
    }
}

/// One action, carried out on all the records that match a filter.
pub struct RecordDecision {
    filter: Filter,
    action: Action,
    /// Later records are left alone, because they were not in the count that the person agreed to.
    pub last_key: i64,
}

impl RecordDecision {
    pub async fn begin(
        db: &mut PgConnection,
        mut filter: Filter,
        action: Action,
    ) -> sqlx::Result<Self> {
        if action == Action::Restore {
            filter.state = StateFilter::Discarded;
        }
        Ok(Self { filter, action, last_key: records::last_key(db).await? })
    }

    /// How many records it would act on.
    pub async fn count(&self, db: &mut PgConnection) -> sqlx::Result<i64> {
        self.eligible("select count(*)").build_query_scalar().persistent(false).fetch_one(db).await
    }

    /// Counts no more than `most` of them, and returns the keys of the first few too.
    pub async fn sample(&self, db: &mut PgConnection, most: i64) -> sqlx::Result<(i64, Vec<i64>)> {
        let mut query =
            self.eligible("select count(*), coalesce((array_agg(key))[:3], '{}') from (select key");
        query.push(" limit ").push_bind(most).push(") found");
        query.build_query_as().persistent(false).fetch_one(db).await
    }

    /// Does the job's next batch, and returns whether there may be more.
    pub async fn advance(&self, db: &mut PgConnection, job: &Job) -> sqlx::Result<bool> {
        let mut query = self.eligible("select key, receiver, sender, coalesce(id, key::text)");
        query.push(" and key > ").push_bind(job.after_key);
        query.push(" order by key limit ").push_bind(BATCH);
        let batch: Vec<(i64, String, String, String)> =
            query.build_query_as().persistent(false).fetch_all(&mut *db).await?;
        let Some(&(last, ..)) = batch.last() else { return Ok(false) };
        let (keys, operations): (Vec<i64>, Vec<_>) = batch
            .iter()
            .map(|(key, receiver, sender, id)| (*key, (&**receiver, &**sender, &**id)))
            .unzip();

        let mut tx = db.begin_with(store::BEGIN).await?;
        inbox::wait_for_locks(&mut tx, &operations).await?;
        let subjects = match self.action {
            Action::Replay => schedule_replays(&mut tx, &keys, job).await?,
            Action::Discard => discards::discard(&mut tx, &keys, "discard").await?,
            Action::Restore => discards::restore(&mut tx, &keys).await?,
        };
        match job.save(&mut tx, &Batch { subjects, ..Batch::default() }, (last, 0)).await? {
            true => tx.commit().await?,
            false => tx.rollback().await?,
        }
        Ok(true)
    }

    fn eligible(&self, select: &str) -> QueryBuilder<Postgres> {
        let mut query = self.filter.query(select);
        query.push(" and key <= ").push_bind(self.last_key);
        query.push(match self.action {
            Action::Replay => " and state = 'open' and (replay_at is null or owner <> 'operator')",
            Action::Discard => " and state = 'open'",
            Action::Restore => " and closed_by = 'discard'",
        });
        query
    }
}

async fn schedule_replays(
    tx: &mut PgConnection,
    keys: &[i64],
    job: &Job,
) -> sqlx::Result<Vec<Subject>> {
    let marked = sqlx::query_as::<_, Changed>(
        "update onceward.error_record
         set owner = 'operator', replay_at = ($2::timestamptz[])[array_position($1, key)]
         where key = any($1) and state = 'open' and (replay_at is null or owner <> 'operator')
         returning key, receiver, sender, id",
    );
    let marked = marked.bind(keys).bind(Vec::from_iter((0..keys.len()).map(|it| job.due_at(it))));
    Ok(marked.fetch_all(tx).await?.into_iter().map(Into::into).collect())
}
