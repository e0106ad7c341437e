//! Messages that share a transaction.

use onceward_tests::{Amqp, BOOK, KIND, Pair, properties};

use crate::ONCEWARD;

/// A pair whose ledger shows which transaction wrote each row.
async fn grouping() -> Pair {
    let pair = Pair::new(ONCEWARD).await;
    pair.receiver
        .execute("alter table ledger add xact text default pg_current_xact_id()::text")
        .await;
    pair.receive_with(BOOK, "group = 16");
    pair
}

#[tokio::test]
async fn members_share_a_transaction_and_each_has_its_own_result() {
    let pair = grouping().await;
    let _workers = pair.start().await;
    pair.enqueue(1..=400).await;
    pair.completed(400).await;

    let transactions = "(select count(*) as members from ledger group by xact) t";
    assert!(pair.receiver.count(transactions).await < 400);
    assert_eq!(pair.receiver.count(&format!("{transactions} where members > 16")).await, 0);
    for operation in pair.sender.json_lines(&["ops", "list", "--limit", "40"]).await {
        let (id, row) = (operation["id"].as_str().unwrap(), &operation["deliveries"][0]["result"]);
        assert_eq!(
            pair.receiver.count(&format!("ledger where op = '{id}' and id = {row}")).await,
            1
        );
    }
}

#[tokio::test]
async fn poison_and_twins_in_a_group_cost_the_other_members_nothing() {
    let pair = grouping().await;
    let receiver = &pair.receiver;
    receiver.cli(&["topology"]).await.success();
    let message = |n: u32| {
        let body = if n.is_multiple_of(40) { r#"{"total": "poison"}"# } else { r#"{"total": 1}"# };
        (properties("shop", KIND, &format!("m-{n}")), body)
    };
    let twice_if = |n: u32| std::iter::repeat_n(message(n), if n % 40 == 7 { 2 } else { 1 });
    let amqp = Amqp::connect(receiver.amqp_url()).await;
    amqp.publish_all(&receiver.queue(), KIND, (1..=200).flat_map(twice_if)).await;
    let _consumer = receiver.start("consume").await;

    receiver.wait_for_effects(195).await;
    receiver.wait_for_errors(5).await;
    let records = receiver.json_lines(&["errors", "list", "--state", "all"]).await;
    assert_eq!(records.iter().map(|record| &record["failure_count"]).collect::<Vec<_>>(), [1; 5]);
}
