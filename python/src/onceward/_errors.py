"""The exceptions with which a handler ends, and those that enqueueing raises."""

from datetime import timedelta


class Reject(Exception):
    """The business says no. This is final, and the sender gets `result`, as JSON."""

    def __init__(self, result: object = "rejected") -> None:
        super().__init__(result)
        self.result = result


class RetryLater(Exception):
    """It may work later. The next attempt waits at least `wait`, a timedelta or seconds."""

    def __init__(self, why: str = "retry later", wait: timedelta | float | None = None) -> None:
        super().__init__(why)
        self.wait = to_timedelta(wait)


class Invalid(Exception):
    """The message is at fault. It is parked for a person."""


class Conflict(Exception):
    """The ID was enqueued before, with another type or payload. The transaction is aborted."""


class InvalidOperation(ValueError):
    """A field of the operation is missing or past its limit. The transaction is aborted."""


def to_timedelta(span: timedelta | float | None) -> timedelta | None:
    return span if span is None or isinstance(span, timedelta) else timedelta(seconds=span)
