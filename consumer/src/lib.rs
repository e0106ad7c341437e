//! The receiving side of Onceward: a deduplicating inbox for RabbitMQ and PostgreSQL.
//!
//! A handler's writes commit together with the operation's ID, and only then is the message
//! acknowledged. Repeats are dropped, and what cannot be handled is kept, byte for byte, in the
//! error store. The consumer never retries a message whose sender owns the retries.
//!
//! ```no_run
//! use onceward_consumer::{Consumer, Failure, Message, Tx};
//!
//! #[derive(serde::Deserialize)]
//! struct Order {
//!     total: i32,
//! }
//!
//! async fn submit(tx: &mut Tx<'_>, order: Message<Order>) -> Result<i64, Failure> {
//!     let insert = sqlx::query_scalar("insert into invoices (total) values ($1) returning id");
//!     Ok(insert.bind(order.total).fetch_one(&mut **tx).await?)
//! }
//!
//! # async fn example(pool: sqlx::PgPool, shutdown: impl Future) -> Result<(), Box<dyn std::error::Error>> {
//! Consumer::new("billing", pool).handle("order.submit", submit).run("amqp://localhost", shutdown).await?;
//! # Ok(()) }
//! ```
//!
//! **Only what a handler writes to its transaction happens once.** A handler can run again after
//! a crash, so for an effect outside the database, enqueue an operation in that transaction, with
//! an ID from [`Message::derive_id`].
//!
//! With the `opentelemetry` feature, a handler's span joins the trace of its operation.
//!
//! # Stability
//!
//! What these pages show follows semantic versioning; hidden items do not. The third-party APIs in
//! it are [`sqlx`], which is re-exported, and the `serde` and `serde_json` that sqlx itself exposes.
//! Metrics go to the `metrics` crate, and the `opentelemetry` feature works with
//! `tracing-opentelemetry`. Each is the version that was current at the release, and may be a later
//! one in any release.

#[doc(hidden)]
pub mod admin;
#[doc(hidden)]
pub mod app;
mod checks;
mod consumer;
mod executor;
mod failure;
mod handler;
mod intake;
mod jobs;
mod maintenance;
mod message;
mod middleware;
mod outcome;
mod receipts;
mod receive;
mod scheduler;
mod shared;
mod sql;
mod store;
mod tasks;
mod telemetry;

pub use consumer::Consumer;
pub use failure::{Failure, FailureKind};
pub use handler::{BatchResults, Handler};
pub use message::{Message, Payload, Raw};
pub use middleware::{Handled, Middleware, Next};
pub use onceward_migrations::{SchemaError, migrate};
pub use onceward_protocol::listen::{Format, Listen};
pub use onceward_protocol::policy::{Retention, Retry};
pub use onceward_runtime::{Health, StartError};
pub use outcome::{Outcome, OutcomeState};
pub use receive::Receive;
pub use sqlx;

/// A handler's transaction, at `READ COMMITTED`. Onceward commits it; a handler cannot.
pub type Tx<'c> = sqlx::Transaction<'c, sqlx::Postgres>;
