//! A short chaos run, and proof that its checker can fail.

use onceward_tests::chaos::{self, Plan, Scenario};
use onceward_tests::checker::{INTENTIONS, Violations, check};
use onceward_tests::{Pair, Service};

use crate::ONCEWARD;

#[tokio::test(flavor = "multi_thread")]
async fn every_kind_of_fault_loses_doubles_reorders_and_parks_nothing() {
    let plan = Plan { operations: 15_000, faults: 21, seed: 1, scenario: Scenario::Single };
    let report = chaos::run(plan, ONCEWARD.as_ref()).await;
    assert!(report.is_clean(), "{report}");
    println!("{report}");
}

async fn park(receiver: &Service, id: &str) {
    receiver.publish(id, "not JSON").await;
    receiver.wait_for_record(id).await;
}

fn ids(ids: &[&str]) -> Vec<String> {
    ids.iter().map(|id| (*id).to_owned()).collect()
}

#[tokio::test]
async fn the_checker_finds_each_violation_that_is_planted() {
    let Pair { sender, receiver } = &Pair::new(ONCEWARD).await;
    let _consumer = receiver.start("consume").await;
    sender.execute(INTENTIONS).await;
    sender
        .execute(
            "insert into intention
             select 'op-' || n, n, 'applied', case when n > 4 then 'key-' || n % 2 end, n
             from generate_series(1, 9) n;
             insert into intention values ('no', 0, 'rejected', 'key-0', 10), ('bad', 0, 'poison', null, 11)",
        )
        .await;
    // Out of order only where there is no key, or between keys.
    let effects = "insert into ledger (op, total) select 'op-' || n, n from unnest(array[4, 3, 2, 1, 6, 5, 8, 7, 9]) n";
    receiver.execute(effects).await;
    let mut expected = Violations { lost: ids(&["bad"]), ..Violations::default() };
    assert_eq!(check(sender, receiver).await, expected, "poison must be kept");
    park(receiver, "bad").await;
    assert_eq!(check(sender, receiver).await, Violations::default());

    receiver.execute("delete from ledger where op = 'op-1'").await;
    expected.lost = ids(&["op-1"]);
    assert_eq!(check(sender, receiver).await, expected);

    receiver.execute("insert into ledger (op, total) values ('op-2', 2)").await;
    expected.doubled = ids(&["op-2"]);
    assert_eq!(check(sender, receiver).await, expected);

    receiver.execute("update ledger set id = 14 - id where op in ('op-5', 'op-7')").await;
    expected.out_of_order = ids(&["op-7"]);
    assert_eq!(check(sender, receiver).await, expected);

    park(receiver, "op-1").await;
    expected.healthy_parked = ids(&["op-1"]);
    assert_eq!(check(sender, receiver).await, expected);

    receiver
        .execute(
            "insert into ledger (op, total) values ('no', 0), ('void', 0);
             update ledger set total = 30 where op = 'op-3'",
        )
        .await;
    expected.unintended = ids(&["no", "op-3", "void"]);
    assert_eq!(check(sender, receiver).await, expected);
}
