//! The result of an operation, as both sides store it: JSON text of a bounded size.

use serde_json::value::RawValue;

use crate::text;

/// The largest result that is stored whole.
pub const MAX_RESULT_BYTES: usize = 64 << 10;

/// A JSON result. If it was too large, its first part is kept as a JSON string and `cut` is set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredResult {
    /// Valid JSON, kept as text so that no number loses precision.
    pub json: String,
    /// Whether only the first part was kept.
    pub cut: bool,
}

impl StoredResult {
    /// Keeps valid JSON as it is written, and anything else as a JSON string.
    pub fn new(text: String) -> Self {
        match text.len() <= MAX_RESULT_BYTES && serde_json::from_str::<&RawValue>(&text).is_ok() {
            true => Self { json: text, cut: false },
            false => Self::string(&text),
        }
    }

    /// Keeps the text as a JSON string.
    pub fn string(text: &str) -> Self {
        let mut kept = text::prefix(text, MAX_RESULT_BYTES);
        loop {
            let json = serde_json::Value::from(kept).to_string();
            if json.len() <= MAX_RESULT_BYTES {
                return Self { json, cut: kept.len() < text.len() };
            }
            // Escaping has made it too long, so shorten the text in proportion and try again.
            kept = text::prefix(kept, kept.len() * (MAX_RESULT_BYTES - 2) / json.len());
        }
    }

    /// The result as raw JSON, for embedding in a larger document.
    pub fn raw(&self) -> Option<Box<RawValue>> {
        RawValue::from_string(self.json.clone()).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_is_kept_as_written_and_other_text_becomes_a_string() {
        let exact = r#"{"b": 1e2, "a": 12345678901234567890123}"#;
        assert_eq!(StoredResult::new(exact.into()).json, exact);
        assert_eq!(StoredResult::new("ok\0".into()).json, r#""ok\u0000""#);
    }

    #[test]
    fn an_oversized_result_is_cut_flagged_and_still_json() {
        for filler in ["x", "\u{1}", "🦀"] {
            let result = StoredResult::new(format!("[\"{}\"]", filler.repeat(70_000)));
            assert!(result.cut && result.json.len() <= MAX_RESULT_BYTES);
            assert!(result.json.len() > MAX_RESULT_BYTES / 2);
            assert!(serde_json::from_str::<String>(&result.json).unwrap().starts_with("[\""));
        }
    }
}
