//! Finds names that appear nowhere in a service's database, and so are most likely mistyped.

use onceward_runtime::agreement::Side;
use sqlx::PgConnection;

/// A warning for a type or destination that no agreement names, and no operation has had. A service
/// that receives `*` is taken to know every type, because searching its inbox would cost too much.
pub async fn warnings(
    db: &mut PgConnection,
    service: &str,
    side: Option<Side>,
    kind: Option<&str>,
    destination: Option<&str>,
) -> sqlx::Result<Vec<String>> {
    let (knows_type, knows_destination): (bool, bool) =
        sqlx::query_as(include_str!("sql/known_names.sql"))
            .bind(service)
            .bind(side.map(Side::as_str))
            .bind(kind)
            .bind(destination)
            .fetch_one(db)
            .await?;
    let names = [("type", kind, knows_type), ("destination", destination, knows_destination)];
    let unknown = names.into_iter().filter(|(.., is_known)| !is_known);
    Ok(unknown
        .map(|(what, name, _)| {
            let name = name.unwrap_or_default();
            format!("no agreement or outbox entry of {service} has the {what} {name:?}; check its spelling")
        })
        .collect())
}
