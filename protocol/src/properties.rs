//! A message as AMQP carries it, in types that do not depend on any client library.
//!
//! The error store keeps [`Properties`] as JSON. That conversion cannot fail and loses nothing,
//! because every header keeps its AMQP type.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A table of headers.
pub type Headers = BTreeMap<String, HeaderValue>;

/// A message as it came from the broker.
#[derive(Clone, Debug, Default)]
pub struct Arrival {
    /// The queue that it was taken from.
    pub queue: String,
    /// The exchange that it was published to.
    pub exchange: String,
    /// The routing key that it was published with.
    pub routing_key: String,
    /// Whether the broker has handed it out before.
    pub redelivered: bool,
    /// Its properties and headers.
    pub properties: Properties,
    /// The raw AMQP frames that came before the body, if they could not be decoded.
    pub undecodable: Option<Vec<u8>>,
    /// The body, untouched.
    pub body: Vec<u8>,
}

/// The AMQP basic properties, under their names in the specification.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Properties {
    pub content_type: Option<String>,
    pub content_encoding: Option<String>,
    pub delivery_mode: Option<u8>,
    pub priority: Option<u8>,
    pub correlation_id: Option<String>,
    pub reply_to: Option<String>,
    pub expiration: Option<String>,
    pub message_id: Option<String>,
    pub timestamp: Option<u64>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub user_id: Option<String>,
    pub app_id: Option<String>,
    pub cluster_id: Option<String>,
    pub headers: Headers,
}

/// One typed AMQP field value. Bytes are hex in JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum HeaderValue {
    Bool(bool),
    I8(i8),
    U8(u8),
    I16(i16),
    U16(u16),
    I32(i32),
    U32(u32),
    I64(i64),
    /// Kept as decimal text, because a JSON number cannot be infinite.
    F32(String),
    /// Kept as decimal text for the same reason.
    F64(String),
    Decimal {
        scale: u8,
        value: u32,
    },
    String(String),
    /// An AMQP string that is not UTF-8.
    RawString(#[serde(with = "hex")] Vec<u8>),
    Bytes(#[serde(with = "hex")] Vec<u8>),
    Timestamp(u64),
    Array(Vec<HeaderValue>),
    Table(Headers),
    Void,
}

impl HeaderValue {
    /// The value as text, if it is a string, a number or a boolean.
    pub fn to_text(&self) -> Option<String> {
        Some(match self {
            Self::String(text) | Self::F32(text) | Self::F64(text) => text.clone(),
            Self::Bool(value) => value.to_string(),
            Self::I8(value) => value.to_string(),
            Self::U8(value) => value.to_string(),
            Self::I16(value) => value.to_string(),
            Self::U16(value) => value.to_string(),
            Self::I32(value) => value.to_string(),
            Self::U32(value) => value.to_string(),
            Self::I64(value) => value.to_string(),
            Self::Timestamp(value) => value.to_string(),
            _ => return None,
        })
    }
}

impl Properties {
    /// A header's value as text, unless it is missing, binary or nested.
    pub fn header(&self, name: &str) -> Option<String> {
        self.headers.get(name)?.to_text()
    }

    /// Sets a string header.
    pub fn set_header(&mut self, name: &str, value: impl ToString) {
        self.headers.insert(name.to_owned(), HeaderValue::String(value.to_string()));
    }

    /// Names and values for people to read: first the properties that are set, then the headers.
    pub fn lines(&self) -> Vec<(String, String)> {
        let bare = serde_json::to_value(Self { headers: Headers::new(), ..self.clone() })
            .unwrap_or_default();
        let set = bare
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, value)| value.is_string() || value.is_number());
        let properties = set.map(|(name, value)| {
            (name.clone(), value.as_str().map_or(value.to_string(), Into::into))
        });
        let typed = |value: &HeaderValue| serde_json::to_string(value).unwrap_or_default();
        let headers = (self.headers.iter()).map(|(name, value)| {
            (format!("header {name}"), value.to_text().unwrap_or_else(|| typed(value)))
        });
        properties.chain(headers).collect()
    }

    /// Writes the JSON that the error store keeps.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("properties hold only what JSON can express")
    }

    /// Reads the JSON that the error store keeps.
    pub fn from_json(json: &str) -> serde_json::Result<Self> {
        let mut reader = serde_json::Deserializer::from_str(json);
        // AMQP decoding allows 63 levels of nesting. Each takes two levels of JSON, which would
        // exceed serde_json's limit.
        reader.disable_recursion_limit();
        Self::deserialize(&mut reader)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_deepest_and_oddest_headers_survive_storage() {
        let mut value = HeaderValue::Array(vec![
            HeaderValue::I64(i64::MIN),
            HeaderValue::Timestamp(u64::MAX),
            HeaderValue::F32(f32::INFINITY.to_string()),
            HeaderValue::RawString(vec![0xff, 0]),
            HeaderValue::Void,
        ]);
        for _ in 0..63 {
            value = HeaderValue::Table(Headers::from([("\0".to_owned(), value)]));
        }
        let properties = Properties {
            headers: Headers::from([("deep".to_owned(), value)]),
            ..Properties::default()
        };
        assert!(!properties.to_json().contains('\0'));
        assert_eq!(Properties::from_json(&properties.to_json()).unwrap(), properties);
    }
}
