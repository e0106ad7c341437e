//! A second build of the `onceward` binary, because Cargo gives a test only the binaries of its own
//! package.
//!
//! The other programs that tests need as processes are modes of it, because linking is slow.

mod abortive_consumer;
mod chaos;
mod own_servers;
mod upgrade;

use std::process::ExitCode;

fn main() -> anyhow::Result<ExitCode> {
    match std::env::args_os().nth(1).as_ref().and_then(|mode| mode.to_str()) {
        Some("abortive-consumer") => abortive_consumer::main()?,
        Some("chaos") => return chaos::main(),
        Some("own-servers") => own_servers::main()?,
        Some("upgrade") => upgrade::main()?,
        _ => return Ok(onceward::main()),
    }
    Ok(ExitCode::SUCCESS)
}
