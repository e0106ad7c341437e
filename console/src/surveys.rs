//! The latest readings of each service, for the front page.
//!
//! A page starts a new reading of each service and waits a moment. For a service that is not done by
//! then, it shows the reading before. So a slow database delays nothing, and is read only once at a
//! time however many people look. Nothing is read while nobody looks.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use futures_util::future::join_all;
use onceward_admin::Error;
use onceward_admin::chart::Slices;
use onceward_admin::fleet::Connection;
use onceward_admin::status::{self, Tally};
use onceward_admin::survey::{Older, Survey};
use onceward_migrations::SchemaError;
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

use crate::app::At;
use crate::connections::Workload;
use crate::problem::{Problem, STATEMENT_LIMIT};

/// How long a page waits for a reading when it has others to show.
const PATIENCE: Duration = Duration::from_millis(250);
/// The same if the last reading is old or missing, as when the page has just been opened.
const FIRST_PATIENCE: Duration = Duration::from_secs(1);
/// With one service there is nothing else to show.
const ONLY_PATIENCE: Duration = Duration::from_secs(10);
/// A reading that is older than this is shown with its age.
pub(crate) const STALE_AFTER: Duration = Duration::from_secs(5);
/// A server for a whole database keeps readings for at most this many of its services.
const MAX_SCOPES: usize = 100;

/// The last reading of something, and whether another is under way.
pub(crate) struct Reading<T> {
    /// The last one that succeeded, and when it was made.
    pub(crate) latest: Option<(Arc<T>, Instant)>,
    /// Why the last one failed, if it did.
    pub(crate) error: Option<String>,
    running_since: Option<Instant>,
    rests_until: Option<Instant>,
}

impl<T> Clone for Reading<T> {
    fn clone(&self) -> Self {
        Self { latest: self.latest.clone(), error: self.error.clone(), ..*self }
    }
}

impl<T> Reading<T> {
    pub(crate) fn value(&self) -> Option<&T> {
        self.latest.as_ref().map(|(value, _)| &**value)
    }

    pub(crate) fn age(&self) -> Option<Duration> {
        self.latest.as_ref().map(|(_, at)| at.elapsed())
    }

    /// Whether a reading has been under way for too long.
    pub(crate) fn is_slow(&self) -> bool {
        self.running_since.is_some_and(|since| since.elapsed() > Duration::from_secs(3))
    }
}

struct Cached<T>(watch::Sender<Reading<T>>);

impl<T> Default for Cached<T> {
    fn default() -> Self {
        Self(watch::Sender::new(Reading {
            latest: None,
            error: None,
            running_since: None,
            rests_until: None,
        }))
    }
}

impl<T: Send + Sync + 'static> Cached<T> {
    /// Starts a reading, unless one is under way. After one that outlasted a page's patience, the
    /// database gets a rest of `rest` times its length.
    fn refresh(&self, rest: u32, read: impl Future<Output = Result<T, String>> + Send + 'static) {
        let (started, state) = (Instant::now(), self.0.clone());
        let may_start = self.0.send_if_modified(|it| {
            let may_start = it.running_since.is_none() && it.rests_until <= Some(started);
            if may_start {
                it.running_since = Some(started);
            }
            may_start
        });
        if !may_start {
            return;
        }
        tokio::spawn(async move {
            let (outcome, now) = (read.await, Instant::now());
            state.send_modify(|it| {
                it.running_since = None;
                it.rests_until = (now - started > PATIENCE).then(|| now + (now - started) * rest);
                match outcome {
                    Ok(value) => (it.latest, it.error) = (Some((Arc::new(value), now)), None),
                    Err(error) => it.error = Some(error),
                }
            });
        });
    }

    fn now(&self) -> Reading<T> {
        self.0.borrow().clone()
    }

    /// The patience runs from the reading's start, so only the first page waits for a stuck one.
    async fn within(&self, patience: Duration) -> Reading<T> {
        if let Some(started) = self.now().running_since {
            let mut changes = self.0.subscribe();
            let ended = changes.wait_for(|it| it.running_since != Some(started));
            let _ = timeout_at(started + patience, ended).await.map(drop);
        }
        self.now()
    }
}

/// The totals and charts of one service, which take reading its whole history.
pub(crate) struct History {
    pub(crate) outbox: Tally,
    pub(crate) slices: Slices,
    pub(crate) attempts: Vec<[i64; 2]>,
    pub(crate) failures: Vec<[i64; 2]>,
}

#[derive(Default)]
struct Readings {
    survey: Cached<Survey>,
    older: Cached<Older>,
    /// One for each period of the charts.
    histories: [Cached<History>; 3],
}

/// The readings of one database, by service.
#[derive(Default)]
pub(crate) struct Surveys(Mutex<HashMap<Option<String>, Arc<Readings>>>);

fn readings(at: &At) -> Arc<Readings> {
    let mut all = at.site.surveys.0.lock().unwrap_or_else(PoisonError::into_inner);
    if all.len() > MAX_SCOPES {
        all.clear();
    }
    all.entry(at.service.clone()).or_default().clone()
}

/// A service as the front page shows it.
pub(crate) struct Surveyed {
    pub(crate) at: At,
    pub(crate) survey: Reading<Survey>,
    /// How long ago its older stopped deliveries and open records were counted, if it has any.
    pub(crate) older_age: Option<Duration>,
}

pub(crate) async fn of(all: Vec<At>) -> Vec<Surveyed> {
    let (is_only, mut waits) = (all.len() == 1, Vec::new());
    for at in all {
        let readings = readings(&at);
        let patience = match readings.survey.now().age() {
            _ if is_only => ONLY_PATIENCE,
            Some(age) if age < STALE_AFTER * 6 => PATIENCE,
            _ => FIRST_PATIENCE,
        };
        readings.survey.refresh(0, survey(at.clone(), readings.clone()));
        waits.push(async move {
            let survey = readings.survey.within(patience).await;
            let has_older = survey.value().is_some_and(|it| it.has_older);
            Surveyed { at, survey, older_age: readings.older.now().age().filter(|_| has_older) }
        });
    }
    join_all(waits).await
}

async fn survey(at: At, readings: Arc<Readings>) -> Result<Survey, String> {
    let (older, member) = (readings.older.now(), at.member());
    let (older, service, queues) = (older.value(), at.scope(), &at.site.queues);
    let read = |mut db: Connection| async move {
        let survey = Survey::read(&mut db, service, older, queues).await;
        if survey.is_err()
            && let Err(wrong) = onceward_migrations::verify(&mut db).await
            && !matches!(wrong, SchemaError::Database(_))
        {
            return Err(Error::Refused(wrong.to_string()));
        }
        survey
    };
    let survey = member.ask(STATEMENT_LIMIT, read).await.map_err(|it| it.error)?;
    if survey.has_older {
        readings.older.refresh(1, async move {
            let mut db = at.db_for(Workload::Counts).await.map_err(|it| it.detail)?;
            Older::read(&mut db, at.scope()).await.map_err(|it| Problem::from(it).detail)
        });
    }
    Ok(survey)
}

/// `period` is the index of the charts' period.
pub(crate) async fn history(at: &At, period: usize, slices: Slices) -> Reading<History> {
    let (readings, at) = (readings(at), at.clone());
    let read = async move {
        let (db, service) = (&mut *at.db_for(Workload::Counts).await?, at.scope());
        Ok(History {
            outbox: status::tally(db, service).await?,
            attempts: slices.attempts(db, service).await?,
            failures: slices.failures(db, service).await?,
            slices,
        })
    };
    let cached = &readings.histories[period];
    let is_known_to_be_slow = cached.now().rests_until.is_some();
    cached.refresh(9, async move { read.await.map_err(|problem: Problem| problem.detail) });
    cached.within(if is_known_to_be_slow { Duration::ZERO } else { PATIENCE }).await
}
