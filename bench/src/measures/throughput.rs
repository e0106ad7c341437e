//! How fast each contender drains a backlog. Sizes are such that a run takes about three seconds.

use anyhow::Result;

use super::bare;
use crate::Bench;
use crate::contender::{Contender, Handler, Mode};
use crate::figures::Figures;
use crate::stage::{Load, Stage};

pub(super) struct Case {
    pub(super) name: String,
    backlog: i64,
    run: Run,
}

#[derive(Clone, Copy)]
enum Run {
    /// The broker alone, with this many operations in each message.
    Bare(usize),
    Plain(Contender),
    /// One order in a hundred fails.
    Poison(Contender),
    /// The orders take turns on this many ordering keys.
    Keys(Contender, i64),
}

pub(super) async fn take(bench: &Bench, figures: &mut Figures) -> Result<()> {
    let mut cases: Vec<_> = cases().into_iter().filter(|case| bench.wants(&case.name)).collect();
    for _ in 0..bench.options.rounds {
        for case in &cases {
            figures.add(&case.name, "a second", rate(bench, case).await?);
        }
        cases.reverse();
    }
    Ok(())
}

async fn rate(bench: &Bench, case: &Case) -> Result<f64> {
    let count = bench.scaled(case.backlog);
    let load = Load::of(1..=count);
    let (contender, load) = match case.run {
        Run::Bare(pack) => return bare::rate(bench, count, pack).await,
        Run::Plain(contender) => (contender, load),
        Run::Poison(contender) => (contender, Load { poison_every: Some(100), ..load }),
        Run::Keys(contender, keys) => (contender, Load { ordering_keys: Some(keys), ..load }),
    };
    let mut stage = Stage::new(bench, contender).await?;
    stage.start().await?;
    stage.drain(&load).await
}

/// Lines that are compared with each other run close together.
pub(super) fn cases() -> Vec<Case> {
    let mut cases: Vec<_> = [
        ("bare broker/packed", 750_000, Run::Bare(128)),
        ("bare broker", 75_000, Run::Bare(1)),
        ("batch", 90_000, Run::Plain(Contender::BATCH)),
        ("textbook", 5_000, Run::Plain(Contender::Textbook)),
        ("group/sql", 55_000, Run::Plain(Contender::SQL_GROUP)),
        ("hexeract", 4_000, Run::Plain(Contender::Hexeract)),
        ("group", 45_000, Run::Plain(Contender::GROUP)),
        ("group/poison", 35_000, Run::Poison(Contender::GROUP)),
        ("group/hot key", 13_000, Run::Keys(Contender::GROUP, 1)),
        ("group/200 keys", 30_000, Run::Keys(Contender::GROUP, 200)),
        ("group/10000 keys", 30_000, Run::Keys(Contender::GROUP, 10_000)),
        ("defaults/hot key", 2_400, Run::Keys(Contender::DEFAULTS, 1)),
        ("dbos", 600, Run::Plain(Contender::Dbos)),
        ("defaults/python", 6_000, Run::Plain(Contender::Python)),
        ("defaults", 9_000, Run::Plain(Contender::DEFAULTS)),
        ("river", 7_500, Run::Plain(Contender::River)),
        ("defaults/sql", 15_000, Run::Plain(Contender::SQL_DEFAULTS)),
    ]
    .map(|(name, backlog, run)| Case { name: name.to_owned(), backlog, run })
    .into();
    for (rows, consumers) in [(1000, 1), (10, 1), (1000, 2), (10, 2)] {
        let crowd = if consumers > 1 { format!("/{consumers} consumers") } else { String::new() };
        for (name, handler, backlog) in
            [("group", Handler::Group, 15_000), ("defaults", Handler::Single, 6_000)]
        {
            let mode = Mode { shared_rows: Some(rows), consumers, ..Mode::of(handler) };
            let run = Run::Plain(Contender::Onceward(mode));
            cases.push(Case { name: format!("{name}/{rows} rows{crowd}"), backlog, run });
        }
    }
    cases
}
