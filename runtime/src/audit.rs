//! What an audit finds. Each side judges its own logs, and adds to one report.

use std::collections::BTreeMap;

use serde::Serialize;
use strum::{Display, VariantArray};

/// A way to break the agreement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Display, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Breach {
    /// An attempt started before the one before it had ended.
    Overlap,
    /// Both the sender and the receiver retried.
    TwoOwners,
    /// An attempt, or how it ended, is missing from the log.
    IncompleteLog,
    /// An attempt did not carry the bytes that were enqueued.
    ChangedHash,
    /// A replay followed neither a check, nor proof of failure, nor a person's decision.
    MissingCheck,
    /// A step was in use without posted terms.
    NoAgreement,
    /// The sender's outcome is not what the receiver's inbox has. Only a fleet's audit can tell.
    InboxMismatch,
}

impl Breach {
    /// The rule that it breaks.
    pub fn rule(self) -> &'static str {
        match self {
            Self::Overlap => "no two attempts of a delivery overlapped",
            Self::TwoOwners => "no step had two owners",
            Self::IncompleteLog => "every attempt and timeout is in the log",
            Self::ChangedHash => "every attempt carried the same ID and hash",
            Self::MissingCheck => "every replay followed a check, a failure or a decision",
            Self::NoAgreement => "every step in use has an agreement",
            Self::InboxMismatch => "every completion and cancellation matches the receiver's inbox",
        }
    }
}

/// The operation that a violation is about.
#[derive(Clone, Debug, Serialize, sqlx::FromRow)]
#[allow(missing_docs)]
pub struct Accused {
    pub sender: String,
    pub id: String,
    #[serde(rename = "type")]
    #[sqlx(rename = "type")]
    pub kind: String,
    /// None while it has none.
    pub destination: Option<String>,
}

/// One breach, by one operation.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Violation {
    pub rule: Breach,
    #[serde(flatten)]
    pub operation: Accused,
    pub detail: String,
}

/// How much was looked at, so that a clean report on nothing shows as such.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[allow(missing_docs)]
pub struct Examined {
    pub deliveries: u64,
    pub attempts: u64,
    pub timeouts: u64,
    pub repeats: u64,
    pub inbox_rows: u64,
    pub error_records: u64,
    /// Deliveries that were compared with their receiver's inbox.
    pub compared: u64,
}

/// All violations are counted, and a bounded number are named.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Report {
    pub examined: Examined,
    pub broken: BTreeMap<Breach, u64>,
    pub violations: Vec<Violation>,
    #[serde(skip)]
    named_per_rule: u64,
}

impl Report {
    /// An empty report on the rules that one database can be checked for. It will name so many
    /// violations of each.
    pub fn new(named_per_rule: u64) -> Self {
        let local = Breach::VARIANTS.iter().filter(|breach| **breach != Breach::InboxMismatch);
        let broken = local.map(|breach| (*breach, 0)).collect();
        Self { examined: Examined::default(), broken, violations: Vec::new(), named_per_rule }
    }

    /// Counts a violation, and names it if there is room.
    pub fn add(&mut self, rule: Breach, operation: &Accused, detail: impl Into<String>) {
        let count = self.broken.entry(rule).or_default();
        *count += 1;
        if *count <= self.named_per_rule {
            let (operation, detail) = (operation.clone(), detail.into());
            self.violations.push(Violation { rule, operation, detail });
        }
    }

    /// How many violations there are.
    pub fn total(&self) -> u64 {
        self.broken.values().sum()
    }
}
