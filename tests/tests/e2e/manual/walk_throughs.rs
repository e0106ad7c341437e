//! Follows the README and the getting-started pages as a newcomer would: from the top, in an empty
//! folder, with an empty database.

use std::fs;

use onceward_testkit::Servers;

use super::page::{Block, Kind, Page, root};
use super::rust::libraries;
use super::shell::Shell;

pub(super) const PAGES: [&str; 4] = [
    "README.md",
    "docs/getting-started-rust.md",
    "docs/getting-started-sql.md",
    "docs/getting-started-django.md",
];

/// The pages' service names are fixed, so the servers must be private.
#[tokio::test]
async fn each_leads_where_it_says() {
    let (servers, ..) =
        tokio::join!(Servers::private().start(), libraries(), onceward_tests::python());
    let servers = servers.unwrap();
    futures_util::future::join_all(PAGES.map(|path| follow(&servers, path))).await;
}

async fn follow(servers: &Servers, path: &str) {
    let scratch = servers.scratch();
    let variables = [
        ("DATABASE_URL", &*scratch.database("reader").await.unwrap()),
        ("checkout", root().to_str().unwrap()),
        ("CARGO", env!("CARGO")),
        ("LIBRARIES", &libraries().await.join("\n")),
    ];
    let mut shell = Shell::open(servers, &variables);
    for Block { location, code, kind, .. } in Page::read(path).blocks {
        match kind {
            Kind::Shell { prints: None } => drop(shell.run(&location, &code).await),
            Kind::Shell { prints: Some(lines) } => shell.run_until(&location, &code, &lines).await,
            Kind::File { name } => fs::write(shell.folder().join(name), code).expect(&location),
            Kind::Diff => edit(&shell, &location, &code),
            // The README's, which `rust.rs` compiles and `scripts/check-install` runs.
            Kind::Rust => {}
            Kind::Exempt => {}
            Kind::Sql | Kind::Python | Kind::Config | Kind::Json => {
                panic!("{location}: a newcomer would not know what to do with this block")
            }
        }
    }
}

/// Applies `--- FILE`, lines to take out and lines to put in.
fn edit(shell: &Shell, location: &str, diff: &str) {
    let (header, lines) = diff.split_once('\n').expect(location);
    let file = shell.folder().join(header.strip_prefix("--- ").expect(location));
    let [old, new] = ['-', '+'].map(|sign| {
        lines.split_inclusive('\n').filter_map(|line| line.strip_prefix(sign)).collect::<String>()
    });
    let text = fs::read_to_string(&file).expect(location);
    assert_eq!(text.matches(&old).count(), 1, "{location}: the lines to take out");
    fs::write(file, text.replace(&old, &new)).unwrap();
}
