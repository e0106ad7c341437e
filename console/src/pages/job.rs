//! The progress of a bulk decision.

use axum::Extension;
use axum::extract::{Path, State};
use maud::html;

use super::layout::Page;
use super::widgets::{counted, fact, number, roughly};
use crate::access::LoggedIn;
use crate::app::App;
use crate::catalog::Target;
use crate::jobs::{Job, Stage};
use crate::problem::Result;

pub(super) async fn show(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    Path(key): Path<String>,
) -> Result<Page> {
    let job = app.jobs.find(&key, &caller)?;
    let report = job.report(&app.connections).await?;
    let target = job.kind.target().unwrap_or(Target::Records);
    let count = if report.state == Stage::Running { job.foreseen } else { report.changed };
    let title = format!("{} {}", job.kind.verb(), counted(count, target.noun()));
    let skipped: i64 = report.skipped.values().sum();
    let (tone, words, done, total) = match report.state {
        Stage::Running => (
            "busy",
            "Saving the decision, a batch at a time. You can leave this page.".to_owned(),
            report.changed + skipped,
            report.matched,
        ),
        Stage::Waiting => (
            "busy",
            waiting(&job, target, report.waiting),
            report.changed - report.waiting,
            report.changed,
        ),
        Stage::Stopped => (
            "bad",
            "An error stopped it. What was done is kept, and making the same decision again does the rest.".to_owned(),
            report.changed,
            report.matched,
        ),
        Stage::Done if report.changed == 0 => ("warn", "Nothing was changed.".to_owned(), 1, 1),
        Stage::Done if report.failed_again > 0 => {
            ("bad", format!("Done, but {} failed again.", number(report.failed_again)), 1, 1)
        }
        Stage::Done if skipped > 0 => {
            ("warn", format!("Done, except for {} that had to be left alone.", number(skipped)), 1, 1)
        }
        Stage::Done => ("good", "Done.".to_owned(), 1, 1),
    };
    let has_run = job.needs_workers && matches!(report.state, Stage::Waiting | Stage::Done);
    let worked = |count| has_run.then(|| number(count));
    let (label, link) = onward(&job, target);
    let body = html! {
        h1 { (title) }
        section.card {
            div.inside.stack.(tone) {
                b #outcome role="status" { (words) }
                progress value=(done) max=(total.max(1)) aria-label="Progress" {}
            }
            dl.facts {
                (fact("Decided by", Some(&report.by)))
                (fact("Changed", Some(number(report.changed))))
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
    Ok(Page::new(title, Some(&caller), body).narrow().refresh(is_moving.then_some(1)))
}

fn waiting(job: &Job, target: Target, left: i64) -> String {
    let worker = if target == Target::Records { "consumer" } else { "relay" };
    let estimate = match (job.spacing.as_secs_f64() * left as f64) as u64 {
        0 => String::new(),
        seconds => format!(", which takes about {} at the rate that was set", roughly(seconds)),
    };
    format!(
        "Waiting for a running {worker} to finish: {} left{estimate}. You can leave this page.",
        number(left)
    )
}

/// A link to the outcome. It leaves out the filters on state, reason and time, which the decision
/// itself has made out of date.
fn onward(job: &Job, target: Target) -> (&'static str, String) {
    let these = job.filter.without(&["state", "reason", "until"]);
    let only = |name| these.get(name).filter(|_| these.all(name).count() == 1);
    match (target, only("key"), only("id")) {
        (Target::Records, Some(key), _) => ("See the record", format!("/errors/{key}")),
        (Target::Records, ..) => {
            ("See the records", these.with("state", "all").link("/errors/records"))
        }
        (Target::Deliveries, _, Some(_)) if these.get("sender").is_some() => {
            ("See the operation", these.link("/operation"))
        }
        (Target::Deliveries, ..) => ("See the operations", these.link("/operations")),
    }
}
