//! The shapes that the API takes and gives. The end-to-end tests hold real answers to them.
//!
//! A type is one of JSON's, `time`, `any` or a name from here; `[T]` is a list, `{T}` a map, and
//! `T?` may be null.

use serde_json::{Map, Value, json};

/// Every query parameter and body field: its name, type and meaning.
pub(super) const INPUTS: &[(&str, &str, &str)] = &[
    (
        "Idempotency-Key",
        "string",
        "Names the operation among this caller's. The same on every retry",
    ),
    (
        "Onceward-Ordering-Key",
        "string",
        "This caller's operations with one key take effect in order",
    ),
    ("key", "[integer]", "An error record's key. Lists and decisions by filter take several"),
    ("id", "string", "An operation's ID. Lists and decisions on operations take several"),
    (
        "state",
        "string",
        "Records: open (the default), replaying, resolved, discarded or all. Operations: delivery states, with commas between",
    ),
    ("type", "string", "An operation type"),
    ("reason", "string", "Why a record failed, or why a delivery waits or has stopped"),
    ("group", "string", "A group of records with one cause"),
    ("sender", "string", "The service that sent it"),
    ("to", "string", "A delivery's destination, or the service that holds a record or inbox entry"),
    (
        "since",
        "string",
        "Last failed or enqueued since then: 2h, 2026-09-01 or 2026-09-01T10:00:00Z",
    ),
    ("until", "string", "Last failed or enqueued before then"),
    ("contains", "string", "Text in the ID, the payload or the error"),
    ("before", "integer", "Where the page starts. Follow `next` rather than setting it"),
    ("limit", "integer", "The most to return, from 1 to 1000; 50 by default"),
    ("service", "string", "The service, where the server covers several"),
    ("side", "string", "send or receive"),
    ("step", "string", "The type that a thread is about, or *"),
    ("format", "string", "json (the default) or markdown"),
    ("body", "string", "The post, as plain text"),
    ("reply_to", "integer", "The post that this answers or corrects"),
    ("note", "string", "Why, for the decision log"),
    ("dry_run", "boolean", "Say what would happen, and change nothing"),
    ("all", "boolean", "Act on all that match. Needed unless a key or ID is named"),
    ("expected", "integer", "Refuse if more than this many match"),
    ("rate", "string", "The most replays, such as 50/s"),
    (
        "force",
        "boolean",
        "Replay: also where a repeat would not be noticed. Resolve: do not wait for the receiver",
    ),
    ("as", "string", "applied or cancelled"),
    ("new_id", "string", "The ID of the new operation"),
    ("content_type", "string", "The payload's media type; application/json by default"),
    (
        "payload",
        "string",
        "The new payload, as text. An amendment without one keeps the original's",
    ),
    ("payload_base64", "string", "The new payload, as any bytes"),
];

const RECORD: &str = "key:integer receiver:string sender:string id:string? type:string sha256:string state:string
    owner:string reason:string error:string group:string failure_count:integer first_failed_at:time
    last_failed_at:time replay_at:time? closed_at:time? closed_by:string? amends:integer? amended_by:integer?";

const OBJECTS: &[(&str, &[&str])] = &[
    ("Problem", &["type:string title:string status:integer detail:string"]),
    (
        "Status",
        &[
            "service:string? outbox:{integer} oldest_unresolved_seconds:number? holdups:[Holdup]",
            "errors:ErrorTally workers:[Worker] pauses:[Pause] warnings:[string]",
        ],
    ),
    (
        "Holdup",
        &[
            "sender:string type:string destination:string? state:string reason:string detail:string? count:integer",
        ],
    ),
    ("ErrorTally", &["open:integer needing_decision:integer replaying:integer"]),
    ("Worker", &["name:string service:string role:string seen_at:time problems:[string]"]),
    (
        "Pause",
        &[
            "service:string side:string type:string destination:string since:time by:string note:string?",
        ],
    ),
    ("OperationPage", &["items:[Operation] next:string?"]),
    (
        "Operation",
        &[
            "sender:string id:string type:string sha256:string bytes:integer content_type:string",
            "ordering_key:string? enqueued_at:time not_before:time? erased:boolean compensates:string?",
            "compensated_by:[string] deliveries:[Delivery]",
        ],
    ),
    (
        "Delivery",
        &[
            "destination:string? state:string reason:string? detail:string? result:any result_cut:boolean",
            "spent:integer changed_at:time? due_at:time? waiting_for:string? attempts:[Attempt]",
            "checks:[Evidence] late:[Evidence] decisions:[Decision]",
        ],
    ),
    (
        "Attempt",
        &[
            "number:integer at:time destination:string? sha256:string outcome:string ended_at:time? reason:string?",
            "detail:string? worker:string post:integer",
        ],
    ),
    (
        "Evidence",
        &["attempt:integer at:time answer:string detail:string? times:integer last_at:time"],
    ),
    ("Decision", &["at:time action:string by:string note:string? detail:string?"]),
    (
        "Standing",
        &[
            "receiver:string sender:string id:string state:string result:any result_cut:boolean type:string?",
            "sha256:string? reason:string? error:string? errors:[integer] purged_up_to:time?",
        ],
    ),
    ("RecordPage", &["items:[Record] next:string?"]),
    ("Record", &[RECORD]),
    (
        "RecordDetail",
        &[
            RECORD,
            "queue:string exchange:string routing_key:string properties:any undecodable:string?",
            "bytes:integer failures:[Failure] decisions:[Decision]",
        ],
    ),
    (
        "Failure",
        &[
            "number:integer at:time attempt:integer? tried_by:string reason:string error:string worker:string",
        ],
    ),
    ("Groups", &["items:[Group]"]),
    (
        "Group",
        &[
            "group:string count:integer type:string reason:string error:string example:integer",
            "first_failed_at:time last_failed_at:time",
        ],
    ),
    ("Threads", &["threads:[Thread]"]),
    ("Thread", &["service:string side:string step:string in_force:integer? posts:[Post]"]),
    ("Post", &["key:integer at:time author:string reply_to:integer? body:string terms:any"]),
    ("Count", &["matched:integer changed:integer skipped:{integer} dry_run:boolean"]),
    (
        "Job",
        &[
            "key:string decision:string by:string state:string matched:integer changed:integer",
            "skipped:{integer} waiting:integer failed_again:integer error:string?",
        ],
    ),
    ("Amended", &["key:integer? id:string amends:integer dry_run:boolean"]),
    (
        "Compensated",
        &["id:string compensates:string new:boolean warnings:[string] dry_run:boolean"],
    ),
    ("Reopened", &["id:string dry_run:boolean"]),
    ("Pauses", &["changed:[Pause] paused:[Pause] warnings:[string] dry_run:boolean"]),
    (
        "Erased",
        &["operations:integer inbox:integer errors:integer discarded:integer dry_run:boolean"],
    ),
];

pub(super) fn all() -> Map<String, Value> {
    let object = |lines: &[&str]| {
        let fields = lines
            .iter()
            .flat_map(|line| line.split_whitespace())
            .filter_map(|field| field.split_once(':'));
        let properties: Map<_, _> =
            fields.map(|(name, kind)| (name.to_owned(), of(kind))).collect();
        json!({"type": "object", "required": properties.keys().collect::<Vec<_>>(), "properties": properties})
    };
    OBJECTS.iter().map(|(name, lines)| (name.to_string(), object(lines))).collect()
}

pub(super) fn of(kind: &str) -> Value {
    let inner = || of(&kind[1..kind.len() - 1]);
    if let Some(kind) = kind.strip_suffix('?') {
        let mut schema = of(kind);
        schema["type"] = json!([schema["type"], "null"]);
        return schema;
    }
    match kind {
        "any" => json!({}),
        "time" => json!({"type": "string", "format": "date-time"}),
        "string" | "integer" | "number" | "boolean" => json!({"type": kind}),
        _ if kind.starts_with('[') => json!({"type": "array", "items": inner()}),
        _ if kind.starts_with('{') => json!({"type": "object", "additionalProperties": inner()}),
        name => json!({"$ref": format!("#/components/schemas/{name}")}),
    }
}
