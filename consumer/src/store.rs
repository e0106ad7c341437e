//! The SQL on the receiver's tables.

pub(crate) mod deferred;
pub(crate) mod discards;
pub(crate) mod errors;
pub(crate) mod identities;
pub(crate) mod inbox;
pub(crate) mod marks;
pub(crate) mod notices;
pub(crate) mod purge;

/// Handlers' connections are read-only by default. And at a stricter isolation level, the snapshot
/// would be older than the operation's lock, and could miss the failure that fences an attempt.
pub(crate) const BEGIN: &str = "begin isolation level read committed, read write";
