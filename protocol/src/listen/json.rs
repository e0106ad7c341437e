//! Reads parts of a JSON document without rewriting them, so that a number keeps its digits and an
//! inner message keeps its bytes.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

#[derive(Clone, Copy)]
pub(super) struct Json<'a>(&'a RawValue);

/// The members of an object.
pub(super) struct Object<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Json<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> Option<Self> {
        let bytes = crate::text::without_bom(bytes);
        serde_json::from_slice(bytes).ok().map(Self)
    }

    pub(super) fn object(self) -> Option<Object<'a>> {
        serde_json::from_str(self.0.get()).ok().map(Object)
    }

    pub(super) fn item(self, index: usize) -> Option<Self> {
        let items: Vec<&RawValue> = serde_json::from_str(self.0.get()).ok()?;
        items.get(index).copied().map(Self)
    }

    /// Follows a JSON Pointer (RFC 6901).
    pub(super) fn at(self, pointer: &str) -> Option<Self> {
        pointer.split('/').skip(1).try_fold(self, |json, step| match json.object() {
            Some(object) => object.get(&step.replace("~1", "/").replace("~0", "~")),
            None => json.item(step.parse().ok()?),
        })
    }

    pub(super) fn string(self) -> Option<String> {
        serde_json::from_str(self.0.get()).ok()
    }

    /// The value as an ID or a name, if it is a non-empty string or a whole number.
    pub(super) fn name(self) -> Option<String> {
        match self.is_number() {
            true => (!self.is_inexact()).then(|| self.0.get().to_owned()),
            false => self.string().filter(|text| !text.is_empty()),
        }
    }

    pub(super) fn is_number(self) -> bool {
        self.0.get().starts_with(|c: char| c == '-' || c.is_ascii_digit())
    }

    /// Whether this is a number with a fraction or an exponent. It may have been rounded as a
    /// float, so two IDs may have become one, or one ID may have two spellings.
    pub(super) fn is_inexact(self) -> bool {
        self.is_number() && self.0.get().contains(['.', 'e', 'E'])
    }

    pub(super) fn bytes(self) -> Vec<u8> {
        self.0.get().into()
    }
}

impl<'a> Object<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> Option<Self> {
        Json::parse(bytes)?.object()
    }

    /// The member with this key, unless it is null.
    pub(super) fn get(&self, key: &str) -> Option<Json<'a>> {
        self.0.get(key).copied().filter(|value| value.get() != "null").map(Json)
    }

    pub(super) fn name(&self, key: &str) -> Option<String> {
        self.get(key)?.name()
    }

    pub(super) fn has_only(&self, keys: &[&str]) -> bool {
        self.0.len() == keys.len() && keys.iter().all(|key| self.0.contains_key(*key))
    }
}
