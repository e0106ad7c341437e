//! Plain AMQP, for the textbook design and the bare broker.

use anyhow::Result;
use lapin::options::{BasicPublishOptions, QueueDeclareOptions};
use lapin::types::{AMQPValue, FieldTable};
use lapin::{BasicProperties, Channel, Connection, Consumer, PublisherConfirm};

pub(crate) async fn connect(url: &str) -> Result<Connection> {
    Ok(Connection::connect(url, Default::default()).await?)
}

pub(crate) async fn declare(url: &str, queue: &str) -> Result<()> {
    let (connection, mut arguments) = (connect(url).await?, FieldTable::default());
    arguments.insert("x-queue-type".into(), AMQPValue::LongString("quorum".into()));
    let durable = QueueDeclareOptions { durable: true, ..Default::default() };
    connection.create_channel().await?.queue_declare(queue.into(), durable, arguments).await?;
    Ok(connection.close(200, "declared".into()).await?)
}

pub(crate) async fn confirming(connection: &Connection) -> Result<Channel> {
    let channel = connection.create_channel().await?;
    channel.confirm_select(Default::default()).await?;
    Ok(channel)
}

pub(crate) async fn publish(
    channel: &Channel,
    queue: &str,
    id: &str,
    body: &[u8],
) -> lapin::Result<PublisherConfirm> {
    let persistent = BasicProperties::default().with_delivery_mode(2).with_message_id(id.into());
    let mandatory = BasicPublishOptions { mandatory: true, immediate: false };
    channel.basic_publish("".into(), queue.into(), mandatory, body, persistent).await
}

pub(crate) async fn subscribe(
    connection: &Connection,
    queue: &str,
    prefetch: u16,
) -> Result<Consumer> {
    let channel = connection.create_channel().await?;
    channel.basic_qos(prefetch, Default::default()).await?;
    Ok(channel
        .basic_consume(queue.into(), "".into(), Default::default(), Default::default())
        .await?)
}
