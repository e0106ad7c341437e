//! What `--keep` adds: a console for each service, and an empty database for the reader's own.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use onceward_testkit::{Scratch, Servers};

use super::console::{Console, OPERATOR};
use super::folder::{Folder, exports, quoted};
use super::story::{POISON, Story};

/// Displays the login links and shell aliases, which work until it is dropped.
pub(super) struct Invitation<'a> {
    story: &'a Story,
    consoles: (Console, Console),
    servers_env: PathBuf,
    _folder: Folder,
}

impl<'a> Invitation<'a> {
    pub(super) async fn prepare(
        story: &'a Story,
        servers: &Servers,
        scratch: &Scratch,
    ) -> Result<Self> {
        let consoles =
            tokio::try_join!(Console::open(&story.orders), Console::open(&story.billing))?;
        let (folder, database_url) = (Folder::new("servers")?, scratch.database("yours").await?);
        let urls = exports(&[("DATABASE_URL", &database_url), ("AMQP_URL", servers.amqp_url())]);
        let servers_env = folder.write("servers.env", 0o600, &(urls + &extend_path(servers)?))?;
        Ok(Self { story, consoles, servers_env, _folder: folder })
    }
}

/// Shell lines that find this `onceward` and the server's `psql`, unless the reader has their own.
fn extend_path(servers: &Servers) -> Result<String> {
    let programs = [Some(std::env::current_exe()?), servers.postgres_program("psql").ok()];
    let folders = programs.iter().flatten().filter_map(|program| program.parent());
    Ok(folders.map(|folder| format!("export PATH=\"$PATH\":{}\n", word(folder))).collect())
}

fn word(path: &Path) -> String {
    quoted(&path.to_string_lossy())
}

impl fmt::Display for Invitation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "
It is all still running. Each of these links logs one browser in:

  orders   {}
  billing  {}

Or, in another terminal:

  alias orders={}
  alias billing={}

  orders status
  orders ops show {POISON}
  billing errors list
  billing token link {OPERATOR}
  echo '{{\"total\": 5}}' | orders send order.submit order-mine

For services of your own, this sets AMQP_URL, and DATABASE_URL to an empty database.
It also adds onceward and psql to your PATH:

  source {}

Ctrl-C stops it and cleans up, that database included.",
            self.consoles.0.link,
            self.consoles.1.link,
            // An alias is read twice: when it is defined, and when it is used.
            quoted(&word(&self.story.orders.launcher)),
            quoted(&word(&self.story.billing.launcher)),
            word(&self.servers_env),
        )
    }
}
