//! Makes one fault happen, and ends it.

use std::time::{Duration, Instant};

use fastrand::Rng;
use futures_util::future::join_all;
use tokio::time::{sleep, timeout};

use super::fault::{Fault, Peer, Side};
use super::link::TRAP_TIMEOUT;
use super::load::ID_PREFIX;
use super::progress::{POLL, Progress};
use super::testbed::{Deployment, GROUPED, Name, Testbed};
use crate::{Moment, Proxy};

/// A partition is not kept up for longer than this, even if a worker is still on the isolated node.
const LONGEST_PARTITION: Duration = Duration::from_secs(45);

/// Returns whether the fault hit anything. A cut needs an open connection, for example, and a purge
/// needs a message in the queue.
pub(super) async fn inject(
    fault: Fault,
    testbed: &Testbed,
    progress: &Progress,
    random: &mut Rng,
) -> bool {
    // Most faults are brief, and some outlast the heartbeat and the timeouts.
    let length = Duration::from_secs_f64(0.3 + 8.0 * random.f64().powi(3));
    let at_least = |seconds| length.max(Duration::from_secs(seconds));
    let (side, deployment) = choose_target(fault, testbed, random);
    let Deployment { service, database, .. } = deployment;
    let worker = &deployment.workers_on(side)[random.usize(..2)];
    let link = |peer| if peer == Peer::Database { &worker.database } else { &worker.broker };
    let (broker, queue) = (&testbed.broker, service.queue());
    let payments = || testbed.payments.as_ref().expect("only the payments scenario has this fault");
    progress.log(&format!("{fault} [{}]", deployment.name.as_str()));

    match fault {
        Fault::Kill(_) => return worker.kill_and_restart(length / 4).await,
        Fault::Freeze(_) => return worker.freeze(length).await,
        Fault::CrashDatabase(_) => database.crash().await,
        Fault::FailOver(_) => database.fail_over(length + Duration::from_secs(1)).await,
        Fault::CrashBroker => broker.crash().await,
        Fault::KillLeader => {
            broker.with_cluster(async |it| it.kill_leader(&queue, length).await).await
        }
        Fault::IsolateLeader | Fault::IsolateFollower => {
            let (is_leader, is_silent) = (fault == Fault::IsolateLeader, random.bool());
            let hold = async |node| {
                sleep(length).await;
                progress.log(match wait_until_workers_leave(testbed, node).await {
                    true => "  every worker has left the isolated node",
                    false => "  some worker still has a connection to the isolated node",
                });
            };
            broker
                .with_cluster(async |it| it.isolate(&queue, is_leader, is_silent, hold).await)
                .await;
        }
        Fault::MemoryAlarm => return broker.raise_alarm(length / 2 + Duration::from_secs(1)).await,
        Fault::Purge(_) => return purge(testbed, deployment, side).await,
        Fault::Cut(peer) => return link(peer).cut().await,
        Fault::BlackHole(peer) => return link(peer).black_hole(length, random.u32(..4) > 0).await,
        Fault::CutAt(_, moment @ (Moment::Commit | Moment::Committed)) => {
            // A relay commits when it routes operations, where its statements hold their type, and
            // when it applies receipts, where they hold IDs.
            let is_routing = deployment.name == Name::Orders && random.bool();
            let after = if is_routing { GROUPED } else { ID_PREFIX };
            return worker.database.cut_at(moment, after).await;
        }
        Fault::CutAt(_, moment) => return worker.broker.cut_at(moment, "").await,
        Fault::CutCaller => return testbed.callers.cut_at(Moment::Committed, ID_PREFIX).await,
        Fault::FullDisk => return database.fill_disk(service, at_least(3)).await,
        Fault::ConnectionLimit => return database.limit_connections(service, at_least(4)).await,
        Fault::Analyze => database.analyze(service).await,
        Fault::EndpointOutage => return payments().endpoint.go_down(at_least(2)).await,
        Fault::Deploy => payments().deploy(deployment, length).await,
        Fault::AddReceiver => payments().add_receiver(testbed, at_least(2)).await,
        Fault::Canary => {
            return payments().try_canary(deployment, length, random.u32(..4) == 0).await;
        }
        Fault::Rewind(how, _) => {
            return payments().rewind(deployment, how, at_least(2), progress).await;
        }
    }
    true
}

/// Picks the service that the fault happens to, and whether its relays or its consumers are meant.
fn choose_target<'a>(
    fault: Fault,
    testbed: &'a Testbed,
    random: &mut Rng,
) -> (Side, &'a Deployment) {
    let side = match fault {
        Fault::Rewind(_, name) => return (Side::Receiver, testbed.get(name)),
        Fault::CutCaller | Fault::AddReceiver => return (Side::Sender, testbed.orders()),
        Fault::Kill(side)
        | Fault::Freeze(side)
        | Fault::CrashDatabase(side)
        | Fault::FailOver(side)
        | Fault::Purge(side)
        | Fault::CutAt(side, _) => side,
        // The services that receive have a queue of operations, and they also call the endpoint.
        Fault::KillLeader | Fault::IsolateLeader | Fault::IsolateFollower | Fault::Canary => {
            Side::Receiver
        }
        _ => [Side::Sender, Side::Receiver][random.usize(..2)],
    };
    let mut candidates = testbed.on_side(side);
    if matches!(fault, Fault::Purge(Side::Sender) | Fault::CutAt(_, Moment::Confirm)) {
        // Shipping sends only by HTTP, so it has neither receipts nor confirms to lose.
        candidates.retain(|it| it.name != Name::Shipping);
    }
    (side, random.choice(candidates).expect("a service on each side"))
}

/// Returns false if some worker is still connected to the broker node when the time is up.
async fn wait_until_workers_leave(testbed: &Testbed, node: usize) -> bool {
    let wait = async {
        while testbed.slots().any(|slot| slot.broker.proxies[node].is_in_use()) {
            sleep(POLL).await;
        }
    };
    timeout(LONGEST_PARTITION, wait).await.is_ok()
}

/// A purge does not remove messages that a reader already holds. If it finds no others, the readers
/// are kept away from the broker until some have piled up.
async fn purge(testbed: &Testbed, deployment: &Deployment, side: Side) -> bool {
    let suffixes = if side == Side::Sender { &[".receipts"][..] } else { &["", ".packs"] };
    let queues = Vec::from_iter(suffixes.iter().map(|end| deployment.service.queue() + end));
    let purge =
        async || join_all(queues.iter().map(|it| testbed.broker.purge(it))).await.contains(&true);
    if purge().await {
        return true;
    }
    let links = || deployment.workers_on(side).iter().map(|slot| &slot.broker);
    let _locks = join_all(links().map(|link| link.fault_lock.lock())).await;
    links().for_each(|link| link.each(Proxy::refuse));
    let (started, mut has_hit) = (Instant::now(), false);
    while !has_hit && started.elapsed() < TRAP_TIMEOUT / 2 {
        sleep(Duration::from_millis(200)).await;
        has_hit = purge().await;
    }
    links().for_each(|link| link.each(Proxy::heal));
    has_hit
}
