use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::policy::Retry;
use crate::receipt::{Answer, Reason, Status};

const TRANSIENT: DeliveryEvent = DeliveryEvent::Transient { retry_after: None };
const UNKNOWN: DeliveryEvent = DeliveryEvent::Unknown { retry_after: None };
const IDEMPOTENT: DestinationKind = http(Replay::Idempotent { dedup_window: secs(600) }, false);
const IF_ABSENT: DestinationKind = http(Replay::IfAbsent { settle: secs(60) }, true);
const NEVER: DestinationKind = http(Replay::Never, false);

const fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

const fn http(replay: Replay, status_url: bool) -> DestinationKind {
    DestinationKind::Http { replay, status_url }
}

fn at(seconds: u64) -> Time {
    Time::UNIX_EPOCH + secs(seconds)
}

fn absent(seconds: u64) -> DeliveryEvent {
    DeliveryEvent::Absent { as_of: at(seconds) }
}

/// A delivery with 3 attempts, a 30 second timeout and a deadline of 1,000 seconds.
struct Delivery {
    policy: RetryPolicy,
    stored: DeliveryState,
}

impl Delivery {
    /// Its first attempt left at second 0.
    fn sent(destination_kind: DestinationKind) -> Self {
        let retry = Retry::default().max_attempts(3).deadline(secs(1000));
        let stored = DeliveryState::new(at(0));
        let mut delivery =
            Self { policy: RetryPolicy { destination_kind, retry, timeout: secs(30) }, stored };
        assert_eq!(delivery.due(0), Action::Attempt);
        delivery
    }

    fn rule(&self, now: u64) -> Rule<'_> {
        Rule { policy: &self.policy, now: at(now), jitter: 1.0 }
    }

    fn due(&mut self, now: u64) -> Action {
        let (action, stored) = self.rule(now).on_due(&self.stored);
        self.stored = stored;
        action
    }

    fn learns(&mut self, now: u64, event: DeliveryEvent) -> (State, Option<StateReason>) {
        self.stored = self.rule(now).on_event(&self.stored, self.stored.attempt, event);
        (self.stored.state, self.stored.reason)
    }

    fn accepts(&mut self, now: u64, command: OperatorCommand) -> bool {
        self.rule(now).on_command(&self.stored, command).map(|stored| self.stored = stored).is_ok()
    }

    /// Spends the whole budget, with the given event after each attempt.
    fn exhaust(&mut self, event: DeliveryEvent) -> (State, Option<StateReason>) {
        for now in [10, 20] {
            assert_eq!(self.learns(now - 9, event).0, State::Pending);
            assert_eq!(self.due(now), Action::Attempt);
        }
        self.learns(21, event)
    }
}

#[test]
fn a_transient_failure_backs_off_and_honours_retry_after() {
    let mut delivery = Delivery::sent(DestinationKind::Receiver);
    delivery.learns(1, TRANSIENT);
    assert_eq!(delivery.stored.due_at, Some(at(2)));
    delivery.due(2);
    delivery.learns(3, DeliveryEvent::Transient { retry_after: Some(secs(100)) });
    assert_eq!(delivery.stored.due_at, Some(at(103)));
}

#[test]
fn a_spent_budget_is_failed_with_proof_and_uncertain_without() {
    assert_eq!(
        Delivery::sent(DestinationKind::Receiver).exhaust(TRANSIENT),
        (State::Failed, Some(StateReason::Exhausted))
    );
    assert_eq!(
        Delivery::sent(DestinationKind::Receiver).exhaust(absent(0)),
        (State::Uncertain, Some(StateReason::Exhausted))
    );
    assert_eq!(
        Delivery::sent(IDEMPOTENT).exhaust(UNKNOWN),
        (State::Uncertain, Some(StateReason::Exhausted))
    );
}

#[test]
fn parked_and_held_fail_at_once_and_too_old_is_uncertain() {
    let learns = |event| Delivery::sent(DestinationKind::Receiver).learns(1, event);
    assert_eq!(learns(DeliveryEvent::Parked), (State::Failed, Some(StateReason::Parked)));
    assert_eq!(learns(DeliveryEvent::Held), (State::Failed, Some(StateReason::Held)));
    assert_eq!(learns(DeliveryEvent::TooOld), (State::Uncertain, Some(StateReason::TooOld)));
}

#[test]
fn an_operators_hold_on_what_is_too_old_is_no_proof_that_it_was_not_applied() {
    let held = |reason| Answer { status: Status::Held, ..Answer::failed(reason, "", None) };
    assert_eq!(DeliveryEvent::from_answer(&held(Reason::TooOld), at(0)), DeliveryEvent::TooOld);
    assert_eq!(DeliveryEvent::from_answer(&held(Reason::Invalid), at(0)), DeliveryEvent::Held);
}

#[test]
fn silence_leads_to_a_check_and_in_progress_to_a_wait_even_past_the_deadline() {
    let mut delivery = Delivery::sent(DestinationKind::Receiver);
    assert_eq!(delivery.due(5000), Action::Check);
    assert_eq!(delivery.learns(5001, DeliveryEvent::InProgress).0, State::Sent);
    assert_eq!((delivery.stored.attempt, delivery.stored.due_at), (1, Some(at(5031))));
    assert_eq!(
        delivery.learns(5032, absent(5032)),
        (State::Uncertain, Some(StateReason::Deadline))
    );
}

#[test]
fn an_event_about_an_earlier_attempt_starts_nothing_unless_it_is_final() {
    let mut delivery = Delivery::sent(DestinationKind::Receiver);
    delivery.learns(40, absent(40));
    delivery.due(50);
    let rule = delivery.rule(51);
    for event in [
        TRANSIENT,
        absent(51),
        DeliveryEvent::Parked,
        DeliveryEvent::Held,
        DeliveryEvent::TooOld,
        DeliveryEvent::NeverArrived,
    ] {
        assert_eq!(rule.on_event(&delivery.stored, 1, event), delivery.stored, "{event:?}");
    }
    assert_eq!(
        rule.on_event(&delivery.stored, 1, DeliveryEvent::Completed).state,
        State::Completed
    );
    assert_eq!(rule.on_event(&delivery.stored, 1, DeliveryEvent::Rejected).state, State::Rejected);
}

#[test]
fn late_evidence_settles_a_stop_but_never_restarts_it() {
    let mut delivery = Delivery::sent(DestinationKind::Receiver);
    delivery.exhaust(absent(0));
    assert_eq!(delivery.learns(30, absent(30)).0, State::Uncertain);
    assert_eq!(delivery.learns(31, TRANSIENT).0, State::Failed);
    assert_eq!(delivery.due(100), Action::Check);
    assert_eq!(delivery.learns(101, DeliveryEvent::Completed).0, State::Completed);
}

#[test]
fn what_never_arrived_is_free_and_an_outage_expires_nothing_for_a_receiver() {
    let mut delivery = Delivery::sent(DestinationKind::Receiver);
    for now in (1..20).map(|round| round * 5000) {
        assert_eq!(delivery.learns(now - 4000, DeliveryEvent::NeverArrived).0, State::Pending);
        assert_eq!(delivery.stored.spent, 0);
        assert_eq!(delivery.due(now), Action::Attempt);
    }
    assert_eq!(Delivery::sent(NEVER).learns(1, DeliveryEvent::NeverArrived).0, State::Pending);
    assert_eq!(
        Delivery::sent(NEVER).learns(1000, DeliveryEvent::NeverArrived),
        (State::Failed, Some(StateReason::Deadline))
    );
}

#[test]
fn an_unknown_outcome_that_may_not_be_replayed_stops_at_once() {
    assert_eq!(
        Delivery::sent(NEVER).learns(1, UNKNOWN),
        (State::Uncertain, Some(StateReason::ReplayNotAllowed))
    );
    let mut abandoned = Delivery::sent(NEVER);
    assert_eq!((abandoned.due(31), abandoned.stored.state), (Action::None, State::Uncertain));
}

#[test]
fn a_wait_past_the_deadline_stops_now() {
    for wait in [secs(1000), Duration::MAX] {
        let retry_after = Some(wait);
        assert_eq!(
            Delivery::sent(DestinationKind::Receiver)
                .learns(1, DeliveryEvent::Transient { retry_after })
                .0,
            State::Failed
        );
        assert_eq!(
            Delivery::sent(IDEMPOTENT).learns(1, DeliveryEvent::Unknown { retry_after }).0,
            State::Uncertain
        );
        assert_eq!(
            Delivery::sent(IF_ABSENT).learns(1, DeliveryEvent::Unknown { retry_after }).0,
            State::Uncertain
        );
    }
}

#[test]
fn a_retry_that_was_held_up_past_the_dedup_window_does_not_leave() {
    let mut delivery = Delivery::sent(IDEMPOTENT);
    assert_eq!(delivery.learns(1, UNKNOWN).0, State::Pending);
    assert_eq!(delivery.due(580), Action::None);
    assert_eq!(
        (delivery.stored.state, delivery.stored.reason),
        (State::Uncertain, Some(StateReason::DedupWindowOver))
    );
}

#[test]
fn a_refusal_does_not_clear_the_doubt_about_an_earlier_request() {
    assert_eq!(Delivery::sent(IDEMPOTENT).learns(1, DeliveryEvent::Refused).0, State::Failed);
    let mut delivery = Delivery::sent(IDEMPOTENT);
    delivery.learns(1, UNKNOWN);
    delivery.due(5);
    assert_eq!(delivery.learns(6, DeliveryEvent::Refused).0, State::Uncertain);
}

#[test]
fn absence_counts_only_if_seen_a_settle_after_the_lease_ended() {
    let mut delivery = Delivery::sent(IF_ABSENT);
    assert_eq!(delivery.learns(5, absent(5)).0, State::Sent);
    assert_eq!(delivery.stored.due_at, Some(at(90)));
    assert_eq!(delivery.learns(95, absent(89)).0, State::Sent);
    assert_eq!(delivery.learns(96, absent(95)), (State::Pending, Some(StateReason::Absent)));
}

#[test]
fn a_completed_delivery_reopens_only_when_a_recheck_was_asked_for() {
    let mut delivery = Delivery::sent(DestinationKind::Receiver);
    delivery.learns(1, DeliveryEvent::Completed);
    assert_eq!(delivery.learns(2, absent(2)).0, State::Completed);
    delivery.stored.due_at = Some(at(3));
    assert_eq!(delivery.learns(3, DeliveryEvent::TooOld).0, State::Completed);
    delivery.stored.due_at = Some(at(9000));
    assert_eq!(
        delivery.learns(9000, absent(9000)),
        (State::Pending, Some(StateReason::LostByReceiver))
    );
    assert_eq!(delivery.due(9000), Action::Attempt);
}

#[test]
fn a_persons_replay_gets_a_new_budget_and_outlives_stale_answers() {
    let mut delivery = Delivery::sent(DestinationKind::Receiver);
    delivery.learns(1, DeliveryEvent::Parked);
    assert!(delivery.accepts(5000, OperatorCommand::Replay { despite_risk: false }));
    assert_eq!(delivery.learns(5000, DeliveryEvent::Parked).0, State::Pending);
    assert_eq!(delivery.due(5000), Action::Attempt);
    assert_eq!(delivery.learns(5001, TRANSIENT).0, State::Pending);
}

#[test]
fn a_replay_that_could_double_an_effect_needs_the_risk_accepted() {
    for (destination_kind, now, is_safe) in
        [(NEVER, 2, false), (IDEMPOTENT, 30, true), (IDEMPOTENT, 700, false)]
    {
        let mut delivery = Delivery::sent(destination_kind);
        delivery.learns(1, DeliveryEvent::Redirected);
        assert_eq!(delivery.accepts(now, OperatorCommand::Replay { despite_risk: false }), is_safe);
        assert!(delivery.accepts(now, OperatorCommand::Replay { despite_risk: true }));
    }
}

#[test]
fn only_the_receivers_answer_makes_a_resolve_final_and_nothing_is_sent_meanwhile() {
    let mut delivery = Delivery::sent(DestinationKind::Receiver);
    delivery.learns(1, TRANSIENT);
    assert!(
        delivery
            .accepts(1, OperatorCommand::Resolve { resolution: Resolution::Applied, force: false })
    );
    for event in [absent(2), TRANSIENT, DeliveryEvent::Parked] {
        assert_eq!(delivery.due(100), Action::Check);
        assert_eq!(delivery.learns(100, event), (State::Sent, Some(StateReason::Resolving)));
    }
    assert_eq!(
        delivery.learns(101, DeliveryEvent::Cancelled),
        (State::Completed, Some(StateReason::ByHand))
    );
}

#[test]
fn a_cancel_loses_to_an_effect_and_never_guesses_about_a_request() {
    let mut delivery = Delivery::sent(DestinationKind::Receiver);
    assert!(delivery.accepts(1, OperatorCommand::Cancel));
    assert_eq!(delivery.learns(2, DeliveryEvent::Completed), (State::Completed, None));
    let mut request = Delivery::sent(NEVER);
    assert!(!request.accepts(1, OperatorCommand::Cancel));
    request.learns(2, UNKNOWN);
    assert!(!request.accepts(3, OperatorCommand::Cancel));
}

#[test]
fn a_reopened_rejection_is_not_closed_again_by_its_own_echo() {
    let mut delivery = Delivery::sent(DestinationKind::Receiver);
    delivery.learns(1, DeliveryEvent::Rejected);
    assert!(delivery.accepts(2, OperatorCommand::Reopen));
    assert_eq!(delivery.learns(2, DeliveryEvent::Rejected).0, State::Pending);
    delivery.due(3);
    assert_eq!(delivery.learns(4, DeliveryEvent::Rejected).0, State::Rejected);
}

#[test]
fn an_endpoints_rejection_of_one_attempt_says_nothing_of_the_next() {
    let mut delivery = Delivery::sent(IF_ABSENT);
    delivery.learns(95, absent(95));
    assert_eq!(delivery.due(100), Action::Attempt);
    assert_eq!(
        delivery.rule(101).on_event(&delivery.stored, 1, DeliveryEvent::Rejected),
        delivery.stored
    );
    assert_eq!(delivery.learns(102, DeliveryEvent::Rejected).0, State::Rejected);
}

#[test]
fn a_failure_that_the_receiver_no_longer_remembers_is_uncertain() {
    let failed = |event| {
        let mut delivery = Delivery::sent(DestinationKind::Receiver);
        assert_eq!(delivery.learns(1, event).0, State::Failed);
        delivery
    };
    assert_eq!(
        failed(DeliveryEvent::Held).learns(9, DeliveryEvent::TooOld),
        (State::Uncertain, Some(StateReason::TooOld))
    );
    let mut cancelling = failed(DeliveryEvent::Held);
    assert!(cancelling.accepts(2, OperatorCommand::Cancel));
    assert_eq!(
        cancelling.learns(9, DeliveryEvent::TooOld),
        (State::Uncertain, Some(StateReason::Cancelling))
    );
    // This one never left.
    assert_eq!(failed(DeliveryEvent::Refused).learns(9, DeliveryEvent::TooOld).0, State::Failed);
}

#[test]
fn a_restore_brings_back_as_failed_only_what_the_receiver_had_cancelled() {
    let mut discarded = Delivery::sent(DestinationKind::Receiver);
    discarded.learns(1, DeliveryEvent::Cancelled);
    assert_eq!(discarded.learns(2, DeliveryEvent::Restored).0, State::Failed);
    let mut forced = Delivery::sent(DestinationKind::Receiver);
    assert!(
        forced.accepts(
            1,
            OperatorCommand::Resolve { resolution: Resolution::Cancelled, force: true }
        )
    );
    assert_eq!(forced.learns(2, DeliveryEvent::Restored).0, State::Uncertain);
    let mut by_hand = Delivery::sent(DestinationKind::Receiver);
    assert!(by_hand.accepts(1, OperatorCommand::Cancel));
    by_hand.learns(2, DeliveryEvent::Cancelled);
    assert_eq!(by_hand.learns(3, DeliveryEvent::Restored).0, State::Cancelled);
}

#[test]
fn a_delivery_that_has_been_asked_about_goes_behind_those_that_have_not() {
    let mut delivery = Delivery::sent(DestinationKind::Receiver);
    assert_eq!((delivery.due(500), delivery.stored.due_at), (Action::Check, Some(at(500))));
}

#[test]
fn a_rejected_request_settles_the_operation_only_if_no_earlier_one_is_in_doubt() {
    let repeated = || {
        let mut delivery = Delivery::sent(IDEMPOTENT);
        delivery.learns(1, UNKNOWN);
        delivery.due(5);
        delivery
    };
    let event = DeliveryEvent::RequestRejected;
    assert_eq!(Delivery::sent(IDEMPOTENT).learns(1, event), (State::Rejected, None));
    assert_eq!(repeated().learns(6, event), (State::Uncertain, Some(StateReason::Refused)));
    assert_eq!(repeated().learns(6, DeliveryEvent::Rejected), (State::Rejected, None));

    // An attempt in between that never arrived does not clear the doubt.
    let mut delivery = repeated();
    delivery.learns(6, DeliveryEvent::NeverArrived);
    assert_eq!(delivery.due(20), Action::Attempt);
    assert_eq!(delivery.learns(21, event).0, State::Uncertain);
}

#[test]
fn a_rejected_repeat_is_asked_about_and_never_sent_again() {
    for (answer, state) in
        [(DeliveryEvent::Completed, State::Completed), (absent(500), State::Uncertain)]
    {
        let mut delivery = Delivery::sent(IF_ABSENT);
        delivery.learns(95, absent(95));
        delivery.due(100);
        assert_eq!(delivery.learns(101, DeliveryEvent::RequestRejected).0, State::Sent);
        assert_eq!(delivery.due(101), Action::Check);
        assert_eq!(delivery.learns(102, DeliveryEvent::InProgress).0, State::Sent);
        assert_eq!(delivery.learns(500, answer).0, state);
    }
}

#[test]
fn a_person_can_correct_a_rejection_and_its_echo_does_not_undo_that() {
    for destination_kind in [NEVER, DestinationKind::Receiver] {
        for (resolution, state) in
            [(Resolution::Applied, State::Completed), (Resolution::Cancelled, State::Cancelled)]
        {
            let mut delivery = Delivery::sent(destination_kind);
            delivery.learns(1, DeliveryEvent::Rejected);
            assert!(delivery.accepts(2, OperatorCommand::Resolve { resolution, force: false }));
            assert_eq!(
                delivery.learns(3, DeliveryEvent::Rejected),
                (state, Some(StateReason::ByHand))
            );
        }
    }
}

const RESTORED: (State, Option<StateReason>) =
    (State::Uncertain, Some(StateReason::SenderRestored));

impl Delivery {
    /// It has never been tried, and is due at the given second.
    fn untried(destination_kind: DestinationKind, due_at: u64) -> Self {
        Self { stored: DeliveryState::new(at(due_at)), ..Self::sent(destination_kind) }
    }

    fn doubted(&mut self, now: u64, since: u64) -> (State, Option<StateReason>) {
        self.stored = self.rule(now).on_doubt(&self.stored, at(since));
        assert_eq!(self.rule(now).on_doubt(&self.stored, at(since)), self.stored, "not idempotent");
        (self.stored.state, self.stored.reason)
    }
}

#[test]
fn a_forgotten_request_is_repeated_only_inside_the_window_that_began_with_the_doubt() {
    let mut inside = Delivery::untried(IDEMPOTENT, 500);
    inside.doubted(500, 0);
    assert_eq!(inside.due(500), Action::Attempt);
    assert_eq!(inside.learns(501, DeliveryEvent::RequestRejected).0, State::Uncertain);

    let mut held_up = Delivery::untried(IDEMPOTENT, 500);
    held_up.doubted(500, 0);
    assert_eq!((held_up.due(580), held_up.stored.state), (Action::None, State::Uncertain));
    assert_eq!(Delivery::untried(IDEMPOTENT, 580).doubted(580, 0), RESTORED);
    assert_eq!(Delivery::untried(IDEMPOTENT, 580).doubted(10, 0), RESTORED);
}

#[test]
fn a_forgotten_request_is_asked_about_until_it_can_no_longer_arrive() {
    let mut delivery = Delivery::untried(IF_ABSENT, 100);
    delivery.doubted(100, 0);
    assert_eq!(delivery.due(100), Action::Check);
    assert_eq!(delivery.learns(101, absent(100)).0, State::Sent);
    assert_eq!(delivery.stored.due_at, Some(at(190)));
    assert_eq!(delivery.learns(191, absent(190)), (State::Pending, Some(StateReason::Absent)));
    assert_eq!((delivery.due(200), delivery.stored.attempt), (Action::Attempt, 1));
}

#[test]
fn a_doubt_does_not_make_a_delivery_due_or_start_its_deadline() {
    for due_at in [None, Some(at(5000))] {
        let mut delivery = Delivery::untried(IF_ABSENT, 0);
        delivery.stored.due_at = due_at;
        assert_eq!((delivery.doubted(10, 0).0, delivery.stored.due_at), (State::Pending, due_at));
        assert_eq!(delivery.due(5000), Action::Check);
        assert_eq!(delivery.learns(5001, absent(5000)).0, State::Pending);
    }
}

#[test]
fn a_late_answer_to_the_logged_attempt_says_nothing_of_a_forgotten_one() {
    for event in
        [DeliveryEvent::NeverArrived, DeliveryEvent::RequestRejected, DeliveryEvent::Rejected]
    {
        let mut asked = Delivery::sent(IF_ABSENT);
        asked.doubted(10, 5);
        assert_eq!((asked.learns(11, event).0, asked.due(40)), (State::Sent, Action::Check));
        let mut stopped = Delivery::sent(NEVER);
        stopped.doubted(10, 5);
        assert_eq!(stopped.learns(11, event), RESTORED);
    }
}

#[test]
fn a_doubt_stops_what_may_not_be_repeated_and_restarts_nothing() {
    for destination_kind in [NEVER, http(Replay::Never, true)] {
        assert_eq!(Delivery::untried(destination_kind, 10).doubted(10, 0), RESTORED);
    }
    let mut failed = Delivery::sent(IDEMPOTENT);
    failed.learns(1, DeliveryEvent::Refused);
    assert_eq!(failed.doubted(10, 5), RESTORED);

    // The person accepted the risk for one repeat, which the forgotten history may have made.
    assert!(failed.accepts(700, OperatorCommand::Replay { despite_risk: true }));
    assert_eq!(failed.doubted(710, 700), RESTORED);

    let mut completed = Delivery::sent(NEVER);
    completed.learns(1, DeliveryEvent::Completed);
    assert_eq!(completed.doubted(10, 0), (State::Completed, None));
    assert_eq!(Delivery::sent(DestinationKind::Receiver).doubted(10, 0), (State::Sent, None));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_order_of_events_strands_a_delivery_overspends_or_undoes_a_completion(
        destination_kind in prop::sample::select(vec![DestinationKind::Receiver, DestinationKind::Exchange, NEVER, IDEMPOTENT, IF_ABSENT]),
        events in prop::collection::vec((0..100u64, prop::option::of(prop::sample::select(vec![
            TRANSIENT, UNKNOWN, absent(500), DeliveryEvent::InProgress, DeliveryEvent::NeverArrived, DeliveryEvent::Interrupted, DeliveryEvent::Completed,
        ]))), 1..40),
    ) {
        let mut delivery = Delivery::sent(destination_kind);
        let mut now = 0;
        for (wait, event) in events {
            now += wait;
            let before = delivery.stored.clone();
            match event {
                Some(event) => drop(delivery.learns(now, event)),
                None if before.due_at.is_some_and(|due| due <= at(now)) => drop(delivery.due(now)),
                None => {}
            }
            let stored = &delivery.stored;
            prop_assert!(stored.spent <= 3);
            prop_assert!(stored.due_at.is_some() || stored.state.is_final() || stored.state.is_stopped());
            prop_assert!(before.state != State::Completed || stored.state == State::Completed);
            prop_assert!(!before.state.is_stopped() || stored.attempt == before.attempt);
        }
    }
}
