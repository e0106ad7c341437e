//! Decisions on any number of error records or deliveries: replay, discard, restore, cancel,
//! resolve and reopen.
//!
//! A [`BulkDecision`] counts what matches, and then works in batches that each commit by themselves. If it
//! stops halfway nothing is lost, and making the same decision again does the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use onceward_consumer::admin::decisions as receiving;
pub use onceward_producer::admin::decisions::Resolution;
use onceward_producer::admin::decisions::{self as sending, OperatorCommand};
use onceward_protocol::result::{MAX_RESULT_BYTES, StoredResult};
use serde_json::value::RawValue;
use sqlx::PgConnection;

use crate::decisions::Signature;
use crate::records::StateFilter;
use crate::values::Rate;
use crate::{Error, Result, operations, records};

/// Why a record or operation that was named is not among those that match.
const NOT_ELIGIBLE: &str = "its state does not allow this decision, or the filters exclude it";

#[derive(Clone)]
pub enum Request {
    Records(records::Filter, RecordAction),
    Deliveries(operations::Filter, DeliveryAction),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RecordAction {
    Replay { rate: Option<Rate> },
    Discard,
    Restore,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DeliveryAction {
    /// Without `force`, a delivery that could take effect twice is left alone. The exception is a
    /// request that names exactly one operation, since whoever names it has looked at it.
    Replay {
        rate: Option<Rate>,
        force: bool,
    },
    /// With `force`, the outcome is recorded without waiting for the receiver.
    Resolve {
        resolution: Resolution,
        force: bool,
    },
    Cancel,
    Reopen,
}

/// What a decision has done so far, or what it would do.
#[derive(Clone, Default)]
pub struct Counts {
    pub matched: i64,
    pub changed: i64,
    /// How many of those changed become final only when their receiver has answered.
    pub asking_receiver: i64,
    /// How many were left alone, for each reason.
    pub skipped: BTreeMap<&'static str, i64>,
}

/// How far the workers have come with what a decision changed.
#[derive(Clone, Copy)]
pub struct Progress {
    pub waiting: i64,
    pub failed_again: i64,
}

/// A decision that is being carried out.
pub struct BulkDecision {
    request: Request,
    batches: Batches,
    matched: i64,
    /// How many keys or IDs were named, and do not match.
    not_eligible: i64,
}

enum Batches {
    Records(receiving::RecordDecision),
    Deliveries(sending::DeliveryDecision),
}

impl BulkDecision {
    /// Counts what matches, and changes nothing yet. What arrives from now on is not included.
    pub async fn begin(db: &mut PgConnection, request: Request) -> Result<Self> {
        let named = request.count_named(db).await?;
        let batches = request.batches(db).await?;
        let matched = match &batches {
            Batches::Records(run) => run.count(db).await?,
            Batches::Deliveries(run) => run.count(db).await?,
        };
        Ok(Self { request, batches, matched, not_eligible: (named - matched).max(0) })
    }

    /// Has the decision store a result that a person has found, if one is given as JSON.
    pub fn with_result(mut self, json: Option<&str>) -> Result<Self> {
        let Some(json) = json else { return Ok(self) };
        let refuse = |why: String| Err(Error::Invalid(why));
        let (
            Request::Deliveries(
                filter,
                DeliveryAction::Resolve { resolution: Resolution::Applied, .. },
            ),
            Batches::Deliveries(run),
        ) = (&self.request, &mut self.batches)
        else {
            return refuse("only what is resolved as applied has a result".to_owned());
        };
        if filter.ids.len() != 1 || self.matched > 1 {
            return refuse(
                "a result belongs to one delivery; name one ID, and its destination if it has several".to_owned(),
            );
        }
        if let Err(error) = serde_json::from_str::<&RawValue>(json) {
            return refuse(format!(
                "the result is not JSON ({error}); text needs double quotes around it"
            ));
        }
        if json.len() > MAX_RESULT_BYTES {
            return refuse(format!(
                "the result has {} bytes; the limit is {MAX_RESULT_BYTES}",
                json.len()
            ));
        }
        run.result = Some(StoredResult::new(json.trim().to_owned()));
        Ok(self)
    }

    pub fn request(&self) -> &Request {
        &self.request
    }

    /// What the run would do. Each delivery has to be locked and put to the sender's rule, so only
    /// about `most` are examined, and any others are assumed to change.
    pub async fn forecast(&self, db: &mut PgConnection, most: i64) -> Result<Counts> {
        let Batches::Deliveries(mut rehearsal) = self.request.batches(db).await? else {
            return Ok(Counts { changed: self.matched, ..self.counts() });
        };
        if let Batches::Deliveries(run) = &self.batches {
            rehearsal.result.clone_from(&run.result);
        }
        if !rehearsal.rehearse(db, most).await? {
            rehearsal.done = self.matched - rehearsal.skipped.values().sum::<i64>();
        }
        Ok(self.counts_of(&Batches::Deliveries(rehearsal)))
    }

    /// Commits the next batch, and returns whether there may be more.
    pub async fn advance(&mut self, db: &mut PgConnection, signature: &Signature) -> Result<bool> {
        Ok(match &mut self.batches {
            Batches::Records(run) => run.advance(db, signature).await?,
            Batches::Deliveries(run) => run.advance(db, signature).await?,
        })
    }

    /// What the run has done so far.
    pub fn counts(&self) -> Counts {
        self.counts_of(&self.batches)
    }

    pub async fn progress(&self, db: &mut PgConnection) -> Result<Progress> {
        let (waiting, failed_again) = match &self.batches {
            Batches::Records(run) => run.progress(db).await?,
            Batches::Deliveries(run) => run.progress(db).await?,
        };
        Ok(Progress { waiting, failed_again })
    }

    fn counts_of(&self, batches: &Batches) -> Counts {
        let (changed, asking_receiver, mut skipped) = match batches {
            Batches::Records(run) => (run.done, 0, BTreeMap::new()),
            Batches::Deliveries(run) => (run.done, run.asking, run.skipped.clone()),
        };
        skipped.extend((self.not_eligible > 0).then_some((NOT_ELIGIBLE, self.not_eligible)));
        Counts { matched: self.matched, changed, asking_receiver, skipped }
    }
}

impl Counts {
    pub fn total_skipped(&self) -> i64 {
        self.skipped.values().sum()
    }

    /// A sentence for each reason why some are left alone.
    pub fn reasons(&self) -> impl Iterator<Item = String> {
        self.skipped.iter().map(|(why, count)| format!("{count} left alone: {why}."))
    }

    /// Refuses a forecast that covers more than the operator `expected`, or in which everything
    /// that was chosen would be left alone.
    pub fn check_forecast(&self, expected: Option<i64>) -> Result<()> {
        let matched = self.matched;
        if let Some(expected) = expected.filter(|expected| matched > *expected) {
            return Err(Error::Refused(format!(
                "{matched} match now, but you agreed to {expected}. Nothing was changed; check the count and decide again."
            )));
        }
        if self.changed == 0 && matched + self.total_skipped() > 0 {
            let reasons: String = self.reasons().map(|reason| format!(" {reason}")).collect();
            return Err(Error::Refused(format!(
                "Nothing was changed, because nothing that matches is in a state that allows this decision.{reasons}"
            )));
        }
        Ok(())
    }
}

impl Request {
    /// The action's name in the decision log, such as "replay" or "resolve as applied".
    pub fn name(&self) -> &'static str {
        match self {
            Self::Records(_, action) => self.record_action(*action).name(),
            Self::Deliveries(filter, action) => command(filter, *action).name(),
        }
    }

    /// Whether it names keys or IDs, as opposed to covering whatever matches its filters.
    pub fn has_names(&self) -> bool {
        match self {
            Self::Records(filter, _) => !filter.keys.is_empty() || filter.id.is_some(),
            Self::Deliveries(filter, _) => !filter.ids.is_empty(),
        }
    }

    /// Whether a relay or consumer has work to do after the decision has been logged.
    pub fn needs_workers(&self) -> bool {
        !matches!(self, Self::Records(_, RecordAction::Discard | RecordAction::Restore))
    }

    /// The time between two replays. It is zero if no rate is set.
    pub fn spacing(&self) -> Duration {
        match self {
            Self::Records(_, RecordAction::Replay { rate: Some(rate) })
            | Self::Deliveries(_, DeliveryAction::Replay { rate: Some(rate), .. }) => {
                rate.spacing()
            }
            _ => Duration::ZERO,
        }
    }

    /// A stricter check for names that were typed one by one: the action must apply to each
    /// record, and each ID must belong to exactly one operation.
    pub async fn check_each_name(&self, db: &mut PgConnection) -> Result<()> {
        match self {
            Self::Deliveries(filter, _) => {
                for id in &filter.ids {
                    operations::find(db, filter.sender.as_deref(), id).await?;
                }
            }
            Self::Records(filter, action) => {
                for &key in &filter.keys {
                    let record = records::find(db, filter.receiver.as_deref(), key).await?.summary;
                    let applies = match action {
                        RecordAction::Restore => record.closed_by.as_deref() == Some("discard"),
                        _ => record.closed_at.is_none(),
                    };
                    if !applies {
                        let cause = record.closed_by.filter(|cause| cause != "discard");
                        let cause = cause.map(|cause| format!(" (by {cause})")).unwrap_or_default();
                        let (state, action) = (record.state, self.name());
                        return Err(Error::Refused(format!(
                            "record {key} is {state}{cause}, so there is nothing to {action}"
                        )));
                    }
                }
            }
        }
        Ok(())
    }

    /// How many different keys or IDs are named. Each must exist: otherwise a typo would look like
    /// a decision that had been carried out.
    async fn count_named(&self, db: &mut PgConnection) -> Result<i64> {
        match self {
            Self::Records(records::Filter { receiver, keys, .. }, _) if !keys.is_empty() => {
                let (receiver, state) = (receiver.clone(), StateFilter::All);
                let filter =
                    records::Filter { receiver, keys: keys.clone(), state, ..Default::default() };
                let found = records::list(db, &filter, None, i64::MAX).await?;
                let found = BTreeSet::from_iter(found.iter().map(|record| record.key));
                match keys.iter().find(|key| !found.contains(*key)) {
                    Some(key) => Err(records::not_found(*key)),
                    None => Ok(found.len() as i64),
                }
            }
            Self::Deliveries(operations::Filter { sender, ids, .. }, _) if !ids.is_empty() => {
                let filter = operations::Filter {
                    sender: sender.clone(),
                    ids: ids.clone(),
                    ..Default::default()
                };
                let found = operations::list(db, &filter, None, i64::MAX).await?;
                let found = BTreeSet::from_iter(found.into_iter().map(|operation| operation.id));
                match ids.iter().find(|id| !found.contains(*id)) {
                    Some(id) => Err(operations::not_found(sender.as_deref(), id)),
                    None => Ok(found.len() as i64),
                }
            }
            _ => Ok(0),
        }
    }

    async fn batches(&self, db: &mut PgConnection) -> sqlx::Result<Batches> {
        Ok(match self {
            Self::Records(filter, action) => Batches::Records(
                receiving::RecordDecision::begin(db, filter.clone(), self.record_action(*action))
                    .await?,
            ),
            Self::Deliveries(filter, action) => {
                let command = command(filter, *action);
                Batches::Deliveries(
                    sending::DeliveryDecision::begin(db, filter.clone(), command, self.spacing())
                        .await?,
                )
            }
        })
    }

    fn record_action(&self, action: RecordAction) -> receiving::Action {
        match action {
            RecordAction::Replay { .. } => receiving::Action::Replay { spacing: self.spacing() },
            RecordAction::Discard => receiving::Action::Discard,
            RecordAction::Restore => receiving::Action::Restore,
        }
    }
}

fn command(filter: &operations::Filter, action: DeliveryAction) -> OperatorCommand {
    match action {
        DeliveryAction::Replay { force, .. } => {
            OperatorCommand::Replay { despite_risk: force || filter.ids.len() == 1 }
        }
        DeliveryAction::Resolve { resolution, force } => {
            OperatorCommand::Resolve { resolution, force }
        }
        DeliveryAction::Cancel => OperatorCommand::Cancel,
        DeliveryAction::Reopen => OperatorCommand::Reopen,
    }
}
