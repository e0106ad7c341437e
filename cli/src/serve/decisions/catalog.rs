//! Every decision, with what it takes and what it means. The routes, the OpenAPI description and
//! the console's forms are all made from this.

use strum::{Display, EnumString, VariantArray};

use crate::serve::filters::{OPERATION_FILTERS, RECORD_FILTERS};

#[derive(Clone, Copy, PartialEq, Eq, Display, EnumString, VariantArray)]
pub(in crate::serve) enum Kind {
    #[strum(serialize = "errors/replay")]
    ReplayRecords,
    #[strum(serialize = "errors/discard")]
    Discard,
    #[strum(serialize = "errors/restore")]
    Restore,
    #[strum(serialize = "errors/amend")]
    Amend,
    #[strum(serialize = "inbox/reopen")]
    ReopenInbox,
    #[strum(serialize = "operations/replay")]
    ReplayDeliveries,
    #[strum(serialize = "operations/cancel")]
    Cancel,
    #[strum(serialize = "operations/resolve")]
    Resolve,
    #[strum(serialize = "operations/reopen")]
    ReopenDeliveries,
    #[strum(serialize = "operations/compensate")]
    Compensate,
    #[strum(serialize = "traffic/pause")]
    Pause,
    #[strum(serialize = "traffic/resume")]
    Resume,
    #[strum(serialize = "data/erase")]
    Erase,
}

/// What a decision by filter acts on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::serve) enum Many {
    Records,
    Deliveries,
}

impl Many {
    pub(in crate::serve) fn noun(self) -> [&'static str; 2] {
        match self {
            Self::Records => ["record", "records"],
            Self::Deliveries => ["delivery", "deliveries"],
        }
    }
}

impl Kind {
    pub(in crate::serve) fn many(self) -> Option<Many> {
        match self {
            Self::ReplayRecords | Self::Discard | Self::Restore => Some(Many::Records),
            Self::ReplayDeliveries | Self::Cancel | Self::Resolve | Self::ReopenDeliveries => {
                Some(Many::Deliveries)
            }
            _ => None,
        }
    }

    /// The query parameters that say what it is about.
    pub(in crate::serve) fn subject(self) -> &'static [&'static str] {
        match (self.many(), self) {
            (Some(Many::Records), _) => RECORD_FILTERS,
            (Some(Many::Deliveries), _) => OPERATION_FILTERS,
            (_, Self::Amend) => &["key"],
            (_, Self::Compensate) => &["sender", "id"],
            (_, Self::ReopenInbox | Self::Erase) => &["to", "sender", "id"],
            _ => &[],
        }
    }

    /// The fields of [`Choices`](super::Choices) that it reads.
    pub(in crate::serve) fn fields(self) -> Vec<&'static str> {
        let own: &[&str] = match self {
            Self::ReplayRecords => &["rate"],
            Self::ReplayDeliveries => &["rate", "force"],
            Self::Resolve => &["as", "force"],
            Self::Amend => &["new_id", "type", "payload", "payload_base64"],
            Self::Compensate => &["new_id", "type", "content_type", "payload", "payload_base64"],
            Self::Pause | Self::Resume => &["service", "side", "type", "to"],
            _ => &[],
        };
        let bulk: &[&str] = if self.many().is_some() { &["all", "expected"] } else { &[] };
        [own, bulk, &["note", "dry_run"]].concat()
    }

    pub(in crate::serve) fn verb(self) -> &'static str {
        match self {
            Self::ReplayRecords | Self::ReplayDeliveries => "Replay",
            Self::Discard => "Discard",
            Self::Restore => "Restore",
            Self::Amend => "Amend",
            Self::ReopenInbox | Self::ReopenDeliveries => "Reopen",
            Self::Cancel => "Cancel",
            Self::Resolve => "Resolve",
            Self::Compensate => "Compensate",
            Self::Pause => "Pause",
            Self::Resume => "Resume",
            Self::Erase => "Erase",
        }
    }

    pub(in crate::serve) fn meaning(self) -> &'static str {
        match self {
            Self::ReplayRecords => {
                "A running consumer puts each message through the inbox again, so none can take effect twice. Its sender stops retrying it."
            }
            Self::Discard => {
                "Each message is kept but never applied, even if it arrives again, and its sender's delivery is cancelled. One that is too old stays uncertain there. Restore takes that back."
            }
            Self::Restore => {
                "Each discarded record is open again, and can be replayed. Order no longer holds for it: later operations may have been applied."
            }
            Self::Amend => {
                "The record is discarded for good, and a corrected operation with a new ID is applied in its place."
            }
            Self::ReopenInbox => {
                "The inbox forgets the rejection, so the handler runs when the operation next arrives. Order no longer holds for it."
            }
            Self::ReplayDeliveries => {
                "Each stopped delivery is sent again, with the same ID and bytes and a new budget."
            }
            Self::Cancel => {
                "Each delivery is made sure never to be applied, where that can still be made sure. A receiver is asked to promise it."
            }
            Self::Resolve => {
                "Each delivery is settled by hand. A receiver is first asked never to apply it, and only its answer makes that final."
            }
            Self::ReopenDeliveries => {
                "Each rejected delivery is sent again. Order no longer holds for it: later operations may have been applied."
            }
            Self::Compensate => {
                "A new operation is enqueued to make up for this one, and linked to it. The agreement must name the token among its compensators."
            }
            Self::Pause => {
                "What is paused waits, and is neither parked nor charged an attempt. What is already under way finishes."
            }
            Self::Resume => "Every pause that this covers ends, and what has waited moves on.",
            Self::Erase => {
                "The payload, headers, results and error text are removed from this service for good. The ID and hash stay, so a repeat is still dropped."
            }
        }
    }
}
