//! Helpers that pass a table's keys on to the libraries' builders.

use onceward_admin::values::Span;
use onceward_producer::Retry;

pub(super) fn retry(
    max_attempts: Option<u32>,
    [backoff_min, backoff_max, deadline]: [Option<Span>; 3],
) -> Retry {
    Retry::default()
        .with(max_attempts, Retry::max_attempts)
        .with(backoff_min, Retry::backoff_min)
        .with(backoff_max, Retry::backoff_max)
        .with(deadline, Retry::deadline)
}

/// Calls a builder's method only for a key that is set, so that each default is stated once.
pub(super) trait With: Sized {
    fn with<V>(self, value: Option<impl Into<V>>, set: impl FnOnce(Self, V) -> Self) -> Self {
        match value {
            Some(value) => set(self, value.into()),
            None => self,
        }
    }
}

impl<T> With for T {}
