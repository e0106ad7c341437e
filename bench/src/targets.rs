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
    ("batch", Some("hexeract"), AtLeast(10.0)),
    ("batch", Some("bare broker"), AtLeast(0.5)),
    ("group", Some("hexeract"), AtLeast(6.0)),
    ("defaults", Some("hexeract"), AtLeast(1.5)),
    ("group/1000 rows", Some("defaults/1000 rows"), AtLeast(2.0)),
    ("group/10 rows", Some("defaults/10 rows"), AtLeast(0.9)),
    ("group/1000 rows/2 consumers", Some("defaults/1000 rows/2 consumers"), AtLeast(2.0)),
    ("group/10 rows/2 consumers", Some("defaults/10 rows/2 consumers"), AtLeast(0.9)),
    ("group/poison", Some("group"), AtLeast(0.5)),
    ("checkout/enqueue", Some("checkout"), AtLeast(0.75)),
    ("one insert/enqueue", Some("one insert"), AtLeast(0.75)),
    ("defaults p50", Some("hexeract p50"), AtMost(1.0)),
    ("defaults p99", None, AtMost(50.0)),
    ("idle relay", None, AtMost(1.0)),
    ("idle consumer", None, AtMost(1.0)),
    ("ten times the backlog", Some("usual"), AtLeast(0.8)),
    ("5 million retained", Some("usual"), AtLeast(0.8)),
    ("100,000 stuck", Some("usual"), AtLeast(0.8)),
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
