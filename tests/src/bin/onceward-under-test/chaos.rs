//! The program behind `scripts/chaos`.

use std::env;
use std::process::ExitCode;

use clap::Parser;
use onceward_tests::chaos::{self, Plan};

/// Runs two relays and two consumers on private servers, under load and faults, and checks every effect.
#[derive(Parser)]
#[command(bin_name = "scripts/chaos")]
struct Arguments {
    #[command(flatten)]
    plan: Plan,
}

#[tokio::main]
pub(crate) async fn main() -> anyhow::Result<ExitCode> {
    let Arguments { plan } = Arguments::parse_from(env::args_os().skip(1));
    let report = chaos::run(plan, &env::current_exe()?).await;
    println!("\n{report}");
    Ok(if report.is_clean() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
