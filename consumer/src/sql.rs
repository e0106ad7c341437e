//! Handlers that are one SQL statement.

mod parameters;
mod result;

use std::sync::Arc;

use futures_util::TryStreamExt;
use futures_util::future::BoxFuture;
use onceward_protocol::result::StoredResult;
use onceward_protocol::text;
use onceward_protocol::text::without_bom;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};
use sqlx::types::Json;
use sqlx::{AssertSqlSafe, Executor, PgPool, Postgres, SqlSafeStr, SqlStr, Type};

use crate::handler::SingleHandler;
use crate::message::{Incoming, not_the_json_expected};
use crate::shared::Settings;
use crate::{Failure, Tx};

pub(crate) struct Statement {
    sql: SqlStr,
    /// The numbers of the parameters that it uses. The others are bound as null.
    uses: Vec<u32>,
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
        Ok(Self { sql: AssertSqlSafe(Arc::<str>::from(sql)).into_sql_str(), uses })
    }

    async fn execute(
        &self,
        tx: &mut Tx<'_>,
        message: &Incoming,
    ) -> Result<Option<StoredResult>, Failure> {
        let parse = || serde_json::from_slice::<&RawValue>(without_bom(message.payload()));
        let payload = (self.uses.contains(&2).then(parse).transpose())
            .map_err(|error| message.explain(not_the_json_expected(error)))?;
        let mut rows = sqlx::query(self.sql.clone())
            .bind(&message.envelope.id)
            .bind(payload.map(Json))
            .bind(self.uses.contains(&3).then(|| metadata(message)))
            .bind(self.uses.contains(&4).then(|| message.payload()))
            .fetch(&mut **tx);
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

impl SingleHandler for Statement {
    fn sql(&self) -> Option<SqlStr> {
        Some(self.sql.clone())
    }

    fn call<'a>(
        &'a self,
        tx: &'a mut Tx<'_>,
        message: &'a Arc<Incoming>,
    ) -> BoxFuture<'a, Result<Option<StoredResult>, Failure>> {
        Box::pin(self.execute(tx, message))
    }
}

/// Warns of statements that PostgreSQL cannot prepare. The consumer starts all the same, since a
/// missing table may come with the next migration.
pub(crate) async fn warn_of_mistakes(pool: &PgPool, settings: &Settings) -> sqlx::Result<()> {
    let types = [
        <String as Type<Postgres>>::type_info(),
        Value::type_info(),
        Value::type_info(),
        <Vec<u8> as Type<Postgres>>::type_info(),
    ];
    for (kind, sql) in
        settings.handlers.iter().filter_map(|(kind, config)| Some((kind, config.handler.sql()?)))
    {
        if let Err(sqlx::Error::Database(error)) =
            pool.acquire().await?.prepare_with(sql, &types).await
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

fn metadata(message: &Incoming) -> Value {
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
