//! Operations that arrive by HTTP: the five repeats, the status URL, and the server's bounds.

use futures_util::future::{join_all, select_all};
use onceward_tests::{Answer, HttpServer, KIND, Pair, Service, eventually_eq};
use reqwest::Method;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::{Console, Reply, send, token};
use crate::ONCEWARD;

const ORDER: &str = r#"{"total": 12}"#;

async fn intake(service: &Service, caller: &str) -> Console {
    Console { server: service.start("serve").await, token: token(service, caller, "sender").await }
}

async fn submit(intake: &Console, key: &str, body: impl Into<reqwest::Body>) -> Reply {
    let request = intake.anonymous(Method::POST, &format!("/v1/operations/{KIND}"));
    send(request.bearer_auth(&intake.token).header("idempotency-key", key).body(body)).await
}

/// Opens a connection, and writes the head of a request and the start of its body.
async fn begin(intake: &Console, framing: &str, start: &[u8]) -> TcpStream {
    let mut stream = connect(intake).await;
    let head = format!(
        "POST /v1/operations/{KIND} HTTP/1.1\r\nhost: x\r\nauthorization: Bearer {}\r\nidempotency-key: k\r\nconnection: close\r\n{framing}\r\n\r\n",
        intake.token
    );
    stream.write_all(&[head.as_bytes(), start].concat()).await.unwrap();
    stream
}

async fn connect(intake: &Console) -> TcpStream {
    TcpStream::connect(intake.server.url("").trim_start_matches("http://")).await.unwrap()
}

async fn answer(mut stream: TcpStream) -> String {
    let mut answer = String::new();
    stream.read_to_string(&mut answer).await.unwrap();
    answer
}

#[tokio::test]
async fn every_kind_of_repeat_ends_as_one_operation_until_it_is_purged() {
    let pair = Pair::new(ONCEWARD).await;
    let (sender, mut intake) = (&pair.sender, intake(&pair.sender, "shop").await);
    let at_once = join_all((0..8).map(|_| submit(&intake, "../a b", ORDER))).await;
    let accepted: Vec<_> = at_once
        .into_iter()
        .filter(|reply| reply.status != 409)
        .map(|reply| reply.is(202))
        .collect();
    assert_eq!(
        accepted.iter().filter(|reply| reply.header("idempotent-replayed").is_empty()).count(),
        1
    );
    let location = accepted[0].header("location");
    assert_eq!(intake.get(location).await.is(200).json()["deliveries"][0]["state"], "pending");
    submit(&intake, "../a b", r#"{"total": 13}"#).await.fails_with(422, "another type or payload");

    let mut first = sender.pool().begin().await.unwrap();
    let uncommitted = sqlx::query("select onceward.enqueue($1, $2, 'shop/slow', $3)");
    uncommitted.bind(sender.name()).bind(KIND).bind(ORDER).execute(&mut *first).await.unwrap();
    submit(&intake, "slow", ORDER).await.fails_with(409, "still being stored");
    first.rollback().await.unwrap();

    let _workers = pair.start().await;
    pair.completed(1).await;
    let repeat = submit(&intake, r#""../a b""#, ORDER).await.is(202);
    assert_eq!(
        [repeat.header("idempotent-replayed"), repeat.header("location")],
        ["true", location]
    );
    assert_eq!(repeat.json()["deliveries"][0]["result"], 1);

    let shop = std::mem::replace(&mut intake.token, token(sender, "kiosk", "sender").await);
    intake.get(location).await.is(404);
    assert_eq!(submit(&intake, "../a b", "{}").await.is(202).header("idempotent-replayed"), "");
    pair.completed(2).await;

    intake.token = shop;
    pair.send_with("[retention]\noperations = '0s'\nattempt_logs = '0s'");
    sender.cli(&["purge"]).await.success();
    assert_eq!(submit(&intake, "../a b", ORDER).await.is(202).header("idempotent-replayed"), "");
    sender.wait_for_deliveries("completed", 1).await;
    assert_eq!(pair.receiver.count("ledger").await, 2, "the inbox still remembers it");
}

#[tokio::test]
async fn the_status_url_says_uncertain_when_nobody_knows() {
    let endpoint = HttpServer::answering([Answer::drop_connection()]).await;
    let service = Service::new(ONCEWARD, "shop").await.install().await;
    service.configure(&format!("[send.'{KIND}']\nurl = '{}'", endpoint.url("/")));
    let (intake, _relay) = (intake(&service, "till").await, service.start("relay").await);
    let accepted = submit(&intake, "k", b"\xff\0".to_vec()).await.is(202);
    let state = async || {
        intake.get(accepted.header("location")).await.json()["deliveries"][0]["state"].clone()
    };
    eventually_eq("the state", "uncertain", state).await;
    assert_eq!(endpoint.requests()[0].body, b"\xff\0");
}

#[tokio::test]
async fn what_is_past_a_limit_is_refused_by_name_and_nothing_is_stored() {
    let service = Service::new(ONCEWARD, "shop").await.install().await;
    let intake = intake(&service, "till").await;
    let (stalled, silent) =
        (begin(&intake, "content-length: 10", b"half").await, connect(&intake).await);

    intake
        .post(&format!("/v1/operations/{KIND}"), 1.into())
        .await
        .fails_with(400, "Idempotency-Key");
    submit(&intake, &"k".repeat(251), ORDER)
        .await
        .fails_with(400, "the limit for this token is 250");
    let declared = answer(begin(&intake, "content-length: 8388609", b"").await).await;
    let chunk = [b"800001\r\n", &vec![b'x'; 0x80_0001][..]].concat();
    let undeclared = answer(begin(&intake, "transfer-encoding: chunked", &chunk).await).await;
    for refusal in [declared, undeclared] {
        assert!(refusal.starts_with("HTTP/1.1 413") && refusal.contains("8388608"), "{refusal}");
    }

    let padding = format!("cookie: {}", "x".repeat(70_000));
    let refusal = answer(begin(&intake, &padding, b"").await).await;
    assert!(refusal.starts_with("HTTP/1.1 431") && refusal.contains("64 KiB"), "{refusal}");

    let mut crowd = Vec::new();
    for _ in 0..512 {
        crowd.push(connect(&intake).await);
    }
    let refusal = answer(connect(&intake).await).await;
    assert!(refusal.contains("limit of 512 connections"), "{refusal}");
    drop(crowd);

    answer(silent).await;
    let refusal = answer(stalled).await;
    assert!(refusal.starts_with("HTTP/1.1 408") && refusal.contains("15s"), "{refusal}");
    assert_eq!(service.json(&["status"]).await["outbox"]["pending"], 0);
    submit(&intake, &"k".repeat(250), vec![b'x'; 8 << 20]).await.is(202);
}

#[tokio::test]
async fn a_body_that_no_handler_could_decode_is_refused_and_spends_no_key() {
    let service = Service::new(ONCEWARD, "shop").await.install().await;
    let intake = intake(&service, "till").await;
    let post = async |(name, value): (&str, &str), body: &[u8]| {
        let request = intake.anonymous(Method::POST, &format!("/v1/operations/{KIND}"));
        let request = request.bearer_auth(&intake.token).header("idempotency-key", "k");
        send(request.header(name, value).body(body.to_vec())).await
    };
    let wide: Vec<u8> = ORDER.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let json = ("content-type", "application/json");
    post(("content-encoding", "gzip"), b"\x1f\x8b").await.fails_with(415, "content-encoding: gzip");
    post(json, &wide).await.fails_with(415, "UTF-16");
    post(("accept", "*/*"), &[b"\xff\xfe", &wide[..]].concat()).await.fails_with(415, "UTF-16");
    post(json, b"\"caf\xe9\"").await.fails_with(415, "not UTF-8");
    let coded =
        answer(begin(&intake, "transfer-encoding: gzip, chunked", b"0\r\n\r\n").await).await;
    assert!(coded.starts_with("HTTP/1.1 415"), "{coded}");

    let first = post(("content-type", "text/plain; charset=utf-16"), &wide).await.is(202);
    assert_eq!(first.header("idempotent-replayed"), "");
}

#[tokio::test]
async fn only_bytes_that_have_arrived_take_up_room() {
    let service = Service::new(ONCEWARD, "shop").await.install().await;
    let intake = intake(&service, "till").await;
    let (whole, mut paused) = ("content-length: 8388608\r\nexpect: 100-continue", Vec::new());
    for framing in [whole, "transfer-encoding: chunked\r\nexpect: 100-continue"].repeat(8) {
        let mut stream = begin(&intake, framing, b"").await;
        // The server says this once it is reading the body.
        let mut go_on = *b"HTTP/1.1 100 Continue\r\n\r\n";
        stream.read_exact(&mut go_on).await.unwrap();
        assert!(go_on.starts_with(b"HTTP/1.1 100"));
        paused.push(stream);
    }
    submit(&intake, "small", ORDER).await.is(202);

    // Together they are over the limit, and none is complete.
    let mut uploads = Vec::new();
    for size in [(8 << 20) - 1; 8].into_iter().chain([100]) {
        let stream = begin(&intake, "content-length: 8388608", &vec![b'x'; size]).await;
        uploads.push(Box::pin(answer(stream)));
    }
    let (refusal, _, others) = select_all(uploads).await;
    assert!(refusal.starts_with("HTTP/1.1 503") && refusal.contains("64 MiB"), "{refusal}");
    drop(others);
    let large = async || submit(&intake, "large", vec![b'x'; 1 << 20]).await.status;
    eventually_eq("the answer once there is room", 202, large).await;
}

#[tokio::test]
async fn a_caller_that_prefers_to_wait_gets_the_outcome_or_else_the_usual_answer() {
    let pair = Pair::new(ONCEWARD).await;
    let intake = intake(&pair.sender, "shop").await;
    let preferring = async |method, path: &str, wait: &str| {
        let request = intake.anonymous(method, path).bearer_auth(&intake.token).body(ORDER);
        send(request.header("idempotency-key", "k").header("prefer", wait)).await
    };
    let path = format!("/v1/operations/{KIND}");
    let early = preferring(Method::POST, &path, "wait=1").await.is(202);
    assert_eq!(early.header("preference-applied"), "wait=1");
    assert_eq!(early.json()["deliveries"][0]["state"], "pending");

    let (repeat, followed, _workers) = tokio::join!(
        preferring(Method::POST, &path, "respond-async, wait=600"),
        preferring(Method::GET, early.header("location"), "wait=600"),
        pair.start(),
    );
    for reply in [repeat.is(200), followed.is(200)] {
        assert_eq!(reply.header("preference-applied"), "wait=20");
        let delivery = reply.json()["deliveries"][0].take();
        assert_eq!((&delivery["state"], &delivery["result"]), (&"completed".into(), &1.into()));
    }
}
