//! The adapter passes the conformance suite.

use std::process::Command;

use onceward_testkit::unstable::Server;

#[tokio::test]
async fn it_passes_every_case() {
    let postgres = Server::postgres(&[]).await.unwrap();
    let mut suite = Command::new(onceward_tests::python().await);
    suite.args(["-m", "onceward.conformance", env!("CARGO_BIN_EXE_onceward-example-adapter")]);
    let output = suite.env("DATABASE_URL", postgres.url()).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && printed.contains("16 passed, 0 failed"), "{output:?}");
}
