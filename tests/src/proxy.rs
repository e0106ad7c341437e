//! A TCP proxy on loopback that breaks the network on demand.

mod trap;

use std::io;
use std::net::Ipv4Addr;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{ReadHalf, WriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinHandle;
use url::Url;

pub use self::trap::Moment;
use self::trap::{Side, Trap};

/// Stands between a client and one server. Dropping it cuts every connection.
#[derive(Debug)]
pub struct Proxy {
    url: String,
    state: Arc<Mutex<State>>,
    acceptor: JoinHandle<()>,
}

#[derive(Debug, Default)]
struct State {
    server: String,
    trap: Option<Trap>,
    /// What becomes of the next connection.
    new: Mode,
    existing: Vec<watch::Sender<Mode>>,
    accepted: usize,
    bytes_to_clients: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Mode {
    #[default]
    Pass,
    /// Nothing gets through, not even that the other side has closed.
    Silence,
    Cut,
}

impl Proxy {
    /// Starts a proxy for the server of a `postgres`, `amqp` or `http` URL, or the first in a list.
    pub async fn to(url: &str) -> Self {
        let first = if url.starts_with("amqp") { url.split(',').next() } else { None };
        let mut url = Url::parse(first.unwrap_or(url)).expect("a URL");
        let server = address(&url);

        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.expect("a port");
        let bound = listener.local_addr().expect("a bound port");
        url.set_ip_host(bound.ip()).expect("a URL with a host");
        url.set_port(Some(bound.port())).expect("a URL with a host");

        let state = Arc::new(Mutex::new(State { server, ..State::default() }));
        let acceptor = tokio::spawn(accept(listener, Arc::clone(&state)));
        Self { url: url.into(), state, acceptor }
    }

    /// The same URL, through the proxy.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Resets every open connection. New ones are not affected.
    pub fn cut(&self) {
        self.state().set_open_connections(Mode::Cut);
    }

    /// Resets the next connection that reaches `moment` once its client has sent `after`, which may
    /// be empty. The trap is set at once, and holds until the returned future ends or is dropped.
    pub fn cut_at(&self, moment: Moment, after: &str) -> impl Future<Output = ()> + use<> {
        let (trap, sprung) = Trap::new(moment, after);
        self.state().trap = Some(trap);
        async { sprung.await.expect("the trap is not replaced") }
    }

    /// Resets every open connection, and leads new ones to the server of another URL.
    pub fn redirect(&self, url: &str) {
        let mut state = self.state();
        state.server = address(&Url::parse(url).expect("a URL"));
        state.set_open_connections(Mode::Cut);
    }

    /// Resets every open connection, and each new one as it arrives, until [`heal`](Self::heal).
    pub fn refuse(&self) {
        let mut state = self.state();
        state.new = Mode::Cut;
        state.set_open_connections(Mode::Cut);
    }

    /// Silences open and new connections. Neither side is told.
    pub fn black_hole(&self) {
        self.black_hole_new();
        self.black_hole_existing();
    }

    /// Silences the open connections for good, as a firewall that has forgotten them does.
    pub fn black_hole_existing(&self) {
        self.state().set_open_connections(Mode::Silence);
    }

    /// Accepts new connections and never answers them, until [`heal`](Self::heal).
    pub fn black_hole_new(&self) {
        self.state().new = Mode::Silence;
    }

    /// Lets new connections through. Silenced ones have lost bytes, and stay silent until cut.
    pub fn heal(&self) {
        self.state().new = Mode::Pass;
    }

    /// Whether any connection is open, and passes bytes.
    pub fn is_in_use(&self) -> bool {
        self.state().existing.iter().any(|link| !link.is_closed() && *link.borrow() == Mode::Pass)
    }

    /// How many connections have arrived so far, whatever became of them.
    pub fn accepted(&self) -> usize {
        self.state().accepted
    }

    /// How many bytes have been passed from the server to its clients.
    pub fn bytes_to_clients(&self) -> usize {
        self.state().bytes_to_clients
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder panics")
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.acceptor.abort();
        self.refuse();
    }
}

impl State {
    fn set_open_connections(&mut self, mode: Mode) {
        // Forget the connections that are cut, so that a later fault cannot revive them.
        self.existing.retain(|link| link.send(mode).is_ok() && mode != Mode::Cut);
    }
}

fn address(url: &Url) -> String {
    let port = url.port_or_known_default().unwrap_or_else(|| match url.scheme() {
        "postgres" | "postgresql" => 5432,
        "amqp" => 5672,
        scheme => panic!("no default port for {scheme}"),
    });
    format!("{}:{port}", url.host_str().expect("a URL with a TCP host"))
}

async fn accept(listener: TcpListener, shared: Arc<Mutex<State>>) {
    loop {
        let (client, _) = listener.accept().await.expect("the proxy accepts");
        let mut state = shared.lock().expect("no holder panics");
        let (control, mode) = watch::channel(state.new);
        state.accepted += 1;
        state.existing.retain(|link| !link.is_closed());
        state.existing.push(control.clone());
        let link = Link { state: Arc::clone(&shared), control, is_primed: AtomicBool::new(false) };
        tokio::spawn(link.carry(client, state.server.clone(), mode));
    }
}

/// One connection through the proxy.
struct Link {
    state: Arc<Mutex<State>>,
    control: watch::Sender<Mode>,
    /// Whether its client has sent what the trap waits for.
    is_primed: AtomicBool,
}

impl Link {
    async fn carry(
        self,
        mut client: TcpStream,
        address: String,
        mut mode: watch::Receiver<Mode>,
    ) -> io::Result<()> {
        // This outlives the future below, so that a silenced connection stays open at the server.
        let mut server = None;
        let pass = async {
            let server = server.insert(TcpStream::connect(address).await?);
            client.set_nodelay(true)?;
            server.set_nodelay(true)?;
            let (client, server) = (client.split(), server.split());
            let up = self.pump(Side::Client, client.0, server.1);
            let down = self.pump(Side::Server, server.0, client.1);
            tokio::try_join!(up, down).map(drop)
        };
        tokio::select! {
            biased;
            _ = mode.wait_for(|mode| *mode != Mode::Pass) => {}
            ended = pass => return ended,
        }
        let _ = mode.wait_for(|mode| *mode == Mode::Cut).await;
        // With no linger, closing sends a reset.
        client.set_zero_linger()?;
        server.map_or(Ok(()), |server| server.set_zero_linger())
    }

    async fn pump(
        &self,
        side: Side,
        mut from: ReadHalf<'_>,
        mut to: WriteHalf<'_>,
    ) -> io::Result<()> {
        let mut bytes = Vec::with_capacity(64 << 10);
        while from.read_buf(&mut bytes).await? > 0 {
            if self.springs_trap(side, &bytes) {
                self.control.send_replace(Mode::Cut);
                return std::future::pending().await;
            }
            to.write_all(&bytes).await?;
            if side == Side::Server {
                self.state.lock().expect("no holder panics").bytes_to_clients += bytes.len();
            }
            bytes.clear();
        }
        to.shutdown().await
    }

    fn springs_trap(&self, side: Side, bytes: &[u8]) -> bool {
        let trap = &mut self.state.lock().expect("no holder panics").trap;
        trap.take_if(|trap| trap.is_touched(side, bytes, &self.is_primed)).is_some_and(Trap::spring)
    }
}
