//! Makes the consumer unhealthy while it holds messages that it does not get settled. No single
//! executor can tell that, because each one gives up such a message and goes on to the next.

use std::sync::Arc;
use std::time::Duration;

use onceward_runtime::{Pace, Session, Task, TaskError};

use crate::shared::Shared;

/// A message that has met errors for no longer than this is not reported. A reconnection is quicker.
const ERROR_GRACE: Duration = Duration::from_secs(3);
/// How much longer than the handler timeout it may take to settle any message at all.
const STALL_GRACE: Duration = Duration::from_secs(10);

pub(crate) struct ProgressMonitor(pub(crate) Arc<Shared>);

impl Task for ProgressMonitor {
    const NAME: &'static str = "progress";

    async fn run_once(&mut self, _: &mut Session) -> Result<Pace, TaskError> {
        let Shared { settings, jobs, .. } = &*self.0;
        if let Some(error) = jobs.error_lasting(ERROR_GRACE) {
            return Err(TaskError::elsewhere(format!("a message cannot be settled: {error}")));
        }
        let limit = settings.handler_timeout + STALL_GRACE;
        if jobs.has_held_any_for(limit) && !jobs.has_settled_within(limit) {
            return Err(TaskError::elsewhere(format!(
                "messages are waiting, and none has been settled for {limit:?}; \
                 look in pg_locks for a session that holds their locks"
            )));
        }
        Ok(Pace::After(Duration::from_millis(500)))
    }
}
