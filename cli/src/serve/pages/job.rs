//! The progress of a bulk decision.

use axum::Extension;
use axum::extract::{Path, State};
use maud::html;

use super::layout::Page;
use super::widgets::{counted, fact, number};
use crate::serve::App;
use crate::serve::access::Caller;
use crate::serve::decisions::{Kind, Many};
use crate::serve::jobs::{Job, Stage};
use crate::serve::problem::Outcome;

pub(super) async fn show(
    State(app): State<App>,
    Extension(holder): Caller,
    Path(key): Path<String>,
) -> Outcome<Page> {
    let job = app.jobs.find(&key, &holder)?;
    let report = job.report(&app).await?;
    let many = job.kind.many().unwrap_or(Many::Records);
    let count = if report.state == Stage::Running { job.foreseen } else { report.changed };
    let title = format!("{} {}", job.kind.verb(), counted(count, many.noun()));
    let skipped: i64 = report.skipped.values().sum();
    let worker = if many == Many::Records { "consumer" } else { "relay" };
    let (tone, words, done, total) = match report.state {
        Stage::Running => (
            "busy",
            "Logging the decision. You can leave this page.".to_owned(),
            report.changed + skipped,
            report.matched,
        ),
        Stage::Waiting => (
            "busy",
            format!("Waiting for a running {worker}. You can leave this page."),
            report.changed - report.waiting,
            report.changed,
        ),
        Stage::Stopped => (
            "bad",
            "Stopped. What was done is kept; decide again to do the rest.".to_owned(),
            report.changed,
            report.matched,
        ),
        Stage::Done if report.changed == 0 => ("warn", "Nothing was changed.".to_owned(), 1, 1),
        Stage::Done if report.failed_again > 0 => {
            ("bad", format!("Done, but {} failed again.", number(report.failed_again)), 1, 1)
        }
        Stage::Done if skipped > 0 => {
            ("warn", format!("Done, but for {} left alone.", number(skipped)), 1, 1)
        }
        Stage::Done => ("good", "Done.".to_owned(), 1, 1),
    };
    let has_run = !matches!(job.kind, Kind::Discard | Kind::Restore)
        && matches!(report.state, Stage::Waiting | Stage::Done);
    let worked = |count| has_run.then(|| number(count));
    let (label, link) = onward(&job, many);
    let body = html! {
        h1 { (title) }
        section.card {
            div.inside.stack.(tone) {
                b #outcome role="status" { (words) }
                progress value=(done) max=(total.max(1)) aria-label="Progress" {}
            }
            dl.facts {
                (fact("Decided by", Some(&report.by)))
                (fact("Logged for", Some(number(report.changed))))
                (fact("Still waiting", worked(report.waiting)))
                (fact("Settled", worked(report.changed - report.waiting - report.failed_again)))
                (fact("Failed again", worked(report.failed_again)))
                @for (why, count) in &report.skipped { (fact("Left alone", Some(format!("{}: {why}", number(*count))))) }
                (fact("Error", report.error.as_ref()))
            }
        }
        div.row { a.button.primary href=(link) { (label) } a.button href="/" { "Go to the overview" } }
    };
    let is_moving = matches!(report.state, Stage::Running | Stage::Waiting);
    Ok(Page::new(title, Some(&holder), body).narrow().refresh(is_moving.then_some(1)))
}

/// Where its outcome can be seen. The decision has changed their states, reasons and times.
fn onward(job: &Job, many: Many) -> (&'static str, String) {
    let these = job.filter.without(&["state", "reason", "until"]);
    let only = |name| these.get(name).filter(|_| these.all(name).count() == 1);
    match (many, only("key"), only("id")) {
        (Many::Records, Some(key), _) => ("See the record", format!("/errors/{key}")),
        (Many::Records, ..) => {
            ("See the records", these.with("state", "all").link("/errors/records"))
        }
        (Many::Deliveries, _, Some(_)) if these.get("sender").is_some() => {
            ("See the operation", these.link("/operation"))
        }
        (Many::Deliveries, ..) => ("See the operations", these.link("/operations")),
    }
}
