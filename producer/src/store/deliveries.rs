//! Locks deliveries, reads them and writes them back. [`super::transitions`] decides what changes.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use onceward_protocol::Time;
use onceward_protocol::identity::{Fingerprint, Hash};
use onceward_protocol::result::StoredResult;
use onceward_protocol::rule::{DeliveryState, Rule};
use onceward_runtime::pause::Pause;
use onceward_runtime::row::{column, parsed, parsed_if_set};
use sqlx::postgres::{PgArguments, PgRow};
use sqlx::query::Query;
use sqlx::{PgConnection, Postgres, Row};
use strum::{EnumString, IntoStaticStr};

use super::routes::{self, DueGroup, Route};

/// An operation's key and a route's.
pub(crate) type Key = (i64, i32);

/// A locked delivery.
pub(crate) struct Delivery {
    pub(crate) key: Key,
    pub(crate) route: Arc<Route>,
    pub(crate) id: String,
    pub(crate) sha256: Hash,
    pub(crate) payload_bytes: usize,
    pub(crate) is_erased: bool,
    /// See [`super::unreadable`].
    pub(super) was_escaped: bool,
    /// Whether to enqueue its outcome although its state has not changed.
    pub(super) is_outcome_late: bool,
    /// Whether this transaction sends it in a run, behind another.
    pub(super) is_follower: bool,
    /// Its state with the changes that this transaction has made.
    pub(crate) current: DeliveryState,
    /// Its state as the database has it.
    pub(super) stored: DeliveryState,
    /// The latest event, in words.
    pub(super) detail: Option<String>,
    /// Set when it has just become final.
    pub(super) result: Option<StoredResult>,
    /// How many outcomes it has handed to `on_outcome`.
    pub(super) outcomes: i32,
    ordering_key: Option<String>,
    /// None unless it has an ordering key and is unfinished.
    position: Option<Position>,
}

/// Where a delivery is in its partition: among those with the same ordering key and destination.
/// It is stored in the column `turn`.
#[derive(Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr)]
enum Position {
    #[strum(serialize = "holding")]
    Head,
    #[strum(serialize = "waiting")]
    Waiting,
}

impl Delivery {
    pub(crate) fn fingerprint(&self) -> Fingerprint {
        Fingerprint { kind: self.route.kind.clone(), sha256: self.sha256 }
    }

    /// Whether it has to wait for an earlier delivery with its ordering key.
    pub(crate) fn is_behind_another(&self) -> bool {
        self.position == Some(Position::Waiting)
    }

    /// Whether it is the first unfinished delivery with its ordering key.
    pub(super) fn is_head(&self) -> bool {
        self.position == Some(Position::Head)
    }

    /// Whether an attempt that this transaction starts may travel in a pack.
    pub(super) fn may_pack(&self) -> bool {
        let rule = Rule { policy: &self.route.policy, now: Time::default(), jitter: 0.0 };
        rule.may_pack(&self.stored)
    }

    /// Its due time after this change. No search for due work should meet one that waits its turn.
    fn next_due_at(&self) -> Option<Time> {
        let waits = self.next_position() == Some(Position::Waiting);
        self.current.due_at.filter(|_| !waits || self.current.is_checked_out_of_turn())
    }

    /// Whether the router should look at its partition. A head that has stopped may be demoted.
    fn may_change_head(&self) -> bool {
        let has_stopped = self.current.state.is_stopped() && !self.stored.state.is_stopped();
        self.next_position() != self.position || (has_stopped && self.position.is_some())
    }

    /// Its position after this change. A final delivery leaves its partition, and a reopened one
    /// joins it again.
    fn next_position(&self) -> Option<Position> {
        let has_left = self.current.state.is_final() && self.current.due_at.is_none();
        (self.ordering_key.is_some() && !has_left)
            .then(|| self.position.unwrap_or(Position::Waiting))
    }
}

/// Which deliveries to lock.
pub(crate) enum Selection<'a> {
    /// Up to the given number from each group, longest due first. Locked ones are skipped.
    Due(&'a [(&'a DueGroup, usize)]),
    /// The same, starting with those that came due last.
    LastDue(&'a [(&'a DueGroup, usize)]),
    /// The ones with these keys.
    Keys(&'a [Key]),
    /// The ones with these keys that nobody else has locked.
    Free(&'a [Key]),
    /// For each ID, the delivery to the receiver at the same index.
    Ids { sender: &'a str, ids: &'a [&'a str], receivers: &'a [&'a str] },
}

/// Wraps one of the statements that lock deliveries with what is read of them and their operations.
macro_rules! with_operations {
    ($file:literal) => {
        concat!("with d as (", include_str!($file), ")", include_str!("sql/read_locked.sql"))
    };
}

impl<'a> Selection<'a> {
    fn query(&self) -> Query<'a, Postgres, PgArguments> {
        let of_groups = |sql: &'static str, groups: &[(&DueGroup, usize)]| {
            sqlx::query(sql)
                .bind(column(groups, |(group, _)| group.route))
                .bind(column(groups, |(group, _)| <&str>::from(group.state)))
                .bind(column(groups, |(_, share)| *share as i64))
        };
        match *self {
            Self::Due(groups) => of_groups(with_operations!("sql/lock_due.sql"), groups),
            Self::LastDue(groups) => of_groups(with_operations!("sql/lock_last_due.sql"), groups),
            Self::Keys(keys) => sqlx::query(with_operations!("sql/lock_by_key.sql"))
                .bind(column(keys, |key| key.0))
                .bind(column(keys, |key| key.1)),
            Self::Free(keys) => sqlx::query(with_operations!("sql/lock_followers.sql"))
                .bind(column(keys, |key| key.0))
                .bind(column(keys, |key| key.1)),
            Self::Ids { sender, ids, receivers } => {
                sqlx::query(with_operations!("sql/lock_by_id.sql"))
                    .bind(sender)
                    .bind(ids)
                    .bind(receivers)
            }
        }
    }
}

/// Locks the deliveries, and returns them with the database's time unless there are none.
pub(super) async fn lock(
    tx: &mut PgConnection,
    selection: Selection<'_>,
) -> sqlx::Result<(Vec<Delivery>, Option<Time>)> {
    let rows = selection.query().fetch_all(&mut *tx).await?;
    let Some(first) = rows.first() else { return Ok((Vec::new(), None)) };
    // The statement above reads operations as they were before it waited for the locks, so it would
    // miss an erasure that it waited for.
    let erased: Vec<i64> =
        sqlx::query_scalar("select key from onceward.operation where key = any($1) and erased")
            .bind(rows.iter().map(|row| row.try_get("operation")).collect::<Result<Vec<i64>, _>>()?)
            .fetch_all(&mut *tx)
            .await?;
    let routes =
        routes::load(tx, rows.iter().map(|row| row.try_get("route")).collect::<Result<_, _>>()?)
            .await?;
    let read = |row: &PgRow| {
        let key: Key = (row.try_get("operation")?, row.try_get("route")?);
        let current = read_state(row)?;
        Ok(Delivery {
            key,
            route: routes.get(&key.1).ok_or(sqlx::Error::RowNotFound)?.clone(),
            id: row.try_get("id")?,
            sha256: Hash(row.try_get("sha256")?),
            payload_bytes: row.try_get::<i32, _>("payload_bytes")? as usize,
            is_erased: erased.contains(&key.0),
            was_escaped: row.try_get::<Option<bool>, _>("was_escaped")?.is_some(),
            is_outcome_late: false,
            is_follower: false,
            stored: current.clone(),
            current,
            detail: row.try_get("detail")?,
            result: None,
            outcomes: row.try_get("outcomes")?,
            ordering_key: row.try_get("ordering_key")?,
            position: parsed_if_set(row, "turn")?,
        })
    };
    let mut deliveries: Vec<Delivery> = rows.iter().map(read).collect::<sqlx::Result<_>>()?;
    if let Selection::Due(groups) | Selection::LastDue(groups) = selection {
        // If the terms have changed since the groups were found, the caller may not serve them now.
        let posts = HashMap::<_, _>::from_iter(groups.iter().map(|(it, _)| (it.route, it.post)));
        deliveries.retain(|it| it.route.post.as_ref() == posts.get(&it.route.key));
    }
    Ok((deliveries, Some(first.try_get("now")?)))
}

fn read_state(row: &PgRow) -> sqlx::Result<DeliveryState> {
    Ok(DeliveryState {
        state: parsed(row, "state")?,
        attempt: row.try_get("attempt")?,
        spent: row.try_get("spent")?,
        reopened_after: row.try_get("reopened_after")?,
        in_doubt: row.try_get("in_doubt")?,
        first_sent_at: row.try_get("first_sent_at")?,
        budget_from: row.try_get("budget_from")?,
        lease_ends_at: row.try_get("lease_ends_at")?,
        due_at: row.try_get("due_at")?,
        reason: parsed_if_set(row, "why")?,
    })
}

/// Writes the deliveries back, and returns whether any ordering key may have a new head.
pub(super) async fn save(tx: &mut PgConnection, changed: &[&Delivery]) -> sqlx::Result<bool> {
    let moved = changed.iter().filter(|delivery| delivery.may_change_head());
    let changed_keys = moved.map(|it| (it.route.sender.as_str(), it.ordering_key.as_deref()));
    let changed_keys = Vec::from_iter(HashSet::<_>::from_iter(changed_keys));
    sqlx::query(include_str!("sql/save_deliveries.sql"))
        .bind(column(changed, |delivery| delivery.key.0))
        .bind(column(changed, |delivery| delivery.key.1))
        .bind(column(changed, |delivery| <&str>::from(delivery.current.state)))
        .bind(column(changed, |delivery| delivery.current.attempt))
        .bind(column(changed, |delivery| delivery.current.spent))
        .bind(column(changed, |delivery| delivery.current.in_doubt))
        .bind(column(changed, |delivery| delivery.current.first_sent_at))
        .bind(column(changed, |delivery| delivery.current.budget_from))
        .bind(column(changed, |delivery| delivery.current.lease_ends_at))
        .bind(column(changed, |delivery| delivery.next_due_at()))
        .bind(column(changed, |delivery| delivery.current.reason.map(<&str>::from)))
        .bind(column(changed, |delivery| delivery.detail.as_deref()))
        .bind(column(changed, |delivery| delivery.outcomes))
        .bind(column(changed, |delivery| delivery.next_position().map(<&str>::from)))
        .bind(column(changed, |delivery| {
            delivery.result.as_ref().map(|result| result.json.as_str())
        }))
        .bind(column(changed, |delivery| delivery.result.as_ref().is_some_and(|result| result.cut)))
        .bind(column(changed, |delivery| delivery.current.reopened_after))
        .bind(column(&changed_keys, |(sender, _)| *sender))
        .bind(column(&changed_keys, |(_, ordering_key)| *ordering_key))
        .execute(tx)
        .await?;
    Ok(!changed_keys.is_empty())
}

/// Empties an operation's payload and headers, and its deliveries' results and error text. The
/// caller has locked those deliveries.
pub(crate) async fn erase(tx: &mut PgConnection, operation: i64) -> sqlx::Result<()> {
    let erase = "with deliveries as (
            update onceward.delivery set result = null, result_cut = false, detail = null where operation = $1
        )
        update onceward.operation set payload = '', headers = null, erased = true where key = $1";
    sqlx::query(erase).bind(operation).execute(tx).await.map(drop)
}

/// Moves the deadlines of the deliveries that a pause has held, by as long as it held them.
pub(crate) async fn extend_deadlines(tx: &mut PgConnection, pause: &Pause) -> sqlx::Result<()> {
    let extend = sqlx::query(include_str!("sql/extend_deadlines.sql")).bind(&pause.service);
    extend.bind(&pause.kind).bind(&pause.destination).bind(pause.since).execute(tx).await.map(drop)
}

/// Which deliveries to have checked.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    /// The service that sent them.
    pub sender: &'a str,
    /// One destination, or all.
    pub destination: Option<&'a str>,
    /// Also those completed since this time, for a receiver that was restored from a backup.
    pub completed_since: Option<Time>,
}

/// Makes the deliveries that `reconcile` covers due for a check, and returns how many there are.
pub(crate) async fn mark_for_check(
    tx: &mut PgConnection,
    scope: Scope<'_>,
    dry_run: bool,
) -> sqlx::Result<i64> {
    let mark = sqlx::query_scalar(include_str!("sql/mark_for_check.sql")).bind(scope.sender);
    mark.bind(scope.destination).bind(scope.completed_since).bind(dry_run).fetch_one(tx).await
}
