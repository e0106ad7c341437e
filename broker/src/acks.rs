//! Acknowledges deliveries in batches, from one task.
//!
//! One task, because an ack for a tag that a `multiple` ack has already covered closes the channel.

use std::collections::BTreeSet;

use lapin::Channel;
use lapin::options::BasicAckOptions;
use tokio::sync::mpsc;

/// The right to acknowledge one delivery. Dropped unused, the message stays the broker's.
#[derive(Debug)]
pub struct Ack {
    pub(crate) tag: u64,
    pub(crate) acker: lapin::Acker,
    pub(crate) done: mpsc::UnboundedSender<u64>,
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
    while done.recv_many(&mut tags, usize::MAX).await > 0 {
        for (tag, multiple) in ledger.settle(std::mem::take(&mut tags)) {
            channel.basic_ack(tag, BasicAckOptions { multiple }).await?;
        }
    }
    Ok(())
}

/// Which of a channel's tags, counted from 1, have been acknowledged.
#[derive(Default)]
struct Ledger {
    prefix: u64,
    beyond: BTreeSet<u64>,
}

impl Ledger {
    /// One `multiple` ack for the finished prefix. The rest go singly, so that one slow message
    /// does not use up the prefetch window.
    fn settle(&mut self, tags: Vec<u64>) -> Vec<(u64, bool)> {
        self.beyond.extend(&tags);
        while self.beyond.remove(&(self.prefix + 1)) {
            self.prefix += 1;
        }
        let (within, rest): (Vec<u64>, Vec<u64>) =
            tags.into_iter().partition(|&tag| tag <= self.prefix);
        let prefix = within.into_iter().max().map(|tag| (tag, true));
        prefix.into_iter().chain(rest.into_iter().map(|tag| (tag, false))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_multiple_ack_never_covers_unfinished_work_or_names_a_tag_twice() {
        let mut ledger = Ledger::default();
        assert_eq!(ledger.settle(vec![2, 1, 4]), [(2, true), (4, false)]);
        assert_eq!(ledger.settle(vec![3]), [(3, true)]);
        assert_eq!(ledger.settle(vec![5, 6]), [(6, true)]);
    }
}
