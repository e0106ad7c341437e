//! Turns a decision from a page or the API into a request to `onceward-admin`. It is signed with the
//! name of the caller's token, never with a name that they typed.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use onceward_admin::bulk::{self, BulkDecision, Counts, DeliveryAction, RecordAction};
use onceward_admin::decisions::Signature;
use onceward_admin::erasure::{self, Erased};
use onceward_admin::inbox::{self, OperationAt, Reopened};
use onceward_admin::operations::{self, Authority, Compensated, Compensation};
use onceward_admin::pauses::{self, Pauses};
use onceward_admin::records::{self, Amended, Amendment};
use onceward_admin::tokens::Caller;
use serde::Serialize;

use crate::app::App;
use crate::catalog::{
    Amend, Common, Compensate, Consent, DecisionKind, FoundResult, HeldOperation, NewPayload,
    OneRecord, ReplayRate, ReplayRisk, Resolve, SentOperation, Traffic,
};
use crate::connections::Workload;
use crate::filters::one_service;
use crate::input::{Fields, OneOf, Params};
use crate::jobs::Job;
use crate::problem::{Problem, Result};

/// A forecast examines at most this many deliveries, so that it fits in a request's time limit.
const MAX_EXAMINED: i64 = 5000;

pub(crate) enum Decided {
    /// The dry run of a bulk decision.
    Forecast(Counts),
    /// A bulk decision, which goes on after the request has been answered.
    Started(Arc<Job>),
    /// A decision that took one transaction, with the address of a page that shows its outcome.
    Done { report: Report, page: String },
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
        let Common { note, dry_run } = body.read()?;
        let note = note.map(|note| note.trim().to_owned()).filter(|note| !note.is_empty());
        let signature = Signature { by: caller.name.clone(), note };
        let (subject, db) = (query.fields(&kind.query())?, app.db_for(Workload::Decisions));
        let (report, page) = match kind {
            DecisionKind::Amend => {
                let [key] = subject.read::<OneRecord>()?.key[..] else {
                    return Err(Problem::invalid("Give `key` only once."));
                };
                let Amend { new_id, kind } = body.read()?;
                let amendment = Amendment {
                    id: new_id,
                    kind,
                    body: self.payload()?,
                    listens: (*app.listens).clone(),
                };
                let service = caller.service.as_deref();
                let amended =
                    records::amend(&mut *db.await?, service, key, amendment, &signature, dry_run)
                        .await?;
                let page = format!("/errors/{}", amended.key.unwrap_or(key));
                (Report::Amended(amended), page)
            }
            DecisionKind::Compensate => {
                let request = self.compensation(subject.read()?)?;
                let page = Params::of("sender", &request.sender)
                    .with("id", &request.new_id)
                    .link("/operation");
                let authority = Authority::Token(&caller.name);
                let done = operations::compensate(
                    &mut *db.await?,
                    request,
                    authority,
                    &signature,
                    dry_run,
                )
                .await?;
                (Report::Compensated(done), page)
            }
            DecisionKind::Pause | DecisionKind::Resume => {
                let (target, db) = (self.traffic()?, &mut *db.await?);
                let pauses = match kind {
                    DecisionKind::Pause => pauses::pause(db, &target, &signature, dry_run).await?,
                    _ => pauses::resume(db, &target, &signature, dry_run).await?,
                };
                (Report::Pauses(pauses), "/".to_owned())
            }
            DecisionKind::Erase | DecisionKind::ReopenInbox => {
                let (operation, db) = (held_operation(subject.read()?, caller)?, &mut *db.await?);
                let report = match kind {
                    DecisionKind::Erase => {
                        Report::Erased(erasure::erase(db, &operation, &signature, dry_run).await?)
                    }
                    _ => {
                        Report::Reopened(inbox::reopen(db, &operation, &signature, dry_run).await?)
                    }
                };
                (report, Params::of("id", operation.id).link("/search"))
            }
            _ if dry_run => return Ok(Decided::Forecast(self.forecast().await?)),
            _ => return Ok(Decided::Started(self.start(signature).await?)),
        };
        Ok(Decided::Done { report, page })
    }

    /// What a bulk decision would do.
    pub(crate) async fn forecast(&self) -> Result<Counts> {
        Ok(self.count(self.bulk_request()?).await?.1)
    }

    async fn start(&self, signature: Signature) -> Result<Arc<Job>> {
        let (request, Consent { all, expected }) = (self.bulk_request()?, self.body.read()?);
        if !all && !request.has_names() {
            return Err(Problem::invalid(
                "No key or ID is named. To act on all that match the filter, set `all` to true.",
            ));
        }
        let (run, forecast) = self.count(request).await?;
        forecast.check_forecast(expected)?;
        let job = Job::new(self.kind, self.query, self.caller, &run, forecast.changed)?;
        self.app.jobs.start(&self.app.connections, job, run, signature).await
    }

    /// Counting may read a large table, so it does not take a connection from other decisions.
    async fn count(&self, request: bulk::Request) -> Result<(BulkDecision, Counts)> {
        let FoundResult { result } = self.body.read()?;
        let db = &mut *self.app.db_for(Workload::reading(self.query.get("contains"))).await?;
        let run = BulkDecision::begin(db, request).await?.with_result(result.as_deref())?;
        let forecast = run.forecast(db, MAX_EXAMINED).await?;
        Ok((run, forecast))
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
