//! Changes the state of deliveries: locks them, applies the retry rule, and commits the new states
//! together with their log entries and outcomes.

use std::collections::HashMap;

use onceward_protocol::policy::DestinationKind;
use onceward_protocol::receipt::Owner;
use onceward_protocol::result::StoredResult;
use onceward_protocol::rule::{Action, DeliveryEvent, DeliveryState, Rule, State, StateReason};
use onceward_protocol::{Time, text};
use onceward_runtime::decision::{self, Signature, Subject};
use onceward_runtime::row::column;
use onceward_runtime::worker_name;
use sqlx::{Connection, PgConnection};

use super::attempts::{self, Attempt, LogEntry, Via};
use super::deliveries::{self, Delivery, Key, Selection};
use super::packs::{self, PackSize};
use super::{doubt, found_results, outcomes, overruled};
use crate::{Tx, meters};

const MAX_DETAIL_BYTES: usize = 512;
const ESCAPED: &str = "its ID, type or a header was not valid UTF-8, and now has escapes such as \\374 in \
    place of those bytes; replay it to send it like that, or cancel it";

/// Something learned about one attempt.
pub(crate) struct AttemptReport {
    pub(crate) attempt: i32,
    pub(crate) via: Via,
    pub(crate) event: DeliveryEvent,
    /// This goes into the attempt log, so it never holds a payload, a response body or a secret.
    pub(crate) detail: Option<String>,
    /// A receiver's error text. It may quote the payload, so it is kept only where erasure reaches.
    pub(crate) error: Option<String>,
    pub(crate) result: Option<StoredResult>,
    /// Who the receiver says owns the retries, if that is not the sender.
    pub(crate) retry_owner: Option<Owner>,
}

impl AttemptReport {
    pub(crate) fn new(
        attempt: i32,
        via: Via,
        event: DeliveryEvent,
        detail: Option<String>,
    ) -> Self {
        Self { attempt, via, event, detail, error: None, result: None, retry_owner: None }
    }
}

/// A report that a relay has yet to record, with the key and the ID of its operation.
pub(crate) type Unsaved = (Key, String, AttemptReport);

/// A transaction, and the deliveries that it has locked. Methods take an index into `deliveries`.
pub(crate) struct LockedDeliveries<'c> {
    pub(crate) tx: Tx<'c>,
    pub(crate) deliveries: Vec<Delivery>,
    pub(crate) now: Time,
    log_entries: Vec<LogEntry>,
    /// The indexes of the deliveries that have started an attempt.
    started: Vec<usize>,
    pack_size: PackSize<'c>,
}

/// What the caller should do after a commit.
#[derive(Default)]
pub(crate) struct Committed {
    /// These attempts are in the log, and may be sent now.
    pub(crate) attempts: Vec<Attempt>,
    /// An ordering key may have a new head, or an outcome was enqueued.
    pub(crate) has_work_for_router: bool,
}

impl<'c> LockedDeliveries<'c> {
    pub(crate) async fn open(
        db: &'c mut PgConnection,
        selection: Selection<'_>,
    ) -> sqlx::Result<Self> {
        Self::within(db.begin().await?, selection).await
    }

    pub(crate) async fn within(mut tx: Tx<'c>, selection: Selection<'_>) -> sqlx::Result<Self> {
        let is_by_key = matches!(selection, Selection::Keys(_));
        let (deliveries, now) = deliveries::lock(&mut tx, selection).await?;
        let mut locked = Self {
            tx,
            deliveries,
            now: now.unwrap_or_default(),
            log_entries: Vec::new(),
            started: Vec::new(),
            pack_size: packs::ALONE,
        };
        locked.apply_doubts(is_by_key).await?;
        Ok(locked)
    }

    /// Tells the rule of any delivery that a forgotten history may have sent. Everything that acts
    /// on a delivery locks it first, so no request can leave, and no person can decide, before this.
    ///
    /// A receiver drops repeats by itself, so a doubt about a delivery to one matters only when a
    /// person cancels it: the receiver must then confirm that. Such deliveries are therefore
    /// checked only when they are locked by key, which is how a person's decision locks them.
    async fn apply_doubts(&mut self, is_by_key: bool) -> sqlx::Result<()> {
        let is_at_risk = |delivery: &&Delivery| match delivery.route.policy.destination_kind {
            DestinationKind::Http { .. } => !delivery.current.state.is_final(),
            DestinationKind::Receiver => is_by_key && delivery.current.state == State::Pending,
            DestinationKind::Exchange => false,
        };
        let at_risk: Vec<&Delivery> = self.deliveries.iter().filter(is_at_risk).collect();
        if at_risk.is_empty() {
            return Ok(());
        }
        let doubts = doubt::take_new(&mut self.tx, &at_risk).await?;
        if doubts.is_empty() {
            return Ok(());
        }
        let mut subjects = Vec::new();
        for index in 0..self.deliveries.len() {
            let delivery = &mut self.deliveries[index];
            let Some(&since) = doubts.get(&delivery.key) else { continue };
            if delivery.route.policy.destination_kind == DestinationKind::Receiver {
                delivery.current.in_doubt = true;
                continue;
            }
            subjects.push(subject(delivery));
            self.apply(index, |rule, current| rule.on_doubt(current, since));
        }
        decision::log(&mut self.tx, &own_signature(), doubt::ACTION, &subjects).await?;
        // Written at once, so that what the caller does next is a change of its own.
        self.write().await?;
        for delivery in &mut self.deliveries {
            observe(delivery);
            delivery.stored = delivery.current.clone();
        }
        Ok(())
    }

    /// Applies reports on attempts or checks that this relay made itself.
    pub(crate) async fn save_reports(
        db: &'c mut PgConnection,
        reports: &[Unsaved],
    ) -> sqlx::Result<Committed> {
        let keys: Vec<Key> = reports.iter().map(|(key, ..)| *key).collect();
        let mut locked = Self::open(db, Selection::Keys(&keys)).await?;
        for (key, id, report) in reports {
            // A database that has gone back in time gives the same keys to other operations.
            if let Ok(index) = locked.deliveries.binary_search_by_key(key, |delivery| delivery.key)
                && locked.deliveries[index].id == *id
            {
                locked.apply_report(index, report);
            }
        }
        locked.commit().await
    }

    /// Changes a delivery's state as the rule says.
    pub(crate) fn apply(
        &mut self,
        index: usize,
        decide: impl FnOnce(Rule<'_>, &DeliveryState) -> DeliveryState,
    ) {
        let delivery = &mut self.deliveries[index];
        let rule = Rule { policy: &delivery.route.policy, now: self.now, jitter: fastrand::f64() };
        delivery.current = decide(rule, &delivery.current);
    }

    /// Applies the rule to a delivery that has come due, and returns what the caller must send.
    pub(crate) fn apply_due(&mut self, index: usize) -> Action {
        let Delivery { current, is_erased, was_escaped, .. } = &self.deliveries[index];
        if *is_erased && current.state == State::Pending {
            self.apply(index, |rule, current| rule.stop(current, StateReason::Erased));
            return Action::None;
        }
        if *was_escaped
            && current.state == State::Pending
            && current.attempt == 0
            && current.reason.is_none()
        {
            self.apply(index, |rule, current| rule.stop(current, StateReason::Refused));
            self.deliveries[index].detail = Some(ESCAPED.to_owned());
            return Action::None;
        }
        self.log_silence(index);
        let mut action = Action::None;
        self.apply(index, |rule, current| {
            let next;
            (action, next) = rule.on_due(current);
            next
        });
        if action == Action::Attempt {
            self.deliveries[index].detail = None;
            self.started.push(index);
        }
        action
    }

    /// Lets the attempts that have started travel in packs. Behind each head of an ordering key,
    /// it also starts the deliveries that can follow it in a run, about `most` of them in all.
    pub(crate) async fn pack(&mut self, pack_size: PackSize<'c>, most: usize) -> sqlx::Result<()> {
        self.pack_size = pack_size;
        let may_lead = |it: &Delivery| it.is_head() && it.may_pack() && pack_size(&it.route) > 1;
        let (heads, others): (Vec<usize>, _) =
            self.started.iter().partition(|&&index| may_lead(&self.deliveries[index]));
        if heads.is_empty() {
            return Ok(());
        }
        let wanted = column(&heads, |&index| {
            let head = &self.deliveries[index];
            (head, (pack_size(&head.route) - 1).min(most.div_ceil(heads.len())))
        });
        let runs = packs::followers(&mut self.tx, &wanted).await?;
        let mut free = HashMap::new();
        if runs.iter().any(|run| !run.is_empty()) {
            let (locked, _) =
                deliveries::lock(&mut self.tx, Selection::Free(&runs.concat())).await?;
            free.extend(locked.into_iter().map(|delivery| (delivery.key, delivery)));
        }
        self.started = others;
        for (head, run) in heads.into_iter().zip(runs) {
            self.started.push(head);
            // The run ends before the first that has changed since it was listed, or is unfit.
            let is_fit = |it: &Delivery| {
                it.is_behind_another() && it.may_pack() && !it.is_erased && !it.was_escaped
            };
            for mut follower in run.iter().map_while(|key| free.remove(key).filter(is_fit)) {
                // A run has the terms of its head, also if they have just changed.
                (follower.route, follower.is_follower) =
                    (self.deliveries[head].route.clone(), true);
                self.deliveries.push(follower);
                self.apply_due(self.deliveries.len() - 1);
            }
        }
        Ok(())
    }

    /// Applies the rule to a due delivery whose last request went to another URL than the terms in
    /// force have. Returns whether that has stopped it.
    pub(crate) fn stop_if_in_doubt(&mut self, index: usize) -> bool {
        let before = self.deliveries[index].current.clone();
        self.log_silence(index);
        self.apply(index, |rule, current| rule.on_new_url(current));
        self.deliveries[index].current != before
    }

    /// If the delivery has an attempt in flight that has no outcome yet, logs it as unknown.
    fn log_silence(&mut self, index: usize) {
        let Delivery { key, current, .. } = &self.deliveries[index];
        if current.state == State::Sent {
            let is_overdue = current.lease_ends_at <= Some(self.now);
            let when = if is_overdue { "within the timeout" } else { "before the check" };
            self.log_entries.push(LogEntry {
                key: *key,
                attempt: current.attempt,
                via: Via::Silence,
                answer: "unknown",
                detail: Some(format!("no answer {when}")),
                retry_owner: None,
            });
        }
    }

    /// Logs a report, and applies the rule to it. An erased delivery keeps no result or error text.
    pub(crate) fn apply_report(&mut self, index: usize, report: &AttemptReport) {
        let before = self.deliveries[index].current.clone();
        // Making a check ends the attempt in the log, but a restore can have undone that since.
        if report.via == Via::Check && report.attempt == before.attempt {
            self.log_silence(index);
        }
        self.apply(index, |rule, current| rule.on_event(current, report.attempt, report.event));
        let delivery = &mut self.deliveries[index];
        let detail =
            report.detail.as_deref().map(|detail| text::storable(detail, MAX_DETAIL_BYTES));
        if delivery.current != before {
            delivery.detail =
                report.error.clone().filter(|_| !delivery.is_erased).or(detail.clone());
        }
        if delivery.current.state != before.state {
            delivery.result = report
                .result
                .clone()
                .filter(|_| delivery.current.state.is_final() && !delivery.is_erased);
        }
        let (attempt, via, answer) = (report.attempt, report.via, report.event.into());
        self.log_entries.push(LogEntry {
            key: delivery.key,
            attempt,
            via,
            answer,
            detail,
            retry_owner: report.retry_owner,
        });
    }

    /// Enqueues the outcome of a delivery that ended before its type's `on_outcome` was known.
    pub(super) fn announce_late(&mut self, index: usize, on_outcome: Option<String>) {
        let delivery = &mut self.deliveries[index];
        std::sync::Arc::make_mut(&mut delivery.route).on_outcome = on_outcome;
        delivery.is_outcome_late = true;
    }

    pub(crate) async fn commit(mut self) -> sqlx::Result<Committed> {
        let committed = self.write().await?;
        self.tx.commit().await?;
        self.deliveries.iter().for_each(observe);
        Ok(committed)
    }

    async fn write(&mut self) -> sqlx::Result<Committed> {
        found_results::carry_over(&mut self.tx, &mut self.deliveries).await?;
        let is_announced =
            |it: &Delivery| (has_ended(it) || it.is_outcome_late) && it.route.on_outcome.is_some();
        for delivery in self.deliveries.iter_mut().filter(|delivery| is_announced(delivery)) {
            delivery.outcomes += 1;
        }
        let changed: Vec<&Delivery> = self
            .deliveries
            .iter()
            .filter(|it| it.current != it.stored || is_announced(it))
            .collect();
        let announced: Vec<&Delivery> =
            changed.iter().copied().filter(|delivery| is_announced(delivery)).collect();
        let started: Vec<_> = self.started.iter().map(|&index| &self.deliveries[index]).collect();

        let mut committed = Committed::default();
        if !changed.is_empty() {
            committed.has_work_for_router = deliveries::save(&mut self.tx, &changed).await?;
            overruled::record(&mut self.tx, &changed).await?;
        }
        if !self.log_entries.is_empty() {
            attempts::record(&mut self.tx, &self.log_entries).await?;
        }
        if !started.is_empty() {
            committed.attempts = attempts::start(&mut self.tx, &started, self.pack_size).await?;
        }
        if !announced.is_empty() {
            outcomes::announce(&mut self.tx, &announced).await?;
            committed.has_work_for_router = true;
        }
        Ok(committed)
    }
}

/// Signs what Onceward itself writes to the decision log.
pub(super) fn own_signature() -> Signature {
    Signature { by: format!("onceward on {}", worker_name()), note: None, job: None }
}

pub(super) fn subject(delivery: &Delivery) -> Subject {
    let Delivery { key, route, id, stored, .. } = delivery;
    Subject {
        delivery: Some(*key),
        detail: Some(format!("to {}, which was {}", route.destination, stored.state)),
        ..Subject::operation(&route.sender, &route.sender, id)
    }
}

/// Whether it has just become final or stopped.
fn has_ended(delivery: &Delivery) -> bool {
    let state = delivery.current.state;
    state != delivery.stored.state && (state.is_final() || state.is_stopped())
}

/// Counts and logs a change that has been written.
fn observe(delivery: &Delivery) {
    let Delivery { route, current, stored, id, .. } = delivery;
    if current.attempt > stored.attempt {
        meters::attempts(&route.sender, &route.kind, current.attempt == 1).increment(1);
    }
    if !has_ended(delivery) {
        return;
    }
    meters::outcomes(&route.sender, &route.kind, current.state).increment(1);
    if current.state.is_stopped() && !stored.state.is_stopped() {
        let reason = current.reason.map(<&str>::from);
        tracing::warn!(id, destination = route.destination, state = %current.state, reason, "stopped; a person must decide");
        if matches!(current.reason, Some(StateReason::Exhausted | StateReason::Deadline)) {
            meters::exhausted(&route.sender, &route.kind).increment(1);
        }
    }
}
