//! Pauses, on either side. The messages of a paused type or destination wait, and spend no attempts.

use onceward_protocol::names::ANY_TYPE;
use onceward_protocol::{Time, text};
use serde::Serialize;
use sqlx::{Connection, PgConnection};

use crate::agreement::Side;
use crate::decision::{self, Signature, Subject};

/// What to pause or resume. A field that is not set matches everything.
#[derive(Clone, Debug)]
pub struct Target {
    /// The service.
    pub service: String,
    /// Whether to pause its sending or its receiving. `None` means both.
    pub side: Option<Side>,
    /// One type.
    pub kind: Option<String>,
    /// One destination. This applies only to sending.
    pub destination: Option<String>,
}

/// A pause that is in force. `*` stands for every type or destination.
#[derive(Clone, Debug, Serialize, sqlx::FromRow)]
#[allow(missing_docs)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema))]
pub struct Pause {
    pub service: String,
    pub side: String,
    #[serde(rename = "type")]
    #[sqlx(rename = "type")]
    pub kind: String,
    pub destination: String,
    pub since: Time,
    #[sqlx(rename = "paused_by")]
    pub by: String,
    pub note: Option<String>,
}

impl Pause {
    /// What is paused, such as "sending order.submit to billing".
    pub fn words(&self) -> String {
        let doing = if self.side == Side::Send.as_str() { "sending" } else { "receiving" };
        let kind = if self.kind == ANY_TYPE { "every type" } else { &self.kind };
        match self.destination.as_str() {
            ANY_TYPE => format!("{doing} {kind}"),
            destination => format!("{doing} {kind} to {destination}"),
        }
    }
}

/// The pauses of one service, or of all.
pub async fn list(db: &mut PgConnection, service: Option<&str>) -> sqlx::Result<Vec<Pause>> {
    let all =
        "select * from onceward.pause where service = coalesce($1, service) order by since, side";
    sqlx::query_as(all).bind(service).fetch_all(db).await
}

/// Pauses the target, and returns the pauses that are new. Work that is under way still finishes.
pub async fn impose(
    db: &mut PgConnection,
    target: &Target,
    signature: &Signature,
) -> sqlx::Result<Vec<Pause>> {
    let mut tx = db.begin().await?;
    let imposed: Vec<Pause> = sqlx::query_as(
        "insert into onceward.pause (service, side, type, destination, paused_by, note)
         select $1, side, coalesce($3, '*'), coalesce($4, '*'), $5, $6 from unnest(array['send', 'receive']) side
         where side = coalesce($2, side) and (side = 'send' or $4 is null)
         on conflict do nothing returning *",
    )
    .bind(&target.service)
    .bind(target.side.map(Side::as_str))
    .bind(&target.kind)
    .bind(&target.destination)
    .bind(text::error(&signature.by))
    .bind(signature.note.as_deref().map(text::error))
    .fetch_all(&mut *tx)
    .await?;
    log(&mut tx, signature, "pause", &imposed).await?;
    tx.commit().await?;
    Ok(imposed)
}

/// Ends every pause that the target covers, within the caller's transaction, and returns them.
pub async fn lift(
    tx: &mut PgConnection,
    target: &Target,
    signature: &Signature,
) -> sqlx::Result<Vec<Pause>> {
    let lifted: Vec<Pause> = sqlx::query_as(
        "delete from onceward.pause
         where service = $1 and side = coalesce($2, side) and type = coalesce($3, type)
            and destination = coalesce($4, destination)
         returning *",
    )
    .bind(&target.service)
    .bind(target.side.map(Side::as_str))
    .bind(&target.kind)
    .bind(&target.destination)
    .fetch_all(&mut *tx)
    .await?;
    log(tx, signature, "resume", &lifted).await?;
    Ok(lifted)
}

async fn log(
    tx: &mut PgConnection,
    signature: &Signature,
    action: &str,
    pauses: &[Pause],
) -> sqlx::Result<()> {
    let subject = |pause: &Pause| Subject {
        service: pause.service.clone(),
        detail: Some(pause.words()),
        ..Subject::default()
    };
    decision::log(tx, signature, action, &pauses.iter().map(subject).collect::<Vec<_>>()).await
}
