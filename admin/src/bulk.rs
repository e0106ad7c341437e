//! Decisions on any number of error records or deliveries: replay, discard, restore, cancel,
//! resolve and reopen.
//!
//! A [`BulkDecision`] counts what matches, and then starts a [`Run`], which works in batches that
//! each commit by themselves. Its progress is stored as a [job](crate::jobs). If it stops halfway
//! nothing is lost, and making the same decision again does the rest.

mod preview;
mod request;

use std::collections::BTreeMap;

use onceward_consumer::admin::decisions::RecordDecision;
pub use onceward_producer::admin::decisions::Resolution;
use onceward_producer::admin::decisions::{DeliveryDecision, Rehearsal};
use onceward_protocol::result::{MAX_RESULT_BYTES, StoredResult};
use onceward_runtime::agreement::Side;
use onceward_runtime::job::{Job, NewJob};
use serde_json::value::RawValue;
use sqlx::PgConnection;

pub use self::preview::Preview;
pub use self::request::{DeliveryAction, RecordAction, Request};
use crate::decisions::Signature;
use crate::{Error, Result, explain, jobs, tokens};

/// Why a record or operation that was named is not among those that match.
const NOT_ELIGIBLE: &str = "its state does not allow this decision, or the filters exclude it";

/// What a decision has done so far, or what it would do.
#[derive(Clone, Default)]
pub struct Counts {
    pub matched: i64,
    pub changed: i64,
    /// How many of those changed become final only when their receiver has answered.
    pub asking_receiver: i64,
    /// How many were left alone, for each reason.
    pub skipped: BTreeMap<String, i64>,
    /// In a forecast: the warning, if sending them again could make any take effect twice.
    pub risk: Option<String>,
}

/// A decision that has been counted, and has changed nothing yet.
pub struct BulkDecision {
    request: Request,
    batches: Batches,
    matched: i64,
    /// How many keys or IDs were named, and do not match.
    not_eligible: i64,
}

enum Batches {
    Records(RecordDecision),
    Deliveries(DeliveryDecision),
}

impl Batches {
    /// The newest record or operation that the decision covers.
    fn last_key(&mut self) -> &mut i64 {
        match self {
            Self::Records(run) => &mut run.last_key,
            Self::Deliveries(run) => &mut run.last_operation,
        }
    }
}

impl BulkDecision {
    /// Counts what matches. What arrives from now on is not included.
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

    pub fn matched(&self) -> i64 {
        self.matched
    }

    /// What it would do. Each delivery has to be locked and put to the sender's rule, so only about
    /// `most` are examined, and any others are assumed to change.
    pub async fn forecast(&self, db: &mut PgConnection, most: i64) -> Result<Counts> {
        let rehearsal = match &self.batches {
            Batches::Records(_) => Rehearsal::default(),
            Batches::Deliveries(run) => run.rehearse(db, most).await?,
        };
        let risk = risk(db, &rehearsal).await?;
        Ok(Counts { risk, ..Counts::foreseen(self.matched, self.not_eligible, rehearsal) })
    }

    /// The warning if it could make anything take effect twice. Only an `uncertain` delivery can,
    /// so this is quick however many others there are.
    pub async fn risk(&self, db: &mut PgConnection) -> Result<Option<String>> {
        let Batches::Deliveries(run) = &self.batches else { return Ok(None) };
        let Some(uncertain) = run.only_uncertain() else { return Ok(None) };
        let rehearsal = uncertain.rehearse(db, i64::MAX).await?;
        risk(db, &rehearsal).await
    }

    /// Stores the job. If it `is_resumable`, a server finishes it when this process does not.
    pub async fn start(
        mut self,
        db: &mut PgConnection,
        signature: &Signature,
        is_resumable: bool,
    ) -> Result<Run> {
        let (request, spacing) = (&self.request, self.request.spacing());
        let (side, service) = request.place();
        let has_result = matches!(&self.batches, Batches::Deliveries(run) if run.result.is_some());
        let stored = serde_json::to_string(&(request, *self.batches.last_key())).ok();
        let job = NewJob {
            key: &tokens::random_hex()?[..16],
            service,
            side,
            action: request.name(),
            signature,
            filter: request.lasting_filter(),
            request: stored.filter(|_| is_resumable && !has_result),
            matched: self.matched,
            skipped: &Counts::foreseen(0, self.not_eligible, Rehearsal::default()).skipped,
            spacing,
            // Workers of release 0.1.0 release nothing, so for them every due time is set at once.
            is_paced: !spacing.is_zero() && !jobs::has_old_workers(db, service, side).await?,
        };
        Ok(Run { job: job.insert(db).await?, batches: Some(self.batches) })
    }
}

/// A job that this process is working on. Others may work on it at the same time.
pub struct Run {
    pub job: Job,
    /// None if the process that made the decision is the only one that knows its filter.
    batches: Option<Batches>,
}

impl Run {
    /// Goes on with a stored job.
    pub async fn resume(db: &mut PgConnection, job: Job) -> Result<Self> {
        let stored = job.request.as_deref().and_then(|json| serde_json::from_str(json).ok());
        let Some((request, last_key)): Option<(Request, i64)> = stored else {
            return Ok(Self { job, batches: None });
        };
        let mut batches = request.batches(db).await?;
        *batches.last_key() = last_key;
        Ok(Self { job, batches: Some(batches) })
    }

    /// Commits the next batch, and returns whether there may be more.
    pub async fn advance(&mut self, db: &mut PgConnection) -> Result<bool> {
        self.job.reload(db).await?;
        let job = &self.job;
        if job.sweep.is_some() {
            match job.side() {
                Side::Receive => onceward_consumer::admin::replays::sweep(db, job).await?,
                Side::Send => onceward_producer::admin::replays::sweep(db, job).await?,
            }
            return Ok(true);
        }
        let has_more = match self.batches.as_ref().filter(|_| job.is_saving) {
            Some(Batches::Records(run)) => run.advance(db, job).await?,
            Some(Batches::Deliveries(run)) => run.advance(db, job).await?,
            None => return Ok(false),
        };
        if !has_more {
            job.end_saving(db, None).await?;
        }
        Ok(true)
    }

    /// What the job had done when it was last read.
    pub fn counts(&self) -> Counts {
        let Job { matched, changed, asking_receiver, ref skipped, .. } = self.job;
        Counts { matched, changed, asking_receiver, skipped: skipped.0.clone(), risk: None }
    }
}

/// The key and the destination of a few requests that may have been applied.
async fn look_ups(db: &mut PgConnection, rehearsal: &Rehearsal) -> Result<Vec<(String, String)>> {
    let mut examples = Vec::new();
    for (sender, id, destination) in &rehearsal.examples_at_risk {
        let deliveries = crate::operations::find(db, Some(sender), id).await?.deliveries;
        let delivery =
            deliveries.into_iter().find(|it| it.destination.as_ref() == Some(destination));
        match delivery.map(|it| it.look_up).filter(|keys| !keys.is_empty()) {
            Some(keys) => examples.extend(keys.into_iter().map(|it| (it.key, it.destination))),
            None => examples.push((id.clone(), destination.clone())),
        }
    }
    Ok(examples)
}

/// The warning for a replay that could make something take effect twice.
async fn risk(db: &mut PgConnection, rehearsal: &Rehearsal) -> Result<Option<String>> {
    let examples = look_ups(db, rehearsal).await?;
    Ok((rehearsal.at_risk > 0).then(|| explain::may_happen_twice(rehearsal.at_risk, &examples)))
}

impl Counts {
    /// Whatever matches and was not seen to be left alone is assumed to change.
    fn foreseen(matched: i64, not_eligible: i64, rehearsal: Rehearsal) -> Self {
        let Rehearsal { asking_receiver, mut skipped, .. } = rehearsal;
        let changed = (matched - skipped.values().sum::<i64>()).max(0);
        skipped.extend((not_eligible > 0).then(|| (NOT_ELIGIBLE.to_owned(), not_eligible)));
        Self { matched, changed, asking_receiver, skipped, risk: None }
    }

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
