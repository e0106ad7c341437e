"""`enqueue`, `cancel`, `outcome` and `wait` for async code. `onceward` documents each of them.

`db` is a psycopg AsyncConnection, a SQLAlchemy AsyncSession or AsyncConnection, or, in an async
Django handler, the connection that the handler was given.
"""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from datetime import datetime, timedelta
from typing import Any

from onceward import _connections, _outbox
from onceward._connections import Parameters
from onceward._outbox import Id, Progress

__all__ = ["cancel", "enqueue", "outcome", "wait"]


async def enqueue(
    db: object,
    sender: str,
    type: str,
    id: Id,
    payload: object,
    *,
    ordering_key: Id | None = None,
    not_before: datetime | None = None,
    delay: timedelta | float | None = None,
    headers: Mapping[str, str] | None = None,
    content_type: str | None = None,
) -> bool:
    """Adds an operation to the current transaction. True if it is new, False for a repeat."""
    fields = _outbox.operation(
        sender, type, id, payload, ordering_key, not_before, delay, headers, content_type
    )
    return await _write(db, _outbox.ENQUEUE, fields)


async def cancel(db: object, sender: str, id: Id) -> bool:
    """Cancels an operation in the current transaction. False means that it is too late."""
    return await _write(db, _outbox.CANCEL, _outbox.identity(sender, id))


async def outcome(db: Any, sender: str, id: Id) -> Progress | None:
    """Where an operation stands now, or None if the outbox has no such ID."""
    parameters = _outbox.identity(sender, id)
    if not _is_psycopg(db):
        return _outbox.progress(await _in_sync(db, _outbox.read, _outbox.OUTCOME, parameters))
    async with db.transaction() if _is_idle(db) else nullcontext():
        return _outbox.progress(await _value(db, _outbox.OUTCOME, parameters))


async def wait(db: object, sender: str, id: Id, timeout: timedelta | float) -> Progress:
    """Waits until the operation is settled or the time is up, and returns where it stands then."""
    if _is_psycopg(db):
        is_in_vain = not _is_idle(db) and await _value(db, _outbox.WOULD_WAIT_IN_VAIN, {})
    else:
        is_in_vain = await _in_sync(
            db, _outbox.read_in_open_transaction, _outbox.WOULD_WAIT_IN_VAIN
        )
    if is_in_vain:
        raise RuntimeError(_outbox.INSIDE_TRANSACTION)
    waiting = _outbox.pauses(timeout)
    while True:
        latest = _outbox.known(await outcome(db, sender, id), id)
        pause = next(waiting, None)
        if latest.is_settled or pause is None:
            return latest
        await asyncio.sleep(pause)


async def _write(db: Any, sql: str, parameters: Parameters) -> bool:
    if not _is_psycopg(db):
        return bool(await _in_sync(db, _outbox.write, sql, parameters))
    if db.autocommit and _is_idle(db):
        raise RuntimeError(_outbox.OUTSIDE_TRANSACTION)
    with _outbox.explained():
        return bool(await _value(db, sql, parameters))


async def _in_sync(db: Any, function: Callable[..., Any], *arguments: object) -> Any:
    """SQLAlchemy and Django each have a way to run sync code on an async caller's connection."""
    if hasattr(db, "run_sync"):
        return await db.run_sync(function, *arguments)
    if hasattr(db, "in_atomic_block"):
        from asgiref.sync import sync_to_async

        return await sync_to_async(function)(db, *arguments)
    raise TypeError(
        f"a {type(db).__name__} is not an async connection that Onceward can use; pass a psycopg"
        " AsyncConnection, or a SQLAlchemy AsyncSession or AsyncConnection"
    )


def _is_psycopg(db: object) -> bool:
    return _connections.is_instance(db, "psycopg", "AsyncConnection")


def _is_idle(db: Any) -> bool:
    return bool(db.info.transaction_status.name == "IDLE")


async def _value(db: Any, sql: str, parameters: Parameters) -> Any:
    import psycopg

    async with psycopg.AsyncCursor(db, row_factory=psycopg.rows.scalar_row) as cursor:
        await cursor.execute(_connections.in_pyformat(sql), parameters, prepare=False)
        return await cursor.fetchone()
