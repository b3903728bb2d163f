"""A restaurant, and its service days."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from functools import lru_cache
from zoneinfo import ZoneInfo

from stanchion.access.rules.apps import App, Environment
from stanchion.core.errors import InvalidRequest, Refusal
from stanchion.core.folding import folded
from stanchion.core.records import Record
from stanchion.delivery.rules.notices import SourceLocation
from stanchion.delivery.rules.texts import TextChannel
from stanchion.hours.openable import Openable
from stanchion.hours.openings import OpenState
from stanchion.waitlist.errors import (
    BookingsNotEnabled,
    IllegalTransition,
    LocationNotFound,
    LocationRetired,
    ManagedElsewhere,
    TableNotFound,
)
from stanchion.words.wording import Link, Words

_AT_ONCE = datetime.fromtimestamp(0, UTC)


class Language(StrEnum):
    ENGLISH = "en"
    SPANISH = "es"
    GERMAN = "de"
    FRENCH = "fr"
    PORTUGUESE = "pt"


@dataclass(frozen=True, kw_only=True)
class Table:
    id: str
    seats: int
    min_seats: int = 1
    area: str | None = None
    retired: bool = False


@dataclass(frozen=True)
class ServiceDay:
    """From one close-out to the next, so that a night is not split at midnight."""

    day: date
    ends_at: datetime

    def has_ended(self, now: datetime) -> bool:
        return now >= self.ends_at

    def require_not_ended(self, now: datetime) -> None:
        if self.has_ended(now):
            raise IllegalTransition("That service day has been closed out.")


@dataclass(frozen=True, kw_only=True)
class ListedLocation(Record):
    """Locations have a partition each, so this is how they are found without their ids."""

    id: str


@dataclass(frozen=True, kw_only=True)
class Location(Openable):
    id: str
    name: str
    color: str | None = None
    logo: str | None = None
    links: tuple[Link, ...] = ()
    words: Words = field(default_factory=dict)
    environment: Environment
    timezone: str
    country: str
    language: Language
    clear_on_close: bool = False
    to_clear: tuple[str, ...] = ()
    """The entries that a closing has yet to take off the list."""
    response_window_minutes: int
    turn_minutes: int
    close_out_hour: int
    guest_messaging: bool
    sending_number: str | None
    sender_name: str | None = None
    text_channel: TextChannel = TextChannel.SNS
    texts: dict[str, dict[str, str]] = field(default_factory=dict)
    """The location's own wording, by language and then by kind of text."""
    text_on_join: bool
    text_on_expiry: bool = False
    acknowledge_replies: bool = False
    public_join: bool
    public_join_countries: tuple[str, ...]
    max_places_per_address: int | None = None
    refuse_duplicate_phones: bool = False
    bookings_enabled: bool
    managed_by: str | None
    tables: tuple[Table, ...]
    combinations: tuple[tuple[str, ...], ...] = ()
    """The ids of tables that can be pushed together."""
    retired: bool = False

    @property
    def sends_real_texts(self) -> bool:
        """A test location's texts are recorded, and never sent."""
        return self.environment is Environment.LIVE

    @property
    def due_at(self) -> datetime | None:
        if self.retired:
            return None
        return _AT_ONCE if self.to_clear else self.check_at

    def state_at(self, now: datetime) -> OpenState:
        return self.open_state(self.timezone, now)

    @property
    def has_waitlist(self) -> bool:
        return self.bookings_enabled and not self.managed_by

    @property
    def tables_in_service(self) -> list[Table]:
        return [table for table in self.tables if not table.retired]

    @property
    def areas(self) -> list[str]:
        return list(dict.fromkeys(table.area for table in self.tables_in_service if table.area))

    def find_area(self, typed: str) -> str | None:
        """The area's name as it is configured, whatever the case, spaces and accents of `typed`."""
        key = area_key(typed)
        return next((area for area in self.areas if area_key(area) == key), None)

    def area(self, typed: str) -> str:
        if area := self.find_area(typed):
            return area
        if not self.areas:
            raise InvalidRequest("area: this location has no areas")
        raise InvalidRequest(f"area: must be one of {', '.join(self.areas)}")

    def wanted_area(self, typed: str | None) -> str | None:
        """The area that a party asks for. A location without areas ignores the wish."""
        return self.area(typed) if typed and self.areas else None

    @property
    def has_own_sender(self) -> bool:
        return self.text_channel is TextChannel.WEBHOOK

    @property
    def origin(self) -> SourceLocation:
        return SourceLocation(self.id, self.environment)

    def service_day(self, now: datetime) -> ServiceDay:
        day = now.astimezone(ZoneInfo(self.timezone)).date()
        if now < self._close_out_on(day):
            day -= timedelta(days=1)
        return ServiceDay(day, self._close_out_on(day + timedelta(days=1)))

    def span_of(self, day: date) -> tuple[datetime, datetime]:
        """When a service day starts, and when the next does."""
        return self._close_out_on(day), self._close_out_on(day + timedelta(days=1))

    def table(self, table_id: str) -> Table:
        for table in self.tables:
            if table.id == table_id:
                return table
        raise TableNotFound

    def require_usable_by(self, app: App) -> None:
        app.require_environment(self.environment, "location")
        self._require_waitlist()

    def require_not_retired(self) -> None:
        if self.retired:
            raise LocationRetired

    @property
    def door_countries(self) -> tuple[str, ...]:
        """Where the number of a guest who joins at the door may be."""
        return self.public_join_countries or (self.country,)

    @property
    def is_public(self) -> bool:
        with suppress(Refusal):
            self.require_public_join()
            return True
        return False

    def require_public_join(self) -> None:
        if not self.public_join:
            raise LocationNotFound
        self.require_not_retired()
        self._require_waitlist()

    def _require_waitlist(self) -> None:
        if not self.bookings_enabled:
            raise BookingsNotEnabled
        if self.managed_by:
            raise ManagedElsewhere

    def _close_out_on(self, day: date) -> datetime:
        """If a clock change repeats the hour, the first counts. If it skips it, the next does."""
        local = datetime.combine(day, time(self.close_out_hour), ZoneInfo(self.timezone))
        return local.astimezone(UTC)


@lru_cache(maxsize=1024)
def area_key(name: str) -> str:
    """Equal for all spellings of one area."""
    return "".join(folded(name).replace("-", " ").replace("_", " ").split())


def locations_listed_for(
    app: App, granted: Iterable[Location], *, with_retired: bool = False
) -> list[Location]:
    """The locations in the app's environment, in the order in which they were granted."""
    usable = (each for each in granted if app.may_use(each.environment))
    listed = (each for each in usable if with_retired or not each.retired)
    return sorted(listed, key=lambda location: app.locations.index(location.id))
