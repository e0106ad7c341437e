//! A short chaos run, and proof that the checkers can fail. `scripts/check-slow` has the short run of
//! the payments scenario.

use onceward_tests::chaos::{self, Plan, Scenario};
use onceward_tests::checker::payments::Evidence;
use onceward_tests::checker::{Effect, Expected, INTENTIONS, Intention, Violations, check};
use onceward_tests::{Pair, Service};

use crate::ONCEWARD;

#[tokio::test(flavor = "multi_thread")]
async fn every_kind_of_fault_loses_doubles_reorders_and_parks_nothing() {
    let (operations, faults, scenario) = (15_000, 21, Scenario::Single);
    let plan = Plan { operations, faults, seed: 1, scenario, one_broker: true, python: false };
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

/// Rows for these IDs, each with the amount that its order has.
fn ledger(ops: &str) -> Vec<Effect> {
    let total = |op: &str| op.split('-').nth(1)?.parse().ok();
    let row = |(id, op): (i64, &str)| Effect { id, op: op.to_owned(), total: total(op) };
    (1..).zip(ops.split_whitespace()).map(row).collect()
}

/// A run without a flaw. Orders 1 and 2 share a key, 3 and 7 are ungrouped, and the card of 20 is declined.
fn flawless_payments() -> Evidence {
    let order = |total: i32| Intention {
        op: format!("op-{total}"),
        total,
        expected: Expected::Applied,
        ordering_key: [1, 2].contains(&total).then(|| "key".to_owned()),
        position: total.into(),
        is_grouped: ![3, 7].contains(&total),
    };
    Evidence {
        charge_every: 4,
        receiver_added_after: Some(5),
        intentions: [0, 1, 2, 3, 4, 7, 20].map(order).into(),
        billing: ledger("op-0 op-1 op-2 op-3 op-4 op-7 op-20"),
        outcomes: ledger("op-0-charge-completed op-4-charge-completed op-20-charge-rejected"),
        shipping: ledger("op-1-shipment op-2-shipment op-7-copy"),
        endpoint: ledger("op-0-charge op-0-fee op-2-label op-4-charge"),
        ..Evidence::default()
    }
}

#[test]
fn the_payments_checker_finds_each_violation_that_is_planted() {
    let judge = |plant: &dyn Fn(&mut Evidence)| {
        let mut evidence = flawless_payments();
        plant(&mut evidence);
        let violations = evidence.judge();
        let found =
            violations.named().map(|(kind, ids)| ids.iter().map(move |id| format!("{kind}: {id}")));
        Vec::from_iter(found.into_iter().flatten()).join(", ")
    };
    assert_eq!(judge(&|_| ()), "");

    let places: [fn(&mut Evidence) -> &mut Vec<Effect>; 4] =
        [|it| &mut it.billing, |it| &mut it.outcomes, |it| &mut it.shipping, |it| &mut it.endpoint];
    for place in places {
        for (row, effect) in place(&mut flawless_payments()).iter().enumerate() {
            let op = &effect.op;
            assert_eq!(judge(&|it| drop(place(it).remove(row))), format!("lost: {op}"));
            assert_eq!(judge(&|it| place(it).push(effect.clone())), format!("doubled: {op}"));
            assert_eq!(judge(&|it| place(it)[row].total = Some(99)), format!("unintended: {op}"));
        }
    }

    let declined_card_is_charged = judge(&|it| it.endpoint.extend(ledger("op-20-charge")));
    assert_eq!(declined_card_is_charged, "unintended: op-20-charge");
    let false_outcome = judge(&|it| it.outcomes.extend(ledger("op-4-charge-rejected")));
    assert_eq!(false_outcome, "unintended: op-4-charge-rejected");
    assert_eq!(judge(&|it| it.parked = ids(&["op-4-charge"])), "healthy parked: op-4-charge");
    assert_eq!(judge(&|it| it.shipping.extend(ledger("op-3-copy"))), "", "it was routed late");
    assert_eq!(judge(&|it| it.receiver_added_after = None), "unintended: op-7-copy");

    let overtaken = |undone: &[&str]| {
        judge(&|it| {
            it.shipping = ledger("op-2-shipment op-1-shipment op-7-copy");
            it.undone = ids(undone).into_iter().collect();
        })
    };
    assert_eq!(overtaken(&["op-4"]), "out of order: op-2-shipment");
    assert_eq!(overtaken(&["op-1"]), "", "a restore of billing excuses the order");
    assert_eq!(overtaken(&["op-1-shipment"]), "", "a restore of shipping excuses the order");
}
