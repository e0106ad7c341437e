//! A `[[listen]]` table.

use onceward_consumer::{Format, Listen};
use serde::Deserialize;

use super::With;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ListenTable {
    queue: String,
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
