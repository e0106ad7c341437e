//! Finds the database that knows a token, a session or a login link.
//!
//! A fleet has no central store, so a secret may be in any service's database. The server remembers
//! which one knew it, and asks that one again on every request.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use onceward_admin::fleet::Connection;
use onceward_admin::tokens::{self, Caller};
use sqlx::PgConnection;
use tokio::time::timeout;

use crate::app::{App, Site};
use crate::connections::Workload;
use crate::problem::{Problem, Result};

/// How long a request waits for the database that knew its secret last time.
const USUAL_WAIT: Duration = Duration::from_secs(1);
const SEARCH_WAIT: Duration = Duration::from_secs(5);
/// While the only database that has a token is away, the last check of it is good for this long.
const GRACE: Duration = Duration::from_secs(3600);
const MAX_REMEMBERED: usize = 10_000;

#[derive(Clone, Copy)]
pub(crate) enum Secret<'a> {
    Token(&'a str),
    Session(&'a str),
    Link(&'a str),
}

/// Someone who has been identified, and the database that did it.
#[derive(Clone)]
pub(crate) struct Login {
    pub(crate) caller: Caller,
    pub(crate) site: Arc<Site>,
    checked_at: Instant,
}

/// A secret's hash, and whether it is a token.
type Key = ([u8; 32], bool);

#[derive(Clone, Default)]
pub(crate) struct Logins(Arc<Mutex<HashMap<Key, Login>>>);

impl Logins {
    fn lock(&self) -> MutexGuard<'_, HashMap<Key, Login>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn remember(&self, secret: Secret<'_>, login: &Login) {
        let mut logins = self.lock();
        if logins.len() >= MAX_REMEMBERED {
            logins.clear();
        }
        logins.extend(secret.key().map(|key| (key, login.clone())));
    }

    pub(crate) fn forget(&self, secret: Secret<'_>) {
        secret.key().map(|key| self.lock().remove(&key));
    }
}

impl Secret<'_> {
    /// A link works only once, so it is never remembered.
    fn key(self) -> Option<Key> {
        match self {
            Self::Token(secret) => Some((tokens::hash(secret), true)),
            Self::Session(secret) => Some((tokens::hash(secret), false)),
            Self::Link(_) => None,
        }
    }

    async fn check(
        self,
        app: &App,
        site: &Arc<Site>,
        db: &mut PgConnection,
    ) -> sqlx::Result<Option<Login>> {
        let service = site.member.scope();
        let caller = match self {
            Self::Token(secret) => tokens::by_token(db, service, secret).await?,
            Self::Session(secret) => tokens::by_session(db, service, secret).await?,
            Self::Link(secret) => tokens::redeem(db, service, secret).await?,
        };
        Ok(caller.map(|mut caller| {
            if caller.is_for_all && site.has_fleet_tokens && app.sites.len() > 1 {
                caller.service = None;
            }
            Login { caller, site: site.clone(), checked_at: Instant::now() }
        }))
    }

    /// The intake depends on this lookup, so it never waits behind an operator's reads.
    async fn check_at(self, app: &App, site: &Arc<Site>) -> Result<Option<Login>> {
        let mut db = site.connections.get(Workload::Intake).await?;
        Ok(self.check(app, site, &mut db).await?)
    }

    pub(crate) async fn identify(self, app: &App) -> Result<Option<Login>> {
        if let [only] = &app.sites[..] {
            return self.check_at(app, only).await;
        }
        let known = self.key().and_then(|key| app.logins.lock().get(&key).cloned());
        let found = match known {
            Some(known) => self.check_again(app, known).await?,
            None => self.search(app).await?,
        };
        match &found {
            Some(login) => app.logins.remember(self, login),
            None => app.logins.forget(self),
        }
        Ok(found)
    }

    async fn check_again(self, app: &App, known: Login) -> Result<Option<Login>> {
        if !known.site.member.is_away()
            && let Ok(Ok(found)) = timeout(USUAL_WAIT, self.check_at(app, &known.site)).await
        {
            return Ok(found);
        }
        // A token with copies may have been revoked in the others, so those must be asked.
        if known.caller.has_copies || known.checked_at.elapsed() > GRACE {
            return self.search(app).await;
        }
        Ok(Some(known))
    }

    async fn search(self, app: &App) -> Result<Option<Login>> {
        let mut asked = FuturesUnordered::new();
        for site in app.sites.iter() {
            let check =
                move |mut db: Connection| async move { Ok(self.check(app, site, &mut db).await?) };
            asked.push(site.member.ask(SEARCH_WAIT, check));
        }
        let mut is_unsure = false;
        while let Some(answer) = asked.next().await {
            match answer {
                Ok(Some(login)) => return Ok(Some(login)),
                Ok(None) => {}
                Err(_) => is_unsure = true,
            }
        }
        match self {
            Self::Token(_) if is_unsure => Err(Problem::unavailable(
                "No database that answers knows this token, but one is out of reach. \
                 A token from `onceward token create --fleet FILE` works while any of them answers.",
            )),
            _ => Ok(None),
        }
    }
}

impl Login {
    /// The caller, with the database's time moved on if the check was not made just now.
    pub(crate) fn into_caller(self) -> Caller {
        Caller { now: self.caller.now + self.checked_at.elapsed(), ..self.caller }
    }
}
