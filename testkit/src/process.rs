//! Installed programs, run so that they cannot outlive this process.
//!
//! Each program is the child of a small shell. The shell sends it the signals whose names we write
//! to a pipe, and ends it when that pipe closes.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use crate::error::{Error, Result, TryingTo};
use crate::folder::Folder;
use crate::unique;

/// How long a program may take to start, to stop or to do its job, on a busy machine.
pub(crate) const PROGRAM_TIMEOUT: Duration = Duration::from_secs(300);
pub(crate) const POLL: Duration = Duration::from_millis(50);

/// The last signal is repeated because a program that is just starting may ignore it.
const SUPERVISOR: &str = r#"
last=$1; shift
exec 3<&0
"$@" </dev/null >&2 3<&- &
program=$!
{
    while read -r signal; do kill -s "$signal" "$program"; done
    while kill -s "$last" "$program"; do sleep 1; done
} <&3 2>/dev/null &
wait "$program"
status=$?
trap '' TERM
kill -s TERM 0
exit "$status"
"#;

/// How to run a program in a folder. It inherits nothing from our environment.
#[derive(Clone, Debug)]
pub(crate) struct Launch {
    pub(crate) folder: Arc<Folder>,
    pub(crate) program: PathBuf,
    pub(crate) arguments: Vec<OsString>,
    pub(crate) environment: Vec<(&'static str, OsString)>,
    /// The signal that ends the program and its children at once.
    pub(crate) last_signal: &'static str,
}

impl Launch {
    pub(crate) fn spawn(&self) -> Result<Process> {
        let action = format!("run {}{}", self.program.display(), self.folder.hint());
        let log = self.folder.join(&format!("{}.log", unique::suffix()));
        let mut command = Command::new("/bin/sh");
        command
            .args(["-c", SUPERVISOR, "onceward-supervisor", self.last_signal])
            .arg(&self.program)
            .args(&self.arguments)
            .env_clear()
            .envs(self.environment.iter().cloned())
            .stdin(std::process::Stdio::piped())
            .stderr(File::create_new(&log).trying_to(&action)?)
            // Ctrl-C does not reach this group, so the owner can still use the servers to clean up.
            .process_group(0);
        let hold = self.folder.house(&mut command)?;
        let supervisor = command.stdout(hold).spawn().trying_to(&action)?;
        Ok(Process { supervisor, action, log, _folder: Arc::clone(&self.folder) })
    }

    /// Runs the program, and returns what it printed. Fails if the program does.
    pub(crate) async fn run(&self) -> Result<String> {
        let mut process = self.spawn()?;
        match process.wait().await? {
            status if status.success() => Ok(process.log()),
            status => Err(process.failure(status)),
        }
    }
}

/// A running program, ended on drop.
#[derive(Debug)]
pub(crate) struct Process {
    supervisor: Child,
    action: String,
    log: PathBuf,
    /// Dropping a folder waits for its programs to end, so this field must be dropped last.
    _folder: Arc<Folder>,
}

impl Process {
    /// Sends a signal and waits for the program to end.
    pub(crate) async fn end(mut self, signal: &str) -> Result<()> {
        if let Some(signals) = &mut self.supervisor.stdin {
            // This fails only if the program has ended already.
            let _ = writeln!(signals, "{signal}");
        }
        self.wait().await.map(drop)
    }

    /// Fails, with the end of the program's output, if it has ended.
    pub(crate) fn check_alive(&mut self) -> Result<()> {
        match self.supervisor.try_wait().trying_to(&self.action)? {
            None => Ok(()),
            Some(status) => Err(self.failure(status)),
        }
    }

    async fn wait(&mut self) -> Result<ExitStatus> {
        let deadline = Instant::now() + PROGRAM_TIMEOUT;
        while Instant::now() < deadline {
            if let Some(status) = self.supervisor.try_wait().trying_to(&self.action)? {
                return Ok(status);
            }
            sleep(POLL).await;
        }
        Err(self.failure("it did not end in time"))
    }

    fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap_or_default()).into_owned()
    }

    fn failure(&self, what: impl std::fmt::Display) -> Error {
        let log = self.log();
        let lines: Vec<_> = log.lines().collect();
        let tail = lines[lines.len().saturating_sub(40)..].join("\n");
        Error::failed(&self.action, format!("{what}\n{tail}"))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // `wait` first closes the supervisor's input, which tells it to end the program.
        let _ = self.supervisor.wait();
    }
}
