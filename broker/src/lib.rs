//! Onceward's use of RabbitMQ: connections, topology, confirmed publishing and deliveries.
//!
//! This is the only crate that knows lapin, whose automatic recovery stays off: callers own their
//! reconnect loops, and nothing here ever sends a message twice.
//!
//! This crate is internal, and has no stable API. Use `onceward-producer` or `onceward-consumer`.

mod acks;
mod connection;
mod convert;
mod inspection;
mod publisher;
mod screen;
mod subscription;
mod tls;
mod topology;

pub use acks::Ack;
pub use connection::Broker;
pub use inspection::Found;
pub use publisher::{Outgoing, PublishResult, Publisher, Readiness};
pub use subscription::{Delivery, Subscription};
pub use topology::{Declaration, Topology};

/// Why the broker could not be used. It never holds a password.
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
    /// The broker has raised an alarm.
    #[error(
        "blocked by RabbitMQ, which is short of memory or disk; publishing resumes when its alarm clears"
    )]
    Blocked,
    /// The broker turned a request down.
    #[error("RabbitMQ refused: {0}")]
    Refused(String),
    /// The connection or subscription ended, or went silent.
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
