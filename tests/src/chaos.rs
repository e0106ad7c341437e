//! Runs real workers under load, and injects faults into them, their servers and the network in
//! between. When the last fault has ended, the [checker](crate::checker) gives the verdict.

mod broker;
mod cluster;
mod cross_check;
mod database;
mod duplicates;
mod fault;
mod inject;
mod link;
mod load;
mod payments;
mod progress;
mod report;
mod schedule;
mod testbed;
mod worker_slot;

use std::future::pending;
use std::path::Path;

use self::progress::Progress;
pub use self::report::Report;
use self::testbed::Testbed;

/// What to run.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Plan {
    /// Enqueue at least this many operations. The load goes on until the last fault has ended
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(1..1 << 30))]
    pub operations: u32,
    /// The number of faults. A fault that hits nothing is tried again, and counts once
    #[arg(long, default_value_t = 40)]
    pub faults: u32,
    /// Decides the load and the faults, though not how they interleave [default: random]
    #[arg(long, default_value_t = fastrand::u64(..1_000_000), hide_default_value = true)]
    pub seed: u64,
    /// Which services and servers run, and so which kinds of fault there are
    #[arg(long, value_enum, default_value_t = Scenario::Single)]
    pub scenario: Scenario,
    /// Run one RabbitMQ node in place of a cluster. It starts sooner, but cannot be partitioned
    #[arg(long)]
    pub one_broker: bool,
    /// Give billing handlers in Python, which also kill their own process now and then. The payments scenario has none
    #[arg(long)]
    pub python: bool,
}

impl Plan {
    fn has_cluster(self) -> bool {
        matches!(self.scenario, Scenario::Cluster | Scenario::Payments) && !self.one_broker
    }
}

/// The services and servers of a run. Two services never share a PostgreSQL server, because a
/// commit by one would then also flush the other's commits to disk, and hide a missing flush.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Scenario {
    /// A sender and a receiver, each with its own PostgreSQL, and one RabbitMQ node
    Single,
    /// Three RabbitMQ nodes. The queue's leader is killed, and nodes are partitioned
    Cluster,
    /// Each PostgreSQL fails over to a synchronous standby
    Failover,
    /// Each PostgreSQL fails over to an asynchronous standby, and nobody repairs the loss. Expect it to fail
    AsyncFailover,
    /// Three services and a payment endpoint, with deploys, restores and an automated operator
    Payments,
}

/// Runs the plan with `binary` as `onceward`, and prints its progress on standard error.
///
/// It needs a runtime with several threads, so that its proxies keep passing bytes while it blocks.
pub async fn run(plan: Plan, binary: &Path) -> Report {
    assert!(!plan.python || plan.scenario != Scenario::Payments, "payments has no Python handlers");
    eprintln!("{plan:?}\nStarting the servers and the workers");
    let testbed = &Testbed::start(plan, binary).await;
    let progress = &Progress::new();
    let work = async {
        let (faults, load) = tokio::join!(
            schedule::run(plan, testbed, progress),
            load::run(plan, testbed, progress)
        );
        progress.log("the faults and the load have ended; waiting for the last deliveries");
        progress.wait_until_idle(testbed).await;
        (faults, load)
    };
    let operate = async {
        match &testbed.payments {
            Some(payments) => payments.operate(testbed, progress).await,
            None => pending().await,
        }
    };
    let (faults, load) = tokio::select! {
        done = work => done,
        never = operate => match never {},
        never = progress.count_effects(&testbed.billing().service) => match never {},
        never = duplicates::run(testbed, progress) => match never {},
    };
    Report::collect(plan, testbed, progress, faults, load).await
}
