//! What happens after either side's database has been restored from an earlier dump.

mod doubt;
mod noticing;
mod tombstones;

use anyhow::Context;
use onceward_tests::{
    Answer, HttpServer, KIND, Pair, QUICK, Service, each, eventually, eventually_eq, servers,
};
use tempfile::NamedTempFile;
use tokio::process::Command;

use crate::ONCEWARD;

async fn run(program: &str, service: &Service, arguments: &[&str]) {
    let mut command = Command::new(servers().await.postgres_program(program).unwrap());
    command.args(["--dbname", service.database_url()]).args(arguments);
    let output = command.output().await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

pub(crate) async fn dump(service: &Service) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    run("pg_dump", service, &["--format=custom", "--file", file.path().to_str().unwrap()]).await;
    file
}

pub(crate) async fn restore(service: &Service, dump: &NamedTempFile) {
    service.execute("drop schema onceward cascade; drop table ledger").await;
    run("pg_restore", service, &["--single-transaction", dump.path().to_str().unwrap()]).await;
}

/// Waits for a warning that contains `words`, and returns it.
async fn wait_for_warning(service: &Service, words: &str) -> String {
    eventually(&format!("a warning that {words}"), async || {
        let status = service.json(&["status"]).await;
        let mut warnings =
            status["warnings"].as_array().unwrap().iter().filter_map(|it| it.as_str());
        warnings.find(|it| it.contains(words)).map(str::to_owned).context(format!("{status:#}"))
    })
    .await
}

/// Enqueues `op-N` on the key `N % 3`, or on none if that is 0.
async fn enqueue(sender: &Service, (first, last): (i32, i32), not_before: &str) {
    let sql = format!(
        "select onceward.enqueue('{}', '{KIND}', 'op-' || n, jsonb_build_object('total', n),
            ordering_key => nullif(n % 3, 0)::text, not_before => {not_before})
         from generate_series({first}, {last}) n",
        sender.name()
    );
    sender.execute(&sql).await;
}

#[tokio::test]
async fn reconcile_brings_back_exactly_the_effects_that_a_restored_receiver_lost_in_order() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    pair.send_with("backoff_min = '50ms'");
    let (_relay, mut consumer) = pair.start().await;
    enqueue(sender, (1, 12), "null").await;
    pair.completed(12).await;
    let backup = dump(receiver).await;
    enqueue(sender, (13, 24), "null").await;
    pair.completed(24).await;
    // It holds its key, but what was lost came before it.
    enqueue(sender, (25, 25), "now() + interval '1 day'").await;
    eventually_eq("op-25 has its turn", "delayed", async || {
        sender.delivery("op-25").await["reason"].take()
    })
    .await;

    consumer.terminate().await;
    restore(receiver, &backup).await;
    assert_eq!(receiver.effects().await.len(), 12);
    let _consumer = receiver.start("consume").await;
    let reconcile = ["reconcile", "--to", receiver.name(), "--since", "1h"];
    assert_eq!(sender.json(&[&reconcile[..], &["--dry-run"]].concat()).await["to_check"], 24);
    assert_eq!(sender.json(&[&reconcile[..], &["--wait"]].concat()).await["to_check"], 24);

    assert_eq!(receiver.effects().await.len(), 24, "--wait returned early");
    pair.completed(24).await;
    let out_of_order = "ledger a join ledger b on a.total % 3 = b.total % 3
        where a.total % 3 > 0 and a.total < b.total and a.id > b.id";
    assert_eq!(receiver.count(out_of_order).await, 0);
    for operation in sender.json_lines(&["ops", "list", "--state", "completed"]).await {
        let (id, delivery) = (operation["id"].as_str().unwrap(), &operation["deliveries"][0]);
        let was_lost = id["op-".len()..].parse::<i32>().unwrap() > 12;
        let reasons: &[_] = if was_lost { &["", "lost_by_receiver"] } else { &[""] };
        assert_eq!(each(&delivery["attempts"], "reason"), reasons, "{operation:#}");
        let row = format!("ledger where op = '{id}' and id = {}", delivery["result"]);
        assert_eq!(receiver.count(&row).await, 1, "a stale result in {operation:#}");
    }
    eventually_eq("op-25 has its turn again", "delayed", async || {
        sender.delivery("op-25").await["reason"].take()
    })
    .await;
}

#[tokio::test]
async fn reconcile_does_not_replay_what_a_person_applied_by_hand() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    receiver.execute("alter table ledger add check (total <> 1)").await;
    let backup = dump(receiver).await;
    let (_relay, mut consumer) = pair.start().await;
    pair.enqueue(1..=2).await;
    sender.wait_for_state("op-1", "failed").await;
    sender.cli(&["ops", "resolve", "op-1", "--as", "applied"]).await.success();
    sender.wait_for_deliveries("completed", 2).await;
    consumer.terminate().await;
    restore(receiver, &backup).await;

    let _consumer = receiver.start("consume").await;
    assert_eq!(sender.json(&["reconcile", "--since", "1h", "--wait"]).await["to_check"], 1);
    assert_eq!(receiver.effects().await, ["op-2"]);
    assert_eq!(each(&sender.delivery("op-1").await["attempts"], "at").len(), 1);
}

#[tokio::test]
async fn a_restored_sender_repeats_no_request_that_it_may_have_made_since_the_backup() {
    let api = HttpServer::answering([Answer::status(200)]).await;
    let pair = Pair::new(ONCEWARD).await;
    let (sender, url) = (&pair.sender, api.url("/charges"));
    pair.send_with(&format!(
        "{QUICK}[send.blind]\nurl = '{url}'\n[send.askable]\nurl = '{url}'\nstatus_url = '{url}/{{id}}'"
    ));
    for kind in ["blind", "askable", KIND] {
        sender.enqueue(kind, kind, "{}").await;
    }
    let later =
        "select onceward.enqueue($1, 'blind', 'later', '{}', not_before => now() + '1 day')";
    sqlx::query(later).bind(sender.name()).execute(sender.pool()).await.unwrap();
    let backup = dump(sender).await;
    let (mut relay, _consumer) = pair.start().await;
    sender.wait_for_deliveries("completed", 3).await;
    relay.terminate().await;
    restore(sender, &backup).await;

    let reconcile = async |flag| sender.json(&["reconcile", "--restored-sender", flag]).await;
    sender.cli(&["reconcile", "--restored-sender"]).await.exited(2);
    assert_eq!(reconcile("--dry-run").await["uncertain"], 2);
    sender.wait_for_deliveries("pending", 4).await;
    assert_eq!(reconcile("--yes").await["uncertain"], 2);

    let _relay = sender.start("relay").await;
    sender.cli(&["reconcile"]).await.success();
    sender.enqueue("blind", "new", "{}").await;
    for id in ["askable", KIND, "new"] {
        sender.wait_for_state(id, "completed").await;
    }
    let blind = sender.delivery("blind").await;
    assert_eq!([&blind["state"], &blind["reason"]], ["uncertain", "sender_restored"]);
    assert_eq!(each(&blind["decisions"], "action"), ["doubt_after_restore"]);
    assert_eq!(sender.delivery("later").await["state"], "pending");
    assert_eq!(api.requests().iter().filter(|request| request.method == "POST").count(), 3);
    assert_eq!(pair.receiver.effects().await, [KIND]);
}
