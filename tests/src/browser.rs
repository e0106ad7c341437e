//! Headless Chromium, driven through chromedriver's WebDriver protocol.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use onceward_testkit::unstable::{Watchdog, free_port};
use reqwest::Method;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{eventually, http_client};

/// WebDriver's name for a reference to an element.
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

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

/// One window. Selectors are CSS, and every step waits until it can be taken.
#[derive(Debug)]
pub struct Browser {
    client: reqwest::Client,
    url: String,
    driver: Child,
    /// Kills the driver's process group, which holds the browser, on drop or if the tests die.
    watchdog: Option<Watchdog>,
    _profile: TempDir,
}

impl Browser {
    /// The key that submits a form or follows a link, for [`press`](Self::press).
    pub const ENTER: &str = "\u{e007}";

    /// Starts one with an empty profile.
    pub async fn start() -> Self {
        let (port, profile) =
            (free_port().expect("a free port"), TempDir::new().expect("a folder"));
        let driver = Command::new("chromedriver")
            .arg(format!("--port={port}"))
            .env("TMPDIR", profile.path())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .expect("chromedriver is on PATH; scripts/test installs it");
        let watchdog = Watchdog::arm(r#"kill -s KILL -- "-$1""#, driver.id().to_string());
        let watchdog = Some(watchdog.expect("a watchdog"));
        let url = format!("http://127.0.0.1:{port}");
        let mut browser = Self { client: http_client(), url, driver, watchdog, _profile: profile };
        eventually("chromedriver answers", async || {
            browser.send(Method::GET, "/status", None).await
        })
        .await;
        let wanted = json!({"goog:chromeOptions": {"args": ARGUMENTS}, "goog:loggingPrefs": {"browser": "SEVERE"}});
        let session =
            browser.post("/session", json!({"capabilities": {"alwaysMatch": wanted}})).await;
        browser.url += &format!(
            "/session/{}",
            session.expect("a browser")["sessionId"].as_str().expect("its ID")
        );
        browser
    }

    /// Goes to a page, and waits until it has loaded.
    pub async fn open(&self, url: &str) {
        self.post("/url", json!({"url": url})).await.expect("the page loads");
    }

    /// Clicks the first link or button whose text starts with `label`.
    pub async fn click(&self, label: &str) {
        let path =
            format!("//*[self::a or self::button][starts-with(normalize-space(), {label:?})]");
        eventually(&format!("a click on {label:?}"), async || {
            self.post(&format!("{}/click", self.find("xpath", &path).await?), json!({})).await
        })
        .await;
    }

    /// Replaces the text of a field.
    pub async fn fill(&self, selector: &str, text: &str) {
        eventually(&format!("typing into {selector}"), async || {
            let field = self.find("css selector", selector).await?;
            self.post(&format!("{field}/clear"), json!({})).await?;
            self.post(&format!("{field}/value"), json!({"text": text})).await
        })
        .await;
    }

    /// Presses one key after another, wherever the focus is.
    pub async fn press(&self, keys: &str) {
        let strokes = keys
            .chars()
            .flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key})));
        let keyboard =
            json!({"type": "key", "id": "keyboard", "actions": strokes.collect::<Vec<_>>()});
        self.post("/actions", json!({"actions": [keyboard]})).await.expect("the keys are pressed");
    }

    /// Waits until an element of a fully loaded page shows `text`.
    pub async fn sees(&self, selector: &str, text: &str) {
        let script = "return document.readyState == 'complete' && document.querySelector(arguments[0])?.innerText";
        eventually(&format!("{selector} shows {text:?}"), async || {
            let shown =
                self.post("/execute/sync", json!({"script": script, "args": [selector]})).await?;
            ensure!(shown.as_str().is_some_and(|shown| shown.contains(text)), "it shows {shown}");
            Ok(())
        })
        .await;
    }

    /// The value of a JavaScript expression on the page.
    pub async fn evaluate(&self, expression: &str) -> Value {
        let script = json!({"script": format!("return {expression}"), "args": []});
        self.post("/execute/sync", script).await.expect("the expression runs")
    }

    /// Acts as a device of this width, whose system prefers the theme `light` or `dark`.
    pub async fn emulate(&self, width: u32, theme: &str) {
        let screen =
            json!({"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false});
        let media = json!({"features": [{"name": "prefers-color-scheme", "value": theme}]});
        for (command, params) in [("setDeviceMetricsOverride", screen), ("setEmulatedMedia", media)]
        {
            let command = json!({"cmd": format!("Emulation.{command}"), "params": params});
            self.post("/goog/cdp/execute", command).await.expect("the device is emulated");
        }
    }

    /// Script errors, policy violations and failed requests since the last call.
    pub async fn complaints(&self) -> Vec<Value> {
        let log =
            self.post("/se/log", json!({"type": "browser"})).await.expect("the browser's log");
        serde_json::from_value(log).expect("a list")
    }

    async fn find(&self, using: &str, value: &str) -> Result<String> {
        let found = self.post("/element", json!({"using": using, "value": value})).await?;
        Ok(format!("/element/{}", found[ELEMENT].as_str().context("no element")?))
    }

    async fn post(&self, path: &str, body: Value) -> Result<Value> {
        self.send(Method::POST, path, Some(body)).await
    }

    async fn send(&self, method: Method, path: &str, body: Option<Value>) -> Result<Value> {
        let request = self.client.request(method, format!("{}{path}", self.url));
        let response =
            request.body(body.map(|body| body.to_string()).unwrap_or_default()).send().await?;
        let is_done = response.status().is_success();
        let mut answer: Value = serde_json::from_slice(&response.bytes().await?)?;
        ensure!(is_done, "{}", answer["value"]["message"]);
        Ok(answer["value"].take())
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        drop(self.watchdog.take());
        let _ = self.driver.wait();
    }
}
