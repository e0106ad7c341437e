//! Gives one message to a real executor, with no broker around it, for `onceward-testkit`.

use onceward_protocol::admission::Source;
use onceward_protocol::properties::Arrival;
use onceward_protocol::receipt::Answer;
use onceward_runtime::{Pace, Task};

use super::Executor;
use crate::Consumer;
use crate::admin::inbox;
use crate::jobs::JobSource;
use crate::message::Incoming;
use crate::receipts::ReceiptBuffer;
use crate::shared::Shared;

/// Settles a message that asks for a receipt. Returns the receipt's answer, and whether the inbox
/// already held that same answer.
pub async fn rehearse(consumer: &Consumer, arrival: Arrival) -> Result<(Answer, bool), String> {
    fn text(error: impl ToString) -> String {
        error.to_string()
    }
    let settings = consumer.settings()?;
    let message = Incoming::read(arrival, &settings.listens);
    if let Some(defect) = message.defect {
        return Err(defect.error);
    }
    let mut db = super::session(&consumer.pool, settings.handler_timeout);
    let (connection, envelope) = (db.connection().await.map_err(text)?, &message.envelope);
    onceward_migrations::verify(connection).await.map_err(text)?;
    let before = inbox::show(connection, &settings.receiver, &envelope.sender, &envelope.id);
    let before = before.await.map_err(text)?;

    let shared = Shared::new(settings);
    let source = Source::Broker { redelivered: false };
    shared.jobs.push(shared.settings.job(message, source, JobSource::Rehearsal));
    let (receipts, mut unsent) = ReceiptBuffer::new();
    let mut executor = Executor::new(&shared, receipts);
    while shared.jobs.has_backlog() {
        if let Pace::After(wait) = executor.run_once(&mut db).await.map_err(text)? {
            tokio::time::sleep(wait).await;
        }
    }
    let receipt = unsent.try_recv().ok().and_then(|(mut unsent, _)| unsent.receipts.pop());
    let answer = receipt.ok_or("its type is paused, so it was set aside")?.answer();
    let is_repeat = before.state == answer.status && answer.reason.is_none();
    Ok((answer, is_repeat))
}
