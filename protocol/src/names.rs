//! The names of exchanges and queues. Each queue is fed by an exchange with the same name.

/// The topic exchange that every receiver binds to, for the types that it handles.
pub const TOPIC_EXCHANGE: &str = "onceward";

/// In an agreement, this stands for every type that is not named.
pub const ANY_TYPE: &str = "*";

/// The queue in which a service receives operations and status checks.
pub fn inbox(service: &str) -> String {
    format!("onceward.{service}")
}

/// Whether the queue is some service's [`inbox`]. A service's name has no dot.
pub fn is_inbox(queue: &str) -> bool {
    queue.strip_prefix("onceward.").is_some_and(|service| !service.contains('.'))
}

/// The queue in which a service receives the receipts for what it has sent.
pub fn receipts(service: &str) -> String {
    format!("onceward.{service}.receipts")
}

/// The queue in which a service receives packs. Only consumers that can read packs subscribe to it.
pub fn packs(service: &str) -> String {
    format!("onceward.{service}.packs")
}

/// All the queues that a service can have.
pub fn own_queues(service: &str) -> [String; 4] {
    [inbox, packs, dead_letters, receipts].map(|name| name(service))
}

/// The queue that catches messages which a broker policy would otherwise drop from the inbox queue.
pub fn dead_letters(service: &str) -> String {
    format!("onceward.{service}.dead")
}
