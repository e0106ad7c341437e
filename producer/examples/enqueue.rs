//! Saves an order and its operation in one transaction.

use onceward_producer::{Operation, Outbox, sqlx};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pool = sqlx::PgPool::connect(&std::env::var("DATABASE_URL")?).await?;
    let outbox = Outbox::new("orders");
    let order = serde_json::json!({"total": 12});

    let mut tx = pool.begin().await?;
    sqlx::query("insert into orders values ('order-014', 12)").execute(&mut *tx).await?;
    outbox.enqueue(&mut tx, Operation::json("order.submit", "order-014", &order)?).await?;
    tx.commit().await?;
    Ok(())
}
