//! Reads a delivery's log, as `ops show --json` prints it.

use std::time::Duration;

use serde_json::Value;
use sqlx::types::chrono::{DateTime, Utc};

/// One field of each entry, as in `each(&delivery["attempts"], "outcome")`. Null reads as `""`.
pub fn each<'a>(entries: &'a Value, field: &str) -> Vec<&'a str> {
    let entries = entries.as_array().expect("a list");
    entries.iter().map(|entry| entry[field].as_str().unwrap_or_default()).collect()
}

/// The time from one timestamp to a later one. Panics if they are in the other order.
#[track_caller]
pub fn between(earlier: &Value, later: &Value) -> Duration {
    let time = |value: &Value| -> DateTime<Utc> {
        value.as_str().and_then(|text| text.parse().ok()).expect("a timestamp")
    };
    let span = (time(later) - time(earlier)).to_std();
    span.unwrap_or_else(|_| panic!("{later} is before {earlier}"))
}
