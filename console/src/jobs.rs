//! Works on bulk decisions after their request has been answered. Their progress is in the database
//! that they change, so a server that starts again goes on with them, and any server can show them.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::http::StatusCode;
use onceward_admin::bulk::{BulkDecision, Run};
use onceward_admin::decisions::Signature;
use onceward_admin::fleet::{Connection, Member};
use onceward_admin::jobs::{self, Job, Report};
use onceward_admin::tokens::Caller;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};

use crate::app::{self, App, At};
use crate::connections::Workload;
use crate::input::Params;
use crate::problem::{Problem, Result};

const MAX_RUNNING: u32 = 4;
const SLOT_WAIT: Duration = Duration::from_secs(5);
/// The request waits this long for its job, so that a small one is done when the caller is answered.
const SHORT_WAIT: Duration = Duration::from_millis(500);
/// A job waits this many times for its database. After that it goes on when somebody looks at it.
const MAX_RETRIES: u32 = 20;
/// How many windows of members one request counts.
const WINDOWS: usize = 25;

#[derive(Clone)]
pub(crate) struct Jobs {
    running: Arc<Mutex<HashSet<String>>>,
    slots: Arc<Semaphore>,
}

impl Default for Jobs {
    fn default() -> Self {
        Self { running: Arc::default(), slots: Arc::new(Semaphore::new(MAX_RUNNING as usize)) }
    }
}

impl Jobs {
    /// Returns the new job's key.
    pub(crate) async fn start(
        &self,
        at: &At,
        decision: BulkDecision,
        signature: &Signature,
    ) -> Result<String> {
        let slot = timeout(SLOT_WAIT, self.slots.clone().acquire_owned()).await.map_err(|_| {
            Problem::unavailable(format!(
                "{MAX_RUNNING} bulk decisions are running. Try again when one has ended."
            ))
        })?;
        let run =
            decision.start(&mut *at.db_for(Workload::Decisions).await?, signature, true).await?;
        let key = run.job.key.clone();
        self.spawn(at, run, slot.ok()).await;
        Ok(key)
    }

    /// Does whatever is left of a stored job. It needs no slot, so that stopping one never waits.
    pub(crate) async fn resume(&self, at: &At, job: Job) -> Result<()> {
        let run = Run::resume(&mut *at.db_for(Workload::Decisions).await?, job).await?;
        self.spawn(at, run, None).await;
        Ok(())
    }

    /// Goes on with the jobs that a server left unfinished when it ended.
    pub(crate) async fn resume_all(&self, at: &At) -> Result<()> {
        let unfinished = jobs::list(&mut *at.db().await?, at.scope(), true, 100).await?;
        for job in unfinished {
            if has_work_for_a_server(&job) {
                self.resume(at, job).await?;
            }
        }
        Ok(())
    }

    async fn spawn(&self, at: &At, mut run: Run, slot: Option<OwnedSemaphorePermit>) {
        let (jobs, at, key) = (self.clone(), at.clone(), run.job.key.clone());
        // Two runs of one job do no harm, but only a new sweep is worth a second one.
        if !self.running().insert(key.clone()) && run.job.sweep.is_none() {
            return;
        }
        let task = tokio::spawn(async move {
            if let Err(problem) = work(&at, &mut run).await {
                tracing::warn!(
                    job = key,
                    error = problem.detail,
                    "a bulk decision was interrupted"
                );
            }
            jobs.running().remove(&key);
            drop(slot);
        });
        let _ = timeout(SHORT_WAIT, task).await;
    }

    fn running(&self) -> MutexGuard<'_, HashSet<String>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until no job that was started here is running.
    pub(crate) async fn idle(&self) {
        let _ = self.slots.acquire_many(MAX_RUNNING).await;
    }

    /// Counts a job's progress, and takes it over if it has lost its process.
    pub(crate) async fn report(&self, at: &At, job: Job) -> Result<Report> {
        let report = jobs::report(&mut *at.db().await?, job.clone(), WINDOWS).await?;
        if report.is_abandoned && has_work_for_a_server(&job) && !self.running().contains(&job.key)
        {
            self.resume(at, job).await?;
        }
        Ok(report)
    }
}

fn has_work_for_a_server(job: &Job) -> bool {
    job.request.is_some() || job.sweep.is_some()
}

/// It takes a connection for one batch at a time, so that other decisions can go in between.
async fn work(at: &At, run: &mut Run) -> Result<()> {
    let mut retries = 0;
    loop {
        let batch = async { Ok(run.advance(&mut *at.db_for(Workload::Decisions).await?).await?) };
        let outcome: Result<bool> = batch.await;
        match outcome {
            Ok(true) => retries = 0,
            Ok(false) => return Ok(()),
            Err(problem) if problem.status != StatusCode::SERVICE_UNAVAILABLE => {
                let db = &mut *at.db_for(Workload::Decisions).await?;
                run.job.end_saving(db, Some(&problem.detail)).await?;
                return Err(problem);
            }
            Err(problem) if retries == MAX_RETRIES => return Err(problem),
            Err(_) => {
                retries += 1;
                sleep(Duration::from_secs(1)).await;
            }
        }
    }
}

/// A job, and the database that has it. Without a `service` in the query, every one is asked.
pub(crate) async fn find(
    app: &App,
    caller: &Caller,
    params: &Params,
    key: &str,
) -> Result<(At, Job)> {
    let all = app.all_asked(caller, params, "service")?;
    if let [at] = &all[..] {
        return Ok((at.clone(), jobs::find(&mut *at.db().await?, at.scope(), key).await?));
    }
    let read = |member, mut db: Connection| async move {
        Ok(onceward_runtime::job::find(&mut db, Member::scope(member), key).await?)
    };
    let fleet = app::fleet(&all);
    let answers = fleet.ask_all(read).await;
    let found =
        answers.given.into_iter().find_map(|(member, job)| Some((member.service.clone(), job?)));
    match (found, answers.missing.first()) {
        (Some((service, job)), _) => Ok((app.at("service", service.as_deref())?, job)),
        (None, Some(missing)) => Err(Problem::unavailable(&missing.error)),
        (None, None) => Err(jobs::not_found(key).into()),
    }
}

/// The address of a job under `prefix`. In a fleet it names the service, which saves a search.
pub(crate) fn link(app: &App, prefix: &str, key: &str, service: Option<&str>) -> String {
    let service = service.filter(|_| app.is_fleet).unwrap_or_default();
    Params::of("service", service).link(&format!("{prefix}/{key}"))
}
