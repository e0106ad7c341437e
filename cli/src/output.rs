//! Everything that commands print goes through here. Control characters are escaped, so that text
//! from a message cannot move the cursor, recolour the terminal or reverse a line.

use std::fmt::Write as _;
use std::io::{self, Write};

use anyhow::Result;
use comfy_table::{ContentArrangement, Table, presets};
pub(crate) use onceward_admin::text::{counted, joined, time};
use onceward_admin::text::{escape_unprintable, json_line};
use onceward_protocol::text;
use serde::Serialize;

const TABLE_ROWS: i64 = 50;
const PAGE: i64 = 500;
const CELL_BYTES: usize = 300;

#[derive(Clone, Copy)]
pub(crate) struct Output {
    is_json: bool,
}

/// An item of a list.
pub(crate) trait Listed: Serialize {
    const COLUMNS: &[&str];

    /// Where the next page starts.
    fn key(&self) -> i64;

    fn rows(&self) -> Vec<Vec<String>>;
}

impl Output {
    pub(crate) fn new(is_json: bool) -> Self {
        Self { is_json }
    }

    pub(crate) fn is_json(self) -> bool {
        self.is_json
    }

    /// How many items of a list to print, given `--limit`.
    pub(crate) fn rows_for(self, limit: Option<i64>) -> i64 {
        limit.unwrap_or(if self.is_json { i64::MAX } else { TABLE_ROWS })
    }

    /// Prints a value as JSON, or else as the text that `words` makes.
    pub(crate) fn show(self, value: &impl Serialize, words: impl FnOnce() -> String) -> Result<()> {
        let text = if self.is_json { json_line(value)? } else { inert_lines(words().trim_end()) };
        Ok(writeln!(io::stdout(), "{text}")?)
    }

    /// Prints a short list as JSON, one item to a line, or else as the text that `words` makes.
    pub(crate) fn show_each(
        self,
        items: &[impl Serialize],
        words: impl FnOnce() -> String,
    ) -> Result<()> {
        match self.is_json {
            true => items.iter().try_for_each(|item| self.show(item, String::new)),
            false if items.is_empty() => self.show(&(), || "Nothing matches.".to_owned()),
            false => self.show(&(), words),
        }
    }

    /// Prints a whole list.
    pub(crate) fn rows<T: Listed>(self, items: &[T]) -> Result<()> {
        let lines = match (self.is_json, items.is_empty()) {
            (true, true) => return Ok(()),
            (true, false) => items.iter().map(json_line).collect::<Result<Vec<_>, _>>()?.join("\n"),
            (false, true) => "Nothing matches.".to_owned(),
            (false, false) => table(T::COLUMNS, items.iter().flat_map(T::rows)),
        };
        Ok(writeln!(io::stdout(), "{lines}")?)
    }

    /// Prints a list, fetched a page at a time: `page` takes the key to go on from, and a size.
    pub(crate) async fn list<T: Listed>(
        self,
        limit: Option<i64>,
        mut page: impl AsyncFnMut(Option<i64>, i64) -> sqlx::Result<Vec<T>>,
    ) -> Result<()> {
        let mut left = self.rows_for(limit);
        let mut before = None;
        loop {
            let items = page(before, left.min(PAGE)).await?;
            if before.is_none() || !items.is_empty() {
                self.rows(&items)?;
            }
            let Some(last) = items.last() else { return Ok(()) };
            (before, left) = (Some(last.key()), left - items.len() as i64);
            if left <= 0 {
                if !self.is_json && !page(before, 1).await?.is_empty() {
                    eprintln!("There are more. Narrow the filter, raise --limit or use --json.");
                }
                return Ok(());
            }
        }
    }
}

/// The text on one line, with its control characters spelled out.
pub(crate) fn inert(text: &str) -> String {
    escape_unprintable(text, |c| c.escape_default().to_string())
}

/// The same, except that line breaks are kept.
pub(crate) fn inert_lines(text: &str) -> String {
    text.split('\n').map(inert).collect::<Vec<_>>().join("\n")
}

/// An error for a table's cell: on one line, and without the traceback that follows a blank line.
pub(crate) fn first_paragraph(error: &str) -> String {
    let lines = error.trim_start().lines().map(str::trim).take_while(|line| !line.is_empty());
    Vec::from_iter(lines).join(" | ")
}

pub(crate) fn table(columns: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table
        .load_preset(presets::NOTHING)
        .set_content_arrangement(ContentArrangement::Dynamic)
        .set_header(columns);
    table.add_rows(rows.into_iter().map(|row| {
        row.iter().map(|cell| text::storable(&inert(cell), CELL_BYTES)).collect::<Vec<_>>()
    }));
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    table.trim_fmt()
}

/// Names and values, one to a line. Those that are not set are left out.
pub(crate) fn fields<const N: usize>(fields: [(&str, Option<String>); N]) -> String {
    let width = fields.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let mut lines = String::new();
    for (name, value) in fields {
        for (index, line) in value.iter().flat_map(|value| value.lines()).enumerate() {
            let _ =
                writeln!(lines, "{:width$}  {}", if index == 0 { name } else { "" }, inert(line));
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE: &str = "\u{1b}[2J\u{9b}31m\u{202e}\r\n";

    #[test]
    fn a_cell_has_an_errors_place_and_message_but_not_its_traceback() {
        let error =
            "KeyError in shop.py, submit: order[key]\r\nKeyError: 'total'\n\nTraceback:\n  File";
        assert_eq!(
            first_paragraph(error),
            "KeyError in shop.py, submit: order[key] | KeyError: 'total'"
        );
        assert_eq!(first_paragraph("\nout of stock"), "out of stock");
    }

    #[test]
    fn nothing_in_a_table_or_in_json_can_drive_a_terminal() {
        for printed in [table(&["id"], [vec![HOSTILE.to_owned()]]), json_line(&HOSTILE).unwrap()] {
            assert!(
                printed.chars().all(|c| c == '\n' || c.is_ascii() && !c.is_control()),
                "{printed:?}"
            );
        }
        assert_eq!(serde_json::from_str::<String>(&json_line(&HOSTILE).unwrap()).unwrap(), HOSTILE);
    }
}
