//! `onceward migrate`.

use std::io::Write;

use anyhow::{Context as _, Result};
use clap::Args;
use onceward_migrations::{Grant, VERSION};
use serde_json::json;
use sqlx::Connection;

use crate::context::Context;
use crate::output::counted;

#[derive(Args)]
pub(crate) struct Migrate {
    /// Print the SQL for a new database and connect to none. Run the SQL in one transaction
    #[arg(long)]
    print: bool,
    /// With --print: print only the migrations that come after this schema version
    #[arg(long, requires = "print", value_name = "VERSION", value_parser = clap::value_parser!(i32).range(0..))]
    after: Option<i32>,
    /// Give an existing role the rights of a producer, reader (of outcomes), app, worker or operator. May be repeated
    #[arg(long = "grant", value_name = "producer|reader|app|worker|operator=ROLE")]
    grants: Vec<Grant>,
}

impl Migrate {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        if self.print {
            let schema = onceward_migrations::script(self.after.unwrap_or(0));
            let grants: String = self.grants.iter().map(Grant::script).collect();
            return Ok(write!(std::io::stdout(), "{schema}{grants}")?);
        }
        // A direct connection is tried first, because a pool reports any failure as a timeout.
        context.reach_any().await?.close().await?;
        let pool = context.pool(1)?;
        let applied = onceward_migrations::migrate(&pool).await?;
        Grant::apply(&self.grants, &pool)
            .await
            .context("the schema is up to date, but no rights were granted")?;
        pool.close().await;
        let granted: Vec<_> = (self.grants.iter())
            .map(|grant| json!({"role": grant.role(), "rights": grant.rights()}))
            .collect();
        context.out.show(
            &json!({"applied": applied, "version": VERSION, "granted": granted}),
            || {
                let schema = match applied {
                    0 => "The schema is up to date.".to_owned(),
                    _ => format!(
                        "Applied {}. The schema is at version {VERSION}.",
                        counted(applied, "migration", "migrations")
                    ),
                };
                self.grants.iter().fold(schema, |words, grant| {
                    format!("{words}\nGranted {} rights to {}.", grant.rights(), grant.role())
                })
            },
        )
    }
}
