//! Code that runs around every handler, inside its transaction.

use std::fmt;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use onceward_protocol::envelope::{TRACEPARENT, TRACESTATE};
use onceward_protocol::properties::HeaderValue;
use onceward_protocol::result::StoredResult;

use crate::message::Incoming;
use crate::shared::HandlerConfig;
use crate::{Failure, Message, Raw, Tx};

/// An async function of a transaction, a message and a [`Next`], whose future is `Send`.
///
/// It is implemented for every such function and closure; there is nothing to implement. See
/// [`Consumer::around`](crate::Consumer::around).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not Onceward middleware",
    note = "middleware looks like `async fn(tx: &mut Tx<'_>, message: Message<Raw>, next: Next) -> Result<Handled, Failure>`",
    note = "its future must be `Send`, so hold no `Rc` or `MutexGuard` across an `.await`"
)]
pub trait Middleware: for<'t, 'c> sealed::Call<'t, 'c> + Clone + Send + Sync + 'static {}

impl<F> Middleware for F where F: for<'t, 'c> sealed::Call<'t, 'c> + Clone + Send + Sync + 'static {}

mod sealed {
    use super::{Failure, Handled, Message, Next, Raw, Tx};

    /// Lets us require that the future is `Send`, as the trait of the same name does for handlers.
    pub trait Call<'t, 'c, Implied = &'t mut Tx<'c>> {
        fn call(
            self,
            tx: &'t mut Tx<'c>,
            message: Message<Raw>,
            next: Next,
        ) -> impl Future<Output = Result<Handled, Failure>> + Send;
    }

    impl<'t, 'c, F, Fut> Call<'t, 'c> for F
    where
        F: FnOnce(&'t mut Tx<'c>, Message<Raw>, Next) -> Fut,
        Fut: Future<Output = Result<Handled, Failure>> + Send,
    {
        fn call(
            self,
            tx: &'t mut Tx<'c>,
            message: Message<Raw>,
            next: Next,
        ) -> impl Future<Output = Result<Handled, Failure>> + Send {
            self(tx, message, next)
        }
    }
}

pub(crate) trait ErasedMiddleware: Send + Sync {
    fn wrap<'a>(
        &'a self,
        tx: &'a mut Tx<'_>,
        message: Message<Raw>,
        next: Next,
    ) -> BoxFuture<'a, Result<Handled, Failure>>;
}

impl<F: Middleware> ErasedMiddleware for F {
    fn wrap<'a>(
        &'a self,
        tx: &'a mut Tx<'_>,
        message: Message<Raw>,
        next: Next,
    ) -> BoxFuture<'a, Result<Handled, Failure>> {
        Box::pin(async move { sealed::Call::call(self.clone(), tx, message, next).await })
    }
}

/// A consumer's middleware, from the outermost to the innermost.
pub(crate) type Chain = Arc<[Arc<dyn ErasedMiddleware>]>;

/// What middleware wraps: any later middleware, and then the handler.
#[must_use]
pub struct Next {
    chain: Chain,
    position: usize,
    config: Arc<HandlerConfig>,
    messages: Vec<Arc<Incoming>>,
}

/// Shows that the handler has succeeded, and carries its result. Only [`Next::run`] makes one, so
/// middleware cannot have an operation recorded as applied without running its handler.
#[must_use]
pub struct Handled(pub(crate) Vec<Option<StoredResult>>);

impl Next {
    pub(crate) fn new(
        chain: &Chain,
        config: &Arc<HandlerConfig>,
        messages: &[&Arc<Incoming>],
    ) -> Self {
        let messages = messages.iter().copied().cloned().collect();
        Self { chain: chain.clone(), position: 0, config: config.clone(), messages }
    }

    /// Runs it in the given transaction.
    pub async fn run(self, tx: &mut Tx<'_>) -> Result<Handled, Failure> {
        self.start(tx).await
    }

    pub(crate) fn start<'a>(self, tx: &'a mut Tx<'_>) -> BoxFuture<'a, Result<Handled, Failure>> {
        Box::pin(async move {
            let Some(middleware) = self.chain.get(self.position).cloned() else {
                let messages = Vec::from_iter(&self.messages);
                return self.config.handler.call(tx, &messages).await.map(Handled);
            };
            let message = Message::decode(&self.messages[0])?;
            middleware.wrap(tx, message, Self { position: self.position + 1, ..self }).await
        })
    }
}

/// Whether one message can stand for the other in middleware, so that they may share a call of a
/// batch handler.
pub(crate) fn are_alike(a: &Incoming, b: &Incoming) -> bool {
    fn own_headers(message: &Incoming) -> impl Iterator<Item = (&String, &HeaderValue)> {
        let is_ours =
            |name: &str| name.starts_with("onceward-") || [TRACEPARENT, TRACESTATE].contains(&name);
        message.arrival.properties.headers.iter().filter(move |(name, _)| !is_ours(name))
    }
    a.envelope.sender == b.envelope.sender
        && a.envelope.fingerprint.kind == b.envelope.fingerprint.kind
        && own_headers(a).eq(own_headers(b))
}

impl fmt::Debug for Next {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Next").finish_non_exhaustive()
    }
}

/// Leaves out the result, which does not belong in logs.
impl fmt::Debug for Handled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Handled").finish_non_exhaustive()
    }
}
