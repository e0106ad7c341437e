//! Reviews the error store as consumers come and go, and keeps its gauges up to date.
//!
//! During a deploy, consumers with different handlers and terms share one queue. A consumer that
//! owns the retries of a type adopts the records of that type that another one left for a person.
//! When a consumer has gone, the retries that only its terms allowed are cancelled.

use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_protocol::Time;
use onceward_protocol::names::ANY_TYPE;
use onceward_protocol::policy::Retry;
use onceward_runtime::{Pace, Session, Task, TaskError};
use sqlx::PgConnection;

use crate::admin::records;
use crate::receive::next_try;
use crate::shared::Shared;
use crate::store::errors::Recorded;
use crate::store::retries::{self, Position, Unowned};

pub(crate) struct ErrorStoreReview {
    shared: Arc<Shared>,
    /// How far the search for unowned records has got. `None` between reviews.
    cursor: Option<Position>,
    started_at: Instant,
}

impl Task for ErrorStoreReview {
    const NAME: &'static str = "error_store";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        let db = db.connection().await?;
        if self.cursor.is_none() {
            self.started_at = Instant::now();
            let receiver = &self.shared.settings.receiver;
            if let released @ 1.. = retries::release(db, receiver).await? {
                tracing::info!(
                    released,
                    "cancelled retries that no running consumer's terms allow"
                );
                return Ok(Pace::Again);
            }
        }
        self.cursor = self.adopt_batch(db).await?;
        if self.cursor.is_some() {
            return Ok(Pace::Again);
        }
        let Shared { settings, meters, .. } = &*self.shared;
        let tally = records::tally(db, Some(&settings.receiver)).await?;
        meters.errors_open.set(tally.open as f64);
        meters.errors_undecided.set(tally.needing_decision as f64);
        Ok(Pace::for_count(self.started_at))
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs(60)
    }
}

impl ErrorStoreReview {
    pub(crate) fn new(shared: &Arc<Shared>) -> Self {
        Self { shared: shared.clone(), cursor: None, started_at: Instant::now() }
    }

    /// Adopts what it may of the next batch of unowned records, and returns where to go on.
    async fn adopt_batch(&self, db: &mut PgConnection) -> sqlx::Result<Option<Position>> {
        let settings = &self.shared.settings;
        let steps = settings.handlers.values().filter(|step| step.terms.retry.is_some());
        let kinds: Vec<&str> = steps.map(|step| step.kind.as_str()).collect();
        if kinds.is_empty() {
            return Ok(None);
        }
        let kinds = (!kinds.contains(&ANY_TYPE)).then_some(kinds.as_slice());
        let after = self.cursor.clone().unwrap_or_default();
        let found = retries::find_unowned(db, &settings.receiver, kinds, &after).await?;
        let due: Vec<_> = (found.iter())
            .filter_map(|it| Some((&it.record, due_at(settings.retry(&it.position.kind)?, it)?)))
            .collect();
        if !due.is_empty() {
            let adopted = retries::adopt(db, &due).await?;
            tracing::info!(
                adopted,
                "took over the retries of messages that another consumer parked"
            );
        }
        Ok(found.get(retries::BATCH - 1).map(|last| last.position.clone()))
    }
}

/// When a record is to run under these terms, or `None` if they leave it to a person.
fn due_at(retry: &Retry, unowned: &Unowned) -> Option<Time> {
    // A message that found no handler is owed one run, however long it has waited.
    if unowned.lacked_handler {
        return Some(unowned.found_at);
    }
    let record = &unowned.record;
    let retry_after =
        unowned.retry_not_before.and_then(|at| (at - record.last_failed_at).to_std().ok());
    // A jitter of 1.0 gives the longest wait. A record that has already used up its budget under
    // these terms then gets no new try.
    let due_at = next_try(retry, record, retry_after, 1.0)?;
    // That time may be long past. The terms must also allow a retry if it had failed just now.
    let failed_now = Recorded { last_failed_at: unowned.found_at, ..*record };
    next_try(retry, &failed_now, None, 0.0).map(|_| due_at)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MINUTE: Duration = Duration::from_secs(60);

    fn failed(failures: i32, ago: Duration) -> Unowned {
        let at = Time::UNIX_EPOCH;
        Unowned {
            record: Recorded { key: 1, failures, first_failed_at: at, last_failed_at: at },
            lacked_handler: false,
            retry_not_before: None,
            found_at: at + ago,
            position: Position::default(),
        }
    }

    #[test]
    fn a_failure_is_adopted_only_within_the_budget_and_keeps_its_waits() {
        let retry = Retry::new().max_attempts(3).backoff_min(MINUTE).deadline(60 * MINUTE);
        assert_eq!(due_at(&retry, &failed(1, MINUTE)), Some(Time::UNIX_EPOCH + MINUTE));
        assert_eq!(due_at(&retry, &failed(3, MINUTE)), None);
        assert_eq!(due_at(&retry, &failed(1, 61 * MINUTE)), None);

        let retry_not_before = Some(Time::UNIX_EPOCH + 30 * MINUTE);
        let asked_to_wait = Unowned { retry_not_before, ..failed(1, MINUTE) };
        assert!(due_at(&retry, &asked_to_wait) >= retry_not_before);
    }

    #[test]
    fn a_message_that_found_no_handler_runs_whatever_the_budget() {
        let unowned = Unowned { lacked_handler: true, ..failed(9, 1000 * MINUTE) };
        let retry = Retry::new().max_attempts(1).deadline(MINUTE);
        assert_eq!(due_at(&retry, &unowned), Some(unowned.found_at));
    }
}
