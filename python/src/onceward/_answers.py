"""Turns what a handler or a function has done into the answer that the worker gets."""

import os
import sysconfig
import traceback
from collections.abc import Iterator
from datetime import timedelta
from math import ceil

import psycopg

from onceward import _json
from onceward._calls import Effect, Status
from onceward._errors import Invalid, Reject, RetryLater
from onceward._transaction import Transaction

Answer = dict[str, object]

# A worker keeps the first 4 KiB of an error, and the first 64 KiB of a result.
_MAX_ERROR_BYTES = 3900
_MAX_MESSAGE_BYTES = 1000
_MAX_RESULT_BYTES = 1 << 20

_PACKAGE = os.path.dirname(__file__) + os.sep
_LIBRARIES = tuple(sysconfig.get_path(it) + os.sep for it in ("stdlib", "purelib", "platlib"))


def of_failure(error: BaseException, transaction: Transaction) -> Answer:
    """The answer for a handler's transaction that has been rolled back."""
    if transaction.step == "begin":
        # The worker logs this, which is safe because no handler has run.
        return {"answer": "error", "step": "begin", "error": _cut(str(error)), "sql": _sql(error)}
    if transaction.is_lost:
        return {"answer": "connection_lost"}
    if isinstance(error, Reject):
        try:
            return {"answer": "rejected", "result": _result(error.result)}
        except (TypeError, ValueError) as no_json:
            error = no_json.with_traceback(error.__traceback__)
    if isinstance(error, RetryLater):
        return {"answer": "retry_later", "error": _cut(str(error)), "wait_ms": _ms(error.wait)}
    if isinstance(error, Invalid):
        return {"answer": "invalid", "error": _cut(str(error))}
    step = transaction.step
    return {"answer": "error", "step": step, "error": describe(error), "sql": _sql(error)}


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
    except (TypeError, ValueError) as error:
        # The outcome stands without its result.
        traceback.print_exception(error)
        return answer


def describe(error: BaseException) -> str:
    """The exception's type and place, then its message, and then as much of its traceback as fits.

    A worker groups errors by their first line. That line quotes the code and not its line number,
    so that a group survives edits elsewhere in the file, and it leaves out the message, which
    differs from one payload to the next.
    """
    frames = traceback.extract_tb(error.__traceback__)
    frames_outside = [it for it in frames if not it.filename.startswith(_PACKAGE)]
    own_frames = [it for it in frames_outside if not it.filename.startswith(_LIBRARIES)]
    message = _cut(traceback.format_exception_only(error)[0].strip())
    if frames_outside:
        frame = (own_frames or frames_outside)[-1]
        # The whole path may differ from one deploy to the next.
        file = "/".join(frame.filename.removeprefix(os.getcwd() + os.sep).split(os.sep)[-2:])
        head = (
            _cut(f"{type(error).__name__} in {file}, {frame.name}: {frame.line}") + "\n" + message
        )
    else:
        head = message
    trace = "".join(traceback.format_exception(error)).encode(errors="backslashreplace")
    room = _MAX_ERROR_BYTES - len(head.encode())
    if len(trace) > room:
        trace = _without_library_frames(error).encode(errors="backslashreplace")
    # The innermost frames come last, and matter most.
    return f"{head}\n\n{trace[-room:].decode(errors='ignore').rstrip()}"


def _without_library_frames(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [it for it in frames if not it.filename.startswith((_PACKAGE, *_LIBRARIES))]
    lines = traceback.format_list(own or frames)
    return "".join(["Traceback (most recent call last, without libraries):\n", *lines])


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
