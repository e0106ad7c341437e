//! A SQL handler that does what each payload says, counts its runs, and can be held mid-run.

use sqlx::{Postgres, Transaction};

use crate::{Service, eventually_eq};

/// Writes to `ledger` and returns the row's number, unless the payload has one of these keys:
///
/// - `fail_attempts`: fails for now, until the attempt's number is higher than this;
/// - `fail_runs`: fails for now, until the handler has run more often than this in this database;
/// - `reject`: rejects the operation with this text;
/// - `break`: raises an error with this text.
pub const FUSSY: &str = "select fussy($1, $2, $3)";

const INSTALL: &str = "
    create sequence runs;
    create function fussy(op text, payload jsonb, metadata jsonb) returns bigint language plpgsql as $$
    declare
        run bigint := nextval('runs');
        booked bigint;
    begin
        insert into ledger (op, total) values (op, (payload->>'total')::int) returning id into booked;
        perform pg_advisory_xact_lock_shared(1);
        if (metadata->>'attempt')::int <= (payload->>'fail_attempts')::int
            or run <= (payload->>'fail_runs')::int
        then
            perform onceward.retry_later('not yet');
        elsif payload ? 'reject' then
            perform onceward.reject(payload->>'reject');
        elsif payload ? 'break' then
            raise exception '%', payload->>'break';
        end if;
        return booked;
    end $$";

impl Service {
    /// Creates what [`FUSSY`] calls.
    pub async fn install_fussy(&self) {
        self.execute(INSTALL).await;
    }

    /// How often [`FUSSY`] has started, rollbacks included.
    pub async fn runs(&self) -> i64 {
        let query = sqlx::query_scalar("select last_value * is_called::int from runs");
        query.fetch_one(self.pool()).await.expect("the sequence")
    }

    /// Holds [`FUSSY`] after its write, until the returned transaction ends.
    pub async fn close_gate(&self) -> Transaction<'static, Postgres> {
        let mut gate = self.pool().begin().await.expect("a transaction");
        sqlx::query("select pg_advisory_xact_lock(1)").execute(&mut *gate).await.expect("the lock");
        gate
    }

    /// Waits until exactly `count` sessions in this database wait for a lock.
    pub async fn wait_for_blocked(&self, count: i64) {
        let blocked =
            "pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
        eventually_eq("sessions that wait for a lock", count, async || self.count(blocked).await)
            .await;
    }
}
