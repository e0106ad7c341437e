//! The payments scenario: three services, a payment endpoint, and an operator who repairs what
//! Onceward asks to have repaired.
//!
//! ```text
//! orders ──> billing ──> charge (HTTP) ──> outcome, at billing ──> fee (HTTP)
//!    │          └──────> shipping ──> label (HTTP)
//!    └─────────────────> shipping, once a deploy has added it as a receiver
//! ```

mod deploys;
mod endpoint;
mod losses;
mod operator;

use std::cell::{Cell, RefCell};
use std::convert::Infallible;

use futures_util::future::select_all;

pub(super) use self::deploys::Release;
use self::endpoint::Endpoint;
pub(super) use self::losses::Loss;
use self::operator::Operator;
pub(super) use self::operator::Repairs;
use super::Plan;
use super::progress::Progress;
use super::testbed::{Name, Testbed};
use crate::checker::payments::Evidence;
use crate::checker::{effects, intentions};

pub(super) struct Payments {
    pub(super) endpoint: Endpoint,
    /// One order in this many is charged.
    charge_every: i32,
    /// Each service's name at the broker, in the order of [`Name`].
    service_names: Vec<String>,
    /// The last position in commit order before shipping was added as a receiver of orders.
    receiver_added_after: Cell<Option<i64>>,
    pub(super) losses: RefCell<Vec<Loss>>,
    pub(super) repairs: RefCell<Repairs>,
    pub(super) problems: RefCell<Vec<String>>,
}

impl Payments {
    /// Starts the endpoint, creates the handlers, and configures the first release of each service.
    pub(super) async fn install(plan: Plan, testbed: &Testbed) -> Self {
        let deployments = &testbed.deployments;
        let payments = Self {
            endpoint: Endpoint::start(plan.seed).await,
            // In a short run, each restore must still undo charges under all three replay rules.
            charge_every: if plan.operations < 20_000 { 4 } else { 20 },
            service_names: deployments.iter().map(|it| it.service.name().to_owned()).collect(),
            receiver_added_after: Cell::default(),
            losses: RefCell::default(),
            repairs: RefCell::default(),
            problems: RefCell::default(),
        };
        for name in [Name::Billing, Name::Shipping] {
            let handlers = include_str!("payments/handlers.sql")
                .replace("{service}", payments.service_name(name))
                .replace("{charge_every}", &payments.charge_every.to_string());
            testbed.get(name).service.execute(&handlers).await;
        }
        deployments.iter().for_each(|it| payments.configure(it, Release::default()));
        payments
    }

    /// Runs an operator for each service, and follows the losses that they are to repair.
    pub(super) async fn operate(&self, testbed: &Testbed, progress: &Progress) -> Infallible {
        let operators = testbed.deployments.iter().map(|it| Operator::new(self, it, progress));
        tokio::select! {
            (never, ..) = select_all(operators.map(|operator| Box::pin(operator.run()))) => never,
            never = self.follow_losses(testbed, progress) => never,
        }
    }

    /// Lists all that is still under way, or waits for the operator. Services are asked in the order
    /// in which work passes through them, so that none slips by between two questions.
    pub(super) async fn unfinished_business(&self, testbed: &Testbed) -> Vec<String> {
        let losses = self.losses.borrow().clone();
        let missing = losses.iter().filter(|loss| !loss.is_repaired);
        let mut unfinished = Vec::from_iter(missing.map(|loss| format!("not repaired: {loss}")));
        for deployment in &testbed.deployments {
            let name = deployment.name.as_str();
            match operator::status(&deployment.service).await {
                Some(status) => {
                    unfinished.extend(status.unfinished().map(|what| format!("{name}: {what}")));
                }
                None => unfinished.push(format!("{name}: `status` fails")),
            }
        }
        unfinished
    }

    /// Reads the services' own tables and the endpoint's books, for the checker.
    pub(super) async fn evidence(&self, testbed: &Testbed) -> Evidence {
        let service = |name| &*testbed.get(name).service;
        let mut parked = Vec::new();
        for deployment in &testbed.deployments {
            let stopped = ["ops", "list", "--state", "failed,uncertain"];
            let (stopped, records) =
                tokio::join!(deployment.service.json_lines(&stopped), deployment.service.errors());
            let ids =
                stopped.iter().chain(&records).map(|it| it["id"].as_str().unwrap_or("(no ID)"));
            parked.extend(ids.map(str::to_owned));
        }
        Evidence {
            charge_every: self.charge_every,
            receiver_added_after: self.receiver_added_after.get(),
            intentions: intentions(service(Name::Orders)).await,
            billing: effects(service(Name::Billing), "ledger").await,
            outcomes: effects(service(Name::Billing), "outcome").await,
            shipping: effects(service(Name::Shipping), "ledger").await,
            endpoint: self.endpoint.payments(),
            parked,
            undone: self.losses.borrow().iter().flat_map(|loss| loss.effects.clone()).collect(),
        }
    }

    fn service_name(&self, name: Name) -> &str {
        &self.service_names[name as usize]
    }

    fn add_problem(&self, problem: String) {
        self.problems.borrow_mut().push(problem);
    }
}
