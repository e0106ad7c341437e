//! The tasks that run beside the flow of messages.

mod error_store;
mod notices;
mod progress;
mod purge;
pub(crate) mod queue_depths;
mod terms;

pub(crate) use self::error_store::ErrorStoreReview;
pub(crate) use self::notices::Notices;
pub(crate) use self::progress::ProgressMonitor;
pub(crate) use self::purge::Purge;
pub(crate) use self::terms::TermsReport;
