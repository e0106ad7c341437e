//! A filter between the socket and lapin. It withholds two kinds of delivery, shows lapin an empty
//! message in place of each, and gives the original to the subscription when that asks for it.
//!
//! **Deliveries that lapin cannot read.** RabbitMQ accepts names that are not UTF-8, headers of any
//! depth, and headers that outgrow a frame once it has added its own. lapin ends the connection on
//! each of these before it has a delivery tag, so one such message would block its queue for good.
//!
//! **Large deliveries that do not fit in memory.** The prefetch limit counts messages, not bytes,
//! and every way to hold the broker back costs messages a delivery, which a queue's delivery limit
//! counts: RabbitMQ resets a socket that is not read for 30 seconds, and a quorum queue requeues
//! what is on its way to a cancelled consumer. So the socket is always read, and the excess waits
//! in nameless temporary files. The broker keeps its own copy until the message is acknowledged.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use amq_protocol::frame::{AMQPFrame, parse_frame};
use amq_protocol::protocol::BasicProperties;
use onceward_protocol::text;

const METHOD: u8 = 1;
const HEADER: u8 = 2;
const BODY: u8 = 3;
const HEARTBEAT: u8 = 8;
const FRAME_END: u8 = 0xce;
/// The length of a frame's type, channel and size, which come before its payload.
const PREAMBLE: usize = 7;
/// The class and method numbers of `basic.deliver`.
const DELIVER: [u8; 4] = [0, 60, 0, 60];
/// Where a header frame has its body size, which comes after the class and the weight.
const BODY_SIZE_AT: usize = PREAMBLE + 4;

/// Once this many bytes of deliveries wait in memory, further large ones are written to disk.
const MAX_WAITING_BYTES: u64 = 16 << 20;
/// A smaller message stays in memory, where the prefetch limit bounds it well enough.
const LARGE_MESSAGE: u64 = 16 << 10;
/// A larger header frame is withheld until it is needed, because decoding multiplies its size.
const LARGE_HEADER: usize = 4096;
/// A temporary file is freed when its last message has been read, so a new one starts at this size.
const SPOOL_FILE_BYTES: u64 = 64 << 20;

/// What the filter shares with the users of its connection. Only one channel of a connection
/// consumes, so a delivery tag identifies a delivery.
#[derive(Default)]
pub(crate) struct Inbound {
    withheld: Mutex<HashMap<u64, Withheld>>,
    frame_max: AtomicU32,
    /// The bytes in memory of the deliveries that the subscription has not taken yet.
    waiting_bytes: AtomicU64,
    deliveries: AtomicU64,
    delivery_frames: AtomicU64,
}

/// A withheld delivery, as the broker sent it.
pub(crate) struct Original {
    /// Its properties, if they could be decoded.
    pub(crate) properties: Option<BasicProperties>,
    /// Its method and header frames, if either of them could not be decoded.
    pub(crate) undecodable: Option<Vec<u8>>,
    pub(crate) header_length: usize,
    pub(crate) body: Vec<u8>,
}

struct Withheld {
    deliver: Deliver,
    header_length: usize,
    /// The header frame, followed by the body.
    content: Content,
}

enum Content {
    Memory(Vec<u8>),
    Disk { file: Arc<Mutex<File>>, offset: u64, length: usize },
}

/// A `basic.deliver` frame.
struct Deliver {
    tag: u64,
    frame: Vec<u8>,
    is_decodable: bool,
}

impl Inbound {
    /// Takes a delivery off the waiting ones, and returns its original if it was withheld.
    /// `body_length` is the length of the body that lapin has.
    pub(crate) fn take(&self, tag: u64, body_length: usize) -> io::Result<Option<Original>> {
        self.waiting_bytes.fetch_sub(body_length as u64, Relaxed);
        let Some(Withheld { deliver, header_length, content }) = lock(&self.withheld).remove(&tag)
        else {
            return Ok(None);
        };
        let mut body = match content {
            Content::Memory(bytes) => {
                self.waiting_bytes.fetch_sub(bytes.len() as u64, Relaxed);
                bytes
            }
            Content::Disk { file, offset, length } => {
                let (mut file, mut bytes) = (lock(&file), vec![0; length]);
                file.seek(SeekFrom::Start(offset))?;
                file.read_exact(&mut bytes)?;
                bytes
            }
        };
        let header: Vec<u8> = body.drain(..header_length).collect();
        let properties = decode(&header);
        let undecodable = (!deliver.is_decodable || properties.is_none())
            .then(|| [deliver.frame, header].concat());
        Ok(Some(Original { properties, undecodable, header_length, body }))
    }

    /// How many deliveries have begun to arrive.
    pub(crate) fn deliveries(&self) -> u64 {
        self.deliveries.load(Relaxed)
    }

    /// How many frames of messages have arrived. It also rises in the middle of a large message.
    pub(crate) fn delivery_frames(&self) -> u64 {
        self.delivery_frames.load(Relaxed)
    }

    pub(crate) fn set_frame_max(&self, bytes: u32) {
        self.frame_max.store(bytes, Relaxed);
    }
}

/// Filters one connection's incoming frames. It runs on the thread that lapin starts for that
/// connection, where it may block on a file.
#[derive(Default)]
pub(crate) struct FrameFilter {
    inbound: Arc<Inbound>,
    /// The `basic.deliver` whose header comes next.
    deliver: Option<Deliver>,
    partial: Option<PartialDelivery>,
    spool: Weak<Mutex<File>>,
    spool_length: u64,
    is_spool_failing: bool,
}

/// A delivery that is being withheld, and whose body has not all arrived.
struct PartialDelivery {
    deliver: Deliver,
    header_length: usize,
    content: Vec<u8>,
    missing_bytes: u64,
}

impl FrameFilter {
    pub(crate) fn new(inbound: Arc<Inbound>) -> Self {
        Self { inbound, ..Self::default() }
    }

    /// Moves the whole frames at the start of `input`, or their replacements, to `output`.
    pub(crate) fn filter(&mut self, input: &mut Vec<u8>, output: &mut Vec<u8>) {
        let mut rest = input.as_slice();
        while let [kind, _, _, a, b, c, d, ..] = *rest {
            let length = match kind {
                METHOD | HEADER | BODY | HEARTBEAT => {
                    PREAMBLE + u32::from_be_bytes([a, b, c, d]) as usize + 1
                }
                // The peer does not speak AMQP. lapin will report that.
                _ => rest.len(),
            };
            let Some((frame, after)) = rest.split_at_checked(length) else { break };
            if matches!(kind, HEADER | BODY) {
                self.inbound.delivery_frames.fetch_add(1, Relaxed);
            }
            let replacement = match kind {
                METHOD if frame[PREAMBLE..].starts_with(&DELIVER) => self.on_deliver(frame),
                HEADER => self.on_header(frame),
                BODY => self.collect(&frame[PREAMBLE..length - 1]),
                _ => None,
            };
            output.extend_from_slice(replacement.as_deref().unwrap_or(frame));
            rest = after;
        }
        input.drain(..input.len() - rest.len());
    }

    /// Returns a readable replacement for the frame, if its exchange or routing key is not UTF-8.
    fn on_deliver(&mut self, frame: &[u8]) -> Option<Vec<u8>> {
        let payload = &frame[PREAMBLE..frame.len() - 1];
        let (_consumer_tag, rest) = split_short_string(payload.get(DELIVER.len()..)?)?;
        let (tag, rest) = rest.split_first_chunk()?;
        let names = rest.get(1..)?;
        let (exchange, rest) = split_short_string(names)?;
        let (routing_key, _) = split_short_string(rest)?;
        let is_decodable = [exchange, routing_key].iter().all(|name| str::from_utf8(name).is_ok());
        self.inbound.deliveries.fetch_add(1, Relaxed);
        self.deliver =
            Some(Deliver { tag: u64::from_be_bytes(*tag), frame: frame.to_vec(), is_decodable });
        if is_decodable {
            return None;
        }
        let mut readable = payload[..payload.len() - names.len()].to_vec();
        for name in [exchange, routing_key] {
            let name = String::from_utf8_lossy(name);
            let name = text::prefix(&name, u8::MAX.into());
            readable.push(name.len() as u8);
            readable.extend_from_slice(name.as_bytes());
        }
        Some(with_payload(frame, &readable))
    }

    /// Decides whether to withhold the delivery. Returns `None` to let it pass.
    fn on_header(&mut self, frame: &[u8]) -> Option<Vec<u8>> {
        let deliver = self.deliver.take()?;
        let body_size = u64::from_be_bytes(*frame.get(BODY_SIZE_AT..)?.first_chunk()?);
        let frame_max = self.inbound.frame_max.load(Relaxed) as usize;
        let can_pass = deliver.is_decodable
            && frame.len() <= LARGE_HEADER
            && (frame_max == 0 || frame.len() <= frame_max)
            && !self.belongs_on_disk(body_size)
            && decode(frame).is_some();
        if can_pass {
            self.inbound.waiting_bytes.fetch_add(body_size, Relaxed);
            return None;
        }
        self.partial = Some(PartialDelivery {
            deliver,
            header_length: frame.len(),
            content: frame.to_vec(),
            missing_bytes: body_size,
        });
        self.collect(&[])
    }

    /// Adds to the body of the delivery that is being withheld, if there is one. Until the body is
    /// whole, lapin is shown heartbeats, so that it does not take a slow transfer for a dead peer.
    /// Then it is shown the header of an empty message.
    fn collect(&mut self, body: &[u8]) -> Option<Vec<u8>> {
        let partial = self.partial.as_mut()?;
        partial.content.extend_from_slice(body);
        partial.missing_bytes = partial.missing_bytes.saturating_sub(body.len() as u64);
        if partial.missing_bytes > 0 {
            return Some(with_payload(&[HEARTBEAT, 0, 0], &[]));
        }
        let PartialDelivery { deliver, header_length, content, .. } = self.partial.take()?;
        // Ten zero bytes are a body size of 0, and the flags for no properties.
        let empty = with_payload(&content, &[&content[PREAMBLE..BODY_SIZE_AT], &[0; 10]].concat());
        let (tag, content) = (deliver.tag, self.store(content));
        lock(&self.inbound.withheld).insert(tag, Withheld { deliver, header_length, content });
        Some(empty)
    }

    fn belongs_on_disk(&self, bytes: u64) -> bool {
        bytes >= LARGE_MESSAGE && self.inbound.waiting_bytes.load(Relaxed) >= MAX_WAITING_BYTES
    }

    fn store(&mut self, bytes: Vec<u8>) -> Content {
        if self.belongs_on_disk(bytes.len() as u64) {
            let written = self.write_to_disk(&bytes);
            let was_failing = std::mem::replace(&mut self.is_spool_failing, written.is_err());
            match written {
                Ok(content) => return content,
                Err(_) if was_failing => {}
                Err(error) => tracing::warn!(
                    %error,
                    "cannot write a temporary file, so a backlog of large messages stays in memory; set TMPDIR to a writable folder with free space"
                ),
            }
        }
        self.inbound.waiting_bytes.fetch_add(bytes.len() as u64, Relaxed);
        Content::Memory(bytes)
    }

    fn write_to_disk(&mut self, bytes: &[u8]) -> io::Result<Content> {
        let (file, offset) = match self.spool.upgrade() {
            Some(file) if self.spool_length < SPOOL_FILE_BYTES => (file, self.spool_length),
            _ => (Arc::new(Mutex::new(tempfile::tempfile()?)), 0),
        };
        {
            let mut file = lock(&file);
            file.seek(SeekFrom::Start(offset))?;
            file.write_all(bytes)?;
        }
        (self.spool, self.spool_length) = (Arc::downgrade(&file), offset + bytes.len() as u64);
        Ok(Content::Disk { file, offset, length: bytes.len() })
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn decode(header_frame: &[u8]) -> Option<BasicProperties> {
    match parse_frame(header_frame) {
        Ok((_, AMQPFrame::Header(_, header))) => Some(header.properties),
        _ => None,
    }
}

fn split_short_string(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = bytes.split_first()?;
    rest.split_at_checked((*length).into())
}

/// Builds a frame with the type and channel of `frame`, and another payload.
fn with_payload(frame: &[u8], payload: &[u8]) -> Vec<u8> {
    [&frame[..3], &(payload.len() as u32).to_be_bytes(), payload, &[FRAME_END]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The method and header frames of a delivery.
    fn delivery(tag: u64, routing_key: &[u8], message_id: &[u8], body_size: u64) -> Vec<u8> {
        let short = |bytes: &[u8]| [&[bytes.len() as u8], bytes].concat();
        let method = [
            &DELIVER[..],
            &short(b"c"),
            &tag.to_be_bytes(),
            &[0],
            &short(b"x"),
            &short(routing_key),
        ];
        let header = [&[0, 60, 0, 0][..], &body_size.to_be_bytes(), &[0, 0x80], &short(message_id)];
        [
            with_payload(&[METHOD, 0, 1], &method.concat()),
            with_payload(&[HEADER, 0, 1], &header.concat()),
        ]
        .concat()
    }

    /// Feeds one byte at a time, and checks that lapin could read all that comes out.
    fn filtered(frames: &[u8], frame_max: u32) -> (Vec<u8>, Option<Original>) {
        let (mut filter, mut input, mut output) = (FrameFilter::default(), Vec::new(), Vec::new());
        filter.inbound.set_frame_max(frame_max);
        for byte in frames {
            input.push(*byte);
            filter.filter(&mut input, &mut output);
        }
        let (rest, _) = parse_frame(output.as_slice()).unwrap();
        assert!(parse_frame(rest).unwrap().0.is_empty());
        (output, filter.inbound.take(9, 0).unwrap())
    }

    #[test]
    fn a_sound_delivery_passes_unchanged() {
        let frames = delivery(9, b"key", b"id", 0);
        let (output, original) = filtered(&frames, 4096);
        assert!(output == frames && original.is_none());
    }

    #[test]
    fn names_that_are_not_utf8_are_withheld_whole() {
        for frames in [delivery(9, b"key", b"\xff", 0), delivery(9, &[0xff; 255], b"id", 0)] {
            assert_eq!(filtered(&frames, 4096).1.unwrap().undecodable, Some(frames));
        }
    }

    #[test]
    fn properties_that_outgrew_their_frame_are_still_read() {
        let original = filtered(&delivery(9, b"key", &[b'x'; 200], 0), 100).1.unwrap();
        assert!(
            original.undecodable.is_none() && original.properties.unwrap().message_id().is_some()
        );
    }

    #[test]
    fn deliveries_past_the_memory_limit_come_back_from_disk_unchanged() {
        const SIZE: usize = 8 << 20;
        let mut filter = FrameFilter::default();
        for tag in 1..=12 {
            let half = with_payload(&[BODY, 0, 1], &vec![tag; SIZE / 2]);
            let start = delivery(tag.into(), b"key", b"id", SIZE as u64);
            filter.filter(&mut [start, half.clone(), half].concat(), &mut Vec::new());
        }
        let inbound = &filter.inbound;
        assert_eq!(inbound.waiting_bytes.load(Relaxed), MAX_WAITING_BYTES);
        assert!((1..=2).all(|tag| inbound.take(tag, SIZE).unwrap().is_none()));
        for tag in 3..=12 {
            let original = inbound.take(tag.into(), 0).unwrap().unwrap();
            assert!(original.body == vec![tag; SIZE] && original.properties.is_some());
        }
        assert_eq!(inbound.waiting_bytes.load(Relaxed), 0);
        assert!(filter.spool.upgrade().is_none(), "the files are freed");
    }
}
