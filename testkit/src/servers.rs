//! A PostgreSQL and a RabbitMQ, and the order of the places in which each is looked for.

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::kind::Kind;
use crate::scratch::Scratch;
use crate::server::Server;
use crate::{installed, postgres, rabbitmq};

/// A PostgreSQL and a RabbitMQ for tests.
///
/// One value can serve a whole test binary from a `static`: it belongs to no tokio runtime. Private
/// servers and their files go away when it is dropped or the process ends, even by SIGKILL. Ctrl-C
/// does not reach them, so a program that handles it can still clean up in order.
#[derive(Debug)]
pub struct Servers {
    postgres: Server,
    rabbitmq: Server,
}

impl Servers {
    /// Gets each server from the first source that has it:
    ///
    /// 1. `DATABASE_URL` or `AMQP_URL`. The database account must be allowed to create databases.
    /// 2. Installed programs, run privately on loopback: those under the prefix that
    ///    `ONCEWARD_SERVERS_PREFIX` names, on `PATH`, or where Debian or Homebrew puts them.
    /// 3. A container, with the default feature `containers`. If `ONCEWARD_POSTGRES_IMAGE` or
    ///    `ONCEWARD_RABBITMQ_IMAGE` names an image, it is used even if the server is installed.
    ///
    /// # Errors
    ///
    /// If no source has a server, the error says what to install. A URL that does not
    /// work is an error too, rather than a reason to try the next source.
    pub async fn start() -> Result<Self, Error> {
        let postgres = async {
            match Server::borrowed(Kind::Postgres).await? {
                Some(server) => Ok(server),
                None => postgres::start(&[]).await,
            }
        };
        let rabbitmq = async {
            match Server::borrowed(Kind::RabbitMq).await? {
                Some(server) => Ok(server),
                None => rabbitmq::start(&[], None, None).await,
            }
        };
        let (postgres, rabbitmq) = tokio::try_join!(postgres, rabbitmq)?;
        Ok(Self { postgres, rabbitmq })
    }

    /// Where each server came from, one to a line, without passwords.
    #[doc(hidden)]
    pub fn describe(&self) -> String {
        format!("{}\n{}", self.postgres.describe(), self.rabbitmq.describe())
    }

    /// The broker's URL.
    pub fn amqp_url(&self) -> &str {
        self.rabbitmq.url()
    }

    /// Gives one test databases and service names of its own.
    pub fn scratch(&self) -> Scratch {
        Scratch::new(self.postgres.url(), self.rabbitmq.url())
    }

    /// Ends private servers and removes their files. Close every [`Scratch`] first.
    pub async fn stop(self) {
        // Dropping does the work, and blocks until it is done.
        let _ = tokio::task::spawn_blocking(move || drop(self)).await;
    }
}

/// For Onceward's own fault tests. Unstable, like [`crate::unstable`].
#[doc(hidden)]
impl Servers {
    /// Servers that never come from the URLs, so that a test may break them.
    pub fn private() -> PrivateServers {
        PrivateServers::default()
    }

    /// PostgreSQL. Its URL names the database from which scratch ones are created.
    pub fn postgres(&self) -> &Server {
        &self.postgres
    }

    /// RabbitMQ.
    pub fn rabbitmq(&self) -> &Server {
        &self.rabbitmq
    }

    /// Runs `rabbitmqctl` against a private broker, and returns what it printed.
    pub async fn rabbitmqctl(&self, arguments: &[&str]) -> Result<String> {
        self.rabbitmq.run_tool("rabbitmqctl", arguments).await
    }

    /// Finds a program such as `pg_dump`. It prefers the one that was installed with the server.
    pub fn postgres_program(&self, name: &str) -> Result<PathBuf> {
        if let Some(program) = self.postgres.sibling(name).filter(|path| path.is_file()) {
            return Ok(program);
        }
        let folder = installed::postgres_with(&[name])?.ok_or_else(|| {
            Error::failed(format!("find {name}"), "install PostgreSQL's client programs")
        })?;
        Ok(folder.join(name))
    }
}

/// The settings of servers that belong to one test.
#[derive(Debug, Default)]
#[must_use]
pub struct PrivateServers {
    postgres: Vec<String>,
    rabbitmq: Vec<String>,
    management: Option<u16>,
    tls: Option<rabbitmq::Tls>,
}

impl PrivateServers {
    /// Adds a setting, as `postgres -c name=value` does.
    pub fn postgres_setting(mut self, name: &str, value: &str) -> Self {
        self.postgres.push(format!("{name}={value}"));
        self
    }

    /// Adds a line to `rabbitmq.conf`, such as `max_message_size = 4096`.
    pub fn rabbitmq_conf(mut self, line: &str) -> Self {
        self.rabbitmq.push(line.to_owned());
        self
    }

    /// Serves RabbitMQ's management API on this loopback port. The broker URL's account can log in.
    pub fn rabbitmq_management(mut self, port: u16) -> Self {
        self.management = Some(port);
        self
    }

    /// Serves AMQP over TLS on this loopback port. Clients need a certificate, and can log in with
    /// its common name. `pem` holds the CA's certificate, and the broker's certificate and key.
    pub fn rabbitmq_tls(mut self, port: u16, pem: [String; 3]) -> Self {
        self.tls = Some(rabbitmq::Tls { port, pem });
        self
    }

    /// Starts both, from installed programs or else in containers.
    pub async fn start(self) -> Result<Servers> {
        let (postgres, rabbitmq) = tokio::try_join!(
            postgres::start(&self.postgres),
            rabbitmq::start(&self.rabbitmq, self.management, self.tls.as_ref())
        )?;
        Ok(Servers { postgres, rabbitmq })
    }
}
