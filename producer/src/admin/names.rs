//! Names that nothing in a service's database knows, which are most likely mistyped.

use onceward_runtime::agreement::Side;
use sqlx::PgConnection;

/// A warning for a type or destination that no agreement names, and no operation has had. What a
/// receiver of every type has seen is too costly to find out, so it knows them all.
pub async fn warnings(
    db: &mut PgConnection,
    service: &str,
    side: Option<Side>,
    kind: Option<&str>,
    destination: Option<&str>,
) -> sqlx::Result<Vec<String>> {
    let (knows_type, knows_destination): (bool, bool) = sqlx::query_as(
        "with post as (
            select * from onceward.agreement_post
            where service = $1 and side = coalesce($2, side) and terms is not null)
         select $3::text is null or $3 = '*'
                or exists (select from post where step = $3 or (side, step) = ('receive', '*'))
                or exists (select from onceward.route where sender = $1 and type = $3)
                or exists (select from onceward.unrouted where sender = $1 and type = $3),
            $4::text is null or $4 = '*'
                or exists (select from onceward.route where sender = $1 and destination = $4)
                or exists (select from post where terms -> 'destinations'
                    @> jsonb_build_array(jsonb_build_object('destination', $4)))",
    )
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
