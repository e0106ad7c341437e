//! A handler's transaction: lock the operation, admit it, run the handler, store the result and
//! commit. Either all of that happens, or none of it.
//!
//! Two guards in the database make that hold whatever the handler does. First, the connection is
//! read-only outside this transaction, so a write after a stray rollback fails. Second, a held
//! cursor makes every COMMIT fail until we close the cursor. Closing it also proves that the
//! transaction is still ours, and that no error in it was swallowed.
//!
//! The rest of the executor sees only the [`Outcome`] and the [`Phase`], and does not depend on
//! where the transaction runs.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use onceward_protocol::admission::{Admission, InboxState, Source};
use onceward_protocol::envelope::Envelope;
use onceward_protocol::receipt::{Answer, Status};
use onceward_protocol::result::StoredResult;
use onceward_runtime::Session;
use onceward_runtime::row::column;
use sqlx::{AssertSqlSafe, Connection, PgConnection, PgPool};
use tracing::Instrument;

use super::RunMark;
use super::cause::{self, Cause};
use crate::failure::Delay;
use crate::handler::ErasedHandler;
use crate::jobs::{Job, lock};
use crate::message::Incoming;
use crate::scheduler::{Group, LONG_GROUP};
use crate::shared::{HandlerConfig, Shared};
use crate::store::{self, errors, inbox, run_marks};
use crate::{Failure, Tx, telemetry};

/// The isolation level is explained at [`store::BEGIN`].
const BEGIN: &str = "begin isolation level read committed, read write;
    declare onceward_guard no scroll cursor with hold for select onceward._forbid_commit()";

/// A group stops waiting for a lock long before PostgreSQL looks for a deadlock, so that it never
/// causes another transaction to be aborted. The time must equal [`LONG_GROUP`].
const SHORT_LOCK_TIMEOUT: &str = "set local lock_timeout = '100ms'";
/// How long one member of a group may keep the others, and their locks, waiting.
const MEMBER_TIMEOUT: Duration = Duration::from_secs(1);

/// A connection keeps buffers for the largest statement that it has sent. After payloads larger
/// than this, it is told to free them.
const LARGE_PAYLOAD: usize = 1 << 20;

/// A session for handlers. Its timeouts free the locks of a handler that we have given up on, or of
/// a frozen process. Limits that the role already has are left as they are.
pub(crate) fn session(pool: &PgPool, handler_timeout: Duration) -> Session {
    let backstop = (handler_timeout.as_millis() + 1000).min(i32::MAX as u128);
    let settings = format!(
        "{};
         set default_transaction_read_only = on;
         select set_config(name, '{backstop}', false)
         from unnest(array['statement_timeout', 'idle_in_transaction_session_timeout']) name
         where current_setting(name) = '0';
         do $$ begin
            set client_connection_check_interval = '250ms';
         exception when others then null;
         end $$",
        store::REFUSE_IF_READ_ONLY
    );
    Session::with_settings(pool, &settings)
}

/// What came of giving messages to their handler.
pub(super) enum Outcome {
    /// They were committed, now or earlier. The answers are in the members' order, and end where
    /// the group stopped. A member that was not admitted has `None`.
    Settled(Vec<Option<Answer>>),
    /// Another session holds the operation's lock.
    Busy,
    /// The handler must not run, and something else has to be recorded.
    NotAdmitted,
    /// It was rolled back. After a lost connection it may have committed, and the inbox will tell.
    Failed(Failure),
}

/// How far a transaction has got. It can be read from outside, also after a timeout or a panic.
#[derive(Clone, Copy)]
pub(super) enum Phase {
    Admitting,
    /// With the index of the member whose handler was called last. A batch has no such index.
    Handling(Option<usize>),
    Committing {
        handler_time: Duration,
    },
}

pub(super) struct Transaction {
    shared: Arc<Shared>,
    config: Arc<HandlerConfig>,
    members: Vec<Member>,
    /// Whether it waits until no other group of its handler is running.
    is_exclusive: bool,
    /// Its handler is known to enqueue, so each member is named as the cause before it runs.
    names_each_cause: bool,
    phase: Mutex<Phase>,
    admitted_at: OnceLock<Instant>,
}

struct Member {
    message: Arc<Incoming>,
    source: Source,
    has_run_mark: bool,
}

/// A member whose operation is locked, and whose handler may run.
struct Admitted<'a> {
    index: usize,
    member: &'a Member,
    known: InboxState,
}

/// Why a member's handler may not run.
enum Refusal {
    /// Another session holds the operation's lock.
    Locked,
    /// The operation is settled, with this answer.
    Duplicate(Answer),
    /// See [`cause::is_forgotten_outcome`]. The message is acknowledged without a receipt.
    ForgottenOutcome,
    /// Any other verdict. `failures::record` acts on those.
    MustBeRecorded,
}

impl Transaction {
    pub(super) fn new(shared: &Arc<Shared>, config: &Arc<HandlerConfig>, jobs: &[Job]) -> Self {
        Self {
            shared: shared.clone(),
            config: config.clone(),
            members: column(jobs, |job| Member {
                message: job.message.clone(),
                source: job.source,
                has_run_mark: job.run_mark != RunMark::None,
            }),
            is_exclusive: false,
            names_each_cause: jobs.len() > 1 && config.enqueues.load(Ordering::Relaxed),
            phase: Mutex::new(Phase::Admitting),
            admitted_at: OnceLock::new(),
        }
    }

    pub(super) fn of_group(
        shared: &Arc<Shared>,
        config: &Arc<HandlerConfig>,
        group: &Group<Job>,
    ) -> Self {
        let is_exclusive = group.is_exclusive && group.members.len() > 1;
        Self { is_exclusive, ..Self::new(shared, config, &group.members) }
    }

    /// Returns the outcome, and whether the connection can be used again. An `Err` is never a
    /// message's fault, because no handler has run by then.
    pub(super) async fn run(&self, connection: &mut PgConnection) -> sqlx::Result<(Outcome, bool)> {
        let outcome = self.transact(connection).await?;
        if self.members.iter().map(|it| it.message.payload().len()).sum::<usize>() > LARGE_PAYLOAD {
            connection.shrink_buffers();
        }
        let Outcome::Failed(failure) = &outcome else { return Ok((outcome, true)) };
        if failure.delay == Some(Delay::Abandoned) {
            return Ok((outcome, false));
        }
        // The ping sends the rollback. If it fails, the real cause was the lost connection, whatever
        // the handler made of that.
        if let Err(error) = connection.ping().await {
            return Ok((Outcome::Failed(Failure::connection_lost(error.into())), false));
        }
        let is_reusable = !matches!(self.phase(), Phase::Committing { .. })
            && !connection.is_in_transaction()
            && !failure.spoils_connection;
        Ok((outcome, is_reusable))
    }

    async fn transact(&self, connection: &mut PgConnection) -> sqlx::Result<Outcome> {
        let lock_timeout = if self.has_short_lock_timeout() { SHORT_LOCK_TIMEOUT } else { "" };
        let begin = AssertSqlSafe(format!("{BEGIN}; {lock_timeout}"));
        let (mut tx, began) = (connection.begin_with(begin).await?, Instant::now());
        let admitted = match self.admit(&mut tx, began).await? {
            Ok(admitted) => admitted,
            Err(refusal) => return tx.rollback().await.map(|()| self.refused(refusal)),
        };
        let committed = async move {
            let results = self.handle(&mut tx, &admitted, began).await?;
            let stored = self.store(&mut tx, &admitted, &results).await;
            let has_enqueued = stored.map_err(Failure::of_own_statement)?;
            if has_enqueued && self.members.len() > 1 && !self.names_each_cause {
                // The handler has enqueued in a group for the first time, and the database was not
                // told which member caused that. The group runs again, which counts as no attempt.
                self.config.enqueues.store(true, Ordering::Relaxed);
                return tx.rollback().await.map(|()| None).map_err(Failure::of_own_statement);
            }
            // The commit runs the handler's deferred triggers, so its errors can be the handler's.
            tx.commit().await?;
            Ok(Some((admitted, results)))
        };
        Ok(match committed.await {
            Err(failure) => Outcome::Failed(failure),
            // sqlx counts savepoints, and has taken our commit for the end of one.
            Ok(_) if connection.is_in_transaction() => {
                Outcome::Failed(Failure::error("the handler left a savepoint open"))
            }
            Ok(Some((admitted, results))) => self.settled(&admitted, results),
            Ok(None) => Outcome::Settled(Vec::new()),
        })
    }

    /// Runs only Onceward's own statements and rolls them back, to show whether they work. Returns
    /// false if another session has the operation's lock, so that nothing could be tried.
    pub(super) async fn trial(&self, connection: &mut PgConnection) -> sqlx::Result<bool> {
        let mut tx = connection.begin_with(BEGIN).await?;
        let admitted = self.admit(&mut tx, Instant::now()).await?;
        if let Ok(admitted) = &admitted {
            self.store(&mut tx, admitted, &vec![None; admitted.len()]).await?;
            sqlx::raw_sql("set constraints all immediate").execute(&mut *tx).await?;
        }
        tx.rollback().await.map(|()| !matches!(admitted, Err(Refusal::Locked)))
    }

    /// Locks the members' operations, applies the admission rule to each, and returns those whose
    /// handler may run. If there are none, it says why the last one may not.
    async fn admit(
        &self,
        tx: &mut Tx<'_>,
        began: Instant,
    ) -> sqlx::Result<Result<Vec<Admitted<'_>>, Refusal>> {
        let receiver = &self.shared.settings.receiver;
        let envelopes = column(&self.members, |member| &member.message.envelope);
        let cause = Cause::of(receiver, &self.members[0].message, began);
        let found = inbox::lock_all(tx, receiver, &envelopes, &cause).await?;
        let (mut admitted, mut refusal) = (Vec::new(), Refusal::Locked);
        for (index, (member, found)) in self.members.iter().zip(found).enumerate() {
            match found {
                Ok(None) => {}
                Ok(Some(known)) => match known.admit(envelopes[index], member.source) {
                    Admission::Duplicate(answer) => refusal = Refusal::Duplicate(answer),
                    // This comes before a conflict, because the new outcome may have the same ID.
                    _ if member.message.delivered_at.is_some()
                        && cause::is_forgotten_outcome(tx, receiver, &member.message).await? =>
                    {
                        refusal = Refusal::ForgottenOutcome;
                    }
                    Admission::Run => admitted.push(Admitted { index, member, known }),
                    _ => refusal = Refusal::MustBeRecorded,
                },
                // The row cannot be read. `failures::record` finds that too, and parks the message.
                Err(_) => refusal = Refusal::MustBeRecorded,
            }
        }
        Ok(if admitted.is_empty() { Err(refusal) } else { Ok(admitted) })
    }

    /// Calls the handler, and returns the results in order. A group that takes long stops early, and
    /// has results only for its first members.
    async fn handle(
        &self,
        tx: &mut Tx<'_>,
        admitted: &[Admitted<'_>],
        began: Instant,
    ) -> Result<Vec<Option<StoredResult>>, Failure> {
        let (receiver, ours) = (&self.shared.settings.receiver, Failure::of_own_statement);
        if self.is_exclusive {
            inbox::wait_for_other_groups(tx, receiver, &self.config.kind).await.map_err(ours)?;
        }
        let messages = column(admitted, |it| &it.member.message);
        let causes = match self.names_each_cause {
            true => column(&messages, |message| Cause::of(receiver, message, began)),
            false => Vec::new(),
        };
        let started = *self.admitted_at.get_or_init(Instant::now);
        self.enter(Phase::Handling(None));
        let mut results = Vec::new();
        match &self.config.handler {
            ErasedHandler::Batch(handler) => {
                if let Some(cause) = causes.into_iter().reduce(Cause::and) {
                    inbox::set_cause(tx, &cause).await.map_err(ours)?;
                }
                // One call for many messages belongs to no single trace, so it shows in each.
                let spans = column(&messages, |message| telemetry::span(message).0);
                results = handler.call(tx, &messages).await.inspect_err(|failure| {
                    spans.iter().for_each(|span| telemetry::record_failure(span, failure));
                })?;
            }
            ErasedHandler::Single(handler) => {
                let mut current_trace = None;
                for Admitted { index, member, .. } in admitted {
                    self.enter(Phase::Handling(Some(*index)));
                    if let Some(cause) = causes.get(results.len()) {
                        inbox::set_cause(tx, &cause).await.map_err(ours)?;
                    }
                    let (span, trace) = telemetry::span(&member.message);
                    if trace != current_trace {
                        inbox::set_trace(tx, trace.as_ref()).await.map_err(ours)?;
                        current_trace = trace;
                    }
                    let call = handler.call(tx, &member.message).instrument(span.clone());
                    let result = match self.has_short_lock_timeout() {
                        true => as_group_member(call).await,
                        false => call.await,
                    };
                    results.push(result.inspect_err(|it| telemetry::record_failure(&span, it))?);
                    if started.elapsed() >= LONG_GROUP {
                        break;
                    }
                }
            }
        }
        self.enter(Phase::Committing { handler_time: started.elapsed() });
        Ok(results)
    }

    /// Writes the inbox rows of the members that have a result, and closes their error records.
    /// Returns whether the transaction has enqueued anything.
    async fn store(
        &self,
        tx: &mut Tx<'_>,
        admitted: &[Admitted<'_>],
        results: &[Option<StoredResult>],
    ) -> sqlx::Result<bool> {
        let (receiver, handled) = (&self.shared.settings.receiver, &admitted[..results.len()]);
        let envelopes = handled.iter().map(|it| &it.member.message.envelope);
        let completed: Vec<_> = envelopes.zip(results.iter().map(Option::as_ref)).collect();
        let has_enqueued = inbox::complete(tx, receiver, &completed).await?;
        for Admitted { member, known, .. } in handled {
            let envelope = &member.message.envelope;
            if let Some(record) = known.record_of(&envelope.fingerprint) {
                errors::resolve(tx, record.key).await?;
            }
            if member.has_run_mark {
                run_marks::remove(tx, receiver, envelope).await?;
            }
        }
        Ok(has_enqueued)
    }

    /// The outcome when no member was admitted. The members of a group then each run alone.
    fn refused(&self, refusal: Refusal) -> Outcome {
        let [member] = &self.members[..] else {
            return Outcome::Settled(vec![None; self.members.len()]);
        };
        let has_nothing_to_write =
            !member.has_run_mark && matches!(member.source, Source::Broker { .. });
        match refusal {
            Refusal::Locked => Outcome::Busy,
            Refusal::Duplicate(answer) if has_nothing_to_write => {
                self.shared.meters.duplicates.increment(1);
                Outcome::Settled(vec![Some(answer)])
            }
            Refusal::ForgottenOutcome => {
                tracing::warn!(
                    id = member.message.envelope.id,
                    "dropped an outcome from before the database went back; the relay announces it again"
                );
                Outcome::Settled(vec![None])
            }
            Refusal::Duplicate(_) | Refusal::MustBeRecorded => Outcome::NotAdmitted,
        }
    }

    fn settled(&self, admitted: &[Admitted<'_>], results: Vec<Option<StoredResult>>) -> Outcome {
        let first_unhandled = admitted.get(results.len()).map(|it| it.index);
        let mut answers = vec![None; first_unhandled.unwrap_or(self.members.len())];
        for (Admitted { index, member, .. }, result) in admitted.iter().zip(results) {
            self.shared.meters.count_effect(member.message.envelope.enqueued);
            answers[*index] = Some(Answer { result, ..Status::Completed.into() });
        }
        Outcome::Settled(answers)
    }

    /// A batch handler gets no short `lock_timeout`. It could catch that error, and since a batch
    /// may take any time, its run time would not show that it had.
    fn has_short_lock_timeout(&self) -> bool {
        self.members.len() > 1 && !self.config.grouping.is_batch
    }

    fn enter(&self, phase: Phase) {
        *lock(&self.phase) = phase;
    }

    pub(super) fn phase(&self) -> Phase {
        *lock(&self.phase)
    }

    /// When the handler was first called, if it has been.
    pub(super) fn admitted_at(&self) -> Option<Instant> {
        self.admitted_at.get().copied()
    }

    /// Its message, if it has only one.
    pub(super) fn only_message(&self) -> Option<&Envelope> {
        let [member] = &self.members[..] else { return None };
        Some(&member.message.envelope)
    }
}

/// Calls the handler for one member of a group. If the call took as long as the group's lock
/// timeout, the handler may have caught that error and acted differently than it would alone, so its
/// result does not count.
async fn as_group_member<T>(call: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    let started = Instant::now();
    match tokio::time::timeout(MEMBER_TIMEOUT, call).await {
        Ok(Ok(_)) if started.elapsed() >= LONG_GROUP => Err(Failure::delayed_group(Delay::Slow)),
        Ok(result) => result,
        Err(_) => Err(Failure::delayed_group(Delay::Abandoned)),
    }
}
