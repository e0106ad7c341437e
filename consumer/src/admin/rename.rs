//! Moves everything that a receiver has stored to a new service name, in the same database.
//!
//! Each batch commits by itself, so a rename that was interrupted can simply be run again. Rows
//! move under their operations' locks, so consumers with the new name may be running meanwhile.

use onceward_runtime::decision::{self, DecisionError, Signature, Subject, refuse};
use onceward_runtime::presence::{self, GONE_AFTER};
use onceward_runtime::row::column;
use serde::Serialize;
use sqlx::{Connection, PgConnection};

use crate::store::{self, inbox};

/// Each row takes a slot in PostgreSQL's shared table of locks.
const BATCH: i64 = 500;

/// How much a receiver has stored.
#[derive(Clone, Copy, Debug, Default, Serialize, sqlx::FromRow)]
pub struct Holdings {
    pub inbox: i64,
    pub errors: i64,
    /// Messages that a pause has set aside.
    pub deferred: i64,
    /// Inbox rows whose ID the new name has settled too. They may have taken effect twice.
    pub settled_twice: i64,
}

pub struct Rename<'a> {
    pub from: &'a str,
    pub to: &'a str,
}

impl Rename<'_> {
    /// Checks that the rename may go ahead, and counts what it would move.
    pub async fn plan(&self, db: &mut PgConnection) -> Result<Holdings, DecisionError> {
        let Self { from, to } = *self;
        if from == to {
            return refuse(format!("this service is already called {to}; give its former name"));
        }
        let is_known = "select exists (select from onceward.agreement_post where service = $1 and side = 'receive')
            or exists (select from onceward.inbox where receiver = $1)
            or exists (select from onceward.error_record where receiver = $1)";
        if !sqlx::query_scalar(is_known).bind(from).fetch_one(&mut *db).await? {
            return refuse(format!("no receiver called {from} has used this database"));
        }
        self.refuse_if_running(db).await?;
        let count = sqlx::query_as(
            "select (select count(*) from onceward.inbox where receiver = $1) as inbox,
                (select count(*) from onceward.error_record where receiver = $1) as errors,
                (select count(*) from onceward.deferred where receiver = $1) as deferred,
                (select count(*) from onceward.inbox old join onceward.inbox new using (sender, id)
                 where old.receiver = $1 and new.receiver = $2) as settled_twice",
        );
        Ok(count.bind(from).bind(to).fetch_one(db).await?)
    }

    /// Moves everything, and returns how much that was.
    pub async fn run(
        &self,
        db: &mut PgConnection,
        signature: &Signature,
    ) -> Result<Holdings, DecisionError> {
        let mut moved = Holdings::default();
        self.move_settings(db, signature).await?;
        // The inbox goes before the messages, so that none of them can run without its inbox row.
        let mut after = (String::new(), String::new());
        while let Some(last) = self.move_inbox(db, after, signature, &mut moved).await? {
            after = last;
        }
        let mut after = 0;
        while let Some(last) = self.move_errors(db, after, &mut moved).await? {
            after = last;
        }
        let move_deferred = sqlx::query(
            "with notices as (update onceward.notice set receiver = $2 where receiver = $1)
             update onceward.deferred set receiver = $2 where receiver = $1",
        );
        let deferred = move_deferred.bind(self.from).bind(self.to).execute(db).await?;
        Ok(Holdings { deferred: deferred.rows_affected() as i64, ..moved })
    }

    /// A consumer with the old name would apply again whatever has been moved out of its inbox.
    async fn refuse_if_running(&self, db: &mut PgConnection) -> Result<(), DecisionError> {
        let workers = presence::workers(db, Some(self.from)).await?;
        match workers.iter().find(|worker| worker.role == "consumer") {
            None => Ok(()),
            Some(consumer) => refuse(format!(
                "the consumer {} of {} is running; stop it first. One that was killed counts as \
                 running for {GONE_AFTER:?}",
                consumer.name, self.from
            )),
        }
    }

    /// Moves the purge marks, the pauses and the run marks, and logs the decision.
    async fn move_settings(
        &self,
        db: &mut PgConnection,
        signature: &Signature,
    ) -> sqlx::Result<()> {
        let mut tx = db.begin_with(store::BEGIN).await?;
        let former_names: Vec<String> =
            sqlx::query_scalar(include_str!("../store/sql/rename_settings.sql"))
                .bind(self.from)
                .bind(self.to)
                .fetch_all(&mut *tx)
                .await?;
        // The audit finds the terms under which the moved rows were handled through these entries.
        let subjects = column(&former_names, |name| Subject {
            service: self.to.to_owned(),
            sender: Some(name.clone()),
            detail: Some(format!("took over what {name} had received")),
            ..Subject::default()
        });
        decision::log(&mut tx, signature, "rename", &subjects).await?;
        tx.commit().await
    }

    /// Moves the next batch of inbox rows, and returns the sender and ID of the last one.
    async fn move_inbox(
        &self,
        db: &mut PgConnection,
        (sender, id): (String, String),
        signature: &Signature,
        moved: &mut Holdings,
    ) -> Result<Option<(String, String)>, DecisionError> {
        self.refuse_if_running(db).await?;
        let mut tx = db.begin_with(store::BEGIN).await?;
        let next = sqlx::query_as(
            "select sender, id from onceward.inbox where receiver = $1 and (sender, id) > ($2, $3)
             order by sender, id limit $4",
        );
        let mut batch: Vec<(String, String)> =
            next.bind(self.from).bind(sender).bind(id).bind(BATCH).fetch_all(&mut *tx).await?;
        inbox::wait_for_locks(&mut tx, &column(&batch, |(sender, id)| (self.to, &**sender, &**id)))
            .await?;
        let settled_twice: Vec<(String, String, String)> =
            sqlx::query_as(include_str!("../store/sql/rename_inbox.sql"))
                .bind(self.from)
                .bind(self.to)
                .bind(column(&batch, |(sender, _)| sender))
                .bind(column(&batch, |(_, id)| id))
                .fetch_all(&mut *tx)
                .await?;
        let subjects = column(&settled_twice, |(sender, id, state)| Subject {
            detail: Some(format!("also {state} by {}, so check its effects", self.from)),
            ..Subject::operation(self.to, sender, id)
        });
        decision::log(&mut tx, signature, "merge", &subjects).await?;
        tx.commit().await?;
        moved.inbox += batch.len() as i64;
        moved.settled_twice += settled_twice.len() as i64;
        Ok(batch.pop())
    }

    /// Moves the next batch of error records, and returns the key of the last one.
    async fn move_errors(
        &self,
        db: &mut PgConnection,
        after: i64,
        moved: &mut Holdings,
    ) -> sqlx::Result<Option<i64>> {
        let mut tx = db.begin_with(store::BEGIN).await?;
        let next = sqlx::query_as(
            "select key, sender, coalesce(id, key::text) from onceward.error_record
             where receiver = $1 and key > $2 order by key limit $3",
        );
        let batch: Vec<(i64, String, String)> =
            next.bind(self.from).bind(after).bind(BATCH).fetch_all(&mut *tx).await?;
        let operations = column(&batch, |(_, sender, id)| (self.to, &**sender, &**id));
        inbox::wait_for_locks(&mut tx, &operations).await?;
        sqlx::query(include_str!("../store/sql/rename_errors.sql"))
            .bind(column(&batch, |(key, ..)| *key))
            .bind(self.to)
            .execute(&mut *tx)
            .await?;
        tx.commit().await?;
        moved.errors += batch.len() as i64;
        Ok(batch.last().map(|(key, ..)| *key))
    }
}
