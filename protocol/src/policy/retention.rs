//! How long finished work is kept.

use std::time::Duration;

use super::{HOUR, LONGEST};

/// How long finished work is kept. Nothing unresolved is ever purged.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Retention {
    operations: Duration,
    attempt_logs: Duration,
    inbox: Duration,
}

impl Default for Retention {
    fn default() -> Self {
        let day = 24 * HOUR;
        Self { operations: 7 * day, attempt_logs: 35 * day, inbox: 14 * day }
    }
}

impl Retention {
    /// Starts from the defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how long an operation that finished at its first attempt is kept. The default is 7
    /// days.
    pub fn operations(mut self, window: Duration) -> Self {
        self.operations = window;
        self
    }

    /// Sets how long closed error records are kept, and operations that were repeated, timed out or
    /// needed a person. The default is 35 days.
    pub fn attempt_logs(mut self, window: Duration) -> Self {
        self.attempt_logs = window;
        self
    }

    /// Sets how long inbox rows are kept, which is how long a repeat is recognised. The default is
    /// 14 days.
    pub fn inbox(mut self, window: Duration) -> Self {
        self.inbox = window;
        self
    }
}

/// The values of a [`Retention`] once they have been validated.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Windows {
    pub operations: Duration,
    pub attempt_logs: Duration,
    pub inbox: Duration,
}

impl Windows {
    /// Validates the settings, and names the first one that is too long.
    pub fn of(retention: &Retention) -> Result<Self, String> {
        let Retention { operations, attempt_logs, inbox } = *retention;
        for (name, window) in
            [("operations", operations), ("attempt_logs", attempt_logs), ("inbox", inbox)]
        {
            if window > LONGEST {
                return Err(format!("retention.{name} must be at most 100 years"));
            }
        }
        Ok(Self { operations, attempt_logs, inbox })
    }
}
