//! Decisions that take one transaction.

use onceward_consumer::admin::amendment::{Amendment, amend};
use onceward_consumer::admin::inbox;
use onceward_producer::admin::compensation::{Authority, compensate};
use onceward_producer::admin::names;
use onceward_producer::{Enqueued, Operation};
use onceward_runtime::access::Holder;
use onceward_runtime::agreement::Side;
use onceward_runtime::pause::{self, Target};
use serde_json::{Value, json};
use sqlx::{Connection, PgConnection};

use super::{Choices, Kind, required, set};
use crate::commands::erase::erase;
use crate::serve::filters::{Params, parse, variant};
use crate::serve::problem::{Outcome, Problem};
use crate::serve::{App, find};

pub(in crate::serve) struct Done {
    /// What the command prints with `--json`.
    pub(in crate::serve) report: Value,
    /// The page that shows the outcome.
    pub(in crate::serve) page: String,
}

pub(in crate::serve) async fn carry_out(
    app: &App,
    holder: &Holder,
    kind: Kind,
    params: &Params,
    choices: &Choices,
) -> Outcome<Done> {
    params.only(&[kind.subject()])?;
    if params.all("id").chain(params.all("key")).count() > 1 {
        return Err(Problem::invalid("This decision is about one thing at a time."));
    }
    let db = &mut *app.db().await?;
    match kind {
        Kind::Amend => amend_record(app, db, holder, params, choices).await,
        Kind::Compensate => compensate_operation(db, holder, params, choices).await,
        Kind::Pause | Kind::Resume => brake(db, holder, kind, choices).await,
        _ => change_what_is_held(db, holder, kind, params, choices).await,
    }
}

async fn amend_record(
    app: &App,
    db: &mut PgConnection,
    holder: &Holder,
    params: &Params,
    choices: &Choices,
) -> Outcome<Done> {
    let (key, id) = (parse("key", params.required("key")?)?, required("new_id", &choices.new_id)?);
    find::record(db, holder, key).await?;
    let amendment = Amendment {
        id: id.to_owned(),
        kind: set(&choices.kind).map(Into::into),
        body: choices.payload()?,
        listens: (*app.listens).clone(),
    };
    let dry_run = choices.dry_run;
    let new_key =
        amend(db, holder.service.as_deref(), key, amendment, &choices.signature(holder), dry_run)
            .await?;
    let report =
        json!({"key": (!dry_run).then_some(new_key), "id": id, "amends": key, "dry_run": dry_run});
    Ok(Done { report, page: format!("/errors/{new_key}") })
}

async fn compensate_operation(
    db: &mut PgConnection,
    holder: &Holder,
    params: &Params,
    choices: &Choices,
) -> Outcome<Done> {
    let (sender, original) = (params.one_service("sender", holder)?, params.required("id")?);
    let (id, dry_run) = (required("new_id", &choices.new_id)?, choices.dry_run);
    let payload =
        choices.payload()?.ok_or_else(|| Problem::invalid("This decision needs `payload`."))?;
    let operation = Operation::bytes(required("type", &choices.kind)?, id, payload)
        .content_type(set(&choices.content_type).unwrap_or("application/json"));
    let (authority, signature) = (Authority::Token(&holder.name), choices.signature(holder));
    let warnings =
        names::warnings(db, &sender, Some(Side::Send), Some(&choices.kind), None).await?;
    let enqueued =
        compensate(db, &sender, original, operation, authority, &signature, dry_run).await?;
    let report = json!({"id": id, "compensates": original, "new": enqueued == Enqueued::New, "warnings": warnings, "dry_run": dry_run});
    Ok(Done { report, page: Params::of("sender", sender).with("id", id).link("/operation") })
}

async fn brake(
    db: &mut PgConnection,
    holder: &Holder,
    kind: Kind,
    choices: &Choices,
) -> Outcome<Done> {
    let target = Target {
        service: Params::of("service", &choices.service).one_service("service", holder)?,
        side: set(&choices.side).map(|side| variant("side", side)).transpose()?,
        kind: set(&choices.kind).map(Into::into),
        destination: set(&choices.to).map(Into::into),
    };
    if kind == Kind::Pause && target.destination.is_some() && target.side == Some(Side::Receive) {
        return Err(Problem::invalid("Only sending has destinations; leave out `to` or `side`."));
    }
    let warnings = match kind {
        Kind::Pause => crate::commands::pause::warnings(db, &target).await?,
        _ => Vec::new(),
    };
    let (mut tx, signature) = (db.begin().await?, choices.signature(holder));
    let changed = match kind {
        Kind::Pause => pause::impose(&mut tx, &target, &signature).await?,
        _ => onceward_producer::admin::resume(&mut tx, &target, &signature).await?,
    };
    let paused = pause::list(&mut tx, Some(&target.service)).await?;
    if kind == Kind::Resume && changed.is_empty() && !paused.is_empty() {
        return Err(Problem::refused(
            "No pause matches. Give the fields that it was paused with, or none.",
        ));
    }
    if choices.dry_run {
        tx.rollback().await?
    } else {
        tx.commit().await?
    }
    Ok(Done {
        report: json!({"changed": changed, "paused": paused, "warnings": warnings, "dry_run": choices.dry_run}),
        page: "/".to_owned(),
    })
}

/// Erases an operation, or reopens its rejection. With no `sender`, it is from a nameless publisher.
async fn change_what_is_held(
    db: &mut PgConnection,
    holder: &Holder,
    kind: Kind,
    params: &Params,
    choices: &Choices,
) -> Outcome<Done> {
    let (service, id) = (params.one_service("to", holder)?, params.required("id")?);
    let (sender, signature) = (params.get("sender").unwrap_or_default(), choices.signature(holder));
    let report = if kind == Kind::Erase {
        json!(erase(db, &service, sender, id, &signature, choices.dry_run).await?)
    } else {
        inbox::reopen(db, &service, sender, id, &signature, choices.dry_run).await?;
        json!({"id": id, "dry_run": choices.dry_run})
    };
    Ok(Done { report, page: Params::of("id", id).link("/search") })
}
