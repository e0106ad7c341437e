//! The filters that lists and decisions share. They have the same names as on the command line.

use onceward_admin::records::{self, StateFilter};
use onceward_admin::tokens::Caller;
use onceward_admin::values::Moment;
use onceward_admin::{inbox, operations};
use onceward_protocol::receipt::Reason;
use onceward_protocol::rule::State;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::input::{OneOf, Params, Parsed, Variant, parse};
use crate::problem::{Problem, Result};

/// The parameters that say which page of a list is meant, and not what is in the list.
pub(crate) const PAGING: &[&str] = &["before", "cursor", "limit"];

const DEFAULT_LIMIT: i64 = 50;
const MAX_LIMIT: i64 = 1000;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct RecordQuery {
    /// An error record's key. It may be given several times.
    #[serde(default)]
    key: Vec<i64>,
    /// The ID of the operation that failed.
    id: Option<String>,
    /// open (the default), replaying, resolved, discarded or all.
    state: Option<OneOf<StateFilter>>,
    /// The operation's type.
    #[serde(rename = "type")]
    kind: Option<String>,
    /// The reason for the latest failure.
    reason: Option<OneOf<Reason>>,
    /// A group of records with one cause.
    group: Option<String>,
    /// The service that sent it.
    sender: Option<String>,
    /// The service that holds the record.
    to: Option<String>,
    /// It last failed at or after this time: 2h, 2026-09-01 or 2026-09-01T10:00:00Z.
    since: Option<Parsed<Moment>>,
    /// It last failed before this time.
    until: Option<Parsed<Moment>>,
    /// Text in the ID, the errors, the headers or the body.
    contains: Option<String>,
}

impl RecordQuery {
    pub(crate) fn filter(self, caller: &Caller) -> Result<records::Filter> {
        Ok(records::Filter {
            receiver: service(caller, "to", self.to.as_deref())?,
            keys: self.key,
            key_range: None,
            state: self.state.map(OneOf::get).unwrap_or_default(),
            sender: self.sender,
            id: self.id,
            kind: self.kind,
            reason: self.reason.map(OneOf::get),
            group: self.group,
            since: self.since.map(|moment| moment.0.seen_from(caller.now)),
            until: self.until.map(|moment| moment.0.seen_from(caller.now)),
            contains: self.contains,
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct OperationQuery {
    /// An operation's ID. It may be given several times.
    #[serde(default)]
    #[schemars(with = "Option<String>", skip_serializing_if = "Vec::is_empty", extend("x-repeatable" = true))]
    id: Vec<String>,
    /// The states of deliveries, with commas between.
    state: Option<String>,
    /// The operation's type.
    #[serde(rename = "type")]
    kind: Option<String>,
    /// Why a delivery waits or has stopped.
    reason: Option<String>,
    /// The service that sent it.
    sender: Option<String>,
    /// A delivery's destination.
    to: Option<String>,
    /// It was enqueued at or after this time: 2h, 2026-09-01 or 2026-09-01T10:00:00Z.
    since: Option<Parsed<Moment>>,
    /// It was enqueued before this time.
    until: Option<Parsed<Moment>>,
    /// Text in the ID, the payload, the headers or a result.
    contains: Option<String>,
}

impl OperationQuery {
    pub(crate) fn filter(self, caller: &Caller) -> Result<operations::Filter> {
        let known = Vec::from_iter(operations::reasons());
        if self.reason.as_deref().is_some_and(|reason| !known.contains(&reason)) {
            return Err(Problem::invalid(format!(
                "`reason` must be one of: {}.",
                known.join(", ")
            )));
        }
        let states = self.state.iter().flat_map(|states| states.split(','));
        let states = states.map(|state| Ok(parse::<Variant<State>>("state", state)?.0));
        Ok(operations::Filter {
            sender: service(caller, "sender", self.sender.as_deref())?,
            ids: self.id,
            kind: self.kind,
            states: states.collect::<Result<_>>()?,
            reason: self.reason,
            destination: self.to,
            since: self.since.map(|moment| moment.0.seen_from(caller.now)),
            until: self.until.map(|moment| moment.0.seen_from(caller.now)),
            contains: self.contains,
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct InboxQuery {
    /// The service that received it.
    to: Option<String>,
    /// The service that sent it.
    sender: Option<String>,
    /// The operation's type.
    #[serde(rename = "type")]
    kind: Option<String>,
    /// completed, rejected or cancelled.
    state: Option<String>,
    /// It was settled at or after this time: 2h, 2026-09-01 or 2026-09-01T10:00:00Z.
    since: Option<Parsed<Moment>>,
    /// It was settled before this time.
    until: Option<Parsed<Moment>>,
    /// Text in the ID or the result.
    contains: Option<String>,
}

impl InboxQuery {
    pub(crate) fn filter(self, caller: &Caller) -> Result<inbox::Filter> {
        if self.state.as_deref().is_some_and(|state| !inbox::STATES.contains(&state)) {
            return Err(Problem::invalid(format!(
                "`state` must be one of: {}.",
                inbox::STATES.join(", ")
            )));
        }
        Ok(inbox::Filter {
            receiver: service(caller, "to", self.to.as_deref())?,
            sender: self.sender,
            kind: self.kind,
            state: self.state,
            since: self.since.map(|moment| moment.0.seen_from(caller.now)),
            until: self.until.map(|moment| moment.0.seen_from(caller.now)),
            contains: self.contains,
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Limit {
    /// The most to return, from 1 to 1000. The default is 50.
    limit: Option<i64>,
}

impl Limit {
    pub(crate) fn get(&self) -> Result<i64> {
        match self.limit.unwrap_or(DEFAULT_LIMIT) {
            limit @ 1..=MAX_LIMIT => Ok(limit),
            _ => Err(Problem::invalid(format!("`limit` must be from 1 to {MAX_LIMIT}."))),
        }
    }
}

/// Pages go by key and not by offset. So a late page costs no more than the first, and new rows do
/// not shift the pages that follow.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Cursor {
    /// Where the page starts. Follow `next` rather than setting this yourself.
    pub(crate) before: Option<i64>,
    /// The same for a list over several services.
    pub(crate) cursor: Option<String>,
}

impl Params {
    pub(crate) fn records(&self, caller: &Caller) -> Result<records::Filter> {
        self.read::<RecordQuery>()?.filter(caller)
    }

    pub(crate) fn operations(&self, caller: &Caller) -> Result<operations::Filter> {
        self.read::<OperationQuery>()?.filter(caller)
    }
}

/// The service that the parameter `name` asks for, or else the caller's own. A caller whose token
/// is for one service cannot ask for another.
pub(crate) fn service(caller: &Caller, name: &str, asked: Option<&str>) -> Result<Option<String>> {
    match (asked, &caller.service) {
        (Some(asked), Some(own)) if asked != own => Err(Problem::missing(format!(
            "Only the service {own} can be seen here, so `{name}` cannot be {asked:?}."
        ))),
        (asked, own) => Ok(asked.map(Into::into).or(own.clone())),
    }
}

/// The same, for a request that must be about exactly one service.
pub(crate) fn one_service(caller: &Caller, name: &str, asked: Option<&str>) -> Result<String> {
    service(caller, name, asked)?.ok_or_else(|| {
        Problem::invalid(format!("This server covers several services; name one with `{name}`."))
    })
}
