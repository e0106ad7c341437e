//! The `onceward` command: workers, migrations and the operator's tools.
//!
//! A command parses its arguments, calls `onceward-admin` or starts a worker, and prints the result.
//! It holds no SQL on Onceward's tables. This library exists for the binary and its tests, and has
//! no API.

mod cli;
mod commands;
mod config;
mod context;
mod demo;
mod exit;
mod fleet;
mod global;
mod input;
mod options;
mod output;
mod probes;
mod progress;
mod signals;
mod telemetry;
mod urls;

use std::process::ExitCode;

use clap::Parser;

#[doc(hidden)]
pub fn main() -> ExitCode {
    let cli = cli::Cli::try_parse().unwrap_or_else(|error| urls::hide_in_usage(error).exit());
    #[allow(deprecated, reason = "ring is the provider that lapin and sqlx are built with")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    exit::report(run(cli))
}

/// The two parsers, for the snapshot of the public surface.
#[doc(hidden)]
pub mod unstable {
    pub fn command_line() -> clap::Command {
        <crate::cli::Cli as clap::CommandFactory>::command()
    }

    pub fn parse_config(text: &str) -> Result<(), toml::de::Error> {
        toml::from_str::<crate::config::Config>(text).map(drop)
    }

    pub fn parse_fleet(text: &str) -> Result<(), toml::de::Error> {
        toml::from_str::<crate::fleet::FleetFile>(text).map(drop)
    }
}

fn run(cli: cli::Cli) -> anyhow::Result<()> {
    // This comes before the async runtime, because the trace exporter's client blocks when it is
    // created and when it flushes.
    let _telemetry = telemetry::install(cli.global.log_format, cli.command.is_worker())?;
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(cli.command.run(cli.global));
    runtime.shutdown_background();
    outcome
}
