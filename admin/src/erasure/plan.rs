//! An erasure in one step: every match and all that it caused, in every service.
//!
//! A [`Plan`] is worked out from the databases alone, so making it again after an interruption
//! gives exactly what is left. The one thing that an erasure destroys is the text that it matched
//! by, so it first stores its matches, and keeps them until nothing is left to do.

use std::collections::{BTreeMap, BTreeSet};

use onceward_consumer::admin::receptions::{self, Progress, Reception};
use onceward_consumer::admin::{erasure as received, inbox, search as receiving};
use onceward_producer::admin::causes::{self, Link};
use onceward_producer::admin::search::{self as sending, Sent};
use onceward_protocol::Time;
use onceward_protocol::identity::Hash;
use onceward_runtime::row::column;
use sqlx::{Connection as _, PgConnection};

use super::{Erased, Erasure, NotErased, log};
use crate::decisions::Signature;
use crate::fleet::{Connection, Fleet, Member, OperationName, Unavailable};
use crate::inbox::OperationAt;
use crate::{Error, Result, operations, trace, warnings};

/// The most operations that one erasure covers.
const MAX_OPERATIONS: usize = 100_000;
const CHUNK: usize = 500;
const MAX_EXAMPLES: usize = 10;

/// What to erase. Every part that is set must match.
#[derive(Clone, Default)]
pub struct Selection {
    pub sender: Option<String>,
    /// With this, the other filters are not used, and no sender means one that has no name.
    pub id: Option<String>,
    pub kind: Option<String>,
    /// The time of the enqueue, or at a receiver that of the settlement or the latest failure.
    pub since: Option<Time>,
    pub until: Option<Time>,
    /// Text in the ID, or in anything that an erasure removes.
    pub contains: Option<String>,
}

/// What one service holds of one operation.
struct Step {
    member: Member,
    service: String,
    target: Target,
    counts: Erased,
    is_stopped: bool,
}

enum Target {
    Operation(OperationName),
    /// An error record whose message had no ID.
    Record(i64),
}

pub struct Plan {
    fleet: Fleet,
    /// Names the stored matches. Only a search by text needs those.
    filter: Option<[u8; 32]>,
    matches: Vec<(Member, Vec<OperationName>)>,
    steps: Vec<Step>,
    report: Erasure,
}

/// What one member holds of some operations.
struct Holdings {
    sent: Vec<Sent>,
    received: Vec<Reception>,
    links: Vec<Link>,
    progress: Vec<Progress>,
}

impl Plan {
    /// Finds what there is to erase, and changes nothing.
    pub async fn make(fleet: Fleet, selection: &Selection) -> Result<Self> {
        let Selection { sender, id, kind, since, until, contains } = selection;
        [sender, id, kind, contains]
            .into_iter()
            .flatten()
            .try_for_each(|it| trace::check_text(it))?;
        let has_filter = kind.is_some()
            || since.or(*until).is_some()
            || contains.as_ref().is_some_and(|it| !it.is_empty());
        if id.is_some() == has_filter && (id.is_some() || sender.is_none()) {
            return Err(Error::Invalid(
                "give either an ID, or at least one filter such as the text to look for".to_owned(),
            ));
        }
        let filter = contains
            .as_ref()
            .map(|text| Hash::of(format!("{sender:?} {kind:?} {text}").as_bytes()).0);
        let (matches, steps, report) = Default::default();
        let mut plan = Self { fleet, filter, matches, steps, report };
        plan.note_misplaced().await;
        let matched = match id {
            Some(id) => BTreeSet::from([(sender.clone().unwrap_or_default(), id.clone())]),
            None => plan.find_matches(selection).await,
        };
        plan.report.matched += matched.len();
        let has_text =
            |(_, id): &&OperationName| contains.as_ref().is_some_and(|it| id.contains(it));
        plan.report.in_ids = matched.iter().filter(has_text).count();
        let is_known = plan.follow(matched).await?;
        if let Some(id) = id.as_ref().filter(|_| !is_known && plan.report.not_erased.is_empty()) {
            let sender = sender.as_deref().unwrap_or_default();
            return Err(Error::Refused(format!(
                "no service here holds anything of {id:?} from {sender:?}"
            )));
        }
        Ok(plan)
    }

    /// A service's data cannot be found under a wrong name, or in another's database.
    async fn note_misplaced(&mut self) {
        let fleet = self.fleet.clone();
        let ask = |member, mut db: Connection| async move {
            Ok(warnings::misplaced(&mut db, Member::scope(member)).await?.is_some())
        };
        let why = "has only been used by other services; check its name and its URL";
        let misplaced = fleet.ask_all(ask).await.given.into_iter().filter(|it| it.1);
        self.note_missing(misplaced.map(|(member, _)| member.unavailable(why)));
    }

    async fn find_matches(&mut self, selection: &Selection) -> BTreeSet<OperationName> {
        let (fleet, filter) = (self.fleet.clone(), self.filter);
        let read = |member, mut db: Connection| async move {
            read_matches(&mut db, member, selection, filter).await
        };
        let (answers, mut all) = (fleet.ask_all(read).await, BTreeSet::new());
        self.note_missing(answers.missing);
        for (member, (names, unnamed)) in answers.given {
            all.extend(names.iter().cloned());
            self.matches.push((member.clone(), names));
            self.report.matched += unnamed.len();
            self.steps.extend(unnamed.into_iter().map(|(key, is_open)| Step {
                member: member.clone(),
                service: member.service.clone().unwrap_or_default(),
                target: Target::Record(key),
                counts: Erased { errors: 1, discarded: is_open.into(), ..Erased::default() },
                is_stopped: false,
            }));
        }
        all
    }

    /// Plans the matches and whatever they caused. Returns whether any service knows any of them.
    async fn follow(&mut self, mut seen: BTreeSet<OperationName>) -> Result<bool> {
        let mut queue = Vec::from_iter(seen.iter().cloned());
        for (sender, id) in queue.iter().take(MAX_EXAMPLES).cloned() {
            self.report.examples.push(trace::Named { sender, id });
        }
        let (matched, mut done, mut is_known, mut shared) =
            (queue.len(), 0, false, BTreeSet::new());
        while done < queue.len() {
            if queue.len() > MAX_OPERATIONS {
                return Err(Error::Refused(format!(
                    "this covers more than {MAX_OPERATIONS} operations; narrow it by type or time, and erase each part"
                )));
            }
            let (fleet, names) =
                (self.fleet.clone(), queue[done..queue.len().min(done + CHUNK)].to_vec());
            done += names.len();
            let (names, mut members) = (&names[..], Vec::new());
            members.extend(
                fleet.members.iter().filter(|it| !self.is_missing(it.scope().unwrap_or_default())),
            );
            let read = |member, mut db: Connection| async move {
                read_holdings(&mut db, member, names).await
            };
            let answers = fleet.ask(members, read).await;
            self.note_missing(answers.missing);
            self.add_steps(&answers.given);
            self.note_queued(&answers.given);
            for (_, Holdings { sent, received, links, .. }) in answers.given {
                is_known |= !(sent.is_empty() && received.is_empty() && links.is_empty());
                for link in links.into_iter().chain(received.iter().filter_map(trace::amendment)) {
                    let name = (link.sender, link.id);
                    if link.via == "batch" {
                        shared.insert(name);
                    } else if seen.insert(name.clone()) {
                        queue.push(name);
                    }
                }
            }
        }
        self.report.caused = queue.len() - matched;
        self.note_shared(Vec::from_iter(shared.difference(&seen).cloned())).await;
        Ok(is_known)
    }

    /// A batch handler's follow-up may be about any message of its batch, so it is left to a person.
    async fn note_shared(&mut self, names: Vec<OperationName>) {
        if names.is_empty() {
            return;
        }
        let (fleet, names) = (self.fleet.clone(), &names[..]);
        let read = |member, mut db: Connection| async move {
            Ok(sending::sent(&mut db, Member::scope(member), names).await?)
        };
        let answers = fleet.ask_all(read).await;
        self.note_missing(answers.missing);
        for Sent { sender, id, .. } in
            answers.given.into_iter().flat_map(|it| it.1).filter(|it| !it.erased)
        {
            let reason = "a batch handler enqueued it for several messages at once, so it may be about another; if it is not, erase it by its ID";
            self.leave(&sender, (sender.clone(), id), reason);
        }
    }

    fn add_steps(&mut self, holdings: &[(&Member, Holdings)]) {
        let (mut moving, mut steps) = (BTreeSet::new(), BTreeMap::<_, Step>::new());
        let step = |member: &Member, service: &str, name: &OperationName| Step {
            member: member.clone(),
            service: service.to_owned(),
            target: Target::Operation(name.clone()),
            counts: Erased::default(),
            is_stopped: false,
        };
        // The sender comes first in the key. If a receiver went first and discarded a record, the
        // sender could quote the payload in an outcome.
        let key = |service: &str, name: &OperationName| {
            (name.clone(), service != name.0, service.to_owned())
        };
        for (member, holdings) in holdings {
            for sent in &holdings.sent {
                let (name, service) = ((sent.sender.clone(), sent.id.clone()), &sent.sender);
                let is_outside = |name: &&String| {
                    self.fleet.named(name).is_none()
                        && !holdings.received.iter().any(|it| it.receiver == **name)
                };
                let outside = Vec::from_iter(
                    sent.receivers.iter().filter(is_outside).chain(&sent.others).cloned(),
                );
                self.report.sent_elsewhere.extend(outside);
                if sent.is_moving {
                    self.leave(
                        service,
                        name.clone(),
                        "it is still on its way; let it finish, or cancel it",
                    );
                    moving.insert(name);
                } else if !sent.erased {
                    let mut step = step(member, service, &name);
                    (step.counts.operations, step.is_stopped) = (1, sent.is_stopped);
                    steps.insert(key(service, &name), step);
                }
            }
        }
        for (member, holdings) in holdings {
            for it in &holdings.received {
                let (name, has_result) =
                    ((it.sender.clone(), it.id.clone()), it.result.0.is_some());
                if moving.contains(&name) {
                    continue;
                } else if it.is_set_aside {
                    self.leave(&it.receiver, name, "it waits for a pause to end, or behind a backlog; erase it once it has run");
                } else if has_result || it.records > 0 {
                    let step = steps
                        .entry(key(&it.receiver, &name))
                        .or_insert_with(|| step(member, &it.receiver, &name));
                    step.counts.inbox = has_result.into();
                    step.counts.errors = it.records.unsigned_abs();
                    step.counts.discarded = it.open_records.unsigned_abs();
                }
            }
        }
        self.steps.extend(steps.into_values());
    }

    /// A sender is done with an event once it is published, and with whatever was resolved by force.
    /// A copy that still waits in a queue would bring the data back.
    fn note_queued(&mut self, holdings: &[(&Member, Holdings)]) {
        let all = || holdings.iter().map(|(_, it)| it);
        let received = all().flat_map(|it| &it.received);
        let arrived = BTreeSet::from_iter(received.map(|it| (&it.receiver, &it.sender, &it.id)));
        for sent in all().flat_map(|it| &it.sent).filter(|it| !it.is_moving) {
            for it in all().flat_map(|it| &it.progress) {
                let is_addressed = sent.receivers.contains(&it.receiver)
                    || sent.is_published && it.handles(&sent.kind);
                if is_addressed
                    && sent.sent_at.is_some_and(|at| it.may_lack(at))
                    && !arrived.contains(&(&it.receiver, &sent.sender, &sent.id))
                {
                    let why = "a copy may still be in its queue; let its consumer catch up";
                    self.leave(&it.receiver, (sent.sender.clone(), sent.id.clone()), why);
                }
            }
        }
    }

    fn leave(&mut self, service: &str, (sender, id): OperationName, reason: &str) {
        let (service, reason) = (service.to_owned(), reason.to_owned());
        self.report.not_erased.push(NotErased {
            service,
            sender: Some(sender),
            id: Some(id),
            reason,
        });
    }

    fn is_missing(&self, service: &str) -> bool {
        self.report.not_erased.iter().any(|it| it.id.is_none() && it.service == service)
    }

    fn note_missing(&mut self, missing: impl IntoIterator<Item = Unavailable>) {
        for Unavailable { service, error } in missing {
            if !self.is_missing(&service) {
                self.report.not_erased.push(NotErased {
                    service,
                    sender: None,
                    id: None,
                    reason: error,
                });
            }
        }
    }

    /// How many transactions it takes.
    pub fn steps(&self) -> usize {
        self.steps.len()
    }

    /// What it would erase, and what it would have to leave.
    pub fn forecast(&self) -> Erasure {
        let mut report = self.report.clone();
        self.steps.iter().for_each(|step| report.count(step));
        report.total.dry_run = true;
        report.services.values_mut().for_each(|counts| counts.dry_run = true);
        report
    }

    /// Erases it, with one transaction for each operation in each service. `on_step` is told how
    /// many are done.
    pub async fn run(mut self, signature: &Signature, mut on_step: impl FnMut(usize)) -> Erasure {
        self.store_matches().await;
        let mut signatures = BTreeMap::<String, Signature>::new();
        for (index, step) in std::mem::take(&mut self.steps).into_iter().enumerate() {
            on_step(index);
            if self.is_missing(step.member.scope().unwrap_or_default()) {
                continue;
            }
            let (step, signatures) = (&step, &mut signatures);
            let erase = |mut db: Connection| async move {
                if !signatures.contains_key(&step.service) {
                    let of_job = log::open(&mut db, &step.service, signature).await?;
                    signatures.insert(step.service.clone(), of_job);
                }
                step.run(&mut db, &signatures[&step.service]).await
            };
            match (step.member.ask(self.fleet.time_limit, erase).await, &step.target) {
                (Ok(Some(why)), Target::Operation(name)) => {
                    self.leave(&step.service, name.clone(), &why)
                }
                (Ok(_), _) => self.report.count(step),
                (Err(missing), _) => self.note_missing([missing]),
            }
        }
        if let Some(filter) = self.filter.filter(|_| self.report.not_erased.is_empty()) {
            let forget = |_, mut db: Connection| async move {
                let forget = sqlx::query("delete from onceward.erasure_match where filter = $1");
                Ok(forget.bind(filter).execute(&mut *db).await?)
            };
            let missing = self.fleet.ask_all(forget).await.missing;
            self.note_missing(missing);
        }
        self.report
    }

    async fn store_matches(&mut self) {
        let Some(filter) = self.filter else { return };
        for (member, names) in std::mem::take(&mut self.matches) {
            let service = member.scope().unwrap_or_default();
            let store = |mut db: Connection| async move {
                let store = sqlx::query(
                    "insert into onceward.erasure_match select $1, $2, * from unnest($3::text[], $4::text[])
                     on conflict do nothing",
                );
                let store = store.bind(filter).bind(service);
                let store = store.bind(column(&names, |it| &it.0)).bind(column(&names, |it| &it.1));
                Ok(store.execute(&mut *db).await?)
            };
            let stored = member.ask(self.fleet.time_limit, store).await;
            self.note_missing(stored.err());
        }
    }
}

impl Step {
    /// Returns the reason if it is refused.
    async fn run(&self, db: &mut PgConnection, signature: &Signature) -> Result<Option<String>> {
        let (sender, id) = match &self.target {
            Target::Operation(name) => name.clone(),
            Target::Record(key) => {
                let mut tx = db.begin().await?;
                received::erase_unnamed(&mut tx, *key, signature).await?;
                tx.commit().await?;
                return Ok(None);
            }
        };
        let operation = OperationAt { service: self.service.clone(), sender, id };
        match super::erase(db, &operation, signature, false).await {
            Err(Error::Refused(why)) => Ok(Some(why)),
            other => other.map(|_| None),
        }
    }
}

impl Erasure {
    fn count(&mut self, step: &Step) {
        self.stopped += u64::from(step.is_stopped);
        self.total.add(&step.counts);
        self.services.entry(step.service.clone()).or_default().add(&step.counts);
    }
}

/// The operations that match here, and the key of each record with no ID, with whether it is open.
async fn read_matches(
    db: &mut PgConnection,
    member: &Member,
    selection: &Selection,
    filter: Option<[u8; 32]>,
) -> Result<(Vec<OperationName>, Vec<(i64, bool)>)> {
    let Selection { sender, kind, since, until, contains, .. } = selection.clone();
    let (limit, receiver) = (MAX_OPERATIONS as i64 + 1, member.service.clone());
    let stored = "select sender, id from onceward.erasure_match where filter = $1 and service = $2";
    let stored = sqlx::query_as(stored).bind(filter).bind(member.scope().unwrap_or_default());
    let (mut names, mut unnamed) = (stored.fetch_all(&mut *db).await?, Vec::new());
    if sender.as_ref().is_none_or(|sender| member.covers(sender)) {
        let (sender, kind, contains) =
            (sender.clone().or(receiver.clone()), kind.clone(), contains.clone());
        let sent =
            operations::Filter { sender, kind, since, until, contains, ..Default::default() };
        names.extend(sending::matching(db, &sent, limit).await?);
    }
    let held = inbox::Filter { receiver, sender, kind, since, until, contains, state: None };
    for found in receiving::holding(db, &held, limit).await? {
        names.extend(found.id.map(|id| (found.sender, id)));
        unnamed.extend(found.record.map(|key| (key, found.is_open)));
    }
    Ok((names, unnamed))
}

async fn read_holdings(
    db: &mut PgConnection,
    member: &Member,
    names: &[OperationName],
) -> Result<Holdings> {
    Ok(Holdings {
        sent: sending::sent(db, member.scope(), names).await?,
        received: receptions::find(db, member.scope(), names, true).await?,
        links: causes::caused(db, member.scope(), names, MAX_OPERATIONS as i64 + 1).await?,
        progress: receptions::progress(db, member.scope()).await?,
    })
}
