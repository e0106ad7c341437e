//! Gives each parser its samples, damaged in a few thousand seeded ways, and plain noise.

use std::cell::Cell;
use std::fs;
use std::path::Path;

use onceward_parser_tests::PARSERS;
use onceward_protocol::receipt::MAX_QUESTIONS;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::Value;

const CASES: u32 = 2000;

/// Texts that parsers often mishandle, separated by `|`.
const AWKWARD: &str = "\0|\\u0000|\\ud800|\\|\"|'|$|/*|\n|\r|\u{feff}|é|🦀|[|{|}|null|-|0|.5|1e999|\
                       2147483647|18446744073709551615|+262142-12-31T23:59:60Z";

#[test]
fn any_bytes_end_as_a_value_or_a_clear_error() {
    for (name, holds) in PARSERS {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples").join(name);
        let files = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
        let mut samples: Vec<Vec<u8>> = files.map(|file| fs::read(file).unwrap()).collect();
        samples.sort();
        for sample in &samples {
            holds(sample);
        }

        let values = Cell::new(0);
        let config = ProptestConfig {
            cases: CASES,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        };
        let inputs = prop_oneof![9 => damaged(samples), 1 => any::<Vec<u8>>()];
        let outcome = TestRunner::new(config).run(&inputs, |bytes| {
            values.set(values.get() + u32::from(holds(&bytes)));
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("{name}: {failure}"));
        let values = values.get();
        assert!((20..CASES - 20).contains(&values), "{name}: {values} of {CASES} were values");
    }
}

/// The damage above is too small to reach these limits.
#[test]
fn what_is_over_a_limit_is_cut_or_refused() {
    let holds = |wanted| PARSERS.into_iter().find(|(name, _)| *name == wanted).unwrap().1;
    let long = "🦀".repeat(40_000);
    let receipts = include_str!("../samples/receipts/answers");
    for text in ["\"x\"", "\"not now, try later\""] {
        assert!(holds("receipts")(receipts.replace(text, &format!("\"{long}\"")).as_bytes()));
    }
    assert!(!holds("error_text")(long.as_bytes()));

    let mut check: Value = serde_json::from_str(include_str!("../samples/checks/one")).unwrap();
    for (questions, is_value) in [(MAX_QUESTIONS, true), (MAX_QUESTIONS + 1, false)] {
        check["deliveries"] = vec![check["deliveries"][0].clone(); questions].into();
        assert_eq!(holds("checks")(check.to_string().as_bytes()), is_value);
    }
}

/// A sample with up to three stretches replaced.
fn damaged(samples: Vec<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    let awkward = select(AWKWARD.split('|').collect::<Vec<_>>());
    let filling = prop_oneof![
        prop::collection::vec(any::<u8>(), 0..3),
        (awkward, select(vec![1, 1, 1, 300])).prop_map(|(text, times)| text.repeat(times).into()),
    ];
    let edits = prop::collection::vec((any::<Index>(), 0..4usize, filling), 1..=3);
    (select(samples), edits).prop_map(|(mut bytes, edits)| {
        for (place, length, filling) in edits {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + length), filling);
        }
        bytes
    })
}
