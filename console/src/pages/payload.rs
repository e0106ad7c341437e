//! A payload on a page: pretty, raw or in hex. Numbers, key order and repeated keys stay as sent.

use maud::{Markup, html};
use serde::de::IgnoredAny;

use super::widgets::{card, counted, tabs};
use crate::input::Params;

const SHOWN_BYTES: usize = 64 * 1024;
const HEX_BYTES: usize = 4 * 1024;
const HEX_LINE: usize = 16;
/// Indentation stops growing at this depth, or a deeply nested payload would be mostly white space.
const DEEPEST_INDENT: usize = 24;

/// `path` and `params` are those of the page. Its `view` parameter chooses among the three views.
pub(super) fn show(bytes: &[u8], path: &str, params: &Params, download: &str) -> Markup {
    let text = str::from_utf8(bytes).ok();
    let json = text.map(|text| text.trim_start_matches('\u{feff}'));
    let json = json.filter(|json| serde_json::from_str::<IgnoredAny>(json).is_ok());
    let views = [("Pretty", json.is_some()), ("Raw", text.is_some()), ("Hex", true)];
    let views: Vec<&str> = views.into_iter().filter(|view| view.1).map(|view| view.0).collect();
    let view = views.iter().find(|view| params.get("view") == Some(view)).unwrap_or(&views[0]);
    let start = |text| onceward_protocol::text::prefix(text, SHOWN_BYTES);
    let (shown, limit) = match (*view, json, text) {
        ("Pretty", Some(json), _) => (pretty(start(json)), SHOWN_BYTES),
        ("Raw", _, Some(text)) => (html! { (start(text)) }, SHOWN_BYTES),
        _ => (html! { (hex_lines(&bytes[..bytes.len().min(HEX_BYTES)])) }, HEX_BYTES),
    };
    let tools = html! {
        div.row {
            span.soft { (counted(bytes.len() as i64, ["byte", "bytes"])) }
            (tabs(views.iter().map(|name| (*name, params.with("view", name).link(path), name == view))))
            a.button href=(download) download { "Download" }
        }
    };
    let body = html! {
        @if bytes.is_empty() { p.empty { "The payload is empty." } } @else { pre #payload tabindex="0" { code { (shown) } } }
        @if bytes.len() > limit { p.end.soft { "These are the first " (limit / 1024) " KiB. The download has it all." } }
    };
    card("Payload", tools, body)
}

/// Indents and colours JSON, which may be cut short. Only its white space changes.
fn pretty(json: &str) -> Markup {
    let tokens = tokens(json);
    let (mut depth, mut markup) = (0_usize, String::new());
    for (index, &token) in tokens.iter().enumerate() {
        let (before, after) =
            (index.checked_sub(1).map(|index| tokens[index]), tokens.get(index + 1).copied());
        let (opened, closes) = (matches!(before, Some("{" | "[")), matches!(token, "}" | "]"));
        depth = (depth + usize::from(opened)).saturating_sub(usize::from(closes));
        let class = match token {
            "{" | "}" | "[" | "]" | "," | ":" => None,
            _ if after == Some(":") => Some("name"),
            _ if token.starts_with('"') => Some("string"),
            _ => Some("literal"),
        };
        let piece = html! {
            @if opened != closes || before == Some(",") { "\n" ("  ".repeat(depth.min(DEEPEST_INDENT))) }
            @if before == Some(":") { " " }
            @if let Some(class) = class { span.(class) { (token) } } @else { (token) }
        };
        markup += &piece.0;
    }
    maud::PreEscaped(markup)
}

fn tokens(mut json: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    loop {
        json = json.trim_ascii_start();
        let end = match json.as_bytes().first() {
            None => return tokens,
            Some(b'{' | b'}' | b'[' | b']' | b',' | b':') => Some(1),
            Some(b'"') => {
                let mut is_escaped = true;
                let closing = json.bytes().position(|byte| {
                    let closes = byte == b'"' && !is_escaped;
                    is_escaped = byte == b'\\' && !is_escaped;
                    closes
                });
                closing.map(|index| index + 1)
            }
            Some(_) => json.find([',', '}', ']', ' ', '\t', '\r', '\n']),
        };
        let (token, rest) = json.split_at(end.unwrap_or(json.len()));
        tokens.push(token);
        json = rest;
    }
}

fn hex_lines(bytes: &[u8]) -> String {
    let line = |(number, bytes): (usize, &[u8])| {
        let digits: Vec<_> = bytes.chunks(2).map(hex::encode).collect();
        let letters: String = bytes
            .iter()
            .map(|&byte| if matches!(byte, b' '..=b'~') { byte as char } else { '.' })
            .collect();
        format!("{:04x}  {:39}  {letters}\n", number * HEX_LINE, digits.join(" "))
    };
    bytes.chunks(HEX_LINE).enumerate().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pretty_json_keeps_every_token_as_it_was_sent() {
        let markup = pretty(r#"{"b":1e2 ,"b":[],"a":["x\\\",{",null]}"#).0;
        let text: String =
            markup.split('<').map(|piece| piece.rsplit('>').next().unwrap()).collect();
        let expected =
            "{\n  \"b\": 1e2,\n  \"b\": [],\n  \"a\": [\n    \"x\\\\\\\",{\",\n    null\n  ]\n}";
        assert_eq!(text.replace("&quot;", "\""), expected);
    }
}
