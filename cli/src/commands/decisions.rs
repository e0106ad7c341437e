//! `onceward decisions`.

use anyhow::Result;
use clap::Args;
use onceward_admin::decisions::{self, Decision, Entry, Lines};
use onceward_admin::jobs;

use crate::context::Context;
use crate::options::Limit;
use crate::output::{Listed, joined, time};

#[derive(Args)]
pub(crate) struct Decisions {
    /// Only those about the operation with this ID
    id: Option<String>,
    /// Only the members of this bulk decision, which a table otherwise shows as one line
    #[arg(long, value_name = "KEY", conflicts_with = "id")]
    job: Option<String>,
    #[command(flatten)]
    limit: Limit,
}

impl Decisions {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        let db = &mut context.connect_with_time_limit().await?;
        let job = match &self.job {
            Some(key) => Some(jobs::find(db, context.scope(), key).await?),
            None => None,
        };
        let lines = match (&self.id, &job) {
            (Some(id), _) => Lines::About(id),
            (_, Some(job)) => Lines::Of(job),
            _ if context.out.is_json() => Lines::All,
            _ => Lines::Collapsed,
        };
        let page = async |before, size| {
            let entries = decisions::list(db, context.scope(), lines, before, size).await?;
            let is_collapsed = matches!(lines, Lines::Collapsed);
            Ok(entries.into_iter().map(|entry| Line { entry, is_collapsed }).collect())
        };
        context.out.list(self.limit.limit, page).await
    }
}

#[derive(serde::Serialize)]
struct Line {
    #[serde(flatten)]
    entry: Entry,
    /// Whether it stands for all members of its bulk decision.
    #[serde(skip)]
    is_collapsed: bool,
}

impl Listed for Line {
    const COLUMNS: &[&str] = &["TIME", "BY", "ACTION", "ABOUT", "NOTE"];

    fn key(&self) -> i64 {
        self.entry.key
    }

    fn rows(&self) -> Vec<Vec<String>> {
        let Decision { at, action, by, note, detail } = self.entry.decision.clone();
        let about = match &self.entry {
            Entry { job: Some(key), members: Some(count), .. } if self.is_collapsed => {
                format!("{count} in all: onceward decisions --job {key}")
            }
            Entry { id, record, .. } => {
                joined([id.clone(), record.map(|key| format!("record {key}")), detail])
            }
        };
        vec![vec![time(at), by, action, about, note.unwrap_or_default()]]
    }
}
