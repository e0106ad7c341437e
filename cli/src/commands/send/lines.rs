//! `onceward send --lines`: a file of any size, a batch at a time, in one transaction or several.

use std::io::Read;
use std::path::Path;

use anyhow::{Context as _, Result, anyhow};
use onceward_producer::admin::bulk::{self, Refusal};
use onceward_producer::{EnqueueError, Operation, Outbox};
use serde_json::json;
use sqlx::{Connection, PgConnection};

use super::repeats::{BEGIN, Repeats};
use crate::context::Context;
use crate::input::{self, Operations, Source};
use crate::output::counted;
use crate::progress::Progress;

const BATCH_OPERATIONS: u64 = 1000;
const BATCH_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, Default)]
struct Tally {
    read: u64,
    new: u64,
    last_line: u64,
}

struct Import<R> {
    outbox: Outbox,
    operations: Operations<R>,
    commit_every: u64,
    stored: Tally,
    repeats: Repeats,
    /// A commit was sent and no answer came, so it may or may not have happened.
    is_in_doubt: bool,
}

pub(super) async fn run(
    context: &Context<'_>,
    file: &Path,
    commit_every: Option<u64>,
) -> Result<()> {
    let Source { name, size, bytes } = Source::open(Some(file))?;
    let (outbox, mut db) = (Outbox::new(context.service()?), context.reach_any().await?);
    let progress = Progress::bytes("enqueueing", size);
    let operations = Operations::new(progress.follow(bytes));
    let mut import = Import {
        outbox,
        operations: operations.with_context(|| format!("cannot read {name}"))?,
        commit_every: commit_every.unwrap_or(u64::MAX),
        stored: Tally::default(),
        repeats: Repeats::default(),
        is_in_doubt: false,
    };
    let outcome = import.run(&mut db).await;
    progress.clear();
    import.operations.changes().for_each(input::note);
    import.repeats.report(outcome.as_ref().err());
    outcome.context(name).with_context(|| import.what_was_stored())?;
    let (new, repeated) = (import.stored.new, import.stored.read - import.stored.new);
    context.out.show(&json!({"new": new, "repeated": repeated}), || {
        format!("Enqueued {}; {repeated} already there.", counted(new, "operation", "operations"))
    })
}

impl<R: Read> Import<R> {
    async fn run(&mut self, db: &mut PgConnection) -> Result<()> {
        // The first batch is read before the transaction begins, so that none is open while we
        // wait for a pipe.
        let mut batch = self.batch(self.commit_every)?;
        while !batch.0.is_empty() {
            let (mut tx, mut tally) = (db.begin_with(BEGIN).await?, self.stored);
            while let Some(&last_line) = batch.0.last() {
                let (lines, mut operations) = batch;
                self.repeats.find(&self.outbox, &mut tx, &mut operations).await?;
                tally.new += (bulk::enqueue(&self.outbox, &mut tx, operations).await).map_err(
                    |Refusal { index, error }| {
                        explain(error, index.and_then(|index| lines.get(index)))
                    },
                )?;
                (tally.read, tally.last_line) = (tally.read + lines.len() as u64, last_line);
                batch = self.batch(self.commit_every - (tally.read - self.stored.read))?;
            }
            self.is_in_doubt = true;
            tx.commit().await?;
            (self.stored, self.is_in_doubt) = (tally, false);
            batch = self.batch(self.commit_every)?;
        }
        Ok(())
    }

    fn batch(&mut self, most: u64) -> Result<(Vec<u64>, Vec<Operation>)> {
        let (mut lines, mut operations, mut size) = (Vec::new(), Vec::new(), 0);
        while (lines.len() as u64) < most.min(BATCH_OPERATIONS) && size < BATCH_BYTES {
            let Some(entry) = self.operations.next()? else { break };
            lines.push(entry.line);
            operations.push(entry.operation);
            size += entry.size;
        }
        Ok((lines, operations))
    }

    fn what_was_stored(&self) -> String {
        let Tally { read, new, last_line } = self.stored;
        let stored = format!(
            "stored only the first {}, up to line {last_line} ({new} new)",
            counted(read, "operation", "operations")
        );
        match (read, self.is_in_doubt) {
            (0, false) => "nothing was stored".to_owned(),
            (0, true) => "all or none of it was stored, and running this again is safe".to_owned(),
            (_, false) => format!("{stored}; running this again is safe"),
            (_, true) => format!("{stored} and perhaps the next group; running this again is safe"),
        }
    }
}

fn explain(error: EnqueueError, line: Option<&u64>) -> anyhow::Error {
    let is_out_of_locks = matches!(&error, EnqueueError::Database(sqlx::Error::Database(error))
        if error.code().as_deref() == Some("53200"));
    match (&error, line) {
        _ if is_out_of_locks => anyhow!(
            "PostgreSQL cannot lock this many ordering keys in one transaction; add --commit-every 1000"
        ),
        (EnqueueError::Conflict { .. } | EnqueueError::Invalid { .. }, Some(line)) => {
            anyhow!(error).context(format!("line {line}"))
        }
        _ => error.into(),
    }
}
