//! A server in a container, on a fixed loopback port so that its URL survives a restart.
//!
//! All calls to the engine run in the background runtime, to which their connections belong.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use testcontainers::bollard::Docker;
use testcontainers::bollard::models::PortBinding;
use testcontainers::bollard::query_parameters::KillContainerOptionsBuilder;
use testcontainers::core::client::docker_client_instance;
use testcontainers::core::{CmdWaitFor, ExecCommand};
use testcontainers::runners::AsyncRunner;
use testcontainers::{ContainerAsync, GenericImage, ImageExt};
use tokio::time::{sleep, timeout};

use crate::error::{Error, Result, TryingTo};
use crate::kind::Kind;
use crate::process::{POLL, PROGRAM_TIMEOUT};
use crate::server::ContainerSpec;
use crate::watchdog::Watchdog;
use crate::{background, unique};

const ENGINE_TIMEOUT: Duration = Duration::from_secs(5);
const PULL_TIMEOUT: Duration = Duration::from_secs(600);
const REMOVE: &str = r#"docker rm --force --volumes "$1" || podman rm --force --volumes "$1""#;

fn image(reference: &str) -> GenericImage {
    match reference.rsplit_once(':') {
        // A colon before a slash belongs to the registry's port.
        Some((name, tag)) if !tag.contains('/') => GenericImage::new(name, tag),
        _ => GenericImage::new(reference, "latest"),
    }
}

#[derive(Debug)]
pub(crate) struct Container {
    image: String,
    /// This is `None` only during drop.
    running: Option<Arc<ContainerAsync<GenericImage>>>,
    _watchdog: Watchdog,
}

impl Container {
    /// Containers are the last resort, so any failure here means that no server is available.
    pub(crate) async fn create(kind: Kind, spec: ContainerSpec) -> Result<Self> {
        let ContainerSpec { image: reference, variables, files, command, ports } = spec;
        let mut request = image(&reference).with_cmd(command);
        for (name, value) in variables {
            request = request.with_env_var(name, value);
        }
        for (path, contents) in files {
            request = request.with_copy_to(path, contents);
        }
        let image = request.descriptor();
        let name = format!("onceward-{}-{}", kind.name().to_lowercase(), unique::suffix());
        let binding = |(inner, port): &(u16, u16)| {
            let host_ip = Some("127.0.0.1".to_owned());
            (
                format!("{inner}/tcp"),
                Some(vec![PortBinding { host_ip, host_port: Some(port.to_string()) }]),
            )
        };
        let bindings: HashMap<_, _> = ports.iter().map(binding).collect();
        // This exposes the ports, but on every interface; the modifier narrows them to loopback.
        let request = (ports.iter())
            .fold(request, |request, &(inner, port)| request.with_mapped_port(port, inner.into()))
            .with_container_name(&name)
            .with_host_config_modifier(move |host| {
                host.publish_all_ports = Some(false);
                host.port_bindings = Some(bindings.clone());
            });

        let created = background::run(async move {
            engine().await?;
            let watchdog = Watchdog::arm(REMOVE, name)?;
            let action = format!("start {image}");
            let running = timeout(PULL_TIMEOUT, request.start())
                .await
                .trying_to(&action)?
                .trying_to(&action)?;
            Ok(Self { image, running: Some(Arc::new(running)), _watchdog: watchdog })
        });
        created.await.map_err(|error: Error| Error::unavailable(kind, error))
    }

    pub(crate) fn image(&self) -> &str {
        &self.image
    }

    pub(crate) async fn start(&self) -> Result<()> {
        let container = self.handle();
        background::run(async move { container.start().await.trying_to("start a container") }).await
    }

    /// Sends a signal and waits for the container to stop.
    pub(crate) async fn end(&self, signal: &'static str) -> Result<()> {
        const ACTION: &str = "stop a container";
        let container = self.handle();
        let end = async move {
            if container.is_running().await.trying_to(ACTION)? {
                let options = KillContainerOptionsBuilder::new().signal(signal).build();
                engine()
                    .await?
                    .kill_container(container.id(), Some(options))
                    .await
                    .trying_to(ACTION)?;
            }
            while container.is_running().await.trying_to(ACTION)? {
                sleep(POLL).await;
            }
            Ok(())
        };
        background::run(async { timeout(PROGRAM_TIMEOUT, end).await.trying_to(ACTION)? }).await
    }

    /// Fails, with the container's log, if it has stopped.
    pub(crate) async fn check_alive(&self) -> Result<()> {
        let (container, action) = (self.handle(), format!("run {}", self.image));
        background::run(async move {
            if container.is_running().await.trying_to(&action)? {
                return Ok(());
            }
            let mut log = container.stdout_to_vec().await.unwrap_or_default();
            log.extend(container.stderr_to_vec().await.unwrap_or_default());
            Err(Error::failed(action, String::from_utf8_lossy(&log)))
        })
        .await
    }

    /// Runs a command, and returns what it printed. Fails if the command does.
    pub(crate) async fn run(&self, command: Vec<String>) -> Result<String> {
        let (container, action) = (self.handle(), format!("run {}", command.join(" ")));
        background::run_pinned(async move || {
            let command = ExecCommand::new(command).with_cmd_ready_condition(CmdWaitFor::exit());
            let mut result = container.exec(command).await.trying_to(&action)?;
            let mut output = result.stdout_to_vec().await.trying_to(&action)?;
            output.extend(result.stderr_to_vec().await.trying_to(&action)?);
            let output = String::from_utf8_lossy(&output).into_owned();
            match result.exit_code().await.trying_to(&action)? {
                Some(0) => Ok(output),
                _ => Err(Error::failed(action, output)),
            }
        })
        .await
    }

    fn handle(&self) -> Arc<ContainerAsync<GenericImage>> {
        Arc::clone(self.running.as_ref().expect("held until drop"))
    }
}

impl Drop for Container {
    fn drop(&mut self) {
        // The destructor in testcontainers needs a runtime, and the caller may have none.
        let running = self.running.take();
        background::block_on(async move { drop(running) });
    }
}

/// The client's own timeout is two minutes, too long to wait for an engine that is not there.
async fn engine() -> Result<Docker> {
    const ACTION: &str = "reach a container engine";
    let engine = docker_client_instance().await.trying_to(ACTION)?;
    timeout(ENGINE_TIMEOUT, engine.ping()).await.trying_to(ACTION)?.trying_to(ACTION)?;
    Ok(engine)
}
