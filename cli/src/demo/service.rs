//! One of the demo's services: a database, a configuration file and its worker processes.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use anyhow::Result;
use onceward_testkit::unstable::Watchdog;
use sqlx::{AssertSqlSafe, PgPool};

use super::folder::{Folder, exports, quoted};

pub(super) struct Service {
    pub(super) name: String,
    pub(super) pool: PgPool,
    /// A script that runs `onceward` as this service, so that no password need be printed.
    pub(super) launcher: PathBuf,
    folder: Folder,
}

impl Service {
    pub(super) async fn set_up(
        name: String,
        database_url: String,
        (amqp_url, console_address): (&str, &str),
        tables: &'static str,
        config: &str,
    ) -> Result<Self> {
        let pool = PgPool::connect(&database_url).await?;
        onceward_migrations::migrate(&pool).await?;
        sqlx::raw_sql(tables).execute(&pool).await?;
        let folder = Folder::new(&name)?;
        let config = format!("service = \"{name}\"\n{config}");
        let config = folder.write("onceward.toml", 0o600, &config)?;
        folder.write("database-url", 0o600, &database_url)?;
        let variables = exports(&[
            ("ONCEWARD_PUBLIC_URL", &format!("http://{console_address}")),
            ("DATABASE_URL", &database_url),
            ("AMQP_URL", amqp_url),
            ("ONCEWARD_CONFIG", &config.to_string_lossy()),
        ]);
        let program = quoted(&std::env::current_exe()?.to_string_lossy());
        let script = format!(
            "#!/bin/sh\nunset ONCEWARD_SERVICE DATABASE_URL_FILE AMQP_URL_FILE\n{variables}exec {program} \"$@\"\n"
        );
        let launcher = folder.write("onceward", 0o700, &script)?;
        Ok(Self { name, pool, launcher, folder })
    }

    /// Its table in the fleet's file.
    pub(super) fn fleet_table(&self) -> String {
        let [url, config] = ["database-url", "onceward.toml"]
            .map(|name| toml::Value::from(self.folder.join(name).to_string_lossy().into_owned()));
        format!("[services.{}]\ndatabase_url_file = {url}\nconfig = {config}\n", self.name)
    }

    pub(super) fn start(&self, arguments: &[&str]) -> Result<Worker> {
        let log = File::options().create(true).append(true).open(self.folder.join("log"))?;
        let mut command = Command::new("/bin/sh");
        // It gets a process group of its own, so that Ctrl-C reaches only the demo, which cleans up in order.
        command
            .arg(&self.launcher)
            .args(arguments)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(log)
            .process_group(0);
        let child = command.spawn()?;
        let watchdog = Some(Watchdog::arm(r#"kill -KILL "$1""#, child.id().to_string())?);
        Ok(Worker { child, watchdog })
    }

    pub(super) fn log(&self) -> String {
        fs::read_to_string(self.folder.join("log")).unwrap_or_default()
    }

    /// A number from the service's own tables.
    pub(super) async fn number(&self, sql: &str) -> Result<i64> {
        Ok(sqlx::query_scalar(AssertSqlSafe(sql)).fetch_one(&self.pool).await?)
    }
}

/// A worker process. Dropping it sends SIGKILL, and so does the end of the demo's own process.
pub(super) struct Worker {
    child: Child,
    watchdog: Option<Watchdog>,
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.child.kill();
        // The watchdog is disarmed before the wait, because the process ID can be reused after it.
        self.watchdog.take().into_iter().for_each(Watchdog::disarm);
        let _ = self.child.wait();
    }
}
