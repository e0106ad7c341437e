//! What the manual says of the command line, against the real parser.

use std::collections::{BTreeMap, BTreeSet};

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, Command};
use onceward::unstable::command_line;

use super::page::{Page, pages, spans};

/// The arguments of each `onceward` in a line of shell.
fn invocations(line: &str, cli: &Command) -> Vec<Vec<String>> {
    let Some(words) = shlex::split(&line.replace("$(", "$( ").replace(')', " )")) else {
        assert!(!line.contains("onceward "), "keep each command on a line of its own: {line}");
        return Vec::new();
    };
    let ends_command = |word: &String| word.starts_with(['|', '&', '>', '<', ')']) || word == "2>";
    let mut found = Vec::new();
    for command in words.split(ends_command) {
        // After `sudo` or `docker exec`, only what follows tells the program from a file or a crate.
        let start = (0..command.len()).find(|&at| {
            command[at] == "onceward"
                && (command[..at].iter().all(|word| word.contains('='))
                    || command.get(at + 1).is_some_and(|next| cli.find_subcommand(next).is_some()))
        });
        found.extend(start.map(|start| command[start..].to_vec()));
    }
    found
}

#[test]
fn the_commands_of_every_shell_block_parse_even_if_it_is_not_run() {
    let (cli, mut parsed) = (command_line(), 0);
    for block in pages().iter().flat_map(|page| &page.blocks).filter(|it| it.language == "sh") {
        let script = block.code.replace("\\\n", " ");
        for arguments in script.lines().flat_map(|line| invocations(line, &cli)) {
            match cli.clone().try_get_matches_from(&arguments) {
                Err(error) if error.kind() != ErrorKind::DisplayHelp => {
                    panic!("{}: {arguments:?}\n{error}", block.location)
                }
                _ => parsed += 1,
            }
        }
    }
    assert!(parsed > 50, "only {parsed} commands were found");
}

/// In prose, arguments are placeholders or left out, so only the names can be checked.
#[test]
fn the_commands_and_options_that_the_prose_names_exist() {
    let mut cli = command_line();
    cli.build();
    for page in pages() {
        for span in &page.spans {
            let mut words = span.split_whitespace().peekable();
            let is_named = words.next_if_eq(&"onceward").is_some();
            if !is_named && words.peek().is_none_or(|first| cli.find_subcommand(first).is_none()) {
                continue;
            }
            let mut command = &cli;
            for word in words {
                if word.starts_with("--") {
                    let is_known = command.get_arguments().filter_map(long).any(|it| it == word);
                    assert!(is_known, "{}: `{span}`: there is no {word}", page.path);
                } else if command.has_subcommands() && word.starts_with(char::is_lowercase) {
                    let Some(inner) = command.find_subcommand(word) else {
                        panic!("{}: `{span}`: there is no command {word}", page.path);
                    };
                    command = inner;
                }
            }
        }
    }
}

fn long(argument: &Arg) -> Option<String> {
    argument.get_long().map(|name| format!("--{name}"))
}

fn placeholder(argument: &Arg) -> String {
    let name = argument.get_value_names().expect("a named value")[0].to_string();
    let name = if matches!(argument.get_action(), ArgAction::Append) { name + "…" } else { name };
    if argument.is_required_set() { name } else { format!("[{name}]") }
}

/// Each command that has no others under it, as `errors amend KEY NEW_ID [FILE]`, with its options.
fn synopses(parent: &Command, prefix: &str) -> BTreeMap<String, BTreeSet<String>> {
    let mut all = BTreeMap::new();
    for command in parent.get_subcommands() {
        let name = format!("{prefix}{}", command.get_name());
        if command.has_subcommands() {
            all.extend(synopses(command, &format!("{name} ")));
        } else {
            let words = [name].into_iter().chain(command.get_positionals().map(placeholder));
            let options = command.get_arguments().filter_map(long).collect();
            all.insert(words.collect::<Vec<_>>().join(" "), options);
        }
    }
    all
}

#[test]
fn the_page_has_exactly_the_real_commands_arguments_and_options() {
    let (page, cli) = (Page::read("docs/cli.md"), command_line());
    let column = |heading, index: usize| -> BTreeSet<String> {
        page.table(heading).iter().flat_map(|row| spans(&row[index])).map(Into::into).collect()
    };
    assert_eq!(column("Global options", 0), cli.get_arguments().filter_map(long).collect());
    let variables = cli.get_arguments().filter_map(|it| Some(it.get_env()?.to_str()?.to_owned()));
    assert_eq!(column("Global options", 1), variables.collect());

    let mut real = synopses(&cli, "");
    for row in page.table("Commands") {
        let mut options: BTreeSet<String> = spans(&row[1]).map(Into::into).collect();
        for (word, heading) in [("filters", "Filters"), ("decision", "Decision options")] {
            if row[1].contains(word) {
                options.extend(column(heading, 0));
            }
        }
        let synopsis = row[0].trim_matches('`');
        assert_eq!(Some(options), real.remove(synopsis), "`{synopsis}`, on the page and in fact");
    }
    assert!(real.is_empty(), "docs/cli.md lacks {real:#?}");
}
