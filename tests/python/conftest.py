"""`python::` in the end-to-end tests runs these, with an empty database in DATABASE_URL."""

import os

import psycopg
import pytest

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
