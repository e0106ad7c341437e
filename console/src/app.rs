//! The state that all requests share, and which database a request is about.

use std::sync::Arc;
use std::time::Duration;

use onceward_admin::fleet::{Fleet, Member};
use onceward_admin::queues::QueueCounter;
use onceward_admin::tokens::Caller;
use onceward_protocol::listen::Listens;
use sqlx::postgres::PgConnectOptions;

use crate::connections::{Connection, Connections, Workload};
use crate::filters;
use crate::input::Params;
use crate::jobs::Jobs;
use crate::logins::Logins;
use crate::problem::{Problem, Result};
use crate::public_url::PublicUrl;
use crate::surveys::Surveys;

/// How long one database may take over its part of a trace, a search or a list of several services.
const SHORT_WAIT: Duration = Duration::from_secs(5);
/// The same for a search by text, which may read every payload.
pub(crate) const LONG_WAIT: Duration = Duration::from_secs(20);

/// What the server needs to know of a service.
pub struct Service {
    /// With no name, it stands for every service in the database.
    pub name: Option<String>,
    /// No connection is opened until one is needed.
    pub database: PgConnectOptions,
    /// How the service reads its existing queues, which an amendment needs to know.
    pub listens: Listens,
    /// Counts its queues while it has no consumer.
    pub queues: QueueCounter,
    /// Whether a token for all services that is stored in this database is good for the whole fleet.
    pub has_fleet_tokens: bool,
}

/// One service's database, and what the server keeps about it.
pub(crate) struct Site {
    pub(crate) member: Member,
    pub(crate) connections: Connections,
    pub(crate) listens: Listens,
    pub(crate) queues: QueueCounter,
    pub(crate) has_fleet_tokens: bool,
    pub(crate) surveys: Surveys,
}

/// A server's settings and shared state. Clones are cheap.
#[derive(Clone)]
pub struct App {
    pub(crate) sites: Arc<[Arc<Site>]>,
    pub(crate) is_fleet: bool,
    pub(crate) public_url: Option<PublicUrl>,
    pub(crate) jobs: Jobs,
    pub(crate) logins: Logins,
}

/// A database, and the service in it that a request is about.
#[derive(Clone)]
pub(crate) struct At {
    pub(crate) site: Arc<Site>,
    /// `None` stands for every service in the database.
    pub(crate) service: Option<String>,
}

impl App {
    /// A server for one database.
    pub fn new(service: Service, public_url: Option<PublicUrl>) -> Self {
        Self::of(vec![service], false, public_url)
    }

    /// A server for several services, each of which has a name.
    pub fn fleet(services: Vec<Service>, public_url: Option<PublicUrl>) -> Self {
        Self::of(services, true, public_url)
    }

    fn of(services: Vec<Service>, is_fleet: bool, public_url: Option<PublicUrl>) -> Self {
        let site = |Service { name, database, listens, queues, has_fleet_tokens }| {
            let connections = Connections::new(&database, is_fleet);
            let member =
                Member::new(name.as_deref(), Ok(connections.pool(Workload::Reads).clone()));
            let member = if is_fleet { member.keeping_one_connection() } else { member };
            let surveys = Surveys::default();
            Arc::new(Site { member, connections, listens, queues, has_fleet_tokens, surveys })
        };
        let sites = services.into_iter().map(site).collect();
        Self { sites, is_fleet, public_url, jobs: Jobs::default(), logins: Logins::default() }
    }

    /// The databases that hold a service, or all of them.
    pub(crate) fn all_at(&self, service: Option<&str>) -> Result<Vec<At>> {
        let holds = |site: &&Arc<Site>| service.is_none_or(|name| site.member.covers(name));
        let at = |site: &Arc<Site>| {
            let service = service.or(site.member.scope()).map(Into::into);
            At { site: site.clone(), service }
        };
        let all = Vec::from_iter(self.sites.iter().filter(holds).map(at));
        match (all.is_empty(), service) {
            (true, Some(name)) => {
                Err(Problem::missing(format!("There is no service {name:?} here.")))
            }
            _ => Ok(all),
        }
    }

    /// The one database that holds a service. `parameter` is how the request could have named one.
    pub(crate) fn at(&self, parameter: &str, service: Option<&str>) -> Result<At> {
        let [only] = <[At; 1]>::try_from(self.all_at(service)?).map_err(|_| {
            Problem::invalid(format!(
                "This server covers a fleet; name one service with `{parameter}`."
            ))
        })?;
        Ok(only)
    }

    /// The database of the service that a parameter of the query names, or else the caller's own.
    pub(crate) fn asked(&self, caller: &Caller, params: &Params, parameter: &str) -> Result<At> {
        self.at(parameter, filters::service(caller, parameter, params.get(parameter))?.as_deref())
    }

    /// The same, but every database that the caller may see if neither names a service.
    pub(crate) fn all_asked(
        &self,
        caller: &Caller,
        params: &Params,
        parameter: &str,
    ) -> Result<Vec<At>> {
        self.all_at(filters::service(caller, parameter, params.get(parameter))?.as_deref())
    }

    /// Every service that the caller may see.
    pub(crate) fn visible(&self, caller: &Caller) -> Result<Fleet> {
        Ok(fleet(&self.all_at(caller.service.as_deref())?))
    }

    /// The services that a page can offer to choose from, or none if there is no choice.
    pub(crate) fn choices(&self, caller: &Caller) -> Vec<&str> {
        let sites = self.sites.iter().filter(|_| self.is_fleet && caller.service.is_none());
        sites.filter_map(|site| site.member.scope()).collect()
    }

    /// Whether the caller can follow a link to a page of this service.
    pub(crate) fn shows(&self, caller: &Caller, service: &str) -> bool {
        caller.service.as_deref() == Some(service) || self.choices(caller).contains(&service)
    }
}

pub(crate) fn fleet(all: &[At]) -> Fleet {
    Fleet { members: all.iter().map(At::member).collect(), time_limit: SHORT_WAIT }
}

impl At {
    pub(crate) fn scope(&self) -> Option<&str> {
        self.service.as_deref()
    }

    pub(crate) fn member(&self) -> Member {
        let mut member = self.site.member.clone();
        member.service.clone_from(&self.service);
        member
    }

    /// A connection for an ordinary read.
    pub(crate) async fn db(&self) -> Result<Connection> {
        self.db_for(Workload::Reads).await
    }

    pub(crate) async fn db_for(&self, workload: Workload) -> Result<Connection> {
        self.site.connections.get(workload).await
    }
}
