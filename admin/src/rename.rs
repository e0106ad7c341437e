//! Gives a renamed receiver what it stored under its former name.

use onceward_consumer::admin::rename::{self, Holdings};
use onceward_protocol::identity::check_service;
use serde::Serialize;
use sqlx::PgConnection;

use crate::decisions::Signature;
use crate::{Error, Result};

/// A request to move a receiver's inbox, error records and paused messages to its new name.
pub struct Rename<'a>(rename::Rename<'a>);

/// How much was moved, or would be.
#[derive(Serialize)]
pub struct Renamed {
    /// Messages that a pause has set aside.
    pub deferred: i64,
    pub dry_run: bool,
    pub errors: i64,
    pub from: String,
    pub inbox: i64,
    /// Operations that were settled under both names. They may have taken effect twice.
    pub settled_twice: i64,
    pub to: String,
}

impl<'a> Rename<'a> {
    pub fn new(from: &'a str, to: &'a str) -> Result<Self> {
        check_service(from).map_err(Error::Invalid)?;
        Ok(Self(rename::Rename { from, to }))
    }

    /// Checks that the rename may go ahead, and counts what it would move. Changes nothing.
    pub async fn forecast(&self, db: &mut PgConnection) -> Result<Renamed> {
        Ok(self.report(self.0.plan(db).await?, true))
    }

    /// Moves everything. Call [`forecast`](Self::forecast) first, since that checks the names.
    pub async fn run(&self, db: &mut PgConnection, signature: &Signature) -> Result<Renamed> {
        Ok(self.report(self.0.run(db, signature).await?, false))
    }

    fn report(&self, holdings: Holdings, dry_run: bool) -> Renamed {
        let Holdings { inbox, errors, deferred, settled_twice } = holdings;
        let (from, to) = (self.0.from.to_owned(), self.0.to.to_owned());
        Renamed { deferred, dry_run, errors, from, inbox, settled_twice, to }
    }
}
