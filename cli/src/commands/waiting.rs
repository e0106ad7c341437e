//! `--wait`, for the commands that are about one operation.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use clap::Args;
use onceward_admin::explain;
use onceward_admin::values::Span;
use onceward_producer::{Delivery, Outbox, Progress, State};
use serde_json::value::RawValue;
use sqlx::PgConnection;

use crate::context::Context;
use crate::input;
use crate::output::{fields, joined};

/// How often a wait says what it is waiting for, if that has changed.
const NOTE_EVERY: Duration = Duration::from_secs(5);

#[derive(Args)]
#[group(skip)]
pub(crate) struct Wait {
    /// Wait until it is final or has stopped, and exit 1 unless it has taken effect
    #[arg(long)]
    wait: bool,
    /// With --wait: wait no longer than this. The operation goes on
    #[arg(long, value_name = "DURATION", requires = "wait")]
    timeout: Option<Span>,
}

impl Wait {
    /// Fails if the role could not wait, so that nothing is enqueued by a command that must fail.
    pub(super) async fn check_rights(
        &self,
        outbox: &Outbox,
        db: &mut PgConnection,
        id: &str,
    ) -> Result<()> {
        if self.wait {
            outbox.outcome(db, id).await?;
        }
        Ok(())
    }

    /// Returns where the operation stands after the wait, or `None` if no wait was asked for.
    pub(super) async fn until_settled(
        &self,
        context: &Context<'_>,
        sender: &str,
        id: &str,
    ) -> Result<Option<Progress>> {
        if !self.wait {
            return Ok(None);
        }
        let (outbox, pool) = (Outbox::new(sender), context.pool(1)?);
        let limit = self.timeout.as_ref().map_or(Duration::MAX, |span| span.0);
        let (started, mut noted) = (Instant::now(), String::new());
        loop {
            let left = limit.saturating_sub(started.elapsed());
            let progress = outbox.wait(&pool, id, left.min(NOTE_EVERY)).await?;
            if progress.is_settled() || left <= NOTE_EVERY {
                return Ok(Some(progress));
            }
            let states = Vec::from_iter(progress.deliveries().iter().map(state)).join("; ");
            if states != noted {
                input::note(&format!("still waiting for {id}, which is {states}"));
                noted = states;
            }
        }
    }
}

/// Decides the exit status after a wait.
pub(super) fn verdict(progress: &Progress) -> Result<()> {
    match progress.state() {
        State::Completed | State::Published => Ok(()),
        state if progress.is_settled() => bail!("the operation's state is {state}"),
        _ => bail!("the outcome is not known yet, and the operation may still take effect"),
    }
}

pub(super) fn words(progress: &Progress) -> String {
    let words = |delivery: &Delivery| {
        let cut = if delivery.is_result_cut() { " (cut)" } else { "" };
        let result = delivery.result::<Box<RawValue>>().ok().flatten();
        fields([
            ("Destination", Some(delivery.destination().unwrap_or("none yet").to_owned())),
            ("State", Some(state(delivery))),
            ("Meaning", explain::delivery(delivery.state().into(), delivery.reason())),
            ("Result", result.map(|result| format!("{result}{cut}"))),
        ])
    };
    Vec::from_iter(progress.deliveries().iter().map(words)).join("\n")
}

fn state(delivery: &Delivery) -> String {
    joined([Some(delivery.state().to_string()), delivery.reason().map(str::to_owned)])
}
