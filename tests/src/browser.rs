//! Headless Chromium, driven by fantoccini through chromedriver.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::ensure;
use fantoccini::actions::{InputSource, KeyAction, KeyActions};
use fantoccini::wd::WebDriverCompatibleCommand;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use onceward_testkit::unstable::{Watchdog, free_port};
use reqwest::Method;
use serde_json::{Value, json};
use tempfile::TempDir;
use url::{ParseError, Url};

use crate::eventually;

const ARGUMENTS: [&str; 9] = [
    "--headless=new",
    // The sandbox refuses root and most containers, and only our own pages are opened.
    "--no-sandbox",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--window-size=1280,900",
];

/// A browser with one window. Selectors are CSS, and every step waits until the page allows it.
#[derive(Debug)]
pub struct Browser {
    client: Client,
    _driver: Driver,
}

/// The chromedriver process.
#[derive(Debug)]
struct Driver {
    process: Child,
    /// Kills the driver's process group, which holds the browser, on drop or if the tests die.
    watchdog: Option<Watchdog>,
    _profile: TempDir,
}

impl Browser {
    /// The key that submits a form or follows a link, for [`press`](Self::press).
    pub const ENTER: &str = "\u{e007}";

    /// Starts a browser with an empty profile.
    pub async fn start() -> Self {
        let (port, profile) =
            (free_port().expect("a free port"), TempDir::new().expect("a folder"));
        let process = Command::new("chromedriver")
            .arg(format!("--port={port}"))
            .env("TMPDIR", profile.path())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .expect("chromedriver is on PATH; scripts/test installs it");
        let watchdog = Watchdog::arm(r#"kill -s KILL -- "-$1""#, process.id().to_string());
        let watchdog = Some(watchdog.expect("a watchdog"));
        let _driver = Driver { process, watchdog, _profile: profile };
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(FromIterator::from_iter([
            ("goog:chromeOptions".to_owned(), json!({"args": ARGUMENTS})),
            ("goog:loggingPrefs".to_owned(), json!({"browser": "SEVERE"})),
        ]));
        let url = format!("http://127.0.0.1:{port}");
        let client = eventually("a browser", async || Ok(builder.connect(&url).await?)).await;
        Self { client, _driver }
    }

    /// Goes to a page, and waits until it has loaded.
    pub async fn open(&self, url: &str) {
        self.client.goto(url).await.expect("the page loads");
    }

    /// Clicks the first link or button whose text starts with `label`.
    pub async fn click(&self, label: &str) {
        let path =
            format!("//*[self::a or self::button][starts-with(normalize-space(), {label:?})]");
        eventually(&format!("a click on {label:?}"), async || {
            Ok(self.client.find(Locator::XPath(&path)).await?.click().await?)
        })
        .await;
    }

    /// Clicks the first element that matches, such as a radio button.
    pub async fn choose(&self, selector: &str) {
        eventually(&format!("a click on {selector}"), async || {
            Ok(self.client.find(Locator::Css(selector)).await?.click().await?)
        })
        .await;
    }

    /// Replaces the text of a field.
    pub async fn fill(&self, selector: &str, text: &str) {
        eventually(&format!("typing into {selector}"), async || {
            let field = self.client.find(Locator::Css(selector)).await?;
            field.clear().await?;
            Ok(field.send_keys(text).await?)
        })
        .await;
    }

    /// Presses one key after another, wherever the focus is.
    pub async fn press(&self, keys: &str) {
        let strokes =
            keys.chars().flat_map(|value| [KeyAction::Down { value }, KeyAction::Up { value }]);
        let keyboard = strokes.fold(KeyActions::new("keyboard".to_owned()), KeyActions::then);
        self.client.perform_actions(keyboard).await.expect("the keys are pressed");
    }

    /// Waits until an element of a fully loaded page shows `text`.
    pub async fn sees(&self, selector: &str, text: &str) {
        self.wait_for_text(selector, text, true).await;
    }

    /// Waits until the element is there, and does not show `text`.
    pub async fn sees_no(&self, selector: &str, text: &str) {
        self.wait_for_text(selector, text, false).await;
    }

    async fn wait_for_text(&self, selector: &str, text: &str, is_wanted: bool) {
        let script = "const element = document.querySelector(arguments[0]);
            return document.readyState == 'complete' && (element?.innerText ?? [document.body.innerText])";
        let verb = if is_wanted { "shows" } else { "lacks" };
        eventually(&format!("{selector} {verb} {text:?}"), async || {
            let shown = self.client.execute(script, vec![selector.into()]).await?;
            let is_right = shown.as_str().is_some_and(|shown| shown.contains(text) == is_wanted);
            ensure!(is_right, "it shows {shown}");
            Ok(())
        })
        .await;
    }

    /// Asserts that nothing on the page is too wide for a phone or a desktop. If
    /// `ONCEWARD_TEST_SCREENSHOTS` names a folder, it also saves a picture of each there.
    pub async fn inspect(&self, name: &str) {
        let too_wide = "[...document.querySelectorAll('html, .card')]
            .filter(it => it.scrollWidth > it.clientWidth).map(it => it.innerText.slice(0, 80))";
        for width in [360, 1280] {
            self.resize(width, 900).await;
            if let Some(folder) = std::env::var_os("ONCEWARD_TEST_SCREENSHOTS") {
                let height = self.evaluate("document.body.scrollHeight").await;
                self.resize(width, height.as_u64().expect("a height") as u32).await;
                let picture = self.client.screenshot().await.expect("a picture");
                let file = Path::new(&folder).join(format!("{name}-{width}.png"));
                std::fs::write(file, picture).expect("a writable folder");
            }
            assert_eq!(self.evaluate(too_wide).await, json!([]), "{name} at {width} pixels");
        }
    }

    /// The value of a JavaScript expression on the page.
    pub async fn evaluate(&self, expression: &str) -> Value {
        let script = format!("return {expression}");
        self.client.execute(&script, Vec::new()).await.expect("the expression runs")
    }

    /// Acts as a device of this width, whose system prefers the theme `light` or `dark`.
    pub async fn emulate(&self, width: u32, theme: &str) {
        self.resize(width, 900).await;
        let media = json!({"features": [{"name": "prefers-color-scheme", "value": theme}]});
        self.set_emulation("setEmulatedMedia", media).await;
    }

    async fn resize(&self, width: u32, height: u32) {
        let screen =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.set_emulation("setDeviceMetricsOverride", screen).await;
    }

    async fn set_emulation(&self, command: &str, params: Value) {
        let command = json!({"cmd": format!("Emulation.{command}"), "params": params});
        let emulate = ChromeCommand { path: "goog/cdp/execute", body: command };
        self.client.issue_cmd(emulate).await.expect("the device is emulated");
    }

    /// Script errors, policy violations and failed requests since the last call.
    pub async fn complaints(&self) -> Vec<Value> {
        let command = ChromeCommand { path: "se/log", body: json!({"type": "browser"}) };
        let log = self.client.issue_cmd(command).await.expect("the browser's log");
        serde_json::from_value(log).expect("a list")
    }
}

/// A command that only chromedriver has, and that fantoccini therefore lacks.
#[derive(Debug)]
struct ChromeCommand {
    path: &'static str,
    body: Value,
}

impl WebDriverCompatibleCommand for ChromeCommand {
    fn endpoint(&self, base: &Url, session: Option<&str>) -> Result<Url, ParseError> {
        base.join(&format!("session/{}/{}", session.unwrap_or_default(), self.path))
    }

    fn method_and_body(&self, _: &Url) -> (Method, Option<String>) {
        (Method::POST, Some(self.body.to_string()))
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        drop(self.watchdog.take());
        let _ = self.process.wait();
    }
}
