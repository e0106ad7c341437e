//! Runs other people's clients, and our own Python, against a service's servers.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::{env, iter};

use tokio::time::timeout;

use crate::{DEADLINE, Output, Service, Worker};

impl Service {
    /// Runs a Python script, given by its path in the repository and its arguments, to its end.
    pub async fn python(&self, arguments: &[&str]) -> Output {
        run(self.client(python().await, arguments), arguments).await
    }

    /// Starts a Python script that keeps running.
    pub async fn spawn_python(&self, arguments: &[&str]) -> Worker {
        Worker::start(arguments.join(" "), self.client(python().await, arguments), None)
    }

    /// Runs `amqp-publish`, of amqp-tools, and asserts success.
    pub async fn amqp_publish(&self, arguments: &[&str]) {
        let path = env::var_os("PATH").unwrap_or_default();
        let folders =
            iter::once(root().join("target/amqp-tools/bin")).chain(env::split_paths(&path));
        let program = folders.map(|folder| folder.join("amqp-publish")).find(|it| it.is_file());
        let program =
            program.expect("amqp-publish is missing; run scripts/clients, or install amqp-tools");
        let mut command = self.client(program, arguments);
        command.args(["--url", self.first_amqp_url()]);
        run(command, arguments).await.success();
    }

    fn client(&self, program: PathBuf, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(root())
            .env("ONCEWARD", &self.binary)
            .env("ONCEWARD_SERVICE", self.name())
            .env("DATABASE_URL", self.database_url())
            .env("AMQP_URL", self.first_amqp_url());
        command
    }

    fn first_amqp_url(&self) -> &str {
        self.amqp_url().split(',').next().unwrap_or_default()
    }
}

async fn run(command: Command, arguments: &[&str]) -> Output {
    let output = tokio::process::Command::from(command).kill_on_drop(true).output();
    // One of these is a whole pytest suite.
    let output = timeout(4 * DEADLINE, output).await.expect("the client ends in time");
    Output::new(arguments, output.expect("the client runs"))
}

/// The `[app]` table for one of the programs in `tests/python/apps`.
pub async fn app_table(name: &str) -> String {
    let program = root().join(format!("tests/python/apps/{name}.py"));
    format!("[app]\ncommand = [{:?}, {program:?}]", python().await)
}

/// The interpreter of the virtual environment, which is set up on first use. It has our package.
pub async fn python() -> PathBuf {
    let set_up = || {
        let target = root().join("target");
        fs::create_dir_all(&target).expect("a writable repository");
        let lock = File::create(target.join("python.lock")).expect("a writable repository");
        lock.lock().expect("a file lock");
        let done = Command::new(root().join("scripts/clients")).arg("python").output();
        let done = done.expect("scripts/clients runs");
        let complaint = String::from_utf8_lossy(&done.stderr);
        assert!(done.status.success(), "no Python clients; run scripts/clients\n{complaint}");
        target.join("python/bin/python")
    };
    tokio::task::spawn_blocking(set_up).await.expect("Python is set up")
}

fn root() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("..")
}
