//! Clean-up that happens however this process ends.
//!
//! Destructors run neither for a `static` nor after a signal, but the kernel always closes a pipe.

use std::ffi::OsStr;
use std::io::{self, PipeWriter, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use crate::error::{Result, TryingTo};

/// A shell that runs one command when this value is dropped or this process ends.
#[derive(Debug)]
pub struct Watchdog {
    shell: Child,
    pipe_end: Option<PipeWriter>,
}

impl Watchdog {
    /// Arranges for the shell command `clean_up` to run, with `argument` as `$1`.
    pub fn arm(clean_up: &str, argument: impl AsRef<OsStr>) -> Result<Self> {
        let (input, pipe_end) = io::pipe().trying_to("open a pipe")?;
        let script = format!("trap '' HUP INT TERM; read -r _ || {{ {clean_up}; }}");
        let shell = Command::new("/bin/sh")
            .args(["-c", &script, "onceward-watchdog"])
            .arg(argument)
            .stdin(input)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Ctrl-C goes to the whole foreground group, and must not reach the shell.
            .process_group(0)
            .spawn()
            .trying_to("start /bin/sh")?;
        Ok(Self { shell, pipe_end: Some(pipe_end) })
    }

    /// Ends the watchdog without running its command.
    pub fn disarm(mut self) {
        if let Some(pipe_end) = &mut self.pipe_end {
            let _ = pipe_end.write_all(b"\n");
        }
    }

    /// A handle that delays the clean-up for as long as any process holds it.
    pub(crate) fn hold(&self) -> Result<PipeWriter> {
        let pipe_end = self.pipe_end.as_ref().expect("held until drop");
        pipe_end.try_clone().trying_to("copy a pipe")
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.pipe_end = None;
        let _ = self.shell.wait();
    }
}
