"""What can be bought here, for the x402 manifest."""

from dataclasses import dataclass

from stanchion.hours.openings import OpenState
from stanchion.paid_queue.rules.offer import Transport, offer_to_join, paid_queue_ids_by_price
from stanchion.paid_queue.rules.venue import Queue, Venue
from stanchion.paid_queue.services.queues import QueueService
from stanchion.payments.processor import Challenge, PaymentProcessor
from stanchion.payments.rails import PaymentOptions, payment_options
from stanchion.payments.rules import Offer
from stanchion.runtime.locator import Runtime


@dataclass(frozen=True)
class PriceTier:
    """The queues that share one price, and the challenge that joining them gives."""

    offer: Offer
    queue_ids: list[str]
    challenge: Challenge


@dataclass(frozen=True)
class QueueHours:
    queue: Queue
    state: OpenState


@dataclass(frozen=True)
class PriceList:
    venue: Venue
    tiers: list[PriceTier]
    queues: list[QueueHours]
    payment_options: PaymentOptions


class DiscoveryService:
    def __init__(self, runtime: Runtime) -> None:
        self._clock = runtime.clock
        self._settings = runtime.settings
        self._queues = runtime.get(QueueService)
        self._processor = runtime.get(PaymentProcessor)

    def price_list(self, public_url: str) -> PriceList:
        venue, policy = self._queues.venue(), self._queues.policy()
        queues, now = self._queues.queues(), self._clock()
        hours = [QueueHours(each, each.open_state(venue.timezone, now)) for each in queues]
        tiers = []
        for price, queue_ids in paid_queue_ids_by_price(policy, queues).items():
            offer = offer_to_join(price, public_url, queue_ids[0], Transport.HTTP)
            tiers.append(PriceTier(offer, queue_ids, self._processor.challenge(offer)))
        return PriceList(venue, tiers, hours, payment_options(self._settings))
