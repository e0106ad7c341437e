//! The end-to-end tests, one module to a topic. They form one binary so that they share servers.

mod harness;
mod testkit;
