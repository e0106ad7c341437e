//! `onceward token`: who may use the console and the HTTP API.

use anyhow::{Result, ensure};
use clap::Subcommand;
use onceward_admin::Error;
use onceward_admin::tokens::{self, Role};
use onceward_admin::values::Span;
use onceward_console::PublicUrl;
use serde_json::json;

use crate::context::Context;
use crate::fleet::{self, FleetOption, FleetService};
use crate::options::{Limit, one_of};
use crate::output::{Listed, counted, time};

#[derive(Subcommand)]
pub(crate) enum Token {
    /// Make a token and print it. It cannot be shown again
    #[command(after_help = "Example:\n  TOKEN=$(onceward token create on-call --role operator)")]
    Create {
        /// Whose it is. Their decisions and posts are signed with this name
        #[arg(value_parser = tokens::parse_name)]
        name: String,
        /// A sender submits and follows its own operations, a reader sees everything, an operator also decides
        #[arg(long, value_parser = one_of::<Role>())]
        role: Role,
        #[command(flatten)]
        fleet: FleetOption,
    },
    /// List tokens, newest first
    List(Limit),
    /// Revoke every token with a name. Their sessions and links stop working at once too
    Revoke {
        /// The tokens' name
        name: String,
        /// Only this one, as `token list` numbers it
        #[arg(long, conflicts_with = "fleet")]
        key: Option<i64>,
        #[command(flatten)]
        fleet: FleetOption,
    },
    /// Print a link that logs one browser in with a token's name and role
    Link {
        /// The token's name
        name: String,
        /// Where browsers reach the console
        #[arg(long, value_name = "URL", env = "ONCEWARD_PUBLIC_URL", default_value_t)]
        public_url: PublicUrl,
        /// How long the link stays valid
        #[arg(long, value_name = "DURATION", default_value = "15m")]
        valid: Span,
        #[command(flatten)]
        fleet: FleetOption,
    },
}

impl Token {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        if let Self::Create { fleet, .. } | Self::Revoke { fleet, .. } | Self::Link { fleet, .. } =
            &self
            && let Some(services) = fleet.load(context)?
        {
            return self.run_on_fleet(context, services).await;
        }
        let (db, service, out) = (&mut context.connect().await?, context.scope(), context.out);
        match self {
            Self::Create { name, role, .. } => {
                let made = tokens::create(db, service, &name, role).await?;
                out.show(&made, || made.token.clone())
            }
            Self::List(Limit { limit }) => {
                out.list(limit, async |before, size| tokens::list(db, service, before, size).await)
                    .await
            }
            Self::Revoke { name, key, .. } => {
                let (revoked, has_copies) = tokens::revoke(db, service, &name, key).await?;
                show_revoked(context, &name, revoked)?;
                ensure!(
                    !has_copies,
                    "it still works through the other databases of its fleet; run this again with --fleet"
                );
                Ok(())
            }
            Self::Link { name, public_url, valid, .. } => {
                let link = tokens::login_link(db, service, &name, &public_url.to_string(), valid.0)
                    .await?;
                out.show(&json!({"link": link}), || link)
            }
        }
    }

    /// A fleet's token is stored in each of its databases, so that it works while any one answers.
    async fn run_on_fleet(
        self,
        context: &Context<'_>,
        mut services: Vec<FleetService<'_>>,
    ) -> Result<()> {
        if !matches!(self, Self::Revoke { .. }) {
            services.retain(|service| service.has_fleet_tokens);
            ensure!(
                !services.is_empty(),
                "every service has `fleet_tokens = false`, so none can hold this token"
            );
        }
        match self {
            Self::Create { name, role, .. } => {
                let secret = tokens::new_secret()?;
                let (made, unavailable) = fleet::try_each(&services, async |service| {
                    Ok(tokens::store(
                        &mut service.connect().await?,
                        None,
                        &name,
                        role,
                        secret.clone(),
                        true,
                    )
                    .await?)
                })
                .await;
                let Some(made) = made.first() else {
                    return fleet::require_all(&unavailable, "no token was made");
                };
                unavailable.iter().for_each(|it| {
                    eprintln!("warning: {}, so it has no copy of the token", it.error)
                });
                context.out.show(made, || made.token.clone())
            }
            Self::Revoke { name, .. } => {
                let (counts, unavailable) = fleet::try_each(&services, async |service| {
                    match tokens::revoke(
                        &mut service.connect().await?,
                        Some(&service.name),
                        &name,
                        None,
                    )
                    .await
                    {
                        Err(Error::NotFound(_)) => Ok(0),
                        other => Ok(other?.0),
                    }
                })
                .await;
                let revoked = counts.iter().sum();
                ensure!(
                    revoked > 0 || !unavailable.is_empty(),
                    "no working token is named {name:?} in this fleet"
                );
                show_revoked(context, &name, revoked)?;
                fleet::require_all(
                    &unavailable,
                    "a copy may still work, so run this again when that is put right",
                )
            }
            Self::Link { name, public_url, valid, .. } => {
                let (url, mut failures) = (public_url.to_string(), Vec::new());
                for service in &services {
                    let link = async {
                        let db = &mut service.connect().await?;
                        anyhow::Ok(
                            tokens::login_link(db, tokens::ONLY_FOR_ALL, &name, &url, valid.0)
                                .await?,
                        )
                    };
                    match link.await {
                        Ok(link) => return context.out.show(&json!({"link": link}), || link),
                        Err(error) => failures.push(error),
                    }
                }
                Err(failures.remove(0))
            }
            Self::List(_) => unreachable!("`token list` has no --fleet"),
        }
    }
}

fn show_revoked(context: &Context<'_>, name: &str, revoked: usize) -> Result<()> {
    let words = || format!("Revoked {} of {name}.", counted(revoked, "token", "tokens"));
    context.out.show(&json!({"revoked": revoked}), words)
}

impl Listed for tokens::Token {
    const COLUMNS: &[&str] = &["KEY", "NAME", "ROLE", "SERVICE", "CREATED", "LAST USED", "REVOKED"];

    fn key(&self) -> i64 {
        self.key
    }

    fn rows(&self) -> Vec<Vec<String>> {
        vec![vec![
            self.key.to_string(),
            self.name.clone(),
            self.role.clone(),
            self.service.clone().unwrap_or("all".to_owned()),
            time(self.created_at),
            self.used_at.map_or("never".to_owned(), time),
            self.revoked_at.map(time).unwrap_or_default(),
        ]]
    }
}
