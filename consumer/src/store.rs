//! The SQL on the receiver's tables. The long statements are in `store/sql/`.
//!
//! A key identifies a row only for as long as the connection that read it lasts. After a failover
//! to a standby that lacked some commits, new rows get the same keys again. So a statement that uses
//! a key from an earlier connection also compares something else about the row.
//!
//! Many statements declare a subquery `as materialized`. PostgreSQL then runs it once, by itself,
//! and does not merge it into the outer query. Merged, it could be run again for each row, or be
//! joined in an order that reads a whole table.

pub(crate) mod deferred;
pub(crate) mod discards;
pub(crate) mod errors;
pub(crate) mod identities;
pub(crate) mod inbox;
pub(crate) mod literal;
pub(crate) mod notices;
pub(crate) mod purge;
pub(crate) mod retries;
pub(crate) mod run_marks;
pub(crate) mod terms;

use onceward_protocol::envelope::Defect;
use onceward_protocol::receipt::Reason;

/// Begins a transaction that takes an operation's lock. At a stricter isolation level, the snapshot
/// would be older than the lock, and could miss the failure that stops a late copy from running.
pub(crate) const BEGIN: &str = "begin isolation level read committed";

/// [`BEGIN`] for Onceward's own statements on a handler's connection. That connection is read-only
/// by default, and has the planner settings and timeouts that were chosen for the handlers.
pub(crate) const BEGIN_IN_HANDLER_SESSION: &str =
    "begin isolation level read committed, read write;
    set local enable_seqscan = off; set local jit = off; set local statement_timeout = '60s'";

/// Fails if a DBA has made the database or the role read-only. That is only a default, which the
/// `begin read write` of a handler's transaction would override.
pub(crate) const REFUSE_IF_READ_ONLY: &str = "do $$ begin
    if (select reset_val = 'on' from pg_catalog.pg_settings where name = 'default_transaction_read_only') then
        raise exception 'the database is read-only, so messages wait until default_transaction_read_only is off';
    end if;
    end $$";

/// If the error says that a row cannot be decoded, returns the defect to park its message under.
/// Any other error is passed on.
pub(crate) fn unreadable_row(error: sqlx::Error) -> sqlx::Result<Defect> {
    let (sqlx::Error::Decode(cause) | sqlx::Error::ColumnDecode { source: cause, .. }) = &error
    else {
        return Err(error);
    };
    let error = format!(
        "the inbox row or an error record with this ID cannot be read ({cause}); repair that row, \
         and then replay this message"
    );
    Ok(Defect { reason: Reason::Undecodable, error })
}
