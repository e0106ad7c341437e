//! Checks the manual against the product. `page.rs` says how each kind of fenced block is checked.

mod commands;
mod coverage;
mod links;
mod page;
mod reference;
mod rust;
mod shell;
mod walk_throughs;
