//! Which proxy the environment names for a URL.

use std::fmt;

use hyper::Uri;
use hyper::header::HeaderValue;
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use url::{Host, Url};

/// A proxy. It is displayed without its credentials.
pub struct Proxy(Intercept);

impl Proxy {
    /// Goes by `HTTP_PROXY`, `HTTPS_PROXY`, `ALL_PROXY` and `NO_PROXY`. A URL on loopback has no
    /// proxy, because the proxy's loopback is not ours and it would see the request's secrets.
    pub fn for_url(url: &Url) -> Option<Self> {
        Self::matching(&Matcher::from_env(), url)
    }

    fn matching(matcher: &Matcher, url: &Url) -> Option<Self> {
        let is_loopback = match url.host()? {
            Host::Ipv4(address) => address.is_loopback() || address.is_unspecified(),
            Host::Ipv6(address) => address.to_canonical().is_loopback() || address.is_unspecified(),
            Host::Domain(name) => {
                name.trim_end_matches('.').rsplit('.').next() == Some("localhost")
            }
        };
        let origin = url.origin().ascii_serialization().parse().ok().filter(|_| !is_loopback)?;
        matcher.intercept(&origin).map(Self)
    }

    pub(super) fn uri(&self) -> &Uri {
        self.0.uri()
    }

    pub(super) fn credentials(&self) -> Option<&HeaderValue> {
        self.0.basic_auth()
    }
}

impl fmt::Display for Proxy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.uri().to_string().trim_end_matches('/'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loopback_has_no_proxy_and_a_proxy_is_named_without_its_password() {
        let matcher = Matcher::builder().all("http://user:hush@proxy.example:3128").build();
        let proxy = |host: &str| {
            let url = format!("http://{host}:8080/").parse().unwrap();
            Proxy::matching(&matcher, &url).map(|it| it.to_string())
        };
        for host in ["127.0.0.2", "[::1]", "[::ffff:127.0.0.1]", "LOCALHOST.", "api.localhost"] {
            assert_eq!(proxy(host), None, "{host}");
        }
        assert_eq!(proxy("localhost.example").as_deref(), Some("http://proxy.example:3128"));
    }
}
