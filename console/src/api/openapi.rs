//! Describes the endpoints as an OpenAPI 3.1 document. Every schema in it is derived from the type
//! that is parsed or served.

use axum::routing::MethodRouter;
use schemars::generate::SchemaSettings;
use schemars::transform::ReplaceBoolSchemas;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use crate::access::Audience;
use crate::app::App;
use crate::input::Shape;
use crate::problem::ProblemBody;

/// A route, and what the description says of it.
pub(super) struct Endpoint {
    pub(super) audience: Audience,
    pub(super) path: String,
    pub(super) route: MethodRouter<App>,
    method: &'static str,
    summary: String,
    query: Shape,
    /// The fields of its JSON body.
    body: Shape,
    /// An endpoint that has headers takes a payload of any type as its body.
    headers: &'static [Header],
    answers: Vec<(u16, Answer)>,
}

pub(super) struct Header {
    pub(super) name: &'static str,
    pub(super) is_required: bool,
    pub(super) meaning: &'static str,
}

enum Answer {
    Json(fn(&mut SchemaGenerator) -> Schema),
    MediaType(&'static str),
}

impl Endpoint {
    pub(super) fn get(audience: Audience, path: &str, route: MethodRouter<App>) -> Self {
        Self {
            audience,
            path: path.to_owned(),
            route,
            method: "get",
            summary: String::new(),
            query: Shape::default(),
            body: Shape::default(),
            headers: &[],
            answers: Vec::new(),
        }
    }

    pub(super) fn post(audience: Audience, path: &str, route: MethodRouter<App>) -> Self {
        Self { method: "post", ..Self::get(audience, path, route) }
    }

    pub(super) fn summary(self, summary: &str) -> Self {
        Self { summary: summary.to_owned(), ..self }
    }

    pub(super) fn query(self, query: Shape) -> Self {
        Self { query, ..self }
    }

    pub(super) fn body(self, body: Shape) -> Self {
        Self { body, ..self }
    }

    pub(super) fn payload_with_headers(self, headers: &'static [Header]) -> Self {
        Self { headers, ..self }
    }

    /// It answers with this status and a `T` as JSON.
    pub(super) fn answers<T: JsonSchema>(mut self, status: u16) -> Self {
        self.answers.push((status, Answer::Json(SchemaGenerator::subschema_for::<T>)));
        self
    }

    /// It answers 200 with a body of this media type.
    pub(super) fn sends(mut self, media_type: &'static str) -> Self {
        self.answers.push((200, Answer::MediaType(media_type)));
        self
    }
}

pub(super) fn describe(endpoints: &[Endpoint]) -> Value {
    let mut schemas = SchemaSettings::draft2020_12()
        .for_serialize()
        .with(|settings| settings.definitions_path = "/components/schemas".into())
        // Some client generators do not understand `true` as a schema.
        .with_transform(ReplaceBoolSchemas::default())
        .into_generator();
    let mut paths = json!({});
    for endpoint in endpoints {
        paths[endpoint.path.replace('*', "")][endpoint.method] = operation(endpoint, &mut schemas);
    }
    json!({
        "openapi": "3.1.0",
        "info": {"title": "Onceward", "version": env!("CARGO_PKG_VERSION")},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer", "description": "From `onceward token create`"}},
            "schemas": schemas.take_definitions(true),
        },
    })
}

fn operation(endpoint: &Endpoint, schemas: &mut SchemaGenerator) -> Value {
    let words = endpoint
        .path
        .split(|c: char| !c.is_ascii_alphabetic())
        .filter(|word| !matches!(*word, "" | "v"));
    let mut operation = json!({
        "operationId": std::iter::once(endpoint.method).chain(words).collect::<Vec<_>>().join("_"),
        "summary": endpoint.summary,
        "parameters": parameters(endpoint),
        "responses": responses(endpoint, schemas),
        "security": match endpoint.audience {
            Audience::Anyone => Vec::new(),
            audience => audience.roles().iter().map(|role| json!({"token": [role.to_string()]})).collect(),
        },
    });
    let Shape { fields, required } = &endpoint.body;
    if !endpoint.headers.is_empty() {
        operation["requestBody"] = json!({"content": {"*/*": {}}});
    } else if !fields.is_empty() {
        let schema = json!({"type": "object", "properties": fields, "required": required, "additionalProperties": false});
        operation["requestBody"] = json!({"content": {"application/json": {"schema": schema}}});
    }
    operation
}

fn parameters(endpoint: &Endpoint) -> Vec<Value> {
    let in_path =
        endpoint.path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
    let in_path = in_path.map(|name| {
        json!({"name": name.trim_start_matches('*'), "in": "path", "required": true, "schema": {"type": "string"}})
    });
    let in_query = endpoint
        .query
        .fields
        .iter()
        .map(|(name, schema)| json!({"name": name, "in": "query", "schema": schema}));
    let in_header = endpoint.headers.iter().map(|Header { name, is_required, meaning }| {
        json!({"name": name, "in": "header", "required": is_required, "schema": {"type": "string", "description": meaning}})
    });
    in_path.chain(in_query).chain(in_header).collect()
}

fn responses(endpoint: &Endpoint, schemas: &mut SchemaGenerator) -> Value {
    let problem =
        json!({"application/problem+json": {"schema": schemas.subschema_for::<ProblemBody<'_>>()}});
    let mut responses =
        json!({"default": {"description": "What went wrong, and what to do", "content": problem}});
    for (status, answer) in &endpoint.answers {
        let response = &mut responses[status.to_string()];
        response["description"] =
            json!(if *status == 202 { "Accepted. `Location` gives its progress" } else { "Done" });
        match answer {
            Answer::Json(schema) => {
                response["content"]["application/json"] = json!({"schema": schema(schemas)})
            }
            Answer::MediaType(media_type) => response["content"][*media_type] = json!({}),
        }
    }
    responses
}
