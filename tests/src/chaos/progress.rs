//! How far a run has got. This paces the load and the faults, and has no part in the verdict.

use std::cell::{Cell, RefCell};
use std::convert::Infallible;
use std::time::{Duration, Instant};

use sqlx::types::chrono::Utc;
use tokio::time::{sleep, timeout};

use super::duplicates::SeenAttempt;
use super::testbed::Testbed;
use crate::Service;

/// A run with no new effect for this long is stuck.
pub(super) const STALL: Duration = Duration::from_secs(180);
pub(super) const POLL: Duration = Duration::from_millis(100);
const POLLS_BETWEEN_FULL_COUNTS: u32 = 50;
const POLLS_BETWEEN_PROGRESS_LINES: u32 = 200;

pub(super) struct Progress {
    pub(super) started: Instant,
    /// The effects that the load has asked for.
    pub(super) intended: Cell<u32>,
    /// The most effects that the first receiver has had so far. A restore does not lower it.
    pub(super) applied: Cell<u32>,
    /// The duplicates that the broker has confirmed.
    pub(super) duplicates: Cell<u32>,
    pub(super) seen_attempts: RefCell<Vec<SeenAttempt>>,
    pub(super) active_faults: Cell<u32>,
    /// A fault is due, and waits for others to end.
    pub(super) faults_are_late: Cell<bool>,
    pub(super) faults_are_over: Cell<bool>,
    pub(super) longest_standstill: Cell<Duration>,
    /// What happened when. A failed run keeps it.
    pub(super) timeline: RefCell<String>,
    last_effect_at: Cell<Instant>,
}

impl Progress {
    pub(super) fn new() -> Self {
        Self {
            started: Instant::now(),
            intended: Cell::default(),
            applied: Cell::default(),
            duplicates: Cell::default(),
            seen_attempts: RefCell::default(),
            active_faults: Cell::default(),
            faults_are_late: Cell::default(),
            faults_are_over: Cell::default(),
            longest_standstill: Cell::default(),
            timeline: RefCell::default(),
            last_effect_at: Cell::new(Instant::now()),
        }
    }

    /// Keeps `applied` up to date. Most polls count only the rows added since the last full count.
    pub(super) async fn count_effects(&self, receiver: &Service) -> Infallible {
        let (mut counted_up_to, mut counted_rows, mut polls) = (0_i64, 0, 0);
        loop {
            sleep(POLL).await;
            polls += 1;
            if polls % POLLS_BETWEEN_PROGRESS_LINES == 0 {
                let (elapsed, intended) = (self.started.elapsed().as_secs(), self.intended.get());
                self.log(&format!("after {elapsed} s, the load has asked for {intended} effects"));
            }
            let is_full = polls % POLLS_BETWEEN_FULL_COUNTS == 0;
            let count = "select count(*), coalesce(max(id), 0) from ledger where id > $1";
            let count = sqlx::query_as::<_, (i64, i64)>(count);
            let count = count.bind(if is_full { 0 } else { counted_up_to });
            let count = timeout(Duration::from_secs(5), count.fetch_one(receiver.pool())).await;
            let Ok(Ok((mut rows, last_id))) = count else { continue };
            match is_full {
                true => (counted_up_to, counted_rows) = (last_id, rows),
                false => rows += counted_rows,
            }
            if rows > self.applied.get().into() {
                self.applied.set(rows as u32);
                let standstill = self.last_effect_at.replace(Instant::now()).elapsed();
                self.longest_standstill.update(|longest| longest.max(standstill));
            }
        }
    }

    /// A run that was stuck once stays stuck, so that every part of it comes to an end.
    pub(super) fn is_stuck(&self) -> bool {
        self.longest_standstill.get().max(self.last_effect_at.get().elapsed()) > STALL
    }

    /// Waits for the condition, or until the run is stuck.
    pub(super) async fn wait_until(&self, condition: impl Fn() -> bool) {
        while !condition() && !self.is_stuck() {
            sleep(POLL / 4).await;
        }
    }

    /// Waits until no work is left, or the run is stuck.
    pub(super) async fn wait_until_idle(&self, testbed: &Testbed) {
        while !self.is_stuck() {
            let is_idle = match &testbed.payments {
                Some(payments) => payments.unfinished_business(testbed).await.is_empty(),
                None => {
                    let outbox = testbed.orders().service.json(&["status"]).await["outbox"].take();
                    outbox["pending"] == 0 && outbox["sent"] == 0
                }
            };
            if is_idle {
                return;
            }
            sleep(Duration::from_secs(1)).await;
        }
    }

    /// Adds a line to the timeline, and prints it.
    pub(super) fn log(&self, event: &str) {
        eprint!("{}", self.record(event));
    }

    /// Adds a line to the timeline, and returns it. It has the time of day, as the workers' logs do.
    pub(super) fn record(&self, event: &str) -> String {
        let (time, applied) = (Utc::now().format("%T%.3f"), self.applied.get());
        let line = format!("{time} {applied:>8} effects  {event}\n");
        self.timeline.borrow_mut().push_str(&line);
        line
    }
}
