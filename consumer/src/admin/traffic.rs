//! What a receiver has been handling, and what waits in its queues. Rates and latencies come from
//! the newest inbox rows, so a consumer spends nothing on them.

use onceward_protocol::Time;
use serde::Serialize;
use sqlx::{AssertSqlSafe, FromRow, PgConnection};

use super::RECEIVERS;

/// The newest this many inbox rows stand for the present traffic.
const SAMPLE: i64 = 2000;

/// The recent operations of one type from one sender.
#[derive(Clone, Debug, Serialize, FromRow)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema))]
pub struct Handled {
    pub receiver: String,
    /// Empty for a publisher that did not name itself.
    pub sender: String,
    #[serde(rename = "type")]
    #[sqlx(rename = "type")]
    pub kind: String,
    /// Over the last minute.
    pub per_second: f64,
    /// The median time from the first send to the handler's start, over the last minute.
    pub latency_p50_seconds: Option<f64>,
    pub latency_p99_seconds: Option<f64>,
    pub last_at: Time,
}

pub async fn handled(db: &mut PgConnection, receiver: Option<&str>) -> sqlx::Result<Vec<Handled>> {
    let handled = format!(
        "with newest as (
            select i.*, settled_at > now() - interval '1 minute' as is_recent,
                greatest(0, extract(epoch from settled_at - first_sent_at))::float8 as latency,
                -- If the sample is full, it may reach back less than a minute.
                case when count(*) over each = $2
                    then least(60, greatest(0.1, extract(epoch from now() - min(settled_at) over each)))
                    else 60 end as seconds
            from ({RECEIVERS}) r, lateral (
                select receiver, sender, type, settled_at, first_sent_at from onceward.inbox
                where receiver = r.name and settled_at > '-infinity' order by settled_at desc limit $2) i
            window each as (partition by receiver)
         )
         select receiver, sender, type, max(settled_at) as last_at,
            (count(*) filter (where is_recent) / max(seconds))::float8 as per_second,
            percentile_disc(0.5) within group (order by latency)
                filter (where is_recent and first_sent_at is not null) as latency_p50_seconds,
            percentile_disc(0.99) within group (order by latency)
                filter (where is_recent and first_sent_at is not null) as latency_p99_seconds
         from newest group by 1, 2, 3 order by per_second desc, last_at desc limit 50"
    );
    sqlx::query_as(AssertSqlSafe(handled)).bind(receiver).bind(SAMPLE).fetch_all(db).await
}

/// How many messages a queue holds that no consumer has taken yet.
#[derive(Clone, Debug, Serialize, FromRow)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema))]
pub struct QueueDepth {
    pub receiver: String,
    pub queue: String,
    /// A pack counts as one message.
    pub ready: i64,
    pub counted_at: Time,
}

/// What consumers have last reported. A queue that they no longer read is left out.
pub async fn queues(
    db: &mut PgConnection,
    receiver: Option<&str>,
) -> sqlx::Result<Vec<QueueDepth>> {
    sqlx::query_as(
        "select * from onceward.queue_depth q where receiver = coalesce($1, receiver)
            and counted_at > (select max(counted_at) from onceward.queue_depth where receiver = q.receiver) - interval '1 minute'
         order by receiver, queue",
    )
    .bind(receiver)
    .fetch_all(db)
    .await
}

/// The services for which a consumer has ever run in this database.
pub async fn receivers(db: &mut PgConnection, service: Option<&str>) -> sqlx::Result<Vec<String>> {
    sqlx::query_scalar(
        "select distinct service from onceward.agreement_post
         where service = coalesce($1, service) and side = 'receive' order by 1",
    )
    .bind(service)
    .fetch_all(db)
    .await
}
