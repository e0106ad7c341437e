//! What an HTTP response proves about an operation.

use std::time::{Duration, SystemTime};

use crate::Time;
use crate::rule::DeliveryEvent;
use crate::terms::LONGEST;

/// What the response to an attempt says. `retry_after` is only ever a wait.
pub fn attempt_news(status: u16, retry_after: Option<Duration>) -> DeliveryEvent {
    match status {
        200..=299 => DeliveryEvent::Completed,
        // A server may send these after it has applied a POST.
        302 | 303 => DeliveryEvent::Redirected,
        // Our set-up is wrong, which says nothing about the operation.
        300..=399 | 401 | 403..=405 | 407 => DeliveryEvent::Refused,
        408 | 409 | 425 | 429 => DeliveryEvent::Unknown { retry_after },
        400..=499 => DeliveryEvent::Rejected,
        _ => DeliveryEvent::Unknown { retry_after },
    }
}

/// What the response from a status URL says, for a request that started at `as_of`.
pub fn check_news(status: u16, retry_after: Option<Duration>, as_of: Time) -> DeliveryEvent {
    match status {
        202 => DeliveryEvent::InProgress,
        200..=299 => DeliveryEvent::Completed,
        404 => DeliveryEvent::Absent { as_of },
        _ => DeliveryEvent::Unknown { retry_after },
    }
}

/// Reads `Retry-After`: seconds, or a date. That is measured against the server's own `Date`, if
/// it sends one.
pub fn retry_after(value: &str, date: Option<&str>, now: SystemTime) -> Option<Duration> {
    let value = value.trim();
    let wait = if !value.is_empty() && value.bytes().all(|byte| byte.is_ascii_digit()) {
        value.parse().map_or(Duration::MAX, Duration::from_secs)
    } else {
        let server_time = date.and_then(|date| httpdate::parse_http_date(date).ok());
        httpdate::parse_http_date(value).ok()?.duration_since(server_time.unwrap_or(now)).ok()?
    };
    Some(wait.min(LONGEST))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date_by_the_servers_clock() {
        let date = Some("Tue, 01 Sep 2026 10:00:00 GMT");
        let wait = |value| retry_after(value, date, SystemTime::UNIX_EPOCH);
        assert_eq!(wait("120"), Some(Duration::from_secs(120)));
        assert_eq!(wait("Tue, 01 Sep 2026 10:01:30 GMT"), Some(Duration::from_secs(90)));
        assert_eq!(
            ["9999999999999999999999", "Fri, 31 Dec 9999 23:59:59 GMT"].map(wait),
            [Some(LONGEST); 2]
        );
        assert_eq!(["Tue, 01 Sep 2026 09:00:00 GMT", "-1", "soon"].map(wait), [None; 3]);
    }

    #[test]
    fn only_some_statuses_prove_anything() {
        let all = |statuses: &[u16], news| {
            statuses.iter().all(|&status| attempt_news(status, None) == news)
        };
        assert!(all(&[200, 201, 202, 204], DeliveryEvent::Completed));
        assert!(all(
            &[408, 409, 429, 500, 502, 503, 504],
            DeliveryEvent::Unknown { retry_after: None }
        ));
        assert!(all(&[301, 307, 401, 403, 404, 405], DeliveryEvent::Refused));
        assert!(all(&[400, 402, 410, 422], DeliveryEvent::Rejected));
    }
}
