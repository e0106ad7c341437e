//! Puts the frame filter into lapin's transport, above TLS. lapin takes the type of its stream from
//! its reactor, so the reactor is wrapped too.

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

use crate::frame_filter::{FrameFilter, Inbound};
use crate::tls::Tls;

type Socket = AsyncTcpStream<<Tokio as Reactor>::TcpStream>;

/// Connects as lapin would, with the frame filter in place.
pub(crate) async fn connect(
    uri: AMQPUri,
    tls: Option<Tls>,
    properties: ConnectionProperties,
) -> lapin::Result<(Connection, Arc<Inbound>)> {
    let inbound = Arc::<Inbound>::default();
    let tokio = Tokio::current();
    let reactor = FilteredReactor(tokio.clone());
    let runtime = Runtime::new(RuntimeParts::new(tokio.clone(), reactor));
    let (plain, shared) = (Runtime::new(tokio), inbound.clone());
    let open = async move |uri: AMQPUri, _| {
        // lapin's own TLS would trust the system's CAs as well as a private one.
        let tcp = AMQPUri { scheme: AMQPScheme::AMQP, ..uri };
        let mut socket = tcp.connect_async(&plain).await?;
        if let Some(tls) = &tls {
            let connector = tls.connector().map_err(io::Error::other)?;
            socket = socket.into_rustls(&connector, &tls.server_name).await?;
        }
        Ok(AsyncTcpStream::Plain(FilteredSocket::new(socket, shared.clone())))
    };
    let connection = Connection::connector(uri, runtime, open, properties).await?;
    inbound.set_frame_max(connection.configuration().frame_max());
    Ok((connection, inbound))
}

struct FilteredSocket {
    socket: Socket,
    filter: FrameFilter,
    /// The start of a frame whose end has not arrived yet.
    input: Vec<u8>,
    output: Vec<u8>,
    /// How much of `output` lapin has read.
    position: usize,
}

impl FilteredSocket {
    fn new(socket: Socket, inbound: Arc<Inbound>) -> Self {
        let filter = FrameFilter::new(inbound);
        Self { socket, filter, input: Vec::new(), output: Vec::new(), position: 0 }
    }
}

impl AsyncRead for FilteredSocket {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut [u8],
    ) -> Poll<io::Result<usize>> {
        let this = self.get_mut();
        while this.position == this.output.len() {
            this.output.clear();
            this.position = 0;
            match ready!(Pin::new(&mut this.socket).poll_read(cx, buffer))? {
                0 => return Poll::Ready(Ok(0)),
                count => this.input.extend_from_slice(&buffer[..count]),
            }
            this.filter.filter(&mut this.input, &mut this.output);
        }
        let count = (&this.output[this.position..]).read(buffer)?;
        this.position += count;
        Poll::Ready(Ok(count))
    }
}

impl AsyncWrite for FilteredSocket {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.socket).poll_write(cx, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        slices: &[io::IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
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
struct FilteredReactor(Tokio);

impl Reactor for FilteredReactor {
    type TcpStream = FilteredSocket;
    type Sleep = <Tokio as Reactor>::Sleep;

    /// lapin never calls this. It cannot be forwarded, because async-rs keeps the trait bound private.
    fn register<H>(
        &self,
        _: H,
    ) -> io::Result<impl AsyncRead + AsyncWrite + Send + Unpin + 'static> {
        Err::<FilteredSocket, _>(io::ErrorKind::Unsupported.into())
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
    ) -> impl Future<Output = io::Result<FilteredSocket>> + Send + 'static {
        let filtered = |socket| FilteredSocket::new(AsyncTcpStream::Plain(socket), Arc::default());
        self.0.tcp_connect_addr(address).map_ok(filtered)
    }
}
