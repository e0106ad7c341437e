//! A new project around the README's code for sending. `scripts/check-install` builds it.

use onceward_producer::{Operation, Outbox, sqlx};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pool = sqlx::PgPool::connect(&std::env::var("DATABASE_URL")?).await?;
    let outbox = Outbox::new("orders");
    let order = serde_json::json!({"total": 12});
    include!("readme.rs");
    Ok(())
}
