//! Acknowledges deliveries in batches, from one task.
//!
//! One task, because an ack for a tag that a `multiple` ack has already covered closes the channel.

use std::collections::BTreeSet;
use std::time::Duration;

use lapin::Channel;
use lapin::options::BasicAckOptions;
use tokio::sync::mpsc;

use crate::screen::Share;

/// Each ack is a write to the queue's log, so after one the next few are gathered.
const GATHER: Duration = Duration::from_millis(4);

/// The right to acknowledge one delivery. Dropped unused, the message stays the broker's.
#[derive(Debug)]
pub struct Ack {
    pub(crate) tag: u64,
    pub(crate) acker: lapin::Acker,
    pub(crate) done: mpsc::UnboundedSender<u64>,
    pub(crate) _share: Share,
}

impl Ack {
    /// Lets the broker forget the message. If this is lost, the message comes again.
    pub fn send(self) {
        let _ = self.done.send(self.tag);
    }

    /// Whether the channel is still open. If not, the broker has taken the message back.
    pub fn is_usable(&self) -> bool {
        self.acker.usable() && !self.done.is_closed()
    }
}

/// Sends acks until every [`Ack`] is gone. The prefetch count bounds the channel.
pub(crate) async fn send_acks(
    channel: Channel,
    mut done: mpsc::UnboundedReceiver<u64>,
) -> lapin::Result<()> {
    let mut ledger = Ledger::default();
    let mut tags = Vec::new();
    while ledger.owes_any() || done.recv_many(&mut tags, usize::MAX).await > 0 {
        tags.extend(std::iter::from_fn(|| done.try_recv().ok()));
        for (tag, multiple) in ledger.settle(std::mem::take(&mut tags)) {
            channel.basic_ack(tag, BasicAckOptions { multiple }).await?;
        }
        tokio::time::sleep(GATHER).await;
    }
    Ok(())
}

/// Which of a channel's tags, counted from 1, have been acknowledged.
#[derive(Default)]
struct Ledger {
    prefix: u64,
    beyond: BTreeSet<u64>,
    /// Those beyond the prefix that have not been sent yet.
    owed: Vec<u64>,
}

impl Ledger {
    fn owes_any(&self) -> bool {
        !self.owed.is_empty()
    }

    /// One `multiple` ack for the finished prefix. A tag that it still does not cover a round later
    /// goes singly, so that one slow message does not use up the prefetch window.
    fn settle(&mut self, tags: Vec<u64>) -> Vec<(u64, bool)> {
        self.beyond.extend(&tags);
        while self.beyond.remove(&(self.prefix + 1)) {
            self.prefix += 1;
        }
        let (late, is_covered) = (std::mem::take(&mut self.owed), |tag: &u64| *tag <= self.prefix);
        let prefix = late.iter().chain(&tags).copied().filter(is_covered).max();
        let singles = late.into_iter().filter(|tag| !is_covered(tag)).map(|tag| (tag, false));
        let acks = prefix.map(|tag| (tag, true)).into_iter().chain(singles).collect();
        self.owed = tags.into_iter().filter(|tag| !is_covered(tag)).collect();
        acks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_multiple_ack_never_covers_unfinished_work_or_names_a_tag_twice() {
        let mut ledger = Ledger::default();
        assert_eq!(ledger.settle(vec![2, 1, 4]), [(2, true)]);
        assert_eq!(ledger.settle(vec![6]), [(4, false)]);
        assert_eq!(ledger.settle(vec![3]), [(3, true), (6, false)]);
        assert_eq!(ledger.settle(vec![8, 5]), [(5, true)]);
        assert_eq!(ledger.settle(vec![7]), [(8, true)]);
        assert!(!ledger.owes_any());
    }
}
