//! `onceward completions`.

use std::io::Write;

use anyhow::Result;
use clap::{Args, Command};
use clap_complete::Shell;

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
    pub(crate) fn run(self, mut command_line: Command) -> Result<()> {
        // The generator panics if a write fails, as it would on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command_line, "onceward", &mut script);
        Ok(std::io::stdout().write_all(&script)?)
    }
}
