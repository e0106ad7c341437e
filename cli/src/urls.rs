//! The servers' URLs: where they come from, and what is checked before they are used.

use std::fs::File;
use std::path::Path;

use anyhow::Result;
use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use url::Url;

use crate::exit::usage;
use crate::input;

pub(crate) const DATABASE_EXAMPLE: &str = "postgres://user:password@localhost/orders";

/// A URL that is given outright or in a file. `variable` names the former.
pub(crate) fn given(
    variable: &str,
    url: Option<&str>,
    file: Option<&str>,
) -> Result<Option<String>> {
    match (url.filter(|url| !url.is_empty()), file.filter(|file| !file.is_empty())) {
        (Some(_), Some(_)) => Err(usage(format!(
            "both {variable} and {variable}_FILE are set, as variables or options; keep one"
        ))),
        // The name is not quoted, since it may be the URL itself.
        (_, Some(file)) => input::secret(Path::new(file))
            .map(Some)
            .map_err(|problem| usage(format!("the file that {variable}_FILE names {problem}"))),
        (url, None) => Ok(url.map(str::to_owned)),
    }
}

pub(crate) fn database(url: &str) -> Result<PgConnectOptions> {
    // The parser's own message may quote the password.
    let parsed = url.parse::<Url>().ok().filter(|url| url.scheme().starts_with("postgres"));
    let parsed = parsed.and_then(|url| Some((PgConnectOptions::from_url(&url).ok()?, url)));
    let (mut options, url) = parsed.ok_or_else(|| {
        usage(format!("the database URL is not valid: write it as {DATABASE_EXAMPLE}, with special characters percent-encoded"))
    })?;
    let mut names_authority = std::env::var_os("PGSSLROOTCERT").is_some();
    for (parameter, file) in url.query_pairs() {
        let is_authority = matches!(&*parameter, "sslrootcert" | "ssl-root-cert" | "ssl-ca");
        names_authority |= is_authority;
        if is_authority || matches!(&*parameter, "sslcert" | "ssl-cert" | "sslkey" | "ssl-key") {
            File::open(&*file).map_err(|error| {
                usage(format!("cannot read the database URL's {parameter}, {file}: {error}"))
            })?;
        }
    }
    // In these modes sqlx would ignore the CA, and accept any server.
    let is_lax =
        matches!(options.get_ssl_mode(), PgSslMode::Allow | PgSslMode::Prefer | PgSslMode::Require);
    if names_authority && is_lax {
        options = options.ssl_mode(PgSslMode::VerifyFull);
    }
    let name = options.get_application_name().unwrap_or("onceward").to_owned();
    // PgBouncer refuses `extra_float_digits`, and PostgreSQL's default for it loses nothing.
    Ok(options.application_name(&name).extra_float_digits(None).disable_statement_logging())
}
