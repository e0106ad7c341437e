//! Counts over time, for charts.

use std::time::Duration;

use onceward_protocol::Time;
use sqlx::PgConnection;

/// Equal slices of time, side by side.
#[derive(Clone, Copy, Debug)]
pub struct Slices {
    /// Where the first begins.
    pub start: Time,
    /// The length of each.
    pub width: Duration,
    /// How many.
    pub count: u32,
}

impl Slices {
    /// Slices that begin at round times, of which the last holds `now`.
    pub fn up_to(now: Time, width: Duration, count: u32) -> Self {
        let into_last = now.timestamp().unsigned_abs() % width.as_secs();
        let last = Time::from_timestamp(now.timestamp() - into_last as i64, 0).unwrap_or(now);
        Self { start: last - width * (count - 1), width, count }
    }

    /// Runs a query that takes a service, the start and the width, and gives two counts for the
    /// start of each slice. Slices that it leaves out count nothing.
    pub async fn count(
        self,
        db: &mut PgConnection,
        sql: &'static str,
        service: Option<&str>,
    ) -> sqlx::Result<Vec<[i64; 2]>> {
        let query = sqlx::query_as(sql).bind(service).bind(self.start).bind(self.width);
        let rows: Vec<(Time, i64, i64)> = query.persistent(false).fetch_all(db).await?;
        let counts = |place| {
            let row = rows.iter().find(|row| row.0 == self.start + self.width * place);
            row.map_or([0, 0], |row| [row.1, row.2])
        };
        Ok((0..self.count).map(counts).collect())
    }
}
