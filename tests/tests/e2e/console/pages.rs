//! The pages, as HTML.

use std::collections::BTreeSet;

use onceward_tests::{
    Amqp, Answer, HttpServer, KIND, Pair, Service, eventually_eq, properties, table,
};
use serde_json::json;

use super::{Console, POISON, poisoned, send};
use crate::ONCEWARD;

const HOSTILE: &str = "=1+1\"'><img src=x onerror=alert(1)></textarea>\u{1b}[2J\u{202e}";

#[tokio::test]
async fn hostile_text_is_inert_on_every_page_and_exact_in_every_download() {
    let pair = Pair::new(ONCEWARD).await;
    let _workers = pair.start().await;
    // The handler's error quotes the total.
    let body = json!({"total": HOSTILE, HOSTILE: 1}).to_string();
    pair.sender.enqueue(KIND, HOSTILE, &body).await;
    pair.sender.wait_for_deliveries("failed", 1).await;
    let foreign = properties(HOSTILE, HOSTILE, HOSTILE).with_headers(table(&[(HOSTILE, HOSTILE)]));
    let amqp = Amqp::connect(pair.receiver.amqp_url()).await;
    amqp.publish("", &pair.receiver.queue(), foreign, HOSTILE.as_bytes()).await;
    pair.receiver.wait_for_errors(2).await;

    let (orders, billing) = tokio::join!(Console::of(&pair.sender), Console::of(&pair.receiver));
    orders
        .post("/v1/agreements/posts", json!({"side": "send", "step": KIND, "body": HOSTILE}))
        .await
        .is(201);
    billing.run("errors/replay?key=1", json!({"note": HOSTILE})).await;
    let (sent, received) = (crawl(&orders).await, crawl(&billing).await);

    assert_eq!(sent.downloads, BTreeSet::from([body.clone()]));
    assert_eq!(received.downloads, BTreeSet::from([body, HOSTILE.to_owned()]));
    for path in
        ["/", "/operations", "/operation", "/decide/operations/replay", "/agreements/thread"]
    {
        assert!(sent.showing.contains(path), "{path} is not among {:?}", sent.showing);
    }
    for path in [
        "/",
        "/errors",
        "/errors/records",
        "/errors/1",
        "/errors/2",
        "/search",
        "/decide/errors/amend",
    ] {
        assert!(received.showing.contains(path), "{path} is not among {:?}", received.showing);
    }
}

#[derive(Default)]
struct Crawl {
    /// The paths that showed the hostile text, as text.
    showing: BTreeSet<String>,
    downloads: BTreeSet<String>,
}

/// Follows every link from the front page, and asserts that each works and each page is inert.
async fn crawl(console: &Console) -> Crawl {
    let (mut found, mut seen, mut left) = (Crawl::default(), BTreeSet::new(), vec!["/".to_owned()]);
    while let Some(link) = left.pop() {
        // A link that pins the time differs on every visit.
        if !link.starts_with('/') || link.contains("until=") || !seen.insert(link.clone()) {
            continue;
        }
        let reply = console.get(&link).await;
        if reply.status == 303 {
            left.push(reply.header("location").to_owned());
            continue;
        }
        let reply = reply.is(200);
        let policy = reply.header("content-security-policy");
        assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe"), "{link}");
        assert_eq!(reply.header("x-content-type-options"), "nosniff");
        if reply.header("content-type") == "application/octet-stream" {
            assert!(reply.header("content-disposition").starts_with("attachment"));
            found.downloads.insert(reply.text);
        } else if reply.header("content-type").starts_with("text/html") {
            for live in
                ["<img src=x", "\"'>", "\u{1b}", "\u{202e}", " style=\"", "<style", "<script>"]
            {
                assert!(!reply.text.contains(live), "{link} holds {live:?}");
            }
            if reply.text.contains("&lt;img src=x") {
                found.showing.insert(link.split('?').next().unwrap().to_owned());
            }
            left.extend(reply.attributes("href"));
        }
    }
    found
}

#[tokio::test]
async fn a_bulk_decision_covers_only_what_was_counted() {
    let (pair, _workers) = poisoned(2).await;
    let console = Console::of(&pair.receiver).await;
    let cookie = console.log_in(&console.token).await;
    let asked = console
        .page("/decide/errors/discard?reason=invalid", &cookie)
        .await
        .says("Discard 2 records");
    pair.sender.enqueue(KIND, "latecomer", POISON).await;
    pair.receiver.wait_for_errors(3).await;

    let action = asked
        .attributes("action")
        .into_iter()
        .find(|action| action.starts_with("/decide"))
        .unwrap();
    let decided =
        send(console.form(&action, "all=true&expected=2&note=").header("cookie", &cookie))
            .await
            .is(303);
    console.page(decided.header("location"), &cookie).await.says("Discard 2 records");
    assert_eq!(pair.receiver.wait_for_errors(1).await[0]["id"], "latecomer");
}

#[tokio::test]
async fn a_refused_decision_keeps_what_was_typed() {
    let (pair, _workers) = poisoned(1).await;
    let console = Console::of(&pair.receiver).await;
    let cookie = console.log_in(&console.token).await;
    let amend = |id| {
        let fields = format!("new_id={id}&payload=%7B%22total%22:%0D%0A4711%7D&type=&note=");
        send(console.form("/decide/errors/amend?key=1", &fields).header("cookie", &cookie))
    };
    amend("poison-1").await.is(409).says("is in use").says("4711");

    assert_eq!(amend("cured").await.is(303).header("location"), "/errors/2");
    assert_eq!(console.get("/v1/errors/2/body").await.text, "{\"total\":\n4711}");
    pair.receiver.wait_for_effects(1).await;
}

#[tokio::test]
async fn the_charts_count_first_tries_and_repeats_apart() {
    let (pair, _workers) = poisoned(2).await;
    let (orders, billing) = tokio::join!(Console::of(&pair.sender), Console::of(&pair.receiver));
    orders.run("operations/replay?id=poison-1", json!({})).await;
    for period in ["1h", "24h", "7d"] {
        for (console, counts) in [
            (&orders, "Attempts sent: 2 first, 1 repeated"),
            (&billing, "Failures here: 2 new, 1 again"),
        ] {
            let page = async || console.get(&format!("/?period={period}")).await.text;
            eventually_eq(counts, true, async || page().await.contains(counts)).await;
        }
    }
}

#[tokio::test]
async fn anyone_reads_the_agreements_and_a_post_is_signed_by_its_login() {
    let (pair, _workers) = poisoned(0).await;
    let console = Console::of(&pair.sender).await;
    let topic = format!("service={}&side=send&step={KIND}", pair.sender.name());
    console.page("/agreements", "").await.is(200).says("owns the retries");

    let cookie = console.log_in(&console.token).await;
    let post = |fields| {
        send(console.form(&format!("/agreements/posts?{topic}"), fields).header("cookie", &cookie))
    };
    post("body=+&reply_to=").await.is(400).says("empty");
    let posted = post("body=Billing+agrees.&reply_to=1&author=another").await.is(303);

    let thread = console.page(posted.header("location"), "").await.is(200);
    assert!(
        !thread
            .says("Billing agrees.")
            .says("reply to post 1")
            .says("on-call")
            .text
            .contains("<textarea")
    );
    let exported = console.page("/v1/agreements?format=markdown", "").await.text;
    assert_eq!(exported, pair.sender.cli(&["agreement", "export"]).await.success().stdout);
}

#[tokio::test]
async fn the_status_the_doctor_the_api_and_the_front_page_give_the_same_warnings() {
    let Pair { sender, receiver: _receiver } = Pair::new(ONCEWARD).await;
    let console = Console::of(&sender).await;
    sender.enqueue(KIND, "op-1", "{}").await;
    sender.cli(&["pause", "--side", "receive"]).await.success();

    let warnings = sender.json(&["status"]).await["warnings"].take();
    assert_eq!(console.get("/v1/status").await.json()["warnings"], warnings);
    let findings = sender.cli(&["doctor", "--json"]).await.exited(1).json()["findings"].take();
    let (words, page) = (sender.cli(&["status"]).await.stdout, console.get("/").await.text);
    for (problem, level) in [
        ("has no agreement", "failed"),
        ("no relay is running", "failed"),
        ("is paused", "warning"),
    ] {
        assert!(warnings.to_string().contains(problem) && words.contains(problem), "{words}");
        let mut findings = findings.as_array().unwrap().iter();
        let finding = findings.find(|it| it["detail"].as_str().unwrap().contains(problem));
        assert_eq!(finding.unwrap()["status"], level);
        let notice = page.split("<div class=\"notice").find(|it| it.contains(problem)).unwrap();
        assert_eq!(notice.starts_with(" heading bad"), level == "failed", "{notice}");
        assert_eq!(notice.contains("/decide/traffic/resume"), problem == "is paused", "{notice}");
    }
    assert!(words.contains("Nothing says where to send") && page.contains("Nothing says where"));
}

#[tokio::test]
async fn a_wrong_rejection_can_be_resolved_from_its_page() {
    let server = HttpServer::answering([Answer::status(402)]).await;
    let sender = Service::new(ONCEWARD, "shop").await.install().await;
    sender.configure(&format!("[send.charge]\nurl = '{}'", server.url("/charges")));
    let (_relay, console) = tokio::join!(sender.start("relay"), Console::of(&sender));
    sender.enqueue("charge", "charge-1", "{}").await;
    sender.wait_for_state("charge-1", "rejected").await;

    let page = console.get("/operation?id=charge-1").await.says("resolve it as applied");
    let links = page.attributes("href");
    let link = links.iter().find(|link| link.starts_with("/decide/operations/resolve")).unwrap();
    console.get(link).await.says("Resolve 1 delivery");
    send(console.form(link, "as=applied&note=").bearer_auth(&console.token)).await.is(303);
    sender.wait_for_state("charge-1", "completed").await;
}
