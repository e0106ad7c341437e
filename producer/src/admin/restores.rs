//! The warnings about receivers whose database has gone back in time, or is there twice.

use chrono::SecondsFormat;
use onceward_runtime::Warning;

use crate::store::overruled;
pub use crate::store::rechecks::{Findings, findings};

impl Findings {
    /// Whether the count of what the receiver has lost is done, so that `reconcile` can bring it back.
    pub fn can_be_repaired(&self) -> bool {
        !self.is_doubled && self.lost > 0 && !self.is_counting
    }
}

pub fn of_receiver(found: &Findings) -> Option<Warning> {
    let Findings { sender, receiver, lost, .. } = found;
    if found.is_doubled {
        Some(Warning::failure(
            format!(
                "two live databases answer to the name {receiver}, and each gets a share of what {sender} sends"
            ),
            "stop the consumers of the one that does not belong here, or give them a virtual host of their own",
        ))
    } else if found.can_be_repaired() {
        let operations = if *lost == 1 { "operation" } else { "operations" };
        Some(Warning::failure(
            format!(
                "{receiver} has lost {lost} completed {operations} from {sender}, as happens when its database is restored or fails over"
            ),
            format!("bring them back with `onceward reconcile --to {receiver}`"),
        ))
    } else if found.is_suspect || *lost > 0 {
        Some(Warning::failure(
            format!(
                "another database now answers for {receiver}, and {sender} is checking whether it has lost completed operations ({lost} so far)"
            ),
            format!(
                "keep a relay of {sender} and a consumer of {receiver} running until the count is done"
            ),
        ))
    } else {
        None
    }
}

pub fn of_sender(
    Findings { sender, receiver, has_other_sender, .. }: &Findings,
) -> Option<Warning> {
    has_other_sender.then(|| {
        Warning::failure(
            format!("two live databases send to {receiver} under the name {sender}, and each takes some of the other's receipts"),
            "stop the relays of the one that does not belong here, or give them a virtual host of their own",
        )
    })
}

pub fn of_overruled(Findings { sender, receiver, overruled_at, .. }: &Findings) -> Option<Warning> {
    let at = overruled_at.as_ref()?.to_rfc3339_opts(SecondsFormat::Secs, true);
    Some(Warning::new(
        format!(
            "{receiver} has applied operations that {sender} had recorded as cancelled, rejected or resolved by hand, the last at {at}"
        ),
        format!(
            "find them in `onceward decisions` as {}, and undo each effect that is unwanted or doubled",
            overruled::ACTION
        ),
    ))
}
