//! JSON that was sent before, and has been saved another way since. What is stored never changes.

use onceward_producer::admin::bulk;
use onceward_producer::{EnqueueError, Operation, Outbox, Tx};

use crate::input;
use crate::output::counted;

#[derive(Default)]
pub(super) struct Repeats {
    in_another_layout: u64,
    /// A producer's role may not read what is stored.
    is_blind: bool,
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
            None => self.is_blind = true,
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
        if self.is_blind && matches!(error, Some(EnqueueError::Conflict { .. })) {
            input::note(
                "this role may not read the stored payload, so it cannot tell whether only the layout differs; an operator's role can",
            );
        }
    }
}
