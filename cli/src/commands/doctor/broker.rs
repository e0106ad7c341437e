//! Checks that the queues and exchanges exist, with the arguments that keep messages safe.

use onceward_admin::doctor::finding::{Check, Findings, Level};
use onceward_broker::{Broker, BrokerError, Declaration, Found, Topology};

pub(super) async fn examine(
    broker: &Broker,
    topology: &Topology,
    listened: &[&str],
    workers_declare: bool,
    findings: &mut Findings,
) {
    let found = match broker.inspect(topology).await {
        Ok(found) => found,
        Err(error) => return findings.out_of_reach(Check::Queues, error, "AMQP_URL"),
    };
    let (mut missing, mut undisclosed) = (Vec::new(), Vec::new());
    for (declaration, state) in found {
        let name = match declaration {
            Declaration::Queue { name, .. } => format!("queue {name}"),
            Declaration::Exchange { name, .. } => format!("exchange {name}"),
            Declaration::Binding { .. } => continue,
        };
        match state {
            Found::AsDeclared => {}
            Found::Missing => missing.push(name),
            Found::Undisclosed(why) => undisclosed.push(why),
            Found::Different(how) => findings.add(
                Level::Failed,
                Check::Queues,
                format!("{name} is not as Onceward declares it: {how}"),
                "once it holds no message that matters, delete it and run `onceward topology`",
            ),
        }
    }
    report_missing(Check::Queues, &missing, workers_declare, findings);
    for queue in listened {
        match broker.ready_in(queue).await {
            Ok(_) => {}
            Err(error @ BrokerError::Stream(_)) => {
                findings.add_advised(Level::Failed, Check::Queues, &error.to_string(), "");
            }
            Err(BrokerError::Refused(reply)) => findings.add(
                Level::Failed,
                Check::Queues,
                format!("cannot listen to the queue {queue}: {reply}"),
                "check its name in [[listen]], the virtual host and the account's rights; Onceward never declares it",
            ),
            Err(error) => return findings.out_of_reach(Check::Queues, error, "AMQP_URL"),
        }
    }
    if let Some(why) = undisclosed.first() {
        findings.skip(
            &[Check::Queues],
            format!(
                "RabbitMQ would not compare {} of the queues and exchanges: {why}",
                undisclosed.len()
            ),
            "run this with the account that ran `onceward topology`",
        );
    }
    findings.pass(
        Check::Queues,
        "every queue and exchange is there, and Onceward's own are as it declares them",
    );
}

pub(super) fn report_missing(
    check: Check,
    missing: &[String],
    workers_declare: bool,
    findings: &mut Findings,
) {
    let (level, remedy) = match workers_declare {
        true => (Level::Warning, "start the workers, or run `onceward topology`"),
        false => (Level::Failed, "run `onceward topology` with an account that may declare"),
    };
    // Everything works without the queue of packs, so that is never a failure.
    let is_for_packs = |what: &&str| {
        what.split(' ').any(|name| name.starts_with("onceward.") && name.ends_with(".packs"))
    };
    let (for_packs, needed): (Vec<_>, Vec<_>) =
        missing.iter().map(String::as_str).partition(is_for_packs);
    if !needed.is_empty() {
        findings.add(level, check, format!("missing: {}", missing.join(", ")), remedy);
    } else if !for_packs.is_empty() {
        let slower =
            format!("operations travel alone, which is slower; missing: {}", for_packs.join(", "));
        findings.add(Level::Warning, check, slower, remedy);
    }
}
