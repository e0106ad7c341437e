//! Consumers with different handlers or names run side by side, or one after another.

use anyhow::ensure;
use onceward_tests::{
    BOOK, FUSSY, KIND, Pair, SHOP, Service, assert_contains, eventually, eventually_eq, properties,
    table,
};
use serde_json::json;

use crate::ONCEWARD;

const OWNS_RETRIES: &str = "retry_owner = 'receiver'\nbackoff_min = '50ms'\n";
const OTHER_HANDLER: &str = "[receive.other]\nsql = 'select'";

async fn warnings(service: &Service) -> String {
    service.json(&["status"]).await["warnings"].to_string()
}

#[tokio::test]
async fn a_newer_consumer_takes_up_what_an_older_one_parks_before_and_after_it_starts() {
    let pair = Pair::new(ONCEWARD).await;
    let receiver = &pair.receiver;
    receiver.configure(OTHER_HANDLER);
    let _older = receiver.start("consume").await;
    receiver.publish_many(10).await;
    receiver.wait_for_errors(10).await;

    pair.receive_with(BOOK, &format!("{OWNS_RETRIES}max_attempts = 1"));
    let _newer = receiver.start("consume").await;
    receiver.wait_for_effects(10).await;
    let later = |n| (properties(SHOP, KIND, &format!("later-{n}")), "{}");
    receiver.publish_all((1..=30).map(later)).await;

    receiver.wait_for_effects(40).await;
    assert_ne!(receiver.count("onceward.error_record where id like 'later-%'").await, 0);
    assert!(receiver.errors().await.is_empty());
    receiver.cli(&["audit"]).await.success();
}

#[tokio::test]
async fn a_newer_consumer_leaves_alone_what_its_terms_leave_to_a_person() {
    let pair = Pair::new(ONCEWARD).await;
    let receiver = &pair.receiver;
    receiver.install_fussy().await;
    pair.receive_with(FUSSY, "");
    let mut older = receiver.start("consume").await;
    receiver.publish("broken", r#"{"break": "no tax rate"}"#).await;
    receiver.publish("never-ready", r#"{"fail_runs": 1000}"#).await;
    receiver.wait_for_errors(2).await;
    older.terminate().await;

    pair.receive_with(FUSSY, &format!("{OWNS_RETRIES}max_attempts = 3"));
    let _newer = receiver.start("consume").await;
    let exhausted = "onceward.error_record where failures = 3 and owner = 'nobody'";
    eventually_eq("the budget is used up", 1, async || receiver.count(exhausted).await).await;
    // Once a record that was left later has been adopted, a review has passed over the other two.
    receiver.publish("witness", r#"{"break": "not yet"}"#).await;
    receiver.wait_for_record("witness").await;
    let adopted = "onceward.error_record where id = 'witness' and failures = 2";
    receiver
        .execute("update onceward.error_record set reason = 'transient' where id = 'witness'")
        .await;
    eventually_eq("the witness ran again", 1, async || receiver.count(adopted).await).await;
    assert_eq!(receiver.runs().await, 1 + 3 + 2);
}

#[tokio::test]
async fn the_terms_of_a_withdrawn_canary_do_not_outlive_it() {
    let pair = Pair::new(ONCEWARD).await;
    let receiver = &pair.receiver;
    receiver.install_fussy().await;
    pair.receive_with(FUSSY, &format!("{OWNS_RETRIES}backoff_max = '1s'"));
    let _stable = receiver.start("consume").await;
    // The canary waits an hour between tries, and has a type and a queue of its own.
    let (amqp, queue) = (receiver.amqp().await, receiver.scratch().broker_name("canary"));
    amqp.declare_queue(&queue, table(&[])).await;
    let slowly = "retry_owner = 'receiver'\nbackoff_min = '1h'";
    let own = format!("[receive.new]\nsql = '{FUSSY}'\n{slowly}\n[[listen]]\nqueue = '{queue}'");
    pair.receive_with(FUSSY, &format!("{slowly}\n{own}"));
    let mut canary = receiver.start("consume").await;
    let fails_once = |kind| (properties(SHOP, kind, kind), r#"{"fail_runs": 2}"#);
    amqp.publish_all("", &queue, [KIND, "new"].map(fails_once)).await;
    receiver.wait_for_errors(2).await;
    assert!(canary.terminate().await.success());

    receiver.wait_for_effects(1).await;
    assert_eq!(receiver.json(&["status"]).await["errors"]["needing_decision"], 1);
    let in_force = format!(
        "(select terms from onceward.agreement_post where step = '{KIND}' order by key desc limit 1) latest
         where terms #>> '{{retry,backoff_max,secs}}' = '1'"
    );
    eventually_eq("the stable terms are in force", 1, async || receiver.count(&in_force).await)
        .await;

    receiver.json(&["errors", "replay", "--all", "--yes"]).await;
    receiver
        .execute("update onceward.error_record set replay_at = replay_at - interval '1 minute'")
        .await;
    assert_contains!(receiver.cli(&["doctor"]).await.exited(1).stdout, "has a handler for \"new\"");
}

#[tokio::test]
async fn a_renamed_receiver_is_told_what_it_left_behind_and_gets_it_back() {
    let pair = Pair::new(ONCEWARD).await;
    let billing = &pair.receiver;
    let mut consumer = billing.start("consume").await;
    billing.publish_many(600).await;
    billing.publish("parked", "not JSON").await;
    billing.publish("parked-twice", "not JSON").await;
    billing.wait_for_effects(600).await;
    billing.wait_for_errors(2).await;

    let mut invoicing = Service::new(ONCEWARD, "invoicing").await;
    invoicing.set_env("DATABASE_URL", billing.database_url());
    invoicing.configure(&format!("[receive.'{KIND}']\nsql = '''{BOOK}'''"));
    let _renamed = invoicing.start("consume").await;
    let rename = ["rename", "--from", billing.name(), "--yes"];
    assert_contains!(invoicing.cli(&rename).await.exited(1).stderr, "stop it first");
    assert_eq!(warnings(&invoicing).await, "[]");
    assert!(consumer.terminate().await.success());
    assert_contains!(warnings(&invoicing).await, "600 inbox rows, 2 open error records");
    assert_contains!(invoicing.cli(&["doctor"]).await.stdout, &rename[..3].join(" "));

    // This is the harm that the warning speaks of.
    invoicing.publish_many(1).await;
    invoicing.publish("parked-twice", "not JSON").await;
    invoicing.wait_for_inbox(SHOP, "op-1", "completed").await;
    invoicing.wait_for_errors(1).await;
    let planned = invoicing.json(&[&rename[..], &["--dry-run"]].concat()).await;
    let moved = invoicing.json(&rename).await;
    for report in [planned, moved] {
        let counts = [&report["inbox"], &report["errors"], &report["settled_twice"]];
        assert_eq!(json!(counts), json!([600, 2, 1]));
    }
    assert_eq!(warnings(&invoicing).await, "[]");
    assert_eq!(invoicing.errors().await.len(), 2);
    assert_eq!(billing.count("onceward.decision where action = 'merge' and id = 'op-1'").await, 1);
    invoicing.cli(&["audit"]).await.success();

    invoicing.publish_many(601).await;
    eventually("only the new message is applied", async || {
        ensure!(billing.count("ledger where op = 'op-601'").await == 1);
        Ok(())
    })
    .await;
    assert_eq!(billing.count("ledger").await, 602);
    let unknown = invoicing.cli(&["rename", "--from", "nobody", "--yes"]).await.exited(1);
    assert_contains!(unknown.stderr, "no receiver called nobody");
}

#[tokio::test]
async fn a_consumer_whose_post_a_failover_has_lost_posts_its_terms_again() {
    let pair = Pair::new(ONCEWARD).await;
    let receiver = &pair.receiver;
    let _consumer = receiver.start("consume").await;
    let give_its_key_to_another = "alter table onceward.agreement_post disable trigger append_only;
        update onceward.agreement_post set step = 'another'";
    receiver.execute(give_its_key_to_another).await;
    let reported = format!(
        "onceward.agreement_post, onceward.worker where step = '{KIND}' and key = any(posts)"
    );
    eventually_eq("it reports a new post", 1, async || receiver.count(&reported).await).await;
}
