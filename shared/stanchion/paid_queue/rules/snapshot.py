"""A queue as read at one moment: who may join it, who is next, and where a ticket stands."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from stanchion.access.errors import TooManyPlaces
from stanchion.core.errors import Busy
from stanchion.hours.messages import with_opening
from stanchion.hours.openings import OpenState
from stanchion.paid_queue.errors import QueueClosed, QueueEmpty, QueueFull, QueueRetired
from stanchion.paid_queue.rules.line import Line
from stanchion.paid_queue.rules.servers import Servers
from stanchion.paid_queue.rules.ticket import Status, Ticket, Visitor
from stanchion.paid_queue.rules.venue import Eta, HoldPolicy, Queue, Venue
from stanchion.payments.rules import Payment

MAX_OPEN_TICKETS = 2000
"""Waiting and called together, however they were added, so that the `Line` stays small."""


@dataclass(frozen=True, kw_only=True)
class QueueSnapshot:
    now: datetime
    venue: Venue
    policy: HoldPolicy
    queue: Queue
    line: Line

    @property
    def price(self) -> int:
        return self.queue.price(self.policy)

    @property
    def wait_minutes(self) -> int:
        return self.wait_behind(len(self.line.waiting))

    @property
    def servers(self) -> Servers:
        return self.line.servers.as_configured(self.queue)

    @property
    def live_turn_minutes(self) -> float | None:
        return round(self.servers.times.turn, 1) if self.queue.eta is Eta.LIVE else None

    @property
    def space_left(self) -> int:
        line = self.line
        space = min(self.queue.max_length - len(line.waiting), MAX_OPEN_TICKETS - len(line.spots))
        return max(0, space - len(line.reservations))

    @property
    def state(self) -> OpenState:
        return self.queue.open_state(self.venue.timezone, self.now)

    @property
    def is_accepting_joins(self) -> bool:
        return self.state.open and self.space_left > 0

    def wait_behind(self, ahead: int) -> int:
        if self.queue.eta is Eta.LIVE:
            return self.servers.wait_minutes(ahead, self.queue.parallel_servers, self.now)
        return self.queue.formula_minutes(ahead)

    def line_after(self, changed: Ticket, address_digest: str | None = None) -> Line:
        """The line once this ticket has joined, been called, been put back or been closed."""
        servers = self.servers.after(changed, self.queue.parallel_servers, self.now)
        return replace(self.line.with_ticket(changed, address_digest), servers=servers)

    def released(self, charge_id: str) -> "QueueSnapshot":
        return replace(self, line=self.line.released(charge_id))

    def require_not_retired(self) -> None:
        if self.line.retired:
            raise QueueRetired

    def require_space_for_staff(self) -> None:
        """Staff may add beyond `max_length`, so that guests who fill a queue cannot stop them."""
        self.require_not_retired()
        if len(self.line.spots) + len(self.line.reservations) >= MAX_OPEN_TICKETS:
            raise QueueFull

    def require_place_for(self, address_digest: str) -> None:
        limit = self.queue.max_places_per_address
        if limit and self.line.places_held_by(address_digest) >= limit:
            raise TooManyPlaces

    def require_joinable(self) -> None:
        self.require_not_retired()
        if not (state := self.state).open:
            raise QueueClosed(with_opening(QueueClosed.message, state, self.venue.timezone))
        if not self.space_left:
            raise QueueFull

    def require_joinable_for_free(self) -> None:
        """The queue may have been given a price since the request was found to need no payment."""
        if self.price:
            raise Busy("This queue has just been given a price. Try again.")
        self.require_joinable()

    def next_ticket_id(self) -> str:
        if not self.line.waiting:
            raise QueueEmpty
        return self.line.waiting[0].ticket_id

    def called(self, ticket: Ticket, desk: str | None) -> Ticket:
        is_out_of_turn = self.line.ahead_of(ticket) > 0
        return replace(
            ticket.called(desk, self.queue.grace_minutes, self.now),
            is_called_early=is_out_of_turn and self.now < ticket.quoted_for,
            may_be_in_service=self.queue.eta is Eta.LIVE,
        )

    def new_ticket(self, ticket_id: str, visitor: Visitor, payment: Payment | None) -> Ticket:
        return Ticket(
            id=ticket_id,
            queue_id=self.queue.id,
            sequence=self.line.last_sequence + 1,
            number=self.line.next_number(),
            visitor=visitor,
            payment=payment,
            joined_at=self.now,
            ahead_at_join=len(self.line.waiting),
            quoted_minutes=self.wait_minutes,
            refund_after_minutes=self.policy.refund_if_not_served_minutes,
            price=self.price,
            quote_basis=self._live_basis(),
        )

    def _live_basis(self) -> str | None:
        if (minutes := self.live_turn_minutes) is None:
            return None
        return (
            f"{len(self.line.waiting)} ahead, {self.line.called_count} being served, "
            f"{self.queue.parallel_servers} server(s), ~{minutes:g} min each"
        )


@dataclass(frozen=True)
class TicketView:
    """A ticket with a snapshot of its queue, which gives its position and its wait."""

    snapshot: QueueSnapshot
    ticket: Ticket

    @property
    def policy(self) -> HoldPolicy:
        """With the ticket's own deadline, whatever the hold policy has become since."""
        minutes = self.ticket.refund_after_minutes
        return replace(self.snapshot.policy, refund_if_not_served_minutes=minutes)

    @property
    def price(self) -> int:
        if self.ticket.price is None:
            return self.ticket.amount or self.snapshot.price
        return self.ticket.price

    @property
    def ahead(self) -> int | None:
        is_waiting = self.ticket.status is Status.WAITING
        return self.snapshot.line.ahead_of(self.ticket) if is_waiting else None

    @property
    def position(self) -> int | None:
        ahead = self.ahead
        return None if ahead is None else ahead + 1

    @property
    def wait_minutes(self) -> int | None:
        ahead = self.ahead
        return None if ahead is None else self.snapshot.wait_behind(ahead)


def in_listing_order(snapshot: QueueSnapshot, tickets: Iterable[Ticket]) -> list[TicketView]:
    """The open tickets: those that wait, in order, and then those that have been called."""
    ordered = sorted(tickets, key=lambda t: (t.status is not Status.WAITING, t.sequence))
    return [TicketView(snapshot, ticket) for ticket in ordered if ticket.is_open]
