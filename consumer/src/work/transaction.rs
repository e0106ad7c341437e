//! A handler's transaction: lock, admit, run, store the result, commit. All of it or none.
//!
//! Two guards in the database make that hold whatever the handler does. The connection is read-only
//! outside this transaction, so a write after a stray rollback fails. And a held cursor makes any
//! COMMIT fail until we close it, which also proves that the transaction is still ours and sound.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::Duration;

use onceward_protocol::admission::{Admission, Source};
use onceward_protocol::receipt::{Answer, Reason, Status};
use onceward_protocol::result::StoredResult;
use onceward_runtime::row::column;
use onceward_runtime::trace;
use onceward_runtime::{Session, Trouble};
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tokio::task::JoinError;
use tokio_util::task::AbortOnDropHandle;
use tracing::{Instrument, Span};

use super::job::Job;
use super::suspects::Mark;
use super::{Shared, Step};
use crate::message::Incoming;
use crate::store::{self, errors, inbox, marks};
use crate::{Failure, Tx};

const GUARD: &str =
    "declare onceward_guard no scroll cursor with hold for select onceward.forbid_commit()";

const ADMITTING: u8 = 0;
const HANDLING: u8 = 1;
const COMMITTING: u8 = 2;

/// For handlers' connections. The timeouts free the locks of a handler that we have given up on,
/// or of a frozen process; limits that the role already has are left alone.
pub(super) fn session_settings(handler_timeout: Duration) -> String {
    let backstop = (handler_timeout.as_millis() + 1000).min(i32::MAX as u128);
    format!(
        "set default_transaction_read_only = on;
         select set_config(name, '{backstop}', false)
         from unnest(array['statement_timeout', 'idle_in_transaction_session_timeout']) name
         where current_setting(name) = '0';
         do $$ begin
            set client_connection_check_interval = '250ms';
         exception when others then null;
         end $$"
    )
}

/// What came of giving a message to its handler.
pub(super) enum Outcome {
    /// Committed now or earlier: an answer for each message.
    Settled(Vec<Answer>),
    /// Another worker holds the operation's lock.
    Busy,
    /// Something other than running it is called for.
    NotAdmitted,
    /// Rolled back.
    Failed(Failure),
    /// Abandoned, with its connection.
    TimedOut(Failure),
    /// It may or may not have committed. The inbox will tell.
    ConnectionLost(Trouble),
}

/// What the task that runs the handler owns.
struct Transaction {
    shared: Arc<Shared>,
    step: Arc<Step>,
    members: Vec<Member>,
    phase: Arc<AtomicU8>,
}

struct Member {
    message: Arc<Incoming>,
    source: Source,
    is_marked: bool,
}

/// Runs in a task of its own, so that neither a panic nor a blocked thread gets past the timeout.
pub(super) async fn run(
    shared: &Arc<Shared>,
    db: &mut Session,
    step: &Arc<Step>,
    jobs: &[Job],
) -> Result<Outcome, Trouble> {
    let (connection, phase) = (db.take().await?, Arc::new(AtomicU8::new(ADMITTING)));
    let transaction = Transaction {
        shared: shared.clone(),
        step: step.clone(),
        members: column(jobs, |job| Member {
            message: job.message.clone(),
            source: job.source,
            is_marked: job.mark != Mark::None,
        }),
        phase: phase.clone(),
    };
    let task = AbortOnDropHandle::new(tokio::spawn(transaction.run(connection)));
    let limit = shared.settings.handler_timeout;
    match tokio::time::timeout(limit, task).await {
        Ok(Ok((outcome, connection))) => {
            connection.into_iter().for_each(|connection| db.put(connection));
            outcome
        }
        Ok(Err(panic)) => Ok(Outcome::Failed(panicked(panic))),
        Err(_) => match phase.load(Ordering::Relaxed) {
            ADMITTING => Err(Trouble::new("PostgreSQL gave no answer within the handler timeout")),
            HANDLING => Ok(Outcome::TimedOut(Failure::transient(format!(
                "the handler timed out after {limit:?}"
            )))),
            _ => Ok(Outcome::ConnectionLost(Trouble::new(
                "a commit gave no answer within the handler timeout",
            ))),
        },
    }
}

impl Transaction {
    /// Returns the connection only if it is fit to be used again.
    async fn run(
        self,
        mut connection: PgConnection,
    ) -> (Result<Outcome, Trouble>, Option<PgConnection>) {
        let outcome = match self.transact(&mut connection).await {
            Ok(outcome) => outcome,
            Err(error) => return (Err(error.into()), None),
        };
        let Outcome::Failed(failure) = &outcome else { return (Ok(outcome), Some(connection)) };

        // This sends the rollback. If it fails, the failure was ours, whatever the handler called it.
        if let Err(error) = connection.ping().await {
            return (Ok(Outcome::ConnectionLost(error.into())), None);
        }
        let is_clean = self.phase.load(Ordering::Relaxed) == HANDLING
            && !connection.is_in_transaction()
            && !failure.spoils_connection;
        (Ok(outcome), is_clean.then_some(connection))
    }

    /// An `Err` is never a message's doing: no handler has run.
    async fn transact(&self, connection: &mut PgConnection) -> sqlx::Result<Outcome> {
        let receiver = &self.shared.settings.receiver;
        let envelopes = column(&self.members, |member| &member.message.envelope);
        let mut tx =
            connection.begin_with(AssertSqlSafe(format!("{}; {GUARD}", store::BEGIN))).await?;
        let mut records = Vec::new();
        for (member, known) in
            self.members.iter().zip(inbox::lock_all(&mut tx, receiver, &envelopes).await?)
        {
            let envelope = &member.message.envelope;
            let verdict = known.as_ref().map(|known| known.admit(envelope, member.source));
            if verdict != Some(Admission::Run) {
                tx.rollback().await?;
                return Ok(self.turned_away(member, verdict));
            }
            records.extend(
                known.and_then(|known| {
                    known.record_of(&envelope.fingerprint).map(|record| record.key)
                }),
            );
        }

        self.phase.store(HANDLING, Ordering::Relaxed);
        let results = match self.handle(&mut tx).await {
            Ok(results) => results,
            Err(failure) => return Ok(Outcome::Failed(failure)),
        };
        self.phase.store(COMMITTING, Ordering::Relaxed);
        let commit = async {
            let done: Vec<_> =
                envelopes.iter().copied().zip(results.iter().map(Option::as_ref)).collect();
            inbox::complete(&mut tx, receiver, &done).await?;
            for record in records {
                errors::resolve(&mut tx, record).await?;
            }
            for member in self.members.iter().filter(|member| member.is_marked) {
                marks::remove(&mut tx, receiver, &member.message.envelope).await?;
            }
            tx.commit().await
        };
        Ok(match commit.await {
            Err(error) => Outcome::Failed(error.into()),
            // sqlx counts savepoints, and took our commit for the end of one.
            Ok(()) if connection.is_in_transaction() => {
                Outcome::Failed(Failure::error("the handler left a savepoint open"))
            }
            Ok(()) => {
                envelopes
                    .iter()
                    .for_each(|envelope| self.shared.meters.count_effect(envelope.enqueued));
                Outcome::Settled(
                    results
                        .into_iter()
                        .map(|result| Answer { result, ..Status::Completed.into() })
                        .collect(),
                )
            }
        })
    }

    fn turned_away(&self, member: &Member, verdict: Option<Admission>) -> Outcome {
        let has_nothing_to_write = self.members.len() == 1
            && !member.is_marked
            && matches!(member.source, Source::Broker { .. });
        match verdict {
            None => Outcome::Busy,
            Some(Admission::Duplicate(answer)) if has_nothing_to_write => {
                self.shared.meters.duplicates.increment(1);
                Outcome::Settled(vec![answer])
            }
            Some(_) => Outcome::NotAdmitted,
        }
    }

    /// Runs the handler for each member, within its own trace.
    async fn handle(&self, tx: &mut Tx<'_>) -> Result<Vec<Option<StoredResult>>, Failure> {
        let (mut results, mut last_context) = (Vec::new(), None);
        for Member { message, .. } in &self.members {
            let span = span(message);
            let context = trace::continue_in(&span, message.trace());
            if context != last_context {
                // What the handler enqueues then joins the trace, also from SQL.
                let set = sqlx::query(
                    "select set_config('onceward.traceparent', coalesce($1, ''), true)",
                );
                set.bind(context.as_ref().map(|context| context.traceparent()))
                    .execute(&mut **tx)
                    .await?;
                last_context = context;
            }
            let result = self.step.handler.run(tx, message).instrument(span.clone()).await;
            if let Err(Failure { reason: Some(reason), .. }) = &result {
                span.record("error.type", <&str>::from(reason)).record("otel.status_code", "error");
            }
            results.push(result?);
        }
        Ok(results)
    }
}

fn span(Incoming { arrival, envelope, .. }: &Incoming) -> Span {
    let destination =
        format_args!("{}:{}:{}", arrival.exchange, arrival.routing_key, arrival.queue);
    tracing::info_span!(
            target: "onceward::span",
            parent: None,
            "process",
            otel.name = format_args!("process {destination}"),
            otel.kind = "consumer",
            otel.status_code = tracing::field::Empty,
            "error.type" = tracing::field::Empty,
            messaging.system = "rabbitmq",
            messaging.operation.name = "process",
            "messaging.operation.type" = "process",
            messaging.destination.name = destination,
            messaging.rabbitmq.destination.routing_key = arrival.routing_key,
            messaging.message.id = arrival.properties.message_id,
            onceward.id = envelope.id,
            onceward.attempt = envelope.attempt, )
}

fn panicked(error: JoinError) -> Failure {
    let payload = error.try_into_panic().ok();
    let words = payload.as_ref().and_then(|payload| {
        payload
            .downcast_ref::<&str>()
            .copied()
            .or_else(|| payload.downcast_ref::<String>().map(String::as_str))
    });
    Failure::new(Reason::Panic, format!("the handler panicked: {}", words.unwrap_or("no message")))
}
