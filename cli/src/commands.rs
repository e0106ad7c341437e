//! One module for each command: its arguments, and what it prints.

pub(crate) mod agreement;
pub(crate) mod audit;
pub(crate) mod completions;
pub(crate) mod decisions;
pub(crate) mod doctor;
pub(crate) mod erase;
pub(crate) mod errors;
pub(crate) mod inbox;
pub(crate) mod jobs;
pub(crate) mod migrate;
pub(crate) mod ops;
pub(crate) mod pause;
pub(crate) mod probe;
pub(crate) mod purge;
pub(crate) mod reconcile;
pub(crate) mod rename;
pub(crate) mod send;
pub(crate) mod serve;
pub(crate) mod status;
pub(crate) mod token;
pub(crate) mod topology;
pub(crate) mod trace;
mod waiting;
pub(crate) mod workers;
