//! The time within which a relay may act on an attempt. After it, another relay may have been
//! told "absent" and sent the request again.

use std::future::poll_fn;
use std::io;
use std::pin::{Pin, pin};
use std::task::{Context, Poll};
use std::time::{Duration, Instant, SystemTime};

use hyper::body::{Body, Bytes, Frame, SizeHint};
use tokio::time::timeout;

/// A moment by two clocks. The monotonic one alone would stand still while the machine is suspended.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lease(Instant, SystemTime);

impl Lease {
    pub(super) fn now() -> Self {
        Self(Instant::now(), SystemTime::now())
    }

    pub(super) fn lasting(self, span: Duration) -> Self {
        Self(self.0 + span, self.1 + span)
    }

    pub(super) fn remaining(self) -> Option<Duration> {
        Some(
            self.0
                .checked_duration_since(Instant::now())?
                .min(self.1.duration_since(SystemTime::now()).ok()?),
        )
    }

    /// Runs the work until the lease ends, and then drops it. The lease is checked before each poll,
    /// so work that was frozen with its process takes no further step when it wakes up too late.
    pub(super) async fn run<T>(self, work: impl Future<Output = T>) -> Option<T> {
        let mut work = pin!(work);
        let checked = poll_fn(|context| match self.remaining() {
            Some(_) => work.as_mut().poll(context).map(Some),
            None => Poll::Ready(None),
        });
        timeout(self.remaining()?, checked).await.ok().flatten()
    }
}

/// A request body that checks the lease once more just before its bytes are written.
pub(super) struct LeasedBody {
    pub(super) lease: Lease,
    pub(super) payload: Option<Bytes>,
}

impl Body for LeasedBody {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
    ) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        let in_time =
            self.lease.remaining().ok_or_else(|| io::Error::other("the attempt's lease ended"));
        Poll::Ready(self.payload.take().map(|payload| in_time.map(|_| Frame::data(payload))))
    }

    fn is_end_stream(&self) -> bool {
        self.payload.is_none()
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.payload.as_ref().map_or(0, Bytes::len) as u64)
    }
}

#[cfg(test)]
mod tests {
    use std::task::Waker;

    use super::*;

    fn is_written(lease: Lease) -> bool {
        let mut body = LeasedBody { lease, payload: Some(Bytes::from_static(b"{}")) };
        matches!(
            Pin::new(&mut body).poll_frame(&mut Context::from_waker(Waker::noop())),
            Poll::Ready(Some(Ok(_)))
        )
    }

    #[test]
    fn a_body_is_not_written_once_either_clock_says_that_the_lease_has_ended() {
        let live = Lease::now().lasting(Duration::from_secs(3600));
        assert!(is_written(live));
        assert!(!is_written(Lease(live.0, SystemTime::UNIX_EPOCH)));
        assert!(!is_written(Lease(Instant::now() - Duration::from_millis(1), live.1)));
    }
}
