//! Makes every kind of record, by running the product. An operation's ID says what became of it.
//!
//! A later version may add to this, but keeps these IDs, by which all dumps are tested.

mod endpoints;
mod flows;
mod people;
mod publishers;
mod receivers;

use onceward_tests::{KIND, eventually_eq};

pub(super) use self::people::Secrets;
use super::shop::{BINARY, NAME, ORDER, PARTNER, Shop, TABLES};

pub(super) async fn play(shop: &Shop) -> Secrets {
    shop.cli(&["migrate"]).await.success();
    shop.execute(TABLES).await;
    shop.cli(&["topology"]).await.success();
    publishers::break_rust_handlers(shop).await;
    endpoints::outlive_a_url_and_a_restore(shop).await;
    flows::call_a_function(shop).await;

    let mut relay = shop.start("relay").await;
    let mut consumer = receivers::lose_and_forget(shop).await;
    receivers::end_in_every_way(shop).await;
    publishers::fail_in_every_way(shop).await;
    endpoints::answer_in_every_way(shop).await;
    flows::travel_in_a_pack(shop).await;
    receivers::lose_unrepaired(shop).await;
    flows::open_a_breaker(shop).await;
    flows::park_for_a_paced_replay(shop).await;
    let secrets = people::come_and_go(shop).await;
    leave_work_waiting(shop).await;

    // Killed, so that their rows stay.
    relay.kill();
    consumer.kill();
    leave_decisions_waiting(shop).await;
    flows::leave_a_replay_and_an_erasure_unfinished(shop).await;
    let running = "onceward.delivery where state = 'sent' and lease_ends_at > now()";
    eventually_eq("leases that have yet to end", 0, async || shop.count(running).await).await;
    secrets
}

async fn leave_work_waiting(shop: &Shop) {
    shop.decide("pause --type order.paused --side send").await;
    shop.decide("pause --type order.deferred --side receive").await;
    shop.script(&["first-in-line", "freeing"], "break").await;
    shop.script(&["backing-off"], "wait").await;
    let operations = [
        ("order.paused", "paused", "", "pending/paused"),
        ("order.unheard-of", "no-agreement", "", "pending/no_agreement"),
        ("order.patient", "backing-off", "", "pending/transient"),
        ("order.deferred", "deferred", "", "sent/overdue"),
        (KIND, "delayed", ", not_before => '2999-01-01Z'", "pending/delayed"),
        (KIND, "first-in-line", ", ordering_key => 'customer/7'", "failed/parked"),
        (KIND, "second-in-line", ", ordering_key => 'customer/7'", "pending/waiting_for_turn"),
        (KIND, "freeing", ", ordering_key => 'customer/8'", "failed/parked"),
        (KIND, "freed", ", ordering_key => 'customer/8'", "pending/waiting_for_turn"),
    ];
    for (kind, id, options, standing) in operations {
        shop.enqueue_binary(kind, id, options).await;
        shop.reaches(id, standing).await;
    }
    shop.wait_for_inbox(NAME, "deferred", "in_progress").await;
    endpoints::reach_an_exchange_at_last(shop).await;
}

/// With no worker running, to carry them out or to tell of them.
async fn leave_decisions_waiting(shop: &Shop) {
    shop.decide("ops cancel cancelling").await;
    shop.decide("ops resolve resolving --as applied").await;
    shop.decide("ops resolve freeing --as cancelled --force").await;
    shop.decide_on_record("discard", "discarded-unannounced").await;
    shop.decide_on_record("replay", "replaying").await;
    shop.enqueue_binary(KIND, "unrouted", "").await;
    shop.enqueue("card.charge", "charge-unsent", ORDER).await;
}

impl Shop {
    async fn script(&self, ids: &[&str], act: &str) {
        let insert = sqlx::query("insert into script select unnest($1), $2").bind(ids).bind(act);
        insert.execute(self.pool()).await.unwrap();
    }

    async fn mend(&self, id: &str) {
        self.execute(&format!("delete from script where op = '{id}'")).await;
    }

    async fn enqueue_binary(&self, kind: &str, id: &str, options: &str) {
        let payload = format!("'\\x{}'::bytea", hex::encode(BINARY));
        let more = r#"headers => '{"tenant": "é\\"}', content_type => 'application/x-raw'"#;
        let arguments = format!("'{NAME}', '{kind}', '{id}', {payload}, {more}{options}");
        self.execute(&format!("select onceward.enqueue({arguments})")).await;
    }

    /// Waits until an operation's first delivery stands at `STATE/REASON`, or at `STATE`.
    async fn reaches(&self, id: &str, standing: &str) {
        eventually_eq(&format!("where {id} stands"), standing, async || {
            let delivery = self.delivery(id).await;
            let words = ["state", "reason"].map(|field| delivery[field].as_str());
            words.into_iter().flatten().collect::<Vec<_>>().join("/")
        })
        .await;
    }

    async fn decide_on_record(&self, action: &str, id: &str) {
        let records = self.json_lines(&["errors", "list", "--state", "all"]).await;
        let record = records.iter().find(|record| record["id"] == id).unwrap();
        self.decide(&format!("errors {action} {}", record["key"])).await;
    }

    async fn publish_as_partner(&self, kind: &str, id: &str, body: &[u8]) {
        self.publish_all([(onceward_tests::properties(PARTNER, kind, id), body)]).await;
    }
}
