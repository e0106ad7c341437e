//! Logs on standard error, and traces to an OTLP endpoint if the standard variables name one.

use std::io::{IsTerminal, stderr};

use anyhow::Result;
use clap::ValueEnum;
use onceward_producer::admin::Proxy;
use opentelemetry::trace::TracerProvider;
use opentelemetry_otlp::{
    OTEL_EXPORTER_OTLP_TIMEOUT_DEFAULT, Protocol, WithExportConfig, WithHttpConfig,
};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::resource::{EnvResourceDetector, ResourceDetector};
use opentelemetry_sdk::trace::SdkTracerProvider;
use tracing::Level;
use tracing_subscriber::filter::{EnvFilter, Targets};
use tracing_subscriber::prelude::*;
use tracing_subscriber::{Layer, fmt};

use crate::exit::usage;

/// What is never logged, whatever `RUST_LOG` says. Each message's span is meant only for traces.
/// lapin's debug output and a handler's notices may hold payloads, and we log lapin's errors ourselves.
const ALWAYS_QUIET: &str =
    "onceward::span=off,lapin=off,amq_protocol=off,sqlx::postgres::notice=off";

const PROXY_VARIABLES: [&str; 6] =
    ["HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"];

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum LogFormat {
    Text,
    Json,
}

/// Sends the spans that are left when it is dropped.
pub(crate) struct Telemetry(Option<SdkTracerProvider>);

impl Drop for Telemetry {
    fn drop(&mut self) {
        if let Some(Err(error)) = self.0.take().map(|provider| provider.shutdown()) {
            tracing::warn!(%error, "the last spans could not be exported");
        }
    }
}

pub(crate) fn install(format: Option<LogFormat>, is_worker: bool) -> Result<Telemetry> {
    // For a command, sqlx's warnings about slow statements would interrupt the output.
    let usual =
        if is_worker { "warn,onceward=info" } else { "warn,onceward=info,sqlx::query=error" };
    let level = std::env::var("RUST_LOG").unwrap_or_else(|_| usual.to_owned());
    let filter = EnvFilter::new(format!("{level},{ALWAYS_QUIET}"));
    let is_terminal = stderr().is_terminal();
    let logs = match format.unwrap_or(if is_terminal || !is_worker {
        LogFormat::Text
    } else {
        LogFormat::Json
    }) {
        LogFormat::Text => {
            fmt::layer().with_writer(stderr).with_ansi(is_terminal).with_target(false).boxed()
        }
        LogFormat::Json => fmt::layer()
            .with_writer(stderr)
            .json()
            .flatten_event(true)
            .with_span_list(false)
            .boxed(),
    };
    let provider = provider()?;
    let traces = provider.as_ref().map(|provider| {
        let spans = Targets::new().with_target("onceward::span", Level::INFO);
        tracing_opentelemetry::layer().with_tracer(provider.tracer("onceward")).with_filter(spans)
    });
    tracing_subscriber::registry().with(logs.with_filter(filter)).with(traces).try_init()?;
    if is_worker {
        warn_of_unsupported(provider.is_some());
    }
    Ok(Telemetry(provider))
}

/// A blocking client cannot be built inside a Tokio runtime, so that is done on a thread of its own.
fn direct_client() -> Result<reqwest::blocking::Client> {
    let builder = reqwest::blocking::Client::builder().no_proxy();
    let building =
        std::thread::spawn(|| builder.timeout(OTEL_EXPORTER_OTLP_TIMEOUT_DEFAULT).build());
    Ok(building.join().map_err(|_| anyhow::anyhow!("cannot set up the exporter of traces"))??)
}

/// A standard variable of OpenTelemetry, whose values are not case-sensitive.
fn setting(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|it| it.trim().to_ascii_lowercase()).filter(|it| !it.is_empty())
}

fn is_otlp_wanted() -> bool {
    let lists_otlp = |list: String| list.split(',').any(|name| name.trim() == "otlp");
    setting("OTEL_SDK_DISABLED").is_none_or(|value| value != "true")
        && setting("OTEL_TRACES_EXPORTER").is_none_or(lists_otlp)
}

/// These variables are often set for a whole machine, so they do not keep a worker from starting.
fn warn_of_unsupported(is_exporting: bool) {
    if setting("OTEL_TRACES_EXPORTER").is_some_and(|list| list != "otlp" && list != "none") {
        tracing::warn!(
            "OTEL_TRACES_EXPORTER names an exporter other than otlp, which is not supported"
        );
    }
    let names = ["OTEL_EXPORTER_OTLP_TRACES_PROTOCOL", "OTEL_EXPORTER_OTLP_PROTOCOL"];
    if let Some((variable, protocol)) = names.into_iter().find_map(|it| Some((it, setting(it)?)))
        && is_exporting
        && protocol != "http/protobuf"
    {
        tracing::warn!(
            variable,
            protocol,
            "this protocol is not supported, so spans are sent as http/protobuf; name the collector's HTTP port, which is usually 4318"
        );
    }
}

fn provider() -> Result<Option<SdkTracerProvider>> {
    if !is_otlp_wanted() {
        return Ok(None);
    }
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let names = ["OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT"];
    let Some(endpoint) = names.into_iter().find(|name| is_set(*name)) else { return Ok(None) };
    let mut exporter =
        opentelemetry_otlp::SpanExporter::builder().with_http().with_protocol(Protocol::HttpBinary);
    // The exporter's own client would send even to loopback through the environment's proxy.
    let url = std::env::var(endpoint).ok().and_then(|url| url.parse().ok());
    if url.is_some_and(|url| Proxy::for_url(&url).is_none())
        && PROXY_VARIABLES.into_iter().any(is_set)
    {
        exporter = exporter.with_http_client(direct_client()?);
    }
    let exporter = exporter
        .build()
        .map_err(|error| usage(format!("cannot export traces over OTLP/HTTP: {error}")))?;
    // The SDK would let the attributes win over OTEL_SERVICE_NAME, against the standard.
    let named = std::env::var("OTEL_SERVICE_NAME").ok().filter(|name| !name.is_empty());
    let in_attributes = || EnvResourceDetector::new().detect().get(&"service.name".into());
    let name = named.map(Into::into).or_else(in_attributes).unwrap_or_else(|| "onceward".into());
    let resource = Resource::builder().with_service_name(name);
    Ok(Some(
        SdkTracerProvider::builder()
            .with_resource(resource.build())
            .with_batch_exporter(exporter)
            .build(),
    ))
}
