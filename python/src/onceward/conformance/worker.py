"""The worker's side of the protocol, for one process of the command."""

import base64
import json
import os
import signal
import socket
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from typing import Any, Self

import psycopg

Json = dict[str, Any]

HANDLER = "conformance.handle"
DESTINATION = "conformance.call"
TIMEOUT = 60


class Mismatch(Exception):
    """The command has not done what the protocol asks."""


def expect(what: str, found: object, expected: object) -> None:
    """A dict matches if it has the expected keys with matching values, whatever else it has."""
    if not _matches(found, expected):
        raise Mismatch(f"{what} should be {expected!r}, but is {found!r:.1000}")


def _matches(found: object, expected: object) -> bool:
    if isinstance(found, dict) and isinstance(expected, dict):
        return all(_matches(found.get(key), value) for key, value in expected.items())
    return found == expected


class Worker:
    def __init__(self, command: Sequence[str], url: str) -> None:
        self._command, self._url, self._numbers = command, url, count(1)
        self._process: subprocess.Popen[bytes] | None = None
        options = r"-c default_transaction_isolation=read\ committed"
        self.db = psycopg.connect(url, autocommit=True, options=options)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        self.db.close()

    def start(self) -> Json:
        """Starts a process, and returns its announcement."""
        self._pipe, theirs = socket.socketpair()
        self._pipe.settimeout(TIMEOUT)
        self._lines = self._pipe.makefile("rb")
        variables = {"ONCEWARD_APP_PROTOCOL": "1", "ONCEWARD_SERVICE": "conformance"}
        try:
            with theirs:
                self._process = subprocess.Popen(
                    self._command,
                    stdin=theirs.fileno(),
                    stdout=subprocess.DEVNULL,
                    env=os.environ | variables | {"DATABASE_URL": self._url},
                    process_group=0,
                )
        except OSError as error:
            raise Mismatch(f"the command cannot be run: {error}") from error
        return self._receive()

    def process(self) -> subprocess.Popen[bytes]:
        if self._process is None:
            self.start()
        assert self._process is not None
        return self._process

    def close_pipe(self) -> None:
        self._pipe.shutdown(socket.SHUT_WR)

    def kill(self) -> None:
        if self._process is not None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._process = None
            self._lines.close()
            self._pipe.close()

    def ask(self, request: Json) -> Json:
        self.process()
        # A later worker may add fields, which an adapter must ignore.
        line = json.dumps(request | {"added_later": [1]}, ensure_ascii=False).encode() + b"\n"
        try:
            self._pipe.sendall(line)
        except OSError as error:
            raise Mismatch(f"it does not read its pipe: {error}") from error
        return self._receive()

    def new_id(self) -> str:
        return f"op-{next(self._numbers)}"

    def ticket(self, id: str, body: bytes) -> str:
        make = "select onceward.test_ticket('conformance', 'suite', %s, %s, %s)"
        return str(self.value(make, HANDLER, id, body))

    def handle(self, id: str, payload: Json | bytes, ticket: str | None = None) -> Json:
        body = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        return self.ask(
            {
                "request": "handle",
                "ticket": ticket or self.ticket(id, body),
                "id": id,
                "sender": "suite",
                "type": HANDLER,
                "sha256": self.value("select encode(sha256(%s), 'hex')", body),
                "attempt": 2,
                "content_type": "application/json",
                "correlation_id": None,
                "traceparent": None,
                "headers": {"tenant": "é"},
                "body": base64.b64encode(body).decode(),
            }
        )

    def value(self, sql: str, *parameters: object) -> Any:
        row = self.db.execute(sql.encode(), parameters or None).fetchone()
        return None if row is None else row[0]

    def _receive(self) -> Json:
        try:
            line = self._lines.readline()
        except OSError as error:
            raise Mismatch(f"it sent no line on its standard input: {error}") from error
        if not line:
            raise Mismatch("it closed its pipe, or exited")
        with suppress(ValueError):
            if isinstance(received := json.loads(line), dict):
                return received
        raise Mismatch(f"it sent a line that is not a JSON object: {line!r:.200}")
