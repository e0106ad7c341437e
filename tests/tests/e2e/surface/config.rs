//! The keys of a TOML file, learnt from what its parser says that it expected.

use toml::{Table, Value};

use super::Facts;

/// Puts a value at one place in an otherwise empty file, and returns what the parser says to that.
type Place<'a> = &'a dyn Fn(Value) -> String;

pub(super) fn facts(parse: fn(&str) -> Result<(), toml::de::Error>) -> Facts {
    let mut facts = Facts::new();
    let file = |file: Value| {
        let error = parse(&toml::to_string(&file).unwrap()).err();
        error.map(|error| error.message().trim().to_owned()).unwrap_or_default()
    };
    explore("", &file, &mut facts);
    facts
}

/// Adds the facts about a place and all within it, and returns a value that it takes.
fn explore(path: &str, place: Place<'_>, facts: &mut Facts) -> Value {
    // This is about the keys that the file has, and not those that it lacks.
    let offer = |value| {
        Some(place(value)).filter(|it| !it.starts_with("missing field")).unwrap_or_default()
    };
    let stray = offer(table("?", 0.5.into()));
    if let Some(keys) = choices(&stray).filter(|_| stray.starts_with("unknown field")) {
        return explore_keys(path, &keys, place, facts);
    }
    if let Some(variants) = choices(&offer("?".into())) {
        facts.extend(variants.iter().map(|variant| format!("{path} = {variant:?}")));
        return variants[0].as_str().into();
    }
    let complaint = offer(0.5.into());
    if complaint.ends_with("expected a map") {
        let value = explore(&format!("{path}.NAME"), &|it| place(table("name", it)), facts);
        return table("name", value);
    }
    if complaint.ends_with("expected a sequence") {
        return vec![explore(&format!("{path}[]"), &|it| place(vec![it].into()), facts)].into();
    }
    let kinds: [(&str, Value); 5] = [
        ("string", "any".into()),
        ("boolean", true.into()),
        ("duration", "1s".into()),
        ("rate", "1/s".into()),
        ("integer", 1.into()),
    ];

    let kind = kinds.into_iter().find(|(_, value)| offer(value.clone()).is_empty());
    let (kind, value) = kind.unwrap_or_else(|| panic!("{path} is of a new kind: {complaint}"));
    facts.insert(format!("{path}: {kind}"));
    value
}

fn explore_keys(path: &str, keys: &[String], place: Place<'_>, facts: &mut Facts) -> Value {
    let mut whole = Table::new();
    for key in keys {
        let path = format!("{path}.{key}");
        let value = explore(path.trim_start_matches('.'), &|it| place(table(key, it)), facts);
        whole.insert(key.clone(), value);
    }
    // On one line, since one more would break old files.
    let required = keys.iter().filter(|key| {
        let rest = whole.clone().into_iter().filter(|(other, _)| other != *key);
        place(Value::Table(rest.collect())).contains(&format!("missing field `{key}`"))
    });
    let path = if path.is_empty() { "the file" } else { path };
    facts.insert(format!("{path} requires {:?}", required.collect::<Vec<_>>()));
    whole.into()
}

fn table(key: &str, value: Value) -> Value {
    Table::from_iter([(key.to_owned(), value)]).into()
}

/// The names in a complaint such as "unknown field `?`, expected one of `a`, `b`".
fn choices(complaint: &str) -> Option<Vec<String>> {
    let names = complaint.strip_prefix("unknown ")?.split_once(" `?`")?.1;
    Some(names.split('`').skip(1).step_by(2).map(str::to_owned).collect())
}
