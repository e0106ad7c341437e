//! What Onceward's sending and receiving sides share: supervised loops, database sessions with
//! deadlines, health, trace context and the processes of an app. It also holds the few tables that
//! both sides write: agreement threads, pauses, the decision log and the progress of bulk decisions.
//!
//! This crate is internal, and has no stable API. Use `onceward-producer` or `onceward-consumer`.

pub mod advice;
pub mod agreement;
#[cfg(feature = "app")]
pub mod app;
pub mod audit;
pub mod decision;
pub mod durability;
pub mod health;
pub mod job;
pub mod lineage;
mod pace;
pub mod pause;
pub mod pooler;
pub mod presence;
pub mod row;
mod session;
mod start;
mod supervisor;
mod task_error;
pub mod trace;
mod warning;

pub use health::Health;
pub use pace::{Backoff, Pace};
pub use session::{Session, Wrapper};
pub use start::{StartError, start, start_as_operator};
pub use supervisor::{Supervisor, Task};
pub use task_error::TaskError;
pub use warning::Warning;

/// This process, as the logs of attempts and failures name it: `host:pid`.
pub fn worker_name() -> &'static str {
    static NAME: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
        format!("{}:{}", gethostname::gethostname().to_string_lossy(), std::process::id())
    });
    &NAME
}
