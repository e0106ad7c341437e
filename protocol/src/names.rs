//! The names of exchanges and queues. Each queue is fed by an exchange of its own name.

/// The topic exchange that every receiver binds to, for the types that it handles.
pub const TOPIC_EXCHANGE: &str = "onceward";

/// In an agreement, the type that stands for every type not named.
pub const ANY_TYPE: &str = "*";

/// Where a service receives operations and status checks.
pub fn inbox(service: &str) -> String {
    format!("onceward.{service}")
}

/// Where a service receives the receipts for what it sent.
pub fn receipts(service: &str) -> String {
    format!("onceward.{service}.receipts")
}

/// Where the broker puts what a policy would otherwise make it drop from the inbox queue.
pub fn dead_letters(service: &str) -> String {
    format!("onceward.{service}.dead")
}
