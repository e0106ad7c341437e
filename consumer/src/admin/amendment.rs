//! Amends a record: discards it, and makes a corrected operation with a new ID, linked to it.
//!
//! Both happen in one transaction, under both locks. Otherwise a late attempt of the original
//! could be applied beside its correction.

use onceward_protocol::envelope::{self, Envelope};
use onceward_protocol::identity::{self, Hash};
use onceward_protocol::listen::Listens;
use onceward_protocol::properties::Arrival;
use onceward_runtime::decision::{self, DecisionError, Signature, Subject, refuse};
use sqlx::{Connection, PgConnection};

use super::records;
use crate::message::Incoming;
use crate::store::{self, discards, errors, identities, inbox};

#[derive(Clone, Debug)]
pub struct Amendment {
    pub id: String,
    /// `None` keeps the original's.
    pub kind: Option<String>,
    /// `None` keeps the original's.
    pub body: Option<Vec<u8>>,
    /// How the receiver reads its existing queues.
    pub listens: Listens,
}

/// Returns the key of the new record, which a running consumer replays at once.
pub async fn amend(
    db: &mut PgConnection,
    receiver: Option<&str>,
    key: i64,
    amendment: Amendment,
    signature: &Signature,
    dry_run: bool,
) -> Result<i64, DecisionError> {
    let (Some(record), Some(arrival)) =
        (records::show(db, receiver, key).await?, records::message(db, receiver, key).await?)
    else {
        return refuse(format!("there is no error record {key} here"));
    };
    let (receiver, original) =
        (record.summary.receiver, Incoming::read(arrival, &amendment.listens));
    let corrected = Incoming::read(correct(&original, amendment), &Listens::default());
    let (old, new) = (&original.envelope, &corrected.envelope);
    if let Some(defect) = &corrected.defect {
        return refuse(defect.error.clone());
    }

    let mut tx = db.begin_with(store::BEGIN).await?;
    inbox::wait_for_locks(
        &mut tx,
        &[(&receiver, &old.sender, &old.id), (&receiver, &new.sender, &new.id)],
    )
    .await?;
    let taken = inbox::lock(&mut tx, &receiver, new).await?.unwrap_or_default();
    if taken.settled.is_some() || !taken.records.is_empty() || taken.deferred || new.id == old.id {
        return refuse(format!("the ID {:?} is in use; an amendment needs a new one", new.id));
    }
    let settled = inbox::lock(&mut tx, &receiver, old).await?.and_then(|known| known.settled);
    if let Some((_, answer)) = settled.filter(|(first, _)| *first == old.fingerprint) {
        return refuse(format!(
            "the original is already {} in the inbox; discard record {key} instead",
            answer.status
        ));
    }
    let Some(discarded) = discards::discard(&mut tx, &[key], "amend").await?.pop() else {
        return refuse(format!("record {key} is closed; only an open one can be amended"));
    };
    if identities::differs(&mut tx, key, old).await? {
        return refuse(format!(
            "record {key} was read under another [[listen]]; give --config the consumer's file, or \
             replay the record if that file has changed"
        ));
    }
    let new_key = errors::insert(&mut tx, &receiver, &corrected, true).await?;
    sqlx::query(
        "update onceward.error_record new
         set amends = old.key, owner = 'operator', replay_at = now(), reason = old.reason,
            error_group = old.error_group, error = 'an amendment of record ' || old.key
         from onceward.error_record old where new.key = $1 and old.key = $2",
    )
    .bind(new_key)
    .bind(key)
    .execute(&mut *tx)
    .await?;
    let subjects = [
        Subject { detail: Some(format!("as {}, record {new_key}", new.id)), ..discarded },
        Subject {
            record: Some(new_key),
            detail: Some(format!("from record {key}")),
            ..Subject::operation(&receiver, &new.sender, &new.id)
        },
    ];
    decision::log(&mut tx, signature, "amend", &subjects).await?;
    if dry_run {
        tx.rollback().await?
    } else {
        tx.commit().await?
    }
    Ok(new_key)
}

/// Builds the corrected message. It keeps the original's properties and headers, except those that
/// tied it to its sender's attempts. If the body is wrapped in another framework's envelope, only
/// the payload inside is kept.
fn correct(original: &Incoming, Amendment { id, kind, body, listens }: Amendment) -> Arrival {
    let Envelope { sender, fingerprint, .. } = &original.envelope;
    let edited =
        body.map(|body| Incoming::read(Arrival { body, ..original.arrival.clone() }, &listens));
    let body = edited.as_ref().unwrap_or(original).payload().to_vec();
    let mut properties = original.arrival.properties.clone();
    properties.content_type = original.content_type().map(Into::into);
    properties.headers.retain(|name, _| !name.starts_with("onceward-"));
    properties.set_header(envelope::ID, &id);
    properties.set_header(envelope::SHA256, Hash::of(&body));
    properties.set_header(envelope::AMENDS, &original.envelope.id);
    properties.message_id = (!id.is_empty()).then(|| identity::message_id(sender, &id));
    properties.app_id = Some(sender.clone());
    properties.kind = kind.or(Some(fingerprint.kind.clone()));
    Arrival { properties, body, undecodable: None, ..original.arrival.clone() }
}
