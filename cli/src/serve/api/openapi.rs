//! Turns the table of endpoints into an OpenAPI 3.1 document.

use serde_json::{Map, Value, json};

use super::Endpoint;
use super::schemas::{self, INPUTS};
use crate::serve::access::Audience;

pub(super) fn describe(endpoints: &[Endpoint]) -> Value {
    let mut paths = json!({});
    for endpoint in endpoints {
        paths[endpoint.path.replace('*', "")][endpoint.method] = operation(endpoint);
    }
    json!({
        "openapi": "3.1.0",
        "info": {"title": "Onceward", "version": env!("CARGO_PKG_VERSION")},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer", "description": "From `onceward token create`"}},
            "schemas": schemas::all(),
        },
    })
}

fn operation(endpoint: &Endpoint) -> Value {
    let in_path =
        endpoint.path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
    let in_path = in_path.map(|name| {
        json!({"name": name.trim_start_matches('*'), "in": "path", "required": true, "schema": {"type": "string"}})
    });
    let in_query = endpoint
        .query
        .iter()
        .map(|name| json!({"name": name, "in": "query", "schema": input(name)}));
    let in_header = endpoint.headers.iter().map(|(name, required)| json!({"name": name, "in": "header", "required": required, "schema": input(name)}));
    let problem = json!({"application/problem+json": {"schema": schemas::of("Problem")}});
    let mut responses =
        json!({"default": {"description": "What went wrong, and what to do", "content": problem}});
    for &(status, answer) in &endpoint.answers {
        let response = &mut responses[status.to_string()];
        response["description"] =
            json!(if status == 202 { "Begun; `Location` gives its progress" } else { "Done" });
        match answer.contains('/') {
            true => response["content"][answer] = json!({}),
            false => {
                response["content"]["application/json"] = json!({"schema": schemas::of(answer)})
            }
        }
    }
    let words = endpoint
        .path
        .split(|c: char| !c.is_ascii_alphabetic())
        .filter(|word| !matches!(*word, "" | "v"));
    let mut operation = json!({
        "operationId": std::iter::once(endpoint.method).chain(words).collect::<Vec<_>>().join("_"),
        "summary": endpoint.summary,
        "parameters": in_path.chain(in_query).chain(in_header).collect::<Vec<_>>(),
        "responses": responses,
        "security": match endpoint.audience {
            Audience::Anyone => Vec::new(),
            audience => audience.roles().iter().map(|role| json!({"token": [role.to_string()]})).collect(),
        },
    });
    if !endpoint.headers.is_empty() {
        operation["requestBody"] = json!({"content": {"*/*": {}}});
    }
    if !endpoint.body.is_empty() {
        let fields: Map<_, _> =
            endpoint.body.iter().map(|name| (name.to_string(), input(name))).collect();
        let schema = json!({"type": "object", "properties": fields, "additionalProperties": false});
        operation["requestBody"] = json!({"content": {"application/json": {"schema": schema}}});
    }
    operation
}

fn input(name: &str) -> Value {
    let (_, kind, meaning) =
        INPUTS.iter().find(|input| input.0 == name).expect("every input is described");
    let mut schema = schemas::of(kind);
    schema["description"] = json!(meaning);
    schema
}
