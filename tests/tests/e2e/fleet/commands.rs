//! The commands that take `--fleet`.

use onceward_tests::{Answer, KIND, Proxy, Service, assert_contains, each, eventually_eq};
use serde_json::json;

use super::{ADDRESS, FILE, FULL_ORDER, Shop};
use crate::ONCEWARD;

#[tokio::test]
async fn the_file_is_read_as_people_save_it_and_its_mistakes_are_named() {
    let shop = Shop::new().await;
    let (clean, text) = (shop.json(&["status"]).await, shop.file().replace('\n', "\r\n"));
    assert_eq!(clean["services"].as_array().unwrap().len(), 3);
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [format!("\u{feff}{text}").into_bytes(), utf16] {
        shop.orders.write(FILE, saved);
        assert_eq!(shop.json(&["status"]).await, clean);
    }
    for (text, cause) in [
        ("", "names no service"),
        ("[services.a]", "needs database_url_env or database_url_file"),
        (
            "[services.a]\ndatabase_url = 'postgres://u:hunter2@h/d'",
            "line 2: unknown key `database_url`",
        ),
        (
            "[services.a]\ndatabase_url_env = 'postgres://u:hunter2@h/d'",
            "name of an environment variable",
        ),
        (
            "[services.a]\ndatabase_url_env = 'NO_SUCH_URL'",
            "NO_SUCH_URL, which database_url_env names, is not set",
        ),
        ("[services.a]\ndatabase_url_file = 'none'", "cannot be read"),
        (
            "[services.a]\ndatabase_url_env = 'DATABASE_URL'\nconfig = 'onceward.toml'",
            "is that of the service",
        ),
    ] {
        shop.orders.write(FILE, text);
        let said = shop.cli(&["status"]).await.exited(2).stderr;
        assert!(said.contains(cause) && !said.contains("hunter2"), "{said}");
    }
}

#[tokio::test]
async fn status_trace_audit_and_erase_span_the_services_and_say_what_they_could_not_reach() {
    let shop = Shop::new().await;
    let mut workers = shop.start().await;
    shop.order("order-1", "completed").await;
    shop.take_payments(Answer::drop_connection);
    shop.order("order-2", "uncertain").await;
    let [orders, billing, shipping] =
        [&shop.orders, &shop.billing, &shop.shipping].map(|it| it.name().to_owned());

    let status = shop.json(&["status"]).await;
    assert_eq!([&status["outbox"]["completed"], &status["outbox"]["uncertain"]], [5, 1]);
    let trace = shop.json(&["trace", &orders, "order-2"]).await;
    assert_eq!(
        [&trace["sender"], &trace["type"], &trace["deliveries"][0]["state"]],
        [&orders, KIND, "completed"]
    );
    assert_eq!(each(&trace["caused"], "id"), ["charge-order-2", "parcel-order-2"]);
    assert_eq!(trace["caused"][1]["received"][0]["result"], "1 Analytical Way");
    assert_eq!(
        [&trace["stuck"][0]["id"], &trace["stuck"][0]["service"]],
        ["charge-order-2", &billing]
    );
    assert_eq!(shop.json(&["trace", "l-order-2"]).await["id"], "order-2");
    assert_eq!(
        shop.json(&["trace", &billing, "parcel-order-2"]).await["caused_by"],
        json!([{"sender": orders, "id": "order-2"}])
    );
    assert_contains!(
        shop.cli(&["trace", "order-"]).await.exited(1).stderr,
        "several operations match"
    );
    shop.cli(&["trace", &orders, "order-3"]).await.exited(1);
    let alone = shop.orders.json(&["trace", &orders, "order-2"]).await;
    assert_contains!(alone["cut"].to_string(), "is not among the services covered here");

    // A search looks wherever an erasure does.
    let found = shop.billing.json_lines(&["ops", "list", "--contains", "paid"]).await;
    assert_eq!(each(&found.into(), "id"), ["charge-order-1"]);
    assert_eq!(
        shop.shipping.json_lines(&["inbox", "list", "--contains", "Analytical"]).await.len(),
        2
    );

    let audit = shop.json(&["audit"]).await;
    assert_eq!(audit["services"][0]["examined"]["compared"], 2);
    shop.shipping
        .execute("update onceward.inbox set id = 'lost' where id = 'parcel-order-1'")
        .await;
    let violations = shop.cli(&["audit", "--json"]).await.exited(1).json()["violations"].take();
    assert_eq!(
        [each(&violations, "rule"), each(&violations, "id")],
        [["inbox_mismatch"], ["parcel-order-1"]]
    );
    shop.shipping
        .execute("update onceward.inbox set id = 'parcel-order-1' where id = 'lost'")
        .await;

    // A consumer that has stopped is a warning only while messages wait for it.
    workers.billing.terminate().await;
    shop.orders.enqueue(KIND, "order-3", FULL_ORDER).await;
    let warns = async || {
        shop.json(&["status"]).await["warnings"].to_string().contains("no consumer is running")
    };
    eventually_eq("a warning", true, warns).await;
    let findings = shop.cli(&["doctor", "--json"]).await.exited(1).json()["findings"].take();
    let failed = findings.as_array().unwrap().iter().filter(|it| it["status"] == "failed");
    assert!(failed.clone().any(|it| it["service"] == *billing && it["detail"].to_string().contains("no consumer")));

    let proxy = Proxy::to(shop.shipping.database_url()).await;
    shop.orders.write("shipping.url", proxy.url());
    proxy.refuse();
    let status = shop.json(&["status"]).await;
    assert_eq!(each(&status["unavailable"], "service"), [&*shipping]);
    assert_eq!(each(&status["services"], "service"), [&*billing, &*orders]);
    assert_contains!(
        shop.json(&["trace", &orders, "order-1"]).await["caused"][1]["cut"].to_string(),
        "out of reach"
    );
    shop.cli(&["audit"]).await.exited(3);

    // The parcels do not have the address, so only the stored matches lead to them the second time.
    let erase = ["erase", "--all", "--contains", ADDRESS];
    shop.cli(&["erase", "--all", "--yes"]).await.exited(2);
    shop.cli(&erase).await.exited(2);
    let forecast = shop.json(&[&erase[..], &["--dry-run"]].concat()).await;
    assert_eq!([&forecast["matched"], &forecast["caused"], &forecast["operations"]], [3, 4, 6]);
    let erase = [&erase[..], &["--yes", "--json"]].concat();
    let first = shop.cli(&erase).await.exited(1).json();
    assert_eq!(each(&first["not_erased"], "id"), ["", "order-3"]);
    assert_eq!(shop.rows_with(ADDRESS).await, 1);

    proxy.heal();
    shop.take_payments(|| Answer::status(200));
    workers.billing = shop.billing.start("consume").await;
    shop.orders.wait_for_state("order-3", "completed").await;
    shop.billing.wait_for_deliveries("completed", 5).await;
    assert_eq!(shop.cli(&erase).await.success().json()["services"][&shipping]["inbox"], 3);
    assert_eq!((shop.rows_with(ADDRESS).await, shop.rows_with("Analytical").await), (0, 0));
    assert_eq!(shop.orders.count("onceward.erasure_match").await, 0);
    for service in [&shop.orders, &shop.billing, &shop.shipping] {
        assert!(
            each(&service.json_lines(&["decisions"]).await.into(), "action")
                .iter()
                .all(|it| *it == "erase")
        );
    }
    // Each of the two runs is one line.
    assert_eq!(shop.billing.cli(&["decisions"]).await.stdout.matches("erase").count(), 2);
}

#[tokio::test]
async fn a_parked_message_is_one_thing_to_decide_in_a_fleet() {
    let shop = Shop::new().await;
    let _workers = shop.start().await;
    shop.orders.enqueue(KIND, "order-1", r#"{"total": "twelve"}"#).await;
    shop.orders.wait_for_state("order-1", "failed").await;
    assert_contains!(shop.orders.cli(&["status"]).await.stdout, "1 delivery: onceward ops list");
    let status = shop.cli(&["status"]).await.success().stdout;
    assert!(
        status.contains("1 message: onceward errors") && !status.contains("1 delivery"),
        "{status}"
    );

    // Its record no longer waits for a person, so the delivery is all that is left to show.
    shop.billing.execute("update onceward.error_record set reason = 'transient'").await;
    assert_contains!(shop.cli(&["status"]).await.stdout, "1 delivery: onceward ops list");
}

#[tokio::test]
async fn an_erasure_is_not_done_while_a_copy_is_queued_or_a_service_is_misnamed() {
    let shop = Shop::new().await;
    let mut workers = shop.start().await;
    workers.billing.terminate().await;
    let id = format!("order-of-{ADDRESS}");
    shop.orders.enqueue(KIND, &id, r#"{"total": 1, "note": "Analytical"}"#).await;
    shop.orders.wait_for_state(&id, "sent").await;
    shop.orders.json(&["ops", "resolve", &id, "--as", "cancelled", "--force"]).await;
    let erase = ["erase", "--all", "--contains", ADDRESS, "--yes"];
    let first = shop.cli(&erase).await.exited(1).stdout;
    assert!(first.contains("may still be in its queue") && first.contains("1 ID has"), "{first}");

    workers.billing = shop.billing.start("consume").await;
    shop.billing.wait_for_effects(1).await;
    assert_eq!(shop.json(&erase).await["inbox"], 1);

    shop.orders.write(FILE, shop.file().replace(shop.shipping.name(), "misspelt"));
    let warnings = shop.json(&["status"]).await["warnings"].take();
    assert_contains!(warnings.to_string(), "no worker of misspelt has ever used this database");
    assert_contains!(shop.cli(&erase).await.exited(1).stdout, "check its name and its URL");
}

#[tokio::test]
async fn a_trace_is_bounded_and_says_where_it_is_cut() {
    let service = Service::new(ONCEWARD, "loop").await.install().await;
    let name = service.name();
    service.configure(&format!(
        r#"[send.'*']
        to = ['{name}']
        [receive.chain]
        sql = "select onceward.enqueue('{name}', 'chain', 'link-' || n, to_jsonb(n)) from (select $2::text::int + 1) next (n) where n < 40"
        [receive.fan]
        sql = "select count(onceward.enqueue('{name}', 'leaf', 'leaf-' || n, '{{}}')) from generate_series(1, 120) n"
        [receive.leaf]
        sql = 'select 1'"#
    ));
    service.enqueue("chain", "link-0", "0").await;
    service.enqueue("fan", "fan", "{}").await;
    let _workers = tokio::join!(service.start("relay"), service.start("consume"));
    service.wait_for_deliveries("completed", 40 + 121).await;

    let fan = service.json(&["trace", name, "fan"]).await;
    assert_eq!(fan["caused"].as_array().unwrap().len(), 100);
    assert_contains!(fan["cut"].to_string(), "more than the 100");
    let from_the_end = service.json(&["trace", "link-39"]).await;
    assert_eq!(from_the_end["id"], "link-39");
    assert_contains!(from_the_end["cut"].to_string(), "goes back further");
    service
        .execute(
            "update onceward.delivery set state = 'failed', why = 'parked'
            where operation = (select key from onceward.operation where id = 'leaf-120')",
        )
        .await;
    assert_eq!(service.json(&["trace", name, "fan"]).await["stuck"][0]["id"], "leaf-120");
    service.json(&["ops", "resolve", "leaf-120", "--as", "applied", "--force"]).await;
    let chain = service.cli(&["trace", name, "link-0"]).await.success().stdout;
    assert_contains!(chain, "Nothing is stuck in the part that is shown.");
    assert!(
        chain.contains("link-32 ") && !chain.contains("link-33") && chain.contains("past 32 steps"),
        "{chain}"
    );

    // An ID that is used again after a purge can close a loop.
    service.execute(&format!("insert into onceward.cause (operation, is_batch, receiver, sender, id)
        select key, false, '{name}', '{name}', 'link-2' from onceward.operation where id = 'link-0'")).await;
    assert_contains!(
        service.cli(&["trace", name, "link-1"]).await.success().stdout,
        "led to link-1, which is shown once"
    );

    // A batch's follow-ups name its first message, and belong to all that were settled with it.
    service.execute("update onceward.inbox set settled_at = (select settled_at from onceward.inbox where id = 'link-38') where id = 'leaf-7';
        update onceward.cause set is_batch = true where id = 'link-38'").await;
    let member = service.json(&["trace", name, "leaf-7"]).await;
    assert_eq!([&member["caused"][0]["id"], &member["caused"][0]["via"]], ["link-39", "batch"]);
    let left =
        service.json(&["erase", name, "leaf-7", "--all", "--dry-run"]).await["not_erased"].take();
    assert_eq!(each(&left, "id"), ["link-39"]);

    service.configure("[retention]\noperations = '1s'\nattempt_logs = '1s'");
    eventually_eq("a purge", 0, async || {
        service.cli(&["purge"]).await.success();
        service.count("onceward.operation").await
    })
    .await;
    let cut = service.json(&["trace", name, "fan"]).await["cut"].to_string();
    assert!(
        cut.contains("no record of sending it") && cut.contains("has purged operations"),
        "{cut}"
    );
}
