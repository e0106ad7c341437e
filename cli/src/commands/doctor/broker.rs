//! Whether the queues and exchanges exist, with the arguments that keep messages safe.

use onceward_broker::{Broker, Declaration, Found, Topology};

use super::finding::{Check, Findings, Level};

pub(super) async fn examine(
    broker: &Broker,
    topology: &Topology,
    workers_declare: bool,
    findings: &mut Findings,
) {
    let found = match broker.inspect(topology).await {
        Ok(found) => found,
        Err(error) => return findings.out_of_reach(Check::Queues, error, "AMQP_URL"),
    };
    let (mut missing, mut undisclosed) = (Vec::new(), Vec::new());
    for (declaration, standing) in found {
        let name = match declaration {
            Declaration::Queue { name, .. } => format!("queue {name}"),
            Declaration::Exchange { name, .. } => format!("exchange {name}"),
            Declaration::Binding { .. } => continue,
        };
        match standing {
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
    if !missing.is_empty() {
        let (level, remedy) = match workers_declare {
            true => (Level::Warning, "start the workers, or run `onceward topology`"),
            false => (Level::Failed, "run `onceward topology` with an account that may declare"),
        };
        findings.add(level, Check::Queues, format!("missing: {}", missing.join(", ")), remedy);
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
    findings.pass(Check::Queues, "every queue and exchange is as Onceward declares it");
}
