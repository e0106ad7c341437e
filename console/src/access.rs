//! Who is asking, by bearer token or session cookie, and whether their role allows it.

use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, COOKIE, HOST, ORIGIN};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::routing::MethodRouter;
use cookie::{Cookie, SameSite};
use onceward_admin::tokens::{self, Caller, Credential, Role};

use crate::app::{self, App, At};
use crate::connections::{Connection, Workload};
use crate::input::header;
use crate::logins::{Login, Secret};
use crate::problem::{Problem, Result};
use crate::{filters, transfers};

const SESSION_LIFETIME: Duration = Duration::from_secs(12 * 3600);

/// Extracts the caller, on a route that requires a token or a session.
pub(crate) type LoggedIn = axum::Extension<Caller>;

/// Who may use a route. Every route names one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Audience {
    Anyone,
    AnyToken,
    Senders,
    Readers,
    Operators,
}

impl Audience {
    pub(crate) fn roles(self) -> &'static [Role] {
        match self {
            Self::Anyone | Self::AnyToken => &[Role::Sender, Role::Reader, Role::Operator],
            Self::Senders => &[Role::Sender, Role::Operator],
            Self::Readers => &[Role::Reader, Role::Operator],
            Self::Operators => &[Role::Operator],
        }
    }

    pub(crate) fn only(self, app: &App, route: MethodRouter<App>) -> MethodRouter<App> {
        let admit = middleware::from_fn_with_state((app.clone(), self), admit);
        match self {
            Self::Anyone => route,
            Self::AnyToken | Self::Senders => route.route_layer(admit),
            // Layers run from the last to the first, so only an admitted caller can use up the budget.
            Self::Readers | Self::Operators => {
                route.route_layer(middleware::from_fn(transfers::limit_request)).route_layer(admit)
            }
        }
    }

    pub(crate) fn check(self, caller: &Caller) -> Result<()> {
        if self.roles().contains(&caller.role) {
            return Ok(());
        }
        let Caller { name, role, .. } = caller;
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
) -> Result<Response> {
    let caller = identify(&app, request.headers()).await?.ok_or_else(|| {
        Problem::new(
            StatusCode::UNAUTHORIZED,
            "This needs a login or `Authorization: Bearer TOKEN`, with a token that has not been revoked. \
             `onceward token create` makes one.",
        )
    })?;
    audience.check(&caller)?;
    request.extensions_mut().insert(caller.clone());
    let mut response = next.run(request).await;
    // An error page shows who is logged in, so the caller travels with the response too.
    response.extensions_mut().insert(caller);
    Ok(response)
}

pub(crate) async fn identify(app: &App, headers: &HeaderMap) -> Result<Option<Caller>> {
    let login = match (bearer(headers), session(headers)) {
        (Some(token), _) => Secret::Token(token).identify(app).await?,
        (None, Some(session)) => Secret::Session(&session).identify(app).await?,
        (None, None) => None,
    };
    Ok(login.map(Login::into_caller))
}

/// The databases whose agreements a visitor may read. Those of one database are public. A fleet's
/// need a login, since a token for one service must not see the others.
pub(crate) fn for_agreements(
    app: &App,
    caller: Option<&Caller>,
    asked: Option<&str>,
) -> Result<Vec<At>> {
    match caller {
        _ if !app.is_fleet => app.all_at(None),
        Some(caller) => app.all_at(filters::service(caller, "service", asked)?.as_deref()),
        None => Err(Problem::new(
            StatusCode::UNAUTHORIZED,
            "A fleet's agreements need a login or a token.",
        )),
    }
}

pub(crate) fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = header(headers, AUTHORIZATION)?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token)
}

/// Other sites on the same host may have set cookies that are not ASCII, so the header is
/// decoded lossily and not refused.
pub(crate) fn session(headers: &HeaderMap) -> Option<String> {
    let name = cookie_name(headers);
    let lines = headers.get_all(COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    let mut cookies = lines.flat_map(Cookie::split_parse).flatten();
    cookies.find(|cookie| cookie.name() == name).map(|cookie| cookie.value().to_owned())
}

/// The name includes the port. Browsers share cookies between ports, so two consoles on one host
/// would otherwise log each other out.
fn cookie_name(headers: &HeaderMap) -> String {
    let port = header(headers, HOST).and_then(|host| host.rsplit_once(':')?.1.parse::<u16>().ok());
    port.map_or("onceward".to_owned(), |port| format!("onceward-{port}"))
}

/// Starts a session, and returns its `Set-Cookie`. It goes into every database that has the token.
pub(crate) async fn log_in(app: &App, headers: &HeaderMap, login: &Login) -> Result<String> {
    let Login { caller, site, .. } = login;
    Audience::Readers.check(caller)?;
    let mut db = site.connections.get(Workload::Intake).await?;
    let session =
        tokens::issue(&mut db, caller.token, Credential::Session, SESSION_LIFETIME).await?;
    drop(db);
    app.logins.remember(Secret::Session(&session), login);
    if caller.has_copies && app.is_fleet {
        let (fleet, session) = (app::fleet(&app.all_at(None)?), &session);
        let copy = |_, mut db: Connection| async move {
            Ok(tokens::copy_session(&mut db, caller, session, SESSION_LIFETIME).await?)
        };
        fleet.ask_all(copy).await;
    }
    tracing::info!(name = caller.name, "logged in");
    Ok(set_cookie(app, headers, &session, SESSION_LIFETIME))
}

/// Ends the session, and returns the `Set-Cookie` that removes it.
pub(crate) async fn log_out(app: &App, headers: &HeaderMap) -> Result<String> {
    if let Some(session) = &session(headers) {
        app.logins.forget(Secret::Session(session));
        match &app.all_at(None)?[..] {
            [at] => {
                tokens::end_session(&mut *at.db_for(Workload::Decisions).await?, session).await?
            }
            all => {
                let end = |_, mut db: Connection| async move {
                    Ok(tokens::end_session(&mut db, session).await?)
                };
                app::fleet(all).ask_all(end).await;
            }
        }
    }
    Ok(set_cookie(app, headers, "", Duration::ZERO))
}

fn set_cookie(app: &App, headers: &HeaderMap, value: &str, lifetime: Duration) -> String {
    let is_secure = app.public_url.as_ref().is_some_and(|url| url.is_secure())
        || header(headers, ORIGIN).is_some_and(|origin| origin.starts_with("https:"));
    Cookie::build((cookie_name(headers), value))
        .path("/")
        .max_age(cookie::time::Duration::seconds(lifetime.as_secs() as i64))
        .http_only(true)
        // Lax lets a link in an alert open its page. That is safe, because no GET decides anything.
        .same_site(SameSite::Lax)
        .secure(is_secure)
        .build()
        .to_string()
}
