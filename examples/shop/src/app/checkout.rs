//! The checkout, which a web handler would call. It starts the flow, and waits for its first step.

use std::time::{Duration, Instant};

use anyhow::Result;
use onceward_producer::{Enqueued, Operation, Outbox, State};
use sqlx::PgPool;

use super::{Order, tenants};

/// A little under the 2 seconds in which the customer is to have an answer.
const PATIENCE: Duration = Duration::from_millis(1900);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Answer {
    Accepted,
    SoldOut,
    /// The order is saved and goes on. A webhook will say how it ended.
    Pending,
}

/// Places an order. It is safe to call again with the same order, as after a double click.
pub(crate) async fn checkout(
    db: &PgPool,
    outbox: &Outbox,
    tenant: &str,
    customer: &str,
    order: &Order,
) -> Result<Answer> {
    let started = Instant::now();
    let id = order.id_of(tenant, "stock.reserve");
    let reserve = Operation::json("stock.reserve", &id, order)?
        .header("tenant", tenant)
        .header("customer", customer);

    let mut tx = tenants::begin(db, tenant).await?;
    if outbox.enqueue(&mut tx, reserve).await? == Enqueued::New {
        let insert = sqlx::query("insert into orders (number) values ($1)");
        insert.bind(order.number).execute(&mut *tx).await?;
    }
    tx.commit().await?;

    let progress = outbox.wait(db, &id, PATIENCE.saturating_sub(started.elapsed())).await?;
    Ok(match progress.state() {
        State::Completed => Answer::Accepted,
        State::Rejected => Answer::SoldOut,
        _ => Answer::Pending,
    })
}
