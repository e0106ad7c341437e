//! Finds the parameters that a statement uses, passing over strings, quoted names and comments.

/// The numbers of the `$n` in the statement.
pub(super) fn used(sql: &str) -> Vec<u32> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || !c.is_ascii();
    let (mut rest, mut numbers) = (sql, Vec::new());
    while let Some(first) = rest.chars().next() {
        let tail = &rest[first.len_utf8()..];
        rest = match first {
            '\'' => after(tail, "'"),
            '"' => after(tail, "\""),
            'e' | 'E' if tail.starts_with('\'') => after_escaped_string(&tail[1..]),
            '-' if tail.starts_with('-') => after(tail, "\n"),
            '/' if tail.starts_with('*') => after_comment(&tail[1..]),
            '$' if tail.starts_with(|c: char| c.is_ascii_digit()) => {
                let end = tail.trim_start_matches(|c: char| c.is_ascii_digit());
                numbers.push(tail[..tail.len() - end.len()].parse().unwrap_or(u32::MAX));
                end
            }
            '$' => match tail.trim_start_matches(is_word).strip_prefix('$') {
                Some(body) => after(body, &rest[..rest.len() - body.len()]),
                None => tail,
            },
            // A name may have a `$` in it.
            _ if is_word(first) => tail.trim_start_matches(|c| is_word(c) || c == '$'),
            _ => tail,
        };
    }
    numbers
}

fn after<'a>(text: &'a str, end: &str) -> &'a str {
    text.split_once(end).map_or("", |(_, rest)| rest)
}

fn after_escaped_string(text: &str) -> &str {
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '\'' if !characters.as_str().starts_with('\'') => break,
            '\'' | '\\' => drop(characters.next()),
            _ => {}
        }
    }
    characters.as_str()
}

/// Comments nest.
fn after_comment(mut text: &str) -> &str {
    let mut depth = 1;
    while let Some(end) = text.find("*/").filter(|_| depth > 0) {
        match text.find("/*").filter(|start| *start < end) {
            Some(start) => (depth, text) = (depth + 1, &text[start + 2..]),
            None => (depth, text) = (depth - 1, &text[end + 2..]),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::used;

    #[test]
    fn only_real_parameters_count() {
        assert_eq!(used("insert into t values ($1, ($2->>'total')::int, $4)"), [1, 2, 4]);
        let hidden = r#"select 'it''s $2', E'a''\' $2', "$2", a$2, $$ $2 $$, $é$ $$ $2 $é$ /* /* */ $2 */ -- $2
            , $3"#;
        assert_eq!(used(hidden), [3]);
    }
}
