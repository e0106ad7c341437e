//! Text with placeholders, such as `/customers/{header.customer}/charges`, and what fills them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use crate::identity::message_id;

/// Something that a template takes from an operation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Placeholder {
    /// The operation's ID.
    Id,
    /// Its message ID, which is always a UUID.
    Uuid,
    /// The service that sends it.
    Sender,
    /// Its type.
    Type,
    /// Its idempotency key.
    Key,
    /// One of its headers.
    Header(String),
}

impl Placeholder {
    /// Reads the text between two braces. Returns None for text that was not meant as a placeholder,
    /// such as the inside of a JSON object in a query.
    fn parse(name: &str) -> Result<Option<Self>, String> {
        let is_word = |c: char| c.is_ascii_alphabetic() || matches!(c, '_' | '.' | ':');
        Ok(Some(match (name, name.strip_prefix("header.")) {
            ("id", _) => Self::Id,
            ("uuid", _) => Self::Uuid,
            ("sender", _) => Self::Sender,
            ("type", _) => Self::Type,
            ("key", _) => Self::Key,
            (_, Some(header)) if !header.is_empty() => Self::Header(header.to_owned()),
            _ if !name.is_empty() && name.chars().all(is_word) => {
                return Err(format!(
                    "{{{name}}} is not a placeholder; use {{id}}, {{uuid}}, {{sender}}, {{type}}, {{key}} \
                     or {{header.NAME}}, or write a plain brace as %7B"
                ));
            }
            _ => return Ok(None),
        }))
    }
}

impl fmt::Display for Placeholder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id => f.write_str("{id}"),
            Self::Uuid => f.write_str("{uuid}"),
            Self::Sender => f.write_str("{sender}"),
            Self::Type => f.write_str("{type}"),
            Self::Key => f.write_str("{key}"),
            Self::Header(name) => write!(f, "{{header.{name}}}"),
        }
    }
}

/// What is known of an operation without its payload. None of it changes between attempts.
#[derive(Clone, Debug, Default)]
pub struct Subject {
    /// The service that sends it.
    pub sender: String,
    /// Its ID.
    pub id: String,
    /// Its type.
    pub kind: String,
    /// Its headers.
    pub headers: BTreeMap<String, String>,
}

impl Subject {
    /// The value for a placeholder, or why there is none. The caller supplies the key.
    pub fn value<'a>(
        &'a self,
        placeholder: &Placeholder,
        key: &'a str,
    ) -> Result<Cow<'a, str>, String> {
        Ok(match placeholder {
            Placeholder::Id => self.id.as_str().into(),
            Placeholder::Uuid => message_id(&self.sender, &self.id).into(),
            Placeholder::Sender => self.sender.as_str().into(),
            Placeholder::Type => self.kind.as_str().into(),
            Placeholder::Key => key.into(),
            Placeholder::Header(name) => match self.headers.get(name) {
                Some(value) if !value.is_empty() => value.as_str().into(),
                Some(_) => return Err(format!("the operation's header {name:?} is empty")),
                None => return Err(format!("the operation has no header {name:?}")),
            },
        })
    }
}

/// Text with placeholders. It has no `Debug`, because a URL may hold a secret.
#[derive(Clone)]
pub struct Template {
    /// Each placeholder, with the text before it.
    parts: Vec<(String, Placeholder)>,
    /// The text after the last placeholder.
    tail: String,
}

impl Template {
    /// Splits the text at its placeholders.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut pieces = text.split('{');
        let (mut parts, mut literal) = (Vec::new(), pieces.next().unwrap_or_default().to_owned());
        for piece in pieces {
            let (name, after) = piece.split_once('}').unwrap_or_default();
            match Placeholder::parse(name)? {
                Some(it) => parts.push((std::mem::replace(&mut literal, after.to_owned()), it)),
                None => literal += &format!("{{{piece}"),
            }
        }
        Ok(Self { parts, tail: literal })
    }

    /// The placeholders, in the order in which they appear.
    pub fn placeholders(&self) -> impl Iterator<Item = &Placeholder> {
        self.parts.iter().map(|(_, placeholder)| placeholder)
    }

    /// Puts one placeholder wherever there is another.
    pub fn replace(&mut self, from: &Placeholder, to: &Placeholder) {
        for (_, placeholder) in self.parts.iter_mut().filter(|(_, it)| it == from) {
            placeholder.clone_from(to);
        }
    }

    /// The text with each placeholder filled. What is filled in is not searched for placeholders.
    pub fn fill(
        &self,
        mut value: impl FnMut(&Placeholder) -> Result<String, String>,
    ) -> Result<String, String> {
        let mut text = String::new();
        for (before, placeholder) in &self.parts {
            text += before;
            text += &value(placeholder)?;
        }
        Ok(text + &self.tail)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(text: &str) -> Result<String, String> {
        let headers = [("tenant", "{id}"), ("blank", "")].map(|(k, v)| (k.into(), v.into()));
        let (sender, id, kind) = ("orders".into(), "order-014".into(), "order.submit".into());
        let subject = Subject { sender, id, kind, headers: headers.into() };
        Template::parse(text)?.fill(|it| subject.value(it, "k").map(Cow::into_owned))
    }

    #[test]
    fn each_placeholder_is_filled_once_and_other_braces_stay() {
        assert_eq!(
            filled(r#"{sender}:{id}/{type}/{key}/{header.tenant}?q={"a":{uuid}}{}{"#).unwrap(),
            r#"orders:order-014/order.submit/k/{id}?q={"a":2387f316-5a9e-5c54-8d05-edb285788254}{}{"#
        );
    }

    #[test]
    fn a_mistyped_placeholder_or_a_missing_value_is_named() {
        for (text, named) in [
            ("/{customer}", "{customer} is not a placeholder"),
            ("/{header:tenant}", "{header:tenant} is not a placeholder"),
            ("/{header.}", "{header.} is not a placeholder"),
            ("/{header.Tenant}", "no header \"Tenant\""),
            ("/{header.blank}", "\"blank\" is empty"),
        ] {
            assert!(filled(text).unwrap_err().contains(named), "{text}");
        }
    }
}
