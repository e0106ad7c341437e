//! Groups whose handler is SQL. The server runs that for all the members in one call.
//!
//! If they all arrive for the first time, the call is their whole transaction. Should it find that
//! something is known of a member, or fail outside the handler, then nothing is saved and the group
//! takes the general way.

use std::time::Instant;

use onceward_protocol::admission::InboxState;
use onceward_runtime::Wrapper;
use onceward_runtime::row::column;

use super::first_delivery::has_rolled_back;
use super::handling::{Results, Traced};
use super::{Admitted, Outcome, Phase, Transaction};
use crate::executor::cause::Cause;
use crate::executor::connection::{HandlerConnection, Mode};
use crate::failure::Delay;
use crate::sql::{self, FirstGroup, GroupEnd, GroupMember, Prepared, Statement};
use crate::{Failure, telemetry};

impl Transaction {
    pub(super) fn is_first_group(&self) -> bool {
        let sender = &self.members[0].message.envelope.sender;
        !self.is_exclusive
            && self
                .members
                .iter()
                .all(|it| self.is_first(it) && it.message.envelope.sender == *sender)
    }

    /// Returns `None` if the group must take the general way.
    pub(super) async fn apply_group(
        &self,
        db: &mut HandlerConnection,
        prepared: &Prepared,
    ) -> sqlx::Result<Option<Outcome>> {
        let Some(statement) = self.config.handler.sql() else { return Ok(None) };
        let members = self.members.iter().enumerate();
        let admitted = Vec::from_iter(members.map(|(index, member)| Admitted {
            index,
            member,
            known: InboxState::default(),
        }));
        let (began, traced) = (Instant::now(), Self::trace_each(&admitted));
        let members = match self.group_members(&admitted, &traced, statement, began) {
            Ok(members) => members,
            Err(failure) => return Ok(Some(Outcome::Failed(failure))),
        };
        let group = FirstGroup {
            receiver: &self.shared.settings.receiver,
            envelopes: &column(&self.members, |member| &member.message.envelope),
            cause: &self.cause(&self.members[0].message, began).to_json(),
            members: &members,
        };
        let role = db.role().to_owned();
        let connection = db.unguarded(Mode::GroupInOneCall).await?;

        self.admitted_at.get_or_init(Instant::now);
        self.enter(Phase::Handling(None));
        let outcome = match prepared.apply_group(connection, &group, &role).await {
            Ok(GroupEnd::Committed(results, handler_time)) => {
                self.enter(Phase::Committing { handler_time });
                Some(self.settled(&admitted, results))
            }
            Ok(GroupEnd::MayNotBeNew) => None,
            Ok(GroupEnd::SlowMember(position)) => {
                Some(Outcome::Failed(self.blame_for_delay(&admitted, &traced, position)))
            }
            Ok(GroupEnd::HasEnqueued(place)) => {
                self.note_enqueue(place);
                Some(Outcome::Settled(Vec::new()))
            }
            Err(error) if sql::culprit(&error).is_none() && has_rolled_back(&error) => None,
            Err(error) => Some(Outcome::Failed(self.blame_for_error(&admitted, &traced, error))),
        };
        if outcome.is_none() {
            self.enter(Phase::Admitting);
        }
        Ok(outcome)
    }

    /// Does what `handle_each` does, in one call within the general way.
    pub(super) async fn handle_on_server(
        &self,
        db: &mut HandlerConnection,
        admitted: &[Admitted<'_>],
        began: Instant,
        statement: &Statement,
        prepared: &Prepared,
    ) -> Results {
        let traced = Self::trace_each(admitted);
        let members = self.group_members(admitted, &traced, statement, began)?;
        let role = db.role().to_owned();
        match prepared.run_group(db.connection(), &members, &role).await {
            Ok((results, true)) => Err(self.blame_for_delay(admitted, &traced, results.len() - 1)),
            Ok((results, false)) => Ok(results),
            Err(error) => Err(self.blame_for_error(admitted, &traced, error)),
        }
    }

    fn trace_each(admitted: &[Admitted<'_>]) -> Vec<Traced> {
        column(admitted, |it| Traced::new(&it.member.message))
    }

    /// What the server needs to run a SQL handler for each member.
    fn group_members<'a>(
        &self,
        admitted: &'a [Admitted<'_>],
        traced: &'a [Traced],
        statement: &Statement,
        began: Instant,
    ) -> Result<Vec<GroupMember<'a>>, Failure> {
        let mut members = Vec::with_capacity(admitted.len());
        for (position, Admitted { member, .. }) in admitted.iter().enumerate() {
            let arguments = statement.arguments(&member.message);
            members.push(GroupMember {
                arguments: arguments.map_err(|it| self.blame(admitted, traced, position, it))?,
                cause: self.own_cause(&member.message, began).as_ref().map(Cause::to_json),
                trace: traced[position].context.as_ref(),
            });
        }
        Ok(members)
    }

    /// Finds whose fault it is that a call for a whole group has failed.
    fn blame_for_error(
        &self,
        admitted: &[Admitted<'_>],
        traced: &[Traced],
        error: sqlx::Error,
    ) -> Failure {
        match sql::culprit(&error) {
            Some(position) if is_statement_timeout(&error) => {
                self.blame_for_delay(admitted, traced, position)
            }
            Some(position) => self.blame(admitted, traced, position, error.into()),
            None => Failure::of_own_statement(error),
        }
    }

    /// `as_group_member` in `handling.rs` says why a slow member's result does not count.
    fn blame_for_delay(
        &self,
        admitted: &[Admitted<'_>],
        traced: &[Traced],
        position: usize,
    ) -> Failure {
        self.blame(admitted, traced, position, Failure::delayed_group(Delay::Slow))
    }

    fn blame(
        &self,
        admitted: &[Admitted<'_>],
        traced: &[Traced],
        position: usize,
        failure: Failure,
    ) -> Failure {
        if let Some(culprit) = admitted.get(position) {
            self.enter(Phase::Handling(Some(culprit.index)));
            telemetry::record_failure(&traced[position].span, &failure);
        }
        failure
    }
}

fn is_statement_timeout(error: &sqlx::Error) -> bool {
    error.as_database_error().and_then(|error| error.code()).is_some_and(|code| code == "57014")
}
