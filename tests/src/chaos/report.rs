//! The end of a run: the checker's verdict, and whether Onceward's own records agree with it.

use std::path::PathBuf;
use std::time::Duration;
use std::{fmt, fs};

use futures_util::future::join_all;
use serde_json::Value;
use tempfile::TempDir;
use tokio::time::{sleep, timeout};

use super::fault::Side;
use super::load::{ID_PREFIX, Load};
use super::payments::{Loss, Repairs};
use super::progress::{POLL, Progress, STALL};
use super::schedule::Faults;
use super::testbed::{Deployment, Name, Testbed};
use super::worker_slot::WorkerSlot;
use super::{Plan, cross_check};
use crate::checker::{Violations, check};

/// For each kind of violation, this many operations are named and have their histories kept.
const EXAMPLES: usize = 5;

/// What a run did and found. Its `Display` is the summary.
#[derive(Debug)]
pub struct Report {
    plan: Plan,
    load: Load,
    duplicates: u32,
    seen_attempts: usize,
    /// The error records, closed by now, of operations that the load did not make fail.
    healthy_records: Vec<Value>,
    faults: Faults,
    took: Duration,
    longest_standstill: Duration,
    payments: Option<PaymentsReport>,
    violations: Violations,
    audits: Vec<(Name, Value)>,
    /// Everything else that was wrong.
    problems: Vec<String>,
    /// The folder that holds the logs of a failed run.
    logs: Option<PathBuf>,
}

/// What only the payments scenario has.
#[derive(Debug)]
struct PaymentsReport {
    /// How many effects each place holds.
    effects: [(usize, &'static str); 4],
    losses: Vec<Loss>,
    repairs: Repairs,
}

impl Report {
    pub(super) async fn collect(
        plan: Plan,
        testbed: &Testbed,
        progress: &Progress,
        faults: Faults,
        load: Load,
    ) -> Self {
        let (took, mut problems) = (progress.started.elapsed(), Vec::new());
        if progress.is_stuck() {
            problems.push(format!("it was stuck: no new effect for {STALL:?}"));
            if let Some(payments) = &testbed.payments {
                problems.extend(payments.unfinished_business(testbed).await);
            }
        }
        if faults.counts.values().sum::<u32>() < plan.faults {
            problems.push(format!("fewer than {} faults hit anything", plan.faults));
        }
        let (worker_logs, worker_problems): (Vec<_>, Vec<_>) =
            join_all(testbed.slots().map(WorkerSlot::close)).await.into_iter().unzip();
        problems.extend(worker_problems.concat());

        progress.log("handling what is left in the queues");
        let receivers = testbed.on_side(Side::Receiver);
        if timeout(STALL, join_all(receivers.iter().copied().map(drain))).await.is_err() {
            problems.push(format!("the receivers' queues were not empty after {STALL:?}"));
        }

        progress.log("checking");
        let orders = &*testbed.orders().service;
        let (violations, payments, copies) = match &testbed.payments {
            None => (check(orders, &testbed.billing().service).await, None, 0),
            Some(payments) => {
                let evidence = payments.evidence(testbed).await;
                let copies = evidence.shipping.iter().filter(|it| it.op.ends_with("-copy")).count();
                problems.extend(payments.problems.take());
                let effects = [
                    (evidence.shipping.len() - copies, "shipments"),
                    (copies, "orders at the receiver that was added"),
                    (evidence.endpoint.len(), "payments in the endpoint's books"),
                    (evidence.outcomes.len(), "final outcomes of charges"),
                ];
                let (losses, repairs) = (payments.losses.take(), payments.repairs.take());
                (evidence.judge(), Some(PaymentsReport { effects, losses, repairs }), copies)
            }
        };
        let audit = async |it: &Deployment| (it.name, cross_check::audit(&it.service).await);
        let audits = join_all(testbed.deployments.iter().map(audit)).await;
        let seen_attempts = progress.seen_attempts.take();
        if progress.duplicates.get() == 0 || seen_attempts.is_empty() {
            problems.push("no duplicate was published".to_owned());
        }
        problems.extend(cross_check::wrong_states(orders, &load, copies as u32).await);
        problems.extend(cross_check::unlogged(orders, &seen_attempts).await);
        let mut healthy_records = Vec::new();
        for receiver in receivers {
            healthy_records.extend(cross_check::healthy_records(&receiver.service, &load).await);
        }
        // On a busy machine a handler can really run out of time, and during a deploy a consumer can
        // really lack a handler. Any other failure was not the message's fault.
        let is_excused = |it: &&Value| it["reason"] == "transient" || it["reason"] == "no_handler";
        let blamed = healthy_records.iter().filter(|record| !is_excused(record)).take(EXAMPLES);
        problems.extend(blamed.map(|record| format!("a healthy message was blamed: {record}")));
        let mut report = Self {
            plan,
            load,
            duplicates: progress.duplicates.get(),
            seen_attempts: seen_attempts.len(),
            healthy_records,
            faults,
            took,
            longest_standstill: progress.longest_standstill.get(),
            payments,
            violations,
            audits,
            problems,
            logs: None,
        };
        if !report.is_clean() {
            report.logs = Some(report.keep_logs(testbed, progress, worker_logs).await);
        }
        report
    }

    /// Whether every promise was kept.
    pub fn is_clean(&self) -> bool {
        self.violations == Violations::default()
            && self.audits.iter().all(|(_, audit)| audit["ok"] == true)
            && self.problems.is_empty()
    }

    async fn keep_logs(
        &self,
        testbed: &Testbed,
        progress: &Progress,
        worker_logs: Vec<String>,
    ) -> PathBuf {
        let folder = TempDir::with_prefix("onceward-chaos-").expect("a temporary folder").keep();
        let keep = |name: &str, text: &str| fs::write(folder.join(name), text).expect("a file");
        keep("timeline.log", &progress.timeline.take());
        keep("violations.txt", &format!("{:#?}", self.violations));
        for (slot, log) in testbed.slots().zip(worker_logs) {
            keep(&format!("{}.log", slot.name), &log);
        }
        if let Some(payments) = &testbed.payments {
            keep("endpoint.log", &payments.endpoint.log());
        }
        for (name, audit) in &self.audits {
            let Deployment { service, database, .. } = testbed.get(*name);
            let keep = |file, text: &str| keep(&format!("{}-{file}", name.as_str()), text);
            let unfinished = "ops list --state pending,sent,uncertain --limit 100 --json";
            keep("audit.json", &format!("{audit:#}"));
            keep("postgres.log", &database.log(service).await);
            for (file, command) in [
                ("status.txt", "status"),
                ("unfinished.jsonl", unfinished),
                ("errors.jsonl", "errors list --json"),
            ] {
                keep(file, &service.cli(&Vec::from_iter(command.split(' '))).await.stdout);
            }
        }

        let audited = self.audits.iter().flat_map(|(_, audit)| audit["violations"].as_array());
        let audited =
            audited.flat_map(|all| all.iter().filter_map(|it| it["id"].as_str()).take(EXAMPLES));
        let checked =
            self.violations.named().into_iter().flat_map(|(_, ids)| ids.iter().take(EXAMPLES));
        for id in audited.chain(checked.map(String::as_str)) {
            let number = id.trim_start_matches(ID_PREFIX).split('-').next().unwrap_or_default();
            let order = format!("{ID_PREFIX}{number}");
            keep(&format!("{}.txt", order.replace('/', "_")), &history(testbed, &order).await);
        }
        folder
    }
}

/// What each service says of an order, and of every operation whose ID is derived from the order's.
async fn history(testbed: &Testbed, order: &str) -> String {
    let mut history = String::new();
    for Deployment { name, service, .. } in &testbed.deployments {
        let derived =
            service.cli(&["ops", "list", "--contains", &format!("{order}-"), "--json"]).await;
        let derived = derived.json_lines();
        for id in [order].into_iter().chain(derived.iter().filter_map(|it| it["id"].as_str())) {
            let sent = service.cli(&["ops", "show", id, "--json"]).await;
            if sent.code != Some(0) {
                continue;
            }
            history += &format!("=== sent by {}: {:#}\n", name.as_str(), sent.json());
            for receiver in testbed.on_side(Side::Receiver) {
                let received = receiver.service.cli(&["inbox", "show", service.name(), id]).await;
                history += &format!("--- at {}:\n{}\n", receiver.name.as_str(), received.stdout);
            }
        }
    }
    history
}

/// Runs a consumer until the receiver's queues are empty. A late copy that stayed in a queue would
/// never get its chance to double an effect.
async fn drain(Deployment { service, worker_database_url, .. }: &Deployment) {
    let amqp = service.amqp().await;
    for queue in [service.queue(), service.packs_queue(), format!("{}.dead", service.queue())] {
        loop {
            // The depth leaves out what a consumer holds, so wait until the broker has taken that back.
            while amqp.consumers(&queue).await != Some(0) {
                sleep(POLL).await;
            }
            if amqp.depth(&queue).await == Some(0) {
                break;
            }
            let mut consumer = service.spawn(&["consume", "--database-url", worker_database_url]);
            while amqp.depth(&queue).await != Some(0) {
                sleep(POLL).await;
            }
            consumer.terminate().await;
            // A worker prints its log when it is dropped, unless the log has been taken.
            consumer.into_log();
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { plan, load, took, longest_standstill, .. } = self;
        writeln!(
            f,
            "{:>9} operations in {took:.0?}, with the seed {}",
            load.operations, plan.seed
        )?;
        for (count, words) in [
            (load.ungrouped, "of the ungrouped type"),
            (load.ordered, "with an ordering key"),
            (load.transient.len() as u32, "failing at first"),
            (load.rejected.len() as u32, "rejected"),
            (load.poison.len() as u32, "poison"),
            (load.enqueued_again, "enqueued twice"),
            (load.rolled_back, "more, rolled back"),
            (self.duplicates, "duplicates published"),
        ] {
            writeln!(f, "{count:>9}   {words}")?;
        }
        let faults: u32 = self.faults.counts.values().sum();
        writeln!(
            f,
            "\n{faults:>9} faults; the longest wait for an effect was {longest_standstill:.1?}"
        )?;
        for (fault, count) in &self.faults.counts {
            writeln!(f, "{count:>9}   {fault}")?;
        }
        for fault in &self.faults.impossible {
            writeln!(f, " NOT MADE   {fault}")?;
        }
        if let Some(payments) = &self.payments {
            write!(f, "{payments}")?;
        }

        writeln!(f)?;
        for (name, ids) in self.violations.named() {
            let examples = ids.iter().take(EXAMPLES).map(|id| format!(" {id}"));
            writeln!(f, "{:>9} {name}{}", ids.len(), String::from_iter(examples))?;
        }
        for (name, audit) in &self.audits {
            let broken = audit["broken"].as_object().into_iter().flat_map(|rules| rules.values());
            let broken: u64 = broken.filter_map(Value::as_u64).sum();
            writeln!(f, "{broken:>9} violations in the audit of {}", name.as_str())?;
        }
        let [attempts, timeouts, repeats] = ["attempts", "timeouts", "repeats"].map(|what| {
            self.audits.iter().filter_map(|(_, it)| it["examined"][what].as_u64()).sum::<u64>()
        });
        writeln!(
            f,
            "\nThe logs hold {attempts} attempts, {timeouts} timeouts and {repeats} repeats."
        )?;
        writeln!(
            f,
            "Attempts seen on the wire, and looked for in the log: {}",
            self.seen_attempts
        )?;
        writeln!(f, "Healthy operations that failed at first: {}", self.healthy_records.len())?;
        for record in self.healthy_records.iter().take(EXAMPLES) {
            writeln!(f, "  {}: {}", record["id"], record["error"])?;
        }
        for problem in &self.problems {
            writeln!(f, "Problem: {problem}")?;
        }
        match (&self.logs, self.faults.impossible.len()) {
            (Some(folder), _) => {
                write!(f, "FAILED. Logs and histories are in {}", folder.display())
            }
            (None, 0) => write!(f, "Passed."),
            (None, kinds) => {
                write!(f, "Passed, but {kinds} kinds of fault were NOT MADE: see above.")
            }
        }
    }
}

impl fmt::Display for PaymentsReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let caused: usize = self.effects.iter().map(|(count, _)| count).sum();
        writeln!(f, "\n{caused:>9} further effects that those operations caused")?;
        for (count, words) in self.effects {
            writeln!(f, "{count:>9}   {words}")?;
        }

        let undone: usize = self.losses.iter().map(|loss| loss.effects.len()).sum();
        writeln!(f, "\n{undone:>9} effects undone by restores and failovers")?;
        writeln!(
            f,
            "{:>9}   losses, counting one for each sender that was hit",
            self.losses.len()
        )?;
        let mut times = Vec::from_iter(self.losses.iter().filter_map(|loss| loss.noticed_after));
        times.sort();
        if let Some(longest) = times.last() {
            let (count, median) = (times.len(), times[times.len() / 2]);
            writeln!(
                f,
                "{count:>9}   raised a new warning, after {median:.1?} (median) and {longest:.1?} (longest)"
            )?;
        }

        writeln!(f, "\n{:>9} repairs by the operator", self.repairs.values().sum::<usize>())?;
        self.repairs.iter().try_for_each(|(kind, count)| writeln!(f, "{count:>9}   {kind}"))
    }
}
