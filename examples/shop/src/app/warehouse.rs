//! The warehouse service, which keeps the stock.

use onceward_consumer::{Consumer, Failure, Message, Tx};
use sqlx::PgPool;

use super::{Order, tenants};

pub(crate) const SCHEMA: &str = include_str!("warehouse.sql");

pub(crate) fn consumer(service: &str, db: PgPool) -> Consumer {
    tenants::consumer(service, db).handle("stock.reserve", reserve).handle("stock.release", release)
}

async fn reserve(tx: &mut Tx<'_>, order: Message<Order>) -> Result<(), Failure> {
    let take = "update stock set available = available - 1 where item = $1 and available > 0";
    match sqlx::query(take).bind(&order.item).execute(&mut **tx).await?.rows_affected() {
        0 => Err(Failure::reject("sold out")),
        _ => Ok(()),
    }
}

async fn release(tx: &mut Tx<'_>, order: Message<Order>) -> Result<(), Failure> {
    let put_back = sqlx::query("update stock set available = available + 1 where item = $1");
    put_back.bind(&order.item).execute(&mut **tx).await?;
    Ok(())
}
