//! What a trace says in words: where it is stuck, and where it is cut.

use std::collections::BTreeMap;

use onceward_protocol::Time;
use schemars::JsonSchema;
use serde::Serialize;

use super::{MAX_DEPTH, MAX_FOLLOW_UPS, MAX_OPERATIONS, Node, Reader, Reception};
use crate::explain;
use crate::text::capitalized;

/// A delivery or a message that has stopped, or waits for more than its turn on the wire.
#[derive(Serialize, JsonSchema)]
pub struct Stuck {
    pub sender: String,
    pub id: String,
    pub destination: Option<String>,
    /// The service whose operator can do something about it.
    pub service: String,
    pub state: String,
    pub reason: Option<String>,
    /// Whether nothing more happens until a person decides.
    pub needs_decision: bool,
    /// The key of the error record at that service, if the decision is about one.
    pub record: Option<i64>,
    pub meaning: String,
}

pub(super) fn stuck(root: &Node) -> Vec<Stuck> {
    let mut stuck = Vec::new();
    for (_, node) in root.walk() {
        let at_receiver = |it: &Reception| Stuck {
            sender: node.sender.clone(),
            id: node.id.clone(),
            destination: Some(it.receiver.clone()),
            service: it.receiver.clone(),
            state: it.state.clone(),
            reason: it.reason.clone(),
            needs_decision: it.needs_decision,
            record: it.record,
            meaning: match it.error.as_deref().and_then(|error| error.lines().next()) {
                Some(error) => format!("{} could not apply it: {error}", it.receiver),
                None => format!("{} has set it aside, behind a pause or a backlog.", it.receiver),
            },
        };
        for delivery in &node.deliveries {
            let is_stopped = matches!(&*delivery.state, "failed" | "uncertain");
            let waits = matches!(&*delivery.state, "pending" | "sent") && delivery.reason.is_some();
            match node.reception(delivery) {
                Some(it) if it.needs_decision || it.is_set_aside => stuck.push(at_receiver(it)),
                _ if is_stopped || waits => stuck.push(Stuck {
                    sender: node.sender.clone(),
                    id: node.id.clone(),
                    destination: delivery.destination.clone(),
                    service: node.sender.clone(),
                    state: delivery.state.clone(),
                    reason: delivery.reason.clone(),
                    needs_decision: is_stopped,
                    record: None,
                    meaning: explain::one_delivery(delivery).unwrap_or_default(),
                }),
                _ => {}
            }
        }
        let is_unsettled = |it: &&Reception| matches!(&*it.state, "open" | "set_aside");
        stuck.extend(node.other_receptions().filter(is_unsettled).map(at_receiver));
    }
    stuck.sort_by_key(|it| !it.needs_decision);
    stuck
}

/// Why a node may lack some of its history or its follow-ups.
pub(super) fn cuts(
    reader: &Reader<'_>,
    node: &Node,
    purge_marks: &BTreeMap<String, Time>,
) -> Vec<String> {
    let (mut cuts, Node { sender, .. }) = (Vec::new(), node);
    let is_member = |name: &str| reader.fleet.members.iter().any(|it| it.covers(name));
    let unseen = |name: &str, what: &str| match reader.absence(name) {
        Some(it) => Some(format!("{}, so {what} is missing.", capitalized(&it.error))),
        None if !is_member(name) => {
            Some(format!("{name} is not among the services covered here, so {what} is unknown."))
        }
        None => None,
    };
    // A member that covers a whole database may or may not have a given service.
    let or_elsewhere = |name: &str| match reader.fleet.named(name) {
        Some(_) => "",
        None => ", or it has another database",
    };
    if node.enqueued_at.is_none() && node.via.as_deref() != Some("amendment") {
        cuts.push(match sender.is_empty() {
            true => "Its publisher did not name itself, so how it was sent is unknown.".to_owned(),
            false => unseen(sender, "how it was sent").unwrap_or_else(|| {
                format!(
                    "{sender} has no record of sending it: it has been purged there, or did not go through the outbox{}.",
                    or_elsewhere(sender)
                )
            }),
        });
    }
    for delivery in node.deliveries.iter().filter(|it| !it.attempts.is_empty()) {
        let Some(receiver) = delivery.receiver() else { continue };
        let is_forgotten = delivery.state == "completed" && node.reception(delivery).is_none();
        cuts.extend(unseen(receiver, "what it caused there").or_else(|| {
            is_forgotten.then(|| {
                format!(
                    "{receiver} has no record of it: it has been purged there, or was lost in a restore{}.",
                    or_elsewhere(receiver)
                )
            })
        }));
    }
    if node.enqueued_at.is_none() || node.deliveries.iter().any(|it| it.is_event()) {
        let others = reader.unavailable.iter().filter(|it| it.service != *sender);
        cuts.extend(others.filter_map(|it| unseen(&it.service, "anything that it caused there")));
    }
    for Reception { receiver, at, .. } in node.received.iter().filter(|it| it.state == "completed")
    {
        if purge_marks.get(receiver).is_some_and(|purged| Some(*purged) >= *at) {
            cuts.push(format!(
                "{receiver} has purged operations from that time, so some that it caused may be missing."
            ));
        }
    }
    cuts
}

pub(super) fn too_large(shown: usize, depth: usize) -> String {
    match shown {
        MAX_FOLLOW_UPS => {
            format!("It caused more than the {MAX_FOLLOW_UPS} operations that are shown.")
        }
        _ if depth == MAX_DEPTH => {
            format!("The chain goes on past {MAX_DEPTH} steps. Trace this operation to see more.")
        }
        _ => format!(
            "It caused more, but a trace ends at {MAX_OPERATIONS} operations. Trace this one to see them."
        ),
    }
}
