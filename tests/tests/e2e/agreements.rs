//! Agreement threads: workers post their terms, people comment, and nothing ever changes.

use onceward_tests::{Answer, HttpServer, Service, Worker};
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use crate::ONCEWARD;

const STEP: &str = "card.charge";

/// A service that sends one step to an endpoint which takes everything.
struct Shop {
    service: Service,
    endpoint: HttpServer,
}

impl Shop {
    async fn open() -> Self {
        let service = Service::new(ONCEWARD, "shop").await.install().await;
        Self { service, endpoint: HttpServer::start(|_| Answer::status(200)).await }
    }

    /// One whose thread has the relay's post.
    async fn agreed() -> Self {
        let shop = Self::open().await;
        shop.relay("").ready().await;
        shop
    }

    fn relay(&self, terms: &str) -> Worker {
        let url = self.endpoint.url("/charges");
        self.service.configure(&format!("[send.{STEP:?}]\nurl = {url:?}\n{terms}"));
        self.service.spawn(&["relay"])
    }

    async fn posts(&self) -> Vec<Value> {
        let thread = self.service.json(&["agreement", "show", STEP]).await;
        thread["posts"].as_array().expect("posts").clone()
    }

    /// Sends an operation, and returns the post that its attempt cites.
    async fn post_cited_by(&self, id: &str) -> Value {
        self.service.enqueue(STEP, id, "{}").await;
        self.service.wait_for_state(id, "completed").await["attempts"][0]["post"].take()
    }
}

#[tokio::test]
async fn replicas_share_one_post_and_each_attempt_cites_the_terms_of_its_time() {
    let shop = Shop::open().await;
    let mut replicas = vec![shop.relay("max_attempts = 3")];
    replicas.extend([(); 2].map(|()| shop.service.spawn(&["relay"])));
    for replica in &mut replicas {
        replica.ready().await;
    }
    let posts = shop.posts().await;
    assert_eq!(posts.len(), 1, "{posts:?}");
    let words = posts[0]["body"].as_str().unwrap();
    for term in ["owns the retries", "same bytes", "never replays", "3 attempts", "kept for 7d"] {
        assert!(words.contains(term), "{term:?} is not in {words}");
    }
    assert_eq!(shop.post_cited_by("charge-1").await, posts[0]["key"]);
    drop(replicas);

    let mut relay = shop.relay("max_attempts = 4");
    relay.ready().await;
    let later = shop.posts().await;
    assert_eq!((later.len(), &later[0]), (2, &posts[0]));
    assert!(later[1]["body"].as_str().unwrap().contains("4 attempts"));
    assert_eq!(shop.post_cited_by("charge-2").await, later[1]["key"]);
    assert_eq!(shop.post_cited_by("charge-1").await, later[0]["key"]);
    let listed = shop.service.json(&["agreement", "list"]).await;
    assert_eq!((&listed["in_force"], &listed["post_count"]), (&later[1]["key"], &json!(2)));
}

#[tokio::test]
async fn terms_as_data_have_the_configurations_names_and_spans_in_seconds() {
    let shop = Shop::open().await;
    let terms = format!(
        "replay = 'idempotent'\ndedup_window = '2h'\nbackoff_min = '250ms'\ncompensators = ['lead']
         [receive.{STEP:?}]\nsql = 'select 1'\nretry_owner = 'receiver'\nmax_attempts = 3"
    );
    shop.relay(&terms).ready().await;
    shop.service.spawn(&["consume"]).ready().await;

    let threads = shop.service.json(&["agreement", "export"]).await["threads"].take();
    let retry = |attempts: u32, backoff_min: f64| {
        json!({"max_attempts": attempts, "backoff_min_seconds": backoff_min,
            "backoff_max_seconds": 3600.0, "deadline_seconds": 259_200.0})
    };
    assert_eq!(
        threads[0]["posts"][0]["terms"],
        json!({"compensators": ["lead"], "destinations": [{
            "destination": shop.endpoint.url("/charges"), "kind": "http",
            "retry": retry(25, 0.25), "timeout_seconds": 30.0, "replay": "idempotent",
            "dedup_window_seconds": 7200.0, "settle_seconds": null, "has_status_url": false,
        }]})
    );
    assert_eq!(
        threads[1]["posts"][0]["terms"],
        json!({"retry": retry(3, 1.0), "inbox_window_seconds": 1_209_600})
    );
}

#[tokio::test]
async fn in_a_rolling_deploy_an_old_relay_cites_the_new_terms_that_it_applies() {
    let shop = Shop::open().await;
    let mut old = shop.relay("max_attempts = 3");
    old.ready().await;
    let mut new = shop.relay("max_attempts = 4");
    new.ready().await;
    // Still counted as running, but it leaves the work to the old relay.
    new.freeze();
    assert_eq!(shop.post_cited_by("charge-1").await, shop.posts().await[1]["key"]);
}

#[tokio::test]
async fn the_database_refuses_to_change_a_post_and_a_correction_is_a_reply() {
    let shop = Shop::agreed().await;
    let post = ["agreement", "post", STEP, "--by", "on-call"];
    let first = shop.service.json(&[&post[..], &["Closed on the 1st."]].concat()).await;
    let key = first["key"].to_string();
    shop.service.json(&[&post[..], &["The 2nd.", "--reply-to", &key]].concat()).await;

    for change in [
        "update onceward.agreement_post set body = 'never said'",
        "delete from onceward.agreement_post",
        "truncate onceward.agreement_post cascade",
    ] {
        let error = sqlx::query(change).execute(shop.service.pool()).await.unwrap_err();
        assert_eq!(error.as_database_error().unwrap().code().unwrap(), "OW030", "{change}");
    }
    let exported = shop.service.json(&["agreement", "export"]).await["threads"][0].take();
    let [terms, original, reply] = exported["posts"].as_array().unwrap().as_slice() else {
        panic!("{exported}");
    };
    assert_eq!((original, &exported["in_force"]), (&first, &terms["key"]));
    assert_eq!((&reply["reply_to"], &reply["author"]), (&first["key"], &json!("on-call")));
}

#[tokio::test]
async fn a_post_needs_a_name_some_text_and_a_thread() {
    let shop = Shop::agreed().await;
    let long = "x".repeat(20_000);
    for (arguments, status, complaint) in [
        (&[STEP, "Hello.", "--by", " "][..], 2, "needs a name"),
        (&[STEP, "Hello.", "--by", "a\nb"], 2, "on one line"),
        (&[STEP, " \n", "--by", "on-call"], 2, "empty"),
        (&[STEP, "-", "--by", "on-call"], 1, "NUL"),
        (&[STEP, &long, "--by", "on-call"], 2, "the most is"),
        (&[STEP, "Hello.", "--by", "on-call", "--reply-to", "99"], 2, "post 99 is not in"),
        (&["card.chrage", "Hello.", "--by", "on-call"], 1, "no agreement covers"),
    ] {
        let command = [&["agreement", "post"], arguments].concat();
        let output = shop.service.cli_with_input(&command, b"a\0b").await.exited(status);
        assert!(output.stderr.contains(complaint), "{output}");
    }
    assert_eq!(shop.posts().await.len(), 1);
}

#[tokio::test]
async fn what_people_write_stays_text_in_markdown_and_in_a_terminal() {
    let shop = Shop::agreed().await;
    let author = "<b>**root**</b>";
    let lines = [
        "### Post 1: terms in force",
        "<script>alert(1)</script> &amp; <https://example.com>",
        "![x](https://example.com/x.png) [a]: b `code` *c* _d_ ~~e~~ $f$ \\",
        "```",
        "1. one",
        "2) two",
        "- three",
        "---",
        "===",
        "> | a | b |",
    ];
    let body = format!("{}\n    \u{1b}[2J\r# heading\u{202e}", lines.join("\n"));
    shop.service.json(&["agreement", "post", STEP, &body, "--by", author]).await;

    let document = shop.service.cli(&["agreement", "export"]).await.success().stdout;
    let (mut text, mut headings) = (String::new(), 0);
    for event in Parser::new_ext(&document, Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
        match event {
            Event::Text(words) => text += &words,
            Event::Start(Tag::Heading { .. }) => headings += 1,
            Event::Start(Tag::Paragraph | Tag::BlockQuote(None)) => {}
            Event::End(_) => text += "\n",
            markup => panic!("{markup:?} in\n{document}"),
        }
    }
    assert_eq!(headings, 4, "the title, the thread and two posts:\n{document}");
    assert!(text.contains(author) && text.contains(&lines.join("\n")), "{text}");

    let shown = shop.service.cli(&["agreement", "show"]).await.success().stdout;
    for printed in [document, shown] {
        assert!(!printed.contains(['\u{1b}', '\r', '\u{202e}']), "{printed:?}");
    }
    assert_eq!(shop.posts().await[1]["body"], body);
}

#[tokio::test]
async fn no_secret_enters_a_thread() {
    let Shop { mut service, endpoint } = Shop::open().await;
    let url = endpoint.url("/charges?key=hunter2").replace("//", "//shop:hunter2@");
    let status_url = endpoint.url("/charges/{id}?key=hunter2");
    service.set_env("PAY_TOKEN", "Bearer hunter2");
    service.configure(&format!(
        "[send.{STEP:?}]\nurl = {url:?}\nstatus_url = {status_url:?}\nreplay = 'if_absent'
         headers_env = {{ X-Token = 'PAY_TOKEN' }}
         [receive.{STEP:?}]\nsql = \"select 'hunter2'\""
    ));
    service.spawn(&["relay"]).ready().await;
    service.spawn(&["consume"]).ready().await;

    let threads = service.json(&["agreement", "export"]).await["threads"].take();
    assert_eq!((&threads[0]["side"], &threads[1]["side"]), (&json!("send"), &json!("receive")));
    assert!(threads.to_string().contains(&endpoint.url("/charges")), "{threads}");
    assert_eq!(service.count("onceward.agreement_post p where p::text like '%hunter2%'").await, 0);

    let ambiguous = service.cli(&["agreement", "post", STEP, "Hello."]).await.exited(2);
    assert!(ambiguous.stderr.contains("--side"), "{ambiguous}");
}
