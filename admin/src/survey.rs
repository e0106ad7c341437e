//! What the front page shows of a service, read quickly however large its tables are.
//!
//! Stopped deliveries and open records can number millions, and no index counts them by cause. So
//! they are counted in two parts. A [`Survey`] counts the newest ten thousand afresh each time. Any
//! [`Older`] ones are counted now and then, and the survey adds those counts to its own.

mod map;

pub use onceward_consumer::admin::traffic::Handled;
use onceward_consumer::admin::{records, traffic as receiving};
use onceward_producer::admin::traffic as sending;
pub use onceward_producer::admin::traffic::{MAX_BACKLOG, Route};
use onceward_runtime::presence;
use sqlx::PgConnection;

pub use self::map::{Edge, edges};
use crate::jobs::{self, Report};
use crate::queues::{QueueCounter, QueueDepth};
use crate::records::{Filter, Group};
use crate::status::{Holdup, Worker};
use crate::warnings::{self, ServiceWarning};
use crate::{Result, status};

const NEWEST: i64 = 10_000;
/// An older count is of no use once this many keys have been added, since those are all read afresh.
const MAX_DRIFT: i64 = 40_000;
const MAX_GROUPS: i64 = 100;

pub struct Survey {
    /// The deliveries that need a decision, by route, state and reason.
    pub stopped: Vec<Holdup>,
    /// The open error records by cause, and in all.
    pub groups: Vec<Group>,
    pub errors: records::Tally,
    /// There are too many of these to count at once, so [`Older`] should be read too.
    pub has_older: bool,
    /// No count of the older ones was at hand, so the numbers are too low.
    pub is_partial: bool,
    /// Deliveries that are pending or sent. The reason is empty if they are simply on their way.
    pub backlog: Vec<Holdup>,
    pub routes: Vec<Route>,
    pub handled: Vec<Handled>,
    pub queues: Vec<QueueDepth>,
    pub workers: Vec<Worker>,
    pub warnings: Vec<ServiceWarning>,
    /// The bulk decisions that are under way.
    pub jobs: Vec<Report>,
}

/// The stopped deliveries and open records up to a key of each. A key of 0 means that there are none.
#[derive(Default)]
pub struct Older {
    operation_floor: i64,
    stopped: Vec<Holdup>,
    record_floor: i64,
    groups: Vec<Group>,
    errors: records::Tally,
}

impl Older {
    pub async fn read(db: &mut PgConnection, service: Option<&str>) -> Result<Self> {
        let (operation_floor, record_floor) = floors(db).await?;
        let stopped = sending::stopped(db, service, (0, operation_floor)).await?;
        let (groups, errors) = open_records(db, service, Some((0, record_floor))).await?;
        Ok(Self { operation_floor, stopped, record_floor, groups, errors })
    }
}

async fn floors(db: &mut PgConnection) -> sqlx::Result<(i64, i64)> {
    Ok((sending::stopped_floor(db, NEWEST).await?, records::open_floor(db, NEWEST).await?))
}

async fn open_records(
    db: &mut PgConnection,
    service: Option<&str>,
    key_range: Option<(i64, i64)>,
) -> sqlx::Result<(Vec<Group>, records::Tally)> {
    let filter = Filter { receiver: service.map(Into::into), key_range, ..Filter::default() };
    let groups = records::groups(db, &filter, MAX_GROUPS).await?;
    let mut errors = records::Tally::default();
    if groups.len() as i64 == MAX_GROUPS {
        errors = records::tally_of(db, &filter).await?;
    } else {
        for &Group { count: open, needing_decision, replaying, .. } in &groups {
            errors += records::Tally { open, needing_decision, replaying };
        }
    }
    Ok((groups, errors))
}

impl Survey {
    pub async fn read(
        db: &mut PgConnection,
        service: Option<&str>,
        older: Option<&Older>,
        counter: &QueueCounter,
    ) -> Result<Self> {
        let (operation_floor, record_floor) = floors(db).await?;
        let fits = |floor: i64, then: i64| floor > 0 && then > 0 && floor - then <= MAX_DRIFT;
        let older_deliveries = older.filter(|it| fits(operation_floor, it.operation_floor));
        let older_records = older.filter(|it| fits(record_floor, it.record_floor));

        let above = older_deliveries.map_or(operation_floor, |it| it.operation_floor);
        let mut stopped = sending::stopped(db, service, (above, i64::MAX)).await?;
        if let Some(older) = older_deliveries {
            add_deliveries(&mut stopped, &older.stopped);
        }
        let above = older_records.map_or(record_floor, |it| it.record_floor);
        let (mut groups, mut errors) =
            open_records(db, service, (above > 0).then_some((above, i64::MAX))).await?;
        if let Some(older) = older_records {
            add_records(&mut groups, &older.groups);
            errors += older.errors;
        }

        let backlog = sending::backlog(db, service).await?;
        let workers = presence::workers(db, service).await?;
        let (queues, unattended) = crate::queues::read(db, service, &workers, counter).await?;
        let (pauses, breakers) = status::pauses_and_breakers(db, service).await?;
        let known = warnings::Known {
            holdups: &backlog,
            has_backlog: !backlog.is_empty(),
            replays: errors.replaying,
            workers: &workers,
            pauses: &pauses,
            breakers: &breakers,
            unattended,
        };
        let (warnings, mut jobs) = (warnings::all(db, service, known).await?, Vec::new());
        for job in jobs::list(db, service, true, 5).await? {
            jobs.extend(Some(jobs::report(db, job, 5).await?).filter(Report::is_moving));
        }
        Ok(Self {
            has_older: operation_floor > 0 || record_floor > 0,
            is_partial: operation_floor > 0 && older_deliveries.is_none()
                || record_floor > 0 && older_records.is_none(),
            routes: sending::routes(db, service).await?,
            handled: receiving::handled(db, service).await?,
            stopped,
            groups,
            errors,
            backlog,
            queues,
            workers,
            warnings,
            jobs,
        })
    }
}

fn add_deliveries(newest: &mut Vec<Holdup>, older: &[Holdup]) {
    fn cause(it: &Holdup) -> impl PartialEq {
        (&it.sender, &it.kind, &it.destination, &it.state, &it.reason)
    }
    for old in older {
        match newest.iter().position(|it| cause(it) == cause(old)) {
            Some(index) => newest[index].count += old.count,
            None => newest.push(old.clone()),
        }
    }
}

fn add_records(newest: &mut Vec<Group>, older: &[Group]) {
    for old in older {
        let Some(same) = newest.iter_mut().find(|it| it.group == old.group) else {
            newest.push(old.clone());
            continue;
        };
        same.count += old.count;
        same.needing_decision += old.needing_decision;
        same.replaying += old.replaying;
        same.first_failed_at = same.first_failed_at.min(old.first_failed_at);
        same.last_failed_at = same.last_failed_at.max(old.last_failed_at);
    }
}
