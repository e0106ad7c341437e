//! Carries out operators' commands on deliveries: replay, cancel, resolve and reopen.
//!
//! Each batch locks its deliveries and commits by itself. So a command cannot race with a relay,
//! and one that is interrupted keeps what it has done.

use std::collections::{BTreeMap, BTreeSet};

use onceward_protocol::Time;
use onceward_protocol::result::StoredResult;
use onceward_protocol::rule::{DeliveryState, State};
pub use onceward_protocol::rule::{OperatorCommand, Resolution};
use onceward_runtime::decision::Subject;
use onceward_runtime::job::{Batch, Job};
use sqlx::{Connection, PgConnection, Postgres, QueryBuilder};

use super::operations::Filter;
use crate::store::deliveries::{Delivery, Key, Selection};
use crate::store::routes::NOWHERE_KEY;
use crate::store::transitions::LockedDeliveries;
use crate::store::{cancellations, found_results, receivers};

const BATCH: i64 = 500;
/// How many deliveries a sample has.
const SAMPLE: i64 = 200;

/// One command, carried out on all the deliveries that match a filter.
#[derive(Clone)]
pub struct DeliveryDecision {
    filter: Filter,
    pub command: OperatorCommand,
    /// Later operations are left alone, because they were not in the count that the person agreed to.
    pub last_operation: i64,
    /// The result to store for what it resolves as applied.
    pub result: Option<StoredResult>,
}

/// A quick count of what matches, with some of the deliveries.
pub struct Sample {
    pub count: i64,
    /// How many of those counted are `uncertain`.
    pub uncertain: i64,
    keys: Vec<Key>,
}

/// What a command would do to the deliveries that were examined.
#[derive(Default)]
pub struct Rehearsal {
    pub changed: i64,
    /// How many of those become final only when their receiver has answered.
    pub asking_receiver: i64,
    /// How many of those could take effect a second time.
    pub at_risk: i64,
    /// The sender, ID and destination of the first few that could.
    pub examples_at_risk: Vec<(String, String, String)>,
    pub skipped: BTreeMap<String, i64>,
}

impl DeliveryDecision {
    /// If the filter names neither IDs nor states, it gets the states that the command is meant for.
    pub async fn begin(
        db: &mut PgConnection,
        mut filter: Filter,
        command: OperatorCommand,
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
        let last = sqlx::query_scalar("select coalesce(max(key), 0) from onceward.operation");
        Ok(Self { filter, command, last_operation: last.fetch_one(db).await?, result: None })
    }

    /// The same decision on those of its deliveries that are `uncertain`, if it can have any.
    pub fn only_uncertain(&self) -> Option<Self> {
        let (states, mut narrowed) = (&self.filter.states, self.clone());
        narrowed.filter.states = vec![State::Uncertain];
        (states.is_empty() || states.contains(&State::Uncertain)).then_some(narrowed)
    }

    /// How many deliveries match. The command may not apply to all of them.
    ///
    /// This is one statement, so an operation that a relay routes meanwhile is counted exactly once.
    pub async fn count(&self, db: &mut PgConnection) -> sqlx::Result<i64> {
        let mut query = QueryBuilder::new("select (select count(*)");
        self.push_routed(&mut query);
        if self.reaches_unrouted() {
            self.push_unrouted(query.push(") + (select count(*)"));
        }
        query.push(")").build_query_scalar().persistent(false).fetch_one(db).await
    }

    /// Counts no more than `most` of them, in one statement that also picks a sample.
    pub async fn sample(&self, db: &mut PgConnection, most: i64) -> sqlx::Result<Sample> {
        let mut query = QueryBuilder::new("select count(*)");
        if self.reaches_unrouted() {
            self.push_unrouted(query.push(" + (select count(*) from (select"));
            query.push(" limit ").push_bind(most).push(") unrouted)");
        }
        self.push_routed(query.push(format!(
            ", count(*) filter (where state = 'uncertain'),
                coalesce((array_agg(operation))[:{SAMPLE}], '{{}}'), coalesce((array_agg(route))[:{SAMPLE}], '{{}}')
             from (select d.operation, d.route, d.state"
        )));
        query.push(" limit ").push_bind(most).push(") found");
        let (count, uncertain, operations, routes): (i64, i64, Vec<i64>, Vec<i32>) =
            query.build_query_as().persistent(false).fetch_one(db).await?;
        let keys = operations.into_iter().zip(routes).collect();
        Ok(Sample { count: count.min(most), uncertain, keys })
    }

    /// Finds out what it would do to a sample, and changes nothing.
    pub async fn rehearse_on(
        &self,
        db: &mut PgConnection,
        sample: &Sample,
    ) -> sqlx::Result<Rehearsal> {
        let mut rehearsal = Rehearsal::default();
        self.rehearse_batch(db, &sample.keys, &mut rehearsal).await?;
        Ok(rehearsal)
    }

    /// The same for the deliveries that match, until it has looked at about `most`.
    pub async fn rehearse(&self, db: &mut PgConnection, most: i64) -> sqlx::Result<Rehearsal> {
        let (mut rehearsal, mut after) = (Rehearsal::default(), (0, 0));
        for _ in 0..=most / BATCH {
            let keys = self.keys_after(db, after).await?;
            let Some(&last) = keys.last() else { break };
            self.rehearse_batch(db, &keys, &mut rehearsal).await?;
            after = last;
        }
        Ok(rehearsal)
    }

    async fn rehearse_batch(
        &self,
        db: &mut PgConnection,
        keys: &[Key],
        rehearsal: &mut Rehearsal,
    ) -> sqlx::Result<()> {
        let mut locked = LockedDeliveries::open(db, Selection::Keys(keys)).await?;
        for index in 0..locked.deliveries.len() {
            let is_at_risk = self.could_double(&mut locked, index);
            match self.apply(&mut locked, index, None) {
                Ok(()) => rehearsal.changed += 1,
                Err(why) => {
                    *rehearsal.skipped.entry(why.to_owned()).or_default() += 1;
                    continue;
                }
            }
            let Delivery { id, route, current, .. } = &locked.deliveries[index];
            rehearsal.asking_receiver += i64::from(current.awaits_tombstone());
            rehearsal.at_risk += i64::from(is_at_risk);
            if is_at_risk && rehearsal.examples_at_risk.len() < 3 {
                let example = (route.sender.clone(), id.clone(), route.destination.clone());
                rehearsal.examples_at_risk.push(example);
            }
        }
        locked.tx.rollback().await
    }

    /// Does the job's next batch, and returns whether there may be more.
    pub async fn advance(&self, db: &mut PgConnection, job: &Job) -> sqlx::Result<bool> {
        let after = (job.after_key, job.after_route);
        // Unrouted operations go first. One that a relay routes meanwhile is then still found below.
        if self.reaches_unrouted() && after == (0, 0) && self.cancel_unrouted(db, job).await? {
            return Ok(true);
        }
        let keys = self.keys_after(db, after).await?;
        let Some(&last) = keys.last() else { return Ok(false) };

        let mut locked = LockedDeliveries::open(db, Selection::Keys(&keys)).await?;
        let (mut batch, mut asked) = (Batch::default(), BTreeSet::new());
        for index in 0..locked.deliveries.len() {
            let before = locked.deliveries[index].current.clone();
            let due_at = self.sends_again().then(|| job.due_at(batch.subjects.len()));
            match self.apply(&mut locked, index, due_at) {
                Ok(()) => {
                    batch.subjects.push(subject(&locked.deliveries[index], &before));
                    if let Some(result) = &self.result {
                        found_results::set(&mut locked.tx, &mut locked.deliveries[index], result)
                            .await?;
                    }
                }
                Err(why) => *batch.skipped.entry(why.to_owned()).or_default() += 1,
            }
            let delivery = &locked.deliveries[index];
            if delivery.current.awaits_tombstone() {
                batch.asking_receiver += 1;
                asked.insert((delivery.route.sender.clone(), delivery.route.destination.clone()));
            }
        }
        for (sender, receiver) in &asked {
            receivers::check_now(&mut locked.tx, sender, Some(receiver)).await?;
        }
        match job.save(&mut locked.tx, &batch, last).await? {
            true => drop(locked.commit().await?),
            false => locked.tx.rollback().await?,
        }
        Ok(true)
    }

    async fn keys_after(&self, db: &mut PgConnection, after: Key) -> sqlx::Result<Vec<Key>> {
        let mut query = QueryBuilder::new("select d.operation, d.route");
        self.push_routed(&mut query);
        if self.filter.reads_operation() {
            query.push(" and o.key >= ").push_bind(after.0);
        }
        query.push(" and d.operation >= ").push_bind(after.0);
        query.push(" and (d.operation, d.route) > (").push_bind(after.0);
        query.push(", ").push_bind(after.1).push(") order by 1, 2 limit ").push_bind(BATCH);
        query.build_query_as().persistent(false).fetch_all(db).await
    }

    fn sends_again(&self) -> bool {
        matches!(self.command, OperatorCommand::Replay { .. } | OperatorCommand::Reopen)
    }

    /// Whether this is a replay that the rule allows only because the person accepts the risk.
    fn could_double(&self, locked: &mut LockedDeliveries<'_>, index: usize) -> bool {
        let mut is_refused = false;
        if self.command == (OperatorCommand::Replay { despite_risk: true }) {
            locked.apply(index, |rule, current| {
                let cautious = OperatorCommand::Replay { despite_risk: false };
                is_refused = rule.on_command(current, cautious).is_err();
                current.clone()
            });
        }
        is_refused
    }

    fn apply(
        &self,
        locked: &mut LockedDeliveries<'_>,
        index: usize,
        earliest: Option<Time>,
    ) -> Result<(), &'static str> {
        let delivery = &locked.deliveries[index];
        if self.sends_again() && delivery.is_erased {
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
        let mut outcome = Ok(());
        locked.apply(index, |rule, current| match rule.on_command(current, self.command) {
            Ok(mut current) => {
                current.due_at = current.due_at.map(|due| due.max(earliest.unwrap_or(due)));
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

    /// The operations are joined only if the filter needs them, since that is most of the cost.
    fn push_routed(&self, query: &mut QueryBuilder<Postgres>) {
        query.push(" from onceward.delivery d join onceward.route r on r.key = d.route");
        if self.filter.reads_operation() {
            query.push(" join onceward.operation o on o.key = d.operation");
            self.filter.on_operation(query);
        }
        query.push(" where d.operation <= ").push_bind(self.last_operation);
        query.push(" and r.lane <> ").push_bind(NOWHERE_KEY);
        self.filter.on_delivery(query);
    }

    fn push_unrouted(&self, query: &mut QueryBuilder<Postgres>) {
        query.push(" from onceward.unrouted u join onceward.operation o on o.key = u.operation where o.key <= ");
        query.push_bind(self.last_operation);
        self.filter.on_operation(query);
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
    }

    /// Cancels a batch of the operations that have no destination yet. Returns whether it found any.
    async fn cancel_unrouted(&self, db: &mut PgConnection, job: &Job) -> sqlx::Result<bool> {
        let mut query = QueryBuilder::new("select u.operation");
        self.push_unrouted(&mut query);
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
        match job.save(&mut tx, &Batch { subjects, ..Batch::default() }, (0, 0)).await? {
            true => tx.commit().await?,
            false => tx.rollback().await?,
        }
        Ok(!keys.is_empty())
    }
}

/// A delivery as the decision log names it, with the state that it had `before`.
pub(super) fn subject(delivery: &Delivery, before: &DeliveryState) -> Subject {
    let Delivery { key, route, id, .. } = delivery;
    let awaits_retry = before.state == State::Pending && !super::replays::is_replay(before);
    Subject {
        former_due_at: before
            .due_at
            .filter(|at| awaits_retry && !onceward_runtime::job::is_mark(*at)),
        delivery: Some(*key),
        detail: Some(format!("to {}, which was {}", route.destination, before.state)),
        former_reason: before.reason.filter(|_| before.state.is_stopped()).map(Into::into),
        ..Subject::operation(&route.sender, &route.sender, id)
    }
}
