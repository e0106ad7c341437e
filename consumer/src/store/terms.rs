//! The agreement posts that state a consumer's terms.

use onceward_runtime::agreement::Proposal;
use onceward_runtime::presence::GONE_AFTER;
use onceward_runtime::row::{column, interval};
use onceward_runtime::worker_name;
use sqlx::{Connection, PgConnection};

/// Whether each key is still that of a post which states the proposal at the same index.
pub(crate) async fn are_posted(
    db: &mut PgConnection,
    proposals: &[Proposal],
    posts: &[i64],
) -> sqlx::Result<bool> {
    sqlx::query_scalar(
        "select bool_and((
            select (p.service, p.side, p.step, p.terms) = (own.service, 'receive', own.step, own.terms)
            from onceward.agreement_post p where p.key = own.key) is true)
         from unnest($1::bigint[], $2::text[], $3::text[], $4::jsonb[]) own (key, service, step, terms)",
    )
    .bind(posts)
    .bind(column(proposals, |proposal| &proposal.service))
    .bind(column(proposals, |proposal| &proposal.step))
    .bind(column(proposals, |proposal| &proposal.terms))
    .fetch_one(db)
    .await
}

/// Posts the terms of `posts` again wherever the consumers with later terms have all gone.
pub(crate) async fn reinstate(
    db: &mut PgConnection,
    receiver: &str,
    posts: &[i64],
) -> sqlx::Result<()> {
    let mut tx = db.begin().await?;
    // Replicas notice at the same time, and must not each post the same terms.
    let lock = "select pg_try_advisory_xact_lock(hashtextextended('onceward.agreement', 0))";
    if sqlx::query_scalar(lock).fetch_one(&mut *tx).await? {
        sqlx::query(include_str!("sql/reinstate_terms.sql"))
            .bind(receiver)
            .bind(posts)
            .bind(interval(GONE_AFTER))
            .bind(worker_name())
            .execute(&mut *tx)
            .await?;
    }
    tx.commit().await
}
