//! The owner's rule, row by row: a real relay against a scripted receiver.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::ensure;
use onceward_tests::{
    Asked, FakeReceiver, KIND, Service, between, each, eventually, eventually_eq,
};
use serde_json::{Value, json};

use crate::ONCEWARD;

/// No check comes unless a test asks for one.
const PATIENT: &str = "timeout = '1h'\nbackoff_min = '20ms'\nbackoff_max = '100ms'\n";
const IMPATIENT: &str = "timeout = '300ms'\nbackoff_min = '20ms'\nbackoff_max = '100ms'\n";

fn state(state: &str) -> Value {
    json!({"state": state})
}

fn silence(_: &Asked) -> Value {
    Value::Null
}

/// Says something that is not an attempt's first answer, and returns the delivery once it is logged.
async fn say_late(fake: &FakeReceiver, attempt: &Asked, answer: &str) -> Value {
    fake.say(&[(attempt, state(answer))]).await;
    eventually(&format!("{answer} is in the log"), async || {
        let delivery = fake.sender.delivery(&attempt.id).await;
        ensure!(each(&delivery["late"], "answer").contains(&answer), "{delivery:#}");
        Ok(delivery)
    })
    .await
}

/// Asserts that a delivery stops after one attempt.
async fn stops(sender: &Service, id: &str, state: &str, reason: &str) -> Value {
    let delivery = sender.wait_for_state(id, state).await;
    assert_eq!(delivery["reason"], reason, "{delivery:#}");
    assert_eq!(each(&delivery["attempts"], "at").len(), 1, "{delivery:#}");
    delivery
}

#[tokio::test]
async fn a_result_is_stored_only_if_it_is_for_our_fingerprint() {
    let fake = FakeReceiver::start(ONCEWARD, PATIENT, silence).await;
    fake.sender.enqueue_many(KIND, 1..=2).await;
    let (one, two) = (fake.attempt("op-1", 1).await, fake.attempt("op-2", 1).await);
    fake.say(&[
        (&one, json!({"state": "completed", "sha256": two.sha256})),
        (&one, json!({"state": "completed", "type": "order.amend"})),
        (&two, json!({"state": "rejected", "result": "credit limit"})),
    ])
    .await;
    assert_eq!(fake.sender.wait_for_state("op-2", "rejected").await["result"], "credit limit");
    assert_eq!(fake.sender.delivery("op-1").await["state"], "sent");

    fake.say(&[(&one, json!({"state": "completed", "result": {"invoice": 7}}))]).await;
    let delivery = fake.sender.wait_for_state("op-1", "completed").await;
    assert_eq!(delivery["result"], json!({"invoice": 7}));
    assert_eq!(each(&delivery["attempts"], "sha256"), [&one.sha256]);
}

#[tokio::test]
async fn only_the_answer_to_its_own_request_for_a_tombstone_makes_a_resolve_final() {
    let fake = FakeReceiver::start(ONCEWARD, PATIENT, silence).await;
    fake.sender.enqueue_many(KIND, 1..=2).await;
    let (one, two) = (fake.attempt("op-1", 1).await, fake.attempt("op-2", 1).await);
    fake.sender.cli(&["ops", "resolve", "op-1", "--as", "applied"]).await.success();
    let request = fake.asked(1, |asked| asked.check.is_some()).await.remove(0);

    // The notice of a discard, which the receiver may yet take back.
    fake.say(&[(&one, state("cancelled")), (&two, state("rejected"))]).await;
    fake.sender.wait_for_state("op-2", "rejected").await;
    assert_eq!(fake.sender.delivery("op-1").await["reason"], "resolving");

    fake.say(&[(&request, state("cancelled"))]).await;
    assert_eq!(fake.sender.wait_for_state("op-1", "completed").await["reason"], "by_hand");
}

#[tokio::test]
async fn parked_held_and_too_old_stop_at_once_and_a_late_result_still_wins() {
    let fake = FakeReceiver::start(ONCEWARD, PATIENT, |asked| match asked.id.as_str() {
        "held" => state("held"),
        reason => json!({"state": "parked", "reason": reason, "error": "see the error store"}),
    })
    .await;
    let cases = [
        ("invalid", "failed", "parked"),
        ("conflict", "failed", "parked"),
        ("held", "failed", "held"),
        ("too_old", "uncertain", "too_old"),
    ];
    for (id, stopped, reason) in cases {
        fake.sender.enqueue(KIND, id, "{}").await;
        stops(&fake.sender, id, stopped, reason).await;
    }
    let status = fake.sender.json(&["status"]).await;
    assert_eq!([&status["outbox"]["failed"], &status["outbox"]["uncertain"]], [3, 1]);

    for id in ["invalid", "too_old"] {
        let attempt = fake.attempt(id, 1).await;
        fake.say(&[(&attempt, json!({"state": "completed", "result": 7}))]).await;
        for answer in ["transient", "rejected"] {
            let delivery = say_late(&fake, &attempt, answer).await;
            assert_eq!(json!([delivery["state"], delivery["result"]]), json!(["completed", 7]));
        }
    }
}

#[tokio::test]
async fn a_transient_failure_is_retried_with_backoff_until_the_budget_is_spent() {
    let terms = "timeout = '1h'\nmax_attempts = 4\nbackoff_min = '200ms'\nbackoff_max = '400ms'";
    let fake = FakeReceiver::start(ONCEWARD, terms, |asked| match asked.attempt {
        1 => json!({"state": "transient", "reason": "no_handler"}),
        3 => json!({"state": "transient", "retry_after_ms": 1500}),
        _ => state("transient"),
    })
    .await;
    fake.sender.enqueue(KIND, "op-1", "{}").await;
    let delivery = fake.sender.wait_for_state("op-1", "failed").await;
    let attempts = &delivery["attempts"];
    assert_eq!(delivery["reason"], "exhausted");
    assert_eq!(each(attempts, "outcome"), ["transient"; 4]);
    assert_eq!(each(attempts, "reason"), ["", "transient", "transient", "transient"]);
    for (place, least) in [100, 200, 1500].into_iter().enumerate() {
        let wait = between(&attempts[place]["ended_at"], &attempts[place + 1]["at"]);
        assert!(wait >= Duration::from_millis(least), "{delivery:#}");
    }
}

#[tokio::test]
async fn the_wait_stays_within_the_cap_however_high_the_attempt_number() {
    let fake = FakeReceiver::start(ONCEWARD, "timeout = '1h'", |_| state("transient")).await;
    let (sender, numbers) = (&fake.sender, [31, 64, 310, i32::MAX]);
    sender
        .execute(&format!(
            "select onceward.enqueue('{}', '{KIND}', n::text, '{{}}', not_before => now() + '1 day')
             from unnest(array{numbers:?}) n",
            sender.name()
        ))
        .await;
    eventually_eq("all are routed", 4, async || sender.count("onceward.delivery").await).await;
    sender
        .execute(
            "update onceward.delivery d set attempt = o.id::int - 1, due_at = now()
             from onceward.operation o where o.key = d.operation",
        )
        .await;
    let mut waits = HashSet::new();
    for number in numbers {
        fake.attempt(&number.to_string(), number.into()).await;
        let delivery = sender.wait_for_state(&number.to_string(), "pending").await;
        let wait = between(&delivery["attempts"][0]["ended_at"], &delivery["due_at"]);
        assert!((1800..=3600).contains(&wait.as_secs()), "{delivery:#}");
        waits.insert(wait);
    }
    assert!(waits.len() > 1, "there is no jitter");
}

#[tokio::test]
async fn a_wait_that_would_end_past_the_deadline_stops_now() {
    let asks_for_two_hours = |_: &Asked| json!({"state": "transient", "retry_after_ms": 7_200_000});
    let terms = format!("{PATIENT}deadline = '1h'");
    let fake = FakeReceiver::start(ONCEWARD, &terms, asks_for_two_hours).await;
    fake.sender.enqueue(KIND, "op-1", "{}").await;
    stops(&fake.sender, "op-1", "failed", "deadline").await;
}

#[tokio::test]
async fn silence_is_checked_in_progress_is_waited_for_and_only_absence_is_replayed() {
    let mut checks = 0;
    let fake = FakeReceiver::start(ONCEWARD, IMPATIENT, move |asked| {
        checks += i32::from(asked.check.is_some());
        match (asked.attempt, asked.check) {
            (1, None) => Value::Null,
            (1, _) if checks <= 3 => state("in_progress"),
            (1, _) => state("absent"),
            _ => state("completed"),
        }
    })
    .await;
    fake.sender.enqueue(KIND, "op-1", "{}").await;
    let delivery = fake.sender.wait_for_state("op-1", "completed").await;
    let (attempts, checks) = (&delivery["attempts"], &delivery["checks"]);
    assert_eq!(attempts[0]["outcome"], "unknown", "a timeout is no failure");
    assert_eq!(each(attempts, "reason"), ["", "absent"]);
    assert_eq!(each(checks, "answer")[..2], ["in_progress", "absent"]);
    assert_eq!(checks[0]["times"], 3);
    assert!(between(&checks[1]["at"], &attempts[1]["at"]) > Duration::ZERO);

    let first = fake.attempt("op-1", 1).await;
    for asked in fake.asked(6, |_| true).await {
        assert_eq!(
            (&asked.id, &asked.kind, &asked.sha256),
            (&first.id, &first.kind, &first.sha256)
        );
        assert_eq!(between(&asked.first_sent, &attempts[0]["at"]), Duration::ZERO);
    }
}

#[tokio::test]
async fn absence_proves_nothing_so_stopping_on_it_is_uncertain_until_a_failure_is_heard() {
    let absent = |asked: &Asked| asked.check.map_or(Value::Null, |_| state("absent"));
    let fake = FakeReceiver::start(ONCEWARD, &format!("{IMPATIENT}max_attempts = 1"), absent).await;
    fake.sender.enqueue(KIND, "op-1", "{}").await;
    stops(&fake.sender, "op-1", "uncertain", "exhausted").await;

    let attempt = fake.attempt("op-1", 1).await;
    assert_eq!(say_late(&fake, &attempt, "transient").await["state"], "failed");
}

/// A sender that is restored can get the answer to a check that it no longer knows of.
#[tokio::test]
async fn an_answer_to_a_forgotten_check_ends_the_attempt_in_the_log() {
    let fake = FakeReceiver::start(ONCEWARD, "backoff_min = '20ms'", silence).await;
    fake.sender.enqueue(KIND, "op-1", "{}").await;
    let question = Asked { check: Some(7), ..fake.attempt("op-1", 1).await };
    fake.say(&[(&question, state("absent"))]).await;
    fake.attempt("op-1", 2).await;
    assert_eq!(fake.sender.delivery("op-1").await["attempts"][0]["outcome"], "unknown");
    fake.sender.cli(&["audit"]).await.success();
}

#[tokio::test]
async fn an_answer_to_an_earlier_attempt_is_logged_and_starts_nothing_unless_it_is_a_result() {
    let fails_once =
        |asked: &Asked| if asked.attempt == 1 { state("transient") } else { Value::Null };
    let fake = FakeReceiver::start(ONCEWARD, PATIENT, fails_once).await;
    fake.sender.enqueue(KIND, "op-1", "{}").await;
    fake.attempt("op-1", 2).await;
    let first = fake.attempt("op-1", 1).await;
    for answer in ["transient", "absent", "parked", "held"] {
        let delivery = say_late(&fake, &first, answer).await;
        assert_eq!(delivery["state"], "sent", "after {answer}");
        assert_eq!(each(&delivery["attempts"], "outcome"), ["transient", "sent"]);
    }
    assert_eq!(say_late(&fake, &first, "completed").await["state"], "completed");
}

#[tokio::test]
async fn a_stopped_delivery_is_still_asked_about_but_never_replayed() {
    let mut checks = 0;
    let fake = FakeReceiver::start(ONCEWARD, IMPATIENT, move |asked| {
        checks += i32::from(asked.check.is_some());
        state(["parked", "parked", "absent", "transient", "completed"][checks.min(4) as usize])
    })
    .await;
    fake.sender.enqueue(KIND, "op-1", "{}").await;
    let delivery = fake.sender.wait_for_state("op-1", "completed").await;
    assert_eq!(each(&delivery["attempts"], "at").len(), 1, "{delivery:#}");
    assert_eq!(each(&delivery["checks"], "answer").len(), 4, "{delivery:#}");
}

#[tokio::test]
async fn reconcile_waits_for_the_answer_about_a_stopped_delivery_and_not_only_for_the_question() {
    let parks = |asked: &Asked| asked.check.map_or(state("parked"), |_| Value::Null);
    let fake = FakeReceiver::start(ONCEWARD, PATIENT, parks).await;
    fake.sender.enqueue(KIND, "op-1", "{}").await;
    stops(&fake.sender, "op-1", "failed", "parked").await;
    let reconcile = async {
        let mut command = fake.sender.command(&["reconcile", "--wait"]);
        command.env("PGAPPNAME", "reconcile");
        assert!(tokio::process::Command::from(command).output().await.unwrap().status.success());
        fake.sender.delivery("op-1").await
    };
    let answer_slowly = async {
        let question = fake.asked(1, |asked| asked.check.is_some()).await.remove(0);
        // The command ends its session when it exits, so each new statement shows that it waits.
        let latest = "select max(query_start)::text from pg_stat_activity
            where datname = current_database() and application_name = 'reconcile'";
        let mut seen = HashSet::new();
        eventually("the command has looked several times", async || {
            let at: Option<String> =
                sqlx::query_scalar(latest).fetch_one(fake.sender.pool()).await?;
            seen.extend(at);
            ensure!(seen.len() > 3);
            Ok(())
        })
        .await;
        fake.say(&[(&question, state("completed"))]).await;
    };
    assert_eq!(tokio::join!(reconcile, answer_slowly).0["state"], "completed");
}

#[tokio::test]
async fn a_lost_check_about_a_patient_type_does_not_hold_up_a_hasty_one() {
    let mut fake = FakeReceiver::start(ONCEWARD, PATIENT, silence).await;
    fake.relay.terminate().await;
    fake.send_with(&format!("{PATIENT}[send.hasty]\nto = ['{}']\n{IMPATIENT}", fake.name()));
    let _relay = fake.sender.start("relay").await;
    fake.sender.enqueue(KIND, "patient", "{}").await;
    fake.attempt("patient", 1).await;
    fake.sender.cli(&["reconcile"]).await.success();
    fake.asked(1, |asked| asked.check.is_some()).await;

    fake.sender.enqueue("hasty", "hasty", "{}").await;
    fake.asked(1, |asked| asked.check.is_some() && asked.id == "hasty").await;
}

#[tokio::test]
async fn checks_take_the_least_recently_asked_first_and_a_superseded_one_still_counts() {
    let mut fake = FakeReceiver::start(ONCEWARD, PATIENT, silence).await;
    fake.sender.enqueue_many(KIND, 1..=600).await;
    fake.asked(600, |_| true).await;
    fake.relay.terminate().await;
    assert_eq!(fake.sender.json(&["reconcile"]).await["to_check"], 600);
    fake.send_with(IMPATIENT);
    let _relays = tokio::join!(fake.sender.start("relay"), fake.sender.start("relay"));

    let number = fake.asked(1, |asked| asked.check.is_some()).await[0].check;
    let first = fake.asked(1, |asked| asked.check == number).await;
    let second = fake.asked(1, |asked| asked.check == number.map(|number| number + 1)).await;
    let ids: HashSet<_> = first.iter().chain(&second).map(|asked| &asked.id).collect();
    assert_eq!((first.len(), ids.len()), (500, 600));

    let answers: Vec<_> = first.iter().map(|asked| (asked, state("completed"))).collect();
    fake.say(&answers).await;
    fake.sender.wait_for_deliveries("completed", 500).await;
}
