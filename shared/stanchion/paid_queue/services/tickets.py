"""Reading a ticket with its refund, and each way of closing a ticket."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from stanchion.delivery.services.outbox import Outbox
from stanchion.paid_queue.rules.call_text import cancellation_text
from stanchion.paid_queue.rules.refund import Refund
from stanchion.paid_queue.rules.snapshot import TicketView
from stanchion.paid_queue.rules.ticket import Ticket
from stanchion.paid_queue.services.call_texts import text_writes
from stanchion.paid_queue.services.queues import QueueService
from stanchion.paid_queue.store import QueueStore
from stanchion.runtime.locator import Runtime
from stanchion.store.retries import retry_on_conflict


@dataclass(frozen=True)
class TicketWithRefund:
    view: TicketView
    refund: Refund | None


@dataclass(frozen=True)
class ClaimResult:
    closed: TicketWithRefund
    already_issued: bool


class TicketService:
    def __init__(self, runtime: Runtime) -> None:
        self._store = runtime.get(QueueStore)
        self._queues = runtime.get(QueueService)
        self._outbox = runtime.get(Outbox)

    def poll(self, ticket_id: str) -> TicketWithRefund:
        view = self._queues.get_ticket_for_poll(ticket_id)
        if view.ticket.polled(view.snapshot.now) is not view.ticket:
            view = self._postpone_lapse(ticket_id)
        return self._with_refund(view)

    def serve(self, ticket_id: str) -> TicketWithRefund:
        return self._close(ticket_id, Ticket.served)

    def leave(self, ticket_id: str) -> TicketWithRefund:
        return self._close(ticket_id, Ticket.left)

    def remove(self, ticket_id: str) -> TicketWithRefund:
        return self._close(ticket_id, Ticket.removed)

    def cancel(self, ticket_id: str) -> TicketWithRefund:
        return self._close(ticket_id, Ticket.cancelled)

    def mark_no_show(self, ticket_id: str) -> TicketWithRefund:
        return self._close(ticket_id, Ticket.marked_no_show)

    @retry_on_conflict
    def claim(self, ticket_id: str) -> ClaimResult:
        self._queues.store_lapse(ticket_id)
        current = self._with_refund(self._queues.get_ticket(ticket_id))
        snapshot, ticket = current.view.snapshot, current.view.ticket
        if ticket.is_refunded:
            return ClaimResult(current, already_issued=True)
        claimed = self._queues.save_ticket(snapshot, ticket.claimed(snapshot.now))
        return ClaimResult(self._with_new_refund(claimed), already_issued=False)

    @retry_on_conflict
    def _close(
        self, ticket_id: str, transition: Callable[[Ticket, datetime], Ticket]
    ) -> TicketWithRefund:
        """Optimistic locking closes a ticket only once, and its refund is in the same commit."""
        view = self._queues.get_ticket(ticket_id)
        venue, closed = view.snapshot.venue, transition(view.ticket, view.snapshot.now)
        texts = text_writes(self._outbox, venue, cancellation_text(venue, closed))
        return self._with_new_refund(self._queues.save_ticket(view.snapshot, closed, *texts))

    @retry_on_conflict
    def _postpone_lapse(self, ticket_id: str) -> TicketView:
        """Sends no webhook, since nothing that staff see of the ticket changes."""
        view = self._queues.get_ticket(ticket_id)
        polled = view.ticket.polled(view.snapshot.now)
        if polled is view.ticket:
            return view
        line = self._store.lines.put(view.snapshot.line.with_ticket(polled))
        return TicketView(view.snapshot, self._store.tickets.save(polled, line))

    def _with_refund(self, view: TicketView) -> TicketWithRefund:
        payment = view.ticket.payment
        stored = payment and view.ticket.is_refunded and self._store.refunds.get(id=payment.id)
        return TicketWithRefund(view, stored) if stored else self._with_new_refund(view)

    def _with_new_refund(self, view: TicketView) -> TicketWithRefund:
        ticket = view.ticket
        if ticket.payment and ticket.is_refunded:
            return TicketWithRefund(view, self._store.new_refund(ticket.payment, ticket))
        return TicketWithRefund(view, None)
