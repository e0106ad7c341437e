//! What a bulk decision is to do, and to which error records or deliveries.

use std::collections::BTreeSet;
use std::time::Duration;

use onceward_consumer::admin::decisions::{Action, RecordDecision};
use onceward_producer::admin::decisions::{DeliveryDecision, OperatorCommand, Resolution};
use onceward_runtime::agreement::Side;
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;

use super::Batches;
use crate::records::StateFilter;
use crate::values::Rate;
use crate::{Error, Result, operations, records};

#[derive(Clone, Serialize, Deserialize)]
pub enum Request {
    Records(records::Filter, RecordAction),
    Deliveries(operations::Filter, DeliveryAction),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum RecordAction {
    Replay {
        /// A stored job has its own rate, which can be changed.
        #[serde(skip)]
        rate: Option<Rate>,
    },
    Discard,
    Restore,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum DeliveryAction {
    /// Without `force`, a delivery that could take effect twice is left alone. The exception is a
    /// request that names exactly one operation, since whoever names it has looked at it.
    Replay {
        #[serde(skip)]
        rate: Option<Rate>,
        force: bool,
    },
    /// With `force`, the outcome is recorded without waiting for the receiver.
    Resolve {
        resolution: Resolution,
        force: bool,
    },
    Cancel,
    Reopen,
}

impl Request {
    /// The action's name in the decision log, such as "replay" or "resolve as applied".
    pub fn name(&self) -> &'static str {
        match self {
            Self::Records(_, action) => record_action(*action).name(),
            Self::Deliveries(filter, action) => command(filter, *action).name(),
        }
    }

    /// Whether it names keys or IDs, as opposed to covering whatever matches its filters.
    pub fn has_names(&self) -> bool {
        match self {
            Self::Records(filter, _) => !filter.keys.is_empty() || filter.id.is_some(),
            Self::Deliveries(filter, _) => !filter.ids.is_empty(),
        }
    }

    /// The time between two replays. It is zero if no rate is set.
    pub fn spacing(&self) -> Duration {
        match self {
            Self::Records(_, RecordAction::Replay { rate: Some(rate) })
            | Self::Deliveries(_, DeliveryAction::Replay { rate: Some(rate), .. }) => {
                rate.spacing()
            }
            _ => Duration::ZERO,
        }
    }

    /// A stricter check for names that were typed one by one: the action must apply to each
    /// record, and each ID must belong to exactly one operation.
    pub async fn check_each_name(&self, db: &mut PgConnection) -> Result<()> {
        match self {
            Self::Deliveries(filter, _) => {
                for id in &filter.ids {
                    operations::find(db, filter.sender.as_deref(), id).await?;
                }
            }
            Self::Records(filter, action) => {
                for &key in &filter.keys {
                    let record = records::find(db, filter.receiver.as_deref(), key).await?.summary;
                    let applies = match action {
                        RecordAction::Restore => record.closed_by.as_deref() == Some("discard"),
                        _ => record.closed_at.is_none(),
                    };
                    if !applies {
                        let cause = record.closed_by.filter(|cause| cause != "discard");
                        let cause = cause.map(|cause| format!(" (by {cause})")).unwrap_or_default();
                        let (state, action) = (record.state, self.name());
                        return Err(Error::Refused(format!(
                            "record {key} is {state}{cause}, so there is nothing to {action}"
                        )));
                    }
                }
            }
        }
        Ok(())
    }

    /// How many different keys or IDs are named. Each must exist: otherwise a typo would look like
    /// a decision that had been carried out.
    pub(super) async fn count_named(&self, db: &mut PgConnection) -> Result<i64> {
        match self {
            Self::Records(records::Filter { receiver, keys, .. }, _) if !keys.is_empty() => {
                let (receiver, state) = (receiver.clone(), StateFilter::All);
                let filter =
                    records::Filter { receiver, keys: keys.clone(), state, ..Default::default() };
                let found = records::list(db, &filter, None, i64::MAX).await?;
                let found = BTreeSet::from_iter(found.iter().map(|record| record.key));
                match keys.iter().find(|key| !found.contains(*key)) {
                    Some(key) => Err(records::not_found(*key)),
                    None => Ok(found.len() as i64),
                }
            }
            Self::Deliveries(operations::Filter { sender, ids, .. }, _) if !ids.is_empty() => {
                let filter = operations::Filter {
                    sender: sender.clone(),
                    ids: ids.clone(),
                    ..Default::default()
                };
                let found = operations::list(db, &filter, None, i64::MAX).await?;
                let found = BTreeSet::from_iter(found.into_iter().map(|operation| operation.id));
                match ids.iter().find(|id| !found.contains(*id)) {
                    Some(id) => Err(operations::not_found(sender.as_deref(), id)),
                    None => Ok(found.len() as i64),
                }
            }
            _ => Ok(0),
        }
    }

    pub(super) async fn batches(&self, db: &mut PgConnection) -> sqlx::Result<Batches> {
        Ok(match self.clone() {
            Self::Records(filter, action) => {
                Batches::Records(RecordDecision::begin(db, filter, record_action(action)).await?)
            }
            Self::Deliveries(filter, action) => {
                let command = command(&filter, action);
                Batches::Deliveries(DeliveryDecision::begin(db, filter, command).await?)
            }
        })
    }

    /// The side that it acts on, and the service unless it covers all in the database.
    pub(super) fn place(&self) -> (Side, Option<&str>) {
        match self {
            Self::Records(filter, _) => (Side::Receive, filter.receiver.as_deref()),
            Self::Deliveries(filter, _) => (Side::Send, filter.sender.as_deref()),
        }
    }

    /// The parts of the filter that still find the same things after the decision, under their
    /// names in the API. Text that was searched for is left out, since it may be personal.
    pub(super) fn lasting_filter(&self) -> Vec<(String, String)> {
        fn only<T: ToString>(named: &[T]) -> Option<String> {
            named.first().filter(|_| named.len() == 1).map(T::to_string)
        }
        let parts = match self.clone() {
            Self::Records(it, _) => vec![
                ("to", it.receiver),
                ("key", only(&it.keys)),
                ("sender", it.sender),
                ("id", it.id),
                ("type", it.kind),
                ("group", it.group),
            ],
            Self::Deliveries(it, _) => vec![
                ("sender", it.sender),
                ("id", only(&it.ids)),
                ("type", it.kind),
                ("to", it.destination),
            ],
        };
        parts.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
    }
}

fn record_action(action: RecordAction) -> Action {
    match action {
        RecordAction::Replay { .. } => Action::Replay,
        RecordAction::Discard => Action::Discard,
        RecordAction::Restore => Action::Restore,
    }
}

fn command(filter: &operations::Filter, action: DeliveryAction) -> OperatorCommand {
    match action {
        DeliveryAction::Replay { force, .. } => {
            OperatorCommand::Replay { despite_risk: force || filter.ids.len() == 1 }
        }
        DeliveryAction::Resolve { resolution, force } => {
            OperatorCommand::Resolve { resolution, force }
        }
        DeliveryAction::Cancel => OperatorCommand::Cancel,
        DeliveryAction::Reopen => OperatorCommand::Reopen,
    }
}
