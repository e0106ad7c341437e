//! Stacked bars in SVG. The labels are HTML, so that they keep their size at any width.

use std::time::Duration;

use maud::{Markup, html};
use onceward_admin::chart::Slices;
use onceward_protocol::Time;

use super::widgets::{card, number};

const HEIGHT: f64 = 100.0;
/// No bar is lower than this, so that one repeat among a million first attempts still shows.
const MIN_HEIGHT: f64 = 2.0;
const BAR_STEP: usize = 10;

/// The periods on offer: a name, the minutes in a slice, and how many slices.
pub(super) const PERIODS: [(&str, u64, u32); 3] = [("1h", 1, 60), ("24h", 30, 48), ("7d", 180, 56)];

/// `period` is an index into [`PERIODS`].
pub(super) fn slices(period: usize, now: Time) -> Slices {
    let (_, minutes, count) = PERIODS[period];
    Slices::up_to(now, Duration::from_secs(60 * minutes), count)
}

/// Each series has a name, and the CSS class of its colour.
pub(super) fn bars(
    title: &str,
    series: [(&str, &str); 2],
    slices: Slices,
    counts: &[[i64; 2]],
) -> Markup {
    let top = ceiling(counts.iter().map(|[low, high]| low + high).max().unwrap_or(0));
    let totals = [0, 1].map(|which| counts.iter().map(|pair| pair[which]).sum::<i64>());
    let words = |[low, high]: [i64; 2]| {
        format!("{} {}, {} {}", number(low), series[0].0, number(high), series[1].0)
    };
    let is_long = slices.width * slices.count > Duration::from_secs(86_400);
    let label = |index: u32| {
        (slices.start + slices.width * index).format(if is_long { "%b %-d %H:%M" } else { "%H:%M" })
    };
    let height = |count: i64| {
        if count == 0 { 0.0 } else { (count as f64 * HEIGHT / top as f64).round().max(MIN_HEIGHT) }
    };
    let width = counts.len() * BAR_STEP;
    let legend = html! {
        div.row.legend {
            @for ((name, tone), total) in series.into_iter().zip(totals) { span.(tone) { b { (number(total)) } " " (name) } }
        }
    };
    let figure = html! {
        figure.chart {
            div.y aria-hidden="true" { span { (number(top)) } span { (number(top / 2)) } span { "0" } }
            svg viewBox={ "0 0 " (width) " " (HEIGHT) } preserveAspectRatio="none" role="img" aria-label={ (title) ": " (words(totals)) } {
                @for y in [0.0, HEIGHT / 2.0, HEIGHT] { line x2=(width) y1=(y) y2=(y) vector-effect="non-scaling-stroke" {} }
                @for (index, &pair) in counts.iter().enumerate() {
                    @let (x, [low, high]) = (index * BAR_STEP, pair.map(height));
                    g {
                        title { (label(index as u32)) ": " (words(pair)) }
                        rect.slice x=(x) width=(BAR_STEP) height=(HEIGHT) {}
                        rect.(series[0].1) x=(x + 1) y=(HEIGHT - low) width=(BAR_STEP - 2) height=(low) {}
                        rect.(series[1].1) x=(x + 1) y=(HEIGHT - low - high) width=(BAR_STEP - 2) height=(high) {}
                    }
                }
            }
            @if totals == [0, 0] { p { "None in this period" } }
            div.x aria-hidden="true" { span { (label(0)) } span { (label(slices.count / 2)) } span { "now" } }
        }
    };
    card(title, legend, figure)
}

/// A round number at or above `most`, whose half is round too.
fn ceiling(most: i64) -> i64 {
    let rounds = (0..18).flat_map(|power| [2, 4, 6, 8, 10].map(|digit| digit * 10_i64.pow(power)));
    rounds.into_iter().find(|round| *round >= most).unwrap_or(most)
}
