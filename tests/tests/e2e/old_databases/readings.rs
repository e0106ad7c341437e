//! What the commands printed about each record when it was dumped, and must print for ever.
//!
//! A later version may add fields. It may not drop or change one.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use futures_util::{StreamExt, stream};
use onceward_tests::http_client;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::shop::{LABELS, NAME, Shop};
use super::story::Secrets;

const READINGS: &str = "readings.jsonl";
const SECRETS: &str = "secrets.json";

#[derive(Serialize, Deserialize)]
struct Reading {
    command: Vec<String>,
    status: i32,
    /// A value for each line.
    prints: Vec<Value>,
}

pub(super) async fn record(shop: &Shop, secrets: &Secrets, folder: &Path) {
    let mut readings = Vec::new();
    // With `only`, just those fields: the others depend on the time, or are in another reading.
    let mut read = async |command: &[&str], only: &[&str]| {
        // The audit rightly objects to the operation that has no agreement.
        let status = i32::from(command[0] == "audit");
        let mut prints = lines(shop, command, status).await;
        let whole = prints.clone();
        for line in prints.iter_mut().filter(|_| !only.is_empty()) {
            *line = only.iter().map(|field| (*field, line[field].take())).collect();
        }
        let command = command.iter().map(|&it| it.into()).collect();
        readings.push(Reading { command, status, prints });
        whole
    };
    read(&["status"], &["service", "outbox", "errors", "pauses"]).await;
    read(&["audit", "--since", "2000-01-01"], &["ok", "examined", "broken", "violations"]).await;
    for command in ["decisions", "agreement export", "token list", "errors groups"] {
        read(&command.split(' ').collect::<Vec<_>>(), &[]).await;
    }
    read(&["ops", "list", "--service", LABELS], &[]).await;
    read(&["jobs", "list"], &["key", "decision", "by", "filter", "matched", "changed"]).await;
    read(&["inbox", "list"], &[]).await;
    read(&["trace", NAME, "charge-201"], &["sender", "id", "type", "caused"]).await;
    read(&["errors", "export", "--state", "all"], &["key", "body_base64"]).await;

    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    for operation in read(&["ops", "list"], &["id"]).await {
        read(&["ops", "show", &text(&operation["id"])], &[]).await;
    }
    for record in read(&["errors", "list", "--state", "all"], &["key"]).await {
        read(&["errors", "show", &record["key"].to_string()], &[]).await;
    }
    // `inbox list` has only those that are settled.
    let known = sqlx::query_as(
        "select sender, id from onceward.inbox union select sender, id from onceward.deferred
         union select sender, id from onceward.error_record where identified
         union select sender, 'forgotten' from onceward.purge_mark",
    );
    let known: Vec<(String, String)> = known.fetch_all(shop.pool()).await.unwrap();
    for (sender, id) in BTreeSet::from_iter(known) {
        read(&["inbox", "show", &sender, &id], &[]).await;
    }

    // The time that is shown for a replay which its job holds depends on when one looks.
    for record in readings.iter_mut().flat_map(|it| &mut it.prints) {
        if record["type"] == "order.paced" {
            record.as_object_mut().unwrap().remove("replay_at");
        }
    }

    let lines = readings.iter().map(|reading| serde_json::to_string(reading).unwrap() + "\n");
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join(READINGS), lines.collect::<String>()).unwrap();
    fs::write(folder.join(SECRETS), format!("{:#}\n", json!(secrets))).unwrap();
}

pub(super) async fn compare(shop: &Shop, folder: &Path) {
    let text = fs::read_to_string(folder.join(READINGS)).unwrap();
    let readings: Vec<Reading> = text.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let changes = stream::iter(&readings).map(async |Reading { command, status, prints }| {
        let words: Vec<_> = command.iter().map(String::as_str).collect();
        let now = lines(shop, &words, *status).await;
        changes(&command.join(" "), &json!(prints), &json!(now))
    });
    let changes: Vec<String> = changes.buffered(2).concat().await;
    assert!(changes.is_empty(), "{} reads differently:\n{}", folder.display(), changes.join("\n"));

    let secrets = serde_json::from_slice(&fs::read(folder.join(SECRETS)).unwrap()).unwrap();
    let shown = readings.iter().filter(|it| it.command.starts_with(&["ops".into(), "show".into()]));
    download_payloads(shop, &secrets, shown.map(|it| &it.prints[0])).await;
}

async fn lines(shop: &Shop, command: &[&str], status: i32) -> Vec<Value> {
    shop.cli(&[command, &["--json"]].concat()).await.exited(status).json_lines()
}

/// Only the console gives an operation's payload, so this tries the tokens too.
async fn download_payloads(
    shop: &Shop,
    secrets: &Secrets,
    operations: impl Iterator<Item = &Value>,
) {
    let (server, client) = (shop.start("serve").await, http_client());
    let get = async |path: &str, token: &str| {
        client.get(server.url(path)).bearer_auth(token).send().await.unwrap()
    };
    for operation in operations.filter(|it| it["erased"] == false) {
        let id = operation["id"].as_str().unwrap();
        let query = url::form_urlencoded::Serializer::new(String::new())
            .extend_pairs([("sender", NAME), ("id", id)])
            .finish();
        let payload = get(&format!("/operation/payload?{query}"), &secrets.reader).await;
        let hash = hex::encode(Sha256::digest(payload.bytes().await.unwrap()));
        assert_eq!(operation["sha256"], hash, "the payload of {id}");
    }
    assert_eq!(get("/v1/status", &secrets.revoked).await.status(), 401);
    let login = client.get(server.url(&secrets.link)).send().await.unwrap();
    assert!(login.headers().contains_key("set-cookie"), "the login link: {login:?}");
}

fn changes(place: &str, then: &Value, now: &Value) -> Vec<String> {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => (then.iter())
            .flat_map(|(field, then)| match now.get(field) {
                Some(now) => changes(&format!("{place}.{field}"), then, now),
                None => vec![format!("{place}.{field} is gone")],
            })
            .collect(),
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            (then.iter().zip(now))
                .enumerate()
                .flat_map(|(index, (then, now))| changes(&format!("{place}[{index}]"), then, now))
                .collect()
        }
        _ if then == now => Vec::new(),
        _ => vec![format!("{place} was {then}, and is {now}")],
    }
}

#[test]
fn a_new_field_is_no_change_but_all_else_is() {
    let then = json!({"a": [{"b": null}]});
    let since = |now| changes("it", &then, &now);
    assert_eq!(since(json!({"a": [{"b": null, "c": 1}], "d": 2})), [""; 0]);
    assert_eq!(since(json!({"a": [{}]})), ["it.a[0].b is gone"]);
    assert_eq!(since(json!({"a": [{"b": 1}]})), ["it.a[0].b was null, and is 1"]);
    assert_eq!(since(json!({"a": []})), [r#"it.a was [{"b":null}], and is []"#]);
}
