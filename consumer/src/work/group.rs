//! Runs a group, and decides what becomes of its members if it does not commit.
//!
//! Only a commit counts. A failure in company is charged to nobody: it narrows the company until
//! the member at fault runs alone.

use std::sync::Arc;

use onceward_protocol::receipt::Answer;
use onceward_runtime::{Session, TaskError};

use super::job::Job;
use super::pacing::Ending;
use super::transaction::{Outcome, Phase, Transaction};
use super::waiting::Group;
use super::{Shared, suspects, watch};
use crate::failure::Holdup;

/// Takes the settled members out of the group, and returns them with their answers.
pub(super) async fn run(
    shared: &Arc<Shared>,
    db: &mut Session,
    group: &mut Group,
) -> Result<(Ending, Vec<(Job, Answer)>), TaskError> {
    let transaction = Transaction::of_group(shared, group);
    let Group { members, in_turn, .. } = group;
    let _company = suspects::enter(false).await?;
    // Should this end in trouble, such as a full lock table, the members come back in halves.
    let companies: Vec<usize> = members.iter().map(|job| job.company).collect();
    let half = members.len() / 2;
    members.iter_mut().for_each(|job| job.company = half);

    let (outcome, phase) = watch::run(&shared.settings, db, transaction).await?;
    let culprit = if let Phase::Handling(place) = phase { place } else { None };
    let ending = match &outcome {
        Outcome::Settled(answers) => match phase {
            Phase::Committing { handler_time } => Ending::Committed(answers.len(), handler_time),
            _ => Ending::Otherwise,
        },
        Outcome::Failed(failure) => match failure.holdup {
            Some(Holdup::Contention) => Ending::Contended { in_turn: *in_turn },
            Some(Holdup::Slow | Holdup::Abandoned) => Ending::TooSlow,
            None => Ending::Otherwise,
        },
        Outcome::TimedOut => Ending::TooSlow,
        _ => Ending::Otherwise,
    };
    let is_crowding = matches!(ending, Ending::Contended { in_turn: false }) && members.len() > 1;
    if is_crowding || culprit.is_some() || matches!(outcome, Outcome::Settled(_)) {
        members.iter_mut().zip(companies).for_each(|(job, company)| job.company = company);
    }

    let mut settled = Vec::new();
    match (outcome, culprit) {
        (Outcome::Settled(answers), _) => {
            let mut answers = answers.into_iter();
            for mut job in std::mem::take(members) {
                match answers.next() {
                    Some(Some(answer)) => settled.push((job, answer)),
                    Some(None) => {
                        job.company = 1;
                        members.push(job);
                    }
                    None => members.push(job),
                }
            }
        }
        // It had no company, so this was its own run.
        (Outcome::Failed(failure), _) if members.len() == 1 => {
            (members[0].company, members[0].failure) = (1, Some(failure));
        }
        (Outcome::TimedOut, _) if members.len() == 1 => {
            (members[0].company, members[0].failure) = (1, Some(shared.settings.timeout_failure()));
        }
        // Halving would cost a whole timeout each time.
        (Outcome::TimedOut, None) => members.iter_mut().for_each(|job| job.company = 1),
        (_, Some(culprit)) if !is_crowding => {
            // Those before it have all run well, and are not put at risk again.
            members[0].company = culprit;
            members[culprit].company = 1;
        }
        _ => {}
    }
    Ok((ending, settled))
}
