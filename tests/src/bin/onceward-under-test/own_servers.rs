//! Owns servers as a test binary does, so that the testkit's tests can end it in every way.
//!
//! It prints one line of JSON when the servers are up, and then does what a line of input says.

use std::io::stdin;

use onceward_testkit::Servers;
use serde_json::json;
use tokio::signal::unix::{SignalKind, signal};

#[tokio::main(worker_threads = 1)]
pub(crate) async fn main() -> anyhow::Result<()> {
    // Ends as Ctrl-C would, also under a shell that started the tests with that signal ignored.
    let mut interrupt = signal(SignalKind::interrupt())?;
    tokio::spawn(async move { interrupt.recv().await.map(|()| std::process::exit(130)) });
    let servers = Servers::start().await?;
    let scratch = servers.scratch();
    let report = json!({
        "description": servers.describe(),
        "database_url": scratch.database("owner").await?,
        "service": scratch.service("owner"),
    });
    println!("{report}");

    match stdin().lines().next().transpose()?.as_deref() {
        Some("panic") => panic!("as asked"),
        // Exit without running destructors, as happens to servers that are kept in a `static`.
        Some("exit") => std::process::exit(0),
        _ => scratch.close().await?,
    }
    servers.stop().await;
    Ok(())
}
