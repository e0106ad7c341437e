//! The first sender's application. In each transaction its callers enqueue operations, and record
//! for the checker what should become of them.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::time::Duration;

use fastrand::Rng;
use sqlx::{Connection, PgConnection};
use tokio::time::{sleep, timeout};

use super::progress::Progress;
use super::testbed::{GROUPED, Testbed, UNGROUPED};
use super::{Plan, Scenario};
use crate::checker::Expected;

/// A counter that numbers operations in commit order, without relying on any lock that `enqueue`
/// takes. Each transaction updates its one row last, and so holds that row's lock until it commits.
pub(super) const CLOCK: &str = "create table clock as select 0::bigint as tick";

/// The ID of each committed operation is this prefix and a number.
pub(super) const ID_PREFIX: &str = "op-";

/// Each span of this many operations has ordering keys of its own, so that the operations of one
/// key are close enough in time to race.
const KEY_SPAN: u32 = 1000;
const KEYS_IN_SPAN: u32 = 20;
/// The pause between batches while the load goes on only so that the faults have something to hit.
const TRICKLE_PAUSE: Duration = Duration::from_secs(1);

/// What was committed.
#[derive(Debug, Default)]
pub(super) struct Load {
    pub(super) operations: u32,
    pub(super) ungrouped: u32,
    pub(super) ordered: u32,
    pub(super) transient: BTreeSet<String>,
    pub(super) rejected: BTreeSet<String>,
    pub(super) poison: BTreeSet<String>,
    pub(super) enqueued_again: u32,
    pub(super) rolled_back: u32,
}

struct Order {
    id: String,
    total: i32,
    kind: &'static str,
    payload: String,
    key: Option<String>,
    expected: Expected,
    is_transient: bool,
}

pub(super) async fn run(plan: Plan, testbed: &Testbed, progress: &Progress) -> Load {
    let (next, load) = (Cell::new(0), RefCell::new(Load::default()));
    let batch_size = (plan.operations / 75).clamp(20, 200);
    // In the payments scenario each operation causes others, and faults last longer.
    let trickle_size =
        if plan.scenario == Scenario::Payments { batch_size / 2 } else { batch_size };
    let backlog = (plan.operations / 10).clamp(400, 6000);
    let call = async || {
        let mut caller = Caller { testbed, progress, connection: None };
        loop {
            let mut size = batch_size;
            if progress.faults_are_late.get() || next.get() >= plan.operations {
                sleep(TRICKLE_PAUSE).await;
                size = trickle_size;
            }
            progress
                .wait_until(|| progress.intended.get() < progress.applied.get() + backlog)
                .await;
            let first = next.get();
            let size = match plan.operations.saturating_sub(first) {
                _ if progress.is_stuck() => return,
                0 if progress.faults_are_over.get() => return,
                0 => size,
                left => left.min(size),
            };
            next.set(first + size);
            let mut random = Rng::with_seed(plan.seed ^ (u64::from(first) << 32));
            let mut batch = |prefix| {
                let orders = (first..first + size).map(|n| Order::draw(prefix, n, &mut random));
                let mut orders = Vec::from_iter(orders);
                // Enqueue locks each ordering key. Taking them in one order avoids a deadlock.
                orders.sort_by(|a, b| a.key.cmp(&b.key));
                orders
            };
            let (orders, void) = (batch(ID_PREFIX), batch("void-"));

            caller.transact_until_answered(&orders, true).await;
            load.borrow_mut().add(&orders);
            progress.intended.set(load.borrow().effects());
            match first / batch_size % 50 {
                3 => {
                    caller.transact_until_answered(&orders, true).await;
                    load.borrow_mut().enqueued_again += size;
                }
                7 => {
                    caller.transact_until_answered(&void, false).await;
                    load.borrow_mut().rolled_back += size;
                }
                _ => {}
            }
        }
    };
    tokio::join!(call(), call());
    load.into_inner()
}

impl Load {
    pub(super) fn effects(&self) -> u32 {
        self.operations - (self.rejected.len() + self.poison.len()) as u32
    }

    fn add(&mut self, orders: &[Order]) {
        for order in orders {
            self.operations += 1;
            self.ungrouped += u32::from(order.kind == UNGROUPED);
            self.ordered += u32::from(order.key.is_some());
            let ids = match order.expected {
                Expected::Rejected => &mut self.rejected,
                Expected::Poison => &mut self.poison,
                Expected::Applied if order.is_transient => &mut self.transient,
                Expected::Applied => continue,
            };
            ids.insert(order.id.clone());
        }
    }
}

impl Order {
    fn draw(prefix: &str, total: u32, random: &mut Rng) -> Self {
        // One failure makes a whole group run again in parts, so failures are rarer in groups.
        let (kind, odds) = if random.u32(..25) == 0 { (UNGROUPED, 50) } else { (GROUPED, 10_000) };
        let (expected, more) = match random.u32(..odds) {
            0 => (Expected::Poison, r#", "break": "poison""#),
            1 => (Expected::Poison, ", not JSON"),
            2 => (Expected::Rejected, r#", "reject": "no credit""#),
            3 | 4 => (Expected::Applied, r#", "fail_attempts": 1"#),
            5 => (Expected::Applied, r#", "fail_attempts": 3"#),
            _ => (Expected::Applied, ""),
        };
        // Poison gets no key, because it would rightly block that key until a person decides.
        let is_ordered = expected != Expected::Poison && random.u32(..10) == 0;
        let key =
            is_ordered.then(|| format!("{}/{}", total / KEY_SPAN, random.u32(..KEYS_IN_SPAN)));
        // The payload repeats the key, so that a handler can give it to what it enqueues.
        let key_field = key.as_ref().map(|key| format!(r#", "key": "{key}""#)).unwrap_or_default();
        Self {
            id: format!("{prefix}{total}"),
            total: total as i32,
            kind,
            payload: format!(r#"{{"total": {total}{key_field}{more}}}"#),
            key,
            expected,
            is_transient: more.contains("fail_attempts"),
        }
    }
}

struct Caller<'a> {
    testbed: &'a Testbed,
    progress: &'a Progress,
    connection: Option<PgConnection>,
}

impl Caller<'_> {
    /// Repeats the transaction until it hears how it ended, as an application would.
    async fn transact_until_answered(&mut self, orders: &[Order], commits: bool) {
        while !self.progress.is_stuck() {
            match timeout(Duration::from_secs(30), self.transact(orders, commits)).await {
                Ok(Ok(())) => return,
                Ok(Err(sqlx::Error::Database(error))) if !is_outage(&*error) => panic!("{error}"),
                _ => sleep(Duration::from_millis(100)).await,
            }
        }
    }

    async fn transact(&mut self, orders: &[Order], commits: bool) -> sqlx::Result<()> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => PgConnection::connect(self.testbed.callers.proxies[0].url()).await?,
        };
        let ids = Vec::from_iter(orders.iter().map(|order| &*order.id));
        let keys = Vec::from_iter(orders.iter().map(|order| order.key.as_deref()));
        let mut tx = connection.begin_with("begin; set local synchronous_commit = on").await?;
        sqlx::query(
            "select count(onceward.enqueue($1, kind, id, payload, ordering_key => key))
             from unnest($2, $3, $4, $5) as o (id, key, kind, payload)",
        )
        .bind(self.testbed.orders().service.name())
        .bind(&ids)
        .bind(&keys)
        .bind(Vec::from_iter(orders.iter().map(|order| order.kind)))
        .bind(Vec::from_iter(orders.iter().map(|order| &*order.payload)))
        .execute(&mut *tx)
        .await?;
        sqlx::query(
            "with now as (update clock set tick = tick + cardinality($1) returning tick)
             insert into intention select id, total, expected, key, tick - cardinality($1) + n, is_grouped
             from now, unnest($1, $2, $3, $4, $5)
                with ordinality as o (id, key, total, expected, is_grouped, n)
             on conflict do nothing",
        )
        .bind(&ids)
        .bind(&keys)
        .bind(Vec::from_iter(orders.iter().map(|order| order.total)))
        .bind(Vec::from_iter(orders.iter().map(|order| order.expected)))
        .bind(Vec::from_iter(orders.iter().map(|order| order.kind == GROUPED)))
        .execute(&mut *tx)
        .await?;
        if commits { tx.commit().await } else { tx.rollback().await }?;
        self.connection = Some(connection);
        Ok(())
    }
}

/// A lost connection, a deadlock, a full disk or a shutdown.
fn is_outage(error: &dyn sqlx::error::DatabaseError) -> bool {
    error.code().is_some_and(|code| ["08", "40", "53", "57"].contains(&&code[..2]))
}
