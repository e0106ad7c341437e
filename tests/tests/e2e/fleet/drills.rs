//! Eight incidents, each handled from one tab of the fleet's console in Chromium. SQL only causes
//! them and checks the effects. `ONCEWARD_TEST_FULL_DRILLS=1` parks 50,000 and has the provider
//! down for a minute.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::ensure;
use onceward_testkit::unstable::free_port;
use onceward_tests::{
    Amqp, Answer, Browser, KIND, Worker, eventually, eventually_eq, eventually_within,
};
use serde_json::Value;

use super::{ADDRESS, FILE, FULL_ORDER, Shop, Workers};
use crate::restores::{dump, restore};

const LONG: Duration = Duration::from_secs(900);

struct Drills {
    browser: Browser,
    server: Worker,
    workers: Workers,
    shop: Shop,
    address: String,
    is_full_size: bool,
}

#[tokio::test]
async fn an_operator_handles_eight_incidents_from_one_tab() {
    let (shop, address) = (Shop::new().await, format!("127.0.0.1:{}", free_port().unwrap()));
    let (workers, token, server, browser) =
        tokio::join!(shop.start(), shop.token(), serve(&shop, &address), Browser::start());
    let is_full_size = std::env::var_os("ONCEWARD_TEST_FULL_DRILLS").is_some();
    let mut drills = Drills { browser, server, workers, shop, address, is_full_size };
    drills.browser.open(&format!("http://{}/", drills.address)).await;
    drills.browser.fill("[name=token]", &format!("{token}{}", Browser::ENTER)).await;
    drills.browser.sees(".stats", "3 of 3").await;

    drills.a_payments_answer_is_lost().await;
    drills.support_asks_about_one_order().await;
    drills.a_provider_is_down().await;
    drills.a_queue_is_purged().await;
    drills.a_database_is_restored().await;
    drills.a_rolling_deploy_meets_a_new_type().await;
    drills.a_customer_asks_to_be_erased().await;
    assert_eq!(drills.browser.complaints().await, [] as [Value; 0]);
    drills.a_bad_deploy_parks_many().await;

    let Shop { billing, shipping, payments, .. } = &drills.shop;
    for service in [billing, shipping] {
        service.wait_for_effects(service.count("ledger").await).await;
    }
    let payments = payments.lock().unwrap().clone();
    assert_eq!(BTreeSet::from_iter(&payments).len(), payments.len(), "{payments:?}");
    drills.shop.cli(&["audit"]).await.success();
}

async fn serve(shop: &Shop, address: &str) -> Worker {
    let server = shop.orders.spawn_plain(&["serve", "--fleet", FILE, "--listen", address]);
    eventually("the server listens", async || Ok(tokio::net::TcpStream::connect(address).await?))
        .await;
    server
}

impl Drills {
    async fn go_to_the_front_page(&self) {
        self.browser.click("Overview").await;
        self.browser.sees("h1", "All services").await;
    }

    async fn sees_all_clear(&self) {
        self.go_to_the_front_page().await;
        self.browser.sees(".stat.good", "0 errors, 0 deliveries").await;
        self.browser.sees(".stats", "0 pending, 0 sent").await;
        self.browser.sees_no("main", "What to do").await;
    }

    async fn a_payments_answer_is_lost(&self) {
        let Self { browser, shop, .. } = self;
        shop.take_payments(Answer::drop_connection);
        shop.order("order-1001", "uncertain").await;
        shop.take_payments(|| Answer::status(200).body(r#"{"paid": true}"#));

        // The sender of the order has nothing to decide, but the front page shows its neighbour.
        browser.sees("#decisions", "It may have been applied").await;
        browser.inspect("uncertain-front").await;
        browser.click("Send again").await;
        browser.sees("#risk", "it may happen twice").await;
        browser.sees("button.danger", "although it may happen twice").await;
        browser.inspect("send-again").await;
        browser.click("Record what you found").await;
        browser.sees("#doubt", "pay-charge-order-1001 at http://127.0.0.1").await;
        browser.inspect("record-what-you-found").await;

        self.search("1001").await;
        browser.sees("#verdict", "charge-order-1001 needs a decision at").await;
        browser.inspect("trace-stuck").await;
        browser.click("charge-order-1001").await;
        browser.sees(".card .button.primary", "Record what you found").await;
        browser.inspect("operation-uncertain").await;
        browser.click("Record what you found").await;
        browser.choose("[name=as][value=applied]").await;
        browser.fill("[name=result]", r#"{"payment": "p-77"}"#).await;
        browser.click("Resolve 1 delivery").await;
        browser.sees("#outcome", "Done.").await;
        assert_eq!(*shop.payments.lock().unwrap(), ["pay-charge-order-1001"]);
        self.sees_all_clear().await;
    }

    async fn search(&self, text: &str) {
        self.browser.fill("[role=search] input", &format!("{text}{}", Browser::ENTER)).await;
    }

    async fn support_asks_about_one_order(&self) {
        let Self { browser, shop, .. } = self;
        shop.order("order-1002", "completed").await;
        self.search("r-1001").await;
        browser.sees("#verdict", "Nothing is stuck").await;
        for fact in
            ["order-1001", "parcel-order-1001", "p-77", "1 Analytical Way", shop.shipping.name()]
        {
            browser.sees("#trace", fact).await;
        }
        browser.sees_no("#trace", "1002").await;
        browser.inspect("trace").await;
        self.search("order-100").await;
        browser.sees("#matches", "parcel-order-1002").await;
    }

    async fn a_provider_is_down(&self) {
        let Self { browser, shop, .. } = self;
        shop.provider.script(|_| Answer::status(503));
        let outage =
            tokio::time::sleep(Duration::from_secs(if self.is_full_size { 60 } else { 0 }));
        for number in 1..=12 {
            shop.orders.enqueue(KIND, &format!("outage-{number}"), FULL_ORDER).await;
        }
        self.go_to_the_front_page().await;
        browser.sees("main", "circuit breaker").await;
        browser.sees(".map", "backlog 12").await;
        browser.sees(".stat.good", "0 errors, 0 deliveries").await;
        browser.inspect("provider-down").await;
        outage.await;
        shop.take_payments(|| Answer::status(200));
        self.sees_all_clear().await;
        assert_eq!(shop.payments.lock().unwrap().len(), 14);
    }

    async fn a_queue_is_purged(&mut self) {
        let Self { browser, shop: Shop { orders, billing, .. }, workers, .. } = self;
        let before = billing.count("ledger").await;
        workers.billing.terminate().await;
        orders.enqueue_many(KIND, 1..=20).await;
        browser.sees("main", &format!("no consumer is running for {}", billing.name())).await;
        browser.sees("#connections", "20").await;
        browser.inspect("no-consumer").await;
        let unconfirmed = "onceward.delivery where state = 'pending'";
        eventually_eq("all have left", 0, async || orders.count(unconfirmed).await).await;
        let amqp = Amqp::connect(billing.amqp_url()).await;
        assert!(amqp.purge(&billing.queue()).await + amqp.purge(&billing.packs_queue()).await > 0);
        workers.billing = billing.start("consume").await;

        browser.click("Check now").await;
        browser.sees("#forecast", "20 deliveries").await;
        browser.click("Reconcile").await;
        billing.wait_for_effects(before + 20).await;
        self.sees_all_clear().await;
    }

    async fn a_database_is_restored(&mut self) {
        let Self { browser, shop, workers, .. } = self;
        let backup = dump(&shop.shipping).await;
        for id in ["order-2001", "order-2002"] {
            shop.order(id, "completed").await;
        }
        let parcels = shop.shipping.count("ledger").await;
        workers.shipping.terminate().await;
        restore(&shop.shipping, &backup).await;
        workers.shipping = shop.shipping.start("consume").await;
        shop.order("order-2003", "completed").await;

        browser.sees("main", "has lost 2 completed operations").await;
        browser.inspect("restored").await;
        browser.click("Bring them back").await;
        browser.sees("#forecast", "has lost 2").await;
        browser.click("Reconcile").await;
        shop.shipping.wait_for_effects(parcels + 1).await;
        self.sees_all_clear().await;
    }

    async fn a_rolling_deploy_meets_a_new_type(&mut self) {
        let Self { browser, shop, workers, .. } = self;
        let (kind, before) =
            ("order.gift_wrapping.requested_by_customer", shop.billing.count("ledger").await);
        shop.orders.enqueue(kind, "gift-1", "{}").await;
        browser.sees("#waiting", "no_handler").await;
        browser.sees(".stat.good", "0 errors").await;
        browser.inspect("new-type").await;
        browser.click(shop.billing.name()).await;
        browser.sees("#workers", KIND).await;
        browser.sees("#workers", env!("CARGO_PKG_VERSION")).await;
        browser.sees_no("#workers", kind).await;

        shop.configure_billing(&format!(
            "[receive.'{kind}']\nsql = 'insert into ledger (op) values ($1)'"
        ));
        let new = shop.billing.start("consume").await;
        browser.sees("#workers", kind).await;
        std::mem::replace(&mut workers.billing, new).terminate().await;
        browser.sees("#handled", kind).await;
        browser.sees("#queues", &format!("in {}", shop.billing.queue())).await;
        browser.inspect("service").await;
        browser.choose("#handled a[href*=gift]").await;
        browser.sees("main", "gift-1").await;
        browser.inspect("inbox").await;
        shop.billing.wait_for_effects(before + 1).await;
        self.sees_all_clear().await;
    }

    async fn a_customer_asks_to_be_erased(&self) {
        let Self { browser, shop, .. } = self;
        shop.orders.enqueue(KIND, "order-parked", &FULL_ORDER.replace("12", r#""twelve""#)).await;
        shop.orders
            .enqueue(KIND, "order-other", r#"{"total": 1, "email": "bob@example.com"}"#)
            .await;
        browser.sees("#decisions", "twelve").await;
        // A delivery links to its receiver's record, and back.
        browser.click(KIND).await;
        browser.click("order-parked").await;
        browser.click("See it at").await;
        browser.click("Error record").await;
        browser.sees("#payload", ADDRESS).await;
        browser.inspect("record").await;

        browser.click("Erase").await;
        browser.fill("[name=contains]", &format!("{ADDRESS}{}", Browser::ENTER)).await;
        browser.sees("#outcome", "18 operations match, and 34 more followed").await;
        assert_eq!(browser.evaluate("location.search").await, "");
        browser.inspect("erase").await;
        browser.click("Erase for good").await;
        browser.sees("#outcome", "Nothing is left to erase").await;
        assert_eq!(browser.evaluate("location.search").await, "");
        assert_eq!((shop.rows_with(ADDRESS).await, shop.rows_with("Analytical").await), (0, 0));
        assert_eq!(shop.rows_with("bob@example").await, 1);
        self.sees_all_clear().await;
    }

    async fn a_bad_deploy_parks_many(&mut self) {
        let (count, shown) = if self.is_full_size { (50_000, "50,000") } else { (300, "300") };
        let Self { browser, shop, server, address, .. } = self;
        let Shop { orders, billing, .. } = &*shop;
        let before = billing.count("ledger").await;
        billing
            .execute("alter table ledger add constraint bad_deploy check (total < 1000) not valid")
            .await;
        orders.enqueue_many(KIND, 1001..=1000 + count).await;
        let until =
            async |what: &str, service: &onceward_tests::Service, rows: &str, count: i64| {
                eventually_within(LONG, what, async || {
                    ensure!(service.count(rows).await == count);
                    Ok(())
                })
                .await;
            };
        until("all are parked", orders, "onceward.delivery where state = 'failed'", count).await;
        browser.sees(".stat.bad", &format!("{shown} errors, 0 deliveries")).await;
        browser.sees(".map", &format!("{shown} failed")).await;
        browser.inspect("parked").await;
        billing.execute("alter table ledger drop constraint bad_deploy").await;

        browser.click("Replay").await;
        browser.fill("[name=rate]", "2/s").await;
        browser.inspect("replay").await;
        browser.click(&format!("Replay {shown} records")).await;
        browser.sees("#outcome", "Replaying at 2 a second").await;
        browser.sees("#outcome", if count > 300 { "hours" } else { "minutes" }).await;
        browser.inspect("job").await;

        server.kill();
        *server = serve(shop, address).await;
        browser.click("Overview").await;
        browser.click("Replay ").await;
        browser.sees("#members", "op-").await;
        until("all are saved", billing, "onceward.job where is_saving", 0).await;
        browser.click("Stop").await;
        browser.sees("#outcome", "were taken back").await;

        browser.click("Overview").await;
        browser.sees(".stat.bad", "errors").await;
        browser.choose("#decisions .button").await;
        browser.fill("[name=rate]", &format!("1/m{}", Browser::ENTER)).await;
        browser.sees("#outcome", "Replaying at 0.02 a second").await;
        browser.fill("[name=rate]", &format!("5000/s{}", Browser::ENTER)).await;
        until("all are applied", billing, "ledger", before + count).await;
        browser.sees("#outcome", "Done.").await;

        browser.click("Decisions").await;
        browser.sees("#log", &format!("Replay: {shown} in all")).await;
        let replays = "[...document.querySelectorAll('#log td.main')].filter(it => it.innerText.startsWith('Replay')).length";
        assert_eq!(browser.evaluate(replays).await, 2);
        browser.inspect("decisions").await;
        self.sees_all_clear().await;
    }
}
