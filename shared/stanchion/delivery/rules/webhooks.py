"""Subscriptions, and the attempts to deliver one notice to one of them."""

import secrets
from base64 import b64encode
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum

from stanchion.access.rules.apps import App
from stanchion.core.records import Record
from stanchion.delivery.errors import TooManySubscriptions
from stanchion.delivery.rules.notices import EventType, Notice

MAX_SUBSCRIPTIONS = 20
FIRST_RETRY_DELAY = timedelta(seconds=30)
MAX_RETRY_DELAY = timedelta(hours=4)
RETRY_PERIOD = timedelta(days=1)
LEASE = timedelta(minutes=1)
"""Longer than the worker can run."""
MAX_LOGGED_ATTEMPTS = 30


@dataclass(frozen=True, kw_only=True)
class Subscription(Record):
    id: str
    app_id: str
    url: str
    event_types: tuple[EventType, ...]
    secret: str
    created_at: datetime
    enabled: bool = True

    def wants(self, event_type: EventType) -> bool:
        return self.enabled and event_type in self.event_types

    def is_owed(self, notice: Notice) -> bool:
        """A notice from before the subscription was made reaches it only by a replay."""
        return self.wants(notice.type) and self.created_at <= notice.created_at

    def still_receives(self, notice: Notice, app: App) -> bool:
        """Checked before each attempt, as the subscription or its app may have changed."""
        return self.enabled and notice.is_for(app)

    def changed(
        self, url: str | None, event_types: tuple[EventType, ...] | None, enabled: bool | None
    ) -> "Subscription":
        """None leaves a field as it is."""
        return replace(
            self,
            url=url or self.url,
            event_types=event_types or self.event_types,
            enabled=self.enabled if enabled is None else enabled,
        )


@dataclass(frozen=True, kw_only=True)
class SubscriptionLock(Record):
    """Rewritten with each new subscription, so that concurrent creates cannot pass the limit."""

    app_id: str


def new_webhook_secret() -> str:
    return f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"


def require_below_subscription_limit(existing: Collection[Subscription]) -> None:
    if len(existing) >= MAX_SUBSCRIPTIONS:
        raise TooManySubscriptions


class DeliveryStatus(StrEnum):
    PENDING = "pending"
    DELIVERED = "delivered"
    FAILED = "failed"


@dataclass(frozen=True, kw_only=True)
class DeliveryAttempt:
    at: datetime
    status_code: int | None = None
    error: str | None = None

    @property
    def succeeded(self) -> bool:
        return self.status_code is not None and 200 <= self.status_code < 300


@dataclass(frozen=True, kw_only=True)
class Delivery(Record):
    id: str
    notice_id: str
    event_type: EventType
    subscription_id: str
    started_at: datetime
    """When the delivery was queued, or last replayed."""
    due_at: datetime | None
    status: DeliveryStatus = DeliveryStatus.PENDING
    failures: int = 0
    tries: tuple[DeliveryAttempt, ...] = ()
    claimed_at: datetime | None = None
    """When a worker took its lease. None once the outcome of that attempt is logged."""

    def is_due(self, now: datetime) -> bool:
        return self.due_at is not None and self.due_at <= now

    def leased(self, now: datetime) -> "Delivery":
        return replace(self, claimed_at=now, due_at=now + LEASE)

    def after_expired_lease(self) -> "Delivery":
        """Logs the attempt of a worker that was cut off, if there was one, as a failure.

        Otherwise a receiver that outlasts the worker would be called every minute for good.
        """
        if self.claimed_at is None:
            return self
        return self.after(DeliveryAttempt(at=self.claimed_at, error="The attempt was cut off."))

    def after(self, attempt: DeliveryAttempt) -> "Delivery":
        """Each wait is twice the last, and the final attempt is a day after the first."""
        logged = self._with_attempt(attempt)
        if attempt.succeeded:
            return replace(logged, status=DeliveryStatus.DELIVERED, due_at=None)
        final_attempt_at = self.started_at + RETRY_PERIOD
        if attempt.at >= final_attempt_at:
            return self.abandoned(attempt)
        wait = min(FIRST_RETRY_DELAY * 2**self.failures, MAX_RETRY_DELAY)
        return replace(
            logged, failures=self.failures + 1, due_at=min(attempt.at + wait, final_attempt_at)
        )

    def abandoned(self, attempt: DeliveryAttempt) -> "Delivery":
        return replace(self._with_attempt(attempt), status=DeliveryStatus.FAILED, due_at=None)

    def replayed(self, now: datetime) -> "Delivery":
        pending = replace(self, status=DeliveryStatus.PENDING, failures=0, claimed_at=None)
        return replace(pending, started_at=now, due_at=now)

    def _with_attempt(self, attempt: DeliveryAttempt) -> "Delivery":
        return replace(self, claimed_at=None, tries=(*self.tries, attempt)[-MAX_LOGGED_ATTEMPTS:])


def new_delivery(notice: Notice, subscription: Subscription, now: datetime) -> Delivery:
    return Delivery(
        id=delivery_id(notice, subscription),
        notice_id=notice.id,
        event_type=notice.type,
        subscription_id=subscription.id,
        started_at=now,
        due_at=now,
    )


def delivery_id(notice: Notice, subscription: Subscription) -> str:
    return f"{notice.id}.{subscription.id}"
