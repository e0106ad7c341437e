"""Runs one statement on whichever kind of connection the application has.

Each library is an optional extra, so one is looked for only if the application has imported it.
Statements name their parameters as `:name`, and return a single value that is text or a boolean,
so that no row factory or JSON loader of the application's can change what we read.
"""

import re
import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Any, Protocol

Parameters = Mapping[str, object]


class Connection(Protocol):
    def is_in_transaction(self) -> bool: ...

    def commits_each_statement(self) -> bool: ...

    def transaction(self) -> AbstractContextManager[object]: ...

    def value(self, sql: str, parameters: Parameters) -> Any: ...


def is_instance(db: object, module: str, *classes: str) -> bool:
    library = sys.modules.get(module)
    return library is not None and isinstance(db, tuple(getattr(library, it) for it in classes))


def in_pyformat(sql: str) -> str:
    return re.sub(r":(\w+)", r"%(\1)s", sql)


def sqlstate(error: BaseException) -> str | None:
    """The SQLSTATE of a driver's error, which Django and SQLAlchemy wrap in one of their own."""
    causes = (error, error.__cause__)
    codes = (getattr(it, name, None) for it in causes for name in ("sqlstate", "pgcode"))
    return next((code for code in codes if isinstance(code, str)), None)


def wrap(db: Any) -> Connection:
    if is_instance(db, "psycopg", "Connection"):
        return _Psycopg(db)
    if is_instance(db, "sqlalchemy.orm", "scoped_session"):
        return _SQLAlchemy(db(), db().connection)
    if is_instance(db, "sqlalchemy.orm", "Session"):
        return _SQLAlchemy(db, db.connection)
    if is_instance(db, "sqlalchemy", "Connection"):
        return _SQLAlchemy(db, lambda: db)
    if hasattr(db, "in_atomic_block"):
        return _Django(db)
    raise TypeError(
        f"a {type(db).__name__} is not a connection that Onceward can use; pass a psycopg"
        " Connection, a SQLAlchemy Session or Connection, or django.db.connection, or use"
        " onceward.aio for an async one"
    )


class _Psycopg:
    def __init__(self, db: Any) -> None:
        self.db = db

    def is_in_transaction(self) -> bool:
        return bool(self.db.info.transaction_status.name != "IDLE")

    def commits_each_statement(self) -> bool:
        return bool(self.db.autocommit) and not self.is_in_transaction()

    def transaction(self) -> Any:
        return self.db.transaction()

    def value(self, sql: str, parameters: Parameters) -> Any:
        import psycopg

        # A prepared statement is unsafe behind a pooler in transaction mode.
        with psycopg.Cursor(self.db, row_factory=psycopg.rows.scalar_row) as cursor:
            return cursor.execute(in_pyformat(sql), parameters, prepare=False).fetchone()


class _SQLAlchemy:
    def __init__(self, db: Any, connection: Any) -> None:
        self.db, self.connection = db, connection

    def is_in_transaction(self) -> bool:
        return bool(self.db.in_transaction())

    def commits_each_statement(self) -> bool:
        return bool(getattr(self.connection().connection.dbapi_connection, "autocommit", False))

    def transaction(self) -> Any:
        return self.db.begin()

    def value(self, sql: str, parameters: Parameters) -> Any:
        import sqlalchemy

        return self.db.scalar(sqlalchemy.text(sql), parameters)


class _Django:
    def __init__(self, db: Any) -> None:
        self.db = db

    def is_in_transaction(self) -> bool:
        return not self.commits_each_statement()

    def commits_each_statement(self) -> bool:
        return not self.db.in_atomic_block and self.db.get_autocommit()

    def transaction(self) -> Any:
        from django.db import transaction

        return transaction.atomic(using=self.db.alias)

    def value(self, sql: str, parameters: Parameters) -> Any:
        with self.db.cursor() as cursor:
            cursor.execute(in_pyformat(sql), parameters)
            return cursor.fetchone()[0]
