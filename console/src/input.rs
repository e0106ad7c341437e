//! Turns a query string, a form or a JSON body into a typed struct.
//!
//! The struct's JSON Schema says which names are known and what type each has. The same schema goes
//! into the OpenAPI description, so the description cannot differ from what is accepted.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::header::AsHeaderName;
use axum::http::request::Parts;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema, schema_for};
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};
use strum::VariantNames;

use crate::problem::{Problem, Result};

/// The fields that a request takes, each with its schema.
#[derive(Default)]
pub(crate) struct Shape {
    pub(crate) fields: Map<String, Value>,
    pub(crate) required: Vec<String>,
}

impl Shape {
    pub(crate) fn of<T: JsonSchema>() -> Self {
        Self::default().and::<T>()
    }

    /// Adds the fields of another struct.
    pub(crate) fn and<T: JsonSchema>(mut self) -> Self {
        let schema = schema_for!(T).to_value();
        for (name, field) in schema["properties"].as_object().into_iter().flatten() {
            let mut field = field.clone();
            // An optional field has the type [T, "null"]. It is simply left out, so T is enough.
            if let Some(kind) = field["type"].get(0).cloned() {
                field["type"] = kind;
            }
            self.fields.insert(name.clone(), field);
        }
        let required = schema["required"].as_array().into_iter().flatten();
        self.required.extend(required.filter_map(Value::as_str).map(Into::into));
        self
    }

    /// An unknown name is an error. If a misspelled filter or `dry_run` were ignored, a decision
    /// would do more than was meant.
    fn field(&self, name: &str) -> Result<&Value> {
        self.fields.get(name).ok_or_else(|| {
            let known = Vec::from_iter(self.fields.keys().map(String::as_str)).join(", ");
            Problem::invalid(match known.is_empty() {
                true => format!("{name:?} is not known here; this takes no parameters."),
                false => format!("{name:?} is not known here; use any of: {known}."),
            })
        })
    }
}

/// A request's values, whose names have been checked against a [`Shape`].
pub(crate) struct Fields(Value);

impl Fields {
    pub(crate) fn from_json(body: &[u8], shape: &Shape) -> Result<Self> {
        let mut given: Map<String, Value> = match body {
            [] => Map::new(),
            _ => serde_json::from_slice(body).map_err(|error| {
                Problem::invalid(format!("The body must be a JSON object: {error}."))
            })?,
        };
        given.keys().try_for_each(|name| shape.field(name).map(drop))?;
        given.retain(|name, value| {
            !value.is_null() && value.as_str().is_none_or(|text| is_given(name, text))
        });
        Self::checked(given, shape)
    }

    fn checked(given: Map<String, Value>, shape: &Shape) -> Result<Self> {
        match shape.required.iter().find(|name| !given.contains_key(*name)) {
            Some(name) => Err(Problem::invalid(format!(
                "This request needs `{name}`, which is missing or empty."
            ))),
            None => Ok(Self(given.into())),
        }
    }

    /// Reads one of the structs that the shape was made of.
    pub(crate) fn read<T: DeserializeOwned>(&self) -> Result<T> {
        serde_path_to_error::deserialize(&self.0).map_err(|error| {
            Problem::invalid(format!("`{}` is not valid: {}.", error.path(), error.inner()))
        })
    }
}

/// A blank value counts as not given, except that a payload may really be empty.
fn is_given(name: &str, text: &str) -> bool {
    !text.is_empty() || name.starts_with("payload")
}

/// The names and values of a query string or a form, as text. Blank values are left out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Params(Vec<(String, String)>);

impl<S: Sync> FromRequestParts<S> for Params {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let pairs = url::form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        Ok(Self(pairs.into_owned().filter(|(_, value)| !value.is_empty()).collect()))
    }
}

impl Params {
    pub(crate) fn of(name: &str, value: impl Display) -> Self {
        Self::default().with(name, value)
    }

    pub(crate) fn with(&self, name: &str, value: impl Display) -> Self {
        let mut params = self.without(&[name]);
        params.0.push((name.to_owned(), value.to_string()));
        params.0.retain(|(_, value)| !value.is_empty());
        params
    }

    pub(crate) fn without(&self, names: &[&str]) -> Self {
        Self(self.0.iter().filter(|(name, _)| !names.contains(&&**name)).cloned().collect())
    }

    pub(crate) fn link(&self, path: &str) -> String {
        let query =
            url::form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.0).finish();
        if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") }
    }

    pub(crate) fn pairs(&self) -> &[(String, String)] {
        &self.0
    }

    pub(crate) fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |pair| pair.0 == name).map(|pair| &*pair.1)
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|pair| pair.0 == name).map(|pair| &*pair.1)
    }

    pub(crate) fn required(&self, name: &str) -> Result<&str> {
        self.get(name).ok_or_else(|| Problem::invalid(format!("The query needs `{name}`.")))
    }

    pub(crate) fn from_form(mut pairs: Vec<(String, String)>) -> Self {
        pairs.retain(|(name, value)| is_given(name, value));
        // Browsers send every line break as CRLF.
        Self(pairs.into_iter().map(|(name, value)| (name, value.replace("\r\n", "\n"))).collect())
    }

    /// Leaves out the names that the shape does not have.
    pub(crate) fn known_to(&self, shape: &Shape) -> Self {
        Self(self.0.iter().filter(|(name, _)| shape.fields.contains_key(name)).cloned().collect())
    }

    /// Gives each value the type that the shape has for it.
    pub(crate) fn fields(&self, shape: &Shape) -> Result<Fields> {
        let mut given = Map::new();
        for (name, text) in &self.0 {
            let field = shape.field(name)?;
            let value = match field.get("items").unwrap_or(field)["type"].as_str() {
                Some("integer") => Value::from(parse::<i64>(name, text)?),
                Some("boolean") => Value::from(parse::<bool>(name, text)?),
                _ => Value::from(text.as_str()),
            };
            let is_list = field["type"] == "array" || field["x-repeatable"] == true;
            match given.get_mut(name) {
                Some(Value::Array(values)) => values.push(value),
                Some(_) => return Err(Problem::invalid(format!("Give `{name}` only once."))),
                None => {
                    _ = given.insert(name.clone(), if is_list { vec![value].into() } else { value })
                }
            }
        }
        Fields::checked(given, shape)
    }

    /// Reads the whole query as one struct.
    pub(crate) fn read<T: DeserializeOwned + JsonSchema>(&self) -> Result<T> {
        self.fields(&Shape::of::<T>())?.read()
    }
}

pub(crate) fn parse<T: FromStr<Err: Display>>(name: &str, text: &str) -> Result<T> {
    text.parse().map_err(|error| Problem::invalid(format!("`{name}` cannot be {text:?}: {error}.")))
}

/// A header's value. One that is not ASCII reads as empty.
pub(crate) fn header(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// A field that names a variant of an enum. A wrong name gets an error that lists the right ones.
pub(crate) struct Variant<T>(pub(crate) T);

impl<T: FromStr + VariantNames> FromStr for Variant<T> {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        text.parse().map(Self).map_err(|_| format!("use one of {}", T::VARIANTS.join(", ")))
    }
}

/// A field that is sent as a string, and parsed as the command line would parse it.
pub(crate) struct Parsed<T>(pub(crate) T);

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(D::Error::custom)
    }
}

impl<T> JsonSchema for Parsed<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "string".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string"})
    }
}

/// A field that holds one of an enum's variants.
pub(crate) type OneOf<T> = Parsed<Variant<T>>;

impl<T> OneOf<T> {
    pub(crate) fn get(self) -> T {
        self.0.0
    }
}
