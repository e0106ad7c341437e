//! The `onceward` binary. Cargo gives a test only the binaries of its own package.

fn main() -> std::process::ExitCode {
    onceward::main()
}
