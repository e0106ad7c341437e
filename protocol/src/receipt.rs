//! The two control messages: a sender's status check, and a receiver's receipts.
//!
//! Both are versioned JSON. Readers ignore fields that they do not know.

mod answer;
mod database;

use std::collections::BTreeMap;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

pub use self::answer::{Answer, Owner, Reason, Status};
pub use self::database::{
    DOUBT_SINCE, DOUBT_UNTIL, Database, MAYBE_SENT_SINCE, Origin, RECHECK, RENEWAL,
};
use crate::Time;
use crate::identity::{self, Fingerprint};
use crate::result::StoredResult;

/// The AMQP `type` of a status check.
pub const CHECK_TYPE: &str = "onceward.check";
/// The AMQP `type` of a request for tombstones. It is written and answered like a check.
pub const CANCEL_TYPE: &str = "onceward.cancel";
/// The AMQP `type` of a message of receipts.
pub const RECEIPTS_TYPE: &str = "onceward.receipts";
/// The format that this release writes and reads.
pub const VERSION: u32 = 1;
/// The most deliveries that one check may list.
pub const MAX_QUESTIONS: usize = 1000;

/// One delivery that a sender asks about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// The operation's ID.
    pub id: String,
    /// What was sent under that ID.
    #[serde(flatten)]
    pub fingerprint: Fingerprint,
    /// The latest attempt.
    pub attempt: i32,
    /// When the first attempt left.
    pub first_sent: Time,
    /// The last attempt whose rejection no longer stands, or 0.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub reopens: i32,
}

fn is_zero(number: &i32) -> bool {
    *number == 0
}

/// A status check. Answering it changes nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Check {
    /// The format's version.
    pub v: u32,
    /// The sender's number for this check, echoed in the answer.
    pub check: i64,
    /// Who asks, and so whose operations these are.
    pub sender: String,
    /// What it asks about.
    pub deliveries: Vec<Question>,
    /// Which database asks, and when.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    /// The same check is in the queue of packs, behind the packs that it asks about. This copy is
    /// only for a consumer that does not read that queue.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_copy: bool,
}

impl Check {
    /// Reads a check, or says what is wrong with it.
    pub fn parse(body: &[u8]) -> Result<Self, String> {
        let check: Self = parse_versioned(body)?;
        identity::check_service(&check.sender)?;
        if check.deliveries.len() > MAX_QUESTIONS {
            return Err(format!("a check may list at most {MAX_QUESTIONS} deliveries"));
        }
        for question in &check.deliveries {
            identity::check_name("ID", &question.id)?;
            identity::check_name("type", &question.fingerprint.kind)?;
        }
        Ok(check)
    }
}

/// An [`Answer`] on the wire, with the delivery that it is about.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Receipt {
    /// The operation's ID.
    pub id: String,
    /// The type of the message or question that this answers.
    #[serde(rename = "type")]
    pub kind: String,
    /// The payload hash of that message or question.
    pub sha256: identity::Hash,
    /// Its attempt number.
    pub attempt: i32,
    state: Status,
    /// Whom the receiver took for the owner of retries.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<Owner>,
    /// With `held`: the receiver's operator has taken a discard back.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub restored: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    result: Option<Box<RawValue>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    result_cut: bool,
    /// Text, since a later release may know more reasons.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    retry_after_ms: Option<u64>,
}

impl Receipt {
    /// A receipt for the given attempt of an operation.
    pub fn new(id: &str, fingerprint: &Fingerprint, attempt: i32, answer: Answer) -> Self {
        Self {
            id: id.to_owned(),
            kind: fingerprint.kind.clone(),
            sha256: fingerprint.sha256,
            attempt,
            state: answer.status,
            restored: false,
            owner: Some(if answer.status == Status::Held {
                Owner::Operator
            } else if answer.is_retried_here {
                Owner::Receiver
            } else {
                Owner::Sender
            }),
            result: answer.result.as_ref().and_then(StoredResult::raw),
            result_cut: answer.result.is_some_and(|result| result.cut),
            reason: answer.reason.map(|reason| reason.to_string()),
            error: answer.error,
            retry_after_ms: answer
                .retry_after
                .map(|wait| wait.as_millis().try_into().unwrap_or(u64::MAX)),
        }
    }

    /// What the receipt says, held to our own limits whoever wrote it.
    pub fn answer(&self) -> Answer {
        let result = self.result.as_ref().map(|raw| StoredResult::new(raw.get().to_owned()));
        Answer {
            is_retried_here: self.owner == Some(Owner::Receiver),
            status: self.state,
            result: result
                .map(|result| StoredResult { cut: result.cut || self.result_cut, ..result }),
            reason: self.reason.as_deref().and_then(|reason| reason.parse().ok()),
            error: self.error.as_deref().map(crate::text::error),
            retry_after: self.retry_after_ms.map(Duration::from_millis),
        }
    }

    /// Roughly its size on the wire.
    pub fn size(&self) -> usize {
        let result = self.result.as_ref().map_or(0, |raw| raw.get().len());
        200 + self.id.len() + self.kind.len() + result + self.error.as_ref().map_or(0, String::len)
    }
}

/// A message of receipts from one receiver.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Receipts {
    /// The format's version.
    pub v: u32,
    /// Who answers.
    pub receiver: String,
    /// The check that this answers, if it answers one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<i64>,
    /// How long the receiver remembers an ID.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inbox_window_seconds: Option<u32>,
    /// The database that did the work, or one that this receiver had before it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub database: Option<Database>,
    /// The origin of the check that this answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    /// Present if the consumer reads packs. For some types, it says how many members it wants in one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub packs: Option<BTreeMap<String, u32>>,
    /// One for each delivery.
    pub receipts: Vec<Receipt>,
}

impl Receipts {
    /// Reads a message of receipts, or says what is wrong with it.
    pub fn parse(body: &[u8]) -> Result<Self, String> {
        let mut message: Self = parse_versioned(body)?;
        identity::check_service(&message.receiver)?;
        message.database.take_if(|database| !database.is_well_formed());
        message.origin.take_if(|origin| !origin.is_well_formed());
        if let Some(sizes) = &mut message.packs {
            sizes.retain(|kind, _| identity::check_name("type", kind).is_ok());
        }
        for receipt in &message.receipts {
            identity::check_name("ID", &receipt.id)?;
        }
        Ok(message)
    }
}

fn parse_versioned<T: DeserializeOwned>(body: &[u8]) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Versioned {
        v: u32,
    }
    // Serde's own message would quote the input, and this one is logged.
    let malformed = |error: serde_json::Error| {
        format!(
            "not in the documented JSON format, at line {} column {}",
            error.line(),
            error.column()
        )
    };
    match serde_json::from_slice::<Versioned>(body).map_err(malformed)?.v {
        VERSION => serde_json::from_slice(body).map_err(malformed),
        other => {
            Err(format!("format version {other}, but this release reads {VERSION}; upgrade it"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_that_another_language_must_write_is_understood() {
        let hash = identity::Hash::of(b"{}");
        let body = format!(
            r#"{{"v": 1, "receiver": "billing", "later": true, "receipts": [{{"id": "a", "type": "t",
                "sha256": "{hash}", "attempt": 1, "state": "completed", "result": 12345678901234567890123}}]}}"#
        );
        let answer = Receipts::parse(body.as_bytes()).unwrap().receipts[0].answer();
        assert_eq!(answer.status, Status::Completed);
        assert_eq!(answer.result.unwrap().json, "12345678901234567890123");
    }

    #[test]
    fn a_later_version_is_refused_by_name() {
        assert!(Check::parse(br#"{"v": 2}"#).unwrap_err().contains("version 2"));
    }
}
