//! The map of who sends what to whom, in SVG.
//!
//! Services stand in columns, each to the right of those that send to it. Between two such columns
//! is one for the edges' labels. An edge gets a slot of its own in every column that it crosses, so
//! no line runs through a box.

use std::collections::BTreeMap;

use maud::{Markup, html};
use onceward_admin::survey::Edge;
use onceward_admin::text::per_second;

use super::{View, traffic};
use crate::pages::widgets::{number, service_link};

const NODE_WIDTH: f64 = 150.0;
const LABEL_WIDTH: f64 = 168.0;
const GAP: f64 = 32.0;
const BOX_HEIGHT: f64 = 48.0;
const ROW: f64 = 62.0;
/// The height of a slot through which a line only passes.
const LANE: f64 = 18.0;
/// A map with more columns than this would have to be scrolled a long way, so it is left to the table.
const MAX_LAYERS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    Node(usize),
    Label(usize),
    /// An edge, and the column that it passes through.
    Lane(usize, usize),
}

/// Where everything is. Each edge's slots run from left to right, whichever way it points.
struct Layout {
    centres: BTreeMap<Slot, (f64, f64)>,
    paths: Vec<Vec<Slot>>,
    width: f64,
    height: f64,
}

/// The layer of each node: one more than that of the nodes that send to it. An edge that would
/// close a loop is not counted.
fn layers(nodes: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    fn visit(node: usize, edges: &[(usize, usize)], seen: &mut [bool], finished: &mut Vec<usize>) {
        if !std::mem::replace(&mut seen[node], true) {
            edges
                .iter()
                .filter(|it| it.0 == node)
                .for_each(|it| visit(it.1, edges, seen, finished));
            finished.push(node);
        }
    }
    let (mut seen, mut finished, mut starts) =
        (vec![false; nodes], Vec::new(), Vec::from_iter(0..nodes));
    starts.sort_by_key(|node| edges.iter().filter(|it| it.1 == *node).count());
    starts.into_iter().for_each(|node| visit(node, edges, &mut seen, &mut finished));
    let (mut layers, mut is_placed) = (vec![0; nodes], vec![false; nodes]);
    for node in finished.into_iter().rev() {
        let neighbours = edges.iter().filter_map(|&(from, to)| {
            (to == node).then_some(from).or((from == node).then_some(to))
        });
        layers[node] =
            neighbours.filter(|it| is_placed[*it]).map(|it| layers[it] + 1).max().unwrap_or(0);
        is_placed[node] = true;
    }
    layers
}

impl Layout {
    /// No edge may lead from a node to itself.
    fn new(layers: &[usize], edges: &[(usize, usize)]) -> Self {
        let mut columns = vec![Vec::new(); 2 * layers.iter().max().unwrap_or(&0) + 1];
        for (node, layer) in layers.iter().enumerate() {
            columns[2 * layer].push(Slot::Node(node));
        }
        let mut paths = Vec::new();
        for (edge, &(from, to)) in edges.iter().enumerate() {
            let (left, right) = if layers[from] < layers[to] { (from, to) } else { (to, from) };
            let (mut path, first) = (vec![Slot::Node(left)], 2 * layers[left] + 1);
            for (column, slots) in
                columns.iter_mut().enumerate().take(2 * layers[right]).skip(first)
            {
                let slot =
                    if column == first { Slot::Label(edge) } else { Slot::Lane(edge, column) };
                slots.push(slot);
                path.push(slot);
            }
            path.push(Slot::Node(right));
            paths.push(path);
        }

        let size = |slot: &Slot| if matches!(slot, Slot::Lane(..)) { LANE } else { ROW };
        let height = columns.iter().map(|it| it.iter().map(size).sum()).fold(0.0, f64::max);
        let (mut centres, mut x) = (BTreeMap::<Slot, (f64, f64)>::new(), 1.0);
        for (index, column) in columns.iter_mut().enumerate() {
            // Each slot goes near those that lead to it, which keeps most lines from crossing.
            let wanted = |slot: &Slot| {
                let steps =
                    paths.iter().flat_map(|path| path.windows(2)).filter(|step| step[1] == *slot);
                let before = Vec::from_iter(steps.map(|step| centres[&step[0]].1));
                before.iter().sum::<f64>() / before.len().max(1) as f64
            };
            column.sort_by_cached_key(|slot| wanted(slot) as i64);
            let width = if index % 2 == 0 { NODE_WIDTH } else { LABEL_WIDTH };
            let mut y = (height - column.iter().map(size).sum::<f64>()) / 2.0;
            for slot in column {
                centres.insert(*slot, (x + width / 2.0, y + size(slot) / 2.0));
                y += size(slot);
            }
            x += width + GAP;
        }
        Self { centres, paths, width: x - GAP + 1.0, height }
    }

    /// The SVG path of an edge, which runs straight through each slot and curves between them.
    fn line(&self, edge: usize) -> String {
        let reach = |slot: &Slot| match slot {
            Slot::Node(_) => NODE_WIDTH / 2.0,
            Slot::Lane(_, column) if column % 2 == 0 => NODE_WIDTH / 2.0,
            _ => LABEL_WIDTH / 2.0,
        };
        let mut line = String::new();
        for step in self.paths[edge].windows(2) {
            let ((x1, y1), (x2, y2)) = (self.centres[&step[0]], self.centres[&step[1]]);
            let (x1, x2) = (x1 + reach(&step[0]), x2 - reach(&step[1]));
            let (verb, middle) = (if line.is_empty() { 'M' } else { 'L' }, (x1 + x2) / 2.0);
            line += &format!("{verb}{x1} {y1}C{middle} {y1} {middle} {y2} {x2} {y2}");
        }
        line
    }
}

pub(super) fn draw(view: &View<'_>, edges: &[Edge]) -> Markup {
    let edges = Vec::from_iter(edges.iter().filter(|it| it.sender != it.destination));
    let mut names = Vec::<&str>::new();
    let mut node = |name| {
        names.iter().position(|it| *it == name).unwrap_or_else(|| {
            names.push(name);
            names.len() - 1
        })
    };
    let ends =
        Vec::from_iter(edges.iter().map(|it| (node(traffic::sender(it)), node(&*it.destination))));
    let layers = layers(names.len(), &ends);
    if names.is_empty() || layers.iter().any(|layer| *layer >= MAX_LAYERS) {
        return html! {};
    }
    let layout = Layout::new(&layers, &ends);
    let Layout { centres, width, height, .. } = &layout;
    html! {
        div.map tabindex="0" {
            svg width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) } role="group" aria-label="A map of the connections in the table below" {
                @for (index, (edge, &(from, to))) in edges.iter().zip(&ends).enumerate() {
                    @let (x, y) = centres[&Slot::Label(index)];
                    @let (tip_x, tip_y) = centres[&Slot::Node(to)];
                    @let way = if layers[from] < layers[to] { -1.0 } else { 1.0 };
                    g.edge.(tone(edge)) {
                        path.line d=(layout.line(index)) {}
                        path.tip d={ "M" (tip_x + way * NODE_WIDTH / 2.0) " " (tip_y) "l" (way * 8.0) " -4.5v9z" } {}
                        a href=(traffic::link(edge, "")) {
                            title { (traffic::sender(edge)) " → " (edge.destination) ": " (traffic::types(edge, 20)) }
                            (boxed(x, y, LABEL_WIDTH, &clipped(&traffic::types(edge, 1), 22), &figures(edge)))
                        }
                    }
                }
                @for (index, name) in names.iter().enumerate() {
                    @let (x, y) = centres[&Slot::Node(index)];
                    (place(view, name, &edges, x, y))
                }
            }
        }
    }
}

fn tone(edge: &Edge) -> &'static str {
    match (edge.failed, edge.uncertain) {
        (1.., _) => "bad",
        (_, 1..) => "warn",
        _ => "plain",
    }
}

/// An edge's rate, and then whatever is wrong with it.
fn figures(edge: &Edge) -> Vec<String> {
    let mut first = format!("{}/s", per_second(edge.per_second));
    if edge.backlog > 0 {
        first += &format!(", backlog {}", traffic::backlog(edge));
    }
    let stopped = [(edge.failed, "failed"), (edge.uncertain, "uncertain")];
    let stopped = stopped
        .iter()
        .filter(|it| it.0 > 0)
        .map(|(count, state)| format!("{} {state}", number(*count)));
    let stopped = Vec::from_iter(stopped).join(", ");
    match (edge.backlog, stopped.is_empty()) {
        (_, true) => vec![first],
        (0, _) if edge.failed.min(edge.uncertain) == 0 => vec![format!("{first}, {stopped}")],
        _ => vec![first, stopped],
    }
}

/// A service, or something outside the fleet.
fn place(view: &View<'_>, name: &str, edges: &[&Edge], x: f64, y: f64) -> Markup {
    let Some(service) = view.services.iter().find(|it| it.at.scope() == Some(name)) else {
        let kind = edges.iter().find(|it| it.destination == name).map(|it| &*it.destination_kind);
        let (name_only, note) = match (kind, name.split_once("://")) {
            (Some("http"), Some((_, rest))) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
            (Some("http"), None) => (name, "function"),
            (Some("exchange"), _) => (name, "exchange"),
            _ => (name, "not in this fleet"),
        };
        return html! { g.node.outside.plain { title { (name) } (boxed(x, y, NODE_WIDTH, &clipped(name_only, 17), &[clipped(note, 19)])) } };
    };
    let (tone, note) = match service.survey.value().filter(|_| traffic::is_answering(service)) {
        None if service.survey.error.is_some() => ("bad", "no answer".to_owned()),
        None => ("warn", "no answer yet".to_owned()),
        Some(it) if it.errors.needing_decision > 0 => {
            ("bad", format!("{} parked", number(it.errors.needing_decision)))
        }
        Some(it) if it.warnings.len() == 1 => ("warn", "1 warning".to_owned()),
        Some(it) if it.warnings.len() > 1 => ("warn", format!("{} warnings", it.warnings.len())),
        Some(it) => (
            "plain",
            crate::pages::widgets::counted(it.workers.len() as i64, ["worker", "workers"]),
        ),
    };
    html! { a.node.(tone) href=(service_link(name)) { title { (name) } (boxed(x, y, NODE_WIDTH, &clipped(name, 17), &[note])) } }
}

fn boxed(x: f64, y: f64, width: f64, name: &str, notes: &[String]) -> Markup {
    let (step, lines) = (if notes.len() > 1 { 14.0 } else { 17.0 }, notes.len() as f64);
    let top = y + 4.0 - step * lines / 2.0;
    html! {
        rect x=(x - width / 2.0) y=(y - BOX_HEIGHT / 2.0) width=(width) height=(BOX_HEIGHT) rx="9" {}
        text x=(x) y=(top) { (name) }
        @for (index, note) in notes.iter().enumerate() { text.note x=(x) y=(top + step * (index + 1) as f64) { (note) } }
    }
}

/// SVG does not wrap text, so a long name loses its middle. The box's title has all of it.
fn clipped(text: &str, most: usize) -> String {
    let letters = Vec::from_iter(text.chars());
    if letters.len() <= most {
        return text.to_owned();
    }
    let (start, end) = (&letters[..most / 2], &letters[letters.len() + most / 2 + 1 - most..]);
    start.iter().chain(&['…']).chain(end).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loops_and_long_edges_get_slots_that_never_overlap() {
        let edges = [(0, 1), (1, 2), (0, 2), (2, 0), (2, 1), (3, 4)];
        let layers = layers(5, &edges);
        assert!(edges.iter().all(|(from, to)| layers[*from] != layers[*to]), "{layers:?}");
        let layout = Layout::new(&layers, &edges);
        for (slot, (x, y)) in &layout.centres {
            let others = layout.centres.iter().filter(|(other, at)| *other != slot && at.0 == *x);
            assert!(others.into_iter().all(|(_, at)| (at.1 - y).abs() >= LANE), "{slot:?}");
            assert!(*x < layout.width && *y < layout.height);
        }
    }
}
