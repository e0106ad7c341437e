"""Runs every case against a command, in a database that is made for the run and then dropped."""

import argparse
import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg

from onceward._answers import without_password
from onceward._schema import migrate
from onceward.conformance import cases
from onceward.conformance.worker import Mismatch, Worker


@contextmanager
def scratch_database(server_url: str) -> Iterator[str]:
    name = f"onceward_conformance_{secrets.token_hex(4)}"
    parts = urlsplit(server_url)
    url = f"{parts.scheme}://{parts.netloc}/{name}" + (f"?{parts.query}" if parts.query else "")
    try:
        server = psycopg.connect(server_url, autocommit=True)
    except psycopg.Error as error:
        raise SystemExit(f"DATABASE_URL cannot be used: {without_password(error)}") from None
    with server:
        server.execute(f"create database {name} encoding 'UTF8' template template0")
        try:
            with psycopg.connect(url, autocommit=True) as db:
                migrate(db)
                db.execute(cases.TABLES)
            # An adapter must not rely on the server's default.
            server.execute(
                f"alter database {name} set default_transaction_isolation = serializable"
            )
            yield url
        finally:
            server.execute(f"drop database {name} with (force)")


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m onceward.conformance",
        description="Checks that a command keeps to the app protocol. DATABASE_URL must be a"
        " postgres:// URL whose role may create databases.",
    )
    parser.add_argument("command", nargs=argparse.REMAINDER, help="the program and its arguments")
    command = parser.parse_args().command
    command = command[1:] if command[:1] == ["--"] else command
    if not command or not os.environ.get("DATABASE_URL", "").startswith("postgres"):
        parser.error("give a command, and set DATABASE_URL to a postgres:// URL")

    failed = 0
    with scratch_database(os.environ["DATABASE_URL"]) as url, Worker(command, url) as worker:
        try:
            chosen = cases.choose(worker.start())
        except Mismatch as mismatch:
            print(f"FAILED  it starts and announces itself\n        {mismatch}")
            return 1
        for case in chosen:
            name = case.__name__.replace("_", " ")
            try:
                case(worker)
                print(f"ok      {name}", flush=True)
            except Mismatch as mismatch:
                print(f"FAILED  {name}\n        {mismatch}", flush=True)
                failed += 1
                # Its state is unknown, so the next case gets a new process.
                worker.kill()
    print(f"{len(chosen) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
