"""Whether a request that carries a payment is new, a retry, or a replay to refuse."""

import hashlib
from dataclasses import dataclass, replace
from datetime import datetime

from pydantic_core import to_json

from stanchion.access.rules.rate_limits import RateLimit, address_digest
from stanchion.delivery.rules.webhooks import new_webhook_secret
from stanchion.paid_queue.errors import PaymentReturned, PaymentUsed, SettlementPending
from stanchion.paid_queue.rules.charge import Charge, ChargeStatus
from stanchion.paid_queue.rules.snapshot import QueueSnapshot
from stanchion.paid_queue.rules.ticket import CallbackTarget, Ticket, Visitor, new_ticket_id
from stanchion.paid_queue.rules.venue import HoldPolicy
from stanchion.payments.errors import PaymentInvalid
from stanchion.payments.rules import Payment

RETRY_AFTER_SECONDS = 3
MIN_KEY_LENGTH = 16
"""A shorter idempotency key could be guessed by someone who has seen the payment on its chain."""


@dataclass(frozen=True, kw_only=True)
class JoinRequest:
    queue_id: str
    visitor: Visitor
    callback_url: str | None = None
    idempotency_key: str | None

    @property
    def body(self) -> tuple[object, ...]:
        """What a retry must repeat. With no URL it is as earlier releases stored its digest."""
        return self.queue_id, self.visitor, *filter(None, [self.callback_url])

    @property
    def digest(self) -> str:
        return _digest(*self.body)

    @property
    def key_digest(self) -> str | None:
        """Of the key with the body, so that the key with another body is another request."""
        if len(self.idempotency_key or "") < MIN_KEY_LENGTH:
            return None
        return _digest(self.idempotency_key, *self.body)

    def new_ticket(self, snapshot: QueueSnapshot, payment: Payment | None) -> Ticket:
        ticket = snapshot.new_ticket(new_ticket_id(), self.visitor, payment)
        if self.callback_url is None:
            return ticket
        return replace(ticket, callback=CallbackTarget(self.callback_url, new_webhook_secret()))


@dataclass(frozen=True, kw_only=True)
class PaidJoin:
    payment: Payment
    request: JoinRequest
    price: int
    verified: bool
    """Whether the facilitator verified the payment during this request."""
    address: str | None
    """None for a caller with a key, whom the limits on guests do not bind."""

    def rate_limits(self, policy: HoldPolicy) -> list[tuple[RateLimit, str]]:
        """Each limit with its subject. Until a payment is verified, it could name any payer."""
        if not self.verified or self.address is None:
            return []
        per_payer = RateLimit(
            "paid-join-payer",
            policy.paid_joins_per_payer_per_hour,
            minutes=60,
            what="paid joins from one wallet",
        )
        per_address = RateLimit(
            "paid-join-address",
            policy.paid_joins_per_address_per_hour,
            minutes=60,
            what="paid joins from one network address",
        )
        return [(per_payer, self.payment.payer), (per_address, address_digest(self.address))]

    def charge(self, stored: Charge | None, snapshot: QueueSnapshot) -> Charge:
        """A new charge, or the stored one if this request is its retry. Otherwise raises."""
        if stored and not stored.is_for(self.payment):
            raise PaymentInvalid("This nonce was used for a different payment.")
        if stored and not is_new_payment(stored):
            self._require_retry(stored, snapshot)
            return stored
        if not self.verified:
            raise PaymentInvalid("The facilitator refused this payment.")
        snapshot.require_joinable()
        return Charge(
            version=stored.version if stored else 0,
            id=self.payment.id,
            payment=stored.payment if stored else self.payment,
            queue_id=self.request.queue_id,
            price=self.price,
            request=self.request.digest,
            created_at=snapshot.now,
        )

    def _require_retry(self, charge: Charge, snapshot: QueueSnapshot) -> None:
        """A settled payment is public on its chain, so only the same request may send it again."""
        require_not_returned(charge)
        if charge.status is ChargeStatus.VOID:
            raise PaymentInvalid("This payment never went through, and has expired.")
        is_retry = charge.request == self.request.digest and charge.is_in_retry_window(snapshot.now)
        if charge.is_outcome_unknown:
            has_place = snapshot.line.has_reservation(charge.id) or snapshot.space_left
            if not is_retry or charge.is_settling(snapshot.now) or not has_place:
                raise settlement_pending()
        elif not is_retry:
            raise PaymentUsed

    def require_key_unspent(self, keyed: Charge | None, now: datetime) -> None:
        """A client that signs again for each retry must not be charged again."""
        if keyed and keyed.id != self.payment.id and keyed.awaits_retry(now):
            raise settlement_pending()


def is_new_payment(stored: Charge | None) -> bool:
    """A refused payment moved no money, so it may be sent again as if it were new."""
    return stored is None or stored.status is ChargeStatus.REFUSED


def require_not_returned(charge: Charge) -> None:
    if charge.status is ChargeStatus.RETURNED:
        raise PaymentReturned


def settlement_pending() -> SettlementPending:
    return SettlementPending(retry_after=RETRY_AFTER_SECONDS)


def _digest(*parts: object) -> str:
    return hashlib.sha256(to_json(parts)).hexdigest()
