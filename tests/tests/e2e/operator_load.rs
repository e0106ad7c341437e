//! An operator's reads are bounded, and never hold up traffic.

use futures_util::future::{join_all, select_all};
use onceward_tests::{KIND, Pair, Service, Worker, assert_contains, eventually_eq, http_client};
use reqwest::{Method, RequestBuilder};
use sqlx::PgTransaction;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};

use crate::ONCEWARD;

/// The sessions that wait for the lock that [`block_reads`] takes.
const BLOCKED: &str = "pg_locks where not granted and relation = 'onceward.error_record'::regclass
    and database = (select oid from pg_database where datname = current_database())";

struct Server {
    process: Worker,
    token: String,
}

impl Server {
    async fn of(service: &Service) -> Self {
        let made = service.json(&["token", "create", "on-call", "--role", "operator"]).await;
        Self {
            process: service.start("serve").await,
            token: made["token"].as_str().unwrap().into(),
        }
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        http_client().request(method, self.process.url(path)).bearer_auth(&self.token)
    }

    async fn submit(&self, key: &str) -> u16 {
        let request = self.request(Method::POST, &format!("/v1/operations/{KIND}"));
        status(request.header("idempotency-key", key).body("{}")).await
    }

    /// Starts a download, and reads no more than its status.
    async fn stall(&self, path: &str) -> (u16, TcpStream) {
        let token = &self.token;
        self.begin(&format!(
            "GET {path} HTTP/1.1\r\nhost: x\r\nauthorization: Bearer {token}\r\n\r\n"
        ))
        .await
    }

    /// Sends the head of a request, and reads the status of the answer.
    async fn begin(&self, head: &str) -> (u16, TcpStream) {
        let (socket, url) = (TcpSocket::new_v4().unwrap(), self.process.url(""));
        socket.set_recv_buffer_size(4096).unwrap();
        let address = url.trim_start_matches("http://").parse().unwrap();
        let mut stream = socket.connect(address).await.unwrap();
        stream.write_all(head.as_bytes()).await.unwrap();
        let mut start = [0; "HTTP/1.1 200".len()];
        stream.read_exact(&mut start).await.unwrap();
        (str::from_utf8(&start[9..]).unwrap().parse().unwrap(), stream)
    }
}

async fn status(request: RequestBuilder) -> u16 {
    request.send().await.unwrap().status().as_u16()
}

/// Makes every read of the error store take as long as the transaction stays open.
async fn block_reads(service: &Service) -> PgTransaction<'static> {
    service.pool().begin_with("begin; lock table onceward.error_record").await.unwrap()
}

#[tokio::test]
async fn slow_reads_leave_connections_for_the_intake_the_probe_and_decisions() {
    let service = Service::new(ONCEWARD, "orders").await.install().await;
    let (server, lock) = tokio::join!(Server::of(&service), block_reads(&service));
    let ask =
        |path| tokio::spawn(join_all((0..14).map(|_| server.request(Method::GET, path).send())));

    let searches = ask("/v1/errors?contains=x");
    eventually_eq("the searches are running", 2, async || service.count(BLOCKED).await).await;
    assert_eq!(status(server.request(Method::GET, "/v1/operations")).await, 200);
    let lists = ask("/v1/errors");
    eventually_eq("the lists are running too", 6, async || service.count(BLOCKED).await).await;

    assert_eq!(server.submit("beside").await, 202);
    let own = format!("/v1/operations/{}/on-call/beside", service.name());
    assert_eq!(status(server.request(Method::GET, &own)).await, 200);
    assert_eq!(server.process.readyz().await, Some(200));
    assert_eq!(status(server.request(Method::POST, "/v1/decisions/traffic/pause")).await, 200);
    assert_eq!(service.count(BLOCKED).await, 6);

    // PostgreSQL reports this as it reports a statement timeout.
    service.execute(&format!("select pg_cancel_backend(pid) from {BLOCKED}")).await;
    lock.rollback().await.unwrap();
    let mut stopped = 0;
    for answer in searches.await.unwrap().into_iter().chain(lists.await.unwrap()) {
        let text = answer.unwrap().text().await.unwrap();
        stopped += usize::from(text.contains("took too long") && text.contains("Narrow it"));
    }
    assert_eq!(stopped, 6);
}

#[tokio::test]
async fn clients_that_stop_reading_hold_a_bounded_amount_of_memory() {
    let Pair { receiver: service, sender: _sender } = Pair::new(ONCEWARD).await;
    let large = "x".repeat(8_000_000);
    service.enqueue(KIND, "large", &large).await;
    let (server, _consumer) = tokio::join!(Server::of(&service), service.start("consume"));
    service.publish("large", &large[..5_000_000]).await;
    service.wait_for_errors(1).await;

    for (path, allowed) in [("/operation/payload?id=large", 8), ("/v1/errors/export", 4)] {
        let mut stalled = Vec::new();
        for _ in 0..allowed {
            let (status, stream) = server.stall(path).await;
            assert_eq!(status, 200, "{path}");
            stalled.push(stream);
        }
        assert_eq!(server.stall(path).await.0, 503, "{path}");
        assert_eq!(status(server.request(Method::GET, "/v1/status")).await, 200);
        assert_eq!(server.submit("beside").await, 202);
        drop(stalled);
        eventually_eq("the memory is free again", 200, async || server.stall(path).await.0).await;
    }
}

#[tokio::test]
async fn a_command_that_runs_out_of_time_says_what_to_do() {
    let mut service = Service::new(ONCEWARD, "billing").await.install().await;
    service.set_env("PGOPTIONS", "-c statement_timeout=1s");
    let _lock = block_reads(&service).await;
    let stderr = service.cli(&["errors", "list", "--contains", "x"]).await.exited(1).stderr;
    assert_contains!(stderr, "statement timeout; narrow the filter");
}

#[tokio::test]
async fn a_filter_by_reason_reads_the_agreement_for_each_route_and_not_for_each_delivery() {
    let pair = Pair::new(ONCEWARD).await;
    let (sender, mut relay) = (&pair.sender, pair.sender.start("relay").await);
    let name = sender.name();
    sender
        .execute(&format!(
            "select count(onceward.enqueue('{name}', '{KIND}', 'op-' || n, '1', not_before => now() + '1 day'))
             from generate_series(1, 300) n"
        ))
        .await;
    eventually_eq("all are routed", 300, async || sender.count("onceward.delivery").await).await;
    relay.terminate().await;
    sender
        .execute(
            "create sequence calls;
             alter function onceward._route_hold rename to _uncounted;
             create function onceward._route_hold(route onceward.route) returns text language plpgsql stable
                as $$ begin perform nextval('public.calls'); return onceward._uncounted(route); end $$",
        )
        .await;
    let matches = async |reason| {
        let listed = sender.json_lines(&["ops", "list", "--reason", reason, "--limit", "1"]).await;
        let counted =
            sender.json(&["ops", "cancel", "--all", "--reason", reason, "--dry-run"]).await;
        (listed.len(), counted["matched"].as_i64().unwrap())
    };

    assert_eq!([matches("overdue").await, matches("delayed").await], [(0, 0), (1, 300)]);
    sender.cli(&["pause"]).await.success();
    assert_eq!([matches("delayed").await, matches("paused").await], [(0, 0), (1, 300)]);
    assert_eq!(sender.count("calls where last_value < 100").await, 1);
}

#[tokio::test]
async fn only_so_many_searches_may_wait_and_only_so_many_large_decisions_may_upload() {
    let service = Service::new(ONCEWARD, "orders").await.install().await;
    let (server, _lock) = tokio::join!(Server::of(&service), block_reads(&service));
    let search = |_| Box::pin(server.request(Method::GET, "/v1/errors?contains=x").send());
    let refused = select_all((0..70).map(search)).await.0.unwrap();
    assert_eq!(refused.headers()["connection"], "close");
    assert_contains!(refused.text().await.unwrap(), "64 searches are already waiting");

    let head = format!(
        "POST /v1/decisions/errors/amend?key=1 HTTP/1.1\r\nhost: x\r\nauthorization: Bearer {}\r\n\
         content-length: 16000000\r\nexpect: 100-continue\r\n\r\n",
        server.token
    );
    let mut uploads = Vec::new();
    for _ in 0..5 {
        uploads.push(server.begin(&head).await);
    }
    assert_eq!(Vec::from_iter(uploads.iter().map(|it| it.0)), [100, 100, 100, 100, 503]);
    assert_eq!(status(server.request(Method::POST, "/v1/decisions/traffic/pause")).await, 200);
    assert_eq!(server.submit("beside").await, 202);
}
