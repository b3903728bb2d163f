"""Turning a notice into deliveries, and making one attempt at a delivery."""

from contextlib import suppress
from dataclasses import replace

from stanchion.access.rules.apps import App
from stanchion.access.services.keys import AccessService
from stanchion.delivery.payloads import WebhookEvent
from stanchion.delivery.rules.notices import EventType, Notice
from stanchion.delivery.rules.webhooks import (
    Delivery,
    DeliveryAttempt,
    Subscription,
    new_delivery,
)
from stanchion.delivery.services.egress import Egress, Unreachable
from stanchion.delivery.services.own_senders import OwnSenderService
from stanchion.delivery.services.signatures import signed_headers
from stanchion.delivery.store import DeliveryStore
from stanchion.runtime.jobs import Counts
from stanchion.runtime.locator import Runtime
from stanchion.store.retries import Conflict


class WebhookService:
    def __init__(self, runtime: Runtime) -> None:
        self._clock = runtime.clock
        self._store = runtime.get(DeliveryStore)
        self._access = runtime.get(AccessService)
        self._egress = runtime.get(Egress)
        self._own_senders = runtime.get(OwnSenderService)

    def fan_out(self, notice_id: str) -> Counts:
        """A rerun after a crash, or a concurrent duplicate, queues only what is still missing."""
        notice = self._store.notices.get(id=notice_id)
        counts = Counts()
        if notice is None or notice.fanned_out:
            return counts
        for subscription in self._store.subscriptions.in_order():
            if not subscription.is_owed(notice):
                continue
            app = self._access.find_app(subscription.app_id)
            if app and notice.is_for(app):
                with suppress(Conflict):
                    self._store.add_delivery(new_delivery(notice, subscription, self._clock()))
                    counts["WebhooksQueued"] += 1
        with suppress(Conflict):
            self._store.notices.save(replace(notice, fanned_out=True))
            counts["NoticesFannedOut"] += 1
        return counts

    def send(self, delivery_id: str) -> Delivery | None:
        """The delivery with its outcome, or None if this worker recorded none."""
        deliveries, now = self._store.deliveries, self._clock()
        delivery = deliveries.get(id=delivery_id)
        if delivery is None or not delivery.is_due(now):
            return None
        delivery = delivery.after_expired_lease()
        try:
            if delivery.is_due(now):
                delivery = self._attempt(deliveries.save(delivery.leased(now)))
            return deliveries.save(delivery)
        except Conflict:
            return None  # Another worker has the lease, or the delivery was replayed meanwhile.

    def _attempt(self, delivery: Delivery) -> Delivery:
        now = self._clock()
        notice = self._store.notices.get(id=delivery.notice_id)
        subscription = self._store.subscriptions.get(id=delivery.subscription_id)
        app = self._access.find_app(subscription.app_id) if subscription else None
        if not (notice and subscription and app and subscription.still_receives(notice, app)):
            reason = "The subscription no longer gets this event."
            return delivery.abandoned(DeliveryAttempt(at=now, error=reason))
        if notice.type is not EventType.TEXT_REQUESTED:
            return delivery.after(self._post(subscription, notice, app))
        if not (with_text := self._own_senders.with_text(notice)):
            reason = "The text has been reported on or withdrawn, or is too old to send."
            return delivery.abandoned(DeliveryAttempt(at=now, error=reason))
        attempt = self._post(subscription, with_text, app)
        if not attempt.succeeded:
            self._own_senders.mark_delayed(notice)
        return delivery.after(attempt)

    def _post(self, subscription: Subscription, notice: Notice, app: App) -> DeliveryAttempt:
        now = self._clock()
        body = WebhookEvent.of(notice, app).model_dump_json().encode()
        headers = signed_headers(subscription.secret, notice.id, body)
        try:
            status_code = self._egress.post(subscription.url, body, headers)
        except Unreachable as error:
            return DeliveryAttempt(at=now, error=str(error))
        return DeliveryAttempt(at=now, status_code=status_code)
