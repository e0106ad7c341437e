"""A receiver for Onceward senders that follows docs/protocol.md and uses nothing of Onceward's.

psql "$DATABASE_URL" -f receiver.sql; DATABASE_URL=... AMQP_URL=... python receiver.py billing

It is here to show the wire protocol. For an application, use the `onceward` package as shop.py
does. That keeps failures for a person to see, and an ORM's writes inside the inbox transaction.

It exits when it loses a server, so run it under a supervisor. To stay short, it takes only what
senders address to it with `to`. Anything else goes to its `.dead` queue, which it does not read.
It never purges, and never answers `rejected`.
"""

import contextlib
import hashlib
import json
import os
import sys
from typing import Any

import pika
import pika.exceptions
import psycopg
from psycopg.types.json import Jsonb

Json = dict[str, Any]

SERVICE, QUEUE = sys.argv[1], f"onceward.{sys.argv[1]}"
db = psycopg.connect(os.environ["DATABASE_URL"], autocommit=True)
broker = pika.BlockingConnection(pika.URLParameters(os.environ["AMQP_URL"]))
channel = broker.channel()


def handle(operation_id: str, body: bytes) -> object:
    """The business logic. What it returns goes back to the sender."""
    book = "insert into ledger (op, total) values (%s, %s) returning id"
    return {"invoice": db.execute(book, (operation_id, json.loads(body)["total"])).fetchall()[0][0]}


def look_up(sender: str, about: Json) -> Json:
    """Takes the operation's lock, and returns the answer that is on record for this attempt."""
    db.execute("select pg_advisory_xact_lock(hashtext(%s), hashtext(%s))", (sender, about["id"]))
    find = """select type, sha256, attempt, answer from inbox
              where (sender, id) = (%s, %s) and answer->>'reason' is distinct from 'conflict'"""
    for kind, sha256, attempt, answer in db.execute(find, (sender, about["id"])):
        if (kind, sha256) != (about["type"], about["sha256"]):
            return {"state": "parked", "reason": "conflict", "error": "the ID is in use"}
        if answer["state"] in ("completed", "cancelled") or attempt >= about["attempt"]:
            return dict(answer)
    return {"state": "absent"}


def store(sender: str, about: Json, answer: Json, body: bytes | None) -> Json:
    db.execute(
        """insert into inbox
           values (%(sender)s, %(id)s, %(type)s, %(sha256)s, %(attempt)s, %(answer)s, %(body)s)
           on conflict (sender, id, type, sha256) do update
           set attempt = excluded.attempt, answer = excluded.answer, body = excluded.body""",
        {**about, "sender": sender, "answer": Jsonb(answer), "body": body},
    )
    return answer


def apply(sender: str, about: Json, body: bytes) -> Json:
    with db.transaction():
        answer = look_up(sender, about)
        if answer["state"] == "absent":
            try:
                with db.transaction():  # A savepoint, so that a failure keeps the lock.
                    answer = {"state": "completed", "result": handle(about["id"], body)}
            except psycopg.OperationalError as error:  # Such as a deadlock or a lock timeout.
                answer = {"state": "transient", "reason": "transient", "error": repr(error)}
            except Exception as error:
                answer = {"state": "parked", "reason": "handler_error", "error": repr(error)}
        elif answer.get("reason") != "conflict":
            return answer
        return store(sender, about, answer, None if answer["state"] == "completed" else body)


def ask(sender: str, about: Json, cancel: bool) -> Json:
    with db.transaction():
        answer = look_up(sender, about)
        if not cancel or answer["state"] == "completed":
            return answer
        if answer.get("reason") == "conflict":  # Another payload has this ID, so this cannot run.
            return {"state": "cancelled"}
        return store(sender, about, {"state": "cancelled"}, None)


def receipt(about: Json, answer: Json) -> Json:
    return {key: about[key] for key in ("id", "type", "sha256", "attempt")} | answer


def receive(properties: pika.BasicProperties, body: bytes) -> None:
    reply: Json = {"v": 1, "receiver": SERVICE}
    if properties.type in ("onceward.check", "onceward.cancel"):
        check, cancel = json.loads(body), properties.type == "onceward.cancel"
        sender, reply["check"] = check["sender"], check["check"]
        reply["receipts"] = [receipt(it, ask(sender, it, cancel)) for it in check["deliveries"]]
    else:
        headers: Json = dict(properties.headers or {})
        sender, sha256 = str(properties.app_id), hashlib.sha256(body).hexdigest()
        about = {"id": headers["onceward-id"], "attempt": int(headers["onceward-attempt"])}
        about |= {"type": properties.type, "sha256": sha256}
        reply["receipts"] = [receipt(about, apply(sender, about, body))]
        if headers.get("onceward-receipts") != f"onceward.{sender}.receipts":
            return
    sent_as = pika.BasicProperties(type="onceward.receipts", delivery_mode=2)
    # Publishing to a missing exchange closes the channel, so receipts get their own. Losing one is
    # harmless, because the sender then sends a check.
    with contextlib.suppress(pika.exceptions.ChannelClosedByBroker), broker.channel() as replies:
        replies.confirm_delivery()
        replies.basic_publish(f"onceward.{sender}.receipts", "", json.dumps(reply), sent_as)


def declare(name: str, more: Json) -> None:
    quorum = {"x-queue-type": "quorum", "x-delivery-limit": 2_000_000_000}
    channel.exchange_declare(name, "fanout", durable=True)
    channel.queue_declare(
        name, durable=True, arguments=quorum | {"x-overflow": "reject-publish"} | more
    )
    channel.queue_bind(name, name)


DEAD = f"{QUEUE}.dead"
declare(DEAD, {})
declare(QUEUE, {"x-dead-letter-exchange": DEAD, "x-dead-letter-strategy": "at-least-once"})
channel.basic_qos(prefetch_count=16)
for delivery, properties, body in channel.consume(QUEUE):
    assert delivery and delivery.delivery_tag and properties and body is not None
    try:
        receive(properties, body)
    except Exception as error:
        if db.closed or broker.is_closed:
            raise
        print(f"moved a message to {DEAD}: {error!r}", file=sys.stderr)
        channel.basic_reject(delivery.delivery_tag, requeue=False)
    else:
        channel.basic_ack(delivery.delivery_tag)
