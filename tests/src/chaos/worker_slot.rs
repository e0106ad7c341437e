//! One replica of a worker. Faults and deploys replace its process, while the slot keeps its
//! network links and the logs of every process that has run in it.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::{sleep, timeout};

use super::link::Link;
use super::progress::POLL;
use crate::{DEADLINE, Proxy, Service, Worker};

/// How long a worker has between SIGTERM and SIGKILL.
const GRACE_PERIOD: Duration = Duration::from_secs(15);

pub(super) struct WorkerSlot {
    pub(super) name: String,
    pub(super) database: Link,
    pub(super) broker: Link,
    service: Rc<Service>,
    arguments: &'static [&'static str],
    /// Decides which broker node comes first in the worker's list of URLs.
    number: usize,
    /// Empty while the worker is stopped on purpose.
    process: Mutex<Option<Worker>>,
    /// The output of the processes that have ended.
    log: RefCell<String>,
    problems: RefCell<Vec<String>>,
}

impl WorkerSlot {
    /// A slot whose worker has not been started yet.
    pub(super) async fn new(
        name: &str,
        number: usize,
        service: &Rc<Service>,
        database_url: &str,
        arguments: &'static [&'static str],
    ) -> Self {
        // The heartbeat is short, so that a freeze can outlast it.
        let brokers = service.amqp_url().split(',').map(|url| format!("{url}?heartbeat=2"));
        Self {
            name: format!("{name}-{number}"),
            database: Link::to([database_url]).await,
            broker: Link::to(brokers).await,
            service: Rc::clone(service),
            arguments,
            number,
            process: Mutex::default(),
            log: RefCell::default(),
            problems: RefCell::default(),
        }
    }

    /// Starts the worker with the service's current configuration, unless it is running.
    pub(super) async fn start(&self) {
        self.process.lock().await.get_or_insert_with(|| self.spawn());
    }

    /// Sends SIGTERM, and SIGKILL if the worker outlasts the grace period.
    pub(super) async fn stop(&self) {
        let Some(mut worker) = self.process.lock().await.take() else { return };
        if self.check_alive(&mut worker) {
            worker.signal("TERM");
            let _ = timeout(GRACE_PERIOD, worker.wait()).await;
        }
        self.log.borrow_mut().push_str(&worker.into_log());
    }

    /// Sends SIGKILL, and leaves the slot empty.
    pub(super) async fn kill(&self) {
        self.reap(&mut *self.process.lock().await);
    }

    /// Sends SIGKILL, and starts a new worker after `downtime`. Returns false, and does nothing, if
    /// the worker is not connected to its servers.
    pub(super) async fn kill_and_restart(&self, downtime: Duration) -> bool {
        let process = &mut *self.process.lock().await;
        if process.is_none() || !self.is_connected() {
            return false;
        }
        self.reap(process);
        sleep(downtime).await;
        *process = Some(self.spawn());
        true
    }

    /// Suspends the worker for `length`. Returns false, and does nothing, if the worker is not
    /// connected to its servers.
    pub(super) async fn freeze(&self, length: Duration) -> bool {
        let Some(worker) = &mut *self.process.lock().await else { return false };
        if worker.exit_status().is_some() || !self.is_connected() {
            return false;
        }
        worker.freeze();
        sleep(length).await;
        worker.thaw();
        true
    }

    /// Waits until the worker says that it is ready, if one is meant to run here. If it does not
    /// become ready, the run fails. Each replica is asked, since one that works hides one that does not.
    pub(super) async fn wait_until_ready(&self) {
        let mut answer = None;
        let wait = async {
            while let Some(worker) = &mut *self.process.lock().await {
                answer = worker.get("/readyz").await.ok();
                if matches!(answer, Some((200, _))) || worker.exit_status().is_some() {
                    return;
                }
                sleep(POLL).await;
            }
        };
        if timeout(2 * DEADLINE, wait).await.is_err() {
            self.add_problem(&format!("did not become ready: {answer:?}"));
        }
    }

    /// Ends the worker. Returns the slot's whole log, and the problems that were found in it.
    pub(super) async fn close(&self) -> (String, Vec<String>) {
        self.wait_until_ready().await;
        self.kill().await;
        if self.log.borrow().contains("panicked") {
            self.add_problem("panicked");
        }
        (self.log.take(), self.problems.take())
    }

    fn is_connected(&self) -> bool {
        // A relay that sends only by HTTP never connects to the broker.
        let needs_broker = self.broker.proxies.iter().any(|proxy| proxy.accepted() > 0);
        self.database.is_in_use() && (self.broker.is_in_use() || !needs_broker)
    }

    fn spawn(&self) -> Worker {
        let mut brokers = Vec::from_iter(self.broker.proxies.iter().map(Proxy::url));
        brokers.rotate_left(self.number % self.broker.proxies.len());
        let (database, brokers) = (self.database.proxies[0].url(), brokers.join(","));
        let urls = ["--database-url", database, "--amqp-url", &brokers];
        self.service
            .spawn_with(&[self.arguments, &urls].concat(), &[("APP_DATABASE_URL", database)])
    }

    fn reap(&self, process: &mut Option<Worker>) {
        let Some(mut worker) = process.take() else { return };
        self.check_alive(&mut worker);
        self.log.borrow_mut().push_str(&worker.into_log());
    }

    /// No fault is a reason for a worker to exit, so one that has exited fails the run.
    fn check_alive(&self, worker: &mut Worker) -> bool {
        let Some(status) = worker.exit_status() else { return true };
        let log = worker.log();
        let last_line = log.lines().last().unwrap_or_default();
        self.add_problem(&format!("ended by itself ({status}): {last_line}"));
        false
    }

    fn add_problem(&self, problem: &str) {
        self.problems.borrow_mut().push(format!("{} {problem}", self.name));
    }
}
