//! A worker process, and what it costs. The costs are read from Linux's /proc.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

/// A child process, which is killed when this is dropped.
pub(crate) struct Process(Child);

impl Process {
    pub(crate) fn start(command: &mut Command) -> Result<Self> {
        let child = command.stdout(Stdio::piped()).kill_on_drop(true).spawn();
        Ok(Self(child.with_context(|| format!("start {:?}", command.as_std().get_program()))?))
    }

    /// Waits for the line that a contender's worker prints once it is ready.
    pub(crate) async fn ready(&mut self) -> Result<()> {
        let mut lines = BufReader::new(self.0.stdout.as_mut().context("no output")?).lines();
        ensure!(lines.next_line().await?.is_some(), "a worker ended before it was ready");
        Ok(())
    }

    pub(crate) fn check_alive(&mut self) -> Result<()> {
        ensure!(self.0.try_wait()?.is_none(), "a worker ended");
        Ok(())
    }

    /// The time that its living threads have spent on a core.
    pub(crate) fn cpu(&self) -> Result<Duration> {
        let mut nanoseconds = 0;
        for thread in fs::read_dir(self.file("task")?)? {
            let figures = fs::read_to_string(thread?.path().join("schedstat"))?;
            nanoseconds += figures.split(' ').next().unwrap_or_default().parse::<u64>()?;
        }
        Ok(Duration::from_nanos(nanoseconds))
    }

    /// The most memory that it has had resident so far.
    pub(crate) fn peak_megabytes(&self) -> Result<f64> {
        let status = fs::read_to_string(self.file("status")?)?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        let kibibytes: f64 = line.context("no VmHWM")?.trim_end_matches("kB").trim().parse()?;
        Ok(kibibytes * 1024.0 / 1e6)
    }

    fn file(&self, name: &str) -> Result<String> {
        Ok(format!("/proc/{}/{name}", self.0.id().context("the worker has ended")?))
    }
}
