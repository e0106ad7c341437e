//! The end-to-end tests, one module to a topic. They form one binary so that they share servers.

mod agreements;
mod charge_example;
mod harness;
mod healing;
mod http_destinations;
mod ordering;
mod owner_rule;
mod receiver_rule;
mod repeats;
mod restores;
mod retention;
mod telemetry;
mod testkit;

/// The program under test.
const ONCEWARD: &str = env!("CARGO_BIN_EXE_onceward-under-test");
