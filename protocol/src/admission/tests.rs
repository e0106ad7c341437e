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

fn failed(reason: Reason, attempt: Option<i32>, owner: Owner) -> Known {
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
    Known { records: vec![record], ..Known::default() }
}

fn asked(known: &Known, body: &str, attempt: i32) -> Answer {
    let fingerprint = message(body, None).fingerprint;
    known.answer(
        &Question {
            id: "x".into(),
            fingerprint,
            attempt,
            first_sent: Time::UNIX_EPOCH,
            reopens: 0,
        },
        false,
    )
}

#[test]
fn only_an_attempt_above_the_recorded_failure_runs() {
    let known = failed(Reason::Transient, Some(2), Owner::Sender);
    for attempt in [1, 2] {
        assert!(matches!(
            known.admit(&message("a", Some(attempt)), FRESH),
            Admission::Recorded(_)
        ));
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
    let settled = Known {
        settled: Some((message("a", None).fingerprint, Status::Completed.into())),
        ..Known::default()
    };
    for known in [&settled, &failed(Reason::HandlerError, Some(1), Owner::Sender)] {
        assert!(matches!(
            known.admit(&message("b", Some(1)), FRESH),
            Admission::Park(Reason::Conflict, _)
        ));
    }
    assert_eq!(asked(&settled, "b", 1).reason, Some(Reason::Conflict));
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
    let admit = |known: Known, source| {
        Known { purged_up_to: Some(Time::UNIX_EPOCH), ..known }
            .admit(&message("a", Some(2)), source)
    };
    let too_old = Admission::Park(Reason::TooOld, TOO_OLD);
    assert_eq!(admit(Known::default(), FRESH), too_old);
    assert_eq!(admit(failed(Reason::TooOld, Some(1), Owner::Sender), FRESH), too_old);
    assert_eq!(admit(failed(Reason::Transient, Some(1), Owner::Sender), FRESH), Admission::Run);
    assert_eq!(admit(failed(Reason::TooOld, Some(1), Owner::Operator), REPLAY), Admission::Run);
}
