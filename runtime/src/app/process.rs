//! One process of an app, and the pipe to it.
//!
//! The pipe is a Unix socket that the process gets as its standard input, and that carries lines of
//! JSON both ways. Nothing that it prints can get in there, and wrappers such as `uv run` pass it on.

use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use onceward_protocol::text;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;
use tokio::process::{Child, ChildStderr, Command};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::{Announcement, PROTOCOL, Unfit};

const START_TIMEOUT: Duration = Duration::from_secs(60);
/// How long a process has to exit by itself, once its pipe is closed.
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_ANSWER_BYTES: u64 = 16 << 20;
/// A longer line of standard error is passed on in parts.
const MAX_LOG_LINE_BYTES: u64 = 64 << 10;

/// Kills its whole process group when its input ends. That happens when we drop it, and also when
/// this process is killed, so the app and whatever it has started never outlive their worker.
const WATCHDOG: &str = "trap '' HUP INT TERM; read -r _; kill -s KILL 0";

/// A running process. Dropping it kills the process and its children.
#[derive(Debug)]
pub struct Process {
    child: Child,
    pipe: BufReader<UnixStream>,
    _watchdog: Child,
    /// Resolves to the last line that the process wrote to its standard error.
    last_line: JoinHandle<String>,
    /// Lets the pool count its processes.
    pub(super) token: Arc<()>,
}

/// Why a process gave no answer. It completes the sentence "the app ...", and quotes no payload.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Death(String);

#[derive(Deserialize)]
struct Greeting {
    protocol: u32,
    #[serde(flatten)]
    announcement: Announcement,
}

impl Process {
    /// Starts the command, and waits for its announcement.
    pub(super) async fn start(
        service: &str,
        command: &[String],
    ) -> Result<(Self, Announcement), Unfit> {
        let cannot_start = |why| Unfit::ForNow(format!("the app cannot start: {why}"));
        let mut process = Self::spawn(service, command).map_err(cannot_start)?;
        let how = match timeout(START_TIMEOUT, process.receive()).await {
            Ok(Ok(Greeting { protocol: PROTOCOL, announcement })) => {
                return Ok((process, announcement));
            }
            Ok(Ok(Greeting { protocol, .. })) => {
                return Err(Unfit::ForGood(format!(
                    "the app speaks version {protocol} of the protocol, and this release speaks \
                     {PROTOCOL}; use an adapter of the same release"
                )));
            }
            Ok(Err(Death(how))) => how,
            Err(_) => format!("announced nothing within {START_TIMEOUT:?}"),
        };
        // It has seen no message yet, so its output cannot quote a payload.
        let Self { last_line, _watchdog: watchdog, .. } = process;
        drop(watchdog);
        let last_line = timeout(EXIT_TIMEOUT, last_line).await.ok().and_then(Result::ok);
        Err(cannot_start(match last_line.filter(|line| !line.is_empty()) {
            Some(line) => {
                format!("it {how}; the worker's log has all its output, which ends with: {line}")
            }
            None => {
                format!("it {how}; check that app.command runs an adapter until its input ends")
            }
        }))
    }

    fn spawn(service: &str, command: &[String]) -> Result<Self, String> {
        let watchdog = Command::new("/bin/sh")
            .args(["-c", WATCHDOG])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .map_err(|error| format!("/bin/sh, which watches over it, cannot be run: {error}"))?;
        let spawn = || {
            let group = watchdog.id().and_then(|id| i32::try_from(id).ok());
            let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
            ours.set_nonblocking(true)?;
            let child = Command::new(&command[0])
                .args(&command[1..])
                .env("ONCEWARD_APP_PROTOCOL", PROTOCOL.to_string())
                .env("ONCEWARD_SERVICE", service)
                .stdin(OwnedFd::from(theirs))
                .stderr(Stdio::piped())
                .process_group(group.ok_or(io::ErrorKind::NotFound)?)
                .kill_on_drop(true)
                .spawn()?;
            io::Result::Ok((child, BufReader::new(UnixStream::from_std(ours)?)))
        };
        let (mut child, pipe) =
            spawn().map_err(|error| format!("{:?} cannot be run: {error}", command[0]))?;
        let last_line = tokio::spawn(pass_on(child.stderr.take().expect("it is piped")));
        Ok(Self { child, pipe, _watchdog: watchdog, last_line, token: Arc::default() })
    }

    /// Sends a request, and waits for the answer. If this fails or is cancelled, drop the process.
    pub async fn ask<A: DeserializeOwned>(
        &mut self,
        request: &(impl Serialize + Sync),
    ) -> Result<A, Death> {
        let mut line = serde_json::to_vec(request).expect("a request holds only text and numbers");
        line.push(b'\n');
        if self.pipe.write_all(&line).await.is_err() {
            return Err(self.death().await);
        }
        drop(line);
        self.receive().await
    }

    async fn receive<A: DeserializeOwned>(&mut self) -> Result<A, Death> {
        let (mut line, mut pipe) = (Vec::new(), (&mut self.pipe).take(MAX_ANSWER_BYTES));
        tokio::select! {
            biased;
            _ = pipe.read_until(b'\n', &mut line) => {}
            // A child of the app may keep the pipe open after the app has died.
            _ = self.child.wait() => {}
        }
        match line.last() {
            // The parser's own message could quote the line.
            Some(b'\n') => serde_json::from_slice(&line).map_err(|error| {
                Death(format!("sent a line that breaks the protocol at byte {}", error.column()))
            }),
            _ if line.len() as u64 == MAX_ANSWER_BYTES => {
                Err(Death(format!("sent a line of more than {MAX_ANSWER_BYTES} bytes")))
            }
            _ => Err(self.death().await),
        }
    }

    async fn death(&mut self) -> Death {
        Death(match timeout(EXIT_TIMEOUT, self.child.wait()).await {
            Ok(Ok(status)) => format!("ended with {status}"),
            _ => "closed its pipe".to_owned(),
        })
    }

    pub(super) fn is_running(&mut self) -> bool {
        let Ok(Some(status)) = self.child.try_wait() else { return true };
        tracing::warn!(%status, "an idle process of the app has ended");
        false
    }

    /// Closes the pipe, and gives the process a moment to flush its logs and close its connections.
    pub(super) async fn stop(mut self) {
        let _ = self.pipe.shutdown().await;
        let exit = async { (self.child.wait().await, (&mut self.last_line).await) };
        let _ = timeout(EXIT_TIMEOUT, exit).await;
    }
}

/// Copies the app's standard error to ours, a whole line at a time. Returns its last line.
async fn pass_on(output: ChildStderr) -> String {
    let (mut output, mut line, mut last) = (BufReader::new(output), Vec::new(), String::new());
    while let Ok(1..) = (&mut output).take(MAX_LOG_LINE_BYTES).read_until(b'\n', &mut line).await {
        let _ = io::stderr().write_all(&line);
        if !line.trim_ascii().is_empty() {
            last = text::storable(&String::from_utf8_lossy(line.trim_ascii()), 500);
        }
        line.clear();
    }
    last
}
