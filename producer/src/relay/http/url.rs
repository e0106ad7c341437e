//! Makes an operation's URL and idempotency key from a step's templates.
//!
//! Whoever enqueues an operation chooses its ID and headers. So a value is percent-encoded, and can
//! neither change the host nor leave its path segment or query parameter.

use hyper::header::HeaderValue;
use onceward_protocol::http::template::{Placeholder, Subject, Template};
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use url::{Position, Url};

/// The characters that a header cannot carry. `%` is escaped too, so that two IDs never share a key.
const ESCAPED_IN_KEY: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'%');
const ESCAPED_IN_QUOTED_KEY: &AsciiSet = &ESCAPED_IN_KEY.add(b'\\');
const ESCAPED_IN_URL: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

pub(crate) struct UrlTemplate {
    pub(crate) template: Template,
    /// The URL with a stand-in for each value. Its scheme, credentials and host are the real ones.
    pub(super) example: Url,
    /// The URL without its credentials and query, which may be secret.
    pub(super) label: String,
}

impl UrlTemplate {
    /// `setting` names the URL in an error.
    pub(crate) fn new(setting: &str, text: &str) -> Result<Self, String> {
        let template = Template::parse(text).map_err(|problem| format!("{setting}: {problem}"))?;
        let names = Vec::from_iter(template.placeholders().map(Placeholder::to_string));
        let stand_in = |index: usize| format!("onceward{index}placeholder");
        let mut indexes = 0..;
        let filled = template.fill(|_| Ok(stand_in(indexes.next().unwrap_or_default())))?;
        let misplaced = format!("{setting} may have placeholders only in its path and query");
        let example = Url::parse(&filled).map_err(|error| match names.is_empty() {
            true => format!("{setting} is not a URL: {error}"),
            false => format!("{setting} is not a URL: {error}; {misplaced}"),
        })?;
        if !matches!(example.scheme(), "http" | "https") {
            return Err(format!("{setting} must start with http:// or https://"));
        }
        let mut label = example.origin().ascii_serialization() + example.path();
        for (index, name) in names.iter().enumerate() {
            let target = &example[Position::BeforePath..Position::AfterQuery];
            let Some((before, _)) = target.split_once(&stand_in(index)) else {
                return Err(misplaced);
            };
            // A value would complete the escape, and `%2` with `e` is a dot.
            if before.bytes().rev().take(2).any(|byte| byte == b'%') {
                return Err(format!("{setting} has a stray % before {name}; write it as %25"));
            }
            label = label.replace(&stand_in(index), name);
        }
        Ok(Self { template, example, label })
    }

    pub(super) fn has(&self, placeholder: &Placeholder) -> bool {
        self.template.placeholders().any(|it| it == placeholder)
    }

    /// The URL for one operation, or why it has none. The reason never quotes a value.
    pub(crate) fn fill(&self, subject: &Subject, key: &str) -> Result<Url, String> {
        let filled =
            self.template.fill(|placeholder| match &*subject.value(placeholder, key)? {
                // URL parsers treat these as steps in the path even when they are escaped, so the
                // request would be about some other resource.
                "." | ".." => {
                    Err(format!("{placeholder} is \".\" or \"..\", which a URL cannot hold"))
                }
                value => Ok(utf8_percent_encode(value, ESCAPED_IN_URL).to_string()),
            })?;
        Url::parse(&filled).map_err(|error| error.to_string())
    }
}

pub(crate) struct KeyTemplate {
    pub(crate) template: Template,
    escaped: &'static AsciiSet,
}

impl KeyTemplate {
    pub(crate) fn new(text: &str) -> Result<Self, String> {
        let template = Template::parse(text).map_err(|problem| format!("key: {problem}"))?;
        let has = |wanted| template.placeholders().any(|it| *it == wanted);
        if has(Placeholder::Key) || !(has(Placeholder::Id) || has(Placeholder::Uuid)) {
            return Err("key must have {id} or {uuid}, so that each operation has its own, and \
                        cannot have {key}"
                .to_owned());
        }
        let literal = template.fill(|_| Ok("x".to_owned()))?;
        if !literal.is_ascii()
            || literal.trim() != literal
            || literal.parse::<HeaderValue>().is_err()
        {
            return Err("key must be printable ASCII, with no space at either end".to_owned());
        }
        let escaped = if literal.contains('"') { ESCAPED_IN_QUOTED_KEY } else { ESCAPED_IN_KEY };
        Ok(Self { template, escaped })
    }

    pub(crate) fn fill(&self, subject: &Subject) -> Result<String, String> {
        self.template
            .fill(|it| Ok(utf8_percent_encode(&subject.value(it, "")?, self.escaped).to_string()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn subject(id: &str) -> Subject {
        let headers = [("customer".to_owned(), id.to_owned())].into();
        Subject { sender: "orders".into(), id: id.into(), headers, ..Subject::default() }
    }

    #[test]
    fn a_value_stays_within_its_segment_or_parameter() {
        let text = "https://u:p@pay.example/c/{header.customer}/x?id={id}&token=t";
        let template = UrlTemplate::new("url", text).unwrap();
        assert_eq!(template.label, "https://pay.example/c/{header.customer}/x");
        for value in ["../b", "a/b", "a\\b", "?a=b&c", "#", "@b.example", "%2e%2e", "é \n", "..."]
        {
            let url = template.fill(&subject(value), "").unwrap();
            let segments = Vec::from_iter(url.path_segments().unwrap());
            let ["c", segment, "x"] = segments[..] else { panic!("{url}") };
            assert_eq!(percent_encoding::percent_decode_str(segment).decode_utf8().unwrap(), value);
            let pairs = Vec::from_iter(url.query_pairs().into_owned());
            assert_eq!(pairs, [("id".into(), value.into()), ("token".into(), "t".into())]);
            assert_eq!(url.host_str(), Some("pay.example"));
        }
        for value in [".", "..", ""] {
            assert!(template.fill(&subject(value), "").is_err(), "{value:?}");
        }
    }

    #[test]
    fn a_placeholder_outside_the_path_and_query_is_refused() {
        for text in [
            "https://{header.tenant}.pay.example/",
            "https://pay.example{id}",
            "https://pay.example:{id}/",
            "https://{id}:secret@pay.example/",
            "https:///{id}",
            "{id}://pay.example/",
            "https://pay.example/#{id}",
            "https://pay.example/%2{id}",
        ] {
            assert!(UrlTemplate::new("url", text).is_err(), "{text}");
        }
    }

    #[test]
    fn any_id_makes_a_key_that_a_header_can_carry() {
        let key = |template, id| KeyTemplate::new(template)?.fill(&subject(id));
        assert_eq!(key("{id}", "invoice-17/rev-3").unwrap(), "invoice-17/rev-3");
        assert_eq!(key("{sender}:{id}", "é 1%\r\n").unwrap(), "orders:%C3%A9%201%25%0D%0A");
        assert_eq!(key("\"{id}\"", "a\"\\").unwrap(), "\"a%22%5C\"");
        for template in ["fixed", "{sender}", "{key}{id}", "{id}\n", " {id}", "é{id}"] {
            assert!(key(template, "a").is_err(), "{template:?}");
        }
    }
}
