//! Checks a step's limits, and works out those of each kind of destination.

use onceward_protocol::flow::Limits;
use onceward_protocol::identity::check_name;
use onceward_protocol::policy::check_span;

use crate::Step;

/// How many attempts and checks one relay has open at a URL or a function, unless the step says.
const CONCURRENCY: u32 = 8;
/// The same under `limit_by`. Each value may then have [`CONCURRENCY`] in flight, so that a few values
/// that hang leave room for the others.
const CONCURRENCY_BY_VALUE: usize = 64;

/// The limits of a receiver or an exchange.
pub(super) fn at_broker(step: &Step) -> Result<Limits, String> {
    let header = |place: &String| match place.strip_prefix("header:") {
        Some(name) if !name.is_empty() && name.trim() == name => {
            check_name("header of limit_by", name).map(|()| name.to_owned())
        }
        _ => Err(format!("limit_by is {place:?}, but must name a header, as in \"header:tenant\"")),
    };
    checked(Limits {
        max_in_flight: step.max_in_flight,
        rate_limit: step.rate_limit,
        limit_by: step.limit_by.as_ref().map(header).transpose()?,
        breaker: false,
    })
}

/// The limits of a URL or a function, and how many requests one relay may have open there.
pub(super) fn at_target(step: &Step) -> Result<(Limits, usize), String> {
    let (http, call) = (step.http.as_ref(), step.call.as_ref());
    let mut limits = Limits { breaker: step.breaker, ..at_broker(step)? };
    limits.rate_limit = http.and_then(|it| it.rate_limit).or(limits.rate_limit);
    let concurrency =
        match http.and_then(|it| it.concurrency).or(call.and_then(|it| it.concurrency)) {
            Some(concurrency @ 1..=1000) => concurrency,
            Some(_) => return Err("concurrency must be between 1 and 1000".to_owned()),
            None if limits.limit_by.is_none() => CONCURRENCY as usize,
            None => {
                limits.max_in_flight.get_or_insert(CONCURRENCY);
                CONCURRENCY_BY_VALUE
            }
        };
    Ok((checked(limits)?, concurrency))
}

fn checked(limits: Limits) -> Result<Limits, String> {
    match limits {
        Limits { max_in_flight: Some(0), .. } => {
            Err("max_in_flight must be at least 1; to send nothing, use `onceward pause`"
                .to_owned())
        }
        Limits { rate_limit: Some((0, _)), .. } => {
            Err("rate_limit must allow at least 1 request".to_owned())
        }
        Limits { rate_limit: Some((_, per)), .. } => {
            check_span("the period of rate_limit", per).map(|()| limits)
        }
        _ => Ok(limits),
    }
}
