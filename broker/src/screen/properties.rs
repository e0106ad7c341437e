//! The screen, given thousands of seeded deliveries that are damaged, and plain noise.

use amq_protocol::frame::parse_frame;
use onceward_protocol::identity::Hash;

use super::frames::{Screen, Withheld};

const SEEDS: u32 = 3000;
const TAG: u64 = 9;
const FRAME_MAX: u32 = 4096;

fn noise(seed: u32) -> impl Iterator<Item = u8> {
    (0..).flat_map(move |block| Hash::of([seed, block].map(u32::to_be_bytes).as_flattened()).0)
}

fn frame(kind: u8, payload: &[u8]) -> Vec<u8> {
    [&[kind, 0, 1][..], &(payload.len() as u32).to_be_bytes(), payload, &[0xce]].concat()
}

/// Overwrites up to two bytes.
fn damaged(mut bytes: Vec<u8>, noise: &mut impl Iterator<Item = u8>) -> Vec<u8> {
    let mut next = || noise.next().unwrap();
    for _ in 0..next() % 3 {
        let place = usize::from(next()) * bytes.len() / 256;
        bytes[place] = next();
    }
    bytes
}

/// Sound frames around what a publisher controls: names, and properties with nested headers.
fn delivery(noise: &mut impl Iterator<Item = u8>) -> Vec<u8> {
    let short = |bytes: &[u8]| [&[bytes.len() as u8], bytes].concat();
    let long = |bytes: &[u8]| [&(bytes.len() as u32).to_be_bytes(), bytes].concat();
    let mut table = long(b"\x01nI\0\0\0\x07\x01sS\0\0\0\x02hi\x01aA\0\0\0\x02t\x01");
    for _ in 0..noise.next().unwrap() / 3 {
        table = long(&[b"\x01tF", &table[..]].concat());
    }
    let names = short(&damaged(b"order.placed".to_vec(), noise)).repeat(2);
    let properties = damaged([&[0x20, 0x80], &table[..], &short(b"id")].concat(), noise);
    [
        frame(1, &[&[0, 60, 0, 60, 1, b'c'][..], &TAG.to_be_bytes(), &[0], &names].concat()),
        frame(2, &[&[0, 60, 0, 0][..], &2u64.to_be_bytes(), &properties].concat()),
        frame(3, b"{}"),
    ]
    .concat()
}

/// What comes out when the bytes are read so many at a time, and whether any were set aside.
fn screened(bytes: &[u8], at_a_time: usize) -> (Vec<u8>, bool) {
    let withheld = Withheld::default();
    withheld.set_frame_max(FRAME_MAX);
    let (mut screen, mut input, mut output) = (Screen::new(withheld.clone()), vec![], vec![]);
    for chunk in bytes.chunks(at_a_time) {
        input.extend_from_slice(chunk);
        screen.pass(&mut input, &mut output);
    }
    output.extend(input);
    (output, withheld.take(TAG).is_some())
}

#[test]
fn whatever_a_publisher_sends_lapin_is_shown_only_what_it_can_read() {
    let mut set_aside = 0;
    for seed in 0..SEEDS {
        let frames = delivery(&mut noise(seed));
        let (output, is_set_aside) = screened(&frames, 1 + seed as usize % 200);
        let rest = (0..3).try_fold(output.as_slice(), |rest, _| Some(parse_frame(rest).ok()?.0));
        assert_eq!(rest, Some(&[][..]), "seed {seed}");
        assert!(output.ends_with(&frame(3, b"{}")), "seed {seed}");
        assert_eq!(output != frames, is_set_aside, "seed {seed}");
        set_aside += u32::from(is_set_aside);
    }
    assert!((100..SEEDS - 100).contains(&set_aside), "{set_aside} were set aside");
}

#[test]
fn broken_frames_cause_no_panic_and_pass_unchanged_where_no_delivery_starts() {
    for seed in 0..SEEDS {
        let noise = &mut noise(seed);
        let mut broken = delivery(noise);
        let start = damaged(broken.drain(..64).collect(), noise);
        screened(&[start, broken].concat(), 1 + seed as usize % 200);

        let payload: Vec<u8> = noise.take(seed as usize % 40).collect();
        let stray = frame([1, 2, 3, 8, 65][seed as usize % 5], &payload);
        assert_eq!(screened(&stray, 7), (stray, false), "seed {seed}");
    }
}
