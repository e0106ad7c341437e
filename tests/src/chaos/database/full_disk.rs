//! A disk that is really full. The service's tables move to a small tmpfs, a file takes up the rest
//! of it, and afterwards the tables move back.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use onceward_testkit::unstable::Watchdog;
use sqlx::{AssertSqlSafe, PgConnection};
use tempfile::TempDir;
use tokio::task::spawn_blocking;
use tokio::time::sleep;

use super::{Database, connect, execute, log_size, read_log, scalar};
use crate::chaos::progress::POLL;
use crate::{Service, eventually};

const TABLES: &str = "from pg_class where relkind = 'r' and relnamespace::regnamespace::text in ('onceward', 'public')";
/// Tables have some free space inside, so the first write that fails can take a while to come.
const FIRST_FAILURE_TIMEOUT: Duration = Duration::from_secs(10);

/// A mounted tmpfs. It is unmounted on drop, and also if this process is killed.
pub(in crate::chaos) struct SmallDisk {
    path: PathBuf,
    _unmount: Watchdog,
}

impl SmallDisk {
    /// It needs Linux, and the right to mount.
    pub(in crate::chaos) fn mount(bytes: i64, owner: u32) -> Result<Self> {
        let path = TempDir::with_prefix("onceward-disk-")?.keep();
        let _unmount = Watchdog::arm(r#"umount -l "$1"; rmdir "$1""#, &path)?;
        let options = format!("size={bytes},mode=700,uid={owner}");
        let mut mount = Command::new("mount");
        let output = mount.args(["-t", "tmpfs", "-o", &options, "tmpfs"]).arg(&path).output();
        let output = output.context("cannot run `mount`")?;
        let error = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "cannot mount a tmpfs: {}", error.trim());
        Ok(Self { path, _unmount })
    }

    /// Returns the file that takes up all the free space.
    async fn fill(&self) -> PathBuf {
        let path = self.path.join("ballast");
        let mut file = File::create(&path).expect("a new file");
        let write = move || io::copy(&mut io::repeat(0).take(u64::MAX), &mut file);
        let error = spawn_blocking(write).await.expect("no panic").expect_err("the disk fills up");
        assert_eq!(error.kind(), ErrorKind::StorageFull, "{error}");
        path
    }
}

impl Database {
    /// Keeps the disk full for `length` after the first write has failed. Returns false if none failed.
    pub(in crate::chaos) async fn fill_disk(&self, service: &Service, length: Duration) -> bool {
        let primary = &self.servers.lock().await.primary;
        let db = &mut connect(primary, service).await;
        let data = fs::metadata(scalar::<String>(db, "show data_directory").await);
        let size: i64 =
            scalar(db, &format!("select sum(pg_table_size(oid))::bigint {TABLES}")).await;
        // The tables go on growing while they move.
        let disk = SmallDisk::mount(size + (64 << 20), data.expect("a local server").uid());
        let disk = disk.expect("mounting worked at the start of the run");
        execute(db, &format!("create tablespace small location '{}'", disk.path.display())).await;
        move_tables(db, "small").await;

        let log_start = log_size(db).await;
        let (ballast, full_since) = (disk.fill().await, Instant::now());
        let mut has_failed = false;
        while !has_failed && full_since.elapsed() < FIRST_FAILURE_TIMEOUT {
            sleep(POLL).await;
            has_failed = read_log(db, log_start).await.contains("No space left on device");
        }
        sleep(length).await;
        fs::remove_file(ballast).expect("our own file");

        move_tables(db, "pg_default").await;
        execute(db, "drop tablespace small").await;
        // Without a checkpoint, recovery from a later crash would need the disk that is now gone.
        execute(db, "checkpoint").await;
        has_failed
    }
}

/// Moves one table at a time, and gives way to open transactions, so that no worker deadlocks with it.
async fn move_tables(db: &mut PgConnection, tablespace: &str) {
    let tables = format!("select array_agg(oid::regclass::text) {TABLES}");
    for table in scalar::<Vec<String>>(db, &tables).await {
        let sql = format!(
            "set local lock_timeout = '300ms'; alter table {table} set tablespace {tablespace}"
        );
        eventually(&format!("{table} has moved to {tablespace}"), async || {
            Ok(sqlx::raw_sql(AssertSqlSafe(&*sql)).execute(&mut *db).await?)
        })
        .await;
    }
}
