//! Cuts JSON Lines, or a JSON array, into its objects, holding one at a time.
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
    /// Where it starts.
    pub(super) line: u64,
    pub(super) json: String,
    /// It passed the limit, and this is only its start.
    pub(super) is_cut: bool,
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
                _ => {
                    self.text.check_for_utf8(character)?;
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

    /// Reads to the closing brace, or to where it is plain that there is none.
    fn object(&mut self, line: u64) -> Result<Record> {
        let mut json = String::from('{');
        let (mut depth, mut quotes) = (1_usize, Quotes::default());
        while depth > 0 && json.len() <= MAX_RECORD_BYTES {
            let Some(character) = self.text.next()? else { break };
            json.push(character);
            match (quotes.enclose(character), character) {
                (true, '\r' | '\n') => break,
                (false, '{') => depth += 1,
                (false, '}') => depth -= 1,
                _ => {}
            }
        }
        Ok(Record { line, is_cut: json.len() > MAX_RECORD_BYTES, json })
    }
}

/// Follows JSON text into and out of its strings.
#[derive(Default)]
pub(super) struct Quotes {
    are_open: bool,
    is_escaped: bool,
}

impl Quotes {
    /// Takes the next character, and says whether a string is open after it.
    pub(super) fn enclose(&mut self, character: char) -> bool {
        self.are_open ^= character == '"' && !self.is_escaped;
        self.is_escaped = self.are_open && character == '\\' && !self.is_escaped;
        self.are_open
    }
}
