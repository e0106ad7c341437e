//! What must hold of each parser, whatever bytes it is given. The property tests and the fuzzer
//! call the same functions.
//!
//! Private parsers are included by path, so that fuzzing builds no server's client.

// The included files import the producer's `Operation`, and get the stand-in of `files.rs`.
extern crate self as onceward_producer;

mod control;
mod files;
mod frames;
mod messages;
mod settings;

#[path = "../../../cli/src/input"]
#[allow(dead_code)]
mod input {
    mod layout;
    pub(crate) mod operations;
    mod records;
    pub(crate) mod text;
}

#[path = "../../../admin/src/values.rs"]
#[allow(dead_code, unreachable_pub)]
mod values;

pub(crate) use files::Operation;

/// Panics if the parser misbehaves, and returns whether it took the bytes for a value.
pub type Property = fn(&[u8]) -> bool;

/// Each parser has a folder of its name in `samples`.
pub const PARSERS: [(&str, Property); 16] = [
    ("amqp_frames", frames::delivery),
    ("envelope", messages::envelope),
    ("pack", messages::pack),
    ("formats", messages::formats),
    ("trace_context", messages::trace_context),
    ("idempotency_key", messages::idempotency_key),
    ("error_text", control::error_text),
    ("receipts", control::receipts),
    ("checks", control::checks),
    ("retry_after", control::retry_after),
    ("json_lines", files::json_lines),
    ("text", files::text),
    ("sql_parameters", settings::sql_parameters),
    ("durations", settings::durations),
    ("moments", settings::moments),
    ("places", settings::places),
];
