//! Checks that what Onceward tells an operator agrees with what really happened.

use std::collections::BTreeSet;

use serde_json::Value;
use tokio::process::Command;

use super::duplicates::SeenAttempt;
use super::load::Load;
use crate::{Output, Service};

/// Runs `onceward audit` with no time limit, since it reads every delivery.
pub(super) async fn audit(service: &Service) -> Value {
    let arguments = ["audit", "--json"];
    let output = Command::from(service.command(&arguments)).kill_on_drop(true).output().await;
    Output::new(&arguments, output.expect("the binary runs")).json()
}

/// Lists where the states at the first sender differ from what should have become of the load.
/// `to_added_receiver` is the number of deliveries that also went to a second receiver.
pub(super) async fn wrong_states(
    sender: &Service,
    load: &Load,
    to_added_receiver: u32,
) -> Vec<String> {
    let outbox = sender.json(&["status"]).await["outbox"].take();
    let state =
        |name: &'static str, expected| (name, outbox[name].as_i64().expect("a count"), expected);
    let counts = [
        ("intentions", sender.count("intention").await, load.operations),
        state("completed", load.effects() + to_added_receiver),
        state("uncertain", 0),
        state("pending", 0),
        state("sent", 0),
    ];
    let wrong = counts.into_iter().filter(|(_, found, expected)| *found != i64::from(*expected));
    let mut problems =
        Vec::from_iter(wrong.map(|(name, found, expected)| {
            format!("the sender has {found} {name}, not {expected}")
        }));
    for (state, expected) in [("rejected", &load.rejected), ("failed", &load.poison)] {
        let listed = sender.json_lines(&["ops", "list", "--state", state]).await;
        let found = BTreeSet::from_iter(listed.iter().map(|operation| id(operation).to_owned()));
        let wrong = found.symmetric_difference(expected).take(5);
        problems.extend(wrong.map(|id| format!("the sender is wrong on whether {id} is {state}")));
    }
    problems
}

/// Lists the attempts that were seen on the wire, but are not in the log with the same bytes.
pub(super) async fn unlogged(sender: &Service, seen: &[SeenAttempt]) -> Vec<String> {
    let mut problems = Vec::new();
    for SeenAttempt { id, attempt, sha256 } in seen {
        let shown = sender.cli(&["ops", "show", id, "--json"]).await.stdout;
        let operation: Value = serde_json::from_str(&shown).unwrap_or_default();
        let deliveries = operation["deliveries"].as_array().into_iter().flatten();
        let mut logged = deliveries.filter_map(|it| it["attempts"].as_array()).flatten();
        if !logged.any(|it| it["number"] == *attempt && it["sha256"] == *sha256) {
            problems.push(format!("attempt {attempt} of {id} left, and is not in the log"));
        }
    }
    problems
}

/// The error records, open or closed, of operations that the load did not make fail.
pub(super) async fn healthy_records(receiver: &Service, load: &Load) -> Vec<Value> {
    let mut records = receiver.json_lines(&["errors", "list", "--state", "all"]).await;
    records.retain(|it| !load.poison.contains(id(it)) && !load.transient.contains(id(it)));
    records
}

fn id(listed: &Value) -> &str {
    listed["id"].as_str().unwrap_or_default()
}
