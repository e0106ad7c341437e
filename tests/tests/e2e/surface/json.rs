//! The fields that each command prints with `--json`, in a fleet that has something of every kind.

use std::collections::BTreeSet;

use anyhow::ensure;
use clap::Command;
use onceward_tests::{Answer, KIND, Service, eventually, table};
use serde_json::Value;

use super::{Facts, leaves};
use crate::fleet::Shop;

/// These print nothing with `--json`, or only what they print without it.
const WITHOUT_JSON: [&str; 7] =
    ["completions", "consume", "demo", "errors body", "probe", "relay", "serve"];

#[derive(Default)]
struct Recorder {
    facts: Facts,
    commands: Vec<String>,
    failures: Vec<String>,
    /// Services have random names, which some objects have as keys.
    names: [String; 3],
}

impl Recorder {
    /// Runs a command whose words have no spaces, and returns its first line.
    async fn run(&mut self, service: &Service, command: &str) -> Value {
        let words = Vec::from_iter(command.split(' ').chain(["--json"]));
        let output = service.cli(&words).await;
        let lines = output.json_lines();
        self.failures.extend(lines.is_empty().then(|| output.to_string()));
        let (root, mut label) = (onceward::unstable::command_line(), Vec::new());
        words.iter().try_fold(&root, |parent, word| {
            parent.find_subcommand(word).inspect(|_| label.push(*word))
        });
        self.commands.push(label.join(" "));
        label.extend(words.iter().filter(|word| ["--fleet", "--wait", "--all"].contains(word)));
        for (path, value) in lines.iter().flat_map(|line| leaves("", line)) {
            let path = self.names.iter().fold(path, |path, name| path.replace(name, "SERVICE"));
            let kind = match value {
                Value::Bool(_) => "boolean",
                Value::Number(_) => "number",
                Value::String(_) => "string",
                _ => "",
            };
            let field = format!("{}  {path}", label.join(" "));
            self.facts.extend((!kind.is_empty()).then(|| format!("{field}  {kind}")));
            self.facts.insert(field);
        }
        lines.into_iter().next().unwrap_or_default()
    }

    async fn run_all(&mut self, service: &Service, commands: &[&str]) {
        for command in commands {
            self.run(service, command).await;
        }
    }
}

pub(super) async fn facts() -> Facts {
    let mut shop = Shop::new().await;
    shop.configure_billing("compensators = ['finance']");
    let made = shop.billing.json(&["token", "create", "finance", "--role", "operator"]).await;
    shop.billing.set_env("ONCEWARD_TOKEN", made["token"].as_str().unwrap());
    let Shop { orders, billing, shipping, .. } = &shop;
    let names = [orders, billing, shipping].map(|service| service.name().to_owned());
    let (mut it, sender) = (Recorder { names, ..Recorder::default() }, orders.name());
    it.run_all(billing, &["migrate", "topology"]).await;
    let mut workers = shop.start().await;
    shop.take_payments(Answer::drop_connection);
    shop.order("lost", "uncertain").await;
    orders.write("order.json", r#"{"total": 1}"#);
    it.run(orders, &format!("send {KIND} paid order.json --wait")).await;
    it.run(orders, &format!("send {KIND} paid order.json")).await;
    for id in ["bad-1", "bad-2"] {
        orders.enqueue(KIND, id, r#"{"total": "twelve"}"#).await;
        orders.wait_for_state(id, "failed").await;
    }
    let key = billing.wait_for_record("bad-1").await["key"].take();

    it.run(billing, "pause --type card.charge --note maintenance").await;
    eventually("the consumers have counted their queues", async || {
        for service in [billing, shipping] {
            ensure!(service.json(&["status"]).await["queues"][0].is_object());
        }
        Ok(())
    })
    .await;
    it.run_all(billing, &["status", "doctor", "audit", "resume --type card.charge"]).await;
    it.run_all(
        orders,
        &[
            "status --fleet fleet.toml",
            "doctor --fleet fleet.toml",
            "audit --fleet fleet.toml",
            &format!("trace {sender} lost --fleet fleet.toml"),
            "erase --all --contains ada@example.com --dry-run --fleet fleet.toml",
            &format!("erase {sender} paid --dry-run"),
            "ops list",
            "ops show paid",
            "ops show bad-1",
            "ops cancel bad-1 --dry-run",
            "ops reopen --all --dry-run",
            "reconcile --dry-run",
            "purge",
            "token create on-call --role operator",
            "token link on-call",
            "token list",
            "token revoke on-call",
        ],
    )
    .await;
    let (amqp, dead) = (billing.amqp().await, billing.scratch().broker_name("dead"));
    amqp.declare_queue(&dead, table(&[])).await;
    billing.write("order.json", r#"{"total": 1}"#);
    it.run_all(
        billing,
        &[
            "ops replay charge-lost --dry-run",
            "ops resolve charge-lost --as applied --note checked",
            "ops compensate charge-lost card.charge refund order.json --dry-run",
            "decisions",
            "inbox list",
            &format!("inbox show {sender} paid"),
            "errors list",
            "errors groups",
            &format!("errors show {key}"),
            &format!("errors export {key}"),
            &format!("errors discard {key} --dry-run"),
            "errors restore --all --dry-run",
            &format!("errors amend {key} mended order.json --dry-run"),
            &format!("errors import --queue {dead} --dry-run"),
            &format!("agreement post {KIND} Agreed. --side receive --by on-call"),
            "agreement list",
            &format!("agreement show {KIND} --side receive"),
            "agreement export",
        ],
    )
    .await;

    // With no consumer, the replay stays as it is.
    workers.billing.terminate().await;
    let job = it.run(billing, "errors replay --all --rate 1/s --yes").await["job"].take();
    let job = job.as_str().unwrap();
    let [show, rate, stop] =
        [format!("jobs show {job}"), format!("jobs rate {job} 2/s"), format!("jobs stop {job}")];
    it.run_all(billing, &["jobs list", &show, &rate, &stop]).await;
    billing.execute("update onceward.inbox set state = 'rejected' where id = 'paid'").await;
    it.run(billing, &format!("inbox reopen {sender} paid --dry-run")).await;
    it.run(billing, &format!("rename --from {} --service renamed --dry-run", billing.name())).await;

    assert!(it.failures.is_empty(), "these printed nothing:\n{}", it.failures.join("\n"));
    let mut missed = BTreeSet::from_iter(commands(&onceward::unstable::command_line()));
    missed.retain(|name| !it.commands.contains(name) && !WITHOUT_JSON.contains(&name.as_str()));
    assert!(missed.is_empty(), "run these commands here too: {missed:?}");
    it.facts
}

/// The name of each command that has no subcommands.
fn commands(parent: &Command) -> Vec<String> {
    let names = |child: &Command| match child.has_subcommands() {
        true => {
            Vec::from_iter(commands(child).iter().map(|it| format!("{} {it}", child.get_name())))
        }
        false => vec![child.get_name().to_owned()],
    };
    parent.get_subcommands().filter(|it| !it.is_hide_set()).flat_map(names).collect()
}
