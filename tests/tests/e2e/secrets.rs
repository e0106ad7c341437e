//! Secrets from files, and URLs that cannot be used as they are.

use onceward_tests::{Answer, HttpServer, KIND, Pair};

use crate::ONCEWARD;

#[tokio::test]
async fn urls_and_headers_come_from_files() {
    let (mut pair, endpoint) =
        tokio::join!(Pair::new(ONCEWARD), HttpServer::start(|_| Answer::status(200)));
    let sender = &mut pair.sender;
    sender.write("database", format!("\u{feff}{}\r\n", sender.database_url()));
    sender.write("broker", format!("{0}\r\n\r\n{0}\n", sender.amqp_url()));
    sender.set_env("DATABASE_URL_FILE", "database");
    let output = sender.cli(&["status"]).await.exited(2);
    assert!(output.stderr.contains("both DATABASE_URL and DATABASE_URL_FILE"), "{output}");
    for (name, value) in [("DATABASE_URL", ""), ("AMQP_URL", ""), ("AMQP_URL_FILE", "broker")] {
        sender.set_env(name, value);
    }
    let url = endpoint.url("/charges");
    pair.send_with(&format!("url = '{url}'\nheaders_file = {{ Authorization = 'token' }}"));
    let output = pair.sender.cli(&["relay"]).await.exited(2);
    assert!(output.stderr.contains("names for Authorization cannot be read"), "{output}");

    pair.sender.write("token", "Bearer hunter2\n");
    let (relay, _consumer) = pair.start().await;
    pair.sender.enqueue(KIND, "op-1", r#"{"total": 1}"#).await;
    pair.sender.wait_for_deliveries("completed", 2).await;
    assert_eq!(endpoint.requests()[0].header("authorization"), Some("Bearer hunter2"));
    let agreement = pair.sender.cli(&["agreement", "export"]).await.success().stdout;
    assert!(!(relay.log() + &agreement).contains("hunter2"));
}

#[tokio::test]
async fn a_url_that_cannot_be_honoured_is_refused_before_any_connection() {
    let pair = Pair::new(ONCEWARD).await;
    let broker = url::Url::parse(pair.sender.amqp_url()).unwrap();
    let at =
        format!("user:hunter2@{}:{}", broker.host_str().unwrap(), broker.port().unwrap_or(5672));
    let mistakes = [
        (format!("amqp://{at}?cacertfile=ca.pem"), "write amqps://"),
        (format!("amqps://{at}?cacertfile=missing.pem"), "cacertfile missing.pem"),
        (format!("amqps://{at}?cacertfile=onceward.toml"), "it has none"),
        (format!("amqps://{at}?keyfile=client.key"), "keyfile needs certfile"),
        (format!("amqps://{at}?verify=verify_none"), "always verified"),
        (format!("amqp://{at}/a,amqp://{at}/b"), "different virtual hosts"),
    ];
    for (url, cause) in mistakes {
        let output = pair.sender.cli(&["relay", "--amqp-url", &url]).await.exited(2);
        assert!(output.stderr.contains(cause) && !output.stderr.contains("hunter2"), "{output}");
    }
    let mut database = url::Url::parse(pair.sender.database_url()).unwrap();
    database.query_pairs_mut().append_pair("sslrootcert", "missing.pem");
    let output = pair.sender.cli(&["status", "--database-url", database.as_str()]).await.exited(2);
    assert!(output.stderr.contains("sslrootcert, missing.pem"), "{output}");
}
