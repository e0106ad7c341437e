//! Runs a SQL handler inside one of Onceward's functions, so that a message's whole transaction, or
//! the handlers of a whole group, take one call. The functions are in `0009_handlers.sql`.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use onceward_protocol::envelope::Envelope;
use onceward_protocol::result::StoredResult;
use onceward_runtime::row::column;
use onceward_runtime::trace::TraceContext;
use sqlx::postgres::{PgArguments, PgDatabaseError};
use sqlx::query::QueryAs;
use sqlx::{AssertSqlSafe, Column, Executor, PgConnection, Postgres, Statement as _, TypeInfo};

use super::{Arguments, Statement, parameter_types, result};
use crate::scheduler::LONG_GROUP;
use crate::store::inbox::{EnqueuedIn, FirstDelivery};

/// Ends the command, and is followed by a member's number, counted from 1. PostgreSQL quotes the
/// command in the context of any error that the handler raises.
const MEMBER: &str = "-- onceward member ";

/// A statement that has been prepared on one connection.
#[derive(Clone)]
pub(crate) struct Prepared {
    /// The `EXECUTE` command, without the member's number.
    command: Arc<str>,
    /// As `onceward._run_statement` takes it.
    columns: i32,
}

/// What [`Prepared::apply`] has committed.
pub(crate) struct Applied {
    pub(crate) result: Option<StoredResult>,
    /// This leaves out the commit, whose slowness is no reason to make groups smaller.
    pub(crate) handler_time: Duration,
}

/// What [`Prepared::run_group`] needs to know of each member.
pub(crate) struct GroupMember<'a> {
    pub(crate) arguments: Arguments<'a>,
    pub(crate) cause: Option<String>,
    pub(crate) trace: Option<&'a TraceContext>,
}

/// A group whose members have one sender, and of which the database most likely knows nothing.
pub(crate) struct FirstGroup<'a> {
    pub(crate) receiver: &'a str,
    pub(crate) envelopes: &'a [&'a Envelope],
    /// The cause that holds until a member names its own.
    pub(crate) cause: &'a str,
    pub(crate) members: &'a [GroupMember<'a>],
}

/// How [`Prepared::apply_group`] ended. Only the first has saved anything.
pub(crate) enum GroupEnd {
    /// The results of the members that it reached, and the time that their handlers took.
    Committed(Vec<Option<StoredResult>>, Duration),
    MayNotBeNew,
    /// The member at this index took [`LONG_GROUP`] by itself.
    SlowMember(usize),
    /// Something was enqueued, and it is not known which member caused that.
    HasEnqueued(EnqueuedIn),
}

impl Statement {
    /// Prepares the statement under a name, unless that `exists`. Returns `None` if it has to run by
    /// itself, which is also how a mistake in it gets reported.
    pub(crate) async fn prepare(
        &self,
        db: &mut PgConnection,
        name: &str,
        exists: bool,
    ) -> sqlx::Result<Option<Prepared>> {
        if self.must_run_by_itself.load(Ordering::Relaxed) {
            return Ok(None);
        }
        let described = match db.prepare_with(self.sql.clone(), &parameter_types()).await {
            Ok(described) => described,
            Err(sqlx::Error::Database(_) | sqlx::Error::ColumnDecode { .. }) => return Ok(None),
            Err(error) => return Err(error),
        };
        let columns = match described.columns() {
            [] => 0,
            [first, ..] if first.type_info().name() == "VOID" => 0,
            [first, ..] if first.type_info().name().starts_with("RECORD") => return Ok(None),
            [only] if !only.name().contains(':') => 1,
            _ => 2,
        };
        if !exists {
            let sql = self.sql.as_str();
            let prepare = format!("prepare {name} (text, jsonb, jsonb, bytea) as {sql}");
            match sqlx::query(AssertSqlSafe(prepare)).persistent(false).execute(db).await {
                Ok(_) => {}
                Err(sqlx::Error::Database(error)) => {
                    // The statement is sound, so a syntax error says that PREPARE does not take
                    // its kind, as with CALL.
                    let is_other_kind = error.code().is_some_and(|code| code == "42601");
                    self.must_run_by_itself.store(is_other_kind, Ordering::Relaxed);
                    return Ok(None);
                }
                Err(error) => return Err(error),
            }
        }
        let settings = [
            "current_setting('onceward.id')",
            "current_setting('onceward.payload')::jsonb",
            "current_setting('onceward.metadata')::jsonb",
            "decode(current_setting('onceward.bytes'), 'hex')",
        ];
        let arguments = (1..).zip(settings);
        let arguments = arguments.map(|(n, it)| if self.uses.contains(&n) { it } else { "null" });
        let command = format!("execute {name}({}) {MEMBER}", Vec::from_iter(arguments).join(","));
        Ok(Some(Prepared { command: command.into(), columns }))
    }
}

impl Prepared {
    /// Claims the operation, runs the handler, writes the inbox row and commits. Returns `None`, with
    /// nothing done, if the message may not be new.
    pub(crate) async fn apply(
        &self,
        db: &mut PgConnection,
        delivery: &FirstDelivery<'_>,
        cause: &str,
        arguments: &Arguments<'_>,
        role: &str,
    ) -> sqlx::Result<Option<Applied>> {
        let FirstDelivery { receiver, message, trace } = delivery;
        let apply = "select onceward._apply($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)";
        let applied: Option<[Option<String>; 3]> = sqlx::query_scalar(apply)
            .bind(receiver)
            .bind(&message.sender)
            .bind(&message.id)
            .bind(&message.fingerprint.kind)
            .bind(message.first_sent)
            .bind(message.fingerprint.sha256.0)
            .bind(cause)
            .bind(trace.map(TraceContext::traceparent))
            .bind(trace.and_then(TraceContext::short_tracestate))
            .bind([&self.command, "1"].concat())
            .bind(self.columns)
            .bind(arguments.payload.map(|payload| payload.get()))
            .bind(arguments.metadata.as_ref().map(ToString::to_string))
            .bind(arguments.bytes)
            .bind(role)
            .fetch_one(db)
            .await?;
        Ok(applied.map(|[outcome, json, seconds]| {
            let is_cut = outcome.as_deref() == Some("cut");
            let result = json.map(StoredResult::new);
            let took = seconds.and_then(|it| Duration::try_from_secs_f64(it.parse().ok()?).ok());
            Applied {
                result: result.map(|result| StoredResult { cut: result.cut || is_cut, ..result }),
                handler_time: took.unwrap_or_default(),
            }
        }))
    }

    /// Runs the handler for each member in order, until that has taken [`LONG_GROUP`]. Returns the
    /// results so far, and whether the last member took that long by itself.
    pub(crate) async fn run_group(
        &self,
        tx: &mut PgConnection,
        members: &[GroupMember<'_>],
        role: &str,
    ) -> sqlx::Result<(Vec<Option<StoredResult>>, bool)> {
        let run = "select * from onceward._run_group($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)";
        let (results, is_slow): (Vec<Option<String>>, bool) =
            self.bind_group(sqlx::query_as(run), members, role).fetch_one(tx).await?;
        Ok((results.into_iter().map(|json| json.map(result::stored)).collect(), is_slow))
    }

    /// Claims the operations, does what [`run_group`](Self::run_group) does, writes the inbox rows
    /// and commits.
    pub(crate) async fn apply_group(
        &self,
        db: &mut PgConnection,
        group: &FirstGroup<'_>,
        role: &str,
    ) -> sqlx::Result<GroupEnd> {
        type Row = (Option<Vec<Option<String>>>, Option<Vec<bool>>, Option<f64>);
        let FirstGroup { receiver, envelopes, cause, members } = *group;
        let apply = sqlx::query_as::<_, Row>(
            "select * from onceward._apply_group(
                $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)",
        )
        .bind(receiver)
        .bind(&envelopes[0].sender)
        .bind(column(envelopes, |it| it.fingerprint.kind.as_str()))
        .bind(column(envelopes, |it| it.first_sent))
        .bind(column(envelopes, |it| it.fingerprint.sha256.0))
        .bind(cause);
        match self.bind_group(apply, members, role).fetch_one(db).await {
            Ok((Some(results), Some(cuts), Some(seconds))) => {
                let stored =
                    |(json, cut): (Option<String>, _)| Some(StoredResult { json: json?, cut });
                let took = Duration::try_from_secs_f64(seconds).unwrap_or_default();
                Ok(GroupEnd::Committed(results.into_iter().zip(cuts).map(stored).collect(), took))
            }
            Ok(_) => Ok(GroupEnd::MayNotBeNew),
            Err(error) => signal(&error).ok_or(error),
        }
    }

    /// Binds the arguments of `onceward._run_group`.
    fn bind_group<'q, O>(
        &'q self,
        query: QueryAs<'q, Postgres, O, PgArguments>,
        members: &'q [GroupMember<'q>],
        role: &'q str,
    ) -> QueryAs<'q, Postgres, O, PgArguments> {
        // An empty trace clears that of the member before, and a null one leaves the settings alone.
        let traced = if members.iter().any(|it| it.trace.is_some()) { members } else { &[] };
        query
            .bind(&*self.command)
            .bind(self.columns)
            .bind(column(members, |it| it.arguments.id))
            .bind(column(members, |it| it.arguments.payload.map(|payload| payload.get())))
            .bind(column(members, |it| it.arguments.metadata.as_ref().map(ToString::to_string)))
            .bind(column(members, |it| it.arguments.bytes))
            .bind(column(members, |it| it.cause.as_deref()))
            .bind(column(traced, |it| it.trace.map_or("", TraceContext::traceparent)))
            .bind(column(traced, |it| it.trace.and_then(|it| it.short_tracestate()).unwrap_or("")))
            .bind(role)
            .bind(LONG_GROUP)
    }
}

/// Reads the errors with which `onceward._apply_group` rolls its group back on purpose.
fn signal(error: &sqlx::Error) -> Option<GroupEnd> {
    let own = error.as_database_error().filter(|_| culprit(error).is_none())?;
    let own = own.try_downcast_ref::<PgDatabaseError>()?;
    match own.code() {
        "OW040" => Some(GroupEnd::SlowMember(own.detail()?.parse::<usize>().ok()?.checked_sub(1)?)),
        "OW041" => EnqueuedIn::read(own.detail()).map(GroupEnd::HasEnqueued),
        _ => None,
    }
}

/// The index of the member whose handler raised the error, or `None` if it arose elsewhere.
pub(crate) fn culprit(error: &sqlx::Error) -> Option<usize> {
    let context = error.as_database_error()?.try_downcast_ref::<PgDatabaseError>()?.r#where()?;
    // The outermost statement comes last, after anything that could quote a payload.
    let (_, rest) = context.rsplit_once(MEMBER)?;
    let number = rest.split(|it: char| !it.is_ascii_digit()).next()?;
    number.parse::<usize>().ok()?.checked_sub(1)
}
