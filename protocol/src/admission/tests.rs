use super::*;
use crate::identity::Hash;

const FRESH: Source = Source::Broker { redelivered: false };
const AGAIN: Source = Source::Broker { redelivered: true };
const REPLAY: Source = Source::Replay { key: 7, failures: 1 };

fn message(body: &str, attempt: Option<i32>) -> Envelope {
    Envelope {
        sender: "orders".into(),
        id: "x".into(),
        fingerprint: Fingerprint { kind: "t".into(), sha256: Hash::of(body.as_bytes()) },
        attempt,
        first_sent: Some(Time::UNIX_EPOCH),
        enqueued: None,
        sender_owns_retries: attempt.is_some(),
        despite_age: false,
        reopens: 0,
    }
}

fn failed(reason: Reason, attempt: Option<i32>, owner: Owner) -> InboxState {
    let record = Record {
        key: 7,
        fingerprint: message("a", None).fingerprint,
        reason,
        error: "no".into(),
        attempt,
        owner,
        failures: 1,
        replaying: owner == Owner::Operator,
        retry_after_ms: None,
    };
    InboxState { records: vec![record], ..InboxState::default() }
}

fn question(body: &str, attempt: i32) -> Question {
    let fingerprint = message(body, None).fingerprint;
    Question { id: "x".into(), fingerprint, attempt, first_sent: Time::UNIX_EPOCH, reopens: 0 }
}

fn asked(known: &InboxState, body: &str, attempt: i32) -> Answer {
    known.answer(&question(body, attempt), false)
}

#[test]
fn what_is_settled_is_answered_from_the_inbox_and_can_be_neither_run_nor_cancelled() {
    for status in [Status::Completed, Status::Rejected, Status::Cancelled] {
        let settled = Some((message("a", None).fingerprint, status.into()));
        let known = InboxState { settled, ..InboxState::default() };
        assert_eq!(known.admit(&message("a", Some(2)), FRESH), Admission::Duplicate(status.into()));
        assert_eq!(asked(&known, "a", 2), status.into());
        assert_eq!(known.cancellation(&question("a", 2)), Cancellation::TooLate(status.into()));
    }
}

#[test]
fn only_an_attempt_above_the_recorded_failure_runs() {
    let known = failed(Reason::Transient, Some(2), Owner::Sender);
    for attempt in [1, 2] {
        assert!(matches!(known.admit(&message("a", Some(attempt)), FRESH), Admission::Recorded(_)));
    }
    assert_eq!(known.admit(&message("a", Some(3)), AGAIN), Admission::Run);
    assert_eq!(asked(&known, "a", 2).status, Status::Transient);
    assert_eq!(asked(&known, "a", 3).status, Status::Absent);
}

#[test]
fn without_attempt_numbers_a_new_publish_runs_and_a_redelivery_does_not() {
    let known = failed(Reason::HandlerError, None, Owner::Nobody);
    assert_eq!(known.admit(&message("a", None), FRESH), Admission::Run);
    assert!(matches!(known.admit(&message("a", None), AGAIN), Admission::Recorded(_)));
}

#[test]
fn another_payload_is_a_conflict_and_is_not_given_the_first_result() {
    let settled = InboxState {
        settled: Some((message("a", None).fingerprint, Status::Completed.into())),
        ..InboxState::default()
    };
    for known in [&settled, &failed(Reason::HandlerError, Some(1), Owner::Sender)] {
        assert!(matches!(
            known.admit(&message("b", Some(1)), FRESH),
            Admission::Park(Reason::Conflict, _)
        ));
    }
}

/// Adds an inbox row which says that payload "b" has completed under the ID.
fn taken(known: InboxState) -> InboxState {
    InboxState {
        settled: Some((message("b", None).fingerprint, Status::Completed.into())),
        ..known
    }
}

#[test]
fn a_check_is_told_of_a_conflict_only_once_a_record_keeps_the_attempt_out() {
    assert_eq!(asked(&taken(InboxState::default()), "a", 1).status, Status::Absent);
    let recorded = taken(failed(Reason::Conflict, Some(1), Owner::Sender));
    assert_eq!(asked(&recorded, "a", 1).reason, Some(Reason::Conflict));
}

#[test]
fn behind_the_purge_mark_another_payload_is_no_proof_that_this_one_was_not_applied() {
    let purged = |known| taken(InboxState { purged_up_to: Some(Time::UNIX_EPOCH), ..known });
    let known = purged(InboxState::default());
    let too_old = Answer::failed(Reason::TooOld, TOO_OLD, None);
    assert_eq!(
        known.admit(&message("a", Some(1)), FRESH),
        Admission::Park(Reason::TooOld, TOO_OLD)
    );
    assert_eq!(asked(&known, "a", 1), too_old);
    assert_eq!(known.cancellation(&question("a", 1)), Cancellation::TooLate(too_old));
    let recorded_in_time = purged(failed(Reason::Conflict, Some(1), Owner::Sender));
    assert_eq!(recorded_in_time.cancellation(&question("a", 1)), Cancellation::AlreadyBarred);
}

#[test]
fn an_operators_waiting_replay_keeps_a_new_tombstone_out_but_not_a_renewed_one() {
    let known = failed(Reason::HandlerError, Some(1), Owner::Operator);
    assert!(matches!(known.cancellation(&question("a", 1)), Cancellation::TooLate(_)));
    assert_eq!(known.renewal(&question("a", 1)), Cancellation::Tombstone);
}

#[test]
fn a_reopened_rejection_can_be_cancelled_before_its_next_attempt() {
    let known = InboxState {
        settled: Some((message("a", None).fingerprint, Status::Rejected.into())),
        rejected_attempt: Some(1),
        ..InboxState::default()
    };
    let request = |reopens| known.cancellation(&Question { reopens, ..question("a", 1) });
    assert_eq!(request(0), Cancellation::TooLate(Status::Rejected.into()));
    assert_eq!(request(1), Cancellation::Tombstone);
}

#[test]
fn an_operator_holds_off_the_sender_and_each_replay_runs_once() {
    let known = failed(Reason::HandlerError, Some(1), Owner::Operator);
    let held = known.admit(&message("a", Some(2)), FRESH);
    assert!(matches!(held, Admission::Recorded(Answer { status: Status::Held, .. })));
    assert_eq!(known.admit(&message("a", Some(1)), REPLAY), Admission::Run);
    assert_eq!(
        known.admit(&message("a", Some(1)), Source::Replay { key: 7, failures: 0 }),
        Admission::Stale
    );
}

#[test]
fn only_a_real_failure_or_a_person_gets_past_the_purge_mark() {
    let admit = |known: InboxState, source| {
        InboxState { purged_up_to: Some(Time::UNIX_EPOCH), ..known }
            .admit(&message("a", Some(2)), source)
    };
    let too_old = Admission::Park(Reason::TooOld, TOO_OLD);
    assert_eq!(admit(InboxState::default(), FRESH), too_old);
    assert_eq!(admit(failed(Reason::TooOld, Some(1), Owner::Sender), FRESH), too_old);
    assert_eq!(admit(failed(Reason::Transient, Some(1), Owner::Sender), FRESH), Admission::Run);
    assert_eq!(admit(failed(Reason::TooOld, Some(1), Owner::Operator), REPLAY), Admission::Run);
}
