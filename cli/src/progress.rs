//! Progress bars for long work, on standard error and only on a terminal.

use std::io::Read;
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use onceward_admin::bulk::BulkDecision;
use onceward_admin::decisions::Signature;
use sqlx::PgConnection;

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

/// Commits a bulk decision batch by batch, with a progress bar.
pub(crate) async fn carry_out(
    db: &mut PgConnection,
    run: &mut BulkDecision,
    signature: &Signature,
) -> Result<()> {
    let progress = Progress::new(run.request().name(), run.counts().matched);
    while run.advance(db, signature).await? {
        let counts = run.counts();
        progress.set(counts.changed + counts.total_skipped());
    }
    Ok(())
}

/// Waits until the workers have dealt with what a decision changed, and returns how many failed again.
pub(crate) async fn wait_for_workers(db: &mut PgConnection, run: &BulkDecision) -> Result<i64> {
    let mut latest = run.progress(db).await?;
    let (progress, total) =
        (Progress::new("waiting for the workers", latest.waiting), latest.waiting);
    while latest.waiting > 0 {
        // A large count is slow to make, and will not reach zero soon.
        tokio::time::sleep(Duration::from_millis(if latest.waiting > 10_000 { 2000 } else { 200 }))
            .await;
        latest = run.progress(db).await?;
        progress.set((total - latest.waiting).max(0));
    }
    Ok(latest.failed_again)
}
