//! A private server's folder, removed once the last program that runs in it has ended.

use std::fs::{self, Permissions};
use std::io::PipeWriter;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::error::{Result, TryingTo};
use crate::watchdog::Watchdog;

#[derive(Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    /// The user who owns the folder and runs its programs, if that is not the caller.
    account: Option<Account>,
    watchdog: Watchdog,
}

#[derive(Clone, Copy, Debug)]
struct Account {
    user: u32,
    group: u32,
}

impl Folder {
    pub(crate) fn create(name: &str) -> Result<Self> {
        let folder = tempfile::Builder::new()
            .prefix(&format!("onceward-{name}-"))
            .permissions(Permissions::from_mode(0o700))
            .tempdir()
            .trying_to("create a temporary folder")?;
        let watchdog = Watchdog::arm(r#"rm -rf -- "$1""#, folder.path())?;
        Ok(Self { path: folder.keep(), account: None, watchdog })
    }

    /// If the caller is root, hands the folder and its programs to `nobody`.
    pub(crate) fn without_root(mut self) -> Result<Self> {
        if fs::metadata(&self.path).trying_to("read a new folder")?.uid() == 0 {
            self.account = Some(Account { user: id_of_nobody("-u")?, group: id_of_nobody("-g")? });
            self.hand_over(&self.path)?;
        }
        Ok(self)
    }

    pub(crate) fn join(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// Writes a file that only the folder's programs can read.
    pub(crate) fn write(&self, name: &str, contents: &str) -> Result<PathBuf> {
        let path = self.join(name);
        fs::write(&path, contents)
            .and_then(|()| fs::set_permissions(&path, Permissions::from_mode(0o600)))
            .trying_to(format!("write {}", path.display()))?;
        self.hand_over(&path)?;
        Ok(path)
    }

    /// Makes this the command's home. The folder is not removed while the returned handle is held.
    pub(crate) fn house(&self, command: &mut Command) -> Result<PipeWriter> {
        command.current_dir(&self.path).env("HOME", &self.path);
        if let Some(Account { user, group }) = self.account {
            command.uid(user).gid(group);
        }
        self.watchdog.hold()
    }

    /// The likeliest reason why a program in this folder did not run.
    pub(crate) fn hint(&self) -> &'static str {
        match self.account {
            Some(_) => " (as `nobody`, who must be able to reach the program and TMPDIR)",
            None => "",
        }
    }

    fn hand_over(&self, path: &Path) -> Result<()> {
        let Some(Account { user, group }) = self.account else {
            return Ok(());
        };
        chown(path, Some(user), Some(group))
            .trying_to(format!("give {} to `nobody`", path.display()))
    }
}

fn id_of_nobody(which: &str) -> Result<u32> {
    const ACTION: &str = "look up the user `nobody`";
    let output = Command::new("id").args([which, "nobody"]).output();
    let id = output.trying_to(ACTION)?.stdout;
    String::from_utf8_lossy(&id).trim().parse().trying_to(ACTION)
}
