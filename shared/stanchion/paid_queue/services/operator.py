"""What an operator does with a queue: listing it, calling from it, and undoing a call."""

from dataclasses import dataclass, replace

from stanchion.access.rules.idempotency import IdempotentRequest
from stanchion.access.store.idempotency import IdempotencyStore
from stanchion.delivery.rules.texts import Text
from stanchion.delivery.services.outbox import Outbox
from stanchion.paid_queue.errors import TicketNotFound
from stanchion.paid_queue.rules.call_text import call_text, put_back_text
from stanchion.paid_queue.rules.snapshot import QueueSnapshot, TicketView
from stanchion.paid_queue.rules.ticket import Status, Ticket
from stanchion.paid_queue.services.call_texts import text_writes
from stanchion.paid_queue.services.queues import QueueListing, QueueService
from stanchion.paid_queue.store import QueueStore
from stanchion.runtime.locator import Runtime
from stanchion.store.retries import Conflict, retry_on_conflict


@dataclass(frozen=True)
class StaffListing:
    listing: QueueListing
    texts: dict[str, Text]
    """Those of the called tickets, by their own ids."""


class OperatorService:
    def __init__(self, runtime: Runtime) -> None:
        self._store = runtime.get(QueueStore)
        self._queues = runtime.get(QueueService)
        self._outbox = runtime.get(Outbox)
        self._idempotency = runtime.get(IdempotencyStore)

    def listing(self, queue_id: str) -> StaffListing:
        listing = self._queues.listing(queue_id)
        text_ids = [view.ticket.text_id for view in listing.tickets if view.ticket.text_id]
        return StaffListing(listing, self._outbox.get_texts(text_ids))

    @retry_on_conflict
    def call(
        self,
        queue_id: str,
        ticket_id: str | None,
        desk: str | None,
        idempotent: IdempotentRequest | None,
    ) -> TicketView:
        """Without `ticket_id`, calls whoever has waited longest."""
        snapshot = self._queues.snapshot(queue_id)
        ticket = self._chosen_ticket(snapshot, ticket_id) if ticket_id else None
        if earlier := self._idempotency.result_id(idempotent):
            return self._queues.get_ticket(earlier)
        ticket = ticket or self._next_ticket(snapshot)
        called = snapshot.called(ticket, desk)
        if texts := text_writes(self._outbox, snapshot.venue, call_text(snapshot, called)):
            called = replace(called, text_id=texts[0].record.id)
        records = self._idempotency.record_writes(idempotent, ticket.id)
        return self._queues.save_ticket(snapshot, called, *records, *texts)

    @retry_on_conflict
    def put_back(self, ticket_id: str) -> TicketView:
        view = self._queues.get_ticket(ticket_id)
        venue, waiting = view.snapshot.venue, view.ticket.put_back()
        texts = text_writes(self._outbox, venue, put_back_text(venue, view.ticket))
        return self._queues.save_ticket(view.snapshot, waiting, *texts)

    def _chosen_ticket(self, snapshot: QueueSnapshot, ticket_id: str) -> Ticket:
        ticket = self._store.tickets.get(id=ticket_id)
        if ticket is None or ticket.queue_id != snapshot.queue.id:
            raise TicketNotFound("This queue has no such ticket.")
        return ticket.as_of(snapshot.now)

    def _next_ticket(self, snapshot: QueueSnapshot) -> Ticket:
        ticket = self._store.tickets.get(id=snapshot.next_ticket_id())
        if ticket is None or ticket.status is not Status.WAITING:
            raise Conflict  # The line has changed since it was read.
        return ticket
