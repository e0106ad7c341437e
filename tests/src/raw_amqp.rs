//! A publisher that writes AMQP frames itself, for messages that no client library would send.

use lapin::uri::AMQPUri;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

const METHOD: u8 = 1;
const HEADER: u8 = 2;
const BODY: u8 = 3;
const FRAME_END: u8 = 0xce;
const EMPTY_TABLE: [u8; 4] = [0; 4];

/// A method's class and number.
type Method = [u8; 2];

/// A connection with one channel, in confirm mode.
#[derive(Debug)]
pub struct RawAmqp {
    socket: TcpStream,
    frame_max: usize,
}

impl RawAmqp {
    /// Connects to the broker. If the URL lists several nodes, it takes the first.
    pub async fn connect(urls: &str) -> Self {
        let url: AMQPUri = urls.split(',').next().unwrap_or(urls).parse().expect("an AMQP URL");
        let (host, user) = (&url.authority, &url.authority.userinfo);
        let socket = TcpStream::connect((&*host.host, host.port)).await.expect("the broker is up");
        let mut raw = Self { socket, frame_max: 0 };
        raw.socket.write_all(b"AMQP\0\0\x09\x01").await.expect("the broker listens");
        raw.expect([10, 10]).await;

        let login = long(format!("\0{}\0{}", user.username, user.password).as_bytes());
        raw.call(0, [10, 11], &[&EMPTY_TABLE, &short(b"PLAIN"), &login, &short(b"en_US")]).await;
        let tune = raw.expect([10, 30]).await;
        raw.frame_max = u32::from_be_bytes([tune[2], tune[3], tune[4], tune[5]]) as usize;
        // Accept the broker's own limits, and turn the heartbeat off.
        raw.call(0, [10, 31], &[&tune[..6], &[0, 0]]).await;
        let vhost = if url.vhost.is_empty() { "/" } else { &url.vhost };
        raw.call(0, [10, 40], &[&short(vhost.as_bytes()), &[0, 0]]).await;
        raw.expect([10, 41]).await;
        raw.call(1, [20, 10], &[&[0]]).await;
        raw.expect([20, 11]).await;
        raw.call(1, [85, 10], &[&[0]]).await;
        raw.expect([85, 11]).await;
        raw
    }

    /// The largest frame that the broker takes.
    pub fn frame_max(&self) -> usize {
        self.frame_max
    }

    /// Publishes with two properties: `message_id`, and `headers` made by [`field`](Self::field).
    pub async fn publish(
        &mut self,
        exchange: &str,
        routing_key: &[u8],
        (message_id, headers): (&[u8], &[u8]),
        body: &[u8],
    ) {
        let mandatory = [1];
        let route: [&[u8]; 4] =
            [&[0, 0], &short(exchange.as_bytes()), &short(routing_key), &mandatory];
        self.call(1, [60, 40], &route).await;
        let (class, size, flags) = ([0, 60, 0, 0], (body.len() as u64).to_be_bytes(), [0x20, 0x80]);
        let header = [&class[..], &size, &flags, &long(headers), &short(message_id)].concat();
        self.send(HEADER, 1, &header).await;
        self.send(BODY, 1, body).await;
        self.expect([60, 80]).await;
    }

    /// One field of a table: a string if `kind` is `S`, or a table of such fields if it is `F`.
    pub fn field(name: &[u8], kind: u8, value: &[u8]) -> Vec<u8> {
        [short(name), vec![kind], long(value)].concat()
    }

    async fn call(&mut self, channel: u8, [class, method]: Method, arguments: &[&[u8]]) {
        let payload = [&[0, class, 0, method], &*arguments.concat()].concat();
        self.send(METHOD, channel, &payload).await;
    }

    async fn send(&mut self, kind: u8, channel: u8, payload: &[u8]) {
        let frame = [&[kind, 0, channel], &*long(payload), &[FRAME_END]].concat();
        self.socket.write_all(&frame).await.expect("the broker listens");
    }

    /// Reads the next frame, which must be this method, and returns its arguments.
    async fn expect(&mut self, [class, method]: Method) -> Vec<u8> {
        let mut preamble = [0; 3];
        self.socket.read_exact(&mut preamble).await.expect("the broker answers");
        let mut rest = vec![0; self.socket.read_u32().await.expect("a size") as usize + 1];
        self.socket.read_exact(&mut rest).await.expect("a whole frame");
        assert!(rest.starts_with(&[0, class, 0, method]), "{}", rest.escape_ascii());
        rest[4..rest.len() - 1].to_vec()
    }
}

fn short(bytes: &[u8]) -> Vec<u8> {
    [&[u8::try_from(bytes.len()).expect("at most 255 bytes")], bytes].concat()
}

fn long(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_be_bytes(), bytes].concat()
}
