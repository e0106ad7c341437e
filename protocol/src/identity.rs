//! What makes two messages the same operation, and the limits on IDs and names.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::text;

/// The longest ID, type, ordering key or header name. This is the limit of an AMQP short string.
pub const MAX_NAME_BYTES: usize = 255;
/// The longest service name. It leaves room for the rest of a queue's name within that limit.
const MAX_SERVICE_BYTES: usize = 128;
/// The largest payload that can be enqueued.
pub const MAX_PAYLOAD_BYTES: usize = 8 << 20;

/// This is part of the wire format, because every derived `message_id` depends on it.
const MESSAGE_ID_NAMESPACE: Uuid = Uuid::from_u128(0x6f6e6365_7761_5264_8f6f_7574626f7831);

/// The SHA-256 of a payload. In JSON and in headers it is lower-case hex.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
pub struct Hash(#[serde(with = "hex")] pub [u8; 32]);

impl Hash {
    /// Hashes the bytes exactly as they are.
    pub fn of(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// Whether the text is this hash in hex, in either case.
    pub fn is_written_as(self, text: &str) -> bool {
        self.to_hex().eq_ignore_ascii_case(text.as_bytes())
    }

    /// Every operation needs this several times, and `hex::encode` is much slower.
    fn to_hex(self) -> [u8; 64] {
        let mut digits = [0; 64];
        hex::encode_to_slice(self.0, &mut digits).expect("each byte takes two digits");
        digits
    }
}

impl From<[u8; 32]> for Hash {
    fn from(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(str::from_utf8(&self.to_hex()).map_err(|_| fmt::Error)?)
    }
}

impl Serialize for Hash {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Debug for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// An operation's type and the hash of its payload. A repeat of an ID must have the same
/// fingerprint.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fingerprint {
    /// The operation's type.
    #[serde(rename = "type")]
    pub kind: String,
    /// The hash of its payload.
    pub sha256: Hash,
}

/// Checks a service's name, which becomes part of queue names and broker permissions.
pub fn check_service(name: &str) -> Result<(), String> {
    let legal = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_';
    if (1..=MAX_SERVICE_BYTES).contains(&name.len()) && name.bytes().all(legal) {
        return Ok(());
    }
    Err(format!(
        "{name:?} is not a service name: use 1 to {MAX_SERVICE_BYTES} letters, digits, `-` and `_`"
    ))
}

/// Checks that a name can be stored by PostgreSQL and carried by AMQP.
pub fn check_name(field: &str, name: &str) -> Result<(), String> {
    if name.len() > MAX_NAME_BYTES {
        let bytes = name.len();
        return Err(format!("the {field} is {bytes} bytes; the limit is {MAX_NAME_BYTES}"));
    }
    if name.contains('\0') {
        return Err(format!("the {field} contains a NUL character; remove it"));
    }
    Ok(())
}

/// The AMQP `message_id` of an operation. It is always a UUID, because some consumers deduplicate
/// on nothing else.
pub fn message_id(sender: &str, id: &str) -> String {
    match Uuid::try_parse(id) {
        Ok(_) => id.to_owned(),
        Err(_) => {
            Uuid::new_v5(&MESSAGE_ID_NAMESPACE, format!("{sender}/{id}").as_bytes()).to_string()
        }
    }
}

/// Shortens an ID that is over the limit. It ends in a hash of the whole ID, so that different IDs
/// stay different.
pub fn fit_id(id: String) -> String {
    if id.len() <= MAX_NAME_BYTES {
        return id;
    }
    let hash = Hash::of(id.as_bytes()).to_string();
    format!("{}~{hash}", text::prefix(&id, MAX_NAME_BYTES - hash.len() - 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_uuid_is_its_own_message_id_and_other_ids_get_one_per_sender() {
        let uuid = "0b9f1c1e-7d2a-4c58-9f0e-3a5d6c7b8e90";
        assert_eq!(message_id("orders", uuid), uuid);
        assert_eq!(message_id("orders", "order-014"), "2387f316-5a9e-5c54-8d05-edb285788254");
        assert_ne!(message_id("orders", "order-014"), message_id("shop", "order-014"));
    }

    #[test]
    fn long_ids_fit_and_stay_distinct() {
        let [a, b] = ["a", "b"].map(|last| fit_id("€".repeat(100) + last));
        assert!(a.len() <= MAX_NAME_BYTES);
        assert_ne!(a, b);
        assert_eq!(fit_id("short".into()), "short");
    }

    #[test]
    fn service_names_cannot_reach_into_another_services_queues() {
        assert!(check_service("billing-eu_2").is_ok());
        for name in ["", "billing.receipts", "a b", "é", &"x".repeat(129)] {
            assert!(check_service(name).is_err(), "{name:?}");
        }
    }
}
