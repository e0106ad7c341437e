//! One console for all of the demo's services, with a login link.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use onceward_admin::tokens::{self, Role};
use tokio::net::TcpStream;

use super::folder::Folder;
use super::service::Worker;
use super::story::{Story, TIMEOUT};

pub(super) const OPERATOR: &str = "demo";
const LINK_LIFETIME: Duration = Duration::from_secs(24 * 3600);

pub(super) struct Console {
    pub(super) link: String,
    pub(super) fleet_file: PathBuf,
    _server: Worker,
}

impl Console {
    pub(super) async fn open(story: &Story, folder: &Folder) -> Result<Self> {
        let tables = [&story.orders, &story.billing, &story.shipping].map(|it| it.fleet_table());
        let fleet_file = folder.write("fleet.toml", 0o600, &tables.join("\n"))?;
        let (host, address, started) = (&story.orders, &story.console_address, Instant::now());
        let _server =
            host.start(&["serve", "--listen", address, "--fleet", &fleet_file.to_string_lossy()])?;
        while TcpStream::connect(address).await.is_err() {
            ensure!(started.elapsed() < TIMEOUT, "the console did not start:\n{}", host.log());
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        let (db, url) = (&mut *host.pool.acquire().await?, format!("http://{address}"));
        // The demo logs in only through links, so the token's secret is thrown away.
        tokens::create(db, None, OPERATOR, Role::Operator).await?;
        let link = tokens::login_link(db, None, OPERATOR, &url, LINK_LIFETIME).await?;
        Ok(Self { link, fleet_file, _server })
    }
}
