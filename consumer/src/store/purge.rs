//! Removes inbox rows and closed error records whose window has passed.

use onceward_protocol::terms::Windows;
use onceward_runtime::row::interval;
use serde::Serialize;
use sqlx::PgConnection;

const BATCH: i64 = 2000;

/// How many rows went.
#[derive(Clone, Copy, Debug, Default, Serialize, sqlx::FromRow)]
#[allow(missing_docs)]
pub struct Purged {
    pub inbox: i64,
    pub errors: i64,
}

/// Purges one batch of each.
///
/// The mark advances in the same statement, so a purged ID is never taken for a new one. A row
/// whose first-sent time is still within the window stays, so that one wrong clock cannot move the
/// mark past a sender's live traffic. So does one that an open record is in conflict with.
pub(crate) async fn batch(
    db: &mut PgConnection,
    receiver: &str,
    windows: Windows,
) -> sqlx::Result<Purged> {
    sqlx::query_as(
        "with forgotten as (
            delete from onceward.inbox where ctid = any(array(
                select ctid from onceward.inbox i
                where receiver = $1 and settled_at > '-infinity' and settled_at < now() - $2
                    and coalesce(first_sent_at < now() - $2, true)
                    and (select true from onceward.error_record e
                         where (e.receiver, e.sender, e.id) = (i.receiver, i.sender, i.id) and e.state = 'open'
                         limit 1) is null
                    and (select true from onceward.deferred w
                         where (w.receiver, w.sender, w.id) = (i.receiver, i.sender, i.id) limit 1) is null
                order by settled_at limit $4 for update skip locked))
            returning sender, first_sent_at
        ), marked as (
            insert into onceward.purge_mark as m (receiver, sender, first_sent_at)
            select $1, sender, max(first_sent_at) from forgotten where first_sent_at is not null
            group by sender order by sender
            on conflict (receiver, sender) do update set first_sent_at = greatest(m.first_sent_at, excluded.first_sent_at)
        ), closed as (
            delete from onceward.error_record where key = any(array(
                select key from onceward.error_record where receiver = $1 and closed_at < now() - $3
                order by closed_at limit $4 for update skip locked))
            returning key
        ), abandoned as (
            delete from onceward.run_mark where ctid = any(array(
                select ctid from onceward.run_mark where receiver = $1 and marked_at < now() - interval '7 days'
                limit $4 for update skip locked))
        )
        select (select count(*) from forgotten) as inbox, (select count(*) from closed) as errors",
    )
    .bind(receiver)
    .bind(interval(windows.inbox))
    .bind(interval(windows.attempt_logs))
    .bind(BATCH)
    .fetch_one(db)
    .await
}
