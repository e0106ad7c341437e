//! One of the demo's services: a database, a configuration file and a worker process.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use anyhow::Result;
use onceward_testkit::unstable::{Watchdog, free_port};
use sqlx::{AssertSqlSafe, PgPool};

pub(super) struct Service {
    pub(super) name: String,
    pub(super) pool: PgPool,
    /// The variables that its commands run with.
    environment: [(&'static str, String); 4],
    /// Where its console listens, if the demo is kept.
    pub(super) console_address: String,
    folder: PathBuf,
    _remove_folder: Watchdog,
}

impl Service {
    pub(super) async fn set_up(
        name: String,
        database_url: String,
        amqp_url: &str,
        tables: &'static str,
        config: &str,
    ) -> Result<Self> {
        let pool = PgPool::connect(&database_url).await?;
        onceward_migrations::migrate(&pool).await?;
        sqlx::raw_sql(tables).execute(&pool).await?;
        let folder = tempfile::TempDir::with_prefix(format!("onceward-{name}-"))?.keep();
        let _remove_folder = Watchdog::arm(r#"rm -rf "$1""#, &folder)?;
        let file = folder.join("onceward.toml");
        fs::write(&file, format!("service = \"{name}\"\n{config}"))?;
        let console_address = format!("127.0.0.1:{}", free_port()?);
        let environment = [
            ("ONCEWARD_PUBLIC_URL", format!("http://{console_address}")),
            ("DATABASE_URL", database_url),
            ("AMQP_URL", amqp_url.to_owned()),
            ("ONCEWARD_CONFIG", file.display().to_string()),
        ];
        let service = Self { name, pool, environment, console_address, folder, _remove_folder };
        service.write_launcher()?;
        Ok(service)
    }

    /// A script that runs `onceward` as this service. The URLs' passwords stay in its folder.
    pub(super) fn launcher(&self) -> PathBuf {
        self.folder.join("onceward")
    }

    fn write_launcher(&self) -> Result<()> {
        use std::io::Write;
        use std::os::unix::fs::OpenOptionsExt;
        let quoted = |text: &str| format!("'{}'", text.replace('\'', r"'\''"));
        let mut script =
            File::options().write(true).create_new(true).mode(0o700).open(self.launcher())?;
        writeln!(script, "#!/bin/sh\nunset ONCEWARD_SERVICE")?;
        for (name, value) in &self.environment {
            writeln!(script, "export {name}={}", quoted(value))?;
        }
        Ok(writeln!(
            script,
            "exec {} \"$@\"",
            quoted(&std::env::current_exe()?.display().to_string())
        )?)
    }

    pub(super) fn start(&self, arguments: &[&str]) -> Result<Worker> {
        let log = File::options().create(true).append(true).open(self.folder.join("log"))?;
        let mut command = Command::new("/bin/sh");
        // In a group of its own, so that Ctrl-C reaches only the demo, which cleans up in order.
        command
            .arg(self.launcher())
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
        // Before the wait, after which the process ID may be somebody else's.
        self.watchdog.take().into_iter().for_each(Watchdog::disarm);
        let _ = self.child.wait();
    }
}
