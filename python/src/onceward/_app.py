"""What every App shares: its functions by type, and its side of the protocol in docs/apps.md."""

import asyncio
import contextvars
import faulthandler
import gc
import inspect
import json
from abc import ABC, abstractmethod
from binascii import a2b_base64
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from typing import Any, TypeVar

from onceward import _answers, _json, _process
from onceward._answers import Answer
from onceward._calls import Attempt, Check, Effect, Status
from onceward._errors import Invalid, Reject
from onceward._message import Message
from onceward._transaction import Transaction

PROTOCOL = 1

Handler = Callable[[Any, Message], object]
Destination = Callable[[Attempt], Effect | Awaitable[Effect]]
StatusFunction = Callable[[Check], Status | Awaitable[Status]]

_T = TypeVar("_T")
_H = TypeVar("_H", bound=Handler)
_D = TypeVar("_D", bound=Destination)
_S = TypeVar("_S", bound=StatusFunction)

_read = json.JSONDecoder().raw_decode
# Nearly every answer is one of these.
_LINES = {it: b'{"answer":"%s"}\n' % it.encode() for it in ("committed", "skipped")}


class Registry:
    """An app's functions, by type."""

    def __init__(self) -> None:
        self.handlers: dict[str, Handler] = {}
        self.destinations: dict[str, tuple[Destination, bool]] = {}
        self.status_functions: dict[str, StatusFunction] = {}


def find(functions: Mapping[str, _T], type: str) -> _T:
    if type not in functions and "*" not in functions:
        raise LookupError(f"the app has nothing for the type {type!r}; it has {sorted(functions)}")
    return functions[type if type in functions else "*"]


def _add(functions: dict[str, Any], type: str, function: object) -> None:
    if type in functions:
        raise ValueError(f"{type!r} is registered twice; a type takes one function of each kind")
    functions[_json.plain(type)] = function


def _check_type(type: str) -> None:
    if not isinstance(type, str):
        raise TypeError('give the decorator a type, as in @app.handle("order.submit")')


class BaseApp(ABC):
    """A subclass supplies the connection on which a handler runs."""

    def __init__(self, registry: Registry | None = None) -> None:
        self._registry = registry or Registry()
        self._runner = asyncio.Runner()

    def handle(self, type: str) -> Callable[[_H], _H]:
        """Registers a handler, sync or async. `"*"` takes every type that has none of its own.

        It is called with the transaction and a `Message`, and what it returns is the stored result.
        """
        _check_type(type)

        def register(handler: _H) -> _H:
            self._check_handler(handler)
            _add(self._registry.handlers, type, handler)
            return handler

        return register

    def destination(self, type: str, *, raw: bool = False) -> Callable[[_D], _D]:
        """Registers the function of a step that has `call = true`. It must return an `Effect`.

        It is not called with a payload that is not JSON, unless `raw` is set.
        """
        _check_type(type)

        def register(function: _D) -> _D:
            _add(self._registry.destinations, type, (function, raw))
            return function

        return register

    def status(self, type: str) -> Callable[[_S], _S]:
        """Registers a function that finds out what became of an attempt, and returns a `Status`."""
        _check_type(type)

        def register(function: _S) -> _S:
            _add(self._registry.status_functions, type, function)
            return function

        return register

    def run(self) -> None:
        """Serves the worker that has started this program, until that worker stops."""
        with _process.take_pipe() as pipe, pipe.makefile("rb") as requests:
            announcement = {
                "protocol": PROTOCOL,
                "handlers": list(self._registry.handlers),
                "destinations": list(self._registry.destinations),
                "status_functions": list(self._registry.status_functions),
            }
            pipe.sendall(_json.encode(announcement).encode() + b"\n")
            # What was imported stays for good, so the collector need never look at it again.
            gc.freeze()
            for line in requests:
                answer = _process.call(self._answer, _read(line.decode())[0])
                pipe.sendall(_LINES.get(answer["answer"]) or _json.encode(answer).encode() + b"\n")
        self.close()

    def close(self) -> None:
        """Closes the connections and the event loop that the app has opened. `run` does this."""
        self._runner.close()
        self._runner = asyncio.Runner()

    @abstractmethod
    def _transact(self, transaction: Transaction, handler: Handler, message: Message) -> None:
        """Runs the transaction, and in it the handler if it may run."""

    def _check_handler(self, handler: Handler) -> None:  # noqa: B027
        """Raises if this app could not run such a handler."""

    def _call(self, function: Callable[[Any], object], argument: Check) -> object:
        """Calls a destination or a status function."""
        if inspect.iscoroutinefunction(function):
            return self._await(_process.call_async(function, argument))
        returned = _process.call(function, argument)
        if inspect.iscoroutine(returned):
            return self._await(_process.call_async(lambda: returned))
        return returned

    def _await(self, coroutine: Coroutine[Any, Any, _T]) -> _T:
        """One loop lasts for all messages, so that an async client can keep its connections."""
        return self._runner.run(coroutine, context=contextvars.copy_context())

    def _answer(self, request: dict[str, Any]) -> Answer:
        match request["request"]:
            case "handle":
                handler = find(self._registry.handlers, request["type"])
                return self._handle(Transaction(request["ticket"]), handler, _message(request))
            case "check":
                # No handler runs. The one that is passed only decides which connection is checked.
                handler = next(iter(self._registry.handlers.values()))
                check = Transaction(request["ticket"], is_check=True)
                return self._handle(check, handler, Message(id="", sender="", type=""))
            case "call":
                return _answers.of_function(self._attempt(request))
            case "status":
                return _answers.of_function(self._ask_status(request))
            case other:
                raise ValueError(f"version {PROTOCOL} of the protocol has no request {other!r}")

    def _handle(self, transaction: Transaction, handler: Handler, message: Message) -> Answer:
        try:
            self._transact(transaction, handler, message)
        # A handler's sys.exit() is more use as an error with a traceback than as a crash.
        except BaseException as error:
            if not transaction.is_committed:
                return _answers.of_failure(error, transaction, handler)
            _process.log.error(
                "%r was committed, and code that ran after the commit failed: %s",
                message,
                _answers.place(error, handler),
            )
        return {"answer": "committed" if transaction.is_committed else "skipped"}

    def _attempt(self, request: dict[str, Any]) -> Effect:
        function, is_raw = find(self._registry.destinations, request["type"])
        attempt = Attempt(
            **_subject(request),
            number=request["attempt"],
            content_type=request["content_type"],
            body=a2b_base64(request["body"]),
        )
        try:
            _ = is_raw or attempt.payload
        except Invalid as error:
            return Effect.refused(error)
        # The relay kills us at this time. If it is frozen, we must still not act after the lease.
        faulthandler.dump_traceback_later(request["timeout_ms"] / 1000, exit=True, file=2)
        try:
            effect = self._call(function, attempt)
        except Reject as rejection:
            return Effect.rejected(rejection.result)
        except BaseException as error:
            return Effect.unknown(_answers.describe(error, function))
        finally:
            faulthandler.cancel_dump_traceback_later()
        return effect if isinstance(effect, Effect) else Effect.unknown(_wrong(effect, "Effect"))

    def _ask_status(self, request: dict[str, Any]) -> Status:
        function = find(self._registry.status_functions, request["type"])
        try:
            status = self._call(function, Check(**_subject(request)))
        except BaseException as error:
            return Status.unknown(_answers.describe(error, function))
        return status if isinstance(status, Status) else Status.unknown(_wrong(status, "Status"))


def _wrong(returned: object, expected: str) -> str:
    kind = type(returned).__name__
    return f"the function returned {kind}; return an onceward.{expected} to say what happened"


def _subject(request: dict[str, Any]) -> dict[str, Any]:
    return {name: request[name] for name in ("id", "sender", "type", "uuid", "headers")}


def _message(request: dict[str, Any]) -> Message:
    return Message(
        id=request["id"],
        sender=request["sender"],
        type=request["type"],
        attempt=request["attempt"],
        body=a2b_base64(request["body"]),
        headers=request["headers"],
        content_type=request["content_type"],
        correlation_id=request["correlation_id"],
        traceparent=request["traceparent"],
    )
