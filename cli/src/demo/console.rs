//! A console for one of the demo's services, and the way in.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use onceward_runtime::access::{self, Role};
use tokio::net::TcpStream;

use super::service::{Service, Worker};
use super::story::PATIENCE;
use crate::commands::token::login_link;
use crate::secret;

pub(super) const OPERATOR: &str = "demo";
const LINK_LIFETIME: Duration = Duration::from_secs(24 * 3600);

pub(super) struct Console {
    pub(super) link: String,
    _server: Worker,
}

impl Console {
    pub(super) async fn open(service: &Service) -> Result<Self> {
        let (address, started) = (&service.console_address, Instant::now());
        let _server = service.start(&["serve", "--listen", address])?;
        while TcpStream::connect(address).await.is_err() {
            ensure!(started.elapsed() < PATIENCE, "the console did not start:\n{}", service.log());
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        let db = &mut *service.pool.acquire().await?;
        // Only links lead to this token, so its secret is thrown away.
        let secret = secret::hash(&secret::generate()?);
        let token =
            access::create(db, Some(&service.name), OPERATOR, Role::Operator, secret).await?;
        let url = format!("http://{address}").parse().map_err(anyhow::Error::msg)?;
        Ok(Self { link: login_link(db, token.key, &url, LINK_LIFETIME).await?, _server })
    }
}
