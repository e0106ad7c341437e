//! Where the console listens, and where browsers reach it.

use std::fmt;
use std::str::FromStr;

use url::Url;

/// Where the server listens unless it is told otherwise.
pub const DEFAULT_ADDRESS: &str = "127.0.0.1:8470";

/// The origin at which browsers reach the console.
#[derive(Clone, Debug)]
pub struct PublicUrl(pub(crate) String);

impl PublicUrl {
    pub(crate) fn is_secure(&self) -> bool {
        self.0.starts_with("https:")
    }
}

impl Default for PublicUrl {
    fn default() -> Self {
        Self(format!("http://{DEFAULT_ADDRESS}"))
    }
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let url = Url::parse(text).ok();
        url.filter(|url| matches!(url.scheme(), "http" | "https") && url.path() == "/")
            .map(|url| Self(url.origin().ascii_serialization()))
            .ok_or(
                "write a scheme and a host with no path, such as https://billing-console.example",
            )
    }
}

impl fmt::Display for PublicUrl {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
