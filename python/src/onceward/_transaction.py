"""A handler's transaction, which is the same under psycopg, SQLAlchemy and Django.

All three have a psycopg connection underneath. Our statements go straight to its libpq connection,
as one pipeline before the handler and one after it. That takes two round trips, prepares nothing,
and leaves no setting in the session. They block, even on an async connection, which holds nothing
up because a process works on one message at a time.

The caller must have made the connection `read_only`. That is an attribute in the client, with which
psycopg begins its own transactions. So if a handler ends ours, whatever it writes next fails.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Literal

import psycopg
from psycopg import pq

from onceward import _json

Statement = tuple[bytes, Sequence[bytes | None]]

BEGIN: Statement = (b"begin isolation level read committed, read write", ())
COMMIT: Statement = (b"commit", ())
# Deferred triggers run under the role that the handler chose, before we take our own again.
_RUN_DEFERRED: Statement = (b"set constraints all immediate", ())
_COMPLETE = b"select onceward.complete_handler($1)"


class Transaction:
    def __init__(self, ticket: str) -> None:
        self._ticket = ticket
        self.step: Literal["begin", "handler", "complete"] = "begin"
        self.is_committed = False
        self.is_lost = False

    @contextmanager
    def on(self, connection: psycopg.BaseConnection[Any]) -> Iterator[bool]:
        """Begins, and says whether the handler may run. It rolls back unless `commit` is called."""
        self._connection = connection
        try:
            may_run, self._role = self._begin()
            self.step = "handler"
            yield may_run == b"t"
        finally:
            if not self.is_committed:
                self._roll_back()

    def commit(self, result: object) -> None:
        """Writes the inbox row with the handler's result, and commits."""
        if self._connection.closed and not self._connection.broken:
            raise RuntimeError("the handler closed its connection, so nothing was saved")
        restore_role = (b"select set_config('role', $1, false)", [self._role])
        complete = (_COMPLETE, [_json.encode(result).encode()])
        self._run([_RUN_DEFERRED, restore_role, complete, self._ending()])
        self.is_committed = True

    @property
    def needs_new_connection(self) -> bool:
        return self.is_lost or self.step == "begin"

    def _begin(self) -> list[bytes | None]:
        if not self._is_idle():
            raise RuntimeError("the app's connection is already in a transaction")
        claim = b"select onceward.begin_handler($1), current_setting('role')"
        return self._run([BEGIN, (claim, [self._ticket.encode()])])

    def _ending(self) -> Statement:
        return COMMIT

    def _roll_back(self) -> None:
        if self._connection.closed and not self._connection.broken:
            return
        if not self._is_idle():
            with suppress(psycopg.OperationalError):
                self._connection.pgconn.exec_(b"rollback")
        # If that has failed, the lost connection was the real cause, whatever the handler raised.
        self.is_lost = not self._is_idle()

    def _is_idle(self) -> bool:
        return self._connection.pgconn.transaction_status == pq.TransactionStatus.IDLE

    def _run(self, statements: Sequence[Statement]) -> list[bytes | None]:
        """Runs statements in one round trip, until one fails. Returns the last one's row."""
        libpq = self._connection.pgconn
        libpq.enter_pipeline_mode()
        for sql, parameters in statements:
            libpq.send_query_params(sql, parameters)
        libpq.pipeline_sync()
        row: list[bytes | None] = []
        error = None
        for sql, _ in statements:
            # Each statement's result is followed by None.
            while (result := libpq.get_result()) is not None:
                if result.status == pq.ExecStatus.TUPLES_OK:
                    row = [result.get_value(0, column) for column in range(result.nfields)]
                elif result.status == pq.ExecStatus.FATAL_ERROR and error is None:
                    error = psycopg.errors.error_from_result(result, self._connection.info.encoding)
                    self.step = "complete" if sql is _COMPLETE else self.step
        # This is the answer to the sync.
        libpq.get_result()
        if libpq.status == pq.ConnStatus.OK:
            libpq.exit_pipeline_mode()
        if error is not None:
            raise error
        return row
