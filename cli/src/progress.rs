//! Progress bars for long work, on standard error and only on a terminal.

use std::io::Read;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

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

    /// For reading a file, or a pipe, whose size is unknown.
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

    /// Clears the bar, even while something follows it.
    pub(crate) fn clear(self) {
        self.0.finish_and_clear();
    }

    pub(crate) fn set(&self, done: i64) {
        self.0.set_position(done.unsigned_abs());
    }
}

/// Waits for workers to finish. `look` says how many are left and how many failed, and the last
/// of these is returned.
pub(crate) async fn wait(
    mut look: impl AsyncFnMut() -> sqlx::Result<(i64, i64)>,
) -> sqlx::Result<i64> {
    let (total, mut failed) = look().await?;
    let (progress, mut left) = (Progress::new("waiting for the workers", total), total);
    while left > 0 {
        // Counting many takes a while, and they will not be done soon.
        tokio::time::sleep(Duration::from_millis(if left > 10_000 { 2000 } else { 200 })).await;
        (left, failed) = look().await?;
        progress.set((total - left).max(0));
    }
    Ok(failed)
}
