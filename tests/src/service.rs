//! One service as its operator sees it: a name, a database, a config file and the command line.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::{env, fs};

use onceward_testkit::unstable::free_port;
use onceward_testkit::{Scratch, Servers};
use serde_json::Value;
use sqlx::postgres::PgPoolOptions;
use sqlx::{AssertSqlSafe, PgPool};
use tempfile::TempDir;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::time::timeout;

use crate::{DEADLINE, Output, Worker, servers};

const CONFIG: &str = "onceward.toml";

/// A service with an empty database, not yet migrated. All of it is removed on drop.
#[derive(Debug)]
pub struct Service {
    pub(crate) binary: PathBuf,
    name: String,
    database_url: String,
    amqp_url: String,
    overrides: BTreeMap<String, String>,
    pool: PgPool,
    folder: TempDir,
    scratch: Scratch,
}

impl Service {
    /// A service on the shared servers, whose commands are run by `binary`.
    pub async fn new(binary: impl Into<PathBuf>, label: &str) -> Self {
        Self::on(servers().await, binary, label).await
    }

    /// A service on the given servers.
    pub async fn on(servers: &Servers, binary: impl Into<PathBuf>, label: &str) -> Self {
        Self::at(servers.postgres().url(), servers.amqp_url(), binary, label).await
    }

    /// A service on the servers with these URLs.
    pub async fn at(
        postgres: &str,
        amqp_url: &str,
        binary: impl Into<PathBuf>,
        label: &str,
    ) -> Self {
        let scratch = Scratch::new(postgres, amqp_url);
        let database_url = scratch.database(label).await.expect("a scratch database");
        let pool = PgPoolOptions::new().connect_lazy(&database_url).expect("a valid URL");
        let service = Self {
            binary: binary.into(),
            name: scratch.service(label),
            database_url,
            amqp_url: amqp_url.to_owned(),
            overrides: BTreeMap::new(),
            pool,
            folder: TempDir::with_prefix("onceward-service-").expect("a temporary folder"),
            scratch,
        };
        service.configure("");
        service
    }

    /// Gives it a fixed name, whose queues the test must remove itself.
    pub fn named(self, name: &str) -> Self {
        let service = Self { name: name.to_owned(), ..self };
        service.configure("");
        service
    }

    /// The unique service name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The queue on which the service receives packs.
    pub fn packs_queue(&self) -> String {
        format!("{}.packs", self.queue())
    }

    /// The queue on which the service receives.
    pub fn queue(&self) -> String {
        format!("onceward.{}", self.name)
    }

    /// The database's own URL, whatever [`set_env`](Self::set_env) gives to commands.
    pub fn database_url(&self) -> &str {
        &self.database_url
    }

    /// The broker's own URL, whatever [`set_env`](Self::set_env) gives to commands.
    pub fn amqp_url(&self) -> &str {
        &self.amqp_url
    }

    /// The test's own connections to the database.
    pub fn pool(&self) -> &PgPool {
        &self.pool
    }

    /// For more databases and broker names that should go when the service does.
    pub fn scratch(&self) -> &Scratch {
        &self.scratch
    }

    /// Replaces `onceward.toml` with the `service` key, followed by `toml`.
    pub fn configure(&self, toml: &str) {
        self.write(CONFIG, format!("service = \"{}\"\n{toml}", self.name));
    }

    /// The folder in which commands run.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Writes a file into the folder in which commands run.
    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::write(&path, contents).expect("a writable folder");
        path
    }

    /// Sets a variable for later commands and workers, such as `AMQP_URL` to a proxy's.
    pub fn set_env(&mut self, name: &str, value: &str) {
        self.overrides.insert(name.to_owned(), value.to_owned());
    }

    /// Undoes [`set_env`](Self::set_env).
    pub fn reset_env(&mut self, name: &str) {
        self.overrides.remove(name);
    }

    /// Runs any number of SQL statements.
    pub async fn execute(&self, sql: &str) {
        let done = sqlx::raw_sql(AssertSqlSafe(sql)).execute(&self.pool).await;
        done.unwrap_or_else(|error| panic!("{error}\n{sql}"));
    }

    /// Counts rows, as in `count("ledger where total > 0")`.
    pub async fn count(&self, from: &str) -> i64 {
        let query = sqlx::query_scalar(AssertSqlSafe(format!("select count(*) from {from}")));
        let count = query.fetch_one(&self.pool).await;
        count.unwrap_or_else(|error| panic!("{error}\ncounting {from}"))
    }

    /// Runs a command to its end, whatever its exit status.
    pub async fn cli(&self, arguments: &[&str]) -> Output {
        self.cli_with_input(arguments, b"").await
    }

    /// [`cli`](Self::cli), with `input` on standard input.
    pub async fn cli_with_input(&self, arguments: &[&str], input: &[u8]) -> Output {
        let mut child = Command::from(self.command(arguments))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .expect("the binary runs");
        let mut stdin = child.stdin.take().expect("piped");
        // A command may rightly end without reading its input.
        let feed = async move { stdin.write_all(input).await.ok() };
        let run = async { tokio::join!(feed, child.wait_with_output()).1 };
        let Ok(output) = timeout(DEADLINE, run).await else {
            panic!("`{}` did not end within {DEADLINE:?}", arguments.join(" "));
        };
        Output::new(arguments, output.expect("the output can be read"))
    }

    /// Runs a command with `--json`, asserts success, and returns its one object.
    pub async fn json(&self, arguments: &[&str]) -> Value {
        self.cli(&[arguments, &["--json"]].concat()).await.success().json()
    }

    /// Runs a list command with `--json`, asserts success, and returns an object for each line.
    pub async fn json_lines(&self, arguments: &[&str]) -> Vec<Value> {
        self.cli(&[arguments, &["--json"]].concat()).await.success().json_lines()
    }

    /// Starts `relay`, `consume` or `serve`, adding `--listen` with a free port.
    pub fn spawn(&self, arguments: &[&str]) -> Worker {
        self.spawn_with(arguments, &[])
    }

    /// [`spawn`](Self::spawn), with more environment variables.
    pub fn spawn_with(&self, arguments: &[&str], variables: &[(&str, &str)]) -> Worker {
        self.spawn_build(&self.binary, arguments, variables)
    }

    /// [`spawn_with`](Self::spawn_with), with another build of the program.
    pub fn spawn_build(
        &self,
        binary: &Path,
        arguments: &[&str],
        variables: &[(&str, &str)],
    ) -> Worker {
        let address = format!("127.0.0.1:{}", free_port().expect("a free port"));
        let mut command =
            self.command_of_build(binary, &[arguments, &["--listen", &address]].concat());
        command.envs(variables.iter().copied());
        Worker::start(self.label(arguments), command, Some(address))
    }

    /// Starts a command with exactly these arguments, for one that takes no `--listen`.
    pub fn spawn_plain(&self, arguments: &[&str]) -> Worker {
        Worker::start(self.label(arguments), self.command(arguments), None)
    }

    /// Starts another program with the service's URLs.
    pub fn spawn_program(&self, program: &Path) -> Worker {
        let mut command = std::process::Command::new(program);
        command.env("DATABASE_URL", &self.database_url).env("AMQP_URL", &self.amqp_url);
        Worker::start(program.display().to_string(), command, None)
    }

    /// The command with the service's environment, for a test that needs full control.
    pub fn command(&self, arguments: &[&str]) -> std::process::Command {
        self.command_of_build(&self.binary, arguments)
    }

    /// [`command`](Self::command), with another build of the program.
    pub fn command_of_build(&self, binary: &Path, arguments: &[&str]) -> std::process::Command {
        let mut command = std::process::Command::new(binary);
        // The developer's own settings must not reach the program under test.
        for (name, _) in env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"ONCEWARD_") {
                command.env_remove(name);
            }
        }
        command
            .args(arguments)
            .current_dir(self.folder.path())
            .env("ONCEWARD_CONFIG", self.folder.path().join(CONFIG))
            .env("DATABASE_URL", &self.database_url)
            .env("AMQP_URL", &self.amqp_url)
            .envs(&self.overrides);
        command
    }

    fn label(&self, arguments: &[&str]) -> String {
        format!("{}: {}", self.name, arguments.join(" "))
    }
}
