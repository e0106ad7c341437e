//! Reads files in the forms in which people save them. Every file and pipe that the command reads
//! comes through here.

mod layout;
mod operations;
mod records;
mod text;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Result, ensure};
pub(crate) use onceward_admin::values::is_json;
use onceward_protocol::identity::MAX_PAYLOAD_BYTES;
use serde::de::IgnoredAny;

pub(crate) use self::layout::is_same_json;
pub(crate) use self::operations::Operations;
use self::text::is_utf16;
pub(crate) use self::text::read as text;
use crate::exit::usage;
use crate::output::inert;

/// A file, or standard input.
pub(crate) struct Source {
    pub(crate) name: String,
    /// The size in bytes, which is unknown for a pipe.
    pub(crate) size: Option<u64>,
    pub(crate) bytes: Box<dyn Read>,
}

impl Source {
    /// No name, or `-`, means standard input.
    pub(crate) fn open(file: Option<&Path>) -> Result<Self> {
        let Some(path) = file.filter(|file| *file != Path::new("-")) else {
            let name = "the input".to_owned();
            return Ok(Self { name, size: None, bytes: Box::new(io::stdin()) });
        };
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
        let size = file.metadata().ok().filter(|file| file.is_file()).map(|file| file.len());
        Ok(Self { name, size, bytes: Box::new(file) })
    }
}

/// Reads a payload, and keeps its bytes. The exception is JSON in UTF-16, which no receiver would
/// decode: that is converted to UTF-8 with a note, or refused if it has no byte order mark. With
/// `is_raw`, nothing is converted, and only the size is checked.
pub(crate) fn payload(file: Option<&Path>, is_json: bool, is_raw: bool) -> Result<Vec<u8>> {
    let Source { name, bytes, .. } = Source::open(file)?;
    // Read only enough to see that it is too large. UTF-16 can be twice the size of the result.
    let mut bytes = bytes.take(2 * MAX_PAYLOAD_BYTES as u64 + 4);
    let mut payload = Vec::new();
    bytes.read_to_end(&mut payload).map_err(|error| unreadable(&name, &error))?;
    let check_size = |is_within| {
        ensure!(
            is_within,
            "the payload is over the limit of {MAX_PAYLOAD_BYTES} bytes (8 MiB); send a reference to the data"
        );
        Ok(())
    };
    check_size(bytes.limit() > 0)?;
    // Empty input usually means that the command before the pipe failed. Sending it would use up the ID.
    let is_blank = || text(&payload[..]).is_ok_and(|text| text.trim().is_empty());
    if !is_raw && (payload.is_empty() || (is_json && is_blank())) {
        return Err(usage(format!("{name} is empty; give a payload, or --raw if that is meant")));
    }
    if is_json && !is_raw && is_utf16(&payload) && payload[..2].contains(&0) {
        return Err(usage(format!(
            "{name} looks like UTF-16 without a byte order mark; save it as UTF-8, or give --raw to keep its bytes"
        )));
    }
    let json = (is_json && !is_raw).then(|| {
        let text = text(&payload[..])?;
        serde_json::from_str::<IgnoredAny>(&text)?;
        Ok::<_, io::Error>(text)
    });
    let converted = json.as_ref().and_then(|json| json.as_ref().ok());
    if let Some(json) = converted.filter(|_| is_utf16(&payload)) {
        note(&format!(
            "{name} is JSON in UTF-16, and was converted to UTF-8; --raw keeps its bytes"
        ));
        payload = json.clone().into_bytes();
    }
    check_size(payload.len() <= MAX_PAYLOAD_BYTES)?;
    if let Some(Err(error)) = json {
        note(&format!("{name} is not JSON ({error}); its bytes are taken as they are"));
    }
    Ok(payload)
}

/// Reads a file that holds only a secret, and trims the white space around it.
pub(crate) fn secret(file: &Path) -> Result<String, String> {
    match File::open(file).and_then(text) {
        Ok(secret) if secret.trim().is_empty() => Err("is empty".to_owned()),
        Ok(secret) => Ok(secret.trim().to_owned()),
        Err(error) => Err(format!("cannot be read: {error}")),
    }
}

pub(crate) fn note(message: &str) {
    eprintln!("note: {}", inert(message));
}

fn unreadable(name: &str, error: &io::Error) -> anyhow::Error {
    usage(format!("cannot read {name}: {error}"))
}
