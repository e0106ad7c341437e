//! The layout of JSON: its spacing, line ends and byte order mark, which depend on who saved it.

use serde::de::IgnoredAny;

use super::records::Quotes;

/// Removes all white space outside its strings.
pub(super) fn compact(json: &str) -> String {
    let mut quotes = Quotes::default();
    json.chars().filter(|next| quotes.advance(*next) || !next.is_ascii_whitespace()).collect()
}

/// Whether both are JSON, and differ in nothing but layout.
pub(crate) fn is_same_json(one: &[u8], other: &[u8]) -> bool {
    let compacted = |bytes| {
        let json = str::from_utf8(bytes).ok()?.trim_start_matches('\u{feff}');
        serde_json::from_str::<IgnoredAny>(json).ok().map(|_| compact(json))
    };
    compacted(one).is_some_and(|one| Some(one) == compacted(other))
}

#[cfg(test)]
mod tests {
    use super::is_same_json;

    #[test]
    fn only_layout_is_overlooked() {
        let is_same = |one: &str, other: &str| is_same_json(one.as_bytes(), other.as_bytes());
        assert!(is_same(r#"{"a": [1, "b c"]}"#, "\u{feff}{\r\n\t\"a\":[1,\"b c\"]}\n"));
        let others = [(r#""a b""#, r#""ab""#), ("12", "1 2"), ("1.0", "1"), ("a b", "ab")];
        assert_eq!(others.map(|(one, other)| is_same(one, other)), [false; 4]);
    }
}
