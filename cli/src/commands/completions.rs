//! `onceward completions`.

use std::io::Write;

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::cli::Cli;

#[derive(Args)]
#[command(after_help = "\
Examples:
  onceward completions bash > ~/.local/share/bash-completion/completions/onceward
  onceward completions zsh > \"${fpath[1]}/_onceward\"
  onceward completions fish > ~/.config/fish/completions/onceward.fish")]
pub(crate) struct Completions {
    /// The shell that is to read the script
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self) -> Result<()> {
        // The generator panics if it cannot write, as into a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "onceward", &mut script);
        Ok(std::io::stdout().write_all(&script)?)
    }
}
