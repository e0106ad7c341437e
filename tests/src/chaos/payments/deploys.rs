//! Each release's configuration, and the faults that change it under running workers.

use std::fs;
use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::Payments;
use crate::chaos::progress::{POLL, STALL};
use crate::chaos::testbed::{CANARY_CONFIG, Deployment, GROUPED, Name, Testbed, UNGROUPED};
use crate::chaos::worker_slot::WorkerSlot;
use crate::eventually;

/// How long a canary may take to send its first request.
const CANARY_TIMEOUT: Duration = Duration::from_secs(30);

/// A version of one service's configuration.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::chaos) struct Release {
    /// Decides the timeouts, the budget, the group size and the endpoint's URLs.
    number: u32,
    is_canary: bool,
    /// Orders sends its ungrouped type to shipping too, and shipping has a handler for it.
    has_added_receiver: bool,
}

impl Release {
    /// The first part of the path of each URL to which this release sends.
    fn tag(self, service: Name) -> String {
        let suffix = if self.is_canary { "-canary" } else { "" };
        format!("{}-{}{suffix}", service.as_str(), self.number)
    }
}

impl Payments {
    /// Replaces a service's workers one at a time, and lets old and new run together for `overlap`.
    pub(in crate::chaos) async fn deploy(&self, deployment: &Deployment, overlap: Duration) {
        let mut release = deployment.release.lock().await;
        release.number += 1;
        self.configure(deployment, *release);
        tokio::join!(
            roll(&deployment.relays, sleep(overlap)),
            roll(&deployment.consumers, sleep(overlap))
        );
    }

    /// Makes shipping a second receiver of the ungrouped orders. Shipping gets its handler at the
    /// same time, so some of those orders meet a consumer that does not have it yet.
    pub(in crate::chaos) async fn add_receiver(&self, testbed: &Testbed, overlap: Duration) {
        let (orders, shipping) = (testbed.orders(), testbed.get(Name::Shipping));
        let mut releases = [orders.release.lock().await, shipping.release.lock().await];
        for (deployment, release) in [orders, shipping].into_iter().zip(&mut releases) {
            release.has_added_receiver = true;
            self.configure(deployment, **release);
        }
        let while_both_run = async {
            let position = eventually("the clock of orders can be read", async || {
                let read = sqlx::query_scalar("select tick from clock");
                Ok(read.fetch_one(orders.service.pool()).await?)
            });
            self.receiver_added_after.set(Some(position.await));
            sleep(overlap).await;
        };
        tokio::join!(
            roll(&orders.relays, while_both_run),
            roll(&shipping.consumers, sleep(overlap))
        );
    }

    /// Runs a further relay with other URLs and a small budget, and then withdraws it. The run fails
    /// unless the remaining relays then send under their own terms again. Returns false if the
    /// canary never sent anything.
    pub(in crate::chaos) async fn try_canary(
        &self,
        deployment: &Deployment,
        length: Duration,
        is_killed: bool,
    ) -> bool {
        let (release, name) = (deployment.release.lock().await, deployment.name);
        let canary = Release { is_canary: true, ..*release };
        deployment.service.write(CANARY_CONFIG, self.config(name, canary));
        deployment.canary.start().await;
        let has_sent = timeout(CANARY_TIMEOUT, self.next_request(name, canary)).await.is_ok();
        sleep(length).await;
        match is_killed {
            true => deployment.canary.kill().await,
            false => deployment.canary.stop().await,
        }
        if timeout(STALL, self.next_request(name, *release)).await.is_err() {
            let name = name.as_str();
            self.add_problem(format!(
                "{name} sent nothing for {STALL:?} after its canary had left"
            ));
        }
        has_sent
    }

    async fn next_request(&self, service: Name, release: Release) {
        let tag = release.tag(service);
        let before = self.endpoint.requests_from(&tag);
        while self.endpoint.requests_from(&tag) == before {
            sleep(POLL).await;
        }
    }

    /// Every worker that starts from now on runs this release, also one that a fault restarts.
    pub(super) fn configure(&self, deployment: &Deployment, release: Release) {
        // Renaming is atomic, so a command that starts right now cannot read half a file.
        let next = deployment.service.write("next.toml", self.config(deployment.name, release));
        fs::rename(&next, next.with_file_name("onceward.toml")).expect("a writable folder");
    }

    fn config(&self, service: Name, release: Release) -> String {
        let variant = release.number as usize % 2;
        let (timeout, backoff_max, group) = [("3s", "1s", 64), ("4s", "2s", 32)][variant];
        let max_attempts = if release.is_canary { 1 } else { 25 + release.number };
        let send = |kind: &str, destination: String| {
            format!(
                "[send.'{kind}']\n{destination}\ntimeout = '{timeout}'\nmax_attempts = {max_attempts}\n\
                 backoff_min = '50ms'\nbackoff_max = '{backoff_max}'\n"
            )
        };
        let to = |receivers: &[Name]| {
            format!("to = {:?}", Vec::from_iter(receivers.iter().map(|it| self.service_name(*it))))
        };
        let under_each_rule = |kind: &str, more: &str| {
            let status_url = self.endpoint.url("/payments/{id}");
            let ask = format!("status_url = '{status_url}'\nsettle = '3s'");
            String::from_iter([("never", ""), ("idempotent", ""), ("if_absent", &ask)].map(
                |(rule, ask)| {
                    let url = self.endpoint.url(&format!("/{}/{rule}", release.tag(service)));
                    let destination = format!("url = '{url}'\nreplay = '{rule}'\n{ask}\n{more}");
                    send(&format!("{kind}.{rule}"), destination)
                },
            ))
        };
        let receive = |kind: &str, call: &str, group: u32| {
            format!("[receive.'{kind}']\nsql = 'select {call}'\ngroup = {group}\n")
        };
        let consume = "[consume]\nconcurrency = 4\nhandler_timeout = '3s'\n".to_owned();

        let mut tables = match service {
            Name::Orders => {
                let receivers = 1 + usize::from(release.has_added_receiver);
                vec![
                    send(GROUPED, to(&[Name::Billing])),
                    send(UNGROUPED, to(&[Name::Billing, Name::Shipping][..receivers])),
                ]
            }
            Name::Billing => vec![
                consume,
                receive(GROUPED, "bill($1, $2, $3)", group),
                receive(UNGROUPED, "bill($1, $2, $3)", 1),
                receive("charge.settled", "settle($2)", group),
                send("shipment.book", to(&[Name::Shipping])),
                under_each_rule("charge", "on_outcome = 'charge.settled'"),
                under_each_rule("purchase", ""),
            ],
            Name::Shipping => vec![
                consume,
                receive("shipment.book", "ship($1, $2)", group),
                under_each_rule("purchase", ""),
            ],
        };
        if service == Name::Shipping && release.has_added_receiver {
            tables.push(receive(UNGROUPED, "archive($1)", 1));
        }
        format!("service = '{}'\n{}", self.service_name(service), tables.concat())
    }
}

/// Restarts two replicas one after the other, and runs `while_both_run` in between.
async fn roll(replicas: &[WorkerSlot], while_both_run: impl Future<Output = ()>) {
    let [first, second] = replicas else { return };
    let restart = async |slot: &WorkerSlot| {
        slot.stop().await;
        slot.start().await;
        slot.wait_until_ready().await;
    };
    // The terms of the worker that started last are in force. If a fault had just restarted the
    // second replica with the old release, it could otherwise post its terms after the new one.
    second.wait_until_ready().await;
    restart(first).await;
    while_both_run.await;
    restart(second).await;
}
