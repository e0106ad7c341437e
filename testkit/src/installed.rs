//! Finds installed server programs. `scripts/common.sh` looks in the same places.

use std::env;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};

use crate::error::{Error, Result, TryingTo};

const PREFIX: &str = "ONCEWARD_SERVERS_PREFIX";
/// If one of these variables names an image, it is used instead of installed programs.
pub(crate) const POSTGRES_IMAGE: &str = "ONCEWARD_POSTGRES_IMAGE";
pub(crate) const RABBITMQ_IMAGE: &str = "ONCEWARD_RABBITMQ_IMAGE";
const HOMEBREW: [&str; 3] =
    ["/opt/homebrew/opt", "/usr/local/opt", "/home/linuxbrew/.linuxbrew/opt"];

/// The folders that hold RabbitMQ's own scripts, and the Erlang to run them with.
#[derive(Debug)]
pub(crate) struct RabbitMq {
    pub(crate) scripts: PathBuf,
    pub(crate) erlang: PathBuf,
}

/// The folder that holds `initdb` and `postgres`.
pub(crate) fn postgres() -> Result<Option<PathBuf>> {
    let found = postgres_with(&["initdb", "postgres"])?;
    let Some(folder) = found.filter(|_| variable(POSTGRES_IMAGE).is_none()) else {
        return Ok(None);
    };
    // A link on PATH may have no `pg_dump` beside it, or one of another version.
    let server = folder.join("postgres").canonicalize().trying_to("resolve postgres")?;
    let home = server.parent().filter(|home| holds(home, &["initdb", "postgres"]));
    Ok(Some(home.map_or(folder, Path::to_owned)))
}

/// The first folder of PostgreSQL programs that holds all of `programs`.
pub(crate) fn postgres_with(programs: &[&str]) -> Result<Option<PathBuf>> {
    let packaged = newest_first("/usr/lib/postgresql", "")
        .into_iter()
        .chain(newest_first("/usr", "pgsql-"))
        .chain(homebrew("postgresql"));
    Ok(chosen_prefix()?
        .map(|prefix| prefix.join("bin"))
        .into_iter()
        .chain(search_path())
        .chain(packaged.map(|prefix| prefix.join("bin")))
        .find(|folder| holds(folder, programs)))
}

pub(crate) fn rabbitmq() -> Result<Option<RabbitMq>> {
    let on_path = search_path().filter_map(|folder| Some(folder.parent()?.to_owned()));
    Ok(chosen_prefix()?
        .into_iter()
        .chain(on_path)
        .chain([PathBuf::from("/usr")])
        .chain(homebrew("rabbitmq"))
        .find_map(|prefix| rabbitmq_in(&prefix))
        .filter(|_| variable(RABBITMQ_IMAGE).is_none()))
}

/// Our `PATH`, with `first` in front.
pub(crate) fn path_with(first: &Path) -> Result<OsString> {
    env::join_paths([first.to_owned()].into_iter().chain(search_path())).trying_to("extend PATH")
}

/// The value of an environment variable, unless it is empty.
pub(crate) fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn rabbitmq_in(prefix: &Path) -> Option<RabbitMq> {
    // A script without `rabbitmq-env` beside it is a wrapper, which would use the system's node and home.
    let scripts = ["lib/rabbitmq/sbin", "lib/rabbitmq/bin", "sbin"]
        .map(|folder| prefix.join(folder))
        .into_iter()
        .find(|folder| holds(folder, &["rabbitmq-server", "rabbitmq-env"]))?;
    let erlang = [prefix.join("bin")]
        .into_iter()
        .chain(search_path())
        .chain(homebrew("erlang").map(|prefix| prefix.join("bin")))
        .find(|folder| holds(folder, &["erl", "epmd"]))?;
    Some(RabbitMq { scripts, erlang })
}

fn chosen_prefix() -> Result<Option<PathBuf>> {
    let Some(prefix) = variable(PREFIX) else {
        return Ok(None);
    };
    let prefix = path::absolute(prefix).trying_to(format!("resolve {PREFIX}"))?;
    if holds(&prefix.join("bin"), &["postgres"]) || rabbitmq_in(&prefix).is_some() {
        return Ok(Some(prefix));
    }
    // Looking elsewhere would silently test other versions than the ones that were asked for.
    let problem =
        format!("names {}, which holds neither PostgreSQL nor RabbitMQ", prefix.display());
    Err(Error::environment(PREFIX, problem))
}

fn search_path() -> impl Iterator<Item = PathBuf> {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    folders.into_iter().filter(|folder| folder.is_absolute())
}

fn homebrew(formula: &str) -> impl Iterator<Item = PathBuf> {
    HOMEBREW.into_iter().flat_map(|root| newest_first(root, formula))
}

/// The folders in `parent` whose names are `stem`, with or without a version after it.
fn newest_first(parent: &str, stem: &str) -> Vec<PathBuf> {
    let entries = Path::new(parent).read_dir().into_iter().flatten().flatten();
    let mut found: Vec<(u32, PathBuf)> = entries
        .filter_map(|entry| {
            let name = entry.file_name().into_string().ok()?;
            let major = match name.strip_prefix(stem)?.trim_start_matches('@') {
                "" => u32::MAX,
                version => version.parse().ok()?,
            };
            Some((major, entry.path()))
        })
        .collect();
    found.sort();
    found.into_iter().rev().map(|(_, path)| path).collect()
}

fn holds(folder: &Path, programs: &[&str]) -> bool {
    programs.iter().all(|name| folder.join(name).is_file())
}
