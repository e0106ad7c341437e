//! `onceward ops compensate`.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use clap::Args;
use onceward_admin::operations::{self, Authority, Compensation};
use onceward_admin::tokens::{self, Role};
use sqlx::PgConnection;

use crate::context::Context;
use crate::input;
use crate::options::Decide;
use crate::output::inert;

#[derive(Args)]
#[command(
    after_help = "The step's `compensators` must name your database role, or the token in ONCEWARD_TOKEN.\n\nExample:\n  onceward ops compensate charge-17 card.refund refund-17 refund.json --note 'charged in error'"
)]
pub(crate) struct Compensate {
    /// The operation to make up for
    id: String,
    /// The type of the new operation
    #[arg(value_name = "TYPE")]
    kind: String,
    /// The ID of the new operation
    new_id: String,
    /// Its payload [default: standard input]
    file: Option<PathBuf>,
    /// The payload's media type
    #[arg(long, value_name = "MEDIA_TYPE", default_value = "application/json")]
    content_type: String,
    /// Take the payload's bytes as they are, even if empty or in UTF-16
    #[arg(long)]
    raw: bool,
    #[command(flatten)]
    decide: Decide,
}

impl Compensate {
    pub(super) async fn run(self, context: &Context<'_>, db: &mut PgConnection) -> Result<()> {
        let Self { id, kind, new_id, file, content_type, raw, decide } = self;
        let request = Compensation {
            sender: context.service()?.to_owned(),
            original: id.clone(),
            new_id: new_id.clone(),
            kind,
            payload: input::payload(file.as_deref(), input::is_json(&content_type), raw)?,
            content_type,
        };
        let (operator, signature) = (operator(context, db).await?, decide.signature()?);
        let authority = operator.as_deref().map_or(Authority::DatabaseRole, Authority::Token);
        let report =
            operations::compensate(db, request, authority, &signature, decide.dry_run).await?;
        report.warnings.iter().for_each(|warning| eprintln!("warning: {}", inert(warning)));
        context.out.show(&report, || match (report.new, report.dry_run) {
            (false, _) => format!("{new_id} already makes up for {id}. Nothing was added."),
            (true, true) => format!("Would enqueue {new_id} to make up for {id}."),
            (true, false) => format!("Enqueued {new_id} to make up for {id}."),
        })
    }
}

/// The name of the token in `ONCEWARD_TOKEN`, if that is set. There is no option for it, because an
/// option would show the secret in `ps`.
async fn operator(context: &Context<'_>, db: &mut PgConnection) -> Result<Option<String>> {
    let Ok(token) = std::env::var("ONCEWARD_TOKEN") else { return Ok(None) };
    let caller = tokens::by_token(db, context.scope(), &token).await?;
    let operator = caller.filter(|caller| caller.role == Role::Operator).context(
        "ONCEWARD_TOKEN is not an operator's token for this service, or has been revoked",
    )?;
    Ok(Some(operator.name))
}
