//! Says where a configuration file is wrong, without quoting the line, which may hold a secret.

use std::path::Path;

pub(crate) fn explain(file: &Path, text: &str, error: &toml::de::Error) -> String {
    let start = error.span().map_or(0, |span| text.floor_char_boundary(span.start));
    let line = text[..start].matches('\n').count() + 1;
    let words = text.lines().nth(line - 1).unwrap_or_default();
    let is_toml = text.parse::<toml::Table>().is_ok();
    let problem = match is_toml {
        true => unknown_key(error.message(), words).or_else(|| quoted_number(error.message())),
        false if words.trim_start().starts_with("```") => {
            Some("these backticks were copied from around the example; delete the line".to_owned())
        }
        false => lookalike(words),
    };
    format!(
        "{}, line {line}: {}",
        file.display(),
        problem.as_deref().unwrap_or(error.message().trim())
    )
}

/// Names a character that looks like TOML's own, or like nothing. Text from a web page or a word
/// processor has them.
fn lookalike(line: &str) -> Option<String> {
    line.chars().enumerate().find_map(|(index, character)| {
        let (name, remedy) = match character {
            '\u{a0}' | '\u{2007}' | '\u{202f}' => ("a no-break space", "type a plain space"),
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {
                ("an invisible character", "delete it")
            }
            '\u{2018}'..='\u{201f}' => ("a curly quote", "type a straight quote"),
            _ if character.is_whitespace() && !character.is_ascii() => {
                ("an unusual space", "type a plain space")
            }
            _ => return None,
        };
        let code = u32::from(character);
        Some(format!(
            "column {} has {name} (U+{code:04X}), which TOML does not take; {remedy}",
            index + 1
        ))
    })
}

/// Rewords serde's "invalid type: string "10", expected u32".
fn quoted_number(message: &str) -> Option<String> {
    let (_, wanted) =
        message.trim().strip_prefix("invalid type: string")?.rsplit_once("expected ")?;
    ["u16", "u32", "u64", "usize", "i32", "i64"]
        .contains(&wanted)
        .then(|| "this must be a whole number, without quotes".to_owned())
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
    fn a_character_that_does_not_belong_is_named() {
        for (text, cause) in [
            ("service\u{a0}= 'a'", "line 1: column 8 has a no-break space (U+00A0)"),
            ("[send.a]\n\u{a0} to = ['b']", "line 2: column 1 has a no-break space"),
            ("service = 'a'\u{200b}", "an invisible character"),
            ("service = \u{201c}a\u{201d}", "a curly quote"),
            ("```toml\nservice = 'a'", "line 1: these backticks"),
            ("[send.a]\nmax_attempts = '10'", "line 2: this must be a whole number"),
        ] {
            assert!(explained(text).contains(cause), "{}", explained(text));
        }
    }

    #[test]
    fn a_bare_number_is_not_a_duration() {
        assert!(
            explained("\n[consume]\nhandler_timeout = 30")
                .starts_with("f.toml, line 3: \"30\" is not a duration")
        );
    }
}
