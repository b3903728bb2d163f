"""A payment being returned. A refund has its payment's id, so no payment can have two."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum

from stanchion.core.records import Record
from stanchion.paid_queue.rules.ticket import Ticket
from stanchion.payments.rules import (
    NOT_STARTED,
    Outcome,
    Payment,
    SearchProgress,
    Settlement,
    SignedPayment,
)

LEASE = timedelta(minutes=1)
"""Longer than the refund worker can run."""
FIRST_RETRY_DELAY = timedelta(seconds=30)
MAX_ATTEMPTS = 8
MAX_POSTPONEMENT = timedelta(minutes=15)
POSTPONEMENT_WINDOW = timedelta(days=1)
"""An account may be blocked for good, and an operator can pay only what the worker has given up."""


class Payout(StrEnum):
    PENDING = "pending"
    PAID = "paid"
    OWED = "owed"
    FAILED = "failed"


@dataclass(frozen=True, kw_only=True)
class Refund(Record):
    id: str
    payment: Payment
    ticket_id: str | None
    created_at: datetime
    status: Payout
    try_at: datetime | None
    """When the next attempt is due, or a worker's lease ends. None if no attempt is planned."""
    attempts: int = 0
    transfer: SignedPayment | None = None
    """Stored before it is sent, so that any transfer that may land is on record."""
    transaction: str | None = None
    note: str | None = None
    queue_id: str | None = None
    ticket_number: int | None = None
    has_callback: bool = False
    pending_transaction: str | None = None
    """What the facilitator broadcast for `transfer`, without seeing it land."""
    search: SearchProgress = NOT_STARTED

    @property
    def is_paid(self) -> bool:
        return self.status is Payout.PAID

    @property
    def is_out_of_attempts(self) -> bool:
        return self.attempts > MAX_ATTEMPTS

    def is_due(self, now: datetime) -> bool:
        return self.try_at is not None and self.try_at <= now

    def for_ticket(self, ticket: Ticket) -> "Refund":
        return replace(
            self,
            ticket_id=ticket.id,
            queue_id=ticket.queue_id,
            ticket_number=ticket.number,
            has_callback=ticket.callback is not None,
        )

    def leased(self, now: datetime) -> "Refund":
        return replace(self, attempts=self.attempts + 1, try_at=now + LEASE)

    def rescheduled(self, note: str | None, now: datetime) -> "Refund":
        return replace(self, try_at=now + FIRST_RETRY_DELAY * 2 ** (self.attempts - 1), note=note)

    def postponed(self, note: str | None, now: datetime) -> "Refund":
        """Spends no attempt at first. Waiting as long as it has waited doubles each delay."""
        waited = now - self.created_at
        if waited >= POSTPONEMENT_WINDOW:
            return self.rescheduled(note, now)
        delay = min(max(waited, FIRST_RETRY_DELAY), MAX_POSTPONEMENT)
        return replace(self, attempts=self.attempts - 1, try_at=now + delay, note=note)

    def still_searching(self, progress: SearchProgress, now: datetime) -> "Refund":
        """A long search for the last transfer sends nothing, so it uses up no attempt."""
        return replace(
            self, attempts=self.attempts - 1, try_at=now + FIRST_RETRY_DELAY, search=progress
        )

    def without_transfer(self) -> "Refund":
        return replace(self, transfer=None, pending_transaction=None, search=NOT_STARTED)

    def left_to_operator(self, note: str | None) -> "Refund":
        """Owed if nothing was ever sent and attempts remain. Otherwise failed."""
        status = Payout.FAILED if self.transfer or self.is_out_of_attempts else Payout.OWED
        return replace(self, status=status, try_at=None, note=note)

    def paid(self, transaction: str | None, note: str | None = None) -> "Refund":
        return replace(self, status=Payout.PAID, try_at=None, transaction=transaction, note=note)

    def after_settlement(self, settlement: Settlement, now: datetime) -> "Refund":
        if settlement.outcome is Outcome.SETTLED:
            return self.paid(settlement.transaction)
        if settlement.outcome is Outcome.ACCOUNT_REFUSED:
            return self.postponed(settlement.reason, now)
        pending = settlement.transaction or self.pending_transaction
        return replace(self.rescheduled(settlement.reason, now), pending_transaction=pending)

    def retried(self, now: datetime) -> "Refund":
        return replace(self, status=Payout.PENDING, try_at=now, attempts=0)


def new_refund(payment: Payment, ticket: Ticket | None, now: datetime, *, payable: bool) -> Refund:
    refund = Refund(
        id=payment.id,
        payment=payment,
        ticket_id=None,
        created_at=now,
        status=Payout.PENDING,
        try_at=now,
    )
    if ticket:
        refund = refund.for_ticket(ticket)
    return (
        refund if payable else refund.left_to_operator("No refund wallet is set up for this rail.")
    )
