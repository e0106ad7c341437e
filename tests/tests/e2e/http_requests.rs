//! The form of a request: its method, URL and key, a step's own meanings, TLS and proxies.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, mpsc};

use onceward_tests::{
    Answer, Authority, HttpServer, Service, assert_contains, each, eventually_eq,
};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use serde_json::{Value, json};

use crate::ONCEWARD;
use crate::http_destinations::{charging, key, stop};

const CHARGE: &str = "card.charge";

async fn sender(terms: &str) -> Service {
    let sender = Service::new(ONCEWARD, "billing").await.install().await;
    configure(&sender, terms);
    sender
}

fn configure(sender: &Service, terms: &str) {
    sender.configure(&format!("[send.'{CHARGE}']\nbackoff_min = '20ms'\n{terms}"));
}

pub(crate) async fn enqueue_with(sender: &Service, kind: &str, id: &str, headers: Value) {
    let query = sqlx::query("select onceward.enqueue($1, $2, $3, '{}', headers => $4)");
    let query = query.bind(sender.name()).bind(kind).bind(id).bind(headers);
    query.execute(sender.pool()).await.unwrap();
}

#[tokio::test]
async fn every_attempt_and_check_has_the_steps_method_path_and_key() {
    let api = HttpServer::answering([503, 404, 201].map(Answer::status)).await;
    let url = api.url("/customers/{header.customer}/charges/{id}");
    let sender = sender(&format!(
        "url = '{url}?for={{header.customer}}'\nstatus_url = '{url}'\nmethod = 'PUT'
        key_header = 'X-Request-Id'\nkey = '{{sender}}:{{id}}'\nreplay = 'idempotent'"
    ))
    .await;
    let _relay = sender.start("relay").await;
    enqueue_with(&sender, CHARGE, "ch 1", json!({"customer": "../a&b"})).await;
    assert_eq!(sender.wait_for_state("ch 1", "completed").await["destination"], url);

    let requests = api.requests();
    let path = "/customers/..%2Fa%26b/charges/ch%201";
    let put = format!("PUT {path}?for=..%2Fa%26b");
    let lines = Vec::from_iter(requests.iter().map(|it| format!("{} {}", it.method, it.path)));
    assert_eq!(lines, [put.clone(), format!("GET {path}"), put]);
    assert_eq!(requests[0].headers, requests[2].headers);
    assert_eq!(requests[0].header("x-request-id"), Some(&*format!("{}:ch%201", sender.name())));
    assert_eq!(requests[0].header("idempotency-key"), None);

    let unusable = [
        ("none", json!({}), "has no header \"customer\""),
        ("empty", json!({"customer": ""}), "is empty"),
        ("up", json!({"customer": ".."}), "{header.customer} is \".\" or \"..\""),
        (".", json!({"customer": "a"}), "{id} is \".\" or \"..\""),
    ];
    for (id, headers, reason) in unusable {
        enqueue_with(&sender, CHARGE, id, headers).await;
        assert_contains!(sender.wait_for_state(id, "failed").await["detail"], reason);
    }
    assert_eq!(api.requests().len(), 3);
}

#[tokio::test]
async fn a_step_gives_statuses_its_own_meanings() {
    let api = HttpServer::start(|request| Answer::status(key(request).parse().unwrap())).await;
    let terms = "max_attempts = 3\nresponses = { 409 = 'completed', 404 = 'rejected', \
        422 = 'unknown', 503 = 'not_applied', 200 = 'refused' }";
    let (_relay, sender) = charging(&api, terms, &["409", "404", "422", "503", "200"]).await;
    for (id, state, stopped) in [
        ("409", "completed", json!([null, ["completed"]])),
        ("404", "rejected", json!([null, ["rejected"]])),
        ("422", "uncertain", json!(["replay_not_allowed", ["unknown"]])),
        ("503", "failed", json!(["exhausted", ["not_applied", "not_applied", "not_applied"]])),
        ("200", "failed", json!(["refused", ["refused"]])),
    ] {
        assert_eq!(stop(&sender.wait_for_state(id, state).await), stopped);
    }
    sender.cli(&["audit"]).await.success();
}

#[tokio::test]
async fn a_request_in_doubt_is_not_repeated_under_another_key() {
    let api = HttpServer::answering([Answer::status(503).header("Retry-After", "3600")]).await;
    let terms = format!("url = '{}'\nreplay = 'idempotent'", api.url("/charges"));
    let sender = sender(&terms).await;
    let mut relay = sender.start("relay").await;
    sender.enqueue(CHARGE, "ch-1", "{}").await;
    let reason = async || sender.delivery("ch-1").await["reason"].take();
    eventually_eq("a replay is waiting", "unknown", reason).await;
    relay.terminate().await;
    configure(&sender, &format!("{terms}\nkey = '{{uuid}}'"));
    let _relay = sender.start("relay").await;

    sender.execute("update onceward.delivery set due_at = now()").await;
    let delivery = sender.wait_for_state("ch-1", "uncertain").await;
    assert_eq!(stop(&delivery), json!(["url_changed", ["unknown"]]));
}

#[tokio::test]
async fn a_setting_that_cannot_work_is_refused_by_name() {
    let sender = Service::new(ONCEWARD, "billing").await;
    let url = "url = 'https://pay.example/'";
    for (terms, complaint) in [
        ("url = 'https://{header.shop}.example/'".to_owned(), "only in its path and query"),
        ("url = 'https://pay.example/{customer}'".to_owned(), "{customer} is not a placeholder"),
        (format!("{url}\nkey = '{{sender}}'"), "key must have {id} or {uuid}"),
        (format!("{url}\nkey_header = 'Content-Length'"), "key_header cannot be"),
        (format!("{url}\nmethod = 'GET'"), "PATCH"),
        (format!("{url}\nresponses = {{ 4xx = 'rejected' }}"), "\"4xx\" is not a status"),
        (format!("{url}\nresponses = {{ 42 = 'rejected' }}"), "42 is not a status"),
        ("to = ['billing']\nmethod = 'PUT'".to_owned(), "method needs a url"),
    ] {
        configure(&sender, &terms);
        assert_contains!(sender.cli(&["topology", "--print"]).await.exited(2).stderr, complaint);
    }
}

#[tokio::test]
async fn the_environments_proxy_is_used_and_named_but_never_for_loopback() {
    let api = HttpServer::answering([Answer::status(201)]).await;
    let proxy = HttpServer::answering([Answer::status(502)]).await;
    let local = format!("[send.local]\nurl = '{}'", api.url("/").replace("//", "//me:p%40ss@"));
    let mut sender = sender(&format!("url = 'http://pay.invalid/charges'\n{local}")).await;
    sender.set_env("HTTP_PROXY", &proxy.url("").replace("//", "//user:hush@"));
    sender.set_env("NO_PROXY", "other.invalid");
    let _relay = sender.start("relay").await;
    sender.enqueue(CHARGE, "far", "{}").await;
    sender.enqueue("local", "near", "{}").await;

    sender.wait_for_state("near", "completed").await;
    assert_eq!(api.requests()[0].header("authorization"), Some("Basic bWU6cEBzcw=="));
    let delivery = sender.wait_for_state("far", "uncertain").await;
    let detail = format!("HTTP 502, through the proxy {}", proxy.url(""));
    assert_eq!(each(&delivery["attempts"], "detail"), [detail]);
    let [request] = &proxy.requests()[..] else { panic!("{:#?}", proxy.requests()) };
    assert_eq!(request.path, "http://pay.invalid/charges");
    assert_eq!(request.header("proxy-authorization"), Some("Basic dXNlcjpodXNo"));
}

/// Serves HTTPS, also inside a tunnel that a client asks it for. Passes on each request's first line.
fn serve_tls(authority: &Authority) -> (String, mpsc::Receiver<String>) {
    let certificate = CertificateDer::from_pem_file(authority.path("api.pem")).unwrap();
    let key = PrivateKeyDer::from_pem_file(authority.path("api.key")).unwrap();
    #[allow(deprecated, reason = "ring is the provider that the workspace is built with")]
    let provider = rustls::crypto::ring::default_provider().into();
    let config = rustls::ServerConfig::builder_with_provider(provider);
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = Arc::new(config.with_single_cert(vec![certificate], key).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, (seen, lines)) = (listener.local_addr().unwrap(), mpsc::channel());
    let read_head = move |stream: &mut dyn Read| {
        let lines = BufReader::new(stream).lines().map_while(Result::ok);
        let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
        head.into_iter().take(1).for_each(|line| seen.send(line).unwrap());
    };
    std::thread::spawn(move || {
        let mut open = Vec::new();
        for mut socket in listener.incoming().map_while(Result::ok) {
            let mut first = [0];
            if socket.peek(&mut first).is_ok() && first == *b"C" {
                read_head(&mut socket);
                socket.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
            }
            let session = rustls::ServerConnection::new(config.clone()).unwrap();
            let mut stream = rustls::StreamOwned::new(session, socket);
            read_head(&mut stream);
            // This fails if the client has turned the certificate down.
            let _ = stream.write_all(b"HTTP/1.1 204 No Content\r\n\r\n");
            open.push(stream);
        }
    });
    (address.to_string(), lines)
}

#[tokio::test]
async fn https_works_directly_and_through_a_tunnel_and_only_with_a_trusted_certificate() {
    let (trusted, other) = (Authority::issuing(&["api"]), Authority::issuing(&["api"]));
    let ((address, lines), (untrusted, leaked)) = (serve_tls(&trusted), serve_tls(&other));
    let mut sender = sender(&format!(
        "url = 'https://{address}/direct'\n[send.far]\nurl = 'https://pay.invalid/tunnelled'
        [send.untrusted]\nurl = 'https://{untrusted}/'\ndeadline = '1ms'"
    ))
    .await;
    sender.set_env("SSL_CERT_FILE", &trusted.path("ca.pem"));
    sender.set_env("HTTPS_PROXY", &format!("http://{address}"));
    sender.set_env("NO_PROXY", "other.invalid");
    let _relay = sender.start("relay").await;
    for kind in [CHARGE, "far"] {
        sender.enqueue(kind, kind, "{}").await;
        sender.wait_for_state(kind, "completed").await;
    }
    assert_eq!(
        Vec::from_iter(lines.try_iter()),
        ["POST /direct HTTP/1.1", "CONNECT pay.invalid:443 HTTP/1.1", "POST /tunnelled HTTP/1.1"]
    );
    sender.enqueue("untrusted", "untrusted", "{}").await;
    assert_contains!(sender.wait_for_state("untrusted", "failed").await["detail"], "certificate");
    assert_eq!(leaked.try_iter().count(), 0);
}

/// Cargo would merge our features of reqwest with the application's, whose `Client::new()` would
/// then panic for lack of a TLS provider.
#[test]
fn the_relay_brings_no_reqwest_into_an_application() {
    let mut tree = std::process::Command::new(env!("CARGO"));
    tree.args(["tree", "--offline", "--edges=normal", "--prefix=none", "--all-features"]);
    let output = tree.args(["--package", "onceward-producer"]).output().unwrap();
    let crates = String::from_utf8(output.stdout).unwrap();
    assert!(crates.contains("\nhyper v"), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(!crates.contains("\nreqwest v"), "{crates}");
}
