//! What Onceward aims for, and whether the figures of a run meet it.

use std::fmt;

use serde::Serialize;

use self::Bound::{AtLeast, AtMost};
use crate::figures::Figures;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Bound {
    AtLeast(f64),
    AtMost(f64),
}

/// Each entry names a figure, optionally another to divide it by, and the bound for the result.
const TARGETS: &[(&str, Option<&str>, Bound)] = &[
    ("batch", Some("bare broker"), AtLeast(1.25)),
    ("group", Some("hexeract"), AtLeast(12.0)),
    ("group/sql", Some("hexeract"), AtLeast(15.0)),
    ("defaults", Some("river"), AtLeast(1.25)),
    ("defaults/sql", Some("river"), AtLeast(2.0)),
    ("defaults/python", Some("defaults"), AtLeast(0.5)),
    ("defaults/python", Some("dbos"), AtLeast(5.0)),
    ("defaults/hot key", Some("defaults"), AtLeast(0.25)),
    ("group/hot key", Some("group"), AtLeast(0.3)),
    ("group/200 keys", Some("group"), AtLeast(0.6)),
    ("group/10000 keys", Some("group"), AtLeast(0.6)),
    ("checkout/enqueue", Some("checkout/textbook"), AtLeast(0.9)),
    ("one insert/enqueue", Some("one insert/textbook"), AtLeast(0.9)),
    // These must be no worse than in release 0.1.0. Each bound is its figure, to one decimal place.
    ("group/1000 rows", Some("defaults/1000 rows"), AtLeast(2.2)),
    ("group/10 rows", Some("defaults/10 rows"), AtLeast(2.4)),
    ("group/1000 rows/2 consumers", Some("defaults/1000 rows/2 consumers"), AtLeast(1.9)),
    ("group/10 rows/2 consumers", Some("defaults/10 rows/2 consumers"), AtLeast(2.6)),
    ("group/poison", Some("group"), AtLeast(0.8)),
    ("latency/defaults p50", Some("latency/hexeract p50"), AtMost(0.7)),
    ("latency/defaults p99", Some("latency/hexeract p99"), AtMost(0.3)),
    ("idle relay", None, AtMost(0.5)),
    ("idle consumer", None, AtMost(0.2)),
    // Size must not lower the rate. The margin is for noise.
    ("ten times the backlog", Some("usual"), AtLeast(0.9)),
    ("5 million retained", Some("usual"), AtLeast(0.9)),
    ("100000 stuck", Some("usual"), AtLeast(0.9)),
    ("relay memory", None, AtMost(100.0)),
    ("consumer memory", None, AtMost(100.0)),
    ("relay memory", Some("relay memory/a tenth"), AtMost(1.5)),
    ("consumer memory", Some("consumer memory/a tenth"), AtMost(1.5)),
];

#[derive(Serialize)]
pub(crate) struct Verdict {
    figure: &'static str,
    against: Option<&'static str>,
    value: f64,
    bound: Bound,
    met: bool,
}

/// Judges each target whose figures were taken.
pub(crate) fn judge(figures: &Figures) -> Vec<Verdict> {
    let verdict = |&(figure, against, bound): &(_, Option<_>, _)| {
        let value = figures.median(figure)? / against.map_or(Some(1.0), |it| figures.median(it))?;
        let met = match bound {
            AtLeast(least) => value >= least,
            AtMost(most) => value <= most,
        };
        Some(Verdict { figure, against, value, bound, met })
    };
    TARGETS.iter().filter_map(verdict).collect()
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { figure, against, value, bound, met } = self;
        let name = against.map_or(figure.to_string(), |against| format!("{figure} ÷ {against}"));
        let bound = match bound {
            AtLeast(least) => format!("≥ {least}"),
            AtMost(most) => format!("≤ {most}"),
        };
        write!(f, "{name:<62} {value:>6.2}  {bound:<7} {}", if *met { "met" } else { "MISSED" })
    }
}
