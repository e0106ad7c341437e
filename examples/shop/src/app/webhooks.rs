//! Webhooks, signed as Standard Webhooks says. A `url` step could not send them: each customer has
//! a host of their own, and each attempt needs a fresh signature.

use std::time::UNIX_EPOCH;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use onceward_producer::{Attempt, Call, Effect};
use reqwest::{Client, RequestBuilder, StatusCode, redirect};
use sha2::Sha256;
use sqlx::PgPool;

use super::tenants;

pub(super) fn call(db: PgPool) -> Result<Call> {
    let client = Client::builder().no_proxy().redirect(redirect::Policy::none()).build()?;
    Ok(Call::raw(async move |webhook: Attempt<()>| {
        let request = match signed_request(&db, &client, &webhook).await {
            Ok(request) => request,
            Err(error) => return Effect::not_applied(error),
        };
        match request.send().await.map(|response| response.status()) {
            Ok(status) if status.is_success() => Effect::applied(status.as_u16()),
            Ok(status @ StatusCode::GONE) => Effect::refused(status),
            Ok(status) => Effect::unknown(status),
            Err(error) if error.is_connect() => Effect::not_applied(error.without_url()),
            Err(error) => Effect::unknown(error.without_url()),
        }
    }))
}

/// The URL and the secret are read for each attempt, so the outbox never holds them.
async fn signed_request(
    db: &PgPool,
    client: &Client,
    webhook: &Attempt<()>,
) -> Result<RequestBuilder> {
    let tenant = webhook.header("tenant").context("the webhook names no tenant")?;
    let mut tx = tenants::begin(db, tenant).await?;
    let (url, secret): (String, String) =
        sqlx::query_as("select webhook_url, webhook_secret from customers where name = $1")
            .bind(webhook.header("customer"))
            .fetch_one(&mut *tx)
            .await?;
    tx.commit().await?;

    // Dots separate the signed parts, so the ID must have none. The operation's UUID never does.
    let (id, timestamp) = (webhook.uuid(), UNIX_EPOCH.elapsed()?.as_secs());
    let signature = Hmac::<Sha256>::new_from_slice(secret.as_bytes())?
        .chain_update(format!("{id}.{timestamp}."))
        .chain_update(webhook.bytes())
        .finalize();
    Ok(client
        .post(url)
        .header("content-type", "application/json")
        .header("webhook-id", id)
        .header("webhook-timestamp", timestamp)
        .header(
            "webhook-signature",
            format!("v1,{}", BASE64_STANDARD.encode(signature.into_bytes())),
        )
        .body(webhook.bytes().to_vec()))
}
