//! What people write in the configuration.

#[path = "../../../consumer/src/sql/parameters.rs"]
mod parameters;

use onceward_protocol::listen::{Listen, Listens};
use onceward_protocol::properties::Arrival;
use onceward_protocol::{Time, policy};

use crate::values::{Moment, Rate, Span};

pub(crate) fn sql_parameters(bytes: &[u8]) -> bool {
    let sql = String::from_utf8_lossy(bytes);
    let quoted = [
        format!("'{}'", sql.replace('\'', "''")),
        format!("\"{}\"", sql.replace('"', "\"\"")),
        format!("E'{}'", sql.replace('\\', r"\\").replace('\'', r"\'")),
        format!("$q${}$q$", sql.replace('q', "")),
        format!("/* {} */", sql.replace('*', "")),
        format!("-- {}\n", sql.replace(['\r', '\n'], "")),
    ];
    for hidden in quoted {
        assert_eq!(parameters::used(&format!("select $1, {hidden} $2")), [1, 2], "{hidden}");
    }
    let used = parameters::used(&sql);
    assert!(used.len() <= sql.matches('$').count());
    !used.is_empty()
}

/// Checks durations, and also rates.
pub(crate) fn durations(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let names_it = |error: &String| assert!(error.contains(&format!("{text:?}")), "{error}");
    let span = text.parse::<Span>().inspect_err(names_it).inspect(|span| {
        assert!(span.0 <= policy::LONGEST);
        assert_eq!(policy::span(span.0).parse(), Ok(*span));
    });
    let rate = text.parse::<Rate>().inspect_err(names_it).inspect(|rate| {
        assert!(!rate.per.is_zero() && rate.spacing() <= rate.per);
    });
    span.is_ok() || rate.is_ok()
}

pub(crate) fn moments(bytes: &[u8]) -> bool {
    let Ok(moment) = String::from_utf8_lossy(bytes).parse::<Moment>() else { return false };
    let time = moment.seen_from(Time::UNIX_EPOCH);
    assert!(matches!(moment, Moment::At(_)) || time <= Time::UNIX_EPOCH);
    true
}

/// The input is a value of `id_from`, `type_from` or `sender`.
pub(crate) fn places(bytes: &[u8]) -> bool {
    let place = String::from_utf8_lossy(bytes);
    let body = br#"{"order": {"id": 14, "lines": [{"a/b": "x"}]}}"#.to_vec();
    let arrival = Arrival { queue: "q".to_owned(), body, ..Arrival::default() };
    let is_usable = |key: &str, listen: Listen| {
        Listens::new("billing", vec![listen])
            .inspect_err(|mistake| assert!(mistake.contains(key), "{mistake}"))
            .map(|listens| listens.read(&arrival))
            .is_ok()
    };
    is_usable("sender", Listen::new("q").sender(&place));
    is_usable("id_from", Listen::new("q").id_from(&place))
}
