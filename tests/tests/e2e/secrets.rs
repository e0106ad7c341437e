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
        (format!("amqp://{at}/a|amqp://{at}/a"), "separate them with commas"),
        (format!("amqp://{at}/a;pyamqp://{at}/a"), "separate them with commas"),
        (format!("amqps://{at}?cacertfile=ca.pem;{at}"), "percent-encode"),
    ];
    for (url, cause) in mistakes {
        let output = pair.sender.cli(&["relay", "--amqp-url", &url]).await.exited(2);
        assert!(output.stderr.contains(cause) && !output.stderr.contains("hunter2"), "{output}");
    }
    let status = async |parameters: &str| {
        let mut url = url::Url::parse(pair.sender.database_url()).unwrap();
        url.set_query(Some(&format!("{}&{parameters}", url.query().unwrap_or_default())));
        pair.sender.cli(&["status", "--database-url", url.as_str()]).await
    };
    for (parameters, cause) in [
        ("sslrootcert=missing.pem", "sslrootcert, missing.pem"),
        ("sslmod=verify-full", "unknown parameter sslmod; did you mean sslmode?"),
        ("sslmode=hunter2", "sslmode must be"),
        ("sslpassword=hunter2", "sslpassword is not supported"),
        ("sslcrl=hunter2", "sslcrl is not supported"),
        ("channel_binding=require", "channel_binding is supported only as"),
        ("target_session_attrs=standby", "target_session_attrs"),
        ("password=a&hunter2", "percent-encode"),
    ] {
        let output = status(parameters).await.exited(2);
        assert!(output.stderr.contains(cause) && !output.stderr.contains("hunter2"), "{output}");
    }
    let harmless = "connect_timeout=5&channel_binding=prefer&target_session_attrs=read-write";
    assert_eq!(status(harmless).await.success().stderr, "");
    for (variable, value) in
        [("PGSSLMODE", "verify_full"), ("PGCHANNELBINDING", "require"), ("PGSERVICE", "other")]
    {
        let output = pair.sender.command(&["status"]).env(variable, value).output().unwrap();
        assert!(
            output.status.code() == Some(2)
                && String::from_utf8_lossy(&output.stderr).contains(variable)
        );
    }
}

#[tokio::test]
async fn a_list_of_brokers_may_use_semicolons() {
    let mut pair = Pair::new(ONCEWARD).await;
    let urls = format!("{0};{0}", pair.sender.amqp_url());
    pair.sender.set_env("AMQP_URL", &urls);
    pair.receiver.set_env("AMQP_URL", &urls);
    let _workers = pair.start().await;
    pair.enqueue(1..=1).await;
    pair.completed(1).await;
}

#[tokio::test]
async fn no_error_shows_a_password_that_was_read_as_another_part_of_the_url() {
    let pair = Pair::new(ONCEWARD).await;
    // The broker accepts this login, and then names the virtual host that it does not have.
    let mut broker = url::Url::parse(pair.sender.amqp_url()).unwrap();
    broker.set_path("/a;user:hunter2@localhost/a");
    for command in ["topology", "doctor"] {
        let output = pair.sender.cli(&[command, "--amqp-url", broker.as_str()]).await.exited(3);
        let shown = output.stdout + &output.stderr;
        assert!(shown.contains("percent-encode") && !shown.contains("hunter2"), "{shown}");
    }
    let second = "amqp://user:hunter2@localhost";
    let output = pair.sender.cli(&["relay", "--amqp-url", broker.as_str(), second]).await.exited(2);
    assert!(
        output.stderr.contains("'amqp://...'") && !output.stderr.contains("hunter2"),
        "{output}"
    );
    let database = pair.sender.database_url();
    let server = database.rsplit_once('/').unwrap().0;
    for url in [
        format!("{database};postgres://user:hunter2@localhost/a"),
        format!("{server}/hunter2@localhost/a"),
        format!("{server}?hunter=2@localhost/a"),
    ] {
        let output = pair.sender.cli(&["status", "--database-url", &url]).await.exited(2);
        assert!(!output.stderr.contains("hunter"), "{output}");
    }
}
