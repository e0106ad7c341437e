//! The console in real Chromium.

use onceward_tests::Browser;
use serde_json::Value;

use super::{Console, fixed_consumer, poisoned};

const BACKGROUND: &str = "getComputedStyle(document.body).backgroundColor";

#[tokio::test]
async fn an_operator_logs_in_finds_a_poison_message_replays_it_and_sees_it_complete() {
    let (pair, (_relay, mut consumer)) = poisoned(2).await;
    let (orders, billing, browser) =
        tokio::join!(Console::of(&pair.sender), Console::of(&pair.receiver), Browser::start());

    browser.open(&billing.server.url("/")).await;
    browser.fill("[name=token]", &format!("{}{}", billing.token, Browser::ENTER)).await;
    browser.sees(".stat.bad", "2 errors").await;
    browser.click("order.submit").await;
    browser.click("poison-1").await;
    browser.sees("#payload", r#""total": "twelve""#).await;

    // With no consumer, the page has to move on by itself once one is back.
    consumer.terminate().await;
    browser.press("r").await;
    browser.sees("h1", "Replay 1 record").await;
    browser.fill("[name=note]", "the handler is fixed").await;
    browser.click("Replay 1 record").await;
    browser.sees("#outcome", "Waiting for a running consumer").await;
    let _consumer = fixed_consumer(&pair).await;
    browser.sees("#outcome", "Done.").await;
    browser.click("See the record").await;
    browser.sees("#state", "resolved").await;
    browser.sees(".timeline", "replay by on-call").await;
    assert_eq!(pair.receiver.effects().await, ["poison-1"]);

    // The sender's console, by a link, beside the receiver's session.
    pair.sender.wait_for_state("poison-1", "completed").await;
    let link = pair
        .sender
        .cli(&["token", "link", "on-call", "--public-url", &orders.server.url("")])
        .await;
    browser.open(link.success().stdout.trim()).await;
    browser.press(&format!("/poison-1{}", Browser::ENTER)).await;
    browser.sees("#trace", "completed").await;
    browser.press("go").await;
    browser.sees("h1", "Operations").await;
    browser.press(&format!("jj{}", Browser::ENTER)).await;
    browser.sees("h2", "completed").await;

    browser.open(&billing.server.url("/errors/records")).await;
    browser.press("jx").await;
    browser.click("Discard selected").await;
    browser.click("Discard 1 record").await;
    browser.sees("#outcome", "Done.").await;
    pair.sender.wait_for_state("poison-2", "cancelled").await;

    fits_a_phone_in_either_theme(&browser, &orders, &billing).await;
    assert_eq!(browser.complaints().await, [] as [Value; 0]);
}

async fn fits_a_phone_in_either_theme(browser: &Browser, orders: &Console, billing: &Console) {
    browser.emulate(360, "light").await;
    let sent = ["/", "/operations", "/operation?id=poison-1", "/agreements"]
        .map(|path| orders.server.url(path));
    let received = ["/errors?state=all", "/errors/records?state=all", "/errors/1"]
        .map(|path| billing.server.url(path));
    let overflowing = "[...document.querySelectorAll('html, .card')].filter(it => it.scrollWidth > it.clientWidth).length";
    for url in sent.iter().chain(&received) {
        browser.open(url).await;
        assert_eq!(browser.evaluate(overflowing).await, 0, "{url}");
    }
    let light = browser.evaluate(BACKGROUND).await;
    browser.emulate(360, "dark").await;
    assert_ne!(browser.evaluate(BACKGROUND).await, light);
    browser.press("t").await;
    assert_eq!(browser.evaluate(BACKGROUND).await, light);
}
