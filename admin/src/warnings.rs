//! Everything that needs a person's attention, apart from stopped deliveries and error records.
//!
//! `status`, `doctor`, the API and the console's front page all show this one list. Nothing is
//! stored: a warning is worked out on each read, so it goes away when its cause does.

use std::collections::BTreeSet;

use onceward_producer::admin::breakers::OpenBreakers;
use onceward_producer::admin::coverage::{self, Uncovered};
use onceward_producer::admin::restores;
use onceward_producer::admin::status::{self, Holdup};
pub use onceward_runtime::Warning;
use onceward_runtime::job;
use onceward_runtime::pause::Pause;
use onceward_runtime::presence::Worker;
use serde::{Serialize, Serializer};
use sqlx::PgConnection;

use crate::text::{counted, time};

/// A warning, and what it is about. In JSON it is one string: the problem, and then the remedy.
pub struct ServiceWarning {
    pub warning: Warning,
    pub about: About,
}

pub enum About {
    /// The console offers to resume it.
    Pause(Pause),
    /// `doctor` reports these under a check of their own.
    Retention,
    /// The console offers to send again what the receiver has lost.
    Loss {
        sender: String,
        receiver: String,
    },
    Other,
}

impl Serialize for ServiceWarning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.warning)
    }
}

/// What the status has read already.
pub(crate) struct Known<'a> {
    pub(crate) holdups: &'a [Holdup],
    /// Whether any delivery is pending or sent. If none is, a scan of the outbox can be skipped.
    pub(crate) has_backlog: bool,
    pub(crate) replays: i64,
    pub(crate) workers: &'a [Worker],
    pub(crate) pauses: &'a [Pause],
    pub(crate) breakers: &'a [OpenBreakers],
    /// The warnings about queues that have no consumer.
    pub(crate) unattended: Vec<Warning>,
}

/// All warnings, with the failures first.
pub(crate) async fn all(
    db: &mut PgConnection,
    service: Option<&str>,
    known: Known<'_>,
) -> sqlx::Result<Vec<ServiceWarning>> {
    let mut others = onceward_producer::admin::warnings::all(db, service).await?;
    others.extend(onceward_consumer::admin::warnings::all(db, service).await?);
    others.extend(known.holdups.iter().filter_map(without_agreement));
    if known.has_backlog {
        others.extend(without_relay(&coverage::uncovered(db, service).await?, known.workers));
    }
    others.extend(known.breakers.iter().filter_map(OpenBreakers::warning));
    others.extend(without_consumer(&known));
    others.extend(unreleased(db, service, known.workers).await?);
    others.extend(known.unattended);
    others.extend(known.workers.iter().flat_map(unhealthy));
    others.extend(status::likely_typos(db, service).await?);
    others.extend(misplaced(db, service).await?);

    let mut all = Vec::from_iter(
        others.into_iter().map(|warning| ServiceWarning { warning, about: About::Other }),
    );
    for found in restores::findings(db, service).await? {
        let (sender, receiver) = (found.sender.clone(), found.receiver.clone());
        let about =
            if found.can_be_repaired() { About::Loss { sender, receiver } } else { About::Other };
        all.extend(restores::of_receiver(&found).map(|warning| ServiceWarning { warning, about }));
        let others = restores::of_sender(&found).into_iter().chain(restores::of_overruled(&found));
        all.extend(others.map(|warning| ServiceWarning { warning, about: About::Other }));
    }
    for warning in status::short_windows(db, service).await? {
        all.push(ServiceWarning { warning, about: About::Retention });
    }
    all.extend(known.pauses.iter().map(paused));
    all.sort_by_key(|it| !it.warning.is_failure);
    Ok(all)
}

/// Warns if only other services have used this database. With a wrong name or URL, everything else
/// would look all clear.
pub async fn misplaced(
    db: &mut PgConnection,
    service: Option<&str>,
) -> sqlx::Result<Option<Warning>> {
    let Some(service) = service else { return Ok(None) };
    let ask = "select exists (select from onceward.agreement_post)
        and not exists (select from onceward.agreement_post where service = $1)";
    let is_misplaced: bool = sqlx::query_scalar(ask).bind(service).fetch_one(db).await?;
    Ok(is_misplaced.then(|| {
        Warning::new(
            format!("no worker of {service} has ever used this database, though others have"),
            "check the service's name and its database URL, or start its workers if it is new",
        )
    }))
}

fn without_agreement(holdup: &Holdup) -> Option<Warning> {
    let Holdup { sender, kind, destination, reason, count, .. } = holdup;
    (reason == "no_agreement").then(|| {
        let listing = destination.as_ref().map(|name| format!(" that lists {name}")).unwrap_or_default();
        Warning::failure(
            format!("{kind} has no agreement{listing}, so nothing says how to send it and {}", waiting(*count)),
            format!("add a [send.{kind:?}] table{listing} to the configuration of {sender}, and start a relay with it"),
        )
    })
}

fn without_relay(uncovered: &[Uncovered], workers: &[Worker]) -> Vec<Warning> {
    let has_relay =
        |sender: &str| workers.iter().any(|it| it.role == "relay" && it.service == sender);
    let (mut warnings, mut relayless) = (Vec::new(), BTreeSet::new());
    for Uncovered { sender, kind, destination, count, is_agreed, .. } in uncovered {
        if !has_relay(sender) {
            relayless.insert(sender);
        } else if *is_agreed {
            let to = destination.as_ref().map(|name| format!(" to {name}")).unwrap_or_default();
            warnings.push(Warning::failure(
                format!(
                    "no running relay of {sender} is configured to send {kind}{to}, so {}",
                    waiting(*count)
                ),
                format!("start a relay whose [send.{kind:?}] table sends it{to}"),
            ));
        }
    }
    warnings.extend(relayless.into_iter().map(|sender| {
        Warning::failure(
            format!("no relay is running for {sender}, so its operations wait"),
            "start `onceward relay`",
        )
    }));
    warnings
}

fn without_consumer(known: &Known<'_>) -> Option<Warning> {
    let has_consumer = known.workers.iter().any(|worker| worker.role == "consumer");
    (known.replays > 0 && !has_consumer).then(|| {
        let waiting = counted(known.replays, "replay waits", "replays wait");
        Warning::failure(format!("no consumer is running, so {waiting}"), "start the consumer")
    })
}

/// A paced replay stands still after a rollback to workers that do not release its members.
async fn unreleased(
    db: &mut PgConnection,
    service: Option<&str>,
    workers: &[Worker],
) -> sqlx::Result<Vec<Warning>> {
    if workers.iter().all(|worker| worker.version.is_some()) {
        return Ok(Vec::new());
    }
    let warning = |(side, service): (String, String)| {
        let role = if side == "send" { "relay" } else { "consumer" };
        let mut own =
            workers.iter().filter(|it| it.service == service && it.role == role).peekable();
        (own.peek().is_some() && own.all(|it| it.version.is_none())).then(|| {
            Warning::failure(
                format!("a replay at {service} has a rate, which its {role}s of release 0.1.0 cannot follow, so it waits"),
                "upgrade one of them, or end it with `onceward jobs stop` and replay the rest again",
            )
        })
    };
    Ok(job::holding(db, service).await?.into_iter().filter_map(warning).collect())
}

fn unhealthy(Worker { role, name, problems, .. }: &Worker) -> impl Iterator<Item = Warning> {
    problems.iter().map(move |problem| {
        Warning::failure(
            format!("the {role} {name} is unhealthy, and is held up at {problem}"),
            "remove the cause, and the worker carries on by itself",
        )
    })
}

fn paused(pause: &Pause) -> ServiceWarning {
    let Pause { service, by, since, .. } = pause;
    let warning = Warning::new(
        format!("{} is paused, by {by} since {}", pause.words(), time(*since)),
        format!("run `onceward resume` for {service} when it may go on"),
    );
    ServiceWarning { warning, about: About::Pause(pause.clone()) }
}

fn waiting(count: i64) -> String {
    counted(count, "operation waits", "operations wait")
}
