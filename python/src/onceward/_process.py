"""Keeps what a handler starts from outliving it: forked children, and asyncio tasks."""

import asyncio
import io
import logging
import os
import signal
import socket
import sys
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeVar

_T = TypeVar("_T")
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

log = logging.getLogger("onceward")


def call(function: Callable[..., _T], *arguments: object) -> _T:
    """Calls the application's code. A child that it forks ends here, and never returns."""
    pid = os.getpid()
    try:
        returned = function(*arguments)
    except BaseException as error:
        exit_if_forked(pid, error)
        raise
    exit_if_forked(pid)
    return returned


async def call_async(function: Callable[..., Awaitable[_T]], *arguments: object) -> _T:
    """Like `call`, and it also ends the tasks that the code has left running."""
    pid, earlier = os.getpid(), asyncio.all_tasks()
    try:
        returned = await function(*arguments)
        exit_if_forked(pid)
        return returned
    except BaseException as error:
        exit_if_forked(pid, error)
        raise
    finally:
        # A task may start another while it is being cancelled.
        while left := asyncio.all_tasks() - earlier:
            log.warning(
                "%s left tasks running (%d), which are cancelled; await each task that it starts",
                getattr(function, "__qualname__", "a function"),
                len(left),
            )
            for task in left:
                task.cancel()
            await asyncio.gather(*left, return_exceptions=True)


def exit_if_forked(pid: int, error: BaseException | None = None) -> None:
    """A child shares its parent's connections, so it must end without any cleaning up."""
    if os.getpid() == pid:
        return
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):
            stream.flush()
    status = error.code if isinstance(error, SystemExit) else error
    os._exit(status & 0xFF if isinstance(status, int) else int(status is not None))


def take_pipe() -> socket.socket:
    """Moves the pipe away from standard input, where a handler or its child could read it."""
    if "ONCEWARD_APP_PROTOCOL" not in os.environ:
        raise SystemExit(
            "This program is run by `onceward consume` or `onceward relay`. Put its command under"
            " [app] in onceward.toml, and start one of those."
        )
    pipe = socket.socket(fileno=os.dup(0))
    # The application may have given every new socket a timeout.
    pipe.settimeout(None)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    _ignore_stop_signals()
    # What a handler has printed must not be lost when its process is killed.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    return pipe


def _ignore(*_: object) -> None:
    """A function, unlike SIG_IGN, is not inherited by the programs that a handler runs."""


def _ignore_stop_signals() -> None:
    """A supervisor may signal all of a service's processes, and the worker needs us to drain.

    A forked child gets the earlier handlers back, or `multiprocessing` could not terminate it.
    """
    earlier: dict[int, Any] = {it: signal.signal(it, _ignore) for it in _STOP_SIGNALS}
    forking = threading.local()

    # A signal that reached the child before its handlers are back would be lost.
    def hold_signals() -> None:
        forking.mask = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)

    def release_signals() -> None:
        signal.pthread_sigmask(signal.SIG_SETMASK, forking.mask)

    def restore_handlers() -> None:
        for number, handler in earlier.items():
            if signal.getsignal(number) is _ignore:
                signal.signal(number, handler or signal.SIG_DFL)
        release_signals()

    os.register_at_fork(
        before=hold_signals, after_in_parent=release_signals, after_in_child=restore_handlers
    )
