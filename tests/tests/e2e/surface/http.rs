//! The routes that the three servers answer, and the API as it describes itself.

use onceward_tests::{BOOK, KIND, Service, http_client};
use reqwest::{Method, StatusCode};
use serde_json::Value;
use syn::visit::Visit;

use super::Facts;
use super::source::Workspace;
use crate::ONCEWARD;

pub(super) async fn facts(workspace: &Workspace) -> Facts {
    let service = Service::new(ONCEWARD, "surface").await.install().await;
    let name = service.name();
    service.configure(&format!(
        "[send.'{KIND}']\nto = ['{name}']\n[receive.'{KIND}']\nsql = '''{BOOK}'''"
    ));
    let token = service.json(&["token", "create", "surface", "--role", "operator"]).await;
    let (client, token) = (http_client(), token["token"].as_str().unwrap());
    let mut facts = Facts::new();
    for command in ["relay", "consume", "serve"] {
        let server = service.start(command).await;
        let ask = async |method, path: &str| {
            client.request(method, server.url(path)).bearer_auth(token).send().await.unwrap()
        };
        for path in paths(workspace).into_iter().filter(|path| is_public(path)) {
            // No route takes this method, so one that exists answers with those that it does take.
            let answer = ask(Method::OPTIONS, &path).await;
            if answer.status() != StatusCode::NOT_FOUND {
                let methods = answer.headers()["allow"].to_str().unwrap().split(',');
                let methods = methods.filter(|method| *method != "HEAD");
                facts.extend(methods.map(|method| format!("{command} {path} {method}")));
            }
        }
        if command == "serve" {
            let document = ask(Method::GET, "/openapi.json").await.bytes().await.unwrap();
            describe(&serde_json::from_slice(&document).unwrap(), &mut facts);
        }
    }
    facts
}

/// The console's other pages are for people, and may move.
fn is_public(path: &str) -> bool {
    let others = "/ /login /agreements /healthz /livez /readyz /metrics /openapi.json";
    path.starts_with("/v1/") || others.split(' ').any(|other| other == path)
}

/// Whatever looks like a path in a module that names axum's `Router`, which cannot list its own.
fn paths(workspace: &Workspace) -> Facts {
    #[derive(Default)]
    struct Found {
        paths: Facts,
        has_router: bool,
    }
    impl Visit<'_> for Found {
        fn visit_lit_str(&mut self, text: &syn::LitStr) {
            self.paths.extend(Some(text.value()).filter(|text| text.starts_with('/')));
        }

        fn visit_ident(&mut self, name: &syn::Ident) {
            self.has_router |= name == "Router";
        }
    }
    let modules =
        workspace.modules.iter().filter(|(name, _)| ["cli", "console"].contains(&&*name[0]));
    let found = modules.map(|(_, items)| {
        let mut found = Found::default();
        items.iter().for_each(|item| found.visit_item(item));
        found
    });
    found.filter(|found| found.has_router).flat_map(|found| found.paths).collect()
}

fn describe(document: &Value, facts: &mut Facts) {
    for (path, methods) in entries(&document["paths"]) {
        for (method, operation) in entries(methods) {
            let lines = operation_lines(operation).into_iter();
            facts.extend(lines.map(|it| format!("api {path} {}  {it}", method.to_uppercase())));
        }
    }
    for (name, schema) in entries(&document["components"]["schemas"]) {
        let fields = entries(&schema["properties"]);
        facts.extend(fields.map(|(field, it)| format!("schema {name}.{field}: {}", kind(it))));
    }
}

fn operation_lines(operation: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    for parameter in operation["parameters"].as_array().unwrap() {
        let [place, name] = ["in", "name"].map(|key| parameter[key].as_str().unwrap());
        let required = if parameter["required"] == true { ", required" } else { "" };
        if place != "path" {
            lines.push(format!("{place} {name}: {}{required}", kind(&parameter["schema"])));
        }
    }
    let fields = &operation["requestBody"]["content"]["application/json"]["schema"]["properties"];
    lines.extend(entries(fields).map(|(name, schema)| format!("body {name}: {}", kind(schema))));
    for (status, response) in entries(&operation["responses"]).filter(|it| it.0 != "default") {
        for (media, content) in entries(&response["content"]) {
            lines.push(format!("answers {status} {media}: {}", kind(&content["schema"])));
        }
    }
    let roles = operation["security"].as_array().unwrap();
    lines.extend(roles.iter().map(|it| format!("role {}", it["token"][0].as_str().unwrap())));
    lines.extend(roles.is_empty().then(|| "needs no token".to_owned()));
    lines
}

fn kind(schema: &Value) -> String {
    let (name, or_null) = match &schema["type"] {
        Value::Array(names) => (names[0].as_str(), "?"),
        name => (name.as_str(), ""),
    };
    let name = match (name, schema["$ref"].as_str()) {
        (_, Some(reference)) => reference.rsplit('/').next().unwrap().to_owned(),
        (Some("array"), _) => format!("[{}]", kind(&schema["items"])),
        (Some("object"), _) => format!("{{{}}}", kind(&schema["additionalProperties"])),
        (Some(name @ ("integer" | "number")), _) => name.to_owned(),
        _ => schema["format"].as_str().or(name).unwrap_or("any").to_owned(),
    };
    name + or_null
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}
