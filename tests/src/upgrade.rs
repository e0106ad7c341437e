//! Upgrades a sender and a receiver from an earlier release under load, rolls each side back, and
//! checks every effect. `scripts/check-upgrade` runs this.

mod large_tables;

use std::cell::Cell;
use std::path::Path;
use std::time::Duration;

use anyhow::ensure;
use onceward_testkit::Servers;
use tokio::time::sleep;

use self::Release::{New, Old};
pub use self::large_tables::longest_hold_up;
use crate::{BOOK, KIND, Pair, Service, Worker, eventually_within};

/// How many operations must take effect in each step.
const EFFECTS_PER_STEP: i64 = 600;
/// The load waits while this many operations have yet to take effect.
const BACKLOG: i64 = 1000;
/// Two of every three operations have one of this many ordering keys.
const KEYS: i64 = 20;
const PATIENCE: Duration = Duration::from_secs(300);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Release {
    Old,
    New,
}

/// The releases of the two relays and of the two consumers, in each step after the migration.
const STEPS: [([Release; 2], [Release; 2]); 13] = [
    ([Old, Old], [Old, Old]),
    ([New, Old], [Old, Old]),
    ([New, Old], [New, Old]),
    ([New, New], [New, Old]),
    ([New, New], [New, New]),
    // Each side is rolled back alone, and both together, while packs are on their way.
    ([New, New], [Old, Old]),
    ([New, New], [New, New]),
    ([Old, Old], [Old, Old]),
    ([New, New], [New, New]),
    ([Old, Old], [New, New]),
    ([Old, Old], [New, Old]),
    ([New, Old], [New, New]),
    ([New, New], [New, New]),
];

/// The two programs.
#[derive(Clone, Copy, Debug)]
pub struct Programs<'a> {
    /// The `onceward` of the earlier release.
    pub old: &'a Path,
    /// The `onceward` under test.
    pub new: &'a Path,
}

/// The two workers of one side.
struct Side<'a> {
    service: &'a Service,
    command: &'static str,
    workers: Vec<(Release, Worker)>,
}

impl Side<'_> {
    /// Stops every worker of the wrong release before it starts any, so that a backlog builds up.
    async fn change_to(&mut self, releases: [Release; 2], programs: Programs<'_>) {
        let mut wanted = releases.to_vec();
        for (release, mut worker) in std::mem::take(&mut self.workers) {
            assert_eq!(worker.exit_status(), None, "a worker has ended by itself");
            match wanted.iter().position(|it| *it == release) {
                Some(index) => self.workers.push((wanted.remove(index), worker)),
                None => assert!(worker.terminate().await.success()),
            }
        }
        for release in wanted {
            let program = if release == Old { programs.old } else { programs.new };
            let mut worker = self.service.spawn_build(program, &[self.command], &[]);
            worker.ready().await;
            self.workers.push((release, worker));
        }
    }
}

/// Goes through every step, and returns the number of operations. It panics at the first fault.
pub async fn under_load(servers: &Servers, programs: Programs<'_>) -> i64 {
    let service = async |label| {
        let service = Service::on(servers, programs.new, label).await;
        migrate_with(programs.old, &service).await;
        service
    };
    let pair = Pair { sender: service("orders").await, receiver: service("billing").await };
    let Pair { sender, receiver } = &pair;
    receiver.execute("create table ledger (id bigserial, op text not null, total int)").await;
    pair.send_with("timeout = '5s'");
    pair.receive_with(BOOK, "group = 16");

    let mut relays = Side { service: sender, command: "relay", workers: Vec::new() };
    let mut consumers = Side { service: receiver, command: "consume", workers: Vec::new() };
    let is_over = Cell::new(false);
    let steps = async {
        for (number, (of_relays, of_consumers)) in STEPS.into_iter().enumerate() {
            consumers.change_to(of_consumers, programs).await;
            relays.change_to(of_relays, programs).await;
            if number == 0 {
                reach(receiver, EFFECTS_PER_STEP).await;
                migrate_with(programs.new, sender).await;
                migrate_with(programs.new, receiver).await;
            }
            let inherited = sender.count("onceward.operation").await;
            reach(receiver, receiver.count("ledger").await + EFFECTS_PER_STEP).await;
            // These workers must finish what the last ones left, with no help from the next.
            let done =
                format!("(select distinct total from ledger where total <= {inherited}) done");
            reach_in(receiver, &done, inherited).await;
            println!("relays {of_relays:?}, consumers {of_consumers:?}: operations take effect");
        }
        is_over.set(true);
    };
    let (total, ()) = tokio::join!(load(&pair, &is_over), steps);

    reach(receiver, total).await;
    pair.completed(total).await;
    receiver.assert_nothing_ever_failed().await;
    let overtaken = format!(
        "(select total, lag(total) over (partition by total % {KEYS} order by id) as before
          from ledger where total % 3 > 0) effects where before > total"
    );
    assert_eq!(receiver.count(&overtaken).await, 0, "effects that are out of order");
    for carriage in ["pack", "run"] {
        let attempts = format!("onceward.attempt where carriage = '{carriage}'");
        assert!(sender.count(&attempts).await > 0, "no attempt travelled in a {carriage}");
    }
    for service in [sender, receiver] {
        service.cli(&["audit"]).await.success();
    }
    total
}

/// Runs the earlier release's Python examples, which are in `folder`, against the new release.
pub async fn old_clients(servers: &Servers, new: &Path, folder: &Path) {
    let pair = Pair::on(servers, new).await;
    let Pair { sender, receiver } = &pair;
    let file = |name: &str| folder.join(name).to_str().expect("a path in UTF-8").to_owned();
    receiver.execute("drop schema onceward cascade").await;
    receiver.execute(&std::fs::read_to_string(file("receiver.sql")).expect("the old tables")).await;
    for (example, id) in [("enqueue_psycopg.py", "op-1"), ("enqueue_django.py", "op-2")] {
        for said in ["new\n", "repeat\n"] {
            assert_eq!(sender.python(&[&file(example), id, "12"]).await.success().stdout, said);
        }
    }
    let _receiver = receiver.spawn_python(&[&file("receiver.py"), receiver.name()]).await;
    let _relay = sender.start("relay").await;
    pair.enqueue(3..=200).await;
    pair.completed(200).await;
}

/// Enqueues until the steps are over, and returns how many operations that was.
async fn load(Pair { sender, receiver }: &Pair, is_over: &Cell<bool>) -> i64 {
    let (name, mut total) = (sender.name(), 0);
    while !is_over.get() {
        if total - receiver.count("ledger").await >= BACKLOG {
            sleep(Duration::from_millis(100)).await;
            continue;
        }
        let batch = format!(
            "select count(onceward.enqueue('{name}', '{KIND}', 'op-' || n, jsonb_build_object('total', n),
                ordering_key => case when n % 3 > 0 then 'key-' || n % {KEYS} end))
             from generate_series({total} + 1, {total} + 100) n"
        );
        sender.execute(&batch).await;
        total += 100;
    }
    total
}

async fn reach(receiver: &Service, effects: i64) {
    reach_in(receiver, "ledger", effects).await;
}

async fn reach_in(receiver: &Service, rows: &str, effects: i64) {
    eventually_within(PATIENCE, &format!("{effects} effects in {rows}"), async || {
        let count = receiver.count(rows).await;
        ensure!(count >= effects, "there are {count}");
        Ok(())
    })
    .await;
}

async fn migrate_with(program: &Path, service: &Service) {
    let mut migrate =
        tokio::process::Command::from(service.command_of_build(program, &["migrate"]));
    let output = migrate.output().await.expect("the program runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
