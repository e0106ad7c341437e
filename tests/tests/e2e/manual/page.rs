//! Reads a page of the manual. A fenced block that fits no [`Kind`] is an error, so none escapes.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

/// A forgotten marker must not make a test run these.
const BEYOND_A_TEST: [&str; 6] =
    ["sudo", "install", "docker", "systemctl", "micromamba", "rabbitmqctl"];

pub(super) struct Page {
    /// From the root of the repository.
    pub(super) path: String,
    pub(super) blocks: Vec<Block>,
    pub(super) links: Vec<String>,
    pub(super) headings: Vec<String>,
    /// All that stands between single backticks.
    pub(super) spans: Vec<String>,
    /// The rows of the tables, in Markdown, each with the heading above it.
    rows: Vec<(String, Vec<String>)>,
}

pub(super) struct Block {
    /// Its page and line.
    pub(super) location: String,
    pub(super) language: String,
    pub(super) code: String,
    pub(super) kind: Kind,
}

#[derive(Debug, PartialEq)]
pub(super) enum Kind {
    /// `sh` is run. If a `text` block comes straight after, it is run until it prints that.
    Shell { prints: Option<String> },
    /// A block whose first line is a comment with a file's name is saved, for later blocks to use.
    File { name: String },
    /// `diff` is applied to such a file.
    Diff,
    /// `sql` is run.
    Sql,
    /// `python` is run.
    Python,
    /// `rust` is compiled.
    Rust,
    /// `toml` is read as `onceward.toml`.
    Config,
    /// `json` is parsed.
    Json,
    /// Any block after `<!-- not run: REASON -->` or `<!-- run by: FILE, FILE -->`.
    Exempt,
}

pub(super) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub(super) fn pages() -> Vec<Page> {
    let mut paths: Vec<PathBuf> = ["", "docs"]
        .iter()
        .flat_map(|folder| fs::read_dir(root().join(folder)).unwrap())
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .collect();
    paths.sort();
    let read = |path: &PathBuf| Page::read(path.strip_prefix(root()).unwrap().to_str().unwrap());
    paths.iter().map(read).collect()
}

impl Page {
    pub(super) fn read(path: &str) -> Self {
        Self::parse(path, &fs::read_to_string(root().join(path)).expect(path)).unwrap()
    }

    /// The rows of the tables under a heading, without their headers.
    pub(super) fn table(&self, heading: &str) -> Vec<&[String]> {
        let rows = self.rows.iter().filter(|(above, _)| above == heading);
        let rows: Vec<_> = rows.map(|(_, cells)| &cells[..]).collect();
        assert!(!rows.is_empty(), "{} has no table under {heading:?}", self.path);
        rows
    }

    fn parse(path: &str, source: &str) -> Result<Self, String> {
        let mut page = Self {
            path: path.to_owned(),
            blocks: Vec::new(),
            links: Vec::new(),
            headings: Vec::new(),
            spans: Vec::new(),
            rows: Vec::new(),
        };
        let (mut text, mut cells, mut language) = (String::new(), Vec::new(), String::new());
        for (event, range) in Parser::new_ext(source, Options::ENABLE_TABLES).into_offset_iter() {
            match event {
                Event::Text(part) => text += &part,
                Event::Code(span) => {
                    text += &span;
                    page.spans.push(span.into_string());
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::End(TagEnd::Heading(_)) => page.headings.push(text.clone()),
                Event::Start(Tag::TableRow) => cells.clear(),
                Event::Start(Tag::TableCell) => cells.push(source[range].trim().to_owned()),
                Event::End(TagEnd::TableRow) => {
                    let heading = page.headings.last().cloned().unwrap_or_default();
                    page.rows.push((heading, cells.clone()));
                }
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    language = match kind {
                        CodeBlockKind::Fenced(language) => language.into_string(),
                        CodeBlockKind::Indented => String::new(),
                    };
                }
                Event::End(TagEnd::CodeBlock) => {
                    page.add_block(&source[..range.start], &language, &text)?;
                }
                _ => {}
            }
        }
        Ok(page)
    }

    fn add_block(&mut self, before: &str, language: &str, code: &str) -> Result<(), String> {
        let location = format!("{}:{}", self.path, before.matches('\n').count() + 1);
        let line_before = before.trim_end().lines().last().unwrap_or_default().trim();
        if let ("text", "```", Some(Block { kind: Kind::Shell { prints: prints @ None }, .. })) =
            (language, line_before, self.blocks.last_mut())
        {
            *prints = Some(code.to_owned());
            return Ok(());
        }
        let kind =
            Kind::of(line_before, language, code).map_err(|why| format!("{location}: {why}"))?;
        self.blocks.push(Block { location, language: language.into(), code: code.into(), kind });
        Ok(())
    }
}

impl Kind {
    fn of(line_before: &str, language: &str, code: &str) -> Result<Self, String> {
        let marker = |start| line_before.strip_prefix(start)?.strip_suffix("-->").map(str::trim);
        if marker("<!-- not run:").is_some_and(|reason| !reason.is_empty()) {
            return Ok(Self::Exempt);
        }
        if let Some(files) = marker("<!-- run by:") {
            return match files.split(", ").find(|file| !root().join(file).is_file()) {
                Some(file) => Err(format!("it is said to be run by {file:?}, which is no file")),
                None => Ok(Self::Exempt),
            };
        }
        Ok(match (language, code.lines().next().and_then(|line| line.split_once(' '))) {
            ("rust", Some(("//", name))) | ("toml" | "python", Some(("#", name)))
                if !name.contains(' ') =>
            {
                Self::File { name: name.to_owned() }
            }
            ("sh", _) if code.split_whitespace().any(|word| BEYOND_A_TEST.contains(&word)) => {
                return Err(
                    "it would change this machine; put <!-- not run: REASON --> before it".into()
                );
            }
            ("sh", _) => Self::Shell { prints: None },
            ("diff", _) => Self::Diff,
            ("sql", _) => Self::Sql,
            ("python", _) => Self::Python,
            ("rust", _) => Self::Rust,
            ("toml", _) => Self::Config,
            ("json", _) => Self::Json,
            _ => {
                return Err(format!(
                    "nothing checks a block of {language:?}; put <!-- not run: REASON --> before it"
                ));
            }
        })
    }
}

/// What stands between backticks in a table's cell.
pub(super) fn spans(cell: &str) -> impl Iterator<Item = &str> {
    cell.split('`').skip(1).step_by(2)
}

#[test]
fn a_block_that_nothing_would_check_is_refused() {
    let kinds = |source| {
        let page = Page::parse("page.md", source)?;
        Ok::<Vec<_>, String>(page.blocks.into_iter().map(|block| block.kind).collect())
    };
    for source in [
        "```\nls\n```",
        "    ls",
        "```sh\nsudo ls\n```",
        "- a list\n\n  ```bash\n  ls\n  ```",
        "```rust,ignore\nfn\n```",
        "```sh\nls\n```\nIt prints:\n```text\nfile\n```",
        "<!-- not run: -->\n```nginx\n```",
        "<!-- run by: scripts/gone -->\n```sh\nls\n```",
    ] {
        assert!(kinds(source).is_err(), "{source}");
    }
    assert_eq!(
        kinds("<!-- not run: root -->\n```sh\nsudo ls\n```\n```sh\nls\n```\n\n```text\nfile\n```"),
        Ok(vec![Kind::Exempt, Kind::Shell { prints: Some("file\n".into()) }])
    );
}
