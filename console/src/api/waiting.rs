//! `Prefer: wait`, from RFC 7240: holds a request open until its operation is settled.

use std::time::{Duration, Instant};

use axum::http::HeaderMap;
use onceward_producer::Outbox;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::app::At;
use crate::connections::Workload;

/// This leaves time to answer within the limit that every request has.
const MAX_SECONDS: u64 = 20;

/// Those who wait may hold only half of the server's connections. Any more are answered at once.
static WAITING: Semaphore = Semaphore::const_new(256);

pub(super) struct Wait {
    asked_at: Instant,
    seconds: u64,
    _place: SemaphorePermit<'static>,
}

impl Wait {
    /// The wait that the request asks for, if there is room for it.
    pub(super) fn preferred(headers: &HeaderMap) -> Option<Self> {
        let values = headers.get_all("prefer").iter().filter_map(|value| value.to_str().ok());
        let seconds = seconds(values)?;
        Some(Self { asked_at: Instant::now(), seconds, _place: WAITING.try_acquire().ok()? })
    }

    /// Returns whether the operation was settled in time. If the database fails, the wait ends, and
    /// the caller's next read reports that.
    pub(super) async fn until_settled(&self, at: &At, sender: &str, id: &str) -> bool {
        let left = Duration::from_secs(self.seconds).saturating_sub(self.asked_at.elapsed());
        let pool = at.site.connections.pool(Workload::Waits);
        let progress = Outbox::new(sender).wait(pool, id, left).await;
        progress
            .inspect_err(|error| tracing::warn!(%error, "a wait for an outcome ended early"))
            .is_ok_and(|progress| progress.is_settled())
    }

    pub(super) fn header(&self) -> (&'static str, String) {
        ("preference-applied", format!("wait={}", self.seconds))
    }
}

/// As the RFC says, only the first `wait` counts, and one that makes no sense is ignored.
fn seconds<'a>(values: impl Iterator<Item = &'a str>) -> Option<u64> {
    let value = values.flat_map(|value| value.split(',')).find_map(|preference| {
        let preference = preference.split(';').next()?;
        let (name, value) = preference.split_once('=').unzip();
        name.unwrap_or(preference).trim().eq_ignore_ascii_case("wait").then_some(value)
    })?;
    match value {
        Some(value) => Some(value.trim().trim_matches('"').parse::<u64>().ok()?.min(MAX_SECONDS)),
        None => Some(MAX_SECONDS),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_wait_is_found_among_other_preferences_and_capped() {
        for (values, expected) in [
            (&["wait=2"][..], Some(2)),
            (&["respond-async, Wait = \"3\"; x=y, wait=9"], Some(3)),
            (&["return=minimal", "wait=600"], Some(20)),
            (&["wait"], Some(20)),
            (&["wait=soon"], None),
            (&["wait=-1"], None),
            (&["await=1"], None),
            (&[], None),
        ] {
            assert_eq!(super::seconds(values.iter().copied()), expected, "{values:?}");
        }
    }
}
