//! The designs that the benchmark compares, and the modes in which they run.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Contender {
    /// Polls with SKIP LOCKED, awaits each confirm, and has a transaction for each message.
    Textbook,
    Hexeract,
    /// A job queue in one database, so its operations cross no broker.
    River,
    Onceward(Mode),
    /// The `onceward` binary itself, with a SQL handler.
    Binary {
        group: Option<u32>,
    },
    /// The same binary, with a psycopg handler in an app.
    Python,
    /// A workflow library for Python. Like River, it has one database and no broker.
    Dbos,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mode {
    pub(crate) handler: Handler,
    /// Each effect also updates one of this many rows.
    pub(crate) shared_rows: Option<i32>,
    pub(crate) consumers: usize,
    /// How long finished operations are kept, in place of the default.
    pub(crate) retention_seconds: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Handler {
    Single,
    Group,
    Batch,
}

impl Mode {
    pub(crate) const fn of(handler: Handler) -> Self {
        Self { handler, shared_rows: None, consumers: 1, retention_seconds: None }
    }
}

impl Contender {
    pub(crate) const DEFAULTS: Self = Self::Onceward(Mode::of(Handler::Single));
    pub(crate) const GROUP: Self = Self::Onceward(Mode::of(Handler::Group));
    pub(crate) const BATCH: Self = Self::Onceward(Mode::of(Handler::Batch));
    pub(crate) const SQL_DEFAULTS: Self = Self::Binary { group: None };
    pub(crate) const SQL_GROUP: Self = Self::Binary { group: Some(64) };

    pub(crate) fn has_receipts(self) -> bool {
        matches!(self, Self::Onceward(_)) || self.is_our_binary()
    }

    pub(crate) fn is_our_binary(self) -> bool {
        matches!(self, Self::Binary { .. } | Self::Python)
    }

    /// A job queue has one database, and no relay.
    pub(crate) fn is_job_queue(self) -> bool {
        matches!(self, Self::River | Self::Dbos)
    }

    /// Adds the orders `$1` to `$2` to its outbox. Every `$3`th is poison, they take turns on `$4`
    /// ordering keys, and `$5` is the sender.
    pub(crate) fn enqueue(self) -> String {
        let insert = match self {
            Self::Textbook => {
                "insert into outbox (id, payload) select 'order-' || n, convert_to(body, 'UTF8')"
            }
            // Use rising IDs, like those that hexeract generates itself.
            Self::Hexeract => {
                "insert into audit_outbox (event_id, event_type, payload, created_at)
                 select lpad(to_hex(n), 32, '0')::uuid, 'order.submit', body::jsonb, clock_timestamp()"
            }
            Self::River => {
                "insert into river_job (kind, args, max_attempts)
                 select 'order.submit', body::jsonb, 25"
            }
            Self::Dbos => {
                "select count(dbos.enqueue_workflow('order.submit', 'orders', array[body::json],
                    workflow_id => 'order-' || n))"
            }
            Self::Onceward(_) | Self::Binary { .. } | Self::Python => {
                "select count(onceward.enqueue($5, 'order.submit', 'order-' || n, body, 'key-' || n % $4))"
            }
        };
        format!(
            "{insert} from generate_series($1, $2) n, payload(n, case when n % $3 = 0 then -1 else 1 end) body"
        )
    }
}
