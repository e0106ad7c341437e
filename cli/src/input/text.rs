//! Decodes text. A byte order mark chooses UTF-8 or UTF-16, and text without one must be UTF-8.
//!
//! No encoding is guessed and no character is replaced, since either would silently change an ID
//! or a payload.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

/// Whether the bytes start with UTF-16's byte order mark, or with a NUL beside a first character.
pub(super) fn is_utf16(start: &[u8]) -> bool {
    Encoding::for_bom(start).is_some_and(|(encoding, _)| encoding != UTF_8)
        || matches!(start, [0, 1..=0x7f, ..] | [1..=0x7f, 0, ..])
}

/// Reads a whole text, without its byte order mark.
pub(crate) fn read(source: impl Read) -> io::Result<String> {
    let mut text = Text::new(source);
    std::iter::from_fn(|| text.next().transpose()).collect()
}

/// Gives a text's characters one at a time, so that a file of any size fits in memory.
pub(super) struct Text<R> {
    source: BufReader<R>,
    decoder: Decoder,
    decoded: String,
    /// How many bytes of `decoded` have been given out.
    position: usize,
    is_at_end: bool,
    is_malformed: bool,
    line: u64,
    previous: char,
}

impl<R: Read> Text<R> {
    pub(super) fn new(source: R) -> Self {
        Self {
            source: BufReader::new(source),
            decoder: UTF_8.new_decoder(),
            decoded: String::with_capacity(16 << 10),
            position: 0,
            is_at_end: false,
            is_malformed: false,
            line: 1,
            previous: '\0',
        }
    }

    pub(super) fn is_utf16(&self) -> bool {
        self.decoder.encoding() != UTF_8
    }

    /// The line of the next character.
    pub(super) fn line(&self) -> u64 {
        self.line
    }

    pub(super) fn next(&mut self) -> io::Result<Option<char>> {
        while self.position == self.decoded.len() && !self.is_at_end && !self.is_malformed {
            let bytes = self.source.fill_buf()?;
            self.decoded.clear();
            (self.position, self.is_at_end) = (0, bytes.is_empty());
            let (result, length) = (self.decoder).decode_to_string_without_replacement(
                bytes,
                &mut self.decoded,
                self.is_at_end,
            );
            self.is_malformed = matches!(result, DecoderResult::Malformed(..));
            self.source.consume(length);
        }
        let problem = match self.decoded[self.position..].chars().next() {
            Some('\0') => {
                "has a NUL, so it may be UTF-16 without a byte order mark, or UTF-32".into()
            }
            Some(character) => {
                self.line +=
                    u64::from(character == '\r' || (character == '\n' && self.previous != '\r'));
                (self.position, self.previous) = (self.position + character.len_utf8(), character);
                return Ok(Some(character));
            }
            None if self.is_malformed => format!("is not {}", self.decoder.encoding().name()),
            None => return Ok(None),
        };
        let message = format!("line {} {problem}; save the whole file as UTF-8", self.line);
        Err(io::Error::new(ErrorKind::InvalidData, message))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_chooses_the_encoding() {
        let clean = "a é\r\n€ 🦀".repeat(3000);
        let marked = format!("\u{feff}{clean}");
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
        let forms: [Vec<u8>; 4] = [
            clean.clone().into(),
            marked.clone().into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        for form in forms {
            assert!(read(&form[..]).unwrap() == clean);
        }
    }

    #[test]
    fn what_cannot_be_decoded_is_refused_with_its_line() {
        let refusal = |bytes: &[u8]| read(bytes).unwrap_err().to_string();
        assert!(refusal(b"a\r\nb\ncaf\xe9\n\n").starts_with("line 3 is not UTF-8"));
        assert!(refusal(b"\xff\xfea\0\n\0\x3e\xd8").starts_with("line 2 is not UTF-16"));
        assert!(refusal(b"\xff\xfe\0\0a\0\0\0").contains("UTF-32"));
        assert!(refusal(b"a\0b\0").contains("UTF-16 without a byte order mark"));
    }
}
