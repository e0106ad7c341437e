//! The migrations, in order. One that has been released is never edited.

use sha2::{Digest, Sha256};

pub(crate) struct Migration {
    pub(crate) version: i32,
    /// The lowest schema version whose workers can still run once this is applied. It lets old
    /// and new workers overlap during a deploy.
    pub(crate) compatible_from: i32,
    pub(crate) sql: &'static str,
}

pub(crate) const MIGRATIONS: &[Migration] = &[
    Migration { version: 1, compatible_from: 1, sql: include_str!("../sql/0001_outbox.sql") },
    Migration { version: 2, compatible_from: 1, sql: include_str!("../sql/0002_enqueue.sql") },
    Migration { version: 3, compatible_from: 1, sql: include_str!("../sql/0003_inbox.sql") },
    Migration { version: 4, compatible_from: 1, sql: include_str!("../sql/0004_records.sql") },
    Migration { version: 5, compatible_from: 1, sql: include_str!("../sql/0005_access.sql") },
    Migration { version: 6, compatible_from: 1, sql: include_str!("../sql/0006_relays.sql") },
    Migration { version: 7, compatible_from: 1, sql: include_str!("../sql/0007_restores.sql") },
    Migration { version: 8, compatible_from: 1, sql: include_str!("../sql/0008_application.sql") },
    Migration { version: 9, compatible_from: 1, sql: include_str!("../sql/0009_handlers.sql") },
    Migration { version: 10, compatible_from: 1, sql: include_str!("../sql/0010_fleet.sql") },
];

impl Migration {
    /// Hashes the SQL. The hash is the same whichever line endings the source was checked out with.
    pub(crate) fn checksum(&self) -> String {
        hex::encode(Sha256::digest(self.sql.replace("\r\n", "\n")))
    }
}
