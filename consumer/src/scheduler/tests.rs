use super::*;

const ONES: Limits =
    Limits { handler: 0, type_hash: 0, group: 1, is_batch: false, concurrency: usize::MAX };
const OTHERS: Limits = Limits { handler: 1, ..ONES };
const FOURS: Limits = Limits { handler: 2, group: 4, ..ONES };
const PAIRS: Limits = Limits { handler: 3, group: 2, ..ONES };
const EXECUTORS: usize = 8;

struct TestJob {
    sequence: u64,
    id: String,
    limits: Limits,
    max_group_size: usize,
    is_withdrawn: bool,
    run: Option<u64>,
    followers: VecDeque<TestJob>,
}

impl Schedulable for TestJob {
    fn sequence(&self) -> u64 {
        self.sequence
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn max_group_size(&self) -> usize {
        self.max_group_size
    }

    fn is_withdrawn(&self) -> bool {
        self.is_withdrawn
    }

    fn may_be_set_aside(&self) -> bool {
        true
    }

    fn run(&self) -> Option<u64> {
        self.run
    }

    fn followers(&mut self) -> &mut VecDeque<Self> {
        &mut self.followers
    }
}

fn job(sequence: u64, limits: Limits) -> TestJob {
    let (id, max_group_size, followers) = (sequence.to_string(), limits.group, VecDeque::new());
    TestJob { sequence, id, limits, max_group_size, is_withdrawn: false, run: None, followers }
}

fn run(sequences: std::ops::Range<u64>, limits: Limits) -> TestJob {
    let run = Some(sequences.start);
    let mut jobs = sequences.map(|sequence| TestJob { run, ..job(sequence, limits) });
    let leader = jobs.next().unwrap();
    TestJob { followers: jobs.collect(), ..leader }
}

fn scheduler_with(arrivals: &[Limits]) -> (Scheduler<TestJob>, Instant) {
    let mut scheduler = Scheduler::new(EXECUTORS, true);
    for (sequence, limits) in (0..).zip(arrivals) {
        scheduler.push(job(sequence, *limits));
    }
    (scheduler, Instant::now())
}

fn sequences<'a>(jobs: impl IntoIterator<Item = &'a TestJob>) -> Vec<u64> {
    jobs.into_iter().map(|job| job.sequence).collect()
}

/// The sequence numbers in each transaction that may start now.
fn start_all(scheduler: &mut Scheduler<TestJob>, now: Instant) -> Vec<Vec<u64>> {
    let next = || match scheduler.next(now) {
        Next::Single(job) => Some(vec![job.sequence]),
        Next::Group(group) => Some(sequences(&group.members)),
        Next::Wait(_) | Next::Idle => None,
    };
    std::iter::from_fn(next).collect()
}

#[test]
fn the_oldest_work_goes_first_and_a_group_has_one_handler() {
    let (mut scheduler, now) = scheduler_with(&[PAIRS, ONES, FOURS, PAIRS, FOURS, ONES]);
    assert_eq!(start_all(&mut scheduler, now), [vec![0, 3], vec![1], vec![2, 4], vec![5]]);
    assert!(matches!(scheduler.next(now), Next::Idle));
}

#[test]
fn too_few_jobs_for_a_group_wait_behind_a_running_one_until_that_takes_long() {
    let (mut scheduler, now) = scheduler_with(&[FOURS; 6]);
    assert_eq!(start_all(&mut scheduler, now), [[0, 1, 2, 3]]);
    assert!(matches!(scheduler.next(now), Next::Wait(_)));
    assert_eq!(start_all(&mut scheduler, now + LONG_GROUP), [[4, 5]]);
}

#[test]
fn two_copies_of_an_operation_never_share_a_transaction() {
    let (mut scheduler, now) = scheduler_with(&[FOURS; 2]);
    scheduler.push(TestJob { id: "0".to_owned(), ..job(2, FOURS) });
    assert_eq!(start_all(&mut scheduler, now), [vec![0, 1], vec![2]]);
}

#[test]
fn the_members_of_a_failed_group_come_back_first_within_their_new_limits() {
    let (mut scheduler, now) = scheduler_with(&[FOURS; 7]);
    let Next::Group(mut group) = scheduler.next(now) else { panic!("no group") };
    (group.members[0].max_group_size, group.members[2].max_group_size) = (2, 1);
    scheduler.end_group(group, GroupResult::Inconclusive, now);
    assert_eq!(start_all(&mut scheduler, now), [vec![0, 1], vec![2], vec![3, 4, 5, 6]]);
}

#[test]
fn a_postponed_job_holds_up_no_other_and_comes_back_on_time() {
    let (mut scheduler, now) = scheduler_with(&[ONES, ONES]);
    let (Next::Single(first), delay) = (scheduler.next(now), Duration::from_secs(1)) else {
        panic!("no job")
    };
    scheduler.postpone(*first, now + delay);
    assert_eq!(start_all(&mut scheduler, now), [[1]]);
    assert!(matches!(scheduler.next(now), Next::Wait(wait) if wait == delay));

    scheduler.push(job(2, ONES));
    assert_eq!(start_all(&mut scheduler, now + delay), [[2], [0]]);
}

#[test]
fn jobs_that_the_broker_has_taken_back_are_dropped() {
    let (mut scheduler, now) = scheduler_with(&[]);
    let withdrawn = |sequence, limits| TestJob { is_withdrawn: true, ..job(sequence, limits) };
    scheduler.push(withdrawn(0, ONES));
    scheduler.push(withdrawn(1, FOURS));
    scheduler.postpone(withdrawn(2, ONES), now);
    scheduler.push(job(3, FOURS));
    assert_eq!(start_all(&mut scheduler, now), [[3]]);
    assert!(scheduler.is_empty());
}

#[test]
fn a_group_takes_a_run_in_order_and_its_last_member_carries_the_rest() {
    let (mut scheduler, now) = scheduler_with(&[FOURS]);
    scheduler.push(run(1..7, FOURS));
    let Next::Group(group) = scheduler.next(now) else { panic!("no group") };
    assert_eq!(sequences(&group.members), [0, 1, 2, 3]);
    assert_eq!(sequences(&group.members[3].followers), [4, 5, 6]);
    assert!(scheduler.is_empty());
}

#[test]
fn a_run_goes_behind_its_first_unsettled_member_when_its_group_fails() {
    let (mut scheduler, now) = scheduler_with(&[]);
    scheduler.push(run(0..6, FOURS));
    let Next::Group(mut group) = scheduler.next(now) else { panic!("no group") };
    group.members[2].max_group_size = 1;
    scheduler.end_group(group, GroupResult::Inconclusive, now);

    let Next::Group(group) = scheduler.next(now) else { panic!("no group") };
    assert_eq!(sequences(&group.members), [0, 1]);
    assert_eq!(sequences(&group.members[1].followers), [2, 3, 4, 5]);
    assert!(scheduler.is_empty());
}

#[test]
fn a_batch_never_has_two_operations_with_one_key() {
    let (mut scheduler, now) = scheduler_with(&[]);
    let batches = Limits { is_batch: true, ..FOURS };
    scheduler.push(run(0..3, batches));
    scheduler.push(run(3..6, batches));
    assert_eq!(start_all(&mut scheduler, now), [[0, 3]]);
}

#[test]
fn a_handler_with_less_running_goes_ahead_of_an_older_backlog() {
    let (mut scheduler, now) = scheduler_with(&[ONES, ONES, ONES, OTHERS, OTHERS]);
    assert_eq!(start_all(&mut scheduler, now), [[0], [3], [1], [4], [2]]);
}

#[test]
fn the_last_executor_is_kept_even_from_a_quick_handler() {
    let (mut scheduler, now) = scheduler_with(&[ONES; 20]);
    assert_eq!(start_all(&mut scheduler, now).len(), EXECUTORS - 1);
    scheduler.finish(ONES, Some(Duration::from_millis(5)), now);
    assert_eq!(start_all(&mut scheduler, now).len(), 1);
    scheduler.push(job(20, OTHERS));
    assert_eq!(start_all(&mut scheduler, now), [[20]]);
}

#[test]
fn a_handler_gets_the_last_of_few_executors_only_once_it_is_known_to_be_quick() {
    let (mut scheduler, now) = (Scheduler::new(3, true), Instant::now());
    (0..20).for_each(|sequence| _ = scheduler.push(job(sequence, ONES)));
    assert_eq!(start_all(&mut scheduler, now).len(), 2);
    scheduler.finish(ONES, Some(Duration::from_millis(5)), now);
    assert!(matches!(
        [scheduler.next(now), scheduler.next(now)],
        [Next::Single(_), Next::Single(_)]
    ));

    // All its calls now hang, so the executor that comes free is kept for another handler.
    let later = now + Duration::from_secs(30);
    scheduler.finish(ONES, Some(Duration::from_secs(30)), later);
    assert!(matches!(scheduler.next(later), Next::Wait(_)));
    scheduler.push(job(20, OTHERS));
    assert_eq!(start_all(&mut scheduler, later), [[20]]);
}

#[test]
fn a_handler_keeps_to_its_own_concurrency() {
    let (mut scheduler, now) = scheduler_with(&[Limits { concurrency: 2, ..ONES }; 5]);
    assert_eq!(start_all(&mut scheduler, now), [[0], [1]]);
    scheduler.finish(ONES, None, now);
    assert_eq!(start_all(&mut scheduler, now), [[2]]);
}

#[test]
fn the_types_of_one_handler_take_turns_and_share_its_concurrency() {
    let of_type = |type_hash| Limits { type_hash, concurrency: 3, ..ONES };
    let (mut scheduler, now) = scheduler_with(&[1, 1, 1, 2, 2].map(of_type));
    assert_eq!(start_all(&mut scheduler, now), [[0], [3], [1]]);
}

#[test]
fn the_queues_of_types_that_have_gone_quiet_are_forgotten() {
    let (mut scheduler, now) = scheduler_with(&[]);
    for type_hash in 1..1000 {
        let limits = Limits { type_hash, ..ONES };
        scheduler.push(job(type_hash, limits));
        assert_eq!(start_all(&mut scheduler, now), [[type_hash]]);
        scheduler.finish(limits, None, now);
    }
    assert!(scheduler.queues.len() <= KEPT_QUEUES);
}

#[test]
fn only_a_slow_handlers_backlog_is_set_aside() {
    let (mut scheduler, now) = scheduler_with(&[[ONES; 30], [OTHERS; 30]].concat());
    assert_eq!(start_all(&mut scheduler, now).len(), EXECUTORS - 1);
    assert!(scheduler.take_slow_backlog(now).is_empty());

    let later = now + Duration::from_secs(2);
    scheduler.finish(OTHERS, Some(Duration::from_millis(5)), later);
    assert_eq!(sequences(&scheduler.take_slow_backlog(later)), Vec::from_iter(12..30));
}

#[test]
fn several_slow_handlers_together_keep_no_more_than_one_would() {
    let types = [0, 1, 2, 3].map(|handler| [Limits { handler, ..ONES }; 16]);
    let (mut scheduler, now) = scheduler_with(&types.concat());
    let started = start_all(&mut scheduler, now).len();
    let taken = scheduler.take_slow_backlog(now + Duration::from_secs(2)).len();
    assert_eq!(64 - started - taken, EXECUTORS);
}

#[test]
fn a_few_waiting_runs_of_a_slow_handler_are_a_backlog() {
    let (mut scheduler, now) = scheduler_with(&[]);
    (0..11).for_each(|key| _ = scheduler.push(run(10 * key..10 * key + 10, ONES)));
    assert_eq!(start_all(&mut scheduler, now).len(), EXECUTORS - 1);
    let taken = scheduler.take_slow_backlog(now + Duration::from_secs(2));
    assert_eq!(sequences(&taken), [70, 80, 90, 100]);
}
