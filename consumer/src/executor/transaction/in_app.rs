//! The way of a message whose handler is in an app.
//!
//! The transaction runs on the app's own connection, between `onceward.begin_handler` and
//! `onceward.complete_handler`. A first delivery needs nothing more. Any other message is admitted
//! here first, and its ticket then holds only for as long as what the admission rule read stays so.
//!
//! The app's word never settles a message. That takes the inbox row, read on our own connection.

use std::pin::pin;
use std::time::{Duration, Instant};

use chrono::{TimeZone, Utc};
use onceward_protocol::Time;
use onceward_protocol::admission::InboxState;
use onceward_protocol::receipt::Reason;
use onceward_runtime::app::{Death, Process};
use onceward_runtime::row::stored_result;
use onceward_runtime::{Session, TaskError};
use sqlx::{Connection, PgConnection};
use tracing::Instrument;

use super::handling::Traced;
use super::{Admitted, Outcome, Refusal, Transaction};
use crate::app::AppHandler;
use crate::app::pipe::{self, Answer, AnswerKind, Request, Step, Ticket, TicketMessage};
use crate::executor::connection::backstop_millis;
use crate::executor::crash_detection::MAX_CRASHES;
use crate::executor::handler_timeout::within;
use crate::store::{self, inbox};
use crate::{Failure, telemetry};

/// How long an executor waits for a process, before it looks for other work.
const WAIT_FOR_PROCESS: Duration = Duration::from_secs(2);

impl Transaction {
    /// Runs the only member. `deaths` counts the processes that have died of it in a row.
    pub(in crate::executor) async fn run_in_app(
        &self,
        handler: &AppHandler,
        db: &mut Session,
        deaths: &mut i32,
    ) -> Result<Outcome, TaskError> {
        let traced = Traced::new(&self.members[0].message);
        let outcome = self.transact_in_app(handler, db, deaths, &traced);
        let outcome = outcome.instrument(traced.span.clone()).await?;
        if let Outcome::Failed(failure) = &outcome {
            telemetry::record_failure(&traced.span, failure);
        }
        Ok(outcome)
    }

    async fn transact_in_app(
        &self,
        handler: &AppHandler,
        db: &mut Session,
        deaths: &mut i32,
        traced: &Traced,
    ) -> Result<Outcome, TaskError> {
        let mut seems_new = self.is_first_delivery() && *deaths == 0;
        let (answer, target) = loop {
            let admitted = match seems_new {
                true => None,
                false => match self.admit_for_app(db.connection().await?).await? {
                    Ok(admitted) => Some(admitted),
                    Err(refusal) => return Ok(self.refused(refusal)),
                },
            };
            let taken = handler.app.take(WAIT_FOR_PROCESS).await.map_err(TaskError::elsewhere)?;
            let Some(mut process) = taken else { return Ok(Outcome::Busy) };
            let target = match handler.target(db.for_statement().await?).await {
                Ok(target) => target,
                Err(error) => {
                    handler.app.put(process);
                    return Err(error.into());
                }
            };
            let message = Some(self.ticket_message(traced));
            let ticket = Ticket { target: &target, message, admitted: admitted.as_ref() };
            let answer = match self.ask(&mut process, &ticket).await {
                Some(Ok(answer)) => answer,
                Some(Err(death)) => return self.count_death(db, deaths, &death).await,
                None => return self.explain_timeout(db, process).await,
            };
            handler.app.put(process);
            match answer.kind {
                AnswerKind::Skipped if seems_new => seems_new = false,
                AnswerKind::Skipped => return Ok(Outcome::Busy),
                _ => break (answer, target),
            }
        };
        if answer.step == Some(Step::Begin) {
            // A restart of the server also makes it look like another database.
            handler.forget_target();
            if handler.target(db.for_statement().await?).await? != target {
                return Ok(Outcome::Busy);
            }
            let cause = answer.cause();
            return Err(TaskError::elsewhere(format!(
                "the app cannot begin a transaction: {cause}"
            )));
        }
        *deaths = 0;
        if answer.kind == AnswerKind::Committed
            && let Some(outcome) = self.find_completed(db).await?
        {
            return Ok(outcome);
        }
        Ok(Outcome::Failed(answer.into_failure()))
    }

    /// Applies the admission rule under the operation's lock, and lets the lock go again.
    async fn admit_for_app(
        &self,
        db: &mut PgConnection,
    ) -> sqlx::Result<Result<pipe::Admitted, Refusal>> {
        let (receiver, member) = (&self.shared.settings.receiver, &self.members[0]);
        let envelope = &member.message.envelope;
        let mut tx = db.begin_with(store::BEGIN_IN_HANDLER_SESSION).await?;
        // A pause or a purge takes no lock. The state is read first, so that one which comes between
        // the two reads voids the ticket.
        let state = sqlx::query_scalar("select onceward._operation_state($1, $2, $3, $4)");
        let state = state.bind(receiver).bind(&envelope.sender).bind(&envelope.id);
        let state: Option<String> = state.bind(self.first_sent()).fetch_one(&mut *tx).await?;
        let found = inbox::lock_known(&mut tx, receiver, &[envelope]).await?;
        let admitted = self.admit(&mut tx, found).await?;
        tx.commit().await?;
        Ok(admitted.and_then(|admitted| {
            Ok(pipe::Admitted {
                state: state.ok_or(Refusal::Locked)?,
                record: admitted[0].known.record_of(&envelope.fingerprint).map(|it| it.key),
                has_run_mark: member.has_run_mark,
            })
        }))
    }

    fn ticket_message<'a>(&'a self, traced: &'a Traced) -> TicketMessage<'a> {
        let (settings, message) = (&self.shared.settings, &self.members[0].message);
        TicketMessage {
            receiver: &settings.receiver,
            sender: &message.envelope.sender,
            id: &message.envelope.id,
            kind: &message.envelope.fingerprint.kind,
            sha256: message.envelope.fingerprint.sha256,
            first_sent: self.first_sent(),
            cause: self.cause(message, Instant::now()).to_json(),
            traceparent: traced.context.as_ref().map(|it| it.traceparent()),
            tracestate: traced.context.as_ref().and_then(|it| it.short_tracestate()),
            timeout: backstop_millis(settings.handler_timeout),
        }
    }

    /// The ticket holds this time as text, and PostgreSQL reads no such text for a far-off year.
    fn first_sent(&self) -> Option<Time> {
        let latest = Utc.with_ymd_and_hms(9999, 1, 1, 0, 0, 0).single()?;
        self.members[0].message.envelope.first_sent.map(|at| at.clamp(Time::UNIX_EPOCH, latest))
    }

    /// Returns `None` if the handler timeout passes first.
    async fn ask(
        &self,
        process: &mut Process,
        ticket: &Ticket<'_>,
    ) -> Option<Result<Answer, Death>> {
        let request = Request::handle(ticket, &self.members[0].message);
        within(self.shared.settings.handler_timeout, &mut pin!(process.ask(&request))).await
    }

    /// The outcome, if the inbox has the operation as completed.
    async fn find_completed(&self, db: &mut Session) -> Result<Option<Outcome>, TaskError> {
        let (member, receiver) = (&self.members[0], &self.shared.settings.receiver);
        let envelope = &member.message.envelope;
        let row = sqlx::query("select * from onceward._completed($1, $2, $3, $4, $5)")
            .bind(receiver)
            .bind(&envelope.sender)
            .bind(&envelope.id)
            .bind(&envelope.fingerprint.kind)
            .bind(envelope.fingerprint.sha256.0)
            .fetch_optional(db.for_statement().await?)
            .await?;
        let Some(row) = row else { return Ok(None) };
        let admitted = [Admitted { index: 0, member, known: InboxState::default() }];
        Ok(Some(self.settled(&admitted, vec![stored_result(&row)?])))
    }

    /// The process worked on nothing else, but it may have been killed from outside. So the message
    /// is blamed only once several have died of it, and never while the database is out of reach.
    async fn count_death(
        &self,
        db: &mut Session,
        deaths: &mut i32,
        death: &Death,
    ) -> Result<Outcome, TaskError> {
        let envelope = &self.members[0].message.envelope;
        tracing::warn!(
            sender = envelope.sender,
            id = envelope.id,
            "the app {death} during a handler"
        );
        if let Some(outcome) = self.find_completed(db).await? {
            return Ok(outcome);
        }
        *deaths += 1;
        if *deaths < MAX_CRASHES {
            return Ok(Outcome::Busy);
        }
        Ok(Outcome::Failed(Failure::new(
            Reason::Crash,
            format!(
                "the app died each of the {MAX_CRASHES} times that it handled this message\nit {death}"
            ),
        )))
    }

    /// Kills a process that is past the timeout, and finds out whether its handler is to blame.
    async fn explain_timeout(
        &self,
        db: &mut Session,
        process: Process,
    ) -> Result<Outcome, TaskError> {
        let (settings, envelope) = (&self.shared.settings, &self.members[0].message.envelope);
        let (receiver, connection) = (&settings.receiver, db.connection().await?);
        // The process's session shows what it was doing, so that is read before the kill.
        let (is_unlocked, _) =
            inbox::peek(connection, receiver, &envelope.sender, &envelope.id).await?;
        let is_held_up = inbox::is_waiting_for_own_table(connection, receiver, envelope).await?;
        drop(process);
        tracing::warn!(
            sender = envelope.sender,
            id = envelope.id,
            "killed a process of the app at the handler timeout"
        );
        if let Some(outcome) = self.find_completed(db).await? {
            return Ok(outcome);
        }
        let outage = |cause| Failure::connection_lost(TaskError::new(cause));
        Ok(Outcome::Failed(match (is_unlocked, is_held_up) {
            (true, _) => outage("the app had no transaction open when the handler timeout passed"),
            (_, true) => outage("another session holds a lock on one of Onceward's tables"),
            _ => Failure::timed_out(settings.handler_timeout),
        }))
    }
}
