//! The checks of `doctor` that need only the database. They change nothing.

mod durability;
pub mod finding;
mod snapshots;

use std::time::Duration;

use onceward_protocol::policy::{Windows, span};
use sqlx::PgConnection;

pub use self::durability::waivable_settings;
use self::finding::{Check, Findings, Level};
use crate::queues::QueueCounter;
use crate::status::Status;
use crate::warnings::{About, ServiceWarning};

/// The period that `onceward audit` covers by default.
const AUDITED: Duration = Duration::from_secs(30 * 24 * 3600);

/// Checks PostgreSQL itself. This works even where the schema is not installed.
pub async fn examine_server(
    db: &mut PgConnection,
    max_snapshot_age: Duration,
    waived: &[String],
    findings: &mut Findings,
) -> sqlx::Result<()> {
    durability::examine(db, waived, findings).await?;
    snapshots::examine(db, max_snapshot_age, findings).await
}

/// Reports every warning of the status, and checks that the logs are kept for long enough.
pub async fn examine_service(
    db: &mut PgConnection,
    service: Option<&str>,
    retention: Windows,
    queues: &QueueCounter,
    findings: &mut Findings,
) -> sqlx::Result<()> {
    for ServiceWarning { warning, about } in Status::read_with(db, service, queues).await?.warnings
    {
        let level = if warning.is_failure { Level::Failed } else { Level::Warning };
        let check =
            if matches!(about, About::Retention) { Check::Windows } else { Check::Coverage };
        findings.add(level, check, warning.problem, warning.remedy);
    }
    let kept = retention.attempt_logs.max(retention.operations);
    if kept < AUDITED {
        findings.add(
            Level::Warning,
            Check::Windows,
            format!(
                "attempt logs are kept for {}, but an audit covers {}",
                span(kept),
                span(AUDITED)
            ),
            "raise retention.attempt_logs, or audit more often",
        );
    }
    findings.pass(Check::Coverage, "every waiting operation has an agreement and a running relay");
    findings
        .pass(Check::Windows, "no receiver has reported an inbox window shorter than a deadline");
    Ok(())
}
