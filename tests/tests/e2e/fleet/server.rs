//! `serve --fleet`: tokens, lists over several databases, and a database that is away or slow.

use anyhow::ensure;
use onceward_tests::{KIND, Proxy, assert_contains, each, eventually, eventually_eq, http_client};
use serde_json::Value;

use super::{FILE, Shop, get, get_json};

#[tokio::test]
async fn a_token_sees_only_its_services_and_a_database_that_is_away_holds_up_no_other() {
    let mut shop = Shop::new().await;
    let _workers = shop.start().await;
    shop.order("order-1", "completed").await;
    shop.orders.enqueue(KIND, "poison", r#"{"total": "twelve"}"#).await;
    shop.orders.wait_for_state("poison", "failed").await;
    let [orders, billing, shipping] =
        [&shop.orders, &shop.billing, &shop.shipping].map(|it| it.name().to_owned());
    let proxy = Proxy::to(shop.billing.database_url()).await;
    shop.orders.set_env("BILLING_URL", proxy.url());
    shop.orders.write(FILE, shop.file() + "fleet_tokens = false\n");
    let mut server = shop.orders.spawn(&["serve", "--fleet", FILE]);
    let ((), all) = tokio::join!(server.ready(), shop.token());

    // A list over the fleet pages through every database.
    let (mut ids, mut next) = (Vec::new(), Value::from("/v1/operations?limit=1"));
    while let Some(path) = next.as_str() {
        let mut page = get_json(&server, &all, path).await;
        ids.extend(each(&page["items"], "id").into_iter().map(str::to_owned));
        next = page["next"].take();
    }
    assert_eq!(ids, ["poison", "parcel-order-1", "charge-order-1", "order-1"]);
    assert_contains!(get(&server, &all, "/v1/errors/1").await.1, "name one service with `to`");
    assert_eq!(
        get_json(&server, &all, &format!("/v1/errors/1?to={billing}")).await["id"],
        "poison"
    );
    eventually_eq("the map", 3, async || {
        get_json(&server, &all, "/v1/map").await["edges"].as_array().unwrap().len()
    })
    .await;
    assert_eq!(server.get("/v1/agreements").await.unwrap().0, 401);

    // Shipping's database may not hold fleet tokens, so even one for all services is only its own.
    shop.shipping.write("none.toml", "");
    let create = ["token", "create", "packer", "--role", "operator"];
    let unscoped = shop.shipping.json(&[&create[..], &["--config", "none.toml"]].concat()).await;
    for made in [shop.shipping.json(&create).await, unscoped] {
        let own = made["token"].as_str().unwrap();
        let trace = format!("/v1/trace/{billing}/parcel-order-1");
        let paths = "/ /errors /errors/records /operations /inbox /decisions /agreements /search?id=o /erase?contains=o \
            /v1/status /v1/map /v1/operations /v1/errors /v1/errors/groups /v1/received /v1/jobs /v1/agreements /v1/search?id=o";
        for path in paths.split(' ').chain([&*trace]) {
            let (status, text) = get(&server, own, path).await;
            assert_eq!(status, 200, "{path}: {text}");
            assert!(
                [&*orders, "poison", "charge"].iter().all(|it| !text.contains(it)),
                "{path}: {text}"
            );
        }
        assert_eq!(get_json(&server, own, "/v1/status").await["errors"]["open"], 0);
        assert_eq!(get_json(&server, own, &trace).await["received"][0]["receiver"], *shipping);
        for path in [
            format!("/?service={billing}"),
            format!("/v1/errors/1?to={billing}"),
            format!("/v1/operations/{orders}/order-1"),
            format!("/v1/trace/{orders}/order-1"),
            format!("/agreements/thread?service={orders}&side=send&step=*"),
            format!("/decide/errors/discard?to={billing}"),
        ] {
            assert_eq!(get(&server, own, &path).await.0, 404, "{path}");
        }
    }

    let discard = server.url(&format!("/v1/decisions/errors/discard?to={billing}&key=1"));
    assert_eq!(http_client().post(discard).bearer_auth(&all).send().await.unwrap().status(), 202);
    eventually_eq("the decision's log", 1, async || shop.billing.count("onceward.decision").await)
        .await;
    assert_eq!(shop.orders.count("onceward.decision").await, 0);

    // While a reading is stuck, the page goes on following the other services.
    let lock =
        shop.shipping.pool().begin_with("begin; lock table onceward.error_record").await.unwrap();
    let shows = async |text: &str| {
        eventually(text, async || {
            let (_, page) = get(&server, &all, "/").await;
            ensure!(page.contains(text), "{page}");
            Ok(page)
        })
        .await
    };
    shows(&format!("The database of {shipping} is slow")).await;
    // After one list has waited in vain, no other request adds a session to those that are stuck.
    let lacks =
        async |path| get_json(&server, &all, path).await["unavailable"][0]["service"].take();
    assert_eq!(lacks("/v1/errors").await, *shipping);
    assert_eq!(lacks("/v1/operations").await, *shipping);
    proxy.black_hole();
    shows(&format!("The database of {billing} is")).await;
    shop.orders.cli(&["pause"]).await.success();
    assert_contains!(shows("is paused").await, "1 of 3");
    drop(lock);
    eventually_eq("the list's length and gaps", (2, billing.clone()), async || {
        let list = get_json(&server, &all, "/v1/operations").await;
        (each(&list["items"], "id").len(), each(&list["unavailable"], "service").concat())
    })
    .await;
    proxy.cut();
    proxy.heal();
    shows("3 of 3").await;

    assert_contains!(
        shop.orders.cli(&["token", "revoke", "on-call"]).await.exited(1).stderr,
        "--fleet"
    );
    shop.cli(&["token", "revoke", "on-call"]).await.success();
    assert_eq!(get(&server, &all, "/v1/status").await.0, 401);
}
