//! A worker's `/healthz`, `/readyz`, `/livez` and `/metrics`.

use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use metrics_exporter_prometheus::PrometheusBuilder;
use onceward_runtime::Health;
use tokio::net::TcpListener;

const LATENCY_BUCKETS: [f64; 14] =
    [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0, 60.0, 600.0, 3600.0, 86400.0];

/// Starts recording metrics, and serves until the process ends.
pub(crate) async fn serve(
    address: &str,
    service: &str,
    role: &'static str,
    health: Health,
) -> Result<()> {
    let listener = TcpListener::bind(address).await;
    let listener = listener.with_context(|| {
        crate::exit::Usage(format!("cannot listen on {address}; give a free HOST:PORT"))
    })?;
    tracing::info!(address = %listener.local_addr()?, "serving health and metrics");
    let metrics = PrometheusBuilder::new().set_buckets(&LATENCY_BUCKETS)?.install_recorder()?;
    let unscraped = metrics.clone();
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(Duration::from_secs(5)).await;
            unscraped.run_upkeep();
        }
    });
    let probe = |passes: fn(&Health) -> bool| {
        let health = health.clone();
        get(async move || answer(passes(&health), &health))
    };
    // The other gauges are read from the database, so they freeze while it is out of reach. This one
    // is set at each scrape.
    let healthy =
        metrics::gauge!("onceward_healthy", "service" => service.to_owned(), "role" => role);
    metrics::describe_gauge!("onceward_healthy", "1 if /healthz would answer 200.");
    let scrape = {
        let health = health.clone();
        async move || {
            healthy.set(u8::from(health.is_healthy()));
            ([(CONTENT_TYPE, "text/plain; version=0.0.4")], metrics.render())
        }
    };
    let routes = Router::new()
        .route("/healthz", probe(Health::is_healthy))
        .route("/readyz", probe(Health::is_ready))
        .route("/livez", probe(Health::is_alive))
        .route("/metrics", get(scrape));
    tokio::spawn(onceward_console::listener::serve(listener, routes, std::future::pending()));
    Ok(())
}

fn answer(passes: bool, health: &Health) -> (StatusCode, String) {
    match (passes, health.problems()) {
        (true, _) => (StatusCode::OK, "ok\n".to_owned()),
        (false, problems) if problems.is_empty() => {
            (StatusCode::SERVICE_UNAVAILABLE, "starting or draining\n".to_owned())
        }
        (false, problems) => (StatusCode::SERVICE_UNAVAILABLE, problems.join("\n") + "\n"),
    }
}
