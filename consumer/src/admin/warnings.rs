//! What needs a person's attention on the receiving side.

use onceward_runtime::Warning;
use onceward_runtime::presence::{self, GONE_AFTER};
use onceward_runtime::row::interval;
use sqlx::PgConnection;

/// Counting stops at this many rows, so that a warning never costs a long scan.
const COUNT_LIMIT: i64 = 100_000;
/// The tasks without which a consumer's due work does not get done.
const ESSENTIAL_TASKS: [&str; 4] = ["progress", "intake", "replays", "checks"];

/// The warnings of one service, or of every service in the database.
pub async fn all(db: &mut PgConnection, service: Option<&str>) -> sqlx::Result<Vec<Warning>> {
    let mut warnings = Vec::from_iter(read_only(db).await?);
    warnings.extend(stuck_consumers(db, service).await?);
    warnings.extend(unserved_replays(db, service).await?);
    warnings.extend(set_aside(db, service).await?);
    warnings.extend(left_behind(db, service).await?);
    Ok(warnings)
}

/// Workers cannot report this one themselves, because reporting is a write.
async fn read_only(db: &mut PgConnection) -> sqlx::Result<Option<Warning>> {
    // A setting of this session or of the operator's role says nothing about the workers.
    let is_read_only =
        "select reset_val = 'on' and source in ('database', 'configuration file', 'command line')
        from pg_catalog.pg_settings where name = 'default_transaction_read_only'";
    Ok(sqlx::query_scalar::<_, bool>(is_read_only).fetch_one(db).await?.then(|| {
        Warning::failure(
            "the database is set read-only, so workers wait and nothing is applied or sent",
            "when it may be written to again, turn default_transaction_read_only off",
        )
    }))
}

async fn stuck_consumers(
    db: &mut PgConnection,
    service: Option<&str>,
) -> sqlx::Result<Vec<Warning>> {
    let is_essential = |problem: &&String| {
        problem.split_once(':').is_some_and(|(task, _)| ESSENTIAL_TASKS.contains(&task))
    };
    let workers = presence::workers(db, service).await?;
    let consumers = workers.iter().filter(|worker| worker.role == "consumer");
    let warnings = consumers.filter_map(|consumer| {
        let problem = consumer.problems.iter().find(is_essential)?;
        Some(Warning::failure(
            format!(
                "the consumer {} of {} is not getting its work done ({problem})",
                consumer.name, consumer.service
            ),
            "remove the cause, and it carries on by itself",
        ))
    });
    Ok(warnings.collect())
}

/// The backlog of a slow type shows in no queue's depth, so it is reported here.
async fn set_aside(db: &mut PgConnection, service: Option<&str>) -> sqlx::Result<Vec<Warning>> {
    let find = sqlx::query_as(
        "select receiver, type, count(*) from (
            select receiver, type from onceward.deferred where receiver = coalesce($1, receiver) limit $2
         ) d
         where not exists (
            select from onceward.pause p
            where p.service = d.receiver and p.side = 'receive' and p.type in (d.type, '*'))
         group by 1, 2 order by 1, 2",
    );
    let found: Vec<(String, String, i64)> =
        find.bind(service).bind(COUNT_LIMIT).fetch_all(&mut *db).await?;
    if found.is_empty() {
        return Ok(Vec::new());
    }
    let workers = presence::workers(db, service).await?;
    let warning = |(receiver, kind, count): (String, String, i64)| {
        let backlog = format!(
            "{receiver} has set aside a backlog of {} of {kind:?}",
            counted(count, "message")
        );
        match workers.iter().any(|it| it.role == "consumer" && it.service == receiver) {
            true => Warning::new(
                backlog,
                "its consumers are working that off; add some if it keeps growing",
            ),
            false => Warning::failure(
                format!("{backlog}, and no consumer is running"),
                "start the consumer",
            ),
        }
    };
    Ok(found.into_iter().map(warning).collect())
}

async fn unserved_replays(
    db: &mut PgConnection,
    service: Option<&str>,
) -> sqlx::Result<Vec<Warning>> {
    let warning = |(receiver, kind, count): (String, String, i64)| {
        Warning::failure(
            format!(
                "no running consumer of {receiver} has a handler for {kind:?}, which holds up {}",
                counted(count, "replay")
            ),
            "deploy a consumer that has one, or discard those records",
        )
    };
    let find = sqlx::query_as(include_str!("../store/sql/find_unserved_replays.sql"));
    let find = find.bind(service).bind(interval(GONE_AFTER)).bind(COUNT_LIMIT);
    Ok(find.fetch_all(db).await?.into_iter().map(warning).collect())
}

/// Warns of a receiver that seems to have been renamed without its inbox. This does not fail
/// `doctor`, because two separate services that share a database can look the same.
async fn left_behind(db: &mut PgConnection, service: Option<&str>) -> sqlx::Result<Vec<Warning>> {
    let warning = |(old, new, inbox, errors, deferred): (String, String, i64, i64, i64)| {
        Warning::new(
            format!(
                "{new} handles types that {old} handled in this database, but does not see what \
                 {old} left behind: {}, {} and {}. If {old} was renamed to {new}, a repeat of \
                 those operations takes effect again",
                counted(inbox, "inbox row"),
                counted(errors, "open error record"),
                counted(deferred, "paused message"),
            ),
            format!(
                "run `onceward --service {new} rename --from {old}`, or start a consumer of {old} \
                 if it is a service of its own"
            ),
        )
    };
    let find = sqlx::query_as(include_str!("../store/sql/find_left_behind.sql"));
    let find = find.bind(service).bind(interval(GONE_AFTER)).bind(COUNT_LIMIT);
    Ok(find.fetch_all(db).await?.into_iter().map(warning).collect())
}

fn counted(count: i64, noun: &str) -> String {
    match count {
        1 => format!("1 {noun}"),
        COUNT_LIMIT => format!("at least {count} {noun}s"),
        _ => format!("{count} {noun}s"),
    }
}
