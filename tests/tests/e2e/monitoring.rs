//! The alert rules and the manual speak of the metrics that workers really export.

use std::collections::BTreeSet;
use std::process::Command;

use anyhow::ensure;
use onceward_tests::{Pair, Proxy, Service, eventually};

use crate::ONCEWARD;

const ALERTS: &str = include_str!("../../../deploy/prometheus/alerts.yml");
const MANUAL: &str = include_str!("../../../docs/monitoring.md");

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
}

/// The series that each selector in the rules needs: a name, and perhaps one `label="value"`.
fn selected() -> BTreeSet<(&'static str, String)> {
    let mut series = BTreeSet::new();
    for (start, _) in ALERTS.match_indices("onceward_") {
        let name = words(&ALERTS[start..]).next().unwrap();
        series.insert((name, String::new()));
        if let Some(selector) = ALERTS[start + name.len()..].strip_prefix('{') {
            let mut parts = words(selector.split_once('}').unwrap().0).filter(|it| !it.is_empty());
            let label = parts.next().unwrap();
            series.extend(parts.map(|value| (name, format!("{label}=\"{value}\""))));
        }
    }
    series
}

#[tokio::test]
async fn every_series_that_an_alert_needs_is_exported_before_anything_has_gone_wrong() {
    let pair = Pair::new(ONCEWARD).await;
    let (relay, consumer) = pair.start().await;
    let exported = relay.metrics().await + &consumer.metrics().await;

    let selected = selected();
    assert!(selected.contains(&("onceward_deliveries", "state=\"uncertain\"".to_owned())));
    for (name, label) in selected {
        let is_it = |line: &str| line.starts_with(&format!("{name}{{")) && line.contains(&label);
        assert!(exported.lines().any(is_it), "no {name} {label} in\n{exported}");
    }
    for declared in exported.lines().filter_map(|line| line.strip_prefix("# TYPE ")) {
        let name = words(declared).next().unwrap();
        assert!(MANUAL.contains(&format!("`{name}`")), "docs/monitoring.md lacks {name}");
    }
}

#[tokio::test]
async fn a_worker_that_has_lost_its_database_says_so_in_its_metrics() {
    let mut pair = Pair::new(ONCEWARD).await;
    let proxy = Proxy::to(pair.sender.database_url()).await;
    pair.sender.set_env("DATABASE_URL", proxy.url());
    let relay = pair.sender.start("relay").await;
    let reports = async |value: &str| {
        eventually(&format!("onceward_healthy is {value}"), async || {
            let metrics = relay.metrics().await;
            let is_it = |line: &str| line.starts_with("onceward_healthy{") && line.ends_with(value);
            ensure!(metrics.lines().any(is_it), "{metrics}");
            Ok(())
        })
        .await;
    };
    reports(" 1").await;
    proxy.refuse();
    reports(" 0").await;
}

#[tokio::test]
async fn a_probe_passes_only_while_the_worker_is_ready() {
    let mut pair = Pair::new(ONCEWARD).await;
    let proxy = Proxy::to(pair.sender.database_url()).await;
    pair.sender.set_env("DATABASE_URL", proxy.url());
    let mut relay = pair.sender.start("relay").await;
    let (ready, alive) = (relay.url("/readyz"), relay.url("/livez"));
    let probe = async |url: &str| pair.sender.cli(&["probe", url]).await;
    probe(&ready).await.success();

    proxy.refuse();
    relay.unready().await;
    assert!(probe(&ready).await.exited(1).stderr.contains("503 Service Unavailable: "));
    probe(&alive).await.success();

    relay.kill();
    probe(&alive).await.exited(1);
    probe("localhost:9464").await.exited(2);
}

#[tokio::test]
async fn bash_completes_commands_with_the_printed_script() {
    let service = Service::new(ONCEWARD, "shell").await;
    service.configure("this is not TOML, and need not be");
    let script = service.cli(&["completions", "bash"]).await.success().stdout;
    let press_tab = r#". "$1"; COMP_WORDS=(onceward agreement ex) COMP_CWORD=2
        _onceward onceward ex agreement; echo "${COMPREPLY[@]}""#;
    let mut bash = Command::new("bash");
    let offered = bash.args(["-c", press_tab, "bash"]).arg(service.write("script", script));
    assert_eq!(String::from_utf8_lossy(&offered.output().unwrap().stdout), "export\n");
    service.cli(&["completions", "cmd"]).await.exited(2);
}
