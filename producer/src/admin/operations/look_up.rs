//! What a person looks up, and where, to learn whether an `uncertain` request was applied.

use std::collections::BTreeMap;

use onceward_protocol::http::template::{Placeholder, Subject};
use serde::Serialize;
use sqlx::PgConnection;
use sqlx::types::Json;

use super::Operation;
use crate::relay::http::url::{KeyTemplate, UrlTemplate};
use crate::step::DEFAULT_KEY;

/// Stands for the value of a header that has been erased. Neither a key nor a URL escapes it.
const ERASED: &str = "~erased~";

/// A deploy may have changed the step's key or URL between attempts, so each attempt's own count.
/// After a restore, attempts may be missing from the log, so the present ones count too.
const REQUESTS: &str = "
    select d.operation, d.route, o.headers, made.destination,
        jsonb_path_query_first(made.terms, '$.destinations[*].setup.request.key') #>> '{}' as key_form
    from onceward.delivery d
    join onceward.route r on r.key = d.route
    join onceward.operation o on o.key = d.operation, lateral (
        select min(a.number) as first, coalesce(a.destination, r.destination) as destination,
            (select terms from onceward.agreement_post where key = a.post)
        from onceward.attempt a where (a.operation, a.route) = (d.operation, d.route)
        group by a.destination, a.post
        union all
        select null, r.destination, onceward._terms_in_force(r.sender, r.type)
        where d.attempt = 0 or d.why = 'sender_restored'
    ) made
    where d.operation = any($1) and d.state || '' = 'uncertain' and r.lane = ':url'
    order by made.first";

/// A key that a request carried, and where that request went.
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "_schema", derive(schemars::JsonSchema))]
pub struct LookUp {
    pub key: String,
    /// A function, or a URL without its credentials and query, which may be secret.
    pub destination: String,
}

#[derive(sqlx::FromRow)]
struct Request {
    operation: i64,
    route: i32,
    headers: Option<Json<BTreeMap<String, String>>>,
    destination: String,
    key_form: Option<String>,
}

impl Request {
    /// Makes the key and the URL as the relay does.
    fn look_up(self, Operation { sender, id, kind, .. }: &Operation) -> LookUp {
        let form = self.key_form.unwrap_or_else(|| DEFAULT_KEY.to_owned());
        let (Ok(url), Ok(key)) =
            (UrlTemplate::new("url", &self.destination), KeyTemplate::new(&form))
        else {
            // It is a function, whose key is the ID as it stands.
            return LookUp { key: id.clone(), destination: self.destination };
        };
        let mut headers = self.headers.unwrap_or_default().0;
        for placeholder in url.template.placeholders().chain(key.template.placeholders()) {
            if let Placeholder::Header(name) = placeholder {
                headers.entry(name.clone()).or_insert_with(|| ERASED.to_owned());
            }
        }
        let subject =
            Subject { sender: sender.clone(), id: id.clone(), kind: kind.clone(), headers };
        let key = key.fill(&subject).unwrap_or(form);
        let destination = url.fill(&subject, &key).map_or(self.destination, String::from);
        LookUp { key, destination }
    }
}

/// Sets `look_up` on each `uncertain` request of these operations.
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
        let (route, look_up) = (request.route, request.look_up(operation));
        let mut deliveries = operation.deliveries.iter_mut();
        if let Some(it) = deliveries.find(|it| it.route == route && !it.look_up.contains(&look_up))
        {
            it.look_up.push(look_up);
        }
    }
    Ok(())
}
