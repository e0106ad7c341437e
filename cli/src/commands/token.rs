//! `onceward token`: who may use the console and the HTTP API.

use anyhow::Result;
use clap::Subcommand;
use onceward_admin::tokens::{self, Role};
use onceward_admin::values::Span;
use onceward_console::PublicUrl;
use serde_json::json;

use crate::context::Context;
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
    },
    /// List tokens, newest first
    List(Limit),
    /// Revoke every token with a name. Their sessions and links stop working at once too
    Revoke {
        /// The tokens' name
        name: String,
        /// Only this one, as `token list` numbers it
        #[arg(long)]
        key: Option<i64>,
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
    },
}

impl Token {
    pub(crate) async fn run(self, context: &Context<'_>) -> Result<()> {
        let (db, service, out) = (&mut context.connect().await?, context.scope(), context.out);
        match self {
            Self::Create { name, role } => {
                let made = tokens::create(db, service, &name, role).await?;
                out.show(&made, || made.token.clone())
            }
            Self::List(Limit { limit }) => {
                out.list(limit, async |before, size| tokens::list(db, service, before, size).await)
                    .await
            }
            Self::Revoke { name, key } => {
                let revoked = tokens::revoke(db, service, &name, key).await?;
                out.show(&json!({"revoked": revoked}), || {
                    format!("Revoked {} of {name}.", counted(revoked, "token", "tokens"))
                })
            }
            Self::Link { name, public_url, valid } => {
                let link = tokens::login_link(db, service, &name, &public_url.to_string(), valid.0)
                    .await?;
                out.show(&json!({"link": link}), || link)
            }
        }
    }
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
