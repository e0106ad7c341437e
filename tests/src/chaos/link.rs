//! One client's network path to a server, or to each node of a cluster, and the ways to break it.

use std::time::Duration;

use futures_util::future::select_all;
use tokio::sync::Mutex;
use tokio::time::{sleep, timeout};

use crate::{Moment, Proxy};

/// How long a fault waits for the traffic that it is meant to hit.
pub(super) const TRAP_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) struct Link {
    pub(super) proxies: Vec<Proxy>,
    /// Each fault holds this while it lasts, so that one fault does not heal another.
    pub(super) fault_lock: Mutex<()>,
}

impl Link {
    pub(super) async fn to(urls: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut proxies = Vec::new();
        for url in urls {
            proxies.push(Proxy::to(url.as_ref()).await);
        }
        Self { proxies, fault_lock: Mutex::default() }
    }

    pub(super) fn each(&self, action: impl Fn(&Proxy)) {
        self.proxies.iter().for_each(action);
    }

    pub(super) fn is_in_use(&self) -> bool {
        self.proxies.iter().any(Proxy::is_in_use)
    }

    /// Resets every connection. Returns false if there was none.
    pub(super) async fn cut(&self) -> bool {
        let _lock = self.fault_lock.lock().await;
        let was_in_use = self.is_in_use();
        self.each(Proxy::cut);
        was_in_use
    }

    /// Resets the first connection that reaches `moment` once its client has sent the text `after`.
    /// Returns false if none did in time.
    pub(super) async fn cut_at(&self, moment: Moment, after: &str) -> bool {
        let _lock = self.fault_lock.lock().await;
        let traps = self.proxies.iter().map(|proxy| Box::pin(proxy.cut_at(moment, after)));
        timeout(TRAP_TIMEOUT, select_all(traps)).await.is_ok()
    }

    /// Drops all traffic for `length`. Without `reset`, the silenced connections then stay open and
    /// dead, and the client has to find that out by itself. Returns false if there was no connection.
    pub(super) async fn black_hole(&self, length: Duration, reset: bool) -> bool {
        let _lock = self.fault_lock.lock().await;
        if !self.is_in_use() {
            return false;
        }
        self.each(Proxy::black_hole);
        sleep(length).await;
        if reset {
            self.each(Proxy::cut);
        }
        self.each(Proxy::heal);
        true
    }
}
