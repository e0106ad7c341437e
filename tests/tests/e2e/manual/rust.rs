//! Compiles the manual's Rust straight from its pages. A doctest would need hidden lines around each
//! fragment, which only rustdoc hides.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use tokio::process::Command;
use tokio::sync::OnceCell;

use super::page::{Kind, pages, root};

const CRATES: [&str; 7] = [
    "onceward_consumer",
    "onceward_producer",
    "onceward_testkit",
    "serde",
    "serde_json",
    "tokio",
    "tracing_subscriber",
];

/// The arguments that give rustc the workspace's build of the crates that a reader would add.
pub(super) async fn libraries() -> &'static [String] {
    static ARGUMENTS: OnceCell<Vec<String>> = OnceCell::const_new();
    ARGUMENTS.get_or_init(find_libraries).await
}

async fn find_libraries() -> Vec<String> {
    let artifacts = crate::examples::artifacts().await;
    let files: Vec<&str> = (artifacts.iter())
        .flat_map(|artifact| artifact["filenames"].as_array().unwrap())
        .filter_map(|file| file.as_str())
        .filter(|file| file.ends_with(".rlib") || file.ends_with(std::env::consts::DLL_SUFFIX))
        .collect();
    let folders: BTreeSet<_> = files.iter().filter_map(|file| Path::new(file).parent()).collect();
    let mut arguments: Vec<_> =
        folders.iter().map(|folder| format!("-Ldependency={}", folder.display())).collect();
    let builds_of = |name: &str| {
        let start = format!("/lib{name}-");
        files.iter().filter(move |file| file.contains(&start))
    };

    // A crate that macros use is built a second time for them. Only one build is linked to ours.
    let testkit = builds_of("onceward_testkit").next().expect("the testkit's library");
    let linked = link_arguments(testkit, &arguments).await;
    for name in CRATES {
        let file = builds_of(name).find(|file| linked.contains(**file)).expect(name);
        arguments.push(format!("--extern={name}={file}"));
    }
    arguments
}

/// What the linker would be given for a program that uses this library.
async fn link_arguments(library: &str, folders: &[String]) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.rs"), "extern crate library; fn main() {}").unwrap();
    let mut rustc = Command::new("rustc");
    rustc.args(["main.rs", "--print=link-args", "-Clinker=true"]).current_dir(&folder);
    let output = rustc.arg(format!("--extern=library={library}")).args(folders).output().await;
    let output = output.expect("rustc runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[tokio::test]
async fn every_fragment_compiles() {
    let folder = tempfile::tempdir().unwrap();
    let fragment = folder.path().join("fragment.rs");
    let blocks = pages().into_iter().flat_map(|page| page.blocks);
    let blocks: Vec<_> = blocks.filter(|block| block.kind == Kind::Rust).collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        fs::write(&fragment, format!("{{\n{}}}", block.code)).unwrap();
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2024", "--crate-type=lib", "--emit=metadata", "--out-dir"]);
        rustc.arg(folder.path()).arg(root().join("tests/manual/context.rs"));
        let output = rustc.args(libraries().await).env("FRAGMENT", &fragment).output().await;
        let output = output.expect("rustc runs");
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{}:\n{complaint}", block.location);
    }
}
