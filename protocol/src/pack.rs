//! Packs: many operations for one receiver in one broker message.
//!
//! A member holds the properties and the body that the operation would have had as a message of its
//! own. So after [`read`], nothing at the receiver needs to know how an operation travelled.
//! `docs/protocol.md` describes the format.

use std::time::Duration;

use crate::envelope::{self, SHA256};
use crate::identity::Hash;
use crate::properties::{HeaderValue, Properties};

/// The AMQP `type` of a pack.
pub const TYPE: &str = "onceward.pack";
/// The most members that a pack may have.
pub const MAX_MEMBERS: usize = 256;
/// The most bytes of payloads and their own headers that a sender puts in one pack.
pub const MAX_BYTES: usize = 256 << 10;
/// An operation with more bytes of payload and headers than this travels alone.
pub const MAX_MEMBER_BYTES: usize = 16 << 10;

const CONTENT_TYPE: &str = "application/vnd.onceward.pack";
const VERSION: u8 = 1;
/// A receiver asks for packs that keep all its handlers busy for about this long.
const WORK_PER_PACK: Duration = Duration::from_millis(100);

/// One operation in a pack.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// The properties that it would have had alone. All its headers are strings.
    pub properties: Properties,
    /// Its payload.
    pub body: Vec<u8>,
    /// It has the ordering key of the member before it, and may run only once that one is settled.
    /// Such members form a *run*.
    pub follows: bool,
}

/// How many members a receiver wants in a pack, if one takes a handler this long. A pack goes to
/// one consumer, so slow operations are better sent alone, for all the consumers to share. The
/// answer is a power of two, so that it seldom changes.
pub fn wanted_size(per_operation: Duration, handlers: usize) -> usize {
    let fitting = WORK_PER_PACK.div_duration_f64(per_operation) * handlers as f64;
    1 << (fitting as usize).clamp(1, MAX_MEMBERS).ilog2()
}

/// Writes a pack, and returns its properties and its body.
pub fn write(sender: &str, members: &[Member]) -> (Properties, Vec<u8>) {
    fn field(out: &mut Vec<u8>, bytes: &[u8]) {
        out.extend((bytes.len() as u32).to_be_bytes());
        out.extend(bytes);
    }
    let mut out = vec![VERSION];
    out.extend((members.len() as u32).to_be_bytes());
    for Member { properties, body, follows } in members {
        out.push(u8::from(*follows));
        let Properties { message_id, app_id, kind, content_type, headers, .. } = properties;
        for text in [message_id, app_id, kind, content_type] {
            field(&mut out, text.as_deref().unwrap_or_default().as_bytes());
        }
        out.extend((headers.len() as u32).to_be_bytes());
        for (name, value) in headers {
            field(&mut out, name.as_bytes());
            match value {
                HeaderValue::String(text) => field(&mut out, text.as_bytes()),
                other => field(&mut out, other.to_text().unwrap_or_default().as_bytes()),
            }
        }
        field(&mut out, body);
    }
    let (mut properties, hash) = (envelope::persistent(sender, TYPE, CONTENT_TYPE), Hash::of(&out));
    properties.message_id = Some(hash.to_string());
    properties.set_header(SHA256, hash);
    (properties, out)
}

/// Reads a pack, or says what is wrong with it. A pack is used whole or not at all.
pub fn read(properties: &Properties, body: &[u8]) -> Result<Vec<Member>, String> {
    if properties.header(SHA256) != Some(Hash::of(body).to_string()) {
        return Err("its body does not match its onceward-sha256 header".to_owned());
    }
    let mut reader = Reader(body);
    match reader.byte() {
        Some(VERSION) | None => {}
        Some(other) => {
            return Err(format!("it has format version {other}, and this release reads {VERSION}"));
        }
    }
    reader.members().ok_or_else(|| {
        let offset = body.len() - reader.0.len();
        format!("it is not in the documented format, near byte {offset}")
    })
}

/// The bytes that have not been read yet.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn members(&mut self) -> Option<Vec<Member>> {
        let count = self.number().filter(|count| *count <= MAX_MEMBERS)?;
        let members: Vec<Member> = (0..count).map(|_| self.member()).collect::<Option<_>>()?;
        let starts_well = members.first().is_none_or(|first| !first.follows);
        (starts_well && self.0.is_empty()).then_some(members)
    }

    fn member(&mut self) -> Option<Member> {
        let follows = self.byte().filter(|flags| *flags <= 1)? == 1;
        let (message_id, sender) = (self.name()?, self.name()?);
        let mut properties = envelope::persistent(sender, self.name()?, self.name()?);
        properties.message_id = Some(message_id.to_owned());
        for _ in 0..self.number()? {
            let (name, value) = (self.name()?.to_owned(), self.text()?.to_owned());
            properties.headers.insert(name, HeaderValue::String(value));
        }
        Some(Member { properties, body: self.field()?.to_vec(), follows })
    }

    /// Text that would fit in an AMQP short string.
    fn name(&mut self) -> Option<&'a str> {
        self.text().filter(|name| name.len() <= 255)
    }

    fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.field()?).ok()
    }

    fn field(&mut self) -> Option<&'a [u8]> {
        let length = self.number()?;
        self.0.split_off(..length)
    }

    fn number(&mut self) -> Option<usize> {
        Some(u32::from_be_bytes(self.0.split_off(..4)?.try_into().ok()?) as usize)
    }

    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn member(id: &str, follows: bool) -> Member {
        let mut properties = envelope::persistent("orders", "order.submit", "application/json");
        properties.message_id = Some(id.to_owned());
        properties.set_header("tenant", "Zoë");
        Member { properties, body: vec![0, 0xff, b'{'], follows }
    }

    /// Reads a body whose hash is right, whatever else is wrong with it.
    fn read_body(body: &[u8]) -> Result<Vec<Member>, String> {
        let mut properties = Properties::default();
        properties.set_header(SHA256, Hash::of(body));
        read(&properties, body)
    }

    #[test]
    fn members_read_back_as_written() {
        for members in [vec![], vec![member("a", false), member("b", true), member("c", false)]] {
            let (properties, body) = write("orders", &members);
            assert_eq!(read(&properties, &body), Ok(members));
        }
    }

    #[test]
    fn any_changed_bit_or_missing_end_spoils_the_whole_pack() {
        let (properties, body) = write("orders", &[member("a", false), member("b", true)]);
        for index in 0..body.len() {
            let mut changed = body.clone();
            changed[index] ^= 1;
            assert!(read(&properties, &changed).unwrap_err().contains("does not match"));
            assert!(read_body(&body[..index]).unwrap_err().contains("documented format"));
        }
        assert!(read_body(&[&body[..], b"x"].concat()).is_err());
    }

    #[test]
    fn a_pack_that_breaks_a_rule_is_refused_although_its_hash_is_right() {
        let too_many = vec![member("a", false); MAX_MEMBERS + 1];
        for members in [&too_many[..], &[member("a", true)], &[member(&"a".repeat(256), false)]] {
            assert!(read_body(&write("orders", members).1).is_err());
        }
        assert!(read_body(&[2]).unwrap_err().contains("version 2"));
    }

    #[test]
    fn the_slower_the_handler_the_smaller_the_packs() {
        let sizes =
            [0, 3, 50, 400, 401, 60_000].map(|ms| wanted_size(Duration::from_millis(ms), 8));
        assert_eq!(sizes, [256, 256, 16, 2, 1, 1]);
    }
}
