//! A sender's attempts over time.

use onceward_runtime::chart::Slices;
use sqlx::PgConnection;

/// First attempts and repeats, in each slice.
pub async fn attempts(
    db: &mut PgConnection,
    sender: Option<&str>,
    slices: Slices,
) -> sqlx::Result<Vec<[i64; 2]>> {
    let sql = "select date_bin($3, at, $2), count(*) filter (where number = 1), count(*) filter (where number > 1)
        from onceward.attempt
        where at >= $2 and route = any(array(select key from onceward.route where sender = coalesce($1, sender)))
        group by 1";
    slices.count(db, sql, sender).await
}
