//! A private RabbitMQ, from installed programs or an image.
//!
//! An installed one shares nothing with the system's: it has its own node name, epmd, ports, cookie
//! and home, and listens on loopback only.

use std::ffi::OsString;
use std::net::Ipv4Addr;
use std::sync::Arc;

use lapin::{Connection, ConnectionProperties};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

use crate::error::{Error, Result, TryingTo};
use crate::folder::Folder;
use crate::kind::Kind;
use crate::process::{Launch, POLL, PROGRAM_TIMEOUT, Process};
use crate::server::{ContainerSpec, Host, Server};
use crate::{installed, unique};

const IMAGE: &str = "rabbitmq:4.2.5";

/// The flags for every Erlang program that the scripts start. None may start an epmd, which would
/// outlive us as a daemon, and none may spin while it waits, which starves a small machine.
const ERLANG_FLAGS: &str = "-start_epmd false -kernel inet_dist_use_interface {127,0,0,1} \
                            +sbwt none +sbwtdcpu none +sbwtdio none";

const TLS_CONF: &str = "\
ssl_options.verify = verify_peer
ssl_options.fail_if_no_peer_cert = true
ssl_cert_login_from = common_name
auth_mechanisms.1 = PLAIN
auth_mechanisms.2 = EXTERNAL
";

/// A second listener, with TLS.
#[derive(Debug)]
pub(crate) struct Tls {
    pub(crate) port: u16,
    pub(crate) pem: [String; 3],
}

impl Tls {
    /// The name of each file's option in `ssl_options`, with the file's contents.
    fn files(&self) -> impl Iterator<Item = (&'static str, &String)> {
        ["cacertfile", "certfile", "keyfile"].into_iter().zip(&self.pem)
    }
}

/// What an installed broker's peers and tools need to reach it.
#[derive(Debug)]
pub(crate) struct Distribution {
    pub(crate) cookie: String,
    pub(crate) epmd_port: u16,
    pub(crate) port: u16,
}

impl Distribution {
    pub(crate) fn new(cookie: String) -> Result<Self> {
        Ok(Self { cookie, epmd_port: unique::free_port()?, port: unique::free_port()? })
    }
}

/// Starts a broker with extra lines of `rabbitmq.conf`, and its management API if that has a port.
pub(crate) async fn start(
    extra: &[String],
    management: Option<u16>,
    tls: Option<&Tls>,
) -> Result<Server> {
    let (port, password) = (unique::free_port()?, unique::secret()?);
    let mut conf = format!("{}{}\n", account(&password), extra.join("\n"));
    if let Some(port) = management {
        // The image turns the collector off, and queues then do not report their policies.
        conf += &format!(
            "management.tcp.port = {port}\nmanagement_agent.disable_metrics_collector = false\n"
        );
    }
    conf.extend(tls.map(|_| TLS_CONF));
    let plugins =
        [management.map(|_| "rabbitmq_management"), tls.map(|_| "rabbitmq_auth_mechanism_ssl")];
    let plugins = format!("[{}].\n", Vec::from_iter(plugins.into_iter().flatten()).join(","));

    let host = if let Some(programs) = installed::rabbitmq()? {
        conf.extend(management.map(|_| "management.tcp.ip = 127.0.0.1\n"));
        let distribution = Distribution::new(unique::secret()?)?;
        prepare(&programs, port, &distribution, &conf, &plugins, tls).await?
    } else {
        let mut files = vec![("/etc/rabbitmq/enabled_plugins".to_owned(), plugins.into_bytes())];
        let mut ports =
            Vec::from_iter([(5672, port)].into_iter().chain(management.zip(management)));
        if let Some(tls) = tls {
            ports.push((5671, tls.port));
            conf += "listeners.ssl.1 = 5671\n";
            for (option, pem) in tls.files() {
                let path = format!("/etc/rabbitmq/{option}.pem");
                conf += &format!("ssl_options.{option} = {path}\n");
                files.push((path, pem.clone().into_bytes()));
            }
        }
        files.push(("/etc/rabbitmq/conf.d/90-onceward.conf".to_owned(), conf.into_bytes()));
        let image = installed::variable(installed::RABBITMQ_IMAGE).unwrap_or(IMAGE.to_owned());
        let spec =
            ContainerSpec { image, variables: Vec::new(), files, command: Vec::new(), ports };
        Host::container(Kind::RabbitMq, spec).await?
    };
    Server::private(Kind::RabbitMq, url(&password, port), host).await
}

pub(crate) fn account(password: &str) -> String {
    format!("default_user = onceward\ndefault_pass = {password}\n")
}

pub(crate) fn url(password: &str, port: u16) -> String {
    format!("amqp://onceward:{password}@127.0.0.1:{port}/%2f")
}

pub(crate) fn node_name(port: u16) -> String {
    format!("onceward-{port}@localhost")
}

pub(crate) async fn prepare(
    programs: &installed::RabbitMq,
    port: u16,
    distribution: &Distribution,
    conf: &str,
    plugins: &str,
    tls: Option<&Tls>,
) -> Result<Host> {
    let folder = Arc::new(Folder::create("rabbitmq")?);
    let mut conf = format!("listeners.tcp.1 = 127.0.0.1:{port}\n{conf}");
    if let Some(tls) = tls {
        conf += &format!("listeners.ssl.1 = 127.0.0.1:{}\n", tls.port);
        for (option, pem) in tls.files() {
            conf += &format!("ssl_options.{option} = {}\n", folder.write(option, pem)?.display());
        }
    }
    folder.write(".erlang.cookie", &distribution.cookie)?;

    let environment: Vec<(_, OsString)> = vec![
        ("PATH", installed::path_with(&programs.erlang)?),
        ("LANG", "C.UTF-8".into()),
        ("ERL_AFLAGS", ERLANG_FLAGS.into()),
        ("ERL_CRASH_DUMP_SECONDS", "0".into()),
        ("ERL_EPMD_ADDRESS", "127.0.0.1".into()),
        ("ERL_EPMD_PORT", distribution.epmd_port.to_string().into()),
        ("RABBITMQ_NODENAME", node_name(port).into()),
        ("RABBITMQ_DIST_PORT", distribution.port.to_string().into()),
        // Allow any free port, because the default range fits only eleven `rabbitmqctl`s at once.
        ("RABBITMQ_CTL_DIST_PORT_MIN", "0".into()),
        ("RABBITMQ_CTL_DIST_PORT_MAX", "0".into()),
        ("RABBITMQ_CONFIG_FILE", folder.write("rabbitmq.conf", &conf)?.into()),
        ("RABBITMQ_CONFIG_FILES", folder.join("conf.d").into()),
        ("RABBITMQ_ADVANCED_CONFIG_FILE", folder.join("advanced.config").into()),
        ("RABBITMQ_CONF_ENV_FILE", folder.join("rabbitmq-env.conf").into()),
        ("RABBITMQ_ENABLED_PLUGINS_FILE", folder.write("enabled_plugins", plugins)?.into()),
        ("RABBITMQ_MNESIA_BASE", folder.join("data").into()),
        ("RABBITMQ_LOG_BASE", folder.join("log").into()),
        ("RABBITMQ_LOGS", "-".into()),
        // Several brokers would otherwise pin their busiest schedulers to the same core.
        ("RABBITMQ_SCHEDULER_BIND_TYPE", "u".into()),
        // Makes the script `exec` the Erlang VM, so that our signals reach the broker itself.
        ("RUNNING_UNDER_SYSTEMD", "true".into()),
    ];
    let broker = Launch {
        folder,
        program: programs.scripts.join("rabbitmq-server"),
        arguments: Vec::new(),
        environment,
        last_signal: "KILL",
    };
    let epmd = Launch { program: programs.erlang.join("epmd"), ..broker.clone() };
    let epmd = listening(epmd.spawn()?, distribution.epmd_port).await?;
    Ok(Host::installed(broker, Some(epmd)))
}

async fn listening(mut epmd: Process, port: u16) -> Result<Process> {
    let wait = async {
        while TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await.is_err() {
            epmd.check_alive()?;
            sleep(POLL).await;
        }
        Ok::<_, Error>(())
    };
    timeout(PROGRAM_TIMEOUT, wait).await.trying_to("start epmd")??;
    Ok(epmd)
}

/// Connects to the first node that answers, from a list of URLs.
pub(crate) async fn connect(urls: &str) -> Result<Connection> {
    let mut causes = Vec::new();
    for url in onceward_broker::split_urls(urls) {
        match Connection::connect(url, ConnectionProperties::default()).await {
            Ok(connection) => return Ok(connection),
            // The broker's reply can quote the virtual host, which may then hold a password.
            Err(_) if url.splitn(4, '/').nth(3).is_some_and(|vhost| vhost.contains('@')) => {
                causes.push("a URL has an @ after its host; percent-encode it".to_owned());
            }
            Err(error) => causes.push(error.to_string()),
        }
    }
    Err(Error::failed("connect to RabbitMQ", causes.join("; ")))
}

/// Succeeds if the broker lets us log in.
pub(crate) async fn ping(urls: &str) -> Result<()> {
    let _ = connect(urls).await?.close(200, "OK".into()).await;
    Ok(())
}
