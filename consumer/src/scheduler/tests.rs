use super::*;

const FOURS: Grouping = Grouping { handler: 0, max_size: 4, is_batch: false };
const PAIRS: Grouping = Grouping { handler: 1, max_size: 2, is_batch: false };

struct TestJob {
    sequence: u64,
    id: String,
    max_group_size: usize,
    is_withdrawn: bool,
}

impl Schedulable for TestJob {
    fn sequence(&self) -> u64 {
        self.sequence
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn max_group_size(&self) -> usize {
        self.max_group_size
    }

    fn is_withdrawn(&self) -> bool {
        self.is_withdrawn
    }
}

fn job(sequence: u64) -> TestJob {
    TestJob { sequence, id: sequence.to_string(), max_group_size: 4, is_withdrawn: false }
}

fn scheduler_with(arrivals: &[Option<Grouping>]) -> (Scheduler<TestJob>, Instant) {
    let mut scheduler = Scheduler::default();
    for (sequence, grouping) in (0..).zip(arrivals) {
        scheduler.push(job(sequence), *grouping);
    }
    (scheduler, Instant::now())
}

/// The sequence numbers in each transaction that may start now.
fn start_all(scheduler: &mut Scheduler<TestJob>, now: Instant) -> Vec<Vec<u64>> {
    let next = || match scheduler.next(now) {
        Next::Single(job) => Some(vec![job.sequence]),
        Next::Group(group) => Some(group.members.iter().map(|job| job.sequence).collect()),
        Next::Wait(_) | Next::Idle => None,
    };
    std::iter::from_fn(next).collect()
}

#[test]
fn the_oldest_work_goes_first_and_a_group_has_one_handler() {
    let (mut scheduler, now) =
        scheduler_with(&[Some(PAIRS), None, Some(FOURS), Some(PAIRS), Some(FOURS), None]);
    assert_eq!(start_all(&mut scheduler, now), [vec![0, 3], vec![1], vec![2, 4], vec![5]]);
    assert!(matches!(scheduler.next(now), Next::Idle));
}

#[test]
fn too_few_jobs_for_a_group_wait_behind_a_running_one_until_that_takes_long() {
    let (mut scheduler, now) = scheduler_with(&[Some(FOURS); 6]);
    assert_eq!(start_all(&mut scheduler, now), [[0, 1, 2, 3]]);
    assert!(matches!(scheduler.next(now), Next::Wait(_)));
    assert_eq!(start_all(&mut scheduler, now + LONG_GROUP), [[4, 5]]);
}

#[test]
fn two_copies_of_an_operation_never_share_a_transaction() {
    let (mut scheduler, now) = scheduler_with(&[Some(FOURS); 2]);
    scheduler.push(TestJob { id: "0".to_owned(), ..job(2) }, Some(FOURS));
    assert_eq!(start_all(&mut scheduler, now), [vec![0, 1], vec![2]]);
}

#[test]
fn the_members_of_a_failed_group_come_back_first_within_their_new_limits() {
    let (mut scheduler, now) = scheduler_with(&[Some(FOURS); 7]);
    let Next::Group(mut group) = scheduler.next(now) else { panic!("no group") };
    (group.members[0].max_group_size, group.members[2].max_group_size) = (2, 1);
    scheduler.end_group(group, GroupResult::Inconclusive, now);
    assert_eq!(start_all(&mut scheduler, now), [vec![0, 1], vec![2], vec![3, 4, 5, 6]]);
}

#[test]
fn a_postponed_job_holds_up_no_other_and_comes_back_on_time() {
    let (mut scheduler, now) = scheduler_with(&[None, None]);
    let (Next::Single(first), delay) = (scheduler.next(now), Duration::from_secs(1)) else {
        panic!("no job")
    };
    scheduler.postpone(*first, now + delay);
    assert_eq!(start_all(&mut scheduler, now), [[1]]);
    assert!(matches!(scheduler.next(now), Next::Wait(wait) if wait == delay));

    scheduler.push(job(2), None);
    assert_eq!(start_all(&mut scheduler, now + delay), [[2], [0]]);
}

#[test]
fn jobs_that_the_broker_has_taken_back_are_dropped() {
    let (mut scheduler, now) = scheduler_with(&[]);
    let withdrawn = |sequence| TestJob { is_withdrawn: true, ..job(sequence) };
    scheduler.push(withdrawn(0), None);
    scheduler.push(withdrawn(1), Some(FOURS));
    scheduler.postpone(withdrawn(2), now);
    scheduler.push(job(3), Some(FOURS));
    assert_eq!(start_all(&mut scheduler, now), [[3]]);
    assert!(scheduler.is_empty());
}
