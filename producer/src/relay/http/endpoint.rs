//! Sends requests to one HTTP destination, and asks its status URL.
//!
//! The client never retries and never follows a redirect, because only the rule may decide to send
//! an operation again. What it reports for the attempt log never holds a URL's query, a header's
//! value or a response body, since any of these can be secret.

use std::io::Read;
use std::time::{Duration, SystemTime};

use encoding_rs::{Encoding, UTF_8};
use flate2::read::{MultiGzDecoder, ZlibDecoder};
use mime::Mime;
use onceward_protocol::http::ResponseHead;
use onceward_protocol::policy::{self, Replay, check_span};
use onceward_protocol::result::{MAX_RESULT_BYTES, StoredResult};
use onceward_protocol::rule::DeliveryEvent;
use onceward_protocol::{Time, http, text};
use onceward_runtime::trace;
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::header::{
    ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_TYPE, DATE, HeaderMap, HeaderName, HeaderValue,
    RETRY_AFTER,
};
use reqwest::{Body, Client, Response, Url, redirect, retry};
use tracing::Instrument;

use super::lease::{Lease, LeasedBody};
use crate::Http;
use crate::store::attempts::{Attempt, Via};
use crate::store::transitions::AttemptReport;

/// The characters that a header cannot carry. `%` is escaped too, so that two IDs never share a key.
const ESCAPED_IN_KEY: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'%');
const ESCAPED_IN_URL: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
/// The headers that we set for each request, and which the configuration therefore may not.
const OUR_HEADERS: [&str; 4] =
    ["idempotency-key", "content-type", "content-length", "transfer-encoding"];

pub(crate) struct Endpoint {
    client: Client,
    url: Url,
    status_url: Option<String>,
    timeout: Duration,
    pub(super) concurrency: usize,
    /// The shortest time between two requests, if there is a rate limit.
    pub(super) spacing: Option<Duration>,
}

impl Endpoint {
    pub(crate) fn new(http: &Http, timeout: Duration) -> Result<Self, String> {
        check_settings(http, timeout)?;
        // This fails if the application has chosen a TLS provider already, and its choice stands.
        #[allow(deprecated, reason = "ring is the provider that lapin and sqlx are built with")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        // A server may close an idle connection just as we write to it, which leaves the outcome
        // unknown. So connections are reused only where a repeat is harmless.
        let idle_connections =
            if matches!(http.replay, Replay::Idempotent { .. }) { http.concurrency } else { 0 };
        let client = Client::builder()
            .user_agent(concat!("onceward/", env!("CARGO_PKG_VERSION")))
            .default_headers(headers(http)?)
            .redirect(redirect::Policy::none())
            .retry(retry::never())
            .pool_max_idle_per_host(idle_connections)
            .pool_idle_timeout(Duration::from_secs(4))
            // Shorter than the request's timeout, so that a failure to connect is reported as
            // never having arrived, and not as an unknown outcome.
            .connect_timeout(timeout / 2)
            .build()
            .map_err(|error| format!("cannot set up an HTTP client: {}", text::chain(&error)))?;
        Ok(Self {
            client,
            url: parse_url("url", &http.url)?,
            status_url: http.status_url.clone(),
            timeout,
            concurrency: http.concurrency,
            spacing: http
                .rate_limit
                .map(|(requests, per)| (per / requests).max(Duration::from_micros(1))),
        })
    }

    /// The URL without its credentials and query, which may be secret.
    pub(crate) fn label(&self) -> String {
        format!("{}{}", self.url.origin().ascii_serialization(), self.url.path())
    }

    /// Makes one attempt, and gives it up when its lease ends.
    pub(super) async fn post(&self, attempt: Attempt, lease: Lease) -> AttemptReport {
        let Attempt { number, envelope, content, .. } = attempt;
        let report = |event, detail| AttemptReport::new(number, Via::Attempt, event, Some(detail));
        let Some(remaining) = lease.remaining() else {
            return report(
                DeliveryEvent::NeverArrived,
                "the relay was held up until its lease had ended".to_owned(),
            );
        };
        let span = tracing::info_span!(
            target: "onceward::span",
            parent: None,
            "POST",
            otel.kind = "client",
            http.request.method = "POST",
            url.full = self.label(),
            onceward.id = envelope.id,
            onceward.attempt = number,
        );
        let mut request = (self.client.post(self.url.clone()).timeout(remaining))
            .header("Idempotency-Key", key(&envelope.id))
            .header(CONTENT_TYPE, &content.content_type);
        for (name, value) in
            trace::continue_in(&span, content.trace()).iter().flat_map(|context| context.headers())
        {
            request = request.header(name, value);
        }
        let body = Body::wrap(LeasedBody { lease, payload: Some(content.payload.into()) });
        match request.body(body).send().instrument(span).await {
            Ok(response) => read(response, number, Via::Attempt, ResponseHead::attempt_event).await,
            Err(error) if error.is_connect() => {
                report(DeliveryEvent::NeverArrived, describe(error))
            }
            Err(error) => report(DeliveryEvent::Unknown { retry_after: None }, describe(error)),
        }
    }

    /// Asks the status URL about an attempt. `now` is the database's time.
    pub(super) async fn ask(&self, id: &str, attempt: i32, now: Time) -> AttemptReport {
        let unknown = |detail| {
            AttemptReport::new(
                attempt,
                Via::Check,
                DeliveryEvent::Unknown { retry_after: None },
                Some(detail),
            )
        };
        // URL parsers treat `.` and `..` as steps in the path even when they are escaped, so the
        // request would ask about some other resource.
        let Some(template) = self.status_url.as_ref().filter(|_| !matches!(id, "." | "..")) else {
            return unknown("there is no status URL for this ID".to_owned());
        };
        let url =
            template.replace("{id}", &utf8_percent_encode(&key(id), ESCAPED_IN_URL).to_string());
        match self
            .client
            .get(url)
            .header("Cache-Control", "no-cache")
            .timeout(self.timeout)
            .send()
            .await
        {
            Ok(response) => read(response, attempt, Via::Check, |head| head.check_event(now)).await,
            Err(error) => unknown(describe(error)),
        }
    }
}

fn key(id: &str) -> String {
    utf8_percent_encode(id, ESCAPED_IN_KEY).to_string()
}

fn describe(error: reqwest::Error) -> String {
    text::chain(&error.without_url())
}

/// Turns a response into a report. Its body is read only if it may become the result.
async fn read(
    mut response: Response,
    attempt: i32,
    via: Via,
    to_event: impl Fn(ResponseHead) -> DeliveryEvent,
) -> AttemptReport {
    use DeliveryEvent::{Completed, Rejected, RequestRejected};
    let (status, retry_after) = (response.status().as_u16(), retry_after(response.headers()));
    let is_replayed = (response.headers().get("idempotent-replayed"))
        .is_some_and(|value| value.as_bytes().eq_ignore_ascii_case(b"true"));
    let event = to_event(ResponseHead { status, retry_after, is_replayed });
    let mut detail = format!("HTTP {status}");
    if let Some(wait) = retry_after {
        // A wait until a date has a fraction of a second that is only noise.
        let seconds = wait.as_secs().max(u64::from(!wait.is_zero()));
        detail += &format!(", retry after {}", policy::span(Duration::from_secs(seconds)));
    }
    let mut result = None;
    if matches!(event, Completed | Rejected | RequestRejected) {
        let (body, is_whole) = read_body(&mut response).await;
        match decode(response.headers(), body, is_whole) {
            Ok(decoded) => result = decoded,
            Err(problem) => detail += &format!(", {problem}"),
        }
    }
    AttemptReport { result, ..AttemptReport::new(attempt, via, event, Some(detail)) }
}

/// Reads as much of the body as can be stored, and says whether that was all of it. The status has
/// already decided the outcome, so a body that breaks off is not an error.
async fn read_body(response: &mut Response) -> (Vec<u8>, bool) {
    let mut body = Vec::new();
    loop {
        match response.chunk().await {
            Ok(Some(chunk)) if body.len() <= MAX_RESULT_BYTES => body.extend_from_slice(&chunk),
            Ok(None) => return (body, true),
            _ => return (body, false),
        }
    }
}

/// Makes a result of a body, by undoing its compression and decoding its text. A byte order mark
/// decides the character set, or else the `Content-Type` does, and the default is UTF-8.
///
/// reqwest's own `gzip` feature is not used, because it would also change the requests of an
/// application that uses reqwest itself.
fn decode(
    headers: &HeaderMap,
    body: Vec<u8>,
    is_whole: bool,
) -> Result<Option<StoredResult>, &'static str> {
    let header = |name| headers.get(name)?.to_str().ok();
    let coding = header(CONTENT_ENCODING).unwrap_or_default().to_ascii_lowercase();
    let mut reader: Box<dyn Read> = match coding.as_str() {
        _ if body.is_empty() => Box::new(&*body),
        "gzip" | "x-gzip" => Box::new(MultiGzDecoder::new(&*body)),
        "deflate" => Box::new(ZlibDecoder::new(&*body)),
        coding
            if ["br", "zstd", "compress", "gzip", "deflate"]
                .iter()
                .any(|it| coding.contains(it)) =>
        {
            return Err("the body is not stored, because only plain gzip or deflate can be undone");
        }
        // Besides `identity`, servers put values such as `none` and `utf-8` here by mistake.
        _ => Box::new(&*body),
    };
    // The limit keeps a small compressed body from filling the memory.
    let mut bytes = Vec::new();
    let is_intact = (&mut reader).take(MAX_RESULT_BYTES as u64 + 1).read_to_end(&mut bytes).is_ok();
    if !is_intact && bytes.is_empty() {
        return Err("the body is not stored, because it is not compressed as its headers say");
    }
    let charset = header(CONTENT_TYPE).and_then(|value| {
        let media_type: Mime = value.parse().ok()?;
        Encoding::for_label_no_replacement(media_type.get_param(mime::CHARSET)?.as_str().as_bytes())
    });
    let (text, ..) = charset.unwrap_or(UTF_8).decode(&bytes);
    Ok(match is_whole && is_intact && bytes.len() <= MAX_RESULT_BYTES {
        true => (!text.is_empty()).then(|| StoredResult::new(text.into_owned())),
        false => Some(StoredResult { cut: true, ..StoredResult::string(&text) }),
    })
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    http::retry_after(header(RETRY_AFTER)?, header(DATE), SystemTime::now())
}

fn check_settings(http: &Http, timeout: Duration) -> Result<(), String> {
    match (http.replay, &http.status_url) {
        (Replay::IfAbsent { .. }, None) => {
            return Err("replay = \"if_absent\" needs a status_url".to_owned());
        }
        (Replay::IfAbsent { settle }, _) if settle > policy::LONGEST => {
            return check_span("settle", settle);
        }
        (Replay::Idempotent { dedup_window }, _) if dedup_window <= timeout => {
            return Err(
                "dedup_window must be longer than timeout, or no replay could arrive within it"
                    .to_owned(),
            );
        }
        _ => {}
    }
    if let Some(template) = &http.status_url {
        let [a, b] = ["a", "b"].map(|id| parse_url("status_url", &template.replace("{id}", id)));
        let (a, b) = (a?, b?);
        if a.origin() != b.origin() || (a.path(), a.query()) == (b.path(), b.query()) {
            return Err(
                "status_url must have {id} in its path or query, and nowhere else".to_owned()
            );
        }
    }
    if let Some((requests, per)) = http.rate_limit {
        check_span("the period of rate_limit", per)?;
        if requests == 0 {
            return Err("rate_limit must allow at least 1 request".to_owned());
        }
    }
    match http.concurrency {
        1..=1000 => Ok(()),
        _ => Err("concurrency must be between 1 and 1000".to_owned()),
    }
}

fn parse_url(setting: &str, url: &str) -> Result<Url, String> {
    let url = Url::parse(url).map_err(|error| format!("{setting} is not a URL: {error}"))?;
    match url.scheme() {
        "http" | "https" => Ok(url),
        _ => Err(format!("{setting} must start with http:// or https://")),
    }
}

fn headers(http: &Http) -> Result<HeaderMap, String> {
    let header = |(name, value): &(String, String)| {
        let parsed =
            HeaderName::try_from(name).map_err(|_| format!("{name:?} is not a header name"))?;
        if OUR_HEADERS.contains(&parsed.as_str()) {
            return Err(format!(
                "the header {name} is set by Onceward for each operation; remove it"
            ));
        }
        let mut value = HeaderValue::try_from(value.trim()).map_err(|_| {
            format!("the value of the header {name} holds a line break or control character")
        })?;
        value.set_sensitive(true);
        Ok((parsed, value))
    };
    let mut headers = http.headers.iter().map(header).collect::<Result<HeaderMap, _>>()?;
    // Without this header, a server is free to compress its answer in a way that we cannot undo.
    headers.entry(ACCEPT_ENCODING).or_insert(HeaderValue::from_static("identity"));
    Ok(headers)
}

#[cfg(test)]
mod tests {
    use flate2::Compression;
    use flate2::read::{GzEncoder, ZlibEncoder};

    use super::*;

    const JSON: &str = r#"{"name": "é"}"#;

    fn gzip(bytes: &[u8]) -> Vec<u8> {
        let mut compressed = Vec::new();
        GzEncoder::new(bytes, Compression::fast()).read_to_end(&mut compressed).unwrap();
        compressed
    }

    fn decoded(
        name: HeaderName,
        value: &'static str,
        body: Vec<u8>,
    ) -> Result<Option<StoredResult>, &'static str> {
        decode(&HeaderMap::from_iter([(name, HeaderValue::from_static(value))]), body, true)
    }

    #[test]
    fn a_body_is_decoded_as_its_headers_and_its_byte_order_mark_say() {
        let marked = format!("\u{feff}{JSON}");
        let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let latin1 = JSON.chars().map(|c| c as u8).collect();
        let mut deflated = Vec::new();
        ZlibEncoder::new(JSON.as_bytes(), Compression::fast()).read_to_end(&mut deflated).unwrap();
        for (name, value, body) in [
            (CONTENT_TYPE, "application/json; charset=utf-8", marked.clone().into_bytes()),
            (CONTENT_TYPE, "application/json", utf16),
            (CONTENT_TYPE, "application/json; Charset=\"ISO-8859-1\"", latin1),
            (CONTENT_ENCODING, "GZIP", gzip(marked.as_bytes())),
            (CONTENT_ENCODING, "deflate", deflated),
            (CONTENT_ENCODING, "identity", JSON.into()),
        ] {
            let expected = StoredResult { json: JSON.to_owned(), cut: false };
            assert_eq!(decoded(name, value, body), Ok(Some(expected)), "{value}");
        }
    }

    #[test]
    fn a_compressed_body_that_is_huge_or_broken_never_passes_for_a_whole_result() {
        let mut truncated = gzip(JSON.as_bytes());
        truncated.pop();
        for body in [gzip(&vec![b'7'; 1 << 20]), truncated] {
            let result = decoded(CONTENT_ENCODING, "gzip", body).unwrap().unwrap();
            assert!(result.cut && result.json.len() <= MAX_RESULT_BYTES);
        }
        for coding in ["gzip", "br", "gzip, br"] {
            assert!(decoded(CONTENT_ENCODING, coding, JSON.into()).is_err(), "{coding}");
        }
        assert_eq!(decoded(CONTENT_ENCODING, "gzip", Vec::new()), Ok(None));
    }

    #[test]
    fn any_id_makes_a_key_that_a_header_can_carry() {
        assert_eq!(key("invoice-17/rev-3"), "invoice-17/rev-3");
        assert_eq!(key("é 1%\r\n"), "%C3%A9%201%25%0D%0A");
    }
}
