//! The frame filter between the socket and lapin.

#[path = "../../../broker/src/frame_filter.rs"]
#[allow(dead_code)]
mod frame_filter;

use std::sync::Arc;

use amq_protocol::frame::parse_frame;

use self::frame_filter::{FrameFilter, Inbound};

const TAG: u64 = 9;

/// Filters the bytes, read so many at a time. Returns what lapin is shown, and the body of the
/// delivery if it was withheld.
fn filter(bytes: &[u8], at_a_time: usize) -> (Vec<u8>, Option<Vec<u8>>) {
    let inbound = Arc::<Inbound>::default();
    inbound.set_frame_max(4096);
    let mut filter = FrameFilter::new(inbound.clone());
    let (mut input, mut output) = (Vec::new(), Vec::new());
    for chunk in bytes.chunks(at_a_time) {
        input.extend_from_slice(chunk);
        filter.filter(&mut input, &mut output);
    }
    output.extend(input);
    (output, inbound.take(TAG, 0).expect("a readable file").map(|original| original.body))
}

/// The bytes are what a publisher controls: twelve for a routing key, and the rest as properties.
pub(crate) fn delivery(bytes: &[u8]) -> bool {
    let (key, properties) = bytes.split_at(bytes.len().min(12));
    let names = [&[key.len() as u8], key].concat().repeat(2);
    let frames = [
        frame(1, &[&[0, 60, 0, 60, 1, b'c'][..], &TAG.to_be_bytes(), &[0], &names].concat()),
        frame(2, &[&[0, 60, 0, 0][..], &2u64.to_be_bytes(), properties].concat()),
        frame(3, b"{}"),
    ]
    .concat();
    let at_a_time = 1 + bytes.len() % 200;
    let (output, withheld) = filter(&frames, at_a_time);
    let rest = (0..3).try_fold(output.as_slice(), |rest, _| Some(parse_frame(rest).ok()?.0));
    assert_eq!(rest, Some(&[][..]), "lapin is shown only what it can read");
    match &withheld {
        Some(body) => assert_eq!(body, b"{}"),
        None => assert_eq!(output, frames),
    }

    // The same bytes where no broker would put them: as frames, in a delivery, in a stray frame.
    filter(bytes, at_a_time);
    filter(&frame(1, &[&[0, 60, 0, 60], bytes].concat()), at_a_time);
    for stray in [2, 3, 8].map(|kind| frame(kind, bytes)) {
        assert_eq!(filter(&stray, at_a_time), (stray, None));
    }
    withheld.is_none()
}

fn frame(kind: u8, payload: &[u8]) -> Vec<u8> {
    [&[kind, 0, 1][..], &(payload.len() as u32).to_be_bytes(), payload, &[0xce]].concat()
}
