//! A destination that is the application's own code. `relay/http/function.rs` calls it.

mod answers;
mod questions;

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use onceward_protocol::policy::Replay;
use onceward_protocol::text::without_bom;
use onceward_runtime::app::App;
use serde::de::DeserializeOwned;

pub(crate) use self::answers::Finding;
pub use self::answers::{Effect, Status};
pub use self::questions::{Attempt, Check};
use crate::relay::http::Outbound;

/// A function with its payload's type erased. It fails if the payload cannot be decoded.
type Function = dyn Fn(Outbound) -> BoxFuture<'static, serde_json::Result<Effect>> + Send + Sync;
type StatusFunction = dyn Fn(Check) -> BoxFuture<'static, Status> + Send + Sync;

/// A destination that is an async function in the relay's process, such as a call to a provider's SDK.
///
/// The relay logs each attempt before it calls the function, and drops the function's future at the
/// step's timeout. A timeout, a panic or a killed process leaves the outcome unknown. By default such
/// an attempt is never repeated: a person decides.
///
/// ```
/// use std::time::Duration;
///
/// use onceward_producer::{Attempt, Call, Effect, Step};
///
/// # #[derive(Clone)] struct Carrier;
/// # impl Carrier { async fn buy(&self, _: u32, _: &str) -> std::io::Result<String> { Ok(String::new()) } }
/// # let carrier = Carrier;
/// #[derive(serde::Deserialize)]
/// struct Parcel {
///     grams: u32,
/// }
///
/// let buy = async move |parcel: Attempt<Parcel>| match carrier.buy(parcel.grams, parcel.key()).await {
///     Ok(label) => Effect::applied(label),
///     Err(error) => Effect::unknown(error),
/// };
/// let step = Step::new().call(Call::new(buy).idempotent(Duration::from_secs(24 * 3600)));
/// ```
#[derive(Clone)]
#[must_use]
pub struct Call {
    pub(crate) function: Arc<Function>,
    pub(crate) status: Option<Arc<StatusFunction>>,
    pub(crate) replay: Replay,
    pub(crate) concurrency: Option<usize>,
    /// The app that the functions pass their work to, if they do.
    pub(crate) app: Option<App>,
}

impl Call {
    /// Calls the function with each payload, decoded from JSON. A delivery whose payload does not
    /// decode becomes `failed` without a call.
    ///
    /// The function is cloned for each attempt, so what it captures should be cheap to clone, as an
    /// `Arc` is.
    pub fn new<T, F, Fut>(function: F) -> Self
    where
        T: DeserializeOwned + Send + 'static,
        F: FnOnce(Attempt<T>) -> Fut + Clone + Send + Sync + 'static,
        Fut: Future<Output = Effect> + Send + 'static,
    {
        Self::decoding(|bytes| serde_json::from_slice(without_bom(bytes)), function)
    }

    /// Calls the function without decoding the payload. Read it with [`Attempt::bytes`].
    pub fn raw<F, Fut>(function: F) -> Self
    where
        F: FnOnce(Attempt<()>) -> Fut + Clone + Send + Sync + 'static,
        Fut: Future<Output = Effect> + Send + 'static,
    {
        Self::decoding(|_| Ok(()), function)
    }

    fn decoding<T, F, Fut>(decode: fn(&[u8]) -> serde_json::Result<T>, function: F) -> Self
    where
        T: Send + 'static,
        F: FnOnce(Attempt<T>) -> Fut + Clone + Send + Sync + 'static,
        Fut: Future<Output = Effect> + Send + 'static,
    {
        let erased = move |outbound: Outbound| {
            let function = function.clone();
            async move {
                let payload = decode(&outbound.payload)?;
                Ok(function(Attempt { payload, outbound }).await)
            }
            .boxed()
        };
        Self {
            function: Arc::new(erased),
            status: None,
            replay: Replay::Never,
            concurrency: None,
            app: None,
        }
    }

    /// Declares that whatever the function calls deduplicates on [`Attempt::key`] for this long.
    /// Until then, the relay repeats an attempt whose outcome is unknown.
    pub fn idempotent(mut self, dedup_window: Duration) -> Self {
        self.replay = Replay::Idempotent { dedup_window };
        self
    }

    /// Repeats an attempt once the [status function](Self::status) has answered
    /// [absent](Status::absent), at least `settle` after that attempt's timeout.
    pub fn if_absent(mut self, settle: Duration) -> Self {
        self.replay = Replay::IfAbsent { settle };
        self
    }

    /// A function that finds out what became of an attempt whose outcome is unknown. The relay asks
    /// it first under any replay rule.
    pub fn status<F, Fut>(mut self, function: F) -> Self
    where
        F: FnOnce(Check) -> Fut + Clone + Send + Sync + 'static,
        Fut: Future<Output = Status> + Send + 'static,
    {
        self.status = Some(Arc::new(move |check| function.clone()(check).boxed()));
        self
    }

    /// The most calls that one relay has running at a time. The default is 8, or 64 under
    /// [`Step::limit_by`](crate::Step::limit_by).
    pub fn concurrency(mut self, calls: usize) -> Self {
        self.concurrency = Some(calls);
        self
    }
}

// A `Step` has had these since release 0.1.0. It only ever clones its functions, and the relay
// catches the panics of the clones.
impl UnwindSafe for Call {}
impl RefUnwindSafe for Call {}

impl fmt::Debug for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call").field("replay", &self.replay).finish_non_exhaustive()
    }
}
