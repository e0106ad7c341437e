//! The locations in a message that `id_from`, `type_from` and `sender` can name.

use std::fmt;
use std::str::FromStr;

use super::format::{self, Format};
use super::json::Json;
use crate::dead_letter;
use crate::identity::check_name;
use crate::properties::{Arrival, HeaderValue, Properties};

type Getter = fn(&Properties) -> &Option<String>;

const PROPERTIES: [(&str, Getter); 5] = [
    ("message_id", |properties| &properties.message_id),
    ("correlation_id", |properties| &properties.correlation_id),
    ("type", |properties| &properties.kind),
    ("app_id", |properties| &properties.app_id),
    ("user_id", |properties| &properties.user_id),
];

#[derive(Clone, Debug)]
pub(super) enum Location {
    Header(String),
    /// A JSON Pointer into the body as it arrived.
    Body(String),
    Property(&'static str, Getter),
    RoutingKey,
    /// A name from the configuration, which is the same for every message.
    Fixed(String),
}

impl Location {
    /// Parses the text as a location if it starts like one, and otherwise takes it as a fixed name.
    pub(super) fn or_name(text: &str) -> Result<Self, String> {
        match text.split(':').next() {
            Some("header" | "body" | "property" | "routing_key") => text.parse(),
            _ => check_name("name", text).map(|()| Self::Fixed(text.to_owned())),
        }
    }

    pub(super) fn read(&self, arrival: &Arrival, format: Format) -> Option<String> {
        let value = match self {
            Self::Fixed(name) => return Some(name.clone()),
            Self::Header(_) if self.holds_inexact_number(arrival) => None,
            Self::Header(name) if format == Format::Debezium => format::converted(arrival, name),
            Self::Header(name) => format::header(arrival, name),
            Self::Body(pointer) => Json::parse(&arrival.body)?.at(pointer)?.name(),
            Self::Property(_, get) => get(&arrival.properties).clone(),
            Self::RoutingKey => Some(dead_letter::routing_key(arrival)),
        };
        value.filter(|text| !text.is_empty())
    }

    pub(super) fn holds_inexact_number(&self, arrival: &Arrival) -> bool {
        match self {
            Self::Header(name) => matches!(
                arrival.properties.headers.get(name),
                Some(HeaderValue::F32(_) | HeaderValue::F64(_))
            ),
            Self::Body(pointer) => (Json::parse(&arrival.body))
                .and_then(|body| body.at(pointer))
                .is_some_and(Json::is_inexact),
            _ => false,
        }
    }
}

impl FromStr for Location {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once(':') {
            Some(("header", name)) if !name.is_empty() => Ok(Self::Header(name.to_owned())),
            Some(("body", pointer)) if pointer.starts_with('/') => Ok(Self::Body(pointer.into())),
            Some(("property", name)) => match PROPERTIES.iter().find(|(known, _)| *known == name) {
                Some(&(name, get)) => Ok(Self::Property(name, get)),
                None => Err(format!(
                    "{name:?} is not one of the properties {}",
                    PROPERTIES.map(|(name, _)| name).join(", ")
                )),
            },
            None if text == "routing_key" => Ok(Self::RoutingKey),
            _ => Err(format!(
                "{text:?} is not a place in a message; write it like \"header:x-id\", \
                 \"body:/order/id\", \"property:correlation_id\" or \"routing_key\""
            )),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Header(name) => write!(f, "header:{name}"),
            Self::Body(pointer) => write!(f, "body:{pointer}"),
            Self::Property(name, _) => write!(f, "property:{name}"),
            Self::RoutingKey => f.write_str("routing_key"),
            Self::Fixed(name) => f.write_str(name),
        }
    }
}
