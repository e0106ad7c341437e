//! Finds the servers' URLs, and checks the database's before it is used.

mod parameters;
mod syntax;

use std::fs::File;
use std::path::Path;

use anyhow::Result;
use clap::error::ContextValue;
use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use url::Url;

use crate::exit::usage;
use crate::input;

pub(crate) const DATABASE_EXAMPLE: &str = "postgres://user:password@localhost/orders";

/// The value of `sslrootcert` with which libpq trusts the system's CAs instead of a file.
const SYSTEM: &str = "system";

/// Returns a URL that is given directly, as `variable` or its option, or in a file.
pub(crate) fn given(
    variable: &str,
    url: Option<&str>,
    file: Option<&str>,
) -> Result<Option<String>> {
    match (url.filter(|url| !url.is_empty()), file.filter(|file| !file.is_empty())) {
        (Some(_), Some(_)) => Err(usage(format!(
            "both {variable} and {variable}_FILE are set, as variables or options; keep one"
        ))),
        // The file's name is not shown, since someone may have put the URL itself there.
        (_, Some(file)) => input::secret(Path::new(file))
            .map(Some)
            .map_err(|problem| usage(format!("the file that {variable}_FILE names {problem}"))),
        (url, None) => Ok(url.map(str::to_owned)),
    }
}

/// clap quotes an argument that it did not expect, such as the second URL of a list that the shell
/// split. This leaves only the scheme of such a URL.
pub(crate) fn hide_in_usage(mut error: clap::Error) -> clap::Error {
    let hidden: Vec<_> = (error.context())
        .filter_map(|(kind, value)| match value {
            ContextValue::String(text) if text.contains('@') => {
                Some((kind, format!("{}://...", text.split_once("://")?.0)))
            }
            _ => None,
        })
        .collect();
    for (kind, text) in hidden {
        error.insert(kind, ContextValue::String(text));
    }
    error
}

pub(crate) fn database(url: &str) -> Result<PgConnectOptions> {
    let invalid = |problem: &str| usage(format!("the database URL is not valid: {problem}"));
    let mut parameters = syntax::split(url).map_err(|problem| invalid(&problem))?;
    parameters::check_environment(&parameters).map_err(usage)?;
    parameters::keep_supported(&mut parameters).map_err(usage)?;
    // sqlx reads a URL by the web's rules, so it is given one that has only a query. Its own
    // message could quote a value.
    let plain = Url::parse_with_params("postgres://", &parameters)?;
    let mut options = PgConnectOptions::from_url(&plain)
        .map_err(|_| invalid("check its hostaddr and its statement-cache-capacity"))?;
    let mut authority = std::env::var("PGSSLROOTCERT").ok();
    for (parameter, file) in &parameters {
        let is_authority = matches!(&**parameter, "sslrootcert" | "ssl-root-cert" | "ssl-ca");
        if is_authority {
            authority = Some(file.clone());
        }
        if (is_authority && file != SYSTEM)
            || matches!(&**parameter, "sslcert" | "ssl-cert" | "sslkey" | "ssl-key")
        {
            File::open(file).map_err(|error| {
                usage(format!("cannot read the database URL's {parameter}, {file}: {error}"))
            })?;
        }
    }
    if authority.as_deref() == Some(SYSTEM) {
        // sqlx always trusts the system's CAs. Anyone can get a certificate from those, so the host
        // name must be verified too.
        options = options.ssl_root_cert_from_pem(Vec::new()).ssl_mode(PgSslMode::VerifyFull);
    }
    // In these modes sqlx would ignore the CA, and accept any server.
    let is_lax =
        matches!(options.get_ssl_mode(), PgSslMode::Allow | PgSslMode::Prefer | PgSslMode::Require);
    if authority.is_some() && is_lax {
        options = options.ssl_mode(PgSslMode::VerifyFull);
    }
    let name = options.get_application_name().unwrap_or("onceward").to_owned();
    // PgBouncer refuses `extra_float_digits`, and PostgreSQL's default for it loses nothing.
    Ok(options.application_name(&name).extra_float_digits(None).disable_statement_logging())
}
