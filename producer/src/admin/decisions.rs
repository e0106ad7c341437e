//! Carries out operators' commands on deliveries: replay, cancel, resolve and reopen.
//!
//! Each batch locks its deliveries and commits by itself. So a command cannot race with a relay,
//! and one that is interrupted keeps what it has done.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use onceward_protocol::Time;
use onceward_protocol::policy;
use onceward_protocol::result::StoredResult;
use onceward_protocol::rule::State;
pub use onceward_protocol::rule::{OperatorCommand, Resolution};
use onceward_runtime::decision::{self, Signature, Subject};
use sqlx::{Connection, PgConnection, Postgres, QueryBuilder};

use super::operations::Filter;
use crate::store::deliveries::{Key, Selection};
use crate::store::routes::NOWHERE_KEY;
use crate::store::transitions::LockedDeliveries;
use crate::store::{cancellations, found_results, receivers};

const BATCH: i64 = 500;

/// One command, carried out on all the deliveries that match a filter.
pub struct DeliveryDecision {
    filter: Filter,
    command: OperatorCommand,
    spacing: Duration,
    started: Time,
    /// Later operations are left alone, because they were not in the count that the person agreed to.
    last_operation: i64,
    after: Key,
    is_rehearsal: bool,
    /// The result to store for what it resolves as applied.
    pub result: Option<StoredResult>,
    /// The deliveries that it has changed.
    pub done: i64,
    /// How many of those become final only when their receiver has answered.
    pub asking: i64,
    /// The deliveries that it has left alone, by reason.
    pub skipped: BTreeMap<&'static str, i64>,
}

impl DeliveryDecision {
    /// If the filter names neither IDs nor states, it gets the states that the command is meant for.
    /// `spacing` is the time between replays.
    pub async fn begin(
        db: &mut PgConnection,
        mut filter: Filter,
        command: OperatorCommand,
        spacing: Duration,
    ) -> sqlx::Result<Self> {
        if filter.states.is_empty() && filter.ids.is_empty() {
            filter.states = match command {
                OperatorCommand::Replay { .. } | OperatorCommand::Resolve { .. } => {
                    vec![State::Failed, State::Uncertain]
                }
                OperatorCommand::Cancel => {
                    vec![State::Pending, State::Sent, State::Failed, State::Uncertain]
                }
                OperatorCommand::Reopen => vec![State::Rejected],
            };
        }
        let (last_operation, started) =
            sqlx::query_as("select coalesce(max(key), 0), now() from onceward.operation")
                .fetch_one(db)
                .await?;
        Ok(Self {
            filter,
            command,
            spacing,
            started,
            last_operation,
            after: (0, 0),
            is_rehearsal: false,
            result: None,
            done: 0,
            asking: 0,
            skipped: BTreeMap::new(),
        })
    }

    /// How many deliveries match. The command may not apply to all of them.
    pub async fn count(&self, db: &mut PgConnection) -> sqlx::Result<i64> {
        let mut count = self
            .routed("select count(*)")
            .build_query_scalar()
            .persistent(false)
            .fetch_one(&mut *db)
            .await?;
        if self.reaches_unrouted() {
            count += self
                .unrouted("select count(*)")
                .build_query_scalar::<i64>()
                .persistent(false)
                .fetch_one(db)
                .await?;
        }
        Ok(count)
    }

    /// Finds out what it would change and skip, and changes nothing. It stops once it has looked at
    /// about `most`, and returns whether that was all.
    pub async fn rehearse(&mut self, db: &mut PgConnection, most: i64) -> sqlx::Result<bool> {
        if self.reaches_unrouted() {
            self.done = self
                .unrouted("select count(*)")
                .build_query_scalar()
                .persistent(false)
                .fetch_one(&mut *db)
                .await?;
        }
        self.is_rehearsal = true;
        let unsigned = Signature { by: String::new(), note: None };
        for _ in 0..=most / BATCH {
            if !self.advance(db, &unsigned).await? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Does the next batch, and returns whether there may be more.
    pub async fn advance(
        &mut self,
        db: &mut PgConnection,
        signature: &Signature,
    ) -> sqlx::Result<bool> {
        // Unrouted operations go first. One that a relay routes meanwhile is then still found below.
        if !self.is_rehearsal
            && self.reaches_unrouted()
            && self.after == (0, 0)
            && self.cancel_unrouted(db, signature).await?
        {
            return Ok(true);
        }
        let mut query = self.routed("select d.operation, d.route");
        query.push(" and o.key >= ").push_bind(self.after.0);
        query
            .push(" and r.lane <> ")
            .push_bind(NOWHERE_KEY)
            .push(" and (d.operation, d.route) > (")
            .push_bind(self.after.0)
            .push(", ")
            .push_bind(self.after.1);
        query.push(") order by 1, 2 limit ").push_bind(BATCH);
        let keys: Vec<Key> = query.build_query_as().persistent(false).fetch_all(&mut *db).await?;
        let Some(&last) = keys.last() else { return Ok(false) };

        let mut locked = LockedDeliveries::open(db, Selection::Keys(&keys)).await?;
        let mut asked = BTreeSet::new();
        for index in 0..locked.deliveries.len() {
            match self.apply(&mut locked, index) {
                Ok(()) => {
                    self.done += 1;
                    if let Some(result) = &self.result {
                        found_results::set(&mut locked.tx, &mut locked.deliveries[index], result)
                            .await?;
                    }
                }
                Err(why) => *self.skipped.entry(why).or_default() += 1,
            }
            let delivery = &locked.deliveries[index];
            if delivery.current.awaits_tombstone() {
                self.asking += 1;
                asked.insert((delivery.route.sender.clone(), delivery.route.destination.clone()));
            }
        }
        if self.is_rehearsal {
            self.after = last;
            return locked.tx.rollback().await.map(|()| true);
        }
        for (sender, receiver) in &asked {
            receivers::check_now(&mut locked.tx, sender, Some(receiver)).await?;
        }
        locked.log_decision(signature, self.command.name()).await?;
        locked.commit().await?;
        self.after = last;
        Ok(true)
    }

    /// Counts the deliveries that it has changed which are under way, and those that have stopped again.
    pub async fn progress(&self, db: &mut PgConnection) -> sqlx::Result<(i64, i64)> {
        sqlx::query_as(include_str!("sql/decision_progress.sql"))
            .bind(self.started)
            .bind(self.command.name())
            .bind(&self.filter.ids)
            .persistent(false)
            .fetch_one(db)
            .await
    }

    fn apply(&self, locked: &mut LockedDeliveries<'_>, index: usize) -> Result<(), &'static str> {
        let sends_again =
            matches!(self.command, OperatorCommand::Replay { .. } | OperatorCommand::Reopen);
        let delivery = &locked.deliveries[index];
        if sends_again && delivery.is_erased {
            return Err("its payload has been erased");
        }
        if self.result.is_some() && delivery.is_erased {
            return Err("it has been erased, and so keeps no result; resolve it without one");
        }
        if delivery.is_behind_another()
            && matches!(
                (self.command, delivery.current.state),
                (OperatorCommand::Replay { .. }, State::Pending)
            )
        {
            return Err("it waits for its turn; settle the one that `ops show` says it waits for");
        }
        if !self.filter.states.is_empty() && !self.filter.states.contains(&delivery.current.state) {
            return Err("its state has changed meanwhile");
        }
        let earliest = policy::after(
            self.started,
            self.spacing.saturating_mul(self.done.try_into().unwrap_or(u32::MAX)),
        );
        let mut outcome = Ok(());
        locked.apply(index, |rule, current| match rule.on_command(current, self.command) {
            Ok(mut current) => {
                current.due_at = current.due_at.map(|due| due.max(earliest));
                current
            }
            Err(why) => {
                outcome = Err(why);
                current.clone()
            }
        });
        outcome
    }

    fn reaches_unrouted(&self) -> bool {
        matches!(
            self.command,
            OperatorCommand::Cancel
                | OperatorCommand::Resolve { resolution: Resolution::Cancelled, .. }
        ) && self.filter.takes_unrouted()
    }

    fn routed(&self, select: &str) -> QueryBuilder<Postgres> {
        let mut query = QueryBuilder::new(select);
        query.push(
            " from onceward.delivery d join onceward.route r on r.key = d.route
              join onceward.operation o on o.key = d.operation where o.key <= ",
        );
        query.push_bind(self.last_operation);
        self.filter.on_operation(&mut query);
        self.filter.on_delivery(&mut query);
        query
    }

    fn unrouted(&self, select: &str) -> QueryBuilder<Postgres> {
        let mut query = QueryBuilder::new(select);
        query.push(" from onceward.unrouted u join onceward.operation o on o.key = u.operation where o.key <= ");
        query.push_bind(self.last_operation);
        self.filter.on_operation(&mut query);
        // An operation in doubt may have left already, so it must be routed before anyone decides.
        // The exception is one that the running relays cannot route at all.
        query.push(
            " and (onceward._doubt_of_operation(o, (select onceward._went_back_at())) is null
                or onceward._terms_in_force(o.sender, o.type) is null
                    and exists (select from onceward.worker where service = o.sender and role = 'relay'))",
        );
        if self.filter.reason.is_some() {
            query.push(" and onceward._terms_in_force(o.sender, o.type) is null");
        }
        query
    }

    /// Cancels a batch of the operations that have no destination yet. Returns whether it found any.
    async fn cancel_unrouted(
        &mut self,
        db: &mut PgConnection,
        signature: &Signature,
    ) -> sqlx::Result<bool> {
        let mut query = self.unrouted("select u.operation");
        query.push(" limit ").push_bind(BATCH);
        let mut tx = db.begin().await?;
        let keys: Vec<i64> =
            query.build_query_scalar().persistent(false).fetch_all(&mut *tx).await?;
        let cancelled = cancellations::cancel_unrouted(&mut tx, &keys).await?;
        let subjects: Vec<Subject> = (cancelled.iter())
            .map(|(operation, route, sender, id)| Subject {
                delivery: Some((*operation, *route)),
                ..Subject::operation(sender, sender, id)
            })
            .collect();
        decision::log(&mut tx, signature, self.command.name(), &subjects).await?;
        tx.commit().await?;
        self.done += subjects.len() as i64;
        Ok(!keys.is_empty())
    }
}
