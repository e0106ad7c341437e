//! What an erasure in one step tells the person who made it.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::Erased;
use crate::text::{counted, number};
use crate::trace;

/// What an erasure has done, or would do.
#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct Erasure {
    /// How many operations matched, and how many more those caused.
    pub matched: usize,
    pub caused: usize,
    #[serde(flatten)]
    pub total: Erased,
    pub services: BTreeMap<String, Erased>,
    /// How many of the operations have a stopped delivery, which can then never be sent again.
    pub stopped: u64,
    /// How many of the matches have the text in their ID, which is never erased.
    pub in_ids: usize,
    /// A few of the matches.
    pub examples: Vec<trace::Named>,
    /// What could not be erased yet. The same erasure, made again, goes on with these.
    pub not_erased: Vec<NotErased>,
    /// The destinations outside the services covered that were sent any of it.
    pub sent_elsewhere: BTreeSet<String>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct NotErased {
    pub service: String,
    /// Both are null if the whole service is meant.
    pub sender: Option<String>,
    pub id: Option<String>,
    pub reason: String,
}

impl Erasure {
    /// As in "2 operations match, and 4 more followed from that."
    pub fn headline(&self) -> String {
        let matched = counted(self.matched, "operation matches", "operations match");
        match self.caused {
            0 => format!("{matched}."),
            caused => format!("{matched}, and {} more followed from that.", number(caused as i64)),
        }
    }

    /// A sentence about the text that stays, if any does.
    pub fn caveat(&self) -> Option<String> {
        let ids = counted(self.in_ids, "ID has", "IDs have");
        (self.in_ids > 0).then(|| {
            format!("{ids} the text too. IDs are never erased, because they are what keeps a repeat from taking effect.")
        })
    }
}
