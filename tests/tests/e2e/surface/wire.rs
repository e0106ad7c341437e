//! What travels between services, written for one operation that has every optional part.

use std::time::Duration;

use onceward_protocol::envelope::Envelope;
use onceward_protocol::identity::{Fingerprint, Hash};
use onceward_protocol::outcome::Outcome;
use onceward_protocol::receipt::{
    self, Answer, Check, Database, Origin, Question, Reason, Receipt, Receipts, Status,
};
use onceward_protocol::result::StoredResult;
use onceward_protocol::{Time, names, pack};
use serde::Serialize;
use serde_json::Value;
use strum::VariantNames;

use super::{Facts, leaves};

const PAYLOAD: &[u8] = br#"{"total": 12}"#;

pub(super) fn facts() -> Facts {
    let at: Time = "2026-01-02T03:04:05.678901Z".parse().unwrap();
    let fingerprint = Fingerprint { kind: "order.submit".into(), sha256: Hash::of(PAYLOAD) };
    let result = StoredResult { json: "7".into(), cut: true };
    let mut facts = Facts::new();

    let envelope = Envelope {
        sender: "orders".into(),
        id: "order-014".into(),
        fingerprint: fingerprint.clone(),
        attempt: Some(3),
        first_sent: Some(at),
        enqueued: Some(at),
        sender_owns_retries: true,
        despite_age: true,
        reopens: 2,
    };
    add(&mut facts, "operation", &envelope.write("application/json"));
    let mut properties = onceward_protocol::envelope::persistent("orders", "t", "text/plain");
    properties.set_header("tenant", "acme");
    let member =
        |follows| pack::Member { properties: properties.clone(), body: vec![255], follows };
    let (properties, body) = pack::write("orders", &[member(false), member(true)]);
    add(&mut facts, "pack", &properties);
    facts.insert(format!("pack body = {}", hex::encode(body)));

    let origin = Some(Origin { incarnation: "7f3a-91c2".into(), at });
    let (id, sender) = (envelope.id, envelope.sender);
    let question = Question {
        id: id.clone(),
        fingerprint: fingerprint.clone(),
        attempt: 3,
        first_sent: at,
        reopens: 2,
    };
    let (v, deliveries) = (receipt::VERSION, vec![question]);
    add(
        &mut facts,
        "check",
        &Check { v, check: 17, sender, deliveries, origin: origin.clone(), is_copy: true },
    );

    let answer = Answer {
        result: Some(result.clone()),
        reason: Some(Reason::Transient),
        error: Some("stock locked".into()),
        retry_after: Some(Duration::from_secs(2)),
        ..Status::Transient.into()
    };
    let mut only = Receipt::new(&id, &fingerprint, 3, answer);
    only.restored = true;
    let receipts = Receipts {
        v,
        receiver: "billing".into(),
        check: Some(17),
        inbox_window_seconds: Some(60),
        database: Some(Database { lineage: "7f3a".into(), incarnation: "7f3a-91c2".into() }),
        origin,
        packs: Some([("t".to_owned(), 256)].into()),
        receipts: vec![only],
    };
    add(&mut facts, "receipts", &receipts);

    let outcome = Outcome {
        id: &id,
        kind: "card.charge",
        destination: "https://pay.example",
        state: "uncertain",
        attempts: 3,
        reason: Some("exhausted"),
        detail: Some("503"),
        status: Some(503),
    };
    let outcome: Value = serde_json::from_slice(&outcome.write(Some(&result), PAYLOAD)).unwrap();
    add(&mut facts, "outcome", &outcome);

    let words: [(&str, &[&str]); 5] = [
        ("receipt state", Status::VARIANTS),
        ("receipt reason", Reason::VARIANTS),
        ("type", &[receipt::CHECK_TYPE, receipt::CANCEL_TYPE, receipt::RECEIPTS_TYPE, pack::TYPE]),
        ("header", &[receipt::DOUBT_SINCE, receipt::DOUBT_UNTIL, receipt::MAYBE_SENT_SINCE]),
        ("exchange", &[names::TOPIC_EXCHANGE]),
    ];
    for (what, words) in words {
        facts.extend(words.iter().map(|word| format!("{what} {word}")));
    }
    facts.extend(names::own_queues("SERVICE").map(|name| format!("queue {name}")));
    facts
}

fn add(facts: &mut Facts, name: &str, message: &impl Serialize) {
    let message = serde_json::to_value(message).unwrap();
    let given = leaves("", &message).into_iter().filter(|(_, value)| !value.is_null());
    facts.extend(given.map(|(path, value)| format!("{name} {path} = {value}")));
}
