//! People's orders for deliveries: replay, cancel, resolve and reopen.
//!
//! Each batch goes through the ledger and commits by itself, so an order races with nothing, and
//! stopping halfway loses nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use onceward_protocol::Time;
use onceward_protocol::rule::State;
pub use onceward_protocol::rule::{OperatorCommand, Resolution};
use onceward_protocol::terms;
use onceward_runtime::decision::{self, Signature, Subject};
use sqlx::{Connection, PgConnection, Postgres, QueryBuilder};

use super::operations::Filter;
use crate::store::deliveries::{Key, Pick};
use crate::store::ledger::Ledger;
use crate::store::routes::NOWHERE_KEY;
use crate::store::{cancellations, receivers};

const BATCH: i64 = 500;

/// One order, carried out on all that match a filter.
pub struct Run {
    filter: Filter,
    order: OperatorCommand,
    spacing: Duration,
    started: Time,
    /// Operations that are enqueued while it runs were not in the count that the person agreed to.
    last_operation: i64,
    after: Key,
    is_rehearsal: bool,
    /// The deliveries that it has changed.
    pub done: i64,
    /// Those of them that are final only once their receiver has answered.
    pub asking: i64,
    /// The deliveries that it has left alone, by reason.
    pub skipped: BTreeMap<&'static str, i64>,
}

impl Run {
    /// A filter that names neither IDs nor states means those that the order is usually for.
    /// `spacing` is the time between replays.
    pub async fn begin(
        db: &mut PgConnection,
        mut filter: Filter,
        order: OperatorCommand,
        spacing: Duration,
    ) -> sqlx::Result<Self> {
        if filter.states.is_empty() && filter.ids.is_empty() {
            filter.states = match order {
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
            order,
            spacing,
            started,
            last_operation,
            after: (0, 0),
            is_rehearsal: false,
            done: 0,
            asking: 0,
            skipped: BTreeMap::new(),
        })
    }

    /// How many deliveries match. The order may not apply to all of them.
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
        // These first, since a relay may be turning them into the others.
        if !self.is_rehearsal
            && self.reaches_unrouted()
            && self.after == (0, 0)
            && self.cancel_unrouted(db, signature).await?
        {
            return Ok(true);
        }
        let mut query =
            self.routed("select d.operation, d.route, d.turn is not distinct from 'waiting'");
        query.push(" and o.key >= ").push_bind(self.after.0);
        query
            .push(" and r.lane <> ")
            .push_bind(NOWHERE_KEY)
            .push(" and (d.operation, d.route) > (")
            .push_bind(self.after.0)
            .push(", ")
            .push_bind(self.after.1);
        query.push(") order by 1, 2 limit ").push_bind(BATCH);
        let batch: Vec<(i64, i32, bool)> =
            query.build_query_as().persistent(false).fetch_all(&mut *db).await?;
        let keys: Vec<Key> =
            batch.iter().map(|&(operation, route, _)| (operation, route)).collect();
        let Some(&last) = keys.last() else { return Ok(false) };

        let mut ledger = Ledger::open(db, Pick::Keys(&keys)).await?;
        let mut asked = BTreeSet::new();
        for place in 0..ledger.deliveries.len() {
            let (operation, route) = ledger.deliveries[place].key;
            let awaits_turn = batch.binary_search(&(operation, route, true)).is_ok();
            match self.apply(&mut ledger, place, awaits_turn) {
                Ok(()) => self.done += 1,
                Err(why) => *self.skipped.entry(why).or_default() += 1,
            }
            let delivery = &ledger.deliveries[place];
            if delivery.log.awaits_tombstone() {
                self.asking += 1;
                asked.insert((delivery.route.sender.clone(), delivery.route.lane.clone()));
            }
        }
        if self.is_rehearsal {
            self.after = last;
            return ledger.tx.rollback().await.map(|()| true);
        }
        for (sender, receiver) in &asked {
            receivers::check_now(&mut ledger.tx, sender, Some(receiver)).await?;
        }
        ledger.log_decision(signature, self.order.name()).await?;
        ledger.commit().await?;
        self.after = last;
        Ok(true)
    }

    /// Of the deliveries that it has changed: how many are under way, and how many have stopped again.
    pub async fn progress(&self, db: &mut PgConnection) -> sqlx::Result<(i64, i64)> {
        sqlx::query_as(
            "select count(*) filter (where is_moving), count(*) filter (where not is_moving)
             from onceward.delivery d,
                lateral (select d.state in ('pending', 'sent') or coalesce(d.why in ('cancelling', 'resolving'), false)) m (is_moving)
             where d.state in ('pending', 'sent', 'failed', 'uncertain') and (d.operation, d.route) in (
                select operation, route from onceward.decision
                where at >= $1 and action = $2 and (cardinality($3::text[]) = 0 or id = any($3)))",
        )
        .bind(self.started)
        .bind(self.order.name())
        .bind(&self.filter.ids)
        .persistent(false)
        .fetch_one(db)
        .await
    }

    fn apply(
        &self,
        ledger: &mut Ledger<'_>,
        place: usize,
        awaits_turn: bool,
    ) -> Result<(), &'static str> {
        let sends_again =
            matches!(self.order, OperatorCommand::Replay { .. } | OperatorCommand::Reopen);
        let delivery = &ledger.deliveries[place];
        if sends_again && delivery.is_erased {
            return Err("its payload has been erased");
        }
        if awaits_turn
            && matches!(
                (self.order, delivery.log.state),
                (OperatorCommand::Replay { .. }, State::Pending)
            )
        {
            return Err("it waits for its turn; settle the one that `ops show` says it waits for");
        }
        if !self.filter.states.is_empty() && !self.filter.states.contains(&delivery.log.state) {
            return Err("its state has changed meanwhile");
        }
        let turn = terms::after(
            self.started,
            self.spacing.saturating_mul(self.done.try_into().unwrap_or(u32::MAX)),
        );
        let mut outcome = Ok(());
        ledger.apply(place, |rule, log| match rule.on_command(log, self.order) {
            Ok(mut log) => {
                log.due_at = log.due_at.map(|due| due.max(turn));
                log
            }
            Err(why) => {
                outcome = Err(why);
                log.clone()
            }
        });
        outcome
    }

    fn reaches_unrouted(&self) -> bool {
        matches!(
            self.order,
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
        if self.filter.reason.is_some() {
            query.push(" and onceward._terms_in_force(o.sender, o.type) is null");
        }
        query
    }

    /// An operation that has no destination yet gets one delivery, to nowhere, that is cancelled.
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
        decision::log(&mut tx, signature, self.order.name(), &subjects).await?;
        tx.commit().await?;
        self.done += subjects.len() as i64;
        Ok(!keys.is_empty())
    }
}
