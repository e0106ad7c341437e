//! People's decisions on error records.
//!
//! Each takes the operation's lock and makes the operator its one owner, so that the sender's
//! further attempts are answered `held`. Each batch commits by itself: stopping halfway loses
//! nothing, and starting again does only the rest.

use std::time::Duration;

use onceward_protocol::Time;
use onceward_runtime::decision::{self, Signature, Subject};
use sqlx::{Connection, PgConnection};

use super::records::Filter;
use crate::store;

/// Each takes a slot in PostgreSQL's shared table of locks.
const BATCH: i64 = 500;

/// Marks the records that match a filter for replay, a batch at a time.
pub struct Replay {
    filter: Filter,
    /// Records that arrive while it runs were not in the count that the person agreed to.
    last_key: i64,
    after: i64,
    spacing: Duration,
    started: Time,
    pub marked: i64,
}

impl Replay {
    /// `spacing` is the time between replays. It is kept in the records, so it outlives the caller.
    pub async fn begin(
        db: &mut PgConnection,
        filter: Filter,
        spacing: Duration,
    ) -> sqlx::Result<Self> {
        let (last_key, started) =
            sqlx::query_as("select coalesce(max(key), 0), now() from onceward.error_record")
                .fetch_one(db)
                .await?;
        Ok(Self { filter, last_key, after: 0, spacing, started, marked: 0 })
    }

    /// Marks the next batch, and returns whether there may be more.
    pub async fn advance(
        &mut self,
        db: &mut PgConnection,
        signature: &Signature,
    ) -> sqlx::Result<bool> {
        let mut query = self.filter.query("select key");
        query
            .push(" and key > ")
            .push_bind(self.after)
            .push(" and key <= ")
            .push_bind(self.last_key);
        query.push(" order by key limit ").push_bind(BATCH);
        let keys: Vec<i64> =
            query.build_query_scalar().persistent(false).fetch_all(&mut *db).await?;
        let Some(&last) = keys.last() else { return Ok(false) };

        let mut tx = db.begin_with(store::BEGIN).await?;
        sqlx::query(
            "select pg_advisory_xact_lock(lock) from (
                select distinct onceward.operation_lock(receiver, sender, coalesce(id, key::text)) as lock
                from onceward.error_record where key = any($1) order by 1
             ) locks",
        )
        .bind(&keys)
        .execute(&mut *tx)
        .await?;
        let marked: Vec<(i64, String, String, Option<String>)> = sqlx::query_as(
            "update onceward.error_record e
             set owner = 'operator', replay_at = $2 + make_interval(secs => ($3 + chosen.place - 1) * $4)
             from (
                select key, row_number() over (order by key) as place from onceward.error_record
                where key = any($1) and state = 'open' and (replay_at is null or owner <> 'operator')
             ) chosen
             where e.key = chosen.key
             returning e.key, e.receiver, e.sender, e.id",
        )
        .bind(&keys)
        .bind(self.started)
        .bind(self.marked)
        .bind(self.spacing.as_secs_f64())
        .fetch_all(&mut *tx)
        .await?;
        let subject = |(key, service, sender, id)| Subject {
            service,
            sender: Some(sender),
            id,
            record: Some(key),
            ..Subject::default()
        };
        let subjects: Vec<Subject> = marked.into_iter().map(subject).collect();
        decision::log(&mut tx, signature, "replay", &subjects).await?;
        tx.commit().await?;
        (self.after, self.marked) = (last, self.marked + subjects.len() as i64);
        Ok(true)
    }

    /// How many of the records that it covers still wait for a consumer, and how many have failed again.
    pub async fn progress(&self, db: &mut PgConnection) -> sqlx::Result<(i64, i64)> {
        // A new failure may have changed all that the rest of the filter looks at.
        let filter = Filter {
            receiver: self.filter.receiver.clone(),
            keys: self.filter.keys.clone(),
            ..Filter::default()
        };
        let mut query = filter.query("select count(replay_at), count(*) - count(replay_at)");
        query.push(" and owner = 'operator' and key <= ").push_bind(self.last_key);
        if filter.keys.is_empty() {
            query
                .push(" and key in (select record from onceward.decision where at >= ")
                .push_bind(self.started)
                .push(")");
        }
        query.build_query_as().persistent(false).fetch_one(db).await
    }
}
