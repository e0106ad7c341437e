//! Carries out a decision, for a page or for the API, by calling what the command line calls. It
//! is signed with the caller's token, never with a name that they typed.

mod bulk;
mod catalog;
mod forecast;
mod single;

use base64::prelude::{BASE64_STANDARD, Engine};
use onceward_runtime::access::Holder;
use onceward_runtime::decision::Signature;
use serde::Deserialize;

pub(super) use self::bulk::{Run, start};
pub(super) use self::catalog::{Kind, Many};
pub(super) use self::forecast::{Forecast, UNFIT};
pub(super) use self::single::{Done, carry_out};
use super::problem::{Outcome, Problem};

/// What the person chose: a form's fields, or a JSON body.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Choices {
    pub(super) note: String,
    pub(super) dry_run: bool,
    /// Agrees to act by filter, with no key or ID named.
    pub(super) all: bool,
    /// The count that they agreed to.
    pub(super) expected: Option<i64>,
    pub(super) rate: String,
    pub(super) force: bool,
    #[serde(rename = "as")]
    pub(super) resolution: String,
    pub(super) new_id: String,
    #[serde(rename = "type")]
    pub(super) kind: String,
    pub(super) content_type: String,
    pub(super) payload: Option<String>,
    pub(super) payload_base64: Option<String>,
    pub(super) service: String,
    pub(super) side: String,
    pub(super) to: String,
}

impl Choices {
    fn signature(&self, holder: &Holder) -> Signature {
        Signature { by: holder.name.clone(), note: set(self.note.trim()).map(Into::into) }
    }

    fn payload(&self) -> Outcome<Option<Vec<u8>>> {
        match (&self.payload, &self.payload_base64) {
            (Some(_), Some(_)) => {
                Err(Problem::invalid("Give `payload` or `payload_base64`, not both."))
            }
            (_, Some(encoded)) => BASE64_STANDARD.decode(encoded).map(Some).map_err(|error| {
                Problem::invalid(format!("`payload_base64` is not standard base64: {error}"))
            }),
            (text, None) => Ok(text.clone().map(String::into_bytes)),
        }
    }
}

/// A blank field is one that was not given.
fn set(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}

fn required<'a>(name: &str, text: &'a str) -> Outcome<&'a str> {
    set(text).ok_or_else(|| Problem::invalid(format!("This decision needs `{name}`.")))
}
