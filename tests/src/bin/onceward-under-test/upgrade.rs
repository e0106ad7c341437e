//! The program behind `scripts/check-upgrade`.

use std::env;
use std::path::{self, PathBuf};
use std::time::Duration;

use anyhow::ensure;
use clap::Parser;
use onceward_testkit::Servers;
use onceward_tests::upgrade::{self, Programs};

/// Runs an earlier release beside this build, and migrates large tables.
#[derive(Parser)]
#[command(bin_name = "scripts/check-upgrade")]
struct Arguments {
    /// The `onceward` program of the earlier release
    #[arg(long, value_name = "PATH")]
    old: PathBuf,
    /// The folder with its Python examples
    #[arg(long, value_name = "PATH")]
    examples: PathBuf,
    /// The rows in each large table while it is migrated
    #[arg(long, default_value_t = 10_000_000)]
    rows: u64,
}

#[tokio::main]
pub(crate) async fn main() -> anyhow::Result<()> {
    let Arguments { old, examples, rows } = Arguments::parse_from(env::args_os().skip(1));
    let (old, new, servers) = (path::absolute(old)?, env::current_exe()?, Servers::start().await?);
    let programs = Programs { old: &old, new: &new };

    upgrade::old_clients(&servers, &new, &path::absolute(examples)?).await;
    println!("The old Python examples work unchanged.");
    let total = upgrade::under_load(&servers, programs).await;
    println!("Of {total} operations, none was lost, doubled, reordered or parked.");
    let (took, held_up) = upgrade::longest_hold_up(&servers, programs, rows).await;
    println!(
        "With {rows} rows in each table, migrating took {took:.2?}, and an enqueue {held_up:.2?} at most."
    );
    ensure!(held_up < Duration::from_secs(1), "an enqueue was held up for a second or more");
    servers.stop().await;
    Ok(())
}
