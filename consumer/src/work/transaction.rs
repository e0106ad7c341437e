//! A handler's transaction: lock, admit, run, store the result, commit. All of it or none.
//!
//! Two guards in the database make that hold whatever the handler does. The connection is read-only
//! outside this transaction, so a write after a stray rollback fails. And a held cursor makes any
//! COMMIT fail until we close it, which also proves that the transaction is still ours and sound.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use onceward_protocol::admission::{Admission, Known, Source};
use onceward_protocol::envelope::Envelope;
use onceward_protocol::receipt::{Answer, Status};
use onceward_protocol::result::StoredResult;
use onceward_runtime::TaskError;
use onceward_runtime::row::column;
use sqlx::{AssertSqlSafe, Connection, PgConnection};

use super::cause::{self, Cause};
use super::job::{Job, lock};
use super::suspects::Mark;
use super::waiting::Group;
use super::{Shared, Step, handling};
use crate::failure::Holdup;
use crate::message::Incoming;
use crate::store::{self, errors, inbox, marks};
use crate::{Failure, Tx};

const GUARD: &str =
    "declare onceward_guard no scroll cursor with hold for select onceward._forbid_commit()";

/// A connection keeps buffers for the largest statement that it has sent, unless told not to.
const LARGE_PAYLOAD: usize = 1 << 20;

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
    /// Committed now or earlier: the answers in order, as far as the group got. A member that
    /// was not admitted has none.
    Settled(Vec<Option<Answer>>),
    /// Another worker holds the operation's lock.
    Busy,
    /// Something other than running it is called for.
    NotAdmitted,
    /// Rolled back.
    Failed(Failure),
    /// Abandoned, with its connection.
    TimedOut,
    /// It may or may not have committed. The inbox will tell.
    ConnectionLost(TaskError),
}

/// How far a transaction has got, for when it cannot say.
#[derive(Clone, Copy)]
pub(super) enum Phase {
    Admitting,
    /// With the place of the member whose handler was called last. A batch has none.
    Handling(Option<usize>),
    Committing {
        handler_time: Duration,
    },
}

pub(super) struct Transaction {
    shared: Arc<Shared>,
    step: Arc<Step>,
    members: Vec<Member>,
    /// It waits for the other groups of its type, with which it has been contending.
    takes_turn: bool,
    /// Its handler is known to enqueue, so each member is named as the cause before it runs.
    names_each_cause: bool,
    phase: Mutex<Phase>,
}

struct Member {
    message: Arc<Incoming>,
    source: Source,
    is_marked: bool,
}

/// A member that is locked, and whose handler may run.
struct Admitted<'a> {
    place: usize,
    member: &'a Member,
    known: Known,
}

impl Transaction {
    pub(super) fn new(shared: &Arc<Shared>, step: &Arc<Step>, jobs: &[Job]) -> Self {
        let members = column(jobs, |job| Member {
            message: job.message.clone(),
            source: job.source,
            is_marked: job.mark != Mark::None,
        });
        let phase = Mutex::new(Phase::Admitting);
        let names_each_cause = jobs.len() > 1 && step.enqueues.load(Ordering::Relaxed);
        let (shared, step) = (shared.clone(), step.clone());
        Self { shared, step, members, takes_turn: false, names_each_cause, phase }
    }

    pub(super) fn of_group(shared: &Arc<Shared>, group: &Group) -> Self {
        let takes_turn = group.in_turn && group.members.len() > 1;
        Self { takes_turn, ..Self::new(shared, &group.step, &group.members) }
    }

    pub(super) fn phase(&self) -> Phase {
        *lock(&self.phase)
    }

    /// Its message, if it has only one.
    pub(super) fn lone_message(&self) -> Option<&Envelope> {
        let [member] = &self.members[..] else { return None };
        Some(&member.message.envelope)
    }

    /// Gives the outcome, and whether the connection is fit to be used again. An `Err` is never a
    /// message's doing: no handler has run.
    pub(super) async fn run(&self, connection: &mut PgConnection) -> sqlx::Result<(Outcome, bool)> {
        let outcome = self.transact(connection).await?;
        if self.members.iter().map(|it| it.message.payload().len()).sum::<usize>() > LARGE_PAYLOAD {
            connection.shrink_buffers();
        }
        let Outcome::Failed(failure) = &outcome else { return Ok((outcome, true)) };
        if failure.holdup == Some(Holdup::Abandoned) {
            return Ok((outcome, false));
        }
        // This sends the rollback. If it fails, the failure was ours, whatever the handler called it.
        if let Err(error) = connection.ping().await {
            return Ok((Outcome::ConnectionLost(error.into()), false));
        }
        let is_clean = !matches!(self.phase(), Phase::Committing { .. })
            && !connection.is_in_transaction()
            && !failure.spoils_connection;
        Ok((outcome, is_clean))
    }

    async fn transact(&self, connection: &mut PgConnection) -> sqlx::Result<Outcome> {
        let give_way = if self.gives_way() { handling::GIVE_WAY } else { "" };
        let begin = format!("{}; {GUARD}; {give_way}", store::BEGIN);
        let mut tx = connection.begin_with(AssertSqlSafe(begin)).await?;
        let began = Instant::now();
        let admitted = match self.admit(&mut tx, began).await? {
            Ok(admitted) => admitted,
            Err(turned_away) => return tx.rollback().await.map(|()| turned_away),
        };
        let results = match self.handle(&mut tx, &admitted, began).await {
            Ok(results) => results,
            Err(failure) => return Ok(Outcome::Failed(failure)),
        };
        Ok(match self.commit(tx, &admitted[..results.len()], &results).await {
            Err(error) => Outcome::Failed(error.into()),
            Ok(false) => Outcome::Settled(Vec::new()),
            // sqlx counts savepoints, and took our commit for the end of one.
            Ok(true) if connection.is_in_transaction() => {
                Outcome::Failed(Failure::error("the handler left a savepoint open"))
            }
            Ok(true) => self.settled(&admitted, results),
        })
    }

    /// Locks the members, and returns those that may run or, if none may, the outcome.
    async fn admit(
        &self,
        tx: &mut Tx<'_>,
        began: Instant,
    ) -> sqlx::Result<Result<Vec<Admitted<'_>>, Outcome>> {
        let envelopes = column(&self.members, |member| &member.message.envelope);
        let receiver = &self.shared.settings.receiver;
        let cause = Cause::of(receiver, &self.members[0].message, began);
        let known = inbox::lock_new(tx, receiver, &envelopes, &cause).await?;
        let (mut admitted, mut last_verdict) = (Vec::new(), None);
        for (place, (member, known)) in self.members.iter().zip(known).enumerate() {
            let Some(known) = known else { continue };
            match known.admit(envelopes[place], member.source) {
                Admission::Run
                    if member.message.delivered_at.is_some()
                        && cause::is_forgotten_outcome(tx, receiver, &member.message).await? =>
                {
                    // Alone, it is acknowledged without a receipt. In a group it comes back alone.
                    if self.members.len() == 1 {
                        tracing::warn!(
                            id = member.message.envelope.id,
                            "dropped an outcome from before the database went back; the relay announces it again"
                        );
                        return Ok(Err(Outcome::Settled(vec![None])));
                    }
                }
                Admission::Run => admitted.push(Admitted { place, member, known }),
                verdict => last_verdict = Some(verdict),
            }
        }
        Ok(if admitted.is_empty() { Err(self.turned_away(last_verdict)) } else { Ok(admitted) })
    }

    /// Returns the results of the first few at least.
    async fn handle(
        &self,
        tx: &mut Tx<'_>,
        admitted: &[Admitted<'_>],
        began: Instant,
    ) -> Result<Vec<Option<StoredResult>>, Failure> {
        if self.takes_turn {
            inbox::take_turn(tx, &self.shared.settings.receiver, &self.step.kind).await?;
        }
        let started = Instant::now();
        self.enter(Phase::Handling(None));
        let messages = column(admitted, |it| &it.member.message);
        let begins = |nth: usize| self.enter(Phase::Handling(Some(admitted[nth].place)));
        let causes = match self.names_each_cause {
            true => column(&messages, |it| Cause::of(&self.shared.settings.receiver, it, began)),
            false => Vec::new(),
        };
        let results =
            handling::handle(&self.step.code, tx, &messages, &causes, self.gives_way(), begins)
                .await?;
        self.enter(Phase::Committing { handler_time: started.elapsed() });
        Ok(results)
    }

    /// Returns false if it rolled back instead, because a group enqueued something for the first
    /// time and the cause of that is not known. The group then runs again, at no cost.
    async fn commit(
        &self,
        mut tx: Tx<'_>,
        handled: &[Admitted<'_>],
        results: &[Option<StoredResult>],
    ) -> sqlx::Result<bool> {
        let receiver = &self.shared.settings.receiver;
        let envelopes = handled.iter().map(|it| &it.member.message.envelope);
        let done: Vec<_> = envelopes.zip(results.iter().map(Option::as_ref)).collect();
        let has_enqueued = inbox::complete(&mut tx, receiver, &done).await?;
        if has_enqueued && self.members.len() > 1 && !self.names_each_cause {
            self.step.enqueues.store(true, Ordering::Relaxed);
            return tx.rollback().await.map(|()| false);
        }
        for Admitted { member, known, .. } in handled {
            let envelope = &member.message.envelope;
            if let Some(record) = known.record_of(&envelope.fingerprint) {
                errors::resolve(&mut tx, record.key).await?;
            }
            if member.is_marked {
                marks::remove(&mut tx, receiver, envelope).await?;
            }
        }
        tx.commit().await.map(|()| true)
    }

    fn settled(&self, admitted: &[Admitted<'_>], results: Vec<Option<StoredResult>>) -> Outcome {
        let first_unhandled = admitted.get(results.len()).map(|it| it.place);
        let mut answers = vec![None; first_unhandled.unwrap_or(self.members.len())];
        for (Admitted { place, member, .. }, result) in admitted.iter().zip(results) {
            self.shared.meters.count_effect(member.message.envelope.enqueued);
            answers[*place] = Some(Answer { result, ..Status::Completed.into() });
        }
        Outcome::Settled(answers)
    }

    /// There is no verdict on a message whose lock another worker has.
    fn turned_away(&self, verdict: Option<Admission>) -> Outcome {
        let [member] = &self.members[..] else {
            return Outcome::Settled(vec![None; self.members.len()]);
        };
        let has_nothing_to_write =
            !member.is_marked && matches!(member.source, Source::Broker { .. });
        match verdict {
            None => Outcome::Busy,
            Some(Admission::Duplicate(answer)) if has_nothing_to_write => {
                self.shared.meters.duplicates.increment(1);
                Outcome::Settled(vec![Some(answer)])
            }
            Some(_) => Outcome::NotAdmitted,
        }
    }

    /// A batch may take any time, which would hide a timeout that it has caught.
    fn gives_way(&self) -> bool {
        self.members.len() > 1 && !self.step.is_batch()
    }

    fn enter(&self, phase: Phase) {
        *lock(&self.phase) = phase;
    }
}
