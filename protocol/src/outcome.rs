//! The payload of an outcome, which `on_outcome` hands to one of the sender's own handlers.

use serde::Serialize;
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use crate::result::StoredResult;
use crate::text::without_bom;

/// An outcome quotes a request of up to this size, so that it never outgrows an operation's limit.
pub const MAX_REQUEST_BYTES: usize = 1 << 20;

/// What is told of a delivery that has become final, or has stopped.
#[derive(Clone, Copy, Debug, Serialize)]
#[allow(missing_docs)]
pub struct Outcome<'a> {
    pub id: &'a str,
    #[serde(rename = "type")]
    pub kind: &'a str,
    pub destination: &'a str,
    pub state: &'a str,
    pub attempts: i32,
    pub reason: Option<&'a str>,
    pub detail: Option<&'a str>,
    pub status: Option<u16>,
}

impl Outcome<'_> {
    /// Writes the payload, with the delivery's result and the payload that was sent.
    pub fn write(&self, result: Option<&StoredResult>, request: &[u8]) -> Vec<u8> {
        #[derive(Serialize)]
        struct Whole<'a> {
            #[serde(flatten)]
            outcome: &'a Outcome<'a>,
            result: Option<Box<RawValue>>,
            result_cut: bool,
            request: Option<&'a RawValue>,
        }
        let request = (request.len() <= MAX_REQUEST_BYTES).then(|| without_bom(request));
        let request = request.and_then(|bytes| serde_json::from_slice::<&RawValue>(bytes).ok());
        let whole = Whole {
            outcome: self,
            // A result that `jsonb` refuses is passed as a string that holds its JSON text.
            result: result.and_then(|result| match fits_jsonb(&result.json) {
                true => result.raw(),
                false => to_raw_value(&result.json).ok(),
            }),
            result_cut: result.is_some_and(|result| result.cut),
            request: request.filter(|request| fits_jsonb(request.get())),
        };
        serde_json::to_vec(&whole).expect("an outcome holds only what JSON can express")
    }
}

/// `jsonb` refuses a NUL, half a surrogate pair and very deep nesting. With one of those in it, an
/// outcome could never reach a SQL handler.
fn fits_jsonb(json: &str) -> bool {
    !json.contains("\\u0000") && serde_json::from_str::<Value>(json).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request_of(sent: &[u8]) -> String {
        let outcome = Outcome {
            id: "op-1",
            kind: "card.charge",
            destination: "billing",
            state: "completed",
            attempts: 1,
            reason: None,
            detail: None,
            status: None,
        };
        let payload = String::from_utf8(outcome.write(None, sent)).unwrap();
        payload.split_once("\"request\":").unwrap().1.strip_suffix('}').unwrap().to_owned()
    }

    #[test]
    fn a_request_is_quoted_as_it_was_written_or_not_at_all() {
        let exact = r#"{"cents": 12345678901234567890123}"#;
        assert_eq!(request_of(format!("\u{feff}{exact}\n").as_bytes()), exact);
        let large = format!("\"{}\"", "x".repeat(MAX_REQUEST_BYTES));
        for unfit in
            [&b""[..], b"\xff", b"<xml/>", br#""\u0000""#, br#""\ud800""#, large.as_bytes()]
        {
            assert_eq!(request_of(unfit), "null");
        }
    }
}
