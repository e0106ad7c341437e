//! One service's PostgreSQL, and the faults that happen to it.

mod full_disk;
mod rewind;

use std::time::Duration;

use anyhow::ensure;
use onceward_testkit::unstable::Server;
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tokio::sync::Mutex;
use tokio::time::sleep;
use url::Url;

pub(super) use self::full_disk::SmallDisk;
use super::Scenario;
use crate::{Proxy, Service, eventually};

const SETTINGS: [&str; 5] = [
    // Workers must turn it on for themselves, or a crash takes back what they have acknowledged.
    "synchronous_commit=off",
    // These two keep recovery short, and let a new standby catch up.
    "max_wal_size=256MB",
    "wal_keep_size=256MB",
    // These two put the server's log where `read_log` finds it.
    "logging_collector=on",
    "log_filename=server.log",
];

pub(super) struct Database {
    url: String,
    settings: Vec<String>,
    /// Leads to whichever server is the primary, in scenarios where that can change.
    front: Option<Proxy>,
    /// Each fault holds this lock while it lasts.
    servers: Mutex<Servers>,
}

struct Servers {
    primary: Server,
    standby: Option<Standby>,
}

struct Standby {
    server: Server,
    replication: Proxy,
}

impl Database {
    pub(super) async fn start(scenario: Scenario) -> Self {
        let mut settings = Vec::from(SETTINGS.map(str::to_owned));
        if scenario == Scenario::Failover {
            // A promoted standby has this setting too, so it confirms no commit until it has a
            // standby of its own.
            settings.push("synchronous_standby_names=*".to_owned());
        }
        let primary = Server::postgres(&settings).await.expect("PostgreSQL starts");
        let (front, standby) = match scenario {
            Scenario::Single | Scenario::Cluster => (None, None),
            Scenario::Payments => (Some(Proxy::to(primary.url()).await), None),
            Scenario::Failover | Scenario::AsyncFailover => {
                (Some(Proxy::to(primary.url()).await), Some(Standby::of(&primary, &settings).await))
            }
        };
        let url = front.as_ref().map_or(primary.url(), Proxy::url).to_owned();
        Self { url, settings, front, servers: Mutex::new(Servers { primary, standby }) }
    }

    pub(super) fn url(&self) -> &str {
        &self.url
    }

    pub(super) async fn crash(&self) {
        let primary = &self.servers.lock().await.primary;
        primary.crash().await.expect("PostgreSQL ends");
        primary.start().await.expect("PostgreSQL recovers");
    }

    /// Stops replication, and after `lag` crashes the primary for good. The standby takes its place
    /// without whatever was written meanwhile, and gets a standby of its own.
    pub(super) async fn fail_over(&self, lag: Duration) {
        let Servers { primary, standby } = &mut *self.servers.lock().await;
        let successor = standby.take().expect("this scenario has a standby");
        successor.replication.black_hole();
        sleep(lag).await;
        primary.crash().await.expect("PostgreSQL ends");
        *primary = successor.promote().await;
        self.front().redirect(primary.url());
        *standby = Some(Standby::of(primary, &self.settings).await);
    }

    /// Replaces the planner's statistics with those of this moment, however skewed it is.
    pub(super) async fn analyze(&self, service: &Service) {
        let primary = &self.servers.lock().await.primary;
        execute(&mut connect(primary, service).await, "analyze").await;
    }

    /// Ends the workers' sessions, and for `length` lets them have only a third as many. Returns
    /// whether the server then refused a connection.
    pub(super) async fn limit_connections(&self, service: &Service, length: Duration) -> bool {
        let primary = &self.servers.lock().await.primary;
        let db = &mut connect(primary, service).await;
        let log_start = log_size(db).await;
        let sessions = "from pg_stat_activity where usename = 'worker'";
        let limit = scalar::<i64>(db, &format!("select count(*) / 3 {sessions}")).await;
        execute(db, &format!("alter role worker connection limit {limit}")).await;
        execute(db, &format!("select pg_terminate_backend(pid) {sessions}")).await;
        sleep(length).await;
        execute(db, "alter role worker connection limit -1").await;
        read_log(db, log_start).await.contains("too many connections for role")
    }

    /// The server's whole log.
    pub(super) async fn log(&self, service: &Service) -> String {
        let primary = &self.servers.lock().await.primary;
        read_log(&mut connect(primary, service).await, 0).await
    }

    fn front(&self) -> &Proxy {
        self.front.as_ref().expect("this scenario can replace its primary")
    }
}

impl Standby {
    /// Copies the primary, and waits until the copy follows it.
    async fn of(primary: &Server, settings: &[String]) -> Self {
        let replication = Proxy::to(primary.url()).await;
        let server = Server::postgres_standby(replication.url(), settings).await;
        let server = server.expect("the standby starts");
        let db = &mut connect_to(primary.url()).await;
        eventually("the standby has caught up", async || {
            let streams = "select 'streaming' in (select state from pg_stat_replication) is true";
            ensure!(scalar::<bool>(db, streams).await, "it has not");
            Ok(())
        })
        .await;
        Self { server, replication }
    }

    async fn promote(self) -> Server {
        self.replication.refuse();
        let db = &mut connect_to(self.server.url()).await;
        assert!(scalar::<bool>(db, "select pg_promote(true, 300)").await, "it was not promoted");
        self.server
    }
}

fn database_name(service: &Service) -> String {
    Url::parse(service.database_url()).expect("a URL").path().trim_start_matches('/').to_owned()
}

/// The superuser's URL of a database, with no proxy on the way.
fn direct_url(server: &Server, database: &str) -> String {
    let mut url = Url::parse(server.url()).expect("a URL");
    url.set_path(database);
    url.into()
}

async fn connect(server: &Server, service: &Service) -> PgConnection {
    connect_to(&direct_url(server, &database_name(service))).await
}

/// Its commits wait for the disk, so that a later crash cannot bring back a fault that has ended.
async fn connect_to(url: &str) -> PgConnection {
    let mut db = PgConnection::connect(url).await.expect("PostgreSQL is up");
    execute(&mut db, "set synchronous_commit = local").await;
    db
}

async fn execute(db: &mut PgConnection, sql: &str) {
    let done = sqlx::raw_sql(AssertSqlSafe(sql)).execute(db).await;
    done.unwrap_or_else(|error| panic!("{error}\n{sql}"));
}

async fn scalar<T>(db: &mut PgConnection, sql: &str) -> T
where
    T: for<'r> sqlx::Decode<'r, sqlx::Postgres> + sqlx::Type<sqlx::Postgres> + Send + Unpin,
{
    let value = sqlx::query_scalar(AssertSqlSafe(sql)).fetch_one(db).await;
    value.unwrap_or_else(|error| panic!("{error}\n{sql}"))
}

async fn log_size(db: &mut PgConnection) -> i64 {
    scalar(db, "select size from pg_stat_file('log/server.log')").await
}

/// The server's log, from the byte `start` on.
async fn read_log(db: &mut PgConnection, start: i64) -> String {
    let read = format!("select pg_read_binary_file('log/server.log', {start}, 500000000)");
    String::from_utf8_lossy(&scalar::<Vec<u8>>(db, &read).await).into_owned()
}
