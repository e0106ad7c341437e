//! Work that nothing will pick up, and windows that do not fit together.

use std::time::Duration;

use onceward_consumer::admin::records;
use onceward_producer::admin::coverage::{self, Uncovered};
use onceward_producer::admin::status;
use onceward_protocol::terms::{Windows, span};
use onceward_runtime::pause::{self, Pause};
use onceward_runtime::presence::{self, Worker};
use sqlx::PgConnection;

use super::finding::{Check, Findings, Level};
use crate::config::Config;
use crate::output::{counted, time};

/// What `onceward audit` covers unless it is told otherwise.
const AUDITED: Duration = Duration::from_secs(30 * 24 * 3600);

pub(super) fn outcomes(config: &Config, findings: &mut Findings) {
    for (step, kind) in config.unhandled_outcomes() {
        findings.add(
            Level::Warning,
            Check::Coverage,
            format!("the outcomes of {step} go to {kind}, which has no [receive] table here"),
            format!("add [receive.{kind:?}] and run a consumer, unless one in Rust or with another file handles it"),
        );
    }
}

pub(super) async fn coverage(
    db: &mut PgConnection,
    service: Option<&str>,
    findings: &mut Findings,
) -> sqlx::Result<()> {
    for Uncovered { sender, kind, destination, count, is_agreed } in
        coverage::uncovered(db, service).await?
    {
        let cover = if is_agreed { "running relay" } else { "agreement" };
        let to = destination.map(|name| format!(" to {name}")).unwrap_or_default();
        let waiting = counted(count, "operation waits", "operations wait");
        findings.add(
            Level::Failed,
            Check::Coverage,
            format!("no {cover} covers {kind} from {sender}{to}: {waiting}"),
            format!("start a relay for {sender} whose [send.{kind:?}] sends it{to}"),
        );
    }
    for Pause { service, side, kind, since, .. } in pause::list(db, service).await? {
        let detail =
            format!("{service} has paused its {side} side for {kind} since {}", time(since));
        findings.add(
            Level::Warning,
            Check::Coverage,
            detail,
            "run `onceward resume` when it may go on",
        );
    }
    let sending = onceward_producer::admin::warnings::all(db, service).await?;
    let receiving = onceward_consumer::admin::warnings::all(db, service).await?;
    for warning in sending.into_iter().chain(receiving) {
        let level = if warning.is_failure { Level::Failed } else { Level::Warning };
        findings.add(level, Check::Coverage, warning.problem, warning.remedy);
    }
    let workers = presence::workers(db, service).await?;
    let replaying = records::tally(db, service).await?.replaying;
    if replaying > 0 && !workers.iter().any(|worker| worker.role == "consumer") {
        let waiting = counted(replaying, "replay waits", "replays wait");
        findings.add(
            Level::Failed,
            Check::Coverage,
            format!("no consumer is running: {waiting}"),
            "start the consumer",
        );
    }
    for Worker { role, name, problems, .. } in &workers {
        for problem in problems {
            let detail = format!("{role} {name} is held up at {problem}");
            findings.add(
                Level::Warning,
                Check::Coverage,
                detail,
                "remove the cause; it resumes by itself",
            );
        }
    }
    findings.pass(Check::Coverage, "every waiting operation has an agreement and a running relay");
    Ok(())
}

pub(super) async fn windows(
    db: &mut PgConnection,
    service: Option<&str>,
    own: Windows,
    findings: &mut Findings,
) -> sqlx::Result<()> {
    for message in status::short_windows(db, service).await? {
        findings.add_advised(Level::Failed, Check::Windows, &message, "lower the deadline");
    }
    let kept = own.attempt_logs.max(own.operations);
    if kept < AUDITED {
        findings.add(
            Level::Warning,
            Check::Windows,
            format!(
                "attempt logs are kept for {}, and an audit covers {}",
                span(kept),
                span(AUDITED)
            ),
            "raise retention.attempt_logs, or audit more often",
        );
    }
    findings
        .pass(Check::Windows, "no receiver has reported an inbox window shorter than a deadline");
    Ok(())
}
