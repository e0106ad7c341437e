//! Who is asking, by bearer token or session cookie, and whether their role allows it.

use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, COOKIE, HOST, ORIGIN};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::routing::MethodRouter;
use onceward_protocol::identity::Hash;
use onceward_runtime::access::{self, Holder, Pass, Role};

use super::App;
use super::guard::header;
use super::problem::Problem;
use crate::secret;

const SESSION_LIFETIME: Duration = Duration::from_secs(12 * 3600);

/// The caller of a route that needs one.
pub(super) type Caller = axum::Extension<Holder>;

/// Who may use a route. Every route names one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Audience {
    Anyone,
    AnyToken,
    Senders,
    Readers,
    Operators,
}

impl Audience {
    pub(super) fn roles(self) -> &'static [Role] {
        match self {
            Self::Anyone | Self::AnyToken => &[Role::Sender, Role::Reader, Role::Operator],
            Self::Senders => &[Role::Sender, Role::Operator],
            Self::Readers => &[Role::Reader, Role::Operator],
            Self::Operators => &[Role::Operator],
        }
    }

    pub(super) fn only(self, app: &App, route: MethodRouter<App>) -> MethodRouter<App> {
        match self {
            Self::Anyone => route,
            _ => route.route_layer(middleware::from_fn_with_state((app.clone(), self), admit)),
        }
    }

    pub(super) fn check(self, holder: &Holder) -> Result<(), Problem> {
        if self.roles().contains(&holder.role) {
            return Ok(());
        }
        let Holder { name, role, .. } = holder;
        let needed: Vec<_> = self.roles().iter().map(Role::to_string).collect();
        let detail = format!(
            "The token of {name} has the role {role}, and this needs {}.",
            needed.join(" or ")
        );
        Err(Problem::new(StatusCode::FORBIDDEN, detail))
    }
}

async fn admit(
    State((app, audience)): State<(App, Audience)>,
    mut request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let holder = identify(&app, request.headers()).await?.ok_or_else(|| {
        Problem::new(
            StatusCode::UNAUTHORIZED,
            "This needs a login or `Authorization: Bearer TOKEN`, with a token that has not been revoked. \
             `onceward token create` makes one.",
        )
    })?;
    audience.check(&holder)?;
    request.extensions_mut().insert(holder.clone());
    let mut response = next.run(request).await;
    // For the page that shows a problem.
    response.extensions_mut().insert(holder);
    Ok(response)
}

pub(super) async fn identify(app: &App, headers: &HeaderMap) -> sqlx::Result<Option<Holder>> {
    let service = app.service.as_deref();
    match (bearer(headers), session(headers)) {
        (Some(token), _) => access::by_token(&mut *app.db().await?, service, token).await,
        (None, Some(session)) => access::by_session(&mut *app.db().await?, service, session).await,
        (None, None) => Ok(None),
    }
}

pub(super) fn bearer(headers: &HeaderMap) -> Option<Hash> {
    let (scheme, token) = header(headers, AUTHORIZATION)?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| secret::hash(token))
}

pub(super) fn session(headers: &HeaderMap) -> Option<Hash> {
    let name = cookie_name(headers);
    let mut lines =
        headers.get_all(COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    lines.find_map(|line| {
        let mut cookies = line.split(';').filter_map(|cookie| cookie.trim().split_once('='));
        cookies.find(|cookie| cookie.0 == name).map(|(_, value)| secret::hash(value))
    })
}

/// Browsers share cookies between ports, and each service has a console of its own.
fn cookie_name(headers: &HeaderMap) -> String {
    let port = header(headers, HOST).and_then(|host| host.rsplit_once(':')?.1.parse::<u16>().ok());
    port.map_or("onceward".to_owned(), |port| format!("onceward-{port}"))
}

/// Starts a session, and returns its `Set-Cookie`.
pub(super) async fn log_in(
    app: &App,
    headers: &HeaderMap,
    holder: &Holder,
) -> Result<String, Problem> {
    Audience::Readers.check(holder)?;
    let session = secret::generate()?;
    let db = &mut *app.db().await?;
    access::issue(db, holder.token, Pass::Session, secret::hash(&session), SESSION_LIFETIME)
        .await?;
    tracing::info!(name = holder.name, "logged in");
    Ok(cookie(app, headers, &session, SESSION_LIFETIME))
}

/// Ends the session, and returns the `Set-Cookie` that removes it.
pub(super) async fn log_out(app: &App, headers: &HeaderMap) -> Result<String, Problem> {
    if let Some(session) = session(headers) {
        access::end_session(&mut *app.db().await?, session).await?;
    }
    Ok(cookie(app, headers, "", Duration::ZERO))
}

fn cookie(app: &App, headers: &HeaderMap, value: &str, lifetime: Duration) -> String {
    let is_secure = app.public_url.as_ref().is_some_and(|url| url.is_secure())
        || header(headers, ORIGIN).is_some_and(|origin| origin.starts_with("https:"));
    // Lax, so that a link in an alert opens the page. No GET decides anything.
    format!(
        "{}={value}; Path=/; Max-Age={}; HttpOnly; SameSite=Lax{}",
        cookie_name(headers),
        lifetime.as_secs(),
        if is_secure { "; Secure" } else { "" },
    )
}
