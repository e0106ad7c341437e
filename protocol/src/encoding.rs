//! Says why a message's bytes are not JSON, when its publisher has declared a character set or a
//! compression. Onceward never converts a payload, so this only makes an error clear.

use serde_json::value::RawValue;

use crate::properties::Properties;
use crate::text::without_bom;

/// The headers in which Celery and Rebus name a compression.
const COMPRESSION_HEADERS: [&str; 2] = ["compression", "rbs2-content-encoding"];
/// The headers in which NServiceBus, Rebus and Knative repeat the content type.
const CONTENT_TYPE_HEADERS: [&str; 3] =
    ["NServiceBus.ContentType", "rbs2-content-type", "content-type"];

/// What the payload seems to be instead. `None` if it is JSON, even with a mistake in it, or if
/// nothing says what else it is.
pub fn why_not_json(
    properties: &Properties,
    content_type: Option<&str>,
    payload: &[u8],
) -> Option<String> {
    if serde_json::from_slice::<&RawValue>(without_bom(payload)).is_ok() {
        return None;
    }
    // This is neither compressed nor in another character set, so its syntax is what is wrong.
    let text = str::from_utf8(without_bom(payload)).unwrap_or_default();
    if text.trim_start().starts_with(['{', '[']) && !text.contains('\0') {
        return None;
    }
    let compression = |name| Some((name, properties.header(name).filter(|it| !is_plain(it))?));
    if let Some((header, method)) = COMPRESSION_HEADERS.into_iter().find_map(compression) {
        return Some(format!("it is compressed, with the header {header} = {method:?}"));
    }
    if let Some(name) = properties.content_encoding.as_deref().filter(|name| !is_plain(name)) {
        return Some(format!("its content_encoding is {name:?}"));
    }
    let in_headers = CONTENT_TYPE_HEADERS.into_iter().filter_map(|name| properties.header(name));
    let mut content_types = content_type.map(String::from).into_iter().chain(in_headers);
    if let Some(name) = content_types.find_map(|it| charset(&it)) {
        return Some(format!("its character set is {name:?}"));
    }
    match payload {
        [0x1f, 0x8b, ..] => Some("it is compressed with gzip".to_owned()),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{' | b'[', 0, ..] | [0, b'{' | b'[', ..] => {
            Some("it is in UTF-16".to_owned())
        }
        _ => content_type
            .filter(|name| !name.to_ascii_lowercase().contains("json"))
            .map(|name| format!("its content type is {name:?}")),
    }
}

/// Celery and Spring put a character set where the compression belongs, so this takes either.
fn is_plain(name: &str) -> bool {
    ["", "utf-8", "utf8", "us-ascii", "binary", "identity"].contains(&&*name.to_ascii_lowercase())
}

fn charset(content_type: &str) -> Option<String> {
    let parameters = content_type.split(';').filter_map(|parameter| parameter.split_once('='));
    let mut charsets = parameters.filter(|(name, _)| name.trim().eq_ignore_ascii_case("charset"));
    let name = charsets.next()?.1.trim().trim_matches('"');
    (!is_plain(name)).then(|| name.to_owned())
}
