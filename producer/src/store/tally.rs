//! Counts deliveries by state, for the relay's gauges and for `status`.

use std::collections::BTreeMap;

use onceward_protocol::rule::State;
use serde::Serialize;
use sqlx::PgConnection;
use strum::VariantNames;

/// Deliveries by state. An operation that has no destination yet counts as one that is pending.
#[derive(Debug, Serialize)]
pub struct Tally {
    /// How many are in each state.
    #[serde(flatten)]
    pub states: BTreeMap<&'static str, i64>,
    /// The age of the oldest one that is not final.
    #[serde(skip)]
    pub oldest_unresolved_seconds: Option<f64>,
}

/// Counts the deliveries of one sender, or of all.
pub async fn tally(db: &mut PgConnection, sender: Option<&str>) -> sqlx::Result<Tally> {
    let rows: Vec<(String, i64, Option<f64>)> =
        sqlx::query_as(include_str!("sql/tally.sql")).bind(sender).fetch_all(db).await?;
    let count = |state: &str| rows.iter().find(|row| row.0 == state).map_or(0, |row| row.1);
    Ok(Tally {
        states: State::VARIANTS.iter().map(|state| (*state, count(state))).collect(),
        oldest_unresolved_seconds: rows
            .iter()
            .filter_map(|row| row.2)
            .filter(|age| *age >= 0.0)
            .reduce(f64::max),
    })
}
