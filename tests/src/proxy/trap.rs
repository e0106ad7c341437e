//! Recognises the worst moments to lose a connection, in traffic that is not encrypted.

use std::sync::atomic::{AtomicBool, Ordering};

use tokio::sync::oneshot;

/// The size, class and method of a `basic.ack` frame, which is also a publisher's confirm.
const BASIC_ACK: &[u8] = b"\0\0\0\x0d\0\x3c\0\x50";
/// Part of the one call that is a SQL handler's whole transaction, and part of its answer.
const ONE_CALL: &[u8] = b"-- onceward member 1";
const ONE_CALL_APPLIED: &[u8] = b"\0\0\0\x07applied";

/// The message that is lost when the proxy cuts a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Moment {
    /// A client's `COMMIT`, or a call that includes it, so that nothing is saved.
    Commit,
    /// PostgreSQL's confirmation that it has committed.
    Committed,
    /// RabbitMQ's confirm of a published message.
    Confirm,
    /// A consumer's acknowledgement of a message.
    Ack,
}

/// Who sent some bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Client,
    Server,
}

#[derive(Debug)]
pub(super) struct Trap {
    moment: Moment,
    after: String,
    sprung: oneshot::Sender<()>,
}

impl Trap {
    pub(super) fn new(moment: Moment, after: &str) -> (Self, oneshot::Receiver<()>) {
        let (sprung, notification) = oneshot::channel();
        (Self { moment, after: after.to_owned(), sprung }, notification)
    }

    /// A pattern that is split over two reads is missed, and the trap then waits for the next one.
    pub(super) fn is_touched(&self, side: Side, bytes: &[u8], is_primed: &AtomicBool) -> bool {
        let (sender, patterns): (_, &[&[u8]]) = match self.moment {
            Moment::Commit => (Side::Client, &[b"commit\0", ONE_CALL]),
            Moment::Committed => (Side::Server, &[b"C\0\0\0\x0bCOMMIT\0", ONE_CALL_APPLIED]),
            Moment::Confirm => (Side::Server, &[BASIC_ACK]),
            Moment::Ack => (Side::Client, &[BASIC_ACK]),
        };
        let holds = |part: &[u8]| bytes.windows(part.len()).any(|it| it.eq_ignore_ascii_case(part));
        if !self.after.is_empty() {
            let primes = side == Side::Client && holds(self.after.as_bytes());
            if !is_primed.fetch_or(primes, Ordering::Relaxed) && !primes {
                return false;
            }
        }
        side == sender && patterns.iter().any(|pattern| holds(pattern))
    }

    /// Returns false if the test no longer waits for this trap.
    pub(super) fn spring(self) -> bool {
        self.sprung.send(()).is_ok()
    }
}
