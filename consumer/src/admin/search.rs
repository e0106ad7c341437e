//! Finds what a receiver holds when the sender or the whole ID is not known.

use sqlx::{AssertSqlSafe, PgConnection, QueryBuilder};

use super::inbox;
use super::records::{self, StateFilter};

/// The inbox's primary key is (receiver, sender, id). This steps through its distinct pairs of
/// receiver and sender, so that an ID can be looked up under each with no second index.
const PAIRS: &str = "with recursive pair as (
    (select receiver, sender from onceward.inbox order by 1, 2 limit 1)
    union all
    select next.* from pair, lateral (
        select receiver, sender from onceward.inbox i
        where (i.receiver, i.sender) > (pair.receiver, pair.sender) order by 1, 2 limit 1) next
)";

/// The sender and ID of some operations in the inbox or the error store whose ID starts with `text`,
/// which needs only indexes, or else has it anywhere, which reads both tables.
pub async fn ids(
    db: &mut PgConnection,
    receiver: Option<&str>,
    text: &str,
    is_prefix: bool,
    limit: i64,
) -> sqlx::Result<Vec<(String, String)>> {
    let search = match is_prefix {
        true => format!(
            "{PAIRS}
             (select pair.sender, found.id from pair, lateral (
                select id from onceward.inbox i
                where (i.receiver, i.sender) = (pair.receiver, pair.sender) and i.id >= $2 and i.id < $2 || '\u{10ffff}'
                order by id limit $3) found
              where receiver = coalesce($1, receiver) order by 2 limit $3)
             union
             (select sender, id from onceward.error_record
              where receiver = coalesce($1, receiver) and id >= $2 and id < $2 || '\u{10ffff}' order by id limit $3)"
        ),
        false => "(select sender, id from onceward.inbox
              where receiver = coalesce($1, receiver) and strpos(id, $2) > 0 limit $3)
             union
             (select sender, id from onceward.error_record
              where receiver = coalesce($1, receiver) and strpos(id, $2) > 0 limit $3)"
            .to_owned(),
    };
    let search = sqlx::query_as(AssertSqlSafe(search)).bind(receiver).bind(text).bind(limit);
    search.persistent(false).fetch_all(db).await
}

/// An operation that a receiver holds, or an error record whose message named none.
#[derive(sqlx::FromRow)]
pub struct Match {
    pub sender: String,
    pub id: Option<String>,
    /// For a message with no ID: its record's key, and whether that is open.
    pub record: Option<i64>,
    pub is_open: bool,
}

/// Up to `limit` matches each from the inbox, the error store and the messages that are set aside.
/// It looks for `contains` wherever an erasure removes something.
pub async fn holding(
    db: &mut PgConnection,
    filter: &inbox::Filter,
    limit: i64,
) -> sqlx::Result<Vec<Match>> {
    let mut settled = QueryBuilder::new(
        "select sender, id, null::bigint as record, false as is_open from onceward.inbox where true",
    );
    filter.push_to(&mut settled);

    let inbox::Filter { receiver, sender, kind, since, until, contains, .. } = filter.clone();
    let state = StateFilter::All;
    let records = records::Filter {
        receiver,
        sender,
        kind,
        since,
        until,
        contains,
        state,
        ..Default::default()
    };
    let mut parked = records.query(
        "select sender, id, case when id is null then key end as record, state = 'open' as is_open",
    );
    parked.push(" and (id is not null or error <> '(erased)')");

    // A set-aside message is given the columns of an inbox row, so that the same filter fits it.
    let mut set_aside = QueryBuilder::new(
        "select sender, id, null::bigint as record, false as is_open
         from (select *, now() as settled_at from onceward.deferred) w where true",
    );
    inbox::Filter { contains: None, ..filter.clone() }.push_to(&mut set_aside);
    if let Some(text) = &filter.contains {
        set_aside.push(" and (strpos(id || properties, ").push_bind(text).push(") > 0");
        set_aside.push(" or position(").push_bind(text.as_bytes()).push(" in body) > 0)");
    }

    let mut found = Vec::new();
    for mut query in [settled, parked, set_aside] {
        query.push(" limit ").push_bind(limit);
        found.extend(query.build_query_as::<Match>().persistent(false).fetch_all(&mut *db).await?);
    }
    Ok(found)
}
