//! Reads that the pages and the API share, limited to what the caller may see.

use std::collections::{BTreeMap, VecDeque};

use onceward_admin::agreements::{self, Thread};
use onceward_admin::decisions::{self, Entry, Lines};
use onceward_admin::fleet::{Connection, Member, Unavailable};
use onceward_admin::inbox::{self, Received};
use onceward_admin::jobs::{self, Report};
use onceward_admin::operations::{self, Operation};
use onceward_admin::records::{self, Group, Summary};
use onceward_admin::tokens::{Caller, Role};
use onceward_protocol::Time;
use schemars::JsonSchema;
use sqlx::PgConnection;

use crate::app::{self, App, At, LONG_WAIT};
use crate::connections::Workload;
use crate::filters::{Cursor, InboxQuery, Limit, OperationQuery, RecordQuery};
use crate::input::{Fields, Params, Shape, parse};
use crate::problem::Result;

/// One page of a list.
pub(crate) struct Found<T> {
    pub(crate) items: Vec<T>,
    /// The query for the next page, if there is one.
    pub(crate) next: Option<Params>,
    /// The services that are missing from it.
    pub(crate) unavailable: Vec<Unavailable>,
}

/// An item of a list that is read newest first.
trait Listed {
    /// Where the next page of its own database starts.
    fn position(&self) -> i64;

    /// What orders it among the items of other databases.
    fn time(&self) -> Time;
}

macro_rules! listed {
    ($type:ty, |$it:ident| $position:expr, $time:expr) => {
        impl Listed for $type {
            fn position(&self) -> i64 {
                let $it = self;
                $position
            }

            fn time(&self) -> Time {
                let $it = self;
                $time
            }
        }
    };
}

listed!(Operation, |it| it.key, it.enqueued_at);
listed!(Summary, |it| it.key, it.first_failed_at);
listed!(Received, |it| Received::position(it), it.settled_at);
listed!(Entry, |it| it.key, it.decision.at);

/// The query of a list that has the filters `T`.
pub(crate) fn paged<T: JsonSchema>() -> Shape {
    Shape::of::<T>().and::<Cursor>().and::<Limit>()
}

/// Asks each database. With only one, its failure is the request's.
async fn from_each<T, F: Future<Output = onceward_admin::Result<T>>>(
    all: &[At],
    params: &Params,
    read: impl Fn(Option<String>, Connection) -> F,
) -> Result<(Vec<(Option<String>, T)>, Vec<Unavailable>)> {
    let contains = params.get("contains");
    if let [at] = all {
        let db = at.db_for(Workload::reading(contains)).await?;
        return Ok((vec![(at.service.clone(), read(at.service.clone(), db).await?)], Vec::new()));
    }
    let mut fleet = app::fleet(all);
    if contains.is_some() {
        fleet.time_limit = LONG_WAIT;
    }
    let answers = fleet.ask_all(|member, db| read(Member::scope(member).map(Into::into), db)).await;
    let given = answers.given.into_iter().map(|(member, it)| (member.service.clone(), it));
    Ok((given.collect(), answers.missing))
}

/// One page of a list, over any number of databases. `read` gets a service, the position to go on
/// from, and a size. Over several, the `cursor` holds a position for each service.
async fn page<T: Listed, F: Future<Output = sqlx::Result<Vec<T>>>>(
    all: &[At],
    params: &Params,
    fields: &Fields,
    read: impl Fn(Option<String>, Option<i64>, i64, Connection) -> F,
) -> Result<Found<T>> {
    let (Cursor { before, cursor }, limit) = (fields.read()?, fields.read::<Limit>()?.get()?);
    let mut positions = BTreeMap::new();
    for part in cursor.iter().flat_map(|cursor| cursor.split(',')) {
        let (service, position) = part.rsplit_once(':').unwrap_or_default();
        positions.insert(Some(service.to_owned()), parse::<i64>("cursor", position)?);
    }
    // One more than the limit is read, to learn whether another page follows.
    let (lists, unavailable) = from_each(all, params, |service, db| {
        let before = positions.get(&service).copied().or(before);
        let list = read(service, before, limit + 1, db);
        async move { Ok(VecDeque::from(list.await?)) }
    })
    .await?;
    let (mut lists, mut items) = (lists, Vec::<T>::new());
    let is_full = lists.iter().any(|(_, list)| list.len() as i64 > limit);
    while let Some((service, list)) =
        lists.iter_mut().max_by_key(|(_, list)| list.front().map(T::time))
    {
        // Items that share a position cannot be split between pages.
        let is_tied = list.front().map(T::position).as_ref() == positions.get(service);
        let Some(item) = list.pop_front_if(|_| is_tied || (items.len() as i64) < limit) else {
            break;
        };
        positions.insert(service.clone(), item.position());
        items.push(item);
    }
    let has_more = is_full || lists.iter().any(|(_, list)| !list.is_empty());
    let next = items.last().filter(|_| has_more).map(|last| match all {
        [_] => params.with("before", last.position()),
        _ => {
            let part = |(service, position): (&Option<String>, &i64)| {
                format!("{}:{position}", service.as_deref().unwrap_or_default())
            };
            params.with("cursor", Vec::from_iter(positions.iter().map(part)).join(","))
        }
    });
    Ok(Found { items, next, unavailable })
}

pub(crate) async fn operations(
    app: &App,
    caller: &Caller,
    params: &Params,
) -> Result<Found<Operation>> {
    let fields = params.fields(&paged::<OperationQuery>())?;
    let filter = fields.read::<OperationQuery>()?.filter(caller)?;
    page(&app.all_at(filter.sender.as_deref())?, params, &fields, |sender, before, size, mut db| {
        let filter = operations::Filter { sender, ..filter.clone() };
        async move { operations::list(&mut db, &filter, before, size).await }
    })
    .await
}

pub(crate) async fn records(app: &App, caller: &Caller, params: &Params) -> Result<Found<Summary>> {
    let fields = params.fields(&paged::<RecordQuery>())?;
    let filter = fields.read::<RecordQuery>()?.filter(caller)?;
    let all = app.all_at(filter.receiver.as_deref())?;
    page(&all, params, &fields, |receiver, before, size, mut db| {
        let filter = records::Filter { receiver, ..filter.clone() };
        async move { records::list(&mut db, &filter, before, size).await }
    })
    .await
}

pub(crate) async fn received(
    app: &App,
    caller: &Caller,
    params: &Params,
) -> Result<Found<Received>> {
    let fields = params.fields(&paged::<InboxQuery>())?;
    let filter = fields.read::<InboxQuery>()?.filter(caller)?;
    let all = app.all_at(filter.receiver.as_deref())?;
    page(&all, params, &fields, |receiver, before, size, mut db| {
        let filter = inbox::Filter { receiver, ..filter.clone() };
        async move { inbox::list(&mut db, &filter, before, size).await }
    })
    .await
}

pub(crate) async fn decisions(
    all: &[At],
    params: &Params,
    lines: Lines<'_>,
) -> Result<Found<Entry>> {
    let shape = Shape::of::<Cursor>().and::<Limit>();
    let fields = params.known_to(&shape).fields(&shape)?;
    page(all, params, &fields, |service, before, size, mut db| async move {
        decisions::list(&mut db, service.as_deref(), lines, before, size).await
    })
    .await
}

/// The largest groups of error records.
pub(crate) async fn groups(
    app: &App,
    params: &Params,
    filter: &records::Filter,
    limit: i64,
) -> Result<Found<Group>> {
    let all = app.all_at(filter.receiver.as_deref())?;
    let (lists, unavailable) = from_each(&all, params, |receiver, mut db| {
        let filter = records::Filter { receiver, ..filter.clone() };
        async move { Ok(records::groups(&mut db, &filter, limit).await?) }
    })
    .await?;
    let mut items = Vec::from_iter(lists.into_iter().flat_map(|(_, groups)| groups));
    items.sort_by_key(|group| -group.count);
    items.truncate(limit as usize);
    Ok(Found { items, next: None, unavailable })
}

pub(crate) async fn count_records(
    app: &App,
    params: &Params,
    filter: &records::Filter,
) -> Result<i64> {
    let all = app.all_at(filter.receiver.as_deref())?;
    let (counts, _) = from_each(&all, params, |receiver, mut db| {
        let filter = records::Filter { receiver, ..filter.clone() };
        async move { Ok(records::count(&mut db, &filter).await?) }
    })
    .await?;
    Ok(counts.iter().map(|(_, count)| count).sum())
}

/// The newest bulk decisions that matched more than one.
pub(crate) async fn jobs(all: &[At], only_unfinished: bool, limit: i64) -> Result<Found<Report>> {
    let (lists, unavailable) = from_each(all, &Params::default(), |service, mut db| async move {
        let mut reports = Vec::new();
        for job in jobs::list(&mut db, service.as_deref(), only_unfinished, limit).await? {
            reports.push(jobs::report(&mut db, job, 5).await?);
        }
        Ok(reports)
    })
    .await?;
    let mut items = Vec::from_iter(lists.into_iter().flat_map(|(_, reports)| reports));
    items.sort_by_key(|report| std::cmp::Reverse(report.at));
    items.truncate(limit as usize);
    Ok(Found { items, next: None, unavailable })
}

pub(crate) async fn threads(all: &[At]) -> Result<Found<Thread>> {
    let (lists, unavailable) = from_each(all, &Params::default(), |service, mut db| async move {
        Ok(agreements::read_all(&mut db, service.as_deref()).await?)
    })
    .await?;
    Ok(Found {
        items: lists.into_iter().flat_map(|(_, threads)| threads).collect(),
        next: None,
        unavailable,
    })
}

/// The database of an operation's sender. Another service's operation is reported as missing.
pub(crate) fn sender_of(app: &App, caller: &Caller, sender: &str, id: &str) -> Result<At> {
    let is_visible = caller.service.as_ref().is_none_or(|service| service == sender);
    let at = app.at("sender", Some(sender)).ok().filter(|_| is_visible);
    Ok(at.ok_or_else(|| operations::not_found(Some(sender), id))?)
}

/// A token with the sender role sees only what it submitted: the operations whose ID starts with
/// its name and a slash. Any other operation is reported as missing.
pub(crate) async fn operation(
    db: &mut PgConnection,
    caller: &Caller,
    sender: &str,
    id: &str,
) -> Result<Operation> {
    let is_own = id.split_once('/').is_some_and(|(name, _)| name == caller.name);
    if caller.role == Role::Sender && !is_own {
        return Err(operations::not_found(Some(sender), id).into());
    }
    Ok(operations::find(db, Some(sender), id).await?)
}
