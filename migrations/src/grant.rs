//! Grants each kind of database role the least rights that it needs.

use std::str::FromStr;

use sqlx::{AssertSqlSafe, PgPool};

use crate::SchemaError;

const SCRIPT: &str = include_str!("../sql/grant.sql");

/// Rights for an existing role, written as `producer`, `reader`, `app`, `worker` or `operator`, and
/// `=ROLE`.
#[derive(Clone, Debug)]
pub struct Grant {
    rights: String,
    role: String,
}

impl Grant {
    /// The statement that grants the rights. It never revokes any, and is safe to run again.
    pub fn script(&self) -> String {
        SCRIPT.replace("{rights}", &self.rights).replace("{role}", &self.role)
    }

    /// Gives all of the grants, or none.
    pub async fn apply(grants: &[Self], pool: &PgPool) -> Result<(), SchemaError> {
        if !grants.is_empty() {
            let script: String = grants.iter().map(Self::script).collect();
            sqlx::raw_sql(AssertSqlSafe(script)).execute(pool).await?;
        }
        Ok(())
    }

    /// `producer`, `reader`, `app`, `worker` or `operator`.
    pub fn rights(&self) -> &str {
        &self.rights
    }

    /// The role's name.
    pub fn role(&self) -> &str {
        &self.role
    }
}

impl FromStr for Grant {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let Some((rights @ ("producer" | "reader" | "app" | "worker" | "operator"), role)) =
            text.split_once('=')
        else {
            return Err("write producer=ROLE, reader=ROLE, app=ROLE, worker=ROLE or operator=ROLE");
        };
        // The name goes into a string literal inside dollar quotes, and must not close either.
        let is_unsafe = |c: char| c.is_control() || matches!(c, '\'' | '"' | '\\' | '$');
        if !(1..=63).contains(&role.len()) || role.contains(is_unsafe) {
            return Err("a role's name takes 1 to 63 bytes, without quotes, backslashes or $");
        }
        Ok(Self { rights: rights.to_owned(), role: role.to_owned() })
    }
}
