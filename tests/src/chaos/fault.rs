//! The kinds of fault, and how often each scenario draws them.

use std::fmt;

use super::Scenario;
use super::testbed::Name::{self, Billing, Shipping};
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
    MemoryAlarm,
    /// Empties the queue that this side reads.
    Purge(Side),
    Cut(Peer),
    BlackHole(Peer),
    CutAt(Side, Moment),
    CutCaller,
    FullDisk,
    ConnectionLimit,
    Analyze,
    EndpointOutage,
    Deploy,
    AddReceiver,
    Canary,
    Rewind(Rewind, Name),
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

/// How a database goes back in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rewind {
    /// A dump is restored by the documented procedure.
    Restore,
    /// A dump is restored under the running workers.
    UnannouncedRestore,
    /// The server starts again from an earlier copy of its files, by the documented procedure. The
    /// database cannot tell this from a restart, so here Onceward needs to be told.
    Snapshot,
    /// A standby that lacks the latest commits is promoted under the running workers.
    Failover,
}

/// A kind of fault, and how often it is drawn once every kind has come up. Those that stop all work
/// for seconds are the rare ones.
type Weighted = (Fault, usize);

const BASIC: &[Weighted] = &[
    (Fault::Kill(Side::Sender), 5),
    (Fault::Kill(Side::Receiver), 5),
    (Fault::Freeze(Side::Sender), 2),
    (Fault::Freeze(Side::Receiver), 3),
    (Fault::CrashDatabase(Side::Sender), 1),
    (Fault::CrashDatabase(Side::Receiver), 2),
    (Fault::CrashBroker, 1),
    (Fault::MemoryAlarm, 1),
    (Fault::Purge(Side::Sender), 1),
    (Fault::Purge(Side::Receiver), 1),
    (Fault::Cut(Peer::Database), 3),
    (Fault::Cut(Peer::Broker), 3),
    (Fault::BlackHole(Peer::Database), 2),
    (Fault::BlackHole(Peer::Broker), 2),
    (Fault::CutAt(Side::Sender, Moment::Commit), 2),
    (Fault::CutAt(Side::Sender, Moment::Committed), 3),
    (Fault::CutAt(Side::Sender, Moment::Confirm), 3),
    (Fault::CutAt(Side::Receiver, Moment::Commit), 2),
    (Fault::CutAt(Side::Receiver, Moment::Committed), 3),
    (Fault::CutAt(Side::Receiver, Moment::Ack), 2),
    (Fault::CutCaller, 1),
];

const KILLS: &[Weighted] = &[(Fault::Kill(Side::Sender), 1), (Fault::Kill(Side::Receiver), 1)];

const FAILOVERS: &[Weighted] =
    &[(Fault::FailOver(Side::Sender), 2), (Fault::FailOver(Side::Receiver), 2)];

const CLUSTER: &[Weighted] =
    &[(Fault::KillLeader, 2), (Fault::IsolateLeader, 2), (Fault::IsolateFollower, 1)];

/// A run with fewer faults than there are kinds takes them from the top.
const PAYMENTS: &[Weighted] = &[
    (Fault::Rewind(Rewind::Restore, Billing), 2),
    (Fault::Rewind(Rewind::UnannouncedRestore, Shipping), 1),
    (Fault::Rewind(Rewind::Failover, Billing), 2),
    (Fault::Rewind(Rewind::Snapshot, Shipping), 1),
    // A receiver can be added only once.
    (Fault::AddReceiver, 0),
    (Fault::Deploy, 4),
    (Fault::Canary, 2),
    (Fault::FullDisk, 2),
    (Fault::ConnectionLimit, 3),
    (Fault::Analyze, 3),
    (Fault::EndpointOutage, 1),
    (Fault::Rewind(Rewind::UnannouncedRestore, Billing), 1),
    (Fault::Rewind(Rewind::Restore, Shipping), 1),
    (Fault::Rewind(Rewind::Failover, Shipping), 1),
    (Fault::Rewind(Rewind::Snapshot, Billing), 1),
    // With RabbitMQ's default settings, each of these can take two minutes.
    (Fault::IsolateLeader, 1),
    (Fault::IsolateFollower, 1),
    (Fault::KillLeader, 1),
];

impl Fault {
    pub(super) fn kinds_in(scenario: Scenario) -> Vec<Weighted> {
        match scenario {
            Scenario::Single => BASIC.to_vec(),
            Scenario::Cluster => [CLUSTER, KILLS].concat(),
            Scenario::Failover | Scenario::AsyncFailover => [FAILOVERS, KILLS].concat(),
            Scenario::Payments => [PAYMENTS, BASIC].concat(),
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
            Self::CrashDatabase(side) => write!(f, "crash a {}'s PostgreSQL", service(side)),
            Self::FailOver(side) => write!(f, "fail over a {}'s PostgreSQL", service(side)),
            Self::CrashBroker => write!(f, "crash RabbitMQ"),
            Self::KillLeader => write!(f, "kill the node that leads a queue"),
            Self::IsolateLeader => write!(f, "partition off the node that leads a queue"),
            Self::IsolateFollower => write!(f, "partition off a node that follows a queue"),
            Self::MemoryAlarm => write!(f, "raise a memory alarm in RabbitMQ"),
            Self::Purge(side) => {
                write!(f, "purge a queue of {}", pick(side, "receipts", "operations"))
            }
            Self::Cut(peer) => write!(f, "cut a worker from {}", server(peer)),
            Self::BlackHole(peer) => write!(f, "black-hole a worker's link to {}", server(peer)),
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
            Self::FullDisk => write!(f, "fill a database's disk"),
            Self::ConnectionLimit => write!(f, "limit the workers' database connections"),
            Self::Analyze => write!(f, "run ANALYZE"),
            Self::EndpointOutage => write!(f, "take the payment endpoint down"),
            Self::Deploy => write!(f, "roll out changed terms"),
            Self::AddReceiver => write!(f, "roll out terms that add a receiver"),
            Self::Canary => write!(f, "start a canary relay and withdraw it"),
            Self::Rewind(how, name) => {
                let name = name.as_str();
                match how {
                    Rewind::Restore => write!(f, "restore {name} by the documented procedure"),
                    Rewind::UnannouncedRestore => write!(f, "restore {name} and tell nobody"),
                    Rewind::Snapshot => write!(f, "restore {name} from a disk snapshot"),
                    Rewind::Failover => write!(f, "fail {name} over to a standby that lags"),
                }
            }
        }
    }
}
