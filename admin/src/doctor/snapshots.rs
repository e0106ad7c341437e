//! Finds the sessions, prepared transactions and replication slots that keep vacuum from removing
//! dead rows. Delivery goes on meanwhile, but gets slower and slower.

use std::time::Duration;

use onceward_protocol::policy::span;
use sqlx::PgConnection;

use super::finding::{Check, Findings, Level};

/// A blocker that is under the age limit still gets a warning once it is this old, if at least this
/// many rows are dead.
const SUSPECT: (Duration, i64) = (Duration::from_secs(10), 10_000);
/// The start time of a slot or of another role's session cannot be seen, so its age is measured in
/// transactions. This many earn a warning.
const MANY_TRANSACTIONS: i32 = 100_000;

/// A session's query is left out, since it may quote a payload.
const BLOCKERS: &str = "
    select format('session %s (user %s, application %L%s)', pid, usename, application_name, ', ' || state) as name,
        format('end its transaction, or run: select pg_terminate_backend(%s)', pid) as remedy,
        extract(epoch from now() - xact_start)::float8 as seconds,
        greatest(age(backend_xmin), age(backend_xid)) as transactions, false as is_abandoned
    from pg_stat_activity
    where (backend_xmin is not null or backend_xid is not null) and pid <> pg_backend_pid()
        and (datname = current_database() or datid is null) and usesysid is not null
        and pid not in (select pid from pg_stat_progress_vacuum)
    union all
    select format('prepared transaction %L (user %s)', gid, owner),
        format('have its coordinator finish it, or run: commit prepared %1$L, or rollback prepared %1$L', gid),
        extract(epoch from now() - prepared)::float8, age(transaction), false
    from pg_prepared_xacts where database = current_database()
    union all
    select format('%s replication slot %L', case when active then 'active' else 'inactive' end, slot_name),
        format('let its reader catch up, or run: select pg_drop_replication_slot(%L)', slot_name),
        null, greatest(age(xmin), age(catalog_xmin)), not active
    from pg_replication_slots where xmin is not null or catalog_xmin is not null
    order by transactions desc";

#[derive(sqlx::FromRow)]
struct Blocker {
    name: String,
    remedy: String,
    seconds: Option<f64>,
    transactions: i32,
    is_abandoned: bool,
}

pub(super) async fn examine(
    db: &mut PgConnection,
    limit: Duration,
    findings: &mut Findings,
) -> sqlx::Result<()> {
    let dead_rows: i64 = sqlx::query_scalar(
        "select coalesce(sum(n_dead_tup), 0)::bigint from pg_stat_user_tables where schemaname = 'onceward'",
    )
    .fetch_one(&mut *db)
    .await?;
    for blocker in sqlx::query_as::<_, Blocker>(BLOCKERS).fetch_all(db).await? {
        let Blocker { name, remedy, seconds, transactions, is_abandoned } = blocker;
        let age = seconds.map(|seconds| Duration::from_secs_f64(seconds.max(0.0)));
        let level = match age {
            Some(age) if age >= limit => Level::Failed,
            Some(age) if age >= SUSPECT.0 && dead_rows >= SUSPECT.1 => Level::Warning,
            None if is_abandoned || transactions >= MANY_TRANSACTIONS => Level::Warning,
            _ => continue,
        };
        let time = age.map(|age| format!("{} and ", span(Duration::from_secs(age.as_secs()))));
        let detail = format!(
            "{name} has held vacuum back for {}{transactions} transactions; Onceward's tables have about {dead_rows} dead rows",
            time.unwrap_or_default(),
        );
        findings.add(level, Check::Snapshots, detail, remedy);
    }
    findings
        .pass(Check::Snapshots, "no old session, prepared transaction or slot holds vacuum back");
    Ok(())
}
