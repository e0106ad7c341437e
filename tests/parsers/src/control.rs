//! Receipts, checks and HTTP answers. Whatever is parsed must also be safe to give to the rule.

use std::time::{Duration, SystemTime};

use onceward_protocol::admission::{Cancellation, InboxState};
use onceward_protocol::policy::{self, DestinationKind, Retry, RetryPolicy};
use onceward_protocol::receipt::{Check, MAX_QUESTIONS, Receipts, Status};
use onceward_protocol::result::MAX_RESULT_BYTES;
use onceward_protocol::rule::{DeliveryEvent, DeliveryState, Rule, State};
use onceward_protocol::text::{self, MAX_ERROR_BYTES};
use onceward_protocol::{Time, http};
use serde::de::IgnoredAny;

pub(crate) fn receipts(bytes: &[u8]) -> bool {
    let Ok(message) = Receipts::parse(bytes).inspect_err(|error| assert_loggable(error)) else {
        return false;
    };
    for receipt in &message.receipts {
        let answer = receipt.answer();
        if let Some(result) = &answer.result {
            assert!(result.json.len() <= MAX_RESULT_BYTES && !result.json.contains('\0'));
            serde_json::from_str::<IgnoredAny>(&result.json).unwrap();
        }
        let error = answer.error.as_deref().unwrap_or_default();
        assert!(error.len() <= MAX_ERROR_BYTES && !error.contains('\0'));
        assert_decidable(receipt.attempt, DeliveryEvent::from_answer(&answer, Time::UNIX_EPOCH));
    }
    let again = Receipts::parse(&serde_json::to_vec(&message).unwrap()).unwrap();
    let answers = |all: &Receipts| all.receipts.iter().map(|it| it.answer()).collect::<Vec<_>>();
    assert_eq!(answers(&again), answers(&message));
    true
}

pub(crate) fn checks(bytes: &[u8]) -> bool {
    let Ok(check) = Check::parse(bytes).inspect_err(|error| assert_loggable(error)) else {
        return false;
    };
    assert!(check.deliveries.len() <= MAX_QUESTIONS);
    for question in &check.deliveries {
        assert!(!question.id.contains('\0') && !question.fingerprint.kind.contains('\0'));
        assert_eq!(InboxState::default().answer(question, false).status, Status::Absent);
        assert_eq!(InboxState::default().cancellation(question), Cancellation::Tombstone);
    }
    let again = Check::parse(&serde_json::to_vec(&check).unwrap()).unwrap();
    assert_eq!(again.deliveries, check.deliveries);
    true
}

/// The input is a `Retry-After` header, and a `Date` header on the next line.
pub(crate) fn retry_after(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let (value, date) = text.split_once('\n').map_or((&*text, None), |(a, b)| (a, Some(b)));
    let retry_after = http::retry_after(value, date, SystemTime::UNIX_EPOCH);
    assert!(retry_after <= Some(policy::LONGEST));
    assert_decidable(1, DeliveryEvent::Transient { retry_after });
    retry_after.is_some()
}

/// The input is a handler's error text. It counts as a value if it is stored unchanged.
pub(crate) fn error_text(bytes: &[u8]) -> bool {
    let error = String::from_utf8_lossy(bytes);
    let (kept, shape) = (text::error(&error), text::shape(&error));
    assert!(kept.len() <= MAX_ERROR_BYTES && !kept.contains('\0'));
    assert!(!shape.contains(|c: char| c.is_ascii_digit() || matches!(c, '\0' | '\n')), "{shape:?}");
    for limit in 3..20 {
        assert!(text::storable(&error, limit).len() <= limit);
    }
    kept == error
}

fn assert_loggable(error: &str) {
    assert!(!error.is_empty() && !error.contains(char::is_control), "{error:?}");
}

/// No attempt number or wait overflows the rule, or makes it schedule into the past.
fn assert_decidable(attempt: i32, event: DeliveryEvent) {
    let (now, timeout) = (Time::UNIX_EPOCH, Duration::from_secs(30));
    let policy = RetryPolicy {
        destination_kind: DestinationKind::Receiver,
        retry: Retry::default(),
        timeout,
    };
    let delivery = DeliveryState {
        state: State::Sent,
        attempt,
        spent: 1,
        reopened_after: 0,
        in_doubt: false,
        first_sent_at: Some(now),
        budget_from: Some(now),
        lease_ends_at: Some(now),
        due_at: Some(now),
        reason: None,
    };
    let delivery = Rule { policy: &policy, now, jitter: 1.0 }.on_event(&delivery, attempt, event);
    assert!(delivery.state.is_final() || delivery.due_at >= Some(now), "{delivery:?}");
}
