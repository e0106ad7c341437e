//! Everything that runs: the servers, the services and their workers.

use std::path::Path;
use std::rc::Rc;

use futures_util::future::join_all;
use tokio::sync::Mutex;
use url::Url;

use super::broker::Broker;
use super::database::Database;
use super::fault::Side;
use super::link::Link;
use super::load::CLOCK;
use super::payments::{Payments, Release};
use super::worker_slot::WorkerSlot;
use super::{Plan, Scenario};
use crate::checker::INTENTIONS;
use crate::{FUSSY, Service, app_table};

/// The type whose operations share a transaction at the receiver.
pub(super) const GROUPED: &str = "order.grouped";
/// The type whose operations each get a transaction of their own.
pub(super) const UNGROUPED: &str = "order.ungrouped";
/// The file that holds a canary's configuration.
pub(super) const CANARY_CONFIG: &str = "canary.toml";

/// A service. Only the payments scenario has `Shipping`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Name {
    Orders,
    Billing,
    Shipping,
}

impl Name {
    pub(super) fn as_str(self) -> &'static str {
        match self {
            Self::Orders => "orders",
            Self::Billing => "billing",
            Self::Shipping => "shipping",
        }
    }
}

/// Fields are dropped in the order of their declaration, so the servers come last.
pub(super) struct Testbed {
    /// From the application of `orders` to its database.
    pub(super) callers: Link,
    /// In the order of [`Name`], which is the order in which an operation passes through them.
    pub(super) deployments: Vec<Deployment>,
    pub(super) payments: Option<Payments>,
    pub(super) broker: Broker,
}

/// One service with its workers and its PostgreSQL.
pub(super) struct Deployment {
    pub(super) name: Name,
    pub(super) relays: Vec<WorkerSlot>,
    pub(super) consumers: Vec<WorkerSlot>,
    /// A further relay, which runs only while a canary is being tried.
    pub(super) canary: WorkerSlot,
    /// What is deployed. A fault that starts or stops workers on purpose holds this lock.
    pub(super) release: Mutex<Release>,
    pub(super) worker_database_url: String,
    pub(super) service: Rc<Service>,
    pub(super) database: Database,
}

impl Testbed {
    pub(super) async fn start(plan: Plan, binary: &Path) -> Self {
        let is_payments = plan.scenario == Scenario::Payments;
        let names = &[Name::Orders, Name::Billing, Name::Shipping][..2 + usize::from(is_payments)];
        let databases = join_all(names.iter().map(|_| Database::start(plan.scenario)));
        let (databases, broker) = tokio::join!(databases, Broker::start(plan));
        let amqp_url = broker.urls().join(",");
        let deployments = names.iter().zip(databases).map(|(&name, database)| {
            Deployment::install(name, database, &amqp_url, binary, is_payments)
        });
        let deployments = join_all(deployments).await;
        let callers = Link::to([deployments[0].service.database_url()]).await;
        let mut testbed = Self { callers, deployments, payments: None, broker };

        testbed.orders().service.execute(&format!("{INTENTIONS}; {CLOCK}")).await;
        testbed.billing().service.install_fussy().await;
        if is_payments {
            testbed.payments = Some(Payments::install(plan, &testbed).await);
        } else {
            testbed.configure_pair(plan).await;
        }
        for Deployment { service, .. } in &testbed.deployments {
            // The set-up so far has not waited for the disk or a standby. This commit waits for both.
            let grants = "set local synchronous_commit = on;
                grant all on all tables in schema public to worker, app;
                grant all on all sequences in schema public to worker, app";
            service.execute(grants).await;
        }
        let workers = || testbed.deployments.iter().flat_map(Deployment::workers);
        join_all(workers().map(WorkerSlot::start)).await;
        join_all(workers().map(WorkerSlot::wait_until_ready)).await;
        testbed
    }

    async fn configure_pair(&self, plan: Plan) {
        self.orders().service.configure(&format!(
            "[send.'*']\nto = ['{}']\ntimeout = '3s'\nbackoff_min = '50ms'\nbackoff_max = '1s'",
            self.billing().service.name()
        ));
        let handlers = match plan.python {
            true => app_table("chaos").await,
            false => format!(
                "[receive.'{GROUPED}']\nsql = '{FUSSY}'\ngroup = 64\n\
                 [receive.'{UNGROUPED}']\nsql = '{FUSSY}'"
            ),
        };
        let consume = "[consume]\nconcurrency = 4\nhandler_timeout = '3s'";
        self.billing().service.configure(&format!("{handlers}\n{consume}"));
    }

    pub(super) fn get(&self, name: Name) -> &Deployment {
        &self.deployments[name as usize]
    }

    /// The service at which the load enters.
    pub(super) fn orders(&self) -> &Deployment {
        self.get(Name::Orders)
    }

    /// The service that receives the load.
    pub(super) fn billing(&self) -> &Deployment {
        self.get(Name::Billing)
    }

    /// The services that send, or those that receive.
    pub(super) fn on_side(&self, side: Side) -> Vec<&Deployment> {
        self.deployments.iter().filter(|it| !it.workers_on(side).is_empty()).collect()
    }

    /// Every slot, those of the canaries too.
    pub(super) fn slots(&self) -> impl Iterator<Item = &WorkerSlot> {
        self.deployments.iter().flat_map(|it| it.workers().chain([&it.canary]))
    }
}

impl Deployment {
    /// Workers and commands get only the rights that `migrate --grant` gives, as in production.
    async fn install(
        name: Name,
        database: Database,
        amqp_url: &str,
        binary: &Path,
        is_payments: bool,
    ) -> Self {
        let mut service = Service::at(database.url(), amqp_url, binary, name.as_str()).await;
        // The ledger has no unique key, which would hide a doubled effect.
        let set_up = "create role worker login password 'worker';
            create role app login password 'app';
            create role on_call login password 'on_call';
            create table ledger (id bigserial, op text not null, total int);
            create index on ledger (id)";
        service.execute(set_up).await;
        let migrate =
            ["migrate", "--grant=worker=worker", "--grant=app=app", "--grant=operator=on_call"];
        service.cli(&migrate).await.success();
        let worker_database_url = with_role(service.database_url(), "worker");
        service.set_env("DATABASE_URL", &with_role(service.database_url(), "on_call"));
        let service = Rc::new(service);

        let slot = async |role: &str, number, arguments| {
            let name = format!("{}-{role}", name.as_str());
            WorkerSlot::new(&name, number, &service, &worker_database_url, arguments).await
        };
        let (mut relays, mut consumers) = (Vec::new(), Vec::new());
        for number in [1, 2] {
            if name == Name::Orders || is_payments {
                relays.push(slot("relay", number, &["relay"]).await);
            }
            if name != Name::Orders {
                consumers.push(slot("consumer", number + 2, &["consume"]).await);
            }
        }
        let canary = slot("canary", 5, &["relay", "--config", CANARY_CONFIG]).await;
        let release = Mutex::default();
        Self { name, relays, consumers, canary, release, worker_database_url, service, database }
    }

    /// The relays and the consumers, without the canary.
    pub(super) fn workers(&self) -> impl Iterator<Item = &WorkerSlot> {
        self.relays.iter().chain(&self.consumers)
    }

    pub(super) fn workers_on(&self, side: Side) -> &[WorkerSlot] {
        match side {
            Side::Sender => &self.relays,
            Side::Receiver => &self.consumers,
        }
    }
}

/// Each role's password is its name.
fn with_role(database_url: &str, role: &str) -> String {
    let mut url = Url::parse(database_url).expect("a URL");
    url.set_username(role).and_then(|()| url.set_password(Some(role))).expect("a URL with a host");
    url.into()
}
