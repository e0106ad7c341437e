//! The deliveries that a sender takes to be settled at a receiver, for comparing with its inbox.

use onceward_protocol::Time;
use onceward_runtime::audit::Accused;
use sqlx::{FromRow, PgConnection};

const PAGE: i64 = 2000;

/// A delivery that is `completed` by its receiver's word, or `cancelled`.
#[derive(FromRow)]
pub struct Finished {
    pub key: i64,
    #[sqlx(flatten)]
    pub operation: Accused,
    pub state: String,
    pub sha256: Vec<u8>,
    pub first_sent_at: Option<Time>,
}

/// The receivers to which a sender has routes.
pub async fn receivers(db: &mut PgConnection, sender: &str) -> sqlx::Result<Vec<String>> {
    let receivers = "select distinct lane from onceward.route where sender = $1 and lane not like ':%' order by 1";
    sqlx::query_scalar(receivers).bind(sender).fetch_all(db).await
}

/// The next page of those that have finished since a time, from after an operation's key.
pub async fn page(
    db: &mut PgConnection,
    sender: &str,
    receiver: &str,
    since: Time,
    after: i64,
) -> sqlx::Result<Vec<Finished>> {
    let page = sqlx::query_as(
        "select o.key, o.sender, o.id, o.type, $2 as destination, d.state, o.sha256, d.first_sent_at
         from (
            select * from onceward.delivery
            where operation > $4 and changed_at >= $3
                and route = any(array(select key from onceward.route where sender = $1 and lane = $2))
                -- What a person resolved as applied has no completed row in the inbox.
                and (state = 'cancelled' or state = 'completed' and coalesce(why not in ('by_hand', 'unverified'), true))
            order by operation limit $5
         ) d, lateral (select * from onceward.operation where key = d.operation limit 1) o
         order by o.key",
    );
    let page = page.bind(sender).bind(receiver).bind(since).bind(after).bind(PAGE);
    page.persistent(false).fetch_all(db).await
}
