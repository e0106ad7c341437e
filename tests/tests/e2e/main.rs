//! The end-to-end tests, one module to a topic. They form one binary so that they share servers.

mod agreements;
mod harness;
mod testkit;

/// The program under test.
const ONCEWARD: &str = env!("CARGO_BIN_EXE_onceward-under-test");
