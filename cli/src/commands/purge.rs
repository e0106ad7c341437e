//! `onceward purge`.

use anyhow::Result;
use onceward_admin::retention;

use crate::context::Context;
use crate::output::counted;

pub(crate) async fn run(context: &Context<'_>) -> Result<()> {
    let (service, windows, db) =
        (context.service()?, context.config.windows()?, &mut context.connect().await?);
    let purged = retention::purge(db, service, windows).await?;
    context.out.show(&purged, || {
        format!(
            "Purged {}, {} and {}.",
            counted(purged.operations, "operation", "operations"),
            counted(purged.inbox, "inbox row", "inbox rows"),
            counted(purged.errors, "closed error record", "closed error records"),
        )
    })
}
