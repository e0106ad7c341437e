//! Reads and writes the rows of flows. Whoever writes one holds the lock of its scope.

use std::collections::BTreeMap;

use onceward_protocol::Time;
use onceward_protocol::flow::Flow;
use serde::Serialize;
use sqlx::postgres::PgRow;
use sqlx::types::Json;
use sqlx::{PgConnection, Row};

use super::Scope;

/// A flow's row, as `save_flows.sql` takes it.
#[derive(Default, Serialize)]
pub(super) struct FlowRow {
    /// None for the flow of a whole step, until it is first written.
    #[serde(skip)]
    pub(super) key: Option<i64>,
    pub(super) state: Flow,
    /// When to look at it next if an attempt is queued, and if a check is. None keeps its place.
    pub(super) attempt_at: Option<Time>,
    pub(super) check_at: Option<Time>,
    pub(super) is_full: bool,
    /// The deliveries in flight. None leaves the stored ones as they are.
    pub(super) sent_operations: Option<Vec<i64>>,
    pub(super) sent_routes: Option<Vec<i32>>,
    #[serde(skip)]
    pub(super) ready_at: Option<Time>,
}

impl FlowRow {
    pub(super) fn decode(row: &PgRow, scope: &Scope) -> sqlx::Result<Self> {
        // A state that a later release wrote in another form is only a reason to start afresh.
        let mut state = row.try_get::<Json<Flow>, _>("state").map(|it| it.0).unwrap_or_default();
        if row.try_get::<Option<i64>, _>("post")? != Some(scope.post) {
            // The new terms may have mended whatever was failing.
            state.breaker = Default::default();
        }
        let (key, ready_at) = (row.try_get("key")?, row.try_get("ready_at")?);
        Ok(Self { key, state, ready_at, ..Self::default() })
    }

    /// Has a flow with queued deliveries looked at soon, without losing its place in the round.
    pub(super) fn look_again(&mut self, now: Time) {
        let at = self.ready_at.map_or(now, |at| at.min(now));
        (self.attempt_at, self.check_at, self.is_full) = (Some(at), Some(at), false);
    }
}

/// The flow of a step that has no `limit_by`, and the time.
pub(super) async fn read_whole(
    db: &mut PgConnection,
    scope: &Scope,
) -> sqlx::Result<(FlowRow, Time)> {
    let read = "select now(), key, post, ready_at, state from (select) one
        left join onceward.flow on (value, sender, step, lane) = ('', $1, $2, $3)";
    let read = sqlx::query(read).bind(&scope.sender).bind(&scope.step).bind(&scope.lane);
    let row = read.fetch_one(db).await?;
    Ok((FlowRow::decode(&row, scope)?, row.try_get("now")?))
}

pub(super) async fn read(
    tx: &mut PgConnection,
    scope: &Scope,
    keys: Vec<i64>,
) -> sqlx::Result<Vec<FlowRow>> {
    // A database that has gone back in time may have given a key to another scope. `|| ''` hides
    // that condition from the indexes, so that the rows are found by their keys.
    let read = "select key, post, ready_at, state from onceward.flow
        where key = any($1) and (sender || '', step || '', lane || '') = ($2, $3, $4)";
    let read = sqlx::query(read).bind(keys).bind(&scope.sender).bind(&scope.step).bind(&scope.lane);
    read.fetch_all(tx).await?.iter().map(|row| FlowRow::decode(row, scope)).collect()
}

pub(super) async fn save(
    tx: &mut PgConnection,
    scope: &Scope,
    flows: &[FlowRow],
) -> sqlx::Result<()> {
    let mut by_key = BTreeMap::new();
    for flow in flows {
        let key = match flow.key {
            Some(key) => key,
            None => create_whole(tx, scope).await?,
        };
        by_key.insert(key, flow);
    }
    let save = sqlx::query(include_str!("../sql/save_flows.sql"));
    let save =
        save.bind(Vec::from_iter(by_key.keys().copied())).bind(Json(&by_key)).bind(scope.post);
    save.execute(tx).await.map(drop)
}

async fn create_whole(tx: &mut PgConnection, scope: &Scope) -> sqlx::Result<i64> {
    let create = "insert into onceward.flow (value, sender, step, lane, post)
        values ('', $1, $2, $3, $4) returning key";
    let create = sqlx::query_scalar(create).bind(&scope.sender).bind(&scope.step).bind(&scope.lane);
    create.bind(scope.post).fetch_one(tx).await
}
