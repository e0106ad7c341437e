import asyncio
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from uuid import UUID

import psycopg
import pytest
from psycopg.rows import dict_row

import onceward
from onceward import aio
from onceward.psycopg import App, migrate
from onceward.testing import deliver, deliver_twice, enqueued


@dataclass
class Order:
    total: Decimal
    due: date


def test_an_operation_exists_only_if_its_transaction_commits(db, url):
    with psycopg.connect(url, row_factory=dict_row) as own:
        assert onceward.enqueue(own, "shop", "order.submit", "lost", {})
        own.rollback()
        assert onceward.enqueue(own, "shop", "order.submit", 7, {"b": 1, "a": "é"}, ordering_key=3)
        assert not onceward.enqueue(own, "shop", "order.submit", "7", {"a": "é", "b": 1})
    [operation] = enqueued(db)
    assert (operation.id, operation.ordering_key) == ("7", "3")
    assert operation.body == b'{"a":"\\u00e9","b":1}'
    with pytest.raises(RuntimeError, match="inside a transaction"):
        onceward.enqueue(db, "shop", "order.submit", "alone", {})


def test_payloads_and_options_are_stored_as_given(db):
    id, order = UUID(int=1), Order(Decimal("0.10"), date(2030, 1, 2))
    with db.transaction():
        onceward.enqueue(db, "shop", "a", id, order, headers={"tenant": "eu"}, delay=3600)
        onceward.enqueue(db, "shop", "a", "raw", b"\x00\xff", not_before=datetime.now(UTC))
    first, second = enqueued(db)
    assert (first.id, first.headers) == (str(id), {"tenant": "eu"})
    assert first.payload == {"total": "0.10", "due": "2030-01-02"}
    assert second.body == b"\x00\xff"
    stored = """select content_type, not_before > now() + interval '59 minutes'
        from onceward.operation order by key"""
    assert db.execute(stored).fetchall() == [
        ("application/json", True),
        ("application/octet-stream", False),
    ]


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"id": "taken", "payload": 2}, onceward.Conflict, '^the ID "taken" was already'),
        ({"id": "x" * 256}, onceward.InvalidOperation, "^id is 256 bytes"),
        ({"headers": {"n": 1}}, onceward.InvalidOperation, "not a string"),
        ({"id": None}, TypeError, "not NoneType"),
        ({"payload": {1, 2}}, TypeError, "a set has no JSON form"),
        ({"payload": float("nan")}, ValueError, "JSON"),
        ({"not_before": datetime(2030, 1, 1)}, TypeError, "time zone"),
    ],
)
def test_a_bad_operation_is_refused_with_its_cause(db, arguments, error, words):
    with pytest.raises(error, match=words), db.transaction():
        onceward.enqueue(db, "shop", "a", "taken", 1)
        onceward.enqueue(db, "shop", "a", **{"id": "new", "payload": 1} | arguments)


def test_waiting_and_cancelling(db, url):
    with psycopg.connect(url) as own:
        onceward.enqueue(own, "shop", "timer", "t", {}, delay=3600)
        with pytest.raises(RuntimeError, match="commit it before you wait"):
            onceward.wait(own, "shop", "t", 60)
        own.commit()
        waiting = onceward.wait(own, "shop", "t", 0.02)
        assert (waiting.state, waiting.is_settled) == ("pending", False)
        assert own.info.transaction_status == psycopg.pq.TransactionStatus.IDLE
        assert onceward.cancel(own, "shop", "t")
        assert not onceward.cancel(own, "shop", "unknown")
    assert onceward.wait(db, "shop", "t", 60).state == "cancelled"
    assert onceward.outcome(db, "shop", "unknown") is None
    with pytest.raises(LookupError):
        onceward.wait(db, "shop", "unknown", 60)


def test_the_same_from_async_code(db, url):
    async def story():
        async with await psycopg.AsyncConnection.connect(url, autocommit=True) as own:
            with pytest.raises(RuntimeError, match="inside a transaction"):
                await aio.enqueue(own, "shop", "timer", "t", {})
            async with own.transaction():
                assert await aio.enqueue(own, "shop", "timer", "t", {})
                with pytest.raises(RuntimeError, match="commit it"):
                    await aio.wait(own, "shop", "t", 60)
                assert await aio.cancel(own, "shop", "t")
            with pytest.raises(onceward.Conflict):
                async with own.transaction():
                    await aio.enqueue(own, "shop", "timer", "t", [])
            return await aio.wait(own, "shop", "t", 60)

    assert asyncio.run(story()).state == "cancelled"


def test_delivering_twice_shows_what_happens_outside_the_transaction(db, url):
    app, emails = App(url), []

    @app.handle("*")
    def submit(tx, message):
        if message.payload["total"] > 100:
            raise onceward.Reject("too much")
        tx.execute("insert into invoices (op) values (%s)", (message.id,))
        onceward.enqueue(tx, "billing", "card.charge", message.derive_id("charge"), {})
        emails.append(message.id)
        return {"total": Decimal(message.payload["total"])}

    delivered = deliver_twice(app, "order.submit", "o-1", {"total": 12}, sender="shop")
    assert (delivered.result, delivered.is_repeat) == ({"total": "12"}, False)
    assert deliver(app, "order.submit", "o-1", {"total": 12}, sender="shop").is_repeat
    with pytest.raises(onceward.Reject, match="too much"):
        deliver(app, "order.submit", "o-2", b'\xef\xbb\xbf{"total": 101}\r\n')
    assert db.execute("select op from invoices").fetchall() == [("o-1",)]
    assert [it.id for it in enqueued(db)] == ["shop/o-1/charge"]
    assert emails == ["o-1", "o-1"]
    app.close()


def test_a_long_derived_id_is_shortened_as_in_rust():
    derived = onceward.Message(id="€" * 85, sender="s", type="t").derive_id("p")
    kept, digest = derived.split("~")
    assert (kept, len(digest)) == ("s/" + "€" * 62, 64)


def test_migrating_again_changes_nothing(db):
    assert migrate(db) == 0
