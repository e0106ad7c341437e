//! The service whose database is dumped. It sends to itself, so one database holds both sides.

use std::ops::Deref;

use onceward_tests::{Answer, HttpServer, KIND, Request, Service, properties, table};
use serde_json::Value;

use crate::ONCEWARD;

pub(super) const NAME: &str = "bookshop";
/// A receiver that does not run before the dump.
pub(super) const WAREHOUSE: &str = "bookshop-warehouse";
/// A sender whose destination is a function.
pub(super) const LABELS: &str = "bookshop-labels";
/// A publisher that is not Onceward.
pub(super) const PARTNER: &str = "partner";
/// A queue, and the key that leads to it from `amq.direct`.
pub(super) const EVENTS: &str = "bookshop.events";
pub(super) const ORDER: &str = r#"{"total":  12.50, "title": "Ærø 🦀"}"#;
pub(super) const BINARY: &[u8] = b"\x00\xff\xfe\\.\r\n\t'\"";

/// The handler does as `script` says for an ID, or else writes to `ledger`.
pub(super) const TABLES: &str = "
    create table ledger (id bigserial, op text not null, body bytea);
    create table script (op text primary key, act text not null);
    create function handle(id text, body bytea) returns jsonb language plpgsql as $$
    declare
        act text := (select act from script where op = handle.id);
    begin
        case act
            when 'reject' then perform onceward.reject('credit limit');
            when 'wait' then perform onceward.retry_later('stock locked');
            when 'break' then raise exception E'out of \"paper\"\\n\\tand ink';
            when 'misread' then perform act::int;
            else insert into ledger (op, body) values (handle.id, handle.body);
        end case;
        return case act when 'ramble' then to_jsonb(repeat('x', 66000))
            else jsonb_build_object('invoice', lastval()) end;
    end $$";

const HANDLE: &str = "sql = 'select handle($1, $4)'";
const DECADES: &str = "'18000d'";

pub(super) struct Shop {
    service: Service,
    api: HttpServer,
}

impl Deref for Shop {
    type Target = Service;

    fn deref(&self) -> &Service {
        &self.service
    }
}

impl Shop {
    /// With an empty database, and no queues.
    pub(super) async fn new() -> Self {
        let service = Service::new(ONCEWARD, NAME).await.named(NAME);
        let shop = Self { service, api: HttpServer::start(api()).await };
        shop.clear_broker().await;
        shop.configure_with(DECADES, "/second");
        shop
    }

    /// The two settings that change in the story: the inbox's window, and the URL of `parcel.book`.
    pub(super) fn configure_with(&self, inbox: &str, parcels: &str) {
        let (url, parcels) = (self.api.url("/api"), self.api.url(parcels));
        let soon = format!("deadline = {DECADES}\nbackoff_min = '50ms'\nbackoff_max = '200ms'");
        let late = "backoff_min = '2h'\nbackoff_max = '2h'";
        let own = format!("to = ['{NAME}']\ntimeout = '1s'");
        let idempotent = format!("url = '{url}'\nreplay = 'idempotent'\ndedup_window =");
        self.configure(&format!(
            "[retention]\noperations = {DECADES}\nattempt_logs = {DECADES}\ninbox = {inbox}
            [send.'{KIND}']\n{own}\n{soon}\nmax_attempts = 3
            [send.'order.patient']\n{own}\n{late}\ndeadline = {DECADES}
            [send.'order.paused']\n{own}\n{soon}
            [send.'order.deferred']\n{own}\n{soon}
            [send.'order.ship']\nto = ['{WAREHOUSE}']\ntimeout = '1s'\n{soon}
            exchange = 'amq.direct'\nrouting_key = '{EVENTS}'
            [send.'card.charge']\n{idempotent} {DECADES}\n{soon}\nmax_attempts = 2
            rate_limit = '100/s'\ncompensators = ['finance']
            [send.'card.refund']\n{idempotent} {DECADES}\n{soon}\non_outcome = 'card.refunded'
            [send.'card.brief']\n{idempotent} '1m'\n{late}
            [send.'card.urgent']\n{idempotent} '1d'\n{late}\ndeadline = '1m'
            [send.'mail.send']\nurl = '{url}'\n{soon}
            [send.'hook.send']\nurl = '{url}'\n{late}\nlimit_by = 'header:tenant'
            [send.'parcel.book']\nurl = '{parcels}'\nstatus_url = '{parcels}/{{id}}'\n{soon}
            replay = 'if_absent'\nsettle = '1s'\ntimeout = '2s'
            [receive.'{KIND}']\n{HANDLE}
            [receive.'order.patient']\n{HANDLE}
            [receive.'order.paused']\n{HANDLE}
            [receive.'order.deferred']\n{HANDLE}
            [receive.'order.ship']\n{HANDLE}
            [receive.'card.refunded']\n{HANDLE}
            [receive.'stock.count']\n{HANDLE}\nretry_owner = 'receiver'\n{soon}\nmax_attempts = 2"
        ));
    }

    pub(super) fn configure_as_usual(&self, parcels: &str) {
        self.configure_with(DECADES, parcels);
    }

    /// Runs a decision, whose words have no spaces, in one person's name.
    pub(super) async fn decide(&self, command: &str) {
        let signature = ["--by", "on-call", "--note", "see the runbook: «é»"];
        self.cli(&command.split(' ').chain(signature).collect::<Vec<_>>()).await.success();
    }

    /// Publishes a copy of an operation's first attempt, as a broker that redelivers it would.
    pub(super) async fn resend(&self, id: &str) {
        let operation = self.operation(id).await;
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let headers = table(&[
            ("onceward-id", id),
            ("onceward-attempt", "1"),
            ("onceward-sha256", &text(&operation["sha256"])),
            ("onceward-first-sent", &text(&operation["deliveries"][0]["attempts"][0]["at"])),
        ]);
        self.publish_all([(properties(NAME, KIND, id).with_headers(headers), ORDER)]).await;
    }

    /// The key of each POST to the API so far.
    pub(super) fn requests(&self) -> Vec<String> {
        let requests = self.api.requests();
        requests.iter().filter_map(|it| Some(it.header("idempotency-key")?.to_owned())).collect()
    }

    pub(super) async fn clear_broker(&self) {
        let amqp = self.amqp().await;
        amqp.delete_queue(EVENTS).await;
        for name in [NAME, WAREHOUSE, LABELS].map(|service| format!("onceward.{service}")) {
            for name in ["", ".receipts", ".dead", ".packs"].map(|end| format!("{name}{end}")) {
                amqp.delete_queue(&name).await;
                amqp.delete_exchange(&name).await;
            }
        }
    }
}

/// An ID such as `charge-503-201` lists the statuses of its requests, the last for all that follow.
fn api() -> impl FnMut(&Request) -> Answer {
    let mut seen = Vec::new();
    move |request| {
        let Some(id) = request.header("idempotency-key").filter(|_| request.method == "POST")
        else {
            return Answer::status(202);
        };
        seen.push(id.to_owned());
        let statuses = id.split('-').filter_map(|part| part.parse().ok());
        let status = statuses.take(seen.iter().filter(|it| *it == id).count()).last();
        Answer::status(status.unwrap_or(201)).body(format!(r#"{{"about": "{id}"}}"#))
    }
}
