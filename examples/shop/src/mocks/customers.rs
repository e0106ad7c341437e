//! A customer's webhook endpoint. It verifies the signature, takes each ID once, and answers the
//! first request for an ID with a 500.

use anyhow::{Context, Result};
use axum::http::{HeaderMap, StatusCode};
use axum::{Router, routing};
use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::Value;
use sha2::Sha256;

use super::{Entry, World, header, record_once};

/// Starts one customer's server, and returns the URL of their endpoint.
pub(crate) async fn serve(world: &World, customer: &'static str, secret: String) -> Result<String> {
    let world = world.clone();
    let receive = move |headers: HeaderMap, body: String| async move {
        let Ok(value) = verified_state(&secret, &headers, &body) else {
            return StatusCode::UNAUTHORIZED;
        };
        let entry = Entry { key: header(&headers, "webhook-id"), owner: customer.into(), value };
        let is_new = record_once(&world, |books| &mut books.webhooks, entry);
        if is_new { StatusCode::INTERNAL_SERVER_ERROR } else { StatusCode::NO_CONTENT }
    };
    Ok(super::serve(Router::new().route("/hook", routing::post(receive))).await? + "/hook")
}

fn verified_state(secret: &str, headers: &HeaderMap, body: &str) -> Result<String> {
    let [id, timestamp, signature] =
        ["webhook-id", "webhook-timestamp", "webhook-signature"].map(|name| header(headers, name));
    let signature = BASE64_STANDARD.decode(signature.strip_prefix("v1,").context("no version")?)?;
    Hmac::<Sha256>::new_from_slice(secret.as_bytes())?
        .chain_update(format!("{id}.{timestamp}.{body}"))
        .verify_slice(&signature)?;
    let event: Value = serde_json::from_str(body)?;
    Ok(event["state"].as_str().context("no state")?.to_owned())
}
