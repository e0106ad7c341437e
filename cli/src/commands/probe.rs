//! `onceward probe`: a health check for an image that has no shell and no `curl`.

use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use reqwest::{Client, StatusCode};
use url::Url;

use crate::exit::usage;

const TIMEOUT: Duration = Duration::from_secs(8);

#[derive(Args)]
#[command(after_help = "Example:\n  onceward probe http://127.0.0.1:9464/readyz")]
pub(crate) struct Probe {
    /// The route of a worker or of the console. Anything but a 200 is exit status 1
    url: Url,
}

impl Probe {
    pub(crate) async fn run(self) -> Result<()> {
        if self.url.scheme() != "http" {
            return Err(usage("give an http:// URL, such as http://127.0.0.1:9464/readyz"));
        }
        // Container engines pass their proxy settings to every container, and an image may have no
        // CA certificates, so neither is used.
        let client = Client::builder().no_proxy().tls_certs_only([]).timeout(TIMEOUT).build()?;
        let answer = client.get(self.url).send().await?;
        let status = answer.status();
        ensure!(status == StatusCode::OK, "{status}: {}", answer.text().await?.trim_end());
        Ok(())
    }
}
