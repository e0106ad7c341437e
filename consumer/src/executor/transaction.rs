//! A handler's transaction: lock the operation, admit it, run the handler, store the result and
//! commit. Either all of that happens, or none of it.
//!
//! Two guards in the database make that hold whatever the handler does. First, the connection is
//! read-only outside this transaction, so a write after a stray rollback fails. Second, a held
//! cursor makes every COMMIT fail until we close the cursor. Closing it also proves that the
//! transaction is still ours, and that no error in it was swallowed.
//!
//! This file has the general way, which suits any message and any group. A message that arrives for
//! the first time and runs alone takes one of the shorter ways in [`first_delivery`], and
//! a group of such messages for a SQL handler takes the one in [`sql_group`].
//!
//! The rest of the executor sees only the [`Outcome`] and the [`Phase`], and does not depend on
//! where the transaction runs.

mod first_delivery;
mod handling;
mod in_app;
mod sql_group;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use onceward_protocol::admission::{Admission, InboxState, Source};
use onceward_protocol::envelope::Envelope;
use onceward_protocol::receipt::{Answer, Status};
use onceward_protocol::result::StoredResult;
use onceward_runtime::Wrapper;
use onceward_runtime::row::column;
use sqlx::{Connection, PgConnection};

use self::handling::Traced;
use super::RunMark;
use super::cause::{self, Cause};
use super::connection::{BEGIN, HandlerConnection, Step};
use crate::Failure;
use crate::failure::Delay;
use crate::jobs::{Job, lock};
use crate::message::Incoming;
use crate::scheduler::{Group, Schedulable};
use crate::shared::{HandlerConfig, Shared};
use crate::sql::Prepared;
use crate::store::inbox::{EnqueuedIn, Lookup};
use crate::store::{errors, inbox, run_marks};

/// A group stops waiting for a lock long before PostgreSQL looks for a deadlock, so that it never
/// causes another transaction to be aborted. The time must equal `LONG_GROUP`.
const SHORT_LOCK_TIMEOUT: &str = "set local lock_timeout = '100ms'";
/// When one call runs a whole group, only the server can tell which member is holding it up. The
/// time is `LONG_GROUP`, within which that member started, and `MEMBER_TIMEOUT`.
const SHORT_TIMEOUTS: &str =
    "set local lock_timeout = '100ms'; set local statement_timeout = '1100ms'";

/// Runs the handler's deferred triggers under the role that it chose, before we take our own again.
const RUN_DEFERRED: Step<'static> = ("set constraints all immediate", Failure::from);

/// Lets `onceward.enqueue` tell a group's deferred triggers from its handlers.
const ENTER_COMMIT: Step<'static> =
    ("set local onceward.phase = 'commit'", Failure::of_own_statement);

/// A connection keeps buffers for the largest statement that it has sent. After payloads larger
/// than this, it is told to free them.
const LARGE_PAYLOAD: usize = 1 << 20;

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
    /// Whether some members may run only after the one before them.
    has_runs: bool,
    /// Its handler is known to enqueue, so each member is named as the cause before it runs.
    names_each_cause: bool,
    phase: Mutex<Phase>,
    admitted_at: OnceLock<Instant>,
    /// Whether the server is running our own statements and the handler in one call.
    is_in_one_call: AtomicBool,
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
            has_runs: jobs.iter().any(|job| job.run().is_some()),
            names_each_cause: jobs.len() > 1 && config.enqueues.load(Ordering::Relaxed),
            phase: Mutex::new(Phase::Admitting),
            admitted_at: OnceLock::new(),
            is_in_one_call: false.into(),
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
    pub(super) async fn run(&self, db: &mut HandlerConnection) -> sqlx::Result<(Outcome, bool)> {
        let outcome = match self.is_first_delivery() {
            true => self.deliver_first(db).await?,
            false => self.transact(db).await?,
        };
        if self.is_large() {
            db.connection().shrink_buffers();
        }
        let Outcome::Failed(mut failure) = outcome else { return Ok((outcome, true)) };
        if failure.delay == Some(Delay::Abandoned) {
            return Ok((Outcome::Failed(failure), false));
        }
        if failure.is_refused_write && db.has_left_transaction().await {
            failure = Failure::ended_transaction();
        }
        // If the rollback fails, the real cause was the lost connection, whatever the handler made
        // of that.
        if let Err(error) = db.roll_back().await {
            return Ok((Outcome::Failed(Failure::connection_lost(error.into())), false));
        }
        let is_reusable = !matches!(self.phase(), Phase::Committing { .. })
            && db.is_intact()
            && !failure.spoils_connection;
        Ok((Outcome::Failed(failure), is_reusable))
    }

    async fn transact(&self, db: &mut HandlerConnection) -> sqlx::Result<Outcome> {
        let prepared = if self.members.len() > 1 { self.prepare(db).await? } else { None };
        if let Some(prepared) = prepared.as_ref().filter(|_| self.is_first_group())
            && let Some(outcome) = self.apply_group(db, prepared).await?
        {
            return Ok(outcome);
        }
        let timeouts = match self.has_short_lock_timeout() {
            true if prepared.is_some() => SHORT_TIMEOUTS,
            true => SHORT_LOCK_TIMEOUT,
            false => "",
        };
        db.begin(timeouts).await?;
        let began = Instant::now();
        let found = self.lock(db.connection(), began).await?;
        self.go_on(db, found, began, prepared, None).await
    }

    /// The rest of the general way, once the operations have been locked and looked up.
    async fn go_on(
        &self,
        db: &mut HandlerConnection,
        found: Vec<Lookup>,
        began: Instant,
        prepared: Option<Prepared>,
        traced: Option<&Traced>,
    ) -> sqlx::Result<Outcome> {
        let admitted = match self.admit(db.connection(), found).await? {
            Ok(admitted) => admitted,
            Err(refusal) => return db.roll_back().await.map(|()| self.refused(refusal)),
        };
        let committed = async {
            let ours = Failure::of_own_statement;
            let results = self.handle(db, &admitted, began, prepared.as_ref(), traced).await?;
            let (role, timeout) = (db.restore_role(), db.restore_statement_timeout());
            let steps: [Step<'_>; 4] =
                [(&timeout, ours), ENTER_COMMIT, RUN_DEFERRED, (&role, ours)];
            db.run(&steps[usize::from(prepared.is_none())..]).await?;
            let enqueued = self.store(db.connection(), &admitted, &results).await.map_err(ours)?;
            if let Some(place) = enqueued.filter(|_| self.members.len() > 1)
                && (place == EnqueuedIn::Commit || !self.names_each_cause)
            {
                self.note_enqueue(place);
                return db.roll_back().await.map(|()| None).map_err(ours);
            }
            db.commit(&[]).await.map(|()| Some(results))
        };
        Ok(match committed.await {
            Err(failure) => Outcome::Failed(failure),
            Ok(Some(results)) => self.settled(&admitted, results),
            Ok(None) => Outcome::Settled(Vec::new()),
        })
    }

    /// A group has enqueued, and the database was not told which member caused that. It runs again,
    /// which counts as no attempt, in a way that does tell.
    fn note_enqueue(&self, place: EnqueuedIn) {
        match place {
            EnqueuedIn::Handler => self.config.enqueues.store(true, Ordering::Relaxed),
            EnqueuedIn::Commit => self.config.enqueues_at_commit.store(true, Ordering::Relaxed),
        }
    }

    /// The handler's statement, if it is SQL that can run inside one of our functions and has no
    /// middleware around it. Large payloads are kept out of those functions, which copy them.
    async fn prepare(&self, db: &mut HandlerConnection) -> sqlx::Result<Option<Prepared>> {
        let is_bare = self.shared.settings.middleware.is_empty();
        match self.config.handler.sql().filter(|_| is_bare && !self.is_large()) {
            Some(statement) => db.prepare(self.config.limits.handler, statement).await,
            None => Ok(None),
        }
    }

    /// Runs only Onceward's own statements and rolls them back, to show whether they work. Returns
    /// false if another session has the operation's lock, so that nothing could be tried.
    pub(super) async fn trial(&self, connection: &mut PgConnection) -> sqlx::Result<bool> {
        let mut tx = connection.begin_with(BEGIN).await?;
        let found = self.lock(&mut tx, Instant::now()).await?;
        let admitted = self.admit(&mut tx, found).await?;
        if let Ok(admitted) = &admitted {
            self.store(&mut tx, admitted, &vec![None; admitted.len()]).await?;
            sqlx::raw_sql("set constraints all immediate").execute(&mut *tx).await?;
        }
        tx.rollback().await.map(|()| !matches!(admitted, Err(Refusal::Locked)))
    }

    /// Locks the members' operations, and reads what is known of them.
    async fn lock(&self, tx: &mut PgConnection, began: Instant) -> sqlx::Result<Vec<Lookup>> {
        let receiver = &self.shared.settings.receiver;
        let envelopes = column(&self.members, |member| &member.message.envelope);
        inbox::lock_all(tx, receiver, &envelopes, &self.cause(&self.members[0].message, began))
            .await
    }

    fn cause<'a>(&'a self, message: &'a Incoming, began: Instant) -> Cause<'a> {
        let settings = &self.shared.settings;
        let mut cause = Cause::of(&settings.receiver, message, began);
        cause.headers = cause::headers(&settings.propagated, message);
        cause
    }

    /// Applies the admission rule to each member, and returns those whose handler may run. If there
    /// are none, it says why the last one may not.
    async fn admit(
        &self,
        tx: &mut PgConnection,
        found: Vec<Lookup>,
    ) -> sqlx::Result<Result<Vec<Admitted<'_>>, Refusal>> {
        let receiver = &self.shared.settings.receiver;
        let (mut admitted, mut refusal) = (Vec::new(), Refusal::Locked);
        for (index, (member, found)) in self.members.iter().zip(found).enumerate() {
            match found {
                Ok(None) => {}
                Ok(Some(known)) => match known.admit(&member.message.envelope, member.source) {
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
            // The members of a run must not overtake one that has to run alone.
            if self.has_runs && admitted.len() <= index {
                break;
            }
        }
        Ok(if admitted.is_empty() { Err(refusal) } else { Ok(admitted) })
    }

    /// Writes the inbox rows of the members that have a result, and closes their error records.
    async fn store(
        &self,
        tx: &mut PgConnection,
        admitted: &[Admitted<'_>],
        results: &[Option<StoredResult>],
    ) -> sqlx::Result<Option<EnqueuedIn>> {
        let (receiver, handled) = (&self.shared.settings.receiver, &admitted[..results.len()]);
        let envelopes = handled.iter().map(|it| &it.member.message.envelope);
        let completed: Vec<_> = envelopes.zip(results.iter().map(Option::as_ref)).collect();
        let enqueued = inbox::complete(tx, receiver, &completed).await?;
        for Admitted { member, known, .. } in handled {
            let envelope = &member.message.envelope;
            if let Some(record) = known.record_of(&envelope.fingerprint) {
                errors::resolve(tx, record.key).await?;
            }
            if member.has_run_mark {
                run_marks::remove(tx, receiver, envelope).await?;
            }
        }
        Ok(enqueued)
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
        self.members.len() > 1 && !self.config.limits.is_batch
    }

    fn is_large(&self) -> bool {
        self.members.iter().map(|it| it.message.payload().len()).sum::<usize>() > LARGE_PAYLOAD
    }

    pub(super) fn is_in_one_call(&self) -> bool {
        self.is_in_one_call.load(Ordering::Relaxed)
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
