//! Tells senders when a person discards or restores one of their messages. That person may have no
//! access to the broker, and a sender does not ask about a delivery that it believes to be final. So
//! each notice stays in the database until the broker has confirmed it.

use std::sync::Arc;
use std::time::Duration;

use onceward_broker::{PublishResult, Publisher};
use onceward_protocol::identity::{Fingerprint, Hash};
use onceward_protocol::receipt::{Answer, Receipt, Status};
use onceward_runtime::{Pace, Session, Task, TaskError};

use crate::receipts::{Unsent, messages};
use crate::shared::Shared;
use crate::store::notices::{self, Notice};

pub(crate) struct Notices {
    shared: Arc<Shared>,
    publisher: Publisher,
}

impl Notices {
    pub(crate) fn new(shared: &Arc<Shared>, publisher: Publisher) -> Self {
        Self { shared: shared.clone(), publisher }
    }
}

impl Task for Notices {
    const NAME: &'static str = "notices";

    async fn run_once(&mut self, db: &mut Session) -> Result<Pace, TaskError> {
        let settings = &self.shared.settings;
        let waiting = notices::oldest(db.connection().await?, &settings.receiver).await?;
        if waiting.is_empty() {
            self.publisher.close().await;
            return Ok(Pace::After(Duration::from_millis(500)));
        }
        self.publisher.ready().await.map_err(TaskError::elsewhere)?;
        let messages = messages(&self.shared, waiting.iter().filter_map(receipt).collect())
            .map_err(TaskError::elsewhere)?;
        // A sender whose queue is gone must not hold up the notices for the others.
        if self
            .publisher
            .publish(&messages)
            .await
            .iter()
            .any(|result| matches!(result, PublishResult::Unknown(_)))
        {
            return Err(TaskError::elsewhere("RabbitMQ did not confirm"));
        }
        notices::remove(db.connection().await?, &settings.receiver, &waiting).await?;
        Ok(Pace::Again)
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs(10)
    }
}

fn receipt(notice: &Notice) -> Option<Unsent> {
    let Ok(sha256) = notice.sha256.as_slice().try_into() else {
        let Notice { sender, id, .. } = notice;
        tracing::warn!(sender, id, "dropped a damaged notice; tell its sender of the decision");
        return None;
    };
    let fingerprint = Fingerprint { kind: notice.kind.clone(), sha256: Hash(sha256) };
    let (status, text) = match notice.action.as_str() {
        "restore" => (Status::Held, "restored by the receiver's operator"),
        "amend" => {
            (Status::Cancelled, "amended at the receiver: a corrected copy takes its place there")
        }
        "sender" => (Status::Cancelled, "the receiver has left a tombstone"),
        _ => (Status::Cancelled, "discarded by the receiver's operator"),
    };
    let answer = Answer { error: Some(text.to_owned()), ..status.into() };
    let mut receipt = Receipt::new(&notice.id, &fingerprint, notice.attempt.unwrap_or(0), answer);
    receipt.restored = status == Status::Held;
    Some(Unsent {
        sender: notice.sender.clone(),
        check: None,
        origin: None,
        database: None,
        receipts: vec![receipt],
    })
}
