//! Who sends what to whom, put together from the surveys of any number of services.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::{Handled, Route, Survey};

/// Everything that one sender sends to one destination.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Edge {
    /// Empty for publishers that did not name themselves.
    pub sender: String,
    pub destination: String,
    /// receiver, exchange or http.
    pub destination_kind: String,
    pub types: BTreeSet<String>,
    /// Those of the types that have a failed or uncertain delivery.
    pub stopped_types: BTreeSet<String>,
    /// Over the last minute.
    pub per_second: f64,
    /// Deliveries that are pending or sent.
    pub backlog: i64,
    pub failed: i64,
    pub uncertain: i64,
    /// Only the receiver has reported it, as for an event or a sender that is not in the fleet.
    pub is_seen_by_receiver: bool,
}

pub fn edges(surveys: &[&Survey]) -> Vec<Edge> {
    let mut edges = BTreeMap::<(&str, &str), Edge>::new();
    let new = |sender: &str, destination: &str, kind: &str| Edge {
        sender: sender.to_owned(),
        destination: destination.to_owned(),
        destination_kind: kind.to_owned(),
        ..Edge::default()
    };
    let mut routed = BTreeSet::new();
    for survey in surveys {
        for Route { sender, kind, destination, destination_kind, is_agreed, per_second } in
            &survey.routes
        {
            let unfinished =
                Vec::from_iter(survey.backlog.iter().chain(&survey.stopped).filter(|it| {
                    (&it.sender, &it.kind) == (sender, kind)
                    // What has not been routed yet is going to take every route of its type.
                    && it.destination.as_ref().map_or(*is_agreed, |it| it == destination)
                }));
            if !is_agreed && unfinished.is_empty() {
                continue;
            }
            routed.insert((sender, destination, kind));
            let edge = (edges.entry((sender, destination)))
                .or_insert_with(|| new(sender, destination, destination_kind));
            edge.types.insert(kind.clone());
            edge.per_second += per_second;
            for holdup in unfinished {
                if matches!(&*holdup.state, "failed" | "uncertain") {
                    edge.stopped_types.insert(kind.clone());
                }
                *match &*holdup.state {
                    "failed" => &mut edge.failed,
                    "uncertain" => &mut edge.uncertain,
                    _ => &mut edge.backlog,
                } += holdup.count;
            }
        }
    }
    for Handled { receiver, sender, kind, per_second, .. } in
        surveys.iter().flat_map(|it| &it.handled)
    {
        if !routed.contains(&(sender, receiver, kind)) {
            let edge = (edges.entry((sender, receiver))).or_insert_with(|| Edge {
                is_seen_by_receiver: true,
                ..new(sender, receiver, "receiver")
            });
            edge.types.insert(kind.clone());
            edge.per_second += per_second;
        }
    }
    edges.into_values().collect()
}
