//! The error store: reading records, exporting and importing them, and amending one.

use onceward_broker::Broker;
pub use onceward_consumer::admin::amendment::Amendment;
pub use onceward_consumer::admin::import::Import;
pub use onceward_consumer::admin::records::{
    Detail, Filter, Group, StateFilter, Summary, count, groups, list,
};
use onceward_consumer::admin::{amendment, records};
use onceward_protocol::listen::Listens;
use onceward_protocol::names;
use onceward_protocol::properties::Arrival;
use schemars::JsonSchema;
use serde::Serialize;
use sqlx::PgConnection;

use crate::decisions::Signature;
use crate::{Error, Result};

const EXPORT_PAGE: i64 = 500;

/// A record with everything but its body.
pub async fn find(db: &mut PgConnection, service: Option<&str>, key: i64) -> Result<Detail> {
    records::show(db, service, key).await?.ok_or_else(|| not_found(key))
}

/// A record's message, exactly as it arrived.
pub async fn message(db: &mut PgConnection, service: Option<&str>, key: i64) -> Result<Arrival> {
    records::message(db, service, key).await?.ok_or_else(|| not_found(key))
}

pub(crate) fn not_found(key: i64) -> Error {
    Error::NotFound(format!(
        "there is no error record {key} here; `onceward errors list` shows the keys, and closed records are purged after a while"
    ))
}

/// Reads the records that match a filter, newest first. Each may be large, so only one is in
/// memory at a time. Nothing is held in the database between two calls.
pub struct Export {
    filter: Filter,
    /// The rest of the current page, with the next key last.
    keys: Vec<i64>,
    /// The last key of the current page, or `None` once a page has come back empty.
    before: Option<i64>,
}

impl Export {
    /// Reads the first page at once, so that a bad filter fails before anything has been written.
    pub async fn begin(db: &mut PgConnection, filter: Filter) -> Result<Self> {
        let mut export = Self { filter, keys: Vec::new(), before: None };
        export.read_page(db).await?;
        Ok(export)
    }

    pub async fn next(&mut self, db: &mut PgConnection) -> Result<Option<records::Export>> {
        while self.before.is_some() {
            let Some(key) = self.keys.pop() else {
                self.read_page(db).await?;
                continue;
            };
            // A record that has been purged since its page was read is left out.
            if let Some(record) = records::export(db, None, key).await? {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }

    async fn read_page(&mut self, db: &mut PgConnection) -> Result<()> {
        let page = list(db, &self.filter, self.before, EXPORT_PAGE).await?;
        self.keys = page.iter().rev().map(|record| record.key).collect();
        self.before = self.keys.first().copied();
        Ok(())
    }
}

/// A request to move the messages of a dead-letter queue into the error store.
pub struct ImportRequest<'a> {
    pub receiver: &'a str,
    pub queue: &'a str,
    pub listens: Listens,
    /// The listened queue whose format the messages have, if they do not say where they failed.
    pub like: Option<&'a str>,
}

impl ImportRequest<'_> {
    /// Checks the request, and counts the messages that it would import, if the broker tells.
    pub async fn count(&self, broker: &Broker) -> Result<Option<u64>> {
        let Self { receiver, queue, listens, like } = self;
        let live = [names::inbox, names::packs, names::receipts].map(|name| name(receiver));
        if live.iter().any(|live| live == queue) {
            return Err(Error::Invalid(format!(
                "{queue} is one of this service's live queues; name a dead-letter queue"
            )));
        }
        if let Some(like) = like.filter(|like| !listens.queues().any(|queue| queue == *like)) {
            return Err(Error::Invalid(format!("--like: no [[listen]] has the queue {like:?}")));
        }
        Ok(broker.ready_in(queue).await?.map(u64::from))
    }

    pub async fn begin(self, broker: &Broker) -> Result<Import> {
        Ok(Import::begin(broker, self.queue, self.receiver, self.listens, self.like).await?)
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Amended {
    /// The key of the new record. A dry run has none.
    pub key: Option<i64>,
    pub id: String,
    /// The key of the record that was discarded.
    pub amends: i64,
    pub dry_run: bool,
}

/// Discards a record, and adds a corrected copy with a new ID for a consumer to apply.
pub async fn amend(
    db: &mut PgConnection,
    service: Option<&str>,
    key: i64,
    amendment: Amendment,
    signature: &Signature,
    dry_run: bool,
) -> Result<Amended> {
    find(db, service, key).await?;
    let id = amendment.id.clone();
    let new_key = amendment::amend(db, service, key, amendment, signature, dry_run).await?;
    Ok(Amended { key: (!dry_run).then_some(new_key), id, amends: key, dry_run })
}
