//! The secrets of tokens, sessions and login links.

use onceward_protocol::identity::Hash;

/// Lets people and secret scanners tell what a leaked string is.
const PREFIX: &str = "onceward_";

/// 256 random bits. That is beyond guessing, so a plain hash protects it and logins need no throttle.
pub(crate) fn generate() -> anyhow::Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|error| anyhow::anyhow!("no randomness: {error}"))?;
    Ok(format!("{PREFIX}{}", hex::encode(bytes)))
}

/// What the database keeps. Pasting tends to add white space.
pub(crate) fn hash(secret: &str) -> Hash {
    Hash::of(secret.trim().as_bytes())
}
