//! How fast each contender drains a backlog. Sizes are such that a run takes a few seconds.

use anyhow::Result;

use super::bare;
use crate::Bench;
use crate::contender::{Contender, Handler, Mode};
use crate::figures::Figures;
use crate::stage::{Load, Stage};

pub(super) async fn take(bench: &Bench, figures: &mut Figures) -> Result<()> {
    let only = &bench.options.only;
    let is_wanted = |name: &str| only.is_empty() || only.iter().any(|wanted| wanted == name);
    for round in 0..bench.options.rounds {
        if is_wanted("bare broker") {
            figures.add("bare broker", "a second", bare::rate(bench, bench.scaled(60_000)).await?);
        }
        let mut cases = cases(bench);
        if round % 2 == 1 {
            cases.reverse();
        }
        for (name, contender, load) in cases.into_iter().filter(|case| is_wanted(&case.0)) {
            let mut stage = Stage::new(bench, contender).await?;
            stage.start().await?;
            figures.add(&name, "a second", stage.drain(&load).await?);
        }
    }
    Ok(())
}

fn cases(bench: &Bench) -> Vec<(String, Contender, Load)> {
    let orders = |count| Load::of(1..=bench.scaled(count));
    let mut cases: Vec<_> = [
        ("batch", Contender::BATCH, orders(50_000)),
        ("hexeract", Contender::Hexeract, orders(7_000)),
        ("group", Contender::GROUP, orders(25_000)),
        ("textbook", Contender::Textbook, orders(7_000)),
        ("defaults", Contender::DEFAULTS, orders(7_000)),
        ("group/sql", Contender::Binary, orders(25_000)),
        ("group/poison", Contender::GROUP, Load { poison_every: Some(100), ..orders(25_000) }),
        (
            "defaults/hot key",
            Contender::DEFAULTS,
            Load { ordering_key: Some("hot"), ..orders(300) },
        ),
    ]
    .map(|(name, contender, load)| (name.to_owned(), contender, load))
    .into();
    for (rows, consumers) in [(1000, 1), (10, 1), (1000, 2), (10, 2)] {
        for (name, handler) in [("group", Handler::Group), ("defaults", Handler::Single)] {
            let mode = Mode { shared_rows: Some(rows), consumers, ..Mode::of(handler) };
            let crowd =
                if consumers > 1 { format!("/{consumers} consumers") } else { String::new() };
            cases.push((
                format!("{name}/{rows} rows{crowd}"),
                Contender::Onceward(mode),
                orders(7_000),
            ));
        }
    }
    cases
}
