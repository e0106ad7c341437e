//! What can be measured.

mod bare;
mod enqueue;
mod footprint;
mod latency;
mod size;
mod soak;
mod throughput;

use anyhow::Result;

use crate::Bench;
use crate::figures::Figures;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Measure {
    /// Every contender; shared rows, poison and ordering keys
    Throughput,
    /// What an enqueue costs a business transaction, beside a textbook outbox's insert
    Enqueue,
    /// From commit to effect, at 200 operations a second
    Latency,
    /// A long backlog, retained operations and a stuck ordering key
    Size,
    /// Idle CPU, memory under a backlog of a million, and bytes stored
    Footprint,
    /// Fifteen minutes at 2,000 operations a second, with purging
    Soak,
}

impl Measure {
    pub(crate) const USUAL: [Self; 5] =
        [Self::Throughput, Self::Enqueue, Self::Latency, Self::Size, Self::Footprint];

    /// The names by which `--only` picks its runs.
    pub(crate) fn lines(self) -> Vec<String> {
        match self {
            Self::Throughput => throughput::cases().into_iter().map(|case| case.name).collect(),
            Self::Enqueue => enqueue::cases().into_iter().map(|case| case.name).collect(),
            Self::Latency => latency::CASES.map(|(line, ..)| line.to_owned()).into(),
            Self::Size => size::LINES.map(str::to_owned).into(),
            Self::Footprint => footprint::LINES.map(str::to_owned).into(),
            Self::Soak => vec!["soak".to_owned()],
        }
    }

    pub(crate) async fn take(self, bench: &Bench, figures: &mut Figures) -> Result<()> {
        match self {
            Self::Throughput => throughput::take(bench, figures).await,
            Self::Enqueue => enqueue::take(bench, figures).await,
            Self::Latency => latency::take(bench, figures).await,
            Self::Size => size::take(bench, figures).await,
            Self::Footprint => footprint::take(bench, figures).await,
            Self::Soak => soak::take(bench, figures).await,
        }
    }
}
