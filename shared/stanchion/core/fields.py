"""Field types that the wire formats and the configuration share."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, date, datetime
from functools import cache
from typing import Annotated, Protocol, TypeVar
from urllib.parse import urlsplit
from zoneinfo import available_timezones

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    StrictInt,
    StringConstraints,
    WithJsonSchema,
)
from pydantic_core import ErrorDetails

from stanchion.core.clock import iso


class StrictModel(BaseModel):
    """A model that refuses unknown keys, so that a mistyped one is not silently ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True)


def _one_line(text: str) -> str:
    if any(unicodedata.category(character) in ("Cc", "Zl", "Zp") for character in text):
        raise ValueError("must be one line of text, without control characters")
    return unicodedata.normalize("NFC", text)


def _require_date_and_time(value: object) -> object:
    if not isinstance(value, datetime) and not (isinstance(value, str) and ":" in value):
        raise ValueError("must be a date and time with a zone, like 2030-06-01T15:00:00Z")
    return value


def _require_date_format(text: str) -> str:
    """pydantic would read a bare number as seconds since 1970."""
    if text.count("-") != 2:
        raise ValueError("must be a date like 2030-06-01")
    return text


def _in_utc(moment: datetime) -> datetime:
    if moment.tzinfo is None:
        raise ValueError(
            f"has no time zone; write {moment.isoformat()}Z for UTC, or add an offset like -05:00"
        )
    if not datetime(2000, 1, 1, tzinfo=UTC) <= moment < datetime(2201, 1, 1, tzinfo=UTC):
        raise ValueError("must be between the years 2000 and 2200")
    return moment.astimezone(UTC).replace(microsecond=moment.microsecond // 1000 * 1000)


def _web_address(url: str) -> str:
    parts = urlsplit(url)
    # Reading a port that is not a number from 0 to 65535 raises a ValueError of its own.
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or " " in url:
        raise ValueError("must be a whole web address, like https://shop.example.com/pay")
    return url


def _identifier(text: str) -> str:
    if not text.isascii() or not text.replace("-", "").replace("_", "").isalnum():
        raise ValueError("may hold only letters, digits, '-' and '_'")
    return text


_time_zone_names = cache(available_timezones)
"""Listing them opens every file of the time zone database."""


def _time_zone(name: str) -> str:
    if name not in _time_zone_names():
        raise ValueError('must be the IANA name of a time zone, like "America/New_York"')
    return name


def _color(text: str) -> str:
    if not re.fullmatch("#([0-9A-Fa-f]{3}){1,2}", text):
        raise ValueError('must be a colour in hex, like "#0f766e"')
    digits = text[1:].lower()
    return "#" + (digits if len(digits) == 6 else "".join(2 * digit for digit in digits))


def _logo_path(text: str) -> str:
    if not re.fullmatch(r"/logos/[0-9a-f]{32}\.(svg|png|jpg|webp)", text):
        raise ValueError("must be the /logos/ path of a logo that `stanchion apply` has stored")
    return text


class _HasId(Protocol):
    @property
    def id(self) -> str: ...


Items = TypeVar("Items", bound=Sequence[_HasId])


def distinct_ids(items: Items) -> Items:
    for item_id, count in Counter(item.id for item in items).items():
        if count > 1:
            raise ValueError(f"has the id {item_id!r} twice; give each its own id")
    return items


SingleLine = Annotated[str, StringConstraints(strip_whitespace=True), AfterValidator(_one_line)]
Name = Annotated[SingleLine, Field(min_length=1, max_length=200)]
Id = Annotated[str, Field(min_length=1, max_length=64), AfterValidator(_identifier)]
Url = Annotated[SingleLine, Field(max_length=2000), AfterValidator(_web_address)]
Minutes = Annotated[StrictInt, Field(ge=1, le=24 * 60)]
ShortText = Annotated[SingleLine, Field(max_length=500)]
Day = Annotated[date, BeforeValidator(_require_date_format)]
TimeZone = Annotated[SingleLine, AfterValidator(_time_zone)]
Color = Annotated[SingleLine, AfterValidator(_color)]
LogoPath = Annotated[SingleLine, AfterValidator(_logo_path)]
Timestamp = Annotated[
    datetime,
    PlainSerializer(iso, when_used="json"),
    WithJsonSchema({"type": "string", "format": "date-time"}),
]
"""A time that we write: UTC, with milliseconds and `Z`."""
AwareTime = Annotated[Timestamp, BeforeValidator(_require_date_and_time), AfterValidator(_in_utc)]
"""A time in a request or the configuration, which must name its zone."""


def validation_message(error: ErrorDetails) -> str:
    """What pydantic found wrong, without the value, which may be huge or private."""
    return error["msg"].removeprefix("Value error, ")


_PLAIN_MESSAGES = {
    "missing": "is missing; add it",
    "bool_type": "must be true or false",
    "int_type": "must be a whole number",
    "greater_than_equal": "must be at least {ge}",
    "less_than_equal": "must be at most {le}",
    "string_too_short": "must not be empty",
    "too_short": "must not be empty",
    "string_too_long": "is too long; the limit is {max_length}",
    "too_long": "is too long; the limit is {max_length}",
}


def plain_message(error: ErrorDetails) -> str:
    """Like `validation_message`, for a person. It reads on from the name of the field."""
    if message := _PLAIN_MESSAGES.get(error["type"]):
        return message.format_map(error.get("ctx", {}))
    return validation_message(error)
