//! Answers a sender's requests for tombstones. `cancelled` is a promise, so it is said only after
//! a commit that keeps every copy of the operation out.

use onceward_protocol::admission::Cancellation;
use onceward_protocol::envelope::Envelope;
use onceward_protocol::receipt::{Answer, Check, Status};
use onceward_runtime::decision::{self, Signature, Subject};
use sqlx::{Connection, PgConnection};

use crate::store::{self, discards, inbox};

pub(super) async fn answer(
    db: &mut PgConnection,
    receiver: &str,
    request: &Check,
) -> sqlx::Result<Vec<Answer>> {
    let mut tx = db.begin_with(store::BEGIN).await?;
    let (mut answers, mut cancelled) = (Vec::new(), Vec::new());
    for question in &request.deliveries {
        let operation = Envelope::asked_about(&request.sender, question);
        let Some(known) = inbox::lock(&mut tx, receiver, &operation).await? else {
            answers.push(Status::InProgress.into());
            continue;
        };
        let subject = Subject::operation(receiver, &request.sender, &question.id);
        match known.cancellation(question) {
            // A discard's tombstone is now a promise too.
            Cancellation::TooLate(answer) if answer.status == Status::Cancelled => {}
            Cancellation::TooLate(answer) => {
                answers.push(answer);
                continue;
            }
            Cancellation::Tombstone => {
                inbox::reopen(&mut tx, receiver, &request.sender, &question.id).await?;
                inbox::settle(&mut tx, receiver, &operation, Status::Cancelled, None).await?;
            }
            Cancellation::AlreadyBarred => {
                discards::keep_rival(&mut tx, receiver, &operation).await?
            }
        }
        discards::seal(&mut tx, receiver, &operation).await?;
        let record = known.record_of(&question.fingerprint).map(|record| record.key);
        discards::discard(&mut tx, record.as_slice(), "sender").await?;
        cancelled.push(Subject { record, ..subject });
        answers.push(Status::Cancelled.into());
    }
    let note = Some("at the request of a person there, whom its own log names".to_owned());
    decision::log(&mut tx, &Signature { by: request.sender.clone(), note }, "cancel", &cancelled)
        .await?;
    tx.commit().await?;
    Ok(answers)
}
