//! `onceward migrate`.

use std::io::Write;

use anyhow::Result;
use clap::Args;
use onceward_migrations::VERSION;
use serde_json::json;
use sqlx::Connection;

use crate::context::Context;
use crate::output::counted;

#[derive(Args)]
pub(crate) struct Migrate {
    /// Print the SQL for a new database, to run in one transaction, and touch none
    #[arg(long)]
    print: bool,
    /// With --print: only what a database at this schema version lacks
    #[arg(long, requires = "print", value_name = "VERSION", value_parser = clap::value_parser!(i32).range(0..))]
    after: Option<i32>,
}

impl Migrate {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        if self.print {
            return Ok(write!(
                std::io::stdout(),
                "{}",
                onceward_migrations::script(self.after.unwrap_or(0))
            )?);
        }
        // A pool would only say that it timed out.
        context.reach().await?.close().await?;
        let pool = context.pool(1)?;
        let applied = onceward_migrations::migrate(&pool).await?;
        pool.close().await;
        context.out.show(&json!({"applied": applied, "version": VERSION}), || match applied {
            0 => "The schema is up to date.".to_owned(),
            _ => format!(
                "Applied {}. The schema is at version {VERSION}.",
                counted(applied, "migration", "migrations")
            ),
        })
    }
}
