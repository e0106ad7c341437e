//! Makes one invoice for each order, however often the order arrives.

use onceward_consumer::{Consumer, Failure, Message, Tx, sqlx};

#[derive(serde::Deserialize)]
struct Order {
    total: i32,
}

async fn submit(tx: &mut Tx<'_>, order: Message<Order>) -> Result<i64, Failure> {
    if order.total > 10_000 {
        return Err(Failure::reject("over the credit limit"));
    }
    let insert = sqlx::query_scalar("insert into invoices values ($1, $2) returning number");
    Ok(insert.bind(order.id()).bind(order.total).fetch_one(&mut **tx).await?)
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pool = sqlx::PgPool::connect(&std::env::var("DATABASE_URL")?).await?;
    let consumer = Consumer::new("billing", pool).handle("order.submit", submit);
    Ok(consumer.run(&std::env::var("AMQP_URL")?, tokio::signal::ctrl_c()).await?)
}
