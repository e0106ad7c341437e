//! `enqueue_many` stores what one `enqueue` after another would, and two calls cannot deadlock.

use std::time::{Duration, SystemTime};

use onceward_producer::{EnqueueError, Enqueued, Operation, Outbox};
use onceward_tests::{KIND, Pair, Service, eventually_eq};
use serde_json::{Value, json};
use sqlx::AssertSqlSafe;
use sqlx::postgres::PgDatabaseError;

use crate::ONCEWARD;

async fn sender() -> Service {
    Service::new(ONCEWARD, "orders").await.install().await
}

fn order(id: &str) -> Operation {
    Operation::json(KIND, id, &json!({"total": 12})).unwrap()
}

/// Everything that an enqueue writes, in the order of the operations' numbers.
const STORED: &str = "
    select jsonb_agg(jsonb_build_array(to_jsonb(o) - 'key' - 'enqueued_at', to_jsonb(u) - 'operation',
        to_jsonb(c) - 'operation' - 'handled_at') order by o.key)
    from onceward.operation o left join onceward.unrouted u on u.operation = o.key
        left join onceward.cause c on c.operation = o.key";

const IN_A_DOUBTED_HANDLER: &str = r#"
    set local onceward.traceparent = '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01';
    set local onceward.cause = '{"sender": "shop", "id": "op-1", "receiver": "orders",
        "doubt_since": "2026-01-01Z", "doubt_until": "2026-01-02Z"}'"#;

#[tokio::test]
async fn it_stores_and_answers_what_one_enqueue_after_another_would() {
    let service = sender().await;
    let outbox = Outbox::new(service.name());
    let mut tx = service.pool().begin().await.unwrap();
    outbox.enqueue(&mut tx, order("old")).await.unwrap();
    tx.commit().await.unwrap();
    let later = SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 33);
    let operations = [
        order("z"),
        order("y").header("tenant", "a"),
        order("x").header("tenant", "a").ordering_key("k"),
        order("old"),
        order("w").header("tenant", "a").not_before(later),
        order("z").ordering_key("ignored in a repeat"),
        Operation::bytes("other", "v".repeat(255), [0, 255]).ordering_key("k"),
        order("u").content_type("text/plain"),
    ];

    for setting in ["", IN_A_DOUBTED_HANDLER] {
        let run = async |at_once: bool| {
            let mut tx = service.pool().begin().await.unwrap();
            sqlx::raw_sql(setting).execute(&mut *tx).await.unwrap();
            let mut answers = Vec::new();
            if at_once {
                answers = outbox.enqueue_many(&mut tx, operations.clone()).await.unwrap();
            } else {
                for operation in operations.clone() {
                    answers.push(outbox.enqueue(&mut tx, operation).await.unwrap());
                }
            }
            let stored: Value = sqlx::query_scalar(STORED).fetch_one(&mut *tx).await.unwrap();
            tx.rollback().await.unwrap();
            (answers, stored)
        };
        let (answers, stored) = run(true).await;
        assert_eq!(answers.iter().filter(|answer| **answer == Enqueued::Repeat).count(), 2);
        assert_eq!(stored.to_string().contains("onceward-doubt-since"), !setting.is_empty());
        assert_eq!((answers, stored), run(false).await);
    }
}

#[tokio::test]
async fn a_conflict_names_its_id_whether_the_first_is_stored_or_in_the_same_call() {
    let service = sender().await;
    service.enqueue(KIND, "stored", "{}").await;
    for expected in ["stored", "twice"] {
        let operations = [order("twice"), Operation::bytes(KIND, expected, "1"), order("last")];
        let mut tx = service.pool().begin().await.unwrap();
        let refused = Outbox::new(service.name()).enqueue_many(&mut tx, operations).await;
        assert!(matches!(refused, Err(EnqueueError::Conflict { id, .. }) if id == expected));
    }
}

#[tokio::test]
async fn sql_takes_arrays_of_each_payload_type_and_refuses_unequal_lengths() {
    let service = sender().await;
    let call = async |arguments: &str| {
        let sql = format!("select onceward.enqueue_many('{}', {arguments})", service.name());
        let answer = sqlx::query_scalar::<_, Vec<bool>>(AssertSqlSafe(sql));
        let answer = answer.fetch_one(service.pool()).await;
        answer.map_err(|error| error.into_database_error().unwrap().downcast::<PgDatabaseError>())
    };
    for kind in ["text", "json", "jsonb", "bytea"] {
        let arguments = format!("'{{t,t}}', '{{{kind},same}}', '{{1,2}}'::{kind}[]");
        assert_eq!(call(&arguments).await.unwrap(), [true, kind == "text"]);
        let label = if kind == "bytea" { "application/octet-stream" } else { "application/json" };
        assert_eq!(service.operation(kind).await["content_type"], label);
        // This is what `array_agg` gives for no rows.
        assert!(call(&format!("null, null, null::{kind}[]")).await.unwrap().is_empty());
    }
    for (field, arguments) in [
        ("types", "'{t}', '{a,b}', array['1', '2']"),
        ("payloads", "'{t,t}', '{a,b}', array['1']"),
        ("payloads", "'{t,t}', '{a,b}', null::text[]"),
        ("payload", "'{t,t}', '{a,b}', array['1', null]"),
        ("ordering_keys", "'{t,t}', '{a,b}', array['1', '2'], '{k}'"),
        ("content_types", "'{t,t}', '{a,b}', array['1', '2'], content_types => '{a,b,c}'"),
    ] {
        let error = call(arguments).await.expect_err(arguments);
        assert_eq!((error.code(), error.column()), ("OW002", Some(field)), "{arguments}");
    }
}

#[tokio::test]
async fn calls_that_name_the_same_keys_or_ids_in_opposite_orders_do_not_deadlock() {
    let service = sender().await;
    let outbox = Outbox::new(service.name());
    let by_key = |caller: &str, name: &str| order(&format!("{caller}-{name}")).ordering_key(name);
    let by_id = |_: &str, name: &str| order(name);
    for make in [by_key as fn(&str, &str) -> Operation, by_id] {
        // Both calls have to wait for the middle one. Taken in turn, each would by then hold what
        // the other needs last.
        let mut blocker = service.pool().begin().await.unwrap();
        outbox.enqueue(&mut blocker, make("blocker", "b")).await.unwrap();
        let call = async |caller, names: [&str; 3]| {
            let mut tx = service.pool().begin().await.unwrap();
            outbox.enqueue_many(&mut tx, names.map(|name| make(caller, name))).await.unwrap();
            tx.commit().await.unwrap();
        };
        let release = async {
            let waiting =
                "pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
            eventually_eq("both calls wait", 2, async || service.count(waiting).await).await;
            blocker.commit().await.unwrap();
        };
        tokio::join!(call("up", ["a", "b", "c"]), call("down", ["c", "b", "a"]), release);
    }
    assert_eq!(service.count("onceward.operation").await, 7 + 3);
}

#[tokio::test]
async fn a_keys_operations_take_effect_in_the_order_given_and_a_delay_holds() {
    let pair = Pair::new(ONCEWARD).await;
    let _workers = pair.start().await;
    let ids = ["c", "a", "d", "b"];
    let delayed = order("delayed").delay(Duration::from_secs(3600));
    let operations = [delayed].into_iter().chain(ids.map(|id| order(id).ordering_key("k")));
    let mut tx = pair.sender.pool().begin().await.unwrap();
    Outbox::new(pair.sender.name()).enqueue_many(&mut tx, operations).await.unwrap();
    tx.commit().await.unwrap();

    pair.completed(4).await;
    assert_eq!(pair.receiver.effects().await, ids);
    assert_eq!(pair.sender.operation("delayed").await["deliveries"][0]["reason"], "delayed");
}
