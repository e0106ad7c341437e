//! Everything that an operator can ask or decide, each written once: a typed request goes in, and
//! a typed report comes out.
//!
//! The command line, the HTTP API and the console's pages only parse their input, call this crate
//! and render the report. The SQL on the outbox and the inbox stays in the hidden `admin` modules
//! of `onceward-producer` and `onceward-consumer`, and this crate joins the two sides.
//!
//! A `service` of `None` always means every service in the database. What spans several databases,
//! as a trace does, takes a [`fleet::Fleet`] instead of a connection.
//!
//! This crate is internal, and has no stable API.

#![allow(missing_docs, reason = "most fields of requests and reports are explained by their names")]

pub mod agreements;
pub mod audit;
pub mod bulk;
pub mod chart;
pub mod doctor;
pub mod erasure;
mod error;
pub mod explain;
pub mod fleet;
pub mod inbox;
pub mod jobs;
pub mod operations;
pub mod pauses;
pub mod queues;
pub mod reconcile;
pub mod records;
pub mod rename;
pub mod retention;
pub mod session;
pub mod status;
pub mod survey;
pub mod text;
pub mod tokens;
pub mod trace;
pub mod values;
pub mod warnings;

pub use error::{Error, Result};

/// The log of people's decisions.
pub mod decisions {
    pub use onceward_runtime::decision::{Decision, Entry, Lines, Signature, list};
}
