//! The public surface, held to the snapshot in `tests/surface`. `scripts/record surface` updates it.
//!
//! Each line of a snapshot is one fact that a user can rely on. So what is compatible only adds
//! lines, and what is not removes one.

mod commands;
mod config;
mod http;
mod json;
mod metrics;
mod rust;
mod source;
mod sql;
mod wire;

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

use serde_json::Value;

type Facts = BTreeSet<String>;

fn hold_to_snapshot(name: &str, facts: &Facts) {
    assert!(!facts.is_empty(), "nothing was found for {name}");
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("surface").join(name);
    let recorded = fs::read_to_string(&path).unwrap_or_default();
    let Some(difference) = difference(&recorded, facts) else { return };
    assert!(
        env::var_os("ONCEWARD_RECORD").is_some(),
        "the public surface differs from tests/surface/{name}:\n\n{difference}\n\
         If this is meant, run `scripts/record surface` and commit the result."
    );
    println!("tests/surface/{name}:\n{difference}");
    fs::write(path, facts.iter().map(|fact| format!("{fact}\n")).collect::<String>()).unwrap();
}

fn difference(recorded: &str, facts: &Facts) -> Option<String> {
    let recorded: Facts = recorded.lines().map(str::to_owned).collect();
    let sign = |fact| if recorded.contains(fact) { '-' } else { '+' };
    let changed = recorded.symmetric_difference(facts);
    let lines: String = changed.map(|fact| format!("{} {fact}\n", sign(fact))).collect();
    let verdict = match recorded.is_subset(facts) {
        true => "What is added must last from the next release on.",
        false => {
            "A line with - was removed or changed, which breaks the compatibility promise: \
             keep the old form beside the new."
        }
    };
    (!lines.is_empty()).then(|| format!("{lines}\n{verdict}"))
}

/// Each value that holds no other, with its path, as in `.deliveries[].state`.
fn leaves<'a>(path: &str, value: &'a Value) -> Vec<(String, &'a Value)> {
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            fields.iter().flat_map(|(name, it)| leaves(&format!("{path}.{name}"), it)).collect()
        }
        Value::Array(items) if !items.is_empty() => {
            items.iter().flat_map(|item| leaves(&format!("{path}[]"), item)).collect()
        }
        _ => vec![(path.to_owned(), value)],
    }
}

#[test]
fn rust_items() {
    let libraries = ["producer", "consumer", "testkit"];
    hold_to_snapshot("rust.txt", &rust::facts(&source::Workspace::read(), &libraries));
}

/// The source does not show these traits, and a private field can take them away.
const _: () = {
    use {
        onceward_consumer as consumer, onceward_producer as producer, onceward_testkit as testkit,
    };
    const fn shareable<T: Send + Sync + 'static>() {}
    shareable::<(producer::Outbox, producer::Operation, producer::EnqueueError)>();
    shareable::<(producer::Relay, producer::Step, producer::Health, producer::StartError)>();
    shareable::<(consumer::Consumer, consumer::Message<consumer::Raw>, consumer::Failure)>();
    shareable::<(testkit::Servers, testkit::Scratch, testkit::Sent, testkit::Error)>();
};

#[tokio::test]
async fn sql_functions_views_and_migrations() {
    hold_to_snapshot("sql.txt", &sql::facts().await);
}

#[test]
fn commands_and_flags() {
    hold_to_snapshot("commands.txt", &commands::facts(&source::Workspace::read()));
}

#[tokio::test]
async fn json_output() {
    hold_to_snapshot("json.txt", &json::facts().await);
}

#[test]
fn config_keys() {
    hold_to_snapshot("config.txt", &config::facts(onceward::unstable::parse_config));
    hold_to_snapshot("fleet.txt", &config::facts(onceward::unstable::parse_fleet));
}

#[tokio::test]
async fn routes() {
    hold_to_snapshot("http.txt", &http::facts(&source::Workspace::read()).await);
}

#[tokio::test]
async fn metrics() {
    hold_to_snapshot("metrics.txt", &metrics::facts(&source::Workspace::read()).await);
}

#[test]
fn wire_formats() {
    hold_to_snapshot("wire.txt", &wire::facts());
}

#[test]
fn a_difference_names_each_line_and_only_a_removal_breaks_the_promise() {
    let facts = Facts::from(["a".to_owned(), "c".to_owned()]);
    assert_eq!(difference("a\r\nc\r\n", &facts), None);
    let (grown, broken) = (difference("a", &facts).unwrap(), difference("a\nb", &facts).unwrap());
    assert!(grown.starts_with("+ c\n\n") && !grown.contains("breaks"), "{grown}");
    assert!(broken.starts_with("- b\n+ c\n\n") && broken.contains("breaks"), "{broken}");
}
