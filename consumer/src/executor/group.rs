//! Runs a group of messages in one transaction, and decides how they run next if it does not commit.
//!
//! If a group's transaction fails, its members run again in smaller groups, until the member at
//! fault runs alone. Only that last run counts as an attempt.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use onceward_protocol::receipt::Answer;
use onceward_runtime::row::column;
use onceward_runtime::{Session, TaskError};

use super::transaction::{Outcome, Phase, Transaction};
use super::{crash_detection, handler_timeout};
use crate::failure::{Delay, Outage};
use crate::jobs::Job;
use crate::scheduler::{Group, GroupResult};
use crate::shared::Shared;

/// Removes the settled members from the group, and returns them with their answers.
pub(super) async fn run(
    shared: &Arc<Shared>,
    db: &mut Session,
    group: &mut Group<Job>,
) -> Result<(GroupResult, Vec<(Job, Answer)>), TaskError> {
    let config = shared.settings.handler_for(&group.members[0].message.envelope.fingerprint.kind);
    let config = config.expect("only messages that have a handler are grouped");
    if group.members.len() > 1 && config.enqueues_at_commit.load(Ordering::Relaxed) {
        group.members.iter_mut().for_each(|job| job.max_group_size = 1);
        return Ok((GroupResult::Inconclusive, Vec::new()));
    }
    let transaction = Transaction::of_group(shared, config, group);
    let Group { members, is_exclusive, .. } = group;
    let _permit = crash_detection::permit(false).await?;

    // Unless we learn something better, the members come back in halves. This is set beforehand so
    // that it also holds after an error, such as a full lock table.
    let (sizes, half) = (column(members, |job| job.max_group_size), members.len() / 2);
    members.iter_mut().for_each(|job| job.max_group_size = half);
    let restore_sizes = |members: &mut [Job]| {
        members.iter_mut().zip(&sizes).for_each(|(job, size)| job.max_group_size = *size);
    };

    let (failure, culprit) = match handler_timeout::run(&shared.settings, db, transaction).await? {
        (Outcome::Settled(answers), phase) => {
            restore_sizes(members);
            let result = match phase {
                Phase::Committing { handler_time } => {
                    GroupResult::Committed(answers.len(), handler_time)
                }
                _ => GroupResult::Inconclusive,
            };
            return Ok((result, take_settled(members, answers)));
        }
        (Outcome::Busy | Outcome::NotAdmitted, _) => {
            return Ok((GroupResult::Inconclusive, Vec::new()));
        }
        (Outcome::Failed(failure), Phase::Handling(index)) => (failure, index),
        (Outcome::Failed(failure), _) => (failure, None),
    };
    if let Some(Outage::Certain(error)) = &failure.outage {
        return Err(TaskError::new(error));
    }
    let result = match failure.delay {
        Some(Delay::Contention) => GroupResult::Contended { was_exclusive: *is_exclusive },
        Some(Delay::Slow | Delay::Abandoned | Delay::TimedOut) => GroupResult::TooSlow,
        None => GroupResult::Inconclusive,
    };
    if let [only] = &mut members[..] {
        // The message ran alone after all, so this was its own attempt.
        only.failure = Some(failure);
    } else if matches!(result, GroupResult::Contended { was_exclusive: false }) {
        // Groups are exclusive from now on, which may be enough.
        restore_sizes(members);
    } else if let Some(culprit) = culprit {
        // The members before the culprit have all run well, so they form a group without it.
        restore_sizes(members);
        members[0].max_group_size = culprit;
        members[culprit].max_group_size = 1;
    } else if failure.delay == Some(Delay::TimedOut) {
        // Halving the group would cost a whole timeout each time.
        members.iter_mut().for_each(|job| job.max_group_size = 1);
    }
    Ok((result, Vec::new()))
}

/// Leaves in `members` those that the group did not reach, and those that must run alone because
/// they were not admitted.
fn take_settled(members: &mut Vec<Job>, answers: Vec<Option<Answer>>) -> Vec<(Job, Answer)> {
    let (mut answers, mut settled) = (answers.into_iter(), Vec::new());
    for mut job in std::mem::take(members) {
        match answers.next() {
            Some(Some(answer)) => settled.push((job, answer)),
            Some(None) => {
                job.max_group_size = 1;
                members.push(job);
            }
            None => members.push(job),
        }
    }
    settled
}
