//! Takes a database back in time, while its address stays the same.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use onceward_testkit::unstable::Server;
use tokio::time::sleep;

use super::{Database, Standby, connect, connect_to, database_name, direct_url, execute, scalar};
use crate::Service;
use crate::chaos::fault::Rewind;
use crate::chaos::progress::POLL;

/// The database into which a dump is restored, before it takes the name of the real one.
const RESTORED: &str = "restored";
/// The least number of effects that a rewind waits for, so that it has something to undo.
const EFFECTS_TO_UNDO: i64 = 20;
const EFFECTS_TIMEOUT: Duration = Duration::from_secs(15);

impl Database {
    /// Copies the database, lets the workers go on for at least `lag`, runs `before_switch`, and
    /// then puts the copy in the database's place. Returns the `op` of each effect that is now gone.
    pub(in crate::chaos) async fn rewind(
        &self,
        service: &Service,
        how: Rewind,
        lag: Duration,
        before_switch: impl Future<Output = ()>,
    ) -> Vec<String> {
        let primary = &mut self.servers.lock().await.primary;
        let standby = match how {
            Rewind::Restore | Rewind::UnannouncedRestore => {
                copy_by_dump(primary, service).await;
                None
            }
            Rewind::Snapshot | Rewind::Failover => Some(Standby::of(primary, &self.settings).await),
        };
        if let Some(standby) = &standby {
            standby.replication.black_hole();
        }
        wait_for_effects(primary, service).await;
        sleep(lag).await;
        before_switch.await;

        // No worker can reach the old database from here on, so its ledger is complete.
        self.front().refuse();
        let mut undone = effects(primary, service).await;
        if let Some(standby) = standby {
            primary.crash().await.expect("PostgreSQL ends");
            *primary = match how {
                Rewind::Snapshot => start_as_snapshot(standby).await,
                _ => standby.promote().await,
            };
        } else {
            let (db, name) = (&mut connect_to(primary.url()).await, database_name(service));
            execute(db, &format!("drop database {name} with (force)")).await;
            execute(db, &format!("alter database {RESTORED} rename to {name}")).await;
        }
        let kept = HashSet::<String>::from_iter(effects(primary, service).await);
        undone.retain(|op| !kept.contains(op));
        self.front().redirect(primary.url());
        self.front().heal();
        undone
    }
}

async fn copy_by_dump(server: &Server, service: &Service) {
    let (source, target) =
        (direct_url(server, &database_name(service)), direct_url(server, RESTORED));
    let dump = ["--format=custom", "--compress=0", "--no-sync", "--file=dump", "--dbname", &source];
    server.run_tool("pg_dump", &dump).await.expect("a dump");
    execute(&mut connect_to(server.url()).await, &format!("create database {RESTORED}")).await;
    let restore = ["--single-transaction", "--dbname", &target, "dump"];
    server.run_tool("pg_restore", &restore).await.expect("the dump is restored");
}

/// Starts the standby's files as a primary, without promoting it. It keeps its timeline and all its
/// OIDs, so it looks just like the old primary after a crash, as a restored disk snapshot does.
async fn start_as_snapshot(Standby { server, replication }: Standby) -> Server {
    replication.refuse();
    let data: String = scalar(&mut connect_to(server.url()).await, "show data_directory").await;
    server.crash().await.expect("the standby ends");
    fs::remove_file(Path::new(&data).join("standby.signal")).expect("a standby's folder");
    server.start().await.expect("the snapshot recovers");
    server
}

async fn wait_for_effects(server: &Server, service: &Service) {
    let (db, started) = (&mut connect(server, service).await, Instant::now());
    let latest = "select coalesce(max(id), 0) from ledger";
    let enough = scalar::<i64>(db, latest).await + EFFECTS_TO_UNDO;
    while scalar::<i64>(db, latest).await < enough && started.elapsed() < EFFECTS_TIMEOUT {
        sleep(POLL).await;
    }
}

async fn effects(server: &Server, service: &Service) -> Vec<String> {
    scalar(&mut connect(server, service).await, "select array(select op from ledger)").await
}
