//! Counts over time, for charts.

use std::time::Duration;

use onceward_consumer::admin::chart::failures;
use onceward_producer::admin::chart::attempts;
use onceward_protocol::Time;
use sqlx::PgConnection;

/// Consecutive periods of equal length: one for each bar of a chart.
#[derive(Clone, Copy, Debug)]
pub struct Slices {
    pub start: Time,
    pub width: Duration,
    pub count: u32,
}

impl Slices {
    /// Slices that begin at round times, of which the last holds `now`.
    pub fn up_to(now: Time, width: Duration, count: u32) -> Self {
        let into_last = now.timestamp().unsigned_abs() % width.as_secs();
        let last = Time::from_timestamp(now.timestamp() - into_last as i64, 0).unwrap_or(now);
        Self { start: last - width * (count - 1), width, count }
    }

    /// A sender's first attempts and repeated attempts, in each slice.
    pub async fn attempts(
        self,
        db: &mut PgConnection,
        sender: Option<&str>,
    ) -> sqlx::Result<Vec<[i64; 2]>> {
        Ok(self.fill(&attempts(db, sender, self.start, self.width).await?))
    }

    /// A receiver's first failures and repeated failures, in each slice.
    pub async fn failures(
        self,
        db: &mut PgConnection,
        receiver: Option<&str>,
    ) -> sqlx::Result<Vec<[i64; 2]>> {
        Ok(self.fill(&failures(db, receiver, self.start, self.width).await?))
    }

    /// The queries leave out slices in which nothing happened, and this gives those zeros.
    fn fill(self, rows: &[(Time, i64, i64)]) -> Vec<[i64; 2]> {
        let counts = |index| {
            let row = rows.iter().find(|row| row.0 == self.start + self.width * index);
            row.map_or([0, 0], |row| [row.1, row.2])
        };
        (0..self.count).map(counts).collect()
    }
}
