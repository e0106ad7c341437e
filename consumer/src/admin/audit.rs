//! Audits a receiver's inbox and error store for a period.

use futures_util::TryStreamExt;
use onceward_protocol::Time;
use onceward_runtime::audit::{Accused, Breach, Report};
use sqlx::{AssertSqlSafe, PgConnection};

/// Selects the operations that break a rule, given the receiver (or null) and the period's start.
struct Search {
    breach: Breach,
    detail: &'static str,
    sql: &'static str,
}

/// Rows that `onceward rename` has moved were handled under the terms of the former name.
const FORMER_NAMES: &str = "with former_name as materialized (
    select service, sender from onceward.decision where action = 'rename')";

const SEARCHES: [Search; 3] = [
    Search {
        breach: Breach::TwoOwners,
        detail: "both its sender and the receiver have tried it",
        sql: "select sender, coalesce(id, '') as id, type, receiver as destination from onceward.error_record e
              where receiver = coalesce($1, receiver) and last_failed_at >= $2 and (
                select bool_or(tried_by = 'sender') and bool_or(tried_by = 'receiver')
                from onceward.failure where record = e.key)
              order by key",
    },
    Search {
        breach: Breach::NoAgreement,
        detail: "the receiver retried it, and had posted no terms that let it",
        sql: "select sender, coalesce(id, '') as id, type, receiver as destination from onceward.error_record e
              where receiver = coalesce($1, receiver) and last_failed_at >= $2 and exists (
                select from onceward.failure f
                where f.record = e.key and f.tried_by = 'receiver' and not exists (
                    select from onceward.agreement_post p
                    where (p.service = e.receiver or (e.receiver, p.service) in (select * from former_name))
                        and p.side = 'receive' and p.step in (e.type, '*')
                        and p.at <= f.at and p.terms -> 'retry' <> 'null'))
              order by key",
    },
    Search {
        breach: Breach::NoAgreement,
        detail: "the receiver handled it, and has posted no terms for its type",
        // A tombstone needs no handler, and so no terms.
        sql: "select sender, id, type, receiver as destination from onceward.inbox i
              where receiver = coalesce($1, receiver) and settled_at >= $2 and state <> 'cancelled'
                and not exists (
                    select from onceward.agreement_post p
                    where (p.service = i.receiver or (i.receiver, p.service) in (select * from former_name))
                        and p.side = 'receive' and p.step in (i.type, '*')
                        and p.terms is not null)",
    },
];

/// Audits everything that one receiver, or every receiver, has handled or parked since the given time.
pub async fn audit(
    db: &mut PgConnection,
    receiver: Option<&str>,
    since: Time,
    report: &mut Report,
) -> sqlx::Result<()> {
    let (inbox_rows, error_records): (i64, i64) = sqlx::query_as(
        "select (select count(*) from onceward.inbox where receiver = coalesce($1, receiver) and settled_at >= $2),
            (select count(*) from onceward.error_record where receiver = coalesce($1, receiver) and last_failed_at >= $2)",
    )
    .bind(receiver)
    .bind(since)
    .fetch_one(&mut *db)
    .await?;
    report.examined.inbox_rows += inbox_rows.unsigned_abs();
    report.examined.error_records += error_records.unsigned_abs();
    for Search { breach, detail, sql } in SEARCHES {
        let sql = AssertSqlSafe(format!("{FORMER_NAMES} {sql}"));
        let mut found =
            sqlx::query_as::<_, Accused>(sql).bind(receiver).bind(since).fetch(&mut *db);
        while let Some(operation) = found.try_next().await? {
            report.add(breach, &operation, detail);
        }
    }
    Ok(())
}
