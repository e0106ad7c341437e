//! A new project around the README's code for receiving. `scripts/check-install` builds it.

use onceward_consumer::{Consumer, Failure, Message, Tx, sqlx};

#[derive(serde::Deserialize)]
struct Order {
    total: i32,
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pool = sqlx::PgPool::connect(&std::env::var("DATABASE_URL")?).await?;
    let amqp_url = std::env::var("AMQP_URL")?;
    let shutdown = tokio::signal::ctrl_c();
    include!("readme.rs");
    Ok(())
}
