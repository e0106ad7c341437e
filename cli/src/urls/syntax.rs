//! Splits a database URL into parameters, by libpq's rules. Those differ from the web's: the host
//! may be empty, `+` and `#` stand for themselves, and a password may hold a `?`.
//!
//! No message here quotes the URL, because any part of a mistyped one may be a password.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;

use super::DATABASE_EXAMPLE;

/// Values by libpq's names, such as `host` and `dbname`.
pub(super) type Parameters = BTreeMap<String, String>;

const ENCODE: &str = "percent-encode special characters in the password";

/// Of two values for one parameter the later counts, and an empty value means the default.
pub(super) fn split(url: &str) -> Result<Parameters, String> {
    let url = url.trim();
    let Some((_, rest)) = url.split_once("://").filter(|(scheme, _)| is_postgres(scheme)) else {
        return Err(match url.contains('=') && !url.contains("://") {
            true => format!("it is a list of NAME=VALUE; write it as {DATABASE_EXAMPLE}"),
            false => format!("it must start with postgres://, as in {DATABASE_EXAMPLE}"),
        });
    };
    if rest.contains("postgres://") || rest.contains("postgresql://") {
        return Err("it is a list of URLs; give one, which leads to the primary".to_owned());
    }
    let (login, rest) = split_login(rest);
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (address, database) = rest.split_once('/').unwrap_or((rest, ""));
    // This is the rest of a password that has a `/` in it, and errors show the database's name.
    if database.contains('@') {
        return Err(format!("it has an @ after its host; {ENCODE}"));
    }
    let (host, port) = match address.strip_prefix('[').and_then(|it| it.split_once(']')) {
        Some((host, port)) => (host, port.strip_prefix(':').unwrap_or(port)),
        None => address.split_once(':').unwrap_or((address, "")),
    };

    let mut pairs = vec![("user", user), ("password", password), ("dbname", database)];
    pairs.extend([("host", host), ("port", port)]);
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        let malformed = || format!("it has a parameter that is not NAME=VALUE; {ENCODE}");
        // libpq takes JDBC's way to ask for TLS too.
        let pair = if pair == "ssl=true" { "sslmode=require" } else { pair };
        pairs.push(pair.split_once('=').ok_or_else(malformed)?);
    }
    let mut parameters = Parameters::new();
    for (name, value) in pairs {
        match name {
            // Some tools write a space as `+`. PostgreSQL would refuse `-c+`, so nobody means that.
            "options" if value.contains("-c+") => {
                parameters.insert(name.to_owned(), decode(&value.replace('+', " "))?)
            }
            _ => parameters.insert(decode(name)?, decode(value)?),
        };
    }
    // A variable that was not set leaves this, and the default would verify nothing.
    if parameters.get("sslmode").is_some_and(String::is_empty) {
        return Err("its sslmode is empty; give one, such as verify-full".to_owned());
    }
    parameters.retain(|_, value| !value.is_empty());
    check_address(&parameters).map(|()| parameters)
}

/// SQLAlchemy names its driver in the scheme, as in `postgresql+psycopg`.
fn is_postgres(scheme: &str) -> bool {
    scheme.to_ascii_lowercase().starts_with("postgres") && !scheme.contains(['=', ' '])
}

/// Splits at the last `@` before the path. One in a parameter, as in `?user=me@host`, does not count.
fn split_login(rest: &str) -> (&str, &str) {
    let before_path = rest.split('/').next().unwrap_or_default();
    let is_in_parameter =
        |at: usize| rest[..at].split_once('?').is_some_and(|it| it.1.contains('='));
    match before_path.rmatch_indices('@').map(|(at, _)| at).find(|at| !is_in_parameter(*at)) {
        Some(at) => (&rest[..at], &rest[at + 1..]),
        None => ("", rest),
    }
}

fn decode(text: &str) -> Result<String, String> {
    let decoded = percent_decode_str(text).decode_utf8().ok().filter(|text| !text.contains('\0'));
    let problem = "it has %00, or escapes that are not UTF-8; write a percent sign as %25";
    decoded.map(String::from).ok_or_else(|| problem.to_owned())
}

fn check_address(parameters: &Parameters) -> Result<(), String> {
    let value = |name| parameters.get(name).map(String::as_str);
    if ["host", "hostaddr", "port"].into_iter().filter_map(value).any(|it| it.contains(',')) {
        return Err("it lists several hosts; give one, which leads to the primary".to_owned());
    }
    if value("port").is_some_and(|port| port.parse::<u16>().is_err()) {
        return Err(format!("its port is not a number up to 65535; correct it, or {ENCODE}"));
    }
    if value("host").is_some_and(|host| host.starts_with('@')) {
        return Err("it names an abstract socket; give the socket's folder, or a host".to_owned());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(url: &str) -> String {
        let pairs = split(url).unwrap().into_iter().map(|(name, value)| format!("{name}={value}"));
        Vec::from_iter(pairs).join(" ")
    }

    #[test]
    fn a_url_means_what_it_means_to_libpq() {
        for (url, meaning) in [
            ("postgresql://", ""),
            ("postgresql://u:pw@/db?host=/run/pg", "dbname=db host=/run/pg password=pw user=u"),
            ("postgresql://u@:5433/db", "dbname=db port=5433 user=u"),
            ("postgresql://%2Frun%2Fpg/db?host=other", "dbname=db host=other"),
            ("postgres://[::1]:5433?user=me@there", "host=::1 port=5433 user=me@there"),
            ("postgres://u:a?b#c@h/d#1", "dbname=d#1 host=h password=a?b#c user=u"),
            ("postgres://h/..?password=a+b%20c", "dbname=.. host=h password=a+b c"),
            ("postgres://h:/?ssl=true&port=&user=a&user=b", "host=h sslmode=require user=b"),
            ("postgres://h?options=-c%20TimeZone%3DGMT+3", "host=h options=-c TimeZone=GMT+3"),
        ] {
            assert_eq!(read(url), meaning, "{url}");
        }
    }

    #[test]
    fn some_urls_that_libpq_cannot_use_still_have_one_meaning() {
        assert_eq!(read(" postgresql+psycopg://u:a@b@h\r\n"), "host=h password=a@b user=u");
        assert_eq!(read("postgres://h?options=-c+jit%3Doff"), "host=h options=-c jit=off");
    }

    #[test]
    fn a_refusal_names_the_cause_and_quotes_nothing() {
        for (url, cause) in [
            ("host=h password=hunter2", "list of NAME=VALUE"),
            ("mysql://u:hunter2@h", "must start with postgres://"),
            ("postgres://u:hunter2@a:1,b:2/db", "several hosts"),
            ("postgres:///db?host=a,hunter2", "several hosts"),
            ("postgres://u:1/hunter2@h/db", "@ after its host"),
            ("postgres://u:hunter2?a=b@h/db", "port is not a number"),
            ("postgres://u:hunter2%00@h", "%00"),
            ("postgres://u:hunter2@h?sslmode=", "sslmode is empty"),
            ("postgres://h?host=@hunter2", "abstract socket"),
        ] {
            let refusal = split(url).unwrap_err();
            assert!(refusal.contains(cause) && !refusal.contains("hunter2"), "{url}: {refusal}");
        }
    }
}
