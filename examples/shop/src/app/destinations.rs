//! Where each step of an order goes, and when it may be repeated.

use std::time::Duration;

use anyhow::Result;
use onceward_producer::{Attempt, Call, Check, Effect, Http, Relay, Status, Step};
use sqlx::PgPool;

use super::{Order, webhooks};
use crate::mocks::carrier::{Carrier, CarrierError};

const DAY: Duration = Duration::from_secs(24 * 3600);

pub(crate) fn relay(
    service: &str,
    db: PgPool,
    warehouse: &str,
    payment_api: &str,
    carrier: Carrier,
) -> Result<Relay> {
    // The provider recognises a repeated key for a day, so a request may simply be sent again.
    let payments = |path| {
        let url = format!("{payment_api}/customers/{{header.customer}}/{path}");
        Step::new().http(Http::post(url).idempotent(DAY))
    };
    // Each customer has limits and a breaker of their own, so one that hangs delays no other.
    let webhooks = Step::new().call(webhooks::call(db.clone())?.idempotent(DAY));
    let webhooks = webhooks.limit_by("header:customer").max_in_flight(2);

    Ok(Relay::new(service, db)
        .send("stock.reserve", Step::new().to(warehouse).on_outcome("stock.reserved"))
        .send("stock.release", Step::new().to(warehouse))
        .send("order.expire", Step::new().to(service))
        .send("card.charge", payments("charges").on_outcome("card.charged"))
        .send("card.refund", payments("refunds").on_outcome("card.refunded"))
        .send("label.buy", Step::new().call(buy_label(carrier)).on_outcome("label.bought"))
        .send("webhook.send", webhooks))
}

/// The carrier sells a label each time that it is asked. So after an unknown outcome, the relay
/// looks for the label, and buys again only if there is none.
fn buy_label(carrier: Carrier) -> Call {
    let finder = carrier.clone();
    let buy =
        async move |order: Attempt<Order>| match carrier.buy(order.key(), &order.address).await {
            Ok(label) => Effect::applied(label),
            Err(error @ CarrierError::BadAddress) => Effect::rejected(error),
            Err(error) => Effect::unknown(error),
        };
    let find = async move |check: Check| match finder.find(check.key()).await {
        Ok(Some(label)) => Status::applied(label),
        Ok(None) => Status::absent(),
        Err(error) => Status::unknown(error),
    };
    Call::new(buy).status(find).if_absent(Duration::from_secs(60))
}
