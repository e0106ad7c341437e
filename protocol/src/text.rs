//! Makes text from outside safe to store, by limiting its length and replacing what PostgreSQL
//! refuses.

/// The most error text that is kept for one failure.
pub const MAX_ERROR_BYTES: usize = 4096;

const MAX_SHAPE_BYTES: usize = 160;

/// The longest prefix that fits in `limit` bytes and splits no character.
pub fn prefix(text: &str, limit: usize) -> &str {
    &text[..text.floor_char_boundary(limit)]
}

/// At most `limit` bytes of the text, with NUL shown as `␀` and a cut shown as `…`.
pub fn storable(text: &str, limit: usize) -> String {
    let mut kept = prefix(text, limit).replace('\0', "␀");
    if text.len() > limit || kept.len() > limit {
        kept.truncate(kept.floor_char_boundary(limit.saturating_sub('…'.len_utf8())));
        kept.push('…');
    }
    kept
}

/// Whether printing the character could move the cursor, break the line or reverse its direction.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// An error's text, ready to store.
pub fn error(text: &str) -> String {
    storable(text, MAX_ERROR_BYTES)
}

/// The first line of an error, with `#` in place of each word that holds a digit. Errors that
/// differ only in an order number or an amount then fall into one group.
pub fn shape(error: &str) -> String {
    let words = error.lines().next().unwrap_or_default().split_whitespace();
    let masked =
        words.map(|word| if word.contains(|c: char| c.is_ascii_digit()) { "#" } else { word });
    storable(&masked.collect::<Vec<_>>().join(" "), MAX_SHAPE_BYTES)
}

/// Writes an error and each of its causes on one line.
pub fn chain(error: &(dyn std::error::Error + 'static)) -> String {
    let mut line = error.to_string();
    for cause in std::iter::successors(error.source(), |cause| cause.source()) {
        let cause = cause.to_string();
        if !line.contains(&cause) {
            line = format!("{line}: {cause}");
        }
    }
    line
}

/// Removes a UTF-8 byte order mark. Editors and .NET put one before JSON, and parsers refuse it.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_never_splits_a_character_or_passes_the_limit() {
        for padding in 0..12 {
            let kept = storable(&format!("{}\0🦀🦀🦀", "x".repeat(padding)), 12);
            assert!(kept.len() <= 12 && kept.ends_with('…') && !kept.contains('\0'), "{kept:?}");
        }
        assert_eq!(storable("a\0b", 12), "a␀b");
    }

    #[test]
    fn one_cause_has_one_shape() {
        assert_eq!(shape("no price for order-17 (EUR)\nat line 3"), "no price for # (EUR)");
        assert_ne!(shape("no price for order-17"), shape("no stock for order-17"));
    }
}
