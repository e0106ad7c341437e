//! Operations, for people to read.

use onceward_admin::explain;
use onceward_admin::operations::{Delivery, Operation, timeline};

use crate::output::{Listed, fields, first_paragraph, joined, table, time};

impl Listed for Operation {
    const COLUMNS: &[&str] =
        &["ID", "TYPE", "DESTINATION", "STATE", "REASON", "ATTEMPTS", "ENQUEUED"];

    fn key(&self) -> i64 {
        self.key
    }

    fn rows(&self) -> Vec<Vec<String>> {
        let row = |delivery: &Delivery| {
            vec![
                self.id.clone(),
                self.kind.clone(),
                delivery.destination.clone().unwrap_or_default(),
                delivery.state.clone(),
                delivery.reason.clone().unwrap_or_default(),
                delivery.attempts.len().to_string(),
                time(self.enqueued_at),
            ]
        };
        self.deliveries.iter().map(row).collect()
    }
}

/// A parked message is in the receiver's database, where the sender's commands do not look.
fn next_step(operation: &Operation, delivery: &Delivery) -> Option<String> {
    if !delivery.look_up.is_empty() {
        let replay = if operation.erased { "" } else { "`ops replay ID` to send it, or " };
        return Some(format!(
            "if it is there, `onceward ops resolve ID --as applied`. Only if it is not, {replay}`ops resolve ID --as cancelled` to drop it"
        ));
    }
    let is_with_receiver = delivery.reason.as_deref().is_some_and(explain::is_with_receiver);
    let receiver = delivery.destination.as_ref().filter(|_| is_with_receiver)?;
    let is_too_old = delivery.reason.as_deref() == Some("too_old");
    let here =
        if is_too_old { ". After a discard there, `onceward ops resolve ID` here" } else { "" };
    Some(format!("in the receiver's database, `onceward errors list --service {receiver}`{here}"))
}

pub(crate) fn words(operation: &Operation) -> String {
    let mut words = fields([
        ("ID", Some(operation.id.clone())),
        ("Sender", Some(operation.sender.clone())),
        ("Type", Some(operation.kind.clone())),
        ("Payload", Some(format!("{} bytes of {}", operation.bytes, operation.content_type))),
        ("SHA-256", Some(operation.sha256.clone())),
        ("Ordering key", operation.ordering_key.clone()),
        ("Enqueued", Some(time(operation.enqueued_at))),
        ("Not before", operation.not_before.map(time)),
        (
            "Erased",
            operation.erased.then(|| "its payload, headers and results are gone".to_owned()),
        ),
        ("Compensates", operation.compensates.clone()),
        ("Compensated by", Some(operation.compensated_by.join(", "))),
    ]);
    for delivery in &operation.deliveries {
        let cut = if delivery.result_cut { " (cut)" } else { "" };
        words += "\n";
        words += &fields([
            ("Destination", Some(delivery.destination.clone().unwrap_or("none yet".to_owned()))),
            ("State", Some(joined([Some(delivery.state.clone()), delivery.reason.clone()]))),
            ("Meaning", explain::one_delivery(delivery)),
            ("Detail", delivery.detail.clone()),
            ("Result", delivery.result.0.as_ref().map(|result| format!("{result}{cut}"))),
            ("Next step", next_step(operation, delivery)),
            ("Waiting for", delivery.waiting_for.clone()),
            ("Next attempt", explain::next_attempt_at(delivery).map(time)),
        ]);
        let rows: Vec<_> = timeline(delivery)
            .into_iter()
            .map(|event| vec![time(event.at), event.what, first_paragraph(&event.detail)])
            .collect();
        if !rows.is_empty() {
            words += &format!("\n{}\n", table(&["TIME", "EVENT", "DETAIL"], rows));
        }
    }
    words
}
