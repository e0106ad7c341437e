//! Durations, rates, times and media types as people write them. They are spelled the same in the
//! configuration file, on the command line and in the API.

use std::str::FromStr;
use std::time::Duration;

use chrono::NaiveDate;
use onceward_protocol::Time;
use onceward_protocol::policy::LONGEST;
use serde::{Deserialize, Deserializer, de};

/// `500ms`, `30s`, `2h`, `7d` or `1h 30m`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span(pub Duration);

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // humantime can panic when a sum overflows, so each part, such as `30m`, is checked first.
        let parts =
            text.as_bytes().chunk_by(|a, b| !a.is_ascii_alphabetic() || b.is_ascii_alphabetic());
        let too_long = parts
            .filter_map(|part| humantime::parse_duration(str::from_utf8(part).ok()?).ok())
            .find(|part| *part > LONGEST);
        match too_long.map_or_else(|| humantime::parse_duration(text.trim()), Ok) {
            // humantime would read a capital M as months.
            Ok(_) if text.split(|c: char| !c.is_alphabetic()).any(|unit| unit == "M") => {
                Err(format!("in {text:?}, M could be minutes or months; write m, or days as d"))
            }
            Ok(span) if span <= LONGEST => Ok(Self(span)),
            Ok(_) => Err(format!("{text:?} is more than 100 years")),
            Err(_) => Err(format!(
                "{text:?} is not a duration; write \"500ms\", \"30s\", \"2h\", \"7d\" or \"1h 30m\""
            )),
        }
    }
}

impl From<Span> for Duration {
    fn from(span: Span) -> Self {
        span.0
    }
}

/// `10` or `10/s` for so many a second, `600/m`, or `5/10s`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate {
    pub count: u32,
    pub per: Duration,
}

impl Rate {
    /// The time between two events at this rate.
    pub fn spacing(self) -> Duration {
        self.per / self.count
    }
}

impl std::fmt::Display for Rate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.count, humantime::format_duration(self.per))
    }
}

impl FromStr for Rate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (count, per) = text.split_once('/').unwrap_or((text, "s"));
        let per = per.parse().or_else(|_| format!("1{}", per.trim()).parse());
        match (count.trim().parse(), per) {
            (Ok(count @ 1..), Ok(Span(per))) if !per.is_zero() => Ok(Self { count, per }),
            _ => Err(format!("{text:?} is not a rate; write \"10/s\", \"600/m\" or \"5/10s\"")),
        }
    }
}

/// A point in time: `2h` for two hours ago, a date in UTC, or a time with its offset.
#[derive(Clone, Copy, Debug)]
pub enum Moment {
    Ago(Span),
    At(Time),
}

impl Moment {
    pub fn seen_from(self, now: Time) -> Time {
        match self {
            Self::Ago(span) => now - span.0,
            Self::At(time) => time,
        }
    }
}

impl FromStr for Moment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let date = || {
            text.parse::<NaiveDate>().ok()?.and_hms_opt(0, 0, 0).map(|midnight| midnight.and_utc())
        };
        // PostgreSQL prints an offset as `+00`.
        let time = || text.parse().or_else(|_| format!("{text}:00").parse()).ok();
        (time().or_else(date).map(Self::At).or_else(|| text.parse().ok().map(Self::Ago)))
            .ok_or("write 2h for two hours ago, a date such as 2026-09-01, or a time such as 2026-09-01T10:00:00Z")
    }
}

/// Whether a media type is JSON, as `application/json` and `application/ld+json; v=1` are.
pub fn is_json(media_type: &str) -> bool {
    let essence = media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    essence.ends_with("/json") || essence.ends_with("+json")
}

/// A bare number is passed to the parser as text, so that the error can say that a unit is missing.
fn parse<'de, T: FromStr<Err = String>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    match serde_json::Value::deserialize(deserializer)? {
        serde_json::Value::String(text) => text.parse(),
        other => other.to_string().parse(),
    }
    .map_err(de::Error::custom)
}

impl<'de> Deserialize<'de> for Span {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse(deserializer)
    }
}

impl<'de> Deserialize<'de> for Rate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse(deserializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_need_a_unit() {
        let millis = |text: &str| text.parse::<Span>().map(|span| span.0.as_millis()).ok();
        let spans = ["500ms", "30s", "2h", "7d", "1h 30m", "30"].map(millis);
        assert_eq!(
            spans,
            [Some(500), Some(30_000), Some(7_200_000), Some(604_800_000), Some(5_400_000), None]
        );
        assert_eq!(["30M", "1h30M", "1M 2s"].map(millis), [None; 3]);
    }

    #[test]
    fn a_sum_that_would_overflow_is_refused() {
        for text in ["18446744073709551615s 1000ms", "500ms18446744073709551615.5s"] {
            assert!(text.parse::<Span>().unwrap_err().ends_with("more than 100 years"));
        }
    }

    #[test]
    fn rates_are_per_second_unless_they_say() {
        let spacing = |text: &str| text.parse::<Rate>().map(|rate| rate.spacing().as_millis()).ok();
        let rates = ["10", "10/s", "600 / m", "5/10s", "0", "5/0s"].map(spacing);
        assert_eq!(rates, [Some(100), Some(100), Some(100), Some(2000), None, None]);
        assert_eq!(spacing("600/M"), None);
    }
}
