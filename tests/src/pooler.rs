//! A private PgBouncer in front of one service's database.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

use onceward_testkit::unstable::free_port;
use sqlx::postgres::PgConnectOptions;
use tokio::net::TcpStream;
use url::Url;

use crate::{Service, Worker, eventually};

/// Debian's place for it, which is not on every user's PATH.
const PACKAGED: &str = "/usr/sbin/pgbouncer";

/// PgBouncer on loopback, with its default handling of start-up parameters. It ends on drop.
#[derive(Debug)]
pub struct Pooler {
    port: u16,
    _process: Worker,
}

impl Pooler {
    /// Starts a pool for each mode: `transaction` (with three server connections), `statement`
    /// and `session`. The pool `disguised` is in transaction mode too, but logs in with the settings
    /// that sqlx sends, so that it looks like a direct connection.
    pub async fn before(service: &Service) -> Self {
        let port = free_port().expect("a free port");
        let server: PgConnectOptions = service.database_url().parse().expect("a valid URL");
        let url = Url::parse(service.database_url()).expect("a valid URL");
        let password = url.password().map(|word| format!("password='{word}'")).unwrap_or_default();
        let target = format!(
            "host={} port={} dbname={} user={} {password}",
            server.get_host(),
            server.get_port(),
            server.get_database().expect("a database"),
            server.get_username(),
        );
        let ini = service.write(
            "pgbouncer.ini",
            format!(
                "[databases]\n\
                 transaction = {target} pool_mode=transaction pool_size=3\n\
                 disguised = {target} pool_mode=transaction pool_size=3 \
                    client_encoding=UTF8 datestyle='ISO, MDY' timezone=UTC\n\
                 statement = {target} pool_mode=statement pool_size=3\n\
                 session = {target} pool_mode=session pool_size=40\n\
                 [pgbouncer]\n\
                 listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
            ),
        );
        let mut command =
            Command::new(if Path::new(PACKAGED).exists() { PACKAGED } else { "pgbouncer" });
        // PgBouncer refuses to run as root.
        if fs::metadata(&ini).expect("our own file").uid() == 0 {
            command.args(["-u", "nobody"]);
        }
        command.arg(ini);
        let mut process = Worker::start("pgbouncer".to_owned(), command, None);
        eventually("pgbouncer listens", async || {
            assert_eq!(process.exit_status(), None, "pgbouncer ended");
            Ok(TcpStream::connect(("127.0.0.1", port)).await?)
        })
        .await;
        Self { port, _process: process }
    }

    /// The URL of the pool in `transaction`, `statement` or `session` mode.
    pub fn url(&self, mode: &str) -> String {
        format!("postgres://anyone@127.0.0.1:{}/{mode}", self.port)
    }
}
