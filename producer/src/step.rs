//! The builders with which a sender states its agreements. [`crate::config`] checks them.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use hyper::Method;
use onceward_protocol::http::Meaning;
use onceward_protocol::policy::{Replay, Retry};

use crate::Call;

pub(crate) const DEFAULT_KEY_HEADER: &str = "Idempotency-Key";
pub(crate) const DEFAULT_KEY: &str = "{id}";

/// The retry agreement for one type of operation: where it goes, and when its relay gives up.
///
/// Each destination gets its own delivery, with its own state, budget and attempt log.
#[derive(Clone, Debug)]
#[must_use]
pub struct Step {
    pub(crate) receivers: Vec<String>,
    pub(crate) exchange: Option<String>,
    pub(crate) routing_key: Option<String>,
    pub(crate) optional_subscribers: bool,
    pub(crate) http: Option<Http>,
    pub(crate) call: Option<Call>,
    pub(crate) retry: Retry,
    pub(crate) timeout: Duration,
    pub(crate) max_in_flight: Option<u32>,
    pub(crate) rate_limit: Option<(u32, Duration)>,
    pub(crate) limit_by: Option<String>,
    pub(crate) breaker: bool,
    pub(crate) on_outcome: Option<String>,
    pub(crate) compensators: Vec<String>,
    pub(crate) may_pack: bool,
}

impl Default for Step {
    fn default() -> Self {
        Self::new()
    }
}

impl Step {
    /// A step with the default terms and no destination yet.
    pub fn new() -> Self {
        Self {
            receivers: Vec::new(),
            exchange: None,
            routing_key: None,
            optional_subscribers: false,
            http: None,
            call: None,
            retry: Retry::default(),
            timeout: Duration::from_secs(30),
            max_in_flight: None,
            rate_limit: None,
            limit_by: None,
            breaker: true,
            on_outcome: None,
            compensators: Vec::new(),
            may_pack: true,
        }
    }

    /// Adds an Onceward receiver. The delivery is `completed` when its receipt says so.
    pub fn to(mut self, receiver: impl Into<String>) -> Self {
        self.receivers.push(receiver.into());
        self
    }

    /// Publishes to a plain AMQP exchange. The delivery is `published` once the broker has
    /// confirmed and routed it.
    pub fn exchange(mut self, exchange: impl Into<String>) -> Self {
        self.exchange = Some(exchange.into());
        self
    }

    /// The routing key for the exchange. The default is the operation's type.
    pub fn routing_key(mut self, key: impl Into<String>) -> Self {
        self.routing_key = Some(key.into());
        self
    }

    /// Whether a message that the exchange routes to no queue counts as `published`. By default it
    /// does not, and is tried again until a subscriber appears or its deadline passes.
    pub fn optional_subscribers(mut self, are_optional: bool) -> Self {
        self.optional_subscribers = are_optional;
        self
    }

    /// Sends to an HTTP endpoint. The delivery is `completed` on a 2xx.
    pub fn http(mut self, endpoint: Http) -> Self {
        self.http = Some(endpoint);
        self
    }

    /// Calls a function in the relay's own process. The delivery is `completed` when that answers
    /// [`Effect::applied`](crate::Effect::applied). A step has a function or a URL, but not both.
    pub fn call(mut self, function: Call) -> Self {
        self.call = Some(function);
        self
    }

    /// The budget, backoff and deadline.
    pub fn retry(mut self, retry: Retry) -> Self {
        self.retry = retry;
        self
    }

    /// How long to wait for an answer before the outcome counts as unknown. The default is 30 seconds.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// The most attempts that may be without an outcome at each destination, across all relays
    /// together. The rest of a backlog waits in the outbox.
    pub fn max_in_flight(mut self, attempts: u32) -> Self {
        self.max_in_flight = Some(attempts);
        self
    }

    /// Spaces the attempts at each destination evenly, across all relays together. The status checks
    /// of a URL or a function count too.
    pub fn rate_limit(mut self, attempts: u32, per: Duration) -> Self {
        self.rate_limit = Some((attempts, per));
        self
    }

    /// Gives each value of a header its own limits and circuit breaker, and has the values take
    /// turns. Name the header as in `"header:tenant"`.
    pub fn limit_by(mut self, place: impl Into<String>) -> Self {
        self.limit_by = Some(place.into());
        self
    }

    /// Whether a URL or a function that keeps failing is given a rest. The default is true.
    pub fn breaker(mut self, is_on: bool) -> Self {
        self.breaker = is_on;
        self
    }

    /// Hands every final or stopped delivery, with its result, to this service's own handler
    /// for the given type.
    pub fn on_outcome(mut self, kind: impl Into<String>) -> Self {
        self.on_outcome = Some(kind.into());
        self
    }

    /// Whether operations that are ready together may travel to a receiver in one broker message,
    /// as they do by default. Turn it off if other programs need to see each one on the broker.
    pub fn pack(mut self, pack: bool) -> Self {
        self.may_pack = pack;
        self
    }

    /// Adds a token or database role that may authorise a compensation.
    pub fn compensator(mut self, name: impl Into<String>) -> Self {
        self.compensators.push(name.into());
        self
    }
}

/// An HTTP destination. By default, each request carries the operation's ID as its `Idempotency-Key`.
///
/// The URL's path and query may have placeholders: `{id}`, `{uuid}`, `{sender}`, `{type}`, `{key}` and
/// `{header.NAME}`. Their values are percent-encoded.
///
/// By default a request whose outcome is unknown is never repeated: a person decides.
#[derive(Clone)]
#[must_use]
pub struct Http {
    pub(crate) method: Method,
    pub(crate) url: String,
    pub(crate) key_header: String,
    pub(crate) key: String,
    pub(crate) responses: BTreeMap<u16, Meaning>,
    pub(crate) replay: Replay,
    pub(crate) status_url: Option<String>,
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) rate_limit: Option<(u32, Duration)>,
    pub(crate) concurrency: Option<usize>,
}

impl Http {
    /// Posts each payload to this URL.
    pub fn post(url: impl Into<String>) -> Self {
        Self {
            method: Method::POST,
            url: url.into(),
            key_header: DEFAULT_KEY_HEADER.to_owned(),
            key: DEFAULT_KEY.to_owned(),
            responses: BTreeMap::new(),
            replay: Replay::Never,
            status_url: None,
            headers: Vec::new(),
            rate_limit: None,
            concurrency: None,
        }
    }

    /// Sends each payload to this URL with PUT.
    pub fn put(url: impl Into<String>) -> Self {
        Self { method: Method::PUT, ..Self::post(url) }
    }

    /// Sends each payload to this URL with PATCH.
    pub fn patch(url: impl Into<String>) -> Self {
        Self { method: Method::PATCH, ..Self::post(url) }
    }

    /// Sends each payload to this URL with DELETE.
    pub fn delete(url: impl Into<String>) -> Self {
        Self { method: Method::DELETE, ..Self::post(url) }
    }

    /// The header that carries the idempotency key. The default is `Idempotency-Key`.
    pub fn key_header(mut self, name: impl Into<String>) -> Self {
        self.key_header = name.into();
        self
    }

    /// The form of the idempotency key, such as `{sender}:{id}` or `{uuid}`. The default is `{id}`.
    pub fn key(mut self, template: impl Into<String>) -> Self {
        self.key = template.into();
        self
    }

    /// Gives a status the meaning that it has at this endpoint. It does not apply to the status URL.
    pub fn response(mut self, status: u16, meaning: Meaning) -> Self {
        self.responses.insert(status, meaning);
        self
    }

    /// Declares that the endpoint deduplicates on the key for this long. Until then, the relay
    /// repeats a request whose outcome is unknown.
    pub fn idempotent(mut self, dedup_window: Duration) -> Self {
        self.replay = Replay::Idempotent { dedup_window };
        self
    }

    /// Repeats a request once the [status URL](Self::status_url) has answered 404, at least
    /// `settle` after that request's timeout.
    pub fn if_absent(mut self, settle: Duration) -> Self {
        self.replay = Replay::IfAbsent { settle };
        self
    }

    /// Where to ask about an unknown outcome, with `{id}` for the key. 202 means in progress,
    /// any other 2xx applied, and 404 absent.
    pub fn status_url(mut self, url: impl Into<String>) -> Self {
        self.status_url = Some(url.into());
        self
    }

    /// Adds a header to every request. Its value is never logged or stored.
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Spaces requests evenly, status requests included, across all relays together. For this URL, it
    /// takes the place of [`Step::rate_limit`].
    pub fn rate_limit(mut self, requests: u32, per: Duration) -> Self {
        self.rate_limit = Some((requests, per));
        self
    }

    /// The most requests that one relay has open at a time. The default is 8, or 64 under
    /// [`Step::limit_by`].
    pub fn concurrency(mut self, requests: usize) -> Self {
        self.concurrency = Some(requests);
        self
    }
}

/// Leaves out the URLs and headers, which may hold secrets.
impl fmt::Debug for Http {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Http").field("replay", &self.replay).finish_non_exhaustive()
    }
}
