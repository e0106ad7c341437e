//! Checks that the queues are bound. An exchange drops a message that matches no binding.

use std::collections::BTreeMap;

use onceward_admin::doctor::finding::{Check, Findings};
use onceward_broker::{Declaration, Topology};

use super::broker;
use super::management::{Management, VARIABLE};

pub(super) async fn examine(
    management: Option<&Management>,
    vhost: &str,
    topology: &Topology,
    workers_declare: bool,
    findings: &mut Findings,
) {
    let mut needed = BTreeMap::<_, Vec<_>>::new();
    for declaration in topology.declarations() {
        if let Declaration::Binding { exchange, queue, key } = declaration {
            needed.entry(queue).or_default().push((exchange, key));
        }
    }
    let mut missing = Vec::new();
    for (queue, bindings) in needed {
        let Some(management) = management else {
            let remedy = format!(
                "give --management-url or {VARIABLE}, or run `onceward topology`, which restores them"
            );
            return findings.skip(&[Check::Bindings], "AMQP cannot show bindings", remedy);
        };
        let found = match management.bindings(vhost, queue).await {
            Ok(Some(found)) => found,
            Ok(None) => {
                let why = format!("the management API has no report on {queue}");
                findings.skip(&[Check::Bindings], why, "check that the queue exists, and the URL");
                continue;
            }
            Err(error) => return error.report(Check::Bindings, findings),
        };
        for (exchange, key) in bindings {
            if !found.iter().any(|it| it.source == *exchange && it.routing_key == *key) {
                missing.push(format!("from {exchange} to {queue} with the key {key:?}"));
            }
        }
    }
    broker::report_missing(Check::Bindings, &missing, workers_declare, findings);
    findings.pass(Check::Bindings, "every binding that Onceward declares is there");
}
