//! A private PostgreSQL, from installed programs or an image. Durability stays at its defaults.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use sqlx::{Connection, PgConnection};
use testcontainers::ImageExt;

use crate::container::{self, Container};
use crate::error::{Result, Step};
use crate::folder::Folder;
use crate::process::Launch;
use crate::server::{Host, Kind, Server};
use crate::{installed, unique};

const IMAGE: &str = "postgres:18.6";
const SETTINGS: [&str; 2] = [
    "max_connections=300",
    // A client that a test freezes in mid-login holds up every DROP DATABASE for this long.
    "authentication_timeout=15s",
];

/// Starts a server with extra `name=value` settings.
pub(crate) async fn start(settings: &[String]) -> Result<Server> {
    let (port, password) = (unique::free_port()?, unique::secret()?);
    let settings = SETTINGS
        .into_iter()
        .chain(settings.iter().map(String::as_str))
        .flat_map(|setting| ["-c".to_owned(), setting.to_owned()]);

    let host = if let Some(programs) = installed::postgres()? {
        let launch = prepare(&programs, port, &password, settings).await?;
        Host::installed(launch, None)
    } else {
        let request = container::image("ONCEWARD_POSTGRES_IMAGE", IMAGE)
            .with_env_var("POSTGRES_PASSWORD", &password)
            .with_cmd(["postgres".to_owned()].into_iter().chain(settings));
        Host::Container(Container::create(Kind::Postgres, request, &[(5432, port)]).await?)
    };
    let url = format!("postgres://postgres:{password}@127.0.0.1:{port}/postgres");
    Server::private(Kind::Postgres, url, host).await
}

async fn prepare(
    programs: &Path,
    port: u16,
    password: &str,
    settings: impl Iterator<Item = String>,
) -> Result<Launch> {
    // PostgreSQL refuses to run as root.
    let folder = Arc::new(Folder::create("postgres")?.without_root()?);
    folder.write("password", password)?;
    let initdb = Launch {
        program: programs.join("initdb"),
        arguments: [
            "--pgdata=data",
            "--username=postgres",
            "--pwfile=password",
            // SCRAM takes a debug build of the client a long time, on every connection.
            "--auth=password",
            "--encoding=UTF8",
            "--locale=C",
            "--no-sync",
        ]
        .map(OsString::from)
        .into(),
        environment: vec![("PATH", installed::path_with(programs)?), ("LC_ALL", "C".into())],
        // Not KILL, which would leave backends and shared memory behind.
        last_signal: "QUIT",
        folder,
    };
    initdb.run().await?;

    let place =
        ["-D", "data", "-h", "127.0.0.1", "-k", "", "-p", &port.to_string()].map(OsString::from);
    Ok(Launch {
        program: programs.join("postgres"),
        arguments: place.into_iter().chain(settings.map(OsString::from)).collect(),
        ..initdb
    })
}

pub(crate) async fn connect(url: &str) -> Result<PgConnection> {
    PgConnection::connect(url).await.step("connect to PostgreSQL")
}

/// Succeeds if the server lets us log in.
pub(crate) async fn ping(url: &str) -> Result<()> {
    let _ = connect(url).await?.close().await;
    Ok(())
}
