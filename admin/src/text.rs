//! Formatting that the command line and the console share.

use std::fmt::Display;

use onceward_protocol::{Time, text};
use serde::Serialize;

pub fn time(time: Time) -> String {
    time.format("%Y-%m-%d %H:%M:%S%.3fZ").to_string()
}

/// The parts that are set, with commas between.
pub fn joined<const N: usize>(parts: [Option<String>; N]) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// A count with its noun, such as "1 record" or "2 records".
pub fn counted(count: impl Display, one: &str, many: &str) -> String {
    let count = count.to_string();
    format!("{count} {}", if count == "1" { one } else { many })
}

/// The text with a capital first letter.
pub fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A number with commas between the thousands.
pub fn number(value: i64) -> String {
    match value {
        ..1000 => value.to_string(),
        _ => format!("{},{:03}", number(value / 1000), value % 1000),
    }
}

/// So many a second, with decimals only where they matter.
pub fn per_second(rate: f64) -> String {
    match rate {
        ..=0.0 => "0".to_owned(),
        ..0.01 => format!("{rate:.4}"),
        ..9.995 => format!("{rate:.2}").trim_end_matches('0').trim_end_matches('.').to_owned(),
        _ => number(rate.round() as i64),
    }
}

/// A rough duration in words, such as "3 minutes".
pub fn about(seconds: f64) -> String {
    let (count, one, many) = match seconds {
        ..90.0 => (seconds.max(1.0), "second", "seconds"),
        ..5400.0 => (seconds / 60.0, "minute", "minutes"),
        ..172_800.0 => (seconds / 3600.0, "hour", "hours"),
        _ => (seconds / 86_400.0, "day", "days"),
    };
    counted(count.round(), one, many)
}

/// A value as one line of JSON that is safe to print on a terminal.
///
/// serde_json escapes only ASCII's control characters, so the others are escaped here. A stored
/// result is embedded as it is, so any line breaks between its tokens become spaces.
pub fn json_line(value: &impl Serialize) -> serde_json::Result<String> {
    let escape = |c| match c {
        '\n' | '\r' | '\t' => " ".to_owned(),
        _ => format!("\\u{:04x}", c as u32),
    };
    Ok(escape_unprintable(&serde_json::to_string(value)?, escape))
}

/// Replaces each character that could move a cursor, break a line or reverse it.
pub fn escape_unprintable(text: &str, escape: impl Fn(char) -> String) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match text::is_unprintable(c) {
            true => safe.push_str(&escape(c)),
            false => safe.push(c),
        }
    }
    safe
}
