//! Rewrites the obscure errors that a driver or a pooler gives for a wrong set-up, and adds a remedy.
//!
//! It matches on their text, because sqlx and lapin expose neither rustls's errors nor a code.

/// What to do about a database role that lacks a right.
pub const GRANT: &str = "as the role that owns the schema, run `onceward migrate`, with \
    `--grant operator=ROLE` for a role that runs these commands, `worker=ROLE` for a relay's or a \
    consumer's, or `producer=ROLE` for one that only enqueues";

/// What PgBouncer says when it closes a connection in statement pooling mode.
pub(crate) const STATEMENT_MODE: &str = "not allowed in statement pooling mode";

const BAD_CERTIFICATE: &str = "invalid peer certificate: ";

const CERTIFICATES: [(&str, &str); 4] = [
    (
        "CaUsedAsEndEntity",
        "the server's certificate is marked as a CA's, as self-signed ones usually are; \
         issue it again with basicConstraints=CA:false and a subjectAltName",
    ),
    (
        "UnsupportedCertVersion",
        "the server's certificate, or the client's, is X.509 version 1; \
         issue it again as version 3, with a subjectAltName",
    ),
    (
        "UnknownIssuer",
        "the server's certificate is from no CA that is trusted here; \
         name its CA in the URL, with sslrootcert for PostgreSQL or cacertfile for RabbitMQ",
    ),
    (
        "BadSignature",
        "the server's certificate was not signed by the CA of that name that is trusted here; \
         check the CA's file",
    ),
];

/// The error's text, made plain where it is known to be obscure.
pub fn explain(words: &str) -> String {
    if words.contains(STATEMENT_MODE) {
        return format!("{words}; set the pooler's pool_mode to transaction or session");
    }
    if words.ends_with("in a read-only transaction") {
        return format!(
            "{words}; connect to the primary, with a role and a database that are not set read-only"
        );
    }
    let Some((context, cause)) = words.split_once(BAD_CERTIFICATE) else { return words.to_owned() };
    match CERTIFICATES.iter().find(|(code, _)| cause.contains(code)) {
        Some((_, plain)) => format!("{context}{plain}"),
        None if cause.contains("not valid for name") => format!(
            "{context}the server's {cause}; its subjectAltName must have the URL's host, as the common name does not count"
        ),
        None => words.to_owned(),
    }
}

/// PostgreSQL's message, if the error is that the role lacks a privilege.
pub fn denial(error: &sqlx::Error) -> Option<&str> {
    let error = error.as_database_error()?;
    (error.code()? == "42501").then(|| error.message())
}
