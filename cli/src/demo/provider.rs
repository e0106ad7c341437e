//! A stand-in for a payment provider. It takes every payment, and loses its answer to one.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use axum::http::HeaderMap;
use axum::{Json, Router};
use serde_json::json;
use tokio::net::TcpListener;
use tokio::task::JoinSet;

pub(super) struct Provider {
    pub(super) url: String,
    /// The key of each payment. It does not recognise a repeat, so one would be here twice.
    payments: Arc<Mutex<Vec<String>>>,
    _server: JoinSet<std::io::Result<()>>,
}

impl Provider {
    pub(super) async fn start(unanswered: &'static str) -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let url = format!("http://{}/charges", listener.local_addr()?);
        let payments = Arc::<Mutex<Vec<String>>>::default();
        let books = payments.clone();
        let pay = async move |headers: HeaderMap| {
            let key = headers
                .get("idempotency-key")
                .and_then(|key| key.to_str().ok())
                .unwrap_or_default();
            let number = {
                let mut books = books.lock().unwrap_or_else(PoisonError::into_inner);
                books.push(key.to_owned());
                books.len()
            };
            if key == unanswered {
                std::future::pending::<()>().await;
            }
            Json(json!({"payment": number}))
        };
        let mut _server = JoinSet::new();
        _server.spawn(axum::serve(listener, Router::new().fallback(pay)).into_future());
        Ok(Self { url, payments, _server })
    }

    pub(super) fn payments(&self) -> Vec<String> {
        self.payments.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
