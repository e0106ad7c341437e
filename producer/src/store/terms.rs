//! The terms in force, which are the only authority on where an operation goes.
//!
//! A step's terms in force are the latest terms in its agreement thread. Relays keep each thread
//! true to the relays that are running, by three rules:
//!
//! - A relay that starts with new terms posts them.
//! - The newest terms that a running relay has are the ones that apply. If they are not the latest
//!   in the thread, because a canary has gone for example, they are posted again.
//! - If no running relay has a type's step any more but one has `*`, the step is withdrawn. The
//!   step of an `on_outcome` type never is, because outcomes must not go to the destinations of `*`.
//!   Nor is a step with a function, which only the application's own relay can have.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use onceward_protocol::flow::Limits;
use onceward_protocol::names::ANY_TYPE;
use onceward_protocol::policy::{DestinationKind, RetryPolicy};
use onceward_runtime::agreement::{self, Proposal};
use onceward_runtime::presence::GONE_AFTER;
use onceward_runtime::row::interval;
use onceward_runtime::worker_name;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sqlx::types::Json;
use sqlx::{Connection, PgConnection};

use super::routes;
use crate::config::RouteConfig;

/// A relay counts as gone after this much silence, if its database session has ended too.
/// While the session is still there, or if it is short of connections, it is given [`GONE_AFTER`].
const KILLED_AFTER: Duration = Duration::from_secs(5);
/// After an outage, the other relays get this long to reconnect before they count as gone.
/// Otherwise an old relay that reconnected first would put its terms back in force.
pub(crate) const RECONNECT_GRACE: Duration = Duration::from_secs(15);
/// A longer gap between two heartbeats counts as an outage.
pub(crate) const LONGEST_GAP: Duration = Duration::from_secs(4);
/// Terms that a relay had this recently are not new, so a restart does not put them back in force.
/// It is twice the longest wait that Kubernetes makes between the restarts of a crashing pod.
const RESTART_WINDOW: Duration = Duration::from_secs(600);

/// How the name of a function destination starts. The name of its step follows.
pub(crate) const FUNCTION_PREFIX: &str = "call:";

/// One destination of a step.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Destination {
    /// What people see: a receiver's name, `exchange:NAME`, `call:STEP`, or a URL without its secrets.
    #[serde(rename = "destination")]
    pub(crate) name: String,
    #[serde(rename = "terms")]
    pub(crate) policy: RetryPolicy,
    /// None in a post from release 0.1.0, which did not record it.
    pub(crate) setup: Option<Setup>,
    /// None in a post from release 0.1.0 too.
    pub(crate) limits: Option<Limits>,
}

/// The settings that a relay must share with the terms in force to send to a destination.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Setup {
    pub(crate) routing_key: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) optional_subscribers: bool,
    /// Only the names. The values may be secret, so they are never stored.
    pub(crate) headers: Vec<String>,
    pub(crate) status_url: Option<String>,
    /// None for a POST to a fixed URL, with the ID as its `Idempotency-Key`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) request: Option<RequestForm>,
    /// The statuses that have a meaning of their own, with its name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) responses: BTreeMap<u16, String>,
}

/// What identifies a request to its endpoint, besides the URL's host and path. If it changes, the
/// endpoint may not recognise a repeat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RequestForm {
    pub(crate) method: String,
    pub(crate) key_header: String,
    pub(crate) key: String,
    /// Those of the whole URL. The rest of its query may be secret.
    pub(crate) placeholders: Vec<String>,
}

impl Destination {
    pub(crate) fn kind(&self) -> DestinationKind {
        self.policy.destination_kind
    }

    pub(crate) fn is_receiver(&self) -> bool {
        self.kind() == DestinationKind::Receiver
    }

    /// Whether the HTTP task sends to it. It does to a URL, and to a function.
    pub(crate) fn is_http(&self) -> bool {
        matches!(self.kind(), DestinationKind::Http { .. })
    }

    /// Whether a due delivery to it may have to wait, and so must go through [`super::flow`].
    pub(crate) fn is_limited(&self) -> bool {
        self.limits.as_ref().is_some_and(Limits::are_set)
    }

    pub(crate) fn is_function(&self) -> bool {
        self.name.starts_with(FUNCTION_PREFIX)
    }

    /// Whether a relay that is configured with `self` would send just as `agreed` says. Budgets,
    /// backoff and limits may differ, because every relay reads those from the terms in force. The timeout
    /// matters only for HTTP, where it is built into the client.
    pub(crate) fn matches(&self, agreed: &Self) -> bool {
        self.name == agreed.name
            && self.kind() == agreed.kind()
            && (agreed.setup.is_none() || self.setup == agreed.setup)
            && (!self.is_http() || self.policy.timeout == agreed.policy.timeout)
    }
}

/// A step's terms as a post stores them. Release 0.1.0 reads this too, so keys are only ever added.
pub(crate) fn encode(step: &RouteConfig) -> Value {
    let destination = |it: &Destination| {
        let lane = routes::destination_key(it);
        json!({"lane": lane, "destination": it.name, "terms": it.policy, "setup": it.setup, "limits": it.limits})
    };
    json!({
        "destinations": Vec::from_iter(step.destinations.iter().map(destination)),
        "compensators": step.compensators,
        "on_outcome": step.on_outcome,
    })
}

/// The terms in force for one step.
pub(crate) struct StepTerms {
    /// A type, or `*`.
    pub(crate) step: String,
    /// The post that states them, which attempts cite.
    pub(crate) post: i64,
    /// Empty if a later release wrote them in a form that this one cannot read.
    pub(crate) destinations: Vec<Destination>,
    pub(crate) on_outcome: Option<String>,
}

/// The terms in force for all of a sender's steps.
#[derive(Default)]
pub(crate) struct TermsInForce {
    /// The key of the latest post with terms in the whole database, to tell when this is out of date.
    pub(crate) version: i64,
    steps: BTreeMap<String, StepTerms>,
}

impl TermsInForce {
    /// The terms that govern a type: its own, or else those of `*`.
    pub(crate) fn of(&self, kind: &str) -> Option<&StepTerms> {
        self.steps.get(kind).or_else(|| self.steps.get(ANY_TYPE))
    }

    /// The types that have a step of their own.
    pub(crate) fn named_types(&self) -> Vec<&str> {
        self.steps.keys().map(String::as_str).filter(|step| *step != ANY_TYPE).collect()
    }

    /// The policy of each step that goes to a receiver.
    pub(crate) fn policies_for(&self, receiver: &str) -> impl Iterator<Item = &RetryPolicy> {
        let destinations = self.steps.values().flat_map(|step| &step.destinations);
        destinations.filter(move |it| it.name == receiver).map(|it| &it.policy)
    }
}

/// A post that has terms.
#[derive(sqlx::FromRow)]
pub(crate) struct Post {
    pub(crate) key: i64,
    pub(crate) step: String,
    /// The post that this one puts back in force, if it does.
    reply_to: Option<i64>,
    terms: Value,
    body: String,
    /// The key of the post in which these terms were new. Higher means newer.
    rank: i64,
    /// Whether it has the latest terms in its thread.
    is_latest: bool,
    /// Whether its step is a type that the sender has ever used for `on_outcome`.
    is_for_outcomes: bool,
}

impl Post {
    /// The post that first stated these terms.
    fn stated_by(&self) -> i64 {
        self.reply_to.unwrap_or(self.key)
    }

    fn is_withdrawal(&self) -> bool {
        self.terms.get("withdrawn").is_some()
    }

    pub(crate) fn decode(&self) -> StepTerms {
        let on_outcome = match self.terms.get("on_outcome") {
            Some(kind) => kind.as_str(),
            // Release 0.1.0 recorded it only in the text of the post, always in this sentence.
            None => self.body.lines().find_map(|line| {
                line.strip_prefix("Each outcome goes to its own handler for ")?.strip_suffix('.')
            }),
        };
        StepTerms {
            step: self.step.clone(),
            post: self.key,
            destinations: Vec::deserialize(&self.terms["destinations"]).unwrap_or_default(),
            on_outcome: on_outcome.map(str::to_owned),
        }
    }
}

/// A relay that is running.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, sqlx::FromRow)]
pub(crate) struct RunningRelay {
    pub(crate) instance: i64,
    /// For each of its steps, the post that first stated its terms.
    pub(crate) posts: Vec<i64>,
    /// A relay of release 0.1.0 routes by its own configuration, whatever terms are in force.
    pub(crate) is_legacy: bool,
    /// It is silent, but still has time to reconnect. Its terms stay in force if they are, but are
    /// not put back in force, because it may have died long ago.
    is_awaited: bool,
}

/// Registers a relay that is starting, posts those of its terms that are new, and returns its posts.
pub(crate) async fn join(
    db: &mut PgConnection,
    sender: &str,
    instance: i64,
    proposals: &[Proposal],
) -> sqlx::Result<Vec<i64>> {
    let mut tx = db.begin().await?;
    let posts = propose(&mut tx, proposals).await?;
    sqlx::query(
        "with expired as (
            delete from onceward.relay where sender = $2 and seen_at < now() - interval '1 day'
        )
        insert into onceward.relay (instance, sender, posts) values ($1, $2, $3)",
    )
    .bind(instance)
    .bind(sender)
    .bind(&posts)
    .execute(&mut *tx)
    .await?;
    tx.commit().await?;
    Ok(posts)
}

/// Posts the proposals that are new, and returns for each the post that first stated it.
pub(crate) async fn propose(
    tx: &mut PgConnection,
    proposals: &[Proposal],
) -> sqlx::Result<Vec<i64>> {
    agreement::lock(tx).await?;
    let mut posts = Vec::new();
    for proposal in proposals {
        let post = sqlx::query_scalar(include_str!("sql/propose_terms.sql"))
            .bind(&proposal.service)
            .bind(&proposal.step)
            .bind(&proposal.terms)
            .bind(&proposal.words)
            .bind(worker_name())
            .bind(interval(RESTART_WINDOW));
        posts.push(post.fetch_one(&mut *tx).await?);
    }
    Ok(posts)
}

/// Records that a relay is still running, or has stopped. Returns its posts, or None if it has to
/// [`join`]: it is starting, or the database was restored to a time before it started.
///
/// `is_sharing` says that it may give up this session, so the end of that is no sign of a kill.
pub(crate) async fn heartbeat(
    db: &mut PgConnection,
    instance: i64,
    refused: &BTreeMap<String, String>,
    is_sharing: bool,
    has_stopped: bool,
) -> sqlx::Result<Option<Vec<i64>>> {
    sqlx::query_scalar(
        "update onceward.relay
         set seen_at = now(), grace_until = null, refused = $2, has_stopped = $3,
            backend = case when not $4 then pg_backend_pid() end
         where instance = $1 returning posts",
    )
    .bind(instance)
    .bind(Json(refused))
    .bind(has_stopped)
    .bind(is_sharing)
    .fetch_optional(db)
    .await
}

/// Gives the other relays [`RECONNECT_GRACE`]. A relay calls this before its heartbeat if it is
/// starting or has been away, because the database may have been out of everyone's reach.
///
/// `was_sharing` says that the caller had given up its connection, which explains its absence.
pub(crate) async fn grant_grace(
    db: &mut PgConnection,
    sender: &str,
    instance: i64,
    was_sharing: bool,
) -> sqlx::Result<()> {
    let grant = sqlx::query(include_str!("sql/grant_grace.sql"))
        .bind(sender)
        .bind(instance)
        .bind(interval(RECONNECT_GRACE))
        .bind((!was_sharing).then(|| interval(LONGEST_GAP)))
        .bind(interval(GONE_AFTER));
    grant.execute(db).await.map(drop)
}

pub(crate) async fn running_relays(
    db: &mut PgConnection,
    sender: &str,
) -> sqlx::Result<BTreeSet<RunningRelay>> {
    let relays = sqlx::query_as(include_str!("sql/running_relays.sql"))
        .bind(sender)
        .bind(interval(KILLED_AFTER))
        .bind(interval(GONE_AFTER));
    Ok(relays.fetch_all(db).await?.into_iter().collect())
}

/// The current value of [`TermsInForce::version`]. Posts with terms are made under one lock, so
/// they commit in the order of their keys.
pub(crate) async fn version(db: &mut PgConnection) -> sqlx::Result<i64> {
    let latest =
        "select coalesce(max(key), 0) from onceward.agreement_post where terms is not null";
    sqlx::query_scalar(latest).fetch_one(db).await
}

/// Makes the posts that the rules at the top of this file ask for. Returns the terms that are then
/// in force, and the posts of the running relays.
///
/// A post in `keep` stays in force although no running relay has it. It is never put back in force
/// for that reason, or two relays with different lists would overrule each other without end.
pub(crate) async fn bring_into_force(
    db: &mut PgConnection,
    sender: &str,
    keep: &[i64],
) -> sqlx::Result<(TermsInForce, Vec<Post>)> {
    let mut tx = db.begin().await?;
    agreement::lock(&mut tx).await?;
    let (mut running, mut keep) = (Vec::new(), keep.to_vec());
    for relay in running_relays(&mut tx, sender).await? {
        let list = if relay.is_awaited { &mut keep } else { &mut running };
        list.extend(relay.posts);
    }
    let mut posts = read_posts(&mut tx, sender, &[&running[..], &keep[..]].concat()).await?;
    let in_force = posts.iter().filter(|post| post.is_latest).map(Post::stated_by);
    running.extend(in_force.filter(|key| keep.contains(key)));
    let corrections = corrections(&posts, &running);
    for Correction { step, reply_to, terms, body } in &corrections {
        sqlx::query(
            "insert into onceward.agreement_post (service, side, step, author, reply_to, terms, body)
             values ($1, 'send', $2, $3, $4, $5, $6)",
        )
        .bind(sender)
        .bind(step)
        .bind(worker_name())
        .bind(reply_to)
        .bind(terms)
        .bind(body)
        .execute(&mut *tx)
        .await?;
    }
    if !corrections.is_empty() {
        posts = read_posts(&mut tx, sender, &running).await?;
    }
    let version = version(&mut tx).await?;
    tx.commit().await?;
    let in_force = posts.iter().filter(|post| post.is_latest && !post.is_withdrawal());
    let steps = in_force.map(|post| (post.step.clone(), post.decode())).collect();
    posts.retain(|post| running.contains(&post.key));
    Ok((TermsInForce { version, steps }, posts))
}

async fn read_posts(tx: &mut PgConnection, sender: &str, keys: &[i64]) -> sqlx::Result<Vec<Post>> {
    sqlx::query_as(include_str!("sql/read_terms.sql")).bind(sender).bind(keys).fetch_all(tx).await
}

/// A post that a thread needs in order to be true to the running relays again.
struct Correction {
    step: String,
    reply_to: Option<i64>,
    terms: Value,
    body: String,
}

fn corrections(posts: &[Post], running: &[i64]) -> Vec<Correction> {
    let mut newest = BTreeMap::<&str, &Post>::new();
    for post in posts.iter().filter(|post| running.contains(&post.key)) {
        let best = newest.entry(&post.step).or_insert(post);
        if (post.rank, post.key) > (best.rank, best.key) {
            *best = post;
        }
    }
    let correction = |latest: &Post| {
        let (step, stated_by) = (latest.step.clone(), latest.stated_by());
        let Some(wanted) = newest.get(step.as_str()) else {
            let has_function = latest.decode().destinations.iter().any(Destination::is_function);
            let may_withdraw = !latest.is_withdrawal() && !latest.is_for_outcomes && !has_function;
            return (may_withdraw && newest.contains_key(ANY_TYPE)).then(|| Correction {
                body: format!(
                    "No running relay has a step for {step} any more, so the terms of * apply to it."
                ),
                step,
                reply_to: None,
                terms: json!({"destinations": [], "compensators": [], "on_outcome": null, "withdrawn": true}),
            });
        };
        let cause = match (latest.is_withdrawal(), running.contains(&stated_by)) {
            (true, _) => "A running relay has this step".to_owned(),
            (_, true) => format!("Post {stated_by} repeats older terms than a running relay has"),
            (_, false) => format!("Every relay with the terms of post {stated_by} has gone"),
        };
        (wanted.key != stated_by).then(|| Correction {
            step,
            reply_to: Some(wanted.key),
            terms: wanted.terms.clone(),
            body: format!(
                "{cause}, so the terms of post {} apply again.\n{}",
                wanted.key, wanted.body
            ),
        })
    };
    posts.iter().filter(|post| post.is_latest).filter_map(correction).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn post(key: i64, step: &str, is_latest: bool) -> Post {
        let (step, terms) = (step.to_owned(), json!({}));
        Post {
            key,
            step,
            reply_to: None,
            terms,
            body: String::new(),
            rank: key,
            is_latest,
            is_for_outcomes: false,
        }
    }

    /// For each correction, the post that it puts back in force, or None for a withdrawal.
    fn restated(posts: &[Post], running: &[i64]) -> Vec<Option<i64>> {
        corrections(posts, running).iter().map(|correction| correction.reply_to).collect()
    }

    #[test]
    fn the_newest_terms_of_a_running_relay_apply() {
        let posts = [post(1, "a", false), post(2, "a", false), post(3, "a", true)];
        assert_eq!(restated(&posts, &[1, 2, 3]), []);
        assert_eq!(restated(&posts, &[1, 2]), [Some(2)]);
        assert_eq!(restated(&posts, &[]), []);
        let corrected = [post(2, "a", false), Post { reply_to: Some(2), ..post(4, "a", true) }];
        assert_eq!(restated(&corrected, &[2]), []);
    }

    #[test]
    fn a_step_is_withdrawn_only_in_favour_of_a_running_wildcard() {
        let posts = [post(1, "a", true), post(2, "*", true), post(3, "b", true)];
        assert_eq!(restated(&posts, &[3]), []);
        assert_eq!(restated(&posts, &[2, 3]), [None]);
        let outcomes = [Post { is_for_outcomes: true, ..post(1, "a", true) }, post(2, "*", true)];
        assert_eq!(restated(&outcomes, &[2]), []);
    }
}
