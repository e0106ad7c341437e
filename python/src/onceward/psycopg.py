"""Handlers on psycopg 3.

app = App(os.environ["DATABASE_URL"])

@app.handle("order.submit")
def submit(tx: psycopg.Connection, message: onceward.Message) -> None:
    tx.execute("insert into invoices values (%s, %s)", (message.id, message.payload["total"]))

app.run()
"""

import inspect
from typing import Any

import psycopg

from onceward import _process
from onceward._app import BaseApp, Handler
from onceward._message import Message
from onceward._schema import migrate
from onceward._transaction import Transaction
from onceward._watch import lend

__all__ = ["App", "migrate"]


class App(BaseApp):
    """A handler gets a `psycopg.Connection`, and an async one a `psycopg.AsyncConnection`.

    The arguments are those of `psycopg.connect`, such as `row_factory`. The app connects when it
    first needs to, so one that has only destinations never does.
    """

    def __init__(self, conninfo: str = "", **options: Any) -> None:
        super().__init__()
        self._conninfo = conninfo
        self._options: dict[str, Any] = options | {"autocommit": False}
        self._connection: psycopg.Connection[Any] | None = None
        self._async_connection: psycopg.AsyncConnection[Any] | None = None

    def close(self) -> None:
        self._disconnect()
        super().close()

    def _transact(self, transaction: Transaction, handler: Handler, message: Message) -> None:
        try:
            if inspect.iscoroutinefunction(handler):
                self._await(self._transact_async(transaction, handler, message))
                return
            if self._connection is None or self._connection.closed:
                self._connection = psycopg.connect(self._conninfo, **self._options)
            tx = lend(self._connection)
            with transaction.on(tx) as may_run:
                if may_run:
                    transaction.commit(_process.call(handler, tx, message))
        finally:
            if transaction.needs_new_connection:
                self._disconnect()

    async def _transact_async(
        self, transaction: Transaction, handler: Any, message: Message
    ) -> None:
        if self._async_connection is None or self._async_connection.closed:
            connect = psycopg.AsyncConnection.connect
            self._async_connection = await connect(self._conninfo, **self._options)
        tx = lend(self._async_connection)
        with transaction.on(tx) as may_run:
            if may_run:
                transaction.commit(await _process.call_async(handler, tx, message))

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()
        if self._async_connection is not None:
            self._await(self._async_connection.close())
        self._connection = self._async_connection = None
