//! The servers that all tests in one process share.

use onceward_testkit::{Error, Servers};
use tokio::sync::OnceCell;

/// Starts the shared servers on first use. They end with the process.
///
/// A test that stops a server or raises an alarm must use `Servers::private()` instead.
pub async fn servers() -> &'static Servers {
    // A failure to start is remembered too, so that later tests fail at once.
    static SERVERS: OnceCell<Result<Servers, Error>> = OnceCell::const_new();
    match SERVERS.get_or_init(Servers::start).await {
        Ok(servers) => servers,
        Err(error) => panic!("{error}"),
    }
}
