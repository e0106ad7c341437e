//! What `--keep` adds: one console for all the services, and an empty database for the reader's own.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use onceward_testkit::{Scratch, Servers};

use super::console::{Console, OPERATOR};
use super::folder::{Folder, exports, quoted};
use super::story::{POISON, Story, UNANSWERED};

/// Displays the login link and shell aliases, which work until it is dropped.
pub(super) struct Invitation<'a> {
    story: &'a Story,
    console: Console,
    servers_env: PathBuf,
    _folder: Folder,
}

impl<'a> Invitation<'a> {
    pub(super) async fn prepare(
        story: &'a Story,
        servers: &Servers,
        scratch: &Scratch,
    ) -> Result<Self> {
        let (folder, database_url) = (Folder::new("servers")?, scratch.database("yours").await?);
        let urls = exports(&[("DATABASE_URL", &database_url), ("AMQP_URL", servers.amqp_url())]);
        let servers_env = folder.write("servers.env", 0o600, &(urls + &extend_path(servers)?))?;
        let console = Console::open(story, &folder).await?;
        Ok(Self { story, console, servers_env, _folder: folder })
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
It is all still running. This link logs one browser in to the console of all three services:

  {}

Or, in another terminal:

  alias orders={}
  alias billing={}

  orders status --fleet {fleet}
  orders trace --fleet {fleet} {UNANSWERED}
  orders ops show {POISON}
  billing errors list
  orders token link {OPERATOR}
  echo '{{\"total\": 5}}' | orders send order.submit order-mine

For services of your own, this sets AMQP_URL, and DATABASE_URL to an empty database.
It also adds onceward and psql to your PATH:

  source {}

Ctrl-C stops it and cleans up, that database included.",
            self.console.link,
            // An alias is read twice: when it is defined, and when it is used.
            quoted(&word(&self.story.orders.launcher)),
            quoted(&word(&self.story.billing.launcher)),
            word(&self.servers_env),
            fleet = word(&self.console.fleet_file),
        )
    }
}
