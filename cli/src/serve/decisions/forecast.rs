//! What a decision by filter would do, found out without changing anything.

use std::collections::{BTreeMap, BTreeSet};

use onceward_consumer::admin::records::{self, StateFilter};
use onceward_producer::admin::operations;
use onceward_runtime::access::Holder;
use sqlx::PgConnection;

use super::{Choices, Kind, Many, Run};
use crate::serve::filters::Params;
use crate::serve::problem::{Outcome, Problem};

/// Each delivery is put to the rule under its lock, and a request has only so long.
const MOST_REHEARSED: i64 = 5000;

pub(in crate::serve) const UNFIT: &str =
    "it is in no state for this decision, or outside the filter";

pub(in crate::serve) struct Forecast {
    pub(in crate::serve) matched: i64,
    /// Deliveries past those that were rehearsed count as changed.
    pub(in crate::serve) changed: i64,
    pub(in crate::serve) skipped: BTreeMap<&'static str, i64>,
}

impl Forecast {
    pub(in crate::serve) async fn of(
        db: &mut PgConnection,
        holder: &Holder,
        kind: Kind,
        params: &Params,
        choices: &Choices,
    ) -> Outcome<Self> {
        let run = Run::begin(db, holder, kind, params, choices).await?;
        let named = count_named(db, holder, kind, params).await?;
        let matched = run.count(db).await?;
        let (changed, mut skipped) = match run {
            Run::Records(_) => (matched, BTreeMap::new()),
            Run::Deliveries(mut run) => match run.rehearse(db, MOST_REHEARSED).await? {
                true => (run.done, run.skipped),
                false => (matched - run.skipped.values().sum::<i64>(), run.skipped),
            },
        };
        skipped.extend((named > matched).then_some((UNFIT, named - matched)));
        Ok(Self { matched, changed, skipped })
    }

    /// A sentence for each reason to leave some alone.
    pub(in crate::serve) fn reasons(&self) -> impl Iterator<Item = String> {
        self.skipped.iter().map(|(why, count)| format!("{count} left alone: {why}."))
    }
}

/// How many keys or IDs are named. Each must exist, or a typo would pass for a decision.
async fn count_named(
    db: &mut PgConnection,
    holder: &Holder,
    kind: Kind,
    params: &Params,
) -> Outcome<i64> {
    let (mut absent, mut found) = (BTreeSet::new(), Vec::new());
    if kind.many() == Some(Many::Records) {
        let records::Filter { receiver, keys, .. } = params.records(holder)?;
        absent.extend(keys.iter().map(|key| format!("record {key}")));
        let filter =
            records::Filter { receiver, keys, state: StateFilter::All, ..Default::default() };
        if !absent.is_empty() {
            let records = records::list(db, &filter, None, i64::MAX).await?;
            found.extend(records.iter().map(|record| format!("record {}", record.key)));
        }
    } else {
        let operations::Filter { sender, ids, .. } = params.operations(holder)?;
        absent.extend(ids.iter().map(|id| format!("operation {id:?}")));
        let filter = operations::Filter { sender, ids, ..Default::default() };
        if !absent.is_empty() {
            let operations = operations::list(db, &filter, None, i64::MAX).await?;
            found.extend(operations.iter().map(|it| format!("operation {:?}", it.id)));
        }
    }
    let named = absent.len() as i64;
    absent.retain(|name| !found.contains(name));
    match absent.is_empty() {
        true => Ok(named),
        false => Err(Problem::missing(format!(
            "Nothing was changed, since there is no {} here.",
            Vec::from_iter(absent).join(" and no ")
        ))),
    }
}
