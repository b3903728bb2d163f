"""Answering a join: with a payment challenge, a free ticket or a paid ticket."""

from collections.abc import Callable
from dataclasses import dataclass

from stanchion.core.errors import InvalidRequest
from stanchion.delivery.errors import ForbiddenUrl
from stanchion.delivery.services.egress import Egress
from stanchion.paid_queue.errors import InvalidCallbackUrl, PaymentReturned, PaymentUsed
from stanchion.paid_queue.rules.offer import (
    Transport,
    example_queue_id,
    offer_to_join,
    price_to_join,
)
from stanchion.paid_queue.rules.paid_join import JoinRequest
from stanchion.paid_queue.rules.refund import Refund
from stanchion.paid_queue.services.free_joins import FreeJoinService
from stanchion.paid_queue.services.paid_joins import Joined, PaidJoinService
from stanchion.paid_queue.services.queues import QueueService
from stanchion.payments.errors import PaymentInvalid
from stanchion.payments.processor import Challenge, PaymentProcessor
from stanchion.runtime.locator import Runtime


@dataclass(frozen=True, kw_only=True)
class UncheckedJoin:
    """A request whose body is not validated yet, because an unpaid probe gets its 402 first."""

    queue_id: str | None
    parse: Callable[[], JoinRequest]
    """Raises `InvalidRequest`."""
    payment_header: str | None
    transport: Transport
    source_address: str
    is_from_operator: bool
    public_url: str

    @property
    def guest_address(self) -> str | None:
        return None if self.is_from_operator else self.source_address


@dataclass(frozen=True)
class PaymentRequired:
    """A challenge, and what became of the payment that was sent, if it moved any money."""

    challenge: Challenge
    payment_used: bool = False
    refund: Refund | None = None


class JoinService:
    def __init__(self, runtime: Runtime) -> None:
        self._queues = runtime.get(QueueService)
        self._free_joins = runtime.get(FreeJoinService)
        self._paid_joins = runtime.get(PaidJoinService)
        self._processor = runtime.get(PaymentProcessor)
        self._egress = runtime.get(Egress)

    def join(self, unchecked: UncheckedJoin) -> Joined | PaymentRequired:
        policy, header = self._queues.policy(), unchecked.payment_header
        queues = self._queues.all_queues()
        price = price_to_join(policy, queues, unchecked.queue_id)
        if earlier := self._earlier_join(unchecked, price):
            return earlier
        if not price:
            charge = self._paid_joins.stored_charge(header, unchecked.queue_id)
            if charge is None or not charge.has_or_may_get_ticket:
                return self._join_for_free(unchecked)
            price = charge.price  # A retry, of a payment from before the queue became free.
        example = example_queue_id(policy, queues, price)
        offer = offer_to_join(price, unchecked.public_url, example, unchecked.transport)
        if not header:
            if unchecked.transport is Transport.MCP:
                self._require_worth_paying(self._checked(unchecked))
            return PaymentRequired(self._processor.challenge(offer))
        request = self._checked(unchecked)
        try:
            return self._paid_joins.join(header, request, unchecked.guest_address, policy, offer)
        except PaymentInvalid as error:
            self._paid_joins.require_key_unspent(request)
            return PaymentRequired(
                self._processor.challenge(offer, error.message),
                payment_used=isinstance(error, PaymentUsed),
                refund=self._paid_joins.refund_of(header)
                if isinstance(error, PaymentReturned)
                else None,
            )

    def _earlier_join(self, unchecked: UncheckedJoin, price: int) -> Joined | None:
        """A retry with its key gets its ticket, whatever the price has become."""
        try:
            request = self._checked(unchecked)
        except InvalidRequest:
            return None
        if price and (view := self._free_joins.earlier_ticket(request)):
            return Joined(view)
        version = 2 if unchecked.transport is Transport.MCP else 1
        return self._paid_joins.earlier_join(request, unchecked.payment_header, version)

    def _require_worth_paying(self, request: JoinRequest) -> None:
        """Over HTTP every probe gets a challenge. An MCP client would answer any by paying."""
        self._paid_joins.require_key_unspent(request)
        self._queues.snapshot(request.queue_id).require_joinable()

    def _join_for_free(self, unchecked: UncheckedJoin) -> Joined:
        request = self._checked(unchecked)
        self._paid_joins.require_key_unspent(request)
        return Joined(self._free_joins.join(request, unchecked.guest_address))

    def _checked(self, unchecked: UncheckedJoin) -> JoinRequest:
        request = unchecked.parse()
        if request.callback_url:
            try:
                self._egress.check(request.callback_url)
            except ForbiddenUrl as error:
                raise InvalidCallbackUrl from error
        return request
