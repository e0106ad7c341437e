//! The `[app]` table.

use anyhow::{Result, anyhow};
use onceward_broker::Topology;
use onceward_runtime::app::App;
use serde::Deserialize;

use super::Config;
use crate::exit::usage;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct AppTable {
    command: Vec<String>,
}

impl Config {
    pub(crate) fn has_app(&self) -> bool {
        self.app.is_some()
    }

    pub(super) fn app(&self, service: &str) -> Result<Option<App>> {
        self.app.as_ref().map(|table| App::new(service, &table.command).map_err(usage)).transpose()
    }

    /// What the app's handlers need on the broker. Only the app knows their types, so this runs it.
    pub(crate) async fn app_topology(&self, service: &str) -> Result<Topology> {
        let Some(app) = self.app(service)?.filter(|_| self.consume.own_queue != Some(false)) else {
            return Ok(Topology::default());
        };
        let handlers = app.announcement().await.map_err(|why| anyhow!(why))?.handlers;
        if handlers.is_empty() {
            return Ok(Topology::default());
        }
        let inbox = Topology::default().inbox(service).packs(service);
        Ok(handlers.iter().fold(inbox, |topology, kind| topology.subscription(service, kind)))
    }
}
