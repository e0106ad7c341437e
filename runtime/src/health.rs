//! A worker's health, as the progress of its loops shows it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::{TaskError, advice};

/// How long past its own deadline a pass must run before the process counts as wedged.
const WEDGED_AFTER: Duration = Duration::from_secs(60);

/// Tells whether a relay or consumer is making progress. Clones share one state.
#[derive(Clone, Debug)]
pub struct Health(Arc<Mutex<Board>>);

/// The health of a worker that has yet to start. Not a method, since users see [`Health`].
pub fn starting() -> Health {
    Health(Arc::default())
}

/// Reports or clears a problem that does not make any task fail. Not a method, for the same reason.
pub fn set_problem(health: &Health, name: &'static str, problem: Option<&str>) {
    let mut board = health.board();
    match problem {
        Some(problem) if board.problems.insert(name, problem.to_owned()).is_none() => {
            tracing::warn!(task = name, problem, "the worker is unhealthy");
        }
        None if board.problems.remove(name).is_some() => tracing::info!(task = name, "recovered"),
        _ => {}
    }
}

#[derive(Debug, Default)]
struct Board {
    phase: Phase,
    /// What [`set_problem`] has reported.
    problems: BTreeMap<&'static str, String>,
    loops: Vec<Progress>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Phase {
    #[default]
    Starting,
    Running,
    Draining,
}

#[derive(Debug)]
struct Progress {
    name: &'static str,
    /// When the pass that is under way will have taken too long.
    stalled_at: Option<Instant>,
    last: Last,
}

#[derive(Debug)]
enum Last {
    NoneYet,
    Succeeded,
    Failed(String),
}

impl Health {
    /// What is in the way, in words: each loop whose last pass failed or whose pass has stalled.
    pub fn problems(&self) -> Vec<String> {
        let now = Instant::now();
        let problem = |progress: &Progress| match &progress.last {
            Last::Failed(trouble) => Some(format!("{}: {trouble}", progress.name)),
            _ => progress
                .stalled_at
                .filter(|at| *at < now)
                .map(|_| format!("{}: stalled", progress.name)),
        };
        let mut problems: Vec<String> = self.board().loops.iter().filter_map(problem).collect();
        problems.extend(self.board().problems.iter().map(|(name, text)| format!("{name}: {text}")));
        problems.sort();
        problems.dedup();
        problems
    }

    /// Whether every loop has reached its servers and nothing is in the way.
    pub fn is_healthy(&self) -> bool {
        let has_run = |progress: &Progress| !matches!(progress.last, Last::NoneYet);
        let has_started = {
            let board = self.board();
            board.phase != Phase::Starting && board.loops.iter().all(has_run)
        };
        has_started && self.problems().is_empty()
    }

    /// Whether it is healthy and not shutting down.
    pub fn is_ready(&self) -> bool {
        self.is_healthy() && self.board().phase == Phase::Running
    }

    /// False only if a restart could help. It stays true through an outage of either server.
    pub fn is_alive(&self) -> bool {
        let is_wedged =
            |progress: &Progress| progress.stalled_at.is_some_and(|at| at.elapsed() > WEDGED_AFTER);
        !self.board().loops.iter().any(is_wedged)
    }

    pub(crate) fn enter(&self, phase: Phase) {
        self.board().phase = phase;
    }

    pub(crate) fn pulse(&self, name: &'static str) -> TaskHealth {
        let mut board = self.board();
        board.loops.push(Progress { name, stalled_at: None, last: Last::NoneYet });
        TaskHealth { health: self.clone(), index: board.loops.len() - 1 }
    }

    fn board(&self) -> MutexGuard<'_, Board> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One loop's line on the board.
pub(crate) struct TaskHealth {
    health: Health,
    index: usize,
}

impl TaskHealth {
    pub(crate) fn begin(&self, patience: Duration) {
        self.health.board().loops[self.index].stalled_at = Some(Instant::now() + patience);
    }

    /// Logs changes only, so that an outage is two lines and not one for each try.
    pub(crate) fn end(&self, trouble: Option<&TaskError>) {
        let trouble = trouble.map(|trouble| advice::explain(&trouble.to_string()));
        let mut board = self.health.board();
        let progress = &mut board.loops[self.index];
        match (&progress.last, &trouble) {
            (Last::Failed(before), Some(now)) if before == now => {}
            (_, Some(trouble)) => {
                tracing::warn!(task = progress.name, trouble, "held up; trying again")
            }
            (Last::Failed(_), None) => tracing::info!(task = progress.name, "recovered"),
            (_, None) => {}
        }
        progress.stalled_at = None;
        progress.last = trouble.map_or(Last::Succeeded, Last::Failed);
    }
}
