//! Recognises a repeat whose JSON differs from the stored payload only in its layout, as happens
//! when a file is saved by another program. The stored bytes never change.

use onceward_producer::admin::bulk;
use onceward_producer::{EnqueueError, Operation, Outbox, Tx};

use crate::input;
use crate::output::counted;

/// A repeat must see an operation that has just been committed, whatever the role's default is.
pub(super) const BEGIN: &str = "begin isolation level read committed";

#[derive(Default)]
pub(super) struct Repeats {
    in_another_layout: u64,
    /// The role may not read stored payloads, as a producer's may not, so nothing could be compared.
    cannot_read: bool,
}

impl Repeats {
    /// Call this before enqueueing the operations.
    pub(super) async fn find(
        &mut self,
        outbox: &Outbox,
        tx: &mut Tx<'_>,
        operations: &mut [Operation],
    ) -> sqlx::Result<()> {
        match bulk::adopt_stored(outbox, tx, operations, input::is_same_json).await? {
            Some(count) => self.in_another_layout += count,
            None => self.cannot_read = true,
        }
        Ok(())
    }

    pub(super) fn report(&self, error: Option<&anyhow::Error>) {
        if self.in_another_layout > 0 {
            input::note(&format!(
                "{} from what is stored only in spacing, line ends or a byte order mark; that counts as a repeat, and the stored bytes stay",
                counted(self.in_another_layout, "payload differs", "payloads differ")
            ));
        }
        let error = error.and_then(|error| error.downcast_ref());
        if self.cannot_read && matches!(error, Some(EnqueueError::Conflict { .. })) {
            input::note(
                "this role may not read the stored payload, so it cannot tell whether only the layout differs; an operator's role can",
            );
        }
    }
}
