//! Runs the blocks of the pages that are for look-up. Each page gets a service of its own, in the
//! state that the examples take for granted.

use onceward_tests::{Service, Worker, servers};
use serde_json::Value;

use super::page::{Block, Kind, Page, pages, spans};
use super::shell::Shell;
use super::walk_throughs;
use crate::ONCEWARD;

const USUAL_CONSOLE: &str = "http://127.0.0.1:8470";

/// A running service that sends to itself. `order-014` is completed, and error record 1 is open.
struct Stage {
    shell: Shell,
    console: Worker,
    _workers: [Worker; 2],
    service: Service,
}

impl Stage {
    async fn set() -> Self {
        let service = Service::new(ONCEWARD, "orders").await;
        service.cli(&["migrate"]).await.success();
        let tables = "create table orders (id text, total int);
            create table ledger (id bigserial, op text, total int)";
        service.execute(tables).await;
        let role = sqlx::query_scalar("select current_user::text").fetch_one(service.pool());
        let (name, role): (_, String) = (service.name(), role.await.unwrap());
        let config = format!(
            r#"service = "{name}"
            [send."order.submit"]
            to = ["{name}"]
            compensators = ["{role}"]
            [receive."order.submit"]
            sql = "insert into ledger (op, total) values ($1, ($2->>'total')::int)""#
        );
        let config = service.write("onceward.toml", config);
        service.enqueue("order.submit", "order-013", r#"{"total": "twelve"}"#).await;
        service.enqueue("order.submit", "order-014", r#"{"total": 12}"#).await;
        let (relay, consumer, console) =
            tokio::join!(service.start("relay"), service.start("consume"), service.start("serve"));
        service.wait_for_state("order-013", "failed").await;
        service.wait_for_state("order-014", "completed").await;
        let variables = [
            ("DATABASE_URL", service.database_url()),
            ("ONCEWARD_CONFIG", config.to_str().unwrap()),
        ];
        let shell = Shell::open(servers().await, &variables);
        Self { shell, console, _workers: [relay, consumer], service }
    }

    async fn run(&mut self, location: &str, script: &str, prints: Option<String>) {
        let script = script.replace(USUAL_CONSOLE, &self.console.url(""));
        match prints {
            Some(lines) => self.shell.run_until(location, &script, &lines).await,
            None => drop(self.shell.run(location, &script).await),
        }
    }
}

/// Sets the stage when a block first needs it.
async fn ready(stage: &mut Option<Stage>) -> &mut Stage {
    if stage.is_none() {
        *stage = Some(Stage::set().await);
    }
    stage.as_mut().unwrap()
}

#[tokio::test]
async fn every_block_runs() {
    for page in pages().into_iter().filter(|page| !walk_throughs::PAGES.contains(&&*page.path)) {
        let stage = &mut None;
        for Block { location, code, kind, .. } in page.blocks {
            match kind {
                Kind::Shell { prints } => ready(stage).await.run(&location, &code, prints).await,
                Kind::Sql => {
                    let psql = r#"psql -X -v ON_ERROR_STOP=1 "$DATABASE_URL""#;
                    ready(stage)
                        .await
                        .run(&location, &format!("{psql} <<'END'\n{code}END"), None)
                        .await;
                }
                Kind::Python => {
                    ready(stage).await.service.python(&["-c", &code]).await.success();
                }
                Kind::Config => check_config(&location, &code),
                Kind::Json => {
                    for value in serde_json::Deserializer::from_str(&code).into_iter::<Value>() {
                        value.expect(&location);
                    }
                }
                // `rust.rs` compiles it.
                Kind::Rust => {}
                Kind::Exempt => {}
                Kind::File { .. } | Kind::Diff => {
                    panic!("{location}: only a walk-through goes on to use the files that it shows")
                }
            }
        }
    }
}

/// `topology` builds the relay and the consumer that the file describes, and needs no server.
fn check_config(location: &str, toml: &str) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, toml).unwrap();
    let mut topology = std::process::Command::new(ONCEWARD);
    topology.args(["topology", "--print", "--service", "orders", "--config"]).arg(file.path());
    let output = topology.output().unwrap();
    assert!(output.status.success(), "{location}: {}", String::from_utf8_lossy(&output.stderr));
}

#[tokio::test]
async fn the_commands_print_the_json_fields_that_the_page_lists() {
    let (page, stage) = (Page::read("docs/cli.md"), Stage::set().await);
    stage.service.write("order.json", r#"{"total": 7}"#);
    for row in page.table("JSON") {
        for command in spans(&row[0]) {
            let arguments: Vec<_> = command.split(' ').collect();
            let objects = stage.service.json_lines(&arguments).await;
            let object = objects.first().expect(command);
            for field in spans(&row[1]) {
                assert!(object.get(field).is_some(), "`{command}` has no {field}: {object:#}");
            }
        }
    }
}
