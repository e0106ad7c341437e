//! One service's PostgreSQL, perhaps with a standby.

use std::time::Duration;

use anyhow::ensure;
use onceward_testkit::unstable::Server;
use sqlx::{Connection, PgConnection};
use tokio::sync::Mutex;
use tokio::time::sleep;

use super::Scenario;
use crate::{Proxy, eventually};

const SETTINGS: [&str; 3] = [
    // Workers must turn it on for themselves, or a crash takes back what they have acknowledged.
    "synchronous_commit=off",
    // Keeps recovery short.
    "max_wal_size=256MB",
    "wal_keep_size=256MB",
];

pub(super) struct Database {
    url: String,
    settings: Vec<String>,
    /// Leads to whichever server is the primary, if that can change.
    front: Option<Proxy>,
    servers: Mutex<(Server, Option<Standby>)>,
}

struct Standby {
    server: Server,
    replication: Proxy,
}

impl Database {
    pub(super) async fn start(scenario: Scenario) -> Self {
        let mut settings = Vec::from(SETTINGS.map(str::to_owned));
        if scenario == Scenario::Failover {
            // A promoted standby has it too, so it confirms no commit until it has its own.
            settings.push("synchronous_standby_names=*".to_owned());
        }
        let primary = Server::postgres(&settings).await.expect("PostgreSQL starts");
        let (front, standby) = match scenario {
            Scenario::Single | Scenario::Cluster => (None, None),
            Scenario::Failover | Scenario::AsyncFailover => {
                (Some(Proxy::to(primary.url()).await), Some(Standby::of(&primary, &settings).await))
            }
        };
        let url = front.as_ref().map_or(primary.url(), Proxy::url).to_owned();
        Self { url, settings, front, servers: Mutex::new((primary, standby)) }
    }

    pub(super) fn url(&self) -> &str {
        &self.url
    }

    pub(super) async fn crash(&self) {
        let (primary, _) = &*self.servers.lock().await;
        primary.crash().await.expect("PostgreSQL ends");
        primary.start().await.expect("PostgreSQL recovers");
    }

    /// Stops replication, and after `lag` crashes the primary for good. The standby takes its place
    /// without whatever was written meanwhile.
    pub(super) async fn fail_over(&self, lag: Duration) {
        let (primary, standby) = &mut *self.servers.lock().await;
        let (Some(front), Some(Standby { server, replication })) = (&self.front, standby.take())
        else {
            panic!("this database has no standby");
        };
        replication.black_hole();
        sleep(lag).await;
        primary.crash().await.expect("PostgreSQL ends");
        replication.refuse();
        assert!(ask(&server, "select pg_promote()").await.expect("an answer"), "not promoted");
        *primary = server;
        front.redirect(primary.url());
        *standby = Some(Standby::of(primary, &self.settings).await);
    }
}

impl Standby {
    async fn of(primary: &Server, settings: &[String]) -> Self {
        let replication = Proxy::to(primary.url()).await;
        let server = Server::postgres_standby(replication.url(), settings).await;
        let server = server.expect("the standby starts");
        eventually("the standby has caught up", async || {
            let streams =
                "select exists (select from pg_stat_replication where state = 'streaming')";
            ensure!(ask(primary, streams).await?, "it has not");
            Ok(())
        })
        .await;
        Self { server, replication }
    }
}

async fn ask(server: &Server, question: &'static str) -> sqlx::Result<bool> {
    let mut connection = PgConnection::connect(server.url()).await?;
    sqlx::query_scalar(question).fetch_one(&mut connection).await
}
