//! `onceward errors export` and `import`.

use anyhow::{Context as _, Result};
use clap::Args;
use onceward_admin::records::{self, Export, Filter, ImportRequest};
use onceward_broker::Broker;
use serde_json::json;
use sqlx::PgConnection;

use crate::context::Context;
use crate::options::Decide;
use crate::output::{Output, counted};
use crate::progress::Progress;

pub(super) async fn export(db: &mut PgConnection, filter: Filter) -> Result<()> {
    let progress = Progress::new("export", records::count(db, &filter).await?);
    let (mut export, mut done) = (Export::begin(db, filter).await?, 0);
    while let Some(record) = export.next(db).await? {
        Output::new(true).show(&record, String::new)?;
        done += 1;
        progress.set(done);
    }
    Ok(())
}

#[derive(Args)]
#[command(after_help = "Example:\n  onceward errors import --queue orders_error")]
pub(crate) struct Import {
    /// The dead-letter queue to empty into the error store
    #[arg(long)]
    queue: String,
    /// If a message does not say which queue it failed in, read it with this queue's [[listen]] settings
    #[arg(long, value_name = "QUEUE")]
    like: Option<String>,
    #[command(flatten)]
    decide: Decide,
}

impl Import {
    pub(super) async fn run(self, context: &Context<'_>, db: &mut PgConnection) -> Result<()> {
        let (receiver, broker) = (context.service()?, Broker::parse(context.amqp_url()?)?);
        let (listens, like) = (context.config.listens()?, self.like.as_deref());
        let request = ImportRequest { receiver, queue: &self.queue, listens, like };
        let waiting = request.count(&broker).await?;
        let report = |changed: u64| json!({"matched": waiting.unwrap_or(changed), "changed": changed, "dry_run": self.decide.dry_run});
        if self.decide.dry_run {
            let waiting = waiting.context(
                "RabbitMQ counts a queue only for an account that may declare it; the import itself needs no such right",
            )?;
            let words = || format!("Would import {}.", counted(waiting, "message", "messages"));
            return context.out.show(&report(waiting), words);
        }
        let (signature, progress) =
            (self.decide.signature()?, Progress::new("import", waiting.unwrap_or(0) as i64));
        let mut import = request.begin(&broker).await?;
        while import.advance(db, &signature).await.map_err(onceward_admin::Error::from)? {
            progress.set(import.done as i64);
        }
        let done = import.done;
        import.finish().await;
        drop(progress);
        context
            .out
            .show(&report(done), || format!("Imported {}.", counted(done, "message", "messages")))
    }
}
