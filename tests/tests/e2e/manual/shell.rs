//! A reader's terminal: one shell that takes a page's blocks in turn, and keeps its variables and jobs.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;
use std::{env, fs};

use anyhow::ensure;
use onceward_testkit::Servers;
use onceward_testkit::unstable::{Watchdog, free_port};
use onceward_tests::eventually;
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::time::timeout;

use super::page::root;
use crate::ONCEWARD;

/// Enough for a real `cargo build` on a busy machine.
const TIMEOUT: Duration = Duration::from_secs(1200);

pub(super) struct Shell {
    /// Ends the shell and its jobs, before their folder goes.
    _watchdog: Watchdog,
    bash: Child,
    /// Apart from `bash`, since waiting for a child closes its input.
    keyboard: ChildStdin,
    acknowledgements: Lines<BufReader<ChildStdout>>,
    /// Holds the reader's folder, and beside it each block with its output.
    home: TempDir,
    runs: usize,
}

impl Shell {
    /// Opens in an empty folder, with the programs of `tests/manual/bin` first on its `PATH`, and
    /// then the Python environment that has our package.
    pub(super) fn open(servers: &Servers, variables: &[(&str, &str)]) -> Self {
        let home = TempDir::with_prefix("onceward-manual-").unwrap();
        fs::create_dir(home.path().join("reader")).unwrap();
        let psql = servers.postgres_program("psql").unwrap();
        let mut path = vec![root().join("tests/manual/bin"), root().join("target/python/bin")];
        path.extend(env::split_paths(&env::var_os("PATH").unwrap()));
        path.extend(psql.parent().map(Path::to_owned));

        let mut bash = Command::new("bash");
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            let is_setting = text.starts_with("ONCEWARD_") && !text.starts_with("ONCEWARD_TEST_");
            if is_setting || text == "CARGO_TARGET_DIR" {
                bash.env_remove(name);
            }
        }
        let mut bash = bash
            .args(["-eu", "-o", "pipefail"])
            .current_dir(home.path().join("reader"))
            .env("PATH", env::join_paths(path).unwrap())
            .env("UNDER_TEST", ONCEWARD)
            .env("FREE_ADDRESS", format!("127.0.0.1:{}", free_port().unwrap()))
            .env("AMQP_URL", servers.amqp_url())
            .envs(variables.iter().copied())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .process_group(0)
            .spawn()
            .expect("bash runs");
        let group = bash.id().unwrap().to_string();
        let _watchdog = Watchdog::arm(r#"kill -s KILL -- "-$1""#, group).unwrap();
        let keyboard = bash.stdin.take().unwrap();
        let acknowledgements = BufReader::new(bash.stdout.take().unwrap()).lines();
        Self { _watchdog, bash, keyboard, acknowledgements, home, runs: 0 }
    }

    pub(super) fn folder(&self) -> PathBuf {
        self.home.path().join("reader")
    }

    /// Runs a script, of which every command must succeed, and returns all that it printed.
    pub(super) async fn run(&mut self, location: &str, script: &str) -> String {
        self.runs += 1;
        let file = self.home.path().join(self.runs.to_string());
        fs::write(&file, script).unwrap();
        let command = format!("source '{0}' </dev/null >'{0}.out' 2>&1; echo\n", file.display());
        self.keyboard.write_all(command.as_bytes()).await.unwrap();
        // Its jobs could keep the pipe open after the shell has ended.
        let ended = async {
            tokio::select! {
                line = self.acknowledgements.next_line() => line.unwrap().is_some(),
                _ = self.bash.wait() => false,
            }
        };
        let succeeded = timeout(TIMEOUT, ended).await == Ok(true);
        let output = fs::read(file.with_extension("out")).unwrap();
        let output = String::from_utf8_lossy(&output).into_owned();
        assert!(succeeded, "{location} failed:\n{script}\n--- output\n{output}{}", self.logs());
        output
    }

    /// Runs a script again and again, as the reader would, until it prints `expected`.
    pub(super) async fn run_until(&mut self, location: &str, script: &str, expected: &str) {
        eventually(&format!("{location} prints\n{expected}"), async || {
            let output = self.run(location, script).await;
            ensure!(shows(&output, expected), "\n{output}{}", self.logs());
            Ok(())
        })
        .await;
    }

    fn logs(&self) -> String {
        let files = fs::read_dir(self.folder()).unwrap().map(|entry| entry.unwrap().path());
        let logs = files.filter(|file| file.extension().is_some_and(|end| end == "log"));
        logs.map(|log| format!("\n--- {}\n{}", log.display(), fs::read_to_string(&log).unwrap()))
            .collect()
    }
}

/// Whether each expected line is part of a line of the output, in order. `…` is any words.
fn shows(output: &str, expected: &str) -> bool {
    let spaced =
        |text: &str| format!(" {} ", text.split_whitespace().collect::<Vec<_>>().join(" "));
    let mut lines = output.lines().map(spaced);
    expected.lines().all(|wanted| {
        lines.any(|line| {
            let mut parts = wanted.split('…').map(spaced);
            let after =
                |from: usize, part: String| Some(from + line[from..].find(&part)? + part.len() - 1);
            parts.try_fold(0, after).is_some()
        })
    })
}

#[test]
fn expected_output_is_matched_by_whole_words_and_in_order() {
    let output = "ID  order-1\nState   failed, parked\nResult  12\n";
    for expected in ["State failed, parked\nResult 12", "State … parked", "ID … order-1"] {
        assert!(shows(output, expected), "{expected}");
    }
    for expected in ["Result 1", "Result 12\nID order-1", "parked … State", "ID … 12"] {
        assert!(!shows(output, expected), "{expected}");
    }
}
