use super::*;
use crate::policy::{DestinationKind, Replay, Retry};

const SECOND: Duration = Duration::from_secs(1);
const FAILED: Verdict = Verdict::Failed { is_repeat: false };

fn at(millis: u64) -> Time {
    Time::UNIX_EPOCH + Duration::from_millis(millis)
}

/// A flow with the default retry policy.
struct Bench {
    limits: Limits,
    policy: RetryPolicy,
}

impl Bench {
    fn new(limits: Limits) -> Self {
        let destination_kind = DestinationKind::Http { replay: Replay::Never, status_url: false };
        let policy = RetryPolicy { destination_kind, retry: Retry::new(), timeout: 30 * SECOND };
        Self { limits: Limits { breaker: true, ..limits }, policy }
    }

    fn at(&self, now: Time) -> Control<'_> {
        Control { limits: &self.limits, policy: &self.policy, now }
    }

    fn opened(&self) -> Flow {
        let mut flow = Flow::default();
        (1..=5).for_each(|operation| self.at(at(0)).learn(&mut flow, operation, FAILED));
        flow
    }
}

#[test]
fn a_rate_is_kept_whether_a_flow_is_looked_at_often_or_seldom() {
    let bench = Bench::new(Limits { rate_limit: Some((100, SECOND)), ..Limits::default() });
    for gap in [1, 10, 40] {
        let (mut flow, mut started) = (Flow::default(), 0);
        for control in (0..=2000).step_by(gap).map(|millis| bench.at(at(millis))) {
            let allowed = control.requests(&flow);
            control.start(&mut flow, &[], allowed);
            started += allowed;
        }
        assert_eq!(started, 201, "{gap}");
        assert_eq!(bench.at(at(1_000_000)).requests(&flow), 6, "a pause earns no burst");
    }
}

#[test]
fn a_raised_rate_applies_at_once() {
    let bench = Bench::new(Limits { rate_limit: Some((1, SECOND)), ..Limits::default() });
    let mut flow = Flow { rate_at: Some(at(86_400_000)), ..Flow::default() };
    bench.at(at(0)).start(&mut flow, &[], 0);
    assert_eq!([999, 1000].map(|millis| bench.at(at(millis)).requests(&flow)), [0, 1]);
}

#[test]
fn a_relay_whose_transaction_began_earlier_does_not_turn_the_rate_back() {
    let bench = Bench::new(Limits { rate_limit: Some((1, SECOND)), ..Limits::default() });
    let mut flow = Flow::default();
    bench.at(at(500)).start(&mut flow, &[1], 0);
    bench.at(at(0)).start(&mut flow, &[], 0);
    assert_eq!(bench.at(at(600)).next_check_at(&flow), at(1500));
}

#[test]
fn a_full_flow_or_an_open_breaker_holds_attempts_but_not_checks() {
    let bench = Bench::new(Limits { max_in_flight: Some(3), ..Limits::default() });
    let (control, closed) = (bench.at(at(0)), Flow::default());
    assert_eq!([0, 2, 3, 9].map(|in_flight| control.attempts(&closed, in_flight)), [3, 1, 0, 0]);
    assert_eq!(control.attempts(&bench.opened(), 0), 0);
    assert_eq!(control.requests(&bench.opened()), usize::MAX);
}

#[test]
fn only_five_different_operations_in_a_row_open_the_breaker() {
    let (bench, mut flow) = (Bench::new(Limits::default()), Flow::default());
    let control = bench.at(at(0));
    (0..100).for_each(|round| control.learn(&mut flow, round % 4, FAILED));
    control.learn(&mut flow, 7, Verdict::Answered);
    (4..8).for_each(|operation| control.learn(&mut flow, operation, FAILED));
    assert_eq!(flow.breaker.open_since(), None);
    control.learn(&mut flow, 8, FAILED);
    assert_eq!(flow.breaker.open_since(), Some(at(0)));
}

#[test]
fn probes_go_one_at_a_time_with_waits_that_double_until_one_is_answered() {
    let bench = Bench::new(Limits::default());
    let (mut flow, mut now, mut waits) = (bench.opened(), at(0), Vec::new());
    for operation in 10..21 {
        let next = bench.at(now).next_attempt_at(&flow, 0);
        waits.push((next - now).num_seconds());
        now = next;
        let control = bench.at(now);
        assert_eq!(control.attempts(&flow, 0), 1);
        assert_eq!(flow.breaker.probes_newest(), operation % 2 == 0);
        control.start(&mut flow, &[operation], 0);
        control.learn(&mut flow, 1, FAILED);
        assert_eq!(bench.at(now + 30 * SECOND).attempts(&flow, 0), 0, "the probe is still out");
        control.learn(&mut flow, operation, Verdict::Failed { is_repeat: operation == 11 });
    }
    assert_eq!(waits, [1, 2, 2, 4, 8, 16, 32, 64, 128, 256, 300]);
    bench.at(now).learn(&mut flow, 30, Verdict::Answered);
    assert_eq!(bench.at(now).attempts(&flow, 0), usize::MAX);
}

#[test]
fn a_probe_that_never_left_or_never_reported_is_replaced() {
    let bench = Bench::new(Limits::default());
    let (mut flow, control) = (bench.opened(), bench.at(at(1000)));
    control.start(&mut flow, &[6], 0);
    assert_eq!(control.next_attempt_at(&flow, 0), at(32_000));
    control.learn(&mut flow, 6, Verdict::NotTried);
    assert_eq!(control.attempts(&flow, 0), 1);
}

#[test]
fn only_the_time_that_the_breaker_held_a_delivery_moves_its_deadline() {
    let bench = Bench::new(Limits::default());
    let mut flow = bench.opened();
    bench.at(at(5000)).learn(&mut flow, 6, Verdict::Answered);
    let budget_from = |due_at| {
        let delivery = DeliveryState { budget_from: Some(at(0)), ..DeliveryState::new(at(due_at)) };
        bench.at(at(7000)).excuse_wait(&flow, &delivery).budget_from
    };
    assert_eq!([1000, 6000].map(budget_from), [Some(at(6000)), Some(at(0))]);
}

#[test]
fn shares_are_even_and_nothing_is_left_that_someone_could_take() {
    assert_eq!(share_out(10, &[1, usize::MAX, 0, 20]), [1, 5, 0, 4]);
    assert_eq!(share_out(2, &[0, 5, 5, 5]), [0, 1, 1, 0]);
    assert_eq!(share_out(100, &[2, 3]), [2, 3]);
}
