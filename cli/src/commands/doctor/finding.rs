//! What the doctor has found. Anything but a pass comes with what to do.

use std::fmt::Display;

use onceward_runtime::advice;
use serde::Serialize;
use strum::Display;

use crate::output::inert;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(super) enum Check {
    Schema,
    Durability,
    Snapshots,
    Coverage,
    Windows,
    Queues,
    Bindings,
    Policies,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(super) enum Level {
    Ok,
    Skipped,
    Warning,
    #[strum(to_string = "FAILED")]
    Failed,
}

#[derive(Serialize)]
pub(super) struct Finding {
    check: Check,
    status: Level,
    detail: String,
    remedy: Option<String>,
}

#[derive(Default)]
pub(super) struct Findings {
    all: Vec<Finding>,
    pub(super) has_missed_a_server: bool,
}

impl Findings {
    pub(super) fn add(
        &mut self,
        status: Level,
        check: Check,
        detail: impl Display,
        remedy: impl Display,
    ) {
        let (detail, remedy) = (detail.to_string(), Some(remedy.to_string()));
        self.all.push(Finding { check, status, detail, remedy });
    }

    /// For the libraries' messages, which put their own remedy after a semicolon if they have one.
    pub(super) fn add_advised(
        &mut self,
        status: Level,
        check: Check,
        message: &str,
        otherwise: &str,
    ) {
        let (detail, remedy) = message.rsplit_once("; ").unwrap_or((message, otherwise));
        self.add(status, check, detail, remedy);
    }

    /// Ends a check: it has passed unless it found something.
    pub(super) fn pass(&mut self, check: Check, detail: impl Display) {
        if !self.all.iter().any(|finding| finding.check == check) {
            let detail = detail.to_string();
            self.all.push(Finding { check, status: Level::Ok, detail, remedy: None });
        }
    }

    pub(super) fn skip(&mut self, checks: &[Check], why: impl Display, remedy: impl Display) {
        for check in checks {
            self.add(Level::Skipped, *check, format!("not checked: {why}"), &remedy);
        }
    }

    pub(super) fn out_of_reach(&mut self, check: Check, error: impl Display, variable: &str) {
        self.has_missed_a_server = true;
        let (said, otherwise) = (error.to_string(), format!("check that it runs, and {variable}"));
        match advice::explain(&said) {
            plain if plain != said => self.add_advised(Level::Failed, check, &plain, &otherwise),
            _ => self.add(Level::Failed, check, said, otherwise),
        }
    }

    pub(super) fn count(&self, status: Level) -> usize {
        self.all.iter().filter(|finding| finding.status == status).count()
    }

    pub(super) fn sorted(&self) -> Vec<&Finding> {
        let mut sorted = Vec::from_iter(&self.all);
        sorted.sort_by_key(|finding| finding.check);
        sorted
    }

    pub(super) fn words(&self) -> String {
        let lines = |Finding { check, status, detail, remedy }: &Finding| {
            let remedy =
                remedy.as_deref().map(|remedy| format!("{:21}To do: {}\n", "", inert(remedy)));
            format!("{status:9}{check:12}{}\n{}", inert(detail), remedy.unwrap_or_default())
        };
        self.sorted().into_iter().map(lines).collect()
    }
}
