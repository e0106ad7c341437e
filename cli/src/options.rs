//! Options that several commands share.

use std::io::{IsTerminal, Write};
use std::str::FromStr;

use anyhow::{Result, bail};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use onceward_admin::decisions::Signature;
use onceward_admin::session::now;
pub(crate) use onceward_admin::values::Moment;
use onceward_protocol::Time;
use sqlx::PgConnection;
use strum::VariantNames;

use crate::exit::usage;
use crate::output::inert;

/// Parses one of an enum's names, and lists them in the help.
pub(crate) fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse())
}

/// The time that an option means, by the database's clock.
pub(crate) async fn resolve(
    db: &mut PgConnection,
    moment: Option<Moment>,
) -> sqlx::Result<Option<Time>> {
    let Some(moment) = moment else { return Ok(None) };
    Ok(Some(moment.seen_from(now(db).await?)))
}

/// The name that `--by` gives, or else the login name.
pub(crate) fn signer(by: Option<&str>) -> Result<String> {
    let login = || std::env::var("SUDO_USER").ok().or_else(|| whoami::username().ok());
    let name = by.map(str::to_owned).or_else(login).filter(|name| !name.trim().is_empty());
    name.ok_or_else(|| usage("this goes into a log, so it needs a name; give --by NAME"))
}

/// What every decision takes.
#[derive(Args)]
#[command(next_help_heading = "Decision")]
pub(crate) struct Decide {
    /// Who decides [default: the login name]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    /// Why you decided this, for the decision log
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// Count what would be affected, and change nothing
    #[arg(long)]
    pub(crate) dry_run: bool,
    /// Do not ask for confirmation
    #[arg(long, short)]
    yes: bool,
}

impl Decide {
    pub(crate) fn signature(&self) -> Result<Signature> {
        Ok(Signature { by: signer(self.by.as_deref())?, note: self.note.clone(), job: None })
    }

    /// Asks before a bulk action, such as "replay 12 records".
    pub(crate) fn confirm(&self, action: &str) -> Result<()> {
        if !self.yes && !std::io::stdin().is_terminal() {
            return Err(usage(format!(
                "this would {action}; add --yes to go ahead without a terminal"
            )));
        }
        self.confirm_on_a_terminal(&format!("This will {action}."))
    }

    /// Asks a person, and lets a script go ahead.
    pub(crate) fn confirm_on_a_terminal(&self, warning: &str) -> Result<()> {
        if self.yes || !std::io::stdin().is_terminal() {
            return Ok(());
        }
        eprint!("{} Go ahead? [y/N] ", inert(warning));
        std::io::stderr().flush()?;
        let answer = std::io::stdin().lines().next().transpose()?.unwrap_or_default();
        if !matches!(answer.trim().to_lowercase().as_str(), "y" | "yes") {
            bail!("nothing was changed");
        }
        Ok(())
    }
}

/// How much of a list to print.
#[derive(Args)]
pub(crate) struct Limit {
    /// The most to print, newest first [default: 50 in a table, all as JSON]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(1..))]
    pub(crate) limit: Option<i64>,
}
