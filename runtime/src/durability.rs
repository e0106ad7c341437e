//! Makes commits durable. An acknowledgement, a publish or an HTTP 202 must never follow a commit
//! that a crash or a failover could still undo.

/// How long a setting lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Until the connection closes.
    Session,
    /// Until the transaction ends.
    Transaction,
}

/// The statement that makes commits durable. It leaves a stricter setting as it is.
pub fn statement(extent: Extent) -> String {
    let is_local = extent == Extent::Transaction;
    format!(
        "select set_config('synchronous_commit', 'on', {is_local})
         where current_setting('synchronous_commit') in ('off', 'local')"
    )
}
