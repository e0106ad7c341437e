"""Handlers on Django, with the psycopg 3 driver. Add "onceward.django" to INSTALLED_APPS.

# shop/onceward_handlers.py
app = App()

@app.handle("order.submit")
def submit(tx, message):
    Invoice.objects.create(order=message.id, total=message.payload["total"])

`manage.py onceward_app` serves the `onceward_handlers` module of each installed app.
"""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import psycopg
from asgiref.sync import async_to_sync
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import DEFAULT_DB_ALIAS, close_old_connections, connections, reset_queries
from django.db.transaction import TransactionManagementError, atomic
from django.utils.module_loading import autodiscover_modules

from onceward import _process
from onceward._app import BaseApp, Handler, Registry
from onceward._calls import Check
from onceward._message import Message
from onceward._transaction import Transaction

__all__ = ["App"]

_PROJECT = Registry()


def database_alias() -> str:
    """The database that has the inbox, and in whose transaction the handlers run."""
    return str(getattr(settings, "ONCEWARD_DATABASE", DEFAULT_DB_ALIAS))


def driver_connection(connection: Any) -> psycopg.Connection[Any]:
    connection.ensure_connection()
    if not isinstance(connection.connection, psycopg.Connection):
        raise ImproperlyConfigured(
            f"Onceward needs PostgreSQL and psycopg 3 for the database {connection.alias}; use"
            " that backend, or name another database in the setting ONCEWARD_DATABASE"
        )
    return connection.connection


class App(BaseApp):
    """A handler runs inside `transaction.atomic()`, and gets that transaction's connection.

    All the `App` objects of a project share their handlers, so each module can make its own.
    """

    def __init__(self) -> None:
        super().__init__(_PROJECT)

    def run(self) -> None:
        autodiscover_modules("onceward_handlers")
        super().run()
        connections.close_all()

    def _transact(self, transaction: Transaction, handler: Handler, message: Message) -> None:
        connection = connections[database_alias()]
        if not connection.settings_dict["AUTOCOMMIT"]:
            raise ImproperlyConfigured(
                f"the database {connection.alias} has AUTOCOMMIT = False, under which atomic()"
                " never commits; remove that setting for the app's command"
            )
        try:
            with atomic(using=connection.alias):
                driver = driver_connection(connection)
                with _no_reconnecting(connection), transaction.on(driver) as may_run:
                    if may_run:
                        result = _call_in_this_thread(handler, connection, message)
                        _refuse_silent_rollback(connection)
                        # atomic() then finds nothing left to commit, and runs the on_commit hooks.
                        transaction.commit(result)
        finally:
            _tidy_up(connection, transaction)

    def _call(self, function: Callable[[Any], object], argument: Check) -> object:
        # A function is like a request. It runs in no transaction, and may use the ORM.
        close_old_connections()
        try:
            if inspect.iscoroutinefunction(function):
                return _call_in_this_thread(function, argument)
            return super()._call(function, argument)
        finally:
            reset_queries()
            close_old_connections()


def _call_in_this_thread(function: Callable[..., Any], *arguments: object) -> object:
    """An async function's queries come back to this thread, and so to its transaction."""
    if inspect.iscoroutinefunction(function):
        return _process.call(async_to_sync(_process.call_async), function, *arguments)
    return _process.call(function, *arguments)


@contextmanager
def _no_reconnecting(connection: Any) -> Iterator[None]:
    """A new connection would leave atomic() behind, and commit each statement by itself."""

    def refuse() -> NoReturn:
        connection.needs_rollback = True
        raise TransactionManagementError(
            "a handler must not connect again, because its writes would then be outside its"
            " transaction; nothing was saved"
        )

    connection.connect = refuse
    try:
        yield
    finally:
        del connection.connect


def _refuse_silent_rollback(connection: Any) -> None:
    if connection.needs_rollback:
        raise TransactionManagementError(
            "Django has marked the transaction for rollback, so nothing was saved. The handler"
            " caught a database error outside an atomic() block of its own, called set_rollback(),"
            " or closed its connection"
        )


def _tidy_up(ours: Any, transaction: Transaction) -> None:
    """Does what Django does after a request, but keeps our connection under CONN_MAX_AGE = 0."""
    reset_queries()
    for connection in connections.all(initialized_only=True):
        if connection.in_atomic_block:
            # It belongs to a test case.
            continue
        if connection is ours and transaction.needs_new_connection:
            # Django's pool would otherwise hand out the same session again.
            if isinstance(connection.connection, psycopg.Connection):
                connection.connection.close()
            connection.close()
        elif connection is not ours or connection.settings_dict["CONN_MAX_AGE"] != 0:
            connection.close_if_unusable_or_obsolete()
