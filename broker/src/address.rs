//! Reads a list of AMQP URLs, and keeps their passwords out of every error.

use lapin::uri::AMQPUri;

use crate::BrokerError;
use crate::tls::Tls;

/// The heartbeat interval in seconds, unless the URL sets one. A dead peer is noticed after two.
const HEARTBEAT: u16 = 10;

/// Takes the place of the details in an error about an ambiguous URL.
const DETAILS_HIDDEN: &str = "the details are hidden because the URL has an @ after its host, so they could show part of a password; percent-encode special characters, such as @ as %40 and / as %2F";

/// One node's URL.
pub(crate) struct Address {
    pub(crate) uri: AMQPUri,
    pub(crate) tls: Option<Tls>,
    /// An `@` after the host is valid, but it is also what an unescaped `/` or `?` in a password
    /// leaves behind. The host, port or virtual host would then be a part of that password.
    is_ambiguous: bool,
}

impl Address {
    /// Reads one URL or several, and returns at least one.
    pub(crate) fn parse_list(urls: &str) -> Result<Vec<Self>, BrokerError> {
        let addresses =
            split_urls(urls).into_iter().map(Self::parse).collect::<Result<Vec<_>, _>>()?;
        let vhost = &addresses.first().ok_or(BrokerError::Url)?.uri.vhost;
        // Otherwise the virtual host that gets a message would depend on which node answered.
        if addresses.iter().any(|address| address.uri.vhost != *vhost) {
            let problem = "its addresses name different virtual hosts; write the same one in each";
            return Err(BrokerError::Setting(problem.to_owned()));
        }
        Ok(addresses)
    }

    fn parse(url: &str) -> Result<Self, BrokerError> {
        let mut uri: AMQPUri = url.parse().map_err(|_| BrokerError::Url)?;
        let (_, rest) = url.split_once("://").ok_or(BrokerError::Url)?;
        let after_host = rest.find(['/', '?']).map_or("", |start| &rest[start..]);
        if after_host.contains("://") || uri.vhost.contains("://") {
            let problem = "one URL runs into the next; separate them with commas";
            return Err(BrokerError::Setting(problem.to_owned()));
        }
        uri.query.heartbeat.get_or_insert(HEARTBEAT);
        // Most clients read `amqp://host/` as the default virtual host, and an empty name is no use.
        if uri.vhost.is_empty() {
            uri.vhost = "/".to_owned();
        }
        let is_ambiguous = after_host.contains('@');
        let tls = Tls::from_url(url, &uri).map_err(|problem| {
            BrokerError::Setting(if is_ambiguous { DETAILS_HIDDEN.to_owned() } else { problem })
        })?;
        Ok(Self { uri, tls, is_ambiguous })
    }

    /// The host and port, for messages.
    pub(crate) fn label(&self) -> String {
        match self.is_ambiguous {
            true => "the URL's address".to_owned(),
            false => format!("{}:{}", self.uri.authority.host, self.uri.authority.port),
        }
    }

    /// The error for a connection that could not be opened.
    pub(crate) fn unreachable(&self, cause: String) -> BrokerError {
        let cause = if self.is_ambiguous { DETAILS_HIDDEN.to_owned() } else { cause };
        BrokerError::Unreachable { address: self.label(), cause }
    }
}

/// Splits a list of URLs.
///
/// Commas and line breaks always separate URLs. A semicolon (as in Celery's lists) or a space may
/// be part of a password or a virtual host, so it separates only where another URL starts.
pub fn split_urls(urls: &str) -> Vec<&str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (index, separator) in urls.match_indices([',', '\n', ';', ' ', '\t']) {
        let rest = urls[index + 1..].trim_start();
        let is_last_or_before_url =
            rest.is_empty() || rest.starts_with("amqp://") || rest.starts_with("amqps://");
        if matches!(separator, "," | "\n") || is_last_or_before_url {
            parts.push(urls[start..index].trim());
            start = index + 1;
        }
    }
    parts.push(urls[start..].trim());
    parts.retain(|url| !url.is_empty());
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_separator_gives_the_same_nodes() {
        for separator in [",", ", ", ";", " ; ", " ", "\t", "\r\n", ";\n"] {
            let urls = format!("amqp://u:p;w@a/v;1{separator}amqp://u:p;w@b/v;1{separator}");
            let addresses = Address::parse_list(&urls).unwrap();
            assert_eq!(Vec::from_iter(addresses.iter().map(Address::label)), ["a:5672", "b:5672"]);
            for Address { uri, .. } in addresses {
                assert_eq!((&*uri.authority.userinfo.password, &*uri.vhost), ("p;w", "v;1"));
            }
        }
    }
}
