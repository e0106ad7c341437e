//! The notices that wait to be sent. Two consumers may both send one, which does no harm.

use onceward_runtime::row::column;
use sqlx::PgConnection;

#[derive(sqlx::FromRow)]
pub(crate) struct Notice {
    key: i64,
    pub(crate) sender: String,
    pub(crate) id: String,
    #[sqlx(rename = "type")]
    pub(crate) kind: String,
    pub(crate) sha256: Vec<u8>,
    pub(crate) attempt: Option<i32>,
    pub(crate) action: String,
}

pub(crate) async fn oldest(db: &mut PgConnection, receiver: &str) -> sqlx::Result<Vec<Notice>> {
    let oldest = "select * from onceward.notice where receiver = $1 order by key limit 1000";
    sqlx::query_as(oldest).bind(receiver).fetch_all(db).await
}

/// Deletes notices that were read on this connection.
pub(crate) async fn remove(
    db: &mut PgConnection,
    receiver: &str,
    sent: &[Notice],
) -> sqlx::Result<()> {
    let remove = sqlx::query("delete from onceward.notice where receiver = $1 and key = any($2)");
    remove.bind(receiver).bind(column(sent, |notice| notice.key)).execute(db).await?;
    Ok(())
}
