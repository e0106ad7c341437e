//! The Python package, and the Python examples: a shop that uses it, and a receiver that knows only
//! the wire protocol. `apps.rs` has what the workers do with an app.

use onceward_tests::{
    KIND, Pair, Pooler, QUICK, Service, Worker, assert_contains, each, eventually_eq, properties,
    python, table,
};
use serde_json::json;

use crate::ONCEWARD;

const SUITE: [&str; 2] = ["-m", "onceward.conformance"];

#[tokio::test]
async fn each_adapter_passes_the_conformance_suite_and_a_liar_fails_it() {
    let (service, python) = (Service::new(ONCEWARD, "suite").await, python().await);
    let python = python.to_str().unwrap();
    for library in ["psycopg", "sqlalchemy", "django"] {
        for adapter in [library, &format!("{library}-async")] {
            let command = [python, "tests/python/apps/conforming.py", adapter];
            let output = service.python(&[&SUITE[..], &command].concat()).await.success();
            assert_contains!(output.stdout, "16 passed, 0 failed");
        }
    }
    let liar = [python, "tests/python/apps/liar.py"];
    let output = service.python(&[&SUITE[..], &liar].concat()).await.exited(1);
    assert_contains!(output.stdout, "1 passed, 13 failed");
}

#[tokio::test]
async fn the_package_passes_its_own_tests_and_installs_the_schema_as_the_command_does() {
    let (service, other) =
        (Service::new(ONCEWARD, "pytest").await, Service::new(ONCEWARD, "other").await);
    service
        .python(&["-m", "pytest", "-q", "-p", "no:cacheprovider", "tests/python"])
        .await
        .success();
    assert_eq!(service.json(&["migrate"]).await["applied"], 0);
    other.cli(&["migrate"]).await.success();
    let ledger = async |service: &Service| {
        let read = "select version, compatible_from, sha256 from onceward.migration order by 1";
        sqlx::query_as::<_, (i32, i32, String)>(read).fetch_all(service.pool()).await.unwrap()
    };
    assert_eq!(ledger(&service).await, ledger(&other).await);
}

/// The shop's own connections, and its handlers' too, go through a pooler in transaction mode.
#[tokio::test]
async fn the_shop_example_invoices_an_order_once_and_leaves_no_setting_in_a_pooler() {
    let service = Service::new(ONCEWARD, "shop").await;
    let (pooler, name) = (Pooler::before(&service).await, service.name().to_owned());
    let shop = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/python/shop.py");
    let pooled = format!("DATABASE_URL={}", pooler.url("transaction"));
    service.configure(&format!(
        "[send.'{KIND}']\nto = ['{name}']\n[app]\ncommand = ['env', {pooled:?}, {:?}, {shop:?}, 'serve']",
        python().await
    ));
    service.python(&[shop, "migrate"]).await.success();
    let _workers = tokio::join!(service.start("relay"), service.start("consume"));
    let order = async |id, total| service.python(&[shop, "order", id, total]).await;
    for _ in 0..2 {
        assert_eq!(order("order-1", "12").await.success().stdout, "completed {'invoice': 1}\n");
    }
    assert_contains!(order("order-1", "13").await.exited(1).stderr, "onceward._errors.Conflict");
    let rejected = order("order-2", "10001").await.success().stdout;
    assert_eq!(rejected, "rejected over the credit limit\n");
    assert_eq!((service.count("orders").await, service.count("invoices").await), (2, 1));

    let leaked = "import sys, psycopg
db = psycopg.connect(sys.argv[1])
print(db.execute(\"\"\"select name from pg_settings where source = 'session'
    and name ~ 'timeout|read_only|interval|synchronous'\"\"\").fetchall())";
    let leaked = service.python(&["-c", leaked, &pooler.url("transaction")]).await.success();
    assert_eq!(leaked.stdout, "[]\n");
}

/// A pair whose receiver has the example's tables, and none of Onceward's.
async fn foreign_pair() -> Pair {
    let pair = Pair::new(ONCEWARD).await;
    pair.receiver.execute("drop schema onceward cascade").await;
    pair.receiver.execute(include_str!("../../../examples/python/receiver.sql")).await;
    pair
}

async fn receiver(pair: &Pair) -> Worker {
    pair.receiver.spawn_python(&["examples/python/receiver.py", pair.receiver.name()]).await
}

#[tokio::test]
async fn the_python_receiver_completes_fails_for_now_parks_and_cancels() {
    let pair = foreign_pair().await;
    pair.send_with("backoff_min = '50ms'");
    let sender = &pair.sender;
    // A sequence is not rolled back, so only the first insert of a 2 fails.
    let deadlock_once = "create sequence tries;
        create function stumble() returns trigger language plpgsql as $$ begin
            if nextval('tries') = 1 then raise deadlock_detected; end if;
            return new;
        end $$;
        create trigger stumble before insert on ledger
        for each row when (new.total = 2) execute function stumble()";
    pair.receiver.execute(deadlock_once).await;
    let _workers = (receiver(&pair).await, sender.start("relay").await);

    pair.enqueue(1..=1).await;
    assert_eq!(sender.wait_for_state("op-1", "completed").await["result"], json!({"invoice": 1}));

    pair.enqueue(2..=2).await;
    let retried = sender.wait_for_state("op-2", "completed").await;
    assert_eq!(each(&retried["attempts"], "outcome"), ["transient", "completed"]);

    sender.enqueue(KIND, "no-total", "{}").await;
    assert_contains!(sender.wait_for_state("no-total", "failed").await.to_string(), "KeyError");
    sender.json(&["ops", "resolve", "no-total", "--as", "cancelled"]).await;
    sender.wait_for_state("no-total", "cancelled").await;
    assert_eq!(pair.receiver.count("inbox where answer->>'state' = 'cancelled'").await, 1);
    pair.receiver.wait_for_effects(2).await;
}

#[tokio::test]
async fn the_python_receiver_drops_a_duplicate_keeps_a_conflict_and_heals_a_purged_queue() {
    let pair = foreign_pair().await;
    pair.send_with(QUICK);
    let (sender, amqp, queue) = (&pair.sender, pair.sender.amqp().await, pair.receiver.queue());
    pair.enqueue(1..=3).await;
    let mut relay = sender.start("relay").await;
    sender.wait_for_deliveries("sent", 3).await;
    assert!(relay.terminate().await.success());
    let taken = amqp.drain(&queue).await;
    let first = taken.iter().find(|it| it.header("onceward-id").as_deref() == Some("op-1"));
    let first = first.expect("the first attempt of op-1");
    amqp.publish_all(&queue, "", [(); 2].map(|()| (first.properties.clone(), &first.body))).await;
    let headers = table(&[("onceward-id", "op-1"), ("onceward-attempt", "1")]);
    let changed = properties(sender.name(), KIND, "op-1").with_headers(headers);
    amqp.publish(&queue, "", changed, br#"{"total": 99}"#).await;

    let _workers = (receiver(&pair).await, sender.start("relay").await);
    pair.completed(3).await;
    assert_eq!(pair.receiver.count("inbox where answer->>'reason' = 'conflict'").await, 1);
    assert_eq!(each(&sender.delivery("op-1").await["attempts"], "reason"), [""]);
    for lost in ["op-2", "op-3"] {
        let delivery = sender.delivery(lost).await;
        assert_contains!(delivery["checks"].to_string(), "absent");
        assert_eq!(each(&delivery["attempts"], "reason"), ["", "absent"], "{delivery:#}");
    }
}

#[tokio::test]
async fn the_python_receiver_outlives_strays_and_sends_receipts_only_where_asked() {
    let pair = foreign_pair().await;
    let (sender, amqp, queue) = (&pair.sender, pair.sender.amqp().await, pair.receiver.queue());
    sender.cli(&["topology"]).await.success();
    let (order, receipts) = (br#"{"total": 1}"#, format!("{}.receipts", sender.queue()));
    amqp.publish(&queue, "", properties("shop", KIND, "stray"), order).await;
    amqp.publish(&queue, "", properties("shop", "onceward.check", "x"), b"not JSON").await;
    let gone = sender.scratch().service("gone");
    for (from, id, reply_to) in [
        (sender.name(), "unasked", ""),
        (&gone, "no-exchange", &format!("onceward.{gone}.receipts")),
        (sender.name(), "asked", &receipts),
    ] {
        let headers =
            [("onceward-id", id), ("onceward-attempt", "1"), ("onceward-receipts", reply_to)];
        amqp.publish(&queue, "", properties(from, KIND, id).with_headers(table(&headers)), order)
            .await;
    }

    let _receiver = receiver(&pair).await;
    pair.receiver.wait_for_effects(3).await;
    let dead = format!("{queue}.dead");
    eventually_eq("the dead letters", Some(2), async || amqp.depth(&dead).await).await;
    eventually_eq("the receipts", Some(1), async || amqp.depth(&receipts).await).await;
    let receipt = amqp.get(&receipts).await.unwrap().body;
    assert_contains!(String::from_utf8(receipt).unwrap(), r#""id": "asked""#);
}
