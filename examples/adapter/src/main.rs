//! These are the functions that the conformance suite asks for. Put your own in their place.

pub mod adapter;

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio_postgres::Client;

use adapter::{App, Call, Handled, Message, Status, Stop};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let mut app = App::default();
    app.handlers.insert("conformance.handle", |db, message| Box::pin(handle(db, message)));
    app.destinations.insert("conformance.call", |message| Box::pin(call(message)));
    app.status_functions.insert("conformance.call", |message| Box::pin(status(message)));
    app.run(&std::env::var("DATABASE_URL").context("DATABASE_URL must be set")?).await
}

#[derive(Deserialize)]
struct Script {
    sql: Vec<String>,
    #[serde(default)]
    ignore_errors: bool,
    end: Option<String>,
}

/// Does what the payload says. The connection is already in the operation's transaction.
async fn handle(db: Arc<Client>, message: Message) -> Handled {
    let script: Script =
        serde_json::from_slice(&message.body).map_err(|error| Stop::Invalid(error.to_string()))?;
    for statement in &script.sql {
        let outcome = db.batch_execute(statement).await;
        if !script.ignore_errors {
            outcome?;
        }
    }
    match script.end.as_deref() {
        None => Ok(Some(json!({
            "id": message.id,
            "sender": message.sender,
            "attempt": message.attempt,
            "tenant": message.headers.get("tenant"),
            "bytes": message.body.len(),
        }))),
        Some("reject") => Err(Stop::Rejected(json!({"code": 7}))),
        Some("retry_later") => {
            Err(Stop::RetryLater { error: "not yet".into(), wait_ms: Some(1500) })
        }
        Some("fail") => Err(anyhow!("the handler failed on purpose"))?,
        Some(other) => Err(Stop::Invalid(format!("the end {other} is unknown"))),
    }
}

/// Answers a call as its id says.
async fn call(message: Message) -> Result<Call> {
    let payload: Value = match serde_json::from_slice(&message.body) {
        Ok(payload) => payload,
        Err(error) => return Ok(Call::Refused { error: error.to_string() }),
    };
    Ok(match message.id.as_str() {
        "applied" => {
            Call::Applied { result: Some(json!({"attempt": message.attempt, "payload": payload})) }
        }
        "rejected" => Call::Rejected { result: json!({"code": 7}), conclusive: true },
        "not_applied" => Call::NotApplied { error: "not yet".into(), wait_ms: Some(1500) },
        "refused" => Call::Refused { error: "no access".into() },
        _ => bail!("the destination failed on purpose"),
    })
}

/// Answers a question about a call as its id says.
async fn status(message: Message) -> Result<Status> {
    Ok(match message.id.as_str() {
        "applied" => Status::Applied { result: Some(json!({"code": 7})) },
        "in_progress" => Status::InProgress,
        "absent" => Status::Absent,
        _ => bail!("the status function failed on purpose"),
    })
}
