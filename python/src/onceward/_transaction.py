"""A handler's transaction, which is the same under psycopg, SQLAlchemy and Django.

All three have a psycopg connection underneath. Our statements go straight to its libpq connection,
in one round trip before the handler and one after it. They prepare nothing, and leave no setting in
the session. They block, even on an async connection, which holds nothing up because a process works
on one message at a time.

If a handler ends the transaction, a read-only one takes its place at once. So whatever it writes
next fails, and it cannot turn to autocommit, which psycopg allows only between transactions.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal, Self
from weakref import WeakSet

import psycopg
from psycopg import pq

from onceward import _json
from onceward._process import log
from onceward._watch import Watch

BEGIN = b"begin isolation level read committed, read write"
COMMIT = b"commit"
_CLAIM = b"select onceward.begin_handler(%s), current_setting('role')"
# A failed statement frees only the locks that were taken since the last savepoint. So the operation
# stays locked, which tells the consumer that a handler which then hangs is itself to blame.
_KEEP_LOCK = b"savepoint onceward_handler"
# Deferred triggers run under the role that the handler chose, before we take our own again.
_RUN_DEFERRED = b"set constraints all immediate"
# A result is a parameter, because the server logs the text of a statement that fails.
_COMPLETE = b"select onceward.complete_handler($1)"
_COMPLETE_WITHOUT_RESULT = b"select onceward.complete_handler(null)"

_IDLE, _ACTIVE = pq.TransactionStatus.IDLE, pq.TransactionStatus.ACTIVE
_TUPLES_OK, _FATAL_ERROR = pq.ExecStatus.TUPLES_OK, pq.ExecStatus.FATAL_ERROR

Row = list[bytes | None]

# The sessions in which a handler has run, by an object that each keeps for as long as it lasts.
_used: WeakSet[object] = WeakSet()


class Transaction:
    def __init__(self, ticket: str, is_check: bool = False) -> None:
        self._ticket, self._is_check = ticket, is_check
        self._was_ended = self._is_spoiled = False
        self.step: Literal["begin", "handler", "complete"] = "begin"
        self.is_committed = False
        self.is_lost = False
        """The connection is to blame for whatever has failed."""

    def on(self, connection: psycopg.BaseConnection[Any]) -> Self:
        self._connection, self._libpq = connection, connection.pgconn
        return self

    def __enter__(self) -> bool:
        """Begins, and says whether the handler may run."""
        if self._is_check:
            self._warn_of_isolation()
        self._watch = Watch(self._connection, self._replace)
        try:
            may_run, self._role = self._begin()
        except BaseException:
            self.__exit__()
            raise
        self.step = "handler"
        return may_run == b"t"

    def __exit__(self, *_: object) -> None:
        """Rolls back, unless `commit` has succeeded."""
        if not self.is_committed:
            self._watch.close()
            self._roll_back()
            self._watch.remove()
        if self._watch.is_outdated:
            self._give_up_outdated_connection()
        elif not self._is_check:
            _used.add(self._connection.adapters)

    def commit(self, result: object) -> None:
        """Writes the inbox row with the handler's result, and commits."""
        self._watch.close()
        if self._was_closed():
            raise RuntimeError("the handler closed its connection, so nothing was saved")
        if self._was_ended:
            # Without the transaction that took its place, `complete_handler` names the cause.
            self._run([b"rollback"])
        text = None if result is None else _json.encode(result).encode()
        complete = _COMPLETE if text else _COMPLETE_WITHOUT_RESULT
        role = b"none" if self._role == b"none" else self._literal(self._role or b"")
        self._run([_RUN_DEFERRED, b"set role " + role, complete, self._ending()], text)
        self.is_committed = True
        self._watch.remove()

    @property
    def needs_new_connection(self) -> bool:
        return self.is_lost or self._is_spoiled or self.step == "begin"

    def _begin(self) -> Row:
        if not self._is_idle():
            raise RuntimeError("the app's connection is already in a transaction")
        return self._run([BEGIN, self._claim(), _KEEP_LOCK])

    def _claim(self) -> bytes:
        return _CLAIM % self._literal(self._ticket.encode())

    def _ending(self) -> bytes:
        return COMMIT

    def _replace(self) -> None:
        """Follows a transaction that the handler has ended with one that can save nothing."""
        self._was_ended = True
        # In the handler's own pipeline this fails, and the watch then refuses every statement.
        with suppress(psycopg.Error):
            self._run([BEGIN, self._claim(), b"set transaction read only", _KEEP_LOCK])

    def _roll_back(self) -> None:
        if self._was_closed():
            return
        is_busy = self._libpq.pipeline_status or self._libpq.transaction_status == _ACTIVE
        if is_busy and not self._connection.broken:
            # The handler has left a pipeline or a result open. Closing the connection rolls back.
            self._is_spoiled = True
            self._libpq.finish()
            return
        if not self._is_idle():
            with suppress(psycopg.OperationalError):
                self._libpq.exec_(b"rollback")
        # If that has failed, the lost connection was the real cause, whatever the handler raised.
        self.is_lost = not self._is_idle()

    def _give_up_outdated_connection(self) -> None:
        self._is_spoiled = True
        # What fails in a new session is the handler's own fault.
        self.is_lost |= self._connection.adapters in _used
        log.warning(
            "a prepared statement is outdated or missing, so the app connects again; unless a"
            " migration has just run, set prepare_threshold=None, as a pooler may require"
        )

    def _warn_of_isolation(self) -> None:
        if (chosen := self._connection.isolation_level) is not None:
            level = chosen.name.replace("_", " ")
        else:
            level = (self._run([b"show default_transaction_isolation"])[0] or b"").decode().upper()
        if level in ("REPEATABLE READ", "SERIALIZABLE"):
            log.warning(
                "this connection is set to %s, but handlers run at READ COMMITTED; lock the rows"
                " that a handler's decision rests on, as with SELECT FOR UPDATE",
                level,
            )

    def _was_closed(self) -> bool:
        return self._connection.closed and not self._connection.broken

    def _is_idle(self) -> bool:
        return self._libpq.transaction_status == _IDLE

    def _literal(self, text: bytes) -> bytes:
        return pq.Escaping(self._libpq).escape_literal(text)

    def _run(self, statements: Sequence[bytes], result: bytes | None = None) -> Row:
        """Runs statements in one round trip, until one fails. Returns the last row of any.

        One query that holds them all costs both sides least. Only a parameter takes a pipeline.
        """
        libpq = self._libpq
        answers: list[pq.abc.PGresult] = []
        if result is None:
            libpq.send_query(b";".join(statements))
            answers += iter(libpq.get_result, None)
        else:
            libpq.enter_pipeline_mode()
            for sql in statements:
                libpq.send_query_params(sql, [result] if sql is _COMPLETE else None)
            libpq.pipeline_sync()
            for _ in statements:
                answers += iter(libpq.get_result, None)
            # This is the answer to the sync.
            libpq.get_result()
            if libpq.status == pq.ConnStatus.OK:
                libpq.exit_pipeline_mode()
        row: Row = []
        for sql, answer in zip(statements, answers, strict=False):
            if (status := answer.status) == _TUPLES_OK:
                row = [answer.get_value(0, column) for column in range(answer.nfields)]
            elif status == _FATAL_ERROR:
                if sql in (_COMPLETE, _COMPLETE_WITHOUT_RESULT):
                    self.step = "complete"
                raise psycopg.errors.error_from_result(answer, self._connection.info.encoding)
        return row
