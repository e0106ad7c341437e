"""Publishes with real clients, for the tests of existing queues: publish.py CLIENT QUEUE."""

import json
import os
import sys
from typing import Any

import pika

TRACEPARENT = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"
CLIENT, QUEUE = sys.argv[1:]
URL = os.environ["AMQP_URL"]


def publish(body: bytes, **properties: Any) -> None:
    with pika.BlockingConnection(pika.URLParameters(URL)) as connection:
        channel = connection.channel()
        channel.confirm_delivery()
        channel.basic_publish("", QUEUE, body, pika.BasicProperties(**properties), mandatory=True)


def with_pika() -> None:
    """One order twice, and then another."""
    for total in (1, 1, 2):
        body = json.dumps({"total": total}).encode()
        publish(body, message_id=f"m-{total}", app_id="shop", type="placed")


def with_celery() -> None:
    """One task twice, its retry, and a task in version 1 of the protocol."""
    from celery import Celery

    def bill(total: int) -> None:
        raise NotImplementedError("only Onceward consumes this task")

    def task_in(protocol: int) -> Any:
        app = Celery(broker=URL)
        app.conf.update(
            task_default_queue=QUEUE,
            task_protocol=protocol,
            broker_transport_options={"confirm_publish": True},
        )
        return app.task(name="shop.bill", shared=False)(bill)

    task = task_in(protocol=2)
    for _ in range(2):
        task.apply_async(kwargs={"total": 1}, task_id="t-1")
    # As in a worker that is running it.
    route = {"exchange": "", "routing_key": QUEUE}
    task.push_request(
        id="t-1", args=[], kwargs={"total": 1}, called_directly=False, delivery_info=route
    )
    task.retry(countdown=0, throw=False)
    task_in(protocol=1).apply_async(kwargs={"total": 2}, task_id="t-2")


def with_opaque_celery() -> None:
    """A compressed task, and a pickled one."""
    from celery import Celery

    app = Celery(broker=URL)
    app.conf.update(task_default_queue=QUEUE, broker_transport_options={"confirm_publish": True})
    app.send_task("shop.bill", task_id="compressed", compression="gzip")
    app.send_task("shop.bill", task_id="pickled", serializer="pickle")


def with_cloudevents() -> None:
    """One event in three encodings, and then the same ID from another source."""
    from cloudevents.core.bindings import amqp, rabbitmq
    from cloudevents.core.v1.event import CloudEvent

    def event(source: str) -> CloudEvent:
        attributes = {"id": "e-1", "source": source, "type": "placed", "traceparent": TRACEPARENT}
        return CloudEvent(attributes | {"datacontenttype": "application/json"}, {"total": 1})

    bound = amqp.to_binary_event(event("/shop"))
    publish(bound.application_data, headers=bound.application_properties)
    for message in (
        rabbitmq.to_binary_event(event("/shop")),
        rabbitmq.to_structured_event(event("/shop")),
        rabbitmq.to_structured_event(event("/till")),
    ):
        publish(message.body, headers=message.headers, content_type=message.content_type)


{
    "pika": with_pika,
    "celery": with_celery,
    "opaque-celery": with_opaque_celery,
    "cloudevents": with_cloudevents,
}[CLIENT]()
