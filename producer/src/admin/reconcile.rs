//! Makes the running relays ask their destinations now what they have applied, and records that
//! this database has been restored or moved.

use std::time::{Duration, Instant};

use onceward_protocol::Time;
use onceward_protocol::rule::State;
use onceward_runtime::decision::{self, Signature, Subject};
use onceward_runtime::lineage;
use sqlx::{Connection, PgConnection};

use super::restores::{Findings, findings};
use crate::config::RelayConfig;
use crate::relay::router;
pub use crate::store::deliveries::Scope;
use crate::store::deliveries::{self, Key, Selection};
use crate::store::transitions::LockedDeliveries;
use crate::store::{receivers, rechecks, routing};
use crate::{Relay, StartError};

const BATCH: i64 = 1000;
/// Unless told to wait, how long to wait for a receiver to name its database, and for a recheck.
const PROBE_WAIT: Duration = Duration::from_secs(3);
const COUNT_WAIT: Duration = Duration::from_secs(60);

/// Has a relay ask now which database answers for a receiver, and waits for the count of what it
/// has lost. Returns nothing for a destination that has never named a database.
pub async fn count_losses(
    db: &mut PgConnection,
    sender: &str,
    receiver: &str,
    wait: Wait,
) -> sqlx::Result<Option<Findings>> {
    let Some(asked_at) = rechecks::probe_now(db, sender, receiver).await? else { return Ok(None) };
    let started = Instant::now();
    loop {
        let has_answered = rechecks::has_answered_since(db, sender, receiver, asked_at).await?;
        let found =
            findings(db, Some(sender)).await?.into_iter().find(|it| it.receiver == receiver);
        let is_counting =
            found.as_ref().is_some_and(|found| found.is_counting && !found.is_doubled);
        let is_out_of_time = match wait {
            Wait::No => true,
            Wait::Briefly => started.elapsed() > if is_counting { COUNT_WAIT } else { PROBE_WAIT },
            Wait::UntilDone => false,
        };
        if (has_answered && !is_counting) || is_out_of_time {
            // Without an answer, a loss may not have been noticed yet.
            return Ok(
                found.map(|it| Findings { is_counting: it.is_counting || !has_answered, ..it })
            );
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

/// How long to wait for a receiver.
#[derive(Clone, Copy, Debug)]
pub enum Wait {
    No,
    Briefly,
    UntilDone,
}

/// Marks deliveries for a check, and returns how many. An HTTP attempt whose lease still runs is
/// left alone, and so is one whose endpoint has asked us to wait before we retry. For one
/// destination, it also marks the completed deliveries which that receiver is known to have lost.
pub async fn request(
    db: &mut PgConnection,
    scope: Scope<'_>,
    signature: &Signature,
    dry_run: bool,
) -> sqlx::Result<i64> {
    let mut tx = db.begin().await?;
    routing::lock(&mut tx, scope.sender).await?;
    let count = deliveries::mark_for_check(&mut tx, scope, dry_run).await?;
    if dry_run {
        return tx.rollback().await.map(|()| count);
    }
    receivers::check_now(&mut tx, scope.sender, scope.destination).await?;
    let since = scope
        .completed_since
        .map(|since| format!(", with those completed since {}", since.to_rfc3339()));
    let detail = format!(
        "{count} deliveries to {}{}",
        scope.destination.unwrap_or("any destination"),
        since.unwrap_or_default()
    );
    let subject =
        Subject { service: scope.sender.to_owned(), detail: Some(detail), ..Subject::default() };
    decision::log(&mut tx, signature, "reconcile", &[subject]).await?;
    tx.commit().await?;
    Ok(count)
}

/// How many deliveries are still to be answered for, or to be sent again, after a request.
/// Those behind a delivery that has stopped wait for a person, and are not counted.
pub async fn outstanding(
    db: &mut PgConnection,
    scope: Scope<'_>,
    requested_at: Time,
) -> sqlx::Result<i64> {
    sqlx::query_scalar(
        "select count(*) from onceward.delivery d join onceward.route r on r.key = d.route
         where r.sender = $1 and r.destination = coalesce($2, r.destination) and case
            when d.state in ('failed', 'uncertain') then d.due_at is not null and d.changed_at < $3 and not exists (
                select from onceward.evidence e
                where (e.operation, e.route) = (d.operation, d.route) and e.is_check and e.last_at >= $3)
            when onceward._destination_kind(r) <> 'receiver' then false
            when d.state = 'completed' then d.due_at is not null or d.turn is not null
            when d.state = 'pending' then d.first_sent_at < $3 and d.why in ('absent', 'lost_by_receiver')
            when d.state = 'sent' then d.first_sent_at < $3
         end and (d.turn is distinct from 'waiting' or not exists (
            select from onceward.delivery h
            where h.turn = 'holding' and h.line = d.line and h.state in ('failed', 'uncertain')))",
    )
    .bind(scope.sender)
    .bind(scope.destination)
    .bind(requested_at)
    .fetch_one(db)
    .await
}

#[derive(Debug, thiserror::Error)]
pub enum RestoreError {
    #[error(transparent)]
    Config(#[from] StartError),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
}

/// What became of a restored sender's unfinished HTTP deliveries.
#[derive(Clone, Copy, Debug, Default)]
pub struct Doubted {
    /// These wait for a person, or for their status URL.
    pub uncertain: usize,
    /// The relay settles these by itself, as their `replay` rule allows.
    pub left_to_relay: usize,
}

/// Records that this database has just been restored, and puts its unfinished HTTP deliveries in
/// doubt, since requests made after the backup are in no log. A service that only receives has no
/// relay, and no deliveries.
pub async fn after_own_restore(
    db: &mut PgConnection,
    service: &str,
    relay: Option<&Relay>,
    signature: &Signature,
    dry_run: bool,
) -> Result<Doubted, RestoreError> {
    let config = relay.map(Relay::config).transpose()?;
    if !dry_run {
        return Ok(doubt(db, service, config.as_ref(), signature).await?);
    }
    let mut tx = db.begin().await?;
    let doubted = doubt(&mut tx, service, config.as_ref(), signature).await?;
    tx.rollback().await?;
    Ok(doubted)
}

/// Commits a batch at a time, since each outcome takes a lock.
async fn doubt(
    db: &mut PgConnection,
    service: &str,
    config: Option<&RelayConfig>,
    signature: &Signature,
) -> sqlx::Result<Doubted> {
    let mut tx = db.begin().await?;
    lineage::declare_restored(&mut tx).await?;
    let subject = Subject { service: service.to_owned(), ..Subject::default() };
    decision::log(&mut tx, signature, "declare_restored", &[subject]).await?;
    tx.commit().await?;
    let (mut doubted, mut after) = (Doubted::default(), (0, 0));
    let Some(config) = config else { return Ok(doubted) };
    // What was unrouted in the backup may have been sent since, too.
    router::route_all(db, config).await?;
    loop {
        let keys: Vec<Key> = sqlx::query_as(
            "select d.operation, d.route from onceward.delivery d join onceward.route r on r.key = d.route
             where r.sender = $1 and onceward._destination_kind(r) <> 'exchange' and (d.operation, d.route) > ($2, $3)
                and (d.state = 'pending' or (onceward._destination_kind(r) = 'http' and d.state in ('sent', 'failed')))
                and not (d.attempt = 0 and coalesce(d.due_at > now(), false))
             order by 1, 2 limit $4",
        )
        .bind(&config.sender)
        .bind(after.0)
        .bind(after.1)
        .bind(BATCH)
        .fetch_all(&mut *db)
        .await?;
        let Some(last) = keys.last() else { return Ok(doubted) };
        after = *last;
        // Locking them applies the doubt.
        let locked = LockedDeliveries::open(db, Selection::Keys(&keys)).await?;
        for delivery in locked.deliveries.iter().filter(|it| !it.route.is_to_receiver()) {
            match delivery.current.state {
                State::Uncertain => doubted.uncertain += 1,
                State::Pending | State::Sent if delivery.current.in_doubt => {
                    doubted.left_to_relay += 1
                }
                _ => {}
            }
        }
        locked.commit().await?;
    }
}

/// Records that this database has moved without losing a commit, so that nothing is put in doubt.
/// Returns false if there is no move left to note.
pub async fn after_lossless_move(
    db: &mut PgConnection,
    service: &str,
    signature: &Signature,
    dry_run: bool,
) -> sqlx::Result<bool> {
    let mut tx = db.begin().await?;
    let is_noted = lineage::declare_nothing_lost(&mut tx).await?;
    if dry_run || !is_noted {
        return tx.rollback().await.map(|()| is_noted);
    }
    let subject = Subject { service: service.to_owned(), ..Subject::default() };
    decision::log(&mut tx, signature, "declare_nothing_lost", &[subject]).await?;
    tx.commit().await.map(|()| true)
}
