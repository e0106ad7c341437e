//! Judges one delivery's history. It does not call the retry rule, because then a fault in the rule
//! would go unnoticed here too.

use onceward_protocol::Time;
use onceward_protocol::policy::{self, DestinationKind, Replay, RetryPolicy};
use onceward_runtime::audit::{Accused, Breach, Report};
use serde::Deserialize;

#[derive(sqlx::FromRow)]
pub(super) struct History {
    pub(super) route: i32,
    #[sqlx(flatten)]
    accused: Accused,
    state: String,
    why: Option<String>,
    attempts_made: i32,
    sha256: String,
    is_payload_changed: bool,
    /// The first attempt of which the receiver said that it owns the retries.
    retried_by_receiver: Option<i32>,
    #[sqlx(json)]
    pub(super) attempts: Vec<Attempt>,
    #[sqlx(json)]
    evidence: Vec<Evidence>,
    #[sqlx(json)]
    decisions: Vec<Decision>,
}

#[derive(Deserialize)]
struct Decision {
    at: Time,
    action: String,
}

#[derive(Deserialize)]
pub(super) struct Attempt {
    number: i32,
    pub(super) post: i64,
    at: Time,
    ended_at: Option<Time>,
    sha256: String,
    reason: Option<String>,
    outcome: Option<String>,
}

#[derive(Deserialize)]
struct Evidence {
    attempt: i32,
    first_at: Time,
    answer: String,
}

/// The post that an attempt cites, and its terms for this destination.
#[derive(sqlx::FromRow)]
pub(super) struct Cited {
    at: Time,
    #[sqlx(json)]
    terms: RetryPolicy,
}

impl Attempt {
    fn is_by_a_person(&self) -> bool {
        matches!(self.reason.as_deref(), Some("operator" | "operator_despite_age"))
    }
}

impl History {
    /// Adds what is wrong with the attempts that were under way at `since`, or came later.
    pub(super) fn judge<'a>(
        &self,
        since: Time,
        cited: impl Fn(i64) -> Option<&'a Cited>,
        report: &mut Report,
    ) {
        let mut found = vec![
            (Breach::IncompleteLog, self.missing_attempts()),
            (Breach::TwoOwners, self.second_owner()),
            (
                Breach::ChangedHash,
                self.is_payload_changed.then(|| {
                    "the stored payload no longer has the hash that its attempts logged".to_owned()
                }),
            ),
        ];
        report.examined.deliveries += 1;
        for (index, attempt) in self.attempts.iter().enumerate() {
            if attempt.at < since && attempt.ended_at.is_some_and(|ended| ended < since) {
                continue;
            }
            report.examined.attempts += 1;
            report.examined.timeouts += u64::from(attempt.outcome.as_deref() == Some("unknown"));
            report.examined.repeats += u64::from(attempt.number > 1);
            let (own, next) = (cited(attempt.post), self.attempts.get(index + 1));
            found.extend([
                (Breach::NoAgreement, uncovered(attempt, own)),
                (Breach::ChangedHash, self.changed_hash(attempt)),
                (Breach::IncompleteLog, self.gap_in_log(attempt, next)),
            ]);
            if let Some(before) = self.attempts[..index].last() {
                let theirs = cited(before.post);
                found.extend([
                    (Breach::Overlap, overlap(before, theirs, attempt)),
                    (Breach::MissingCheck, self.unjustified_repeat(before, attempt, [theirs, own])),
                ]);
            }
        }
        for (breach, detail) in found {
            detail.into_iter().for_each(|detail| report.add(breach, &self.accused, detail));
        }
    }

    fn missing_attempts(&self) -> Option<String> {
        let (logged, made) = (self.attempts.iter().map(|it| it.number), self.attempts_made);
        (!logged.clone().eq(1..=made)).then(|| {
            format!("{made} attempts were made, and the log has {:?}", Vec::from_iter(logged))
        })
    }

    fn second_owner(&self) -> Option<String> {
        let number = self.retried_by_receiver?;
        Some(format!("the receiver said of attempt {number} that it owns the retries too"))
    }

    fn changed_hash(&self, Attempt { number, sha256, .. }: &Attempt) -> Option<String> {
        (*sha256 != self.sha256)
            .then(|| format!("attempt {number} carried {sha256}, not {}", self.sha256))
    }

    /// An attempt needs no outcome while it is out, or if something else settled the delivery
    /// meanwhile: an earlier attempt's receipt, or a person.
    fn gap_in_log(&self, attempt: &Attempt, next: Option<&Attempt>) -> Option<String> {
        let what_followed = next.map_or(&self.why, |next| &next.reason).as_deref();
        let is_overtaken = what_followed == Some("lost_by_receiver")
            || !self.decided_between(attempt, next).is_empty()
            || next.is_none() && !matches!(self.state.as_str(), "pending" | "failed" | "uncertain");
        let lacks = match (&attempt.outcome, attempt.ended_at) {
            _ if attempt.number > 1 && attempt.reason.is_none() => "why it was made",
            (None, Some(_)) => "how it ended",
            (None, None) if !is_overtaken => "how it ended",
            (Some(_), None) => "when it ended",
            _ => return None,
        };
        Some(format!("the log of attempt {} does not say {lacks}", attempt.number))
    }

    /// What people decided after one attempt had started, and before the next if there is one.
    fn decided_between(&self, attempt: &Attempt, next: Option<&Attempt>) -> Vec<&str> {
        let is_between =
            |it: &&Decision| it.at >= attempt.at && next.is_none_or(|next| it.at <= next.at);
        self.decisions.iter().filter(is_between).map(|it| it.action.as_str()).collect()
    }

    /// Reports a repeat that nothing in the log justifies. The terms may have changed between the
    /// two attempts, so it is enough if the terms of either allow it.
    fn unjustified_repeat(
        &self,
        before: &Attempt,
        attempt: &Attempt,
        posts: [Option<&Cited>; 2],
    ) -> Option<String> {
        let number = attempt.number;
        if attempt.is_by_a_person() {
            let decided = self.decided_between(before, Some(attempt));
            return (!decided.contains(&"replay") && !decided.contains(&"reopen")).then(|| {
                format!("attempt {number} was a person's replay, but no decision is logged")
            });
        }
        let in_time = |it: &&Evidence| it.attempt == before.number && it.first_at <= attempt.at;
        let answers = self.evidence.iter().filter(in_time).map(|it| it.answer.as_str());
        let heard: Vec<&str> = before.outcome.as_deref().into_iter().chain(answers).collect();
        let has_heard = |answers: &[&str]| heard.iter().any(|answer| answers.contains(answer));
        let is_allowed = |Cited { terms, .. }: &Cited| match terms.destination_kind {
            _ if has_heard(&["never_arrived", "not_applied"]) => true,
            DestinationKind::Exchange => true,
            DestinationKind::Receiver if attempt.reason.as_deref() == Some("lost_by_receiver") => {
                has_heard(&["absent", "transient", "parked", "held"])
            }
            DestinationKind::Receiver => has_heard(&["absent", "transient"]),
            DestinationKind::Http { replay: Replay::Never, .. } => false,
            DestinationKind::Http { status_url, .. } => !status_url || has_heard(&["absent"]),
        };
        // An attempt that cites no terms cannot be judged here, and is reported as `no_agreement`.
        let verdicts: Vec<bool> = posts.into_iter().flatten().map(is_allowed).collect();
        (!verdicts.is_empty() && !verdicts.contains(&true)).then(|| {
            format!(
                "attempt {number} left with no answer that allows a replay; heard of attempt {}: {heard:?}",
                before.number
            )
        })
    }
}

fn uncovered(Attempt { number, post, at, .. }: &Attempt, cited: Option<&Cited>) -> Option<String> {
    let fault = match cited {
        None => "which has no terms for this type and destination",
        Some(cited) if cited.at > *at => "which was made after it",
        Some(_) => return None,
    };
    Some(format!("attempt {number} cites post {post}, {fault}"))
}

/// Reports an attempt that started before the previous one had ended. An attempt that got no
/// answer lasts until its timeout.
fn overlap(before: &Attempt, cited: Option<&Cited>, attempt: &Attempt) -> Option<String> {
    // The delivery had completed before its receiver lost it, and that ended every attempt. The
    // receipt for one of them may still be logged later.
    if attempt.reason.as_deref() == Some("lost_by_receiver") {
        return None;
    }
    let timed_out = cited.map(|cited| policy::after(before.at, cited.terms.timeout));
    let ended = before.ended_at.or(timed_out)?;
    let early = (ended - attempt.at).to_std().ok().filter(|early| !early.is_zero())?;
    Some(format!(
        "attempt {} started {} before attempt {} had ended",
        attempt.number,
        policy::span(early),
        before.number
    ))
}
