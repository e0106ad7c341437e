//! The depth of a receiver's queues, and the warning for messages that no consumer is there to take.
//!
//! A running consumer reports the depths itself. When none runs, only the broker can tell.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use onceward_broker::Broker;
pub use onceward_consumer::admin::traffic::QueueDepth;
use onceward_consumer::admin::traffic::{queues, receivers};
use onceward_protocol::names;
use onceward_runtime::Warning;
use onceward_runtime::presence::Worker;
use sqlx::PgConnection;
use tokio::sync::Mutex;

use crate::session;
use crate::text::counted;

const BROKER_WAIT: Duration = Duration::from_secs(2);
/// Each count takes a new connection to the broker, so it is reused for this long.
const REUSE_FOR: Duration = Duration::from_secs(2);
/// Without the broker, a receiver whose consumers have been gone for this long is taken to be retired.
const RETIRED_AFTER: Duration = Duration::from_secs(7 * 24 * 3600);

type Counts = Option<Vec<(String, u32)>>;

/// Asks the broker about queues. The default one has no broker, and never knows.
#[derive(Default)]
pub struct QueueCounter {
    broker: Option<Broker>,
    latest: Mutex<HashMap<Vec<String>, (Instant, Counts)>>,
}

impl QueueCounter {
    pub fn new(broker: Option<Broker>) -> Self {
        Self { broker, latest: Mutex::default() }
    }

    async fn count(&self, queues: Vec<String>) -> Counts {
        let (broker, mut latest) = (self.broker.as_ref()?, self.latest.lock().await);
        // A broker that gave no answer is left alone for longer, since each try holds up a page.
        let is_fresh = |(at, counts): &&(Instant, Counts)| {
            at.elapsed() < REUSE_FOR * if counts.is_some() { 1 } else { 10 }
        };
        if let Some((_, counts)) = latest.get(&queues).filter(is_fresh) {
            return counts.clone();
        }
        let counts = tokio::time::timeout(BROKER_WAIT, broker.ready_in_each(&queues)).await;
        let counts = counts.ok().and_then(Result::ok);
        latest.insert(queues, (Instant::now(), counts.clone()));
        counts
    }
}

/// The depths that are known to be current, and a warning for each receiver that is unattended.
pub(crate) async fn read(
    db: &mut PgConnection,
    service: Option<&str>,
    workers: &[Worker],
    counter: &QueueCounter,
) -> sqlx::Result<(Vec<QueueDepth>, Vec<Warning>)> {
    let (mut depths, mut warnings) = (queues(db, service).await?, Vec::new());
    for receiver in receivers(db, service).await? {
        if workers.iter().any(|it| it.role == "consumer" && it.service == receiver) {
            continue;
        }
        let reported = Vec::from_iter(depths.extract_if(.., |it| it.receiver == receiver));
        let queues = match reported.is_empty() {
            true => vec![names::inbox(&receiver), names::packs(&receiver)],
            false => reported.iter().map(|it| it.queue.clone()).collect(),
        };
        let (counts, now) = (counter.count(queues).await, session::now(db).await?);
        let ready = counts.as_ref().map(|it| it.iter().map(|it| i64::from(it.1)).sum::<i64>());
        match ready {
            Some(ready @ 1..) => warnings.push(Warning::failure(
                format!(
                    "no consumer is running for {receiver}, and {} in its queues",
                    counted(ready, "message waits", "messages wait")
                ),
                "start its consumer",
            )),
            None if reported.iter().any(|it| it.counted_at > now - RETIRED_AFTER) => {
                warnings.push(Warning::new(
                    format!("no consumer is running for {receiver}, so whatever is sent to it waits"),
                    "start its consumer; with a working AMQP_URL, this is reported only while messages wait",
                ));
            }
            _ => {}
        }
        depths.extend(counts.into_iter().flatten().map(|(queue, ready)| QueueDepth {
            receiver: receiver.clone(),
            queue,
            ready: ready.into(),
            counted_at: now,
        }));
    }
    Ok((depths, warnings))
}
