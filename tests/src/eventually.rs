//! Waiting for a condition, never for a fixed time.

use std::fmt::Debug;
use std::time::Duration;

use anyhow::{Result, ensure};
use tokio::time::{Instant, sleep, timeout_at};

/// This is generous, because only a failing test waits this long.
pub const DEADLINE: Duration = Duration::from_secs(90);

const FIRST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);

/// Retries `check` until it returns `Ok`. Panics at the [`DEADLINE`], showing the last error.
pub async fn eventually<T>(description: &str, check: impl AsyncFnMut() -> Result<T>) -> T {
    eventually_within(DEADLINE, description, check).await
}

/// Retries `read` until it returns `expected`. Panics at the [`DEADLINE`], showing the last value.
pub async fn eventually_eq<T, E>(description: &str, expected: E, mut read: impl AsyncFnMut() -> T)
where
    T: PartialEq<E> + Debug,
    E: Debug,
{
    eventually(description, async || {
        let value = read().await;
        ensure!(value == expected, "got {value:?}, not {expected:?}");
        Ok(())
    })
    .await;
}

/// Like [`eventually`], with a given time limit. Use it to test a limit, or for long work.
pub async fn eventually_within<T>(
    limit: Duration,
    description: &str,
    mut check: impl AsyncFnMut() -> Result<T>,
) -> T {
    let deadline = Instant::now() + limit;
    let mut last = String::from("the check never returned");
    let mut pause = FIRST_PAUSE;
    while Instant::now() < deadline {
        match timeout_at(deadline, check()).await {
            Ok(Ok(value)) => return value,
            Ok(Err(error)) => last = format!("{error:#}"),
            Err(_) => break,
        }
        sleep(pause).await;
        pause = LONGEST_PAUSE.min(pause * 2);
    }
    panic!("waited {limit:?} for: {description}\nlast seen: {last}");
}
