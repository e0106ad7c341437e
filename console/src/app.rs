//! The state that all requests share.

use std::sync::Arc;

use onceward_protocol::listen::Listens;
use sqlx::postgres::PgConnectOptions;

use crate::connections::{Connection, Connections, Workload};
use crate::jobs::Jobs;
use crate::problem::Result;
use crate::public_url::PublicUrl;

/// A server's settings and shared state. Clones are cheap.
#[derive(Clone)]
pub struct App {
    pub(crate) connections: Connections,
    pub(crate) service: Option<Arc<str>>,
    pub(crate) public_url: Option<PublicUrl>,
    pub(crate) listens: Arc<Listens>,
    pub(crate) jobs: Jobs,
}

impl App {
    /// With no `service`, it serves every service in the database. `listens` says how the service
    /// reads its existing queues, which an amendment needs to know. No connection is opened yet.
    pub fn new(
        database: &PgConnectOptions,
        service: Option<&str>,
        public_url: Option<PublicUrl>,
        listens: Listens,
    ) -> Self {
        Self {
            connections: Connections::new(database),
            service: service.map(Into::into),
            public_url,
            listens: Arc::new(listens),
            jobs: Jobs::default(),
        }
    }

    /// A connection for an ordinary read.
    pub(crate) async fn db(&self) -> Result<Connection> {
        self.db_for(Workload::Reads).await
    }

    pub(crate) async fn db_for(&self, workload: Workload) -> Result<Connection> {
        self.connections.get(workload).await
    }
}
