//! The end-to-end tests, one module to a topic. They form one binary so that they share servers.

mod agreements;
mod audit;
mod charge_example;
mod command_line;
mod console;
mod crossed_decisions;
mod delivery_decisions;
mod doctor;
mod duplicates;
mod enqueue;
mod erasure;
mod error_commands;
mod error_decisions;
mod examples;
mod existing_queues;
mod groups;
mod harness;
mod healing;
mod http_destinations;
mod kills;
mod migrating;
mod monitoring;
mod ordering;
mod outages;
mod owner_rule;
mod pause;
mod poison;
mod poolers;
mod production;
mod python;
mod receiver_rule;
mod relaying;
mod repeats;
mod restores;
mod retention;
mod rust_handlers;
mod saved_files;
mod secrets;
mod sql_handlers;
mod telemetry;
mod testkit;
mod transaction_guard;
mod transfer;
mod without_a_broker;

/// The program under test.
const ONCEWARD: &str = env!("CARGO_BIN_EXE_onceward-under-test");
