//! Measures how long the migrations hold up an enqueue when the tables are large.

use std::cell::Cell;
use std::time::{Duration, Instant};

use onceward_testkit::Servers;

use super::{Programs, migrate_with};
use crate::{KIND, Service};

/// Fills the tables that grow with traffic and that the migrations alter, under the earlier
/// release's schema. Failures and decisions are rarer, so there are a tenth as many.
const FILL: &str = "
    insert into onceward.operation (sender, id, type, content_type, sha256, payload)
    select 'orders', lpad(n::text, 10, '0'), 't', '', sha256(''), '' from numbers;
    insert into onceward.delivery (operation, route, state, attempt) select n, 1, 'completed', 1 from numbers;
    insert into onceward.attempt (operation, route, number, post, at, sha256, worker, outcome)
    select n, 1, 1, 1, now(), sha256(''), '', 'completed' from numbers;
    insert into onceward.inbox (receiver, sender, id, type, sha256, state)
    select 'billing', 'orders', lpad(n::text, 10, '0'), 't', sha256(''), 'completed' from numbers;
    insert into onceward.error_record (receiver, sender, id, type, sha256, identified, wants_receipts,
        owner, reason, error, error_group)
    select 'billing', 'orders', n::text, 't', sha256(''), true, true, 'sender', 'invalid', '', '' from numbers where n % 10 = 0;
    insert into onceward.decision (service, action, decided_by) select 'orders', 'replay', '' from numbers where n % 10 = 0";

/// Returns how long `migrate` took, and the longest enqueue of a session that ran all the while.
pub async fn longest_hold_up(
    servers: &Servers,
    programs: Programs<'_>,
    rows: u64,
) -> (Duration, Duration) {
    let service = Service::on(servers, programs.new, "large").await;
    migrate_with(programs.old, &service).await;
    let numbers = format!("create view numbers as select generate_series(1, {rows}) as n");
    service.execute(&format!("{numbers}; {FILL}")).await;
    service.execute("checkpoint").await;

    let is_over = Cell::new(false);
    let migration = async {
        let started = Instant::now();
        migrate_with(programs.new, &service).await;
        is_over.set(true);
        started.elapsed()
    };
    let enqueues = async {
        let mut longest = Duration::ZERO;
        for number in (0..).take_while(|_| !is_over.get()) {
            let started = Instant::now();
            service.enqueue(KIND, &format!("during-{number}"), "{}").await;
            longest = longest.max(started.elapsed());
        }
        longest
    };
    tokio::join!(migration, enqueues)
}
