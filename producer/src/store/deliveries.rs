//! Locks deliveries, and writes them back.

use std::collections::HashMap;
use std::sync::Arc;

use onceward_protocol::Time;
use onceward_protocol::identity::{Fingerprint, Hash};
use onceward_protocol::result::StoredResult;
use onceward_protocol::rule::DeliveryState;
use onceward_runtime::row::{column, parsed, parsed_if_set};
use sqlx::postgres::{PgArguments, PgRow};
use sqlx::query::Query;
use sqlx::{PgConnection, Postgres, Row};

use super::routes::{self, Queue, Route};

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
    pub(crate) log: DeliveryState,
    /// The log as the database has it.
    pub(super) stored: DeliveryState,
    /// The latest news, in words.
    pub(super) detail: Option<String>,
    /// Set when it has just become final.
    pub(super) result: Option<StoredResult>,
    pub(super) outcomes: i32,
    ordering_key: Option<String>,
    turn: Option<String>,
}

impl Delivery {
    pub(crate) fn fingerprint(&self) -> Fingerprint {
        Fingerprint { kind: self.route.kind.clone(), sha256: self.sha256 }
    }

    /// Whether the router should look at its line. A holder that has stopped may have to give way.
    fn moves_line(&self) -> bool {
        let has_stopped = self.log.state.is_stopped() && !self.stored.state.is_stopped();
        self.next_turn() != self.turn.as_deref() || (has_stopped && self.turn.is_some())
    }

    /// Its place in its line after this change: a final delivery leaves, a reopened one rejoins.
    fn next_turn(&self) -> Option<&str> {
        let has_left = self.log.state.is_final() && self.log.due_at.is_none();
        (self.ordering_key.is_some() && !has_left)
            .then(|| self.turn.as_deref().unwrap_or("waiting"))
    }
}

/// Which deliveries to lock.
pub(crate) enum Pick<'a> {
    /// Up to so many from each queue, longest due first, passing over those that others hold.
    Due(&'a [(&'a Queue, usize)]),
    /// These.
    Keys(&'a [Key]),
    /// Those of a sender with these IDs and in these lanes.
    Ids { sender: &'a str, ids: &'a [&'a str], lanes: &'a [&'a str] },
}

/// Wraps a selection of locked rows `d` with what the ledger needs of their operations.
macro_rules! with_operations {
    ($locked:literal) => {
        concat!(
            "select now(), d.operation, d.route, d.state, d.attempt, d.spent, d.in_doubt, d.first_sent_at,
                d.budget_from, d.lease_ends_at, d.due_at, d.why, d.detail, d.outcomes, d.turn,
                d.reopened_after, o.*
            from (", $locked, ") d, lateral (
                select id, sha256, ordering_key, was_escaped, octet_length(payload) as payload_bytes
                from onceward.operation where key = d.operation limit 1
            ) o"
        )
    };
}

impl<'a> Pick<'a> {
    /// Whoever waits for locks takes them in key order, so no two can deadlock.
    fn query(&self) -> Query<'a, Postgres, PgArguments> {
        match *self {
            Self::Due(queues) => sqlx::query(with_operations!(
                "select due.* from unnest($1::integer[], $2::text[], $3::bigint[]) q (route, state, share), lateral (
                    select * from onceward.delivery d
                    where d.route = q.route and d.state = q.state and d.due_at <= now()
                    order by d.due_at, d.operation limit q.share for update skip locked
                ) due"
            ))
            .bind(column(queues, |(queue, _)| queue.route))
            .bind(column(queues, |(queue, _)| <&str>::from(queue.state)))
            .bind(column(queues, |(_, share)| *share as i64)),
            Self::Keys(keys) => sqlx::query(with_operations!(
                "select one.* from (
                    select distinct * from unnest($1::bigint[], $2::integer[]) order by 1, 2
                ) k (operation, route), lateral (
                    select * from onceward.delivery d where d.operation = k.operation and d.route = k.route for update
                ) one"
            ))
            .bind(column(keys, |key| key.0))
            .bind(column(keys, |key| key.1)),
            Self::Ids { sender, ids, lanes } => sqlx::query(with_operations!(
                "select one.* from (
                    select distinct found.key, r.key
                    from unnest($2::text[], $3::text[]) asked (id, lane), lateral (
                        select key, type from onceward.operation where sender = $1 and id = asked.id limit 1
                    ) found, lateral (
                        select key from onceward.route where sender = $1 and type = found.type and lane = asked.lane limit 1
                    ) r
                    order by 1, 2
                ) k (operation, route), lateral (
                    select * from onceward.delivery d where d.operation = k.operation and d.route = k.route for update
                ) one"
            ))
            .bind(sender)
            .bind(ids)
            .bind(lanes),
        }
    }
}

/// Locks the deliveries, and returns them with the database's time unless there are none.
pub(super) async fn lock(
    tx: &mut PgConnection,
    pick: Pick<'_>,
) -> sqlx::Result<(Vec<Delivery>, Option<Time>)> {
    let rows = pick.query().fetch_all(&mut *tx).await?;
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
        let log = read_log(row)?;
        Ok(Delivery {
            key,
            route: routes.get(&key.1).ok_or(sqlx::Error::RowNotFound)?.clone(),
            id: row.try_get("id")?,
            sha256: Hash(row.try_get("sha256")?),
            payload_bytes: row.try_get::<i32, _>("payload_bytes")? as usize,
            is_erased: erased.contains(&key.0),
            was_escaped: row.try_get::<Option<bool>, _>("was_escaped")?.is_some(),
            is_outcome_late: false,
            stored: log.clone(),
            log,
            detail: row.try_get("detail")?,
            result: None,
            outcomes: row.try_get("outcomes")?,
            ordering_key: row.try_get("ordering_key")?,
            turn: row.try_get("turn")?,
        })
    };
    let mut deliveries: Vec<Delivery> = rows.iter().map(read).collect::<sqlx::Result<_>>()?;
    if let Pick::Due(queues) = pick {
        // If the terms have changed since the queues were found, the caller may not serve them now.
        let posts = HashMap::<_, _>::from_iter(queues.iter().map(|(it, _)| (it.route, it.post)));
        deliveries.retain(|it| it.route.post.as_ref() == posts.get(&it.route.key));
    }
    Ok((deliveries, Some(first.try_get("now")?)))
}

fn read_log(row: &PgRow) -> sqlx::Result<DeliveryState> {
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
        why: parsed_if_set(row, "why")?,
    })
}

/// Writes the deliveries back, and returns whether any line has moved.
pub(super) async fn save(tx: &mut PgConnection, changed: &[&Delivery]) -> sqlx::Result<bool> {
    let moved: Vec<_> = changed.iter().filter(|delivery| delivery.moves_line()).collect();
    sqlx::query(
        "with moved as (
            insert into onceward.moved_key (sender, ordering_key) select * from unnest($17::text[], $18::text[])
        )
        update onceward.delivery d
        set state = n.state, attempt = n.attempt, spent = n.spent, in_doubt = n.in_doubt,
            first_sent_at = n.first_sent_at, budget_from = n.budget_from, lease_ends_at = n.lease_ends_at,
            due_at = case when n.turn is distinct from 'waiting' then n.due_at end,
            why = n.why, detail = n.detail, outcomes = n.outcomes, turn = n.turn, reopened_after = n.reopened_after,
            result = case when n.state = d.state then d.result else n.result end,
            result_cut = case when n.state = d.state then d.result_cut else n.result_cut end,
            changed_at = case when n.state = d.state then d.changed_at else now() end
        from unnest(
            $1::bigint[], $2::integer[], $3::text[], $4::integer[], $5::integer[], $6::boolean[],
            $7::timestamptz[], $8::timestamptz[], $9::timestamptz[], $10::timestamptz[], $11::text[],
            $12::text[], $13::integer[], $14::text[], $15::text[], $16::boolean[], $19::integer[]
        ) n (operation, route, state, attempt, spent, in_doubt, first_sent_at, budget_from,
            lease_ends_at, due_at, why, detail, outcomes, turn, result, result_cut, reopened_after)
        where (d.operation, d.route) = (n.operation, n.route)",
    )
    .bind(column(changed, |delivery| delivery.key.0))
    .bind(column(changed, |delivery| delivery.key.1))
    .bind(column(changed, |delivery| <&str>::from(delivery.log.state)))
    .bind(column(changed, |delivery| delivery.log.attempt))
    .bind(column(changed, |delivery| delivery.log.spent))
    .bind(column(changed, |delivery| delivery.log.in_doubt))
    .bind(column(changed, |delivery| delivery.log.first_sent_at))
    .bind(column(changed, |delivery| delivery.log.budget_from))
    .bind(column(changed, |delivery| delivery.log.lease_ends_at))
    .bind(column(changed, |delivery| delivery.log.due_at))
    .bind(column(changed, |delivery| delivery.log.why.map(<&str>::from)))
    .bind(column(changed, |delivery| delivery.detail.as_deref()))
    .bind(column(changed, |delivery| delivery.outcomes))
    .bind(column(changed, |delivery| delivery.next_turn()))
    .bind(column(changed, |delivery| delivery.result.as_ref().map(|result| result.json.as_str())))
    .bind(column(changed, |delivery| delivery.result.as_ref().is_some_and(|result| result.cut)))
    .bind(column(&moved, |delivery| delivery.route.sender.as_str()))
    .bind(column(&moved, |delivery| delivery.ordering_key.as_deref()))
    .bind(column(changed, |delivery| delivery.log.reopened_after))
    .execute(tx)
    .await?;
    Ok(!moved.is_empty())
}
