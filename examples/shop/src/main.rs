//! A shop's order flow on Onceward. `scripts/shop` runs it, and `docs/flows.md` explains it.
//!
//! - `app/` is the application, which is the part to copy.
//! - `mocks/` stands in for the payment provider, the carrier and the customers' servers.
//! - `story.rs` places six orders, and fails unless each has exactly the right effects.

mod app;
mod mocks;
mod story;

use anyhow::Result;
use onceward_producer::{Outbox, migrate};
use onceward_testkit::{Scratch, Servers};
use sqlx::postgres::PgConnectOptions;
use sqlx::{Connection, PgConnection, PgPool};
use tokio::sync::watch;

use app::{destinations, orders, warehouse};
use mocks::carrier::Carrier;
use story::Story;

#[tokio::main]
async fn main() -> Result<()> {
    let filter = tracing_subscriber::EnvFilter::from_default_env();
    tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).init();
    // The webhooks' HTTP client needs a TLS provider. This fails only if it already has one.
    #[allow(deprecated, reason = "ring is the one TLS provider of the workspace")]
    let _ = rustls::crypto::ring::default_provider().install_default();

    let servers = Servers::start().await?;
    let scratch = servers.scratch();
    let ended = run(&scratch, servers.amqp_url()).await;
    let closed = scratch.close().await;
    servers.stop().await;
    ended.and(closed.map_err(Into::into))
}

async fn run(scratch: &Scratch, amqp_url: &str) -> Result<()> {
    let (orders, warehouse) = (scratch.service("orders"), scratch.service("warehouse"));
    let orders_db = database(scratch, "orders", orders::SCHEMA).await?;
    let warehouse_db = database(scratch, "warehouse", warehouse::SCHEMA).await?;
    let world = mocks::World::default();
    let (payment_api, carrier) = (mocks::payments::serve(&world).await?, Carrier(world.clone()));

    // In production, the warehouse would be a program of its own.
    let relay = destinations::relay(&orders, orders_db.clone(), &warehouse, &payment_api, carrier)?;
    let orders_consumer = orders::consumer(&orders, orders_db.clone());
    let warehouse_consumer = warehouse::consumer(&warehouse, warehouse_db.clone());

    let story = Story { orders_db, warehouse_db, outbox: Outbox::new(&orders), world };
    story.prepare().await?;
    story.before_the_workers_start().await?;

    let (stop, stopped) = watch::channel(());
    let shutdown = || {
        let mut stopped = stopped.clone();
        async move { stopped.changed().await }
    };
    tokio::try_join!(
        async { Ok(relay.run(amqp_url, shutdown()).await?) },
        async { Ok(orders_consumer.run(amqp_url, shutdown()).await?) },
        async { Ok(warehouse_consumer.run(amqp_url, shutdown()).await?) },
        async { story.while_they_run().await.map(|()| drop(stop)) },
    )?;
    Ok(())
}

/// Makes a service's database. A superuser would bypass row-level security, so the pool acts as
/// the built-in role `pg_database_owner`. A real service would log in with a role of its own.
async fn database(scratch: &Scratch, name: &str, schema: &'static str) -> Result<PgPool> {
    let options: PgConnectOptions = scratch.database(name).await?.parse()?;
    let create = sqlx::query("create schema onceward authorization pg_database_owner");
    create.execute(&mut PgConnection::connect_with(&options).await?).await?;

    let db = PgPool::connect_with(options.options([("role", "pg_database_owner")])).await?;
    migrate(&db).await?;
    sqlx::raw_sql(schema).execute(&db).await?;
    Ok(db)
}

#[test]
fn every_order_ends_with_exactly_the_right_effects() -> Result<()> {
    main()
}
