//! Between lapin's types and ours.

use lapin::BasicProperties;
use lapin::types::{AMQPValue, FieldTable, ShortString};
use onceward_protocol::properties::{HeaderValue, Headers, Properties};

use crate::BrokerError;

/// lapin's own `into` panics on a long string.
pub(crate) fn short(text: &str) -> Result<ShortString, BrokerError> {
    let refused = || BrokerError::Refused("a name is over 255 bytes or holds a NUL".to_owned());
    ShortString::try_new(text).ok().filter(|_| !text.contains('\0')).ok_or_else(refused)
}

/// Onceward sends only the properties set here, and only string headers.
pub(crate) fn outgoing(properties: &Properties) -> Result<BasicProperties, BrokerError> {
    let mut headers = FieldTable::default();
    for (name, value) in &properties.headers {
        if let Some(text) = value.to_text() {
            headers.insert(short(name)?, AMQPValue::LongString(text.into()));
        }
    }
    let mut converted = BasicProperties::default().with_headers(headers);
    type Setter = fn(BasicProperties, ShortString) -> BasicProperties;
    let names: [(&Option<String>, Setter); 4] = [
        (&properties.message_id, BasicProperties::with_message_id),
        (&properties.app_id, BasicProperties::with_app_id),
        (&properties.kind, BasicProperties::with_type),
        (&properties.content_type, BasicProperties::with_content_type),
    ];
    for (name, set) in names {
        if let Some(name) = name {
            converted = set(converted, short(name)?);
        }
    }
    Ok(match properties.delivery_mode {
        Some(mode) => converted.with_delivery_mode(mode),
        None => converted,
    })
}

pub(crate) fn incoming(properties: &BasicProperties) -> Properties {
    let text = |value: &Option<ShortString>| value.as_ref().map(ToString::to_string);
    Properties {
        content_type: text(properties.content_type()),
        content_encoding: text(properties.content_encoding()),
        delivery_mode: *properties.delivery_mode(),
        priority: *properties.priority(),
        correlation_id: text(properties.correlation_id()),
        reply_to: text(properties.reply_to()),
        expiration: text(properties.expiration()),
        message_id: text(properties.message_id()),
        timestamp: *properties.timestamp(),
        kind: text(properties.kind()),
        user_id: text(properties.user_id()),
        app_id: text(properties.app_id()),
        cluster_id: text(properties.cluster_id()),
        headers: properties.headers().as_ref().map(table).unwrap_or_default(),
    }
}

fn table(table: &FieldTable) -> Headers {
    table.inner().iter().map(|(name, field)| (name.to_string(), value(field))).collect()
}

fn value(field: &AMQPValue) -> HeaderValue {
    match field {
        AMQPValue::Boolean(value) => HeaderValue::Bool(*value),
        AMQPValue::ShortShortInt(value) => HeaderValue::I8(*value),
        AMQPValue::ShortShortUInt(value) => HeaderValue::U8(*value),
        AMQPValue::ShortInt(value) => HeaderValue::I16(*value),
        AMQPValue::ShortUInt(value) => HeaderValue::U16(*value),
        AMQPValue::LongInt(value) => HeaderValue::I32(*value),
        AMQPValue::LongUInt(value) => HeaderValue::U32(*value),
        AMQPValue::LongLongInt(value) => HeaderValue::I64(*value),
        AMQPValue::Float(value) => HeaderValue::F32(value.to_string()),
        AMQPValue::Double(value) => HeaderValue::F64(value.to_string()),
        AMQPValue::DecimalValue(decimal) => {
            HeaderValue::Decimal { scale: decimal.scale, value: decimal.value }
        }
        AMQPValue::ShortString(text) => HeaderValue::String(text.to_string()),
        AMQPValue::LongString(bytes) => String::from_utf8(bytes.as_bytes().to_vec())
            .map_or_else(|error| HeaderValue::RawString(error.into_bytes()), HeaderValue::String),
        AMQPValue::FieldArray(items) => {
            HeaderValue::Array(items.as_slice().iter().map(value).collect())
        }
        AMQPValue::Timestamp(seconds) => HeaderValue::Timestamp(*seconds),
        AMQPValue::FieldTable(fields) => HeaderValue::Table(table(fields)),
        AMQPValue::ByteArray(bytes) => HeaderValue::Bytes(bytes.as_slice().to_vec()),
        AMQPValue::Void => HeaderValue::Void,
    }
}
