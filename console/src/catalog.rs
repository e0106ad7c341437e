//! Every decision, with the input that it takes and what it means. The API's routes, the OpenAPI
//! description and the console's forms are all made from this.

use onceward_admin::agreements::Side;
use onceward_admin::bulk::Resolution;
use onceward_admin::explain::ORDER_NO_LONGER_HOLDS;
use onceward_admin::values::{Moment, Rate};
use schemars::JsonSchema;
use serde::Deserialize;
use strum::{Display, EnumString, VariantArray};

use crate::filters::{OperationQuery, RecordQuery};
use crate::input::{OneOf, Parsed, Shape};

#[derive(Clone, Copy, PartialEq, Eq, Display, EnumString, VariantArray)]
pub(crate) enum DecisionKind {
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
    #[strum(serialize = "data/erase-all")]
    EraseAll,
    #[strum(serialize = "operations/reconcile")]
    Reconcile,
    #[strum(serialize = "jobs/rate")]
    ChangeRate,
    #[strum(serialize = "jobs/stop")]
    StopJob,
}

/// What a decision by filter acts on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    Records,
    Deliveries,
}

impl Target {
    pub(crate) fn noun(self) -> [&'static str; 2] {
        match self {
            Self::Records => ["record", "records"],
            Self::Deliveries => ["delivery", "deliveries"],
        }
    }
}

impl DecisionKind {
    pub(crate) fn target(self) -> Option<Target> {
        match self {
            Self::ReplayRecords | Self::Discard | Self::Restore => Some(Target::Records),
            Self::ReplayDeliveries | Self::Cancel | Self::Resolve | Self::ReopenDeliveries => {
                Some(Target::Deliveries)
            }
            _ => None,
        }
    }

    /// The query parameters, which say what the decision is about.
    pub(crate) fn query(self) -> Shape {
        match (self.target(), self) {
            (Some(Target::Records), _) => Shape::of::<RecordQuery>(),
            (Some(Target::Deliveries), _) => Shape::of::<OperationQuery>(),
            (_, Self::Amend) => Shape::of::<OneRecord>(),
            (_, Self::Compensate) => Shape::of::<SentOperation>(),
            (_, Self::ReopenInbox | Self::Erase) => Shape::of::<HeldOperation>(),
            (_, Self::EraseAll) => Shape::of::<EraseQuery>(),
            (_, Self::Reconcile) => Shape::of::<Destination>(),
            (_, Self::ChangeRate | Self::StopJob) => Shape::of::<OneJob>(),
            _ => Shape::default(),
        }
    }

    /// The fields of the JSON body or the form, which say how to carry it out.
    pub(crate) fn body(self) -> Shape {
        let own = match self {
            Self::ReplayRecords => Shape::of::<ReplayRate>(),
            Self::ReplayDeliveries => Shape::of::<ReplayRate>().and::<ReplayRisk>(),
            Self::Resolve => Shape::of::<Resolve>().and::<FoundResult>(),
            Self::Amend => Shape::of::<Amend>().and::<NewPayload>(),
            Self::Compensate => Shape::of::<Compensate>().and::<NewPayload>(),
            Self::Pause | Self::Resume => Shape::of::<Traffic>(),
            Self::EraseAll => Shape::of::<Expected>(),
            Self::Reconcile => Shape::of::<Recheck>(),
            Self::ChangeRate => Shape::of::<NewRate>(),
            _ => Shape::default(),
        };
        if self.target().is_some() { own.and::<Consent>().and::<Expected>() } else { own }
            .and::<Common>()
    }

    pub(crate) fn verb(self) -> &'static str {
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
            Self::Erase | Self::EraseAll => "Erase",
            Self::Reconcile => "Reconcile",
            Self::ChangeRate => "Change the rate",
            Self::StopJob => "Stop",
        }
    }

    pub(crate) fn meaning(self) -> String {
        match self {
            Self::Restore | Self::ReopenInbox | Self::ReopenDeliveries => {
                format!("{} {ORDER_NO_LONGER_HOLDS}", self.effect())
            }
            _ => self.effect().to_owned(),
        }
    }

    fn effect(self) -> &'static str {
        match self {
            Self::ReplayRecords => {
                "A running consumer puts each message through the inbox again, so none can take effect twice. Its sender stops retrying it."
            }
            Self::Discard => {
                "Each message is kept but never applied, even if it arrives again, and its sender's delivery is cancelled. If the reason is too_old, the sender's delivery stays uncertain instead. Restore undoes a discard."
            }
            Self::Restore => "Each discarded record is opened again, so that it can be replayed.",
            Self::Amend => {
                "The record is discarded for good, and a corrected operation with a new ID is applied in its place."
            }
            Self::ReopenInbox => {
                "The inbox forgets the rejection, so the handler runs when the operation next arrives."
            }
            Self::ReplayDeliveries => {
                "Each stopped delivery is sent again with the same ID and bytes. Its count of attempts and its deadline start afresh."
            }
            Self::Cancel => {
                "Each delivery is stopped for good, unless it is too late for that. If a receiver may already have the message, the cancellation is final once that receiver has promised never to apply it."
            }
            Self::Resolve => {
                "You record what became of each delivery, or correct a wrong rejection. If a receiver may still have the message, the outcome is final once that receiver has promised never to apply it."
            }
            Self::ReopenDeliveries => "Each rejected delivery is sent again.",
            Self::Compensate => {
                "A new operation is enqueued to make up for this one, and the two are linked. The agreement must name your token among its compensators."
            }
            Self::Pause => {
                "Paused operations wait. They use up no attempts and do not go to the error store. Work that is already under way finishes."
            }
            Self::Resume => {
                "Every pause that matches ends, and the operations that were waiting go on."
            }
            Self::Erase => {
                "The payload, headers, results and error text are removed from this service for good. The ID and hash stay, so a repeat is still dropped."
            }
            Self::EraseAll => {
                "The payloads, headers, results and error text of each match, and of all that it caused, are removed from every service for good. IDs and hashes stay, so a repeat is still dropped."
            }
            Self::Reconcile => {
                "The sender asks the destination now what it has applied, and sends again whatever it lacks, with the same IDs and bytes. That includes completed operations that it is known to have lost. Nothing can take effect twice."
            }
            Self::ChangeRate => "What is left of the replay goes at the new rate.",
            Self::StopJob => {
                "No more of the bulk decision is saved. Replays that have not run yet are taken back, and wait for a decision as before."
            }
        }
    }
}

/// What every decision takes.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Common {
    /// Why you decided this. It is kept in the decision log.
    pub(crate) note: Option<String>,
    /// Report what would happen, and change nothing.
    #[serde(default)]
    pub(crate) dry_run: bool,
}

/// How much a decision by filter may cover.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Consent {
    /// Act on everything that matches. This is required unless a key or an ID is named.
    #[serde(default)]
    pub(crate) all: bool,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Expected {
    /// Refuse the decision if more than this many match.
    pub(crate) expected: Option<i64>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct ReplayRate {
    /// Replay no faster than this, such as 50/s.
    pub(crate) rate: Option<Parsed<Rate>>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct ReplayRisk {
    /// Also replay deliveries that may have been applied, and whose destination would not notice a repeat.
    #[serde(default)]
    pub(crate) force: bool,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Resolve {
    /// applied or cancelled.
    #[serde(rename = "as")]
    pub(crate) resolution: OneOf<Resolution>,
    /// Do not wait for the receiver. The outcome is labelled unverified.
    #[serde(default)]
    pub(crate) force: bool,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct FoundResult {
    /// For one delivery that is resolved as applied: the result that you found, as JSON text.
    pub(crate) result: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct OneRecord {
    /// The error record's key. Give exactly one.
    pub(crate) key: Vec<i64>,
    /// The service that holds it, if the server covers several.
    pub(crate) to: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Amend {
    /// The ID of the corrected operation.
    pub(crate) new_id: String,
    /// Its type, if that was wrong too.
    #[serde(rename = "type")]
    pub(crate) kind: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct NewPayload {
    /// The new payload, as text. An amendment without one keeps the original's.
    pub(crate) payload: Option<String>,
    /// The new payload as base64, for bytes that are not text.
    pub(crate) payload_base64: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct SentOperation {
    /// The service that sent it, if the server covers several.
    pub(crate) sender: Option<String>,
    /// The operation's ID.
    pub(crate) id: String,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Compensate {
    /// The ID of the new operation.
    pub(crate) new_id: String,
    /// The type of the new operation.
    #[serde(rename = "type")]
    pub(crate) kind: String,
    /// The payload's media type. The default is application/json.
    pub(crate) content_type: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct HeldOperation {
    /// The service that holds it, if the server covers several.
    pub(crate) to: Option<String>,
    /// The service that sent it. Leave it out for a publisher that did not name itself.
    pub(crate) sender: Option<String>,
    /// The operation's ID.
    pub(crate) id: String,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Traffic {
    /// The service, if the server covers several.
    pub(crate) service: Option<String>,
    /// send or receive. The default is both.
    pub(crate) side: Option<OneOf<Side>>,
    /// Only this type of operation.
    #[serde(rename = "type")]
    pub(crate) kind: Option<String>,
    /// Only sending to this destination.
    pub(crate) to: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct EraseQuery {
    /// The service that sent it.
    pub(crate) sender: Option<String>,
    /// One operation's ID. Give this with its sender, or else any of the other filters.
    pub(crate) id: Option<String>,
    /// The operation's type.
    #[serde(rename = "type")]
    pub(crate) kind: Option<String>,
    /// It was enqueued or received at or after this time: 2h, 2026-09-01 or 2026-09-01T10:00:00Z.
    pub(crate) since: Option<Parsed<Moment>>,
    /// It was enqueued or received before this time.
    pub(crate) until: Option<Parsed<Moment>>,
    /// Text in the ID, or in anything that an erasure removes.
    pub(crate) contains: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Destination {
    /// The service that sends, if the server covers several.
    pub(crate) sender: Option<String>,
    /// Only the deliveries to this destination, including the completed ones that it has lost.
    pub(crate) to: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Recheck {
    /// Also recheck the deliveries that were completed since this time.
    pub(crate) since: Option<Parsed<Moment>>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct OneJob {
    /// The job's key.
    pub(crate) key: String,
    /// The service at which it was made. Without it, every service is asked.
    #[allow(dead_code, reason = "`jobs::find` reads it from the query")]
    service: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct NewRate {
    /// Such as 50/s.
    pub(crate) rate: Parsed<Rate>,
}
