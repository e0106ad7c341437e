//! Tokens, and the browser sessions and login links that stand for them.
//!
//! Only hashes come here. Every request is looked up afresh, so a revocation holds at once on
//! every server.

use std::time::Duration;

use onceward_protocol::Time;
use onceward_protocol::identity::Hash;
use serde::Serialize;
use sqlx::postgres::PgRow;
use sqlx::{FromRow, PgConnection, Row};
use strum::{Display, EnumString, VariantNames};

use crate::row::{interval, parsed};

/// What a token may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    /// Follows its own operations.
    Sender,
    /// Reads everything, and posts to agreement threads.
    Reader,
    /// Reads, posts and decides.
    Operator,
}

/// A secret that stands for a token for a while.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[strum(serialize_all = "snake_case")]
pub enum Pass {
    /// A browser's cookie.
    Session,
    /// Good for starting one session.
    Link,
}

/// A token, without its secret.
#[derive(Debug, Serialize, FromRow)]
#[allow(missing_docs)]
pub struct Token {
    pub key: i64,
    pub name: String,
    pub role: String,
    pub service: Option<String>,
    pub created_at: Time,
    /// To the minute.
    pub used_at: Option<Time>,
    pub revoked_at: Option<Time>,
}

/// Whoever has shown a valid secret.
#[derive(Clone, Debug)]
pub struct Holder {
    /// The token's key.
    pub token: i64,
    /// The token's name, which signs decisions and posts.
    pub name: String,
    /// What they may do.
    pub role: Role,
    /// The one service that they may see, or `None` for all in the database.
    pub service: Option<String>,
    /// The database's clock.
    pub now: Time,
}

/// Adds a token for one service, or for all.
pub async fn create(
    db: &mut PgConnection,
    service: Option<&str>,
    name: &str,
    role: Role,
    secret: Hash,
) -> sqlx::Result<Token> {
    sqlx::query_as(
        "insert into onceward.token (service, name, role, sha256) values ($1, $2, $3, $4) returning *",
    )
    .bind(service)
    .bind(name)
    .bind(role.to_string())
    .bind(secret.0)
    .fetch_one(db)
    .await
}

/// Up to `limit` of the tokens that cover a service, newest first, from below the key `before`.
pub async fn list(
    db: &mut PgConnection,
    service: Option<&str>,
    before: Option<i64>,
    limit: i64,
) -> sqlx::Result<Vec<Token>> {
    sqlx::query_as(
        "select * from onceward.token where coalesce(service = $1, true) and coalesce(key < $2, true)
         order by key desc limit $3",
    )
    .bind(service)
    .bind(before)
    .bind(limit)
    .fetch_all(db)
    .await
}

/// The keys of the working tokens of that name, newest first.
pub async fn named(
    db: &mut PgConnection,
    service: Option<&str>,
    name: &str,
) -> sqlx::Result<Vec<i64>> {
    sqlx::query_scalar(
        "select key from onceward.token
         where coalesce(service = $1, true) and name = $2 and revoked_at is null order by key desc",
    )
    .bind(service)
    .bind(name)
    .fetch_all(db)
    .await
}

/// Ends tokens, and with them their sessions and links.
pub async fn revoke(db: &mut PgConnection, tokens: &[i64]) -> sqlx::Result<()> {
    sqlx::query(
        "update onceward.token set revoked_at = now() where key = any($1) and revoked_at is null",
    )
    .bind(tokens)
    .execute(db)
    .await?;
    Ok(())
}

/// Who holds a token that is good at a server for `service`.
pub async fn by_token(
    db: &mut PgConnection,
    service: Option<&str>,
    secret: Hash,
) -> sqlx::Result<Option<Holder>> {
    holder(db, service, secret, "select key from onceward.token where sha256 = $2").await
}

/// Likewise, for a session.
pub async fn by_session(
    db: &mut PgConnection,
    service: Option<&str>,
    secret: Hash,
) -> sqlx::Result<Option<Holder>> {
    let shown = "select token as key from onceward.pass
        where sha256 = $2 and kind = 'session' and expires_at > now()";
    holder(db, service, secret, shown).await
}

/// Likewise, for a link, which this uses up.
pub async fn redeem(
    db: &mut PgConnection,
    service: Option<&str>,
    secret: Hash,
) -> sqlx::Result<Option<Holder>> {
    let shown = "delete from onceward.pass
        where sha256 = $2 and kind = 'link' and expires_at > now() returning token as key";
    holder(db, service, secret, shown).await
}

async fn holder(
    db: &mut PgConnection,
    service: Option<&str>,
    secret: Hash,
    shown: &'static str,
) -> sqlx::Result<Option<Holder>> {
    // A busy caller's requests must not queue on its token's row.
    let sql = format!(
        "with shown as ({shown}), valid as (
            select t.* from onceward.token t join shown using (key)
            where revoked_at is null and coalesce(service = $1, true)
        ), used as (
            update onceward.token set used_at = now() where key in (
                select t.key from onceward.token t join valid using (key)
                where coalesce(t.used_at < now() - interval '1 minute', true)
                for no key update of t skip locked)
        )
        select key, name, role, coalesce(service, $1) as service, now() from valid"
    );
    sqlx::query(sqlx::AssertSqlSafe(sql))
        .bind(service)
        .bind(secret.0)
        .try_map(|row: PgRow| {
            Ok(Holder {
                token: row.try_get("key")?,
                name: row.try_get("name")?,
                role: parsed(&row, "role")?,
                service: row.try_get("service")?,
                now: row.try_get("now")?,
            })
        })
        .fetch_optional(db)
        .await
}

/// Adds a session or a link, and clears away those that have expired.
pub async fn issue(
    db: &mut PgConnection,
    token: i64,
    pass: Pass,
    secret: Hash,
    lifetime: Duration,
) -> sqlx::Result<()> {
    sqlx::query(
        "with expired as (delete from onceward.pass where expires_at < now())
         insert into onceward.pass (sha256, token, kind, expires_at) values ($1, $2, $3, now() + $4)",
    )
    .bind(secret.0)
    .bind(token)
    .bind(pass.to_string())
    .bind(interval(lifetime))
    .execute(db)
    .await?;
    Ok(())
}

/// Ends a session.
pub async fn end_session(db: &mut PgConnection, secret: Hash) -> sqlx::Result<()> {
    sqlx::query("delete from onceward.pass where sha256 = $1").bind(secret.0).execute(db).await?;
    Ok(())
}
