//! The sending side of Onceward: a transactional outbox for PostgreSQL.
//!
//! An operation exists if and only if the transaction that enqueued it commits.
//!
//! ```no_run
//! use onceward_producer::{Operation, Outbox};
//!
//! # async fn example(pool: sqlx::PgPool) -> Result<(), Box<dyn std::error::Error>> {
//! let outbox = Outbox::new("orders");
//! let mut tx = pool.begin().await?;
//! sqlx::query("insert into orders (id) values ('order-014')").execute(&mut *tx).await?;
//! outbox.enqueue(&mut tx, Operation::json("order.submit", "order-014", &[12])?).await?;
//! tx.commit().await?;
//! # Ok(()) }
//! ```
//!
//! A relay then delivers it: `onceward relay`, or `Relay` inside the service.
//!
//! # Features
//!
//! - `relay`: `Relay` and its agreements. Without it, no broker or HTTP client is built.
//! - `opentelemetry`: operations join the trace of the span that enqueues them.
//!
//! # Stability
//!
//! What these pages show follows semantic versioning; hidden items do not. The third-party APIs in
//! it are [`sqlx`], which is re-exported, and the `serde` and `serde_json` that sqlx itself exposes.
//! Metrics go to the `metrics` crate, and the `opentelemetry` feature works with
//! `tracing-opentelemetry`. Each is the version that was current at the release, and may be a later
//! one in any release.

mod operation;
mod outbox;
mod progress;
#[doc(hidden)]
pub mod recorded;

#[cfg(feature = "relay")]
#[doc(hidden)]
pub mod admin;
#[cfg(feature = "relay")]
#[doc(hidden)]
pub mod app;
#[cfg(feature = "relay")]
mod call;
#[cfg(feature = "relay")]
mod config;
#[cfg(feature = "relay")]
mod meters;
#[cfg(feature = "relay")]
mod relay;
#[cfg(feature = "relay")]
mod step;
#[cfg(feature = "relay")]
mod store;

pub use onceward_migrations::enqueue_error::EnqueueError;
pub use onceward_migrations::{SchemaError, migrate};
pub use onceward_protocol::rule::State;
pub use operation::Operation;
pub use outbox::{Enqueued, Outbox};
pub use progress::{Delivery, OutcomeError, Progress};
pub use sqlx;
#[cfg(feature = "relay")]
pub use {
    call::{Attempt, Call, Check, Effect, Status},
    onceward_protocol::http::Meaning,
    onceward_protocol::policy::{Retention, Retry},
    onceward_runtime::{Health, StartError},
    relay::Relay,
    step::{Http, Step},
};

/// The caller's transaction. Passing a pool or a bare connection does not compile, because an
/// enqueue outside the transaction is what an outbox exists to prevent.
pub type Tx<'c> = sqlx::Transaction<'c, sqlx::Postgres>;
