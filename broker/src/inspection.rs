//! Compares the broker with a topology, and creates nothing.

use std::time::Duration;

use lapin::options::{ExchangeDeclareOptions, QueueDeclareOptions};
use lapin::types::FieldTable;
use lapin::{Channel, ExchangeKind};
use tokio::time::timeout;

use crate::convert::short;
use crate::topology::queue_arguments;
use crate::{Broker, BrokerError, Declaration, Topology};

const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);

/// How a queue or an exchange stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Found {
    /// It exists, as Onceward would declare it.
    AsDeclared,
    /// It does not exist.
    Missing,
    /// It has another type or other arguments. The broker's words say which.
    Different(String),
    /// The broker would not say, as for an account that may not declare.
    Undisclosed(String),
}

impl Broker {
    /// Looks for each queue and exchange. AMQP has no way to ask about a binding.
    pub async fn inspect<'a>(
        &self,
        topology: &'a Topology,
    ) -> Result<Vec<(&'a Declaration, Found)>, BrokerError> {
        let link = self.connect_to_any(&Topology::default()).await?;
        let mut found = Vec::new();
        for declaration in topology.declarations() {
            if matches!(declaration, Declaration::Binding { .. }) {
                continue;
            }
            // A refusal closes the channel, so each has its own.
            let look =
                async { compare(&link.connection.create_channel().await?, declaration).await };
            let silent = |_| BrokerError::Lost(format!("no answer within {ANSWER_TIMEOUT:?}"));
            let standing = match timeout(ANSWER_TIMEOUT, look).await.map_err(silent)? {
                Ok(()) => Found::AsDeclared,
                Err(BrokerError::Refused(words)) => refusal(words),
                Err(error) => return Err(error),
            };
            found.push((declaration, standing));
        }
        link.close().await;
        Ok(found)
    }
}

/// AMQP cannot read arguments back, but it refuses a declaration that differs. That is asked only
/// of what has just been seen to exist, where it changes nothing.
async fn compare(channel: &Channel, declaration: &Declaration) -> Result<(), BrokerError> {
    for passive in [true, false] {
        match declaration {
            Declaration::Exchange { name, kind } => {
                let options =
                    ExchangeDeclareOptions { passive, durable: true, ..Default::default() };
                let kind = ExchangeKind::Custom((*kind).to_owned());
                channel
                    .exchange_declare(short(name)?, kind, options, FieldTable::default())
                    .await?;
            }
            Declaration::Queue { name, dead_letters } => {
                let options = QueueDeclareOptions { passive, durable: true, ..Default::default() };
                let arguments = queue_arguments(dead_letters.as_deref());
                channel.queue_declare(short(name)?, options, arguments).await?;
            }
            Declaration::Binding { .. } => {}
        }
    }
    Ok(())
}

fn refusal(words: String) -> Found {
    match words.split_once(" - ") {
        Some(("NOT_FOUND", cause)) if cause.starts_with("no ") => Found::Missing,
        Some(("PRECONDITION_FAILED", cause)) => Found::Different(cause.to_owned()),
        _ => Found::Undisclosed(words),
    }
}
