//! The front page: what needs a decision, the backlog and its age, and the recent past.

use axum::Extension;
use axum::extract::State;
use maud::{Markup, html};
use onceward_admin::status::{Holdup, Status};
use onceward_admin::tokens::Caller;
use onceward_admin::warnings::{About, ServiceWarning};
use onceward_admin::{explain, records};

use super::chart::{self, PERIODS, bars};
use super::errors::group_table;
use super::layout::Page;
use super::widgets::{ago, badge, card, counted, decide, gist, number, roughly, sentence, tabs};
use crate::access::LoggedIn;
use crate::app::App;
use crate::input::Params;
use crate::problem::{Problem, Result};

const GROUPS_SHOWN: usize = 5;
const REFRESH_SECONDS: u32 = 10;

pub(super) async fn show(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    params: Params,
) -> Result<Page> {
    let (service, period) =
        (caller.service.as_deref(), params.get("period").unwrap_or(PERIODS[0].0));
    let slices = chart::slices(period, caller.now)
        .ok_or_else(|| Problem::invalid("`period` must be 1h, 24h or 7d."))?;
    let open = Params::default().records(&caller)?;
    // Each may read a large table, so they run side by side.
    let (status, groups, (attempts, failures)) = tokio::try_join!(
        async { Result::Ok(Status::read(&mut *app.db().await?, service).await?) },
        async { Ok(records::groups(&mut *app.db().await?, &open, GROUPS_SHOWN as i64).await?) },
        async {
            let db = &mut *app.db().await?;
            Ok((slices.attempts(db, service).await?, slices.failures(db, service).await?))
        },
    )?;
    let (stopped, waiting): (Vec<_>, Vec<_>) =
        status.holdups.iter().partition(|holdup| matches!(&*holdup.state, "failed" | "uncertain"));
    let periods =
        PERIODS.map(|(name, ..)| (name, Params::of("period", name).link("/"), name == period));
    let body = html! {
        div.heading { h1 { "Overview" } (tabs(periods)) }
        (warnings(&status, &caller))
        (stats(&status))
        @if !stopped.is_empty() { (card("Deliveries that need a decision", html! {}, holdups(&stopped, &caller))) }
        @if !groups.is_empty() {
            (card("Open errors, by cause", html! { a href="/errors" { "All errors" } }, group_table(&groups, &Params::default(), &caller)))
        }
        div.halves {
            (bars("Attempts sent", [("first", "busy"), ("repeated", "warn")], slices, &attempts))
            (bars("Failures here", [("new", "bad"), ("again", "plain")], slices, &failures))
        }
        @if !waiting.is_empty() { (card("Deliveries that are waiting", html! {}, holdups(&waiting, &caller))) }
        (workers(&status, &caller))
    };
    Ok(Page::new("Overview", Some(&caller), body)
        .section("Overview")
        .refresh(Some(REFRESH_SECONDS)))
}

/// They come first on the page. Those that make `doctor` fail are red.
fn warnings(status: &Status, caller: &Caller) -> Markup {
    html! {
        @for ServiceWarning { warning, about } in &status.warnings {
            div.notice.heading.(if warning.is_failure { "bad" } else { "warn" }) role="alert" {
                p { b { (sentence(&warning.problem)) } br; "What to do: " (sentence(&warning.remedy)) }
                @if let About::Pause(pause) = about {
                    @let this = Params::of("service", &pause.service).with("side", &pause.side).with("type", &pause.kind).with("to", &pause.destination);
                    (decide(caller, "Resume", "traffic/resume", &this))
                }
            }
        }
    }
}

fn stats(Status { outbox, errors, oldest_unresolved_seconds, .. }: &Status) -> Markup {
    let count = |states: &str| states.split(',').map(|state| outbox.states[state]).sum::<i64>();
    let list = |states: &str| Params::of("state", states).link("/operations");
    let stopped = count("failed,uncertain");
    let to_decide = stopped + errors.needing_decision;
    let stat = |link: &str, tone: &str, name: &str, value: String, note: String| {
        html! { a.stat.(tone) href=(link) { (name) b { (value) } small { (note) } } }
    };
    html! {
        div.stats {
            (stat(
                &if stopped > errors.needing_decision { list("failed,uncertain") } else { "/errors".to_owned() },
                if to_decide > 0 { "bad" } else { "good" },
                "Need a decision",
                number(to_decide),
                format!("{}, {}", counted(errors.needing_decision, ["error", "errors"]), counted(stopped, ["delivery", "deliveries"])),
            ))
            (stat("/errors", "", "Open errors", number(errors.open), format!("{} being replayed", number(errors.replaying))))
            (stat(
                &list("pending,sent"), "", "Backlog", number(count("pending,sent")),
                format!("{} pending, {} sent", number(count("pending")), number(count("sent"))),
            ))
            (stat(
                &list("pending,sent,failed,uncertain"), "", "Oldest unresolved",
                oldest_unresolved_seconds.map_or("none".to_owned(), |age| roughly(age as u64)),
                "in the outbox".to_owned(),
            ))
            (stat(
                &list("completed,published"), "", "Delivered", number(count("completed,published")),
                format!("{} rejected, {} cancelled", number(count("rejected")), number(count("cancelled"))),
            ))
        }
    }
}

fn holdups(holdups: &[&Holdup], caller: &Caller) -> Markup {
    html! {
        table {
            thead { tr { th { "Type" } th { "Destination" } th { "State" } th { "Reason" } th.number { "Deliveries" } th { span.unseen { "Decide" } } } }
            tbody {
                @for Holdup { sender, kind, destination, state, reason, detail, count } in holdups {
                    @let to = destination.as_deref().unwrap_or_default();
                    @let these = Params::of("sender", sender).with("type", kind).with("to", to).with("state", state).with("reason", reason);
                    tr {
                        td.main { a href=(these.link("/operations")) { (kind) } small { (gist(detail.as_deref().unwrap_or_default())) } p.soft { (explain::delivery(state, Some(reason.as_str())).unwrap_or_default()) } }
                        td.word { (to) }
                        td { (badge(state)) }
                        td { (reason) }
                        td.number data-unit="in all" { (number(*count)) }
                        td.actions {
                            @if matches!(&**state, "failed" | "uncertain") {
                                (decide(caller, "Replay", "operations/replay", &these))
                                (decide(caller, "Resolve", "operations/resolve", &these))
                            }
                        }
                    }
                }
            }
        }
    }
}

fn workers(Status { workers, .. }: &Status, caller: &Caller) -> Markup {
    let table = html! {
        @if workers.is_empty() { p.empty { "No relay or consumer is running." } } @else {
            table {
                thead { tr { th { "Process" } th { "Service" } th { "Role" } th { "Health" } th { "Last seen" } } }
                tbody {
                    @for worker in workers {
                        tr {
                            td.main { (worker.name) } td.word { (worker.service) } td { (worker.role) }
                            td {
                                @match worker.problems.len() {
                                    0 => span.badge.good { "healthy" },
                                    count => span.badge.bad { (counted(count as i64, ["problem", "problems"])) },
                                }
                            }
                            td.soft { (ago(worker.seen_at, caller)) }
                        }
                    }
                }
            }
        }
    };
    card("Workers", decide(caller, "Pause…", "traffic/pause", &Params::default()), table)
}
