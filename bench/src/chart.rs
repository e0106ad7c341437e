//! The contenders' throughput as a bar chart.

use crate::figures::Figures;

const BARS: [(&str, &str, bool); 7] = [
    ("bare broker", "Bare broker, no database", false),
    ("batch", "Onceward, batch handler", true),
    ("group", "Onceward, group = 64", true),
    ("defaults", "Onceward, defaults", true),
    ("river", "River 0.5, no broker", false),
    ("textbook", "Textbook design", false),
    ("hexeract", "hexeract 0.6", false),
];

pub(crate) fn draw(figures: &Figures) -> String {
    let bars: Vec<_> = (BARS.iter())
        .filter_map(|&(name, label, is_ours)| Some((label, is_ours, figures.median(name)?)))
        .collect();
    let longest = bars.iter().map(|(.., rate)| *rate).fold(1.0, f64::max);
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{}" font-family="sans-serif" font-size="14">
<rect width="100%" height="100%" fill="#fff"/>
<text x="16" y="26" font-weight="bold">Operations a second, end to end</text>
"##,
        56 + 32 * bars.len()
    );
    for (row, (label, is_ours, rate)) in bars.into_iter().enumerate() {
        let (top, width) = (44 + 32 * row, (rate / longest * 430.0).round());
        let (line, end) = (top + 17, 228.0 + width);
        let colour = if is_ours { "#2563eb" } else { "#9ca3af" };
        svg += &format!(
            r#"<text x="210" y="{line}" text-anchor="end">{label}</text><rect x="220" y="{top}" width="{width}" height="24" fill="{colour}"/><text x="{end}" y="{line}">{rate:.0}</text>
"#
        );
    }
    svg + "</svg>\n"
}
