//! The program behind `scripts/chaos`.

use std::env;
use std::path::{self, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use onceward_tests::chaos::{self, Plan};

/// Runs relays and consumers on private servers, under load and faults, and checks every effect.
#[derive(Parser)]
#[command(bin_name = "scripts/chaos")]
struct Arguments {
    #[command(flatten)]
    plan: Plan,
    /// The `onceward` program to test, such as an earlier release [default: this build]
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
}

#[tokio::main]
pub(crate) async fn main() -> anyhow::Result<ExitCode> {
    let Arguments { plan, binary } = Arguments::parse_from(env::args_os().skip(1));
    let binary = binary.map_or_else(env::current_exe, path::absolute)?;
    let report = chaos::run(plan, &binary).await;
    println!("\n{report}");
    Ok(if report.is_clean() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
