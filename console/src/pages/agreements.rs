//! The agreement threads. Anyone may read them; a post is signed with the caller's name.

use axum::extract::{Path, Query, State};
use axum::http::HeaderMap;
use axum::response::Redirect;
use axum::{Extension, Form};
use maud::{Markup, html};
use onceward_admin::agreements::{self, Draft, Side, Thread, Topic};
use serde::Deserialize;

use super::layout::Page;
use super::widgets::{counted, exactly, missing};
use crate::access::{Audience, LoggedIn, for_agreements, identify};
use crate::app::App;
use crate::connections::Workload;
use crate::input::{Params, parse};
use crate::lookup::{self, Found};
use crate::problem::{Problem, Result};

const SECTION: &str = "Agreements";

pub(super) async fn list(State(app): State<App>, headers: HeaderMap) -> Result<Page> {
    let caller = identify(&app, &headers).await?;
    let all = for_agreements(&app, caller.as_ref(), None)?;
    let Found { items: threads, unavailable, .. } = lookup::threads(&all).await?;
    let body = html! {
        div.heading {
            div {
                h1 { "Retry agreements" }
                p.soft { "Who retries each step, how, and when they stop. Each worker posts the terms that it runs under." }
            }
            (exports(&Params::default()))
        }
        (missing(&unavailable))
        @if threads.is_empty() { p.card.empty { "No agreements yet. Each relay or consumer records its retry terms here when it starts." } }
        @for thread in &threads {
            section.card {
                header {
                    h2 { a href=(about(&thread.topic).link("/agreements/thread")) { (thread.topic) } }
                    span.soft { (counted(thread.posts.len() as i64, ["post", "posts"])) }
                }
                @for post in thread.posts.iter().filter(|post| Some(post.key) == thread.in_force) { (terms(&post.body)) }
            }
        }
    };
    Ok(Page::new("Retry agreements", caller.as_ref(), body).section(SECTION))
}

pub(super) async fn thread(
    State(app): State<App>,
    headers: HeaderMap,
    Query(topic): Query<Topic>,
) -> Result<Page> {
    let caller = identify(&app, &headers).await?;
    let at = &for_agreements(&app, caller.as_ref(), Some(&topic.service))?[0];
    let thread = agreements::find(&mut *at.db().await?, at.scope(), &topic).await?;
    let may_post = caller.as_ref().is_some_and(|caller| Audience::Readers.check(caller).is_ok());
    let body = html! {
        div.heading {
            div { p.soft { a href="/agreements" { "Retry agreements" } } h1 { (topic) } }
            (exports(&about(&topic)))
        }
        @if topic.side == Side::Receive { p.notice.plain { "If this thread and the sender's differ, the sender's terms apply." } }
        @for post in &thread.posts {
            article.card id={ "post-" (post.key) } {
                header {
                    div.row {
                        h2 { "Post " (post.key) }
                        span.badge.(if Some(post.key) == thread.in_force { "good" } else { "plain" }) { (thread.role_of(post)) }
                    }
                    span.soft { (post.author) " · " (exactly(post.at)) }
                }
                @if post.terms.is_some() { (terms(&post.body)) } @else { p.inside.prose { (post.body) } }
            }
        }
        @if may_post { (form(&thread)) } @else {
            p.soft { a href=(Params::of("next", about(&topic).link("/agreements/thread")).link("/login")) { "Log in" } " to post." }
        }
    };
    Ok(Page::new(topic.to_string(), caller.as_ref(), body).section(SECTION))
}

#[derive(Deserialize)]
pub(super) struct Posted {
    body: String,
    reply_to: Option<String>,
}

pub(super) async fn post(
    State(app): State<App>,
    Extension(caller): LoggedIn,
    Query(topic): Query<Topic>,
    Form(posted): Form<Posted>,
) -> Result<Redirect> {
    let reply_to = posted
        .reply_to
        .filter(|key| !key.is_empty())
        .map(|key| parse("reply_to", &key))
        .transpose()?;
    let draft = Draft { author: &caller.name, body: &posted.body.replace("\r\n", "\n"), reply_to };
    let at = &for_agreements(&app, Some(&caller), Some(&topic.service))?[0];
    let db = &mut *at.db_for(Workload::Decisions).await?;
    let post = agreements::post(db, caller.service.as_deref(), &topic, draft).await?;
    Ok(to_post(&topic, post.key))
}

/// Redirects to a post in its thread. An attempt knows only the key of the post that governed it.
pub(super) async fn locate(
    State(app): State<App>,
    headers: HeaderMap,
    Path(key): Path<i64>,
    params: Params,
) -> Result<Redirect> {
    let all =
        for_agreements(&app, identify(&app, &headers).await?.as_ref(), params.get("service"))?;
    let threads = lookup::threads(&all).await?.items;
    let thread = threads.iter().find(|thread| thread.posts.iter().any(|post| post.key == key));
    let thread = thread.ok_or_else(|| Problem::missing(format!("There is no post {key} here.")))?;
    Ok(to_post(&thread.topic, key))
}

fn to_post(topic: &Topic, key: i64) -> Redirect {
    Redirect::to(&format!("{}#post-{key}", about(topic).link("/agreements/thread")))
}

fn about(topic: &Topic) -> Params {
    Params::of("service", &topic.service).with("side", topic.side).with("step", &topic.step)
}

fn terms(words: &str) -> Markup {
    html! { ul.terms { @for line in words.lines() { li { (line) } } } }
}

fn exports(which: &Params) -> Markup {
    html! {
        div.row {
            a.button href=(which.with("format", "markdown").link("/v1/agreements")) { "Export Markdown" }
            a.button href=(which.link("/v1/agreements")) download="agreements.json" { "Export JSON" }
        }
    }
}

fn form(thread: &Thread) -> Markup {
    html! {
        form.card.inside.stack method="post" action=(about(&thread.topic).link("/agreements/posts")) {
            label.field {
                span { "Add a post" }
                textarea name="body" rows="4" required {}
                small { "Anyone can read it, and nobody can change or remove it. To correct a post, reply to it." }
            }
            div.row {
                select name="reply_to" aria-label="In reply to" {
                    option value="" { "A new comment" }
                    @for post in thread.posts.iter().rev() { option value=(post.key) { "A reply to post " (post.key) } }
                }
                button.primary { "Post" }
            }
        }
    }
}
