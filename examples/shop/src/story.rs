//! Six orders at two tenants, and what must be true when they have ended.

use std::fmt::Debug;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use onceward_producer::{Outbox, State};
use sqlx::PgPool;
use tokio::time::timeout;

use crate::app::checkout::{Answer, checkout};
use crate::app::{Order, tenants};
use crate::mocks::{self, Books, World, carrier, payments, values};

/// Enough for a very busy machine.
const TIMEOUT: Duration = Duration::from_secs(90);
const TENANTS: [&str; 2] = ["acme", "globex"];
const LAMPS: i32 = 5;

/// How an order is to end.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Shipped,
    SoldOut,
    Undeliverable,
    Declined,
    PaidLate,
}

struct Case {
    tenant: &'static str,
    number: i32,
    customer: &'static str,
    ending: Ending,
}

/// The tenants use the same order numbers and items, so a leak between them would show.
const CASES: [Case; 6] = [
    Case { tenant: "acme", number: 1, customer: "ann", ending: Ending::Shipped },
    Case { tenant: "acme", number: 2, customer: "bob", ending: Ending::SoldOut },
    Case { tenant: "acme", number: 3, customer: "cho", ending: Ending::Undeliverable },
    Case { tenant: "globex", number: 1, customer: payments::BROKE, ending: Ending::Declined },
    Case { tenant: "globex", number: 2, customer: payments::SLOW, ending: Ending::PaidLate },
    Case { tenant: "globex", number: 3, customer: "fay", ending: Ending::Shipped },
];

impl Case {
    fn order(&self) -> Order {
        Order {
            number: self.number,
            item: if self.ending == Ending::SoldOut { "piano" } else { "lamp" }.into(),
            cents: 1200,
            address: match self.ending {
                Ending::Undeliverable => carrier::NOWHERE.into(),
                _ => format!("{}'s house", self.customer),
            },
            seconds_to_pay: match self.ending {
                Ending::Declined | Ending::PaidLate => 3,
                _ => 15 * 60,
            },
        }
    }

    /// How many charges, refunds and labels the order is to cause.
    fn effects(&self) -> (usize, usize, usize) {
        match self.ending {
            Ending::Shipped => (1, 0, 1),
            Ending::SoldOut | Ending::Declined => (0, 0, 0),
            Ending::Undeliverable | Ending::PaidLate => (1, 1, 0),
        }
    }

    /// How the steps that the outside world does not see are to end.
    fn steps(&self) -> &'static [(&'static str, State)] {
        const CANCELLED: (&str, State) = ("order.expire", State::Cancelled);
        const RELEASED: (&str, State) = ("stock.release", State::Completed);
        match self.ending {
            Ending::Shipped => &[CANCELLED],
            Ending::SoldOut => &[("stock.reserve", State::Rejected)],
            Ending::Undeliverable => &[CANCELLED, RELEASED],
            Ending::Declined | Ending::PaidLate => &[RELEASED],
        }
    }

    fn webhooks(&self) -> &'static [&'static str] {
        match self.ending {
            Ending::Shipped => &["shipped"],
            Ending::SoldOut => &["sold_out"],
            Ending::Undeliverable => &["refunded"],
            Ending::Declined => &["expired"],
            Ending::PaidLate => &["expired", "refunded"],
        }
    }
}

pub(crate) struct Story {
    pub(crate) orders_db: PgPool,
    pub(crate) warehouse_db: PgPool,
    pub(crate) outbox: Outbox,
    pub(crate) world: World,
}

impl Story {
    /// Fills the shelves, and registers each customer's webhook endpoint.
    pub(crate) async fn prepare(&self) -> Result<()> {
        for tenant in TENANTS {
            let mut tx = tenants::begin(&self.warehouse_db, tenant).await?;
            let insert = sqlx::query("insert into stock (item, available) values ('lamp', $1)");
            insert.bind(LAMPS).execute(&mut *tx).await?;
            tx.commit().await?;
        }
        for Case { tenant, customer, .. } in CASES {
            let secret = format!("the secret of {customer}");
            let url = mocks::customers::serve(&self.world, customer, secret.clone()).await?;
            let mut tx = tenants::begin(&self.orders_db, tenant).await?;
            let sql =
                "insert into customers (name, webhook_url, webhook_secret) values ($1, $2, $3)";
            sqlx::query(sql).bind(customer).bind(url).bind(secret).execute(&mut *tx).await?;
            tx.commit().await?;
        }
        Ok(())
    }

    pub(crate) async fn before_the_workers_start(&self) -> Result<()> {
        println!("No worker is running yet, and the checkout still answers:");
        expect("the answer", self.place(&CASES[0]).await?, Answer::Pending)
    }

    pub(crate) async fn while_they_run(&self) -> Result<()> {
        println!("\nThe workers start. Ann tries again, and five more customers order:");
        for case in &CASES {
            let answer = self.place(case).await?;
            let right =
                if case.ending == Ending::SoldOut { Answer::SoldOut } else { Answer::Accepted };
            ensure!([right, Answer::Pending].contains(&answer), "the answer was {answer:?}");
        }

        let webhooks: usize = CASES.iter().map(|case| case.webhooks().len()).sum();
        let mut world = self.world.subscribe();
        let ended = world.wait_for(|books| books.webhooks.len() >= webhooks);
        let has_ended = timeout(TIMEOUT, ended).await.is_ok();
        ensure!(has_ended, "some orders did not end: {:#?}", *self.world.borrow());

        println!("\nWhat the provider, the carrier and the customers saw:");
        for case in &CASES {
            self.check_order(case).await.with_context(|| format!("{}'s order", case.customer))?;
        }
        for tenant in TENANTS {
            self.check_tenant(tenant).await.with_context(|| format!("the tenant {tenant}"))?;
        }
        println!("\nEvery effect happened once, and each tenant sees only its own rows.");
        Ok(())
    }

    async fn place(&self, case: &Case) -> Result<Answer> {
        let (Case { tenant, number, customer, .. }, started) = (case, Instant::now());
        let answer =
            checkout(&self.orders_db, &self.outbox, tenant, customer, &case.order()).await?;
        println!("  {tenant:6} {number} {customer}  {answer:?} after {:.0?}", started.elapsed());
        Ok(answer)
    }

    async fn check_order(&self, case: &Case) -> Result<()> {
        let (Case { tenant, number, customer, .. }, order) = (case, case.order());
        let webhooks = case.webhooks().iter().map(|webhook| (*webhook, State::Completed));
        for (step, state) in case.steps().iter().copied().chain(webhooks) {
            let id = order.id_of(tenant, step);
            expect(step, self.outbox.wait(&self.orders_db, &id, TIMEOUT).await?.state(), state)?;
        }

        let books: Books = self.world.borrow().clone();
        let charges = values(&books.charges, customer).len();
        let refunds = values(&books.refunds, customer).len();
        let labels = values(&books.labels, &order.address).len();
        let webhooks = values(&books.webhooks, customer);
        println!(
            "  {tenant:6} {number} {customer}  charges {charges}  refunds {refunds}  labels {labels}  \
             webhooks {}",
            webhooks.join(", ")
        );
        expect("the charges, refunds and labels", (charges, refunds, labels), case.effects())?;
        expect("the webhooks", &webhooks[..], case.webhooks())
    }

    /// These queries have no `where`, so only row-level security keeps the other tenant's rows out.
    async fn check_tenant(&self, tenant: &str) -> Result<()> {
        let own = || CASES.iter().filter(|case| case.tenant == tenant);
        let mut tx = tenants::begin(&self.orders_db, tenant).await?;
        let select = sqlx::query_scalar("select state from orders order by number");
        let states: Vec<String> = select.fetch_all(&mut *tx).await?;
        let last_announced = own().filter_map(|case| case.webhooks().last());
        expect("the orders", states, last_announced.map(|state| state.to_string()).collect())?;

        let select = sqlx::query_scalar("select name from customers order by name");
        let names: Vec<String> = select.fetch_all(&mut *tx).await?;
        expect("the customers", names, own().map(|case| case.customer.to_owned()).collect())?;

        let mut tx = tenants::begin(&self.warehouse_db, tenant).await?;
        let select = sqlx::query_scalar("select available from stock");
        let stock: Vec<i32> = select.fetch_all(&mut *tx).await?;
        let shipped = own().filter(|case| case.ending == Ending::Shipped).count();
        expect("the stock", stock, vec![LAMPS - shipped as i32])
    }
}

fn expect<T: Debug + PartialEq>(what: &str, found: T, expected: T) -> Result<()> {
    ensure!(found == expected, "{what}: expected {expected:?}, but found {found:?}");
    Ok(())
}
