//! The top of the front page: warnings, bulk decisions under way, and what needs a decision or waits.

use maud::{Markup, html};
use onceward_admin::explain;
use onceward_admin::records::Group;
use onceward_admin::status::Holdup;
use onceward_admin::survey::MAX_BACKLOG;
use onceward_admin::text::capitalized;
use onceward_admin::warnings::{About, ServiceWarning};

use super::View;
use crate::input::Params;
use crate::pages::widgets::{
    ago, badge, breakable, card, decide, gist, number, roughly, sentence, stopped_decisions,
};
use crate::pages::{errors, job};
use crate::surveys::STALE_AFTER;

/// A table shows this many causes, and links to the rest.
const MAX_ROWS: usize = 25;

/// They come first on the page. Those that make `doctor` fail are red.
pub(super) fn notices(view: &View<'_>) -> Markup {
    let mut warnings = Vec::new();
    for (service, survey) in view.surveys() {
        warnings.extend(survey.warnings.iter().map(|warning| (service, warning)));
    }
    warnings.sort_by_key(|(_, it)| !it.warning.is_failure);
    let unread = view.services.iter().filter(|it| {
        it.survey.error.is_none()
            && !it.survey.is_slow()
            && it.survey.age().is_none_or(|age| age > STALE_AFTER * 6)
    });
    let unread = Vec::from_iter(unread.map(|it| it.at.scope().unwrap_or("the database")));
    html! {
        @for it in view.services {
            @let slow = it.survey.is_slow().then(|| it.at.member().unavailable("is slow to answer").error);
            @if let Some(problem) = it.survey.error.clone().or(slow) {
                div.notice.away.(if it.survey.error.is_some() { "bad" } else { "warn" }) role="alert" {
                    b { (sentence(&capitalized(&problem))) "." } " "
                    @match it.survey.age() {
                        Some(age) => { "What this page shows of it is " (roughly(age.as_secs())) " old." },
                        None => "This page shows nothing of it.",
                    }
                }
            }
        }
        @if !unread.is_empty() { p.notice.plain role="status" { "Still reading " (unread.join(", ")) "." } }
        @for (service, ServiceWarning { warning, about }) in warnings {
            div.notice.heading.(if warning.is_failure { "bad" } else { "warn" }) role="alert" {
                p {
                    @if view.has_several() && !warning.problem.contains(service) { (view.name(service)) ": " }
                    b { (sentence(&warning.problem)) } br; "What to do: " (sentence(&warning.remedy))
                }
                @match about {
                    About::Pause(pause) => {
                        @let this = Params::of("service", &pause.service).with("side", &pause.side).with("type", &pause.kind).with("to", &pause.destination);
                        (decide(view.caller, "Resume", "traffic/resume", &this))
                    },
                    About::Loss { sender, receiver } => {
                        (decide(view.caller, "Bring them back", "operations/reconcile", &Params::of("sender", sender).with("to", receiver)))
                    },
                    About::Retention | About::Other => {},
                }
            }
        }
    }
}

pub(super) fn jobs(view: &View<'_>) -> Markup {
    let jobs = Vec::from_iter(view.surveys().flat_map(|(_, survey)| &survey.jobs));
    html! { @if !jobs.is_empty() { (card("Under way", html! {}, job::table(view.app, view.caller, &jobs))) } }
}

/// The causes of everything that has stopped or waits, sorted by what to look at first.
pub(super) struct Attention<'a> {
    stopped: Vec<&'a Holdup>,
    parked: Vec<&'a Group>,
    waiting: Vec<&'a Holdup>,
    /// The groups of records that their sender or their receiver is going to try again.
    retried: Vec<&'a Group>,
    /// For each service, the records that need a decision. Small groups may be missing from `parked`.
    records: Vec<(&'a str, i64)>,
}

impl<'a> Attention<'a> {
    pub(super) fn of(view: &'a View<'a>) -> Self {
        let surveys = || view.surveys().map(|(_, survey)| survey);
        let groups = || surveys().flat_map(|it| &it.groups);
        // A parked message is one problem, and the decision on it is made at its receiver.
        let is_shown_at_receiver = |it: &Holdup| {
            explain::is_with_receiver(&it.reason)
                && groups().any(|group| {
                    (&group.receiver, &group.kind) == (&it.destination, &it.kind)
                        && group.needing_decision + group.replaying > 0
                })
        };
        let mut stopped = Vec::from_iter(
            surveys().flat_map(|it| &it.stopped).filter(|it| !is_shown_at_receiver(it)),
        );
        stopped.sort_by_key(|it| (it.state != "uncertain", -it.count));
        let (mut parked, retried): (Vec<_>, Vec<_>) =
            groups().partition(|it| it.needing_decision > 0);
        parked.sort_by_key(|it| -it.needing_decision);
        let mut waiting =
            Vec::from_iter(surveys().flat_map(|it| &it.backlog).filter(|it| !it.reason.is_empty()));
        waiting.sort_by_key(|it| -it.count);
        let records = view.surveys().map(|(name, it)| (name, it.errors.needing_decision)).collect();
        Self { stopped, parked, waiting, retried, records }
    }

    /// How many error records need a decision, at one service or anywhere.
    pub(super) fn records(&self, service: Option<&str>) -> i64 {
        self.records
            .iter()
            .filter(|it| service.is_none_or(|name| name == it.0))
            .map(|it| it.1)
            .sum()
    }

    pub(super) fn deliveries(&self, service: Option<&str>) -> i64 {
        self.stopped
            .iter()
            .filter(|it| service.is_none_or(|name| name == it.sender))
            .map(|it| it.count)
            .sum()
    }

    pub(super) fn decisions(&self, view: &View<'_>) -> Markup {
        let (uncertain, failed) =
            self.stopped.split_at(self.stopped.partition_point(|it| it.state == "uncertain"));
        let mut rows =
            Vec::from_iter(uncertain.iter().take(MAX_ROWS).map(|it| delivery_row(view, it)));
        rows.extend(self.parked.iter().take(MAX_ROWS).map(|it| group_row(view, it)));
        rows.extend(failed.iter().take(MAX_ROWS).map(|it| delivery_row(view, it)));
        let counted_ago = view
            .services
            .iter()
            .filter_map(|it| it.older_age)
            .max()
            .filter(|age| *age > STALE_AFTER);
        let note = html! {
            @if view.surveys().any(|(_, it)| it.is_partial) { span.soft { "These are the newest. Older ones are being counted." } }
            @else if let Some(age) = counted_ago { span.soft { "The older ones were counted " (roughly(age.as_secs())) " ago." } }
        };
        let body = html! {
            (table(&rows))
            @if let more @ 1.. = self.stopped.len() + self.parked.len() - rows.len() {
                p.end.soft { (more) " more causes are among the " a href="/errors" { "errors" } " and the " a href="/operations?state=failed,uncertain" { "operations" } "." }
            }
        };
        html! { @if !rows.is_empty() { div #decisions { (card("Needs a decision", note, body)) } } }
    }

    pub(super) fn waiting(&self, view: &View<'_>) -> Markup {
        let mut rows =
            Vec::from_iter(self.waiting.iter().take(MAX_ROWS).map(|it| delivery_row(view, it)));
        rows.extend(self.retried.iter().take(MAX_ROWS).map(|it| group_row(view, it)));
        html! { @if !rows.is_empty() { div #waiting { (card("Waiting, or being tried again", html! {}, table(&rows))) } } }
    }
}

fn table(rows: &[Markup]) -> Markup {
    html! {
        table {
            thead { tr { th { "What" } th { "Where" } th { "Why" } th.number { "How many" } th { span.unseen { "Decide" } } } }
            tbody { @for row in rows { (row) } }
        }
    }
}

fn delivery_row(view: &View<'_>, holdup: &Holdup) -> Markup {
    let Holdup { sender, kind, destination, state, reason, detail, count } = holdup;
    let (to, is_stopped) =
        (destination.as_deref().unwrap_or_default(), matches!(&**state, "failed" | "uncertain"));
    let these = Params::of("sender", sender)
        .with("type", kind)
        .with("to", to)
        .with("state", state)
        .with("reason", reason);
    html! {
        tr {
            td.main {
                a href=(these.link("/operations")) { (breakable(kind)) }
                small { (gist(detail.as_deref().unwrap_or_default())) }
                small { (explain::delivery(state, Some(reason.as_str())).unwrap_or_default()) }
            }
            td.word { (view.name(sender)) @if !to.is_empty() { " → " (breakable(to)) } }
            td.why { (badge(state)) small { (reason) } }
            td.number data-unit="in all" { b { (number(*count)) @if !is_stopped && *count >= MAX_BACKLOG { "+" } } }
            td.actions { @if is_stopped { (stopped_decisions(view.caller, state, &these, false)) } }
        }
    }
}

fn group_row(view: &View<'_>, group: &Group) -> Markup {
    let these = errors::of_group(&Params::default(), group);
    let count = if group.needing_decision > 0 { group.needing_decision } else { group.count };
    html! {
        tr {
            td.main {
                a href=(these.link("/errors/records")) { (breakable(errors::or_none(&group.kind, "no type"))) }
                small { (gist(&group.error)) }
                small { "First " (ago(group.first_failed_at, view.caller)) ", latest " (ago(group.last_failed_at, view.caller)) }
            }
            td.word { @if let Some(receiver) = &group.receiver { "at " (view.name(receiver)) } }
            td.why {
                (badge(match (group.needing_decision, group.replaying) { (1.., _) => "parked", (_, 1..) => "replaying", _ => "open" }))
                small { (group.reason) }
            }
            td.number data-unit="in all" { b { (number(count)) } }
            td.actions {
                @if group.needing_decision > 0 {
                    (decide(view.caller, "Replay", "errors/replay", &these))
                    (decide(view.caller, "Discard", "errors/discard", &these))
                }
            }
        }
    }
}
