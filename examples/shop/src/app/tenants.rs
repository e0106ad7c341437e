//! Row-level security. No query of the application names a tenant: its transaction does.

use onceward_consumer::{Consumer, Failure, Message, Tx};
use sqlx::PgPool;

/// Begins a transaction that sees only this tenant's rows.
pub(crate) async fn begin(db: &PgPool, tenant: &str) -> sqlx::Result<Tx<'static>> {
    let mut tx = db.begin().await?;
    enter(&mut tx, tenant).await?;
    Ok(tx)
}

/// A consumer whose handlers see only the rows of their message's tenant, and whose follow-ups
/// inherit the tenant and the customer.
pub(crate) fn consumer(service: &str, db: PgPool) -> Consumer {
    Consumer::new(service, db).propagate(["tenant", "customer"]).around(
        async |tx, message, next| {
            enter(tx, &of(&message)?).await?;
            next.run(tx).await
        },
    )
}

pub(crate) fn of<T>(message: &Message<T>) -> Result<String, Failure> {
    message.header("tenant").ok_or_else(|| Failure::invalid("the message names no tenant"))
}

async fn enter(tx: &mut Tx<'_>, tenant: &str) -> sqlx::Result<()> {
    let set = sqlx::query("select set_config('app.tenant', $1, true)");
    set.bind(tenant).execute(&mut **tx).await.map(drop)
}
