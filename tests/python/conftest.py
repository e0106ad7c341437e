"""`python::` in the end-to-end tests runs these, with an empty database in DATABASE_URL."""

import json
import os
import sys
from contextlib import ExitStack
from textwrap import dedent

import psycopg
import pytest

from onceward.conformance.cases import _altered_ticket
from onceward.conformance.worker import Worker
from onceward.psycopg import migrate
from onceward.testing import reset


@pytest.fixture(scope="session")
def url():
    with psycopg.connect(os.environ["DATABASE_URL"]) as db:
        migrate(db)
        db.execute(
            "create table if not exists invoices (id serial primary key, op text, total int)"
        )
    return os.environ["DATABASE_URL"]


@pytest.fixture
def db(url):
    with psycopg.connect(url, autocommit=True) as db:
        reset(db)
        db.execute("delete from invoices")
        yield db


@pytest.fixture
def ops(db):
    """Reads the effects that have been saved."""
    return lambda: [op for (op,) in db.execute("select op from invoices order by id")]


PRELUDE = """
import asyncio, multiprocessing, os, signal, sys, time
import onceward, onceward.psycopg, psycopg

URL = os.environ["DATABASE_URL"]
WRITE = "insert into invoices (op) values ('written')"
"""
LIBRARIES = {
    "psycopg": """
app = onceward.psycopg.App(URL)
execute = lambda tx, sql: tx.execute(sql)
""",
    "sqlalchemy": """
import onceward.sqlalchemy, sqlalchemy
engine = sqlalchemy.create_engine("postgresql+psycopg://", creator=lambda: psycopg.connect(URL))
app = onceward.sqlalchemy.App(engine)
execute = lambda tx, sql: tx.execute(sqlalchemy.text(sql))
""",
    "django": """
import django, django.conf, django.db, onceward.django
options = psycopg.conninfo.conninfo_to_dict(URL)
options |= {"server_side_binding": True, "prepare_threshold": 5}
database = {"ENGINE": "django.db.backends.postgresql", "NAME": options.pop("dbname")}
database["OPTIONS"] = options
django.conf.settings.configure(DATABASES={"default": database})
django.setup()
app = onceward.django.App()
execute = lambda tx, sql: tx.cursor().execute(sql)
""",
}


class Served(Worker):
    def deliver(self, payload=None):
        return self.handle(self.new_id(), json.dumps(payload).encode())

    def check(self):
        return self.ask({"request": "check", "ticket": _altered_ticket(self, id=None)})


@pytest.fixture
def serve(db, url, tmp_path):
    """Runs source that defines `handle` as a process of an app, and takes the worker's place."""
    with ExitStack() as workers:

        def serve(source, library="psycopg"):
            program, ending = tmp_path / "handlers.py", '\napp.handle("*")(handle)\napp.run()'
            program.write_text(PRELUDE + LIBRARIES[library] + dedent(source) + ending)
            return workers.enter_context(Served([sys.executable, str(program)], url))

        yield serve
