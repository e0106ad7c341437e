"""Turns what a handler or a function has done into the answer that the worker gets."""

import inspect
import os
import re
import sysconfig
import traceback
from collections.abc import Iterator
from datetime import timedelta
from math import ceil
from typing import Any

import psycopg

from onceward import _json
from onceward._calls import Effect, Status
from onceward._errors import Invalid, Reject, RetryLater
from onceward._process import log
from onceward._transaction import Transaction

Answer = dict[str, Any]

# A worker keeps the first 4 KiB of an error, and the first 64 KiB of a result.
_MAX_ERROR_BYTES = 3900
_MAX_MESSAGE_BYTES = 1000
_MAX_RESULT_BYTES = 1 << 20

_PACKAGE = os.path.dirname(__file__) + os.sep
_LIBRARIES = tuple(sysconfig.get_path(it) + os.sep for it in ("stdlib", "purelib", "platlib"))
# Installed packages, code that was generated, and the sources of compiled modules.
_NOT_OWN = re.compile(r"/(site|dist)-packages/|^<|\.(pyx|pxd|pxi|c)$")
# These are known by name too, since `pip install --target` can put them anywhere.
_DRIVERS = ("asgiref", "django", "psycopg", "psycopg_pool", "sqlalchemy")
# A password with a stray character in it can end up in any part of a connection string.
_MAY_BE_PASSWORD = re.compile(r"""(?<!\w)(["']).*?\1(?=[\s,:;.)]|$)|(?<=port )\d+|(?<=://)\S+""")


def of_failure(error: BaseException, transaction: Transaction, handler: object) -> Answer:
    """The answer for a handler's transaction that has been rolled back."""
    if transaction.step == "begin":
        # The worker logs this. No handler has run, so it cannot hold a payload.
        cause, sql = without_password(error), _sql(error)
        if sql is not None and sql["code"] == "08000":
            sql["message"] = cause
        return {"answer": "error", "step": "begin", "error": cause, "sql": sql}
    if transaction.is_lost:
        return {"answer": "connection_lost"}
    if isinstance(error, Reject):
        try:
            return {"answer": "rejected", "result": _result(error.result)}
        except Exception as no_json:
            error = no_json.with_traceback(error.__traceback__)
    if isinstance(error, RetryLater):
        return {"answer": "retry_later", "error": _cut(str(error)), "wait_ms": _ms(error.wait)}
    if isinstance(error, Invalid):
        return {"answer": "invalid", "error": _cut(str(error))}
    step = transaction.step
    return {"answer": "error", "step": step, "error": describe(error, handler), "sql": _sql(error)}


def of_function(said: Effect | Status) -> Answer:
    """The answer for a function destination, or a status function."""
    answer: Answer = {
        "answer": said.kind,
        "error": said.error and _cut(said.error, _MAX_ERROR_BYTES),
    }
    if isinstance(said, Effect):
        answer |= {"wait_ms": _ms(said.retry_after), "conclusive": said.is_conclusive}
    try:
        return answer | {"result": _result(said.result)}
    except Exception as error:
        # The outcome stands without its result.
        log.error(
            "a function's result is dropped, as it has no JSON form (%s)", type(error).__name__
        )
        return answer


def without_password(error: BaseException) -> str:
    """Why a connection could not be made or used, with nothing from the connection string."""
    cause = next((it for it in _causes(error) if isinstance(it, psycopg.Error)), error)
    if isinstance(cause, psycopg.Error) and cause.sqlstate is not None:
        return _cut(str(cause))
    if isinstance(cause, psycopg.ProgrammingError):
        return (
            "the connection string or one of its options is not valid; it is not shown, because it"
            " may hold a password. In a URL, special characters must be percent-encoded"
        )
    return _cut(_MAY_BE_PASSWORD.sub("...", str(cause)))


def place(error: BaseException, function: object) -> str:
    """The exception's type, and the innermost line of the application's code that it came through.

    A worker groups errors by this. It quotes the code and not its line number, so that a group
    survives edits elsewhere in the file. It leaves out the message, which may quote the payload.
    """
    kind = type(error).__name__
    if frames := _own_frames(error, function):
        path, name, line = frames[-1].filename, frames[-1].name, frames[-1].line
    elif (code := getattr(_unwrapped(function), "__code__", None)) is not None:
        # It came from what followed, such as a flush or the commit.
        path, name, line = code.co_filename, code.co_name, "after it had returned"
    else:
        return kind
    # The whole path may differ from one deploy to the next.
    file = "/".join(path.removeprefix(os.getcwd() + os.sep).split(os.sep)[-2:])
    return _cut(f"{kind} in {file}, {name}: {line}")


def describe(error: BaseException, function: object) -> str:
    """The exception's place, then its message, and then as much of its traceback as fits."""
    message = _cut(traceback.format_exception_only(error)[0].strip())
    head = f"{place(error, function)}\n{message}"
    trace = "".join(traceback.format_exception(error)).encode(errors="backslashreplace")
    room = _MAX_ERROR_BYTES - len(head.encode())
    if len(trace) > room and (own := _own_frames(error, function)):
        title = "Traceback (most recent call last, without libraries):\n"
        trace = "".join([title, *traceback.format_list(own)]).encode(errors="backslashreplace")
    # The innermost frames come last, and matter most.
    return f"{head}\n\n{trace[-room:].decode(errors='ignore').rstrip()}"


def _own_frames(error: BaseException, function: object) -> list[traceback.FrameSummary]:
    """The frames outside libraries. The function's own package counts even if it is installed."""
    package = str(getattr(_unwrapped(function), "__module__", "")).partition(".")[0]

    def is_own(path: str, module: object) -> bool:
        if (top := str(module).partition(".")[0]) in _DRIVERS:
            return False
        if top == package and path.endswith(".py"):
            return True
        return not path.startswith((_PACKAGE, *_LIBRARIES)) and not _NOT_OWN.search(path)

    modules = (it.f_globals.get("__name__") for it, _ in traceback.walk_tb(error.__traceback__))
    frames = zip(traceback.extract_tb(error.__traceback__), modules, strict=False)
    return [frame for frame, module in frames if is_own(frame.filename, module)]


def _unwrapped(function: Any) -> object:
    """The function under its decorators, or under `functools.partial`."""
    return inspect.unwrap(getattr(function, "func", function))


def _sql(error: BaseException) -> Answer | None:
    """PostgreSQL's own error, which Django, SQLAlchemy or the handler may have wrapped."""
    found = next((it for it in _causes(error) if isinstance(it, psycopg.Error)), None)
    if found is None:
        return None
    if found.sqlstate is None:
        # A connection could not be made. That is the class of SQLSTATE for it.
        is_unreachable = isinstance(found, psycopg.OperationalError)
        return {"code": "08000", "message": _cut(str(found))} if is_unreachable else None
    return {
        "code": found.sqlstate,
        "message": (found.diag.message_primary or "")[:_MAX_RESULT_BYTES],
        "detail": found.diag.message_detail and _cut(found.diag.message_detail),
        "hint": found.diag.message_hint,
        "data_type": found.diag.datatype_name,
        "routine": found.diag.source_function,
    }


def _causes(error: BaseException) -> Iterator[BaseException]:
    seen: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and cause not in seen:
        yield cause
        seen.append(cause)
        cause = cause.__cause__


def _result(value: object) -> object:
    """Raises if the value has no JSON form. One that is far too large becomes its first part."""
    text = _json.encode(value)
    return value if len(text) <= _MAX_RESULT_BYTES else text[:_MAX_RESULT_BYTES]


def _cut(text: str, limit: int = _MAX_MESSAGE_BYTES) -> str:
    """Text of a bounded size, without the lone surrogates that UTF-8 cannot hold."""
    return text.encode(errors="backslashreplace")[:limit].decode(errors="ignore")


def _ms(wait: timedelta | None) -> int | None:
    return None if wait is None else max(0, ceil(wait.total_seconds() * 1000))
