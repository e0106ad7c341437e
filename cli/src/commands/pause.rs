//! `onceward pause` and `onceward resume`.

use anyhow::Result;
use clap::Args;
use onceward_admin::agreements::Side;
use onceward_admin::pauses::{self, Pause, Target};

use crate::context::Context;
use crate::options::{Decide, one_of};
use crate::output::inert;

#[derive(Args)]
#[command(after_help = "\
Examples:
  onceward pause --type card.charge --note 'provider outage'
  onceward pause --to billing
  onceward resume")]
pub(crate) struct Traffic {
    /// Only this type [default: all]
    #[arg(long = "type", value_name = "TYPE")]
    kind: Option<String>,
    /// Only sending to this destination, as `ops list` names it
    #[arg(long, value_name = "DESTINATION")]
    to: Option<String>,
    /// Only this side of the service [default: both]
    #[arg(long, value_parser = one_of::<Side>())]
    side: Option<Side>,
    #[command(flatten)]
    decide: Decide,
}

impl Traffic {
    pub(crate) async fn pause(self, context: &Context<'_>) -> Result<()> {
        let (target, signature) = (self.target(context)?, self.decide.signature()?);
        let report =
            pauses::pause(&mut context.connect().await?, &target, &signature, self.decide.dry_run)
                .await?;
        report.warnings.iter().for_each(|warning| eprintln!("warning: {}", inert(warning)));
        context.out.show(&report, || match report.dry_run {
            _ if report.changed.is_empty() => listed("Already paused:", &report.paused),
            true => listed("Would pause", &report.changed),
            false => listed("Paused", &report.changed),
        })
    }

    pub(crate) async fn resume(self, context: &Context<'_>) -> Result<()> {
        let (target, signature) = (self.target(context)?, self.decide.signature()?);
        let report =
            pauses::resume(&mut context.connect().await?, &target, &signature, self.decide.dry_run)
                .await?;
        context.out.show(&report, || match report.dry_run {
            _ if report.changed.is_empty() => "Nothing is paused.".to_owned(),
            true => listed("Would resume", &report.changed),
            false => listed("Resumed", &report.changed) + &listed("Still paused:", &report.paused),
        })
    }

    fn target(&self, context: &Context<'_>) -> Result<Target> {
        let service = context.service()?.to_owned();
        Ok(Target {
            service,
            side: self.side,
            kind: self.kind.clone(),
            destination: self.to.clone(),
        })
    }
}

fn listed(label: &str, pauses: &[Pause]) -> String {
    pauses.iter().map(|pause| format!("{label} {}.\n", pause.words())).collect()
}
