//! Derives a scenario from a seed: the retry policy, the operations, and how often each fault
//! occurs.
//!
//! Each scenario has only some of the faults, so that the common ones do not hide the rare ones.

use std::time::Duration;

use fastrand::Rng;
use onceward_protocol::flow::Limits;
use onceward_protocol::policy::{DestinationKind, Replay, Retry, RetryPolicy};
use strum::{IntoStaticStr, VariantArray};

#[derive(Clone, Copy, Debug, PartialEq, IntoStaticStr, VariantArray)]
pub(crate) enum Fault {
    Lost,
    Duplicated,
    /// A message is delayed by up to several minutes, so that others overtake it.
    Late,
    NeverArrived,
    Refused,
    ConfirmLost,
    QueuePurged,
    RelayCrashed,
    RelayPaused,
    ConsumerCrashed,
    ConsumerPaused,
    /// A person pauses the type at the receiver.
    TypePaused,
    SlowHandler,
    TransientFailure,
    HandlerError,
    Rejection,
    /// The endpoint applies a request, and answers with an error or a redirect.
    ErrorAfterEffect,
    /// Another payload, the rival, was sent earlier under the same ID and has yet to arrive.
    ReusedId,
    /// The sender's database goes back to a backup, while the endpoint keeps its records.
    SenderRestored,
    /// A consumer that reads no packs answers the check for an operation that was in one.
    OldConsumerAnswered,
    SendersCommand,
    ReceiversDecision,
    /// The endpoint answers every request with an error for a while.
    EndpointDown,
}

#[derive(Debug)]
pub(crate) struct Scenario {
    pub(crate) seed: u64,
    pub(crate) policy: RetryPolicy,
    pub(crate) max_attempts: u32,
    pub(crate) limits: Limits,
    /// Whether an HTTP destination is a function, whose answers are not statuses.
    pub(crate) is_function: bool,
    /// The ordering key of each operation, in commit order.
    pub(crate) keys: Vec<Option<u8>>,
    pub(crate) faulty_for: Duration,
    /// How long inbox rows are kept, or `None` if they are never purged.
    pub(crate) inbox_window: Option<Duration>,
    pub(crate) questions_per_check: usize,
    /// The longest run of one ordering key. At 1, nothing is packed.
    pub(crate) pack_size: usize,
    /// For each fault, the chance in 100 that it occurs at each point where it can.
    rates: Vec<(Fault, u8)>,
}

impl Scenario {
    pub(crate) fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut seconds = |choices: &[u64]| Duration::from_secs(*rng.choice(choices).unwrap());
        let (timeout, settle) = (seconds(&[5, 30]), seconds(&[1, 20]));
        let dedup_window = timeout + seconds(&[10, 100, 3600]);
        let (backoff_max, deadline) = (seconds(&[4, 60]), seconds(&[60, 400, 3600]));
        let (faulty_for, inbox_window) = (seconds(&[60, 300, 900]), seconds(&[20, 120]));

        let status_url = rng.bool();
        let destination_kind = match rng.u8(..12) {
            0 => DestinationKind::Exchange,
            1 => DestinationKind::Http { replay: Replay::Never, status_url },
            2 => DestinationKind::Http { replay: Replay::Idempotent { dedup_window }, status_url },
            3 => DestinationKind::Http { replay: Replay::IfAbsent { settle }, status_url: true },
            _ => DestinationKind::Receiver,
        };
        let max_attempts = rng.choice([1, 2, 3, 8]).unwrap();
        let retry =
            Retry::default().max_attempts(max_attempts).backoff_max(backoff_max).deadline(deadline);
        let keys = (0..rng.u8(1..=6)).map(|_| rng.choice([None, Some(0), Some(0), Some(1)]));
        let mut keys: Vec<_> = keys.flatten().collect();
        let is_http = matches!(destination_kind, DestinationKind::Http { .. });
        if is_http && rng.bool() {
            // It takes five operations with one value to open a breaker.
            keys.extend([None; 12]);
        }
        let limits = Limits {
            max_in_flight: rng.choice([None, None, None, Some(1), Some(3)]).unwrap(),
            rate_limit: (rng.u8(..5) == 0).then_some((1, Duration::from_secs(2))),
            limit_by: (rng.u8(..4) == 0).then(|| "tenant".to_owned()),
            breaker: is_http && rng.u8(..4) > 0,
        };
        let rate = |&fault| (fault, rng.choice(rates(fault)).unwrap());
        let rates = Fault::VARIANTS.iter().map(rate).collect();
        Self {
            seed,
            policy: RetryPolicy { destination_kind, retry, timeout },
            max_attempts,
            limits,
            is_function: is_http && rng.bool(),
            keys,
            faulty_for,
            inbox_window: rng.bool().then_some(inbox_window),
            questions_per_check: rng.choice([1, 2, 500]).unwrap(),
            pack_size: rng.choice([1, 2, 6, 6]).unwrap(),
            rates,
        }
    }

    /// The index of an operation's flow. Under `limit_by`, there are two.
    pub(crate) fn flow_of(&self, op: usize) -> usize {
        usize::from(self.limits.limit_by.is_some() && op % 3 == 1)
    }

    pub(crate) fn rate(&self, fault: Fault) -> u8 {
        self.rates[fault as usize].1
    }
}

fn rates(fault: Fault) -> [u8; 4] {
    use Fault::*;
    match fault {
        RelayCrashed | ConsumerCrashed | ConsumerPaused | QueuePurged | TypePaused => [0, 0, 2, 10],
        RelayPaused | Refused | EndpointDown => [0, 0, 5, 20],
        ReusedId => [0, 0, 0, 40],
        SendersCommand | ReceiversDecision => [0, 10, 40, 70],
        _ => [0, 0, 15, 45],
    }
}
