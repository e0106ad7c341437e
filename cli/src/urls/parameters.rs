//! The database URL's parameters. sqlx ignores one that it does not know, and logs its value: a
//! typo would turn verification off, or put a password in the log. No message here quotes a value.

use sqlx::postgres::PgSslMode;
use url::Url;

const HONOURED: &str = "sslmode ssl-mode sslrootcert ssl-root-cert ssl-ca sslcert ssl-cert sslkey \
    ssl-key statement-cache-capacity host hostaddr port dbname user password application_name options";

/// Of libpq's, those that only tune a connection.
const HARMLESS: &str = "connect_timeout keepalives keepalives_idle keepalives_interval \
    keepalives_count tcp_user_timeout fallback_application_name client_encoding sslcompression \
    sslsni load_balance_hosts gsslib krbsrvname gssdelegation";

/// Of libpq's, those that demand something: each with its variable, and the values that are met.
const DEMANDS: [(&str, &str, &[&str]); 16] = [
    ("channel_binding", "PGCHANNELBINDING", &["prefer", "disable"]),
    ("gssencmode", "PGGSSENCMODE", &["prefer", "disable"]),
    ("sslnegotiation", "PGSSLNEGOTIATION", &["postgres"]),
    ("sslcertmode", "PGSSLCERTMODE", &["allow"]),
    ("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION", &["TLSv1", "TLSv1.1", "TLSv1.2"]),
    ("ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION", &["TLSv1.3"]),
    // There is one host to choose from, and a standby refuses every write by itself.
    ("target_session_attrs", "", &["any", "read-write", "primary"]),
    ("sslcrl", "PGSSLCRL", &[]),
    ("sslcrldir", "PGSSLCRLDIR", &[]),
    ("require_auth", "PGREQUIREAUTH", &[]),
    ("requirepeer", "PGREQUIREPEER", &[]),
    ("requiressl", "PGREQUIRESSL", &["0"]),
    ("sslpassword", "", &[]),
    ("passfile", "", &[]),
    ("service", "", &[]),
    ("replication", "", &[]),
];

const MODES: &str = "disable, allow, prefer, require, verify-ca or verify-full";

/// Leaves only what sqlx honours, or says why the URL cannot be used.
pub(super) fn screen(url: &mut Url) -> Result<(), String> {
    let mut kept = Vec::new();
    for (key, value) in url.query_pairs().into_owned() {
        let is_in = |names: &str| names.split_whitespace().any(|name| name == key);
        if matches!(&*key, "sslmode" | "ssl-mode") && value.parse::<PgSslMode>().is_err() {
            return Err(format!("the database URL's {key} must be {MODES}"));
        } else if is_in(HONOURED) || (key.starts_with("options[") && key.ends_with(']')) {
            kept.push((key, value));
        } else if let Some((.., met)) = DEMANDS.iter().find(|(name, ..)| *name == key) {
            check_demand(&format!("the database URL's {key}"), &value, met)?;
        } else if !is_in(HARMLESS) {
            return Err(unknown(&key, &value));
        }
    }
    url.query_pairs_mut().clear().extend_pairs(kept);
    Ok(())
}

/// The same demands can be made of libpq through variables.
pub(super) fn check_environment() -> Result<(), String> {
    let read = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    if read("PGSSLMODE").is_some_and(|mode| mode.parse::<PgSslMode>().is_err()) {
        return Err(format!("the variable PGSSLMODE must be {MODES}"));
    }
    DEMANDS.iter().filter(|(_, name, _)| !name.is_empty()).try_for_each(|(_, name, met)| {
        read(name)
            .map_or(Ok(()), |value| check_demand(&format!("the variable {name}"), &value, met))
    })
}

fn check_demand(name: &str, value: &str, met: &[&str]) -> Result<(), String> {
    match met {
        _ if met.contains(&value) => Ok(()),
        [] => Err(format!("{name} is not supported, and would have no effect; leave it out")),
        _ => Err(format!("{name} is supported only as {}; or leave it out", met.join(" or "))),
    }
}

fn unknown(key: &str, value: &str) -> String {
    // Anything else is more likely the rest of a password that has a `?` or `&` in it.
    if value.is_empty() || !key.chars().all(|c| c.is_ascii_alphabetic() || "_-".contains(c)) {
        return "the database URL has a parameter that is not NAME=VALUE; percent-encode special characters in the password".to_owned();
    }
    let likeness = |name: &&str| strsim::damerau_levenshtein(&key.to_ascii_lowercase(), name);
    let remedy =
        match HONOURED.split_whitespace().min_by_key(likeness).filter(|it| likeness(it) < 3) {
            Some(name) => format!("did you mean {name}?"),
            None => "leave it out".to_owned(),
        };
    format!("the database URL has the unknown parameter {key}; {remedy}")
}
