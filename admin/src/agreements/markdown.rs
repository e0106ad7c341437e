//! Threads as Markdown. People's text is escaped, so that it cannot turn into a link, an image,
//! markup or the heading of another post.

use onceward_runtime::agreement::Thread;

/// One document that holds every post of the given threads.
pub fn markdown(threads: &[Thread]) -> String {
    let mut blocks = vec!["# Retry agreements".to_owned()];
    for thread in threads {
        blocks.push(format!("## {}", literal(&thread.topic.to_string())));
        for post in &thread.posts {
            blocks.push(format!("### Post {}: {}", post.key, thread.role_of(post)));
            let at = post.at.format("%Y-%m-%d %H:%M:%S UTC");
            blocks.push(format!("By {}, {at}", literal(&post.author)));
            blocks.push(quote(&post.body));
        }
    }
    blocks.join("\n\n") + "\n"
}

/// Each line as a paragraph of one quotation.
fn quote(body: &str) -> String {
    let lines = body.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.map(|line| format!("> {}", literal(line))).collect::<Vec<_>>().join("\n>\n")
}

/// Escapes punctuation, except where it has no meaning in Markdown, so the source stays readable.
fn literal(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (index, c) in text.char_indices() {
        let before = &text[..index];
        let is_harmless = match c {
            ',' | ';' | '?' | '\'' | '"' | '/' | '(' => true,
            // At the start of a line, with or without digits, these open a list.
            '-' | ')' | '.' => {
                before.contains(|c: char| !c.is_ascii_digit()) && !before.ends_with("www")
            }
            _ => !c.is_ascii_punctuation(),
        };
        match c {
            // Older renderers do not take a backslash before these.
            '<' => escaped.push_str("&lt;"),
            '&' => escaped.push_str("&amp;"),
            '\t' => escaped.push(' '),
            _ if onceward_protocol::text::is_unprintable(c) => {
                escaped.push_str(&literal(&c.escape_default().to_string()));
            }
            _ if is_harmless => escaped.push(c),
            _ => escaped.extend(['\\', c]),
        }
    }
    escaped
}
