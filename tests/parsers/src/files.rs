//! What people give the command line.

use std::time::SystemTime;

use serde::de::IgnoredAny;

use crate::input::operations::Operations;
use crate::input::text;

pub(crate) fn json_lines(bytes: &[u8]) -> bool {
    let (mut operations, mut line) = (Operations::new(bytes).unwrap(), 1);
    loop {
        match operations.next() {
            Ok(Some(entry)) => {
                assert!(entry.line >= line);
                line = entry.line;
                serde_json::from_str::<IgnoredAny>(&entry.operation.payload).unwrap();
            }
            Ok(None) => return true,
            Err(error) => {
                assert!(error.to_string().starts_with("line "), "{error:#}");
                return false;
            }
        }
    }
}

pub(crate) fn text(bytes: &[u8]) -> bool {
    let marked = format!("\u{feff}x{}", String::from_utf8_lossy(bytes).replace('\0', ""));
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let utf16: Vec<u8> = marked.encode_utf16().flat_map(unit).collect();
        assert_eq!(text::read(&utf16[..]).unwrap(), marked['\u{feff}'.len_utf8()..]);
    }
    let read = text::read(bytes);
    // A NUL is refused, and these two bytes may start UTF-16's byte order mark.
    if !bytes.contains(&0) && !matches!(bytes, [0xfe | 0xff, ..]) {
        let as_utf8 =
            str::from_utf8(bytes).map(|text| text.strip_prefix('\u{feff}').unwrap_or(text));
        assert_eq!(read.as_deref().ok(), as_utf8.ok());
    }
    read.inspect_err(|error| assert!(error.to_string().starts_with("line "), "{error}")).is_ok()
}

/// Stands in for the producer's builder, which parses nothing and would bring in sqlx.
pub(crate) struct Operation {
    payload: String,
}

impl Operation {
    pub(crate) fn bytes(_kind: String, _id: String, payload: String) -> Self {
        Self { payload }
    }

    pub(crate) fn content_type(self, _: &str) -> Self {
        self
    }

    pub(crate) fn ordering_key(self, _: String) -> Self {
        self
    }

    pub(crate) fn not_before(self, _: SystemTime) -> Self {
        self
    }

    pub(crate) fn header(self, _name: String, _value: String) -> Self {
        self
    }
}
