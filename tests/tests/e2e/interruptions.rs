//! A handler is interrupted in mid-run. Its message pays for that only if it is the cause.

use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use onceward_consumer::{Consumer, Failure, Message, Raw, Tx};
use onceward_tests::{FUSSY, KIND, Pair, Proxy, Running, Service, assert_contains, eventually_eq};
use tokio::sync::Notify;

use crate::ONCEWARD;

async fn receiver(sql: &str) -> Service {
    let pair = Pair::new(ONCEWARD).await;
    pair.receiver.install_fussy().await;
    pair.receive_with(sql, "[consume]\nhandler_timeout = '6s'");
    pair.receiver
}

#[tokio::test]
async fn a_connection_that_goes_silent_under_a_handler_costs_its_message_nothing() {
    let mut receiver = receiver(FUSSY).await;
    let proxy = Proxy::to(receiver.database_url()).await;
    receiver.set_env("DATABASE_URL", proxy.url());
    let consumer = receiver.start("consume").await;
    let gate = receiver.close_gate().await;
    receiver.publish("op-1", "{}").await;
    receiver.wait_for_blocked(1).await;

    proxy.black_hole_existing();
    gate.rollback().await.unwrap();
    consumer.wait_for_log("went silent").await;
    // The server would end the abandoned session by itself, but later.
    proxy.cut();

    receiver.wait_for_effects(1).await;
    assert_eq!(receiver.runs().await, 1, "the one call has committed, though its answer was lost");
    receiver.assert_nothing_ever_failed().await;
}

#[tokio::test]
async fn a_freeze_that_outlasts_the_handler_timeout_costs_the_message_nothing() {
    let receiver = receiver(FUSSY).await;
    let mut consumer = receiver.start("consume").await;
    let gate = receiver.close_gate().await;
    receiver.publish("op-1", "{}").await;
    receiver.wait_for_blocked(1).await;

    consumer.freeze();
    gate.rollback().await.unwrap();
    receiver.wait_for_effects(1).await;
    let overdue = "onceward.inbox where settled_at < now() - interval '6s'";
    eventually_eq("the handler timeout has passed", 1, async || receiver.count(overdue).await)
        .await;
    consumer.thaw();

    receiver.publish("op-2", "{}").await;
    receiver.wait_for_effects(2).await;
    receiver.assert_nothing_ever_failed().await;
}

#[tokio::test]
async fn a_message_that_ends_its_connection_each_time_fails_after_five_runs() {
    let receiver =
        receiver("select nextval('runs'), pg_terminate_backend(pg_backend_pid()), pg_sleep(1)")
            .await;
    let _consumer = receiver.start("consume").await;
    receiver.publish("op-1", "{}").await;

    let record = receiver.wait_for_record("op-1").await;
    assert_contains!(record["error"], "connection was lost each time");
    assert!(receiver.runs().await >= 5);
    assert_eq!(record["reason"], "transient");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn a_handler_that_overruns_has_timed_out_however_it_spends_its_time() {
    let (started, (release, released)) = (Arc::new(Notify::new()), mpsc::channel::<()>());
    let (has_started, released) = (started.clone(), Arc::new(Mutex::new(released)));
    let submit = async move |tx: &mut Tx<'_>, order: Message<Raw>| {
        if order.id() == "blocks-its-thread" {
            has_started.notify_one();
            tokio::task::block_in_place(|| released.lock().unwrap().recv().ok());
        } else {
            // This keeps the server from ending the statement, so only the consumer can.
            sqlx::query("set local statement_timeout = 0").execute(&mut **tx).await?;
            sqlx::query("select pg_sleep(3600)").execute(&mut **tx).await?;
        }
        Ok::<_, Failure>(())
    };
    let receiver = receiver(FUSSY).await;
    let consumer = Consumer::new(receiver.name(), receiver.pool().clone())
        .handler_timeout(Duration::from_secs(4))
        .handle(KIND, submit);
    let _consumer = Running::consumer(consumer, receiver.amqp_url()).await;
    let times_out = async |id| {
        assert_contains!(receiver.wait_for_record(id).await["error"], "timed out after 4s");
    };
    receiver.publish("blocks-its-thread", "").await;
    started.notified().await;
    receiver.publish("runs-a-slow-statement", "").await;
    times_out("runs-a-slow-statement").await;
    // The first handler started earlier, so it has now overrun too.
    drop(release);
    times_out("blocks-its-thread").await;
}
