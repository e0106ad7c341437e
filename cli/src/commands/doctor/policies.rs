//! Looks for policies, and for arguments of listened queues, under which RabbitMQ discards messages.

use onceward_admin::doctor::finding::{Check, Findings, Level};
use onceward_broker::{Declaration, Topology};
use serde_json::Value;

use super::management::{Management, Queue, VARIABLE};

pub(super) async fn examine(
    management: Option<&Management>,
    vhost: &str,
    topology: &Topology,
    listened: &[&str],
    findings: &mut Findings,
) {
    // A virtual host with an `@` in it may be the rest of a password that was not percent-encoded.
    let shown_vhost = if vhost.contains('@') { "VHOST" } else { vhost };
    let by_hand = format!(
        "look for message-ttl, expires, delivery-limit and overflow in `rabbitmqctl list_queues --vhost {shown_vhost:?} name effective_policy_definition`"
    );
    let Some(management) = management else {
        let remedy = format!("give --management-url or {VARIABLE}, or {by_hand}");
        return findings.skip(&[Check::Policies], "AMQP cannot show policies", remedy);
    };
    let own = topology.declarations().iter().filter_map(|declaration| match declaration {
        Declaration::Queue { name, .. } => Some((name.as_str(), Some(declaration))),
        _ => None,
    });
    let queues: Vec<_> = own.chain(listened.iter().map(|name| (*name, None))).collect();
    let mut unknown = Vec::new();
    for (name, declaration) in queues {
        match management.queue(vhost, name).await {
            Ok(Some(queue)) if queue.effective_policy_definition.is_some() => {
                examine_queue(name, &queue, declaration, findings);
            }
            Ok(_) => unknown.push(name),
            Err(error) => return error.report(Check::Policies, findings),
        }
    }
    if !unknown.is_empty() {
        findings.skip(
            &[Check::Policies],
            format!("the management API has no report on {}", unknown.join(", ")),
            format!("a new queue reports within seconds; otherwise check the URL, or {by_hand}"),
        );
    }
    findings.pass(Check::Policies, "no policy can discard a message");
}

/// A listened queue has no `declaration`. Its owner may want messages to expire, so its findings are
/// warnings, except for a policy's `overflow`.
fn examine_queue(
    name: &str,
    queue: &Queue,
    declaration: Option<&Declaration>,
    findings: &mut Findings,
) {
    let policies = queue.policy.iter().chain(&queue.operator_policy).filter(|it| !it.is_empty());
    let policies = policies.map(|name| format!("{name:?}")).collect::<Vec<_>>().join(" or ");
    let definition = queue.effective_policy_definition.as_ref().unwrap_or(&Value::Null);
    // On a quorum queue, a policy's `overflow` overrides the queue's own argument.
    let overflow = definition.get("overflow").or(queue.arguments.get("x-overflow"));
    let drops_oldest = overflow.map_or(declaration.is_none(), |it| it != "reject-publish");
    let limit = declaration.and_then(|it| it.arguments().get("x-delivery-limit")?.as_i64());
    let harm = |key, value| harm(key, value, limit.unwrap_or(i64::MAX), drops_oldest);

    for (key, value) in definition.as_object().into_iter().flatten() {
        let Some((level, effect)) = harm(key, value) else { continue };
        findings.add(
            if declaration.is_some() || key == "overflow" { level } else { Level::Warning },
            Check::Policies,
            format!("policy {policies} sets {key} = {value} on {name}, which {effect}"),
            format!("remove {key} from the policy, or narrow its pattern to leave this queue out"),
        );
    }
    let arguments = queue.arguments.as_object().filter(|_| declaration.is_none());
    for (key, value) in arguments.into_iter().flatten() {
        let Some((_, effect)) = harm(key.trim_start_matches("x-"), value) else { continue };
        findings.add(
            Level::Warning,
            Check::Policies,
            format!("{name} was declared with {key} = {value}, which {effect}"),
            "have its owner declare it without that, or dead-letter it and use `onceward errors import`",
        );
    }
}

/// Describes the harm that one key of a policy does to a queue, if it does any.
fn harm(
    key: &str,
    value: &Value,
    own_limit: i64,
    drops_oldest: bool,
) -> Option<(Level, &'static str)> {
    Some(match key {
        "message-ttl" => (Level::Failed, "removes messages that have waited that long"),
        "expires" => (
            Level::Failed,
            "deletes the queue and its messages once it has been unused for that long",
        ),
        "overflow" if value != "reject-publish" => (
            Level::Failed,
            "can drop the oldest messages at a length limit, and lets dead-lettering lose messages (only reject-publish is safe)",
        ),
        "dead-letter-strategy" if value == "at-most-once" => {
            (Level::Warning, "lets dead-lettering lose messages")
        }
        "delivery-limit" if value.as_i64() < Some(0) => (
            Level::Warning,
            "means no limit from RabbitMQ 4 on, and on 3.10 removes a message the first time that it is requeued",
        ),
        "delivery-limit" if value.as_i64() < Some(own_limit) => (
            Level::Failed,
            "removes a good message once restarts and outages have requeued it that many times",
        ),
        "max-length" | "max-length-bytes" if drops_oldest => {
            (Level::Warning, "drops the oldest messages when it is full")
        }
        "max-length" | "max-length-bytes" => (
            Level::Warning,
            "refuses messages when it is full: a relay waits, but other publishers may not",
        ),
        _ => return None,
    })
}
