//! Values for statements that share a round trip, which PostgreSQL allows only without parameters.
//!
//! The server logs the text of a statement that fails, so these are never used for a payload, a
//! header, or a result that could quote one.

use std::fmt;

/// Text, or null. Whatever is not plain ASCII is written in hex, so that no setting of the session
/// can change where the literal ends.
pub(crate) struct Literal<'a>(pub(crate) Option<&'a str>);

/// Bytes, or null.
pub(crate) struct Bytes<'a>(pub(crate) Option<&'a [u8]>);

impl fmt::Display for Literal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |byte| matches!(byte, b' '..=b'~') && byte != b'\'' && byte != b'\\';
        match self.0 {
            None => f.write_str("null"),
            Some(text) if text.bytes().all(is_plain) => write!(f, "'{text}'"),
            Some(text) => write!(f, "convert_from({}, 'UTF8')", Bytes(Some(text.as_bytes()))),
        }
    }
}

impl fmt::Display for Bytes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            None => f.write_str("null"),
            Some(bytes) => write!(f, r"E'\\x{}'::bytea", hex::encode(bytes)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_text_is_written_as_it_is() {
        assert_eq!(Literal(None).to_string(), "null");
        assert_eq!(Literal(Some("a \"b\"; --")).to_string(), "'a \"b\"; --'");
        for (text, hex) in [("'", "27"), ("\\", "5c"), ("\n", "0a"), ("é", "c3a9")] {
            let expected = format!(r"convert_from(E'\\x{hex}'::bytea, 'UTF8')");
            assert_eq!(Literal(Some(text)).to_string(), expected);
        }
    }
}
