//! The command line: the global options, and which module runs each command.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use crate::commands::decisions;
use crate::commands::{
    agreement, audit, completions, doctor, errors, inbox, migrate, ops, purge, reconcile, send,
    serve, status, token, topology, workers,
};
use crate::commands::{erase, pause, probe};
use crate::context::Context;
use crate::demo;
use crate::telemetry::LogFormat;

/// A transactional outbox and deduplicating inbox for PostgreSQL and RabbitMQ.
#[derive(Parser)]
#[command(name = "onceward", version, after_help = AFTER_HELP)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) global: Global,
}

const AFTER_HELP: &str = "\
Examples:
  onceward demo                 See it work, on private servers
  onceward status               What needs attention
  onceward ops show order-014   What was tried, and what came of it

Exit status: 0 done, 1 refused or a check failed, 2 wrong usage or config, 3 a server is out of reach.";

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub(crate) struct Global {
    /// The service's PostgreSQL database
    #[arg(long, global = true, env = "DATABASE_URL", hide_env_values = true, value_name = "URL")]
    pub(crate) database_url: Option<String>,
    /// A file that holds that URL
    #[arg(
        long,
        global = true,
        env = "DATABASE_URL_FILE",
        hide_env_values = true,
        value_name = "FILE"
    )]
    pub(crate) database_url_file: Option<String>,
    /// RabbitMQ; for a cluster, several URLs separated by commas
    #[arg(long, global = true, env = "AMQP_URL", hide_env_values = true, value_name = "URL")]
    pub(crate) amqp_url: Option<String>,
    /// A file that holds that URL, or one on each line
    #[arg(long, global = true, env = "AMQP_URL_FILE", hide_env_values = true, value_name = "FILE")]
    pub(crate) amqp_url_file: Option<String>,
    /// The configuration file [default: onceward.toml]
    #[arg(long, global = true, env = "ONCEWARD_CONFIG", value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,
    /// The service's name, in place of the file's
    #[arg(long, global = true, env = "ONCEWARD_SERVICE", value_name = "NAME")]
    pub(crate) service: Option<String>,
    /// Print one JSON object, or one on each line for a list
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// The format of logs [default: text on a terminal, else json]
    #[arg(long, global = true, env = "ONCEWARD_LOG_FORMAT", value_name = "FORMAT")]
    pub(crate) log_format: Option<LogFormat>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Run the whole story on private servers, and check it
    Demo(demo::Demo),
    /// Install or upgrade the database schema
    Migrate(migrate::Migrate),
    /// Declare queues and exchanges, for workers whose accounts may not
    Topology(topology::Topology),
    /// Deliver this service's operations, and own their retries
    Relay(workers::Worker),
    /// Apply the operations sent to this service, with its SQL handlers
    Consume(workers::Worker),
    /// Serve the console and the HTTP API
    Serve(serve::Serve),
    /// Who may use the console and the HTTP API
    #[command(subcommand)]
    Token(token::Token),
    /// Enqueue an operation, or a file of them
    Send(send::Send),
    /// Show what needs attention
    Status,
    /// The operations that this service has sent
    #[command(subcommand)]
    Ops(ops::Ops),
    /// The operations that this service has received
    #[command(subcommand)]
    Inbox(inbox::Inbox),
    /// The messages that this service could not apply
    #[command(subcommand)]
    Errors(errors::Errors),
    /// Each step's retry agreement, and what people have said of it
    #[command(subcommand)]
    Agreement(agreement::Agreement),
    /// List people's decisions, newest first
    Decisions(decisions::Decisions),
    /// Stop sending or applying a type, without parking or spending anything
    Pause(pause::Brake),
    /// End a pause
    Resume(pause::Brake),
    /// Remove an operation's payload, headers, results and error text
    Erase(erase::Erase),
    /// Have the relays check with their destinations now, or after a restore
    Reconcile(reconcile::Reconcile),
    /// Prove from the logs that a period kept to the agreements
    Audit(audit::Audit),
    /// Diagnose the set-up, and say what to do about each finding
    Doctor(doctor::Doctor),
    /// Ask a health route, for a container's health check
    Probe(probe::Probe),
    /// Print a shell's completion script
    Completions(completions::Completions),
    /// Remove now what is past its retention
    Purge,
}

impl Command {
    pub(crate) fn is_worker(&self) -> bool {
        matches!(self, Self::Relay(_) | Self::Consume(_) | Self::Serve(_))
    }

    pub(crate) async fn run(self, global: Global) -> anyhow::Result<()> {
        let context = || Context::new(&global);
        match self {
            Self::Demo(demo) => demo.run().await,
            Self::Migrate(migrate) => migrate.run(&context()?).await,
            Self::Topology(topology) => topology.run(&context()?).await,
            Self::Relay(worker) => worker.relay(&context()?).await,
            Self::Consume(worker) => worker.consume(&context()?).await,
            Self::Serve(serve) => serve.run(&context()?).await,
            Self::Token(token) => token.run(&context()?).await,
            Self::Send(send) => send.run(&context()?).await,
            Self::Status => status::run(&context()?).await,
            Self::Ops(ops) => ops.run(&context()?).await,
            Self::Inbox(inbox) => inbox.run(&context()?).await,
            Self::Errors(errors) => errors.run(&context()?).await,
            Self::Agreement(agreement) => agreement.run(&context()?).await,
            Self::Decisions(decisions) => decisions.run(&context()?).await,
            Self::Pause(brake) => brake.pause(&context()?).await,
            Self::Resume(brake) => brake.resume(&context()?).await,
            Self::Erase(erase) => erase.run(&context()?).await,
            Self::Reconcile(reconcile) => reconcile.run(&context()?).await,
            Self::Audit(audit) => audit.run(&context()?).await,
            Self::Doctor(doctor) => doctor.run(&context()?).await,
            Self::Probe(probe) => probe.run().await,
            Self::Completions(completions) => completions.run(),
            Self::Purge => purge::run(&context()?).await,
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn no_two_options_clash() {
        super::Cli::command().debug_assert();
    }
}
