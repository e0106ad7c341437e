//! Files as people save them: `send --lines`, payload files and the configuration.

use onceward_testkit::{Sent, enqueued};
use onceward_tests::{KIND, Output, Service, assert_contains};
use serde_json::json;

use crate::ONCEWARD;

const FIRST: &str =
    r#"{"type": "a", "id": "17", "payload": {"name": "Zoë 🦀 }\"", "total": 1.50}}"#;
const SECOND: &str = r#"{"type": "a", "id": "123456789012345678901234", "payload": null}"#;

async fn service() -> Service {
    Service::new(ONCEWARD, "orders").await.install().await
}

async fn send(service: &Service, file: impl AsRef<[u8]>, more: &[&str]) -> Output {
    service.write("ops.jsonl", file);
    service.cli(&[&["send", "--lines", "ops.jsonl", "--json"], more].concat()).await
}

async fn outbox(service: &Service) -> Vec<Sent> {
    enqueued(service.pool(), service.name()).await.unwrap()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn numbered(count: u32) -> String {
    (1..=count).map(|n| format!("{}\n", json!({"type": "a", "id": n, "payload": n}))).collect()
}

#[tokio::test]
async fn every_saved_form_of_a_file_repeats_the_clean_one() {
    let (service, clean) = (service().await, format!("{FIRST}\n{SECOND}\n"));
    assert_eq!(
        send(&service, &clean, &[]).await.success().json(),
        json!({"new": 2, "repeated": 0})
    );
    let stored = outbox(&service).await;
    assert_eq!(stored[0].payload, r#"{"name": "Zoë 🦀 }\"", "total": 1.50}"#.as_bytes());
    assert_eq!(stored[1].id, "123456789012345678901234");

    let forms = [
        format!("\u{feff}{FIRST}\r\n\u{feff}{SECOND}\r\n"),
        format!("\n  \n{FIRST}\r\r{SECOND}"),
        format!("[\n  {FIRST},\n  {SECOND}\n]"),
        clean.replace(r#""17""#, "17").replace(r#""123456789012345678901234""#, &stored[1].id),
    ];
    for form in forms {
        let output = send(&service, &form, &[]).await.success();
        assert_eq!((output.json(), &*output.stderr), (json!({"new": 0, "repeated": 2}), ""));
    }
    let piped = utf16(&clean.replace('\n', "\r\n"));
    let output =
        service.cli_with_input(&["send", "--lines", "-", "--json"], &piped).await.success();
    assert_eq!(output.json(), json!({"new": 0, "repeated": 2}));
    assert!(output.stderr.contains("converted from UTF-16"), "{output}");
}

#[tokio::test]
async fn an_indented_operation_repeats_a_compact_one_and_keeps_its_options() {
    let service = service().await;
    let line = json!({"type": "a", "id": 1, "payload": [1, "a \\", "b \" c"], "ordering_key": 7,
        "not_before": "1970-01-01T01:01:00+01:00", "headers": {"tenant": "eu"}});
    let pretty = format!("{line:#}");
    let output = send(&service, pretty.replace('\n', "\r\n"), &[]).await.success();
    assert!(output.stderr.contains("without their layout"), "{output}");
    assert_eq!(send(&service, line.to_string(), &[]).await.success().json()["repeated"], 1);

    let capitals = json!({"Type": "a", "Id": 2, "Payload": 1, "OrderingKey": 7,
        "NotBefore": "1970-01-01T00:01:00Z", "Headers": {"tenant": "eu"}});
    send(&service, capitals.to_string(), &[]).await.success();

    let [sent, other] = <[Sent; 2]>::try_from(outbox(&service).await).unwrap();
    assert_eq!(
        (&other.ordering_key, other.not_before, &other.headers),
        (&sent.ordering_key, sent.not_before, &sent.headers)
    );
    assert_eq!((sent.ordering_key.as_deref(), &*sent.headers["tenant"]), (Some("7"), "eu"));
    let since_1970 = sent.not_before.unwrap().duration_since(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(since_1970.as_secs(), 60);
}

#[tokio::test]
async fn the_same_json_in_another_layout_is_a_repeat_and_the_stored_bytes_stay() {
    let (service, stored) = (service().await, r#"{"a": 1}"#);
    send(&service, format!(r#"{{"type": "a", "id": 1, "payload": {stored}}}"#), &[])
        .await
        .success();
    let indented = |a| {
        let new = json!({"type": "a", "id": 2, "payload": 0});
        format!("{:#}", json!([new, {"type": "a", "id": 1, "payload": {"a": a}}]))
    };
    let output = send(&service, indented(2), &[]).await.exited(1);
    assert_contains!(output.stderr, "without their layout");
    assert_contains!(output.stderr, "spacing, line ends and a byte order mark count");
    let output = send(&service, indented(1), &[]).await.success();
    assert_eq!(output.json(), json!({"new": 1, "repeated": 1}));
    assert_contains!(output.stderr, "1 payload differs from what is stored only in spacing");

    for form in ["{\"a\": 1}\n", "{\r\n  \"a\": 1\r\n}\r\n", "\u{feff}{\"a\": 1}"] {
        let again = async |more: &[&str]| {
            service.cli_with_input(&[&["send", "--json"], more].concat(), form.as_bytes()).await
        };
        let output = again(&["a", "1"]).await.success();
        assert_eq!(output.json()["repeated"], 1);
        assert_contains!(output.stderr, "the stored bytes stay");
        assert_contains!(again(&["a", "1", "--raw"]).await.exited(1).stderr, "line ends");
        again(&["another-type", "1"]).await.exited(1);
    }
    assert_eq!(outbox(&service).await[0].payload, stored.as_bytes());
}

#[tokio::test]
async fn empty_input_and_mixed_encodings_spend_no_id() {
    let service = service().await;
    for (input, media_type) in [("", "text/plain"), ("\r\n", "application/json")] {
        let command = ["send", "a", "1", "--content-type", media_type];
        let output = service.cli_with_input(&command, input.as_bytes()).await.exited(2);
        assert_contains!(output.stderr, "is empty");
    }
    let (narrow, wide) = (numbered(1).into_bytes(), utf16(&numbered(1)));
    for parts in [[&narrow[..], &wide], [&narrow, &wide[2..]], [&wide, &narrow]] {
        let output = send(&service, parts.concat(), &[]).await.exited(1);
        assert_contains!(output.stderr, "line 2 ");
        assert_contains!(output.stderr, "save the whole file as UTF-8");
    }
    let unmarked = &wide[2..];
    let as_lines = send(&service, unmarked, &[]).await.exited(1);
    let as_payload = service.cli_with_input(&["send", "a", "1"], unmarked).await.exited(2);
    for output in [as_lines, as_payload] {
        assert_contains!(output.stderr, "UTF-16 without a byte order mark");
    }
    assert_eq!(service.json(&["send", "a", "1", "--raw"]).await["new"], 1);
}

#[tokio::test]
async fn a_bad_line_is_named_and_nothing_is_stored() {
    let service = service().await;
    let large = format!(r#"{{"type": "a", "id": "x", "payload": "{}"}}"#, "x".repeat(9 << 20));
    let mistakes: [(&[u8], &str); 10] = [
        (br#"{"type": "a", "id": 1.2E+11, "payload": 1}"#, "a spreadsheet may have rounded"),
        (br#"{"type": "a", "id": "x"}"#, "missing field `payload`"),
        (br#"{"type": "a", "id": "x", "payload": 1, "key": 1}"#, "unknown field `key`"),
        (br#"{"type": "a", "id": "x", "payload": {"card": "4111"#, "cut short"),
        (br#"[{"type": "a", "id": "x", "payload": 1}"#, "cut short"),
        (b"{\"type\": \"a\", \"id\": \"caf\xe9\", \"payload\": 1}", "is not UTF-8"),
        (b"type,id,payload", "where an operation should start"),
        (br#"{"type": "a", "id": 2, "payload": "4111"}"#, "another type or payload"),
        (br#"{"type": "a", "id": "", "payload": 1}"#, "id is missing or empty"),
        (large.as_bytes(), "limit of 8 MiB"),
    ];
    for (line, cause) in mistakes {
        // More than one batch has reached the database by then.
        let output =
            send(&service, [numbered(1203).as_bytes(), line].concat(), &[]).await.exited(1);
        for words in ["nothing was stored", "line 1204", cause] {
            assert!(output.stderr.contains(words), "{words}: {output}");
        }
        assert!(!output.stderr.contains("4111"), "{output}");
    }
    assert_eq!(outbox(&service).await, []);
}

#[tokio::test]
async fn a_file_committed_in_parts_says_how_far_it_got_and_resumes() {
    let (service, in_tens) = (service().await, ["--commit-every", "10"]);
    let output = send(&service, numbered(25) + "oops", &in_tens).await.exited(1);
    assert!(output.stderr.contains("first 20 operations, up to line 20"), "{output}");
    assert_eq!(outbox(&service).await.len(), 20);

    let output = send(&service, numbered(30), &in_tens).await.success();
    assert_eq!(output.json(), json!({"new": 10, "repeated": 20}));
    let ids: Vec<u32> = outbox(&service).await.iter().map(|op| op.id.parse().unwrap()).collect();
    assert_eq!(ids, Vec::from_iter(1..=30));
}

#[tokio::test]
async fn a_payload_file_keeps_its_bytes_unless_a_note_says_otherwise() {
    let (service, text) = (service().await, "{\"total\": 12}\r\n");
    let (marked, wide) = (format!("\u{feff}{text}").into_bytes(), utf16(text));
    let cases: [(&[u8], &[&str], &[u8], _); 5] = [
        (&marked, &[], &marked, ""),
        (&wide, &[], text.as_bytes(), "converted to UTF-8"),
        (&wide, &["--raw"], &wide, ""),
        (&wide, &["--content-type", "text/plain"], &wide, ""),
        (b"\xff\xfe\x01", &[], b"\xff\xfe\x01", "is not JSON"),
    ];
    for (id, (file, options, stored, note)) in cases.into_iter().enumerate() {
        service.write("payload", file);
        let id = id.to_string();
        let output =
            service.cli(&[&["send", KIND, &id, "payload"], options].concat()).await.success();
        assert!(
            output.stderr.contains(note) && output.stderr.is_empty() == note.is_empty(),
            "{output}"
        );
        assert_eq!(outbox(&service).await.pop().unwrap().payload, stored);
    }
}

#[tokio::test]
async fn a_configuration_reads_the_same_however_it_was_saved() {
    let service = service().await;
    let toml = "service = 'orders'\r\n\r\n[send.a]\r\nto = ['billing']\r\ndeadline = '1h 30m'";
    let topology = async |file: &[u8]| {
        service.write("onceward.toml", file);
        service.cli(&["topology", "--print"]).await
    };
    let clean = topology(toml.replace('\r', "").as_bytes()).await.success().stdout;
    assert!(clean.contains("onceward.billing"), "{clean}");
    for form in [format!("\u{feff}{toml}").into_bytes(), utf16(toml)] {
        assert_eq!(topology(&form).await.success().stdout, clean);
    }
    let output = topology(b"service = 'orders'\n# caf\xe9\n").await.exited(2);
    assert!(output.stderr.contains("line 2 is not UTF-8"), "{output}");
}
