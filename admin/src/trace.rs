//! The tree of all that an operation caused, across services, and the chain of what caused it.
//!
//! An operation is in its sender's database. What became of it, and what its handlers enqueued, is
//! in its receivers'. So the tree is read a level at a time: first the senders, then the receivers.

mod findings;
mod search;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use onceward_consumer::admin::receptions;
pub use onceward_consumer::admin::receptions::Reception;
use onceward_producer::admin::causes::{self, Link};
use onceward_protocol::Time;
use schemars::JsonSchema;
use serde::Serialize;
use sqlx::PgConnection;

pub use self::findings::Stuck;
pub use self::search::{Found, Named, find, search};
use crate::fleet::{Fleet, Member, OperationName, Unavailable};
use crate::operations::{self, Delivery, Filter, Operation};
use crate::{Error, Result};

pub const MAX_OPERATIONS: usize = 500;
pub const MAX_DEPTH: usize = 32;
/// The most follow-ups that are shown for one operation.
pub const MAX_FOLLOW_UPS: usize = 100;

#[derive(Serialize, JsonSchema)]
pub struct Trace {
    #[serde(flatten)]
    pub root: Node,
    /// What caused it, then what caused that, and so on.
    pub caused_by: Vec<Named>,
    /// Every place in the tree where something has stopped or waits.
    pub stuck: Vec<Stuck>,
    /// The services that had to be asked and did not answer.
    pub unavailable: Vec<Unavailable>,
}

impl Trace {
    /// Whether the tree may be incomplete anywhere.
    pub fn is_cut(&self) -> bool {
        self.root.walk().iter().any(|(_, node)| !node.cut.is_empty())
    }

    pub fn has(&self, name: &Named) -> bool {
        self.root
            .walk()
            .iter()
            .any(|(_, node)| (&node.sender, &node.id) == (&name.sender, &name.id))
    }
}

/// An operation, and all that it caused.
#[derive(Default, Serialize, JsonSchema)]
#[schemars(rename = "TraceNode")]
pub struct Node {
    pub sender: String,
    pub id: String,
    /// Null if no database has the operation any more.
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// How its parent caused it: handler, batch, outcome, compensation or amendment.
    pub via: Option<String>,
    /// Null unless its sender's outbox was seen to have it.
    pub enqueued_at: Option<Time>,
    pub erased: bool,
    pub deliveries: Vec<Delivery>,
    /// What each receiver's own tables say.
    pub received: Vec<Reception>,
    /// A sentence for each reason why the tree may be incomplete here.
    pub cut: Vec<String>,
    pub caused: Vec<Node>,
}

impl Node {
    /// This node and all below it in reading order, each with its depth.
    pub fn walk(&self) -> Vec<(usize, &Self)> {
        let (mut all, mut stack) = (Vec::new(), vec![(0, self)]);
        while let Some((depth, node)) = stack.pop() {
            all.push((depth, node));
            stack.extend(node.caused.iter().rev().map(|child| (depth + 1, child)));
        }
        all
    }

    pub fn reception(&self, delivery: &Delivery) -> Option<&Reception> {
        self.received.iter().find(|it| Some(&*it.receiver) == delivery.receiver())
    }

    /// The receptions that no delivery names, as those of an event or of a purged operation.
    pub fn other_receptions(&self) -> impl Iterator<Item = &Reception> {
        let is_named = |name| self.deliveries.iter().any(|it| it.receiver() == Some(name));
        self.received.iter().filter(move |it| !is_named(&*it.receiver))
    }

    fn name(&self) -> OperationName {
        (self.sender.clone(), self.id.clone())
    }

    /// Whether a member may have received it, or have enqueued something because of it.
    fn may_concern(&self, member: &Member) -> bool {
        self.enqueued_at.is_none()
            || member.covers(&self.sender)
            || (self.deliveries.iter())
                .any(|it| it.is_event() || it.receiver().is_some_and(|name| member.covers(name)))
    }
}

/// The operation and all that it caused.
pub async fn of(fleet: &Fleet, sender: &str, id: &str) -> Result<Trace> {
    [sender, id].into_iter().try_for_each(check_text)?;
    let mut reader = Reader::new(fleet);
    let caused_by = reader.ancestors((sender.to_owned(), id.to_owned())).await;
    reader.trace((sender.to_owned(), id.to_owned()), caused_by).await
}

/// The trace of whatever began the chain that led to the operation. If that would not reach the
/// operation within the bounds, it is the operation's own trace.
pub async fn around(fleet: &Fleet, sender: &str, id: &str) -> Result<Trace> {
    [sender, id].into_iter().try_for_each(check_text)?;
    let (mut reader, name) = (Reader::new(fleet), (sender.to_owned(), id.to_owned()));
    let caused_by = reader.ancestors(name.clone()).await;
    if let Some(first) = caused_by.last().filter(|_| caused_by.len() < MAX_DEPTH) {
        match reader.trace((first.sender.clone(), first.id.clone()), Vec::new()).await {
            Ok(trace) if trace.root.walk().iter().any(|(_, it)| it.name() == name) => {
                return Ok(trace);
            }
            Ok(_) | Err(Error::NotFound(_)) => {}
            Err(error) => return Err(error),
        }
    }
    reader.trace(name, caused_by).await
}

/// What an operation's receivers say of it, as far as they answer at once.
pub async fn receptions(fleet: &Fleet, operation: &Operation) -> Vec<Reception> {
    let names = &[(operation.sender.clone(), operation.id.clone())];
    let receivers = || operation.deliveries.iter().filter_map(Delivery::receiver);
    let members =
        Vec::from_iter(fleet.members.iter().filter(|it| receivers().any(|name| it.covers(name))));
    let read = |member, mut db: crate::fleet::Connection| async move {
        Ok(receptions::find(&mut db, Member::scope(member), names, false).await?)
    };
    let answers = tokio::time::timeout(Duration::from_secs(1), fleet.ask(members, read)).await;
    answers.into_iter().flat_map(|it| it.given).flat_map(|(_, found)| found).collect()
}

/// PostgreSQL refuses a NUL, and that would look like a failure of every database.
pub(crate) fn check_text(text: &str) -> Result<()> {
    match text.contains('\0') {
        true => Err(Error::Invalid("names and filters cannot hold a NUL character".to_owned())),
        false => Ok(()),
    }
}

/// What one member knows about a level of the tree as their receiver.
struct Received {
    receptions: Vec<Reception>,
    links: Vec<Link>,
    purge_marks: Vec<(String, Time)>,
}

struct Reader<'a> {
    fleet: &'a Fleet,
    /// A member that has failed once is not waited for again.
    unavailable: Vec<Unavailable>,
}

impl<'a> Reader<'a> {
    fn new(fleet: &'a Fleet) -> Self {
        Self { fleet, unavailable: Vec::new() }
    }

    fn members(&self, is_wanted: impl Fn(&Member) -> bool) -> Vec<&'a Member> {
        let answers = |it: &Member| self.absence(it.scope().unwrap_or_default()).is_none();
        self.fleet.members.iter().filter(|it| is_wanted(it) && answers(it)).collect()
    }

    fn absence(&self, service: &str) -> Option<&Unavailable> {
        self.unavailable.iter().find(|it| it.service == service || it.service.is_empty())
    }

    async fn ancestors(&mut self, mut name: OperationName) -> Vec<Named> {
        let (mut chain, mut seen) = (Vec::new(), BTreeSet::from([name.clone()]));
        while chain.len() < MAX_DEPTH {
            let (sender, id) = (name.0.as_str(), name.1.as_str());
            let holders = self.members(|it| it.covers(sender));
            let read = |_, mut db: crate::fleet::Connection| async move {
                Ok(causes::cause_of(&mut db, sender, id).await?)
            };
            let answers = self.fleet.ask(holders, read).await;
            self.unavailable.extend(answers.missing);
            let Some(link) = answers.given.into_iter().find_map(|(_, link)| link) else { break };
            name = (link.cause_sender, link.cause_id);
            if !seen.insert(name.clone()) {
                break;
            }
            chain.push(Named { sender: name.0.clone(), id: name.1.clone() });
        }
        chain
    }

    async fn trace(&mut self, (sender, id): OperationName, caused_by: Vec<Named>) -> Result<Trace> {
        // Each node is kept with the index of its parent, until all have been read.
        let mut nodes = vec![Node { sender, id, ..Node::default() }];
        let (mut parents, mut seen) = (vec![0], BTreeSet::from([nodes[0].name()]));
        let mut start = 0;
        for depth in 0..=MAX_DEPTH {
            let end = nodes.len();
            let mut links = self.read_level(&mut nodes[start..]).await;
            for index in start..end {
                let mut links = links.remove(&nodes[index].name()).unwrap_or_default();
                let room = MAX_FOLLOW_UPS.min(MAX_OPERATIONS - nodes.len());
                let room = if depth < MAX_DEPTH { room } else { 0 };
                if links.len() > room {
                    nodes[index].cut.push(findings::too_large(room, depth));
                    links.sort_by_key(|link| !link.is_stopped);
                }
                for Link { sender, id, via, .. } in links.into_iter().take(room) {
                    if seen.insert((sender.clone(), id.clone())) {
                        nodes.push(Node { sender, id, via: Some(via), ..Node::default() });
                        parents.push(index);
                    } else {
                        nodes[index].cut.push(format!("It also led to {id}, which is shown once."));
                    }
                }
            }
            if nodes.len() == end {
                break;
            }
            start = end;
        }
        while nodes.len() > 1 {
            let (node, parent) = (nodes.remove(nodes.len() - 1), parents[nodes.len()]);
            nodes[parent].caused.insert(0, node);
        }
        let mut root = nodes.remove(0);
        if let Some(Named { id, .. }) = caused_by.get(MAX_DEPTH - 1) {
            root.cut.push(format!(
                "If what caused it goes back further than {id}, trace that to see more."
            ));
        }
        if root.kind.is_none() && root.caused.is_empty() && self.unavailable.is_empty() {
            return Err(Error::NotFound(format!(
                "nothing is known of {:?} from {:?}; it was never committed, has been purged, or belongs to a service that is not covered here",
                root.id, root.sender
            )));
        }
        let (stuck, unavailable) = (findings::stuck(&root), self.unavailable.clone());
        Ok(Trace { root, caused_by, stuck, unavailable })
    }

    /// Fills in the nodes, and returns what each has caused.
    async fn read_level(&mut self, level: &mut [Node]) -> BTreeMap<OperationName, Vec<Link>> {
        let names = Vec::from_iter(level.iter().map(Node::name));
        let (names, place) = (&names[..], |sender: &str, id: &str| {
            names.iter().position(|it| it.0 == sender && it.1 == id)
        });
        let senders = self.members(|member| names.iter().any(|(sender, _)| member.covers(sender)));
        let read = |member, mut db: crate::fleet::Connection| async move {
            read_sent(&mut db, member, names).await
        };
        let sent = self.fleet.ask(senders, read).await;
        self.unavailable.extend(sent.missing);
        for operation in sent.given.into_iter().flat_map(|(_, operations)| operations) {
            let Some(index) = place(&operation.sender, &operation.id) else { continue };
            let node = &mut level[index];
            (node.kind, node.enqueued_at) = (Some(operation.kind), Some(operation.enqueued_at));
            (node.erased, node.deliveries) = (operation.erased, operation.deliveries);
        }

        let receivers = self.members(|member| level.iter().any(|node| node.may_concern(member)));
        let read = |member, mut db: crate::fleet::Connection| async move {
            read_received(&mut db, member, names).await
        };
        let received = self.fleet.ask(receivers, read).await;
        self.unavailable.extend(received.missing);
        let (mut links, mut purge_marks) = (BTreeMap::<_, Vec<Link>>::new(), BTreeMap::new());
        for (_, received) in received.given {
            purge_marks.extend(received.purge_marks);
            let amendments = received.receptions.iter().filter_map(amendment);
            for link in received.links.into_iter().chain(amendments) {
                let known =
                    links.entry((link.cause_sender.clone(), link.cause_id.clone())).or_default();
                // Two services that share a database can both report one link.
                if !known.iter().any(|it| (&it.sender, &it.id) == (&link.sender, &link.id)) {
                    known.push(link);
                }
            }
            for reception in received.receptions {
                let Some(index) = place(&reception.sender, &reception.id) else { continue };
                level[index].kind.get_or_insert_with(|| reception.kind.clone());
                level[index].received.push(reception);
            }
        }
        for node in level {
            node.cut = findings::cuts(self, node, &purge_marks);
        }
        links
    }
}

/// The link to the corrected operation that has taken a record's place.
pub(crate) fn amendment(reception: &Reception) -> Option<Link> {
    Some(Link {
        cause_sender: reception.sender.clone(),
        cause_id: reception.id.clone(),
        sender: reception.sender.clone(),
        id: reception.amended_as.clone()?,
        via: "amendment".to_owned(),
        is_stopped: false,
    })
}

async fn read_sent(
    db: &mut PgConnection,
    member: &Member,
    names: &[OperationName],
) -> Result<Vec<Operation>> {
    let (mut by_sender, mut found) = (BTreeMap::<String, Vec<String>>::new(), Vec::new());
    for (sender, id) in names {
        if member.covers(sender) {
            by_sender.entry(sender.clone()).or_default().push(id.clone());
        }
    }
    for (sender, ids) in by_sender {
        let filter = Filter { sender: Some(sender), ids, ..Filter::default() };
        found.extend(operations::list(db, &filter, None, MAX_OPERATIONS as i64).await?);
    }
    Ok(found)
}

async fn read_received(
    db: &mut PgConnection,
    member: &Member,
    names: &[OperationName],
) -> Result<Received> {
    Ok(Received {
        receptions: receptions::find(db, member.scope(), names, false).await?,
        links: causes::caused(db, member.scope(), names, MAX_FOLLOW_UPS as i64 + 1).await?,
        purge_marks: causes::purge_marks(db, member.scope()).await?,
    })
}
