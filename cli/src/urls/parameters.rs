//! Checks the database URL's parameters. sqlx ignores one that it does not know, and logs its value,
//! so a typo could turn verification off or put a password in the log. No message here shows a value.

use sqlx::postgres::PgSslMode;

use super::syntax::Parameters;

const SUPPORTED: &str = "sslmode ssl-mode sslrootcert ssl-root-cert ssl-ca sslcert ssl-cert sslkey \
    ssl-key statement-cache-capacity host hostaddr port dbname user password application_name options";

/// The parameters of libpq that only tune a connection, and so can be ignored.
const HARMLESS: &str = "connect_timeout keepalives keepalives_idle keepalives_interval \
    keepalives_count tcp_user_timeout fallback_application_name client_encoding sslcompression \
    sslsni load_balance_hosts gsslib krbsrvname gssdelegation";

/// The parameters of libpq that require something of a connection. Each comes with its environment
/// variable, and with the values that we satisfy.
const REQUIREMENTS: [(&str, &str, &[&str]); 16] = [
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

/// These decide which database is reached, and how safely.
const DECISIVE: [&str; 5] = ["host", "port", "user", "dbname", "sslmode"];

const MODES: &str = "disable, allow, prefer, require, verify-ca or verify-full";

/// Removes the parameters that can be ignored, and refuses those that sqlx would wrongly ignore.
pub(super) fn keep_supported(parameters: &mut Parameters) -> Result<(), String> {
    for (key, value) in std::mem::take(parameters) {
        let is_in = |names: &str| names.split_whitespace().any(|name| name == key);
        if matches!(&*key, "sslmode" | "ssl-mode") && value.parse::<PgSslMode>().is_err() {
            return Err(format!("the database URL's {key} must be {MODES}"));
        } else if is_in(SUPPORTED) || (key.starts_with("options[") && key.ends_with(']')) {
            parameters.insert(key, value);
        } else if let Some((.., met)) = REQUIREMENTS.iter().find(|(name, ..)| *name == key) {
            check_requirement(&format!("the database URL's {key}"), &value, met)?;
        } else if !is_in(HARMLESS) {
            return Err(unknown(&key, &value));
        }
    }
    Ok(())
}

/// Refuses the same requirements when they are made through libpq's environment variables. Also
/// refuses a URL that psql would complete from the service file that `PGSERVICE` selects.
pub(super) fn check_environment(parameters: &Parameters) -> Result<(), String> {
    let read = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let left_out = DECISIVE.into_iter().find(|name| !parameters.contains_key(*name));
    if let Some(name) = left_out.filter(|_| read("PGSERVICE").is_some()) {
        return Err(format!(
            "the variable PGSERVICE is set, so psql would take the {name} from a service file, which Onceward does not read; unset the variable, or put the {name} in the database URL"
        ));
    }
    if read("PGSSLMODE").is_some_and(|mode| mode.parse::<PgSslMode>().is_err()) {
        return Err(format!("the variable PGSSLMODE must be {MODES}"));
    }
    REQUIREMENTS.iter().filter(|(_, name, _)| !name.is_empty()).try_for_each(|(_, name, met)| {
        read(name)
            .map_or(Ok(()), |value| check_requirement(&format!("the variable {name}"), &value, met))
    })
}

fn check_requirement(name: &str, value: &str, met: &[&str]) -> Result<(), String> {
    match met {
        _ if met.contains(&value) => Ok(()),
        ["prefer", ..] if name.to_ascii_lowercase().ends_with("binding") => Err(format!(
            "{name} is supported only as prefer or disable; put sslmode=verify-full in its place, which also proves that the server is yours"
        )),
        [] => Err(format!("{name} is not supported, and would have no effect; leave it out")),
        _ => Err(format!("{name} is supported only as {}; or leave it out", met.join(" or "))),
    }
}

fn unknown(key: &str, value: &str) -> String {
    // What does not look like a parameter is probably the rest of a password with a `?` or `&` in it.
    if value.contains('@') || !key.chars().all(|c| c.is_ascii_alphabetic() || "_-".contains(c)) {
        return "the database URL has a parameter that is not NAME=VALUE; percent-encode special characters in the password".to_owned();
    }
    let distance = |name: &&str| strsim::damerau_levenshtein(&key.to_ascii_lowercase(), name);
    let remedy =
        match SUPPORTED.split_whitespace().min_by_key(distance).filter(|it| distance(it) < 3) {
            Some(name) => format!("did you mean {name}?"),
            None => "leave it out".to_owned(),
        };
    format!("the database URL has the unknown parameter {key}; {remedy}")
}
