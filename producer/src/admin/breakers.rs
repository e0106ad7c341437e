//! The circuit breakers that are open.

use onceward_protocol::Time;
use onceward_runtime::Warning;
use serde::Serialize;
use sqlx::PgConnection;

/// The open breakers of one step. It has one breaker, or under `limit_by` one for each value.
#[derive(Debug, Serialize, sqlx::FromRow)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema))]
pub struct OpenBreakers {
    pub sender: String,
    #[serde(rename = "type")]
    #[sqlx(rename = "type")]
    pub kind: String,
    pub destination: String,
    /// How many are open.
    pub open: i64,
    /// Under `limit_by`, up to ten of their values.
    pub values: Vec<String>,
    /// When the first of them opened.
    pub since: Time,
    /// When the first of them lets its next attempt through.
    pub next_probe_at: Time,
    /// Whether any delivery of the step is waiting to be sent.
    #[serde(skip)]
    is_holding: bool,
}

pub async fn open(db: &mut PgConnection, sender: Option<&str>) -> sqlx::Result<Vec<OpenBreakers>> {
    sqlx::query_as(include_str!("sql/open_breakers.sql")).bind(sender).fetch_all(db).await
}

impl OpenBreakers {
    /// There is none while nothing waits, because only another attempt could show that the
    /// destination has recovered.
    pub fn warning(&self) -> Option<Warning> {
        let Self { sender, kind, destination, open, values, since, is_holding, .. } = self;
        let whose = match (&values[..], open - values.len() as i64) {
            ([], _) => String::new(),
            (values, 0) => format!(" for {}", values.join(", ")),
            (values, more) => format!(" for {} and {more} more", values.join(", ")),
        };
        let problem = format!(
            "the circuit breaker of {kind} from {sender} has been open{whose} since {}, because {destination} keeps failing",
            since.format("%Y-%m-%d %H:%M:%S UTC")
        );
        let remedy = "mend the destination; its deliveries wait without spending attempts, and go on \
                      once the relay's next probe is answered";
        // One value's trouble, such as one customer's webhook, is no fault of the service.
        is_holding
            .then(|| Warning { is_failure: values.is_empty(), ..Warning::new(problem, remedy) })
    }
}
