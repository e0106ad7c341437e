//! An automated person on call for one service. It knows nothing of the faults or the load. It reads
//! `status`, the stopped deliveries and the error records, and it can look a payment up at the
//! endpoint. So whatever Onceward does not report stays unrepaired, and the checker finds it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::convert::Infallible;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::Value;
use tokio::time::{sleep, timeout};

use super::Payments;
use crate::chaos::progress::Progress;
use crate::chaos::testbed::{Deployment, Name};
use crate::{Output, Service, http_client};

const CHECK_EVERY: Duration = Duration::from_secs(2);
const COMMAND_TIMEOUT: Duration = Duration::from_secs(60);
/// How long a reconcile gets to do its work before a warning that is still up is obeyed again.
const RECONCILE_AGAIN_AFTER: Duration = Duration::from_secs(20);
/// How long a delivery must have been stopped before the endpoint's 404 is believed. A request that
/// was still on its way when the delivery stopped has arrived by then.
const SETTLE: Duration = Duration::from_secs(4);
const IDS_PER_COMMAND: usize = 200;

/// How often the operators have made each kind of repair.
pub(in crate::chaos) type Repairs = BTreeMap<String, usize>;

/// What the operator reads in `status --json`.
#[derive(Deserialize)]
pub(super) struct Status {
    outbox: Value,
    errors: Value,
    holdups: Vec<Value>,
    warnings: Vec<String>,
}

impl Status {
    fn count(&self, state: &str) -> i64 {
        self.outbox[state].as_i64().expect("a count")
    }

    /// The stopped deliveries, less those that a receiver has parked. Parked ones are left for the
    /// checker, which accepts them only if the load meant them to be poison.
    fn to_decide(&self) -> i64 {
        let parked = self.holdups.iter().filter(|holdup| holdup["reason"] == "parked");
        let parked: i64 = parked.filter_map(|holdup| holdup["count"].as_i64()).sum();
        self.count("failed") + self.count("uncertain") - parked
    }

    /// Describes all that is under way or waits for the operator.
    pub(super) fn unfinished(&self) -> impl Iterator<Item = String> {
        let counts = [
            (self.count("pending"), "deliveries are pending"),
            (self.count("sent"), "deliveries await an answer"),
            (self.to_decide(), "deliveries need a decision"),
            (self.errors["replaying"].as_i64().expect("a count"), "records are being replayed"),
        ];
        let counts = counts.into_iter().filter(|(count, _)| *count > 0);
        counts.map(|(count, what)| format!("{count} {what}")).chain(self.warnings.iter().cloned())
    }
}

/// Returns `None` if the command fails, as it does while the database is away.
pub(super) async fn status(service: &Service) -> Option<Status> {
    let status =
        try_command(service, &["status", "--json"]).await.filter(|it| it.code == Some(0))?;
    Some(serde_json::from_value(status.json()).expect("the documented fields of status"))
}

async fn try_command(service: &Service, arguments: &[&str]) -> Option<Output> {
    timeout(COMMAND_TIMEOUT, service.cli(arguments)).await.ok()
}

pub(super) struct Operator<'a> {
    payments: &'a Payments,
    deployment: &'a Deployment,
    progress: &'a Progress,
    client: reqwest::Client,
    warnings: HashSet<String>,
    /// The receivers that the last `status` warned of, each with the time of the last reconcile.
    reconciled_at: BTreeMap<Name, Option<Instant>>,
    /// When each stopped HTTP delivery was first seen.
    stopped_since: HashMap<String, Instant>,
}

impl<'a> Operator<'a> {
    pub(super) fn new(
        payments: &'a Payments,
        deployment: &'a Deployment,
        progress: &'a Progress,
    ) -> Self {
        Self {
            payments,
            deployment,
            progress,
            client: http_client(),
            warnings: HashSet::new(),
            reconciled_at: BTreeMap::new(),
            stopped_since: HashMap::new(),
        }
    }

    pub(super) async fn run(mut self) -> Infallible {
        loop {
            sleep(CHECK_EVERY).await;
            let asked_at = Instant::now();
            let Some(status) = status(&self.deployment.service).await else { continue };
            self.follow_warnings(&status.warnings, asked_at).await;
            match status.to_decide() {
                0 => self.stopped_since.clear(),
                _ => self.decide_deliveries().await,
            }
            if status.errors["needing_decision"] != 0 {
                self.amend_conflicts().await;
            }
        }
    }

    /// Runs the reconcile that a warning asks for. Other warnings must go away by themselves.
    async fn follow_warnings(&mut self, warnings: &[String], asked_at: Instant) {
        let without_numbers = |warning: &String| warning.replace(|c: char| c.is_ascii_digit(), "");
        for warning in warnings.iter().filter(|it| !self.warnings.contains(&without_numbers(it))) {
            self.record(&format!("sees the warning: {warning}"));
        }
        self.warnings = warnings.iter().map(without_numbers).collect();

        for receiver in [Name::Billing, Name::Shipping] {
            let name = self.payments.service_name(receiver);
            let command = format!("onceward reconcile --to {name}");
            if !warnings.iter().any(|warning| warning.contains(&command)) {
                self.reconciled_at.remove(&receiver);
                continue;
            }
            let is_new = !self.reconciled_at.contains_key(&receiver);
            self.payments.record_warning(self.deployment.name, receiver, asked_at, is_new);
            let last = *self.reconciled_at.entry(receiver).or_default();
            if last.is_none_or(|at| at.elapsed() > RECONCILE_AGAIN_AFTER)
                && self.decide(&["reconcile", "--to", name, "--yes"]).await.is_some()
            {
                self.reconciled_at.insert(receiver, Some(Instant::now()));
                let (sender, receiver) = (self.deployment.name.as_str(), receiver.as_str());
                self.progress
                    .log(&format!("  as a warning asked, {sender} reconciles with {receiver}"));
                self.count_repairs("runs of `reconcile --to`, each asked for by a warning", 1);
            }
        }
    }

    /// A delivery to a service is sent again, which its inbox makes safe. An HTTP request is looked
    /// up at the endpoint first, and sent again only if the endpoint does not have it.
    async fn decide_deliveries(&mut self) {
        let stopped = self.list(&["ops", "list", "--state", "failed,uncertain"]).await;
        let (mut found, mut absent, mut to_services) = (Vec::new(), Vec::new(), Vec::new());
        let mut still_stopped = HashMap::new();
        for operation in &stopped {
            let id = operation["id"].as_str().expect("an ID");
            let deliveries = operation["deliveries"].as_array().expect("deliveries");
            let Some(delivery) = deliveries.iter().find(|it| {
                (it["state"] == "failed" || it["state"] == "uncertain") && it["reason"] != "parked"
            }) else {
                continue;
            };
            if !delivery["destination"].as_str().is_some_and(|it| it.starts_with("http")) {
                to_services.push(id);
                continue;
            }
            let since = self.stopped_since.get(id).copied().unwrap_or_else(Instant::now);
            let has_settled = since.elapsed() > SETTLE;
            match self.look_up(id).await {
                Some(200) => found.push(id),
                Some(404) if has_settled => absent.push(id),
                _ => drop(still_stopped.insert(id.to_owned(), since)),
            }
        }
        self.stopped_since = still_stopped;

        for (ids, command, repair) in [
            (absent, &["replay"][..], "requests that the endpoint did not have, sent again"),
            (
                found,
                &["resolve", "--as", "applied"],
                "requests found at the endpoint, and resolved",
            ),
            (to_services, &["replay"], "stopped deliveries to a service, sent again"),
        ] {
            for ids in ids.chunks(IDS_PER_COMMAND) {
                let arguments = [&["ops"], command, &["--state", "failed,uncertain"], ids].concat();
                if let Some(report) = self.decide(&arguments).await {
                    self.count_repairs(
                        repair,
                        report["changed"].as_u64().expect("a count") as usize,
                    );
                }
            }
        }
    }

    /// A conflict is a known ID with another payload. No service here sends a message by mistake, so
    /// the operator has it applied under a new ID.
    async fn amend_conflicts(&self) {
        for record in self.list(&["errors", "list", "--reason", "conflict"]).await {
            let key = record["key"].to_string();
            let new_id = format!("{}-amended-{key}", record["id"].as_str().expect("an ID"));
            if self.decide(&["errors", "amend", &key, &new_id, "--keep-body"]).await.is_some() {
                self.count_repairs("conflicts, applied under a new ID", 1);
            }
        }
    }

    /// The status code with which the endpoint answers for a payment.
    async fn look_up(&self, id: &str) -> Option<u16> {
        let request = self.client.get(self.payments.endpoint.url(&format!("/payments/{id}")));
        Some(request.timeout(COMMAND_TIMEOUT).send().await.ok()?.status().as_u16())
    }

    /// Returns nothing if the command fails. The next round then tries again.
    async fn list(&self, arguments: &[&str]) -> Vec<Value> {
        let output =
            try_command(&self.deployment.service, &[arguments, &["--json"]].concat()).await;
        output.filter(|it| it.code == Some(0)).map(|it| it.json_lines()).unwrap_or_default()
    }

    /// Runs a command that changes something, and returns its report if it succeeded.
    async fn decide(&self, arguments: &[&str]) -> Option<Value> {
        let output =
            try_command(&self.deployment.service, &[arguments, &["--json"]].concat()).await?;
        let (is_done, command) =
            (output.code == Some(0), arguments[..arguments.len().min(7)].join(" "));
        let said = if is_done { &output.stdout } else { &output.stderr };
        let said = Vec::from_iter(said.split_whitespace()).join(" ");
        self.record(&format!("runs `{command}`: {said}"));
        is_done.then(|| output.json())
    }

    fn count_repairs(&self, kind: &str, count: usize) {
        *self.payments.repairs.borrow_mut().entry(kind.to_owned()).or_default() += count;
    }

    fn record(&self, event: &str) {
        self.progress
            .record(&format!("    the operator of {} {event}", self.deployment.name.as_str()));
    }
}
