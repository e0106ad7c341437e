//! The list of commands, and which module runs each.

use clap::{CommandFactory, Parser, Subcommand};

use crate::commands::decisions;
use crate::commands::{
    agreement, audit, completions, doctor, errors, inbox, migrate, ops, purge, reconcile, send,
    serve, status, token, topology, workers,
};
use crate::commands::{erase, jobs, pause, probe, rename, trace};
use crate::context::Context;
use crate::demo;
use crate::global::Global;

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

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Run three example services through crashes and lost messages on private servers, and check the result
    Demo(demo::Demo),
    /// Install or upgrade the database schema
    Migrate(migrate::Migrate),
    /// Declare the queues and exchanges, for workers whose broker accounts are not allowed to
    Topology(topology::Topology),
    /// Deliver this service's operations, and retry them
    Relay(workers::Worker),
    /// Apply the operations sent to this service, with its SQL handlers or its app
    Consume(workers::Worker),
    /// Serve the console and the HTTP API
    Serve(serve::Serve),
    /// Manage the tokens for the console and the HTTP API
    #[command(subcommand)]
    Token(token::Token),
    /// Enqueue an operation, or a file of them
    Send(send::Send),
    /// Show what needs attention
    Status(status::StatusArgs),
    /// Show an operation, all that it caused, and where that is stuck
    Trace(trace::TraceArgs),
    /// Inspect and decide on the operations that this service has sent
    #[command(subcommand)]
    Ops(ops::Ops),
    /// Inspect the operations that this service has received
    #[command(subcommand)]
    Inbox(inbox::Inbox),
    /// Inspect and decide on the messages that this service could not apply
    #[command(subcommand)]
    Errors(errors::Errors),
    /// Read and comment on each type's retry agreement
    #[command(subcommand)]
    Agreement(agreement::Agreement),
    /// List people's decisions, newest first
    Decisions(decisions::Decisions),
    /// Follow bulk decisions, change a replay's rate, or stop it
    #[command(subcommand)]
    Jobs(jobs::Jobs),
    /// Stop sending or applying operations for a while. They wait, and use up no attempts
    Pause(pause::Traffic),
    /// End a pause
    Resume(pause::Traffic),
    /// Remove the payloads, headers, results and error text of operations
    Erase(erase::Erase),
    /// Have the relays check with their destinations now, or after a restore
    Reconcile(reconcile::Reconcile),
    /// Move the inbox and the error store of a renamed service to its new name
    Rename(rename::Rename),
    /// Check from the logs that every retry in a period followed its agreement
    Audit(audit::Audit),
    /// Diagnose the set-up, and say what to do about each finding
    Doctor(doctor::Doctor),
    /// Call a worker's health route, as a container's health check
    Probe(probe::Probe),
    /// Print a shell's completion script
    Completions(completions::Completions),
    /// Delete what is past its retention now, without waiting for the workers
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
            Self::Status(status) => status.run(&context()?).await,
            Self::Trace(trace) => trace.run(&context()?).await,
            Self::Jobs(jobs) => jobs.run(&context()?).await,
            Self::Ops(ops) => ops.run(&context()?).await,
            Self::Inbox(inbox) => inbox.run(&context()?).await,
            Self::Errors(errors) => errors.run(&context()?).await,
            Self::Agreement(agreement) => agreement.run(&context()?).await,
            Self::Decisions(decisions) => decisions.run(&context()?).await,
            Self::Pause(traffic) => traffic.pause(&context()?).await,
            Self::Resume(traffic) => traffic.resume(&context()?).await,
            Self::Erase(erase) => erase.run(&context()?).await,
            Self::Reconcile(reconcile) => reconcile.run(&context()?).await,
            Self::Rename(rename) => rename.run(&context()?).await,
            Self::Audit(audit) => audit.run(&context()?).await,
            Self::Doctor(doctor) => doctor.run(&context()?).await,
            Self::Probe(probe) => probe.run().await,
            Self::Completions(completions) => completions.run(Cli::command()),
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
