//! Commits whose outcome is in doubt, and commits that a crash could take back.

use onceward_testkit::unstable::Server;
use onceward_tests::{DEADLINE, FUSSY, KIND, Moment, Proxy, SHOP, Service, properties, servers};
use tokio::time::timeout;

use crate::ONCEWARD;

/// On a PostgreSQL of its own, which may be crashed, and whose traffic a proxy can read.
async fn receiver(settings: &[&str]) -> (Server, Service) {
    let settings = Vec::from_iter(settings.iter().map(|setting| (*setting).to_owned()));
    let postgres = Server::postgres(&settings).await.unwrap();
    let service = Service::at(postgres.url(), servers().await.amqp_url(), ONCEWARD, "billing");
    let service = service.await.install().await;
    service.install_fussy().await;
    service.configure(&format!("[receive.'{KIND}']\nsql = '{FUSSY}'"));
    (postgres, service)
}

#[tokio::test]
async fn a_connection_that_drops_during_commit_leaves_one_effect_whichever_way_it_went() {
    let (_postgres, mut receiver) = receiver(&[]).await;
    let proxy = Proxy::to(receiver.database_url()).await;
    receiver.set_env("DATABASE_URL", proxy.url());
    let procedure =
        "create procedure fuss(text, jsonb, jsonb) language sql as 'select fussy($1, $2, $3)'";
    receiver.execute(procedure).await;

    // A CALL runs in a transaction of several round trips, and the other statement in one call.
    for (sql, moment, id, runs) in [
        ("call fuss($1, $2, $3)", Moment::Commit, "a-rolled-back", 2),
        ("call fuss($1, $2, $3)", Moment::Committed, "b-saved", 1),
        (FUSSY, Moment::Commit, "c-never-begun", 1),
        (FUSSY, Moment::Committed, "d-saved", 1),
    ] {
        receiver.configure(&format!("[receive.'{KIND}']\nsql = '{sql}'"));
        let (mut consumer, before) = (receiver.start("consume").await, receiver.runs().await);
        let cut = proxy.cut_at(moment, id);
        receiver.publish(id, "{}").await;
        timeout(DEADLINE, cut).await.expect("the commit is cut");

        receiver.wait_for_inbox(SHOP, id, "completed").await;
        assert!(consumer.terminate().await.success());
        receiver.assert_all_acknowledged().await;
        assert_eq!(receiver.runs().await - before, runs, "runs of the handler for {id}");
    }
    assert_eq!(receiver.effects().await, ["a-rolled-back", "b-saved", "c-never-begun", "d-saved"]);
    receiver.assert_nothing_ever_failed().await;
}

#[tokio::test]
async fn no_acknowledged_effect_is_lost_when_a_server_that_commits_lazily_crashes() {
    const MESSAGES: i64 = 100;
    let lazy = ["synchronous_commit=off", "wal_writer_delay=10s", "autovacuum=off"];
    let (postgres, receiver) = receiver(&lazy).await;
    receiver.execute("create table lazy ()").await;

    // The server's own writer may flush at any time, and a round in which it did proves nothing.
    for round in 1..=10 {
        receiver.execute("delete from lazy").await;
        receiver.execute("checkpoint").await;
        let mut consumer = receiver.start("consume").await;
        let ids = ((round - 1) * MESSAGES..round * MESSAGES).map(|n| format!("op-{n}"));
        receiver.publish_all(ids.map(|id| (properties(SHOP, KIND, &id), "{}"))).await;
        receiver.wait_for_effects(round * MESSAGES).await;
        // Killed, since its last commit on the way out could flush all the earlier ones.
        consumer.kill();
        receiver.execute("insert into lazy default values").await;
        postgres.crash().await.unwrap();
        postgres.start().await.unwrap();

        assert_eq!(receiver.count("ledger").await, round * MESSAGES, "effects after the crash");
        if receiver.count("lazy").await == 0 {
            return;
        }
    }
    panic!("no crash took back a lazy commit");
}
