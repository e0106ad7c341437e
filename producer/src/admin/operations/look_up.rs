//! What a person looks up, and where, to learn whether an `uncertain` request was applied.

use std::collections::BTreeMap;

use onceward_protocol::http::template::Subject;
use sqlx::PgConnection;
use sqlx::types::Json;

use super::Operation;
use crate::relay::http::url::{KeyTemplate, UrlTemplate};
use crate::step::DEFAULT_KEY;

/// A deploy may have changed the step's key or URL since the request was made, so both come from the
/// last attempt. A restore can leave a request in doubt that has no attempt.
const REQUESTS: &str = "
    select d.operation, d.route, o.headers, coalesce(a.destination, r.destination) as destination,
        jsonb_path_query_first(
            coalesce((select terms from onceward.agreement_post where key = a.post),
                onceward._terms_in_force(r.sender, r.type)),
            '$.destinations[*].setup.request.key') #>> '{}' as key_form
    from onceward.delivery d
    join onceward.route r on r.key = d.route
    join onceward.operation o on o.key = d.operation
    left join onceward.attempt a on (a.operation, a.route, a.number) = (d.operation, d.route, d.attempt)
    where d.operation = any($1) and r.lane = ':url'";

#[derive(sqlx::FromRow)]
struct Request {
    operation: i64,
    route: i32,
    headers: Option<Json<BTreeMap<String, String>>>,
    destination: String,
    key_form: Option<String>,
}

impl Request {
    /// The key and the URL, made as the relay makes them. After an erasure, one that needs a header
    /// is given as its template.
    fn key_and_place(self, Operation { sender, id, kind, .. }: &Operation) -> (String, String) {
        let Ok(url) = UrlTemplate::new("url", &self.destination) else {
            // It is a function, whose key is the ID as it stands.
            return (id.clone(), self.destination);
        };
        let headers = self.headers.unwrap_or_default().0;
        let subject =
            Subject { sender: sender.clone(), id: id.clone(), kind: kind.clone(), headers };
        let form = self.key_form.unwrap_or_else(|| DEFAULT_KEY.to_owned());
        let key = KeyTemplate::new(&form).and_then(|it| it.fill(&subject)).unwrap_or(form);
        let place = url.fill(&subject, &key).map_or(self.destination, String::from);
        (key, place)
    }
}

/// Sets `look_up` and `look_up_at` on each `uncertain` request of these operations.
pub(super) async fn add(db: &mut PgConnection, operations: &mut [Operation]) -> sqlx::Result<()> {
    let is_in_doubt = |it: &&mut Operation| it.deliveries.iter().any(|it| it.state == "uncertain");
    let mut in_doubt =
        BTreeMap::from_iter(operations.iter_mut().filter(is_in_doubt).map(|it| (it.key, it)));
    if in_doubt.is_empty() {
        return Ok(());
    }
    let keys = Vec::from_iter(in_doubt.keys().copied());
    for request in sqlx::query_as::<_, Request>(REQUESTS).bind(keys).fetch_all(db).await? {
        let Some(operation) = in_doubt.get_mut(&request.operation) else { continue };
        let (route, (key, place)) = (request.route, request.key_and_place(operation));
        let mut deliveries = operation.deliveries.iter_mut();
        if let Some(it) = deliveries.find(|it| it.route == route && it.state == "uncertain") {
            (it.look_up, it.look_up_at) = (Some(key), Some(place));
        }
    }
    Ok(())
}
