//! Enqueues many operations in one round trip, each through `onceward.enqueue`.

use futures_util::TryStreamExt;
use onceward_migrations::enqueue_error;
use onceward_protocol::identity::Hash;
use onceward_runtime::row::column;
use sqlx::types::Json;

use crate::outbox::database_time;
use crate::{EnqueueError, Operation, Outbox, Tx};

/// Why the transaction must be rolled back.
#[derive(Debug)]
pub struct Refusal {
    /// The operation that was being enqueued.
    pub index: usize,
    pub error: EnqueueError,
}

/// Enqueues in order, and returns how many were new. It takes `not_before`, but no `delay`.
pub async fn enqueue(
    outbox: &Outbox,
    tx: &mut Tx<'_>,
    operations: &[Operation],
) -> Result<u64, Refusal> {
    for (index, operation) in operations.iter().enumerate() {
        outbox.check_sendable(operation).map_err(|error| Refusal { index, error })?;
    }
    let mut rows = sqlx::query_scalar::<_, bool>(
        "select onceward.enqueue($1, type, id, payload, ordering_key, not_before, headers, content_type)
         from unnest($2, $3, $4, $5, $6, $7, $8)
            as given (type, id, payload, ordering_key, not_before, headers, content_type)",
    )
    .persistent(false)
    .bind(&outbox.sender)
    .bind(column(operations, |each| each.kind.as_str()))
    .bind(column(operations, |each| each.id.as_str()))
    .bind(column(operations, |each| each.payload.as_slice()))
    .bind(column(operations, |each| each.ordering_key.as_deref()))
    .bind(column(operations, |each| each.not_before.map(database_time)))
    .bind(column(operations, |each| (!each.headers.is_empty()).then_some(Json(&each.headers))))
    .bind(column(operations, |each| each.content_type.as_deref()))
    .fetch(&mut **tx);
    // PostgreSQL sends each row as it is made, so the number of rows before an error tells which
    // operation caused it.
    let (mut index, mut new) = (0, 0);
    loop {
        match rows.try_next().await {
            Ok(Some(is_new)) => (index, new) = (index + 1, new + u64::from(is_new)),
            Ok(None) => return Ok(new),
            Err(error) => {
                let id = operations.get(index).map(|each| each.id.clone()).unwrap_or_default();
                return Err(Refusal { index, error: enqueue_error::explain(error, id) });
            }
        }
    }
}

/// Where an operation's bytes differ from the stored ones but `is_same` holds, gives it the stored
/// bytes, so that enqueueing it is a repeat and not a conflict. Returns how many it changed, or
/// `None` if this role may not read the outbox.
pub async fn adopt_stored(
    outbox: &Outbox,
    tx: &mut Tx<'_>,
    operations: &mut [Operation],
    is_same: impl Fn(&[u8], &[u8]) -> bool,
) -> sqlx::Result<Option<u64>> {
    let may_read = "select exists (
        select from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = relnamespace
        where nspname = 'onceward' and relname = 'operation' and has_table_privilege(c.oid, 'select'))";
    if !sqlx::query_scalar::<_, bool>(may_read).persistent(false).fetch_one(&mut **tx).await? {
        return Ok(None);
    }
    let mut others = sqlx::query_as::<_, (i64, Vec<u8>)>(
        "select number, payload from unnest($2, $3) with ordinality as given (id, sha256, number), lateral (
            select payload from onceward.operation o where o.sender = $1 and o.id = given.id
                and o.sha256 <> decode(given.sha256, 'hex') and not o.erased limit 1) stored",
    )
    .persistent(false)
    .bind(&outbox.sender)
    // An ID with a NUL is left out here, so that `enqueue` can refuse it with a clear error.
    .bind(column(operations, |each| (!each.id.contains('\0')).then(|| each.id.clone())))
    .bind(column(operations, |each| Hash::of(&each.payload).to_string()))
    .fetch(&mut **tx);
    let mut adopted = 0;
    while let Some((position, stored)) = others.try_next().await? {
        let given = &mut operations[position as usize - 1].payload;
        if is_same(given, &stored) {
            (*given, adopted) = (stored, adopted + 1);
        }
    }
    Ok(Some(adopted))
}
