//! A 4xx after an unknown outcome is no proof of a rejection, and a wrong one can be corrected.

use std::collections::HashSet;

use onceward_tests::{Answer, HttpServer, each};
use serde_json::{Value, json};

use crate::http_destinations::{charging, key, posts, stop};

#[tokio::test]
async fn after_a_lost_answer_only_a_402_or_a_stored_answer_proves_a_rejection() {
    let mut seen = HashSet::new();
    let api = HttpServer::start(move |request| match key(request) {
        id if seen.insert(id.to_owned()) => Answer::drop_connection(),
        "stored" => Answer::status(400).header("Idempotent-Replayed", "true").body("[1]"),
        "fresh" => Answer::status(400).header("Idempotent-Replayed", "false").body("[1]"),
        status => Answer::status(status.parse().unwrap()).body("[1]"),
    })
    .await;
    let ids = ["402", "stored", "422", "fresh", "401"];
    let (_relay, sender) = charging(&api, "replay = 'idempotent'", &ids).await;
    for id in ["402", "stored"] {
        assert_eq!(sender.wait_for_state(id, "rejected").await["result"], json!([1]));
    }
    for (id, outcome) in [("422", "rejected"), ("fresh", "rejected"), ("401", "refused")] {
        let delivery = sender.wait_for_state(id, "uncertain").await;
        assert_eq!(stop(&delivery), json!(["refused", ["unknown", outcome]]));
        assert_eq!(delivery["result"], Value::Null);
    }
    assert_eq!(api.requests().len(), 2 * ids.len());
    sender.cli(&["audit"]).await.success();
}

#[tokio::test]
async fn a_rejected_repeat_is_asked_about_at_the_status_url() {
    let mut posted = Vec::new();
    let api = HttpServer::start(move |request| {
        if request.method == "POST" {
            let is_repeat = posted.iter().any(|id| id == key(request));
            posted.push(key(request).to_owned());
            return if is_repeat { Answer::status(422) } else { Answer::drop_connection() };
        }
        // The first request for `slow` takes effect only after its repeat has been rejected.
        let is_applied = posted.iter().filter(|id| *id == "slow").count() == 2;
        match request.path.ends_with("slow") && is_applied {
            true => Answer::status(200).body("\"ch_7\""),
            false => Answer::status(404),
        }
    })
    .await;
    let terms = format!("replay = 'idempotent'\nstatus_url = '{}'", api.url("/charges/{id}"));
    let (_relay, sender) = charging(&api, &terms, &["slow", "unseen"]).await;
    assert_eq!(sender.wait_for_state("slow", "completed").await["result"], "ch_7");
    let unseen = sender.wait_for_state("unseen", "uncertain").await;
    assert_eq!(stop(&unseen), json!(["refused", ["unknown", "rejected"]]));
    assert_eq!(posts(&api).len(), 4);
    sender.cli(&["audit"]).await.success();
}

#[tokio::test]
async fn a_status_that_may_pass_is_tried_again_where_a_repeat_is_safe() {
    let answers = [423, 424, 499, 201].map(Answer::status);
    let api = HttpServer::answering(answers).await;
    let (_relay, sender) = charging(&api, "replay = 'idempotent'", &["ch-1"]).await;
    let delivery = sender.wait_for_state("ch-1", "completed").await;
    assert_eq!(stop(&delivery), json!([null, ["unknown", "unknown", "unknown", "completed"]]));
}

#[tokio::test]
async fn a_person_corrects_a_wrong_rejection_and_on_outcome_is_told() {
    let api = HttpServer::answering([Answer::status(422).body("\"duplicate\"")]).await;
    let terms = "on_outcome = 'card.charged'
        [receive.'card.charged']\nsql = 'insert into outcomes (outcome) values ($2)'";
    let (_relay, sender) = charging(&api, terms, &["wrong", "right"]).await;
    sender.wait_for_deliveries("rejected", 2).await;

    sender.cli(&["ops", "resolve", "wrong", "--as", "applied", "--note", "ch_7"]).await.success();
    let corrected = sender.delivery("wrong").await;
    assert_eq!([&corrected["state"], &corrected["reason"]], ["completed", "by_hand"]);
    assert_eq!(each(&corrected["decisions"], "action"), ["resolve as applied"]);
    assert_eq!(sender.delivery("right").await["state"], "rejected");

    sender.execute("create table outcomes (n serial, outcome jsonb)").await;
    let _consumer = sender.start("consume").await;
    sender.wait_for_deliveries("completed", 1 + 3).await;
    let outcomes =
        "select jsonb_agg(jsonb_build_array(outcome->'state', outcome->'result') order by n)
        from outcomes where outcome->>'id' = 'wrong'";
    let outcomes: Value = sqlx::query_scalar(outcomes).fetch_one(sender.pool()).await.unwrap();
    assert_eq!(outcomes, json!([["rejected", "duplicate"], ["completed", null]]));
    assert_eq!(api.requests().len(), 2);
    sender.cli(&["audit"]).await.success();
}
