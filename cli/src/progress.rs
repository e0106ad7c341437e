//! Progress bars for long work, on standard error and only on a terminal.

use std::io::Read;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use onceward_admin::bulk::Run;
use onceward_admin::jobs;
use onceward_admin::status::Status;
use sqlx::PgConnection;

use crate::output::inert;

/// If the workers have done nothing after this long, the service's warnings may say why.
const EXPLAIN_AFTER: Duration = Duration::from_secs(3);

/// A bar that is cleared when it is dropped.
pub(crate) struct Progress(ProgressBar);

impl Progress {
    pub(crate) fn new(work: &'static str, total: i64) -> Self {
        let style =
            ProgressStyle::with_template("{msg} {wide_bar} {human_pos}/{human_len}, {eta} left");
        let bar =
            ProgressBar::new(total.unsigned_abs()).with_style(style.expect("a valid template"));
        Self(bar.with_message(work).with_finish(ProgressFinish::AndClear))
    }

    /// A bar for reading a file. `total` is `None` for a pipe, whose size is unknown.
    pub(crate) fn bytes(work: &'static str, total: Option<u64>) -> Self {
        let (bar, template) = match total {
            Some(total) => {
                (ProgressBar::new(total), "{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left")
            }
            None => (ProgressBar::no_length(), "{msg} {spinner} {bytes}"),
        };
        let bar = bar.with_style(ProgressStyle::with_template(template).expect("a valid template"));
        Self(bar.with_message(work).with_finish(ProgressFinish::AndClear))
    }

    /// Moves the bar as the source is read.
    pub(crate) fn follow<R: Read>(&self, source: R) -> impl Read + use<R> {
        self.0.wrap_read(source)
    }

    /// Clears the bar, even if a reader from [`follow`](Self::follow) still holds it.
    pub(crate) fn clear(self) {
        self.0.finish_and_clear();
    }

    pub(crate) fn set(&self, done: i64) {
        self.0.set_position(done.unsigned_abs());
    }
}

/// Commits a job batch by batch, with a progress bar.
pub(crate) async fn carry_out(db: &mut PgConnection, run: &mut Run) -> Result<()> {
    let progress = Progress::new("saving the decision", run.counts().matched);
    while run.advance(db).await? {
        let counts = run.counts();
        progress.set(counts.changed + counts.total_skipped());
    }
    Ok(())
}

/// Waits until the workers have dealt with what a decision changed, and returns how many failed
/// again or were taken back.
pub(crate) async fn wait_for_workers(db: &mut PgConnection, run: &mut Run) -> Result<i64> {
    let progress = Progress::new("waiting for the workers", run.job.changed);
    let mut explain_at = Some(Instant::now() + EXPLAIN_AFTER);
    loop {
        run.job.reload(db).await?;
        let report = jobs::report(db, run.job.clone(), usize::MAX).await?;
        if !report.is_moving() {
            return Ok(report.failed_again + report.withdrawn);
        }
        progress.set(report.changed - report.waiting);
        if explain_at.take_if(|at| *at < Instant::now()).is_some()
            && report.waiting == report.changed
        {
            let warnings = Status::read(db, report.service.as_deref()).await?.warnings;
            for it in warnings {
                progress.0.suspend(|| eprintln!("warning: {}", inert(&it.warning.to_string())));
            }
        }
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
}

/// Says how to follow a replay of many.
pub(crate) fn hint(run: &Run) -> Option<String> {
    let key = &run.job.key;
    (run.job.changed > 1).then(|| {
        format!("`onceward jobs show {key}` follows it; `jobs rate` and `jobs stop` control it.")
    })
}
