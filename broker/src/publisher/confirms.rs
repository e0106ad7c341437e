//! Reads the confirms of messages that were in flight together.

use std::collections::HashSet;

use lapin::Confirmation;

use super::{Outgoing, PublishResult};

/// lapin attaches a return to whichever confirm resolves next, so only the set can be trusted.
pub(super) fn fates(sent: &[&Outgoing], confirmations: Vec<Confirmation>) -> Vec<PublishResult> {
    let acks: Vec<bool> = confirmations.iter().map(Confirmation::is_ack).collect();
    let returned: HashSet<Option<String>> = (confirmations.into_iter())
        .filter_map(Confirmation::take_message)
        .map(|returned| returned.delivery.properties.message_id().as_ref().map(ToString::to_string))
        .collect();
    let fate = |(message, is_acked): (&&Outgoing, bool)| {
        let Outgoing { exchange, routing_key, properties, .. } = message;
        if returned.contains(&properties.message_id) {
            PublishResult::NeverArrived(format!(
                "unroutable: no queue is bound to {exchange:?} for {routing_key:?}"
            ))
        } else if is_acked {
            PublishResult::Confirmed
        } else {
            PublishResult::NeverArrived("nacked: a queue is full or has no leader".to_owned())
        }
    };
    sent.iter().zip(acks).map(fate).collect()
}

#[cfg(test)]
mod tests {
    use lapin::BasicProperties;
    use lapin::message::{BasicReturnMessage, Delivery};
    use onceward_protocol::properties::Properties;

    use super::*;

    /// A real broker brings this about too seldom for a test to count on.
    #[test]
    fn a_return_on_another_messages_confirm_counts_against_its_own_message() {
        let [routed, unroutable] = ["routed", "unroutable"].map(|id| Outgoing {
            exchange: "events".to_owned(),
            routing_key: "event".to_owned(),
            properties: Properties { message_id: Some(id.to_owned()), ..Properties::default() },
            body: Vec::new(),
        });
        let mut delivery = Delivery::mock(0, "events".into(), "event".into(), false, Vec::new());
        delivery.properties = BasicProperties::default().with_message_id("unroutable".into());
        let returned = BasicReturnMessage { delivery, reply_code: 312, reply_text: "".into() };

        let confirmations = vec![Confirmation::Ack(Some(returned)), Confirmation::Ack(None)];
        let fates = fates(&[&routed, &unroutable], confirmations);
        assert!(
            matches!(fates[..], [PublishResult::Confirmed, PublishResult::NeverArrived(_)]),
            "{fates:?}"
        );
    }
}
