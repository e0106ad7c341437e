//! The frame around every page.

use std::sync::LazyLock;

use axum::response::{Html, IntoResponse, Response};
use maud::{DOCTYPE, Markup, html};
use onceward_admin::tokens::Caller;
use onceward_protocol::identity::Hash;
use onceward_protocol::text;

pub(super) const STYLE: &str = include_str!("assets/console.css");
pub(super) const SCRIPT: &str = include_str!("assets/console.js");
pub(super) const ICON: &str = include_str!("assets/icon.svg");

/// The name, address and shortcut of each part of the console.
const SECTIONS: [(&str, &str, &str); 7] = [
    ("Overview", "/", "g h"),
    ("Errors", "/errors", "g e"),
    ("Operations", "/operations", "g o"),
    ("Inbox", "/inbox", "g i"),
    ("Decisions", "/decisions", "g d"),
    ("Erase", "/erase", "g x"),
    ("Agreements", "/agreements", "g a"),
];

const KEYS: [(&str, &str); 7] = [
    ("/", "Search by ID"),
    ("j k", "Next row, previous row"),
    ("Enter", "Open the row"),
    ("x", "Select the row"),
    ("r d", "Replay or discard, after a confirmation"),
    ("n", "Next page"),
    ("t", "Switch between light and dark"),
];

static ASSETS_VERSION: LazyLock<String> = LazyLock::new(|| {
    Hash::of([STYLE, SCRIPT, ICON].concat().as_bytes()).to_string()[..12].to_owned()
});

/// Marks a response as a finished page, so that it is not replaced with an error page.
#[derive(Clone)]
pub(crate) struct Shown;

pub(super) struct Page {
    title: String,
    caller: Option<Caller>,
    body: Markup,
    section: &'static str,
    is_narrow: bool,
    /// Where the script fetches it from again. An empty address stands for the page's own.
    live_from: Option<String>,
}

impl Page {
    pub(super) fn new(title: impl Into<String>, caller: Option<&Caller>, body: Markup) -> Self {
        Self {
            title: title.into(),
            caller: caller.cloned(),
            body,
            section: "",
            is_narrow: false,
            live_from: None,
        }
    }

    pub(super) fn section(self, section: &'static str) -> Self {
        Self { section, ..self }
    }

    pub(super) fn narrow(self) -> Self {
        Self { is_narrow: true, ..self }
    }

    /// Has the page follow changes.
    pub(super) fn live(self, is_live: bool) -> Self {
        self.live_from(is_live.then(String::new))
    }

    /// Has only its element `#followed` do so, by fetching another page that has the same one.
    pub(super) fn live_from(self, live_from: Option<String>) -> Self {
        Self { live_from, ..self }
    }

    fn service(&self) -> Option<&str> {
        self.caller.as_ref()?.service.as_deref()
    }

    fn render(&self) -> Markup {
        let asset = |name| format!("/assets/{name}?v={}", *ASSETS_VERSION);
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) " · " (self.service().unwrap_or("Onceward")) }
                    link rel="icon" href=(asset("icon.svg"));
                    link rel="stylesheet" href=(asset("console.css"));
                    script src=(asset("console.js")) {}
                }
                body {
                    a.skip href="#main" { "Skip to the content" }
                    header.top { div {
                        a.brand href="/" {
                            img src=(asset("icon.svg")) alt="" width="24" height="24";
                            b { "Onceward" } span { (self.service().unwrap_or_default()) }
                        }
                        (self.navigation())
                    } }
                    main #main.narrow[self.is_narrow] tabindex="-1" data-live=[&self.live_from] { (self.body) }
                    footer {
                        span { "Times are in UTC" }
                        button.link data-scripted data-opens hidden { "Keyboard shortcuts" }
                        button.link data-scripted data-switches-theme hidden { "Switch theme" }
                    }
                    p #stale.notice.warn role="status" hidden { "The server is not answering. This page may be out of date." }
                    (shortcuts())
                }
            }
        }
    }

    fn navigation(&self) -> Markup {
        let is_shown = |name| match name {
            "Agreements" => true,
            "Erase" => self.caller.as_ref().is_some_and(super::widgets::may_decide),
            _ => self.caller.is_some(),
        };
        html! {
            nav aria-label="Sections" {
                @for (name, path, key) in SECTIONS.into_iter().filter(|section| is_shown(section.0)) {
                    a href=(path) data-key=(key) aria-current=[(name == self.section).then_some("page")] { (name) }
                }
            }
            @if let Some(caller) = &self.caller {
                form role="search" action="/search" {
                    input type="search" name="id" placeholder="Any part of an ID" aria-label="Search by ID" required;
                }
                form.who method="post" action="/logout" {
                    span title=(caller.role) { (caller.name) }
                    button.link { "Log out" }
                }
            } @else {
                a href="/login" { "Log in" }
            }
        }
    }
}

fn shortcuts() -> Markup {
    let sections = SECTIONS.map(|(name, _, keys)| (keys, name));
    html! {
        dialog.card aria-label="Keyboard shortcuts" {
            header { h2 { "Keyboard shortcuts" } form method="dialog" { button.link { "Close" } } }
            dl.facts {
                @for (keys, action) in KEYS.into_iter().chain(sections) {
                    dt { @for key in keys.split(' ') { kbd { (key) } " " } }
                    dd { (action) }
                }
            }
        }
    }
}

impl IntoResponse for Page {
    fn into_response(self) -> Response {
        (axum::Extension(Shown), Html(spell_out(&self.render().0))).into_response()
    }
}

/// Shows control characters as escapes, since they could hide or reverse the text around them. Our
/// own markup has none, so this is done to the whole page, and no field can be missed.
fn spell_out(html: &str) -> String {
    let mut shown = String::with_capacity(html.len());
    for c in html.chars() {
        if is_spelled_out(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

pub(super) fn is_spelled_out(c: char) -> bool {
    text::is_unprintable(c) && !matches!(c, '\n' | '\r' | '\t')
}
