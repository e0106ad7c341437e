//! A folder for files that hold passwords, which is removed however the demo ends.

use std::fs::File;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;

use anyhow::Result;
use onceward_testkit::unstable::Watchdog;

pub(super) struct Folder {
    path: PathBuf,
    _remover: Watchdog,
}

impl Folder {
    pub(super) fn new(label: &str) -> Result<Self> {
        let path = tempfile::TempDir::with_prefix(format!("onceward-{label}-"))?.keep();
        Ok(Self { _remover: Watchdog::arm(r#"rm -rf "$1""#, &path)?, path })
    }

    pub(super) fn join(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub(super) fn write(&self, name: &str, mode: u32, text: &str) -> Result<PathBuf> {
        let path = self.join(name);
        let mut file = File::options().write(true).create_new(true).mode(mode).open(&path)?;
        file.write_all(text.as_bytes())?;
        Ok(path)
    }
}

/// Shell lines that set these variables.
pub(super) fn exports(variables: &[(&str, &str)]) -> String {
    variables.iter().map(|(name, value)| format!("export {name}={}\n", quoted(value))).collect()
}

/// The text as one word of a shell, in quotes only if it needs them.
pub(super) fn quoted(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "/._-".contains(c);
    match !text.is_empty() && text.chars().all(is_plain) {
        true => text.to_owned(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
