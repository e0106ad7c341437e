//! The front page: what needs a decision anywhere, and who sends what to whom. For one service, it
//! also has what that receives, its recent past and its workers.

mod attention;
mod map;
mod service;
mod traffic;

use axum::Extension;
use axum::extract::State;
use maud::{Markup, html};
use onceward_admin::survey::{self, MAX_BACKLOG, Survey};
use onceward_admin::text::per_second;
use onceward_admin::tokens::Caller;

use self::attention::Attention;
use super::chart::{self, PERIODS};
use super::layout::Page;
use super::widgets::{counted, number, roughly, service_link};
use crate::access::LoggedIn;
use crate::app::App;
use crate::input::Params;
use crate::problem::{Problem, Result};
use crate::surveys::{self, History, Surveyed};

/// What the parts of the page share.
struct View<'a> {
    app: &'a App,
    caller: &'a Caller,
    services: &'a [Surveyed],
}

impl View<'_> {
    /// Each service that has been read, with its name if it has one.
    fn surveys(&self) -> impl Iterator<Item = (&str, &Survey)> {
        (self.services.iter())
            .filter_map(|it| Some((it.at.scope().unwrap_or_default(), it.survey.value()?)))
    }

    fn has_several(&self) -> bool {
        self.services.len() > 1
    }

    /// A service's name, as a link if it has a page of its own.
    fn name(&self, service: &str) -> Markup {
        let has_page = self.app.choices(self.caller).contains(&service);
        html! { @if has_page { a href=(service_link(service)) { (service) } } @else { (service) } }
    }
}

pub(super) async fn show(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    params: Params,
) -> Result<Page> {
    let period = params.get("period").unwrap_or(PERIODS[0].0);
    let period = (PERIODS.iter().position(|known| known.0 == period))
        .ok_or_else(|| Problem::invalid("`period` must be 1h, 24h or 7d."))?;
    let all = app.all_asked(&caller, &params, "service")?;
    let only = all.first().filter(|_| all.len() == 1).cloned();
    let history = async {
        Some(surveys::history(only.as_ref()?, period, chart::slices(period, caller.now)).await)
    };
    let (services, history) = tokio::join!(surveys::of(all), history);

    let view = View { app: &app, caller: &caller, services: &services };
    let attention = Attention::of(&view);
    let edges = survey::edges(&Vec::from_iter(view.surveys().map(|(_, survey)| survey)));
    let is_part_of_fleet = !app.choices(&caller).is_empty();
    let title = match params.get("service") {
        Some(service) => service,
        None if is_part_of_fleet => "All services",
        None => "Overview",
    };
    let body = html! {
        div.heading {
            div {
                @if is_part_of_fleet && only.is_some() { p.soft { a href="/" { "All services" } } }
                h1 { (title) }
            }
            @if let Some(at) = &only { (service::links(at, &caller)) }
        }
        (attention::notices(&view))
        (stats(&view, &attention, history.as_ref().map(|it| it.value()), &params))
        (attention::jobs(&view))
        (attention.decisions(&view))
        (traffic::connections(&view, &edges))
        (attention.waiting(&view))
        @match (&history, view.surveys().next()) {
            (Some(history), Some((name, survey))) => {
                (service::receiving(&view, survey))
                (service::charts(history, period, &params))
                (service::workers(&view, name, survey))
            },
            (Some(_), None) => {},
            (None, _) => (traffic::services(&view, &attention)),
        }
    };
    Ok(Page::new(title, Some(&caller), body).section("Overview").live(true))
}

/// `history` is there for one service, and is empty until it has been counted.
fn stats(
    view: &View<'_>,
    attention: &Attention<'_>,
    history: Option<Option<&History>>,
    params: &Params,
) -> Markup {
    let service = params.get("service").unwrap_or_default();
    let sent =
        |states: &str| Params::of("sender", service).with("state", states).link("/operations");
    let received = |path: &str| Params::of("to", service).link(path);
    let stat = |link: &str, tone: &str, name: &str, value: String, note: String| {
        html! { a.stat.(tone) href=(link) { (name) b { (value) } small { (note) } } }
    };
    let surveys = || view.surveys().map(|(_, survey)| survey);
    let (errors, deliveries) = (attention.records(None), attention.deliveries(None));
    let is_whole =
        view.services.iter().all(|it| it.survey.error.is_none() && it.survey.value().is_some());
    let more = |is_more: bool| if is_more { "+" } else { "" };
    let backlog = |state: &str| {
        surveys()
            .flat_map(|it| &it.backlog)
            .filter(|it| it.state == state)
            .map(|it| it.count)
            .sum::<i64>()
    };
    let (pending, in_flight) = (backlog("pending"), backlog("sent"));
    let queued: i64 = surveys().flat_map(|it| &it.queues).map(|it| it.ready).sum();
    let handled: f64 = surveys().flat_map(|it| &it.handled).map(|it| it.per_second).sum();
    let answering = view.services.iter().filter(|it| traffic::is_answering(it)).count();
    html! {
        div.stats {
            (stat(
                &if deliveries > errors { sent("failed,uncertain") } else { received("/errors") },
                match errors + deliveries { 1.. => "bad", _ if is_whole => "good", _ => "warn" },
                "Need a decision",
                number(errors + deliveries) + more(!is_whole || surveys().any(|it| it.is_partial)),
                format!("{}, {}", counted(errors, ["error", "errors"]), counted(deliveries, ["delivery", "deliveries"])),
            ))
            (stat(
                &sent("pending,sent"), "", "Backlog",
                number(pending + in_flight) + more(pending.max(in_flight) >= MAX_BACKLOG),
                format!("{} pending, {} sent", number(pending), number(in_flight)),
            ))
            (stat(
                &received("/inbox"), "", "Handled a second", per_second(handled),
                format!("{} queued", counted(queued, ["message", "messages"])),
            ))
            @match history {
                None => (stat(
                    "#services", if answering < view.services.len() { "warn" } else { "" }, "Services up",
                    format!("{answering} of {}", view.services.len()),
                    counted(surveys().map(|it| it.workers.len() as i64).sum(), ["worker runs", "workers run"]),
                )),
                Some(history) => {
                    @let shown = |value: &dyn Fn(&History) -> String| history.map_or("…".to_owned(), value);
                    @let count = |states: &[&str]| shown(&|it| number(states.iter().map(|state| it.outbox.states[state]).sum()));
                    (stat(
                        &sent("pending,sent,failed,uncertain"), "", "Oldest unresolved",
                        shown(&|it| it.outbox.oldest_unresolved_seconds.map_or("none".to_owned(), |age| roughly(age as u64))),
                        "in the outbox".to_owned(),
                    ))
                    (stat(
                        &sent("completed,published"), "", "Delivered", count(&["completed", "published"]),
                        format!("{} rejected, {} cancelled", count(&["rejected"]), count(&["cancelled"])),
                    ))
                },
            }
        }
    }
}
