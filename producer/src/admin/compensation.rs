//! Compensation: a new operation that makes up for an earlier one, linked to it both ways. It is
//! never automatic, and only those whom the agreement names may authorise it.

use onceward_runtime::decision::{self, DecisionError, Signature, Subject, refuse};
use sqlx::types::Json;
use sqlx::{Connection, PgConnection};

use crate::{EnqueueError, Enqueued, Operation, Outbox};

/// Proof of who authorises a compensation. A name that someone has merely typed proves nothing.
#[derive(Clone, Copy, Debug)]
pub enum Authority<'a> {
    /// The name of a token that the caller has verified.
    Token(&'a str),
    /// The role that this connection logged in as, or one that has been granted to it.
    DatabaseRole,
}

#[derive(sqlx::FromRow)]
struct Original {
    key: i64,
    ordering_key: Option<String>,
    compensators: Json<Vec<String>>,
    may_have_effect: bool,
    deliveries: Vec<i32>,
}

/// Enqueues `operation` to make up for the one with the ID `original`.
/// Unless it has an ordering key of its own, it gets that of the original.
pub async fn compensate(
    db: &mut PgConnection,
    sender: &str,
    original: &str,
    mut operation: Operation,
    authority: Authority<'_>,
    signature: &Signature,
    dry_run: bool,
) -> Result<Enqueued, DecisionError> {
    let mut tx = db.begin().await?;
    let found: Option<Original> = sqlx::query_as(
        "select key, ordering_key,
            coalesce(onceward._terms_in_force(sender, type) -> 'compensators', '[]') as compensators,
            exists (select from onceward.delivery
                    where operation = o.key and state in ('completed', 'published', 'uncertain')) as may_have_effect,
            array(select route from onceward.delivery where operation = o.key) as deliveries
         from onceward.operation o where sender = $1 and id = $2 for share",
    )
    .bind(sender)
    .bind(original)
    .fetch_optional(&mut *tx)
    .await?;
    let Some(found) = found else {
        return refuse(format!("{sender} has no operation {original:?}"));
    };
    let authoriser = authorise(&mut tx, authority, &found.compensators).await?;
    if !found.may_have_effect {
        return refuse(format!(
            "{original:?} has taken effect nowhere, so there is nothing to make up for; cancel it instead"
        ));
    }

    let id = operation.id.clone();
    operation.ordering_key = operation.ordering_key.or(found.ordering_key);
    let enqueued = Outbox::new(sender)
        .enqueue(&mut tx, operation.header("compensates", original))
        .await
        .map_err(|error| match error {
            EnqueueError::Database(error) => DecisionError::Database(error),
            refusal => DecisionError::Refused(refusal.to_string()),
        })?;
    let link = "update onceward.operation set compensates = $3 where sender = $1 and id = $2 and ($4 or compensates = $3)";
    let linked = sqlx::query(link)
        .bind(sender)
        .bind(&id)
        .bind(original)
        .bind(enqueued == Enqueued::New)
        .execute(&mut *tx)
        .await?;
    if linked.rows_affected() == 0 {
        return refuse(format!(
            "the ID {id:?} is already in use; give the compensation an ID of its own"
        ));
    }
    if enqueued == Enqueued::New {
        let detail = Some(format!("by {id}, on the authority of {authoriser}"));
        let subject = |route: &i32| Subject {
            delivery: Some((found.key, *route)),
            detail: detail.clone(),
            ..Subject::operation(sender, sender, original)
        };
        decision::log(
            &mut tx,
            signature,
            "compensate",
            &found.deliveries.iter().map(subject).collect::<Vec<_>>(),
        )
        .await?;
    }
    if dry_run {
        tx.rollback().await?
    } else {
        tx.commit().await?
    }
    Ok(enqueued)
}

async fn authorise(
    db: &mut PgConnection,
    authority: Authority<'_>,
    allowed: &[String],
) -> Result<String, DecisionError> {
    let (kind, names) = match authority {
        Authority::Token(name) => ("token", vec![name.to_owned()]),
        Authority::DatabaseRole => {
            // This avoids `pg_has_role`, which counts a superuser as a member of everything.
            let roles = "with recursive mine (role) as (
                    select oid from pg_roles where rolname = session_user
                    union select roleid from pg_auth_members join mine on member = role
                )
                select pg_get_userbyid(role)::text from mine";
            ("database role", sqlx::query_scalar(roles).fetch_all(db).await?)
        }
    };
    match names.iter().find(|name| allowed.contains(name)) {
        Some(name) => Ok(format!("the {kind} {name}")),
        None if allowed.is_empty() => refuse(
            "the agreement names no compensators; add `compensators` to the step and restart its relay",
        ),
        None => refuse(format!(
            "the {kind} {} may not authorise a compensation; the agreement names {}",
            names.first().map_or("", String::as_str),
            allowed.join(" and "),
        )),
    }
}
