//! Checks from the logs that a period kept to the agreements.

pub mod inboxes;

use onceward_protocol::Time;
use onceward_protocol::policy::{Windows, span};
pub use onceward_runtime::audit::{Examined, Report, Violation};
use serde::Serialize;
use sqlx::PgConnection;

use crate::values::Moment;
use crate::{Error, Result, session};

pub struct Request<'a> {
    pub service: Option<&'a str>,
    pub since: Moment,
    /// How many violations of each rule to name. All of them are counted.
    pub limit: u64,
    /// The service's retention, which says how far back its logs go.
    pub windows: Windows,
}

#[derive(Serialize)]
pub struct Verdict {
    pub ok: bool,
    pub service: Option<String>,
    pub since: Time,
    pub until: Time,
    /// Set if part of the period may have been purged already.
    pub note: Option<String>,
    #[serde(flatten)]
    pub report: Report,
}

pub async fn run(db: &mut PgConnection, request: Request<'_>) -> Result<Verdict> {
    let Request { service, since, limit, windows } = request;
    let until = session::now(db).await?;
    let since = since.seen_from(until);
    if since > until {
        return Err(Error::Invalid(
            "--since is in the future, so there would be nothing to audit".to_owned(),
        ));
    }
    let kept = windows.attempt_logs.max(windows.operations);
    let note = (since < until - kept)
        .then(|| format!("logs are kept for {}, so earlier work may be gone", span(kept)));
    let mut report = Report::new(limit);
    onceward_producer::admin::audit::audit(db, service, since, &mut report).await?;
    onceward_consumer::admin::audit::audit(db, service, since, &mut report).await?;
    Ok(Verdict {
        ok: report.total() == 0,
        service: service.map(Into::into),
        since,
        until,
        note,
        report,
    })
}
