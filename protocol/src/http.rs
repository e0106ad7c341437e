//! What an HTTP status proves about an operation.

use std::time::Duration;

use crate::Time;
use crate::rule::News;

/// What the response to an attempt says. `retry_after` is only ever a wait.
pub fn attempt_news(status: u16, retry_after: Option<Duration>) -> News {
    match status {
        200..=299 => News::Completed,
        // A server may send these after it has applied a POST.
        302 | 303 => News::Redirected,
        // Our set-up is wrong, which says nothing about the operation.
        300..=399 | 401 | 403..=405 | 407 => News::Refused,
        408 | 409 | 425 | 429 => News::Unknown { retry_after },
        400..=499 => News::Rejected,
        _ => News::Unknown { retry_after },
    }
}

/// What the response from a status URL says, for a request that started at `as_of`.
pub fn check_news(status: u16, retry_after: Option<Duration>, as_of: Time) -> News {
    match status {
        202 => News::InProgress,
        200..=299 => News::Completed,
        404 => News::Absent { as_of },
        _ => News::Unknown { retry_after },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_some_statuses_prove_anything() {
        let all = |statuses: &[u16], news| {
            statuses.iter().all(|&status| attempt_news(status, None) == news)
        };
        assert!(all(&[200, 201, 202, 204], News::Completed));
        assert!(all(&[408, 409, 429, 500, 502, 503, 504], News::Unknown { retry_after: None }));
        assert!(all(&[301, 307, 401, 403, 404, 405], News::Refused));
        assert!(all(&[400, 402, 410, 422], News::Rejected));
    }
}
