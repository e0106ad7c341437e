//! The series that a relay and a consumer export, once they have had cause for each.

use anyhow::ensure;
use onceward_tests::{Pair, eventually};
use syn::visit::Visit;

use super::Facts;
use super::source::Workspace;
use crate::ONCEWARD;

/// Labels whose values are the user's own.
const OPEN_LABELS: [&str; 3] = ["service", "type", "destination"];

pub(super) async fn facts(workspace: &Workspace) -> Facts {
    let pair = Pair::new(ONCEWARD).await;
    pair.send_with("timeout = '100ms'");
    let relay = pair.sender.start("relay").await;
    pair.enqueue(1..=1).await;
    eventually("a check has left", async || {
        ensure!(relay.metrics().await.contains("onceward_checks_total"));
        Ok(())
    })
    .await;
    let consumer = pair.receiver.start("consume").await;
    pair.completed(1).await;

    let scrape = async || {
        let (sent, received) = tokio::join!(relay.metrics(), consumer.metrics());
        series("relay", &sent).chain(series("consume", &received)).collect::<Facts>()
    };
    let declared = declared(workspace);
    eventually("every metric in the source is exported", async || {
        let facts = scrape().await;
        for name in &declared {
            ensure!(facts.iter().any(|it| it.contains(&format!(" {name}{{"))), "{name} is not");
        }
        Ok(())
    })
    .await;
    // That scrape may have come between two series of one metric.
    scrape().await
}

fn series(command: &str, scrape: &str) -> impl Iterator<Item = String> {
    let mut family = "";
    scrape.lines().filter_map(move |line| {
        family = line.strip_prefix("# TYPE ").unwrap_or(family);
        let (name, kind) = family.split_once(' ')?;
        assert!(scrape.contains(&format!("# HELP {name} ")), "{name} has no line of help");
        let labels = line.strip_prefix(name)?.split_once('{')?.1.split_once('}')?.0.split(',');
        let mut labels: Vec<_> = (labels.filter(|label| !label.starts_with("le=")))
            .map(|label| {
                let name = label.split_once('=').unwrap().0;
                if OPEN_LABELS.contains(&name) { name } else { label }
            })
            .collect();
        labels.sort_unstable();
        Some(format!("{command} {name}{{{}}} {kind}", labels.join(",")))
    })
}

/// The names in the source, so that a new metric cannot be missed for want of a cause.
fn declared(workspace: &Workspace) -> Facts {
    struct Names(Facts);
    impl Visit<'_> for Names {
        fn visit_macro(&mut self, call: &syn::Macro) {
            let name = &call.path.segments.last().unwrap().ident;
            if ["counter", "gauge", "histogram"].iter().any(|kind| name == kind) {
                let first = call.tokens.clone().into_iter().next().unwrap().to_string();
                self.0.insert(first.trim_matches('"').to_owned());
            }
        }
    }
    let mut names = Names(Facts::new());
    workspace.modules.values().flatten().for_each(|item| names.visit_item(item));
    assert!(!names.0.is_empty(), "no metric was found in the source");
    names.0
}
