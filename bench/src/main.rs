//! The benchmark that `scripts/bench` runs. Contenders take turns within each round, on the same
//! servers and the same work, and every run's ledger is checked before its figure counts.

mod chart;
mod contender;
mod figures;
mod measures;
mod process;
mod stage;
mod targets;
mod work;
mod workers;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Parser, Subcommand};
use onceward_testkit::Servers;

use crate::figures::Figures;
use crate::measures::Measure;

/// Measures Onceward against its peers: on private servers, or those of DATABASE_URL and AMQP_URL.
#[derive(Parser)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
struct Options {
    /// What to measure. The default is everything except the soak.
    measures: Vec<Measure>,
    /// How many times each contender runs. Each figure is the median of its runs.
    #[arg(long, default_value_t = 3)]
    rounds: usize,
    /// Multiplies every size and duration.
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// Runs only the lines with these names.
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// Prints the names of the lines, and runs nothing.
    #[arg(long)]
    list: bool,
    /// Writes the figures, with every sample, as JSON.
    #[arg(long)]
    json: Option<PathBuf>,
    /// Draws the throughput of the contenders as SVG.
    #[arg(long)]
    chart: Option<PathBuf>,
    #[command(subcommand)]
    worker: Option<Child>,
}

#[derive(Subcommand)]
enum Child {
    #[command(hide = true)]
    Worker { side: workers::Side, contender: String },
}

/// The servers and options that every measurement uses.
struct Bench {
    servers: Servers,
    options: Options,
}

impl Bench {
    fn scaled(&self, size: i64) -> i64 {
        ((size as f64 * self.options.scale) as i64).max(1)
    }

    fn wants(&self, line: &str) -> bool {
        self.options.only.is_empty() || self.options.only.iter().any(|wanted| wanted == line)
    }
}

#[tokio::main]
async fn main() -> Result<()> {
    let options = Options::parse();
    if let Some(Child::Worker { side, contender }) = &options.worker {
        return workers::run(*side, serde_json::from_str(contender)?).await;
    }
    let measures = match options.measures.is_empty() {
        true => Measure::USUAL.to_vec(),
        false => options.measures.clone(),
    };
    let lines: Vec<_> = measures.iter().flat_map(|measure| measure.lines()).collect();
    if options.list {
        println!("{}", lines.join("\n"));
        return Ok(());
    }
    for name in &options.only {
        ensure!(lines.contains(name), "these measures have no line {name:?}; see --list");
    }

    let bench = Bench { servers: Servers::start().await?, options };
    let (options, mut figures) = (&bench.options, Figures::default());
    eprintln!("{}", bench.servers.describe());
    for measure in measures {
        if measure.lines().iter().any(|line| bench.wants(line)) {
            measure.take(&bench, &mut figures).await?;
        }
    }

    let verdicts = targets::judge(&figures);
    println!("{figures}");
    verdicts.iter().for_each(|verdict| println!("{verdict}"));
    if let Some(path) = &options.json {
        let all = serde_json::json!({"figures": figures, "targets": verdicts});
        std::fs::write(path, serde_json::to_string_pretty(&all)?)?;
    }
    if let Some(path) = &options.chart {
        std::fs::write(path, chart::draw(&figures))?;
    }
    bench.servers.stop().await;
    Ok(())
}
