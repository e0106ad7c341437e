"""A message, as a handler sees it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from onceward import _json

_MAX_ID_BYTES = 255


@dataclass(frozen=True, kw_only=True)
class Message:
    """One operation. Its repr leaves out the payload and headers, which do not belong in logs."""

    id: str
    """The operation's ID, which is unique for its sender."""
    sender: str
    """The service that sent it. It is empty if the publisher did not name itself."""
    type: str
    attempt: int | None = None
    """The number of the sender's attempt, from 1. Other publishers do not number theirs."""
    body: bytes = field(default=b"", repr=False)
    """The payload exactly as it was sent, without any envelope of another framework."""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    content_type: str | None = None
    correlation_id: str | None = None
    traceparent: str | None = None
    """The W3C trace context of the consumer's span, for the handler's own spans to continue."""

    @cached_property
    def payload(self) -> Any:
        """The body, decoded from JSON. This raises `Invalid` if it is not JSON."""
        return _json.decode_payload(self.body)

    def derive_id(self, purpose: str) -> str:
        """An ID for a follow-up, which is the same however often the handler runs.

        It is `sender/id/purpose`, shortened with a hash if that is too long, exactly as in Rust.
        """
        whole = f"{self.sender}/{self.id}/{_json.plain(purpose)}".encode()
        if len(whole) <= _MAX_ID_BYTES:
            return whole.decode()
        digest = hashlib.sha256(whole).hexdigest()
        return whole[: _MAX_ID_BYTES - len(digest) - 1].decode(errors="ignore") + "~" + digest
