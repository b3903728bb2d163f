"""Money that needs an operator: refunds that are not paid, and payments that nobody could trace."""

from dataclasses import dataclass
from datetime import datetime

from stanchion.paid_queue.errors import DebtNotFound
from stanchion.paid_queue.rules.charge import Charge
from stanchion.paid_queue.rules.debts import decided, explanation, is_debt, paid_by_hand, retried
from stanchion.paid_queue.rules.refund import Refund
from stanchion.paid_queue.services.callback_outbox import CallbackOutbox
from stanchion.paid_queue.store import NEVER_DUE, QueueStore
from stanchion.payments.rules import Payment
from stanchion.runtime.locator import Runtime
from stanchion.store.retries import retry_on_conflict


@dataclass(frozen=True, kw_only=True)
class Debt:
    status: str
    payment: Payment
    ticket_id: str | None
    since: datetime
    transaction: str | None
    may_have_been_sent: bool
    note: str | None
    queue_id: str | None
    ticket_number: int | None
    explanation: str

    @property
    def sort_key(self) -> tuple[datetime, str]:
        return self.since, self.payment.id

    @classmethod
    def of(cls, record: Refund | Charge) -> "Debt":
        return cls(
            status=record.status,
            payment=record.payment,
            ticket_id=record.ticket_id,
            since=record.created_at,
            transaction=record.transaction,
            may_have_been_sent=isinstance(record, Refund) and record.transfer is not None,
            note=record.note,
            queue_id=record.queue_id,
            ticket_number=record.ticket_number if isinstance(record, Refund) else None,
            explanation=explanation(record),
        )


class RefundService:
    def __init__(self, runtime: Runtime) -> None:
        self._clock = runtime.clock
        self._store = runtime.get(QueueStore)
        self._callbacks = runtime.get(CallbackOutbox)

    def list_debts(self, after: tuple[datetime, str] | None = None) -> list[Debt]:
        """Oldest first, from just beyond the `sort_key` that is given."""
        refunds, charges = self._store.refunds, self._store.charges
        records: list[Refund | Charge] = [
            *self._numbered(refunds.get_many({"id": id} for id in refunds.due_ids(NEVER_DUE))),
            *charges.get_many({"id": id} for id in charges.due_ids(NEVER_DUE)),
        ]
        debts = [Debt.of(record) for record in records if is_debt(record)]
        remaining = (debt for debt in debts if after is None or debt.sort_key > after)
        return sorted(remaining, key=lambda debt: debt.sort_key)

    @retry_on_conflict
    def retry(self, debt_id: str) -> Debt:
        """Hands a refund back to the worker, or a payment back to the sweep."""
        record = self._get(debt_id)
        return self._save_if_changed(record, retried(record, self._clock()))

    @retry_on_conflict
    def mark_paid(self, debt_id: str, transaction: str | None) -> Debt:
        record = self._get(debt_id)
        return self._save_if_changed(record, paid_by_hand(record, transaction))

    @retry_on_conflict
    def decide(self, debt_id: str, *, landed: bool) -> Debt:
        charge = decided(self._get(debt_id), landed=landed)
        if landed:
            self._store.save_with_refund(charge)
            # The command line cannot see whether a wallet is set up, so the worker is asked.
            return self.retry(debt_id)
        return Debt.of(self._store.charges.save(charge))

    def _numbered(self, refunds: list[Refund]) -> list[Refund]:
        """A refund that was stored without its ticket's number takes it from the ticket."""
        keys = ({"id": r.ticket_id} for r in refunds if r.ticket_id and r.ticket_number is None)
        tickets = {ticket.id: ticket for ticket in self._store.tickets.get_many(keys)}
        return [
            refund.for_ticket(tickets[refund.ticket_id]) if refund.ticket_id in tickets else refund
            for refund in refunds
        ]

    def _get(self, debt_id: str) -> Refund | Charge:
        if refund := self._store.refunds.get(id=debt_id):
            return refund
        charge = self._store.charges.get(id=debt_id)
        if charge is None or not is_debt(charge):
            raise DebtNotFound
        return charge

    def _save_if_changed(self, before: Refund | Charge, after: Refund | Charge) -> Debt:
        if after is before:
            return Debt.of(before)
        if isinstance(after, Charge):
            return Debt.of(self._store.charges.save(after))
        return Debt.of(self._store.refunds.save(after, *self._callbacks.refund_writes(after)))
