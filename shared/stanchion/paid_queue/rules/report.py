"""What became of the tickets that joined a queue on one day, and of their holds."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from zoneinfo import ZoneInfo

from stanchion.core.errors import InvalidRequest
from stanchion.paid_queue.rules.ticket import Status, Ticket

LAST_DAY = date(2200, 12, 31)


class Outcome(StrEnum):
    OPEN = "open"
    SERVED = "served"
    LEFT = "left"
    CANCELLED = "cancelled"
    NO_SHOW = "no-show"
    TIMED_OUT = "timed-out"


class Hold(StrEnum):
    HELD = "held"
    RETURNED = "returned"
    OWED = "owed"
    KEPT = "kept"


_OUTCOME_OF = {
    Status.WAITING: Outcome.OPEN,
    Status.CALLED: Outcome.OPEN,
    Status.SERVED: Outcome.SERVED,
    Status.LEFT: Outcome.LEFT,
    Status.NO_SHOW: Outcome.NO_SHOW,
    Status.REFUNDED: Outcome.TIMED_OUT,
}


@dataclass(frozen=True)
class Visit:
    ticket: Ticket
    is_refund_paid: bool

    @property
    def outcome(self) -> Outcome:
        ticket = self.ticket
        return Outcome.CANCELLED if ticket.removed_by_staff else _OUTCOME_OF[ticket.status]

    @property
    def hold(self) -> Hold | None:
        if self.ticket.payment is None:
            return None
        if self.ticket.is_refunded:
            return Hold.RETURNED if self.is_refund_paid else Hold.OWED
        return Hold.HELD if self.ticket.is_open else Hold.KEPT

    @property
    def waited_minutes(self) -> float | None:
        """Until its turn came, which is unknown for one that left first or is still waiting."""
        turn = self.ticket.called_at or self.ticket.served_at
        return (turn - self.ticket.joined_at) / timedelta(minutes=1) if turn else None


@dataclass(frozen=True, kw_only=True)
class DayReport:
    queue_id: str
    day: date
    zone: ZoneInfo
    visits: list[Visit]

    def count(self, outcome: Outcome) -> int:
        return sum(visit.outcome is outcome for visit in self.visits)

    def amounts(self, *holds: Hold) -> list[int]:
        return [visit.ticket.amount for visit in self.visits if visit.hold in holds]


def day_bounds(day: date, zone: ZoneInfo, kept_since: datetime) -> tuple[datetime, datetime]:
    """Refuses a day of which some tickets may be gone, since part would pass for the whole."""
    first_day = kept_since.astimezone(zone).date() + timedelta(days=1)
    if day < first_day:
        raise InvalidRequest(f"day: tickets from before {first_day} are no longer kept")
    if day > LAST_DAY:
        raise InvalidRequest(f"day: must not be after {LAST_DAY}")
    return _midnight(day, zone), _midnight(day + timedelta(days=1), zone)


def _midnight(day: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(day, time(), zone).astimezone(UTC)
