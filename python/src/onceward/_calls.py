"""What a function destination and its status function get, and what they answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from typing import Any, Self

from onceward import _json
from onceward._errors import to_timedelta


@dataclass(frozen=True, kw_only=True)
class Check:
    """A question about an operation whose outcome is unknown."""

    id: str
    sender: str
    type: str
    uuid: str
    """A UUID that is the same on every attempt, for a provider that takes no other key."""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)

    @property
    def key(self) -> str:
        """The idempotency key to give the provider. It is the operation's ID."""
        return self.id


@dataclass(frozen=True, kw_only=True)
class Attempt(Check):
    """One attempt at an operation."""

    number: int
    """The number of this attempt, from 1."""
    content_type: str
    body: bytes = field(repr=False)
    """The payload exactly as it was enqueued, which is what a signature must cover."""

    @cached_property
    def payload(self) -> Any:
        """The body, decoded from JSON."""
        return _json.decode_payload(self.body)


@dataclass(frozen=True)
class Effect:
    """What a function knows about the attempt that it has just made.

    Every answer but `unknown` is taken as proof. An exception counts as `unknown`.
    """

    kind: str
    result: object = field(default=None, repr=False)
    error: str | None = field(default=None, repr=False)
    retry_after: timedelta | None = None
    is_conclusive: bool = False

    @classmethod
    def applied(cls, result: object = None) -> Self:
        """It has taken effect. The delivery is completed, with this result."""
        return cls("applied", result)

    @classmethod
    def rejected(cls, result: object, *, conclusive: bool = False) -> Self:
        """The provider has declined it for a business reason.

        `conclusive` says that this holds for every attempt with this key, so that it is believed
        even while an earlier attempt is in doubt.
        """
        result = str(result) if isinstance(result, BaseException) else result
        return cls("rejected", result, is_conclusive=conclusive)

    @classmethod
    def not_applied(cls, error: object, *, retry_after: timedelta | float | None = None) -> Self:
        """This attempt has certainly had no effect, and a later one may succeed."""
        return cls("not_applied", error=str(error), retry_after=to_timedelta(retry_after))

    @classmethod
    def refused(cls, error: object) -> Self:
        """This attempt has certainly had no effect, and a repeat would have none either."""
        return cls("refused", error=str(error))

    @classmethod
    def unknown(cls, error: object, *, retry_after: timedelta | float | None = None) -> Self:
        """It may or may not have taken effect. The step's replay rule decides what follows."""
        return cls("unknown", error=str(error), retry_after=to_timedelta(retry_after))


@dataclass(frozen=True)
class Status:
    """What a status function has found out. An exception counts as `unknown`."""

    kind: str
    result: object = field(default=None, repr=False)
    error: str | None = field(default=None, repr=False)

    @classmethod
    def applied(cls, result: object = None) -> Self:
        """It has taken effect. The delivery is completed, with this result."""
        return cls("applied", result)

    @classmethod
    def in_progress(cls) -> Self:
        """The provider is still working on it. The relay asks again later."""
        return cls("in_progress")

    @classmethod
    def absent(cls) -> Self:
        """The provider has no trace of it."""
        return cls("absent")

    @classmethod
    def unknown(cls, error: object) -> Self:
        """The provider could not be asked. The relay asks again later."""
        return cls("unknown", error=str(error))
