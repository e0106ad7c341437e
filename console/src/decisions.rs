//! Turns a decision from a page or the API into a request to `onceward-admin`. It is signed with the
//! name of the caller's token, never with a name that they typed.

pub(crate) mod erasure;

use base64::prelude::{BASE64_STANDARD, Engine};
use onceward_admin::bulk::{self, BulkDecision, Counts, DeliveryAction, Preview, RecordAction};
use onceward_admin::decisions::Signature;
use onceward_admin::erasure::{Erased, Erasure, erase};
use onceward_admin::inbox::{self, OperationAt, Reopened};
use onceward_admin::jobs::{self, Change};
use onceward_admin::operations::{self, Authority, Compensated, Compensation};
use onceward_admin::pauses::{self, Pauses};
use onceward_admin::reconcile::{Check, Checked};
use onceward_admin::records::{self, Amended, Amendment};
use onceward_admin::tokens::Caller;
use serde::Serialize;

use crate::app::{App, At};
use crate::catalog::{
    Amend, Common, Compensate, Consent, DecisionKind, Destination, Expected, FoundResult,
    HeldOperation, NewPayload, NewRate, OneJob, OneRecord, Recheck, ReplayRate, ReplayRisk,
    Resolve, SentOperation, Target, Traffic,
};
use crate::connections::{Connection, Workload};
use crate::filters::{one_service, service};
use crate::input::{Fields, OneOf, Params};
use crate::problem::{Problem, Result};

/// A forecast examines at most this many deliveries, so that it fits in a request's time limit.
const MAX_EXAMINED: i64 = 5000;
/// The decision itself examines them all, so the check before it needs only a few.
const EXAMINED_AT_START: i64 = 500;

pub(crate) enum Decided {
    /// The dry run of a bulk decision.
    Forecast(Counts),
    /// A bulk decision, which goes on after the request has been answered.
    Started { at: At, key: String },
    /// A decision that took one transaction, with the address of a page that shows its outcome.
    Done { report: Box<Report>, page: String },
}

/// What the command of the same name prints with `--json`.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Report {
    Amended(Amended),
    Compensated(Compensated),
    Reopened(Reopened),
    Pauses(Pauses),
    Erased(Erased),
    Erasure(Erasure),
    Checked(Checked),
    Job(jobs::Report),
}

impl Report {
    pub(crate) fn warnings(&self) -> &[String] {
        match self {
            Self::Compensated(Compensated { warnings, .. })
            | Self::Pauses(Pauses { warnings, .. }) => warnings,
            _ => &[],
        }
    }
}

/// A decision as it arrived.
pub(crate) struct Decision<'a> {
    pub(crate) app: &'a App,
    pub(crate) caller: &'a Caller,
    pub(crate) kind: DecisionKind,
    pub(crate) query: &'a Params,
    pub(crate) body: Fields,
}

impl Decision<'_> {
    pub(crate) async fn carry_out(&self) -> Result<Decided> {
        let Self { app, caller, kind, query, body } = self;
        let (Common { dry_run, .. }, signature) = (body.read()?, self.signature()?);
        let subject = query.fields(&kind.query())?;
        let (report, page) = match kind {
            DecisionKind::Amend => {
                let OneRecord { key, to } = subject.read()?;
                let [key] = key[..] else {
                    return Err(Problem::invalid("Give `key` only once."));
                };
                let Amend { new_id, kind } = body.read()?;
                let at = app.at("to", service(caller, "to", to.as_deref())?.as_deref())?;
                let amendment = Amendment {
                    id: new_id,
                    kind,
                    body: self.payload()?,
                    listens: at.site.listens.clone(),
                };
                let db = &mut *at.db_for(Workload::Decisions).await?;
                let amended =
                    records::amend(db, at.scope(), key, amendment, &signature, dry_run).await?;
                let page = Params::of("to", to.unwrap_or_default())
                    .link(&format!("/errors/{}", amended.key.unwrap_or(key)));
                (Report::Amended(amended), page)
            }
            DecisionKind::Compensate => {
                let request = self.compensation(subject.read()?)?;
                let page = Params::of("sender", &request.sender)
                    .with("id", &request.new_id)
                    .link("/operation");
                let authority = Authority::Token(&caller.name);
                let done = operations::compensate(
                    &mut *self.db_of(&request.sender).await?,
                    request,
                    authority,
                    &signature,
                    dry_run,
                )
                .await?;
                (Report::Compensated(done), page)
            }
            DecisionKind::Pause | DecisionKind::Resume => {
                let target = self.traffic()?;
                let db = &mut *self.db_of(&target.service).await?;
                let pauses = match kind {
                    DecisionKind::Pause => pauses::pause(db, &target, &signature, dry_run).await?,
                    _ => pauses::resume(db, &target, &signature, dry_run).await?,
                };
                (Report::Pauses(pauses), "/".to_owned())
            }
            DecisionKind::Erase | DecisionKind::ReopenInbox => {
                let operation = held_operation(subject.read()?, caller)?;
                let db = &mut *self.db_of(&operation.service).await?;
                let report = match kind {
                    DecisionKind::Erase => {
                        Report::Erased(erase(db, &operation, &signature, dry_run).await?)
                    }
                    _ => {
                        Report::Reopened(inbox::reopen(db, &operation, &signature, dry_run).await?)
                    }
                };
                (report, Params::of("id", operation.id).link("/search"))
            }
            DecisionKind::EraseAll => {
                (Report::Erasure(self.erase_all().await?), "/erase".to_owned())
            }
            DecisionKind::Reconcile => {
                let checked = self.reconcile(subject.read()?, dry_run).await?;
                (Report::Checked(checked), "/".to_owned())
            }
            DecisionKind::ChangeRate | DecisionKind::StopJob => {
                self.change_job(&subject.read::<OneJob>()?.key, dry_run).await?
            }
            _ if dry_run => {
                return Ok(Decided::Forecast(
                    self.count(self.bulk_request()?, MAX_EXAMINED).await?.1,
                ));
            }
            _ => return self.start().await,
        };
        Ok(Decided::Done { report: report.into(), page })
    }

    fn signature(&self) -> Result<Signature> {
        let note = self.body.read::<Common>()?.note.map(|note| note.trim().to_owned());
        Ok(Signature {
            by: self.caller.name.clone(),
            note: note.filter(|note| !note.is_empty()),
            job: None,
        })
    }

    async fn db_of(&self, service: &str) -> Result<Connection> {
        self.app.at("service", Some(service))?.db_for(Workload::Decisions).await
    }

    /// The database that a bulk decision changes.
    pub(crate) fn place(&self) -> Result<At> {
        let is_about_records = self.kind.target() == Some(Target::Records);
        self.app.asked(self.caller, self.query, if is_about_records { "to" } else { "sender" })
    }

    /// Counting may read a large table, so it does not take a connection from other decisions.
    async fn db_for_counting(&self) -> Result<Connection> {
        self.place()?.db_for(Workload::reading(self.query.get("contains"))).await
    }

    pub(crate) async fn preview(&self) -> Result<Preview> {
        let request = self.bulk_request()?;
        Ok(Preview::of(&mut *self.db_for_counting().await?, &request).await?)
    }

    async fn start(&self) -> Result<Decided> {
        let (request, Consent { all }) = (self.bulk_request()?, self.body.read()?);
        if !all && !request.has_names() {
            return Err(Problem::invalid(
                "No key or ID is named. To act on all that match the filter, set `all` to true.",
            ));
        }
        let (decision, forecast) = self.count(request, EXAMINED_AT_START).await?;
        forecast.check_forecast(self.body.read::<Expected>()?.expected)?;
        let at = self.place()?;
        let key = self.app.jobs.start(&at, decision, &self.signature()?).await?;
        Ok(Decided::Started { at, key })
    }

    async fn count(&self, request: bulk::Request, examined: i64) -> Result<(BulkDecision, Counts)> {
        let FoundResult { result } = self.body.read()?;
        let db = &mut *self.db_for_counting().await?;
        let decision = BulkDecision::begin(db, request).await?.with_result(result.as_deref())?;
        let forecast = decision.forecast(db, examined).await?;
        Ok((decision, forecast))
    }

    pub(crate) async fn reconcile(&self, about: Destination, dry_run: bool) -> Result<Checked> {
        let sender = one_service(self.caller, "sender", about.sender.as_deref())?;
        let since = self.body.read::<Recheck>()?.since;
        let completed_since = since.map(|moment| moment.0.seen_from(self.caller.now));
        let destination = about.to.as_deref();
        let check = Check { sender: &sender, destination, completed_since, wait: false, dry_run };
        let db = &mut *self.db_of(&sender).await?;
        Ok(check.start(db, &self.signature()?).await?.finish(db).await?)
    }

    async fn change_job(&self, key: &str, dry_run: bool) -> Result<(Report, String)> {
        let change = match self.kind {
            DecisionKind::ChangeRate => Change::Rate(self.body.read::<NewRate>()?.rate.0),
            _ => Change::Stop,
        };
        let (at, job) = crate::jobs::find(self.app, self.caller, self.query, key).await?;
        let (mut db, signature) = (at.db_for(Workload::Decisions).await?, self.signature()?);
        let job = jobs::change(&mut db, job, change, &signature, dry_run).await?;
        drop(db);
        if job.sweep.is_some() {
            self.app.jobs.resume(&at, job).await?;
        }
        let job = jobs::find(&mut *at.db().await?, at.scope(), key).await?;
        let page = crate::jobs::link(self.app, "/jobs", key, at.scope());
        Ok((Report::Job(self.app.jobs.report(&at, job).await?), page))
    }

    fn bulk_request(&self) -> Result<bulk::Request> {
        let Self { caller, query, body, .. } = self;
        let records = |action| Ok(bulk::Request::Records(query.records(caller)?, action));
        let deliveries = |action| Ok(bulk::Request::Deliveries(query.operations(caller)?, action));
        let rate = body.read::<ReplayRate>()?.rate.map(|rate| rate.0);
        match self.kind {
            DecisionKind::ReplayRecords => records(RecordAction::Replay { rate }),
            DecisionKind::Discard => records(RecordAction::Discard),
            DecisionKind::Restore => records(RecordAction::Restore),
            DecisionKind::ReplayDeliveries => {
                deliveries(DeliveryAction::Replay { rate, force: body.read::<ReplayRisk>()?.force })
            }
            DecisionKind::Resolve => {
                let Resolve { resolution, force } = body.read()?;
                deliveries(DeliveryAction::Resolve { resolution: resolution.get(), force })
            }
            DecisionKind::Cancel => deliveries(DeliveryAction::Cancel),
            DecisionKind::ReopenDeliveries => deliveries(DeliveryAction::Reopen),
            kind => Err(Problem::invalid(format!(
                "{kind} does not act on a filter. Name the one record or operation that it is for, and decide again."
            ))),
        }
    }

    fn compensation(&self, original: SentOperation) -> Result<Compensation> {
        let Compensate { new_id, kind, content_type } = self.body.read()?;
        Ok(Compensation {
            sender: one_service(self.caller, "sender", original.sender.as_deref())?,
            original: original.id,
            new_id,
            kind,
            content_type: content_type.unwrap_or_else(|| "application/json".to_owned()),
            payload: self
                .payload()?
                .ok_or_else(|| Problem::invalid("This decision needs `payload`."))?,
        })
    }

    fn traffic(&self) -> Result<pauses::Target> {
        let Traffic { service, side, kind, to } = self.body.read()?;
        let service = one_service(self.caller, "service", service.as_deref())?;
        Ok(pauses::Target { service, side: side.map(OneOf::get), kind, destination: to })
    }

    fn payload(&self) -> Result<Option<Vec<u8>>> {
        let NewPayload { payload, payload_base64 } = self.body.read()?;
        match (payload, payload_base64) {
            (Some(_), Some(_)) => {
                Err(Problem::invalid("Give `payload` or `payload_base64`, not both."))
            }
            (None, Some(encoded)) => BASE64_STANDARD.decode(encoded).map(Some).map_err(|error| {
                Problem::invalid(format!("`payload_base64` is not standard base64: {error}"))
            }),
            (text, None) => Ok(text.map(String::into_bytes)),
        }
    }
}

pub(crate) fn held_operation(
    HeldOperation { to, sender, id }: HeldOperation,
    caller: &Caller,
) -> Result<OperationAt> {
    Ok(OperationAt {
        service: one_service(caller, "to", to.as_deref())?,
        sender: sender.unwrap_or_default(),
        id,
    })
}
