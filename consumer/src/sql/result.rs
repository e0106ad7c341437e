//! Turns a column of any type into a stored result.

use onceward_protocol::result::{MAX_RESULT_BYTES, StoredResult};
use serde_json::value::RawValue;
use sqlx::encode::IsNull;
use sqlx::error::BoxDynError;
use sqlx::postgres::{PgArgumentBuffer, PgRow, PgTypeInfo};
use sqlx::{Encode, PgConnection, Postgres, Row, Type, TypeInfo, ValueRef};

use crate::Failure;

pub(super) async fn first_column(
    tx: &mut PgConnection,
    row: &PgRow,
) -> Result<Option<StoredResult>, Failure> {
    let Some(value) = row.try_get_raw(0).ok().filter(|value| !value.is_null()) else {
        return Ok(None);
    };
    let kind = value.type_info().into_owned();
    let json = match kind.name() {
        "VOID" => return Ok(None),
        "TEXT" | "VARCHAR" => return Ok(Some(StoredResult::string(row.try_get(0)?))),
        "BOOL" => row.try_get::<bool, _>(0)?.to_string(),
        "INT4" => row.try_get::<i32, _>(0)?.to_string(),
        "INT8" => row.try_get::<i64, _>(0)?.to_string(),
        "JSON" | "JSONB" => row.try_get::<&RawValue, _>(0)?.get().to_owned(),
        "RECORD" | "RECORD[]" => {
            return Err(Failure::error(
                "the statement returns an anonymous record; wrap it in to_jsonb()",
            ));
        }
        // PostgreSQL converts every other type for us, which costs a round trip.
        _ => {
            let echo = Echo { bytes: value.as_bytes().map_err(Failure::error)?, kind };
            sqlx::query_scalar("select to_json($1)::text")
                .bind(echo)
                .persistent(false)
                .fetch_one(tx)
                .await?
        }
    };
    Ok(Some(stored(json)))
}

/// Of a string that is too large, the first part of the string is kept, and not that of its JSON.
/// This must agree with `onceward._cut`, which cannot do that for a string with a NUL.
pub(super) fn stored(json: String) -> StoredResult {
    let is_too_large = json.len() > MAX_RESULT_BYTES;
    match is_too_large.then(|| serde_json::from_str::<String>(&json)) {
        Some(Ok(text)) if !text.contains('\0') => StoredResult::string(&text),
        _ => StoredResult::new(json),
    }
}

/// sqlx fails on its own catalog query when a statement returns a multirange.
pub(super) fn explain(error: sqlx::Error) -> Failure {
    match error {
        sqlx::Error::ColumnDecode { .. } => Failure::error(format!(
            "the statement returns a type that cannot be read; wrap it in to_jsonb() ({error})"
        )),
        other => other.into(),
    }
}

/// A value that is sent back to PostgreSQL exactly as it was received.
struct Echo<'a> {
    bytes: &'a [u8],
    kind: PgTypeInfo,
}

impl Type<Postgres> for Echo<'_> {
    fn type_info() -> PgTypeInfo {
        PgTypeInfo::with_name("unknown")
    }
}

impl Encode<'_, Postgres> for Echo<'_> {
    fn encode_by_ref(&self, buffer: &mut PgArgumentBuffer) -> Result<IsNull, BoxDynError> {
        buffer.extend_from_slice(self.bytes);
        Ok(IsNull::No)
    }

    fn produces(&self) -> Option<PgTypeInfo> {
        Some(self.kind.clone())
    }
}
