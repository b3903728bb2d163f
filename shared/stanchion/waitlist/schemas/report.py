"""A report of service days, as JSON and as a spreadsheet."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field

from stanchion.core.errors import InvalidRequest
from stanchion.core.fields import Timestamp
from stanchion.core.spreadsheet import as_csv
from stanchion.waitlist.rules.entry import Entry, Guest, Status
from stanchion.waitlist.rules.floor import Booking
from stanchion.waitlist.rules.report import (
    Report,
    Tally,
    compare_with_quote,
    outcome_of,
    turn_minutes_of,
)
from stanchion.waitlist.rules.reservation import Reservation
from stanchion.web.responses import fits_one_answer


class ReportRow(BaseModel):
    """One party. Summing `covers`, `walk_away` and `no_show` gives the totals."""

    # These are the spreadsheet's columns, in order, so a further one goes last.
    arrived_at: Timestamp
    name: str
    party_size: int
    outcome: str
    covers: int = 0
    walk_away: int = 0
    no_show: int = 0
    quoted_min: int | None = None
    quoted_max: int | None = None
    waited_minutes: float | None = None
    against_quote: str | None = None
    quoted_likely: int | None = None
    location_id: str
    service_day: date
    table_ids: tuple[str, ...]
    source: str = Field(description="An entry's `source`, or else its booking's `channel`.")
    turn_minutes: float | None = Field(description="From seating until a host freed the table.")

    @classmethod
    def of_entry(cls, entry: Entry, booking: Booking | None) -> "ReportRow":
        quote = entry.quote_from_joining
        return cls(
            arrived_at=entry.created_at,
            name=_full_name(entry.guest),
            party_size=entry.party_size,
            outcome=outcome_of(entry),
            covers=entry.party_size if entry.status is Status.SEATED else 0,
            walk_away=int(entry.status is Status.REMOVED_BY_GUEST),
            no_show=int(entry.status is Status.EXPIRED),
            quoted_min=quote.min if quote else None,
            quoted_max=quote.max if quote else None,
            quoted_likely=quote.likely_or_midpoint if quote else None,
            waited_minutes=None if entry.is_active else round(entry.minutes_in_line, 1),
            against_quote=compare_with_quote(entry),
            location_id=entry.location_id,
            service_day=entry.service_day.day,
            table_ids=booking.table_ids if booking else (),
            source=entry.source,
            turn_minutes=turn_minutes_of(booking) if booking else None,
        )

    @classmethod
    def of_booking(cls, booking: Booking) -> "ReportRow":
        """A party that was never in line."""
        return cls(
            arrived_at=booking.seated_at,
            name=_full_name(booking.guest),
            party_size=booking.party_size,
            outcome="seated" if booking.reservation_id else "walked_in",
            covers=booking.party_size,
            location_id=booking.location_id,
            service_day=booking.service_day.day,
            table_ids=booking.table_ids,
            source=booking.channel,
            turn_minutes=turn_minutes_of(booking),
        )

    @classmethod
    def of_missed_reservation(cls, reservation: Reservation, service_day: date) -> "ReportRow":
        return cls(
            arrived_at=reservation.starts_at,
            name=_full_name(reservation.guest),
            party_size=reservation.party_size,
            outcome=reservation.status,
            no_show=1,
            location_id=reservation.location_id,
            service_day=service_day,
            table_ids=(),
            source="reservation",
            turn_minutes=None,
        )


class ReportTotals(BaseModel):
    covers: int
    parties_seated: int
    walk_aways: int = Field(description="Parties that left the line themselves.")
    no_shows: int = Field(
        description="Parties that did not come when called, or for a reservation."
    )
    removed_by_venue: int
    mean_quoted_minutes: float | None = Field(description="Of the seated parties' midpoints.")
    mean_likely_minutes: float | None = Field(description="Of their quotes' `likely`.")
    mean_waited_minutes: float | None
    mean_turn_minutes: float | None
    under_quote: int
    within_quote: int
    over_quote: int


class DayTotals(ReportTotals):
    service_day: date


class HourTotals(ReportTotals):
    hour: int = Field(description="The local hour, from 0 to 23, in which the parties arrived.")


class ServiceReport(ReportTotals):
    object: Literal["service_report"] = "service_report"
    location_id: str
    service_day: date = Field(description="The first, if there are several.")
    first_day: date = Field(serialization_alias="from")
    last_day: date = Field(serialization_alias="to")
    timezone: str
    expired_days: list[date] = Field(description="Past retention, and so in none of the figures.")
    by_day: list[DayTotals] = Field(description="Every day that has not expired.")
    by_hour: list[HourTotals] = Field(description="Each hour in which anyone arrived, on any day.")
    parties: list[ReportRow]

    @classmethod
    def of(cls, report: Report) -> "ServiceReport":
        answer = cls(
            **_totals(report.total),
            location_id=report.location.id,
            service_day=report.days[0],
            first_day=report.days[0],
            last_day=report.days[-1],
            timezone=report.location.timezone,
            expired_days=report.expired_days,
            by_day=[DayTotals(service_day=d, **_totals(t)) for d, t in report.by_day().items()],
            by_hour=[HourTotals(hour=h, **_totals(t)) for h, t in report.by_hour().items()],
            parties=_rows(report),
        )
        _require_returnable(answer.model_dump_json())
        return answer


def report_csv(reports: Sequence[Report]) -> str:
    """One row for each party, location after location, each in its own time zone."""
    rows = (cells for report in reports for cells in _local_rows(report))
    text = as_csv(list(ReportRow.model_fields), rows)
    _require_returnable(text)
    return text


def _totals(tally: Tally) -> dict[str, Any]:
    return {
        "covers": tally.covers,
        "parties_seated": len(tally.bookings),
        "walk_aways": tally.count(Status.REMOVED_BY_GUEST),
        "no_shows": tally.no_shows,
        "removed_by_venue": tally.count(Status.REMOVED_BY_VENUE),
        "mean_quoted_minutes": tally.mean_quote,
        "mean_likely_minutes": tally.mean_likely,
        "mean_waited_minutes": tally.mean_wait,
        "mean_turn_minutes": tally.mean_turn,
        "under_quote": tally.count_against_quote("under"),
        "within_quote": tally.count_against_quote("within"),
        "over_quote": tally.count_against_quote("over"),
    }


def _rows(report: Report) -> list[ReportRow]:
    tally = report.total
    bookings = {booking.id: booking for booking in tally.bookings}
    rows = [ReportRow.of_entry(each, bookings.get(each.booking_id or "")) for each in tally.entries]
    rows += [ReportRow.of_booking(each) for each in tally.bookings if each.entry_id is None]
    rows += [
        ReportRow.of_missed_reservation(e, report.day_of(e)) for e in tally.missed_reservations
    ]
    return sorted(rows, key=lambda row: row.arrived_at)


def _local_rows(report: Report) -> Iterator[list[object]]:
    zone = ZoneInfo(report.location.timezone)
    for row in _rows(report):
        cells = dict(row)
        cells["arrived_at"] = row.arrived_at.astimezone(zone).isoformat(" ", "minutes")
        cells["table_ids"] = "+".join(row.table_ids)
        yield list(cells.values())


def _require_returnable(body: str) -> None:
    """Few enough parties can still be too many bytes, if their names are very long."""
    if not fits_one_answer(body):
        raise InvalidRequest("That report is over 6 MB. Ask for fewer days or locations.")


def _full_name(guest: Guest | None) -> str:
    return " ".join(filter(None, (guest.first_name, guest.last_name))) if guest else ""
