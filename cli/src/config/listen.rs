//! A `[[listen]]` table.

use onceward_consumer::{Format, Listen};
use onceward_protocol::listen::FORMATS;
use serde::{Deserialize, Deserializer, de};

use super::builders::With;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ListenTable {
    queue: String,
    #[serde(default, deserialize_with = "format")]
    format: Option<Format>,
    id_from: Option<String>,
    type_from: Option<String>,
    sender: Option<String>,
}

impl ListenTable {
    pub(super) fn listen(&self) -> Listen {
        Listen::new(&self.queue)
            .with(self.format, Listen::format)
            .with(self.id_from.as_deref(), Listen::id_from)
            .with(self.type_from.as_deref(), Listen::type_from)
            .with(self.sender.as_deref(), Listen::sender)
    }
}

fn format<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Format>, D::Error> {
    let (name, names) = (String::deserialize(from)?, FORMATS.map(|format| format.to_string()));
    match names.iter().position(|known| *known == name) {
        Some(index) => Ok(Some(FORMATS[index])),
        None => Err(de::Error::custom(format!(
            "unknown format `{name}`; use one of `{}`",
            names.join("`, `")
        ))),
    }
}
