//! Onceward's use of RabbitMQ: connections, topology, confirmed publishing and deliveries.
//!
//! A message leaves through `publisher.rs` and arrives through `subscription.rs`.
//!
//! This is the only crate that uses lapin. lapin's automatic recovery stays off, so callers
//! reconnect in their own loops, and nothing here ever sends a message twice.
//!
//! This crate is internal, and has no stable API. Use `onceward-producer` or `onceward-consumer`.

mod address;
mod connection;
mod frame_filter;
mod inspection;
mod publisher;
mod subscription;
mod tls;
mod topology;
mod transport;

pub use address::split_urls;
pub use connection::Broker;
pub use inspection::Found;
use lapin::types::ShortString;
pub use publisher::{Outgoing, PublishResult, Publisher, Readiness};
pub use subscription::{Ack, Delivery, Subscription};
pub use topology::{Declaration, Topology};

/// Why the broker could not be used. No error contains a password.
#[derive(Clone, Debug, thiserror::Error)]
pub enum BrokerError {
    /// The URL cannot be parsed.
    #[error(
        "the AMQP URL is not valid: write it as amqp://user:password@host:5672/vhost, with special characters percent-encoded"
    )]
    Url,
    /// The URL asks for something that cannot be done.
    #[error("the AMQP URL cannot be used: {0}")]
    Setting(String),
    /// No connection could be made.
    #[error("cannot connect to RabbitMQ at {address}: {cause}")]
    Unreachable {
        /// Host and port.
        address: String,
        /// What went wrong.
        cause: String,
    },
    /// The broker has raised a memory or disk alarm, and accepts no messages.
    #[error(
        "blocked by RabbitMQ, which is short of memory or disk; publishing resumes when its alarm clears"
    )]
    Blocked,
    /// The broker turned a request down.
    #[error("RabbitMQ refused: {0}")]
    Refused(String),
    /// The named queue is a stream.
    #[error(
        "{0} is a RabbitMQ stream, which Onceward does not support: a stream does not record what was acknowledged, so messages published during a restart would be skipped; use a quorum queue instead"
    )]
    Stream(String),
    /// The connection or subscription ended, or the broker stopped answering.
    #[error("lost RabbitMQ: {0}")]
    Lost(String),
}

impl From<lapin::Error> for BrokerError {
    fn from(error: lapin::Error) -> Self {
        match error.kind() {
            lapin::ErrorKind::ProtocolError(cause) if error.is_amqp_soft_error() => {
                Self::Refused(cause.get_message().to_string())
            }
            _ => Self::Lost(error.to_string()),
        }
    }
}

/// Converts a name for lapin, whose own `into` panics on a string that is too long.
fn short_string(text: &str) -> Result<ShortString, BrokerError> {
    let refused = || BrokerError::Refused("a name is over 255 bytes or contains a NUL".to_owned());
    ShortString::try_new(text).ok().filter(|_| !text.contains('\0')).ok_or_else(refused)
}
