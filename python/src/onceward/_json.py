"""How payloads and results are written as JSON, and read."""

import dataclasses
import json
from datetime import date, time
from decimal import Decimal
from typing import Any, TypeVar
from uuid import UUID

from onceward._errors import Invalid

_T = TypeVar("_T")


def _simplify(value: object) -> object:
    # An amount becomes a string, because most readers would round it as a number.
    if isinstance(value, Decimal) and not value.is_finite():
        raise ValueError("a Decimal that is NaN or infinite has no JSON form")
    if isinstance(value, Decimal | UUID):
        return str(value)
    if isinstance(value, date | time):
        return value.isoformat()
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    raise TypeError(f"a {type(value).__name__} has no JSON form; convert it to a dict or a string")


# A repeat of an operation must have the same bytes, so nothing here may change in a later release.
encode = json.JSONEncoder(
    sort_keys=True, separators=(",", ":"), allow_nan=False, default=_simplify
).encode


def plain(text: _T) -> _T | str:
    """The characters of a string, for which a subclass such as a `(str, Enum)` prints its name."""
    return str.__str__(text) if isinstance(text, str) else text


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")


_decode = json.JSONDecoder(parse_constant=_refuse_constant).decode


def decode_payload(body: bytes) -> Any:
    try:
        return _decode(body.decode("utf-8").removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise Invalid(
            f"the payload is not JSON in UTF-8 ({error}); have the publisher send that, or read the"
            " bytes from .body"
        ) from error
