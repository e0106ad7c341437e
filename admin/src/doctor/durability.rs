//! Settings under which PostgreSQL may lose what it has said is committed.

use sqlx::PgConnection;

use super::finding::{Check, Findings, Level};

/// Settings that should not be `off`, each with how serious that is and what could happen.
const SETTINGS: [(&str, Level, &str); 4] = [
    (
        "fsync",
        Level::Failed,
        "a power cut can lose or corrupt operations and effects that were acknowledged",
    ),
    (
        "full_page_writes",
        Level::Warning,
        "a power cut can corrupt tables, unless the file system never tears a page",
    ),
    (
        "synchronous_commit",
        Level::Warning,
        "a crash can undo an enqueue that its caller saw commit; workers turn it on for themselves",
    ),
    ("autovacuum", Level::Warning, "the outbox fills with dead rows and slows down"),
];

/// The settings whose findings a person may waive, because a provider makes up for them.
pub fn waivable_settings() -> [&'static str; SETTINGS.len()] {
    SETTINGS.map(|(name, ..)| name)
}

pub(super) async fn examine(
    db: &mut PgConnection,
    waived: &[String],
    findings: &mut Findings,
) -> sqlx::Result<()> {
    let mut add =
        |level, detail: &str, remedy: &str| findings.add(level, Check::Durability, detail, remedy);
    for (name, level, risk) in SETTINGS {
        let source = "select source from pg_settings where name = $1 and setting = 'off'";
        let source: Option<String> =
            sqlx::query_scalar(source).bind(name).fetch_optional(&mut *db).await?;
        if source.is_some() && waived.iter().any(|it| it == name) {
            let remedy = "make sure that the provider makes up for it in another way";
            add(Level::Skipped, &format!("waived: {name} is off"), remedy);
        } else if let Some(source) = source {
            let remedy = format!("set {name} = on where it is turned off ({source})");
            add(level, &format!("{name} is off: {risk}"), &remedy);
        }
    }
    let (is_standby, has_only_lagging_standbys, unlogged): (bool, bool, Vec<String>) = sqlx::query_as(
        "select pg_is_in_recovery(),
            (current_setting('synchronous_standby_names') = '' or current_setting('synchronous_commit') = 'local') and exists (
                select from pg_stat_replication join pg_stat_activity using (pid) where datid is null),
            array(select format('onceward.%I', relname) from pg_class
                  where relnamespace = to_regnamespace('onceward') and relkind = 'r' and relpersistence = 'u')",
    )
    .fetch_one(db)
    .await?;
    if is_standby {
        add(
            Level::Failed,
            "this server is a standby, and workers must write",
            "point DATABASE_URL at the primary",
        );
    }
    if has_only_lagging_standbys {
        add(
            Level::Warning,
            "no standby is synchronous: a failover can lose effects that were acknowledged",
            "set synchronous_standby_names and synchronous_commit = on, or run `onceward reconcile --since` after each failover",
        );
    }
    for table in unlogged {
        add(
            Level::Failed,
            &format!("{table} is unlogged: a crash empties it"),
            &format!("alter table {table} set logged"),
        );
    }
    findings.pass(Check::Durability, "commits survive a crash");
    Ok(())
}
