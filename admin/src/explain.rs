//! What a state and its reason mean, and what to do about them, in plain sentences.
//!
//! The command line and the console show these beside the raw values. JSON has only the values.

use onceward_protocol::Time;

use crate::jobs::{Report, Stage};
use crate::operations::Delivery;
use crate::records::Summary;
use crate::text::{about, number, per_second};

/// The warning for a decision that lets an operation run after its ordering key has moved on.
pub const ORDER_NO_LONGER_HOLDS: &str = "Order no longer holds for what this decision covers: later operations with the same ordering key may be applied first, or already have been.";

/// The warning after requests in doubt have been sent again.
pub const SENT_DESPITE_DOUBT: &str = "A request that may have been applied already is being sent again, so it may happen twice. Look it up at the destination afterwards.";

const LOOK_IT_UP: &str =
    "It may have been applied. Look it up at the destination, then record what you found.";

/// Explains a delivery's state. There is nothing to say of one that is simply on its way, or done.
pub fn delivery(state: &str, reason: Option<&str>) -> Option<String> {
    let next_step = match (state, reason) {
        // Someone has decided already.
        (_, Some("cancelling" | "resolving")) => None,
        (_, Some(reason)) if is_with_receiver(reason) => None,
        ("uncertain", _) => Some(LOOK_IT_UP),
        ("failed", Some("erased")) => Some("Resolve it as applied or cancelled."),
        ("failed", _) => Some("Fix the cause and replay it, or resolve it by hand."),
        ("rejected", _) => Some(
            "The destination refused it for good. If that is wrong, reopen it to send it again, or resolve it as applied if it did take effect.",
        ),
        _ => None,
    };
    let cause = match (state, reason) {
        ("uncertain", Some("refused")) => {
            Some("The endpoint refused a repeat, which says nothing about the earlier request.")
        }
        _ => reason.and_then(cause),
    };
    let sentences = Vec::from_iter(cause.into_iter().chain(next_step));
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// Whether a delivery has stopped for a reason that is decided in its receiver's error store.
pub fn is_with_receiver(reason: &str) -> bool {
    matches!(reason, "parked" | "held" | "too_old")
}

/// Explains one delivery, for which it can name exactly what to look up.
pub fn one_delivery(it: &Delivery) -> Option<String> {
    if let (Some("no_agreement"), Some(destination)) = (it.reason.as_deref(), &it.destination) {
        return Some(format!(
            "It was routed to {destination}, which its [send] table no longer lists. Put that back. If it was a mistake, resolve this as cancelled by force, and enqueue it under a new ID."
        ));
    }
    let words = delivery(&it.state, it.reason.as_deref())?;
    if it.look_up.is_empty() {
        return Some(words);
    }
    let places = it.look_up.iter().map(|it| format!("`{}` at {}", it.key, it.destination));
    let places = Vec::from_iter(places).join(" and ");
    Some(words.replace("it up at the destination", &format!("up {places}")))
}

/// When a delivery's next attempt starts. Nobody knows that while something holds it.
pub fn next_attempt_at(it: &Delivery) -> Option<Time> {
    let is_held = matches!(it.reason.as_deref(), Some("held_back" | "paused" | "no_agreement"));
    it.due_at.filter(|_| it.state == "pending" && !is_held)
}

/// The warning before requests in doubt are sent again. Each example is a key and a destination.
pub fn may_happen_twice(count: i64, examples: &[(String, String)]) -> String {
    let places =
        Vec::from_iter(examples.iter().map(|(key, to)| format!("`{key}` at {to}"))).join(", ");
    let others = if count > examples.len() as i64 { " and the others" } else { "" };
    let (which, them) = match count {
        1 => ("This request".to_owned(), "it"),
        _ => (format!("{} of these requests", number(count)), "them"),
    };
    format!(
        "{which} may have been applied already. If you send {them} again, it may happen twice. \
         Look up {places}{others} first, and record what you found."
    )
}

/// How a bulk decision stands.
pub fn job(job: &Report) -> String {
    let worker = if job.decision.starts_with("errors/") { "consumer" } else { "relay" };
    let left = number(job.left());
    let time_left = job.seconds_left.map(|it| format!(", about {}", about(it))).unwrap_or_default();
    let skipped: i64 = job.skipped.values().sum();
    match (job.state, &job.stopped_by, job.rate.or(job.per_second)) {
        (Stage::Running, Some(by), _) => format!("Stopped by {by}. Taking back the {left} left."),
        (Stage::Running | Stage::Waiting, _, Some(rate)) if job.is_replay() => {
            format!("Replaying at {} a second: {left} left{time_left}.", per_second(rate))
        }
        (Stage::Running, ..) => format!("Saving the decision, a batch at a time: {left} left."),
        (Stage::Waiting, ..) => format!("Waiting for a running {worker} to finish: {left} left."),
        (Stage::Stopped, Some(by), _) if job.withdrawn > 0 => format!(
            "Stopped by {by}. {} were taken back, and wait for a decision as before.",
            number(job.withdrawn)
        ),
        (Stage::Stopped, Some(by), _) => format!("Stopped by {by}. What was done is kept."),
        (Stage::Stopped, ..) => "An error stopped it. What was done is kept, and making the same decision again does the rest.".to_owned(),
        (Stage::Done, ..) if job.changed == 0 => "Nothing was changed.".to_owned(),
        (Stage::Done, ..) if job.failed_again > 0 => {
            format!("Done, but {} failed again.", number(job.failed_again))
        }
        (Stage::Done, ..) if skipped > 0 => {
            format!("Done, except for {} that had to be left alone.", number(skipped))
        }
        (Stage::Done, ..) => "Done.".to_owned(),
    }
}

fn cause(reason: &str) -> Option<&'static str> {
    Some(match reason {
        "no_agreement" => {
            "Nothing says where to send this type. Add a [send] table for it to the relay's configuration."
        }
        "paused" => "An operator has paused it. It is sent once the pause ends.",
        "waiting_for_turn" => {
            "An earlier operation with the same ordering key has to finish first."
        }
        "held_back" => {
            "It is due, and waits for its step's limits or circuit breaker to let it go. Waiting costs it no attempts."
        }
        "overdue" => {
            "No answer came within the timeout. The relay finds out what happened before it sends it again."
        }
        "delayed" => "It was enqueued to be sent later.",
        "transient" => "The destination reported a temporary failure.",
        "absent" => "A check found no trace of the last attempt at the destination.",
        "never_arrived" => "The last attempt did not reach the destination.",
        "unknown" => {
            "The outcome of the last attempt is unknown, and the destination recognises a repeat."
        }
        "lost_by_receiver" => {
            "The receiver completed it once but no longer knows of it, as happens after a restore."
        }
        "operator" => "An operator asked for it to be sent again.",
        "operator_despite_age" => {
            "An operator asked for it to be sent again, although the destination may no longer recognise a repeat."
        }
        "exhausted" => "All the attempts that max_attempts allows have been used.",
        "deadline" => "Its deadline would have passed before the next attempt.",
        "replay_not_allowed" => {
            "No answer settled the request, and the agreement does not allow sending it again."
        }
        "dedup_window_over" => {
            "The destination may have forgotten the idempotency key by now, so a repeat could apply it twice."
        }
        "parked" => {
            "The receiver could not apply it, and keeps it in its error store. Fix the cause, and replay it there."
        }
        "held" => {
            "An operator at the receiver has taken it over. It is settled when they replay or discard its error record."
        }
        "too_old" => {
            "The receiver's inbox does not go back far enough to tell whether it was applied. Look for its effect, then replay its error record there, or discard that and resolve this delivery."
        }
        "refused" => {
            "The broker or the endpoint refused it because of the message itself or of our configuration."
        }
        "redirected" => {
            "The endpoint answered with a redirect, which it may have sent after applying the request."
        }
        "sender_restored" => {
            "A database went back in time, so attempts may have been made that are missing from this log."
        }
        "url_changed" => {
            "The step's URL has changed, and the new endpoint may know nothing of a request to the old one."
        }
        "erased" => "Its payload has been erased, so it cannot be sent again.",
        "cancelling" => {
            "An operator has cancelled it. That is final once the receiver has promised never to apply it."
        }
        "resolving" => {
            "An operator has resolved it. That is final once the receiver has promised never to apply it."
        }
        "by_hand" => "An operator settled it.",
        "unverified" => {
            "An operator settled it by force. The receiver has not promised to leave it unapplied."
        }
        _ => return None,
    })
}

/// What happens next to an error record.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outlook {
    Resolved,
    Discarded,
    Replaying,
    SenderRetries,
    NeedsDecision,
}

/// What happens next to a record, with the sentences that say so.
pub fn record(record: &Summary) -> (Outlook, String) {
    let is_retried =
        record.owner == "sender" && matches!(&*record.reason, "transient" | "no_handler");
    let (outlook, sentence) = match &*record.state {
        "resolved" => {
            (Outlook::Resolved, "The inbox has an outcome for it. Nothing is left to do.")
        }
        "discarded" => (
            Outlook::Discarded,
            "This was discarded. It will not be applied, even if it arrives again.",
        ),
        _ if record.replay_at.is_some() => {
            (Outlook::Replaying, "A consumer that has its handler will run it again.")
        }
        _ if record.kind == onceward_protocol::pack::TYPE => (
            Outlook::NeedsDecision,
            "Its sender sends the operations in this pack again by itself. Find out what damaged it, and discard it.",
        ),
        _ if is_retried => (
            Outlook::SenderRetries,
            "Its sender retries it until its attempts or its deadline run out. If you decide here, the sender stops retrying.",
        ),
        _ => {
            let sentence = format!(
                "Nobody will try this again until a person decides. {}",
                remedy(&record.reason)
            );
            return (Outlook::NeedsDecision, sentence);
        }
    };
    (outlook, sentence.to_owned())
}

fn remedy(reason: &str) -> &'static str {
    match reason {
        "conflict" => {
            "Its ID is known with another type or payload, so a replay would conflict again. Amend it under a new ID, or discard it."
        }
        "too_old" => {
            "The inbox no longer remembers whether it was applied. Look for its effect before you replay it."
        }
        "no_id" | "undecodable" => {
            "It has no usable ID to deduplicate on. Amend it to give it one, or discard it."
        }
        "invalid" => "Fix the handler and replay it, or amend the payload.",
        _ => "Fix the cause and replay it. The inbox keeps it from taking effect twice.",
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_reason_of_a_delivery_has_a_sentence() {
        let unexplained =
            crate::operations::reasons().filter(|reason| super::cause(reason).is_none());
        assert_eq!(Vec::from_iter(unexplained), [""; 0]);
    }
}
