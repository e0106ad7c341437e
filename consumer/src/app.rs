//! Handlers that are in an app, for `onceward consume`. Unstable: it may change in any release.
//!
//! This starts the app, and makes sure that it uses the consumer's database. A message's way through
//! it is in `executor/transaction/in_app.rs`.

pub(crate) mod pipe;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use onceward_runtime::app::{Announcement, App, Check, Process, Running, Unfit};
use onceward_runtime::{Health, StartError, TaskError};
use sqlx::{Connection, PgConnection, PgPool};

use self::pipe::{Answer, AnswerKind, Request, Target, Ticket};
use crate::jobs::lock;
use crate::{Consumer, Receive, executor};

/// How long a new process may take to reach its database.
const CHECK_TIMEOUT: Duration = Duration::from_secs(15);

/// Why a consumer whose app announces nothing does not start.
pub(crate) const NO_HANDLER: &str = "the app has no handler, so the consumer would park every \
    message; make sure that app.command imports the code that registers them. Django imports the \
    file onceward_handlers.py of each app in INSTALLED_APPS";

/// Gives the consumer the handlers that the app announces. `terms` are those of some of its types.
pub fn attach(mut consumer: Consumer, app: App, terms: BTreeMap<String, Receive>) -> Consumer {
    consumer.app = Some(Unstarted { app, terms });
    consumer
}

/// An app whose handlers are not known yet.
pub(crate) struct Unstarted {
    app: App,
    pub(crate) terms: BTreeMap<String, Receive>,
}

/// What runs all the handlers of an app.
pub(crate) struct AppHandler {
    pub(crate) app: App,
    /// The consumer's database, as it was last seen. It is read again after any doubt.
    target: Mutex<Option<Target>>,
}

/// An app that runs, with its handler and the terms of each type that it handles.
type Started = (Running, Arc<AppHandler>, Vec<(String, Receive)>);

impl Unstarted {
    pub(crate) fn check(&self) -> Result<(), String> {
        self.terms.iter().try_for_each(|(kind, terms)| {
            let checked = match terms.group {
                Some(2..) => Err("group needs sql, because an app handles each message in a \
                                  transaction of its own"
                    .to_owned()),
                _ => terms.check(),
            };
            checked.map_err(|mistake| format!("receive.{kind:?}: {mistake}"))
        })
    }

    /// Waits until the app has started. Returns None if `shutdown` resolves first.
    pub(crate) async fn start(
        mut self,
        pool: &PgPool,
        health: &Health,
        shutdown: impl Future,
    ) -> Result<Option<Started>, StartError> {
        let database = pool.clone();
        let check: Check = Arc::new(move |process, announcement: &Announcement| {
            let (pool, has_handlers) = (database.clone(), !announcement.handlers.is_empty());
            Box::pin(
                async move { if has_handlers { check(pool, process).await } else { Ok(process) } },
            )
        });
        let start = self.app.start(pool, health, "starting consumer", Some(check), shutdown);
        let Some(running) = start.await? else { return Ok(None) };
        let mut types = Vec::new();
        for kind in &running.announcement.handlers {
            types.push((kind.clone(), self.terms.remove(kind).unwrap_or_default()));
        }
        // What is left may single out one of the types that the app takes with `*`.
        for (kind, terms) in self.terms {
            if !Announcement::covers(&running.announcement.handlers, &kind) {
                return Err(StartError::Config(format!(
                    "receive.{kind:?} has no sql, and the app has no handler for that type; it has {:?}",
                    running.announcement.handlers
                )));
            }
            types.push((kind, terms));
        }
        Ok(Some((running, Arc::new(AppHandler { app: self.app, target: Mutex::default() }), types)))
    }
}

impl AppHandler {
    pub(crate) async fn target(&self, db: &mut PgConnection) -> sqlx::Result<Target> {
        let known = lock(&self.target).clone();
        match known {
            Some(target) => Ok(target),
            None => {
                let target = Target::read(db).await?;
                Ok(lock(&self.target).insert(target).clone())
            }
        }
    }

    pub(crate) fn forget_target(&self) {
        *lock(&self.target) = None;
    }
}

/// Has a new process begin a transaction as it would for a handler, with a ticket for no message.
async fn check(pool: PgPool, mut process: Process) -> Result<Process, Unfit> {
    let for_now = |why: String| Unfit::ForNow(format!("the app cannot use its database: {why}"));
    let read_target = async |pool: PgPool| {
        let mut db = executor::session(&pool, CHECK_TIMEOUT).take().await?;
        let target = Target::read(&mut db).await?;
        db.close().await?;
        Ok::<_, TaskError>(target)
    };
    let ask = async {
        let target = read_target(pool.clone()).await.map_err(|error| error.to_string())?;
        let request = Request::Check { ticket: Ticket::without_message(&target).encode() };
        let answer: Answer = process.ask(&request).await.map_err(|how| format!("it {how}"))?;
        // A restart of the server also makes it look like another database.
        let has_restarted = answer.kind != AnswerKind::Skipped
            && read_target(pool.clone()).await.map_err(|error| error.to_string())? != target;
        if has_restarted { Err("PostgreSQL has just restarted".to_owned()) } else { Ok(answer) }
    };
    let answer = tokio::time::timeout(CHECK_TIMEOUT, ask).await;
    let answer = answer.unwrap_or_else(|_| Err(format!("no answer came within {CHECK_TIMEOUT:?}")));
    let answer = answer.map_err(for_now)?;
    let same_database =
        "give both the same database, so that a handler's effects can commit with the inbox";
    match answer.sql.as_ref().map(|error| error.code.as_str()) {
        _ if answer.kind == AnswerKind::Skipped => Ok(process),
        Some("OW021") if answer.cause().contains("another database") => {
            Err(Unfit::ForGood(format!("{}; {same_database}", answer.cause())))
        }
        Some("OW021") => Err(Unfit::ForGood(answer.cause())),
        Some("3F000" | "42883") => Err(Unfit::ForGood(format!(
            "the app is connected to another database than its consumer, one that lacks this \
             release's schema; {same_database}"
        ))),
        Some("42501") => Err(Unfit::ForGood(format!(
            "the app's database role lacks its rights ({}); as the schema's owner, run \
             `onceward migrate --grant app=ROLE`",
            answer.cause()
        ))),
        _ => Err(for_now(answer.cause())),
    }
}
