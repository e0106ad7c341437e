//! People's decisions on error records: replay, discard and restore.
//!
//! Each decision takes the operation's lock and makes the operator the record's only owner, so the
//! sender's further attempts are answered `held`. Each batch commits by itself. Stopping halfway
//! therefore loses nothing, and starting again does only the rest.

use std::time::Duration;

use onceward_protocol::Time;
use onceward_runtime::decision::{self, Signature, Subject};
use sqlx::{Connection, PgConnection, Postgres, QueryBuilder};

use super::records::{Filter, StateFilter};
use crate::store::discards::{self, Changed};
use crate::store::{self, inbox};

/// Each record takes a slot in PostgreSQL's shared table of locks.
const BATCH: i64 = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Asks the running consumers to handle the message again. Each record gets its own due time, so
    /// the spacing still holds after the caller has gone.
    Replay { spacing: Duration },
    /// Keeps the record, leaves a tombstone and cancels the sender's delivery.
    Discard,
    /// Undoes a discard. Later operations with the same ordering key may have run in the meantime.
    Restore,
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Self::Replay { .. } => "replay",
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
    last_key: i64,
    after: i64,
    started: Time,
    /// The records that it has changed.
    pub done: i64,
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
        let (last_key, started) =
            sqlx::query_as("select coalesce(max(key), 0), now() from onceward.error_record")
                .fetch_one(db)
                .await?;
        Ok(Self { filter, action, last_key, after: 0, started, done: 0 })
    }

    /// How many records are left for it to act on.
    pub async fn count(&self, db: &mut PgConnection) -> sqlx::Result<i64> {
        self.remaining("select count(*)").build_query_scalar().persistent(false).fetch_one(db).await
    }

    /// Does the next batch, and returns whether there may be more.
    pub async fn advance(
        &mut self,
        db: &mut PgConnection,
        signature: &Signature,
    ) -> sqlx::Result<bool> {
        let mut query = self.remaining("select key, receiver, sender, coalesce(id, key::text)");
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
            Action::Replay { spacing } => self.schedule_replays(&mut tx, &keys, spacing).await?,
            Action::Discard => discards::discard(&mut tx, &keys, "discard").await?,
            Action::Restore => discards::restore(&mut tx, &keys).await?,
        };
        decision::log(&mut tx, signature, self.action.name(), &subjects).await?;
        tx.commit().await?;
        (self.after, self.done) = (last, self.done + subjects.len() as i64);
        Ok(true)
    }

    /// Returns how many of a replay's records still wait for a consumer, and how many have failed
    /// again since the replay began.
    pub async fn progress(&self, db: &mut PgConnection) -> sqlx::Result<(i64, i64)> {
        // A new failure may have changed what the other parts of the filter look at.
        let Filter { receiver, keys, sender, id, kind, .. } = self.filter.clone();
        let filter = Filter { receiver, keys, sender, id, kind, ..Filter::default() };
        let mut query = filter.query("select count(replay_at), count(*) - count(replay_at)");
        query.push(" and owner = 'operator' and key <= ").push_bind(self.last_key);
        query
            .push(" and (replay_at is not null or last_failed_at >= ")
            .push_bind(self.started)
            .push(")");
        query.build_query_as().persistent(false).fetch_one(db).await
    }

    fn remaining(&self, select: &str) -> QueryBuilder<Postgres> {
        let mut query = self.filter.query(select);
        query
            .push(" and key > ")
            .push_bind(self.after)
            .push(" and key <= ")
            .push_bind(self.last_key);
        query.push(match self.action {
            Action::Replay { .. } => {
                " and state = 'open' and (replay_at is null or owner <> 'operator')"
            }
            Action::Discard => " and state = 'open'",
            Action::Restore => " and closed_by = 'discard'",
        });
        query
    }

    async fn schedule_replays(
        &self,
        tx: &mut PgConnection,
        keys: &[i64],
        spacing: Duration,
    ) -> sqlx::Result<Vec<Subject>> {
        let marked = sqlx::query_as::<_, Changed>(
            "update onceward.error_record
             set owner = 'operator', replay_at = $2 + make_interval(secs => ($3 + array_position($1, key) - 1) * $4)
             where key = any($1) and state = 'open' and (replay_at is null or owner <> 'operator')
             returning key, receiver, sender, id",
        );
        let marked =
            marked.bind(keys).bind(self.started).bind(self.done).bind(spacing.as_secs_f64());
        Ok(marked.fetch_all(tx).await?.into_iter().map(Into::into).collect())
    }
}
