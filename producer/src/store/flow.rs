//! Applies flow control to the due deliveries of one step and destination, across all relays.
//!
//! A task calls [`admit`] instead of locking due deliveries itself, and the HTTP task tells the
//! breaker of its attempts with [`record`]. The decisions are those of [`onceward_protocol::flow`].
//!
//! Relays take turns through one advisory lock for each [`Scope`], which protects all its flows and
//! their queues. Nobody waits for that lock, so a task goes on to its other steps.

mod by_value;
mod rows;
mod sweep;
mod whole;

use std::collections::HashMap;
use std::time::Duration;

use onceward_protocol::Time;
use onceward_protocol::flow::{Control, Limits, Verdict};
use onceward_protocol::policy::RetryPolicy;
use sqlx::{Connection, PgConnection};

pub(crate) use self::sweep::sweep;
use super::deliveries::Key;
use super::routes::{self, DueGroup};
use super::terms::TermsInForce;
use super::transitions::LockedDeliveries;

/// How soon to try again when another relay has the lock.
pub(crate) const WHEN_BUSY: Duration = Duration::from_millis(5);

/// One destination of one step, under the terms in force. It has one flow, or one for each value.
#[derive(Clone)]
pub(crate) struct Scope {
    sender: String,
    pub(crate) step: String,
    lane: String,
    destination: String,
    post: i64,
    pub(crate) limits: Limits,
    pub(crate) policy: RetryPolicy,
}

impl Scope {
    /// Sorts due groups into their scopes.
    pub(crate) fn split(sender: &str, groups: Vec<DueGroup>) -> Vec<(Self, Vec<DueGroup>)> {
        let mut by_scope = HashMap::<_, Vec<DueGroup>>::new();
        for group in groups {
            by_scope.entry((group.post, group.destination.name.clone())).or_default().push(group);
        }
        let scope = |DueGroup { step, post, destination, .. }: &DueGroup| Self {
            sender: sender.to_owned(),
            step: step.clone(),
            lane: routes::destination_key(destination).to_owned(),
            destination: destination.name.clone(),
            post: *post,
            limits: destination.limits.clone().unwrap_or_default(),
            policy: destination.policy.clone(),
        };
        by_scope.into_values().map(|groups| (scope(&groups[0]), groups)).collect()
    }

    pub(crate) fn is_in_force(&self, terms: &TermsInForce) -> bool {
        terms.of(&self.step).is_some_and(|step| step.post == self.post)
    }

    fn control(&self, now: Time) -> Control<'_> {
        Control { limits: &self.limits, policy: &self.policy, now }
    }

    async fn try_lock(&self, tx: &mut PgConnection) -> sqlx::Result<Option<Time>> {
        try_lock(tx, &self.sender, &self.step, &self.lane).await
    }
}

/// Takes a scope's lock until the transaction ends, and returns the time. None if another has it.
async fn try_lock(
    tx: &mut PgConnection,
    sender: &str,
    step: &str,
    lane: &str,
) -> sqlx::Result<Option<Time>> {
    let lock = "select now() where pg_try_advisory_xact_lock(
        hashtextextended('onceward.flow/' || $1 || '/' || $2 || '/' || $3, 0))";
    sqlx::query_scalar(lock).bind(sender).bind(lane).bind(step).fetch_optional(tx).await
}

/// The deliveries that may go now. They count against the limits once the caller commits.
pub(crate) struct Admitted<'c, 'g> {
    pub(crate) locked: LockedDeliveries<'c>,
    /// The groups that deliveries were asked of, with how many.
    pub(crate) tried: Vec<(&'g DueGroup, usize)>,
    /// Under `limit_by`, the key of each delivery's flow.
    pub(crate) flows: HashMap<Key, i64>,
    /// How soon more may be admitted, if that is sooner than the caller would look anyway.
    pub(crate) wait: Duration,
}

/// Locks up to `wanted` due deliveries of the groups, as far as the scope's limits and breaker allow.
/// Returns None if another relay is doing the same.
pub(crate) async fn admit<'c, 'g>(
    db: &'c mut PgConnection,
    scope: &Scope,
    groups: &'g [DueGroup],
    wanted: usize,
) -> sqlx::Result<Option<Admitted<'c, 'g>>> {
    let tx = db.begin().await?;
    match &scope.limits.limit_by {
        None => whole::admit(tx, scope, groups, wanted).await,
        Some(header) => by_value::admit(tx, scope, header, groups, wanted).await,
    }
}

/// An attempt that has ended, or that was admitted and then not made.
pub(crate) struct Ended {
    /// See [`Admitted::flows`].
    pub(crate) flow: Option<i64>,
    pub(crate) operation: i64,
    pub(crate) verdict: Verdict,
}

/// Tells the breakers what came of attempts, in the order in which they ended. Under `limit_by`, it
/// also has their values looked at again. Returns false if another relay has the lock.
pub(crate) async fn record(
    db: &mut PgConnection,
    scope: &Scope,
    ended: &[Ended],
) -> sqlx::Result<bool> {
    let is_by_value = scope.limits.limit_by.is_some();
    if !is_by_value {
        // While all is well, this read is all that a breaker costs.
        let (stored, now) = rows::read_whole(db, scope).await?;
        let mut flow = stored.state.clone();
        ended.iter().for_each(|it| scope.control(now).learn(&mut flow, it.operation, it.verdict));
        if flow == stored.state {
            return Ok(true);
        }
    }
    let mut tx = db.begin().await?;
    let Some(now) = scope.try_lock(&mut tx).await? else {
        return tx.rollback().await.map(|()| false);
    };
    let mut flows = match is_by_value {
        true => rows::read(&mut tx, scope, ended.iter().filter_map(|it| it.flow).collect()).await?,
        false => vec![rows::read_whole(&mut tx, scope).await?.0],
    };
    let mut changes = Vec::new();
    for flow in &mut flows {
        let was_open = flow.state.breaker.open_since().is_some();
        for it in ended.iter().filter(|it| !is_by_value || it.flow == flow.key) {
            scope.control(now).learn(&mut flow.state, it.operation, it.verdict);
        }
        let is_open = flow.state.breaker.open_since().is_some();
        changes.extend((is_open != was_open).then_some(is_open));
        flow.look_again(now);
    }
    rows::save(&mut tx, scope, &flows).await?;
    tx.commit().await?;
    let Scope { step, destination, .. } = scope;
    for is_open in changes {
        match is_open {
            true => tracing::warn!(step, destination, "a circuit breaker has opened"),
            false => tracing::info!(step, destination, "a circuit breaker has closed"),
        }
    }
    Ok(true)
}

/// The wait from `now` until `at`. A time that has come already gives the shortest wait if this round
/// has made progress. Otherwise something else is in the way, and the caller's own polling applies.
fn wait_until(at: Option<Time>, now: Time, has_progressed: bool) -> Duration {
    const SHORTEST: Duration = Duration::from_millis(1);
    match at.map(|at| (at - now).to_std().unwrap_or_default()) {
        Some(wait) if has_progressed || !wait.is_zero() => wait.max(SHORTEST),
        _ => Duration::MAX,
    }
}
