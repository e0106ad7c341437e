//! One HTTP destination. Its client never retries or follows a redirect, and nothing that it
//! reports holds a URL's query, a header's value or a response body.

use std::time::{Duration, SystemTime};

use onceward_protocol::http::ResponseHead;
use onceward_protocol::result::{MAX_RESULT_BYTES, StoredResult};
use onceward_protocol::rule::DeliveryEvent;
use onceward_protocol::terms::{self, Replay, check_span};
use onceward_protocol::{Time, http, text};
use onceward_runtime::trace;
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::header::{CONTENT_TYPE, DATE, HeaderMap, HeaderName, HeaderValue, RETRY_AFTER};
use reqwest::{Body, Client, Response, Url, redirect, retry};
use tracing::Instrument;

use super::lease::{Lease, LeasedBody};
use crate::Http;
use crate::store::attempts::{Attempt, Via};
use crate::store::ledger::Report;

/// What a header cannot carry as it is, and `%`, so that distinct IDs stay distinct keys.
const ESCAPED_IN_KEY: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'%');
const ESCAPED_IN_URL: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
const OUR_HEADERS: [&str; 4] =
    ["idempotency-key", "content-type", "content-length", "transfer-encoding"];

pub(crate) struct Endpoint {
    client: Client,
    url: Url,
    status_url: Option<String>,
    timeout: Duration,
    pub(super) concurrency: usize,
    /// The time between requests, under a rate limit.
    pub(super) spacing: Option<Duration>,
}

impl Endpoint {
    pub(crate) fn new(http: &Http, timeout: Duration) -> Result<Self, String> {
        check(http, timeout)?;
        // An application's own choice of provider stands.
        #[allow(deprecated, reason = "ring is the provider that lapin and sqlx are built with")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        // A server may close an idle connection just as we write to it, which is an unknown outcome.
        let idle_connections =
            if matches!(http.replay, Replay::Idempotent { .. }) { http.concurrency } else { 0 };
        let client = Client::builder()
            .user_agent(concat!("onceward/", env!("CARGO_PKG_VERSION")))
            .default_headers(headers(http)?)
            .redirect(redirect::Policy::none())
            .retry(retry::never())
            .pool_max_idle_per_host(idle_connections)
            .pool_idle_timeout(Duration::from_secs(4))
            // Within the lease, so that a failure to connect is known for what it is.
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

    /// The URL without the parts that may be secret.
    pub(crate) fn label(&self) -> String {
        format!("{}{}", self.url.origin().ascii_serialization(), self.url.path())
    }

    /// Makes one attempt.
    pub(super) async fn post(&self, attempt: Attempt, lease: Lease) -> Report {
        let Attempt { number, envelope, content, .. } = attempt;
        let report = |news, detail| Report::new(number, Via::Attempt, news, Some(detail));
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
    pub(super) async fn ask(&self, id: &str, attempt: i32, now: Time) -> Report {
        let unknown = |detail| {
            Report::new(
                attempt,
                Via::Check,
                DeliveryEvent::Unknown { retry_after: None },
                Some(detail),
            )
        };
        // A URL parser resolves these away, however they are escaped, and so would ask about
        // something else.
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

async fn read(
    response: Response,
    attempt: i32,
    via: Via,
    judge: impl Fn(ResponseHead) -> DeliveryEvent,
) -> Report {
    let (status, retry_after) = (response.status().as_u16(), retry_after(response.headers()));
    let is_replayed = (response.headers().get("idempotent-replayed"))
        .is_some_and(|value| value.as_bytes().eq_ignore_ascii_case(b"true"));
    let news = judge(ResponseHead { status, retry_after, is_replayed });
    let detail = match retry_after {
        Some(wait) => format!(
            "HTTP {status}, retry after {}",
            terms::span(Duration::from_secs(wait.as_secs()))
        ),
        None => format!("HTTP {status}"),
    };
    let result = if matches!(
        news,
        DeliveryEvent::Completed | DeliveryEvent::Rejected | DeliveryEvent::RequestRejected
    ) {
        body(response).await
    } else {
        None
    };
    Report { result, ..Report::new(attempt, via, news, Some(detail)) }
}

/// The status has already decided the outcome, so a body that breaks off is only a cut result.
async fn body(mut response: Response) -> Option<StoredResult> {
    let mut bytes = Vec::new();
    let is_whole = loop {
        match response.chunk().await {
            Ok(Some(chunk)) if bytes.len() <= MAX_RESULT_BYTES => bytes.extend_from_slice(&chunk),
            Ok(None) => break true,
            _ => break false,
        }
    };
    let text = String::from_utf8_lossy(&bytes).into_owned();
    match is_whole {
        true => (!text.is_empty()).then(|| StoredResult::new(text)),
        false => Some(StoredResult { cut: true, ..StoredResult::string(&text) }),
    }
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    http::retry_after(header(RETRY_AFTER)?, header(DATE), SystemTime::now())
}

fn check(http: &Http, timeout: Duration) -> Result<(), String> {
    match (http.replay, &http.status_url) {
        (Replay::IfAbsent { .. }, None) => {
            return Err("replay = \"if_absent\" needs a status_url".to_owned());
        }
        (Replay::IfAbsent { settle }, _) if settle > terms::LONGEST => {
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
    http.headers.iter().map(header).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait(value: &'static str) -> Option<Duration> {
        let date = HeaderValue::from_static("Tue, 01 Sep 2026 10:00:00 GMT");
        retry_after(&HeaderMap::from_iter([
            (RETRY_AFTER, HeaderValue::from_static(value)),
            (DATE, date),
        ]))
    }

    #[test]
    fn retry_after_is_seconds_or_a_date_by_the_servers_clock() {
        assert_eq!(wait("120"), Some(Duration::from_secs(120)));
        assert_eq!(wait("Tue, 01 Sep 2026 10:01:30 GMT"), Some(Duration::from_secs(90)));
        assert_eq!(wait("99999999999999999999999"), Some(terms::LONGEST));
        assert_eq!([wait("Tue, 01 Sep 2026 09:00:00 GMT"), wait("-1"), wait("soon")], [None; 3]);
    }

    #[test]
    fn any_id_makes_a_key_that_a_header_can_carry() {
        assert_eq!(key("invoice-17/rev-3"), "invoice-17/rev-3");
        assert_eq!(key("é 1%\r\n"), "%C3%A9%201%25%0D%0A");
    }
}
