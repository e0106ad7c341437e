//! Relays with different terms run side by side, and are withdrawn.

use anyhow::ensure;
use onceward_tests::{
    Answer, BOOK, HttpServer, KIND, Pair, Service, Worker, eventually, eventually_eq,
};
use serde_json::Value;
use url::Url;

use crate::ONCEWARD;

/// A sender, and an endpoint that accepts everything. The path shows which terms were applied.
struct Shop {
    sender: Service,
    endpoint: HttpServer,
}

impl Shop {
    async fn open() -> Self {
        let sender = Service::new(ONCEWARD, "shop").await.install().await;
        Self { sender, endpoint: HttpServer::start(|_| Answer::status(200)).await }
    }

    /// A `[send]` table that posts to the given path.
    fn step(&self, kind: &str, path: &str) -> String {
        format!("[send.{kind:?}]\nurl = {:?}\n", self.endpoint.url(path))
    }

    async fn relay(&self, config: &str) -> Worker {
        self.sender.configure(config);
        self.sender.start("relay").await
    }

    /// Sends an operation, and returns the path at which it arrived.
    async fn path_of(&self, id: &str) -> String {
        self.sender.enqueue(KIND, id, "{}").await;
        self.sender.wait_for_state(id, "completed").await;
        self.endpoint.requests().pop().unwrap().path
    }
}

/// Waits until the latest post in the thread of [`KIND`] says `words`, and returns it.
async fn wait_for_post(sender: &Service, words: &str) -> Value {
    eventually(&format!("the thread says {words:?}"), async || {
        let threads = sender.json(&["agreement", "export"]).await["threads"].take();
        let thread = threads.as_array().unwrap().iter().find(|it| it["step"] == KIND).unwrap();
        let post = thread["posts"].as_array().unwrap().last().unwrap();
        ensure!(post["body"].as_str().unwrap().contains(words), "{thread:#}");
        Ok(post.clone())
    })
    .await
}

/// Waits until the relay with the terms of post 1 has reported twice, and so has judged the others.
async fn two_heartbeats(sender: &Service) {
    for _ in 0..2 {
        let mark = "update onceward.relay set refused = '{\"mark\": \"\"}'
            where posts = '{1}' and not has_stopped and seen_at > now() - interval '10 minutes'";
        sender.execute(mark).await;
        let marked = async || sender.count("onceward.relay where refused <> '{}'").await;
        eventually_eq("the old relay reports", 0, marked).await;
    }
}

#[tokio::test]
async fn an_added_receiver_gets_every_operation_even_when_the_old_relay_restarts() {
    let pair = Pair::new(ONCEWARD).await;
    let Pair { sender, receiver: billing } = &pair;
    let archive = Service::new(ONCEWARD, "archive").await.install().await;
    archive.configure(&format!("[receive.'{KIND}']\nsql = '''{BOOK}'''"));
    let ((mut old, _billing), _archive) = tokio::join!(pair.start(), archive.start("consume"));
    sender.configure(&format!("[send.'{KIND}']\nto = {:?}", [billing.name(), archive.name()]));
    let mut new = sender.start("relay").await;
    for number in 1..=20 {
        pair.enqueue(number..=number).await;
    }

    old.terminate().await;
    pair.send_with("");
    let _old = sender.start("relay").await;
    for number in 21..=40 {
        pair.enqueue(number..=number).await;
    }
    tokio::join!(billing.wait_for_effects(40), archive.wait_for_effects(40));
    sender.wait_for_deliveries("completed", 80).await;

    new.terminate().await;
    wait_for_post(sender, "apply again").await;
    pair.enqueue(41..=41).await;
    sender.wait_for_deliveries("completed", 81).await;
    assert_eq!(sender.count("onceward.delivery").await, 81);
    sender.cli(&["audit"]).await.success();
}

#[tokio::test]
async fn a_withdrawn_canary_takes_its_url_and_its_budget_with_it() {
    let shop = Shop::open().await;
    let old = shop.step(KIND, "/old") + "max_attempts = 3\nbackoff_min = '1ms'\n";
    let replay = "replay = 'idempotent'\ndedup_window = '1h'\n";
    let _old = shop.relay(&(old + replay)).await;
    let canary = shop.step(KIND, "/new") + "max_attempts = 1\n" + replay;
    for round in 1..=2 {
        let mut relay = shop.relay(&canary).await;
        assert_eq!(shop.path_of(&format!("during-{round}")).await, "/new");
        relay.terminate().await;
        assert_eq!(shop.path_of(&format!("after-{round}")).await, "/old");
    }
    let post = wait_for_post(&shop.sender, "Every relay with the terms of post 2 has gone").await;
    assert_eq!(post["reply_to"], 1);

    shop.endpoint.script(|_| Answer::status(500));
    shop.sender.enqueue(KIND, "failing", "{}").await;
    let attempts = shop.sender.wait_for_state("failing", "uncertain").await["attempts"].take();
    assert_eq!((attempts.as_array().unwrap().len(), &attempts[2]["post"]), (3, &post["key"]));
    shop.sender.cli(&["audit"]).await.success();
}

#[tokio::test]
async fn nothing_is_routed_to_the_destination_of_a_killed_canary() {
    let shop = Shop::open().await;
    let _old = shop.relay(&shop.step(KIND, "/old")).await;
    let receiver = shop.sender.scratch().service("canary");
    shop.relay(&format!("[send.'{KIND}']\nto = ['{receiver}']")).await.kill();
    assert_eq!(shop.path_of("op-1").await, "/old");
    assert_eq!(shop.sender.count("onceward.delivery").await, 1);
}

#[tokio::test]
async fn only_a_relay_that_has_the_agreed_headers_sends() {
    let mut shop = Shop::open().await;
    let _old = shop.relay(&shop.step(KIND, "/pay")).await;
    shop.sender.set_env("TOKEN", "secret");
    let _new = shop.relay(&(shop.step(KIND, "/pay") + "headers_env = { X-Token = 'TOKEN' }")).await;
    shop.sender.enqueue_many(KIND, 1..=100).await;
    shop.sender.wait_for_deliveries("completed", 100).await;
    assert!(shop.endpoint.requests().iter().all(|it| it.header("x-token") == Some("secret")));
}

#[tokio::test]
async fn a_type_leaves_the_wildcard_for_as_long_as_a_relay_has_its_step() {
    let shop = Shop::open().await;
    let _old = shop.relay(&shop.step("*", "/any")).await;
    assert_eq!(shop.path_of("before").await, "/any");
    for round in 1..=2 {
        let mut new = shop.relay(&(shop.step("*", "/any") + &shop.step(KIND, "/own"))).await;
        assert_eq!(shop.path_of(&format!("during-{round}")).await, "/own");
        new.terminate().await;
        assert_eq!(shop.path_of(&format!("after-{round}")).await, "/any");
        wait_for_post(&shop.sender, "the terms of * apply").await;
    }
    shop.sender.cli(&["audit"]).await.success();
}

#[tokio::test]
async fn work_that_no_running_relay_can_serve_is_a_warning_until_one_can() {
    let shop = Shop::open().await;
    let _other = shop.relay(&shop.step("other", "/other")).await;
    shop.relay(&shop.step(KIND, "/own")).await.terminate().await;
    shop.sender.enqueue(KIND, "op-1", "{}").await;
    let warnings = async || shop.sender.json(&["status"]).await["warnings"].to_string();
    assert!(warnings().await.contains(&format!("is configured to send {KIND}")));
    shop.sender.cli(&["doctor"]).await.exited(1);

    let _own = shop.relay(&shop.step(KIND, "/own")).await;
    shop.sender.wait_for_state("op-1", "completed").await;
    assert!(!warnings().await.contains("is configured"));
}

#[tokio::test]
async fn an_old_relay_hands_outcomes_to_the_handler_of_the_terms_in_force() {
    let shop = Shop::open().await;
    let _old = shop.relay(&(shop.step(KIND, "/pay") + "on_outcome = 'old'")).await;
    let mut new = shop.relay(&(shop.step(KIND, "/pay") + "on_outcome = 'new'")).await;
    new.freeze();
    shop.path_of("op-1").await;
    let outcomes =
        async |kind| shop.sender.count(&format!("onceward.operation where type = '{kind}'")).await;
    assert_eq!((outcomes("old").await, outcomes("new").await), (0, 1));
}

#[tokio::test]
async fn a_cancellation_before_any_relay_has_run_reaches_on_outcome_once() {
    let shop = Shop::open().await;
    let handler = "[receive.done]\nsql = \"insert into ledger (op) values ($2->>'state')\"";
    shop.sender.enqueue(KIND, "op-1", "{}").await;
    shop.sender.cli(&["ops", "cancel", "op-1"]).await.success();
    shop.sender.configure(&(shop.step(KIND, "/pay") + "on_outcome = 'done'\n" + handler));
    let start = |worker| shop.sender.start(worker);
    let _workers = tokio::join!(start("relay"), start("relay"), start("consume"));
    shop.sender.wait_for_effects(1).await;
    assert_eq!(shop.sender.effects().await, ["cancelled"]);
    assert_eq!(shop.sender.count("onceward.operation").await, 2);
    assert!(shop.endpoint.requests().is_empty());
}

#[tokio::test]
async fn a_relay_of_release_0_1_0_cannot_route_by_outdated_terms_and_gets_them_back_afterwards() {
    let shop = Shop::open().await;
    let (sender, name) = (&shop.sender, shop.sender.name());
    // Leave what such a relay writes: a post without the later keys, and only a worker's row.
    shop.relay(&shop.step(KIND, "/old")).await.terminate().await;
    let legacy = format!(
        "with post as (
            insert into onceward.agreement_post (service, side, step, author, body, terms)
            select service, side, step, author, 'Each outcome goes to its own handler for told.',
                (terms - 'on_outcome') #- '{{destinations,0,setup}}'
            from onceward.agreement_post returning key)
        insert into onceward.worker (instance, name, service, role, problems, posts, seen_at)
        select 1, 'old', '{name}', 'relay', '{{}}', array[key], now() + '1h' from post"
    );
    sender.execute(&legacy).await;
    let may_route = format!(
        "(select pg_try_advisory_xact_lock(hashtextextended('onceward.route/{name}', 0)) as ok offset 0) l where ok"
    );

    let mut new = shop.relay(&shop.step(KIND, "/new")).await;
    assert_eq!(sender.count(&may_route).await, 0);
    assert_eq!(shop.path_of("op-1").await, "/new");
    new.terminate().await;
    eventually_eq("the old relay may route", 1, async || sender.count(&may_route).await).await;
    let restored = "onceward.route where destination like '%/old' and on_outcome = 'told'";
    assert_eq!(sender.count(restored).await, 1);
}

#[tokio::test]
async fn an_old_relay_that_reconnects_first_after_an_outage_does_not_take_the_deploy_back() {
    let shop = Shop::open().await;
    let sender = &shop.sender;
    let _old = shop.relay(&shop.step(KIND, "/old")).await;
    let mut new = shop.relay(&shop.step(KIND, "/new")).await;
    two_heartbeats(sender).await;

    new.freeze();
    sender.execute("select pg_terminate_backend(backend, 10000) from onceward.relay").await;
    sender.execute("update onceward.relay set seen_at = now() - interval '1 minute'").await;
    two_heartbeats(sender).await;
    assert_eq!(sender.count("onceward.agreement_post").await, 2);
    new.thaw();
    assert_eq!(shop.path_of("op-1").await, "/new");
}

#[tokio::test]
async fn an_old_relay_that_starts_after_an_outage_gives_the_new_one_time_to_reconnect() {
    let shop = Shop::open().await;
    let sender = &shop.sender;
    shop.relay(&shop.step(KIND, "/old")).await.terminate().await;
    shop.relay(&shop.step(KIND, "/new")).await.kill();
    // Both relays were running until an outage that began an hour ago.
    let outage = "update onceward.relay set seen_at = now() - interval '1h', has_stopped = false";
    sender.execute(outage).await;

    let _old = shop.relay(&shop.step(KIND, "/old")).await;
    two_heartbeats(sender).await;
    assert_eq!(sender.count("onceward.agreement_post").await, 2);
    sender.execute("update onceward.relay set grace_until = grace_until - interval '15s'").await;
    assert_eq!(shop.path_of("op-1").await, "/old");
}

#[tokio::test]
async fn a_relay_that_is_short_of_connections_is_not_taken_for_killed() {
    let mut shop = Shop::open().await;
    let _old = shop.relay(&shop.step(KIND, "/old")).await;
    let mut url = Url::parse(shop.sender.database_url()).unwrap();
    let role = url.path()[1..].to_owned();
    let create = format!("create role {role} login password 'limited' connection limit 2");
    shop.sender.execute(&create).await;
    shop.sender.cli(&["migrate", "--grant", &format!("worker={role}")]).await.success();
    url.set_username(&role).and(url.set_password(Some("limited"))).unwrap();
    shop.sender.set_env("DATABASE_URL", url.as_str());
    shop.sender.configure(&shop.step(KIND, "/new"));
    let mut new = shop.sender.spawn(&["relay"]);
    shop.sender.reset_env("DATABASE_URL");
    let sender = &shop.sender;
    let sharing = async || sender.count("onceward.relay where backend is null").await;
    eventually_eq("the new relay says that it shares connections", 1, sharing).await;

    new.kill();
    let silent_for = |span| {
        format!(
            "update onceward.relay set backend = null, seen_at = now() - interval '{span}', grace_until = now()
             where posts = '{{2}}'"
        )
    };
    sender.execute(&silent_for("6s")).await;
    two_heartbeats(sender).await;
    assert_eq!(sender.count("onceward.agreement_post").await, 2);
    sender.execute(&silent_for("30s")).await;
    assert_eq!(shop.path_of("op-1").await, "/old");
    sender.execute(&format!("drop owned by {role}; drop role {role}")).await;
}

#[tokio::test]
async fn the_outcomes_of_a_withdrawn_canary_never_go_to_the_wildcard() {
    let shop = Shop::open().await;
    let (sender, old) = (&shop.sender, shop.step("*", "/any"));
    let _old = shop.relay(&old).await;
    let canary =
        old + "on_outcome = 'done'\n[receive.done]\nsql = 'insert into ledger (op) values ($1)'";
    shop.relay(&canary).await.terminate().await;
    // Stands for an outcome that was enqueued just before the canary's terms gave way.
    sender.enqueue("done", "outcome-1", "{}").await;
    two_heartbeats(sender).await;
    shop.path_of("op-1").await;
    let warnings = sender.json(&["status"]).await["warnings"].to_string();
    assert!(warnings.contains("is configured to send done"), "{warnings}");

    let _workers = tokio::join!(sender.start("relay"), sender.start("consume"));
    sender.wait_for_state("outcome-1", "completed").await;
    assert_eq!(shop.endpoint.requests().len(), 1);
}
