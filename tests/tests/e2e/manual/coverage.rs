//! The reference pages explain every configuration key, state and reason that the product has.

use std::collections::BTreeSet;
use std::fs;

use onceward::unstable::command_line;

use super::page::{Page, root, spans};

/// Reads a file of `tests/surface`, which the `surface` tests keep equal to the product.
fn surface(file: &str) -> String {
    fs::read_to_string(root().join("tests/surface").join(file)).unwrap()
}

/// The names in the first column of the tables under a heading.
fn listed(page: &Page, heading: &str) -> BTreeSet<String> {
    page.table(heading).iter().flat_map(|row| spans(&row[0])).map(Into::into).collect()
}

#[test]
fn the_configuration_page_has_exactly_the_real_keys() {
    let page = Page::read("docs/configuration.md");
    let sections = [
        ("The service", ""),
        (r#"[send."TYPE"]"#, "send.NAME."),
        ("HTTP destinations", "send.NAME."),
        (r#"[receive."TYPE"]"#, "receive.NAME."),
        ("[[listen]]", "listen[]."),
        ("[consume]", "consume."),
        ("[app]", "app."),
        ("[retention]", "retention."),
    ];
    let mut documented = BTreeSet::new();
    for (heading, table) in sections {
        documented.extend(listed(&page, heading).iter().map(|key| format!("{table}{key}")));
    }

    let snapshot = surface("config.txt");
    let real = (snapshot.lines().filter(|line| !line.contains(" requires ")))
        .filter_map(|line| line.split([':', ' ']).next())
        .map(|key| key.trim_end_matches("[]").trim_end_matches(".NAME").to_owned());
    assert_eq!(documented, real.collect());
}

#[test]
fn the_builders_that_the_configuration_page_names_exist() {
    let (page, snapshot) = (Page::read("docs/configuration.md"), surface("rust.txt"));
    let methods: Vec<_> = page.spans.iter().filter_map(|span| span.split_once("::")).collect();
    assert!(methods.len() > 30, "only {} builder methods were found", methods.len());
    for (builder, method) in methods {
        let start = format!("impl {builder} {{ fn {method}");
        let exists = ['(', '<'].iter().any(|next| snapshot.contains(&format!("{start}{next}")));
        assert!(exists, "there is no {builder}::{method}");
    }
}

#[test]
fn every_state_and_reason_is_explained() {
    let cli = command_line();
    for (command, option, path, heading) in [
        ("ops", "state", "docs/retries.md", "States"),
        ("ops", "reason", "docs/retries.md", "Reasons"),
        ("errors", "reason", "docs/decisions.md", "The error store"),
    ] {
        let list = cli.find_subcommand(command).unwrap().find_subcommand("list").unwrap();
        let filter = list.get_arguments().find(|it| it.get_long() == Some(option)).unwrap();
        let real = filter.get_possible_values().iter().map(|it| it.get_name().into()).collect();
        assert_eq!(listed(&Page::read(path), heading), real, "{path}: {heading}");
    }
}
