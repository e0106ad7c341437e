//! Tokens, and the browser sessions and login links that stand for them.
//!
//! The database keeps only a hash of each secret. Every request is looked up afresh, so a
//! revocation takes effect at once on every server.

use std::time::Duration;

use onceward_protocol::Time;
use onceward_protocol::identity::Hash;
use onceward_runtime::row::{interval, parsed};
use serde::Serialize;
use sqlx::postgres::PgRow;
use sqlx::{FromRow, PgConnection, Row};
use strum::{Display, EnumString, VariantNames};

use crate::{Error, Result};

/// Lets people and secret scanners tell what a leaked string is.
const PREFIX: &str = "onceward_";
const MAX_NAME_BYTES: usize = 100;

/// What a token may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    /// Submits operations, and reads those that it submitted.
    Sender,
    /// Reads everything, and posts to agreement threads.
    Reader,
    /// Reads, posts and decides.
    Operator,
}

/// A secret that stands for a token for a while.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[strum(serialize_all = "snake_case")]
pub enum Credential {
    /// A browser's cookie.
    Session,
    /// A login link, which starts one session and is then used up.
    Link,
}

/// A token, without its secret.
#[derive(Debug, Serialize, FromRow)]
pub struct Token {
    pub key: i64,
    pub name: String,
    pub role: String,
    pub service: Option<String>,
    pub created_at: Time,
    /// When it was last used, to the minute.
    pub used_at: Option<Time>,
    pub revoked_at: Option<Time>,
    /// It was made with `--fleet`, and so is stored in the other services' databases too.
    pub has_copies: bool,
}

/// Whoever has presented a valid token, session or link.
#[derive(Clone, Debug)]
pub struct Caller {
    /// The token's key.
    pub token: i64,
    /// The token's name, which signs decisions and posts.
    pub name: String,
    /// What they may do.
    pub role: Role,
    /// The one service that they may see, or `None` for all in the database.
    pub service: Option<String>,
    /// The database's time when they were identified.
    pub now: Time,
    /// The token was made with no service, whatever `service` has been narrowed to.
    pub is_for_all: bool,
    /// The token is stored in every database of a fleet, under this same hash.
    pub has_copies: bool,
    pub token_sha256: Vec<u8>,
}

/// A token that has just been made. This is the only time that its secret is known.
#[derive(Serialize)]
pub struct NewToken {
    pub key: i64,
    pub name: String,
    pub role: String,
    pub token: String,
}

/// Checks a token's name. It cannot hold a slash, because the intake puts the name and a slash
/// before each ID to keep callers apart.
pub fn parse_name(text: &str) -> Result<String, String> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.@".contains(c);
    match (1..=MAX_NAME_BYTES).contains(&text.len()) && text.chars().all(is_allowed) {
        true => Ok(text.to_owned()),
        false => Err(format!("use 1 to {MAX_NAME_BYTES} letters, digits and any of - _ . @")),
    }
}

/// 256 random bits in hex. Nobody can guess that, so a plain hash is enough to protect a secret,
/// and logins need no rate limit.
pub fn random_hex() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(Error::NoRandomness)?;
    Ok(hex::encode(bytes))
}

/// The secret is trimmed first, because pasting tends to add white space.
pub fn hash(secret: &str) -> [u8; 32] {
    Hash::of(secret.trim().as_bytes()).0
}

/// Adds a token for one service, or for all.
pub async fn create(
    db: &mut PgConnection,
    service: Option<&str>,
    name: &str,
    role: Role,
) -> Result<NewToken> {
    store(db, service, name, role, new_secret()?, false).await
}

pub fn new_secret() -> Result<String> {
    Ok(format!("{PREFIX}{}", random_hex()?))
}

/// Adds a token with a given secret. Several services of a fleet may share a database, so a second
/// copy changes nothing.
pub async fn store(
    db: &mut PgConnection,
    service: Option<&str>,
    name: &str,
    role: Role,
    token: String,
    has_copies: bool,
) -> Result<NewToken> {
    let key = sqlx::query_scalar(
        "insert into onceward.token (service, name, role, sha256, has_copies) values ($1, $2, $3, $4, $5)
         on conflict (sha256) do update set has_copies = true returning key",
    )
    .bind(service)
    .bind(name)
    .bind(role.to_string())
    .bind(hash(&token))
    .bind(has_copies)
    .fetch_one(db)
    .await?;
    Ok(NewToken { key, name: name.to_owned(), role: role.to_string(), token })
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

/// The keys of the unrevoked tokens with this name, newest first. There is at least one.
async fn named(
    db: &mut PgConnection,
    service: Option<&str>,
    name: &str,
    only: Option<i64>,
) -> Result<Vec<i64>> {
    let keys: Vec<i64> = sqlx::query_scalar(
        "select key from onceward.token
         where coalesce(service = $1, true) and name = $2 and key = coalesce($3, key) and revoked_at is null
         order by key desc",
    )
    .bind(service)
    .bind(name)
    .bind(only)
    .fetch_all(db)
    .await?;
    if keys.is_empty() {
        let key = only.map(|key| format!(" with the key {key}")).unwrap_or_default();
        return Err(Error::NotFound(format!(
            "no working token is named {name:?}{key}; see `onceward token list`"
        )));
    }
    Ok(keys)
}

/// Revokes the tokens with this name, or only the one with the given key, and returns how many and
/// whether any has copies in other databases. Their sessions and links stop working too.
pub async fn revoke(
    db: &mut PgConnection,
    service: Option<&str>,
    name: &str,
    only: Option<i64>,
) -> Result<(usize, bool)> {
    let keys = named(db, service, name, only).await?;
    let revoke = "update onceward.token set revoked_at = now()
        where key = any($1) and revoked_at is null returning has_copies";
    let copies: Vec<bool> = sqlx::query_scalar(revoke).bind(&keys).fetch_all(db).await?;
    Ok((keys.len(), copies.contains(&true)))
}

/// No service has this name, so in place of one it finds only the tokens that are for all.
pub const ONLY_FOR_ALL: Option<&str> = Some("");

/// Makes a link that logs one browser in with the newest token of this name.
pub async fn login_link(
    db: &mut PgConnection,
    service: Option<&str>,
    name: &str,
    console_url: &str,
    lifetime: Duration,
) -> Result<String> {
    let newest = named(db, service, name, None).await?[0];
    let code = issue(db, newest, Credential::Link, lifetime).await?;
    Ok(format!("{console_url}/login?code={code}"))
}

/// Identifies the owner of a token, if the token is valid for `service`.
pub async fn by_token(
    db: &mut PgConnection,
    service: Option<&str>,
    secret: &str,
) -> sqlx::Result<Option<Caller>> {
    identify(db, service, secret, "select key from onceward.token where sha256 = $2").await
}

/// Identifies the owner of a browser's session.
pub async fn by_session(
    db: &mut PgConnection,
    service: Option<&str>,
    secret: &str,
) -> sqlx::Result<Option<Caller>> {
    let presented = "select token as key from onceward.pass
        where sha256 = $2 and kind = 'session' and expires_at > now()";
    identify(db, service, secret, presented).await
}

/// Identifies the owner of a login link, and uses the link up.
pub async fn redeem(
    db: &mut PgConnection,
    service: Option<&str>,
    secret: &str,
) -> sqlx::Result<Option<Caller>> {
    let presented = "delete from onceward.pass
        where sha256 = $2 and kind = 'link' and expires_at > now() returning token as key";
    identify(db, service, secret, presented).await
}

async fn identify(
    db: &mut PgConnection,
    service: Option<&str>,
    secret: &str,
    presented: &'static str,
) -> sqlx::Result<Option<Caller>> {
    // `used_at` is written once a minute at most, and skips a locked row, so that the requests of a
    // busy caller never wait for each other.
    let sql = format!(
        "with presented as ({presented}), valid as (
            select t.* from onceward.token t join presented using (key)
            where revoked_at is null and coalesce(service = $1, true)
        ), used as (
            update onceward.token set used_at = now() where key in (
                select t.key from onceward.token t join valid using (key)
                where coalesce(t.used_at < now() - interval '1 minute', true)
                for no key update of t skip locked)
        )
        select key, name, role, coalesce(service, $1) as service, now(),
            service is null as is_for_all, has_copies, sha256
        from valid"
    );
    sqlx::query(sqlx::AssertSqlSafe(sql))
        .bind(service)
        .bind(hash(secret))
        .try_map(|row: PgRow| {
            Ok(Caller {
                token: row.try_get("key")?,
                name: row.try_get("name")?,
                role: parsed(&row, "role")?,
                service: row.try_get("service")?,
                now: row.try_get("now")?,
                is_for_all: row.try_get("is_for_all")?,
                has_copies: row.try_get("has_copies")?,
                token_sha256: row.try_get("sha256")?,
            })
        })
        .fetch_optional(db)
        .await
}

/// Adds a session or a link, and returns its secret. It also deletes those that have expired.
pub async fn issue(
    db: &mut PgConnection,
    token: i64,
    kind: Credential,
    lifetime: Duration,
) -> Result<String> {
    let secret = new_secret()?;
    sqlx::query(
        "with expired as (delete from onceward.pass where expires_at < now())
         insert into onceward.pass (sha256, token, kind, expires_at) values ($1, $2, $3, now() + $4)",
    )
    .bind(hash(&secret))
    .bind(token)
    .bind(kind.to_string())
    .bind(interval(lifetime))
    .execute(db)
    .await?;
    Ok(secret)
}

/// Makes a session that another database has issued good here too, if this one has its token.
pub async fn copy_session(
    db: &mut PgConnection,
    caller: &Caller,
    secret: &str,
    lifetime: Duration,
) -> sqlx::Result<()> {
    let copy = sqlx::query(
        "with expired as (delete from onceward.pass where expires_at < now())
         insert into onceward.pass (sha256, token, kind, expires_at)
         select $1, key, 'session', now() + $3 from onceward.token where sha256 = $2 on conflict do nothing",
    );
    let copy = copy.bind(hash(secret)).bind(&caller.token_sha256).bind(interval(lifetime));
    copy.execute(db).await.map(drop)
}

/// Ends a session.
pub async fn end_session(db: &mut PgConnection, secret: &str) -> sqlx::Result<()> {
    sqlx::query("delete from onceward.pass where sha256 = $1")
        .bind(hash(secret))
        .execute(db)
        .await?;
    Ok(())
}
