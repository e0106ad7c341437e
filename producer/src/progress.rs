//! Reads what has become of an operation, and waits for it. This calls the SQL function
//! `onceward.outcome`.

use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use sqlx::postgres::PgRow;
use sqlx::types::Json;
use sqlx::{AssertSqlSafe, PgExecutor, PgPool, Row};
use tokio::time::{Instant, sleep, timeout};

use crate::{Outbox, State};

/// Even the shortest wait gives the database this long for its first answer.
const FIRST_READ: Duration = Duration::from_secs(1);
const SHORTEST_PAUSE: Duration = Duration::from_millis(5);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);

/// Where an operation stands, at each of its destinations.
#[derive(Clone, Debug)]
pub struct Progress {
    /// There is always at least one.
    deliveries: Vec<Delivery>,
}

/// Where an operation stands at one destination.
#[derive(Clone, Serialize)]
pub struct Delivery {
    destination: Option<String>,
    state: State,
    reason: Option<String>,
    result: Option<Box<RawValue>>,
    result_cut: bool,
}

/// Why an outcome could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OutcomeError {
    /// The outbox has no operation with this ID.
    #[error(
        "the outbox has no operation {id:?}; its transaction has not committed, or it has been purged"
    )]
    #[non_exhaustive]
    UnknownId {
        /// The ID.
        id: String,
    },
    /// The database role has no right to read outcomes.
    #[error(
        "this database role may not read outcomes; as the role that owns the schema, run `onceward migrate --grant reader=ROLE`"
    )]
    NotAllowed,
    /// The database has no Onceward schema, or an older one.
    #[error(
        "the onceward schema is missing or out of date in this database; run `onceward migrate`"
    )]
    NotInstalled,
    /// The database failed.
    #[error(transparent)]
    Database(sqlx::Error),
}

impl Outbox {
    /// Where an operation stands now, or `None` if the outbox has no such ID.
    pub async fn outcome(
        &self,
        db: impl PgExecutor<'_>,
        id: &str,
    ) -> Result<Option<Progress>, OutcomeError> {
        // Outside a transaction, a prepared statement is unsafe behind a transaction pooler. So the
        // values go into the text, in hex. No operation has a name with a NUL.
        let literal = |text: &str| match text.contains('\0') {
            true => "null".to_owned(),
            false => format!("convert_from(decode('{}', 'hex'), 'UTF8')", hex::encode(text)),
        };
        let sql =
            format!("select * from onceward.outcome({}, {})", literal(&self.sender), literal(id));
        let rows = db.fetch_all(sqlx::raw_sql(AssertSqlSafe(sql))).await.map_err(explain)?;
        let deliveries: Vec<_> =
            rows.iter().map(Delivery::from_row).collect::<Result<_, _>>().map_err(explain)?;
        Ok((!deliveries.is_empty()).then_some(Progress { deliveries }))
    }

    /// Waits until the operation [is settled](Progress::is_settled) or the time is up, and returns
    /// where it stands then. Call it after the transaction that enqueued it has committed.
    ///
    /// Running out of time is not an error, and the operation goes on. The wait holds a connection
    /// only while it reads.
    pub async fn wait(
        &self,
        pool: &PgPool,
        id: &str,
        limit: Duration,
    ) -> Result<Progress, OutcomeError> {
        let started = Instant::now();
        let first = timeout(limit.max(FIRST_READ), self.known_outcome(pool, id)).await;
        let mut latest = first.map_err(|_| OutcomeError::Database(sqlx::Error::PoolTimedOut))??;
        let polling = async {
            while !latest.is_settled() {
                // The pause grows with the wait, so it adds at most an eighth to it.
                sleep((started.elapsed() / 8).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)).await;
                latest = self.known_outcome(pool, id).await?;
            }
            Ok(())
        };
        timeout(limit.saturating_sub(started.elapsed()), polling).await.unwrap_or(Ok(()))?;
        Ok(latest)
    }

    async fn known_outcome(&self, pool: &PgPool, id: &str) -> Result<Progress, OutcomeError> {
        self.outcome(pool, id).await?.ok_or_else(|| OutcomeError::UnknownId { id: id.to_owned() })
    }
}

fn explain(error: sqlx::Error) -> OutcomeError {
    match error.as_database_error().and_then(|error| error.code()).as_deref() {
        Some("42501") => OutcomeError::NotAllowed,
        Some("3F000" | "42883") => OutcomeError::NotInstalled,
        _ => OutcomeError::Database(error),
    }
}

impl Progress {
    /// Whether every delivery is final, or has stopped for a person to decide.
    pub fn is_settled(&self) -> bool {
        self.state().is_final() || self.state().is_stopped()
    }

    /// The operation's state. With several destinations, it is the state of the one that is
    /// furthest from success, so `Completed` means that all have applied it or published it.
    pub fn state(&self) -> State {
        self.least_successful().state
    }

    /// The result of the delivery that [`state`](Self::state) describes.
    pub fn result<T: DeserializeOwned>(&self) -> serde_json::Result<Option<T>> {
        self.least_successful().result()
    }

    /// One for each destination. Until a relay has routed the operation, there is one with none.
    pub fn deliveries(&self) -> &[Delivery] {
        &self.deliveries
    }

    fn least_successful(&self) -> &Delivery {
        let success = |delivery: &&Delivery| match delivery.state {
            State::Pending => 0,
            State::Sent => 1,
            State::Uncertain => 2,
            State::Failed => 3,
            State::Rejected => 4,
            State::Cancelled => 5,
            State::Completed => 6,
            State::Published => 7,
        };
        self.deliveries.iter().min_by_key(success).expect("an operation has a delivery")
    }
}

impl Delivery {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let state = row.try_get::<&str, _>("state")?.parse::<State>();
        let result: Option<Json<Box<RawValue>>> = row.try_get("result")?;
        Ok(Self {
            destination: row.try_get("destination")?,
            state: state.map_err(|error| sqlx::Error::Decode(error.into()))?,
            reason: row.try_get("reason")?,
            result: result.map(|json| json.0),
            result_cut: row.try_get("result_cut")?,
        })
    }

    /// The destination, as `onceward ops show` names it.
    pub fn destination(&self) -> Option<&str> {
        self.destination.as_deref()
    }

    /// Its state there.
    pub fn state(&self) -> State {
        self.state
    }

    /// Why it waits, stopped or was settled by hand, such as `delayed` or `parked`.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// What the destination answered when it applied or rejected the operation, if anything.
    pub fn result<T: DeserializeOwned>(&self) -> serde_json::Result<Option<T>> {
        self.result.as_ref().map(|json| serde_json::from_str(json.get())).transpose()
    }

    /// Whether the result was too large, so that only its first part was kept, as a string.
    pub fn is_result_cut(&self) -> bool {
        self.result_cut
    }
}

/// Leaves out the result, which does not belong in logs.
impl std::fmt::Debug for Delivery {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Delivery")
            .field("destination", &self.destination)
            .field("state", &self.state)
            .field("reason", &self.reason)
            .finish_non_exhaustive()
    }
}
