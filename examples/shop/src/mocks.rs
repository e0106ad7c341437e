//! Other people's systems, on loopback. Each misbehaves in the way that doubles an effect: it does
//! the work, and then fails to say so.

pub(crate) mod carrier;
pub(crate) mod customers;
pub(crate) mod payments;

use anyhow::Result;
use axum::Router;
use tokio::net::TcpListener;
use tokio::sync::watch;

/// What the outside world has seen happen. It can be waited on.
pub(crate) type World = watch::Sender<Books>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Books {
    pub(crate) charges: Vec<Entry>,
    pub(crate) refunds: Vec<Entry>,
    pub(crate) labels: Vec<Entry>,
    pub(crate) webhooks: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// The idempotency key, the label's reference or the webhook's ID.
    pub(crate) key: String,
    /// The customer, or for a label the address.
    pub(crate) owner: String,
    /// The amount, the label or the announced state.
    pub(crate) value: String,
}

/// The values of one owner's entries, oldest first.
pub(crate) fn values<'a>(book: &'a [Entry], owner: &str) -> Vec<&'a str> {
    book.iter().filter(|entry| entry.owner == owner).map(|entry| entry.value.as_str()).collect()
}

/// Adds an entry unless the book already has its key, and returns whether it did.
fn record_once(world: &World, book: fn(&mut Books) -> &mut Vec<Entry>, entry: Entry) -> bool {
    world.send_if_modified(|books| {
        let is_new = book(books).iter().all(|known| known.key != entry.key);
        book(books).extend(is_new.then_some(entry));
        is_new
    })
}

/// Serves the routes on a free port, and returns their base URL.
async fn serve(routes: Router) -> Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let url = format!("http://{}", listener.local_addr()?);
    tokio::spawn(axum::serve(listener, routes).into_future());
    Ok(url)
}

fn header(headers: &axum::http::HeaderMap, name: &str) -> String {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default().to_owned()
}
