//! Compares what a sender takes to be settled with what its receiver's inbox says.

use onceward_consumer::admin::receptions::{self, Settlement};
pub use onceward_producer::admin::audit::finished::receivers;
use onceward_producer::admin::audit::finished::{self, Finished};
use onceward_runtime::audit::Breach;
use sqlx::PgConnection;

use super::Verdict;

/// Adds to the sender's verdict, over the same period.
pub async fn compare(
    (sender, outbox): (&str, &mut PgConnection),
    (receiver, inbox): (&str, &mut PgConnection),
    verdict: &mut Verdict,
) -> sqlx::Result<()> {
    let (Verdict { report, since, ok, .. }, mut after) = (verdict, 0);
    report.broken.entry(Breach::InboxMismatch).or_default();
    loop {
        let page = finished::page(outbox, sender, receiver, *since, after).await?;
        let Some(last) = page.last() else { return Ok(()) };
        after = last.key;
        let ids = Vec::from_iter(page.iter().map(|it| it.operation.id.as_str()));
        let settlements = receptions::settlements(inbox, receiver, sender, &ids).await?;
        for (delivery, settlement) in page.iter().zip(settlements) {
            let is_purged = settlement.state.is_none()
                && settlement.purged_up_to.is_some_and(|mark| delivery.first_sent_at <= Some(mark));
            if is_purged {
                continue;
            }
            report.examined.compared += 1;
            if let Some(detail) = mismatch(delivery, &settlement) {
                report.add(Breach::InboxMismatch, &delivery.operation, detail);
                *ok = false;
            }
        }
    }
}

fn mismatch(delivery: &Finished, inbox: &Settlement) -> Option<String> {
    let is_same_payload = inbox.sha256.as_ref() == Some(&delivery.sha256);
    match (&*delivery.state, inbox.state.as_deref()) {
        ("completed", None) => Some(
            "it is completed here, and not in the receiver's inbox; `onceward reconcile --since` sends it again".to_owned(),
        ),
        ("completed", Some("completed")) if !is_same_payload => {
            Some("the receiver applied another payload under this ID".to_owned())
        }
        ("completed", Some(state)) if state != "completed" => {
            Some(format!("it is completed here, and {state} in the receiver's inbox"))
        }
        ("cancelled", Some("completed")) if is_same_payload => {
            Some("it is cancelled here, but the receiver has applied it".to_owned())
        }
        _ => None,
    }
}
