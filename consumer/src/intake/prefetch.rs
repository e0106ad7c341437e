//! How many messages the broker may deliver before one is acknowledged.

use std::time::Duration;

use crate::scheduler::Limits;

const PER_HANDLER: usize = 8;
/// The subscription also limits the total size of the messages that it holds.
const MOST: usize = 2048;
/// RabbitMQ closes a channel on which a delivery has gone unacknowledged for its `consumer_timeout`.
/// This is the default, and it includes the time that a message waits here for a handler.
const CONSUMER_TIMEOUT: Duration = Duration::from_secs(30 * 60);

/// The limit for each of `queues` that share the handlers. It is enough to keep every handler busy,
/// but together no more than they would get through in time if each call took the whole timeout.
/// A slow type beside quicker ones is set aside long before that.
pub(super) fn size(
    handlers: &[Limits],
    concurrency: usize,
    handler_timeout: Duration,
    queues: usize,
) -> u16 {
    let at_once = handlers.iter().map(|it| it.group).fold(concurrency, usize::max);
    let per_round = handlers.iter().map(|it| it.concurrency.min(concurrency) * it.group).max();
    let rounds = (CONSUMER_TIMEOUT.div_duration_f64(handler_timeout) as usize).saturating_sub(1);
    let in_time = per_round.unwrap_or(1).saturating_mul((rounds / queues).max(1));
    (at_once * PER_HANDLER).min(in_time).min(MOST) as u16
}

/// Each queue may always fill the handlers once, so a message can wait for a round of every queue.
pub(crate) fn warn_of_long_timeout(handler_timeout: Duration, queues: usize) {
    if handler_timeout.saturating_mul(queues as u32) >= CONSUMER_TIMEOUT {
        tracing::warn!(
            queues,
            "handler_timeout, times the number of queues, is 30 minutes or more; make sure that RabbitMQ's consumer_timeout is longer, or it will take messages back from their handlers"
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longer_a_handler_may_take_the_less_is_prefetched() {
        let plain = Limits::UNHANDLED;
        let size =
            |limits, minutes: f64| size(&[limits], 8, Duration::from_secs_f64(minutes * 60.0), 1);
        assert_eq!([0.5, 4.0, 10.0, 60.0].map(|minutes| size(plain, minutes)), [64, 48, 16, 8]);
        assert_eq!(size(Limits { concurrency: 1, ..plain }, 4.0), 6);
        assert_eq!(size(Limits { group: 256, ..plain }, 0.5), 2048);
    }

    #[test]
    fn queues_share_what_the_handlers_get_through_in_time() {
        let size = |queues| size(&[Limits::UNHANDLED], 8, Duration::from_secs(4 * 60), queues);
        assert_eq!([1, 2, 3, 4, 100].map(size), [48, 24, 16, 8, 8]);
    }
}
