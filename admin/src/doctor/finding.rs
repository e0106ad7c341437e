//! What `doctor` has found. Every finding that is not a pass comes with a remedy.

use std::fmt::Display;

use onceward_runtime::advice;
use serde::Serialize;
use strum::Display;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Check {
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
pub enum Level {
    Ok,
    Skipped,
    Warning,
    #[strum(to_string = "FAILED")]
    Failed,
}

#[derive(Serialize)]
pub struct Finding {
    pub check: Check,
    pub status: Level,
    pub detail: String,
    pub remedy: Option<String>,
}

#[derive(Default)]
pub struct Findings {
    all: Vec<Finding>,
    pub has_missed_a_server: bool,
}

impl Findings {
    pub fn add(&mut self, status: Level, check: Check, detail: impl Display, remedy: impl Display) {
        let (detail, remedy) = (detail.to_string(), Some(remedy.to_string()));
        self.all.push(Finding { check, status, detail, remedy });
    }

    /// Adds a message of the form "problem; remedy". `otherwise` is the remedy if it has none.
    pub fn add_advised(&mut self, status: Level, check: Check, message: &str, otherwise: &str) {
        let (problem, remedy) = message.rsplit_once("; ").unwrap_or((message, otherwise));
        self.add(status, check, problem, remedy);
    }

    /// Records that a check has passed, unless it has a finding already.
    pub fn pass(&mut self, check: Check, detail: impl Display) {
        if !self.all.iter().any(|finding| finding.check == check) {
            let detail = detail.to_string();
            self.all.push(Finding { check, status: Level::Ok, detail, remedy: None });
        }
    }

    pub fn skip(&mut self, checks: &[Check], why: impl Display, remedy: impl Display) {
        for check in checks {
            self.add(Level::Skipped, *check, format!("not checked: {why}"), &remedy);
        }
    }

    pub fn out_of_reach(&mut self, check: Check, error: impl Display, variable: &str) {
        self.has_missed_a_server = true;
        let (said, otherwise) = (
            error.to_string(),
            format!("check that the server is running, and that {variable} is right"),
        );
        match advice::explain(&said) {
            plain if plain != said => self.add_advised(Level::Failed, check, &plain, &otherwise),
            _ => self.add(Level::Failed, check, said, otherwise),
        }
    }

    pub fn count(&self, status: Level) -> usize {
        self.all.iter().filter(|finding| finding.status == status).count()
    }

    pub fn sorted(&self) -> Vec<&Finding> {
        let mut sorted = Vec::from_iter(&self.all);
        sorted.sort_by_key(|finding| finding.check);
        sorted
    }
}
