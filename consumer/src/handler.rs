//! Turns async functions into handlers of one shape, whatever their payload and result.

use std::any::TypeId;
use std::marker::PhantomData;
use std::sync::Arc;

use futures_util::TryFutureExt;
use futures_util::future::BoxFuture;
use onceward_protocol::result::StoredResult;
use serde::Serialize;

use crate::app::AppHandler;
use crate::message::Incoming;
use crate::sql::Statement;
use crate::{Failure, Message, Payload, Tx};

/// An async function of a transaction and a message, whose future is `Send`.
///
/// It is implemented for every such function and closure; there is nothing to implement. State
/// comes in through an `async move` closure, which is cloned for each call.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an Onceward handler",
    note = "a handler looks like `async fn(tx: &mut Tx<'_>, message: Message<T>) -> Result<R, Failure>`",
    note = "its future must be `Send`, so hold no `Rc` or `MutexGuard` across an `.await`"
)]
pub trait Handler<M, R>:
    for<'t, 'c> sealed::Call<'t, 'c, M, R> + Clone + Send + Sync + 'static
{
}

impl<F, M, R> Handler<M, R> for F where
    F: for<'t, 'c> sealed::Call<'t, 'c, M, R> + Clone + Send + Sync + 'static
{
}

mod sealed {
    use crate::{Failure, Tx};

    pub trait BatchResults {
        fn json(self, messages: usize) -> serde_json::Result<Vec<String>>;
    }

    /// Lets us require that the future is `Send`, which `AsyncFnOnce` cannot express on stable Rust.
    /// The last parameter is there only to imply `'c: 't`.
    pub trait Call<'t, 'c, M, R, Implied = &'t mut Tx<'c>> {
        fn call(
            self,
            tx: &'t mut Tx<'c>,
            message: M,
        ) -> impl Future<Output = Result<R, Failure>> + Send;
    }

    impl<'t, 'c, F, Fut, M, R> Call<'t, 'c, M, R> for F
    where
        F: FnOnce(&'t mut Tx<'c>, M) -> Fut,
        Fut: Future<Output = Result<R, Failure>> + Send,
    {
        fn call(
            self,
            tx: &'t mut Tx<'c>,
            message: M,
        ) -> impl Future<Output = Result<R, Failure>> + Send {
            self(tx, message)
        }
    }
}

/// What a batch handler returns: a `Vec` with a result for each message, in their order, or `()`.
pub trait BatchResults: sealed::BatchResults + 'static {}

impl<R: Serialize + 'static> BatchResults for Vec<R> {}
impl BatchResults for () {}

impl<R: Serialize> sealed::BatchResults for Vec<R> {
    fn json(self, _: usize) -> serde_json::Result<Vec<String>> {
        self.iter().map(serde_json::to_string).collect()
    }
}

impl sealed::BatchResults for () {
    fn json(self, messages: usize) -> serde_json::Result<Vec<String>> {
        vec![(); messages].json(messages)
    }
}

/// A handler with its types erased.
pub(crate) enum ErasedHandler {
    Single(Box<dyn SingleHandler>),
    Batch(Box<dyn BatchHandler>),
    Sql(Statement),
    /// It runs in another process, and never on our connection.
    App(Arc<AppHandler>),
}

impl ErasedHandler {
    pub(crate) fn sql(&self) -> Option<&Statement> {
        if let Self::Sql(statement) = self { Some(statement) } else { None }
    }

    pub(crate) fn may_have_result(&self) -> bool {
        if let Self::Single(handler) = self { handler.may_have_result() } else { true }
    }

    /// Calls the handler once, and returns a result for each message. Only a batch handler is given
    /// more than one.
    pub(crate) fn call<'a>(
        &'a self,
        tx: &'a mut Tx<'_>,
        messages: &'a [&Arc<Incoming>],
    ) -> BoxFuture<'a, Result<Vec<Option<StoredResult>>, Failure>> {
        match self {
            Self::Batch(handler) => handler.call(tx, messages),
            Self::Single(handler) => handler.call(tx, messages[0]),
            Self::Sql(statement) => {
                Box::pin(statement.execute(tx, messages[0]).map_ok(|result| vec![result]))
            }
            Self::App(_) => unreachable!("the executor passes an app's messages to its processes"),
        }
    }
}

pub(crate) trait BatchHandler: Send + Sync + 'static {
    fn call<'a>(
        &'a self,
        tx: &'a mut Tx<'_>,
        messages: &'a [&Arc<Incoming>],
    ) -> BoxFuture<'a, Result<Vec<Option<StoredResult>>, Failure>>;
}

pub(crate) trait SingleHandler: Send + Sync + 'static {
    fn may_have_result(&self) -> bool;

    fn call<'a>(
        &'a self,
        tx: &'a mut Tx<'_>,
        message: &'a Arc<Incoming>,
    ) -> BoxFuture<'a, Result<Vec<Option<StoredResult>>, Failure>>;
}

pub(crate) struct Typed<F, T, R>(pub(crate) F, pub(crate) PhantomData<fn(T) -> R>);

impl<F: Handler<Message<T>, R>, T: Payload, R: Serialize + 'static> SingleHandler
    for Typed<F, T, R>
{
    fn may_have_result(&self) -> bool {
        TypeId::of::<R>() != TypeId::of::<()>()
    }

    fn call<'a>(
        &'a self,
        tx: &'a mut Tx<'_>,
        message: &'a Arc<Incoming>,
    ) -> BoxFuture<'a, Result<Vec<Option<StoredResult>>, Failure>> {
        Box::pin(async move {
            let message = Message::decode(message)?;
            let result = sealed::Call::call(self.0.clone(), tx, message).await?;
            Ok(vec![stored(serde_json::to_string(&result).map_err(no_json)?)])
        })
    }
}

impl<F: Handler<Vec<Message<T>>, R>, T: Payload, R: BatchResults> BatchHandler for Typed<F, T, R> {
    fn call<'a>(
        &'a self,
        tx: &'a mut Tx<'_>,
        messages: &'a [&Arc<Incoming>],
    ) -> BoxFuture<'a, Result<Vec<Option<StoredResult>>, Failure>> {
        Box::pin(async move {
            let batch = messages.iter().copied().map(Message::decode).collect::<Result<_, _>>()?;
            let results = sealed::Call::call(self.0.clone(), tx, batch).await?;
            let results = results.json(messages.len()).map_err(no_json)?;
            if results.len() != messages.len() {
                return Err(Failure::error(format!(
                    "the batch handler returned {} results for {} messages; return one for each, or ()",
                    results.len(),
                    messages.len()
                )));
            }
            Ok(results.into_iter().map(stored).collect())
        })
    }
}

fn stored(json: String) -> Option<StoredResult> {
    (json != "null").then(|| StoredResult::new(json))
}

fn no_json(error: serde_json::Error) -> Failure {
    Failure::error(format!("the handler's result has no JSON form: {error}"))
}
