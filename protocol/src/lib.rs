//! Onceward's identities, wire format and decisions.
//!
//! Nothing here does I/O: time and randomness are arguments, so every decision can be tested
//! alone.
//!
//! This crate is internal, and has no stable API. Use `onceward-producer` or `onceward-consumer`.

pub mod admission;
pub mod dead_letter;
pub mod encoding;
pub mod envelope;
pub mod flow;
pub mod http;
pub mod identity;
pub mod listen;
pub mod names;
pub mod outcome;
pub mod pack;
pub mod policy;
pub mod properties;
pub mod receipt;
pub mod result;
pub mod rule;
pub mod text;

/// A point in time. Decisions take it from the database's clock, which all workers share.
pub type Time = chrono::DateTime<chrono::Utc>;
