"""Installs the schema from the SQL that the `onceward` command has too, and records it alike."""

import hashlib
import time
from typing import Any

import psycopg
from psycopg.rows import tuple_row

_TRIES = 60
# Workers of every release can run on each migration so far.
_COMPATIBLE_FROM = 1

_CREATE_LEDGER = """
    do $$ begin
        if to_regnamespace('onceward') is null then create schema onceward; end if;
    end $$;
    create table onceward.migration (
        version integer primary key,
        compatible_from integer not null,
        sha256 text not null,
        applied_at timestamptz not null default now()
    )"""


def migrate(connection: psycopg.Connection[Any]) -> int:
    """Installs or upgrades Onceward's schema, and returns how many migrations that took.

    It does what `onceward migrate` does, and the two can be used in turn on one database.
    """
    for _ in range(_TRIES):
        try:
            with connection.transaction():
                return _apply(psycopg.Cursor(connection, row_factory=tuple_row))
        # The application's statements would queue behind us if we waited for a backup's lock.
        except (psycopg.errors.LockNotAvailable, psycopg.errors.DeadlockDetected):
            time.sleep(2)
    raise TimeoutError(
        "a backup or a long transaction holds the onceward tables; nothing was changed, so migrate"
        " again when it has ended"
    )


def _apply(cursor: psycopg.Cursor[Any]) -> int:
    def run(sql: str, *parameters: object) -> list[Any]:
        cursor.execute(sql.encode(), parameters or None, prepare=False)
        return cursor.fetchall() if cursor.description else []

    run("select pg_advisory_xact_lock(hashtextextended('onceward.migrate', 0))")
    [(lock_timeout, has_ledger)] = run(
        """select current_setting('lock_timeout'), exists (
            select from pg_catalog.pg_tables
            where (schemaname, tablename) = ('onceward', 'migration'))"""
    )
    run("set local lock_timeout = '500ms'")
    if not has_ledger:
        run(_CREATE_LEDGER)
    installed = dict(run("select version, sha256 from onceward.migration"))
    applied = 0
    for version, sql in enumerate(_migrations(), start=1):
        checksum = hashlib.sha256(sql.encode()).hexdigest()
        if version not in installed:
            run(sql)
            record = "insert into onceward.migration values (%s, %s, %s)"
            run(record, version, _COMPATIBLE_FROM, checksum)
            applied += 1
        elif installed[version] != checksum:
            raise RuntimeError(
                f"migration {version} in this database is not the one in this package; use the"
                " release of Onceward that installed it"
            )
    run("select set_config('lock_timeout', %s, true)", lock_timeout)
    return applied


def _migrations() -> list[str]:
    # This is slow to import, and each of a worker's processes would pay for it.
    from importlib import resources

    files = sorted((resources.files("onceward") / "sql").iterdir(), key=lambda file: file.name)
    return [file.read_text("utf-8") for file in files if file.name[0].isdigit()]
