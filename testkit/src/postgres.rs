//! A private PostgreSQL, from installed programs or an image. Durability stays at its defaults.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use sqlx::{Connection, PgConnection};
use url::Url;

use crate::error::{Result, TryingTo};
use crate::folder::Folder;
use crate::kind::Kind;
use crate::process::Launch;
use crate::server::{ContainerSpec, Host, Server};
use crate::{installed, unique};

const IMAGE: &str = "postgres:18.6";
/// Allows replication connections from outside the container, which the image refuses by default.
const REPLICATION: &[u8] =
    b"copy (select 'host replication all all password') to program 'cat >> pg_hba.conf';";
const SETTINGS: [&str; 2] = [
    "max_connections=300",
    // A client that a test freezes in mid-login holds up every DROP DATABASE for this long.
    "authentication_timeout=15s",
];

/// Starts a server with extra `name=value` settings.
pub(crate) async fn start(settings: &[String]) -> Result<Server> {
    let (port, password) = (unique::free_port()?, unique::secret()?);
    let host = if let Some(programs) = installed::postgres()? {
        let arguments = [
            "--pgdata=data",
            "--username=postgres",
            "--pwfile=password",
            // SCRAM is slow in a debug build of the client, and runs for every connection.
            "--auth=password",
            "--encoding=UTF8",
            "--locale=C",
            "--no-sync",
        ];
        let initdb = in_new_folder(&programs, "initdb", &arguments)?;
        initdb.folder.write("password", &password)?;
        prepare(initdb, port, settings).await?
    } else {
        let spec = ContainerSpec {
            image: installed::variable(installed::POSTGRES_IMAGE).unwrap_or(IMAGE.to_owned()),
            variables: vec![
                ("POSTGRES_PASSWORD", password.clone()),
                // As above, SCRAM would be too slow.
                ("POSTGRES_HOST_AUTH_METHOD", "password".to_owned()),
            ],
            files: vec![("/docker-entrypoint-initdb.d/replication.sql".into(), REPLICATION.into())],
            command: ["postgres"].into_iter().chain(options(settings)).map(Into::into).collect(),
            ports: vec![(5432, port)],
        };
        Host::container(Kind::Postgres, spec).await?
    };
    Server::private(Kind::Postgres, url(&password, port), host).await
}

/// Starts a streaming standby of the private server at `primary`.
pub(crate) async fn start_standby(primary: &str, settings: &[String]) -> Result<Server> {
    const ACTION: &str = "start a standby";
    let programs =
        installed::postgres()?.ok_or("it needs an installed PostgreSQL").trying_to(ACTION)?;
    let (port, primary) = (unique::free_port()?, Url::parse(primary).trying_to(ACTION)?);
    let arguments = [
        "--pgdata=data",
        "--write-recovery-conf",
        "--checkpoint=fast",
        "--no-sync",
        "--dbname",
        primary.as_str(),
    ];
    let backup = in_new_folder(&programs, "pg_basebackup", &arguments)?;
    let host = prepare(backup, port, settings).await?;
    Server::private(Kind::Postgres, url(primary.password().unwrap_or_default(), port), host).await
}

fn url(password: &str, port: u16) -> String {
    format!("postgres://postgres:{password}@127.0.0.1:{port}/postgres")
}

fn options(settings: &[String]) -> impl Iterator<Item = &str> {
    let settings = SETTINGS.into_iter().chain(settings.iter().map(String::as_str));
    settings.flat_map(|setting| ["-c", setting])
}

fn in_new_folder(programs: &Path, name: &str, arguments: &[&str]) -> Result<Launch> {
    Ok(Launch {
        // PostgreSQL refuses to run as root.
        folder: Arc::new(Folder::create("postgres")?.without_root()?),
        program: programs.join(name),
        arguments: arguments.iter().map(OsString::from).collect(),
        environment: vec![("PATH", installed::path_with(programs)?), ("LC_ALL", "C".into())],
        // KILL is not used, because it would leave backends and shared memory behind.
        last_signal: "QUIT",
    })
}

/// Runs the program that makes the data directory, and returns the server that is to use it.
async fn prepare(maker: Launch, port: u16, settings: &[String]) -> Result<Host> {
    maker.run().await?;
    let place = ["-D", "data", "-h", "127.0.0.1", "-k", "", "-p", &port.to_string()];
    let server = Launch {
        program: maker.program.with_file_name("postgres"),
        arguments: place.into_iter().chain(options(settings)).map(OsString::from).collect(),
        ..maker
    };
    Ok(Host::installed(server, None))
}

pub(crate) async fn connect(url: &str) -> Result<PgConnection> {
    PgConnection::connect(url).await.trying_to("connect to PostgreSQL")
}

/// Succeeds if the server lets us log in.
pub(crate) async fn ping(url: &str) -> Result<()> {
    let _ = connect(url).await?.close().await;
    Ok(())
}
