//! HTTP/1.1 connections to one server, made directly or through the environment's proxy.
//!
//! This uses hyper, and not reqwest. Cargo merges a dependency's features across a whole program,
//! so the TLS feature that we would need could make the application's own `reqwest::Client::new()`
//! panic, and the application's features could change our requests.

use std::error::Error;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use hyper::client::conn::http1::{self, SendRequest};
use hyper::header::{AUTHORIZATION, HOST, HeaderMap, HeaderValue, PROXY_AUTHORIZATION};
use hyper::rt::{Read, Write};
use hyper::{Method, Request, Uri};
use hyper_rustls::HttpsConnector;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use onceward_protocol::text;
use percent_encoding::percent_decode_str;
use rustls::crypto::{CryptoProvider, ring};
use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::BuilderVerifierExt;
use tower_service::Service;
use url::{Position, Url};

use super::lease::LeasedBody;
use super::proxy::Proxy;

/// An idle connection is not used again after this long. Many servers close theirs after 5 seconds.
const IDLE_TIMEOUT: Duration = Duration::from_secs(4);

pub(super) type Connection = SendRequest<LeasedBody>;
type BoxError = Box<dyn Error + Send + Sync>;

pub(super) struct Client {
    /// The server's scheme, host and port.
    origin: Uri,
    connector: HttpsConnector<HttpConnector>,
    tls: Arc<ClientConfig>,
    proxy: Option<Proxy>,
    /// The headers of every request.
    headers: HeaderMap,
    /// Each idle connection, with the time of its last use.
    idle: Mutex<Vec<(Connection, Instant)>>,
    max_idle: usize,
}

impl Client {
    /// A client for the server of `url`, which keeps up to `max_idle` connections for later requests.
    pub(super) fn new(url: &Url, mut headers: HeaderMap, max_idle: usize) -> Result<Self, String> {
        let invalid = |error: &dyn Error| format!("the URL's host is not valid: {error}");
        let origin: Uri = url.origin().ascii_serialization().parse().map_err(|it| invalid(&it))?;
        let host = url[Position::BeforeHost..Position::AfterPort].parse::<HeaderValue>();
        headers.entry(HOST).or_insert(host.map_err(|it| invalid(&it))?);
        if let Some(credentials) = basic_auth(url) {
            headers.insert(AUTHORIZATION, credentials);
        }
        let proxy = Proxy::for_url(url);
        if let Some(credentials) = proxy.as_ref().and_then(Proxy::credentials)
            && !is_https(&origin)
        {
            headers.insert(PROXY_AUTHORIZATION, credentials.clone());
        }
        let needs_tls = is_https(&origin) || proxy.as_ref().is_some_and(|it| is_https(it.uri()));
        let tls = Arc::new(tls(needs_tls).map_err(|error| format!("cannot set up TLS: {error}"))?);
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        tcp.set_keepalive(Some(Duration::from_secs(15)));
        let connector = HttpsConnector::from((tcp, tls.clone()));
        Ok(Self { origin, connector, tls, proxy, headers, idle: Mutex::default(), max_idle })
    }

    /// A request with this client's headers. It fails if the URL is too long.
    pub(super) fn request(
        &self,
        method: Method,
        url: &Url,
        body: LeasedBody,
    ) -> Result<Request<LeasedBody>, String> {
        let path = &url[Position::BeforePath..Position::AfterQuery];
        // A proxy reads a plain request itself, and so needs the whole URL.
        let target = match self.proxy.is_some() && !is_https(&self.origin) {
            true => url.origin().ascii_serialization() + path,
            false => path.to_owned(),
        };
        let request = Request::builder().method(method).uri(target).body(body);
        let mut request = request.map_err(|error| format!("the URL is not valid: {error}"))?;
        request.headers_mut().clone_from(&self.headers);
        Ok(request)
    }

    /// An idle connection, or else a new one. If this fails, nothing has been sent.
    pub(super) async fn connect(&self) -> Result<Connection, String> {
        let reused = {
            let mut idle = self.idle();
            idle.retain(|(connection, since)| {
                !connection.is_closed() && since.elapsed() < IDLE_TIMEOUT
            });
            idle.pop()
        };
        if let Some((mut connection, _)) = reused
            && connection.ready().await.is_ok()
        {
            return Ok(connection);
        }
        self.open().await.map_err(|error| format!("cannot connect: {}", text::chain(&*error)))
    }

    /// Takes back a connection whose response has been read to its end.
    pub(super) fn keep(&self, connection: Connection) {
        let mut idle = self.idle();
        if idle.len() < self.max_idle {
            idle.push((connection, Instant::now()));
        }
    }

    /// Adds the proxy's name, if there is one, to what the attempt log says of a request.
    pub(super) fn explain(&self, detail: String) -> String {
        match &self.proxy {
            Some(proxy) => format!("{detail}, through the proxy {proxy}"),
            None => detail,
        }
    }

    async fn open(&self) -> Result<Connection, BoxError> {
        let (mut connector, origin) = (self.connector.clone(), self.origin.clone());
        match &self.proxy {
            None => handshake(connector.call(origin).await?).await,
            Some(proxy) if !is_https(&origin) => {
                handshake(connector.call(proxy.uri().clone()).await?).await
            }
            Some(proxy) => {
                let mut tunnel = Tunnel::new(proxy.uri().clone(), connector);
                if let Some(credentials) = proxy.credentials() {
                    tunnel = tunnel.with_auth(credentials.clone());
                }
                handshake(HttpsConnector::from((tunnel, self.tls.clone())).call(origin).await?)
                    .await
            }
        }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<(Connection, Instant)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Starts the task that serves a connection. It closes the connection when a request is dropped.
async fn handshake(
    stream: impl Read + Write + Unpin + Send + 'static,
) -> Result<Connection, BoxError> {
    let (connection, driver) = http1::handshake(stream).await?;
    tokio::spawn(driver);
    Ok(connection)
}

/// Uses the application's TLS provider if it has installed one, and never installs one itself. The
/// system's certificates are read only if they are needed, because a small image may have none.
fn tls(is_needed: bool) -> Result<ClientConfig, rustls::Error> {
    #[allow(deprecated, reason = "ring is the provider that lapin and sqlx are built with")]
    let provider =
        CryptoProvider::get_default().cloned().unwrap_or_else(|| ring::default_provider().into());
    let builder =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    let builder = match is_needed {
        true => builder.with_platform_verifier()?,
        false => builder.with_root_certificates(RootCertStore::empty()),
    };
    let mut config = builder.with_no_client_auth();
    config.alpn_protocols = vec![b"http/1.1".to_vec()];
    Ok(config)
}

fn basic_auth(url: &Url) -> Option<HeaderValue> {
    if url.username().is_empty() && url.password().is_none() {
        return None;
    }
    let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    let encoded = BASE64_STANDARD.encode(Vec::from_iter(percent_decode_str(&pair)));
    let mut value = HeaderValue::try_from(format!("Basic {encoded}")).ok()?;
    value.set_sensitive(true);
    Some(value)
}

fn is_https(uri: &Uri) -> bool {
    uri.scheme_str() == Some("https")
}
