//! The shorter ways, for a message that runs alone and arrives for the first time.
//!
//! A SQL handler takes one call. Any other takes three round trips: one to begin and claim the
//! operation, the handler's own, and one to complete and commit. If the claim finds that something
//! is known of the operation, the transaction goes on in the general way.

use std::sync::atomic::Ordering;
use std::time::Instant;

use onceward_protocol::admission::{InboxState, Source};
use onceward_protocol::result::StoredResult;
use onceward_runtime::Wrapper;
use sqlx::Row;
use sqlx::postgres::{PgDatabaseError, PgSeverity};
use tracing::Instrument;

use super::handling::Traced;
use super::{Admitted, Member, Outcome, Phase, RUN_DEFERRED, Transaction};
use crate::executor::cause::{self, Cause};
use crate::executor::connection::{HandlerConnection, Mode, Step};
use crate::store::inbox::{self, FirstDelivery};
use crate::{Failure, sql, telemetry};

/// Fails unless this is still the transaction that we began, and no error in it was swallowed.
const LIFT_GUARD: Step<'static> = ("close onceward_guard", Failure::of_own_statement);
/// Fails if the handler has made the transaction read-only, as writing the inbox row now would.
const REFUSE_IF_READ_ONLY: Step<'static> =
    ("set transaction read write", Failure::of_own_statement);

impl Transaction {
    pub(super) fn is_first_delivery(&self) -> bool {
        matches!(&self.members[..], [member] if self.is_first(member))
    }

    pub(super) fn is_first(&self, member: &Member) -> bool {
        let envelope = &member.message.envelope;
        matches!(member.source, Source::Broker { .. })
            && !member.has_run_mark
            && envelope.attempt <= Some(1)
            && envelope.first_sent.as_ref().is_none_or(cause::is_usable)
            && !cause::may_be_outcome(&self.shared.settings.receiver, &member.message)
    }

    pub(super) async fn deliver_first(&self, db: &mut HandlerConnection) -> sqlx::Result<Outcome> {
        let (receiver, member) = (&self.shared.settings.receiver, &self.members[0]);
        let (traced, began) = (Traced::new(&member.message), Instant::now());
        let delivery = FirstDelivery {
            receiver,
            message: &member.message.envelope,
            trace: traced.context.as_ref(),
        };
        let mut cause = self.cause(&member.message, began);
        let admitted = [Admitted { index: 0, member, known: InboxState::default() }];
        match self.apply_in_one_call(db, &delivery, &cause, &traced).await? {
            Some(Ok(result)) => return Ok(self.settled(&admitted, vec![result])),
            Some(Err(failure)) => {
                telemetry::record_failure(&traced.span, &failure);
                return Ok(Outcome::Failed(failure));
            }
            None => self.enter(Phase::Admitting),
        }

        let writes_row_first = !self.config.handler.may_have_result();
        // Headers must stay out of a statement's text, so they follow as a parameter.
        let headers = std::mem::take(&mut cause.headers);
        let claim = db.begin(&delivery.claim(&cause.to_json(), writes_row_first)).await?;
        if !headers.is_empty() {
            cause.headers = headers;
            inbox::set_cause(db.connection(), &cause).await?;
        }
        if !claim.ok_or(sqlx::Error::RowNotFound)?.try_get::<bool, _>(0)? {
            let found = inbox::lock_known(db.connection(), receiver, &[delivery.message]).await?;
            return self.go_on(db, found, began, None, Some(&traced)).await;
        }
        let committed = async {
            let ours = Failure::of_own_statement;
            let results = self.handle(db, &admitted, began, None, Some(&traced)).await?;
            if writes_row_first {
                db.commit(&[LIFT_GUARD, REFUSE_IF_READ_ONLY]).await?;
            } else {
                let complete = delivery.complete(db.connection(), results[0].as_ref()).await;
                let (complete, role) = (complete.map_err(ours)?, db.restore_role());
                db.commit(&[LIFT_GUARD, RUN_DEFERRED, (&role, ours), (&complete, ours)]).await?;
            }
            Ok(self.settled(&admitted, results))
        };
        Ok(committed.await.unwrap_or_else(Outcome::Failed))
    }

    /// Returns what the handler came to. `None` means that nothing was saved, and that the longer
    /// way must find out why.
    async fn apply_in_one_call(
        &self,
        db: &mut HandlerConnection,
        delivery: &FirstDelivery<'_>,
        cause: &Cause<'_>,
        traced: &Traced,
    ) -> sqlx::Result<Option<Result<Option<StoredResult>, Failure>>> {
        let (Some(statement), Some(prepared)) =
            (self.config.handler.sql(), self.prepare(db).await?)
        else {
            return Ok(None);
        };
        let Ok(arguments) = statement.arguments(&self.members[0].message) else { return Ok(None) };
        let (role, cause) = (db.role().to_owned(), cause.to_json());
        let connection = db.unguarded(Mode::OneCall).await?;

        self.admitted_at.get_or_init(Instant::now);
        self.enter(Phase::Handling(Some(0)));
        self.is_in_one_call.store(true, Ordering::Relaxed);
        let apply = prepared.apply(connection, delivery, &cause, &arguments, &role);
        let applied = apply.instrument(traced.span.clone()).await;
        self.is_in_one_call.store(false, Ordering::Relaxed);
        Ok(match applied {
            Ok(None) => None,
            Ok(Some(sql::Applied { result, handler_time })) => {
                self.enter(Phase::Committing { handler_time });
                Some(Ok(result))
            }
            Err(error) if sql::culprit(&error).is_some() => Some(Err(error.into())),
            // It arose in our own statements or at the commit. The longer way tells those apart.
            Err(error) if has_rolled_back(&error) => None,
            Err(error) => Some(Err(Failure::of_own_statement(error))),
        })
    }
}

/// Whether the server has refused the statement, and kept the session.
pub(super) fn has_rolled_back(error: &sqlx::Error) -> bool {
    let error = error.as_database_error().and_then(|it| it.try_downcast_ref::<PgDatabaseError>());
    error.is_some_and(|error| error.severity() == PgSeverity::Error)
}
