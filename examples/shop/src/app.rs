//! The application: two services, each with a database of its own. Start with `orders.rs`.

pub(crate) mod checkout;
pub(crate) mod destinations;
pub(crate) mod orders;
pub(crate) mod tenants;
pub(crate) mod warehouse;
mod webhooks;

use serde::{Deserialize, Serialize};

/// The payload of most steps. The tenant and the customer travel beside it, as headers.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Order {
    /// Unique within a tenant.
    pub(crate) number: i32,
    pub(crate) item: String,
    pub(crate) cents: i64,
    pub(crate) address: String,
    pub(crate) seconds_to_pay: u64,
}

impl Order {
    /// The ID of one step of this order. Any handler can work it out, and so cancel that step.
    /// All tenants share the outbox, so the ID names the tenant.
    pub(crate) fn id_of(&self, tenant: &str, kind: &str) -> String {
        format!("{tenant}:{}:{kind}", self.number)
    }
}
