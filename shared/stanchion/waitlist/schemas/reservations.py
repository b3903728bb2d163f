"""Requests about reservations."""

import re
from dataclasses import replace
from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from stanchion.access.rules.idempotency import IdempotentRequest
from stanchion.access.schemas import IdempotencyKey
from stanchion.core.fields import Day, Id, Name, StrictModel
from stanchion.waitlist.rules.entry import Guest
from stanchion.waitlist.rules.reservation import Reservation
from stanchion.waitlist.rules.reservation_edits import NewReservation, ReservationEdit
from stanchion.waitlist.schemas.requests import (
    Area,
    EditGuestRequest,
    LastName,
    Notes,
    OptionalPhone,
    PartySize,
    TableIds,
)
from stanchion.web.developer import PageSize


def _require_date_and_time(value: object) -> str:
    """pydantic would read a number as seconds since 1970, and a bare date as its midnight."""
    if not isinstance(value, str) or not re.match(r"\s*\d{4}-\d\d-\d\d.\d\d:\d\d", value):
        raise ValueError("must be a date and time, like 2030-06-01T19:30")
    return value.strip()


def _require_usual_year(day: date) -> date:
    if not 2000 <= day.year <= 2200:
        raise ValueError("must be between the years 2000 and 2200")
    return day


StartsAt = Annotated[
    datetime,
    BeforeValidator(_require_date_and_time),
    AfterValidator(_require_usual_year),
    AfterValidator(lambda moment: moment.replace(microsecond=0)),
    Field(description="Without an offset, it is the location's local time."),
]
BookDay = Annotated[Day, AfterValidator(_require_usual_year)]


class BookQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    day: BookDay | None = None
    limit: PageSize = 50
    starting_after: Id | None = None


class ReservationGuest(StrictModel):
    first_name: Name
    last_name: LastName = None
    phone: OptionalPhone = None


class CreateReservationRequest(StrictModel):
    party_size: PartySize
    starts_at: StartsAt
    guest: ReservationGuest
    table_ids: TableIds | None = Field(None, description="They are chosen, unless given.")
    area: Area = None
    notes: Notes = None
    idempotency_key: IdempotencyKey | None = None

    def to_new(self) -> NewReservation:
        return NewReservation(
            party_size=self.party_size,
            starts_at=self.starts_at,
            guest=Guest(**dict(self.guest)),
            area=self.area,
            notes=self.notes,
            table_ids=self.table_ids or (),
        )

    def to_idempotent(self, owner: str, location_id: str) -> IdempotentRequest | None:
        body = self.model_dump(mode="json", exclude_none=True)
        return IdempotentRequest.of(owner, self.idempotency_key, "reservation", location_id, body)


class EditReservationRequest(StrictModel):
    """What is left out stays. A null clears the area, the notes, the last name or the phone."""

    party_size: PartySize | None = None
    starts_at: StartsAt | None = None
    guest: EditGuestRequest = EditGuestRequest()
    table_ids: TableIds | None = Field(None, description="Null or empty has them chosen again.")
    area: Area = None
    notes: Notes = None
    status: Literal["booked"] | None = Field(
        None, description="Puts back a reservation that was cancelled or marked a no-show."
    )

    def to_edit(self) -> ReservationEdit:
        return ReservationEdit(
            change_details=self._change_details,
            starts_at=self.starts_at,
            table_ids=self.table_ids or () if "table_ids" in self.model_fields_set else None,
            puts_back=self.status is not None,
        )

    def _change_details(self, reservation: Reservation) -> Reservation:
        return replace(
            reservation,
            party_size=self.party_size or reservation.party_size,
            guest=self.guest.apply_to(reservation.guest),
            area=self.area if "area" in self.model_fields_set else reservation.area,
            notes=self.notes if "notes" in self.model_fields_set else reservation.notes,
        )


class SeatReservationRequest(StrictModel):
    table_ids: TableIds = Field((), description="Else its own, or others if those are not ready.")
