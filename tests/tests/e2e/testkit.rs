//! The testkit: servers come up, survive restarts, and leave nothing behind.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use lapin::ExchangeKind;
use onceward_testkit::Servers;
use onceward_tests::{Amqp, Service, eventually_eq, properties, servers, table};
use serde_json::Value;
use sqlx::{Connection, PgConnection};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::process::{Child, Command};
use url::Url;

#[tokio::test]
async fn private_servers_take_settings_and_keep_data_through_restarts_and_crashes() {
    let servers = Servers::private()
        .postgres_setting("cluster_name", "as asked")
        .rabbitmq_conf("max_message_size = 4096")
        .start()
        .await
        .unwrap();
    let (postgres, rabbitmq) = (servers.postgres(), servers.rabbitmq());
    let service = Service::on(&servers, servers.postgres_program("pg_dump").unwrap(), "kept").await;

    let settings = "pg_settings where (name, setting) in (('cluster_name', 'as asked'), \
                    ('fsync', 'on'), ('synchronous_commit', 'on'), ('max_connections', '300'))";
    assert_eq!(service.count(settings).await, 4);
    let limit = ["eval", "application:get_env(rabbit, max_message_size)."];
    assert!(servers.rabbitmqctl(&limit).await.unwrap().contains("{ok,4096}"));
    assert!(servers.rabbitmqctl(&["no_such_command"]).await.is_err());

    let queue = service.queue();
    let amqp = Amqp::connect(servers.amqp_url()).await;
    amqp.declare_queue(&queue, table(&[("x-queue-type", "quorum")])).await;
    amqp.publish("", &queue, properties("a", "b", "c"), b"kept").await;
    service.execute("create table kept as select 1").await;

    tokio::try_join!(postgres.restart(), rabbitmq.restart()).unwrap();
    tokio::try_join!(postgres.crash(), rabbitmq.crash()).unwrap();
    assert!(!listens(postgres.url()).await && !listens(rabbitmq.url()).await);
    tokio::try_join!(postgres.start(), rabbitmq.start()).unwrap();

    assert_eq!(service.count("kept").await, 1);
    let dump = service.cli(&[service.database_url()]).await.success();
    assert!(dump.stdout.contains("CREATE TABLE public.kept"));
    let amqp = Amqp::connect(servers.amqp_url()).await;
    eventually_eq("the message is back", Some(1), async || amqp.depth(&queue).await).await;

    let urls = [postgres.url().to_owned(), rabbitmq.url().to_owned()];
    drop(service);
    servers.stop().await;
    assert!(!listens(&urls[0]).await && !listens(&urls[1]).await);
}

#[tokio::test]
async fn nothing_is_left_after_sigkill() {
    let mut owner = Owner::start(&[]).await;
    let processes = owner.descendants().await;
    owner.child.kill().await.unwrap();
    owner.assert_nothing_left(&processes).await;
}

#[tokio::test]
async fn nothing_is_left_after_ctrl_c() {
    let owner = Owner::start(&[]).await;
    let processes = owner.descendants().await;
    let interrupt = format!("kill -s INT -- -{}", owner.child.id().unwrap());
    let sent = Command::new("/bin/sh").args(["-c", &interrupt]).status().await;
    assert!(sent.unwrap().success());
    owner.assert_nothing_left(&processes).await;
}

#[tokio::test]
async fn nothing_is_left_when_no_destructor_runs() {
    let mut owner = Owner::start(&[]).await;
    let processes = owner.descendants().await;
    owner.end_by("exit").await;
    owner.assert_nothing_left(&processes).await;
}

#[tokio::test]
async fn borrowed_servers_lose_the_scratch_names_and_nothing_else() {
    let servers = servers().await;
    let urls = [("DATABASE_URL", servers.postgres().url()), ("AMQP_URL", servers.amqp_url())];
    let bystander = Service::new("/bin/sh", "owner").await;
    let amqp = Amqp::connect(servers.amqp_url()).await;
    amqp.declare_queue(&bystander.queue(), table(&[])).await;

    for ending in ["close", "panic"] {
        let mut owner = Owner::start(&urls).await;
        let description = owner.reported("description");
        assert!(description.contains("from DATABASE_URL") && description.contains("from AMQP_URL"));
        assert!(!description.contains('@'), "{description}");

        let database_url = owner.reported("database_url");
        let _still_open = PgConnection::connect(&database_url).await.unwrap();
        let service = owner.reported("service");
        let names =
            ["", ".receipts", ".dead", ".packs"].map(|end| format!("onceward.{service}{end}"));
        for name in &names {
            amqp.declare_queue(name, table(&[("x-queue-type", "quorum")])).await;
            amqp.declare_exchange(name, ExchangeKind::Fanout).await;
        }

        owner.end_by(ending).await;

        let database = Url::parse(&database_url).unwrap().path()[1..].to_owned();
        assert_eq!(bystander.count(&format!("pg_database where datname = '{database}'")).await, 0);
        for name in &names {
            assert_eq!(amqp.depth(name).await, None, "{name}, after {ending}");
            assert!(!amqp.has_exchange(name).await, "{name}, after {ending}");
        }
        assert_eq!(amqp.depth(&bystander.queue()).await, Some(0));
    }
}

#[tokio::test]
async fn a_prefix_without_servers_is_an_error() {
    let empty = TempDir::new().unwrap();
    let mut command = Owner::command();
    let output = command.env("ONCEWARD_SERVERS_PREFIX", empty.path()).output().await.unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("holds neither"));
}

/// Another process that has started servers, with a temporary folder of its own.
struct Owner {
    child: Child,
    report: Value,
    folder: TempDir,
}

impl Owner {
    fn command() -> Command {
        let mut command = Command::new(crate::ONCEWARD);
        command.arg("own-servers").env_remove("DATABASE_URL").env_remove("AMQP_URL");
        command
    }

    async fn start(environment: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        // Under root, PostgreSQL runs as another user.
        fs::set_permissions(&folder, Permissions::from_mode(0o755)).unwrap();
        let mut child = Self::command()
            .envs(environment.iter().copied())
            .env("TMPDIR", folder.path())
            .env("RUST_BACKTRACE", "0")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .process_group(0)
            .kill_on_drop(true)
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let Some(line) = lines.next_line().await.unwrap() else {
            let output = child.wait_with_output().await.unwrap();
            panic!("{}", String::from_utf8_lossy(&output.stderr));
        };
        Self { child, report: serde_json::from_str(&line).unwrap(), folder }
    }

    fn reported(&self, key: &str) -> String {
        self.report[key].as_str().unwrap().to_owned()
    }

    async fn end_by(&mut self, order: &str) {
        let stdin = self.child.stdin.as_mut().unwrap();
        stdin.write_all(format!("{order}\n").as_bytes()).await.unwrap();
        let status = self.child.wait().await.unwrap();
        assert_eq!(status.success(), order != "panic");
    }

    async fn descendants(&self) -> Vec<u32> {
        let running = running_processes().await;
        let mut family = vec![self.child.id().unwrap()];
        let mut next = 0;
        while let Some(&parent) = family.get(next) {
            family.extend(running.iter().filter(|row| row.1 == parent).map(|row| row.0));
            next += 1;
        }
        assert!(family.len() > 2, "no servers under {family:?}");
        family
    }

    async fn assert_nothing_left(&self, processes: &[u32]) {
        eventually_eq("every process has ended", [0u32; 0], async || {
            let running = running_processes().await.into_iter().map(|(pid, _)| pid);
            running.filter(|pid| processes.contains(pid)).collect::<Vec<_>>()
        })
        .await;
        assert_eq!(fs::read_dir(&self.folder).unwrap().count(), 0);
        assert!(!listens(&self.reported("database_url")).await);
    }
}

/// Each process's ID and its parent's. A zombie has ended, even where nothing reaps it.
async fn running_processes() -> Vec<(u32, u32)> {
    let columns = ["-A", "-o", "pid=", "-o", "ppid=", "-o", "stat="];
    let output = Command::new("ps").args(columns).output().await.unwrap();
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>())
        .filter(|row| !row[2].starts_with('Z'))
        .map(|row| (row[0].parse().unwrap(), row[1].parse().unwrap()))
        .collect()
}

async fn listens(url: &str) -> bool {
    let port = Url::parse(url).unwrap().port().unwrap();
    TcpStream::connect(("127.0.0.1", port)).await.is_ok()
}

#[test]
fn compose_and_the_testkit_pin_the_same_images() {
    let compose = include_str!("../../../compose.yaml");
    for source in [
        include_str!("../../../testkit/src/postgres.rs"),
        include_str!("../../../testkit/src/rabbitmq.rs"),
    ] {
        let pin = source.lines().find(|line| line.starts_with("const IMAGE"));
        let image = pin.unwrap().split('"').nth(1).unwrap();
        assert!(compose.contains(&format!("_IMAGE:-{image}}}")), "{image}");
    }
}
