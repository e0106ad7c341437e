"""Sees each thing that a handler does on its connection.

psycopg runs every statement, commit and change of a setting through the connection's method `wait`,
also for SQLAlchemy and Django. While a handler runs, a `Watch` stands in for that method.
"""

import os
import threading
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

import psycopg
from psycopg import pq

_C = TypeVar("_C", bound=psycopg.BaseConnection[Any])
_IDLE = pq.TransactionStatus.IDLE

# This is no connection string, so libpq makes a connection that is closed from the start.
_CLOSED = pq.PGconn.connect_start(b"closed")


class Watch:
    def __init__(self, connection: Any, on_end: Callable[[], None]) -> None:
        """`on_end` is called whenever the handler has ended the transaction that was open."""
        self._connection, self._libpq, self._on_end = connection, connection.pgconn, on_end
        self._wait = connection.wait
        self._pid, self._lock, self._is_open = os.getpid(), threading.RLock(), True
        self.is_outdated = False
        """A statement that was prepared on this connection can no longer be used."""
        is_async = isinstance(connection, psycopg.AsyncConnection)
        connection.wait = self._wait_async if is_async else self._wait_sync

    def close(self) -> None:
        """Waits for a statement that another thread is running, and refuses all later ones."""
        self._is_open = False
        with self._lock:
            # This breaks a cycle of references.
            self._on_end = _refuse

    def remove(self) -> None:
        """Gives the connection back to its owner. One that was lent has none, and stays closed."""
        if "_is_lent" in vars(self._connection):
            self._connection.wait, self._connection.pgconn = _refuse, _CLOSED
        else:
            vars(self._connection).pop("wait", None)

    def _wait_sync(self, *arguments: Any, **options: Any) -> Any:
        with self._lock:
            self._before()
            try:
                return self._wait(*arguments, **options)
            except psycopg.Error as error:
                self.is_outdated |= _is_outdated(error)
                raise
            finally:
                self._after()

    async def _wait_async(self, *arguments: Any, **options: Any) -> Any:
        self._before()
        try:
            return await self._wait(*arguments, **options)
        except psycopg.Error as error:
            self.is_outdated |= _is_outdated(error)
            raise
        finally:
            self._after()

    def _before(self) -> None:
        if not self._is_open:
            _refuse()
        if os.getpid() != self._pid:
            raise psycopg.InterfaceError("a forked child cannot use its parent's transaction")
        if self._libpq.transaction_status == _IDLE:
            raise psycopg.InterfaceError(
                "the handler ended its own transaction, so nothing is saved"
            )

    def _after(self) -> None:
        if self._libpq.transaction_status == _IDLE:
            self._on_end()


def lend(connection: _C) -> _C:
    """A second object for the same session, which serves one message and is then closed.

    So a thread or a callback that keeps it cannot reach the transaction of a later message.
    """
    # The map is made on first use, and both objects must have the same one.
    _ = connection.adapters
    lent = object.__new__(type(connection))
    lent.__dict__ = vars(connection) | {"_is_lent": True, "_pool": None}
    return lent


def _refuse(*_: object, **__: object) -> NoReturn:
    raise psycopg.InterfaceError(
        "the handler has returned, so its transaction can no longer be used"
    )


def _is_outdated(error: psycopg.Error) -> bool:
    """A migration has changed the statement's columns, or the session does not have it as known."""
    if error.sqlstate == "0A000":
        return error.diag.source_function == "RevalidateCachedQuery"
    return error.sqlstate in ("26000", "42P05")
