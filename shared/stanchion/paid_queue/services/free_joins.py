"""Joining without a payment: a free queue, or someone whom staff add."""

from contextlib import suppress
from dataclasses import replace

from stanchion.access.rules.idempotency import IdempotentRequest
from stanchion.access.rules.rate_limits import RateLimit, address_digest
from stanchion.access.services.rate_limits import RateLimiter
from stanchion.access.store.idempotency import IdempotencyStore
from stanchion.core.errors import IdempotencyKeyReused
from stanchion.paid_queue.rules.paid_join import JoinRequest
from stanchion.paid_queue.rules.snapshot import TicketView
from stanchion.paid_queue.rules.ticket import Visitor, new_ticket_id
from stanchion.paid_queue.services.queues import QueueService
from stanchion.runtime.locator import Runtime
from stanchion.store.retries import retry_on_conflict

FREE_JOINS_PER_ADDRESS = RateLimit("free-join", requests=30, minutes=10)


class FreeJoinService:
    def __init__(self, runtime: Runtime) -> None:
        self._queues = runtime.get(QueueService)
        self._idempotency = runtime.get(IdempotencyStore)
        self._rate_limiter = runtime.get(RateLimiter)

    def join(self, request: JoinRequest, address: str | None) -> TicketView:
        """`address` is None for a caller with a key, whom the limits on guests do not bind."""
        return self._join(request, None if address is None else address_digest(address))

    def earlier_ticket(self, request: JoinRequest) -> TicketView | None:
        """What the same request got, if it was made while the queue was free."""
        with suppress(IdempotencyKeyReused):
            if earlier := self._idempotency.result_id(_idempotent(request)):
                return self._queues.get_ticket(earlier)
        return None

    @retry_on_conflict
    def add_walk_in(
        self, queue_id: str, visitor: Visitor, idempotent: IdempotentRequest | None
    ) -> TicketView:
        """Adds a ticket even while the queue is closed or full."""
        snapshot = self._queues.snapshot(queue_id)
        if earlier := self._idempotency.result_id(idempotent):
            return self._queues.get_ticket(earlier)
        snapshot.require_space_for_staff()
        ticket = snapshot.new_ticket(new_ticket_id(), visitor, payment=None)
        return self._queues.save_ticket(
            snapshot, ticket, *self._idempotency.record_writes(idempotent, ticket.id)
        )

    @retry_on_conflict
    def _join(self, request: JoinRequest, digest: str | None) -> TicketView:
        """Only a join that is stored counts toward the rate limit."""
        snapshot, idempotent = self._queues.snapshot(request.queue_id), _idempotent(request)
        limits = [(FREE_JOINS_PER_ADDRESS, digest)] if digest else []
        windows = self._rate_limiter.read_windows(*limits)
        if earlier := self._idempotency.result_id(idempotent):
            return self._queues.get_ticket(earlier)
        snapshot.require_joinable_for_free()
        ticket = request.new_ticket(snapshot, payment=None)
        writes = self._idempotency.record_writes(idempotent, ticket.id)
        if digest is None:
            return self._queues.save_ticket(snapshot, ticket, *writes)
        snapshot.require_place_for(digest)
        return self._queues.save_ticket(
            snapshot,
            replace(ticket, is_anonymous=True),
            *writes,
            *self._rate_limiter.count_writes(windows),
            address_digest=digest if snapshot.queue.max_places_per_address else None,
        )


def _idempotent(request: JoinRequest) -> IdempotentRequest | None:
    return IdempotentRequest.of("#free-join", request.idempotency_key, *request.body)
