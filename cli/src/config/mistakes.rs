//! Says where a configuration file is wrong, without quoting the line, which may hold a secret.

use std::path::Path;

pub(super) fn explain(file: &Path, text: &str, error: &toml::de::Error) -> String {
    let start = error.span().map_or(0, |span| text.floor_char_boundary(span.start));
    let line = text[..start].matches('\n').count() + 1;
    let problem = unknown_key(error.message(), text.lines().nth(line - 1).unwrap_or_default());
    format!(
        "{}, line {line}: {}",
        file.display(),
        problem.as_deref().unwrap_or(error.message().trim())
    )
}

/// Rewords serde's "unknown field `a`, expected one of `b`, `c`".
fn unknown_key(message: &str, line: &str) -> Option<String> {
    let mut names = message.strip_prefix("unknown field ")?.split('`').skip(1).step_by(2);
    let unknown = names.next()?;
    let header =
        line.trim().strip_prefix('[').and_then(|header| header.split_once(']')?.0.split_once('.'));
    if let Some((table @ ("send" | "receive"), kind)) =
        header.filter(|(_, kind)| !kind.contains('"'))
    {
        return Some(format!(
            "unknown key `{unknown}`; a type with a dot needs quotes: [{table}.\"{kind}\"]"
        ));
    }
    let likeness = |known: &&str| strsim::jaro_winkler(unknown, known);
    let nearest = names.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
    Some(format!("unknown key `{unknown}`; the nearest known key is `{nearest}`"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;

    fn explained(text: &str) -> String {
        explain(Path::new("f.toml"), text, &toml::from_str::<Config>(text).err().unwrap())
    }

    #[test]
    fn an_unknown_key_gets_its_line_and_the_nearest_known_one() {
        assert_eq!(
            explained("[send.a]\nto = ['b']\nmax_atempts = 3"),
            "f.toml, line 3: unknown key `max_atempts`; the nearest known key is `max_attempts`"
        );
    }

    #[test]
    fn a_dotted_type_is_shown_with_its_quotes() {
        assert!(explained("[send.order.submit]\nto = ['b']").ends_with(r#"[send."order.submit"]"#));
    }

    #[test]
    fn a_bare_number_is_not_a_duration() {
        assert!(
            explained("\n[consume]\nhandler_timeout = 30")
                .starts_with("f.toml, line 3: \"30\" is not a duration")
        );
    }
}
