//! Into and out of the error store: import of a dead-letter queue, export, and what is printed.

use base64::prelude::{BASE64_STANDARD, Engine};
use lapin::BasicProperties;
use onceward_tests::{Amqp, KIND, Pair, eventually_eq, properties, table};
use serde_json::json;

use crate::ONCEWARD;

#[tokio::test]
async fn an_import_keeps_failure_headers_and_acks_only_what_it_has_stored() {
    let pair = Pair::new(ONCEWARD).await;
    let (receiver, amqp) = (&pair.receiver, Amqp::connect(pair.receiver.amqp_url()).await);
    let [work, dead] = ["work", "dead"].map(|label| receiver.scratch().broker_name(label));
    amqp.declare_queue(&dead, table(&[])).await;
    amqp.declare_queue(
        &work,
        table(&[("x-dead-letter-exchange", ""), ("x-dead-letter-routing-key", &dead)]),
    )
    .await;
    amqp.bind(&work, "amq.direct", &work).await;
    let untyped =
        BasicProperties::default().with_message_id("expired".into()).with_expiration("0".into());
    amqp.publish("amq.direct", &work, untyped, br#"{"total": 1}"#).await;
    let fault =
        table(&[("MT-Fault-ExceptionType", "TimeoutException"), ("MT-Fault-Message", "too slow")]);
    let faulted = (0..250)
        .map(|n| (properties("shop", KIND, &format!("m-{n}")).with_headers(fault.clone()), "{}"));
    amqp.publish_all("", &dead, faulted).await;
    amqp.publish("", &dead, BasicProperties::default(), b"\xff").await;
    eventually_eq("dead letters", Some(252), async || amqp.depth(&dead).await).await;

    let import = ["errors", "import", "--queue", &dead];
    assert_eq!(receiver.json(&[&import[..], &["--dry-run"]].concat()).await["matched"], 252);
    receiver
        .execute("alter table onceward.error_record add constraint full_disk check (id <> 'm-200')")
        .await;
    receiver.cli(&import).await.exited(1);
    let stored = receiver.errors().await.len() as u32;
    eventually_eq("all that is not stored is back", true, async || {
        amqp.depth(&dead).await >= Some(252 - stored)
    })
    .await;
    receiver.execute("alter table onceward.error_record drop constraint full_disk").await;
    receiver.cli(&import).await.success();
    assert_eq!(amqp.depth(&dead).await, Some(0));
    assert_eq!(receiver.json_lines(&["errors", "list", "--reason", "imported"]).await.len(), 252);
    assert_eq!(
        receiver.json_lines(&["errors", "groups"]).await[0]["error"],
        "TimeoutException: too slow"
    );
    let expired =
        receiver.json_lines(&["errors", "export", "--contains", "expired"]).await.remove(0);
    assert_eq!(
        [&expired["type"], &expired["error"]],
        [&work, &format!("dead-lettered from {work}: expired")]
    );
    assert_eq!(
        expired["properties"]["headers"]["x-death"]["array"][0]["table"]["count"],
        json!({"i64": 1})
    );

    let _consumer = receiver.start("consume").await;
    receiver.cli(&["errors", "replay", "--all", "--type", KIND, "--yes", "--wait"]).await.success();
    receiver.wait_for_effects(250).await;
    receiver.cli(&["errors", "import", "--queue", "no-such-queue"]).await.exited(1);
}

#[tokio::test]
async fn hostile_text_is_inert_in_every_terminal_and_exact_in_an_export() {
    const HOSTILE: &str = "=1+1<script>\u{1b}[2J\u{9b}31m\u{202e}\r";
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver } = &pair;
    let _workers = pair.start().await;
    let body = json!({"total": HOSTILE}).to_string();
    let enqueue = sqlx::query(
        "select onceward.enqueue($1, $2, $3, $4, $3, headers => jsonb_build_object($3, $3))",
    );
    enqueue
        .bind(sender.name())
        .bind(KIND)
        .bind(HOSTILE)
        .bind(&body)
        .execute(sender.pool())
        .await
        .unwrap();
    let key = receiver.wait_for_errors(1).await[0]["key"].to_string();
    sender.wait_for_state(HOSTILE, "failed").await;

    let at_sender = [&["status"][..], &["ops", "list"], &["ops", "show", HOSTILE]]
        .map(|command| (sender, command.to_vec()));
    let at_receiver = [
        &["errors", "list"][..],
        &["errors", "groups"],
        &["errors", "show", &key],
        &["errors", "export"],
        &["inbox", "show", sender.name(), HOSTILE],
    ];
    for (service, command) in
        at_sender.into_iter().chain(at_receiver.map(|command| (receiver, command.to_vec())))
    {
        for format in [&[][..], &["--json"]] {
            let printed = service.cli(&[&command[..], format].concat()).await.success();
            assert!(printed.stdout.contains("=1+1<script>"), "{printed}");
            assert!(!printed.stdout.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\r']), "{printed}");
        }
    }
    let exported = receiver.json_lines(&["errors", "export", &key]).await.remove(0);
    assert_eq!(
        BASE64_STANDARD.decode(exported["body_base64"].as_str().unwrap()).unwrap(),
        body.as_bytes()
    );
    assert_eq!(
        [&exported["id"], &exported["properties"]["headers"][HOSTILE]["string"]],
        [HOSTILE; 2]
    );
    assert_eq!(exported["sha256"], sender.operation(HOSTILE).await["sha256"]);
}
