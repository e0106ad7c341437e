//! Handlers that are one SQL statement.

mod parameters;
mod prepared;
mod result;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use futures_util::TryStreamExt;
use onceward_protocol::result::StoredResult;
use onceward_protocol::text;
use onceward_protocol::text::without_bom;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};
use sqlx::postgres::PgTypeInfo;
use sqlx::types::Json;
use sqlx::{AssertSqlSafe, Executor, PgConnection, PgPool, Postgres, SqlSafeStr, SqlStr, Type};

pub(crate) use self::prepared::{Applied, FirstGroup, GroupEnd, GroupMember, Prepared, culprit};
use crate::Failure;
use crate::message::{Incoming, not_the_json_expected};
use crate::shared::Settings;

pub(crate) struct Statement {
    sql: SqlStr,
    /// The numbers of the parameters that it uses. The others are bound as null.
    uses: Vec<u32>,
    /// Set once PostgreSQL has said that it cannot be prepared to run inside a function.
    must_run_by_itself: AtomicBool,
}

/// The values of a statement's four parameters.
pub(crate) struct Arguments<'a> {
    id: &'a str,
    payload: Option<&'a RawValue>,
    metadata: Option<Value>,
    bytes: Option<&'a [u8]>,
}

impl Statement {
    pub(crate) fn new(sql: &str) -> Result<Self, String> {
        let uses = parameters::used(sql);
        if let Some(unknown) = uses.iter().find(|number| !(1..=4).contains(*number)) {
            return Err(format!(
                "sql uses ${unknown}; there are $1 (id), $2 (payload), $3 (metadata) and $4 (bytes)"
            ));
        }
        if sql.trim().is_empty() {
            return Err(
                "sql is empty; to accept a type and do nothing, write \"select\"".to_owned()
            );
        }
        // The SQL is the service's own configuration. Whatever a message brings is bound as a parameter.
        // sqlx caches statements by their text alone, so the comment tells this one from a Rust
        // handler's query with the same words and other parameters.
        let sql =
            AssertSqlSafe(Arc::<str>::from(format!("{sql}\n-- a SQL handler"))).into_sql_str();
        Ok(Self { sql, uses, must_run_by_itself: false.into() })
    }

    /// Fails if the statement uses the payload as JSON, and it is not.
    pub(crate) fn arguments<'a>(&self, message: &'a Incoming) -> Result<Arguments<'a>, Failure> {
        let parse = || serde_json::from_slice(without_bom(message.payload()));
        let payload = (self.uses.contains(&2).then(parse).transpose())
            .map_err(|error| message.explain(not_the_json_expected(error)))?;
        Ok(Arguments {
            id: &message.envelope.id,
            payload,
            metadata: self.uses.contains(&3).then(|| metadata(message)),
            bytes: self.uses.contains(&4).then(|| message.payload()),
        })
    }

    /// Runs the statement by itself. [`Prepared`] is the quicker way.
    pub(crate) async fn execute(
        &self,
        tx: &mut PgConnection,
        message: &Incoming,
    ) -> Result<Option<StoredResult>, Failure> {
        let Arguments { id, payload, metadata, bytes } = self.arguments(message)?;
        let query = sqlx::query(self.sql.clone()).bind(id).bind(payload.map(Json));
        let mut rows = query.bind(metadata).bind(bytes).fetch(&mut *tx);
        let first = rows.try_next().await.map_err(result::explain)?;
        // Read the other rows too, because they have effects and may fail.
        while first.is_some() && rows.try_next().await?.is_some() {}
        drop(rows);
        match first {
            Some(row) => result::first_column(tx, &row).await,
            None => Ok(None),
        }
    }
}

fn parameter_types() -> [PgTypeInfo; 4] {
    let (text, bytes) =
        (<String as Type<Postgres>>::type_info(), <[u8] as Type<Postgres>>::type_info());
    [text, Value::type_info(), Value::type_info(), bytes]
}

/// Warns of statements that PostgreSQL cannot prepare. The consumer starts all the same, since a
/// missing table may come with the next migration.
pub(crate) async fn warn_of_mistakes(pool: &PgPool, settings: &Settings) -> sqlx::Result<()> {
    for (kind, statement) in
        settings.handlers.iter().filter_map(|(kind, config)| Some((kind, config.handler.sql()?)))
    {
        if let Err(sqlx::Error::Database(error)) =
            pool.acquire().await?.prepare_with(statement.sql.clone(), &parameter_types()).await
        {
            tracing::warn!(
                r#type = kind,
                error = error.message(),
                "PostgreSQL cannot prepare this handler's SQL, so its messages will be parked until that is fixed"
            );
        }
    }
    Ok(())
}

pub(crate) fn metadata(message: &Incoming) -> Value {
    let Incoming { envelope, arrival, .. } = message;
    let clean = |text: &str| text::storable(text, usize::MAX);
    let headers = arrival.properties.headers.iter();
    let headers: Map<_, _> = headers
        .filter_map(|(name, value)| Some((clean(name), clean(&value.to_text()?).into())))
        .collect();
    json!({
        "id": envelope.id,
        "sender": envelope.sender,
        "type": envelope.fingerprint.kind,
        "sha256": envelope.fingerprint.sha256,
        "attempt": envelope.attempt,
        "content_type": message.content_type().map(clean),
        "correlation_id": arrival.properties.correlation_id.as_deref().map(clean),
        "headers": headers,
    })
}
