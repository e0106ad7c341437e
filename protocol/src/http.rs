//! What an HTTP response proves about an operation.

pub mod template;

use std::time::{Duration, SystemTime};

use crate::Time;
use crate::policy::LONGEST;
use crate::rule::DeliveryEvent;

/// What a status means at one endpoint, where that differs from its usual meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Meaning {
    /// The operation was applied. The body is its result.
    Completed,
    /// The endpoint's business logic declined this request. The body is the result. As with any
    /// 4xx, that settles nothing while an earlier request is in doubt.
    Rejected,
    /// The request may or may not have been applied.
    Unknown,
    /// The request was not applied, and a later one may be. It is repeated under any replay rule.
    NotApplied,
    /// The request was not applied, and a repeat would not be either. A person decides.
    Refused,
}

/// A meaning as the configuration file spells it.
pub fn meaning_name(meaning: Meaning) -> &'static str {
    match meaning {
        Meaning::Completed => "completed",
        Meaning::Rejected => "rejected",
        Meaning::Unknown => "unknown",
        Meaning::NotApplied => "not_applied",
        Meaning::Refused => "refused",
    }
}

/// The parts of a response that decide what it proves.
#[derive(Clone, Copy, Debug)]
pub struct ResponseHead {
    /// The status code.
    pub status: u16,
    /// The wait that its `Retry-After` header asks for.
    pub retry_after: Option<Duration>,
    /// Whether it has `Idempotent-Replayed: true`, which marks the stored answer to an earlier
    /// request with the same key.
    pub is_replayed: bool,
}

impl ResponseHead {
    /// What this response to an attempt proves. `Retry-After` never proves that nothing happened.
    pub fn attempt_event(self) -> DeliveryEvent {
        let unknown = DeliveryEvent::Unknown { retry_after: self.retry_after };
        match self.status {
            200..=299 => DeliveryEvent::Completed,
            // A server may send these after it has applied a POST.
            302 | 303 => DeliveryEvent::Redirected,
            // The URL, the credentials or the form of the request is wrong. The endpoint's business
            // logic has not seen the operation.
            300..=399 | 401 | 403..=407 | 411 | 413..=417 | 421 | 426 | 428 | 431 | 451 => {
                DeliveryEvent::Refused
            }
            // Proxies and load balancers have codes of their own for the same faults.
            440 | 463 | 464 | 494..=498 => DeliveryEvent::Refused,
            // A timeout, a lock, a rate limit or a broken connection may pass, or hide an effect.
            408 | 409 | 420 | 423..=425 | 429 | 430 | 444 | 449 | 460 | 499 => unknown,
            // A declined payment and a stored answer are about the operation as a whole.
            402 => DeliveryEvent::Rejected,
            400..=499 if self.is_replayed => DeliveryEvent::Rejected,
            // A server that asks us to come back later has not given its final answer.
            400..=499 if self.retry_after.is_none() => DeliveryEvent::RequestRejected,
            _ => unknown,
        }
    }

    /// What this response to an attempt proves, if the step gives its status a meaning.
    pub fn event_for(self, meaning: Meaning) -> DeliveryEvent {
        let retry_after = self.retry_after;
        match meaning {
            Meaning::Completed => DeliveryEvent::Completed,
            Meaning::Rejected if self.status == 402 || self.is_replayed => DeliveryEvent::Rejected,
            Meaning::Rejected => DeliveryEvent::RequestRejected,
            Meaning::Unknown => DeliveryEvent::Unknown { retry_after },
            Meaning::NotApplied => DeliveryEvent::NotApplied { retry_after },
            Meaning::Refused => DeliveryEvent::Refused,
        }
    }

    /// What this response from a status URL proves, for a request that started at `as_of`.
    pub fn check_event(self, as_of: Time) -> DeliveryEvent {
        match self.status {
            202 => DeliveryEvent::InProgress,
            200..=299 => DeliveryEvent::Completed,
            404 => DeliveryEvent::Absent { as_of },
            _ => DeliveryEvent::Unknown { retry_after: self.retry_after },
        }
    }
}

/// Reads a `Retry-After` header, which holds a number of seconds or a date. A date is compared
/// with the server's own `Date` header if there is one, because our clock may differ from its.
pub fn retry_after(value: &str, date: Option<&str>, now: SystemTime) -> Option<Duration> {
    let value = value.trim();
    // The standard allows only whole seconds, but some APIs send `2.0` or `0.5`.
    let wait = if value.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
        Duration::try_from_secs_f64(value.parse().ok()?).unwrap_or(Duration::MAX)
    } else {
        let server_time = date.and_then(|date| httpdate::parse_http_date(date).ok());
        httpdate::parse_http_date(value).ok()?.duration_since(server_time.unwrap_or(now)).ok()?
    };
    Some(wait.min(LONGEST))
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNKNOWN: DeliveryEvent = DeliveryEvent::Unknown { retry_after: None };

    fn head(status: u16) -> ResponseHead {
        ResponseHead { status, retry_after: None, is_replayed: false }
    }

    #[test]
    fn retry_after_is_seconds_or_a_date_by_the_servers_clock() {
        let date = Some("Tue, 01 Sep 2026 10:00:00 GMT");
        let wait = |value| retry_after(value, date, SystemTime::UNIX_EPOCH);
        assert_eq!(
            ["120", "3.0", " 0.25 ", "Tue, 01 Sep 2026 10:01:30 GMT"].map(wait),
            [120_000, 3000, 250, 90_000].map(|millis| Some(Duration::from_millis(millis)))
        );
        assert_eq!(
            ["9999999999999999999999", "Fri, 31 Dec 9999 23:59:59 GMT"].map(wait),
            [Some(LONGEST); 2]
        );
        let unusable = ["Tue, 01 Sep 2026 09:00:00 GMT", "-1", "soon", "", ".", "1.2.3", "NaN"];
        assert_eq!(unusable.map(wait), [None; 7]);
    }

    #[test]
    fn only_some_statuses_prove_anything() {
        let refused = [301, 307, 401, 403, 404, 405, 406, 411, 413, 414, 415, 421, 426, 428, 431];
        for (statuses, event) in [
            (&[200, 201, 202, 204][..], DeliveryEvent::Completed),
            (&[408, 409, 423, 424, 425, 429, 499, 500, 502, 503, 504], UNKNOWN),
            (&refused, DeliveryEvent::Refused),
            (&[400, 410, 412, 422], DeliveryEvent::RequestRejected),
            (&[402], DeliveryEvent::Rejected),
        ] {
            for &status in statuses {
                assert_eq!(head(status).attempt_event(), event, "{status}");
            }
        }
    }

    #[test]
    fn a_stored_answer_rejects_the_operation_only_if_its_status_is_a_rejection() {
        let stored = |status| ResponseHead { is_replayed: true, ..head(status) }.attempt_event();
        assert_eq!(
            [400, 415, 429, 500].map(stored),
            [DeliveryEvent::Rejected, DeliveryEvent::Refused, UNKNOWN, UNKNOWN]
        );
    }

    #[test]
    fn a_client_error_that_asks_for_a_wait_is_not_final() {
        let retry_after = Some(Duration::from_secs(5));
        let event = ResponseHead { retry_after, ..head(400) }.attempt_event();
        assert_eq!(event, DeliveryEvent::Unknown { retry_after });
    }
}
