//! Turns the body of a response into a stored result.

use std::io::Read;

use encoding_rs::{Encoding, UTF_8};
use flate2::read::{MultiGzDecoder, ZlibDecoder};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::header::{CONTENT_ENCODING, CONTENT_TYPE, HeaderMap};
use mime::Mime;
use onceward_protocol::result::{MAX_RESULT_BYTES, StoredResult};

use super::lease::Lease;

/// Reads as much of the body as can be stored, and says whether that was all of it. The status has
/// already decided the outcome, so a body that breaks off is not an error.
pub(super) async fn read(mut body: Incoming, lease: Lease) -> (Vec<u8>, bool) {
    let mut bytes = Vec::new();
    loop {
        match lease.run(body.frame()).await {
            Some(Some(Ok(frame))) if bytes.len() <= MAX_RESULT_BYTES => {
                bytes.extend_from_slice(&frame.into_data().unwrap_or_default());
            }
            Some(None) => return (bytes, true),
            _ => return (bytes, false),
        }
    }
}

/// Makes a result of a body, by undoing its compression and decoding its text. A byte order mark
/// decides the character set, or else the `Content-Type` does, and the default is UTF-8.
pub(super) fn decode(
    headers: &HeaderMap,
    body: Vec<u8>,
    is_whole: bool,
) -> Result<Option<StoredResult>, &'static str> {
    let header = |name| headers.get(name)?.to_str().ok();
    let coding = header(CONTENT_ENCODING).unwrap_or_default().to_ascii_lowercase();
    let mut reader: Box<dyn Read> = match coding.as_str() {
        _ if body.is_empty() => Box::new(&*body),
        "gzip" | "x-gzip" => Box::new(MultiGzDecoder::new(&*body)),
        "deflate" => Box::new(ZlibDecoder::new(&*body)),
        coding
            if ["br", "zstd", "compress", "gzip", "deflate"]
                .iter()
                .any(|it| coding.contains(it)) =>
        {
            return Err("the body is not stored, because only plain gzip or deflate can be undone");
        }
        // Besides `identity`, servers put values such as `none` and `utf-8` here by mistake.
        _ => Box::new(&*body),
    };
    // The limit keeps a small compressed body from filling the memory.
    let mut bytes = Vec::new();
    let is_intact = (&mut reader).take(MAX_RESULT_BYTES as u64 + 1).read_to_end(&mut bytes).is_ok();
    if !is_intact && bytes.is_empty() {
        return Err("the body is not stored, because it is not compressed as its headers say");
    }
    let charset = header(CONTENT_TYPE).and_then(|value| {
        let media_type: Mime = value.parse().ok()?;
        Encoding::for_label_no_replacement(media_type.get_param(mime::CHARSET)?.as_str().as_bytes())
    });
    let (text, ..) = charset.unwrap_or(UTF_8).decode(&bytes);
    Ok(match is_whole && is_intact && bytes.len() <= MAX_RESULT_BYTES {
        true => (!text.is_empty()).then(|| StoredResult::new(text.into_owned())),
        false => Some(StoredResult { cut: true, ..StoredResult::string(&text) }),
    })
}

#[cfg(test)]
mod tests {
    use flate2::Compression;
    use flate2::read::{GzEncoder, ZlibEncoder};
    use hyper::header::{HeaderName, HeaderValue};

    use super::*;

    const JSON: &str = r#"{"name": "é"}"#;

    fn gzip(bytes: &[u8]) -> Vec<u8> {
        let mut compressed = Vec::new();
        GzEncoder::new(bytes, Compression::fast()).read_to_end(&mut compressed).unwrap();
        compressed
    }

    fn decoded(
        name: HeaderName,
        value: &'static str,
        body: Vec<u8>,
    ) -> Result<Option<StoredResult>, &'static str> {
        decode(&HeaderMap::from_iter([(name, HeaderValue::from_static(value))]), body, true)
    }

    #[test]
    fn a_body_is_decoded_as_its_headers_and_its_byte_order_mark_say() {
        let marked = format!("\u{feff}{JSON}");
        let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let latin1 = JSON.chars().map(|c| c as u8).collect();
        let mut deflated = Vec::new();
        ZlibEncoder::new(JSON.as_bytes(), Compression::fast()).read_to_end(&mut deflated).unwrap();
        for (name, value, body) in [
            (CONTENT_TYPE, "application/json; charset=utf-8", marked.clone().into_bytes()),
            (CONTENT_TYPE, "application/json", utf16),
            (CONTENT_TYPE, "application/json; Charset=\"ISO-8859-1\"", latin1),
            (CONTENT_ENCODING, "GZIP", gzip(marked.as_bytes())),
            (CONTENT_ENCODING, "deflate", deflated),
            (CONTENT_ENCODING, "identity", JSON.into()),
        ] {
            let expected = StoredResult { json: JSON.to_owned(), cut: false };
            assert_eq!(decoded(name, value, body), Ok(Some(expected)), "{value}");
        }
    }

    #[test]
    fn a_compressed_body_that_is_huge_or_broken_never_passes_for_a_whole_result() {
        let mut truncated = gzip(JSON.as_bytes());
        truncated.pop();
        for body in [gzip(&vec![b'7'; 1 << 20]), truncated] {
            let result = decoded(CONTENT_ENCODING, "gzip", body).unwrap().unwrap();
            assert!(result.cut && result.json.len() <= MAX_RESULT_BYTES);
        }
        for coding in ["gzip", "br", "gzip, br"] {
            assert!(decoded(CONTENT_ENCODING, coding, JSON.into()).is_err(), "{coding}");
        }
        assert_eq!(decoded(CONTENT_ENCODING, "gzip", Vec::new()), Ok(None));
    }
}
