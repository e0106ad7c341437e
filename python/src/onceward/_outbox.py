"""Enqueues and cancels in the application's transaction, and reads what became of an operation.

`db` is a psycopg Connection, a SQLAlchemy Session or Connection, or `django.db.connection`.
"""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from onceward import _connections, _json
from onceward._connections import Parameters
from onceward._errors import Conflict, InvalidOperation, to_timedelta

Id = str | int | UUID

ENQUEUE = """select onceward.enqueue(
    cast(:sender as text), cast(:type as text), cast(:id as text), cast(:payload as bytea),
    cast(:ordering_key as text),
    coalesce(cast(:not_before as timestamptz), clock_timestamp() + cast(:delay as interval)),
    cast(cast(:headers as text) as jsonb), cast(:content_type as text))"""
CANCEL = "select onceward.cancel(cast(:sender as text), cast(:id as text))"
OUTCOME = """select cast(json_agg(o) as text)
    from onceward.outcome(cast(:sender as text), cast(:id as text)) o"""
WOULD_WAIT_IN_VAIN = """select pg_current_xact_id_if_assigned() is not null
    or current_setting('transaction_isolation') <> 'read committed'"""

OUTSIDE_TRANSACTION = (
    "this connection commits each statement by itself, so the operation would not commit together"
    " with your change; call this inside a transaction, such as Django's transaction.atomic()"
)
INSIDE_TRANSACTION = (
    "this transaction has uncommitted writes or a fixed snapshot, so it could never see the"
    " outcome; commit it before you wait"
)

_FURTHEST_FROM_SUCCESS_FIRST = (
    *("pending", "sent", "uncertain", "failed"),
    *("rejected", "cancelled", "completed", "published"),
)


@dataclass(frozen=True, kw_only=True)
class Delivery:
    """Where an operation stands at one destination."""

    destination: str | None
    """It is None until a relay has routed the operation."""
    state: str
    reason: str | None
    result: Any = field(repr=False)
    result_cut: bool
    """Whether the result was too large, so that only its first part was kept, as a string."""


@dataclass(frozen=True)
class Progress:
    """Where an operation stands, at each of its destinations."""

    deliveries: tuple[Delivery, ...]

    @property
    def state(self) -> str:
        """The state of the delivery that is furthest from success."""
        return self._least_successful().state

    @property
    def result(self) -> Any:
        """The result of that delivery."""
        return self._least_successful().result

    @property
    def is_settled(self) -> bool:
        """Whether every delivery is final, or has stopped for a person to decide."""
        return self.state not in ("pending", "sent")

    def _least_successful(self) -> Delivery:
        return min(self.deliveries, key=lambda it: _FURTHEST_FROM_SUCCESS_FIRST.index(it.state))


def enqueue(
    db: object,
    sender: str,
    type: str,
    id: Id,
    payload: object,
    *,
    ordering_key: Id | None = None,
    not_before: datetime | None = None,
    delay: timedelta | float | None = None,
    headers: Mapping[str, str] | None = None,
    content_type: str | None = None,
) -> bool:
    """Adds an operation to the current transaction. Returns True if it is new, False for a repeat.

    Bytes are stored as they are, and any other payload as JSON. This raises `Conflict` if the ID is
    in use with another type or payload, and `InvalidOperation` for a field past its limit.
    """
    fields = operation(
        sender, type, id, payload, ordering_key, not_before, delay, headers, content_type
    )
    return write(db, ENQUEUE, fields)


def cancel(db: object, sender: str, id: Id) -> bool:
    """Cancels an operation in the current transaction, if it has not left.

    True means that once you commit, it will never take effect. False means that it is too late.
    """
    return write(db, CANCEL, identity(sender, id))


def outcome(db: object, sender: str, id: Id) -> Progress | None:
    """Where an operation stands now, or None if the outbox has no such ID."""
    return progress(read(db, OUTCOME, identity(sender, id)))


def wait(db: object, sender: str, id: Id, timeout: timedelta | float) -> Progress:
    """Waits until the operation is settled or the time is up, and returns where it stands then.

    Running out of time is not an error, and the operation goes on. An unknown ID is a LookupError.
    """
    if read_in_open_transaction(db, WOULD_WAIT_IN_VAIN):
        raise RuntimeError(INSIDE_TRANSACTION)
    waiting = pauses(timeout)
    while True:
        latest = known(outcome(db, sender, id), id)
        pause = next(waiting, None)
        if latest.is_settled or pause is None:
            return latest
        time.sleep(pause)


# What follows is shared with onceward.aio.


def write(db: object, sql: str, parameters: Parameters) -> bool:
    connection = _connections.wrap(db)
    if connection.commits_each_statement():
        raise RuntimeError(OUTSIDE_TRANSACTION)
    with explained():
        return bool(connection.value(sql, parameters))


def read(db: object, sql: str, parameters: Parameters) -> Any:
    """Leaves no transaction open that the caller did not have."""
    connection = _connections.wrap(db)
    with nullcontext() if connection.is_in_transaction() else connection.transaction():
        return connection.value(sql, parameters)


def read_in_open_transaction(db: object, sql: str) -> Any:
    connection = _connections.wrap(db)
    return connection.value(sql, {}) if connection.is_in_transaction() else None


@contextmanager
def explained() -> Iterator[None]:
    """Turns the errors of `onceward.enqueue` into our own, whichever library has raised them."""
    try:
        yield
    except Exception as error:
        refusal = {"OW001": Conflict, "OW002": InvalidOperation}.get(
            _connections.sqlstate(error) or ""
        )
        if refusal is None:
            raise
        words = str(error.__cause__ or error).partition("\n")[0]
        raise refusal(words.partition("onceward.enqueue: ")[2] or words) from error


def identity(sender: str, id: Id) -> dict[str, object]:
    return {"sender": _json.plain(sender), "id": key_text("id", id)}


def operation(
    sender: str,
    type: str,
    id: Id,
    payload: object,
    ordering_key: Id | None,
    not_before: datetime | None,
    delay: timedelta | float | None,
    headers: Mapping[str, str] | None,
    content_type: str | None,
) -> Parameters:
    if not_before is not None and delay is not None:
        raise TypeError("give not_before or delay, but not both")
    if not_before is not None and not_before.utcoffset() is None:
        raise TypeError("not_before needs a time zone, such as datetime.UTC")
    body, usual_type = encode_payload(payload)
    return identity(sender, id) | {
        "type": _json.plain(type),
        "payload": body,
        "ordering_key": None if ordering_key is None else key_text("ordering_key", ordering_key),
        "not_before": not_before,
        "delay": to_timedelta(delay),
        "headers": None if headers is None else _json.encode(dict(headers)),
        "content_type": _json.plain(content_type or usual_type),
    }


def encode_payload(payload: object) -> tuple[bytes, str]:
    """The bytes of a payload, and its usual content type."""
    if isinstance(payload, bytes | bytearray | memoryview):
        return bytes(payload), "application/octet-stream"
    return _json.encode(payload).encode(), "application/json"


def key_text(name: str, value: object) -> str:
    # The key of a model that has not been saved is None, which must not become the ID "None".
    if not isinstance(value, str | int | UUID) or isinstance(value, bool):
        raise TypeError(f"{name} must be a str, an int or a UUID, and not {type(value).__name__}")
    return str(int(value)) if isinstance(value, int) else str(_json.plain(value))


def progress(rows: str | None) -> Progress | None:
    if rows is None:
        return None
    # A later release of the schema may have more columns.
    names = Delivery.__dataclass_fields__
    return Progress(tuple(Delivery(**{it: row[it] for it in names}) for row in json.loads(rows)))


def known(latest: Progress | None, id: Id) -> Progress:
    if latest is None:
        raise LookupError(
            f"the outbox has no operation {key_text('id', id)!r}; its transaction has not"
            " committed, or it has been purged"
        )
    return latest


def pauses(timeout: timedelta | float) -> Iterator[float]:
    """The seconds between reads. A pause grows with the wait, so it adds at most an eighth."""
    limit = timeout.total_seconds() if isinstance(timeout, timedelta) else timeout
    started = time.monotonic()
    while (waited := time.monotonic() - started) < limit:
        yield min(max(waited / 8, 0.005), 0.25, limit - waited)
