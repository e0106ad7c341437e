//! Turns a pack into the messages that its members would have been alone.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use onceward_broker::Ack;
use onceward_protocol::names;
use onceward_protocol::pack::Member;
use onceward_protocol::properties::Arrival;

/// One member's share in the right to acknowledge a pack. The pack is acknowledged when every
/// share has been sent, and stays with the broker if any is dropped.
pub(crate) struct AckShare(Arc<PackAck>);

struct PackAck {
    ack: Option<Ack>,
    unsent_shares: AtomicUsize,
}

impl AckShare {
    pub(crate) fn send(self) {
        self.0.unsent_shares.fetch_sub(1, Ordering::Relaxed);
    }

    /// Whether the channel is still open. If not, the broker has taken the pack back.
    pub(crate) fn is_usable(&self) -> bool {
        self.0.ack.as_ref().is_some_and(Ack::is_usable)
    }
}

impl Drop for PackAck {
    fn drop(&mut self) {
        if let Some(ack) = self.ack.take().filter(|_| *self.unsent_shares.get_mut() == 0) {
            ack.send();
        }
    }
}

/// Returns the pack's runs, in order. A member that neither follows nor is followed is a run of one.
pub(super) fn unpack(
    receiver: &str,
    members: Vec<Member>,
    redelivered: bool,
    ack: Ack,
) -> Vec<Vec<(Arrival, AckShare)>> {
    let pack = Arc::new(PackAck { ack: Some(ack), unsent_shares: members.len().into() });
    let (inbox, mut runs) = (names::inbox(receiver), Vec::<Vec<_>>::new());
    for Member { properties, body, follows } in members {
        let arrival = Arrival {
            queue: inbox.clone(),
            exchange: inbox.clone(),
            routing_key: properties.kind.clone().unwrap_or_default(),
            redelivered,
            properties,
            undecodable: None,
            body,
        };
        let member = (arrival, AckShare(pack.clone()));
        match runs.last_mut().filter(|_| follows) {
            Some(run) => run.push(member),
            None => runs.push(vec![member]),
        }
    }
    runs
}
