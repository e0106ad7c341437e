//! How two services tell each other which database they speak for, so that a restore, a failover
//! or a second database under the same name is noticed.

use serde::{Deserialize, Serialize};

use crate::Time;

/// The header of an operation that a forgotten history may already have carried out. Its value is
/// the earliest time at which that can have happened. All that the operation causes inherits it.
pub const DOUBT_SINCE: &str = "onceward-doubt-since";
/// A header that may come with [`DOUBT_SINCE`]. It holds a service's name, a space and a time, and
/// says that only this service can have carried the operation out before, and only until then.
pub const DOUBT_UNTIL: &str = "onceward-doubt-until";
/// The header of an operation that was in its sender's backup, and so may have been sent before
/// without a trace in the attempt log. Its value is the earliest time at which it can have left.
pub const MAYBE_SENT_SINCE: &str = "onceward-maybe-sent-since";
/// The number of a check that only asks which database answers, or whether it still has what it
/// had completed. The answers to it change no delivery.
pub const RECHECK: i64 = 0;
/// The number of a request for tombstones that the receiver has granted before, and may have lost.
pub const RENEWAL: i64 = -1;

const MAX_NAME_BYTES: usize = 64;

/// Names a database. The names are opaque, and are only compared for equality.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Database {
    /// It changes when the database is restored, copied or promoted.
    pub lineage: String,
    /// It changes with the lineage, and also with every start of the server.
    pub incarnation: String,
}

/// Who made a check, and when. The receiver copies it into its answer.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Origin {
    /// The incarnation of the sender's database.
    pub incarnation: String,
    /// The time by that database.
    pub at: Time,
}

impl Database {
    /// Whether the names are short and plain enough to be stored.
    pub(super) fn is_well_formed(&self) -> bool {
        [&self.lineage, &self.incarnation].into_iter().all(|name| {
            name.len() <= MAX_NAME_BYTES && name.bytes().all(|byte| byte.is_ascii_graphic())
        })
    }
}

impl Origin {
    /// Whether PostgreSQL accepts the time.
    pub(super) fn is_well_formed(&self) -> bool {
        (1..=9999).contains(&chrono::Datelike::year(&self.at))
    }
}
