//! The example that the docs point to, run as it stands.

#[allow(dead_code, reason = "its `main` starts servers of its own")]
#[path = "../../examples/charge.rs"]
mod charge;

#[tokio::test]
async fn an_order_becomes_one_charge_whose_id_is_stored() -> anyhow::Result<()> {
    charge::run(onceward_tests::servers().await).await
}
