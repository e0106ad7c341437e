//! Error records, for people to read.

use onceward_admin::explain::{self, Outlook};
use onceward_admin::records::{Detail, Group, Summary};
use onceward_protocol::properties::Properties;
use onceward_protocol::text;

use crate::output::{Listed, fields, first_paragraph, inert, joined, table, time};

const ERROR_IN_LIST_BYTES: usize = 100;

impl Listed for Summary {
    const COLUMNS: &[&str] = &["KEY", "SENDER", "ID", "TYPE", "STATE", "REASON", "FAILED", "ERROR"];

    fn key(&self) -> i64 {
        self.key
    }

    fn rows(&self) -> Vec<Vec<String>> {
        vec![vec![
            self.key.to_string(),
            self.sender.clone(),
            self.id.clone().unwrap_or_default(),
            self.kind.clone(),
            self.state.clone(),
            self.reason.clone(),
            time(self.last_failed_at),
            headline(&self.error),
        ]]
    }
}

impl Listed for Group {
    const COLUMNS: &[&str] = &["GROUP", "COUNT", "TYPE", "REASON", "LAST FAILED", "ERROR"];

    fn key(&self) -> i64 {
        self.example
    }

    fn rows(&self) -> Vec<Vec<String>> {
        vec![vec![
            self.group.clone(),
            self.count.to_string(),
            self.kind.clone(),
            self.reason.clone(),
            time(self.last_failed_at),
            headline(&self.error),
        ]]
    }
}

fn headline(error: &str) -> String {
    text::storable(error.lines().next().unwrap_or_default(), ERROR_IN_LIST_BYTES)
}

pub(super) fn words(Detail { summary, origin, failures, decisions }: &Detail) -> String {
    let stored =
        origin.properties.0.as_ref().and_then(|json| Properties::from_json(json.get()).ok());
    let lines = stored
        .unwrap_or_default()
        .lines()
        .into_iter()
        .map(|(name, value)| inert(&format!("{name}: {value}")));
    let (outlook, next_step) = explain::record(summary);
    let owner = match (summary.owner.as_str(), outlook) {
        ("sender", Outlook::NeedsDecision) => "sender, but it does not retry this kind of failure",
        (owner, _) => owner,
    };
    let record = fields([
        ("Key", Some(summary.key.to_string())),
        ("State", Some(summary.state.clone())),
        ("Closed by", summary.closed_by.clone()),
        ("Amends", summary.amends.map(|key| format!("record {key}"))),
        ("Amended by", summary.amended_by.map(|key| format!("record {key}"))),
        ("Retry owner", summary.closed_at.is_none().then(|| owner.to_owned())),
        ("Receiver", Some(summary.receiver.clone())),
        ("Sender", Some(summary.sender.clone())),
        ("ID", summary.id.clone()),
        ("Type", Some(summary.kind.clone())),
        ("Reason", Some(summary.reason.clone())),
        ("Error", Some(summary.error.clone())),
        ("Next step", Some(next_step)),
        ("Group", Some(summary.group.clone())),
        ("Body", Some(format!("{} bytes: onceward errors body {}", origin.bytes, summary.key))),
        ("SHA-256", Some(summary.sha256.clone())),
        (
            "Came by",
            Some(format!(
                "exchange {:?}, routing key {:?}, queue {}",
                origin.exchange.0, origin.routing_key.0, origin.queue
            )),
        ),
        ("Properties", Some(lines.collect::<Vec<_>>().join("\n"))),
        (
            "Raw frames",
            origin
                .undecodable
                .as_ref()
                .map(|hex| format!("{} bytes, in the output of --json", hex.len() / 2)),
        ),
    ]);
    let failed = failures.iter().map(|failure| {
        let attempt = failure.attempt.map(|number| format!("attempt {number}"));
        let origin = joined([
            attempt,
            Some(format!("tried by {}", failure.tried_by)),
            Some(format!("on {}", failure.worker)),
        ]);
        vec![time(failure.at), failure.reason.clone(), origin, first_paragraph(&failure.error)]
    });
    let decided = decisions.iter().map(|decision| {
        let detail = joined([decision.detail.clone(), decision.note.clone()]);
        vec![
            time(decision.at),
            decision.action.clone(),
            format!("decided by {}", decision.by),
            detail,
        ]
    });
    let closed = summary.closed_at.map(|at| vec![time(at), summary.state.clone()]);
    let mut history: Vec<_> = failed.chain(decided).chain(closed).collect();
    history.sort_by(|a, b| a[0].cmp(&b[0]));
    format!("{record}\n{}", table(&["TIME", "EVENT", "BY", "DETAIL"], history))
}
