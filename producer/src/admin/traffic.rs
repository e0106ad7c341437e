//! Quick views of a sender's traffic. Each reads a bounded number of rows, or a range that the
//! caller chooses, so a large outbox does not slow it down.

use sqlx::PgConnection;

use super::status::Holdup;

/// The backlog of one route in one state is counted up to this many.
pub const MAX_BACKLOG: i64 = 20_000;
/// The attempts of the newest operations, up to this many, stand for the present traffic.
const SAMPLE: i64 = 2000;

/// One type's way to one destination.
#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Route {
    pub sender: String,
    #[sqlx(rename = "type")]
    pub kind: String,
    pub destination: String,
    /// `receiver`, `exchange` or `http`.
    pub destination_kind: String,
    /// Whether the terms in force still send the type there.
    pub is_agreed: bool,
    /// Attempts over the last minute.
    pub per_second: f64,
}

/// The newest 500 routes.
pub async fn routes(db: &mut PgConnection, sender: Option<&str>) -> sqlx::Result<Vec<Route>> {
    sqlx::query_as(include_str!("sql/route_rates.sql"))
        .bind(sender)
        .bind(SAMPLE)
        .fetch_all(db)
        .await
}

/// Deliveries that are pending or sent. The reason is empty for those that are simply on their way.
pub async fn backlog(db: &mut PgConnection, sender: Option<&str>) -> sqlx::Result<Vec<Holdup>> {
    let backlog = sqlx::query_as(include_str!("sql/bounded_backlog.sql"));
    backlog.bind(sender).bind(MAX_BACKLOG).fetch_all(db).await
}

/// The operation key above which there are about `count` stopped deliveries, or 0 if there are no more.
pub async fn stopped_floor(db: &mut PgConnection, count: i64) -> sqlx::Result<i64> {
    let floor = sqlx::query_scalar(
        "select operation from onceward.delivery where state in ('failed', 'uncertain')
         order by operation desc offset $1 limit 1",
    );
    Ok(floor.bind(count).persistent(false).fetch_optional(db).await?.unwrap_or(0))
}

/// The stopped deliveries of the operations whose key is above the first number and at most the second.
pub async fn stopped(
    db: &mut PgConnection,
    sender: Option<&str>,
    (above, up_to): (i64, i64),
) -> sqlx::Result<Vec<Holdup>> {
    let stopped = sqlx::query_as(
        r#"select r.sender, r.type, r.destination, s.state, coalesce(s.why, '') as reason, s.detail, s.count
         from (select route, state, why, max(detail collate "C") as detail, count(*) from onceward.delivery
               where state in ('failed', 'uncertain') and operation > $2 and operation <= $3 group by 1, 2, 3) s
         join onceward.route r on r.key = s.route where r.sender = coalesce($1, r.sender)
         order by s.state = 'uncertain' desc, s.count desc, r.type limit 200"#,
    );
    stopped.bind(sender).bind(above).bind(up_to).persistent(false).fetch_all(db).await
}
