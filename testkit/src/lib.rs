//! Helpers for the tests of a service that uses Onceward.
//!
//! - [`enqueued`] reads back what a service has enqueued.
//! - [`deliver`] and [`deliver_twice`] run a consumer's handlers with no broker.
//! - [`Sent::outcome`] makes the message for a handler of `on_outcome`.
//! - [`Servers`] gives real PostgreSQL and RabbitMQ servers, with nothing left behind:
//!
//! ```no_run
//! # async fn test() -> Result<(), onceward_testkit::Error> {
//! let servers = onceward_testkit::Servers::start().await?;
//! let scratch = servers.scratch();
//!
//! let database_url = scratch.database("billing").await?;
//! let service = scratch.service("billing");
//! // Run `service` against `database_url` and `servers.amqp_url()`.
//!
//! scratch.close().await?;
//! servers.stop().await;
//! # Ok(())
//! # }
//! ```
//!
//! [`Servers::start`] says where the servers come from. If yours never come from containers, turn
//! off the default feature `containers` to leave the testcontainers crate out of your build.
//!
//! This crate works only on Unix.

mod background;
mod cluster;
#[cfg(feature = "containers")]
mod container;
mod deliver;
mod ending;
mod error;
mod folder;
mod installed;
mod kind;
mod postgres;
mod process;
mod rabbitmq;
mod scratch;
mod sent;
mod server;
mod servers;
mod unique;
mod watchdog;

pub use deliver::{Outcome, deliver, deliver_twice};
pub use ending::Ending;
pub use error::Error;
pub use scratch::Scratch;
pub use sent::{Sent, enqueued};
pub use servers::Servers;

/// What only Onceward's own tests and demo need. Unstable: it may change in any release.
#[doc(hidden)]
pub mod unstable {
    pub use crate::cluster::Node;
    pub use crate::server::Server;
    pub use crate::servers::PrivateServers;
    pub use crate::unique::free_port;
    pub use crate::watchdog::Watchdog;
}
