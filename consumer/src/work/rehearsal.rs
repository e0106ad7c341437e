//! Gives one message to a real worker, with no broker around it, for `onceward-testkit`.

use std::sync::Arc;

use onceward_protocol::admission::Source;
use onceward_protocol::properties::Arrival;
use onceward_protocol::receipt::Answer;
use onceward_runtime::{Pace, Session, Task};

use super::job::{Holder, Jobs};
use super::receipts::ReceiptBuffer;
use super::worker::Worker;
use super::{Shared, transaction};
use crate::Consumer;
use crate::admin::inbox;
use crate::message::Incoming;
use crate::meters::Meters;

/// Settles a message that asks for a receipt. Returns the receipt's answer, and whether the inbox
/// held that very answer already.
pub async fn rehearse(consumer: &Consumer, arrival: Arrival) -> Result<(Answer, bool), String> {
    fn words(error: impl ToString) -> String {
        error.to_string()
    }
    let settings = consumer.settings()?;
    let message = Incoming::read(arrival, &settings.listens);
    if let Some(defect) = message.defect {
        return Err(defect.error);
    }
    let mut db = Session::with_settings(
        &consumer.pool,
        &transaction::session_settings(settings.handler_timeout),
    );
    let (connection, envelope) = (db.connection().await.map_err(words)?, &message.envelope);
    onceward_migrations::verify(connection).await.map_err(words)?;
    let before = inbox::show(connection, &settings.receiver, &envelope.sender, &envelope.id);
    let before = before.await.map_err(words)?;

    let meters = Meters::new(&settings.receiver);
    let shared = Arc::new(Shared { meters, jobs: Jobs::default(), settings });
    // The one holder that needs neither an ack nor a row removed.
    shared.jobs.push(message, Source::Broker { redelivered: false }, Holder::ErrorStore);
    let (receipts, mut unsent) = ReceiptBuffer::new();
    let mut worker = Worker::new(&shared, receipts);
    while let Pace::After(wait) = worker.run_once(&mut db).await.map_err(words)? {
        tokio::time::sleep(wait).await;
    }
    let receipt = unsent.try_recv().ok().and_then(|(mut unsent, _)| unsent.receipts.pop());
    let answer = receipt.ok_or("its type is paused, so it was set aside")?.answer();
    let is_repeat = before.state == answer.status && answer.reason.is_none();
    Ok((answer, is_repeat))
}
