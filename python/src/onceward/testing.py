"""Helpers for pytest and unittest. They need a database with Onceward's schema, and no worker.

A delivery here runs the handler as a consumer would: on the app's connection, between the same SQL
functions, and with the same guards. Whatever the handler raises is raised to the test.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from onceward import _json, _outbox
from onceward._app import BaseApp, find
from onceward._message import Message
from onceward._outbox import Id
from onceward._transaction import COMMIT, Row, Transaction

__all__ = ["Delivered", "Enqueued", "deliver", "deliver_twice", "enqueued", "reset"]


@dataclass(frozen=True)
class Delivered:
    result: Any
    """What the handler returned, as its sender would get it."""
    is_repeat: bool
    """The inbox already had this ID, so the handler did not run."""


@dataclass(frozen=True, kw_only=True)
class Enqueued:
    sender: str
    type: str
    id: str
    ordering_key: str | None
    headers: Mapping[str, str]
    body: bytes = field(repr=False)

    @property
    def payload(self) -> Any:
        return _json.decode_payload(self.body)


def deliver(
    app: BaseApp,
    type: str,
    id: Id,
    payload: object,
    *,
    sender: str = "test",
    headers: Mapping[str, str] | None = None,
) -> Delivered:
    """Gives a message to its handler, and commits."""
    return _run(app, _message(type, id, payload, sender, headers), crashes=False)


def deliver_twice(
    app: BaseApp,
    type: str,
    id: Id,
    payload: object,
    *,
    sender: str = "test",
    headers: Mapping[str, str] | None = None,
) -> Delivered:
    """Delivers a message as happens when a consumer dies.

    The handler runs, and is rolled back just before its commit. It runs again, and commits. Then a
    further copy arrives, which the inbox must drop. So whatever the handler does in its transaction
    has happened once, and whatever it does outside has happened twice, for your test to find.
    """
    message = _message(type, id, payload, sender, headers)
    try:
        _run(app, message, crashes=True)
    except _Crash:
        pass
    else:
        raise AssertionError(f"the inbox already has {message.id!r}; use another ID, or reset()")
    delivered = _run(app, message, crashes=False)
    assert _run(app, message, crashes=False).is_repeat, "the inbox let a second copy through"
    return delivered


def enqueued(db: object) -> list[Enqueued]:
    """Every operation in the outbox, in the order of enqueueing."""
    sql = """select cast(coalesce(json_agg(json_build_object(
        'sender', sender, 'type', type, 'id', id, 'ordering_key', ordering_key,
        'headers', coalesce(headers, '{}'), 'body', encode(payload, 'hex')
        ) order by key), '[]') as text) from onceward.operation"""
    rows = json.loads(_outbox.read(db, sql, {}))
    return [Enqueued(**row | {"body": bytes.fromhex(row["body"])}) for row in rows]


def reset(db: object) -> None:
    """Empties the outbox and the inbox. Never call it on a database that matters."""
    sql = """with inbox as (delete from onceward.inbox),
        unrouted as (delete from onceward.unrouted),
        deliveries as (delete from onceward.delivery),
        operations as (delete from onceward.operation)
        select true"""
    _outbox.read(db, sql, {})


class _Crash(Exception):
    """Stands for the death of the process, after the handler has returned."""


class _Rehearsal(Transaction):
    """Makes its own ticket. It can also run inside the transaction of a Django test case."""

    def __init__(self, message: Message, crashes: bool) -> None:
        super().__init__("")
        self._message, self._crashes, self._is_nested = message, crashes, False
        self.result: Any = None

    def commit(self, result: object) -> None:
        if self._crashes:
            raise _Crash
        super().commit(result)
        self.result = json.loads(_json.encode(result))

    def _begin(self) -> Row:
        self._is_nested, message = not self._is_idle(), self._message
        fields = (message.sender, message.type, message.id, message.body.hex())
        make = b"select onceward.test_ticket('test', %s, %s, %s, decode(%s, 'hex'))"
        [ticket] = self._run([make % tuple(self._literal(it.encode()) for it in fields)])
        self._ticket = (ticket or b"").decode()
        return self._run([self._claim()]) if self._is_nested else super()._begin()

    def _ending(self) -> bytes:
        return b"set constraints all deferred" if self._is_nested else COMMIT

    def _roll_back(self) -> None:
        # When it is nested, Django's atomic() rolls back to a savepoint.
        if not self._is_nested:
            super()._roll_back()


def _message(
    type: str, id: Id, payload: object, sender: str, headers: Mapping[str, str] | None
) -> Message:
    body, content_type = _outbox.encode_payload(payload)
    return Message(
        id=_outbox.key_text("id", id),
        sender=_json.plain(sender),
        type=_json.plain(type),
        attempt=1,
        body=body,
        headers=dict(headers or {}),
        content_type=content_type,
    )


def _run(app: BaseApp, message: Message, crashes: bool) -> Delivered:
    rehearsal = _Rehearsal(message, crashes)
    # Each run gets a message of its own, in case the handler changes the payload.
    app._transact(rehearsal, find(app._registry.handlers, message.type), replace(message))
    return Delivered(rehearsal.result, is_repeat=not rehearsal.is_committed)
