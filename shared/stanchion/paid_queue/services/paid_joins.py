"""Paying to join: verify, reserve, settle, and issue the ticket.

Once money may have moved, the answer is a ticket or "pending", and never a request to pay again.
Only a request that carries the payment can turn it into a ticket. The sweep can only refund it.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from stanchion.access.rules.rate_limits import RateWindow
from stanchion.access.services.rate_limits import RateLimiter
from stanchion.core.errors import Busy, Refusal
from stanchion.paid_queue.errors import TicketNotFound
from stanchion.paid_queue.rules.charge import RESERVATION_TTL, Charge, ChargeKey, ChargeStatus
from stanchion.paid_queue.rules.paid_join import (
    JoinRequest,
    PaidJoin,
    is_new_payment,
    require_not_returned,
    settlement_pending,
)
from stanchion.paid_queue.rules.refund import Refund
from stanchion.paid_queue.rules.snapshot import QueueSnapshot, TicketView
from stanchion.paid_queue.rules.venue import HoldPolicy
from stanchion.paid_queue.services.queues import QueueService
from stanchion.paid_queue.store import QueueStore
from stanchion.payments.chains import ChainReader
from stanchion.payments.errors import PaymentInvalid, PaymentsNotConfigured, PaymentsUnavailable
from stanchion.payments.processor import PaymentProcessor, Receipt
from stanchion.payments.rules import ChainStatus, Offer, Outcome, SignedPayment
from stanchion.runtime.locator import Runtime
from stanchion.store.database import Write
from stanchion.store.retries import Conflict, retry_on_conflict


@dataclass(frozen=True)
class Joined:
    view: TicketView
    receipt: Receipt | None = None


class PaidJoinService:
    def __init__(self, runtime: Runtime) -> None:
        self._store = runtime.get(QueueStore)
        self._queues = runtime.get(QueueService)
        self._clock = runtime.clock
        self._processor = runtime.get(PaymentProcessor)
        self._chains = runtime.get(ChainReader)
        self._rate_limiter = runtime.get(RateLimiter)

    def join(
        self,
        header: str,
        request: JoinRequest,
        address: str | None,
        policy: HoldPolicy,
        offer: Offer,
    ) -> Joined:
        signed = self._processor.parse(header)
        queue = self._queues.queue(request.queue_id)
        snapshot = self._queues.snapshot_of(queue, self._queues.venue(), policy)
        verified = self._verify_if_new(signed, snapshot, offer)
        join = PaidJoin(
            payment=signed.payment,
            request=request,
            price=offer.amount,
            verified=verified,
            address=address,
        )
        charge, counted = self._reserve(join, snapshot)
        try:
            if charge.ticket_id is None:
                offer = replace(offer, amount=charge.price)
                transaction = self._settle(charge, counted, signed, offer)
                charge, view = self._issue_ticket(charge, snapshot, request, transaction)
            else:
                view = self._queues.get_ticket(charge.ticket_id)
        except Busy as error:
            raise settlement_pending() from error
        receipt = self._processor.receipt(charge.payment, signed.x402_version, charge.transaction)
        return Joined(view, receipt)

    def earlier_join(
        self, request: JoinRequest, header: str | None, default_version: int
    ) -> Joined | None:
        """What a payment with this key and body has bought, for as long as the ticket is stored."""
        _, charge = self._by_key(request)
        if charge is None or charge.ticket_id is None or charge.request != request.digest:
            return None
        try:
            view = self._queues.get_ticket(charge.ticket_id)
        except TicketNotFound:
            return None
        signed = self._parse_if_valid(header)
        version = signed.x402_version if signed else default_version
        return Joined(view, self._processor.receipt(charge.payment, version, charge.transaction))

    def require_key_unspent(self, request: JoinRequest) -> None:
        """While its payment settles, a key must not get a free ticket, or be asked to pay again."""
        _, charge = self._by_key(request)
        if charge and charge.awaits_retry(self._clock()):
            raise settlement_pending()

    def stored_charge(self, header: str | None, queue_id: str | None) -> Charge | None:
        signed = self._parse_if_valid(header)
        charge = self._store.charges.get(id=signed.payment.id) if signed else None
        return charge if charge and charge.queue_id == queue_id else None

    def refund_of(self, header: str) -> Refund | None:
        return self._store.refunds.get(id=self._processor.parse(header).payment.id)

    def _parse_if_valid(self, header: str | None) -> SignedPayment | None:
        with suppress(PaymentInvalid, PaymentsNotConfigured):
            return self._processor.parse(header) if header else None
        return None

    def _by_key(self, request: JoinRequest) -> tuple[ChargeKey | None, Charge | None]:
        digest = request.key_digest
        key = self._store.charge_keys.get(digest=digest) if digest else None
        return key, self._store.charges.get(id=key.charge_id) if key else None

    def _verify_if_new(self, signed: SignedPayment, snapshot: QueueSnapshot, offer: Offer) -> bool:
        """A payment that is spent no longer verifies, so a retry is not verified again."""
        if not self._is_new(signed):
            return False
        try:
            snapshot.require_joinable()
            self._processor.verify(signed, offer)
        except Refusal:
            # A concurrent duplicate may have just taken the last place, or spent the payment.
            if not self._is_new(signed):
                return False
            raise
        return True

    def _is_new(self, signed: SignedPayment) -> bool:
        return is_new_payment(self._store.charges.get(id=signed.payment.id))

    @retry_on_conflict
    def _reserve(self, join: PaidJoin, earlier: QueueSnapshot) -> tuple[Charge, list[RateWindow]]:
        """Returns a charge that this request may settle, or one that already has its ticket.

        Only a new charge is counted toward the rate limits, in the windows that are returned.
        """
        queue = self._queues.queue(earlier.queue.id)  # Staff may have closed it meanwhile.
        snapshot = self._queues.snapshot_of(queue, earlier.venue, earlier.policy)
        # Read before the charge, so that a duplicate which has just filled a window is seen too.
        windows = self._rate_limiter.read_windows(*join.rate_limits(snapshot.policy))
        stored = self._store.charges.get(id=join.payment.id)
        is_new = is_new_payment(stored)
        key_writes = self._key_writes(join, snapshot.now) if is_new else []
        charge = join.charge(stored, snapshot)
        if charge.status is ChargeStatus.PAID:
            return charge, []
        counted = windows if is_new else []
        line = snapshot.line.reserved(charge.id, snapshot.now + RESERVATION_TTL)
        writes = [self._store.lines.put(line), *self._rate_limiter.count_writes(counted)]
        charge = self._store.charges.save(charge.attempted(snapshot.now), *writes, *key_writes)
        return charge, counted

    def _key_writes(self, join: PaidJoin, now: datetime) -> list[Write]:
        """Only a new charge takes a key. Later, anyone may have seen its payment."""
        if (digest := join.request.key_digest) is None:
            return []
        key, keyed = self._by_key(join.request)
        join.require_key_unspent(keyed, now)
        version = key.version if key else 0
        taken = ChargeKey(version=version, digest=digest, charge_id=join.payment.id)
        return [self._store.charge_keys.put(taken)]

    def _settle(
        self, charge: Charge, counted: list[RateWindow], signed: SignedPayment, offer: Offer
    ) -> str | None:
        """Returns the transaction if the money is known to have arrived. Otherwise raises."""
        if charge.is_repeat_attempt:
            lookup = self._chains.look_up(charge.payment, charge.transaction, charge.search)
            if lookup.status is ChainStatus.LANDED:
                return lookup.transaction
            if lookup.status is ChainStatus.NEVER:
                self._release(charge.voided())
                raise PaymentInvalid("This payment never went through, and no longer can.")
        settlement = self._processor.settle(signed, offer)
        if settlement.outcome is Outcome.SETTLED:
            return settlement.transaction
        if charge.is_refused_by(settlement):
            uncount_writes = self._rate_limiter.uncount_writes(counted)
            self._release(charge.refused(settlement.reason), *uncount_writes)
            if settlement.outcome is Outcome.ACCOUNT_REFUSED:
                raise PaymentsUnavailable
            raise PaymentInvalid(settlement.reason)
        with suppress(Conflict):
            unknown = charge.with_unknown_outcome(settlement.transaction, settlement.reason)
            self._store.charges.save(unknown)
        raise settlement_pending()

    @retry_on_conflict
    def _release(self, unpaid: Charge, *writes: Write) -> None:
        stored = self._store.charges.get(id=unpaid.id)
        if stored is None or stored.version != unpaid.version:
            raise settlement_pending()  # Another request changed the charge, and may settle it.
        line = self._queues.snapshot(unpaid.queue_id).line.released(unpaid.id)
        self._store.charges.save(unpaid, self._store.lines.put(line), *writes)

    @retry_on_conflict
    def _issue_ticket(
        self, settled: Charge, earlier: QueueSnapshot, request: JoinRequest, transaction: str | None
    ) -> tuple[Charge, TicketView]:
        """This, a duplicate and the sweep's refund may race. The charge's version lets one win."""
        snapshot = self._queues.with_current_line(earlier).released(settled.id)
        charge = self._store.charges.get(id=settled.id) or settled
        if charge.ticket_id:
            return charge, self._queues.get_ticket(charge.ticket_id)
        require_not_returned(charge)
        ticket = request.new_ticket(snapshot, charge.payment)
        paid = charge.paid(ticket.id, transaction)
        return paid, self._queues.save_ticket(
            snapshot, replace(ticket, price=charge.price), self._store.charges.put(paid)
        )
