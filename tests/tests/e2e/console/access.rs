//! Tokens, roles, sessions and other sites.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::ensure;
use onceward_tests::{DEADLINE, KIND, Proxy, Service, eventually, eventually_within, http_client};
use reqwest::Method;
use serde_json::json;

use super::{Console, poisoned, send, token};
use crate::ONCEWARD;

async fn installed() -> Service {
    Service::new(ONCEWARD, "billing").await.install().await
}

#[tokio::test]
async fn the_default_address_is_loopback() {
    let service = installed().await;
    let mut server = service.spawn_plain(&["serve"]);
    // A console of the developer's own may have the port. The refusal names the address too.
    server.wait_for_log("127.0.0.1:8470").await;
    server.kill();
}

#[tokio::test]
async fn it_waits_for_its_database_and_exits_cleanly_on_sigterm() {
    let mut service = installed().await;
    let proxy = Proxy::to(service.database_url()).await;
    proxy.refuse();
    service.set_env("DATABASE_URL", proxy.url());
    let mut server = service.spawn(&["serve"]);
    server.unready().await;
    assert_eq!(server.healthz().await, Some(200));

    proxy.heal();
    server.ready().await;
    assert_eq!(server.terminate().await.code(), Some(0));
}

#[tokio::test]
async fn it_refuses_a_database_without_the_schema() {
    let service = Service::new(ONCEWARD, "empty").await;
    let refused = service.cli(&["serve", "--listen", "127.0.0.1:0"]).await.exited(1);
    assert!(refused.stderr.contains("onceward migrate"), "{refused}");
}

#[tokio::test]
async fn a_discard_is_refused_with_no_login_by_get_and_from_another_origin() {
    let (pair, _workers) = poisoned(1).await;
    let console = Console::of(&pair.receiver).await;
    let cookie = console.log_in(&console.token).await;
    let (page, api) = ("/decide/errors/discard?key=1", "/v1/decisions/errors/discard?key=1");

    send(console.form(page, "note=")).await.is(401);
    send(console.anonymous(Method::POST, api)).await.fails_with(401, "Bearer");

    console.page(page, &cookie).await.is(200).says("Discard 1 record");
    console.get(api).await.fails_with(405, "GET");

    for path in [page, api] {
        let forged = || console.form_from_nowhere(path, "").header("cookie", &cookie);
        send(forged()).await.is(403);
        for origin in ["https://elsewhere.example", "http://127.0.0.1:1", "null"] {
            send(forged().header("origin", origin)).await.is(403);
        }
        for site in ["cross-site", "same-site"] {
            send(forged().header("sec-fetch-site", site)).await.is(403);
        }
    }
    assert_eq!(pair.receiver.errors().await[0]["state"], "open");

    send(console.form(page, "note=ours").header("cookie", &cookie)).await.is(303);
    pair.receiver.wait_for_errors(0).await;
}

#[tokio::test]
async fn only_health_agreements_and_the_login_are_open() {
    let service = installed().await;
    let console = Console::of(&service).await;
    for path in [
        "/healthz",
        "/livez",
        "/readyz",
        "/agreements",
        "/v1/agreements",
        "/login",
        "/assets/console.css",
    ] {
        console.page(path, "").await.is(200);
    }
    let pages = "/ /search /errors /errors/records /errors/1 /operations /operation /operation/payload /trace /inbox /decisions /erase /jobs/1 /decide/data/erase";
    for path in pages.split(' ') {
        assert!(console.page(path, "").await.is(303).header("location").starts_with("/login"));
        send(console.anonymous(Method::GET, path).bearer_auth("guess"))
            .await
            .fails_with(401, "token");
    }
    send(console.form("/agreements/posts", "body=hello")).await.is(401);
}

#[tokio::test]
async fn readers_cannot_decide_and_senders_see_only_their_own() {
    let service = installed().await;
    let mut console = Console::of(&service).await;
    service.enqueue(KIND, "shop/1", "{}").await;
    service.enqueue(KIND, "shopping/1", "{}").await;
    let operation = |id| format!("/v1/operations/{}/{id}", service.name());

    console.token = token(&service, "auditor", "reader").await;
    let cookie = console.log_in(&console.token).await;
    console.get(&operation("shopping/1")).await.is(200);
    let list = console.page("/operations?state=pending", &cookie).await.is(200).says("shop/1");
    assert!(!list.text.contains("/decide/"), "a reader is offered a decision");
    console.post("/v1/decisions/traffic/pause", json!({})).await.fails_with(403, "operator");
    send(console.form("/decide/traffic/pause", "").header("cookie", &cookie)).await.is(403);

    console.token = token(&service, "shop", "sender").await;
    console.get(&operation("shop%2F1")).await.is(200);
    console.get(&operation("shopping%2F1")).await.fails_with(404, "no operation");
    console.get("/v1/operations").await.fails_with(403, "reader or operator");
    send(console.form("/login", &format!("token={}", console.token))).await.is(403);
}

#[tokio::test]
async fn a_token_reaches_no_other_service_in_its_database() {
    let service = installed().await;
    let mut console = Console::of(&service).await;
    service.execute("select onceward.enqueue('neighbour', 'note.send', 'theirs', 'private')").await;
    assert_eq!(console.get("/v1/operations").await.json()["items"], json!([]));
    for path in [
        "/v1/operations/neighbour/theirs",
        "/v1/operations?sender=neighbour",
        "/operation/payload?sender=neighbour&id=theirs",
    ] {
        console.get(path).await.is(404);
    }
    console
        .post("/v1/decisions/operations/cancel?sender=neighbour", json!({"all": true}))
        .await
        .is(404);

    let theirs = service
        .json(&["token", "create", "them", "--role", "operator", "--service", "neighbour"])
        .await;
    console.token = theirs["token"].as_str().unwrap().to_owned();
    console.get("/v1/status").await.is(401);
}

#[tokio::test]
async fn revoking_a_token_ends_its_sessions_and_links_at_once() {
    let service = installed().await;
    let console = Console::of(&service).await;
    let successor = token(&service, "on-call", "operator").await;
    let (cookie, other) = (console.log_in(&console.token).await, console.log_in(&successor).await);
    let link = link(&service, "15m").await;

    service.cli(&["token", "revoke", "on-call", "--key", "1"]).await.success();
    console.get("/v1/status").await.fails_with(401, "revoked");
    console.page("/", &cookie).await.is(303);
    console.page("/", &other).await.is(200);

    service.cli(&["token", "revoke", "on-call"]).await.success();
    console.page("/", &other).await.is(303);
    console.page(&link, "").await.is(401);
    service.cli(&["token", "revoke", "on-call"]).await.exited(1);
    let listed = service.json_lines(&["token", "list"]).await;
    assert_eq!(
        listed
            .iter()
            .filter(|it| it["revoked_at"].is_string() && it["used_at"].is_string())
            .count(),
        2
    );
}

/// The path of a new login link.
async fn link(service: &Service, valid: &str) -> String {
    let printed =
        service.cli(&["token", "link", "on-call", "--valid", valid]).await.success().stdout;
    printed
        .trim_end()
        .strip_prefix("http://127.0.0.1:8470")
        .expect("the default address")
        .to_owned()
}

#[tokio::test]
async fn a_link_works_once_and_a_session_ends_at_logout_or_in_time() {
    let service = installed().await;
    let console = Console::of(&service).await;
    let (expired, link) = (link(&service, "0s").await, link(&service, "15m").await);
    console.page(&expired, "").await.is(401).says("expired");
    let cookie = console.page(&link, "").await.is(303).cookie();
    console.page(&link, "").await.is(401).says("has been used");
    console.page("/", &cookie).await.is(200).says("on-call");

    send(console.form("/logout", "").header("cookie", &cookie)).await.is(303);
    console.page("/", &cookie).await.is(303);

    let cookie = console.log_in(&console.token).await;
    service.execute("update onceward.pass set expires_at = now()").await;
    console.page("/", &cookie).await.is(303);
}

#[tokio::test]
async fn a_kept_demo_prints_a_working_link_to_one_console_and_lends_its_servers() {
    let service = Service::new(ONCEWARD, "demo").await;
    let mut demo = service.spawn_plain(&["demo", "--keep"]);
    eventually_within(3 * DEADLINE, "the demo's invitation", async || {
        assert_eq!(demo.exit_status(), None);
        ensure!(demo.log().contains("Ctrl-C"), "not yet");
        Ok(())
    })
    .await;
    let log = demo.log();
    let links: Vec<_> =
        log.split_whitespace().filter(|word| word.contains("/login?code=")).collect();
    let [link] = links[..] else { panic!("{log}") };
    let cookie = send(http_client().get(link)).await.is(303).cookie();
    eventually("the front page of all three services", async || {
        let front = http_client().get(link.split("login").next().unwrap());
        let page = send(front.header("cookie", &cookie)).await.is(200).text;
        ensure!(page.contains("2 errors, 1 delivery") && page.contains("3 of 3"), "{page}");
        Ok(())
    })
    .await;

    let source = log.lines().find_map(|line| line.trim().strip_prefix("source ")).expect("source");
    assert_eq!(std::fs::metadata(source).unwrap().permissions().mode() & 0o777, 0o600);
    let script = r#"PATH=/nowhere; . "$1"; psql "$DATABASE_URL" -c 'select 1' &&
        ! "$2" status && "$2" migrate && echo "$AMQP_URL""#;
    let program = Path::new(ONCEWARD).file_name().unwrap();
    let mut shell = tokio::process::Command::new("/bin/sh");
    shell.env_clear().args(["-c", script, "sh", source]).arg(program);
    let output = shell.output().await.unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("is not installed"), "{output:?}");
    let printed = String::from_utf8_lossy(&output.stdout);
    assert_eq!(printed.lines().last(), Some(service.amqp_url()));

    assert_eq!(demo.terminate().await.code(), Some(0));
    assert!(!std::fs::exists(source).unwrap());
}

#[tokio::test]
async fn with_no_service_set_one_server_covers_all_but_a_services_token_does_not() {
    let service = installed().await;
    service.enqueue(KIND, "ours", "{}").await;
    service.execute("select onceward.enqueue('neighbour', 'note.send', 'theirs', '{}')").await;
    let narrow = token(&service, "team", "operator").await;
    service.write("onceward.toml", "");
    let mut console = Console::of(&service).await;
    console.get("/operations").await.says(">ours<").says(">theirs<");
    console.get("/v1/inbox/a/b").await.fails_with(400, "name one with `to`");

    console.token = narrow;
    assert!(!console.get("/operations").await.says(">ours<").text.contains(">theirs<"));
    console.post("/v1/decisions/traffic/pause", json!({"service": "neighbour"})).await.is(404);
}

#[tokio::test]
async fn no_secret_is_stored_listed_or_logged() {
    let service = installed().await;
    let console = Console::of(&service).await;
    let (cookie, link) = (console.log_in(&console.token).await, link(&service, "15m").await);
    let rows = "select t::text from onceward.token t union all select p::text from onceward.pass p";
    let rows: Vec<String> = sqlx::query_scalar(rows).fetch_all(service.pool()).await.unwrap();
    assert_eq!(rows.len(), 3);
    let kept = rows.concat()
        + &service.cli(&["token", "list"]).await.success().stdout
        + &console.server.log();
    for secret in [&console.token, &cookie, &link] {
        let random = secret.rsplit('_').next().unwrap();
        assert!(
            random.len() == 64 && !kept.contains(random) && !kept.contains(&hex::encode(random))
        );
    }
}

#[tokio::test]
async fn behind_tls_the_cookie_is_secure_and_a_login_leads_only_to_our_own_pages() {
    let mut service = installed().await;
    service.set_env("ONCEWARD_PUBLIC_URL", "https://console.example");
    let console = Console::of(&service).await;
    let fields = format!("token={}", console.token);
    send(console.form("/login", &fields)).await.is(403);

    let nexts = [
        ("/errors", "/errors"),
        ("//elsewhere.example", "/"),
        ("/%5Celsewhere.example", "/"),
        ("/%09/elsewhere.example", "/"),
        ("https://elsewhere.example", "/"),
    ];
    for (next, expected) in nexts {
        let login = console.form_from_nowhere(&format!("/login?next={next}"), &fields);
        let reply = send(login.header("origin", "https://console.example")).await.is(303);
        assert_eq!(reply.header("location"), expected);
        assert!(reply.header("set-cookie").contains("HttpOnly; SameSite=Lax; Secure"));
    }
}
