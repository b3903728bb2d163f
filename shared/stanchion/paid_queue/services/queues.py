"""Reading the venue and its queues, and storing a change to a ticket."""

from dataclasses import dataclass, replace
from datetime import datetime

from stanchion.access.rules.apps import App
from stanchion.delivery.rules.notices import EventType
from stanchion.delivery.services.outbox import Outbox
from stanchion.paid_queue.errors import TicketNotFound, UnknownQueue
from stanchion.paid_queue.payloads import StaffTicket
from stanchion.paid_queue.rules.line import Line
from stanchion.paid_queue.rules.snapshot import QueueSnapshot, TicketView, in_listing_order
from stanchion.paid_queue.rules.ticket import Status, Ticket
from stanchion.paid_queue.rules.venue import HoldPolicy, Queue, Venue
from stanchion.paid_queue.services.callback_outbox import CallbackOutbox
from stanchion.paid_queue.store import QueueStore
from stanchion.payments.rails import PaymentOptions, payment_options
from stanchion.runtime.locator import Runtime
from stanchion.store.database import Write
from stanchion.store.retries import retry_on_conflict

_EVENT_FOR = {
    Status.WAITING: EventType.TICKET_PUT_BACK,
    Status.CALLED: EventType.TICKET_CALLED,
    Status.SERVED: EventType.TICKET_SERVED,
    Status.LEFT: EventType.TICKET_LEFT,
    Status.NO_SHOW: EventType.TICKET_NO_SHOW,
    Status.REFUNDED: EventType.TICKET_REFUNDED,
}


@dataclass(frozen=True)
class VenueInfo:
    venue: Venue
    policy: HoldPolicy
    payment_options: PaymentOptions


@dataclass(frozen=True)
class VenueOverview:
    venue: Venue
    policy: HoldPolicy
    now: datetime
    snapshots: list[QueueSnapshot]


@dataclass(frozen=True)
class QueueListing:
    snapshot: QueueSnapshot
    tickets: list[TicketView]


class QueueService:
    def __init__(self, runtime: Runtime) -> None:
        self._clock = runtime.clock
        self._settings = runtime.settings
        self._store = runtime.get(QueueStore)
        self._outbox = runtime.get(Outbox)
        self._callbacks = runtime.get(CallbackOutbox)

    def venue(self) -> Venue:
        return self._store.venues.get() or Venue()

    def policy(self) -> HoldPolicy:
        return self._store.policies.get() or HoldPolicy()

    def queues(self) -> list[Queue]:
        return [queue for queue in self.all_queues() if queue.is_listed]

    def all_queues(self) -> list[Queue]:
        """Retired and throwaway queues too."""
        return sorted(self._store.queues.in_order(), key=lambda queue: queue.rank)

    def require_environment(self, app: App) -> None:
        app.require_environment(self.venue().environment, "venue")

    def info(self) -> VenueInfo:
        policy = self.policy()
        return VenueInfo(self.venue(), policy, payment_options(self._settings))

    def overview(self) -> VenueOverview:
        venue, policy, now = self.venue(), self.policy(), self._clock()
        return VenueOverview(venue, policy, now, self.list_snapshots(venue, policy))

    def list_snapshots(self, venue: Venue, policy: HoldPolicy) -> list[QueueSnapshot]:
        return [self.snapshot_of(queue, venue, policy) for queue in self.queues()]

    def queue(self, queue_id: str) -> Queue:
        queue = self._store.queues.get(id=queue_id)
        if queue is None:
            raise UnknownQueue
        return queue

    def snapshot(self, queue_id: str) -> QueueSnapshot:
        return self.snapshot_of(self.queue(queue_id), self.venue(), self.policy())

    def snapshot_of(self, queue: Queue, venue: Venue, policy: HoldPolicy) -> QueueSnapshot:
        """Reads only the line."""
        return self._snapshot_with(self._store.lines.get(queue_id=queue.id), queue, venue, policy)

    def with_current_line(self, snapshot: QueueSnapshot) -> QueueSnapshot:
        return self.snapshot_of(snapshot.queue, snapshot.venue, snapshot.policy)

    def get_ticket(self, ticket_id: str) -> TicketView:
        ticket = self._stored_ticket(ticket_id)
        snapshot = self.snapshot(ticket.queue_id)
        return TicketView(snapshot, ticket.as_of(snapshot.now))

    def get_ticket_for_poll(self, ticket_id: str) -> TicketView:
        """The line is the largest item, so only a waiting ticket reads it, and at half the cost.

        The view's line may thus be empty or a moment old, and is not for saving.
        """
        ticket, line = self._stored_ticket(ticket_id), None
        if ticket.status is Status.WAITING:
            line = self._store.lines.get(queue_id=ticket.queue_id, consistent=False)
        queue = self.queue(ticket.queue_id)
        snapshot = self._snapshot_with(line, queue, self.venue(), self.policy())
        return TicketView(snapshot, ticket.as_of(snapshot.now))

    def listing(self, queue_id: str) -> QueueListing:
        snapshot = self.snapshot(queue_id)
        snapshot.require_not_retired()
        return QueueListing(snapshot, self.list_open_tickets(snapshot))

    def list_open_tickets(self, snapshot: QueueSnapshot) -> list[TicketView]:
        keys = ({"id": entry.ticket_id} for entry in snapshot.line.spots)
        return in_listing_order(snapshot, self._store.tickets.get_many(keys))

    def save_ticket(
        self,
        snapshot: QueueSnapshot,
        ticket: Ticket,
        *along_with: Write,
        address_digest: str | None = None,
    ) -> TicketView:
        """The ticket, its place in line, its notifications and its refund are one transaction."""
        is_new = ticket.version == 0
        put = self._store.tickets.put(ticket)
        line = self._store.lines.put(snapshot.line_after(ticket, address_digest))
        view = TicketView(replace(snapshot, line=line.record), put.record)
        writes = [
            self._outbox.notice_write(
                EventType.TICKET_CREATED if is_new else _EVENT_FOR[ticket.status],
                StaffTicket.of(view),
                source_id=ticket.queue_id,
                environment=snapshot.venue.environment,
            )
        ]
        if is_new:
            writes.append(self._store.index_ticket_write(ticket))
        else:
            writes += self._callbacks.ticket_writes(put.record)
        if ticket.payment and ticket.is_refunded:
            writes.append(self._store.refund_write(ticket.payment, ticket))
        self._store.commit(put, line, *writes, *along_with)
        return view

    @retry_on_conflict
    def store_lapse(self, ticket_id: str) -> bool:
        """Closes and refunds the ticket if it has lapsed, and says whether this call did so."""
        ticket = self._stored_ticket(ticket_id)
        if (lapsed := ticket.as_of(self._clock())) is ticket:
            return False
        self.save_ticket(self.snapshot(ticket.queue_id), lapsed)
        return True

    def _snapshot_with(
        self, stored: Line | None, queue: Queue, venue: Venue, policy: HoldPolicy
    ) -> QueueSnapshot:
        now = self._clock()
        line = (stored or Line(queue_id=queue.id)).as_of(now)
        return QueueSnapshot(now=now, venue=venue, policy=policy, queue=queue, line=line)

    def _stored_ticket(self, ticket_id: str) -> Ticket:
        ticket = self._store.tickets.get(id=ticket_id)
        if ticket is None:
            raise TicketNotFound
        return ticket
