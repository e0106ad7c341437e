//! What people write in the configuration.

#[path = "../../../consumer/src/sql/parameters.rs"]
mod parameters;
#[path = "../../../cli/src/config/values.rs"]
mod values;

use onceward_protocol::terms;

use self::values::{Rate, Span};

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

/// And rates.
pub(crate) fn durations(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let names_it = |error: &String| assert!(error.contains(&format!("{text:?}")), "{error}");
    let span = text.parse::<Span>().inspect_err(names_it).inspect(|span| {
        assert!(span.0 <= terms::LONGEST);
        assert_eq!(terms::span(span.0).parse(), Ok(*span));
    });
    let rate = text.parse::<Rate>().inspect_err(names_it).inspect(|rate| {
        assert!(!rate.per.is_zero() && rate.spacing() <= rate.per);
    });
    span.is_ok() || rate.is_ok()
}
