//! One contender's databases, queue and workers, and the check of its ledger.

use std::env;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use chrono::{DateTime, Utc};
use onceward_testkit::Scratch;
use sqlx::postgres::PgPoolOptions;
use sqlx::{AssertSqlSafe, PgConnection, PgPool};
use tempfile::NamedTempFile;
use tokio::process::Command;

use crate::contender::Contender;
use crate::process::Process;
use crate::work::{KIND, RECEIVER_TABLES, SENDER_TABLES};
use crate::{Bench, workers};

pub(crate) type Time = DateTime<Utc>;

const TIMEOUT: Duration = Duration::from_secs(1200);
const PYTHON_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/python");

/// A range of orders, identified by their numbers.
#[derive(Clone)]
pub(crate) struct Load {
    pub(crate) orders: RangeInclusive<i64>,
    pub(crate) poison_every: Option<i64>,
    /// The orders take turns on this many ordering keys.
    pub(crate) ordering_keys: Option<i64>,
}

impl Load {
    pub(crate) fn of(orders: RangeInclusive<i64>) -> Self {
        Self { orders, poison_every: None, ordering_keys: None }
    }

    fn healthy(&self) -> impl Iterator<Item = i64> {
        self.orders.clone().filter(|n| self.poison_every.is_none_or(|every| n % every != 0))
    }
}

#[derive(Clone)]
pub(crate) struct Side {
    pub(crate) name: String,
    pub(crate) pool: PgPool,
    url: String,
}

pub(crate) struct Stage {
    /// The relay comes first, and the consumers after it.
    pub(crate) workers: Vec<Process>,
    pub(crate) sender: Side,
    pub(crate) receiver: Side,
    contender: Contender,
    amqp_url: String,
    queue: String,
    configs: Vec<NamedTempFile>,
    _scratch: Scratch,
}

impl Stage {
    pub(crate) async fn new(bench: &Bench, contender: Contender) -> Result<Self> {
        let scratch = bench.servers.scratch();
        let side = async |label, tables| {
            let url = scratch.database(label).await?;
            let pool = PgPoolOptions::new().max_connections(64).connect(&url).await?;
            if contender.has_receipts() {
                onceward_producer::migrate(&pool).await?;
            }
            sqlx::raw_sql(tables).execute(&pool).await?;
            anyhow::Ok(Side { name: scratch.service(label), pool, url })
        };
        let (sender, receiver) = if contender.is_job_queue() {
            let only = side("billing", RECEIVER_TABLES).await?;
            sqlx::raw_sql(SENDER_TABLES).execute(&only.pool).await?;
            (only.clone(), only)
        } else {
            tokio::try_join!(side("orders", SENDER_TABLES), side("billing", RECEIVER_TABLES))?
        };
        let (amqp_url, queue) =
            (bench.servers.amqp_url().to_owned(), scratch.broker_name("orders"));
        if matches!(contender, Contender::Textbook | Contender::Hexeract) {
            workers::plain::declare(&amqp_url, &queue).await?;
        }
        let (workers, configs) = Default::default();
        Ok(Self {
            workers,
            sender,
            receiver,
            contender,
            amqp_url,
            queue,
            configs,
            _scratch: scratch,
        })
    }

    /// Starts the workers, and warms them up on a few orders before anything is measured.
    pub(crate) async fn start(&mut self) -> Result<()> {
        let consumers = match self.contender {
            Contender::Onceward(mode) => mode.consumers,
            // One Python process can use only one core.
            Contender::Dbos => std::thread::available_parallelism()?.get(),
            _ => 1,
        };
        let relay = (!self.contender.is_job_queue()).then_some(true);
        for is_relay in relay.into_iter().chain(vec![false; consumers]) {
            let mut worker = Process::start(&mut self.command(is_relay)?)?;
            if !self.contender.is_our_binary() {
                worker.ready().await?;
            }
            self.workers.push(worker);
        }
        let first = -fastrand::i64(1_000..1_000_000_000);
        let warm_up = Load::of(first..=first + 199);
        self.enqueue(&mut *self.sender.pool.acquire().await?, &warm_up).await?;
        self.finish(&warm_up).await.map(drop)
    }

    fn command(&mut self, is_relay: bool) -> Result<Command> {
        let (sender, receiver) = (&self.sender.name, &self.receiver.name);
        let (side, role) =
            if is_relay { (&self.sender, "relay") } else { (&self.receiver, "consumer") };
        let program = |name| env::var(name).with_context(|| format!("scripts/bench sets {name}"));
        let (program, arguments) = match self.contender {
            Contender::Hexeract => (program("HEXERACT")?.into(), vec![role.to_owned()]),
            Contender::River => (program("RIVER")?.into(), Vec::new()),
            Contender::Dbos => {
                (program("PYTHON")?.into(), vec![format!("{PYTHON_FOLDER}/dbos_worker.py")])
            }
            Contender::Binary { .. } | Contender::Python => {
                let (command, step) = match self.contender {
                    _ if is_relay => ("relay", format!("[send.'{KIND}']\nto = ['{receiver}']")),
                    Contender::Binary { group } => {
                        ("consume", format!("[receive.'{KIND}']\n{}", workers::sql_handler(group)))
                    }
                    _ => {
                        let command = [program("PYTHON")?, format!("{PYTHON_FOLDER}/handlers.py")];
                        ("consume", format!("[app]\ncommand = {command:?}"))
                    }
                };
                let config = NamedTempFile::new()?;
                std::fs::write(&config, format!("service = '{}'\n{step}", side.name))?;
                let arguments =
                    vec![command.into(), format!("--config={}", config.path().display())];
                self.configs.push(config);
                (program("ONCEWARD")?.into(), arguments)
            }
            own => (
                env::current_exe()?,
                vec!["worker".into(), role.into(), serde_json::to_string(&own)?],
            ),
        };
        let mut command = Command::new(program);
        command.args(arguments).envs([
            ("DATABASE_URL", side.url.as_str()),
            ("AMQP_URL", &self.amqp_url),
            ("BENCH_QUEUE", &self.queue),
            ("BENCH_SENDER", sender),
            ("BENCH_RECEIVER", receiver),
            ("RUST_LOG", "error"),
        ]);
        Ok(command)
    }

    pub(crate) async fn enqueue(&self, db: &mut PgConnection, load: &Load) -> Result<()> {
        sqlx::query(AssertSqlSafe(self.contender.enqueue()))
            .bind(load.orders.start())
            .bind(load.orders.end())
            .bind(load.poison_every)
            .bind(load.ordering_keys)
            .bind(&self.sender.name)
            .execute(db)
            .await?;
        Ok(())
    }

    /// Commits the whole load at once, after a checkpoint, and returns the time of that commit.
    pub(crate) async fn commit(&self, load: &Load) -> Result<Time> {
        let mut tx = self.sender.pool.begin().await?;
        self.enqueue(&mut tx, load).await?;
        // The peers' plans depend on their statistics.
        let analyze = match self.contender {
            Contender::Textbook => "analyze outbox",
            Contender::Hexeract => "analyze audit_outbox",
            Contender::River => "analyze river_job",
            Contender::Dbos => "analyze dbos.workflow_status, dbos.workflow_input",
            _ => "",
        };
        sqlx::raw_sql(analyze).execute(&mut *tx).await?;
        sqlx::raw_sql("checkpoint").execute(&self.receiver.pool).await?;
        let committed = Utc::now();
        tx.commit().await?;
        Ok(committed)
    }

    /// Operations a second, from the commit of a backlog to its last effect or receipt.
    pub(crate) async fn drain(&mut self, load: &Load) -> Result<f64> {
        let started = self.commit(load).await?;
        let seconds = (self.finish(load).await? - started).as_seconds_f64();
        Ok(load.orders.clone().count() as f64 / seconds)
    }

    /// Waits for the load to be settled, checks and empties the ledger, and returns when it ended.
    pub(crate) async fn finish(&mut self, load: &Load) -> Result<Time> {
        let mut ended = self.settled(load).await?;
        let ledger = "select count(*), count(distinct n), sum(n)::bigint from ledger";
        let found: (i64, i64, i64) = sqlx::query_as(ledger).fetch_one(&self.receiver.pool).await?;
        let healthy = load.healthy().count() as i64;
        let expected = (healthy, healthy, load.healthy().sum());
        ensure!(found == expected, "the ledger is wrong: {found:?} in place of {expected:?}");
        if let Some(keys) = load.ordering_keys {
            let overtaken = "select min(n) from (
                    select n, at, lead(at) over (partition by n % $1 order by n) as next_at from ledger
                ) effects where next_at < at";
            let overtaken = sqlx::query_scalar(overtaken).bind(keys);
            if let Some::<i64>(n) = overtaken.fetch_one(&self.receiver.pool).await? {
                bail!("order {n} took effect after the next order of its key");
            }
        }
        if self.contender == Contender::River {
            let unfinished = "select count(*) from river_job where state <> 'completed'";
            let jobs: i64 = sqlx::query_scalar(unfinished).fetch_one(&self.sender.pool).await?;
            ensure!(jobs == 0, "{jobs} jobs had their effect but are not completed");
        }
        if matches!(self.contender, Contender::Onceward(mode) if mode.shared_rows.is_some()) {
            let emptied = "with emptied as (update accounts set balance = 0) select sum(balance)::bigint from accounts";
            let credited: i64 = sqlx::query_scalar(emptied).fetch_one(&self.receiver.pool).await?;
            ensure!(credited == healthy, "the accounts have {credited} of {healthy}");
        }
        if self.contender.has_receipts() {
            let deliveries = "select count(*) filter (where state = 'completed'), max(changed_at)
                from (select * from onceward.delivery order by operation desc limit $1) latest";
            let latest = sqlx::query_as(deliveries).bind(load.orders.clone().count() as i64);
            let (completed, last): (i64, Time) = latest.fetch_one(&self.sender.pool).await?;
            ensure!(completed == healthy, "{completed} of {healthy} deliveries are completed");
            ended = ended.max(last);
        }
        sqlx::raw_sql("truncate ledger").execute(&self.receiver.pool).await?;
        Ok(ended)
    }

    /// Waits for every effect and receipt, and returns the time of the last effect.
    pub(crate) async fn settled(&mut self, load: &Load) -> Result<Time> {
        let (healthy, deadline) = (load.healthy().count() as i64, Instant::now() + TIMEOUT);
        loop {
            let asked = Instant::now();
            let ledger = sqlx::query_as("select count(*), max(at) from ledger");
            let (effects, last): (i64, Option<Time>) =
                ledger.fetch_one(&self.receiver.pool).await?;
            if effects >= healthy && (!self.contender.has_receipts() || self.is_quiet().await?) {
                return last.context("a load with no effect");
            }
            ensure!(asked < deadline, "only {effects} of {healthy} effects after {TIMEOUT:?}");
            self.workers.iter_mut().try_for_each(Process::check_alive)?;
            // The times come from the tables, so polling rarely does not make them less accurate.
            tokio::time::sleep(
                (asked.elapsed() * 50).clamp(Duration::from_millis(200), Duration::from_secs(2)),
            )
            .await;
        }
    }

    /// Whether Onceward's outbox has nothing under way.
    pub(crate) async fn is_quiet(&self) -> Result<bool> {
        let quiet = "select not exists (select from onceward.unrouted) and not exists (
            select from onceward.delivery where due_at is not null and state in ('pending', 'sent'))";
        Ok(sqlx::query_scalar(quiet).fetch_one(&self.sender.pool).await?)
    }
}

impl Side {
    /// The size of Onceward's tables, with their indexes.
    pub(crate) async fn bytes(&self) -> Result<f64> {
        let size = "select sum(pg_total_relation_size(oid))::float8 from pg_class
            where relnamespace = 'onceward'::regnamespace and relkind = 'r'";
        Ok(sqlx::query_scalar(size).fetch_one(&self.pool).await?)
    }
}
