//! Which database a session is connected to, and whether that database has gone back in time.

use onceward_protocol::Time;
use onceward_protocol::receipt::Database;
use sqlx::PgConnection;

/// What a database says about itself.
#[derive(Clone, Debug)]
pub struct Identity {
    /// Its name for other services.
    pub database: Database,
    /// When it last went back in time, if ever.
    pub went_back_at: Option<Time>,
    /// Its present time.
    pub now: Time,
}

/// Reads the identity. If the database has gone back in time, this is what first notes that.
pub async fn identify(db: &mut PgConnection) -> sqlx::Result<Identity> {
    let (lineage, incarnation, went_back_at, now) = sqlx::query_as(
        "select onceward._lineage(), onceward._incarnation(), onceward._went_back_at(), now()",
    )
    .fetch_one(db)
    .await?;
    Ok(Identity { database: Database { lineage, incarnation }, went_back_at, now })
}

/// Records that the database has just been restored, whether or not it can see that by itself.
pub async fn declare_restored(db: &mut PgConnection) -> sqlx::Result<()> {
    sqlx::query("select onceward._note_lineage(clock_timestamp(), true)")
        .execute(db)
        .await
        .map(drop)
}

/// Records that the database has moved without losing a commit. Returns false, and changes
/// nothing, if there is no move that has yet to be noted.
pub async fn declare_nothing_lost(db: &mut PgConnection) -> sqlx::Result<bool> {
    let note = "select onceward._note_lineage(null, true) where not onceward._lineage_is_known()";
    Ok(sqlx::query(note).fetch_optional(db).await?.is_some())
}
