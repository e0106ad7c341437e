//! One test's databases and broker names. Clean-up removes only names that were generated here.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fmt, mem};

use lapin::options::{ExchangeDeleteOptions, QueueDeleteOptions};
use onceward_protocol::names;
use sqlx::{AssertSqlSafe, Connection};
use tokio::time::timeout;
use url::Url;

use crate::error::{Error, Result, TryingTo};
use crate::{background, postgres, rabbitmq, unique};

const CLEAN_UP_TIMEOUT: Duration = Duration::from_secs(60);

/// Databases and service names that no other test shares, removed on close or drop.
pub struct Scratch {
    postgres_url: String,
    amqp_url: String,
    made: Mutex<Made>,
}

#[derive(Debug, Default)]
struct Made {
    databases: Vec<String>,
    /// Each may name a queue, an exchange or both.
    broker_names: Vec<String>,
}

impl Scratch {
    /// Makes one on any two servers. Unstable.
    #[doc(hidden)]
    pub fn new(postgres_url: &str, amqp_url: &str) -> Self {
        Self {
            postgres_url: postgres_url.to_owned(),
            amqp_url: amqp_url.to_owned(),
            made: Mutex::default(),
        }
    }

    /// Creates an empty database with `label` in its name, and returns its URL.
    pub async fn database(&self, label: &str) -> Result<String, Error> {
        let name = format!("onceward_scratch_{}_{}", legal(label, '_'), unique::suffix());
        let url = with_database(&self.postgres_url, &name)?;
        // The name is recorded first, because the statement may take effect even if this future is dropped.
        self.made().databases.push(name.clone());
        // Copying template1 would fail while anyone is connected to it, and might not be empty.
        execute(&self.postgres_url, format!(r#"create database "{name}" template template0"#))
            .await?;
        Ok(url)
    }

    /// A new service name, such as `billing-k3x9q2`. Clean-up deletes its queues and exchanges.
    pub fn service(&self, label: &str) -> String {
        let name = format!("{}-{}", legal(label, '-'), unique::suffix());
        self.made().broker_names.extend(names::own_queues(&name));
        name
    }

    /// A new name for a queue, an exchange or both, which clean-up deletes. Unstable.
    #[doc(hidden)]
    pub fn broker_name(&self, label: &str) -> String {
        let name = format!("onceward-scratch.{}-{}", legal(label, '-'), unique::suffix());
        self.made().broker_names.push(name.clone());
        name
    }

    /// Removes everything. Dropping does the same, but blocks the thread and only logs a failure.
    pub async fn close(self) -> Result<(), Error> {
        background::run(self.clean_up()).await
    }

    fn clean_up(&self) -> impl Future<Output = Result<()>> + Send + use<> {
        let made = mem::take(&mut *self.made());
        let (postgres_url, amqp_url) = (self.postgres_url.clone(), self.amqp_url.clone());
        async move {
            // Each server is cleaned separately, so that one being down leaves nothing on the other.
            let (databases, names) = tokio::join!(
                timeout(CLEAN_UP_TIMEOUT, drop_databases(&postgres_url, &made.databases)),
                timeout(CLEAN_UP_TIMEOUT, delete_names(&amqp_url, &made.broker_names)),
            );
            databases.trying_to("drop the scratch databases")??;
            names.trying_to("delete the scratch queues")?
        }
    }

    fn made(&self) -> MutexGuard<'_, Made> {
        self.made.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let clean_up = self.clean_up();
        background::block_on(async {
            if let Err(error) = clean_up.await {
                tracing::warn!(%error, "scratch databases or queues may be left behind");
            }
        });
    }
}

impl fmt::Debug for Scratch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The URLs hold passwords.
        formatter.debug_tuple("Scratch").field(&*self.made()).finish()
    }
}

async fn drop_databases(url: &str, names: &[String]) -> Result<()> {
    let mut outcome = Ok(());
    for name in names {
        let statement = format!(r#"drop database if exists "{name}" with (force)"#);
        outcome = outcome.and(execute(url, statement).await);
    }
    outcome
}

async fn execute(url: &str, statement: String) -> Result<()> {
    let mut connection = postgres::connect(url).await?;
    let done = sqlx::raw_sql(AssertSqlSafe(statement.clone())).execute(&mut connection).await;
    let _ = connection.close().await;
    done.map(drop).trying_to(statement)
}

async fn delete_names(url: &str, names: &[String]) -> Result<()> {
    if names.is_empty() {
        return Ok(());
    }
    let connection = rabbitmq::connect(url).await?;
    let channel = connection.create_channel().await.trying_to("open a channel")?;
    // RabbitMQ answers OK for what does not exist.
    for name in names {
        let queue = channel.queue_delete(name.as_str().into(), QueueDeleteOptions::default());
        queue.await.trying_to(format!("delete the queue {name}"))?;
        let exchange =
            channel.exchange_delete(name.as_str().into(), ExchangeDeleteOptions::default());
        exchange.await.trying_to(format!("delete the exchange {name}"))?;
    }
    let _ = connection.close(200, "OK".into()).await;
    Ok(())
}

/// Makes a label fit in a name. PostgreSQL cuts names at 63 bytes, and must keep the unique suffix.
fn legal(label: &str, filler: char) -> String {
    let legal = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { filler };
    label.chars().take(32).map(legal).collect()
}

fn with_database(url: &str, name: &str) -> Result<String> {
    let mut url = Url::parse(url).trying_to("read the database URL")?;
    url.set_path(&format!("/{name}"));
    // A `dbname` parameter would win over the path, and point the test at the user's own database.
    let query = url.query().map(str::to_owned).unwrap_or_default();
    let is_dbname =
        |pair: &&str| url::form_urlencoded::parse(pair.as_bytes()).any(|(key, _)| key == "dbname");
    let query = query.split('&').filter(|pair| !is_dbname(pair)).collect::<Vec<_>>().join("&");
    url.set_query((!query.is_empty()).then_some(&query));
    Ok(url.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scratch_url_never_names_the_users_database() {
        let url = with_database("postgres://u:p@127.0.0.1/shop?dbname=shop&sslmode=require", "x");
        assert_eq!(url.unwrap(), "postgres://u:p@127.0.0.1/x?sslmode=require");
    }

    #[test]
    fn any_label_makes_a_legal_name() {
        assert_eq!(legal("A\"; é-1", '_'), "a_____1");
        assert_eq!(legal(&"x".repeat(100), '_').len(), 32);
    }
}
