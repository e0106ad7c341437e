//! Moves our own types in and out of rows.

use std::str::FromStr;
use std::time::Duration;

use onceward_protocol::result::StoredResult;
use serde_json::value::RawValue;
use sqlx::Row;
use sqlx::postgres::PgRow;
use sqlx::postgres::types::PgInterval;

/// Reads a text column that names a variant.
pub fn parsed<T: FromStr>(row: &PgRow, column: &str) -> sqlx::Result<T> {
    parsed_if_set(row, column)?
        .ok_or_else(|| sqlx::Error::Decode(format!("{column} is null").into()))
}

/// Reads a text column that names a variant, or is null.
pub fn parsed_if_set<T: FromStr>(row: &PgRow, column: &str) -> sqlx::Result<Option<T>> {
    let unknown =
        |text| sqlx::Error::Decode(format!("unknown {column} {text:?}; upgrade Onceward").into());
    row.try_get::<Option<&str>, _>(column)?
        .map(|text| text.parse().map_err(|_| unknown(text)))
        .transpose()
}

/// Reads the columns `result` and `result_cut`.
pub fn stored_result(row: &PgRow) -> sqlx::Result<Option<StoredResult>> {
    let json: Option<String> = row.try_get("result")?;
    json.map(|json| Ok(StoredResult { json, cut: row.try_get("result_cut")? })).transpose()
}

/// One field of each item, as an array to bind.
pub fn column<'a, T, V>(items: &'a [T], field: impl Fn(&'a T) -> V) -> Vec<V> {
    items.iter().map(field).collect()
}

/// sqlx refuses a `Duration` that has nanoseconds.
pub fn interval(span: Duration) -> PgInterval {
    let microseconds = span.min(onceward_protocol::policy::LONGEST).as_micros() as i64;
    PgInterval { months: 0, days: 0, microseconds }
}

/// JSON that a text column holds, to be set into a report as it is.
#[derive(Clone, Debug, serde::Serialize)]
pub struct JsonText(pub Option<Box<RawValue>>);

impl TryFrom<Option<String>> for JsonText {
    type Error = serde_json::Error;

    fn try_from(text: Option<String>) -> Result<Self, Self::Error> {
        text.map(RawValue::from_string).transpose().map(Self)
    }
}

impl TryFrom<String> for JsonText {
    type Error = serde_json::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Some(text).try_into()
    }
}
