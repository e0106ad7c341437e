//! Several services under one file: one console, traces, erasures and replays.

mod commands;
mod drills;
mod replays;
mod server;

use std::sync::{Arc, Mutex};

use onceward_tests::{Answer, HttpServer, KIND, Output, Service, Worker, http_client};
use serde_json::Value;

use crate::ONCEWARD;

const FILE: &str = "fleet.toml";
const ADDRESS: &str = "ada@example.com";
/// With this in its payload, an order is charged and shipped. Neither follow-up has the address.
const FULL_ORDER: &str =
    r#"{"total": 12, "street": "1 Analytical Way", "email": "ada@example.com"}"#;

/// `orders` sends to `billing`, whose handler charges at a provider and sends a parcel to `shipping`.
pub(crate) struct Shop {
    pub(crate) orders: Service,
    pub(crate) billing: Service,
    pub(crate) shipping: Service,
    provider: HttpServer,
    /// The key of each payment that the provider has taken.
    payments: Arc<Mutex<Vec<String>>>,
}

pub(crate) struct Workers {
    _relays: [Worker; 2],
    pub(crate) billing: Worker,
    shipping: Worker,
}

impl Shop {
    /// Commands run at `orders`, whose folder has the fleet's file.
    pub(crate) async fn new() -> Self {
        let service = async |label| Service::new(ONCEWARD, label).await.install().await;
        let (mut orders, billing, shipping) =
            tokio::join!(service("orders"), service("billing"), service("shipping"));
        let provider = HttpServer::answering([Answer::status(500)]).await;
        orders.set_env("BILLING_URL", billing.database_url());
        orders.write("shipping.url", format!("{}\n", shipping.database_url()));
        let shop = Self { orders, billing, shipping, provider, payments: Arc::default() };
        shop.orders.write(FILE, shop.file());
        shop.take_payments(|| Answer::status(200).body(r#"{"paid": true}"#));

        let billing = shop.billing.name();
        // No status check comes by itself within a test.
        shop.orders.configure(&format!("[send.'*']\nto = ['{billing}']\ntimeout = '1h'\nbackoff_min = '200ms'\nbackoff_max = '1s'\nmax_attempts = 1000"));
        shop.configure_billing("");
        shop.shipping.configure("[receive.'parcel.ship']\nsql = '''insert into ledger (op) values ($1) returning $2->>'street' '''");
        shop
    }

    fn file(&self) -> String {
        format!(
            "[services.{}]\ndatabase_url_env = \"DATABASE_URL\"\nconfig = \"onceward.toml\"\n\n\
             [services.{}]\ndatabase_url_env = \"BILLING_URL\"\n\n\
             [services.{}]\ndatabase_url_file = \"shipping.url\"\n",
            self.orders.name(),
            self.billing.name(),
            self.shipping.name()
        )
    }

    pub(crate) fn configure_billing(&self, more: &str) {
        let (billing, shipping, url) =
            (self.billing.name(), self.shipping.name(), self.provider.url("/charges"));
        self.billing.configure(&format!(
            r#"[receive.'{KIND}']
            sql = '''
            with booked as (insert into ledger (op, total) values ($1, ($2->>'total')::int) returning id)
            select id, case when $2->>'street' is not null then
                onceward.enqueue('{billing}', 'card.charge', 'charge-' || $1, $2::jsonb - 'email')::text
                || onceward.enqueue('{billing}', 'parcel.ship', 'parcel-' || $1, $2::jsonb - 'email')::text end
            from booked'''
            [send.'parcel.ship']
            to = ['{shipping}']
            [send.'card.charge']
            url = '{url}'
            key = 'pay-{{id}}'
            responses = {{ 503 = 'not_applied' }}
            backoff_min = '200ms'
            backoff_max = '1s'
            max_attempts = 1000
            {more}"#
        ));
    }

    /// Has the provider take each payment, and then give this answer.
    pub(crate) fn take_payments(&self, answer: fn() -> Answer) {
        let payments = self.payments.clone();
        self.provider.script(move |request| {
            payments.lock().unwrap().push(request.header("idempotency-key").unwrap().to_owned());
            answer()
        });
    }

    pub(crate) async fn start(&self) -> Workers {
        let (first, second, billing, shipping) = tokio::join!(
            self.orders.start("relay"),
            self.billing.start("relay"),
            self.billing.start("consume"),
            self.shipping.start("consume")
        );
        Workers { _relays: [first, second], billing, shipping }
    }

    /// Places an order that is charged and shipped, and waits until its charge is in this state.
    pub(crate) async fn order(&self, id: &str, charge: &str) {
        self.orders.enqueue(KIND, id, FULL_ORDER).await;
        self.orders.wait_for_state(id, "completed").await;
        self.billing.wait_for_state(&format!("charge-{id}"), charge).await;
        self.billing.wait_for_state(&format!("parcel-{id}"), "completed").await;
    }

    async fn cli(&self, arguments: &[&str]) -> Output {
        self.orders.cli(&[arguments, &["--fleet", FILE]].concat()).await
    }

    async fn json(&self, arguments: &[&str]) -> Value {
        self.cli(&[arguments, &["--json"]].concat()).await.success().json()
    }

    async fn token(&self) -> String {
        let made = self.json(&["token", "create", "on-call", "--role", "operator"]).await;
        made["token"].as_str().unwrap().to_owned()
    }

    /// How many rows of Onceward's tables have this text, in all three databases.
    async fn rows_with(&self, text: &str) -> i64 {
        let (mut total, hex) =
            (0, text.bytes().map(|byte| format!("{byte:02x}")).collect::<String>());
        for service in [&self.orders, &self.billing, &self.shipping] {
            let tables = sqlx::query_scalar(
                "select tablename::text from pg_tables where schemaname = 'onceward'",
            );
            let tables: Vec<String> = tables.fetch_all(service.pool()).await.unwrap();
            for table in tables {
                total += service
                    .count(&format!("onceward.{table} t where t::text ~ '{text}|{hex}'"))
                    .await;
            }
        }
        total
    }
}

/// The status and the text of a GET.
async fn get(server: &Worker, token: &str, path: &str) -> (u16, String) {
    let answer = http_client().get(server.url(path)).bearer_auth(token).send().await.unwrap();
    (answer.status().as_u16(), answer.text().await.unwrap())
}

async fn get_json(server: &Worker, token: &str, path: &str) -> Value {
    let (status, text) = get(server, token, path).await;
    assert_eq!(status, 200, "{path}: {text}");
    serde_json::from_str(&text).unwrap()
}
