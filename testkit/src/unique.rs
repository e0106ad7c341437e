//! Ports, names and secrets that no other test has.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::net::{Ipv4Addr, TcpListener};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use crate::error::{Error, Result, TryingTo};

/// These ports are below the ephemeral range, so that no outgoing connection takes a stopped server's port.
const PORTS: Range<u16> = 10_000..32_000;

/// A free loopback port that this process has not handed out before.
pub fn free_port() -> Result<u16> {
    static TAKEN: Mutex<BTreeSet<u16>> = Mutex::new(BTreeSet::new());
    let mut taken = TAKEN.lock().unwrap_or_else(PoisonError::into_inner);
    let mut random = random();
    (0..1_000)
        .map(|_| random.u16(PORTS))
        .find(|&port| taken.insert(port) && TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok())
        .ok_or_else(|| Error::failed("find a free loopback port", "none could be bound"))
}

/// A suffix that is legal in the name of a database, a service and a container.
pub(crate) fn suffix() -> String {
    let mut random = random();
    (0..6).map(|_| random.digit(36)).collect()
}

/// A random password or cookie. One is needed because every user of the machine can reach loopback.
pub(crate) fn secret() -> Result<String> {
    let mut bytes = [0; 16];
    File::open("/dev/urandom")
        .and_then(|mut source| source.read_exact(&mut bytes))
        .trying_to("read /dev/urandom")?;
    Ok(format!("{:032x}", u128::from_ne_bytes(bytes)))
}

/// This avoids the thread's own generator, which a test may have seeded.
fn random() -> fastrand::Rng {
    use std::hash::{BuildHasher, RandomState};
    fastrand::Rng::with_seed(RandomState::new().hash_one(()))
}
