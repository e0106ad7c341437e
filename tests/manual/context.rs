//! What the manual's fragments of Rust take for granted. `manual::rust` compiles each inside it.
#![allow(unused)]

use std::time::Duration;

use onceward_consumer::sqlx::postgres::PgConnectOptions;
use onceward_consumer::sqlx::{self, PgPool};
use onceward_consumer::{Consumer, Failure, FailureKind, Format, Listen, Message, Receive, Tx};
use onceward_producer::{Attempt, Call, Check, Effect, Status};
use onceward_producer::{Http, Operation, Outbox, Relay, Retry, Step};
use onceward_testkit::{Ending, Outcome, Sent, Servers, deliver, deliver_twice, enqueued};

#[derive(serde::Serialize, serde::Deserialize)]
struct Order {
    total: i32,
}

async fn submit(_: &mut Tx<'_>, _: Message<Order>) -> Result<(), Failure> {
    Ok(())
}

async fn place_order(_: &PgPool, _: i32) -> sqlx::Result<()> {
    Ok(())
}

#[derive(serde::Deserialize)]
struct Parcel;

#[derive(Clone)]
struct Carrier;

impl Carrier {
    async fn buy(&self, _: &Parcel, _: &str) -> Result<String, CarrierError> {
        Err(CarrierError)
    }

    async fn find(&self, _: &str) -> Result<Option<String>, CarrierError> {
        Ok(None)
    }
}

struct CarrierError;

impl CarrierError {
    fn is_bad_address(&self) -> bool {
        true
    }

    fn is_rate_limit(&self) -> bool {
        true
    }
}

impl std::fmt::Display for CarrierError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the carrier failed")
    }
}

async fn fragment(
    (url, amqp_url): (String, String),
    (pool, mut tx): (PgPool, Tx<'_>),
    (outbox, consumer): (Outbox, Consumer),
    order: Order,
    (carrier, purchase): (Carrier, Call),
    shutdown: impl Future,
) -> Result<(), Box<dyn std::error::Error>> {
    let _ = include!(env!("FRAGMENT"));
    Ok(())
}
