//! `onceward decisions`.

use anyhow::Result;
use clap::Args;
use onceward_admin::decisions::{self, Decision, Entry};

use crate::context::Context;
use crate::options::Limit;
use crate::output::{Listed, joined, time};

#[derive(Args)]
pub(crate) struct Decisions {
    /// Only those about the operation with this ID
    id: Option<String>,
    #[command(flatten)]
    limit: Limit,
}

impl Decisions {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        let (db, id) = (&mut context.connect_with_time_limit().await?, self.id.as_deref());
        context
            .out
            .list(self.limit.limit, async |before, size| {
                decisions::list(db, context.scope(), id, before, size).await
            })
            .await
    }
}

impl Listed for Entry {
    const COLUMNS: &[&str] = &["TIME", "BY", "ACTION", "ABOUT", "NOTE"];

    fn key(&self) -> i64 {
        self.key
    }

    fn rows(&self) -> Vec<Vec<String>> {
        let Decision { at, action, by, note, detail } = self.decision.clone();
        let about =
            joined([self.id.clone(), self.record.map(|key| format!("record {key}")), detail]);
        vec![vec![time(at), by, action, about, note.unwrap_or_default()]]
    }
}
