"""Responses to guests. Links get forwarded, so these hold no phone number and no host's notes."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from stanchion.core.fields import Timestamp
from stanchion.hours.payloads import ClosesAt, OpensAt
from stanchion.waitlist.payloads import Quote
from stanchion.waitlist.rules.entry import Status
from stanchion.waitlist.rules.location import Language, Location
from stanchion.waitlist.rules.quotes import Estimate
from stanchion.waitlist.rules.snapshot import GuestView
from stanchion.web.wording import WordedResponse


class PublicLocation(WordedResponse):
    object: Literal["public_location"] = "public_location"
    id: str
    name: str
    color: str | None
    logo: str | None
    open: bool
    opens_at: OpensAt
    closes_at: ClosesAt
    timezone: str
    country: str
    areas: list[str]
    language: Language

    @classmethod
    def of(cls, location: Location, now: datetime) -> "PublicLocation":
        state = location.state_at(now)
        return cls(
            id=location.id,
            name=location.name,
            color=location.color,
            logo=location.logo,
            open=state.open,
            opens_at=state.opens_at,
            closes_at=state.closes_at,
            timezone=location.timezone,
            country=location.country,
            areas=location.areas,
            language=location.language,
        )


class Door(PublicLocation):
    server_time: Timestamp

    @classmethod
    def of(cls, location: Location, now: datetime) -> "Door":
        return cls(**dict(PublicLocation.of(location, now)), server_time=now)


class PublicEstimate(BaseModel):
    object: Literal["public_estimate"] = "public_estimate"
    location: PublicLocation
    party_size: int
    wait_minutes: Quote

    @classmethod
    def of(
        cls, location: Location, party_size: int, estimate: Estimate, now: datetime
    ) -> "PublicEstimate":
        return cls(
            location=PublicLocation.of(location, now),
            party_size=party_size,
            wait_minutes=Quote.of(estimate.wait),
        )


class GuestEntry(WordedResponse):
    object: Literal["guest_entry"] = "guest_entry"
    location: PublicLocation
    first_name: str
    party_size: int
    area: str | None
    language: Language
    status: Status
    cleared: bool = Field(description="Whether it was removed because the list closed.")
    position: int | None
    quoted_wait: Quote | None
    remaining_wait: Quote | None = Field(description="Minutes from now, while waiting.")
    guest_url: str
    created_at: Timestamp
    expires_at: Timestamp | None
    server_time: Timestamp

    @classmethod
    def of(cls, view: GuestView) -> "GuestEntry":
        entry = view.entry
        return cls(
            location=PublicLocation.of(view.location, view.now),
            first_name=entry.guest.first_name,
            party_size=entry.party_size,
            area=entry.area,
            language=entry.language,
            status=entry.status,
            cleared=entry.was_cleared,
            position=view.position,
            quoted_wait=Quote.of(entry.quote) if entry.quote else None,
            remaining_wait=Quote.of(view.remaining_wait) if view.remaining_wait else None,
            guest_url=entry.guest_url,
            created_at=entry.created_at,
            expires_at=entry.deadline_for_guest(view.text, view.now),
            server_time=view.now,
        )
