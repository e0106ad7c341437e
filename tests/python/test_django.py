import asyncio
import os
from contextlib import suppress

import django
import psycopg
import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection, models, transaction
from django.test import override_settings

import onceward
from onceward import aio
from onceward.django import App
from onceward.testing import deliver, deliver_twice, enqueued

options = psycopg.conninfo.conninfo_to_dict(os.environ["DATABASE_URL"])
database = {"ENGINE": "django.db.backends.postgresql", "NAME": options.pop("dbname")}
settings.configure(
    DATABASES={"default": database | {"OPTIONS": options}}, INSTALLED_APPS=["onceward.django"]
)
django.setup()
app = App()


class Invoice(models.Model):
    id = models.AutoField(primary_key=True)
    op = models.TextField()

    class Meta:
        app_label = "shop"
        db_table = "invoices"


@app.handle("order.submit")
def submit(tx, message):
    Invoice.objects.create(op=message.id)
    transaction.on_commit(transaction.atomic(lambda: Invoice.objects.create(op="hook")))
    match message.payload:
        case "swallow":
            with suppress(DatabaseError):
                Invoice.objects.create(id=2**40)
        case "savepoint":
            with suppress(DatabaseError), transaction.atomic():
                Invoice.objects.create(id=2**40)
        case "set_rollback":
            transaction.set_rollback(True)
        case "close":
            connection.close()
        case "commit":
            transaction.commit()
        case "durable":
            with transaction.atomic(durable=True):
                Invoice.objects.create(op="durable")


@app.handle("order.escape")
def escape(tx, message):
    with suppress(DatabaseError, psycopg.Error):
        match message.payload:
            case "reconnect":
                connection.close()
                connection.connect()
            case "connect":
                connection.connect()
            case "autocommit":
                connection.connection.rollback()
                connection.connection.autocommit = True
    Invoice.objects.create(op="stray")


tasks = []


@app.handle("order.linger")
async def linger(tx, message):
    async def write_late():
        await asyncio.Event().wait()
        await Invoice.objects.acreate(op="late")

    tasks.append(asyncio.create_task(write_late()))
    await Invoice.objects.acreate(op=message.id)


@app.handle("order.async")
async def submit_async(tx, message):
    await Invoice.objects.acreate(op=message.id)
    await aio.enqueue(tx, "billing", "b", "follow-up", {})


def ops():
    return list(Invoice.objects.order_by("id").values_list("op", flat=True))


def test_an_operation_commits_with_the_models(db):
    with pytest.raises(RuntimeError, match="atomic"):
        onceward.enqueue(connection, "shop", "a", "alone", {})
    with suppress(DatabaseError), transaction.atomic():
        onceward.enqueue(connection, "shop", "a", "lost", {})
        Invoice.objects.create(id=2**40)
    with transaction.atomic():
        onceward.enqueue(connection, "shop", "a", "100%", b"\x00%s", delay=60, headers={"a": "b"})
    with pytest.raises(onceward.Conflict, match="^the ID"), transaction.atomic():
        onceward.enqueue(connection, "shop", "a", "100%", [])
    assert [(it.id, it.body) for it in enqueued(connection)] == [("100%", b"\x00%s")]
    assert onceward.wait(connection, "shop", "100%", 0).deliveries[0].result is None


@pytest.mark.parametrize("payload", ["plain", "savepoint"])
def test_the_orm_is_inside_the_transaction_and_hooks_run_after_it(db, payload):
    deliver_twice(app, "order.submit", "o-1", payload)
    assert ops() == ["o-1", "hook"]


@pytest.mark.parametrize("payload", ["swallow", "set_rollback", "close", "commit"])
def test_a_transaction_that_django_would_roll_back_in_silence_is_an_error(db, payload):
    with pytest.raises(transaction.TransactionManagementError):
        deliver(app, "order.submit", "o-1", payload)
    assert ops() == []
    assert not deliver(app, "order.submit", "o-1", "plain").is_repeat


def test_an_async_handler_is_inside_the_transaction_too(db):
    deliver_twice(app, "order.async", "o-1", {})
    assert (ops(), [it.id for it in enqueued(db)]) == (["o-1"], ["follow-up"])


def test_a_test_case_rolls_a_delivery_back(db):
    for _ in range(2):
        with transaction.atomic():
            deliver_twice(app, "order.submit", "o-1", "plain")
            deliver_twice(app, "order.submit", "o-2", "plain")
            assert ops() == ["o-1", "o-2"]
            transaction.set_rollback(True)


def test_each_migrate_brings_the_schema_up_to_date(db):
    for _ in range(2):
        db.execute("drop schema onceward cascade")
        call_command("migrate", verbosity=0)
        assert enqueued(connection) == []
    db.execute("drop schema onceward cascade; drop table django_migrations")
    with override_settings(MIGRATION_MODULES={"onceward": None}):
        call_command("migrate", verbosity=0)
    assert enqueued(connection) == []


@pytest.mark.parametrize("payload", ["reconnect", "connect", "autocommit"])
def test_no_write_is_saved_after_a_handler_has_left_its_transaction(db, payload):
    with pytest.raises((DatabaseError, psycopg.Error)):
        deliver(app, "order.escape", "o-1", payload)
    assert ops() == []
    assert not deliver(app, "order.submit", "o-1", "plain").is_repeat


def test_a_durable_block_is_refused(db):
    with pytest.raises(RuntimeError, match="durable"):
        deliver(app, "order.submit", "o-1", "durable")
    assert ops() == []


def test_a_task_that_a_handler_leaves_writes_nothing_later(db):
    for id in ("o-1", "o-2"):
        deliver(app, "order.linger", id, {})
    assert ([it.cancelled() for it in tasks], ops()) == ([True, True], ["o-1", "o-2"])
