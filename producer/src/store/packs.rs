//! Decides which attempts travel together, and remembers how large a pack each receiver wants.
//!
//! The plan is made before the attempts are logged, because the log says how each one travelled.
//! A status check must later take the same way as the attempt that it asks about.

use std::collections::{BTreeMap, HashMap};

use onceward_protocol::pack::{MAX_BYTES, MAX_MEMBER_BYTES, MAX_MEMBERS};
use onceward_runtime::row::{column, parsed};
use sqlx::{PgConnection, Row};
use strum::{EnumString, IntoStaticStr};

use super::attempts::Attempt;
use super::deliveries::{Delivery, Key};
use super::routes::Route;

/// The most members that the caller will put in a pack on a route. At 1, it sends no packs.
pub(crate) type PackSize<'a> = &'a (dyn Fn(&Route) -> usize + Sync);

/// For a caller that sends no packs.
pub(crate) const ALONE: PackSize<'static> = &|_| 1;

/// How an attempt travelled, if not alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Carriage {
    Pack,
    /// In a pack, behind an earlier operation with its ordering key.
    Run,
}

/// Gives a pack's number to each attempt that can share a message with another. Each follower
/// comes directly after the attempt that it follows, and a run is never split.
pub(super) fn plan(attempts: &mut [Attempt], pack_size: PackSize<'_>) {
    /// The pack that a route is filling: its number, its members and their bytes.
    type Filling = (usize, usize, usize);
    let (mut by_route, mut members_of) = (HashMap::<i32, (usize, Filling)>::new(), Vec::new());
    for run in attempts.chunk_by_mut(|_, next| next.follows) {
        let first = &run[0];
        let (size, filling) =
            by_route.entry(first.route.key).or_insert_with(|| (pack_size(&first.route), (0, 0, 0)));
        let bytes: usize = run.iter().map(|attempt| attempt.content.bytes()).sum();
        if run.len() == 1 && (*size <= 1 || !first.may_be_packed || bytes > MAX_MEMBER_BYTES) {
            continue;
        }
        let (number, members, filled) = filling;
        if *members == 0 || *members + run.len() > *size || *filled + bytes > MAX_BYTES {
            (*number, *members, *filled) = (members_of.len(), 0, 0);
            members_of.push(0);
        }
        (*members, *filled) = (*members + run.len(), *filled + bytes);
        members_of[*number] = *members;
        run.iter_mut().for_each(|attempt| attempt.pack = Some(*number));
    }
    for attempt in attempts {
        attempt.pack.take_if(|number| members_of[*number] == 1);
    }
}

/// For each head, the deliveries that could follow it in a run, in order. They are not locked.
pub(super) async fn followers(
    tx: &mut PgConnection,
    heads: &[(&Delivery, usize)],
) -> sqlx::Result<Vec<Vec<Key>>> {
    let rows: Vec<(i64, i64, i32)> = sqlx::query_as(include_str!("sql/list_followers.sql"))
        .bind(column(heads, |(head, _)| head.key.0))
        .bind(column(heads, |(head, _)| head.key.1))
        .bind(column(heads, |(_, most)| *most as i64))
        .bind(MAX_MEMBER_BYTES as i32)
        .bind(MAX_BYTES as i32)
        .fetch_all(tx)
        .await?;
    let mut followers = vec![Vec::new(); heads.len()];
    for (number, operation, route) in rows {
        followers[number as usize - 1].push((operation, route));
    }
    Ok(followers)
}

/// How the latest attempt of each of these deliveries travelled, for those that were in a pack.
pub(crate) async fn carriages(
    tx: &mut PgConnection,
    deliveries: &[&Delivery],
) -> sqlx::Result<HashMap<Key, Carriage>> {
    if deliveries.is_empty() {
        return Ok(HashMap::new());
    }
    let rows = sqlx::query(
        "select a.* from unnest($1::bigint[], $2::integer[], $3::integer[]) d (operation, route, number), lateral (
            select operation, route, carriage from onceward.attempt
            where (operation, route, number) = (d.operation, d.route, d.number) limit 1
         ) a where carriage is not null",
    )
    .bind(column(deliveries, |delivery| delivery.key.0))
    .bind(column(deliveries, |delivery| delivery.key.1))
    .bind(column(deliveries, |delivery| delivery.current.attempt))
    .fetch_all(tx)
    .await?;
    (rows.iter())
        .map(|row| Ok(((row.try_get(0)?, row.try_get(1)?), parsed(row, "carriage")?)))
        .collect()
}

/// Stores the sizes that a receiver wants, by type. None means that one of its consumers does not
/// read packs, so that it gets none until it asks again.
pub(crate) async fn store_sizes(
    db: &mut PgConnection,
    sender: &str,
    receiver: &str,
    sizes: Option<&BTreeMap<String, u32>>,
) -> sqlx::Result<()> {
    let query = match sizes {
        Some(sizes) => sqlx::query(include_str!("sql/store_pack_sizes.sql"))
            .bind(sender)
            .bind(receiver)
            .bind(Vec::from_iter(sizes.keys()))
            .bind(Vec::from_iter(sizes.values().map(|it| MAX_MEMBERS.min(*it as usize) as i32))),
        None => sqlx::query(
            "delete from onceward.pack_size where route = any(array(
                select p.route from onceward.pack_size p
                where (select (sender, lane) = ($1, $2) from onceward.route where key = p.route)
                order by p.route for update))",
        )
        .bind(sender)
        .bind(receiver),
    };
    query.execute(db).await.map(drop)
}
