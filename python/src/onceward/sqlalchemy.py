"""Handlers on SQLAlchemy 2, with the psycopg 3 driver.

app = App(create_engine("postgresql+psycopg://..."))

@app.handle("order.submit")
def submit(session: Session, message: onceward.Message) -> None:
    session.add(Invoice(order=message.id, total=message.payload["total"]))

app.run()
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, Engine, event
from sqlalchemy.orm import Session

from onceward import _process
from onceward._app import BaseApp, Handler
from onceward._message import Message
from onceward._transaction import Transaction

# That module needs greenlet, which an application with a sync engine may lack.
if TYPE_CHECKING:
    from sqlalchemy.ext.asyncio import AsyncEngine

__all__ = ["App"]

_OTHER_CONNECTION = (
    "the session chooses another connection than that of the handler's transaction, where an effect"
    " could happen twice; give App a sessionmaker that has no binds and does not override get_bind"
)


class App(BaseApp):
    """A handler gets a `Session` that is bound to the inbox transaction, and must not commit it.

    With an `AsyncEngine`, handlers are async and get an `AsyncSession`. `sessions` may be your own
    `sessionmaker` or `async_sessionmaker`, whose options and listeners then apply.
    """

    def __init__(
        self, engine: Engine | AsyncEngine, sessions: Callable[..., Any] | None = None
    ) -> None:
        super().__init__()
        if engine.dialect.driver != "psycopg":
            raise ValueError(
                f"handlers need the driver psycopg, and this engine has {engine.dialect.driver};"
                " give the app an engine whose URL starts with postgresql+psycopg://"
            )
        self._engine = engine
        if sessions is None and not isinstance(engine, Engine):
            from sqlalchemy.ext.asyncio import AsyncSession

            sessions = AsyncSession
        self._sessions: Callable[..., Any] = sessions or Session

    def close(self) -> None:
        if isinstance(self._engine, Engine):
            self._engine.dispose()
        else:
            self._await(self._engine.dispose())
        super().close()

    def _check_handler(self, handler: Handler) -> None:
        if inspect.iscoroutinefunction(handler) == isinstance(self._engine, Engine):
            raise TypeError("an async handler needs an AsyncEngine, and a sync one an Engine")

    def _transact(self, transaction: Transaction, handler: Handler, message: Message) -> None:
        if not isinstance(self._engine, Engine):
            self._await(self._transact_async(self._engine, transaction, handler, message))
            return
        with self._engine.connect() as connection:
            try:
                with self._sessions(bind=connection) as session:
                    confinement = _Confinement(session, connection)
                    with transaction.on(_driver_connection(connection)) as may_run:
                        if may_run:
                            confinement.join(session)
                            result = _process.call(handler, session, message)
                            confinement.commit(session, transaction, result)
            finally:
                if transaction.needs_new_connection:
                    connection.invalidate()

    async def _transact_async(
        self, engine: AsyncEngine, transaction: Transaction, handler: Any, message: Message
    ) -> None:
        async with engine.connect() as connection:
            try:
                inner = connection.sync_connection
                assert inner is not None
                async with self._sessions(bind=connection) as session:
                    confinement = await session.run_sync(_Confinement, inner)
                    with transaction.on(_driver_connection(inner)) as may_run:
                        if may_run:
                            await session.run_sync(confinement.join)
                            result = await _process.call_async(handler, session, message)
                            await session.run_sync(confinement.commit, transaction, result)
            finally:
                if transaction.needs_new_connection:
                    await connection.invalidate()


def _driver_connection(connection: Connection) -> Any:
    return connection.connection.driver_connection


class _Confinement:
    """Keeps a session to one connection, and to the transaction that is open there."""

    def __init__(self, session: Session, connection: Connection) -> None:
        self._connection, self._has_strayed = connection, False
        if session.get_bind() is not connection:
            raise RuntimeError(_OTHER_CONNECTION)
        if _driver_connection(connection).autocommit:
            # SQLAlchemy undoes this when the connection goes back to the pool.
            connection.execution_options(isolation_level="READ COMMITTED")

    def join(self, session: Session) -> None:
        """From here on, whatever ends the session's transaction also ends ours, and so is seen."""
        event.listen(session, "after_begin", self._refuse_another_connection)
        session.connection()

    def commit(self, session: Session, transaction: Transaction, result: object) -> None:
        """Commits through the session, so that it flushes and its listeners run as they always do.

        We write the inbox row and commit just before SQLAlchemy would, which then finds nothing.
        """
        if self._has_strayed:
            raise RuntimeError(_OTHER_CONNECTION)
        # A session that the handler has rolled back would otherwise commit nothing.
        session.connection()
        with _on_commit(self._connection, lambda _: transaction.commit(result)):
            session.commit()
        if not transaction.is_committed:
            raise RuntimeError(
                "the handler began or ended a transaction of its own on the session's connection,"
                " so nothing was saved"
            )

    def _refuse_another_connection(self, _: Session, __: object, connection: Connection) -> None:
        if connection is not self._connection:
            # The session keeps that connection, and a handler may catch the error and try again.
            self._has_strayed = True
            connection.invalidate()
            raise RuntimeError(_OTHER_CONNECTION)


@contextmanager
def _on_commit(connection: Connection, listener: Callable[[Connection], None]) -> Iterator[None]:
    event.listen(connection, "commit", listener)
    try:
        yield
    finally:
        event.remove(connection, "commit", listener)
