//! The app: the user's own program, in any language, which has handlers and function destinations.
//!
//! A worker runs it as several processes, each of which works on one request at a time. So a
//! request that hangs can be killed, and one that crashes can be blamed, without touching any other.
//! `docs/apps.md` describes the protocol. The consumer and the relay each define their own requests.

mod process;
mod starter;

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use onceward_protocol::names::ANY_TYPE;
use serde::Deserialize;
use tokio::sync::Notify;

pub use self::process::{Death, Process};
pub use self::starter::{Check, Running, Unfit};

/// The version of the protocol that this release speaks.
const PROTOCOL: u32 = 1;

/// What an app has, by type. Each of its processes says this once it has started.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Announcement {
    /// The types that it handles.
    pub handlers: BTreeSet<String>,
    /// The types for which it has a function destination.
    pub destinations: BTreeSet<String>,
    /// The types for which it has a status function.
    pub status_functions: BTreeSet<String>,
}

impl Announcement {
    /// Whether one of these sets has the type, or `*`.
    pub fn covers(types: &BTreeSet<String>, kind: &str) -> bool {
        types.contains(kind) || types.contains(ANY_TYPE)
    }
}

/// An app's command, and its idle processes. Clones share them. Nothing runs until it is started.
#[derive(Clone)]
pub struct App(Arc<Shared>);

struct Shared {
    service: String,
    command: Vec<String>,
    pool: Mutex<Pool>,
    /// Wakes a task that waits for a process.
    offered: Notify,
    /// Wakes the task that starts processes.
    wanted: Notify,
}

#[derive(Default)]
struct Pool {
    idle: Vec<Process>,
    /// Each process that has started, idle or not, holds a clone of this.
    token: Arc<()>,
    /// How many processes to keep, even if no task waits for one. One is always kept.
    least: usize,
    /// How many tasks wait for a process.
    waiting: usize,
    /// Why the latest process could not start, until another has.
    problem: Option<String>,
}

impl Pool {
    /// Drops the idle processes that have died, and counts all that are left.
    fn count(&mut self) -> usize {
        self.idle.retain_mut(Process::is_running);
        Arc::strong_count(&self.token) - 1
    }
}

/// Counts one task as waiting, until it is dropped.
struct Waiting<'a>(&'a App);

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.0.pool().waiting -= 1;
    }
}

impl App {
    /// The command is a program and its arguments. No shell reads it.
    pub fn new(service: &str, command: &[String]) -> Result<Self, String> {
        if command.first().is_none_or(String::is_empty) {
            let example = r#"["python", "handlers.py"]"#;
            return Err(format!("app.command needs a program, as in {example}"));
        }
        let (pool, offered, wanted) = Default::default();
        let (service, command) = (service.to_owned(), command.to_vec());
        Ok(Self(Arc::new(Shared { service, command, pool, offered, wanted })))
    }

    /// Runs the app only to hear what it has.
    pub async fn announcement(&self) -> Result<Announcement, String> {
        let (process, announcement) = Process::start(&self.0.service, &self.0.command)
            .await
            .map_err(|(Unfit::ForNow(why) | Unfit::ForGood(why))| why)?;
        process.stop().await;
        Ok(announcement)
    }

    /// Takes an idle process. If there is none, another is started, and this takes whichever is free
    /// first. It returns `None` if that takes longer than `limit`, and fails if the app cannot start.
    ///
    /// Dropping the process kills it. Only a process that has answered may be [put](Self::put) back.
    pub async fn take(&self, limit: Duration) -> Result<Option<Process>, String> {
        if let Some(process) = self.take_idle()? {
            return Ok(Some(process));
        }
        self.pool().waiting += 1;
        let _waiting = Waiting(self);
        let wait = async {
            loop {
                let offered = self.0.offered.notified();
                if let Some(process) = self.take_idle()? {
                    return Ok(process);
                }
                self.0.wanted.notify_one();
                offered.await;
            }
        };
        tokio::time::timeout(limit, wait).await.ok().transpose()
    }

    /// Gives back a process that is ready for another request.
    pub fn put(&self, process: Process) {
        self.pool().idle.push(process);
        self.0.offered.notify_one();
    }

    /// How many of `wanted` further requests would get a process at once, beside those that are
    /// `open`. If none would, this starts more processes, at most doubling their number.
    pub fn room(&self, open: usize, wanted: usize) -> usize {
        let mut pool = self.pool();
        let free = pool.count().saturating_sub(open);
        if free == 0 && pool.least < open + wanted.min(open) {
            pool.least = open + wanted.min(open);
            self.0.wanted.notify_one();
        }
        free.min(wanted)
    }

    fn take_idle(&self) -> Result<Option<Process>, String> {
        let mut pool = self.pool();
        while let Some(mut process) = pool.idle.pop() {
            if process.is_running() {
                return Ok(Some(process));
            }
        }
        pool.problem.clone().map_or(Ok(None), Err)
    }

    fn pool(&self) -> MutexGuard<'_, Pool> {
        self.0.pool.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Leaves out the arguments, which may hold a secret.
impl fmt::Debug for App {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("App").field(&self.0.command[0]).finish_non_exhaustive()
    }
}
