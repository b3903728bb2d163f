"""Who is in a queue. It is one record, so a queue's joins and calls happen in one order."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import chain, count

from stanchion.core.records import Record
from stanchion.paid_queue.rules.line_entries import LineEntries, LineEntry
from stanchion.paid_queue.rules.servers import Servers
from stanchion.paid_queue.rules.ticket import Status, Ticket

MAX_TICKET_NUMBER = 999
ADDRESS_DIGEST_LENGTH = 8
"""Enough to tell a line's addresses apart, while the line stays small."""


@dataclass(frozen=True, kw_only=True)
class Reservation:
    """Space kept for a payment that is being settled. It is no ticket, so it cannot be called."""

    charge_id: str
    until: datetime


@dataclass(frozen=True, kw_only=True)
class Line(Record):
    queue_id: str
    spots: LineEntries = ()
    reservations: tuple[Reservation, ...] = ()
    last_sequence: int = 0
    last_number: int = 0
    servers: Servers = field(default_factory=Servers)
    """Kept whatever the queue's `eta`, so that live quotes are right as soon as they are on."""
    is_indexed: bool = False
    """Whether its tickets have been listed by day from the first, and so need no migration."""
    retired: bool = False
    """A copy of the queue's, because the line's version is all that a join's commit checks."""

    @property
    def waiting(self) -> list[LineEntry]:
        return [entry for entry in self.spots if not entry.called]

    @property
    def called_count(self) -> int:
        return sum(entry.called for entry in self.spots)

    def as_of(self, now: datetime) -> "Line":
        """The line without its lapsed tickets and expired reservations."""
        return replace(
            self,
            spots=tuple(entry for entry in self.spots if now < entry.until),
            reservations=tuple(each for each in self.reservations if now < each.until),
        )

    def ahead_of(self, ticket: Ticket) -> int:
        return sum(entry.sequence < ticket.sequence for entry in self.waiting)

    def places_held_by(self, address_digest: str) -> int:
        short = address_digest[:ADDRESS_DIGEST_LENGTH]
        return sum(entry.address_digest == short for entry in self.spots)

    def has_reservation(self, charge_id: str) -> bool:
        return any(each.charge_id == charge_id for each in self.reservations)

    def next_number(self) -> int:
        taken = {entry.number for entry in self.spots}
        candidates = chain(range(self.last_number + 1, MAX_TICKET_NUMBER + 1), count(1))
        return next(number for number in candidates if number not in taken)

    def with_ticket(self, ticket: Ticket, address_digest: str | None = None) -> "Line":
        """Adds or updates the ticket's entry, or removes the entry if the ticket is closed."""
        kept = (entry.address_digest for entry in self.spots if entry.ticket_id == ticket.id)
        digest = address_digest[:ADDRESS_DIGEST_LENGTH] if address_digest else next(kept, None)
        spots = [entry for entry in self.spots if entry.ticket_id != ticket.id]
        if ticket.is_open:
            spots.append(
                LineEntry(
                    ticket_id=ticket.id,
                    sequence=ticket.sequence,
                    number=ticket.number,
                    called=ticket.status is Status.CALLED,
                    until=ticket.lapses_at,
                    address_digest=digest,
                )
            )
        line = replace(self, spots=tuple(sorted(spots, key=lambda entry: entry.sequence)))
        if ticket.sequence > self.last_sequence:
            line = replace(line, last_sequence=ticket.sequence, last_number=ticket.number)
        return line if self.last_sequence else replace(line, is_indexed=True)

    def reserved(self, charge_id: str, until: datetime) -> "Line":
        reservation = Reservation(charge_id=charge_id, until=until)
        return replace(self, reservations=(*self.released(charge_id).reservations, reservation))

    def released(self, charge_id: str) -> "Line":
        others = tuple(each for each in self.reservations if each.charge_id != charge_id)
        return replace(self, reservations=others)
