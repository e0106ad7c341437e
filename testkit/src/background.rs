//! A runtime that outlives the caller's, for work that must not end with one `#[tokio::test]`.

use std::panic::resume_unwind;
use std::sync::{LazyLock, mpsc};

use tokio::runtime::{Builder, Runtime};

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    Builder::new_multi_thread()
        .worker_threads(1)
        .thread_name("onceward-testkit")
        .enable_all()
        .build()
        .expect("the system refused a thread")
});

/// Runs `work` to its end, even if the caller stops waiting.
pub(crate) async fn run<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> T {
    let ended = RUNTIME.spawn(work).await;
    ended.unwrap_or_else(|error| resume_unwind(error.into_panic()))
}

/// Like [`run`], for work whose future is not `Send`.
#[cfg(feature = "containers")]
pub(crate) async fn run_pinned<T: Send + 'static>(
    work: impl AsyncFnOnce() -> T + Send + 'static,
) -> T {
    let ended = RUNTIME.spawn_blocking(|| RUNTIME.block_on(work())).await;
    ended.unwrap_or_else(|error| resume_unwind(error.into_panic()))
}

/// Runs `work` and blocks until it ends. This is for `Drop`, which cannot await, and in which
/// tokio's own `block_on` would panic inside a runtime.
pub(crate) fn block_on(work: impl Future<Output = ()> + Send + 'static) {
    let (done, wait) = mpsc::channel::<()>();
    RUNTIME.spawn(async move {
        work.await;
        drop(done);
    });
    let _ = wait.recv();
}
