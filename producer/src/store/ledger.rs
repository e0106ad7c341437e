//! One transaction over some locked deliveries: apply the owner's rule, then commit the new
//! states together with their log entries and outcomes.

use onceward_protocol::result::StoredResult;
use onceward_protocol::rule::{Action, DeliveryEvent, DeliveryState, Rule, State, StateReason};
use onceward_protocol::terms::DestinationKind;
use onceward_protocol::{Time, text};
use onceward_runtime::decision::{self, Signature, Subject};
use onceward_runtime::worker_name;
use sqlx::{Connection, PgConnection};

use super::attempts::{self, Attempt, LogEntry, Via};
use super::deliveries::{self, Delivery, Key, Pick};
use super::{doubt, outcomes};
use crate::{Tx, meters};

const MAX_DETAIL_BYTES: usize = 512;
const ESCAPED: &str = "its ID, type or a header was not valid UTF-8, and now has escapes such as \\374 in \
    place of those bytes; replay it to send it like that, or cancel it";

/// Something learned about one attempt.
pub(crate) struct Report {
    pub(crate) attempt: i32,
    pub(crate) via: Via,
    pub(crate) news: DeliveryEvent,
    /// For the attempt log, so never a payload, a response body or a secret.
    pub(crate) detail: Option<String>,
    /// For the delivery: a receiver's own words, which may quote the payload.
    pub(crate) error: Option<String>,
    pub(crate) result: Option<StoredResult>,
}

impl Report {
    pub(crate) fn new(attempt: i32, via: Via, news: DeliveryEvent, detail: Option<String>) -> Self {
        Self { attempt, via, news, detail, error: None, result: None }
    }
}

/// A report that a relay has yet to record, with the key and the ID of its operation.
pub(crate) type Unsaved = (Key, String, Report);

pub(crate) struct Ledger<'c> {
    pub(crate) tx: Tx<'c>,
    pub(crate) deliveries: Vec<Delivery>,
    pub(crate) now: Time,
    heard: Vec<LogEntry>,
    /// The indexes of the deliveries that have started an attempt.
    started: Vec<usize>,
}

/// What a commit has made possible.
#[derive(Default)]
pub(crate) struct Committed {
    /// These may leave now.
    pub(crate) attempts: Vec<Attempt>,
    /// A line has moved, or an outcome was enqueued.
    pub(crate) has_work_for_router: bool,
}

impl<'c> Ledger<'c> {
    pub(crate) async fn open(db: &'c mut PgConnection, pick: Pick<'_>) -> sqlx::Result<Self> {
        Self::within(db.begin().await?, pick).await
    }

    pub(crate) async fn within(mut tx: Tx<'c>, pick: Pick<'_>) -> sqlx::Result<Self> {
        let is_by_key = matches!(pick, Pick::Keys(_));
        let (deliveries, now) = deliveries::lock(&mut tx, pick).await?;
        let mut ledger = Self {
            tx,
            deliveries,
            now: now.unwrap_or_default(),
            heard: Vec::new(),
            started: Vec::new(),
        };
        ledger.apply_doubts(is_by_key).await?;
        Ok(ledger)
    }

    /// Tells the rule of any delivery that a forgotten history may have sent. Everything that acts
    /// on a delivery locks it first, so no request can leave, and no person can decide, before this.
    ///
    /// To a receiver, the doubt matters only in that cancelling needs the receiver's promise. So
    /// such deliveries are looked at only when they are picked by key, as a person's are.
    async fn apply_doubts(&mut self, is_by_key: bool) -> sqlx::Result<()> {
        let is_at_risk = |delivery: &&Delivery| match delivery.route.terms.medium {
            DestinationKind::Http { .. } => !delivery.log.state.is_final(),
            DestinationKind::Receiver => is_by_key && delivery.log.state == State::Pending,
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
        for place in 0..self.deliveries.len() {
            let delivery = &mut self.deliveries[place];
            let Some(&since) = doubts.get(&delivery.key) else { continue };
            if delivery.route.terms.medium == DestinationKind::Receiver {
                delivery.log.in_doubt = true;
                continue;
            }
            subjects.push(subject(delivery));
            self.apply(place, |rule, log| rule.on_doubt(log, since));
        }
        let by = format!("onceward on {}", worker_name());
        decision::log(&mut self.tx, &Signature { by, note: None }, doubt::ACTION, &subjects)
            .await?;
        // Written at once, so that what the caller does next is a change of its own.
        self.write().await?;
        for delivery in &mut self.deliveries {
            observe(delivery);
            delivery.stored = delivery.log.clone();
        }
        Ok(())
    }

    /// Applies reports on attempts or checks that this relay made itself.
    pub(crate) async fn settle(
        db: &'c mut PgConnection,
        reports: &[Unsaved],
    ) -> sqlx::Result<Committed> {
        let keys: Vec<Key> = reports.iter().map(|(key, ..)| *key).collect();
        let mut ledger = Self::open(db, Pick::Keys(&keys)).await?;
        for (key, id, report) in reports {
            // A database that has gone back in time gives the same keys to other operations.
            if let Ok(place) = ledger.deliveries.binary_search_by_key(key, |delivery| delivery.key)
                && ledger.deliveries[place].id == *id
            {
                ledger.hear(place, report);
            }
        }
        ledger.commit().await
    }

    /// Changes a delivery's log as the rule says.
    pub(crate) fn apply(
        &mut self,
        place: usize,
        decide: impl FnOnce(Rule<'_>, &DeliveryState) -> DeliveryState,
    ) {
        let delivery = &mut self.deliveries[place];
        let rule = Rule { terms: &delivery.route.terms, now: self.now, jitter: fastrand::f64() };
        delivery.log = decide(rule, &delivery.log);
    }

    /// Does the bookkeeping for a delivery that has come due, and says what is to leave.
    pub(crate) fn come_due(&mut self, place: usize) -> Action {
        let Delivery { key, log, is_erased, was_escaped, .. } = &self.deliveries[place];
        if *is_erased && log.state == State::Pending {
            self.apply(place, |rule, log| rule.stop(log, StateReason::Erased));
            return Action::None;
        }
        if *was_escaped && log.state == State::Pending && log.attempt == 0 && log.why.is_none() {
            self.apply(place, |rule, log| rule.stop(log, StateReason::Refused));
            self.deliveries[place].detail = Some(ESCAPED.to_owned());
            return Action::None;
        }
        if log.state == State::Sent {
            let is_overdue = log.lease_ends_at <= Some(self.now);
            let detail = Some(format!(
                "no answer {}",
                if is_overdue { "within the timeout" } else { "before the check" }
            ));
            self.heard.push(LogEntry {
                key: *key,
                attempt: log.attempt,
                via: Via::Silence,
                answer: "unknown",
                detail,
            });
        }
        let mut action = Action::None;
        self.apply(place, |rule, log| {
            let next;
            (action, next) = rule.on_due(log);
            next
        });
        if action == Action::Attempt {
            self.deliveries[place].detail = None;
            self.started.push(place);
        }
        action
    }

    /// For a delivery whose last request went to another URL. Returns whether that stops it.
    pub(crate) fn stop_if_in_doubt(&mut self, place: usize) -> bool {
        let before = self.deliveries[place].log.clone();
        self.apply(place, |rule, log| rule.on_new_url(log));
        if before.state == State::Sent {
            let (key, detail) =
                (self.deliveries[place].key, Some("no answer within the timeout".to_owned()));
            self.heard.push(LogEntry {
                key,
                attempt: before.attempt,
                via: Via::Silence,
                answer: "unknown",
                detail,
            });
        }
        self.deliveries[place].log != before
    }

    /// Logs a report, and acts on it.
    pub(crate) fn hear(&mut self, place: usize, report: &Report) {
        let before = self.deliveries[place].log.clone();
        self.apply(place, |rule, log| rule.on_event(log, report.attempt, report.news));
        let delivery = &mut self.deliveries[place];
        let detail =
            report.detail.as_deref().map(|detail| text::storable(detail, MAX_DETAIL_BYTES));
        if delivery.log != before {
            delivery.detail =
                report.error.clone().filter(|_| !delivery.is_erased).or(detail.clone());
        }
        if delivery.log.state != before.state {
            delivery.result = report
                .result
                .clone()
                .filter(|_| delivery.log.state.is_final() && !delivery.is_erased);
        }
        let (attempt, via, answer) = (report.attempt, report.via, report.news.into());
        self.heard.push(LogEntry { key: delivery.key, attempt, via, answer, detail });
    }

    /// Enqueues the outcome of a delivery that ended before its type's `on_outcome` was known.
    pub(super) fn announce_late(&mut self, index: usize, on_outcome: Option<String>) {
        let delivery = &mut self.deliveries[index];
        std::sync::Arc::make_mut(&mut delivery.route).on_outcome = on_outcome;
        delivery.is_outcome_late = true;
    }

    /// Logs a person's decision on every delivery that has changed.
    pub(crate) async fn log_decision(
        &mut self,
        signature: &Signature,
        action: &str,
    ) -> sqlx::Result<()> {
        let changed = self.deliveries.iter().filter(|delivery| delivery.log != delivery.stored);
        let subjects: Vec<Subject> = changed.map(subject).collect();
        decision::log(&mut self.tx, signature, action, &subjects).await
    }

    pub(crate) async fn commit(mut self) -> sqlx::Result<Committed> {
        let committed = self.write().await?;
        self.tx.commit().await?;
        self.deliveries.iter().for_each(observe);
        Ok(committed)
    }

    async fn write(&mut self) -> sqlx::Result<Committed> {
        let is_announced =
            |it: &Delivery| (has_ended(it) || it.is_outcome_late) && it.route.on_outcome.is_some();
        for delivery in self.deliveries.iter_mut().filter(|delivery| is_announced(delivery)) {
            delivery.outcomes += 1;
        }
        let changed: Vec<&Delivery> =
            self.deliveries.iter().filter(|it| it.log != it.stored || is_announced(it)).collect();
        let announced: Vec<&Delivery> =
            changed.iter().copied().filter(|delivery| is_announced(delivery)).collect();
        let started: Vec<_> = self.started.iter().map(|&place| &self.deliveries[place]).collect();

        let mut committed = Committed::default();
        if !changed.is_empty() {
            committed.has_work_for_router = deliveries::save(&mut self.tx, &changed).await?;
        }
        if !self.heard.is_empty() {
            attempts::record(&mut self.tx, &self.heard).await?;
        }
        if !started.is_empty() {
            committed.attempts = attempts::start(&mut self.tx, &started).await?;
        }
        if !announced.is_empty() {
            outcomes::announce(&mut self.tx, &announced).await?;
            committed.has_work_for_router = true;
        }
        Ok(committed)
    }
}

fn subject(delivery: &Delivery) -> Subject {
    let Delivery { key, route, id, stored, .. } = delivery;
    Subject {
        delivery: Some(*key),
        detail: Some(format!("to {}, which was {}", route.destination, stored.state)),
        ..Subject::operation(&route.sender, &route.sender, id)
    }
}

/// Whether it has just become final or stopped.
fn has_ended(delivery: &Delivery) -> bool {
    let state = delivery.log.state;
    state != delivery.stored.state && (state.is_final() || state.is_stopped())
}

fn observe(delivery: &Delivery) {
    let Delivery { route, log, stored, id, .. } = delivery;
    if log.attempt > stored.attempt {
        meters::attempts(&route.sender, &route.kind, log.attempt == 1).increment(1);
    }
    if !has_ended(delivery) {
        return;
    }
    meters::outcomes(&route.sender, &route.kind, log.state).increment(1);
    if log.state.is_stopped() && !stored.state.is_stopped() {
        let reason = log.why.map(<&str>::from);
        tracing::warn!(id, destination = route.destination, state = %log.state, reason, "stopped; a person must decide");
        if matches!(log.why, Some(StateReason::Exhausted | StateReason::Deadline)) {
            meters::exhausted(&route.sender, &route.kind).increment(1);
        }
    }
}
