//! A long-running child process that never outlives its test, and shows its log if the test fails.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use onceward_testkit::unstable::Watchdog;

use crate::{eventually, eventually_eq};

const HTTP_TIMEOUT: Duration = Duration::from_secs(10);
const LOG_LINES_SHOWN: usize = 200;

/// A relay, consumer or server. Dropping it is a SIGKILL.
#[derive(Debug)]
pub struct Worker {
    label: String,
    child: Child,
    /// Present until the child is reaped, after which its ID may be another process's.
    watchdog: Option<Watchdog>,
    log: File,
    address: Option<String>,
    shows_log: bool,
}

impl Worker {
    pub(crate) fn start(label: String, mut command: Command, address: Option<String>) -> Self {
        let log = tempfile::tempfile().expect("a temporary file");
        let child = command
            .stdin(Stdio::null())
            .stdout(log.try_clone().expect("a file handle"))
            .stderr(log.try_clone().expect("a file handle"))
            .spawn()
            .expect("the binary runs");
        // Workers wait for their servers for ever, so one would outlive a killed test run.
        let watchdog = Watchdog::arm(r#"kill -s KILL "$1""#, child.id().to_string());
        let watchdog = Some(watchdog.expect("a watchdog"));
        Self { label, child, watchdog, log, address, shows_log: true }
    }

    /// The process ID.
    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// Sends SIGKILL and waits until the process is gone. The log stays readable.
    pub fn kill(&mut self) {
        let _ = self.child.kill();
        self.disarm();
        let _ = self.child.wait();
    }

    /// Sends SIGTERM and waits for the exit.
    pub async fn terminate(&mut self) -> ExitStatus {
        self.signal("TERM");
        self.wait().await
    }

    /// Sends SIGSTOP.
    pub fn freeze(&mut self) {
        self.signal("STOP");
    }

    /// Sends SIGCONT.
    pub fn thaw(&mut self) {
        self.signal("CONT");
    }

    /// Sends a signal, such as `"INT"`, without waiting. Panics if the process has ended.
    pub fn signal(&mut self, name: &str) {
        assert_eq!(self.exit_status(), None, "{} ended before SIG{name}", self.label);
        let sent = Command::new("/bin/sh")
            .args(["-c", r#"kill -s "$1" "$2""#, "sh", name, &self.pid().to_string()])
            .status();
        assert!(sent.expect("a shell").success(), "could not send SIG{name}");
    }

    /// How the process ended, or `None` while it runs.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        let status = self.child.try_wait().expect("our own child");
        if status.is_some() {
            self.disarm();
        }
        status
    }

    /// Waits for the process to end.
    pub async fn wait(&mut self) -> ExitStatus {
        let description = format!("{} exits", self.label);
        eventually(&description, async || self.exit_status().context("it still runs")).await
    }

    /// Standard output and error so far.
    pub fn log(&self) -> String {
        let length = self.log.metadata().map_or(0, |metadata| metadata.len());
        let mut bytes = vec![0; length as usize];
        // Seeking would move the child's write position too.
        let _ = self.log.read_exact_at(&mut bytes, 0);
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Kills the process, and returns its log instead of printing it.
    pub fn into_log(mut self) -> String {
        self.kill();
        self.shows_log = false;
        self.log()
    }

    /// Waits until the log contains `text`.
    pub async fn wait_for_log(&self, text: &str) {
        eventually(&format!("{} logs {text:?}", self.label), async || {
            ensure!(self.log().contains(text), "it has not");
            Ok(())
        })
        .await;
    }

    /// The URL of `path` on the worker's `--listen` address.
    pub fn url(&self, path: &str) -> String {
        let address = self.address.as_ref().expect("a worker that listens");
        format!("http://{address}{path}")
    }

    /// The status and body of `GET path`.
    pub async fn get(&self, path: &str) -> Result<(u16, String)> {
        let response =
            crate::http_client().get(self.url(path)).timeout(HTTP_TIMEOUT).send().await?;
        Ok((response.status().as_u16(), response.text().await?))
    }

    /// The status of `/healthz`, or `None` if nothing answers.
    pub async fn healthz(&self) -> Option<u16> {
        self.get("/healthz").await.ok().map(|(status, _)| status)
    }

    /// The status of `/readyz`, or `None` if nothing answers.
    pub async fn readyz(&self) -> Option<u16> {
        self.get("/readyz").await.ok().map(|(status, _)| status)
    }

    /// The text of `/metrics`.
    pub async fn metrics(&self) -> String {
        let (status, body) = self.get("/metrics").await.expect("an answer from /metrics");
        assert_eq!(status, 200, "{body}");
        body
    }

    /// Waits until `/readyz` answers 200. Panics at once if the process ends instead.
    pub async fn ready(&mut self) {
        eventually_eq(&format!("{} is ready", self.label), Some(200), async || {
            assert_eq!(self.exit_status(), None, "{} ended", self.label);
            self.readyz().await
        })
        .await;
    }

    /// Waits until `/readyz` answers 503.
    pub async fn unready(&self) {
        let description = format!("{} is not ready", self.label);
        eventually_eq(&description, Some(503), async || self.readyz().await).await;
    }

    fn disarm(&mut self) {
        if let Some(watchdog) = self.watchdog.take() {
            watchdog.disarm();
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let status = self.exit_status();
        self.kill();
        if !self.shows_log {
            return;
        }
        // The test runner captures this and shows it only for a test that panics or returns `Err`.
        let log = self.log();
        let lines: Vec<_> = log.lines().collect();
        let tail = lines[lines.len().saturating_sub(LOG_LINES_SHOWN)..].join("\n");
        let state = status.map_or("still running".to_owned(), |status| status.to_string());
        eprintln!("--- log of {} ({state})\n{tail}", self.label);
    }
}
