//! Splits JSON Lines, or a JSON array, into its objects, and holds only one in memory at a time.
//!
//! serde_json's own stream can neither step through an array nor bound a value's size.

use std::io::Read;

use anyhow::{Result, bail};
use onceward_protocol::identity::MAX_PAYLOAD_BYTES;

use super::text::Text;

/// The largest payload, and room for the other fields.
const MAX_RECORD_BYTES: usize = MAX_PAYLOAD_BYTES + (64 << 10);

/// The text of one object, which has yet to be parsed.
pub(super) struct Record {
    /// The line on which it starts.
    pub(super) line: u64,
    pub(super) json: String,
    /// Whether the object is over the size limit, so that `json` is only its start.
    pub(super) is_truncated: bool,
}

pub(super) struct Records<R> {
    pub(super) text: Text<R>,
    /// The line on which the open array began.
    array: Option<u64>,
}

impl<R: Read> Records<R> {
    pub(super) fn new(text: Text<R>) -> Self {
        Self { text, array: None }
    }

    pub(super) fn next(&mut self) -> Result<Option<Record>> {
        while let Some(character) = self.text.next()? {
            let line = self.text.line();
            match character {
                '{' => return self.object(line).map(Some),
                '[' if self.array.is_none() => self.array = Some(line),
                ']' if self.array.is_some() => self.array = None,
                // Files that were joined have a byte order mark each, and DOS ends one with Ctrl-Z.
                ',' | '\u{feff}' | '\u{1a}' => {}
                _ if character.is_whitespace() => {}
                _ if self.text.is_utf16() && !character.is_ascii() => bail!(
                    "line {line} is not UTF-16 like the lines before it; save the whole file as UTF-8"
                ),
                _ => {
                    bail!(
                        r#"line {line}: found {character:?} where an operation should start; write each as {{"type": ..., "id": ..., "payload": ...}}"#
                    )
                }
            }
        }
        if let Some(line) = self.array {
            bail!("line {line}: the array that starts here never ends; is the file cut short?");
        }
        Ok(None)
    }

    /// Reads up to the closing brace. Stops early at the size limit, or at a line end inside a string.
    fn object(&mut self, line: u64) -> Result<Record> {
        let mut json = String::from('{');
        let (mut depth, mut quotes) = (1_usize, Quotes::default());
        while depth > 0 && json.len() <= MAX_RECORD_BYTES {
            let Some(character) = self.text.next()? else { break };
            json.push(character);
            match (quotes.advance(character), character) {
                (true, '\r' | '\n') => break,
                (false, '{') => depth += 1,
                (false, '}') => depth -= 1,
                _ => {}
            }
        }
        Ok(Record { line, is_truncated: json.len() > MAX_RECORD_BYTES, json })
    }
}

/// Tracks whether a position in JSON text is inside a string.
#[derive(Default)]
pub(super) struct Quotes {
    are_open: bool,
    is_escaped: bool,
}

impl Quotes {
    /// Takes the next character, and says whether a string is open after it.
    pub(super) fn advance(&mut self, character: char) -> bool {
        self.are_open ^= character == '"' && !self.is_escaped;
        self.is_escaped = self.are_open && character == '\\' && !self.is_escaped;
        self.are_open
    }
}
