//! The harness of the end-to-end tests: real servers, real worker processes, and ways to break both.
//!
//! A helper panics when the test cannot go on, so that tests read as the scenario alone.

mod amqp;
mod attempt_log;
mod authority;
mod browser;
pub mod chaos;
pub mod checker;
mod clients;
mod eventually;
mod fake_receiver;
mod fake_sender;
mod fussy;
mod http_client;
mod http_server;
mod operator;
mod output;
mod pair;
mod pooler;
mod proxy;
mod publishing;
mod raw_amqp;
mod running;
mod service;
mod shared;
pub mod upgrade;
mod worker;

pub use amqp::{Amqp, Received, properties, table};
pub use attempt_log::{between, each};
pub use authority::Authority;
pub use browser::Browser;
pub use clients::{app_table, python};
pub use eventually::{DEADLINE, eventually, eventually_eq, eventually_within};
pub use fake_receiver::{Asked, FakeReceiver};
pub use fake_sender::{Attempt, FakeSender};
pub use fussy::FUSSY;
pub use http_client::http_client;
pub use http_server::{Answer, HttpServer, Request};
pub use output::Output;
pub use pair::{BOOK, KIND, Pair, QUICK};
pub use pooler::Pooler;
pub use proxy::{Moment, Proxy};
pub use publishing::SHOP;
pub use raw_amqp::RawAmqp;
pub use running::Running;
pub use service::Service;
pub use shared::servers;
pub use worker::Worker;
