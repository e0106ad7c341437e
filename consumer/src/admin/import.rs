//! Takes over an existing dead-letter queue. A message is acknowledged only once it is stored.

use std::time::Duration;

use onceward_broker::{Broker, BrokerError, Subscription, Topology};
use onceward_protocol::dead_letter;
use onceward_protocol::listen::Listens;
use onceward_protocol::properties::Arrival;
use onceward_protocol::receipt::{Owner, Reason};
use onceward_runtime::decision::{self, Signature, Subject};
use onceward_runtime::durability::{self, Extent};
use sqlx::{Connection, PgConnection};

use crate::message::Incoming;
use crate::store::errors::Entry;
use crate::store::{self, errors, inbox};

const PREFETCH: u16 = 100;
/// After this much silence, the broker is asked whether anything is left.
const QUIET: Duration = Duration::from_millis(500);

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error(transparent)]
    Broker(#[from] BrokerError),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
}

pub struct Import {
    subscription: Subscription,
    queue: String,
    receiver: String,
    listens: Listens,
    /// The queue that its records are filed under.
    origin: String,
    pub done: u64,
}

impl Import {
    /// Subscribes to the queue, without declaring it. If `like` names another queue, the messages are
    /// read with that queue's `[[listen]]` settings.
    pub async fn begin(
        broker: &Broker,
        queue: &str,
        receiver: &str,
        listens: Listens,
        like: Option<&str>,
    ) -> Result<Self, BrokerError> {
        let subscription = Subscription::open(
            broker,
            "onceward import",
            &Topology::default(),
            &[(queue.to_owned(), PREFETCH)],
        )
        .await?;
        Ok(Self {
            subscription,
            queue: queue.to_owned(),
            receiver: receiver.to_owned(),
            listens,
            origin: like.unwrap_or(queue).to_owned(),
            done: 0,
        })
    }

    /// Stores the next batch, and returns whether there may be more.
    pub async fn advance(
        &mut self,
        db: &mut PgConnection,
        signature: &Signature,
    ) -> Result<bool, ImportError> {
        if tokio::time::timeout(QUIET, self.subscription.wait()).await.is_err() {
            let is_empty = self.subscription.ready_in(&self.queue).await?.unwrap_or(0) == 0;
            // What the broker sent before it answered may be arriving only now.
            return Ok(
                !is_empty || tokio::time::timeout(QUIET, self.subscription.wait()).await.is_ok()
            );
        }
        let deliveries = self.subscription.take(PREFETCH.into())?;
        let read = |arrival| {
            Incoming::read(Arrival { queue: self.origin.clone(), ..arrival }, &self.listens)
        };
        let (messages, acks): (Vec<_>, Vec<_>) =
            deliveries.into_iter().map(|it| (read(it.arrival), it.ack)).unzip();
        let operations: Vec<_> = messages
            .iter()
            .map(|it| (&*self.receiver, &*it.envelope.sender, &*it.envelope.id))
            .collect();

        let mut tx = db.begin_with(store::BEGIN).await?;
        // The acknowledgement that follows cannot be undone, so the commit must be durable.
        let durable = durability::statement(Extent::Transaction);
        sqlx::query(sqlx::AssertSqlSafe(durable)).execute(&mut *tx).await?;
        inbox::wait_for_locks(&mut tx, &operations).await?;
        let mut subjects = Vec::new();
        for message in &messages {
            let (record, envelope) =
                (keep(&mut tx, &self.receiver, message).await?, &message.envelope);
            let detail = Some(format!("from {}", self.queue));
            subjects.push(Subject {
                record,
                detail,
                ..Subject::operation(&self.receiver, &envelope.sender, &envelope.id)
            });
        }
        decision::log(&mut tx, signature, "import", &subjects).await?;
        tx.commit().await?;
        self.done += acks.len() as u64;
        acks.into_iter().for_each(|ack| ack.send());
        Ok(true)
    }

    /// Sends the last acknowledgements.
    pub async fn finish(self) {
        self.subscription.close().await;
    }
}

/// Stores a message. If it already has an open record, as after an interrupted import, that record
/// gets one more failure instead.
async fn keep(
    tx: &mut PgConnection,
    receiver: &str,
    message: &Incoming,
) -> sqlx::Result<Option<i64>> {
    let envelope = &message.envelope;
    let existing = match message.defect {
        Some(_) => errors::find_unidentified(tx, receiver, envelope).await?,
        None => {
            let known = inbox::lock(tx, receiver, envelope).await?.unwrap_or_default();
            known.record_of(&envelope.fingerprint).map(|record| (record.key, record.failures))
        }
    };
    let error = dead_letter::cause(&message.arrival.properties)
        .unwrap_or("its headers give no cause".to_owned());
    let entry = Entry {
        reason: Reason::Imported,
        error: &error,
        retry_after: None,
        owner: Owner::Nobody,
        tried_by: Owner::Nobody,
    };
    Ok(errors::record(tx, receiver, message, existing, &entry).await?.map(|recorded| recorded.key))
}
