//! A console for one of the demo's services, with a login link.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use onceward_admin::tokens::{self, Role};
use tokio::net::TcpStream;

use super::service::{Service, Worker};
use super::story::TIMEOUT;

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
            ensure!(started.elapsed() < TIMEOUT, "the console did not start:\n{}", service.log());
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        let db = &mut *service.pool.acquire().await?;
        // The demo logs in only through links, so the token's secret is thrown away.
        let (scope, url) = (Some(service.name.as_str()), format!("http://{address}"));
        tokens::create(db, scope, OPERATOR, Role::Operator).await?;
        Ok(Self {
            link: tokens::login_link(db, scope, OPERATOR, &url, LINK_LIFETIME).await?,
            _server,
        })
    }
}
