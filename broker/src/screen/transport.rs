//! Puts the screen into lapin's transport, above TLS. lapin takes the type of its stream from its
//! reactor, hence the wrapper around that.

use std::io::{self, Read};
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use async_rs::traits::Reactor;
use async_rs::util::RuntimeParts;
use async_rs::{Runtime, Tokio};
use futures_util::io::{AsyncRead, AsyncWrite};
use futures_util::{Stream, TryFutureExt};
use lapin::tcp::AMQPUriTcpExt;
use lapin::uri::{AMQPScheme, AMQPUri};
use lapin::{AsyncTcpStream, Connection, ConnectionProperties};

use super::frames::{HEARTBEAT_FRAME, Screen, Withheld};
use super::weight::Weight;
use crate::tls::Tls;

type Socket = AsyncTcpStream<<Tokio as Reactor>::TcpStream>;

/// Connects as lapin would, with the screen in place.
pub(crate) async fn connect(
    uri: AMQPUri,
    tls: Option<Tls>,
    properties: ConnectionProperties,
) -> lapin::Result<(Connection, Withheld)> {
    let withheld = Withheld::default();
    let tokio = Tokio::current();
    let reactor = ScreenedReactor(tokio.clone());
    let runtime = Runtime::new(RuntimeParts::new(tokio.clone(), reactor));
    let (plain, shared) = (Runtime::new(tokio), withheld.clone());
    let open = async move |uri: AMQPUri, _| {
        // lapin's own TLS would trust the system's authorities beside a private one.
        let tcp = AMQPUri { scheme: AMQPScheme::AMQP, ..uri };
        let mut socket = tcp.connect_async(&plain).await?;
        if let Some(tls) = &tls {
            let connector = tls.connector().map_err(io::Error::other)?;
            socket = socket.into_rustls(&connector, &tls.server_name).await?;
        }
        Ok(AsyncTcpStream::Plain(Screened::new(socket, shared.clone())))
    };
    let connection = Connection::connector(uri, runtime, open, properties).await?;
    withheld.set_frame_max(connection.configuration().frame_max());
    Ok((connection, withheld))
}

struct Screened {
    socket: Socket,
    screen: Screen,
    /// The start of a frame whose end has not come yet.
    partial: Vec<u8>,
    cleared: Vec<u8>,
    /// How much of `cleared` lapin has read.
    read: usize,
    weight: Arc<Weight>,
    /// Whether lapin has written since it last read.
    has_written: bool,
}

impl Screened {
    fn new(socket: Socket, withheld: Withheld) -> Self {
        Self {
            socket,
            weight: withheld.weight.clone(),
            has_written: false,
            screen: Screen::new(withheld),
            partial: Vec::new(),
            cleared: Vec::new(),
            read: 0,
        }
    }

    fn note_write(&mut self) {
        self.has_written = true;
        self.weight.wake_reader();
    }
}

impl AsyncRead for Screened {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut [u8],
    ) -> Poll<io::Result<usize>> {
        let this = self.get_mut();
        while this.read == this.cleared.len() {
            this.cleared.clear();
            this.read = 0;
            let has_written = std::mem::take(&mut this.has_written);
            if this.weight.is_past_bound(cx.waker()) {
                if !has_written {
                    return Poll::Pending;
                }
                // The broker's heartbeats are among the unread, so lapin's own are echoed.
                this.cleared.extend(HEARTBEAT_FRAME);
                break;
            }
            match ready!(Pin::new(&mut this.socket).poll_read(cx, buffer))? {
                0 => return Poll::Ready(Ok(0)),
                count => this.partial.extend_from_slice(&buffer[..count]),
            }
            this.screen.pass(&mut this.partial, &mut this.cleared);
        }
        let count = (&this.cleared[this.read..]).read(buffer)?;
        this.read += count;
        Poll::Ready(Ok(count))
    }
}

impl AsyncWrite for Screened {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.note_write();
        Pin::new(&mut self.socket).poll_write(cx, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        slices: &[io::IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        self.note_write();
        Pin::new(&mut self.socket).poll_write_vectored(cx, slices)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_flush(cx)
    }

    fn poll_close(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_close(cx)
    }
}

#[derive(Clone, Debug)]
struct ScreenedReactor(Tokio);

impl Reactor for ScreenedReactor {
    type TcpStream = Screened;
    type Sleep = <Tokio as Reactor>::Sleep;

    /// lapin registers no sockets, and the bound needed to pass one on is private to async-rs.
    fn register<H>(
        &self,
        _: H,
    ) -> io::Result<impl AsyncRead + AsyncWrite + Send + Unpin + 'static> {
        Err::<Screened, _>(io::ErrorKind::Unsupported.into())
    }

    fn sleep(&self, duration: Duration) -> Self::Sleep {
        self.0.sleep(duration)
    }

    fn interval(&self, period: Duration) -> impl Stream<Item = Instant> + Send + 'static {
        self.0.interval(period)
    }

    fn tcp_connect_addr(
        &self,
        address: SocketAddr,
    ) -> impl Future<Output = io::Result<Screened>> + Send + 'static {
        let screened = |socket| Screened::new(AsyncTcpStream::Plain(socket), Withheld::default());
        self.0.tcp_connect_addr(address).map_ok(screened)
    }
}
