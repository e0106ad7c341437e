//! Refuses to record a dump that lacks a kind of record, as it will once a version adds one.

use onceward_protocol::receipt::Reason;
use onceward_protocol::rule::{State, StateReason};
use strum::VariantNames;

use super::shop::Shop;

const ACTIONS: &[&str] = &[
    "amend",
    "applied_after_all",
    "cancel",
    "change rate",
    "compensate",
    "discard",
    "doubt_after_restore",
    "erase",
    "force as applied",
    "force as cancelled",
    "import",
    "pause",
    "reconcile",
    "reopen",
    "replay",
    "resolve as applied",
    "resolve as cancelled",
    "restore",
    "resume",
    "stop job",
];

pub(super) async fn assert_complete(shop: &Shop) {
    let mut missing = Vec::new();
    let tables =
        sqlx::query_scalar("select tablename::text from pg_tables where schemaname = 'onceward'");
    let tables: Vec<String> = tables.fetch_all(shop.pool()).await.unwrap();
    let mut wanted: Vec<_> = tables.iter().map(|table| format!("onceward.{table}")).collect();

    let whys = "(select why from onceward.delivery union select reason from onceward.attempt) whys";
    let columns: [(&str, &str, &[&str]); 19] = [
        ("onceward.delivery", "state", State::VARIANTS),
        (whys, "why", StateReason::VARIANTS),
        ("onceward.delivery", "result_cut", &["true"]),
        ("onceward.operation", "erased", &["true"]),
        ("onceward.attempt", "carriage", &["pack", "run"]),
        ("onceward.flow", "(open_since is not null)", &["true"]),
        ("onceward.job", "has_held_members", &["true", "false"]),
        ("onceward.job", "side", &["send", "receive"]),
        ("onceward.evidence", "is_check", &["true", "false"]),
        ("onceward.pause", "side", &["send", "receive"]),
        ("onceward.error_record", "reason", Reason::VARIANTS),
        ("onceward.error_record", "state", &["open", "resolved", "discarded"]),
        ("onceward.error_record", "owner", &["sender", "operator", "nobody"]),
        ("onceward.error_record", "closed_by", &["discard", "amend", "erase", "sender"]),
        ("onceward.failure", "tried_by", &["sender", "receiver", "operator", "nobody"]),
        ("onceward.inbox", "state", &["completed", "rejected", "cancelled"]),
        ("onceward.decision", "action", ACTIONS),
        ("onceward.token", "role", &["sender", "reader", "operator"]),
        ("onceward.pass", "kind", &["session", "link"]),
    ];
    for (table, column, values) in columns {
        wanted.extend(values.iter().map(|value| format!("{table} where {column} = '{value}'")));
    }
    for rows in wanted {
        if shop.count(&rows).await == 0 {
            missing.push(rows);
        }
    }
    assert!(missing.is_empty(), "add to the story, which leaves no rows in: {missing:#?}");
}
