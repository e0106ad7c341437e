import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from enum import Enum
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
        ({"payload": [Decimal("NaN")]}, ValueError, "no JSON form"),
        ({"payload": Decimal("-Infinity")}, ValueError, "no JSON form"),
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


@pytest.fixture
def app(db, url):
    app = App(url)
    yield app
    app.close()


WRITE = "insert into invoices (op) values (%s)"


def test_an_enum_stands_for_its_value(db, app):
    Name, Number = Enum("Name", {"A": "a"}, type=str), Enum("Number", {"ONE": 1}, type=int)
    with db.transaction():
        onceward.enqueue(db, Name.A, Name.A, Name.A, {}, ordering_key=Number.ONE)
    [it] = enqueued(db)
    assert (it.sender, it.type, it.id, it.ordering_key) == ("a", "a", "a", "1")
    assert onceward.outcome(db, Name.A, Name.A).state == "pending"
    app.handle(Name.A)(lambda tx, message: message.derive_id(Name.A))
    assert deliver(app, Name.A, Name.A, {}, sender=Name.A).result == "a/a/a"


def test_tasks_that_a_handler_leaves_are_ended_inside_its_transaction(app, ops, caplog):
    second_runs, tasks = asyncio.Event(), []

    async def linger(tx, is_first):
        try:
            await second_runs.wait()
            await tx.execute(WRITE, ["late"])
        finally:
            if is_first:
                tasks.append(asyncio.create_task(linger(tx, False)))
                await tx.execute(WRITE, ["tidied up"])

    @app.handle("a")
    async def handle(tx, message):
        if message.id == "first":
            tasks.append(asyncio.create_task(linger(tx, True)))
        else:
            second_runs.set()
        await tx.execute(WRITE, [message.id])
        await asyncio.sleep(0)

    deliver(app, "a", "first", {})
    assert [it.cancelled() for it in tasks] == [True, True]
    deliver(app, "a", "second", {})
    assert ops() == ["first", "tidied up", "second"]
    assert "left tasks running" in caplog.text


def test_a_thread_can_use_the_transaction_only_until_its_handler_returns(app, ops):
    kept = []

    @app.handle("a")
    def handle(tx, message):
        with ThreadPoolExecutor() as threads:
            threads.submit(tx.execute, WRITE, [message.id]).result()
            for earlier in kept:
                assert threads.submit(earlier.execute, WRITE, ["late"]).exception()
                earlier.close()
        kept.extend([tx, tx.cursor()])

    deliver(app, "a", "first", {})
    deliver(app, "a", "second", {})
    assert ops() == ["first", "second"]


@pytest.mark.parametrize(
    ("escape", "in_pipeline"),
    [
        (lambda tx: (tx.rollback(), tx.set_autocommit(True)), False),
        (lambda tx: (tx.rollback(), tx.set_autocommit(True)), True),
        (lambda tx: (tx.execute("rollback"), tx.set_autocommit(True)), False),
        (lambda tx: (tx.rollback(), tx.set_read_only(False)), False),
        (lambda tx: (tx.rollback(), tx.execute("set transaction read write")), False),
        (lambda tx: (tx.rollback(), tx.execute("begin read write")), False),
        (lambda tx: (tx.pgconn.exec_(b"rollback"), tx.set_autocommit(True)), False),
    ],
)
def test_no_write_is_saved_after_a_handler_has_ended_its_transaction(app, ops, escape, in_pipeline):
    @app.handle("escape")
    def handle(tx, message):
        with tx.pipeline() if in_pipeline else nullcontext():
            for step in (lambda: escape(tx), lambda: tx.execute(WRITE, ["stray"]), tx.commit):
                with suppress(psycopg.Error):
                    step()

    app.handle("plain")(lambda tx, message: tx.execute(WRITE, [message.id]).rowcount)
    with pytest.raises(psycopg.Error):
        deliver(app, "escape", "o-1", {})
    deliver(app, "plain", "o-1", {})
    assert ops() == ["o-1"]


@pytest.mark.parametrize("sql", ["select 1 / 0", "rollback", "commit"])
def test_a_handler_keeps_the_lock_by_which_the_consumer_blames_it_for_a_hang(db, app, sql):
    @app.handle("a")
    def handle(tx, message):
        with suppress(psycopg.Error):
            tx.execute(sql)
        held = "select count(*) from pg_locks where locktype = 'advisory' and pid = %s"
        raise onceward.Reject(db.execute(held, [tx.info.backend_pid]).fetchone()[0])

    with pytest.raises(onceward.Reject, match="^1$"):
        deliver(app, "a", "o-1", {})
