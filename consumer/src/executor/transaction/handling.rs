//! Calls the handler for the members that have been admitted, in their order.

use std::sync::Arc;
use std::time::{Duration, Instant};

use onceward_protocol::result::StoredResult;
use onceward_runtime::Wrapper;
use onceward_runtime::row::column;
use onceward_runtime::trace::TraceContext;
use tracing::{Instrument, Span};

use super::{Admitted, Phase, Transaction};
use crate::executor::cause::{self, Cause};
use crate::executor::connection::HandlerConnection;
use crate::failure::Delay;
use crate::handler::ErasedHandler;
use crate::message::Incoming;
use crate::scheduler::LONG_GROUP;
use crate::shared::Settings;
use crate::sql::Prepared;
use crate::store::inbox;
use crate::{Failure, Handled, Next, middleware, telemetry};

/// How long one member of a group may keep the others, and their locks, waiting.
const MEMBER_TIMEOUT: Duration = Duration::from_secs(1);

pub(super) type Results = Result<Vec<Option<StoredResult>>, Failure>;

/// A message's span, and the trace context that its follow-ups are to carry.
#[derive(Clone)]
pub(super) struct Traced {
    pub(super) span: Span,
    pub(super) context: Option<TraceContext>,
}

impl Traced {
    pub(super) fn new(message: &Incoming) -> Self {
        let (span, context) = telemetry::span(message);
        Self { span, context }
    }
}

impl Transaction {
    /// Returns the results in order. A group that takes long stops early, and has results only for
    /// its first members. `traced` is given for an only member whose trace has already been set.
    pub(super) async fn handle(
        &self,
        db: &mut HandlerConnection,
        admitted: &[Admitted<'_>],
        began: Instant,
        prepared: Option<&Prepared>,
        traced: Option<&Traced>,
    ) -> Results {
        if self.is_exclusive {
            let (receiver, kind) = (&self.shared.settings.receiver, &self.config.kind);
            let turn = inbox::wait_for_other_groups(db.connection(), receiver, kind).await;
            turn.map_err(Failure::of_own_statement)?;
        }
        let started = Instant::now();
        self.admitted_at.get_or_init(|| started);
        self.enter(Phase::Handling(None));
        let results = match (&self.config.handler, prepared) {
            (ErasedHandler::Sql(statement), Some(prepared)) => {
                self.handle_on_server(db, admitted, began, statement, prepared).await
            }
            (ErasedHandler::Batch(_), _) => self.handle_batch(db, admitted, began, traced).await,
            _ => self.handle_each(db, admitted, began, traced).await,
        }?;
        self.enter(Phase::Committing { handler_time: started.elapsed() });
        Ok(results)
    }

    async fn handle_each(
        &self,
        db: &mut HandlerConnection,
        admitted: &[Admitted<'_>],
        began: Instant,
        traced: Option<&Traced>,
    ) -> Results {
        let (ours, started) = (Failure::of_own_statement, Instant::now());
        let (mut results, mut current_trace) =
            (Vec::new(), traced.and_then(|it| it.context.clone()));
        for Admitted { index, member, .. } in admitted {
            self.enter(Phase::Handling(Some(*index)));
            if let Some(cause) = self.own_cause(&member.message, began) {
                inbox::set_cause(db.connection(), &cause).await.map_err(ours)?;
            }
            let Traced { span, context } =
                traced.cloned().unwrap_or_else(|| Traced::new(&member.message));
            if context != current_trace {
                inbox::set_trace(db.connection(), context.as_ref()).await.map_err(ours)?;
                current_trace = context;
            }
            let messages = [&member.message];
            let call = self.call(db, &messages).instrument(span.clone());
            let result = match self.has_short_lock_timeout() {
                true => as_group_member(call).await,
                false => call.await,
            };
            results.extend(result.inspect_err(|it| telemetry::record_failure(&span, it))?);
            if started.elapsed() >= LONG_GROUP {
                break;
            }
        }
        Ok(results)
    }

    async fn handle_batch(
        &self,
        db: &mut HandlerConnection,
        admitted: &[Admitted<'_>],
        began: Instant,
        traced: Option<&Traced>,
    ) -> Results {
        let messages = column(admitted, |it| &it.member.message);
        // One call for many messages belongs to no single trace, so it shows in each.
        let spans = match traced {
            Some(only) => vec![only.span.clone()],
            None => column(&messages, |message| telemetry::span(message).0),
        };
        let mut results = Vec::with_capacity(messages.len());
        for run in messages.chunk_by(|a, b| self.may_share_a_call(a, b)) {
            let causes = run.iter().filter_map(|message| self.own_cause(message, began));
            if let Some(cause) = causes.reduce(Cause::and) {
                inbox::set_cause(db.connection(), &cause)
                    .await
                    .map_err(Failure::of_own_statement)?;
            }
            let spans = &spans[results.len()..][..run.len()];
            results.extend(self.call(db, run).await.inspect_err(|failure| {
                spans.iter().for_each(|span| telemetry::record_failure(span, failure));
            })?);
        }
        Ok(results)
    }

    /// What one call enqueues inherits one set of headers, and its middleware sees one message.
    fn may_share_a_call(&self, a: &Incoming, b: &Incoming) -> bool {
        let Settings { middleware, propagated, .. } = &self.shared.settings;
        cause::headers(propagated, a) == cause::headers(propagated, b)
            && (middleware.is_empty() || middleware::are_alike(a, b))
    }

    async fn call(&self, db: &mut HandlerConnection, messages: &[&Arc<Incoming>]) -> Results {
        let chain = &self.shared.settings.middleware;
        if chain.is_empty() {
            return db.with_tx(|tx| self.config.handler.call(tx, messages)).await;
        }
        let next = Next::new(chain, &self.config, messages);
        let Handled(results) = db.with_tx(|tx| next.start(tx)).await?;
        match results.len() == messages.len() {
            true => Ok(results),
            false => {
                Err(Failure::error("middleware returned what the handler gave for another call"))
            }
        }
    }

    /// The cause to name before this member runs, unless the one that the claim named will do.
    pub(super) fn own_cause<'a>(
        &'a self,
        message: &'a Incoming,
        began: Instant,
    ) -> Option<Cause<'a>> {
        self.names_each_cause.then(|| self.cause(message, began))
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
