"""The handlers that the conformance suite expects, on the adapter that the argument names."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any

import onceward
from onceward import Effect, Status

ADAPTER, URL = sys.argv[1], os.environ["DATABASE_URL"]
app: Any
execute: Callable[[Any, str], Any]

print("This goes to standard output, and must not disturb the pipe.")

if ADAPTER.startswith("psycopg"):
    import onceward.psycopg

    app = onceward.psycopg.App(URL)

    def execute(tx: Any, sql: str) -> Any:
        return tx.execute(sql)

elif ADAPTER.startswith("sqlalchemy"):
    from sqlalchemy import create_engine, make_url, text
    from sqlalchemy.ext.asyncio import create_async_engine

    import onceward.sqlalchemy

    create = create_async_engine if ADAPTER.endswith("async") else create_engine
    url = make_url(URL).set(drivername="postgresql+psycopg")
    # The least convenient engine that an application could have.
    app = onceward.sqlalchemy.App(create(url, isolation_level="AUTOCOMMIT"))

    def execute(tx: Any, sql: str) -> Any:
        return tx.execute(text(sql))

else:
    import django
    import psycopg
    from asgiref.sync import sync_to_async
    from django.conf import settings
    from django.db import connection

    import onceward.django

    options = psycopg.conninfo.conninfo_to_dict(URL)
    database = {"ENGINE": "django.db.backends.postgresql", "NAME": options.pop("dbname")}
    settings.configure(DATABASES={"default": database | {"OPTIONS": options}})
    django.setup()
    app = onceward.django.App()

    # It uses Django's own connection, as the ORM does, and not the one that the handler is given.
    def execute(tx: Any, sql: str) -> Any:
        return connection.cursor().execute(sql)

    if ADAPTER.endswith("async"):
        execute = sync_to_async(execute)


def statements(message: onceward.Message) -> Iterator[tuple[str, AbstractContextManager[None]]]:
    print("So does this.", sys.stdin.read())
    for sql in message.payload["sql"]:
        yield sql, suppress(Exception) if message.payload.get("ignore_errors") else nullcontext()


def end(message: onceward.Message) -> object:
    match message.payload.get("end"):
        case "reject":
            raise onceward.Reject({"code": 7})
        case "retry_later":
            raise onceward.RetryLater("not yet", wait=1.5)
        case "fail":
            raise RuntimeError("on purpose")
    fields = {"id": message.id, "sender": message.sender, "attempt": message.attempt}
    return fields | {"tenant": message.headers["tenant"], "bytes": len(message.body)}


def handle(tx: Any, message: onceward.Message) -> object:
    for sql, errors in statements(message):
        with errors:
            execute(tx, sql)
    return end(message)


async def handle_async(tx: Any, message: onceward.Message) -> object:
    for sql, errors in statements(message):
        with errors:
            await execute(tx, sql)
    return end(message)


def call(attempt: onceward.Attempt) -> Effect:
    return {
        "applied": Effect.applied({"attempt": attempt.number, "payload": attempt.payload}),
        "rejected": Effect.rejected({"code": 7}, conclusive=True),
        "not_applied": Effect.not_applied("not yet", retry_after=1.5),
        "refused": Effect.refused("no access"),
    }[attempt.id]


async def call_async(attempt: onceward.Attempt) -> Effect:
    return call(attempt)


def status(check: onceward.Check) -> Status:
    return {
        "applied": Status.applied({"code": 7}),
        "in_progress": Status.in_progress(),
        "absent": Status.absent(),
    }[check.id]


app.handle("conformance.handle")(handle_async if ADAPTER.endswith("async") else handle)
app.destination("conformance.call")(call_async if ADAPTER.endswith("async") else call)
app.status("conformance.call")(status)
app.run()
