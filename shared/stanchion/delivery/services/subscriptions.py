"""An app's subscriptions, their delivery logs, and replays."""

from collections.abc import Iterator
from dataclasses import replace

from stanchion.access.rules.apps import App
from stanchion.access.rules.idempotency import IdempotentRequest
from stanchion.access.store.idempotency import IdempotencyStore
from stanchion.core.records import new_id
from stanchion.delivery.errors import NoticeNotFound, SubscriptionNotFound
from stanchion.delivery.rules.notices import EventType, Notice
from stanchion.delivery.rules.webhooks import (
    Delivery,
    Subscription,
    delivery_id,
    new_delivery,
    new_webhook_secret,
    require_below_subscription_limit,
)
from stanchion.delivery.services.egress import Egress
from stanchion.delivery.store import DeliveryStore
from stanchion.runtime.locator import Runtime
from stanchion.store.retries import retry_on_conflict


class SubscriptionService:
    def __init__(self, runtime: Runtime) -> None:
        self._clock = runtime.clock
        self._store = runtime.get(DeliveryStore)
        self._egress = runtime.get(Egress)
        self._idempotency = runtime.get(IdempotencyStore)

    @retry_on_conflict
    def create(
        self,
        app: App,
        url: str,
        event_types: tuple[EventType, ...],
        idempotent: IdempotentRequest | None,
    ) -> Subscription:
        self._egress.check(url)
        lock = self._store.subscription_lock(app.id)
        existing = self.list_subscriptions(app)
        if earlier_id := self._idempotency.result_id(idempotent):
            return self._get_owned(app, earlier_id)
        require_below_subscription_limit(existing)
        now = self._clock()
        subscription = Subscription(
            id=new_id("whs", sorted_by=now),
            app_id=app.id,
            url=url,
            event_types=event_types,
            secret=new_webhook_secret(),
            created_at=now,
        )
        recorded = self._idempotency.record_writes(idempotent, subscription.id)
        lock_write = self._store.subscription_locks.put(lock)
        return self._store.subscriptions.save(subscription, lock_write, *recorded)

    def list_subscriptions(self, app: App) -> list[Subscription]:
        return [each for each in self._store.subscriptions.in_order() if each.app_id == app.id]

    @retry_on_conflict
    def change(
        self,
        app: App,
        subscription_id: str,
        url: str | None,
        event_types: tuple[EventType, ...] | None,
        enabled: bool | None,
    ) -> Subscription:
        before = self._get_owned(app, subscription_id)
        if url:
            self._egress.check(url)
        return self._store.subscriptions.save(before.changed(url, event_types, enabled))

    @retry_on_conflict
    def delete(self, app: App, subscription_id: str) -> Subscription:
        subscription = self._get_owned(app, subscription_id)
        self._store.commit(self._store.subscriptions.delete(subscription))
        return replace(subscription, enabled=False)

    def list_deliveries(
        self, app: App, subscription_id: str, starting_after: str | None
    ) -> Iterator[Delivery]:
        """Newest first. `starting_after` is the id of the last notice on the previous page."""
        subscription = self._get_owned(app, subscription_id)
        return self._store.log.records(subscription.id, backwards=True, after=starting_after)

    def replay(self, app: App, notice_id: str) -> list[Delivery]:
        """Resends the notice to each of the app's subscriptions that wants it, however new."""
        notice = self._store.notices.get(id=notice_id)
        if notice is None or not notice.is_for(app):
            raise NoticeNotFound
        return [
            self._resend(notice, each)
            for each in self.list_subscriptions(app)
            if each.wants(notice.type)
        ]

    @retry_on_conflict
    def _resend(self, notice: Notice, subscription: Subscription) -> Delivery:
        if earlier := self._store.deliveries.get(id=delivery_id(notice, subscription)):
            return self._store.deliveries.save(earlier.replayed(self._clock()))
        return self._store.add_delivery(new_delivery(notice, subscription, self._clock()))

    def _get_owned(self, app: App, subscription_id: str) -> Subscription:
        subscription = self._store.subscriptions.get(id=subscription_id)
        if subscription is None or subscription.app_id != app.id:
            raise SubscriptionNotFound
        return subscription
