//! Prints what the demo's tables hold, and fails unless it is exactly right.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use onceward_admin::operations;
use onceward_admin::records::{self, Filter, Summary};
use onceward_admin::status::Status;
use onceward_protocol::receipt::Reason;

use super::story::{
    LOST, ORDINARY, POISON, REPEATED, ROLLED_BACK, Story, UNANSWERED_CHARGE, payload,
};
use crate::commands::ops;
use crate::output::{Listed, table};

pub(super) async fn check(Story { orders, billing, shipping, provider, .. }: &Story) -> Result<()> {
    let (sender, receiver) =
        (&mut *orders.pool.acquire().await?, &mut *billing.pool.acquire().await?);
    let lost = operations::find(sender, None, LOST).await?;
    println!("\norders$ onceward ops show {LOST}\n{}", ops::view::words(&lost));
    let parked = records::list(receiver, &Filter::default(), None, 10).await?;
    println!(
        "billing$ onceward errors list\n{}\n",
        table(Summary::COLUMNS, parked.iter().flat_map(Listed::rows))
    );

    let charge = operations::find(receiver, None, UNANSWERED_CHARGE).await?;
    let payments = provider.payments();
    let mut kept_whole = async |reason: Reason, id: &str, body: &str| {
        let mut count = 0;
        for record in parked.iter().filter(|record| {
            record.reason == reason.to_string() && record.id.as_deref() == Some(id)
        }) {
            count += i64::from(
                records::message(receiver, None, record.key).await?.body == body.as_bytes(),
            );
        }
        anyhow::Ok(count)
    };
    let invoices = async |filter: &str| {
        billing.number(&format!("select count(*) from invoices where {filter}")).await
    };
    let states = Status::read(sender, None).await?.outbox.states;
    let absences = lost
        .deliveries
        .iter()
        .flat_map(|delivery| &delivery.checks)
        .filter(|check| check.answer == "absent");
    let counts = [
        ("orders committed", orders.number("select count(*) from orders").await?, ORDINARY + 2),
        ("invoices", invoices("true").await?, ORDINARY + 1),
        (
            "orders invoiced",
            billing.number("select count(distinct order_id) from invoices").await?,
            ORDINARY + 1,
        ),
        (
            "sum of invoices, against the orders' own",
            billing.number("select sum(total) from invoices").await?,
            orders.number("select sum(total) from orders").await?,
        ),
        (
            "invoices for the rolled-back order",
            invoices(&format!("order_id = '{ROLLED_BACK}'")).await?,
            0,
        ),
        (
            "invoices for the repeated order",
            invoices(&format!("order_id = '{REPEATED}'")).await?,
            1,
        ),
        ("invoices for the lost order", invoices(&format!("order_id = '{LOST}'")).await?, 1),
        (
            "checks that found it absent before its replay",
            absences.filter(|check| check.attempt == 1).count() as i64,
            1,
        ),
        ("deliveries completed, by receipt", states["completed"], ORDINARY + 1),
        ("deliveries failed, for a person to decide", states["failed"], 1),
        (
            "deliveries in any other state",
            states.values().sum::<i64>() - states["completed"] - states["failed"],
            0,
        ),
        ("parcels", shipping.number("select count(*) from parcels").await?, ORDINARY + 1),
        ("payments at the provider", payments.len() as i64, ORDINARY + 1),
        ("orders paid for", BTreeSet::from_iter(&payments).len() as i64, ORDINARY + 1),
        (
            "the unanswered charge, left uncertain for a person",
            charge.deliveries.iter().filter(|it| it.state == "uncertain").count() as i64,
            1,
        ),
        ("error records", parked.len() as i64, 2),
        (
            "  the changed payload, byte for byte",
            kept_whole(Reason::Conflict, REPEATED, &payload(9999)).await?,
            1,
        ),
        (
            "  the poison, byte for byte",
            kept_whole(Reason::Invalid, POISON, r#"{"total": "twelve"}"#).await?,
            1,
        ),
    ];
    let row = |(what, found, expected): &(&str, i64, i64)| {
        vec![
            what.to_string(),
            found.to_string(),
            expected.to_string(),
            if found == expected { "ok" } else { "WRONG" }.to_owned(),
        ]
    };
    println!("{}\n", table(&["COUNT", "FOUND", "EXPECTED", ""], counts.iter().map(row)));
    ensure!(counts.iter().all(|(_, found, expected)| found == expected), "a count is wrong");
    println!("Nothing was lost, and nothing took effect twice.");
    Ok(())
}
