//! Sends requests to one HTTP destination, and asks its status URL.
//!
//! It never retries and never follows a redirect, because only the rule may decide to send an
//! operation again. What it reports for the attempt log never holds a URL's query, a header's value
//! or a response body, since any of these can be secret.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, SystemTime};

use hyper::header::{
    ACCEPT, ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_TYPE, DATE, HeaderMap, HeaderName, HeaderValue,
    RETRY_AFTER, USER_AGENT,
};
use hyper::{Method, Request};
use onceward_protocol::http::template::{Placeholder, Subject};
use onceward_protocol::http::{Meaning, ResponseHead, meaning_name};
use onceward_protocol::policy::{self, Replay};
use onceward_protocol::rule::DeliveryEvent;
use onceward_protocol::{Time, http, text};
use onceward_runtime::trace;
use tokio::time::timeout;
use tracing::Instrument;

use super::body;
use super::client::Client;
use super::lease::{Lease, LeasedBody};
use super::target::{Answer, Outbound};
use super::url::{KeyTemplate, UrlTemplate};
use crate::Http;
use crate::step::{DEFAULT_KEY, DEFAULT_KEY_HEADER};
use crate::store::terms::{RequestForm, Setup};

/// The headers that we set for each request besides the key's, and which the configuration
/// therefore may not.
const OUR_HEADERS: [&str; 3] = ["content-type", "content-length", "transfer-encoding"];

pub(crate) struct Endpoint {
    method: Method,
    url: UrlTemplate,
    client: Client,
    /// The status URL, which may be on another server.
    status: Option<(UrlTemplate, Client)>,
    key_header: HeaderName,
    key: KeyTemplate,
    responses: BTreeMap<u16, Meaning>,
    timeout: Duration,
}

impl Endpoint {
    /// Also returns what the terms record of its settings, which leaves out every secret.
    pub(super) fn new(
        http: &Http,
        timeout: Duration,
        concurrency: usize,
    ) -> Result<(Self, Setup), String> {
        if let Some(status) = http.responses.keys().find(|status| !(200..=599).contains(*status)) {
            return Err(format!("responses: {status} is not a status from 200 to 599"));
        }
        let (url, key) = (UrlTemplate::new("url", &http.url)?, KeyTemplate::new(&http.key)?);
        let key_header = key_header(&http.key_header)?;
        let headers = headers(http, &key_header)?;
        // A server may close an idle connection just as we write to it, which leaves the outcome
        // unknown. So connections are reused only where a repeat is harmless.
        let max_idle =
            if matches!(http.replay, Replay::Idempotent { .. }) { concurrency } else { 0 };
        let client = |url: &UrlTemplate| Client::new(&url.example, headers.clone(), max_idle);
        let status = match &http.status_url {
            Some(text) => {
                let status_url = status_url(text, &url)?;
                let client = client(&status_url)?;
                Some((status_url, client))
            }
            None if matches!(http.replay, Replay::IfAbsent { .. }) => {
                return Err("replay = \"if_absent\" needs a status_url".to_owned());
            }
            None => None,
        };
        let (method, responses) = (http.method.clone(), http.responses.clone());
        let client = client(&url)?;
        let endpoint = Self { method, url, client, status, key_header, key, responses, timeout };
        let setup = endpoint.setup(http);
        Ok((endpoint, setup))
    }

    pub(super) fn label(&self) -> &str {
        &self.url.label
    }

    fn setup(&self, http: &Http) -> Setup {
        let headers = BTreeSet::from_iter(http.headers.iter().map(|(name, _)| name.to_lowercase()));
        let form = RequestForm {
            method: self.method.to_string(),
            key_header: self.key_header.to_string(),
            key: http.key.clone(),
            placeholders: self.url.template.placeholders().map(ToString::to_string).collect(),
        };
        let is_usual = self.method == Method::POST
            && self.key_header == DEFAULT_KEY_HEADER
            && form.key == DEFAULT_KEY
            && form.placeholders.is_empty();
        let named = |(status, meaning): (&u16, &Meaning)| (*status, meaning_name(*meaning).into());
        Setup {
            headers: headers.into_iter().collect(),
            status_url: self.status.as_ref().map(|(url, _)| url.label.clone()),
            request: (!is_usual).then_some(form),
            responses: self.responses.iter().map(named).collect(),
            ..Setup::default()
        }
    }

    /// Makes one attempt, and gives it up when its lease ends.
    pub(super) async fn attempt(&self, outbound: Outbound, lease: Lease) -> Answer {
        let span = tracing::info_span!(
            target: "onceward::span",
            parent: None,
            "request",
            otel.name = self.method.as_str(),
            otel.kind = "client",
            http.request.method = self.method.as_str(),
            http.response.status_code = tracing::field::Empty,
            server.address = self.url.example.host_str(),
            server.port = self.url.example.port_or_known_default().map(i64::from),
            otel.status_code = tracing::field::Empty,
            url.full = self.label(),
            "error.type" = tracing::field::Empty,
            onceward.id = outbound.subject.id,
            onceward.attempt = outbound.number,
        );
        let context = trace::continue_in(&span, outbound.trace.clone());
        let mut request = match self.request(outbound, lease) {
            Ok(request) => request,
            Err(problem) => return Answer::not_sent(DeliveryEvent::Refused, problem),
        };
        for (name, value) in context.iter().flat_map(|context| context.headers()) {
            if let Ok(value) = HeaderValue::try_from(value) {
                request.headers_mut().insert(name, value);
            }
        }
        let to_event = |head: ResponseHead| {
            span.record("http.response.status_code", i64::from(head.status));
            if head.status >= 400 {
                span.record("error.type", head.status.to_string())
                    .record("otel.status_code", "error");
            }
            match self.responses.get(&head.status) {
                Some(meaning) => head.event_for(*meaning),
                None => head.attempt_event(),
            }
        };
        let sent = self.send(&self.client, request, lease, to_event).instrument(span.clone()).await;
        sent.unwrap_or_else(|(event, detail)| {
            span.record("error.type", <&str>::from(event)).record("otel.status_code", "error");
            Answer::new(event, self.client.explain(detail))
        })
    }

    fn request(&self, outbound: Outbound, lease: Lease) -> Result<Request<LeasedBody>, String> {
        let Outbound { subject, content_type, payload, .. } = outbound;
        let key = self.key.fill(&subject)?;
        let url = self.url.fill(&subject, &key)?;
        // The request must be one that can be asked about, before it is too late.
        self.status.as_ref().map(|(url, _)| url.fill(&subject, &key)).transpose()?;
        let body = LeasedBody { lease, payload: Some(payload.into()) };
        let mut request = self.client.request(self.method.clone(), &url, body)?;
        for (name, value) in [(self.key_header.clone(), key), (CONTENT_TYPE, content_type)] {
            let value = value.parse().map_err(|_| format!("its {name} cannot go in a header"))?;
            request.headers_mut().insert(name, value);
        }
        Ok(request)
    }

    /// Asks the status URL about an operation. `now` is the database's time.
    pub(super) async fn check(&self, subject: &Subject, now: Time, lease: Lease) -> Answer {
        let unknown = DeliveryEvent::Unknown { retry_after: None };
        let Some((template, client)) = &self.status else {
            return Answer::not_sent(unknown, "there is no status URL".to_owned());
        };
        let url = self.key.fill(subject).and_then(|key| template.fill(subject, &key));
        let body = LeasedBody { lease, payload: None };
        let mut request = match url.and_then(|url| client.request(Method::GET, &url, body)) {
            Ok(request) => request,
            Err(problem) => return Answer::not_sent(unknown, problem),
        };
        request.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
        let sent = self.send(client, request, lease, |head| head.check_event(now)).await;
        sent.unwrap_or_else(|(_, detail)| Answer::new(unknown, client.explain(detail)))
    }

    /// Sends a request and reads its response. If there is none, this says what that proves, and why.
    async fn send(
        &self,
        client: &Client,
        request: Request<LeasedBody>,
        lease: Lease,
        to_event: impl Fn(ResponseHead) -> DeliveryEvent,
    ) -> Result<Answer, (DeliveryEvent, String)> {
        use DeliveryEvent::{Completed, NeverArrived, Rejected, RequestRejected};
        // Connecting gets only half of the time, so that a request has some left to be answered in.
        let mut connection = match lease.run(timeout(self.timeout / 2, client.connect())).await {
            Some(Ok(connected)) => connected.map_err(|problem| (NeverArrived, problem))?,
            _ => return Err((NeverArrived, "cannot connect: it timed out".to_owned())),
        };
        let unknown = |detail| (DeliveryEvent::Unknown { retry_after: None }, detail);
        let response = lease.run(connection.send_request(request)).await;
        let response = response.ok_or_else(|| unknown("the request timed out".to_owned()))?;
        let (head, body) = response.map_err(|error| unknown(text::chain(&error)))?.into_parts();

        let header = |name: &str| head.headers.get(name)?.to_str().ok();
        let retry_after = header(RETRY_AFTER.as_str())
            .and_then(|value| http::retry_after(value, header(DATE.as_str()), SystemTime::now()));
        let is_replayed =
            header("idempotent-replayed").is_some_and(|it| it.eq_ignore_ascii_case("true"));
        let status = head.status.as_u16();
        let event = to_event(ResponseHead { status, retry_after, is_replayed });
        let mut answer = Answer::new(event, format!("HTTP {status}"));
        if let Some(wait) = retry_after {
            // A wait until a date has a fraction of a second that is only noise.
            let seconds = wait.as_secs().max(u64::from(!wait.is_zero()));
            answer.detail +=
                &format!(", retry after {}", policy::span(Duration::from_secs(seconds)));
        }
        // The body is read only if it may become the result.
        if !matches!(event, Completed | Rejected | RequestRejected) {
            return Ok(Answer { detail: client.explain(answer.detail), ..answer });
        }
        let (bytes, is_whole) = body::read(body, lease).await;
        if is_whole {
            client.keep(connection);
        }
        match body::decode(&head.headers, bytes, is_whole) {
            Ok(result) => answer.result = result,
            Err(problem) => answer.detail += &format!(", {problem}"),
        }
        Ok(answer)
    }
}

fn status_url(text: &str, url: &UrlTemplate) -> Result<UrlTemplate, String> {
    let mut status_url = UrlTemplate::new("status_url", text)?;
    if ![Placeholder::Id, Placeholder::Key, Placeholder::Uuid].iter().any(|it| status_url.has(it)) {
        return Err("status_url must have {id}, {key} or {uuid} in its path or query".to_owned());
    }
    // `{id}` stands for the name under which the endpoint knows the operation. Unless the request's
    // own URL gives it the ID, that is the key.
    if !url.has(&Placeholder::Id) {
        status_url.template.replace(&Placeholder::Id, &Placeholder::Key);
    }
    Ok(status_url)
}

fn key_header(name: &str) -> Result<HeaderName, String> {
    let parsed = HeaderName::try_from(name)
        .map_err(|_| format!("key_header: {name:?} is not a header name"))?;
    let taken = ["host", "authorization", "connection", "traceparent", "tracestate"];
    match OUR_HEADERS.iter().chain(&taken).any(|it| parsed == *it) {
        true => Err(format!("key_header cannot be {name}, which has a meaning of its own")),
        false => Ok(parsed),
    }
}

fn headers(http: &Http, key_header: &HeaderName) -> Result<HeaderMap, String> {
    let mut headers = HeaderMap::new();
    for (name, value) in &http.headers {
        let parsed =
            HeaderName::try_from(name).map_err(|_| format!("{name:?} is not a header name"))?;
        if OUR_HEADERS.contains(&parsed.as_str()) || parsed == key_header {
            return Err(format!(
                "the header {name} is set by Onceward for each operation; remove it"
            ));
        }
        let mut value = HeaderValue::try_from(value.trim()).map_err(|_| {
            format!("the value of the header {name} holds a line break or control character")
        })?;
        value.set_sensitive(true);
        headers.insert(parsed, value);
    }
    for (name, value) in [
        (USER_AGENT, concat!("onceward/", env!("CARGO_PKG_VERSION"))),
        (ACCEPT, "*/*"),
        // Without this header, a server is free to compress its answer in a way that we cannot undo.
        (ACCEPT_ENCODING, "identity"),
    ] {
        headers.entry(name).or_insert(HeaderValue::from_static(value));
    }
    Ok(headers)
}
