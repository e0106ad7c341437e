//! A quick look at what a decision would cover, for its confirmation page. It reads a bounded
//! number of rows, and puts only a sample of the deliveries to the sender's rule.

use onceward_producer::admin::decisions::{
    DeliveryDecision, OperatorCommand, Rehearsal, Resolution,
};
use sqlx::PgConnection;

use super::{Batches, Counts, Request, look_ups, risk};
use crate::Result;

/// Counting stops here.
const MAX_COUNT: i64 = 100_000;

#[derive(Default)]
pub struct Preview {
    /// The most that the decision could change, whatever is chosen in its form.
    pub counts: Counts,
    /// More match than were counted.
    pub is_cut: bool,
    /// Only some of the deliveries were examined, so more may be left alone.
    pub is_sampled: bool,
    /// How many of those examined it would change only with force.
    pub needing_force: i64,
    /// How many of the deliveries that were counted are `uncertain`.
    pub uncertain: i64,
    /// The key and the destination of a few requests that may have been applied.
    pub look_ups: Vec<(String, String)>,
    /// The operation's ID, if exactly one delivery matches and it may have been applied.
    pub only_id: Option<String>,
    /// The keys of a few of the records.
    pub records: Vec<i64>,
}

impl Preview {
    pub async fn of(db: &mut PgConnection, request: &Request) -> Result<Self> {
        let named = request.count_named(db).await?;
        let counts = |found: i64, rehearsal| {
            Counts::foreseen(found.min(MAX_COUNT), (named - found).max(0), rehearsal)
        };
        let decision = match request.batches(db).await? {
            Batches::Deliveries(decision) => decision,
            Batches::Records(decision) => {
                let (found, records) = decision.sample(db, MAX_COUNT + 1).await?;
                let counts = counts(found, Rehearsal::default());
                return Ok(Self { counts, is_cut: found > MAX_COUNT, records, ..Self::default() });
            }
        };
        let sample = decision.sample(db, MAX_COUNT + 1).await?;
        let with = |command| {
            let mut decision: DeliveryDecision = decision.clone();
            decision.command = command;
            decision
        };
        let mut most = decision.rehearse_on(db, &sample).await?;
        let (mut unforced, mut forced) = (most.changed, None);
        match decision.command {
            _ if most.skipped.is_empty() => {}
            OperatorCommand::Replay { .. } => {
                forced = Some(OperatorCommand::Replay { despite_risk: true });
            }
            OperatorCommand::Resolve { .. } => {
                let as_applied =
                    |force| OperatorCommand::Resolve { resolution: Resolution::Applied, force };
                let applied = with(as_applied(false)).rehearse_on(db, &sample).await?;
                (unforced, forced) = (unforced.max(applied.changed), Some(as_applied(true)));
            }
            OperatorCommand::Cancel | OperatorCommand::Reopen => {}
        }
        if let Some(command) = forced {
            most = with(command).rehearse_on(db, &sample).await?;
        }
        let in_doubt = match sample.uncertain {
            0 => Rehearsal::default(),
            _ => {
                with(OperatorCommand::Replay { despite_risk: true })
                    .rehearse_on(db, &sample)
                    .await?
            }
        };
        let only = in_doubt.examples_at_risk.first().filter(|_| sample.count == 1);
        let examined = most.changed + most.skipped.values().sum::<i64>();
        let (risk, needing_force) = (risk(db, &most).await?, (most.changed - unforced).max(0));
        Ok(Self {
            counts: Counts { risk, ..counts(sample.count, most) },
            is_cut: sample.count > MAX_COUNT,
            is_sampled: examined < sample.count,
            needing_force,
            uncertain: sample.uncertain,
            look_ups: look_ups(db, &in_doubt).await?,
            only_id: only.map(|(_, id, _)| id.clone()),
            records: Vec::new(),
        })
    }
}
