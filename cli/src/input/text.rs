//! The one place that decodes text: UTF-8 or UTF-16, with or without a byte order mark.
//!
//! It never guesses a code page and never replaces a character, since either would change an ID
//! or a payload in silence.

use std::io::{self, BufReader, Bytes, Chain, Cursor, ErrorKind, Read};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Utf8,
    Utf16 { is_big_endian: bool },
    Utf32,
}

impl Encoding {
    /// Without a mark, the NULs beside the first two ASCII characters tell.
    fn of(start: &[u8]) -> Self {
        match start {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, ..] | [_, 0, 0, 0, ..] => Self::Utf32,
            [0xff, 0xfe, ..] | [_, 0, _, 0, ..] => Self::Utf16 { is_big_endian: false },
            [0xfe, 0xff, ..] | [0, _, 0, _, ..] => Self::Utf16 { is_big_endian: true },
            _ => Self::Utf8,
        }
    }
}

pub(crate) fn is_utf16(start: &[u8]) -> bool {
    matches!(Encoding::of(start), Encoding::Utf16 { .. })
}

/// All of a text, without its byte order mark.
pub(crate) fn read(source: impl Read) -> io::Result<String> {
    let (mut text, mut all) = (Text::new(source)?, String::new());
    while let Some(character) = text.next()? {
        all.push(character);
    }
    Ok(all.trim_start_matches('\u{feff}').to_owned())
}

/// A text's characters, read as they are needed.
pub(super) struct Text<R> {
    bytes: Bytes<BufReader<Chain<Cursor<Vec<u8>>, R>>>,
    encoding: Encoding,
    line: u64,
    previous: char,
}

impl<R: Read> Text<R> {
    pub(super) fn new(mut source: R) -> io::Result<Self> {
        let mut start = Vec::new();
        source.by_ref().take(4).read_to_end(&mut start)?;
        let encoding = Encoding::of(&start);
        let bytes = BufReader::new(Cursor::new(start).chain(source)).bytes();
        Ok(Self { bytes, encoding, line: 1, previous: '\0' })
    }

    pub(super) fn is_utf16(&self) -> bool {
        matches!(self.encoding, Encoding::Utf16 { .. })
    }

    /// The line of the next character.
    pub(super) fn line(&self) -> u64 {
        self.line
    }

    pub(super) fn next(&mut self) -> io::Result<Option<char>> {
        let Some(first) = self.bytes.next().transpose()? else { return Ok(None) };
        let character = match self.encoding {
            Encoding::Utf8 => self.utf8(first)?,
            Encoding::Utf16 { is_big_endian } => self.utf16(first, is_big_endian)?,
            Encoding::Utf32 => return Err(self.undecodable()),
        };
        if character == '\r' || (character == '\n' && self.previous != '\r') {
            self.line += 1;
        }
        self.previous = character;
        Ok(Some(character))
    }

    fn utf8(&mut self, first: u8) -> io::Result<char> {
        // UTF-16's NULs or its mark, as PowerShell's `>>` appends them to any file.
        if first == 0 || (first >= 0xfe && self.continuation()? == first ^ 1) {
            return Err(self.mixed());
        }
        if first.is_ascii() {
            return Ok(first.into());
        }
        let (mut bytes, length) = ([first; 4], first.leading_ones().min(4) as usize);
        for byte in &mut bytes[1..length] {
            *byte = self.continuation()?;
        }
        let decoded = str::from_utf8(&bytes[..length]).ok().and_then(|text| text.chars().next());
        decoded.ok_or_else(|| self.undecodable())
    }

    fn utf16(&mut self, first: u8, is_big_endian: bool) -> io::Result<char> {
        let unit = if is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let high = unit([first, self.continuation()?]);
        if let Some(character) = char::from_u32(high.into()) {
            return Ok(character);
        }
        let low = unit([self.continuation()?, self.continuation()?]);
        let decoded = char::decode_utf16([high, low]).next().and_then(Result::ok);
        decoded.ok_or_else(|| self.undecodable())
    }

    /// Refuses a character that is really the first two bytes of JSON in UTF-8.
    pub(super) fn check_for_utf8(&self, character: char) -> io::Result<()> {
        let Encoding::Utf16 { is_big_endian } = self.encoding else { return Ok(()) };
        let bytes = if is_big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
        match u16::try_from(character).map(bytes) {
            Ok([b'{' | b'[', 1..=0xff] | [0xef, 0xbb]) => Err(self.mixed()),
            _ => Ok(()),
        }
    }

    fn mixed(&self) -> io::Error {
        self.refusal(match self.encoding {
            Encoding::Utf8 => {
                "looks like UTF-16, by a NUL or its mark, amid UTF-8: mixed encodings"
            }
            _ => "looks like UTF-8 and those before it UTF-16: mixed encodings",
        })
    }

    fn continuation(&mut self) -> io::Result<u8> {
        self.bytes.next().unwrap_or_else(|| Err(self.undecodable()))
    }

    fn undecodable(&self) -> io::Error {
        self.refusal(match self.encoding {
            Encoding::Utf8 => "is not UTF-8, and its code page cannot be known",
            Encoding::Utf16 { .. } => "has half of a UTF-16 character",
            Encoding::Utf32 => "is UTF-32, or not text",
        })
    }

    fn refusal(&self, problem: &str) -> io::Error {
        let words = format!("line {} {problem}; save the file as UTF-8", self.line);
        io::Error::new(ErrorKind::InvalidData, words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let clean = "a é\r\n€ 🦀";
        for text in [clean.to_owned(), format!("\u{feff}{clean}")] {
            let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
            let forms: [Vec<u8>; 3] =
                [text.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
            for form in forms {
                assert_eq!(read(&form[..]).unwrap(), clean);
            }
        }
    }

    #[test]
    fn what_cannot_be_decoded_is_refused_with_its_line() {
        let refusal = |bytes: &[u8]| read(bytes).unwrap_err().to_string();
        assert!(refusal(b"a\r\nb\ncaf\xe9\n\n").starts_with("line 3 is not UTF-8"));
        assert!(refusal(b"\xff\xfea\0\n\0\x3e\xd8").starts_with("line 2 has half"));
        assert!(refusal(b"\xff\xfe\0\0a\0\0\0").starts_with("line 1 is UTF-32"));
    }
}
