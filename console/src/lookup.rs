//! Reads that the pages and the API share, limited to what the caller may see.

use onceward_admin::operations::{self, Operation};
use onceward_admin::records::{self, Summary};
use onceward_admin::tokens::{Caller, Role};
use schemars::JsonSchema;
use sqlx::PgConnection;

use crate::app::App;
use crate::connections::Workload;
use crate::filters::{Cursor, Limit, OperationQuery, RecordQuery};
use crate::input::{Params, Shape};
use crate::problem::Result;

/// One page of a list.
pub(crate) struct Found<T> {
    pub(crate) items: Vec<T>,
    /// The query for the next page, if there is one.
    pub(crate) next: Option<Params>,
}

impl<T> Found<T> {
    /// `items` was fetched with one more than `limit`, to learn whether another page follows.
    fn new(mut items: Vec<T>, limit: i64, params: &Params, key: impl Fn(&T) -> i64) -> Self {
        let has_more = items.len() as i64 > limit;
        items.truncate(limit as usize);
        let next = items.last().filter(|_| has_more).map(|last| params.with("before", key(last)));
        Self { items, next }
    }
}

/// The query of a list that has the filters `T`.
pub(crate) fn paged<T: JsonSchema>() -> Shape {
    Shape::of::<T>().and::<Cursor>().and::<Limit>()
}

pub(crate) async fn operations(
    app: &App,
    caller: &Caller,
    params: &Params,
) -> Result<Found<Operation>> {
    let fields = params.fields(&paged::<OperationQuery>())?;
    let filter = fields.read::<OperationQuery>()?.filter(caller)?;
    let (before, limit) = (fields.read::<Cursor>()?.before, fields.read::<Limit>()?.get()?);
    let db = &mut *app.db_for(Workload::reading(params.get("contains"))).await?;
    Ok(Found::new(operations::list(db, &filter, before, limit + 1).await?, limit, params, |it| {
        it.key
    }))
}

pub(crate) async fn records(app: &App, caller: &Caller, params: &Params) -> Result<Found<Summary>> {
    let fields = params.fields(&paged::<RecordQuery>())?;
    let filter = fields.read::<RecordQuery>()?.filter(caller)?;
    let (before, limit) = (fields.read::<Cursor>()?.before, fields.read::<Limit>()?.get()?);
    let db = &mut *app.db_for(Workload::reading(params.get("contains"))).await?;
    Ok(Found::new(records::list(db, &filter, before, limit + 1).await?, limit, params, |it| it.key))
}

/// A token with the sender role sees only what it submitted: the operations whose ID starts with
/// its name and a slash. Any other operation is reported as missing.
pub(crate) async fn operation(
    db: &mut PgConnection,
    caller: &Caller,
    sender: &str,
    id: &str,
) -> Result<Operation> {
    let is_own = id.split_once('/').is_some_and(|(name, _)| name == caller.name);
    let is_in_service = caller.service.as_ref().is_none_or(|service| service == sender);
    if !is_in_service || (caller.role == Role::Sender && !is_own) {
        return Err(operations::not_found(Some(sender), id).into());
    }
    Ok(operations::find(db, Some(sender), id).await?)
}
