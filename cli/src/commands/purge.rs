//! `onceward purge`.

use anyhow::Result;
use serde_json::json;

use crate::context::Context;
use crate::output::counted;

pub(crate) async fn run(context: &Context<'_>) -> Result<()> {
    let (service, windows, db) =
        (context.service()?, context.config.windows()?, &mut context.connect().await?);
    let operations = onceward_producer::admin::purge(db, service, windows).await?;
    let received = onceward_consumer::admin::purge(db, service, windows).await?;
    context.out.show(
        &json!({"operations": operations, "inbox": received.inbox, "errors": received.errors}),
        || {
            format!(
                "Purged {}, {} and {}.",
                counted(operations, "operation", "operations"),
                counted(received.inbox, "inbox row", "inbox rows"),
                counted(received.errors, "closed error record", "closed error records"),
            )
        },
    )
}
