//! The server behind `onceward serve`: the console's pages, the JSON API and the HTTP intake.
//!
//! A request passes `guard`, which refuses requests from other sites and sets a time limit, and then
//! `access`, which finds out who is asking. A handler in `api` or `pages` parses it, calls
//! `onceward-admin` as the command line does, and renders the report.
//!
//! A server may cover a fleet of services. `app` says which database a request is about, `logins`
//! finds the one that knows a token, and `surveys` keeps a slow one from delaying the front page.
//!
//! An operator's work never holds up the intake. `connections` gives each kind of work its own
//! database connections, and `transfers` bounds the memory that slow clients can hold.
//!
//! This crate is internal, and has no stable API.

mod access;
mod api;
mod app;
mod catalog;
mod connections;
mod decisions;
mod filters;
mod guard;
mod input;
mod jobs;
pub mod listener;
mod logins;
mod lookup;
mod pages;
mod problem;
mod public_url;
mod server;
mod surveys;
mod transfers;

pub use app::{App, Service};
pub use public_url::{DEFAULT_ADDRESS, PublicUrl};
pub use server::run;
