//! What a finished command printed, and how it ended.

use std::fmt;

use serde_json::Value;

/// The result of one command. Its `Display` prints all of it, for a failure message.
#[derive(Debug)]
pub struct Output {
    /// The arguments.
    pub command: String,
    /// The exit status, or `None` if a signal ended it.
    pub code: Option<i32>,
    /// Standard output, byte for byte.
    pub bytes: Vec<u8>,
    /// Standard output as text.
    pub stdout: String,
    /// Standard error as text.
    pub stderr: String,
}

impl Output {
    pub(crate) fn new(arguments: &[&str], output: std::process::Output) -> Self {
        Self {
            command: arguments.join(" "),
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
            bytes: output.stdout,
        }
    }

    /// Asserts that the exit status is 0.
    #[track_caller]
    pub fn success(self) -> Self {
        self.exited(0)
    }

    /// Asserts the exit status.
    #[track_caller]
    pub fn exited(self, code: i32) -> Self {
        assert!(self.code == Some(code), "expected status {code}, but {self}");
        self
    }

    /// Standard output as exactly one JSON value.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.bytes).unwrap_or_else(|error| panic!("{error}: {self}"))
    }

    /// Standard output as one JSON value to a line.
    #[track_caller]
    pub fn json_lines(&self) -> Vec<Value> {
        let values: Result<_, _> = self.stdout.lines().map(serde_json::from_str).collect();
        values.unwrap_or_else(|error| panic!("{error}: {self}"))
    }
}

impl fmt::Display for Output {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { command, code, stdout, stderr, .. } = self;
        write!(
            formatter,
            "`{command}` ended with {code:?}\n--- stdout\n{stdout}\n--- stderr\n{stderr}"
        )
    }
}
