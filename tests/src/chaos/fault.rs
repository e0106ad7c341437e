//! The kinds of fault, and how often each scenario draws them.

use std::fmt;

use super::Scenario;
use crate::Moment;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fault {
    Kill(Side),
    Freeze(Side),
    CrashDatabase(Side),
    FailOver(Side),
    CrashBroker,
    KillLeader,
    IsolateLeader,
    IsolateFollower,
    Alarm,
    /// Of the queue that this side reads.
    Purge(Side),
    Cut(Peer),
    BlackHole(Peer),
    CutAt(Side, Moment),
    CutCaller,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Side {
    Sender,
    Receiver,
}

/// The server at the other end of a worker's connections.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Peer {
    Database,
    Broker,
}

impl Fault {
    /// Each kind with its weight. Those that stop all work for seconds are the rare ones.
    pub(super) fn of(scenario: Scenario) -> &'static [(Self, usize)] {
        use Side::{Receiver, Sender};
        match scenario {
            Scenario::Single => &[
                (Self::Kill(Sender), 5),
                (Self::Kill(Receiver), 5),
                (Self::Freeze(Sender), 2),
                (Self::Freeze(Receiver), 3),
                (Self::CrashDatabase(Sender), 1),
                (Self::CrashDatabase(Receiver), 2),
                (Self::CrashBroker, 1),
                (Self::Alarm, 1),
                (Self::Purge(Sender), 1),
                (Self::Purge(Receiver), 1),
                (Self::Cut(Peer::Database), 3),
                (Self::Cut(Peer::Broker), 3),
                (Self::BlackHole(Peer::Database), 2),
                (Self::BlackHole(Peer::Broker), 2),
                (Self::CutAt(Sender, Moment::Commit), 2),
                (Self::CutAt(Sender, Moment::Committed), 3),
                (Self::CutAt(Sender, Moment::Confirm), 3),
                (Self::CutAt(Receiver, Moment::Commit), 2),
                (Self::CutAt(Receiver, Moment::Committed), 3),
                (Self::CutAt(Receiver, Moment::Ack), 2),
                (Self::CutCaller, 1),
            ],
            Scenario::Cluster => &[
                (Self::KillLeader, 2),
                (Self::IsolateLeader, 2),
                (Self::IsolateFollower, 1),
                (Self::Kill(Sender), 1),
                (Self::Kill(Receiver), 1),
            ],
            Scenario::Failover | Scenario::AsyncFailover => &[
                (Self::FailOver(Sender), 2),
                (Self::FailOver(Receiver), 2),
                (Self::Kill(Sender), 1),
                (Self::Kill(Receiver), 1),
            ],
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pick = |side, sender, receiver| if side == Side::Sender { sender } else { receiver };
        let worker = |side| pick(side, "relay", "consumer");
        let service = |side| pick(side, "sender", "receiver");
        let server = |peer| if peer == Peer::Database { "PostgreSQL" } else { "RabbitMQ" };
        match *self {
            Self::Kill(side) => write!(f, "kill a {}", worker(side)),
            Self::Freeze(side) => write!(f, "freeze a {}", worker(side)),
            Self::CrashDatabase(side) => write!(f, "crash the {}'s PostgreSQL", service(side)),
            Self::FailOver(side) => write!(f, "fail over the {}'s PostgreSQL", service(side)),
            Self::CrashBroker => write!(f, "crash RabbitMQ"),
            Self::KillLeader => write!(f, "kill the queue's leader"),
            Self::IsolateLeader => write!(f, "partition off the queue's leader"),
            Self::IsolateFollower => write!(f, "partition off a follower"),
            Self::Alarm => write!(f, "raise a memory alarm"),
            Self::Purge(side) => write!(f, "purge the {}", pick(side, "receipts", "operations")),
            Self::Cut(peer) => write!(f, "cut a worker from {}", server(peer)),
            Self::BlackHole(peer) => write!(f, "black-hole a worker's way to {}", server(peer)),
            Self::CutAt(side, moment) => {
                let moment = match moment {
                    Moment::Commit => "as it sends COMMIT",
                    Moment::Committed => "between COMMIT and its answer",
                    Moment::Confirm => "between publish and confirm",
                    Moment::Ack => "as it sends an ack",
                };
                write!(f, "cut a {} {moment}", worker(side))
            }
            Self::CutCaller => write!(f, "cut a caller between COMMIT and its answer"),
        }
    }
}
