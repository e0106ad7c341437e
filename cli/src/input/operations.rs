//! Reads a file of operations. An error names the line and the cause, and never quotes a payload.

use std::collections::BTreeMap;
use std::io::Read;

use anyhow::{Context, Result, anyhow, bail};
use onceward_producer::Operation;
use onceward_protocol::Time;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::layout::compact;
use super::records::{Record, Records};
use super::text::Text;

pub(crate) struct Operations<R> {
    records: Records<R>,
    has_joined_lines: bool,
}

/// An operation, with the line on which it starts and the size of its JSON.
pub(crate) struct Entry {
    pub(crate) line: u64,
    pub(crate) size: usize,
    pub(crate) operation: Operation,
}

/// PowerShell and .NET write field names with capitals, so those are accepted too.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields<'a> {
    #[serde(borrow, rename = "type", alias = "Type")]
    kind: &'a RawValue,
    #[serde(borrow, alias = "Id", alias = "ID")]
    id: &'a RawValue,
    #[serde(borrow, alias = "Payload")]
    payload: &'a RawValue,
    #[serde(borrow, alias = "OrderingKey")]
    ordering_key: Option<&'a RawValue>,
    #[serde(borrow, alias = "NotBefore")]
    not_before: Option<&'a RawValue>,
    #[serde(borrow, alias = "Headers")]
    headers: Option<&'a RawValue>,
}

impl<R: Read> Operations<R> {
    pub(crate) fn new(source: R) -> Result<Self> {
        Ok(Self { records: Records::new(Text::new(source)), has_joined_lines: false })
    }

    pub(crate) fn next(&mut self) -> Result<Option<Entry>> {
        let Some(record) = self.records.next()? else { return Ok(None) };
        let operation = self.parse(&record).with_context(|| format!("line {}", record.line))?;
        Ok(Some(Entry { line: record.line, size: record.json.len(), operation }))
    }

    /// Describes how the payloads read so far differ from their bytes in the file.
    pub(crate) fn changes(&self) -> impl Iterator<Item = &'static str> {
        let changes = [
            (self.records.text.is_utf16(), "the payloads were converted from UTF-16 to UTF-8"),
            (self.has_joined_lines, "payloads that span lines were taken without their layout"),
        ];
        changes.into_iter().filter_map(|(is_made, change)| is_made.then_some(change))
    }

    fn parse(&mut self, record: &Record) -> Result<Operation> {
        let fields: Fields<'_> =
            serde_json::from_str(&record.json).map_err(|error| explain(record, &error))?;
        let payload = without_layout(fields.payload.get());
        self.has_joined_lines |= payload.len() != fields.payload.get().len();
        let (kind, id) = (name("type", fields.kind)?, name("id", fields.id)?);
        let mut operation = Operation::bytes(kind, id, payload).content_type("application/json");
        if let Some(key) = fields.ordering_key {
            operation = operation.ordering_key(name("ordering_key", key)?);
        }
        if let Some(time) = fields.not_before {
            let time: Time = serde_json::from_str(time.get()).ok().context(
                r#"not_before must be a time with its offset, such as "2026-09-01T10:00:00Z""#,
            )?;
            operation = operation.not_before(time.into());
        }
        let headers: BTreeMap<String, String> =
            serde_json::from_str(fields.headers.map_or("{}", RawValue::get))
                .ok()
                .context("headers must be an object of strings")?;
        Ok(headers.into_iter().fold(operation, |all, (name, value)| all.header(name, value)))
    }
}

/// Leaves a payload on one line as it is, and compacts any other. Indentation and line ends depend on
/// how the file was saved, and would make two copies of the same export conflict.
fn without_layout(json: &str) -> String {
    if json.contains(['\r', '\n']) { compact(json) } else { json.to_owned() }
}

/// Reads a field that is a string, or a whole number of any size, whose digits it keeps.
fn name(field: &str, value: &RawValue) -> Result<String> {
    let json = value.get();
    let digits = json.strip_prefix('-').unwrap_or(json);
    if digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Ok(json.to_owned());
    }
    if digits.starts_with(|first: char| first.is_ascii_digit()) {
        bail!(
            "the {field} {json:.40} has a fraction or an exponent, so a spreadsheet may have rounded it; write it in full, or in quotes"
        );
    }
    serde_json::from_str(json).map_err(|_| anyhow!("the {field} must be text or a whole number"))
}

fn explain(record: &Record, error: &serde_json::Error) -> anyhow::Error {
    let message = error.to_string();
    // serde_json counts lines from the start of the record, and people from the start of the file.
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let line = record.line + (error.line() as u64).saturating_sub(1);
    if error.is_eof() && record.is_truncated {
        anyhow!("the operation is over the limit of 8 MiB; send a reference to the data")
    } else if error.is_eof() {
        anyhow!("the operation that starts here never ends; is the file cut short?")
    } else if error.is_data() {
        anyhow!("{cause}")
    } else if line == record.line {
        anyhow!("not valid JSON: {cause}")
    } else {
        anyhow!("not valid JSON: {cause}, noticed on line {line}")
    }
}
