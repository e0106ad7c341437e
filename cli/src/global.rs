//! The options that every command takes.

use std::path::PathBuf;

use clap::Args;

use crate::telemetry::LogFormat;

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub(crate) struct Global {
    /// The URL of the service's PostgreSQL database
    #[arg(long, global = true, env = "DATABASE_URL", hide_env_values = true, value_name = "URL")]
    pub(crate) database_url: Option<String>,
    /// A file that holds that URL
    #[arg(
        long,
        global = true,
        env = "DATABASE_URL_FILE",
        hide_env_values = true,
        value_name = "FILE"
    )]
    pub(crate) database_url_file: Option<String>,
    /// RabbitMQ's URL. For a cluster, give several with commas between
    #[arg(long, global = true, env = "AMQP_URL", hide_env_values = true, value_name = "URL")]
    pub(crate) amqp_url: Option<String>,
    /// A file that holds that URL, or one on each line
    #[arg(long, global = true, env = "AMQP_URL_FILE", hide_env_values = true, value_name = "FILE")]
    pub(crate) amqp_url_file: Option<String>,
    /// The configuration file [default: onceward.toml]
    #[arg(long, global = true, env = "ONCEWARD_CONFIG", value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,
    /// The service's name. It overrides `service` in the configuration file
    #[arg(long, global = true, env = "ONCEWARD_SERVICE", value_name = "NAME")]
    pub(crate) service: Option<String>,
    /// Print one JSON object, or one on each line for a list
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// The format of logs [default: text on a terminal, else json]
    #[arg(long, global = true, env = "ONCEWARD_LOG_FORMAT", value_name = "FORMAT")]
    pub(crate) log_format: Option<LogFormat>,
}
