//! Each release's database, in `tests/databases`, which every later version must open whole.
//!
//! The dumps grow older, so nothing in them may depend on today's date: their deadlines, windows
//! and delays are decades long, and what is to time out has done so before the dump is taken.

mod coverage;
mod readings;
mod shop;
mod story;

use std::fs;
use std::path::{Path, PathBuf};

use onceward_tests::{KIND, each, eventually_eq, servers};
use tokio::process::Command;

use self::shop::{BINARY, PARTNER, Shop, WAREHOUSE};

const DUMP: &str = "dump.sql";

fn releases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("databases")
}

/// One test for all releases, since their services have the same name and so the same queues.
#[tokio::test]
async fn a_released_database_migrates_reads_the_same_and_its_work_goes_on() {
    let folders = fs::read_dir(releases()).unwrap().map(|entry| entry.unwrap().path());
    let folders: Vec<_> = folders.filter(|path| path.is_dir()).collect();
    assert!(!folders.is_empty());
    for folder in folders {
        println!("opening {}", folder.display());
        let shop = Shop::new().await;
        let file = folder.join(DUMP);
        run("psql", &shop, &["-X", "--set=ON_ERROR_STOP=1", "--file", file.to_str().unwrap()])
            .await;
        let migrated = shop.cli(&["migrate"]).await;
        assert_eq!(migrated.code, Some(0), "a released migration is never edited: {migrated}");
        readings::compare(&shop, &folder).await;
        carry_on(&shop).await;
        shop.clear_broker().await;
    }
}

/// On an empty broker, so all that was in a queue has been lost as well.
async fn carry_on(shop: &Shop) {
    let before = shop.effects().await;
    shop.execute("delete from script").await;
    shop.decide("resume").await;
    // In a dump that is only an hour old, the second is not due yet.
    shop.decide("ops replay parked backing-off").await;
    shop.decide("errors replay --all --reason crash --yes").await;
    assert!(!shop.enqueue(KIND, "completed", shop::ORDER).await, "a known ID was taken for new");
    assert!(shop.enqueue(KIND, "new", shop::ORDER).await);
    let _warehouse = shop.spawn(&["consume", "--service", WAREHOUSE]);
    let _workers = tokio::join!(shop.start("relay"), shop.start("consume"));

    let sent = ["backing-off", "deferred", "first-in-line", "freed", "new", "parked", "paused"];
    let sent = [&sent[..], &["second-in-line", "unanswered", "unrouted"]].concat();
    shop.decide("ops replay first-in-line").await;
    // Later dumps have a request that a breaker holds. Loading a dump puts that in doubt.
    if shop.count("onceward.operation where id = 'hook-held'").await > 0 {
        assert_eq!(
            shop.wait_for_state("hook-held", "uncertain").await["reason"],
            "sender_restored"
        );
    }
    for id in sent.iter().chain(&["resolving", "charge-unsent"]) {
        eventually_eq(&format!("{id} is completed"), true, async || {
            let operation = shop.operation(id).await;
            let deliveries = operation["deliveries"].as_array().unwrap();
            deliveries.iter().all(|it| it["state"] == "completed" || it["state"] == "published")
        })
        .await;
    }
    for id in ["cancelling", "discarded-unannounced"] {
        shop.wait_for_state(id, "cancelled").await;
    }

    // The inbox, its tombstones and its purge mark still keep copies out.
    shop.resend("completed").await;
    shop.resend("discarded").await;
    shop.resend("forgotten").await;
    assert_eq!(shop.wait_for_record("forgotten").await["reason"], "too_old");
    let received = ["crash", "replaying"];
    for id in received {
        shop.wait_for_inbox(PARTNER, id, "completed").await;
    }

    let mut new = shop.effects().await.split_off(before.len());
    let place = |id| new.iter().position(|it| it == id);
    assert!(place("first-in-line") < place("second-in-line"), "{new:?}");
    let mut expected = [&sent[..], &received].concat();
    new.sort();
    expected.sort();
    assert_eq!(new, expected, "the effects since the upgrade");
    let exact = format!("ledger where body = '\\x{}'", hex::encode(BINARY));
    let exact = format!("{exact} and op in ('unrouted', 'deferred', 'replaying')");
    assert_eq!(shop.count(&exact).await, 3, "payloads were changed");
    assert_eq!(shop.requests(), ["charge-unsent"]);
    assert_eq!(shop.delivery("delayed").await["reason"], "delayed");
    let audit = shop.cli(&["audit", "--since", "2000-01-01", "--json"]).await.json();
    assert_eq!(each(&audit["violations"], "id"), ["no-agreement"]);
}

#[tokio::test]
#[ignore = "it writes this version's dump; `scripts/record database` runs it"]
async fn record() {
    let folder = releases().join(env!("CARGO_PKG_VERSION"));
    assert!(!folder.exists(), "{folder:?} exists. Remove it only if that version is unreleased.");
    let shop = Shop::new().await;
    let oldest = "pg_settings where name = 'server_version_num' and setting like '15%'";
    assert_eq!(shop.count(oldest).await, 1, "use PostgreSQL 15, whose dumps all later ones load");
    let secrets = story::play(&shop).await;
    coverage::assert_complete(&shop).await;

    let dump = run("pg_dump", &shop, &["--no-owner"]).await;
    // Older builds of psql do not know these two, which guard against a hostile server.
    let is_guard = |line: &&str| line.starts_with("\\restrict") || line.starts_with("\\unrestrict");
    let dump: String = dump.split_inclusive('\n').filter(|line| !is_guard(line)).collect();
    readings::record(&shop, &secrets, &folder).await;
    fs::write(folder.join(DUMP), dump).unwrap();
    shop.clear_broker().await;
}

async fn run(program: &str, shop: &Shop, arguments: &[&str]) -> String {
    let mut command = Command::new(servers().await.postgres_program(program).unwrap());
    command.args(["--dbname", shop.database_url()]).args(arguments).env("PGTZ", "UTC");
    let output = command.output().await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
