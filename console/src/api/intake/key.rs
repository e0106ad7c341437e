//! The value of a header that holds a key.

/// Reads a key that is quoted, as the IETF draft requires, or bare, as most clients send it. A
/// header may hold a tab, but the draft's strings may not.
pub(super) fn unquote(value: &str) -> Option<String> {
    if value.trim().contains(char::is_control) {
        return None;
    }
    let Some(quoted) = value.trim().strip_prefix('"') else { return Some(value.trim().to_owned()) };
    let (mut characters, mut key) = (quoted.chars(), String::new());
    loop {
        match characters.next()? {
            // Parameters may follow the string. None is defined, so they are ignored.
            '"' => return matches!(characters.next(), None | Some(';')).then_some(key),
            '\\' => key.push(characters.next().filter(|escaped| matches!(escaped, '"' | '\\'))?),
            character => key.push(character),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::unquote;

    #[test]
    fn a_key_is_the_same_quoted_or_bare() {
        for header in [r#"a"b\c"#, r#" "a\"b\\c" "#, r#""a\"b\\c";v=1"#] {
            assert_eq!(unquote(header).as_deref(), Some(r#"a"b\c"#));
        }
        assert_eq!([r#""open"#, r#""a", "b""#, r#""\n""#].map(unquote), [None, None, None]);
        assert_eq!(["\"a\tb\"", "a\tb"].map(unquote), [None, None]);
    }
}
