//! The fuzz target for the parser that `ONCEWARD_PARSER` names.

#![no_main]

use std::sync::LazyLock;

use onceward_parser_tests::{PARSERS, Property};

static PROPERTY: LazyLock<Property> = LazyLock::new(|| {
    let wanted = std::env::var("ONCEWARD_PARSER").unwrap_or_default();
    let found = PARSERS.into_iter().find(|(name, _)| *name == wanted);
    found.unwrap_or_else(|| panic!("there is no parser {wanted:?}")).1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    PROPERTY(bytes);
});
