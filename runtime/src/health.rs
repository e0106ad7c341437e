//! A worker's health, as its tasks' latest runs show it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::{TaskError, advice};

/// How long past its own deadline a run must go on before the process counts as wedged.
const WEDGED_AFTER: Duration = Duration::from_secs(60);

/// Tells whether a relay or consumer is making progress. Clones share one state.
#[derive(Clone, Debug)]
pub struct Health(Arc<Mutex<Status>>);

/// The health of a worker that has yet to start. This is not a method, because users see [`Health`].
pub fn starting() -> Health {
    Health(Arc::default())
}

/// Reports or clears a problem that does not make any task fail. Users must not see this either.
pub fn set_problem(health: &Health, name: &'static str, problem: Option<&str>) {
    let mut status = health.status();
    match problem {
        Some(problem) if status.problems.insert(name, problem.to_owned()).is_none() => {
            tracing::warn!(task = name, problem, "the worker is unhealthy");
        }
        None if status.problems.remove(name).is_some() => tracing::info!(task = name, "recovered"),
        _ => {}
    }
}

#[derive(Debug, Default)]
struct Status {
    phase: Phase,
    /// What [`set_problem`] has reported.
    problems: BTreeMap<&'static str, String>,
    tasks: Vec<TaskStatus>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Phase {
    #[default]
    Starting,
    Running,
    Draining,
}

#[derive(Debug)]
struct TaskStatus {
    name: &'static str,
    /// When the run that is under way will have taken too long.
    stalled_at: Option<Instant>,
    last: LastRun,
}

#[derive(Debug)]
enum LastRun {
    NoneYet,
    Succeeded,
    Failed(String),
}

impl Health {
    /// Describes each problem, such as a task whose last run failed or whose current run has stalled.
    pub fn problems(&self) -> Vec<String> {
        let now = Instant::now();
        let problem = |task: &TaskStatus| match &task.last {
            LastRun::Failed(error) => Some(format!("{}: {error}", task.name)),
            _ => task.stalled_at.filter(|at| *at < now).map(|_| format!("{}: stalled", task.name)),
        };
        let mut problems: Vec<String> = self.status().tasks.iter().filter_map(problem).collect();
        problems
            .extend(self.status().problems.iter().map(|(name, text)| format!("{name}: {text}")));
        problems.sort();
        problems.dedup();
        problems
    }

    /// Whether every task has reached its servers and there is no problem.
    pub fn is_healthy(&self) -> bool {
        let has_run = |task: &TaskStatus| !matches!(task.last, LastRun::NoneYet);
        let has_started = {
            let status = self.status();
            status.phase != Phase::Starting && status.tasks.iter().all(has_run)
        };
        has_started && self.problems().is_empty()
    }

    /// Whether it is healthy and not shutting down.
    pub fn is_ready(&self) -> bool {
        self.is_healthy() && self.status().phase == Phase::Running
    }

    /// False only if a restart could help. It stays true through an outage of either server.
    pub fn is_alive(&self) -> bool {
        let is_wedged =
            |task: &TaskStatus| task.stalled_at.is_some_and(|at| at.elapsed() > WEDGED_AFTER);
        !self.status().tasks.iter().any(is_wedged)
    }

    pub(crate) fn enter(&self, phase: Phase) {
        self.status().phase = phase;
    }

    pub(crate) fn register_task(&self, name: &'static str) -> TaskHealth {
        let mut status = self.status();
        status.tasks.push(TaskStatus { name, stalled_at: None, last: LastRun::NoneYet });
        TaskHealth { health: self.clone(), index: status.tasks.len() - 1 }
    }

    fn status(&self) -> MutexGuard<'_, Status> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A task's handle for reporting its runs.
pub(crate) struct TaskHealth {
    health: Health,
    index: usize,
}

impl TaskHealth {
    pub(crate) fn begin(&self, timeout: Duration) {
        self.health.status().tasks[self.index].stalled_at = Some(Instant::now() + timeout);
    }

    /// Records the end of a run. Only changes are logged, so an outage takes two lines in the log.
    pub(crate) fn end(&self, error: Option<&TaskError>) {
        let error = error.map(|error| advice::explain(&error.to_string()));
        let mut status = self.health.status();
        let task = &mut status.tasks[self.index];
        match (&task.last, &error) {
            (LastRun::Failed(before), Some(now)) if before == now => {}
            (_, Some(error)) => {
                tracing::warn!(task = task.name, error, "held up; trying again")
            }
            (LastRun::Failed(_), None) => tracing::info!(task = task.name, "recovered"),
            (_, None) => {}
        }
        task.stalled_at = None;
        task.last = error.map_or(LastRun::Succeeded, LastRun::Failed);
    }
}
