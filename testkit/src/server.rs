//! One server, wherever it came from: how to reach it, stop it and start it again.

use std::path::PathBuf;

use tokio::sync::Mutex;
use tokio::time::{Instant, sleep};
use url::Url;

#[cfg(feature = "containers")]
use crate::container::Container;
use crate::error::{Error, Result};
use crate::kind::Kind;
use crate::process::{Launch, POLL, PROGRAM_TIMEOUT, Process};
use crate::{installed, postgres, rabbitmq};

#[derive(Debug)]
pub(crate) enum Host {
    /// Someone else's server, named by an environment variable. We never stop it.
    Borrowed,
    Installed(Box<Installed>),
    #[cfg(feature = "containers")]
    Container(Container),
}

#[derive(Debug)]
pub(crate) struct Installed {
    process: Mutex<Option<Process>>,
    _companion: Option<Process>,
    launch: Launch,
}

/// What a server's container is made of.
#[cfg_attr(not(feature = "containers"), expect(dead_code))]
pub(crate) struct ContainerSpec {
    pub(crate) image: String,
    pub(crate) variables: Vec<(&'static str, String)>,
    /// Each file's path and contents.
    pub(crate) files: Vec<(String, Vec<u8>)>,
    /// If this is empty, the image's own command runs.
    pub(crate) command: Vec<String>,
    /// Each port inside the container, and the port on loopback that leads to it.
    pub(crate) ports: Vec<(u16, u16)>,
}

impl Host {
    #[cfg(feature = "containers")]
    pub(crate) async fn container(kind: Kind, spec: ContainerSpec) -> Result<Self> {
        Container::create(kind, spec).await.map(Self::Container)
    }

    #[cfg(not(feature = "containers"))]
    pub(crate) async fn container(kind: Kind, _: ContainerSpec) -> Result<Self> {
        Err(Error::unavailable(kind, "this build was made without the `containers` feature"))
    }

    /// A server that has not been launched yet. Its `companion`, such as epmd, keeps running when
    /// the server restarts.
    pub(crate) fn installed(launch: Launch, companion: Option<Process>) -> Self {
        Self::Installed(Box::new(Installed {
            process: Mutex::new(None),
            _companion: companion,
            launch,
        }))
    }
}

/// PostgreSQL or RabbitMQ. A private one keeps its port and its data when it is stopped.
pub struct Server {
    kind: Kind,
    url: String,
    host: Host,
}

impl Server {
    /// The server that the environment names, if it names one.
    pub(crate) async fn borrowed(kind: Kind) -> Result<Option<Self>> {
        let variable = kind.variable();
        let Some(url) = installed::variable(variable) else {
            return Ok(None);
        };
        kind.log_in(&url)
            .await
            .map_err(|error| Error::environment(variable, format!("is set, but we {error}")))?;
        let host = Host::Borrowed;
        Ok(Some(Self { kind, url, host }))
    }

    pub(crate) async fn private(kind: Kind, url: String, host: Host) -> Result<Self> {
        let server = Self { kind, url, host };
        server.start().await?;
        Ok(server)
    }

    /// A private PostgreSQL on its own, with extra `name=value` settings.
    pub async fn postgres(settings: &[String]) -> Result<Self> {
        postgres::start(settings).await
    }

    /// A private PostgreSQL that copies the one at `primary`, and then follows it.
    pub async fn postgres_standby(primary: &str, settings: &[String]) -> Result<Self> {
        postgres::start_standby(primary, settings).await
    }

    /// A private RabbitMQ on its own.
    pub async fn rabbitmq() -> Result<Self> {
        rabbitmq::start(&[], None, None).await
    }

    /// The URL, with its password.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Starts the server unless it is running, and waits until it lets us log in.
    pub async fn start(&self) -> Result<()> {
        match &self.host {
            Host::Borrowed => return Err(self.not_private()),
            #[cfg(feature = "containers")]
            Host::Container(container) => container.start().await?,
            Host::Installed(installed) => {
                let mut process = installed.process.lock().await;
                if process.is_none() {
                    *process = Some(installed.launch.spawn()?);
                }
            }
        }
        let deadline = Instant::now() + PROGRAM_TIMEOUT;
        loop {
            match self.kind.log_in(&self.url).await {
                Err(_) if Instant::now() < deadline => self.check_alive().await?,
                result => return result,
            }
            sleep(POLL).await;
        }
    }

    /// Shuts the server down cleanly, which closes its clients' connections.
    pub async fn stop(&self) -> Result<()> {
        match self.kind {
            Kind::Postgres => self.end("INT").await,
            Kind::RabbitMq => self.end("TERM").await,
        }
    }

    /// Ends the server without letting it save anything, so that its next start is a recovery.
    pub async fn crash(&self) -> Result<()> {
        match self.kind {
            Kind::Postgres => self.end("QUIT").await,
            Kind::RabbitMq => self.end("KILL").await,
        }
    }

    /// [`stop`](Self::stop), then [`start`](Self::start).
    pub async fn restart(&self) -> Result<()> {
        self.stop().await?;
        self.start().await
    }

    /// Where the server is and where it came from, without its password.
    pub(crate) fn describe(&self) -> String {
        let origin = match &self.host {
            Host::Borrowed => format!("from {}", self.kind.variable()),
            #[cfg(feature = "containers")]
            Host::Container(container) => {
                format!("private, in a container of {}", container.image())
            }
            Host::Installed(installed) => {
                format!("private, from {}", installed.launch.program.display())
            }
        };
        let first = self.url.split(',').next().and_then(|url| Url::parse(url).ok());
        let address = first.and_then(|url| {
            let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
            Some(format!(" at {}{port}", url.host_str()?))
        });
        format!("{}{}: {origin}", self.kind.name(), address.unwrap_or_default())
    }

    /// The program `name` that was installed with this server, if it runs from installed programs.
    pub(crate) fn sibling(&self, name: &str) -> Option<PathBuf> {
        match &self.host {
            Host::Installed(installed) => Some(installed.launch.program.with_file_name(name)),
            _ => None,
        }
    }

    /// Runs one of the server's own tools in the server's environment.
    pub async fn run_tool(&self, name: &str, arguments: &[&str]) -> Result<String> {
        match &self.host {
            Host::Borrowed => Err(self.not_private()),
            #[cfg(feature = "containers")]
            Host::Container(container) => {
                let command = [name].into_iter().chain(arguments.iter().copied());
                container.run(command.map(str::to_owned).collect()).await
            }
            Host::Installed(installed) => {
                let tool = Launch {
                    program: installed.launch.program.with_file_name(name),
                    arguments: arguments.iter().map(Into::into).collect(),
                    ..installed.launch.clone()
                };
                tool.run().await
            }
        }
    }

    async fn end(&self, signal: &'static str) -> Result<()> {
        match &self.host {
            Host::Borrowed => Err(self.not_private()),
            #[cfg(feature = "containers")]
            Host::Container(container) => container.end(signal).await,
            Host::Installed(installed) => match installed.process.lock().await.take() {
                Some(process) => process.end(signal).await,
                None => Ok(()),
            },
        }
    }

    async fn check_alive(&self) -> Result<()> {
        match &self.host {
            Host::Borrowed => Ok(()),
            #[cfg(feature = "containers")]
            Host::Container(container) => container.check_alive().await,
            Host::Installed(installed) => {
                let mut process = installed.process.lock().await;
                process.as_mut().map_or(Ok(()), Process::check_alive)
            }
        }
    }

    fn not_private(&self) -> Error {
        let problem = "names a server that is not ours to control: use Servers::private()";
        Error::environment(self.kind.variable(), problem)
    }
}

impl std::fmt::Debug for Server {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.describe())
    }
}
