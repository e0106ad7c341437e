//! The table that says which migrations a database has had.

use sqlx::PgConnection;

use crate::catalog::{MIGRATIONS, Migration};
use crate::{SchemaError, VERSION};

/// `create schema if not exists` would demand a right on the database even when a DBA has made
/// the schema already.
pub(crate) const CREATE: &str = "\
do $$ begin
    if to_regnamespace('onceward') is null then create schema onceward; end if;
end $$;

create table onceward.migration (
    version integer primary key,
    compatible_from integer not null,
    sha256 text not null,
    applied_at timestamptz not null default now()
);
";

/// The statement that records a migration.
pub(crate) fn entry(migration: &Migration) -> String {
    let (version, compatible_from) = (migration.version, migration.compatible_from);
    format!(
        "insert into onceward.migration (version, compatible_from, sha256)\n\
         values ({version}, {compatible_from}, '{}');",
        migration.checksum()
    )
}

/// Returns the installed version, or an error if a migration was altered or is too new for this
/// release. The statements are unnamed, so that a migration can run behind a transaction pooler.
pub(crate) async fn installed(connection: &mut PgConnection) -> Result<i32, SchemaError> {
    // A query on the catalog, unlike `to_regclass`, never answers from this session's cache.
    let exists = "select exists (select from pg_catalog.pg_tables where schemaname = 'onceward' and tablename = 'migration')";
    if !sqlx::query_scalar::<_, bool>(exists).persistent(false).fetch_one(&mut *connection).await? {
        return Ok(0);
    }
    let entries: Vec<(i32, i32, String)> = sqlx::query_as(
        "select version, compatible_from, sha256 from onceward.migration order by version",
    )
    .persistent(false)
    .fetch_all(connection)
    .await?;
    for ((version, _, checksum), ours) in entries.iter().zip(MIGRATIONS) {
        if *version != ours.version || *checksum != ours.checksum() {
            return Err(SchemaError::Altered { version: ours.version });
        }
    }
    let found = entries.last().map_or(0, |(version, ..)| *version);
    match entries.iter().any(|(_, compatible_from, _)| *compatible_from > VERSION) {
        true => Err(SchemaError::Ahead { found }),
        false => Ok(found),
    }
}
