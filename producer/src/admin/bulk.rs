//! What `send` needs besides the public outbox.

use futures_util::TryStreamExt;
use onceward_protocol::identity::Hash;
use onceward_runtime::row::column;

pub use crate::outbox::Refusal;
use crate::{Enqueued, Operation, Outbox, Tx};

/// Does what [`Outbox::enqueue_many`] does, and returns how many were new.
pub async fn enqueue(
    outbox: &Outbox,
    tx: &mut Tx<'_>,
    operations: Vec<Operation>,
) -> Result<u64, Refusal> {
    let enqueued = outbox.enqueue_all(tx, operations).await?;
    Ok(enqueued.into_iter().filter(|each| *each == Enqueued::New).count() as u64)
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
