//! An adapter that runs Onceward handlers and destinations on tokio-postgres.
//!
//! Standard input is the worker's socket. A handler must not read it, and must give any child
//! process `Stdio::null()` in its place.

use std::collections::HashMap;
use std::os::{fd::AsFd, unix::net::UnixStream};
use std::sync::{Arc, mpsc};
use std::{any::type_name, panic::Location, pin::Pin, time::Duration};

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serialize, de::Error as _};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::signal::unix::{SignalKind, signal};
use tokio_postgres::{Client, NoTls, error::DbError};

/// A message is what a function gets to know about its operation.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Message {
    pub id: String,
    pub sender: String,
    pub r#type: String,
    pub attempt: Option<i64>,
    pub headers: HashMap<String, String>,
    pub content_type: Option<String>,
    pub correlation_id: Option<String>,
    pub traceparent: Option<String>,
    /// Only destinations and status functions get a UUID.
    pub uuid: Option<String>,
    #[serde(deserialize_with = "base64")]
    pub body: Vec<u8>,
}

/// A handler returns one of these to have its transaction rolled back.
pub enum Stop {
    Rejected(Value),
    RetryLater { error: String, wait_ms: Option<u64> },
    Invalid(String),
    Failed(anyhow::Error),
}

/// Errors are grouped by their first line, so `?` puts the error's type and place there.
impl<E: Into<anyhow::Error>> From<E> for Stop {
    #[track_caller]
    fn from(error: E) -> Self {
        let heading = format!("{} at {}", type_name::<E>(), Location::caller());
        Stop::Failed(error.into().context(heading))
    }
}

/// A destination answers with one of these. An error or a panic counts as `unknown`.
#[derive(Serialize)]
#[serde(tag = "answer", rename_all = "snake_case")]
pub enum Call {
    Applied { result: Option<Value> },
    Rejected { result: Value, conclusive: bool },
    NotApplied { error: String, wait_ms: Option<u64> },
    Refused { error: String },
}

/// A status function answers with one of these. An error or a panic counts as `unknown`.
#[derive(Serialize)]
#[serde(tag = "answer", rename_all = "snake_case")]
pub enum Status {
    Applied { result: Option<Value> },
    InProgress,
    Absent,
}

/// A handler ends with its result, if it has one, or with its reason to stop.
pub type Handled = Result<Option<Value>, Stop>;
type Task<T> = Pin<Box<dyn Future<Output = T> + Send>>;
type Handler = fn(Arc<Client>, Message) -> Task<Handled>;
type Function<T> = fn(Message) -> Task<Result<T>>;

/// An app lists its functions by type. The type `"*"` stands for all that have none of their own.
#[derive(Default)]
pub struct App {
    pub handlers: HashMap<&'static str, Handler>,
    pub destinations: HashMap<&'static str, Function<Call>>,
    pub status_functions: HashMap<&'static str, Function<Status>>,
}

#[derive(Deserialize)]
struct Request {
    request: String,
    #[serde(default)]
    ticket: String,
    #[serde(default)]
    timeout_ms: u64,
    #[serde(flatten)]
    message: Message,
}

impl App {
    /// Answers the worker's requests, one at a time, until it closes the socket.
    pub async fn run(&self, database_url: &str) -> Result<()> {
        // The worker needs the app while it drains, so these signals are caught and never read.
        let _signals = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);

        let socket = UnixStream::from(std::io::stdin().as_fd().try_clone_to_owned()?);
        socket.local_addr().context("this program must be started by an Onceward worker")?;
        socket.set_nonblocking(true)?;
        let (reader, mut writer) = tokio::net::UnixStream::from_std(socket)?.into_split();
        let mut lines = BufReader::new(reader).lines();

        let announcement = json!({
            "protocol": 1,
            "handlers": Vec::from_iter(self.handlers.keys()),
            "destinations": Vec::from_iter(self.destinations.keys()),
            "status_functions": Vec::from_iter(self.status_functions.keys()),
        });
        writer.write_all(format!("{announcement}\n").as_bytes()).await?;

        let mut connection = None;
        while let Some(line) = lines.next_line().await? {
            let request: Request = serde_json::from_str(&line)?;
            let answer = match request.request.as_str() {
                "check" | "handle" => self.handle(&mut connection, database_url, request).await,
                "call" => {
                    let _deadline = exit_after(Duration::from_millis(request.timeout_ms));
                    ask(&self.destinations, request.message).await
                }
                "status" => ask(&self.status_functions, request.message).await,
                other => bail!("the worker sent an unknown request: {other}"),
            };
            writer.write_all(format!("{answer}\n").as_bytes()).await?;
        }
        Ok(())
    }

    /// Takes the connection for one request, and puts it back only if it is fit for the next.
    async fn handle(&self, slot: &mut Option<Arc<Client>>, url: &str, request: Request) -> Value {
        let db = match slot.take() {
            Some(db) => db,
            None => match connect(url).await {
                Ok(db) => db,
                Err(stop) => return stopped("begin", stop),
            },
        };
        let mut step = "begin";
        let answer = match self.transact(&db, request, &mut step).await {
            Ok(true) => {
                *slot = Some(db);
                return json!({"answer": "committed"});
            }
            Ok(false) => json!({"answer": "skipped"}),
            Err(stop) => stopped(step, stop),
        };
        let rolled_back = db.batch_execute("rollback").await.is_ok();
        if !rolled_back && step != "begin" {
            return json!({"answer": "connection_lost"});
        }
        if rolled_back && answer["step"] != "begin" {
            *slot = Some(db);
        }
        answer
    }

    /// Runs the transaction, and keeps `step` current. Returns false if the handler may not run.
    async fn transact(
        &self,
        db: &Arc<Client>,
        Request { ticket, message, .. }: Request,
        step: &mut &str,
    ) -> Result<bool, Stop> {
        db.batch_execute("begin isolation level read committed, read write").await?;
        let begin = "select onceward.begin_handler($1), current_setting('role')";
        let row = db.query_one(begin, &[&ticket]).await?;
        let (may_run, role): (bool, String) = (row.try_get(0)?, row.try_get(1)?);
        if !may_run {
            return Ok(false);
        }

        *step = "handler";
        let handler = find(&self.handlers, &message.r#type)?;
        // The handler has a task of its own, so that a panic comes back as an error.
        let result = tokio::spawn(handler(db.clone(), message)).await??;
        db.batch_execute("set constraints all immediate").await?;
        db.execute("select set_config('role', $1, false)", &[&role]).await?;

        *step = "complete";
        let result = result.map(|result| result.to_string());
        db.execute("select onceward.complete_handler($1)", &[&result]).await?;

        *step = "handler";
        db.batch_execute("commit").await?;
        Ok(true)
    }
}

/// Opens a connection on which a write outside the adapter's transaction fails.
async fn connect(url: &str) -> Result<Arc<Client>, Stop> {
    let (db, connection) = tokio_postgres::connect(url, NoTls).await?;
    tokio::spawn(connection);
    db.batch_execute("set default_transaction_read_only = on").await?;
    Ok(Arc::new(db))
}

/// Makes the answer for a transaction that stopped in the given step.
fn stopped(step: &str, stop: Stop) -> Value {
    match stop {
        Stop::Rejected(result) => json!({"answer": "rejected", "result": result}),
        Stop::RetryLater { error, wait_ms } => {
            json!({"answer": "retry_later", "error": error, "wait_ms": wait_ms})
        }
        Stop::Invalid(error) => json!({"answer": "invalid", "error": error}),
        Stop::Failed(error) => {
            let sql = error.chain().find_map(|cause| cause.downcast_ref::<DbError>()).map(|e| {
                json!({
                    "code": e.code().code(),
                    "message": e.message(),
                    "detail": e.detail(),
                    "hint": e.hint(),
                    "data_type": e.datatype(),
                    "routine": e.routine(),
                })
            });
            json!({"answer": "error", "step": step, "error": format!("{error:?}"), "sql": sql})
        }
    }
}

/// Runs a destination or a status function, and makes its answer.
async fn ask<T>(functions: &HashMap<&str, Function<T>>, message: Message) -> Value
where
    T: Serialize + Send + 'static,
{
    let run = async { tokio::spawn(find(functions, &message.r#type)?(message)).await? };
    match run.await {
        Ok(answer) => json!(answer),
        Err(error) => json!({"answer": "unknown", "error": format!("{error:?}")}),
    }
}

fn find<F: Copy>(functions: &HashMap<&str, F>, name: &str) -> Result<F> {
    let function = functions.get(name).or(functions.get("*"));
    function.copied().with_context(|| format!("the app has no function for {name}"))
}

/// Ends the process after the timeout, unless the returned value is dropped first. It waits on a
/// thread, so that it works even if the destination blocks the runtime.
fn exit_after(timeout: Duration) -> mpsc::Sender<()> {
    let (guard, dropped) = mpsc::channel();
    std::thread::spawn(move || {
        if dropped.recv_timeout(timeout) == Err(mpsc::RecvTimeoutError::Timeout) {
            std::process::exit(1);
        }
    });
    guard
}

fn base64<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<u8>, D::Error> {
    BASE64_STANDARD.decode(String::deserialize(input)?).map_err(D::Error::custom)
}
