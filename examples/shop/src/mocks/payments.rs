//! A payment API. It moves the money at the first request with a key, and answers that with a 503.

use anyhow::Result;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::{Json, Router, routing};
use serde::Deserialize;

use super::{Books, Entry, World, header, record_once, values};

/// The customer whose card is declined.
pub(crate) const BROKE: &str = "dan";
/// The customer whose bank answers only after the shop has given up on the order.
pub(crate) const SLOW: &str = "eve";

#[derive(Deserialize)]
struct Amount {
    cents: i64,
}

pub(crate) async fn serve(world: &World) -> Result<String> {
    let routes = Router::new().route("/customers/{customer}/{book}", routing::post(move_money));
    super::serve(routes.with_state(world.clone())).await
}

async fn move_money(
    State(world): State<World>,
    Path((customer, book)): Path<(String, String)>,
    headers: HeaderMap,
    Json(amount): Json<Amount>,
) -> StatusCode {
    let book: fn(&mut Books) -> &mut Vec<Entry> = match book.as_str() {
        "charges" if customer == BROKE => return StatusCode::PAYMENT_REQUIRED,
        "charges" => |books| &mut books.charges,
        "refunds" => |books| &mut books.refunds,
        _ => return StatusCode::NOT_FOUND,
    };
    if customer == SLOW {
        let has_given_up = |books: &Books| !values(&books.webhooks, SLOW).is_empty();
        let _ = world.subscribe().wait_for(has_given_up).await;
    }
    let key = header(&headers, "idempotency-key");
    let entry = Entry { key, owner: customer, value: amount.cents.to_string() };
    if record_once(&world, book, entry) { StatusCode::SERVICE_UNAVAILABLE } else { StatusCode::OK }
}
